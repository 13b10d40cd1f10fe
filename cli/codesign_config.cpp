#include "cli/codesign_config.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <limits>

#include "cli/devices.h"
#include "cli/files.h"
#include "model/text.h"

namespace fsim {
namespace {

constexpr std::int64_t kMostFigure = 1 << 20;
constexpr std::int64_t kEvaluations = 40;
constexpr std::string_view kDesign = "design.";

constexpr std::array<std::pair<const char*, Cycles SoftCore::Costs::*>, 20> kCosts{{
    {"alu", &SoftCore::Costs::alu},
    {"shift", &SoftCore::Costs::shift},
    {"multiply", &SoftCore::Costs::multiply},
    {"divide", &SoftCore::Costs::divide},
    {"load", &SoftCore::Costs::load},
    {"store", &SoftCore::Costs::store},
    {"branch", &SoftCore::Costs::branch},
    {"select", &SoftCore::Costs::select},
    {"float_add", &SoftCore::Costs::float_add},
    {"float_multiply", &SoftCore::Costs::float_multiply},
    {"float_divide", &SoftCore::Costs::float_divide},
    {"float_compare", &SoftCore::Costs::float_compare},
    {"to_float", &SoftCore::Costs::to_float},
    {"to_integer", &SoftCore::Costs::to_integer},
    {"change_precision", &SoftCore::Costs::change_precision},
    {"atomic", &SoftCore::Costs::atomic},
    {"thread_loop", &SoftCore::Costs::thread_loop},
    {"block", &SoftCore::Costs::block},
    {"launch", &SoftCore::Costs::launch},
    {"axi_lite", &SoftCore::Costs::axi_lite},
}};

std::int64_t power_of_two(const Entry& entry, std::int64_t least, std::int64_t most) {
  const std::int64_t number = entry.integer(least, most);
  if (!std::has_single_bit(static_cast<std::uint64_t>(number))) throw entry.must_be("a power of two");
  return number;
}

// Puts the figures of `own` in the place of those of `data`, which has all the keys that there are.
void overlay(Entry& data, const Entry& own) {
  std::vector<std::string> keys;
  for (const Entry& known : data.members()) keys.push_back(known.key);
  own.allow_only(fmt::to_string(fmt::join(keys, " ")));
  for (Entry& known : data.items) {
    const Entry* given = own.find(known.key);
    if (given != nullptr && data.path.empty()) overlay(known, *given);
    if (given != nullptr && !data.path.empty()) known = *given;
  }
}

SoftCore read_core(const Entry& own) {
  Entry data = load_yaml(data_folder() / "configs" / "soft-core.yaml", {});
  overlay(data, own);
  SoftCore core;
  for (const auto& [key, cost] : kCosts) core.cycles.*cost = data["cycles"].required(key).integer(0, kMostFigure);
  core.wide_integer = data["wide"].required("integer").integer(1, 1000);
  core.wide_float = data["wide"].required("float").integer(1, 1000);
  for (const Entry& function : data["functions"].members())
    core.functions[function.key] = function.integer(0, kMostFigure);
  const Entry& cache = data["cache"];
  core.line_bytes = power_of_two(cache.required("line_bytes"), SoftCore::kWordBytes, 1024);
  core.ways = power_of_two(cache.required("ways"), 1, 64);
  core.hit_cycles = cache.required("hit_cycles").integer(1, kMostFigure);
  core.bank_cycles = cache.required("bank_cycles").integer(1, kMostFigure);
  core.port_bits = power_of_two(cache.required("port_bits"), 32, 1024);
  core.stack_bytes = data["scratchpad"].required("stack_bytes").integer(0, kMostFigure);
  core.core_area = read_resources(data["area"].required("core"));
  core.bank_area = read_resources(data["area"].required("bank"));
  core.crosspoint_area = read_resources(data["area"].required("crosspoint"));
  core.system_area = read_resources(data["area"].required("system"));
  return core;
}

template <typename Read>
std::vector<int> read_range(const Entry& parent, const char* key, std::vector<int> fallback, const Read& read) {
  const Entry* entry = parent.find(key);
  if (entry == nullptr) return fallback;
  if (entry->as_list().empty()) throw entry->must_be("a number, or a list of numbers");
  std::vector<int> values;
  for (const Entry& item : entry->as_list()) {
    const auto value = static_cast<int>(read(item));
    if (std::ranges::find(values, value) != values.end()) throw item.error("this value is in the list twice");
    values.push_back(value);
  }
  std::ranges::sort(values);
  return values;
}

// Unless they are asked for, there are no more banks than cores.
std::vector<Processor> read_processors(const Entry& entry, const SoftCore& core) {
  constexpr int kMostCores = 64;
  constexpr int kMostCacheKb = 16384;
  const auto all_cores =
      read_range(entry, "cores", {1, 2, 4, 8}, [](const Entry& item) { return item.integer(1, kMostCores); });
  const auto sizes = read_range(entry, "cache_kb", {8, 16, 32, 64},
                                [](const Entry& item) { return power_of_two(item, 1, kMostCacheKb); });
  const auto all_banks =
      read_range(entry, "banks", {1, 2, 4, 8}, [](const Entry& item) { return power_of_two(item, 1, kMostCores); });
  const std::int64_t set_bytes = core.ways * core.line_bytes;
  std::vector<Processor> processors;
  for (const int cores : all_cores) {
    for (const int cache_kb : sizes) {
      for (const int banks : all_banks) {
        const Processor processor{cores, cache_kb, banks};
        if ((banks <= cores || entry.find("banks") != nullptr) && banks * set_bytes <= processor.cache_bytes())
          processors.push_back(processor);
      }
    }
  }
  if (!processors.empty()) return processors;
  throw entry.error(fmt::format("a cache of {} KB is too small for {}, each with a set of {} bytes", sizes.back(),
                                counted(all_banks.front(), "bank"), set_bytes));
}

Grid read_ranges(const PointRunner& runner) {
  const Entry& sweep = runner.config()["sweep"];
  if (sweep.as_list().size() > 1) throw sweep.must_be("one map for fsim codesign");
  for (const Entry& map : sweep.as_list()) {
    for (const Entry& axis : map.members()) {
      if (!axis.key.starts_with(kDesign))
        throw axis.error("for fsim codesign, 'sweep' takes only keys of 'design'; the processor's are in 'codesign'");
      if (axis.key.starts_with("design.loops") || axis.key.starts_with("design.arrays"))
        throw axis.error("name the kernel, as in design.kernels.NAME." + axis.key.substr(kDesign.size()));
    }
  }
  const std::vector<Grid> grids = read_sweep(runner);
  return grids.empty() ? Grid{} : grids.front();
}

std::string base_name(const std::string& kernel) { return kernel.substr(0, kernel.find('<')); }

// The more particular setting wins, and a list wins over a value.
Grid grid_for(const std::string& name, const Entry& config, const Grid& ranges, const WholeProgram& program) {
  const std::string prefix = design_prefix(program, name, config);
  Grid grid = derive_space(program, config, Tool{});
  std::erase_if(grid, [&](const Axis& axis) { return !axis.key.starts_with(prefix); });
  const auto hold = [&](const Entry& design) {
    std::erase_if(grid, [&](const Axis& axis) {
      const Entry* entry = &design;
      for (const std::string& key : split(axis.key.substr(prefix.size()), '.')) entry = &(*entry)[key];
      return entry->kind != Entry::Kind::Empty;
    });
  };
  const auto vary = [&](const Axis& axis) {
    const auto known = std::ranges::find(grid, axis.key, &Axis::key);
    (known == grid.end() ? grid.emplace_back() : *known) = axis;
  };
  hold(config["design"]);
  for (const auto& [key, values] : ranges) {
    if (!key.starts_with("design.kernels")) vary({prefix + key.substr(kDesign.size()), values});
  }
  for (const Entry& own : config["design"]["kernels"].members()) {
    if (base_name(own.key) == name) hold(own);
  }
  for (const Axis& axis : ranges) {
    if (axis.key.starts_with(prefix)) vary(axis);
  }
  return grid;
}

std::int64_t evaluations_for(const Grid& grid, const Entry& config, const CodesignSettings& settings) {
  const double wanted = std::min(size_of(grid), static_cast<double>(settings.evaluations));
  check_points(wanted, config);
  return static_cast<std::int64_t>(wanted);
}

void check_ranges_used(const Entry& config, const std::vector<std::string>& names, const WholeProgram& program) {
  for (const Entry& map : config["sweep"].as_list()) {
    for (const Entry& axis : map.members()) {
      const auto has_it = [&](const std::string& name) {
        return axis.key.starts_with(design_prefix(program, name, config));
      };
      if (!axis.key.starts_with("design.kernels") || std::ranges::any_of(names, has_it)) continue;
      throw Error(ExitCode::BadConfig, "unknown-name", axis.where,
                  fmt::format("'{}' is not a key of a kernel that is launched; those are {}", axis.key,
                              fmt::join(names, ", ")));
    }
  }
}

Pin read_pin(const Entry& entry) { return static_cast<Pin>(entry.choice("software hardware")); }

}  // namespace

CodesignSettings read_codesign(const PointRunner& runner) {
  const Entry& entry = runner.config()["codesign"];
  entry.allow_only("cores cache_kb banks pin evaluations core");
  std::ranges::for_each(entry["pin"].members(), read_pin);
  read_ranges(runner);
  CodesignSettings settings{read_core(entry["core"]), {}, kEvaluations};
  settings.processors = read_processors(entry, settings.core);
  if (const Entry* evaluations = entry.find("evaluations")) {
    const bool all = lower_case(evaluations->text) == "all";
    if (!all && !parse_number(evaluations->text)) throw evaluations->must_be("a whole number or 'all'");
    settings.evaluations = all ? std::numeric_limits<std::int64_t>::max() : evaluations->integer(1, 5000);
  }
  return settings;
}

std::vector<CodesignKernel> read_kernels(const PointRunner& runner, const CodesignSettings& settings,
                                         const WholeProgram& program) {
  const Entry& config = runner.config();
  const Grid ranges = read_ranges(runner);
  std::vector<CodesignKernel> kernels;
  std::vector<std::string> names;
  for (const KernelVariant& variant : program.profile().variants) {
    const std::string name = base_name(variant.kernel.name);
    if (std::ranges::find(names, name) == names.end()) {
      names.push_back(name);
      const Grid grid = grid_for(name, config, ranges, program);
      kernels.push_back({name, {}, grid, evaluations_for(grid, config, settings)});
    }
    std::ranges::find(kernels, name, &CodesignKernel::name)->variants.push_back(&variant);
  }
  check_ranges_used(config, names, program);
  for (const Entry& pin : config["codesign"]["pin"].members()) {
    const auto kernel = std::ranges::find(kernels, pin.key, &CodesignKernel::name);
    if (kernel == kernels.end()) {
      throw Error(ExitCode::BadConfig, "unknown-name", pin.where,
                  fmt::format("no kernel '{}' is launched{}", pin.key, suggest(pin.key, names)));
    }
    kernel->pin = read_pin(pin);
  }
  return kernels;
}

PointSettings settings_of(const Processor& processor) {
  return {{"codesign.cores", std::to_string(processor.cores)},
          {"codesign.cache_kb", std::to_string(processor.cache_kb)},
          {"codesign.banks", std::to_string(processor.banks)}};
}

}  // namespace fsim
