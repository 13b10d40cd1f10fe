#include "frontend/hls_runtime.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <set>

#include "model/hls/trip_count.h"
#include "model/text.h"

namespace fsim {
namespace {

std::int64_t streams_in(const Array& array) { return array.declared_bytes() / array.element.bytes; }

bool uses(const Kernel& kernel, ArrayId array, Opcode code) {
  return std::ranges::any_of(kernel.ops, [&](const Op& op) { return op.array == array && op.code == code; });
}

}  // namespace

HlsRuntime::HlsRuntime(const Kernel& kernel, Arguments& arguments, const Recording& recording, const Limits& limits,
                       Warnings& warnings)
    : kernel_(kernel),
      arguments_(arguments),
      limits_(limits),
      warnings_(warnings),
      own_(kernel.arrays.size()),
      probes_(kernel.sites),
      in_order_(recording.order),
      reached_(kernel.arrays.size()),
      warned_(kernel.ops.size()) {
  allocate();
  choose_sites(recording);
  std::vector<int> around;
  choose_watches(kernel.body, around);
}

void HlsRuntime::allocate() {
  for (ArrayId id = 0; id < count_of(kernel_.arrays); ++id) {
    const Array& array = kernel_.arrays[id];
    Bytes& given = arguments_.buffers[id];
    const bool own = !array.settable || array.is_stream_port();
    bounds_.push_back(own ? array.declared_bytes() : arguments_.bytes(id));
    held_bytes_ += own ? bounds_.back() : std::ssize(given);
    if (held_bytes_ > limits_.memory_bytes())
      throw limits_.memory_error(kernel_.locate(array.position),
                                 fmt::format("with '{}', the kernel's data", array.name));
    if (own) own_[id] = array.initial;
    if (own) own_[id].resize(bounds_.back());
    places_.push_back(own ? own_[id].data() : given.data());
    if (!array.is_stream_port() || !uses(kernel_, id, Opcode::Pop)) continue;
    // An array of streams gets equal shares of the words.
    const std::int64_t share = std::ssize(given) / array.element.bytes / streams_in(array) * array.element.bytes;
    for (std::int64_t stream = 0; stream < streams_in(array); ++stream)
      queues_[{id, stream * array.element.bytes}].assign(given.begin() + (stream * share),
                                                         given.begin() + ((stream + 1) * share));
  }
  profile_.array_bytes = bounds_;
}

void HlsRuntime::choose_sites(const Recording& recording) {
  profile_.sequences.resize(kernel_.sites);
  const auto choose = [&](SiteId site) {
    profile_.sequences[site].emplace();
    // No site begins with this value, so the first goes to record().
    probes_[site].expected = std::numeric_limits<std::int64_t>::min() + 1;
  };
  walk(kernel_.body, [&](const Node& node) {
    if (node.kind == Node::Kind::Loop && !count_trips(kernel_, node).is_fixed()) choose(node.site);
    if (node.kind == Node::Kind::If && recording.paths) choose(node.site);
    if (node.kind != Node::Kind::Op || kernel_.ops[node.value].site == kNone) return;
    const Op& op = kernel_.ops[node.value];
    const bool streams = op.code == Opcode::Pop || op.code == Opcode::Push;
    if (streams ? !recording.paths || kernel_.constant(op.operands[0]) : !recording.addresses[op.array]) return;
    choose(op.site);
    if (op.code == Opcode::Request) choose(op.site + 1);
  });
}

// A waiver is checked in every loop within its reach or around it, since any of them may become the pipeline.
void HlsRuntime::choose_watches(const Nodes& nodes, std::vector<int>& around) {
  for (const Node& node : nodes) {
    const bool is_loop = node.kind == Node::Kind::Loop;
    // Calls are told from loops by their sign.
    const bool scope = is_loop || node.kind == Node::Kind::Task;
    if (scope) around.push_back(is_loop ? node.index : -1 - node.index);
    choose_watches(node.body, around);
    if (scope) around.pop_back();
    if (!is_loop) continue;
    std::set<ArrayId> written;
    std::set<int> scopes(around.begin(), around.end());
    walk(node, [&](const Node& inner) {
      if (inner.kind == Node::Kind::Loop) scopes.insert(inner.index);
      if (inner.kind == Node::Kind::Task) scopes.insert(-1 - inner.index);
      if (inner.kind == Node::Kind::Op && kernel_.ops[inner.value].code == Opcode::Store)
        written.insert(kernel_.ops[inner.value].array);
    });
    for (const Waiver& waiver : read_waivers(kernel_)) {
      const int owner = waiver.loop != kNone ? waiver.loop : -1 - waiver.call;
      if (waiver.is_ivdep ? owner != node.index : owner != -1 && !scopes.contains(owner)) continue;
      for (const ArrayId array : written) {
        if (!waiver.covers(array)) continue;
        watches_.push_back({{waiver, node.index, array}});
        watches_.back().last.resize(ceil_div(bounds_[array], kernel_.arrays[array].members[0].word_bytes));
      }
    }
  }
}

std::int64_t HlsRuntime::record(HlsRuntime* self, std::int64_t site, std::int64_t value) {
  std::optional<Series>& series = self->profile_.sequences[site];
  if (!series || self->stop != 0) return 0;
  Probe& probe = self->probes_[site];
  const std::int64_t before = series->bytes();
  series->extend(std::exchange(probe.continued, 0));
  series->push(value);
  probe.expected = series->expected();
  probe.stride = series->stride();
  // A growing vector briefly takes three times its size.
  self->grow(3 * (series->bytes() - before), self->kernel_.position);
  return 0;
}

void HlsRuntime::grow(std::int64_t bytes, const Position& position) {
  held_bytes_ += bytes;
  if (held_bytes_ <= limits_.memory_bytes() || error_) return;
  error_ = limits_.memory_error(kernel_.locate(position), "the record of this run, with its streams,");
  stop = 1;
}

std::int64_t HlsRuntime::effect(HlsRuntime* self, std::int64_t op, std::int64_t first, std::int64_t second) {
  const Op& made = self->kernel_.ops[op];
  if (self->stop != 0) return 0;
  if (made.code > Opcode::Level) return self->use_burst(made, first, second);
  if (first >= 0 && first <= self->bounds_[made.array] - made.literal) return self->use_stream(made, first);
  self->fail("out-of-bounds-write", made.position,
             fmt::format("there is no stream {} in '{}'", floor_div(first, made.literal),
                         self->kernel_.arrays[made.array].name));
  return 0;
}

std::int64_t HlsRuntime::use_stream(const Op& op, std::int64_t offset) {
  std::deque<std::uint8_t>& queue = queues_[{op.array, offset}];
  std::uint8_t* word = places_[op.array] + offset;
  if (op.code == Opcode::Level) return std::ssize(queue) / op.literal;
  if (op.code == Opcode::Push) {
    queue.insert(queue.end(), word, word + op.literal);
    grow(op.literal, op.position);
  } else if (!queue.empty()) {
    std::copy_n(queue.begin(), op.literal, word);
    queue.erase(queue.begin(), queue.begin() + op.literal);
    held_bytes_ -= op.literal;
  } else {
    const Array& array = kernel_.arrays[op.array];
    fail("deadlock", op.position,
         fmt::format("deadlock: this reads the stream '{}', {}", array.name_at(offset),
                     array.settable
                         ? "of which args gives too few words"
                         : "to which no earlier code has written another word (fsim, like C simulation, cannot "
                           "run a process that waits for a later one)"));
  }
  return 0;
}

std::int64_t HlsRuntime::use_burst(const Op& op, std::int64_t first, std::int64_t second) {
  Bursts& bursts = bursts_[{op.array, op.literal == 1}];
  const std::string& name = kernel_.arrays[op.array].name;
  if (op.code == Opcode::Request) {
    if (second > 0) bursts.open.emplace_back(first, first + second);
    ++bursts.unanswered;
    return 0;
  }
  if (op.code == Opcode::Response) {
    if (--bursts.unanswered < std::ssize(bursts.open))
      fail("deadlock", op.position,
           fmt::format("deadlock: this waits for a response on '{}', but no burst is complete", name));
    return 0;
  }
  if (bursts.open.empty()) {
    fail("deadlock", op.position, fmt::format("deadlock: this moves a word of '{}' that no burst has requested", name));
    return 0;
  }
  auto& [next, end] = bursts.open.front();
  const std::int64_t offset = std::exchange(next, next + first);
  if (next >= end) bursts.open.pop_front();
  return offset;
}

std::int64_t HlsRuntime::fault(HlsRuntime* self, std::int64_t op, std::int64_t offset) {
  const Op& faulty = self->kernel_.ops[op];
  if (self->warned_[op] || self->stop != 0) return 0;
  self->warned_[op] = true;
  const Location where = self->kernel_.locate(faulty.position);
  if (faulty.code == Opcode::Assert) {
    self->warnings_.add("assertion-failed", where, "this assertion fails; the tool builds hardware that counts on it");
    return 0;
  }
  if (!is_access(faulty.code)) {
    self->warnings_.add("division-by-zero", where, "this divides an integer by zero; the result is taken as 0");
    return 0;
  }
  const Array& array = self->kernel_.arrays[faulty.array];
  const std::string text = fmt::format(
      "this {} element {} of '{}', which has {}", faulty.writes_array() ? "writes" : "reads",
      floor_div(offset, array.element.bytes), array.name, self->bounds_[faulty.array] / array.element.bytes);
  if (faulty.writes_array()) {
    self->fail("out-of-bounds-write", faulty.position, text);
  } else {
    self->warnings_.add("out-of-bounds-read", where, text + "; the value is taken as 0");
  }
  return 0;
}

std::int64_t HlsRuntime::watch_trip(HlsRuntime* self, std::int64_t watch, std::int64_t trips) {
  Watch& watched = self->watches_[watch];
  ++watched.trip;
  if (trips == 0) watched.first_trip = watched.trip;
  return 0;
}

std::int64_t HlsRuntime::watch_access(HlsRuntime* self, std::int64_t watch, std::int64_t offset, std::int64_t writes) {
  Watch& watched = self->watches_[watch];
  const Array& array = self->kernel_.arrays[watched.array];
  auto& [read, written] = watched.last[offset / array.members[0].word_bytes];
  const auto check = [&](std::int64_t earlier, Hazard hazard) {
    const std::int64_t distance = watched.trip - earlier;
    if (earlier < watched.first_trip || !watched.waiver.waives(hazard, distance)) return;
    if (watched.found && std::pair{watched.hazard, watched.distance} <= std::pair{hazard, distance}) return;
    std::tie(watched.found, watched.distance, watched.hazard, watched.offset) =
        std::tuple{true, distance, hazard, offset};
  };
  check(written, writes != 0 ? Hazard::Waw : Hazard::Raw);
  if (writes != 0) check(read, Hazard::War);
  (writes != 0 ? written : read) = watched.trip;
  return 0;
}

// An access may stay at an element, go on to the next, or begin again.
std::int64_t HlsRuntime::watch_order(HlsRuntime* self, std::int64_t op, std::int64_t offset) {
  const Op& access = self->kernel_.ops[op];
  const int bytes = self->kernel_.arrays[access.array].element.bytes;
  std::int64_t& reached = self->reached_[access.array].at(access.writes_array() ? 1 : 0);
  const std::int64_t element = offset / bytes;
  const bool again = element == 0 || (!access.writes_array() && element == self->reached_[access.array][1]);
  if (!again && element != reached && element != reached + 1)
    self->profile_.jumps.try_emplace(access.array, access.position);
  if (element == 0 || !again || element == reached + 1) reached = (offset + access.type.bytes() - 1) / bytes;
  return 0;
}

std::int64_t HlsRuntime::stopped_in(HlsRuntime* self, std::int64_t loop, std::int64_t trips) {
  if (trips > self->longest_trips_)
    std::tie(self->longest_loop_, self->longest_trips_) = std::pair{static_cast<int>(loop), trips};
  return 0;
}

void HlsRuntime::fail(const char* id, const Position& position, const std::string& text) {
  if (!error_) error_ = Error(ExitCode::RunFailed, id, kernel_.locate(position), text);
  stop = 1;
}

void HlsRuntime::close_streams() {
  for (ArrayId id = 0; id < count_of(kernel_.arrays); ++id) {
    if (kernel_.arrays[id].is_stream_port() && !uses(kernel_, id, Opcode::Pop)) arguments_.buffers[id].clear();
  }
  for (const auto& [port, bursts] : bursts_) {
    if (bursts.open.empty() && (!port.second || bursts.unanswered == 0)) continue;
    const Array& array = kernel_.arrays[port.first];
    warnings_.add("stream-leftover", kernel_.locate(array.position),
                  fmt::format("a burst on '{}' is left {}", array.name,
                              bursts.open.empty() ? "without its write_response" : "unfinished"));
  }
  for (const auto& [stream, queue] : queues_) {
    const Array& array = kernel_.arrays[stream.first];
    if (array.is_stream_port() && !uses(kernel_, stream.first, Opcode::Pop)) {
      Bytes& buffer = arguments_.buffers[stream.first];
      buffer.insert(buffer.end(), queue.begin(), queue.end());
    } else if (!queue.empty()) {
      const int bytes = array.members[array.member_at(stream.second)].word_bytes;
      warnings_.add("stream-leftover", kernel_.locate(array.position),
                    fmt::format("the stream '{}' is left with {}", array.name_at(stream.second),
                                counted(std::ssize(queue) / bytes, "word")));
    }
  }
}

Profile HlsRuntime::finish() {
  if (error_) throw Error(*error_);
  if (stop != 0) {
    const bool in_loop = longest_loop_ != kNone;
    throw limits_.time_error(kernel_.locate(in_loop ? kernel_.loops[longest_loop_].position : kernel_.position),
                             in_loop ? fmt::format("at trip {} of this loop", longest_trips_) : "in the kernel");
  }
  for (SiteId site = 0; site < kernel_.sites; ++site) {
    std::optional<Series>& series = profile_.sequences[site];
    if (!series) continue;
    series->extend(probes_[site].continued);
    const auto outcomes = static_cast<std::uint64_t>(probes_[site].outcomes);
    if (outcomes > 1) series->push(static_cast<std::int64_t>(outcomes << std::countl_zero(outcomes)));
  }
  close_streams();
  for (const Watch& watch : watches_) {
    if (watch.found) profile_.breaches.push_back(watch);
  }
  return std::move(profile_);
}

}  // namespace fsim
