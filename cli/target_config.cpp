#include "cli/target_config.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "cli/devices.h"
#include "model/text.h"

namespace fsim {
namespace {

double usable_share(const Entry& data, const std::string& tool) {
  return 1 - data["tools"].required(tool).required("uncertainty").number(0, 0.9);
}

void read_operators(const std::filesystem::path& file, const Entry& tools, Target& target) {
  const DataTable table(file);
  const std::map<std::string, double> usable = {{"vitis", usable_share(tools, "vitis")},
                                                {"vivado", usable_share(tools, "vivado")},
                                                {"intel", usable_share(tools, "intel")}};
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

void read_modes(const Entry& config, Dialect dialect, Target& target, Warnings& warnings) {
  const Entry* memory = config.find("memory");
  if (memory != nullptr) target.memory = static_cast<MemoryMode>(memory->choice("board cosim ideal"));
  if (memory != nullptr && target.memory == MemoryMode::Board && !target.board)
    throw memory->error(
        fmt::format("'{}' is a bare part, with no DRAM; name a board, or use memory: cosim", target.part.name));
  if (target.memory == MemoryMode::Ideal && dialect == Dialect::Hls) target.count = CountMode::Report;
  const Entry* count = config.find("count");
  if (count != nullptr) target.count = static_cast<CountMode>(count->choice("executed report"));
  if (count == nullptr || target.count != CountMode::Report) return;
  if (dialect != Dialect::Hls)
    throw count->error("count: report is for HLS C++; for CUDA and OpenCL, fsim counts the paths that really execute");
  if (memory != nullptr && target.memory != MemoryMode::Ideal)
    warnings.add("setting-unused", memory->where,
                 "a report counts no stalls, so under count: report the memory is ideal");
  target.memory = MemoryMode::Ideal;
}

void check_tool(const Entry& config, Dialect dialect, const Target& target, Warnings& warnings) {
  const Entry& chosen = config["tool"].find("name") != nullptr ? config["tool"]["name"] : config["device"];
  if (target.tool.is_intel() && (dialect == Dialect::Hls || dialect == Dialect::Fcuda))
    throw chosen.error("Intel's compiler takes OpenCL; Vitis HLS C++ and FCUDA need an AMD device and tool");
  if (target.tool.is_intel() == target.part.family.is_intel) return;
  warnings.add("foreign-device", chosen.where,
               fmt::format("{} cannot build for {}; fsim puts the hardware of the one on the other all the same",
                           target.tool.name, target.part.name));
}

}  // namespace

Target read_target(const Entry& config, Dialect dialect, const std::filesystem::path& configs, Warnings& warnings) {
  const DeviceCatalog catalog(configs);
  const Entry& asked = config["tool"];
  const bool intel = lower_case(asked["name"].text) == "intel";
  const Device device = catalog.find(config.scalar_or("device", intel ? "pac-a10" : "zcu102"), warnings);
  const Entry tools = load_yaml(configs / "tools.yaml", {});
  asked.allow_only("name flow uncertainty_ns commands");
  Target target{.part = device.part,
                .board = device.board,
                .clock_ns = read_clock(config, device),
                .tool = read_tool(asked, tools, dialect, device.flow, warnings),
                .memory = device.board ? MemoryMode::Board : MemoryMode::Cosim,
                .logic_delays = catalog.logic_delays()};
  target.usable_ns = target.clock_ns * usable_share(tools, target.tool.name);
  if (const Entry* uncertainty = asked.find("uncertainty_ns"))
    target.usable_ns = target.clock_ns - uncertainty->number(0, target.clock_ns - 0.5);
  check_tool(config, dialect, target, warnings);
  read_modes(config, dialect, target, warnings);
  if (const Entry* budget = config.find("budget")) target.budget = budget->number(0, 1);
  for (const char* file : {"operators.csv", "operators-extra.csv"}) read_operators(configs / file, tools, target);
  if (target.part.family.is_intel) read_operators(configs / "operators-intel.csv", tools, target);
  const Entry maths = load_yaml(configs / "maths.yaml", {});
  for (const Entry& function : maths.members()) {
    std::vector<std::string>& parts = target.maths[function.key];
    for (const Entry& part : function.as_list()) parts.push_back(part.word());
  }
  return target;
}

}  // namespace fsim
