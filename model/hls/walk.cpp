#include <fmt/format.h>

#include <algorithm>

#include "model/hls/walker.h"

namespace fsim {

using Kind = Control::Kind;

Walker::Walker(const Kernel& kernel, const Hardware& hardware, const Profile& profile, CountMode count,
               MemoryMode memory, const Limits& limits, PassageLog* log)
    : kernel_(kernel),
      hardware_(hardware),
      program_(hardware.program),
      profile_(profile),
      limits_(limits),
      log_(log),
      executed_(count == CountMode::Executed),
      timed_(executed_ && memory != MemoryMode::Ideal),
      itinerary_(hardware, profile, count, memory),
      out_{{}, Totals(hardware)},
      sites_(profile.sequences.size()),
      regions_(hardware.bodies.size()),
      tails_(find_tails(hardware)) {
  walk(kernel.body, [&](const Node& node) {
    if (node.kind == Node::Kind::If) sites_[node.site].is_branch = true;
  });
  for (const Program::Region& region : program_.regions) regions_[region.body] = &region;
}

Walked Walker::run() {
  out_.timetable.top = follow_module(0);
  out_.totals.tasks[kControl] = {1, std::max<Cycles>(out_.timetable.top.length - in_processes_, 0)};
  while (!bursts_.empty()) close_burst(bursts_.begin()->first);
  if (std::ranges::any_of(sites_, [](const Site& site) { return site.cursor && !site.cursor->done(); }))
    throw Error(ExitCode::Internal, "internal", limits_.kernel, "the hardware does not use up the record of the run");
  if (!guessed_.empty()) {
    out_.assumptions.push_back(
        fmt::format("No constant or loop_tripcount bounds {}: counted with the most trips in this run.",
                    fmt::join(guessed_, ", ")));
  }
  return std::move(out_);
}

std::int64_t Walker::next(SiteId site) {
  Site& state = sites_[site];
  const std::optional<Series>& sequence = profile_.sequences[site];
  if (state.outcomes_left > 0) return static_cast<std::int64_t>((state.outcomes >> --state.outcomes_left) & 1U);
  if (!state.cursor && sequence) state.cursor.emplace(*sequence);
  if (!state.cursor || state.cursor->done())
    throw Error(ExitCode::Internal, "internal", limits_.kernel, "the hardware runs past the record of the run");
  const std::int64_t value = state.cursor->next();
  if (!state.is_branch) return value;
  state.outcomes = static_cast<std::uint64_t>(value);
  state.outcomes_left = Profile::kOutcomesInWord;
  return next(site);
}

bool Walker::is_taken(const Control& control) {
  if (!executed_) return true;
  return control.until_left ? !sites_[control.site].left : next(control.site) != 0;
}

void Walker::check_size() {
  constexpr std::uint64_t kStepsBetweenChecks = 1U << 16U;
  if (++steps_ % kStepsBetweenChecks != 0) return;
  limits_.check_time("of following the run");
  // A growing vector briefly takes three times its size.
  if (stretches_ * 3 * std::int64_t{sizeof(Script::Stretch)} > limits_.memory_bytes())
    throw limits_.memory_error({}, "the timing of this run");
}

// A module's latency is its states, less the one in which it says that it is done.
Script Walker::follow_module(int module) {
  Script outer = std::exchange(script_, {.task = program_.modules[module].task});
  Flow* const flow = std::exchange(flow_, nullptr);
  const bool is_process = program_.modules[module].kind == Program::Module::Kind::Process;
  const bool in_passage = std::exchange(in_passage_, in_passage_ && !(is_process && executed_));
  Work callers = notes_passages() ? std::exchange(log_->pending, {}) : Work{};
  follow(itinerary_.modules[module]);
  if (notes_passages()) {
    close_passages(script_.length - (is_process ? 0 : 1));
    log_->pending = std::move(callers);
  }
  in_passage_ = in_passage;
  flow_ = flow;
  --script_.length;
  return std::exchange(script_, std::move(outer));
}

void Walker::follow(const Controls& controls) {
  for (std::size_t at = 0; at < controls.size() && !leaving_; ++at) {
    if (controls[at].kind == Kind::Run) {
      follow_run(controls[at]);
    } else if (controls[at].kind == Kind::Loop) {
      follow_as_passage(controls[at]);
    } else {
      std::size_t last = at;
      while (!executed_ && last + 2 < controls.size() && controls[last + 2].kind == Kind::Branch &&
             controls[last + 2].otherwise)
        last += 2;
      follow_branches(std::span(controls).subspan(at, last - at + 1));
      at = last;
    }
  }
}

// A branch begins in the state that tests its condition. A report counts the longest of those that exclude each other.
void Walker::follow_branches(std::span<const Control> arms) {
  Cycles longest = 0;
  Cycles start = script_.length;
  for (const Control& arm : arms) {
    script_.length = start;
    if (arm.kind == Kind::Run) {
      follow_run(arm);
      start = script_.length;
    } else if (!is_taken(arm)) {
      skipped_branch_ = !arm.otherwise || skipped_branch_;
    } else {
      --script_.length;
      follow(arm.body);
      skipped_branch_ = false;
      longest = std::max(longest, script_.length - start);
    }
  }
  script_.length = start + longest;
}

// Hardware that was removed still has its entries in the Profile.
void Walker::follow_silently(const Control& control) {
  if (!executed_) return;
  Script outer = std::exchange(script_, {});
  const std::int64_t weight = std::exchange(weight_, 0);
  const Body* pipeline = std::exchange(pipeline_, nullptr);
  if (control.kind == Kind::Loop) follow_loop(control);
  if (control.kind == Kind::Branch) follow_branches({&control, 1});
  if (control.kind == Kind::Event) follow_module(static_cast<int>(hardware_.operations[control.operation].literal));
  std::tie(script_, weight_, pipeline_) = std::tuple{std::move(outer), weight, pipeline};
}

void Walker::follow_cues(const Controls& cues, Found& found) {
  for (const Control& cue : cues) {
    if (leaving_) return;
    const auto leaves = [&] {
      return sites_[cue.site].base + cue.copy == sites_[cue.site].passes && sites_[cue.site].exit == cue.index;
    };
    const Operation* operation = cue.kind == Kind::Event ? &hardware_.operations[cue.operation] : nullptr;
    switch (cue.kind) {
      case Kind::Guard:
        if (is_taken(cue) && (executed_ || !cue.otherwise || std::ranges::any_of(cue.body, [](const Control& inner) {
                                return inner.kind != Kind::Event;
                              })))
          follow_cues(cue.body, found);
        break;
      case Kind::Skip: next(cue.site); break;
      case Kind::Begin: read_entry(cue.site, nullptr); break;
      case Kind::Leave: sites_[cue.site].left = sites_[cue.site].left || leaves(); break;
      case Kind::Exit:
        leaving_ = leaves();
        if (leaving_) found.exit_cycles = cue.cycles;
        break;
      default:
        if (operation == nullptr || !operation->live) {
          follow_silently(cue);
        } else if (operation->code != Opcode::Invoke) {
          note_event(cue, found.events);
        } else {
          const bool is_process = program_.modules[operation->literal].kind == Program::Module::Kind::Process;
          const Cycles outside = in_processes_;
          found.calls.emplace_back(cue.operation, follow_module(static_cast<int>(operation->literal)));
          if (!is_process) break;
          Totals::OfTask& task = out_.totals.tasks[found.calls.back().second.task];
          task = {task.calls + weight_,
                  task.cycles + (weight_ * (found.calls.back().second.length + 1)) - (in_processes_ - outside)};
          in_processes_ = outside;
        }
    }
  }
}

void Walker::follow_run(const Control& run) {
  Found found;
  follow_cues(run.body, found);
  if (pipeline_ != nullptr) {
    add_events(script_, script_.length, found.events);
    return;
  }
  if (regions_[run.index] != nullptr) {
    flow(*regions_[run.index], found);
    return;
  }
  const Body& body = hardware_.bodies[run.index];
  // Where branches join, choosing among their values takes no state.
  const auto only_joins = [&] {
    return body.length == 1 && std::ranges::none_of(body.operations, [&](OperationId id) {
             return hardware_.operations[id].memory != kNone;
           });
  };
  if (body.least_cycles == 0 && body.length > 0 && (!skipped_branch_ || only_joins())) --script_.length;
  skipped_branch_ = skipped_branch_ && body.length == 0;
  const Cycles states = exposed(found.exit_cycles.value_or(body.length), 1);
  if (states > 0) count_body(run.index, 1, states, found.exit_cycles ? 0 : body.cycles() - body.unhindered);
  place(found, states);
}

// The calls that start in one state run together, and the next state lasts until they are all done.
void Walker::place(Found& found, Cycles states) {
  const auto state_of = [&](const auto& call) { return hardware_.operations[call.first].start; };
  std::ranges::stable_sort(found.calls, {}, state_of);
  std::ranges::stable_sort(found.events, {}, &Event::cycle);
  auto event = found.events.begin();
  for (auto call = found.calls.begin(); call != found.calls.end();) {
    const int state = state_of(*call);
    const auto later = std::find_if(event, found.events.end(), [&](const Event& one) { return one.cycle > state; });
    add_events(script_, script_.length, {std::exchange(event, later), later});
    Timetable::Fork fork;
    for (; call != found.calls.end() && state_of(*call) == state; ++call) {
      fork.scheduled = std::max(fork.scheduled, call->second.length);
      script_.forked += call->second.forked;
      note_call(call->second, script_.length + state + 1);
      if (!call->second.stretches.empty()) fork.scripts.push_back(std::move(call->second));
    }
    const Cycles scheduled = fork.scheduled;
    if (fork.scripts.size() == 1 && fork.scripts[0].length == scheduled) {
      script_.append(fork.scripts[0], script_.length + state + 1);
    } else if (!fork.scripts.empty()) {
      add_fork(script_.length + state + 1, std::move(fork));
    }
    script_.length += scheduled;
  }
  if (event != found.events.end()) add_events(script_, script_.length, {event, found.events.end()});
  script_.length += states;
}

// `loop` is null for one that is unrolled fully.
void Walker::read_entry(SiteId site, const Program::Loop* loop) {
  const std::optional<Series>& sequence = profile_.sequences[site];
  Site& state = sites_[site];
  state.base = 0;
  state.left = false;
  if (executed_ && sequence) {
    const std::int64_t entry = next(site);
    std::tie(state.passes, state.exit) =
        std::pair{entry / Profile::kMostExits, static_cast<int>(entry % Profile::kMostExits)};
    return;
  }
  state.exit = loop == nullptr ? kNone : loop->test;
  if (loop == nullptr) return;
  if (loop->passes && (loop->is_countable || !loop->stated)) {
    state.passes = *loop->passes;
  } else if (loop->stated) {
    state.passes = std::max<std::int64_t>(*loop->stated - (loop->tests_first ? 0 : 1), 0);
  } else {
    state.passes = sequence && sequence->size() > 0 ? sequence->largest() / Profile::kMostExits : 0;
    guessed_.insert(kernel_.loop_name(kernel_.loops[loop->origin]));
  }
}

// A pipeline's latency is its trips at its II, and what the last takes beyond that. It also takes a state to start.
void Walker::follow_loop(const Control& control) {
  const Program::Loop& loop = program_.loops[control.index];
  if (pipeline_ != nullptr) {
    follow_trips(control);
    return;
  }
  const Cycles start = script_.length;
  const Cycles forked = script_.forked;
  pipeline_ = loop.pipeline == kNone ? nullptr : &hardware_.bodies[loop.pipeline];
  const auto outer = std::tuple{std::exchange(overlapping_, loop.overlaps), hidden_, std::exchange(drain_, 0)};
  follow_trips(control);
  const Cycles drain = drain_;
  std::tie(overlapping_, hidden_, drain_) = outer;
  script_.length += exposed(drain, 0);
  const Site& entry = sites_[control.site];
  std::int64_t trips = ceil_div(entry.passes + (loop.tests_first && entry.exit == loop.test ? 0 : 1), loop.factor);
  const Body* body = std::exchange(pipeline_, nullptr);
  if (body != nullptr) {
    trips = (script_.length - start) / body->ii;
    script_.length += exposed(trips > 0 ? std::max(body->length - 1 - body->ii, 0) : 0, 0);
    count_body(loop.pipeline, trips, trips * body->ii, trips * (body->ii - body->unhindered));
  }
  if (loop.row != kNone) {
    Totals::OfLoop& total = out_.totals.loops[loop.row];
    total = {total.entries + weight_, total.cycles + (weight_ * (script_.length - start + script_.forked - forked)),
             total.trips + (weight_ * trips)};
  }
  script_.length += body != nullptr ? 1 : 0;
}

// The part of a latency that holds up the next trip of the loop around it. The loop pays the rest once, at its end.
Cycles Walker::exposed(Cycles latency, Cycles least) {
  const Cycles shown = overlapping_ ? std::min(latency, least) : latency;
  hidden_ += latency - shown;
  return shown;
}

void Walker::follow_trips(const Control& control) {
  const Program::Loop& loop = program_.loops[control.index];
  read_entry(control.site, &loop);
  Site& entry = sites_[control.site];
  const std::int64_t whole = entry.passes / loop.factor;
  Flow processes;
  Flow* const outer = std::exchange(flow_, loop.dataflow ? &processes : nullptr);
  if (itinerary_.regular[control.index] && whole > 0) {
    const Cycles start = script_.length;
    const std::int64_t weight = std::exchange(weight_, weight_ * whole);
    follow_trip(control, false);
    weight_ = weight;
    // The trips of a dataflow loop overlap.
    const Cycles trip = script_.length - start;
    const Cycles interval = loop.dataflow ? std::min(processes.interval, trip) : trip;
    script_.length += (whole - 1) * interval;
    in_processes_ -= weight_ * (whole - 1) * (trip - interval);
  } else {
    for (; entry.base < whole * loop.factor; entry.base += loop.factor) follow_trip(control, false);
  }
  entry.base = whole * loop.factor;
  follow_trip(control, true);
  leaving_ = false;
  flow_ = outer;
  if (loop.dataflow) start_processes(processes);
}

void Walker::follow_trip(const Control& control, bool is_last) {
  const Program::Loop& loop = program_.loops[control.index];
  const Site& entry = sites_[control.site];
  check_size();
  hidden_ = 0;
  follow(control.body);
  drain_ = std::max(drain_, hidden_);
  const bool only_tests = is_last && loop.tests_first && entry.exit == loop.test && entry.base == entry.passes;
  if (pipeline_ != nullptr && loop.pipelined && !only_tests) script_.length += pipeline_->ii;
}

Walked walk_program(const Kernel& kernel, const Hardware& hardware, const Profile& profile, CountMode count,
                    MemoryMode memory, const Limits& limits, PassageLog* log) {
  return Walker(kernel, hardware, profile, count, memory, limits, log).run();
}

}  // namespace fsim
