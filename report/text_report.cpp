#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "model/text.h"
#include "report/names.h"
#include "report/report.h"
#include "report/table.h"

namespace fsim {
namespace {

// So that the report fits a screen; the JSON report has every row.
constexpr std::size_t kMostRows = 6;

std::string percent(double share) { return fmt::format("{:.{}f}%", 100 * share, share > 0 && share < 0.095 ? 1 : 0); }

// The heaviest rows, in their own order.
template <typename Row, typename Weight, typename Format>
std::string section(TableRow heading, std::string_view alignment, const std::vector<Row>& rows, const Weight& weight,
                    const Format& format) {
  if (rows.empty()) return "";
  std::vector<std::size_t> shown(rows.size());
  std::iota(shown.begin(), shown.end(), 0);
  std::ranges::stable_sort(shown, std::greater(), [&](std::size_t row) { return weight(rows[row]); });
  shown.resize(std::min(rows.size(), kMostRows));
  std::ranges::sort(shown);
  std::vector<TableRow> table{std::move(heading)};
  for (const std::size_t row : shown) table.push_back(format(rows[row]));
  const std::string more =
      rows.size() > kMostRows ? fmt::format("... and {} more in --json\n", rows.size() - kMostRows) : "";
  return "\n" + format_table(table, alignment) + more;
}

double share_used(const Prediction& prediction, const Resources& capacity, const ResourceKind& kind) {
  const std::int64_t used = prediction.resources.*kind.count + prediction.unreported.*kind.count;
  return static_cast<double>(used) / static_cast<double>(std::max<std::int64_t>(capacity.*kind.count, 1));
}

std::string verdict(const Prediction& prediction, const Target& target) {
  if (!target.part.capacity) return "unknown: fsim has no resource counts for this chip";
  const auto share = [&](const ResourceKind& kind) { return share_used(prediction, *target.part.capacity, kind); };
  const ResourceKind& fullest = *std::ranges::max_element(kResourceKinds, {}, share);
  return fmt::format("{}: the fullest is {} at {} (budget {})", prediction.fits == true ? "yes" : "NO", fullest.title,
                     percent(share(fullest)), percent(target.budget));
}

std::string cores_and_lanes(const Prediction& prediction) {
  return counted(prediction.cores, "core") + " of " + counted(prediction.lanes, "lane");
}

// `what` is the kernel or the kernels, and `how` their shape.
std::vector<TableRow> answer(const Prediction& prediction, const Target& target, const std::string& what,
                             const std::string& how) {
  return {
      {"Time", fmt::format("{} ({} cycles at {:.5g} MHz)", duration(prediction.seconds), with_commas(prediction.cycles),
                           1000 / target.clock_ns)},
      {"Fits", verdict(prediction, target)},
      {"Bottleneck", fmt::format("{}: {}", prediction.bottleneck.kind, prediction.bottleneck.text)},
      {"Design", fmt::format("{} on {}, {}, {}, {} memory", what, target.board ? target.board->name : target.part.name,
                             how, name_of(target.tool), name_of(target.memory))}};
}

std::string with_host(const ProgramPrediction& program) {
  const auto& [in, out, within] = program.traffic;
  return fmt::format("{} with {} for copies ({} bytes in, {} out) and {} for {} launch{}", duration(program.seconds()),
                     duration(program.copy_seconds), with_commas(in.bytes), with_commas(out.bytes),
                     duration(program.launch_seconds), with_commas(program.total.launches),
                     program.total.launches == 1 ? "" : "es");
}

std::string kernels(const ProgramPrediction& program) {
  return section(
      {"Kernel", "Launches", "Cycles", "Share", "Cores", "Lanes", "BRAM18K", "DSP", "LUT", "Bottleneck"}, "lrrrrrrrrl",
      program.kernels, [](const Prediction& kernel) { return kernel.cycles; },
      [&](const Prediction& kernel) -> TableRow {
        return {kernel.kernel,
                with_commas(kernel.launches),
                with_commas(kernel.cycles),
                percent(kernel.seconds / program.total.seconds),
                std::to_string(kernel.cores),
                std::to_string(kernel.lanes),
                with_commas(kernel.resources.bram18k),
                with_commas(kernel.resources.dsp),
                with_commas(kernel.resources.lut),
                kernel.bottleneck.kind};
      });
}

std::string tasks(const Prediction& prediction) {
  using Row = Prediction::TaskRow;
  return section(
      {"Task", "Calls", "Busy cycles", "Stall cycles", "DSP busy"}, "lrrrr", prediction.tasks,
      [](const Row& task) { return task.busy_cycles + task.stall_cycles; },
      [](const Row& task) -> TableRow {
        return {task.name, with_commas(task.calls), with_commas(task.busy_cycles), with_commas(task.stall_cycles),
                task.dsp_busy > 0 ? percent(task.dsp_busy) : "-"};
      });
}

std::string loops(const Prediction& prediction) {
  using Row = Prediction::LoopRow;
  return section(
      {"Loop", "At", "Trips", "II", "Depth", "Cycles", "II limited by"}, "llrrrrl", prediction.loops,
      [](const Row& loop) { return loop.total_cycles; },
      [](const Row& loop) -> TableRow {
        const bool limited = loop.limit.kind != Limit::Kind::None;
        return {loop.label == file_and_line(loop.where) ? "-" : loop.label,
                file_and_line(loop.where),
                mean_text(loop.trip),
                loop.pipelined ? std::to_string(loop.ii) : "-",
                mean_text(loop.depth),
                mean_text(loop.cycles),
                limited ? fmt::format("{}: {}", name_of(loop.limit.kind), loop.limit.text) : ""};
      });
}

std::string arrays(const Prediction& prediction) {
  using Row = Prediction::ArrayRow;
  return section(
      {"Array", "Banks", "Layout", "BRAM18K", "Conflicts", "Stall cycles", "At"}, "lrlrrrl", prediction.arrays,
      [](const Row& array) { return std::pair{array.conflicts.stall_cycles, array.bram18k}; },
      [](const Row& array) -> TableRow {
        std::string lines;
        for (const auto& line : array.lines)
          lines += lines.empty() ? file_and_line(line.where) : fmt::format(", {}", line.where.line);
        return {array.name,
                std::to_string(array.banks) + (array.doubled ? " x2" : ""),
                array.layout,
                with_commas(array.bram18k),
                with_commas(array.conflicts.accesses),
                with_commas(array.conflicts.stall_cycles),
                lines};
      });
}

std::string ports(const Prediction& prediction) {
  using Row = Prediction::PortRow;
  return section(
      {"Port", "Bits", "Bytes read", "Bytes written", "Bursts", "Busy"}, "lrrrrr", prediction.ports,
      [](const Row& port) { return port.read_bytes + port.written_bytes; },
      [](const Row& port) -> TableRow {
        return {fmt::format("{} ({})", port.name, fmt::join(port.buffers, ", ")),
                std::to_string(port.bits),
                with_commas(port.read_bytes),
                with_commas(port.written_bytes),
                with_commas(port.bursts),
                percent(port.busy)};
      });
}

std::string resources(const Prediction& prediction, const Target& target) {
  std::vector<TableRow> table{{"Resources"}, {"used"}, {"unreported by HLS"}, {"on the chip"}, {"share"}};
  for (const ResourceKind& kind : kResourceKinds) {
    table[0].emplace_back(kind.title);
    table[1].push_back(with_commas(prediction.resources.*kind.count));
    table[2].push_back(with_commas(prediction.unreported.*kind.count));
    if (!target.part.capacity) continue;
    table[3].push_back(with_commas((*target.part.capacity).*kind.count));
    table[4].push_back(percent(share_used(prediction, *target.part.capacity, kind)));
  }
  if (!target.part.capacity) table.resize(3);
  if (prediction.unreported.lut == 0) table.erase(table.begin() + 2);
  return "\n" + format_table(table, "lrrrrr");
}

// The tables of one kernel, and what holds for all.
std::string details(const Prediction& kernel, const Prediction& all, const Target& target) {
  return tasks(kernel) + loops(kernel) + arrays(kernel) + ports(kernel) + resources(all, target) +
         (all.assumptions.empty() ? "" : fmt::format("\n{}\n", fmt::join(all.assumptions, "\n")));
}

}  // namespace

std::string text_report(const Prediction& prediction, const Target& target) {
  const std::string how = prediction.has_threads              ? cores_and_lanes(prediction)
                          : target.count == CountMode::Report ? "counted as a report"
                                                              : "counted as executed";
  return format_table(answer(prediction, target, prediction.kernel, how), "ll") +
         details(prediction, prediction, target);
}

std::string text_report(const ProgramPrediction& program, const Target& target) {
  const Prediction& slowest = program.slowest();
  const bool several = program.kernels.size() > 1;
  std::vector<TableRow> lead =
      answer(program.total, target, several ? counted(std::ssize(program.kernels), "kernel") : slowest.kernel,
             several ? "side by side" : cores_and_lanes(slowest));
  lead.insert(lead.begin() + 1, {"Program", with_host(program)});
  return format_table(lead, "ll") +
         (several ? kernels(program) + fmt::format("\nThe slowest, {}:\n", slowest.kernel) : "") +
         details(slowest, program.total, target);
}

}  // namespace fsim
