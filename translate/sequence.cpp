#include "translate/sequence.h"

#include <algorithm>

namespace fsim::translation {
namespace {

Code in_sequence(std::span<const Work> work, std::size_t depth) {
  Code all;
  for (auto first = work.begin(); first != work.end();) {
    if (first->conditions.size() == depth) {
      all.append((first++)->code);
      continue;
    }
    const std::string& condition = first->conditions[depth];
    const auto end = std::find_if(first, work.end(), [&](const Work& one) {
      return one.conditions.size() == depth || one.conditions[depth] != condition;
    });
    all.when(condition, in_sequence({std::exchange(first, end), end}, depth + 1));
  }
  return all;
}

// Work that starts together.
struct Turn {
  std::span<const Work> work;
  Code code;
  bool shares_variable = false;
};

bool waits_for(const SourceFile& file, const Code& later, const Code& earlier) {
  const std::set<std::string> words = earlier.identifiers();
  return std::ranges::any_of(file.symbols_in(later), [&](const std::string& name) {
    const bool is_written = earlier.writes.contains(name) || later.writes.contains(name);
    return words.contains(name) &&
           (file[name].kind >= Symbol::Kind::Pointer || (file[name].kind == Symbol::Kind::Array && is_written));
  });
}

std::vector<Turn> find_turns(const SourceFile& file, std::span<const Work> work) {
  std::vector<Turn> turns;
  int last_call = kNone;
  for (auto first = work.begin(); first != work.end();) {
    const auto end = std::find_if(first + 1, work.end(),
                                  [&](const Work& one) { return one.team == kNone || one.team != first->team; });
    Turn& turn = turns.emplace_back(Turn{{first, end}});
    for (const Work& one : turn.work) turn.code.append(one.code);
    if (first->is_call && last_call != kNone && turns[last_call].work[0].conditions == first->conditions) {
      Turn& before = turns[last_call];
      if (!std::ranges::all_of(turn.work, [&](const Work& one) { return waits_for(file, one.code, before.code); }))
        before.shares_variable = turn.shares_variable = true;
    }
    if (first->is_call) last_call = count_of(turns) - 1;
    if (first->is_loop) last_call = kNone;
    first = end;
  }
  return turns;
}

}  // namespace

Code in_sequence(std::span<const Work> work) { return in_sequence(work, 0); }

Code in_turn(Context& context, std::span<const Work> work) {
  SourceFile& file = context.file;
  Code all;
  std::vector<Work> ordered;
  for (Turn& turn : find_turns(file, work)) {
    if (turn.shares_variable) {
      if (all.empty())
        all.add("volatile bool {} = false;",
                *all.declares
                     .insert(file.declare(file.unique("turn"), {.owner = Symbol::Owner::Loop, .type = "volatile bool"}))
                     .first);
      turn.code.assign(*all.declares.begin(), "!" + *all.declares.begin());
      const TaskId task = turn.work[0].task;
      turn.code =
          file.function((task == kControl ? "compute" : context.plan.hardware.tasks[task].name) + "_in_turn",
                        "The variable keeps the tool from running this beside the task before or after it.", turn.code);
    }
    ordered.push_back({.code = std::move(turn.code), .conditions = turn.work[0].conditions});
  }
  all.append(in_sequence(ordered));
  return all;
}

}  // namespace fsim::translation
