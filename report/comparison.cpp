#include "report/comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "model/text.h"
#include "report/names.h"

namespace fsim {
namespace {

using Match = Comparison::Match;
using Predicted = Prediction::LoopRow;
using Reported = SynthesisReport::Loop;

// A summary report gives its clock to four digits, and a frequency gives a period that the tool rounds to three.
constexpr double kClockTolerance = 0.005;

// The line in a name that ends in VITIS_LOOP_<line>_<number>.
std::optional<int> line_in(std::string_view name) {
  constexpr std::string_view kMark = "VITIS_LOOP_";
  const std::size_t mark = name.rfind(kMark);
  if (mark == std::string_view::npos) return std::nullopt;
  name.remove_prefix(mark + kMark.size());
  int line = 0;
  const bool numbers = name.find_first_not_of("0123456789_") == std::string_view::npos;
  return numbers && std::from_chars(name.data(), name.data() + name.size(), line).ec == std::errc()
             ? std::optional(line)
             : std::nullopt;
}

bool is_copy(const Reported& loop) { return loop.name.starts_with("memcpy") || loop.name.starts_with("memset"); }

bool is_thread_loop(const Predicted& loop) { return loop.label == "threads"; }

// The tool made the name up, with no line in it: "Loop 1" (in XML "Loop1"), "rows.1", "memcpy.a.b", "memset_a", or
// "rows_L" for a flattened nest whose inner loop has no label.
bool is_anonymous(const Reported& loop) {
  const std::string& name = loop.name;
  const bool numbered = name.starts_with("Loop") && name.find_first_not_of(" 0123456789", 4) == std::string::npos;
  return numbered || name.find('.') != std::string::npos || is_copy(loop) || name.ends_with("_L");
}

// fsim's own names, for a loop with no label ("file.cu:42") and for a thread loop, are not labels of the source.
bool has_label(const Predicted& loop) {
  return !loop.label.empty() && !is_thread_loop(loop) && loop.label.find(':') == std::string::npos;
}

// Gives predicted loops their partners in the report, one rule at a time.
class Matcher {
 public:
  Matcher(const std::vector<Reported>& reported, const std::vector<Predicted>& predicted)
      : reported_(reported), predicted_(predicted), taken_(reported.size()), partners_(predicted.size()) {}

  struct Partner {
    std::size_t reported = 0;
    Match match = Match::None;
  };

  // Pairs the loops that are still free, in the order of both lists.
  template <typename Rule>
  void pair(Match match, const Rule& same) {
    for (std::size_t theirs = 0; theirs < reported_.size(); ++theirs) {
      for (std::size_t ours = 0; ours < predicted_.size() && !taken_[theirs]; ++ours) {
        if (partners_[ours] || !same(reported_[theirs], predicted_[ours])) continue;
        partners_[ours] = Partner{theirs, match};
        taken_[theirs] = true;
      }
    }
  }

  // A function that is called twice is one module in a report, but may be two sets of rows in a prediction.
  void share_among_copies() {
    for (std::size_t copy = 0; copy < predicted_.size(); ++copy) {
      for (std::size_t first = 0; first < copy && !partners_[copy]; ++first) {
        const Predicted& a = predicted_[first];
        const Predicted& b = predicted_[copy];
        if (a.label == b.label && a.where.file == b.where.file && a.where.line == b.where.line &&
            a.where.column == b.where.column)
          partners_[copy] = partners_[first];
      }
    }
  }

  [[nodiscard]] const std::vector<std::optional<Partner>>& partners() const { return partners_; }

 private:
  const std::vector<Reported>& reported_;
  const std::vector<Predicted>& predicted_;
  std::vector<bool> taken_;
  std::vector<std::optional<Partner>> partners_;
};

std::vector<std::optional<Matcher::Partner>> match_loops(const std::vector<Reported>& reported,
                                                         const std::vector<Predicted>& predicted) {
  const auto ends_in_label = [](const Reported& theirs, const Predicted& ours) {
    return has_label(ours) && ("_" + theirs.name).ends_with("_" + ours.label);
  };
  const auto nameless = [](const Reported& theirs, const Predicted& ours) {
    return is_anonymous(theirs) && !has_label(ours) && !(is_copy(theirs) && is_thread_loop(ours));
  };
  Matcher matcher(reported, predicted);
  matcher.pair(Match::Label, [](const Reported& theirs, const Predicted& ours) { return theirs.name == ours.label; });
  // Labels have underscores too, so "rows_load_a" is the loop "load_a" rather than "a".
  matcher.pair(Match::Label, [&](const Reported& theirs, const Predicted& ours) {
    return ends_in_label(theirs, ours) && std::ranges::none_of(predicted, [&](const Predicted& other) {
             return other.label.size() > ours.label.size() && ends_in_label(theirs, other);
           });
  });
  matcher.pair(Match::Line, [](const Reported& theirs, const Predicted& ours) {
    return !has_label(ours) && line_in(theirs.name) == ours.where.line;
  });
  // Equal trip counts go first, so that a loop that only one side has does not shift all the others.
  matcher.pair(Match::Order, [&](const Reported& theirs, const Predicted& ours) {
    return nameless(theirs, ours) && theirs.trip.max == ours.trip;
  });
  matcher.pair(Match::Order, nameless);
  matcher.share_among_copies();
  return matcher.partners();
}

Comparison::Loop side_by_side(const Reported* theirs, const Predicted* ours, Match match) {
  Comparison::Loop row{.match = match};
  if (theirs != nullptr) {
    row.reported = *theirs;
    row.trip.reported = theirs->trip;
    row.ii.reported = theirs->ii;
    row.depth.reported = theirs->depth;
    row.cycles.reported = theirs->cycles;
  }
  if (ours != nullptr) {
    row.predicted = *ours;
    row.trip.predicted = ours->trip;
    if (ours->pipelined) row.ii.predicted = ours->ii;
    row.depth.predicted = ours->depth;
    row.cycles.predicted = ours->cycles;
  }
  return row;
}

// The tools spell one part as xc7z020clg400-1 or xc7z020-clg400-1, and a run may name only the chip.
bool same_part(const std::string& reported, const Part& part) {
  const auto plain = [](const std::string& name) {
    std::string letters = lower_case(name);
    std::erase(letters, '-');
    return letters;
  };
  const std::vector<std::string> fields = split(lower_case(reported), '-');
  const bool same_speed = std::ranges::any_of(
      fields, [&](const std::string& field) { return ("-" + field).starts_with(lower_case(part.speed)); });
  return plain(reported) == plain(part.name) || (plain(reported).starts_with(plain(part.name)) && same_speed);
}

}  // namespace

std::optional<double> Comparison::Figure::error() const {
  if (!reported || !reported->max || !predicted) return std::nullopt;
  if (*reported->max == 0) return *predicted == 0 ? std::optional(0.0) : std::nullopt;
  return (*predicted - *reported->max) / *reported->max;
}

Comparison compare(const SynthesisReport& report, const Prediction& prediction) {
  Comparison comparison{.cycles = {report.cycles, static_cast<double>(prediction.cycles)}};
  for (std::size_t kind = 0; kind < kResourceKinds.size(); ++kind) {
    const auto count = kResourceKinds[kind].count;
    const auto used = static_cast<double>(report.resources.*count);
    comparison.resources[kind] = {SynthesisReport::Range{used, used}, static_cast<double>(prediction.resources.*count)};
  }
  const auto partners = match_loops(report.loops, prediction.loops);
  for (std::size_t theirs = 0; theirs < report.loops.size(); ++theirs) {
    const std::size_t before = comparison.loops.size();
    for (std::size_t ours = 0; ours < partners.size(); ++ours) {
      if (partners[ours] && partners[ours]->reported == theirs)
        comparison.loops.push_back(side_by_side(&report.loops[theirs], &prediction.loops[ours], partners[ours]->match));
    }
    if (comparison.loops.size() == before)
      comparison.loops.push_back(side_by_side(&report.loops[theirs], nullptr, Match::None));
  }
  for (std::size_t ours = 0; ours < partners.size(); ++ours) {
    if (!partners[ours]) comparison.loops.push_back(side_by_side(nullptr, &prediction.loops[ours], Match::None));
  }
  return comparison;
}

void check_same_design(const SynthesisReport& report, const Prediction& prediction, const Target& target,
                       Warnings& warnings) {
  const auto differs = [&](const char* what, const std::string& theirs, const std::string& ours, const char* key) {
    warnings.add("report-differs", {report.file},
                 fmt::format("the report's {} is {}, but the run's is {}; see the key '{}'", what, theirs, ours, key));
  };
  if (report.top != prediction.kernel.substr(0, prediction.kernel.find('<')))
    differs("top function", report.top, prediction.kernel, "kernel");
  if (!same_part(report.part, target.part)) differs("part", report.part, target.part.name, "device");
  if (report.clock_ns && std::abs(*report.clock_ns - target.clock_ns) > kClockTolerance * target.clock_ns)
    differs("clock", fmt::format("{:.4g} ns", *report.clock_ns), fmt::format("{:.4g} ns", target.clock_ns), "clock_ns");
  // An update, such as 2022.1.2, counts as its release.
  const std::string theirs = report.tool + "-" + report.version;
  const std::string ours = name_of(target.tool);
  if (!theirs.starts_with(ours)) differs("tool", theirs, ours, "tool.name");
}

}  // namespace fsim
