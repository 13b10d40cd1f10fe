#include "cli/target_config.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cli/devices.h"
#include "model/text.h"

namespace fsim {
namespace {

constexpr std::int64_t kMostCycles = 1 << 16;

Entry scalar_or(const Entry* given, const char* fallback) {
  return given != nullptr ? *given : Entry{.kind = Entry::Kind::Scalar, .text = fallback};
}

// The profile of the nearest version.
const Entry& find_profile(const Entry& tools, const Entry& name, Tool& tool) {
  const std::vector<std::string> parts = split(lower_case(name.word()), '-');
  const std::vector<std::string> numbers = split(parts.back(), '.');
  const auto version = parse_number(numbers.size() > 1 ? numbers[0] + "." + numbers[1] : numbers[0]);
  if (parts.size() != 2 || tools.find(parts[0]) == nullptr || !version || *version < 2000 || *version > 2100) {
    throw name.must_be("vitis-<version> or vivado-<version>, such as vitis-2023.2");
  }
  tool.name = parts[0];
  tool.version = static_cast<double>(*version);
  return *std::ranges::min_element(tools[tool.name].required("versions").members(), {}, [&](const Entry& profile) {
    return std::abs(parse_number(profile.key).value_or(0) - *version);
  });
}

Tool read_tool(const Entry& asked, const Entry& data, bool fcuda, const Device& device, Warnings& warnings) {
  Tool tool;
  const Entry& profile =
      find_profile(data["tools"], scalar_or(asked.find("name"), fcuda ? "vivado-2016.2" : "vitis-2023.2"), tool);
  const Entry& common = data["tools"][tool.name];
  // Vivado HLS has only the IP flow.
  const Entry flow_name = scalar_or(asked.find("flow"), tool.name == "vivado" ? "vivado" : device.flow.c_str());
  const Entry& flow = data["flows"].required(flow_name.choice("vivado vitis") == 0 ? "vivado" : "vitis");
  const auto cycles = [](const Entry& parent, const char* key) { return parent.required(key).integer(0, kMostCycles); };
  const Cycles latency = cycles(flow, "axi_latency");
  tool.read_request = cycles(profile, "read_request") + std::max<Cycles>(latency, 1);
  tool.write_response = cycles(profile, "write_response") + std::max<Cycles>(latency, 1);
  tool.cosim_read = cycles(data["cosim"], "read") + latency;
  tool.cosim_write = cycles(data["cosim"], "write") + latency;
  tool.pipeline_overhead = cycles(common, "pipeline_overhead");
  tool.port_bits = flow.required("port_bits").small_integer(0, 1024);
  tool.port_burst = flow.required("burst").small_integer(1, 256);
  tool.port_outstanding = flow.required("outstanding").small_integer(1, 1024);
  for (const Entry& adapter : profile.required("adapters").members())
    tool.adapters[std::stoi(adapter.key)] = read_resources(adapter);
  tool.control_block = read_resources(data.required("control_block"));
  tool.control_per_word = read_resources(data.required("control_per_word"));
  for (const Entry& name : common["unreported"].as_list()) tool.unreported.push_back(name.word());
  for (const Entry& command : asked["commands"].as_list()) {
    warnings.add("setting-unused", command.where, fmt::format("the command '{}' is not modelled", command.word()));
  }
  return tool;
}

double usable_share(const Entry& data, const std::string& tool) {
  return 1 - data["tools"].required(tool).required("uncertainty").number(0, 0.9);
}

void read_operators(const std::filesystem::path& file, const Entry& tools, Target& target) {
  const DataTable table(file);
  const std::map<std::string, double> usable = {{"vitis", usable_share(tools, "vitis")},
                                                {"vivado", usable_share(tools, "vivado")}};
  for (std::size_t row = 0; row < table.rows(); ++row) {
    OperatorRow made{table.text(row, "tool"),
                     table.number(row, "version"),
                     table.text(row, "family"),
                     table.text(row, "speed"),
                     table.number(row, "clock_ns") * usable.at(table.text(row, "tool")),
                     table.integer(row, "bits"),
                     table.integer(row, "latency"),
                     table.number(row, "delay_ns")};
    if (!table.text(row, "lut").empty()) {
      made.area = {.dsp = table.integer(row, "dsp"), .lut = table.integer(row, "lut"), .ff = table.integer(row, "ff")};
    }
    target.operators[table.text(row, "op")].push_back(std::move(made));
  }
}

double read_clock(const Entry& config, const Device& device) {
  const Entry* period = config.find("clock_ns");
  const Entry* frequency = config.find("clock_mhz");
  if (period != nullptr && frequency != nullptr) throw frequency->error("give either clock_ns or clock_mhz, not both");
  if (frequency != nullptr) return 1000 / frequency->number(1, 1000);
  return period != nullptr ? period->number(1, 1000) : device.clock_ns;
}

}  // namespace

Target read_target(const Entry& config, bool fcuda, const std::filesystem::path& configs, Warnings& warnings) {
  const DeviceCatalog catalog(configs);
  const Device device = catalog.find(scalar_or(config.find("device"), "zcu102"), warnings);
  const Entry tools = load_yaml(configs / "tools.yaml", {});
  const Entry& asked = config["tool"];
  asked.allow_only("name flow uncertainty_ns commands");
  Target target{.part = device.part,
                .board = device.board,
                .clock_ns = read_clock(config, device),
                .tool = read_tool(asked, tools, fcuda, device, warnings),
                .memory = device.board ? MemoryMode::Board : MemoryMode::Cosim,
                .logic_delays = catalog.logic_delays()};
  target.usable_ns = target.clock_ns * usable_share(tools, target.tool.name);
  if (const Entry* uncertainty = asked.find("uncertainty_ns"))
    target.usable_ns = target.clock_ns - uncertainty->number(0, target.clock_ns - 0.5);
  if (const Entry* memory = config.find("memory")) {
    target.memory = static_cast<MemoryMode>(memory->choice("board cosim ideal"));
    if (target.memory == MemoryMode::Board && !device.board) {
      throw memory->error(
          fmt::format("'{}' is a bare part, with no DRAM; name a board, or use memory: cosim", device.part.name));
    }
  }
  if (const Entry* budget = config.find("budget")) target.budget = budget->number(0, 1);
  for (const char* file : {"operators.csv", "operators-extra.csv"}) read_operators(configs / file, tools, target);
  const Entry maths = load_yaml(configs / "maths.yaml", {});
  for (const Entry& function : maths.members()) {
    std::vector<std::string>& parts = target.maths[function.key];
    for (const Entry& part : function.as_list()) parts.push_back(part.word());
  }
  return target;
}

}  // namespace fsim
