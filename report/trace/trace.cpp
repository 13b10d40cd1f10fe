#include "report/trace/trace.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>

#include "model/diagnostic.h"
#include "model/text.h"

namespace fsim::trace {
namespace {

bool matches(const std::string& path, const std::string& pattern) {
  // Brackets are part of names.
  std::string glob = "*";
  for (const char letter : pattern)
    glob += letter == '[' || letter == '\\' ? std::string{'\\', letter} : std::string{letter};
  return fnmatch((glob + "*").c_str(), path.c_str(), FNM_CASEFOLD) == 0;
}

}  // namespace

Shares Shares::take(Cycles most) {
  Shares taken;
  for (std::size_t kind = 0; kind < cycles.size(); ++kind) {
    taken.cycles[kind] = std::clamp<Cycles>(cycles[kind], 0, most);
    cycles[kind] -= taken.cycles[kind];
    most -= taken.cycles[kind];
  }
  return taken;
}

Kind Shares::chief() const {
  const auto* const largest = std::max_element(cycles.begin() + 1, cycles.end());
  return *largest == 0 ? Kind::Idle : static_cast<Kind>(largest - cycles.begin());
}

void Totals::add(const Totals& more, std::int64_t times) {
  for (std::size_t kind = 1; kind < kKinds.size(); ++kind) shares.cycles[kind] += more.shares.cycles[kind] * times;
  amount += more.amount * times;
  conflicts += more.conflicts * times;
}

const char* unit_of(Track::Type type) {
  switch (type) {
    case Track::Type::Group:
    case Track::Type::Task: return "";
    case Track::Type::Bank: return "accesses";
    case Track::Type::Fifo: return "words";
    default: return "bytes";
  }
}

std::string Contents::path_of(TrackId track) const {
  std::string path = tracks[track].name;
  while ((track = tracks[track].parent) != kNone) path.insert(0, tracks[track].name + "/");
  return path;
}

std::vector<TrackId> select_tracks(const Contents& contents, const std::vector<std::string>& patterns) {
  std::vector<TrackId> selected;
  std::vector<std::string> paths;
  std::vector<int> used(patterns.size());
  for (TrackId track = 0; track < count_of(contents.tracks); ++track) {
    if (contents.tracks[track].type == Track::Type::Group) continue;
    const std::string& path = paths.emplace_back(contents.path_of(track));
    bool wanted = patterns.empty();
    for (std::size_t index = 0; index < patterns.size(); ++index) {
      if (!matches(path, patterns[index])) continue;
      ++used[index];
      wanted = true;
    }
    if (wanted) selected.push_back(track);
  }
  const auto unused = std::ranges::find(used, 0);
  if (unused == used.end()) return selected;
  const std::string& pattern = patterns[unused - used.begin()];
  throw Error(ExitCode::BadConfig, "command-line", {},
              fmt::format("no track matches '{}'{}", pattern, suggest(pattern, std::move(paths))));
}

Range select_range(const Contents& contents, std::optional<Cycles> from, std::optional<Cycles> until) {
  const Range range{std::max<Cycles>(from.value_or(0), 0), std::min(until.value_or(contents.cycles), contents.cycles)};
  if (range.start < range.end || (!from && !until)) return range;
  throw Error(ExitCode::BadConfig, "command-line", {},
              fmt::format("--from and --until leave nothing of the trace, which has {} cycles", contents.cycles));
}

}  // namespace fsim::trace
