#include "model/program_prediction.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

namespace fsim {
namespace {

// The mean of two figures, by their weights.
double blend(double a, double a_weight, double b, double b_weight) {
  return a_weight + b_weight > 0 ? ((a * a_weight) + (b * b_weight)) / (a_weight + b_weight) : a;
}

void add(Prediction::Conflicts& sum, const Prediction::Conflicts& more) {
  sum = {sum.accesses + more.accesses, sum.stall_cycles + more.stall_cycles};
}

void keep_larger(Resources& most, const Resources& other) {
  for (const ResourceKind& kind : kResourceKinds) most.*kind.count = std::max(most.*kind.count, other.*kind.count);
}

// Each row joins the first one that has its key and has not been joined yet, or else is appended.
template <typename Row, typename Key, typename Join>
void merge_rows(std::vector<Row>& rows, const std::vector<Row>& more, const Key& key, const Join& join) {
  std::vector<bool> joined(rows.size());
  for (const Row& row : more) {
    std::size_t place = 0;
    while (place < joined.size() && (joined[place] || key(rows[place]) != key(row))) ++place;
    if (place == joined.size()) {
      rows.push_back(row);
    } else {
      joined[place] = true;
      join(rows[place], row);
    }
  }
}

void merge_tables(Prediction& kernel, const Prediction& variant) {
  const auto name = [](const auto& row) { return row.name; };
  merge_rows(kernel.tasks, variant.tasks, name, [](Prediction::TaskRow& sum, const Prediction::TaskRow& row) {
    sum.dsp_busy = blend(sum.dsp_busy, sum.busy_cycles, row.dsp_busy, row.busy_cycles);
    sum.calls += row.calls;
    sum.busy_cycles += row.busy_cycles;
    sum.stall_cycles += row.stall_cycles;
  });
  merge_rows(
      kernel.loops, variant.loops,
      [](const Prediction::LoopRow& row) {
        return std::tuple{row.label, row.where.file, row.where.line, row.task, row.pipelined, row.ii};
      },
      [](Prediction::LoopRow& sum, const Prediction::LoopRow& row) {
        const auto entries = [](const Prediction::LoopRow& loop) {
          return static_cast<double>(loop.total_cycles) / std::max(loop.cycles, 1.0);
        };
        const auto weights = std::pair{entries(sum), entries(row)};
        for (const auto mean : {&Prediction::LoopRow::trip, &Prediction::LoopRow::depth, &Prediction::LoopRow::cycles})
          sum.*mean = blend(sum.*mean, weights.first, row.*mean, weights.second);
        sum.total_cycles += row.total_cycles;
      });
  merge_rows(kernel.arrays, variant.arrays, name, [](Prediction::ArrayRow& sum, const Prediction::ArrayRow& row) {
    sum.bram18k = std::max(sum.bram18k, row.bram18k);
    add(sum.conflicts, row.conflicts);
    merge_rows(
        sum.lines, row.lines,
        [](const Prediction::ArrayRow::Line& line) { return std::pair{line.where.file, line.where.line}; },
        [](Prediction::ArrayRow::Line& known, const Prediction::ArrayRow::Line& line) {
          add(known.conflicts, line.conflicts);
        });
  });
  merge_rows(
      kernel.ports, variant.ports, [](const Prediction::PortRow& row) { return row.buffers; },
      [&](Prediction::PortRow& sum, const Prediction::PortRow& row) {
        sum.busy = blend(sum.busy, kernel.cycles, row.busy, variant.cycles);
        sum.read_bytes += row.read_bytes;
        sum.written_bytes += row.written_bytes;
        sum.bursts += row.bursts;
      });
}

void add_run(Prediction& sum, const Prediction& more) {
  sum.launches += more.launches;
  sum.cycles += more.cycles;
  sum.seconds += more.seconds;
  sum.exact = sum.exact && more.exact;
  add(sum.conflicts, more.conflicts);
  for (const Cause& cause : kCauses) sum.causes.*cause.cycles += more.causes.*cause.cycles;
  for (const std::string& assumption : more.assumptions) {
    if (std::ranges::find(sum.assumptions, assumption) == sum.assumptions.end()) sum.assumptions.push_back(assumption);
  }
}

// The slowest comes first, and gives the bottleneck.
Prediction merge_variants(std::vector<Prediction> variants) {
  std::ranges::stable_sort(variants, std::greater(), &Prediction::cycles);
  Prediction kernel = variants.front();
  for (const Prediction& variant : std::span(variants).subspan(1)) {
    merge_tables(kernel, variant);
    add_run(kernel, variant);
    keep_larger(kernel.resources, variant.resources);
    keep_larger(kernel.unreported, variant.unreported);
    kernel.lanes = std::max(kernel.lanes, variant.lanes);
  }
  if (variants.size() > 1) {
    kernel.assumptions.push_back(fmt::format(
        "'{}' is launched in {} ways (block shapes, texture modes, shared buffers). Each is timed on hardware made for "
        "it, and the largest is counted.",
        kernel.kernel, variants.size()));
  }
  return kernel;
}

void add_host_time(ProgramPrediction& program, const Target& target, const std::optional<HostLink>& link) {
  if (!link) {
    program.total.assumptions.emplace_back(
        "This device has no known link to a host, so copies and launches take no time; see 'link'.");
    return;
  }
  for (const auto kind : {HostStep::Kind::ToDevice, HostStep::Kind::FromDevice, HostStep::Kind::WithinDevice})
    program.copy_seconds += link->seconds_for(kind, program.traffic[kind], target);
  program.launch_seconds = static_cast<double>(program.total.launches) * link->launch_us / 1e6;
  program.total.assumptions.push_back(
      fmt::format("Copies go through {} at {:g} GB/s in and {:g} out, plus {:g} us each; a launch adds {:g} us. Host "
                  "code takes no time.",
                  link->name, link->to_device_gbps, link->from_device_gbps, link->copy_us, link->launch_us));
}

}  // namespace

double HostLink::seconds_for(HostStep::Kind kind, const Copies& copies, const Target& target) const {
  double gbps = kind == HostStep::Kind::ToDevice ? to_device_gbps : from_device_gbps;
  if (kind == HostStep::Kind::WithinDevice && target.board)
    gbps = target.board->rate_mts * target.board->channel_bits / 8000;
  return (static_cast<double>(copies.count) * copy_us / 1e6) + (static_cast<double>(copies.bytes) / (gbps * 1e9));
}

const Prediction& ProgramPrediction::slowest() const {
  return *std::ranges::max_element(kernels, {}, &Prediction::cycles);
}

void LaunchSum::add(const Totals& more_totals, const Simulated& more, std::int64_t times) {
  const auto add_rows = [&](auto& sums, const auto& rows, auto... fields) {
    for (std::size_t row = 0; row < rows.size(); ++row) ((sums[row].*fields += rows[row].*fields * times), ...);
  };
  add_rows(totals.tasks, more_totals.tasks, &Totals::OfTask::calls, &Totals::OfTask::cycles);
  add_rows(totals.bodies, more_totals.bodies, &Totals::OfBody::runs, &Totals::OfBody::cycles, &Totals::OfBody::lost);
  add_rows(totals.loops, more_totals.loops, &Totals::OfLoop::entries, &Totals::OfLoop::cycles, &Totals::OfLoop::trips);
  add_rows(totals.ports, more_totals.ports, &Totals::OfPort::read_bytes, &Totals::OfPort::written_bytes);
  for (const auto& [access, conflicts] : more_totals.collisions) {
    totals.collisions[access].accesses += conflicts.accesses * times;
    totals.collisions[access].stall_cycles += conflicts.stall_cycles * static_cast<double>(times);
  }
  const Activity none = more.activity.zeros();
  if (launches == 0) simulated.activity = none;
  simulated.activity.add(none, more.activity, static_cast<double>(times));
  simulated.cycles += more.cycles * times;
  simulated.fast_forwarded = simulated.fast_forwarded || more.fast_forwarded;
  simulated.core_cycles.resize(std::max(simulated.core_cycles.size(), more.core_cycles.size()));
  for (std::size_t core = 0; core < more.core_cycles.size(); ++core)
    simulated.core_cycles[core] += more.core_cycles[core] * times;
  launches += times;
}

ProgramPrediction summarise_program(const ProgramProfile& profile, const std::vector<Prediction>& variants,
                                    const Target& target, const std::optional<HostLink>& link) {
  std::map<std::string, std::vector<Prediction>> by_symbol;
  for (std::size_t index = 0; index < variants.size(); ++index)
    by_symbol[profile.variants[index].symbol].push_back(variants[index]);
  ProgramPrediction program{.total = {.launches = 0}, .traffic = profile.traffic, .device_bytes = profile.device_bytes};
  Prediction& total = program.total;
  for (const KernelVariant& variant : profile.variants) {
    const auto entry = by_symbol.extract(variant.symbol);
    if (!entry) continue;
    const Prediction& kernel = program.kernels.emplace_back(merge_variants(entry.mapped()));
    add_run(total, kernel);
    total.resources += kernel.resources;
    total.unreported += kernel.unreported;
  }
  total.seconds = static_cast<double>(total.cycles) * target.clock_ns / 1e9;
  total.fits = fits(total.resources, total.unreported, target);
  const Prediction& slowest = program.slowest();
  total.bottleneck = slowest.bottleneck;
  if (program.kernels.size() > 1)
    total.bottleneck.text = fmt::format("in {}, {}", slowest.kernel, slowest.bottleneck.text);
  add_host_time(program, target, link);
  total.assumptions.insert(total.assumptions.end(), profile.assumptions.begin(), profile.assumptions.end());
  return program;
}

}  // namespace fsim
