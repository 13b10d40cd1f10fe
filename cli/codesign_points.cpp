// The points of a codesign study: each is the report of a whole system.
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "cli/codesign_output.h"
#include "cli/warnings.h"

namespace fsim {
namespace {

using Json = nlohmann::ordered_json;

std::string pin_key(const CodesignKernel& kernel) { return "codesign.pin." + kernel.name; }
std::string design_key(const CodesignKernel& kernel) { return "design.kernels." + kernel.name; }

std::string line_of(std::int64_t index, const PointSettings& settings, const Json& rest) {
  Json line = {{"index", index}, {"settings", Json::parse(as_json(settings))}};
  line.update(rest);
  return line.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Prediction total_of(const System& system, const Target& target) {
  Prediction total{.cycles = system.cycles(),
                   .seconds = static_cast<double>(system.cycles()) * target.clock_ns / 1e9,
                   .resources = system.processor_area,
                   .fits = system.fits,
                   .assumptions = assumptions_of(system.kernels)};
  for (const System::Placed& placed : system.kernels) {
    const Prediction& part = placed.timing->total;
    total.exact = total.exact && part.exact;
    total.resources += part.resources;
    total.unreported += part.unreported;
    total.conflicts.accesses += part.conflicts.accesses;
    total.conflicts.stall_cycles += part.conflicts.stall_cycles;
    for (const Cause& cause : kCauses) total.causes.*cause.cycles += part.causes.*cause.cycles;
    total.causes.moving += static_cast<double>(placed.handshakes);
  }
  const System::Placed& slowest = *std::ranges::max_element(system.kernels, {}, &System::Placed::cycles);
  total.bottleneck = slowest.timing->total.bottleneck;
  total.bottleneck.text = fmt::format("in {}, {}", slowest.kernel->name, total.bottleneck.text);
  return total;
}

}  // namespace

std::vector<std::string> system_keys(const std::vector<CodesignKernel>& kernels) {
  std::vector<std::string> keys{"budget"};
  for (const PointSetting& setting : settings_of(Processor{})) keys.push_back(setting.key);
  for (const CodesignKernel& kernel : kernels) keys.insert(keys.end(), {pin_key(kernel), design_key(kernel)});
  return keys;
}

PointSettings settings_of(const System& system, const PointRunner& runner) {
  PointSettings settings = settings_of(system.processor);
  settings.insert(settings.begin(), {"budget", fmt::to_string(system.budget)});
  for (const auto& [kernel, design, timing, handshakes] : system.kernels) {
    settings.push_back({pin_key(*kernel), design ? "hardware" : "software"});
    if (!design || design->empty()) continue;
    const Entry config = runner.config_with(settings_of(kernel->grid, *design));
    settings.push_back({design_key(*kernel), to_yaml_line(config["design"]["kernels"][kernel->name])});
  }
  return settings;
}

std::vector<std::string> assumptions_of(const std::vector<System::Placed>& kernels) {
  std::vector<std::string> all{
      "The soft-core model is not validated against hardware; configs/soft-core.yaml marks what it assumes.",
      "The cores run at the accelerators' clock and share their memory, so nothing is copied. Host code takes no "
      "time."};
  for (const System::Placed& placed : kernels) {
    for (const std::string& assumption : placed.timing->total.assumptions) {
      if (std::ranges::find(all, assumption) == all.end()) all.push_back(assumption);
    }
  }
  return all;
}

std::string system_line(std::int64_t index, const System& system, const CodesignSearch::Setup& setup,
                        Warnings warnings) {
  const PointSettings settings = settings_of(system, setup.runner);
  Json rows = Json::array();
  Cycles handshakes = 0;
  for (const System::Placed& placed : system.kernels) {
    for (const Json& row : Json::parse(placed.timing->rows)) rows.push_back(row);
    add_all(warnings, placed.timing->warnings);
    handshakes += placed.handshakes;
  }
  Json report = Json::parse(json_of({total_of(system, setup.target), std::nullopt, &setup.target}, setup.program,
                                    setup.runner.options(), setup.runner.config_with(settings), warnings));
  report["kernels"] = rows;
  report["provenance"]["arguments"] = setup.runner.options().program_arguments;
  Json& processor = report["processor"] = {{"cores", system.processor.cores},
                                           {"scratchpad_kb", system.scratchpad_kb},
                                           {"cache_kb", system.processor.cache_kb},
                                           {"banks", system.processor.banks},
                                           {"handshake_cycles", handshakes}};
  for (const ResourceKind& kind : kResourceKinds) processor["resources"][kind.key] = system.processor_area.*kind.count;
  return line_of(index, settings, report);
}

std::string no_system_line(std::int64_t index, Pin all, const Diagnostic& why, const CodesignSearch::Setup& setup) {
  PointSettings settings;
  for (const CodesignKernel& kernel : setup.kernels)
    settings.push_back({pin_key(kernel), all == Pin::Hardware ? "hardware" : "software"});
  return line_of(index, settings, {{"error", {{"id", why.id}, {"text", why.text}}}});
}

}  // namespace fsim
