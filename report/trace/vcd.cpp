// A value change dump: a scope for each track, with a wire and two of GTKWave's strings.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <queue>
#include <set>
#include <utility>

#include "report/trace/event_cursor.h"
#include "report/trace/export.h"

namespace fsim::trace {
namespace {

constexpr std::array kSignals{"wire 1 {} busy", "string 1 {} kind", "string 1 {} event"};
using Values = std::array<std::string_view, kSignals.size()>;

// Each run of other characters than letters and digits becomes an underscore.
std::string identifier(const std::string& text) {
  std::string name;
  for (const unsigned char letter : text) {
    if (std::isalnum(letter) != 0 || letter == '_') {
      name += static_cast<char>(letter);
    } else if (!name.empty() && name.back() != '_') {
      name += '_';
    }
  }
  if (name.empty()) return "_";
  if (name.back() == '_' && text.back() != '_') name.pop_back();
  return name;
}

// In capitals, which no reader takes for a keyword or a time.
std::string code_of(std::size_t number) {
  constexpr int kLetters = 26;
  std::string code;
  do {
    code += static_cast<char>('A' + (number % kLetters));
  } while ((number /= kLetters) > 0);
  return code;
}

// A track as it is being written.
struct Wave {
  EventCursor events;
  std::optional<Event> event;  // the present one, or in a gap the next
  std::array<std::string, kSignals.size()> codes;
  Values shown;
};

class VcdWriter {
 public:
  VcdWriter(const Reader& reader, const Selection& selection, std::ostream& out)
      : contents_(reader.contents()), selection_(selection), out_(out) {
    for (const Label& label : contents_.labels) labels_.push_back(identifier(label.text));
    for (const TrackId track : selection.tracks) {
      Wave wave{{reader, track, selection.range}};
      wave.event = wave.events.next();
      for (std::size_t signal = 0; signal < kSignals.size(); ++signal)
        wave.codes[signal] = code_of((waves_.size() * kSignals.size()) + signal);
      waves_.push_back(std::move(wave));
    }
  }

  void declare() {
    const bool whole_ns = period_ % 1000 == 0;
    if (whole_ns) period_ /= 1000;
    out_ << fmt::format("$version fsim $end\n$comment A cycle takes {:g} ns $end\n$timescale 1 {} $end\n",
                        contents_.clock_ns, whole_ns ? "ns" : "ps");
    out_ << fmt::format("$scope module {} $end\n", identifier(contents_.title));
    for (std::size_t index = 0; index < waves_.size(); ++index) {
      enter(selection_.tracks[index]);
      for (std::size_t signal = 0; signal < kSignals.size(); ++signal)
        out_ << "$var " << fmt::format(fmt::runtime(kSignals[signal]), waves_[index].codes[signal]) << " $end\n";
    }
    enter(kNone);
    out_ << "$upscope $end\n$enddefinitions $end\n";
  }

  void dump() {
    using Change = std::pair<Cycles, std::size_t>;
    std::priority_queue<Change, std::vector<Change>, std::greater<>> changes;
    const Range range = selection_.range;
    move_to(range.start);
    out_ << "$dumpvars\n";
    for (std::size_t index = 0; index < waves_.size(); ++index)
      changes.emplace(show(waves_[index], range.start), index);
    out_ << "$end\n";
    while (!changes.empty() && changes.top().first < range.end && out_) {
      const auto [time, index] = changes.top();
      changes.pop();
      changes.emplace(show(waves_[index], time), index);
    }
    move_to(range.end);
  }

 private:
  // Closes and opens scopes until it is in that of the track.
  void enter(TrackId track) {
    std::vector<TrackId> path;
    for (; track != kNone; track = contents_.tracks[track].parent) path.insert(path.begin(), track);
    const auto [closed, opened] = std::ranges::mismatch(scopes_, path);
    for (auto scope = closed; scope != scopes_.end(); ++scope) out_ << "$upscope $end\n";
    for (auto scope = opened; scope != path.end(); ++scope) {
      const Track& entered = contents_.tracks[*scope];
      std::string name = identifier(entered.name);
      while (!scope_names_.emplace(entered.parent, name).second) name += '_';
      out_ << "$scope module " << name << " $end\n";
    }
    scopes_ = std::move(path);
  }

  void move_to(Cycles time) {
    if (std::exchange(now_, time) != time) out_ << fmt::format("#{}\n", __int128_t{time} * period_);
  }

  [[nodiscard]] Values values_of(const Event& event) const {
    if (event.repeat != kNone) return {"x", "repeat", labels_[event.label]};
    return {is_scheduled(event.kind) ? "1" : "0", name_of(event.kind).key, labels_[event.label]};
  }

  // Writes what has changed by then, and returns when it may change next.
  Cycles show(Wave& wave, Cycles time) {
    if (wave.event && wave.event->time.end <= time) wave.event = wave.events.next();
    const bool in_event = wave.event && wave.event->time.start <= time;
    const Values values = in_event ? values_of(*wave.event) : Values{"0", "idle", "idle"};
    for (std::size_t signal = 0; signal < values.size(); ++signal) {
      if (std::exchange(wave.shown[signal], values[signal]) == values[signal]) continue;
      move_to(time);
      out_ << (signal == 0 ? fmt::format("{}{}\n", values[signal], wave.codes[signal])
                           : fmt::format("s{} {}\n", values[signal], wave.codes[signal]));
    }
    if (!wave.event) return selection_.range.end;
    return in_event ? wave.event->time.end : wave.event->time.start;
  }

  const Contents& contents_;
  const Selection& selection_;
  std::ostream& out_;
  std::int64_t period_ = std::llround(contents_.clock_ns * 1000);  // in the file's unit of time
  std::vector<std::string> labels_;
  std::vector<Wave> waves_;  // as the selection's tracks
  std::vector<TrackId> scopes_;
  std::set<std::pair<TrackId, std::string>> scope_names_;  // with their parents
  Cycles now_ = -1;
};

}  // namespace

void write_vcd(const Reader& reader, const Selection& selection, std::ostream& out) {
  VcdWriter writer(reader, selection, out);
  writer.declare();
  writer.dump();
}

}  // namespace fsim::trace
