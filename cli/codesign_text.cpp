// What `fsim codesign` prints.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "cli/codesign_output.h"
#include "model/text.h"
#include "report/table.h"

namespace fsim {
namespace {

std::string percent(double part, double whole) { return fmt::format("{:.1f}%", 100 * part / std::max(whole, 1.0)); }

std::string time_of(Cycles cycles, const Target& target) {
  return duration(static_cast<double>(cycles) * target.clock_ns / 1e9);
}

// Such as "38.0% of LUT".
std::string fullest(const Resources& area, const Resources& capacity) {
  const auto share = [&](const ResourceKind& kind) {
    return static_cast<double>(area.*kind.count) / std::max(static_cast<double>(capacity.*kind.count), 1.0);
  };
  const ResourceKind& kind = *std::ranges::max_element(kResourceKinds, {}, share);
  return fmt::format("{} of {}", percent(share(kind), 1), kind.title);
}

std::string describe(const Processor& processor) {
  return fmt::format("{}, {} KB cache in {}", counted(processor.cores, "core"), processor.cache_kb,
                     counted(processor.banks, "bank"));
}

std::string describe(const System::Placed& placed) {
  if (!placed.design) return fmt::format("{} of its accesses miss the cache", percent(placed.timing->miss_rate, 1));
  const std::size_t prefix = fmt::formatted_size("design.kernels.{}.", placed.kernel->name);
  std::vector<std::string> parts;
  for (const auto& [key, value] : settings_of(placed.kernel->grid, *placed.design))
    parts.push_back(fmt::format("{} {}", key.substr(prefix), value));
  return parts.empty() ? "as in the config" : fmt::to_string(fmt::join(parts, ", "));
}

std::string heading(const System& best, const Target& target) {
  const std::string full = fullest(best.area(), *target.part.capacity);
  return format_table(
      {{"Time", fmt::format("{} ({} cycles at {:.4g} MHz)", time_of(best.cycles(), target), with_commas(best.cycles()),
                            1000 / target.clock_ns)},
       {"Fits",
        fmt::format("{} {} (budget {:.4g}%)", best.fits ? "yes: it takes" : "no: even the smallest system takes", full,
                    100 * target.budget)},
       {"Processor", fmt::format("{}, {} KB scratchpads", describe(best.processor), best.scratchpad_kb)}},
      "ll");
}

std::string split_table(const System& best, const Target& target) {
  std::vector<TableRow> rows{{"Kernel", "Runs in", "Launches", "Time", "Share", ""}};
  for (const System::Placed& placed : best.kernels) {
    rows.push_back({placed.kernel->name,
                    fmt::format("{}{}", placed.design ? "hardware" : "software",
                                placed.kernel->pin == Pin::Free ? "" : " (pinned)"),
                    with_commas(placed.timing->total.launches), time_of(placed.cycles(), target),
                    percent(static_cast<double>(placed.cycles()), static_cast<double>(best.cycles())),
                    describe(placed)});
  }
  return format_table(rows, "llrrrl");
}

std::string area_table(const System& best, const Resources& capacity) {
  std::vector<std::pair<std::string, Resources>> parts{{"The processor", best.processor_area}};
  for (const System::Placed& placed : best.kernels) {
    if (placed.design) parts.emplace_back(placed.kernel->name, placed.timing->area());
  }
  parts.emplace_back("All", best.area());
  std::vector<TableRow> rows{{"Share of the chip"}};
  for (const auto& [name, area] : parts) rows.push_back({name});
  for (const ResourceKind& kind : kResourceKinds) {
    if (capacity.*kind.count == 0) continue;
    rows[0].emplace_back(kind.title);
    for (int part = 0; part < count_of(parts); ++part) {
      rows[part + 1].push_back(
          percent(static_cast<double>(parts[part].second.*kind.count), static_cast<double>(capacity.*kind.count)));
    }
  }
  return format_table(rows, "lrrrrr");
}

TableRow comparison_row(const std::string& title, const std::optional<System>& system, const System& best,
                        const Target& target) {
  if (!system) return {title, "", "", "", "cannot be built"};
  std::vector<std::string> in_hardware;
  for (const System::Placed& placed : system->kernels) {
    if (placed.design) in_hardware.push_back(placed.kernel->name);
  }
  const std::string names = in_hardware.empty() ? "none"
                            : in_hardware.size() == system->kernels.size()
                                ? "all"
                                : fmt::to_string(fmt::join(in_hardware, ", "));
  return {title + (system->fits ? "" : " (does not fit)"),
          time_of(system->cycles(), target),
          fmt::format("{:.2f}x", static_cast<double>(system->cycles()) / std::max<double>(best.cycles(), 1)),
          fullest(system->area(), *target.part.capacity),
          describe(system->processor),
          names};
}

std::string comparison_table(const Findings& findings, const Target& target) {
  const System& best = findings.best;
  std::vector<TableRow> rows{{"", "Time", "Ratio", "Area", "Processor", "In hardware"},
                             comparison_row("This split", best, best, target),
                             comparison_row("All software", findings.software, best, target),
                             comparison_row("All hardware", findings.hardware, best, target)};
  Cycles last = best.cycles();
  for (const System& system : findings.tighter) {
    if (std::exchange(last, system.cycles()) == system.cycles()) continue;
    rows.push_back(comparison_row(fmt::format("Budget {:.2f}%", 100 * system.budget), system, best, target));
  }
  return format_table(rows, "lrrlll");
}

// Of every system in the table, since a sample in any of them bears on the comparison.
std::string notes(const Findings& findings, const CodesignSearch::Setup& setup) {
  std::vector<std::string> all = assumptions_of(findings.all_placed());
  for (const auto& [pin, why] : findings.failures)
    all.push_back(fmt::format("Not all can be {}: {}.", pin == Pin::Hardware ? "hardware" : "software", why.text));
  double designs = 0;
  for (const CodesignKernel& kernel : setup.kernels) designs += size_of(kernel.grid);
  all.push_back(fmt::format("The split is the best with {} and {}.",
                            counted(std::ssize(setup.settings.processors), "processor"),
                            static_cast<double>(findings.designs_tried) == designs
                                ? "every hardware design in the ranges"
                                : fmt::format("{} of {:.10g} hardware designs; codesign.evaluations asks for more",
                                              findings.designs_tried, designs)));
  return fmt::format("Notes\n  {}\n", fmt::join(all, "\n  "));
}

}  // namespace

std::string codesign_text(const Findings& findings, const CodesignSearch::Setup& setup) {
  const Target& target = setup.target;
  return fmt::format("{}\n{}\n{}\n{}\n{}\nThis split is point 0 in {}: {}\n", heading(findings.best, target),
                     split_table(findings.best, target), area_table(findings.best, *target.part.capacity),
                     comparison_table(findings, target), notes(findings, setup), setup.study.folder,
                     as_options(settings_of(findings.best, setup.runner)));
}

}  // namespace fsim
