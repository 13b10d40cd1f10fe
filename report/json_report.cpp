#include <nlohmann/json.hpp>

#include <cmath>
#include <span>

#include "report/json_fields.h"
#include "report/names.h"
#include "report/report.h"

namespace fsim {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kFormat = 1;

Json share(double value) { return std::round(value * 1e6) / 1e6; }

Json to_json(const Resources& resources) {
  Json json;
  for (const ResourceKind& kind : kResourceKinds) json[kind.key] = resources.*kind.count;
  return json;
}

Json utilization(const Resources& used, const std::optional<Resources>& capacity) {
  Json json;
  for (const ResourceKind& kind : kResourceKinds) {
    json[kind.key] = nullptr;
    if (!capacity) continue;
    json[kind.key] = share(static_cast<double>(used.*kind.count) /
                           static_cast<double>(std::max<std::int64_t>((*capacity).*kind.count, 1)));
  }
  return json;
}

Json to_json(const Prediction::Conflicts& conflicts) {
  return {{"accesses", conflicts.accesses}, {"stall_cycles", conflicts.stall_cycles}};
}

Json to_json(const Prediction::TaskRow& task) {
  return {{"name", task.name},
          {"kind", name_of(task.kind)},
          {"calls", task.calls},
          {"busy_cycles", task.busy_cycles},
          {"stall_cycles", task.stall_cycles},
          {"dsp_busy", share(task.dsp_busy)}};
}

Json to_json(const Prediction::LoopRow& loop) {
  return {{"label", loop.label},
          {"file", loop.where.file},
          {"line", loop.where.line},
          {"task", loop.task},
          {"pipelined", loop.pipelined},
          {"trip", rounded(loop.trip)},
          {"ii", loop.pipelined ? Json(loop.ii) : Json()},
          {"depth", rounded(loop.depth)},
          {"cycles", rounded(loop.cycles)},
          {"limit", {{"kind", name_of(loop.limit.kind)}, {"text", loop.limit.text}}}};
}

Json to_json(const Prediction::ArrayRow& array) {
  Json lines = Json::array();
  for (const auto& [where, conflicts] : array.lines) {
    lines.push_back({{"file", where.file}, {"line", where.line}});
    lines.back().update(to_json(conflicts));
  }
  return {{"name", array.name},       {"banks", array.banks},     {"layout", array.layout},
          {"doubled", array.doubled}, {"bram18k", array.bram18k}, {"conflicts", to_json(array.conflicts)},
          {"conflict_lines", lines}};
}

Json to_json(const Prediction::PortRow& port) {
  return {{"name", port.name},
          {"buffers", port.buffers},
          {"bits", port.bits},
          {"read_bytes", port.read_bytes},
          {"written_bytes", port.written_bytes},
          {"bursts", port.bursts},
          {"busy", share(port.busy)}};
}

template <typename Row>
Json rows(const std::vector<Row>& all) {
  Json json = Json::array();
  for (const Row& row : all) json.push_back(to_json(row));
  return json;
}

Json to_json(const Prediction::Bottleneck& bottleneck) {
  return {{"kind", bottleneck.kind}, {"text", bottleneck.text}};
}

// The running sum is what is rounded, so the whole numbers still add up.
Json to_json(const CyclesByCause& causes) {
  Json json;
  double sum = 0;
  for (const Cause& cause : kCauses) {
    const std::int64_t before = std::llround(sum);
    sum += causes.*cause.cycles;
    json[cause.key] = std::llround(sum) - before;
  }
  return json;
}

Json peak_gbps(const Target& target) {
  if (!target.board || target.memory != MemoryMode::Board) return nullptr;
  const Board& board = *target.board;
  const double port_mhz = board.port_mhz > 0 ? board.port_mhz : 1000 / target.clock_ns;
  return {{"dram", rounded(board.rate_mts * board.channels * board.channel_bits / 8000)},
          {"ports", rounded(port_mhz * board.ports * board.port_bits / 8000)}};
}

Json to_json(const Copies& copies) { return {{"copies", copies.count}, {"bytes", copies.bytes}}; }

Json kernel_row(const Prediction& kernel) {
  return {{"name", kernel.kernel},
          {"launches", kernel.launches},
          {"cycles", kernel.cycles},
          {"cores", kernel.cores},
          {"lanes", kernel.lanes},
          {"resources", to_json(kernel.resources)},
          {"bank_conflicts", to_json(kernel.conflicts)},
          {"bottleneck", to_json(kernel.bottleneck)},
          {"cycles_by_cause", to_json(kernel.causes)},
          {"tasks", rows(kernel.tasks)},
          {"loops", rows(kernel.loops)},
          {"arrays", rows(kernel.arrays)},
          {"ports", rows(kernel.ports)}};
}

std::string dump(const Json& report, const Provenance& provenance) {
  return report.dump(provenance.one_line ? -1 : 1, ' ', false, Json::error_handler_t::replace) + "\n";
}

Json whole_report(const Prediction& prediction, std::span<const Prediction> kernels, const Target& target,
                  const std::vector<Diagnostic>& diagnostics, const Provenance& provenance) {
  Json kernel_rows = Json::array();
  for (const Prediction& kernel : kernels) kernel_rows.push_back(kernel_row(kernel));
  return {
      {"format", kFormat},
      {"cycles", prediction.cycles},
      {"seconds", prediction.seconds},
      {"exact", prediction.exact},
      {"resources", to_json(prediction.resources)},
      {"unreported_resources", to_json(prediction.unreported)},
      {"utilization", utilization(prediction.resources, target.part.capacity)},
      {"fits", prediction.fits ? Json(*prediction.fits) : Json()},
      {"bank_conflicts", to_json(prediction.conflicts)},
      {"bottleneck", to_json(prediction.bottleneck)},
      {"cycles_by_cause", to_json(prediction.causes)},
      {"target",
       {{"board", target.board ? Json(target.board->name) : Json()},
        {"part", target.part.name},
        {"clock_ns", target.clock_ns},
        {"tool", name_of(target.tool)},
        {"memory", name_of(target.memory)},
        {"peak_gbps", peak_gbps(target)},
        {"count", target.count == CountMode::Report ? "report" : "executed"}}},
      {"kernels", kernel_rows},
      {"assumptions", prediction.assumptions},
      {"diagnostics", rows(diagnostics)},
      {"provenance",
       {{"version", provenance.version}, {"config", Json::parse(provenance.config)}, {"sources", provenance.sources}}}};
}

}  // namespace

std::string json_report(const Prediction& prediction, const Target& target, const std::vector<Diagnostic>& diagnostics,
                        const Provenance& provenance) {
  return dump(whole_report(prediction, {&prediction, 1}, target, diagnostics, provenance), provenance);
}

// A program that exits with another code gets no report.
std::string json_report(const ProgramPrediction& program, const Target& target,
                        const std::vector<Diagnostic>& diagnostics, const Provenance& provenance) {
  Json report = whole_report(program.total, program.kernels, target, diagnostics, provenance);
  report["provenance"]["arguments"] = provenance.arguments;
  report["program"] = {{"exit_code", 0},
                       {"seconds", program.seconds()},
                       {"copy_seconds", program.copy_seconds},
                       {"launch_seconds", program.launch_seconds},
                       {"launches", program.total.launches},
                       {"device_bytes", program.device_bytes},
                       {"to_device", to_json(program.traffic.to_device)},
                       {"from_device", to_json(program.traffic.from_device)},
                       {"within_device", to_json(program.traffic.within_device)}};
  return dump(report, provenance);
}

}  // namespace fsim
