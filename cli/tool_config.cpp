#include "cli/tool_config.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "cli/devices.h"
#include "model/text.h"

namespace fsim {
namespace {

constexpr std::int64_t kMostCycles = 1 << 16;

// The profile of the nearest version, over those before it.
Entry find_profile(const Entry& tools, const Entry& name, Tool& tool) {
  if (lower_case(name.word()) == "intel") {
    const Entry& only = tools.required("intel").required("versions").members().front();
    tool.name = "intel";
    tool.version = static_cast<double>(parse_number(only.key).value_or(0));
    return only;
  }
  const std::vector<std::string> parts = split(lower_case(name.word()), '-');
  const std::vector<std::string> numbers = split(parts.back(), '.');
  const auto version = parse_number(numbers.size() > 1 ? numbers[0] + "." + numbers[1] : numbers[0]);
  if (parts.size() != 2 || tools.find(parts[0]) == nullptr || parts[0] == "intel" || !version || *version < 2000 ||
      *version > 2100) {
    throw name.must_be("vitis-<version> or vivado-<version>, such as vitis-2023.2, or else intel");
  }
  tool.name = parts[0];
  tool.version = static_cast<double>(*version);
  const std::vector<Entry>& versions = tools[tool.name].required("versions").members();
  const auto nearest = std::ranges::min_element(
      versions, {}, [&](const Entry& profile) { return std::abs(parse_number(profile.key).value_or(0) - *version); });
  Entry merged = *nearest;
  for (auto earlier = std::make_reverse_iterator(nearest); earlier != versions.rend(); ++earlier)
    std::ranges::copy_if(earlier->members(), std::back_inserter(merged.items),
                         [&](const Entry& key) { return merged.find(key.key) == nullptr; });
  return merged;
}

Habits read_habits(const Entry& profile) {
  const auto number = [&](const char* key) { return profile.required(key).integer(0, 1 << 30); };
  const auto flag = [&](const char* key) { return profile.required(key).flag(); };
  const auto rare = [&](const char* key) { return profile.find(key) != nullptr && flag(key); };
  return {.pipeline_trips = number("pipeline_trips"),
          .inline_operations = number("inline_operations"),
          .register_words = number("register_words"),
          .constant_extent = number("constant_extent"),
          .partition_accesses = number("partition_accesses"),
          .replicated_reads = number("replicated_reads"),
          .fifo_depth = number("fifo_depth"),
          .pipeline_modules = flag("pipeline_modules"),
          .inlines_pipelines = flag("inlines_pipelines"),
          .hoists_loads = flag("hoists_loads"),
          .partitions_for_reads = flag("partitions_for_reads"),
          .bypasses_ram = flag("bypasses_ram"),
          .flattens_reductions = flag("flattens_reductions"),
          .flattens_bursts = flag("flattens_bursts"),
          .flattens_arithmetic = flag("flattens_arithmetic"),
          .flattens_additions = flag("flattens_additions"),
          .overruns_clock = flag("overruns_clock"),
          .counts_two_ports = flag("counts_two_ports"),
          .selects_first_value = flag("selects_first_value"),
          .registers_multiply_add = flag("registers_multiply_add"),
          .registers_multiply = flag("registers_multiply"),
          .arbitrated_reads = profile.find("arbitrated_reads") != nullptr ? number("arbitrated_reads") : 0,
          .overlaps_outer_loops = rare("overlaps_outer_loops"),
          .overlaps_blocks = rare("overlaps_blocks"),
          .shifts_in_ram = rare("shifts_in_ram")};
}

using Option = std::function<void(const Entry&)>;

// By command and option. CUDA's hardware has every directive stated, so only the ports' latency bears on it.
std::map<std::string, Option> options_of(Tool& tool, Dialect dialect) {
  const auto number = [](auto& field, int least, int most) {
    return [&field, least, most](const Entry& value) { field = value.small_integer(least, most); };
  };
  const auto is_on = [](const Entry& value) { return value.text == "1" || (value.text != "0" && value.flag()); };
  const auto flag = [=](bool& field) { return [&field, is_on](const Entry& value) { field = is_on(value); }; };
  Habits& habits = tool.habits;
  if (tool.is_intel()) return {};
  if (dialect != Dialect::Hls && dialect != Dialect::SingleWorkItem)
    return {{"config_interface -m_axi_latency", number(tool.axi_latency, 0, kMostCycles)}};
  return {{"config_compile -unsafe_math_optimizations", flag(habits.unsafe_math)},
          {"config_compile -pipeline_loops", number(habits.pipeline_trips, 0, 1 << 30)},
          {"config_unroll -tripcount_threshold", number(habits.unroll_trips, 0, 1 << 30)},
          {"config_array_partition -complete_threshold", number(habits.register_words, 0, 1 << 16)},
          {"config_array_partition -throughput_driven",
           [&](const Entry& value) {
             if (value.choice("off false 0 auto aggressive on true 1") <= 2) habits.partition_accesses = 0;
           }},
          {"config_dataflow -default_channel",
           [&](const Entry& value) { habits.streams_arrays = value.choice("pingpong fifo") == 1; }},
          {"config_dataflow -fifo_depth",
           [&](const Entry& value) { habits.fifo_depth = habits.array_fifo_depth = value.integer(1, 1 << 30); }},
          {"config_schedule -enable_dsp_full_reg", flag(habits.registers_multiply_add)},
          {"config_interface -m_axi_latency", number(tool.axi_latency, 0, kMostCycles)},
          {"config_interface -m_axi_max_widen_bitwidth", number(tool.port_bits, 0, 1024)},
          {"config_interface -m_axi_auto_max_ports", flag(habits.port_for_each_pointer)},
          {"config_interface -m_axi_max_read_burst_length", number(tool.port_burst[0], 1, 256)},
          {"config_interface -m_axi_max_write_burst_length", number(tool.port_burst[1], 1, 256)},
          {"config_interface -m_axi_num_read_outstanding", number(tool.port_outstanding[0], 1, 1024)},
          {"config_interface -m_axi_num_write_outstanding", number(tool.port_outstanding[1], 1, 1024)}};
}

// An option is `-name`, `-name value` or `-name=value`.
void run_command(const Entry& command, const std::map<std::string, Option>& options, Warnings& warnings) {
  std::string text = command.word();
  std::ranges::replace(text, '=', ' ');
  std::vector<std::string> words = split(text, ' ');
  std::erase(words, "");
  if (words.size() < 2 || !words[1].starts_with('-')) {
    warnings.add("setting-unused", command.where, fmt::format("the command '{}' is not modelled", command.word()));
    return;
  }
  for (std::size_t at = 1; at < words.size();) {
    const std::string name = words[0] + " " + words[at++];
    const bool has_value = at < words.size() && !words[at].starts_with('-');
    const Entry value{
        .kind = Entry::Kind::Scalar, .path = name, .text = has_value ? words[at++] : "true", .where = command.where};
    if (options.contains(name)) {
      options.at(name)(value);
    } else {
      warnings.add("setting-unused", command.where, fmt::format("the command '{}' is not modelled", name));
    }
  }
}

// The key of `flows`. Vivado HLS has only the IP flow, and Intel's compiler only its own.
std::string flow_of(const Entry& asked, const Tool& tool, const std::string& device_flow, Warnings& warnings) {
  if (tool.is_intel()) {
    if (const Entry* flow = asked.find("flow"))
      warnings.add("setting-unused", flow->where, "flow has no effect on the tool 'intel'");
    return "intel";
  }
  const Entry name = asked.scalar_or("flow", tool.name == "vivado" || device_flow == "intel" ? "vivado" : device_flow);
  return name.choice("vivado vitis") == 0 ? "vivado" : "vitis";
}

}  // namespace

Dialect dialect_of(const Kernel& kernel) {
  if (kernel.opencl) return kernel.is_hls() ? Dialect::SingleWorkItem : Dialect::NdRange;
  return kernel.is_hls() ? Dialect::Hls : kernel.is_fcuda() ? Dialect::Fcuda : Dialect::Cuda;
}

Tool read_tool(const Entry& asked, const Entry& data, Dialect dialect, const std::string& flow, Warnings& warnings) {
  Tool tool;
  const char* usual = flow == "intel" ? "intel" : dialect == Dialect::Fcuda ? "vivado-2016.2" : "vitis-2023.2";
  const Entry profile = find_profile(data["tools"], asked.scalar_or("name", usual), tool);
  const Entry& common = data["tools"][tool.name];
  const Entry& defaults = data["flows"].required(flow_of(asked, tool, flow, warnings));
  const auto cycles = [](const Entry& parent, const char* key) { return parent.required(key).integer(0, kMostCycles); };
  tool.axi_latency = cycles(defaults, "axi_latency");
  tool.port_bits = defaults.required("port_bits").small_integer(0, 1024);
  tool.port_burst.fill(defaults.required("burst").small_integer(1, 256));
  tool.port_outstanding.fill(defaults.required("outstanding").small_integer(1, 1024));
  tool.habits = read_habits(profile);
  tool.habits.pointers_are_masters = defaults.required("masters").flag() || dialect == Dialect::SingleWorkItem;
  if (const Entry* requests = defaults.find("gathered_requests"))
    tool.gathered_requests = requests->small_integer(1, 1024);
  tool.habits.port_for_each_pointer = dialect == Dialect::SingleWorkItem;
  for (const Entry& command : asked["commands"].as_list()) run_command(command, options_of(tool, dialect), warnings);

  tool.read_request = cycles(profile, "read_request") + std::max<Cycles>(tool.axi_latency, 1);
  tool.write_response = cycles(profile, "write_response") + std::max<Cycles>(tool.axi_latency, 1);
  tool.cosim_read = cycles(profile, "cosim_read") + tool.axi_latency;
  tool.cosim_write = cycles(profile, "cosim_write") + tool.axi_latency;
  tool.write_gap = cycles(profile, "write_gap");
  tool.pipeline_overhead = cycles(common, "pipeline_overhead");
  for (const Entry& adapter : profile.required("adapters").members())
    tool.adapters[std::stoi(adapter.key)] = read_resources(adapter);
  tool.adapter_buffers =
      static_cast<Tool::Buffers>(profile.required("adapter_buffers").choice("none narrow both read"));
  tool.control_block = read_resources(data.required("control_block"));
  tool.control_per_word = read_resources(data.required("control_per_word"));
  for (const Entry& name : common["unreported"].as_list()) tool.unreported.push_back(name.word());
  for (const Entry& core : data["implementations"].members()) {
    for (const Entry& implementation : core.members())
      tool.implementations[core.key][implementation.key] = read_resources(implementation);
  }
  return tool;
}

}  // namespace fsim
