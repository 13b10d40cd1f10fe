#include "translate/ping_pong.h"

#include <algorithm>

#include "translate/conditions.h"

namespace fsim::translation {
namespace {

struct Phase {
  const char* name;
  const char* flag;
  std::span<const Work> work;
  Code code;
  std::vector<std::string> symbols;

  [[nodiscard]] bool uses(const std::string& symbol) const {
    return std::ranges::find(symbols, symbol) != symbols.end();
  }
};

class Overlapper {
 public:
  Overlapper(Context& context, const LoopText& loop)
      : context_(context), plan_(context.plan), file_(context.file), loop_(loop) {}

  // The first phase takes `fetches` parts of the body, and the last `writes`.
  bool split(std::span<const Work> body, std::size_t fetches, std::size_t writes) {
    phases_ = {{"fetch", "fetching", body.first(fetches)},
               {"compute", "computing", body.subspan(fetches, body.size() - fetches - writes)},
               {"write", "writing", body.last(writes)}};
    std::erase_if(phases_, [](const Phase& phase) { return phase.work.empty(); });
    for (Phase& phase : phases_) {
      phase.code = in_sequence(phase.work);
      phase.symbols = file_.symbols_in(phase.code);
    }
    Code header = loop_.step;
    header.add("{}", loop_.test);
    const std::vector<std::string> steering = file_.symbols_in(header);
    doubled_.clear();
    for (auto later = phases_.begin(); later != phases_.end(); ++later) {
      for (auto earlier = phases_.begin(); earlier != later; ++earlier) {
        if (!can_pass(*earlier, *later)) return false;
      }
      const auto is_changed = [&](const std::string& symbol) { return later->code.writes.contains(symbol); };
      if (later != phases_.begin() && std::ranges::any_of(steering, is_changed)) return false;
    }
    return phases_.size() > 1;
  }

  Code print(std::set<int>& overlapped) {
    Code start = loop_.start;
    Code shifts;
    std::vector<std::string> flags;
    std::vector<Code> calls;
    for (int at = 0; at < count_of(phases_); ++at) {
      const Phase& phase = phases_[at];
      flags.push_back(add_variable(phase.flag, "bool", at == 0 ? "" : "false", start));
      Code guarded;
      guarded.when(flags.back(), in_turn(context_, phase.work));
      calls.push_back(file_
                          .function(fmt::format("{}_{}", loop_.label, phase.name),
                                    fmt::format("The {} phase of one trip of '{}'.", phase.name, loop_.label), guarded)
                          .renamed(delayed(at, start, shifts)));
      if (std::string_view(phase.name) == "compute") continue;
      for (const Work& work : phase.work) overlapped.insert(work.transfers.begin(), work.transfers.end());
    }
    if (calls.size() == 3) join_transfers(calls);
    const std::string half = add_variable("odd_trip", "bool", "false", start);
    Code body{{"#pragma HLS pipeline off"}};
    body.add("const bool {} = {};", flags[0], loop_.test);
    body.add("if (!({})) break;", fmt::join(flags, " || "));
    const std::array<Renaming, 2> halves = declare_halves();
    for (int odd = 1; odd >= 0; --odd) {
      Code step;
      for (int at = count_of(calls) - 1; at >= 0; --at) step.append(calls[at].renamed(halves.at((odd + at) % 2)));
      body.block(odd == 1 ? "if (" + half + ")" : "else", step);
    }
    body.append(shifts);
    for (int at = count_of(flags) - 1; at > 0; --at) body.add("{} = {};", flags[at], flags[at - 1]);
    body.add("{0} = !{0};", half);
    body.when(flags[0], loop_.step);
    start.block(loop_.label + ": for (;;)", body);
    return start;
  }

 private:
  // Calls that share a buffer or a port would take turns, so they become one, beside which the compute phase runs.
  // Only in a dataflow region can one read a port while the other writes it.
  void join_transfers(std::vector<Code>& calls) {
    const auto share = [&](const auto& is_meant) {
      return std::ranges::any_of(phases_[0].symbols,
                                 [&](const std::string& name) { return is_meant(name) && phases_[2].uses(name); });
    };
    const bool share_buffer = share([&](const std::string& name) { return file_[name].kind == Symbol::Kind::Array; });
    if (!share_buffer && !share([&](const std::string& name) { return file_[name].kind >= Symbol::Kind::Pointer; }))
      return;
    const bool flows = !share_buffer && !plan_.hardware.fcuda;
    Code both;
    if (flows) both.add("#pragma HLS dataflow");
    both.append(calls[flows ? 0 : 2]);
    both.append(calls[flows ? 2 : 0]);
    calls[0] =
        file_.function(loop_.label + "_transfers", "The write and the fetch, which share a buffer or a port.", both);
    calls.pop_back();
  }

  bool can_pass(const Phase& earlier, const Phase& later) {
    for (const std::string& name : earlier.symbols) {
      const Symbol& symbol = file_[name];
      const bool first_writes = earlier.code.writes.contains(name);
      const bool then_writes = later.code.writes.contains(name);
      if (symbol.kind == Symbol::Kind::Scalar && then_writes) return false;
      if (symbol.kind == Symbol::Kind::Array && later.uses(name) && (first_writes || then_writes)) {
        if (loop_.loop != kNone && (then_writes || !(symbol.is_scratch || is_refilled(symbol.source)))) return false;
        doubled_.insert(name);
      }
      const auto collides = [&](const std::string& other) {
        return file_[other].kind >= Symbol::Kind::Pointer && (first_writes || later.code.writes.contains(other)) &&
               plan_.kernel.buffer_of(file_[other].source) == plan_.kernel.buffer_of(symbol.source);
      };
      if (loop_.loop != kNone && symbol.kind >= Symbol::Kind::Pointer && std::ranges::any_of(later.symbols, collides))
        return false;
    }
    return true;
  }

  // Whether only this loop uses the array, and each trip's fetch writes the same words of it.
  [[nodiscard]] bool is_refilled(ArrayId array) const {
    if (array == kNone) return false;
    const Node& loop = *plan_.loops[loop_.loop].node;
    const auto count_uses = [&](std::span<const Node> nodes) {
      int uses = 0;
      plan_.walk(nodes, true, [&](const Node& node) {
        uses += node.kind == Node::Kind::Op &&
                (plan_.op(node.value).array == array || plan_.op(node.value).on_chip == array);
      });
      return uses;
    };
    bool steady = count_uses(plan_.kernel.body) == count_uses(loop.body);
    plan_.walk(loop.body, true, [&](const Node& node) {
      if (node.kind != Node::Kind::Op) return;
      const Op& op = plan_.op(node.value);
      if (op.code == Opcode::Copy ? op.on_chip != array || op.writes_array()
                                  : op.code != Opcode::Store || op.array != array)
        return;
      steady = steady && plan_.moved.contains(node.value) && is_steady(loop, op, plan_.moved.at(node.value));
    });
    return steady;
  }

  [[nodiscard]] bool is_steady(const Node& loop, const Op& store, int transfer) const {
    const auto is_fetched_plainly = [&](const Work& work) {
      return work.transfers.contains(transfer) && work.conditions.empty();
    };
    if (std::ranges::none_of(phases_[0].work, is_fetched_plainly)) return false;
    const Movement& movement = plan_.movements[transfer];
    const auto& stores = store.code == Opcode::Copy ? movement.off_chip : movement.on_chip;
    Terms guards = stores.front().guards;
    // A load and its fill that are the two arms of one `if` leave no thread out.
    if (stores.size() == 2 && !guards.empty() && guards.size() == stores[1].guards.size() &&
        std::equal(guards.begin(), guards.end() - 1, stores[1].guards.begin()) &&
        plain_term(plan_, guards.back()) == plain_term(plan_, stores[1].guards.back()).inverse()) {
      guards.pop_back();
    } else if (stores.size() > 1) {
      for (const Movement::Access& other : stores)
        guards.insert(guards.end(), other.guards.begin(), other.guards.end());
    }
    for (const ValueId place :
         store.code == Opcode::Copy ? std::span(store.operands).last(2) : std::span(store.operands).first(1))
      guards.push_back({place});
    return std::ranges::none_of(guards, [&](const Term& term) { return varies_in(plan_, loop, term.value); });
  }

  // With no first value, the caller declares it.
  std::string add_variable(const std::string& stem, const std::string& type, const std::string& first, Code& out) {
    const std::string& name = file_.declare(file_.unique(stem), {.owner = Symbol::Owner::Loop, .type = type});
    out.declares.insert(name);
    if (!first.empty()) out.add("{} {} = {};", type, name, first);
    return name;
  }

  // A phase gets each scalar as it was when its own trip was in the phase that sets it.
  Renaming delayed(int at, Code& start, Code& shifts) {
    Renaming names;
    for (const std::string& name : phases_[at].symbols) {
      if (file_[name].kind != Symbol::Kind::Scalar) continue;
      int set_in = loop_.start.declares.contains(name) ? 0 : at;
      for (int earlier = 0; earlier < at; ++earlier)
        set_in = phases_[earlier].code.writes.contains(name) ? earlier : set_in;
      std::vector<std::string>& line = delays_.try_emplace(name, 1, name).first->second;
      while (count_of(line) <= at - set_in) {
        line.push_back(add_variable(fmt::format("{}_{}_ago", name, line.size()), file_[name].type, "0", start));
        shifts.lines.insert(shifts.lines.begin(), fmt::format("{} = {};", line.back(), line[line.size() - 2]));
      }
      names[name] = line[at - set_in];
    }
    return names;
  }

  std::array<Renaming, 2> declare_halves() {
    std::array<Renaming, 2> halves;
    for (const std::string& name : doubled_) {
      halves[0][name] = file_.declare(file_.unique(name + "_ping"), file_[name]);
      halves[1][name] = file_.declare(file_.unique(name + "_pong"), file_[name]);
    }
    return halves;
  }

  Context& context_;
  const Plan& plan_;
  SourceFile& file_;
  const LoopText& loop_;
  std::vector<Phase> phases_;
  std::set<std::string> doubled_;
  std::map<std::string, std::vector<std::string>> delays_;  // by scalar: its value now, a step ago, and so on
};

// Whether two pieces of work must keep their order.
bool depend(const Context& context, const Work& one, const Work& other) {
  const SourceFile& file = context.file;
  const auto storage_of = [&](const std::string& name) {
    const bool is_off_chip = file[name].kind >= Symbol::Kind::Pointer;
    return is_off_chip ? std::to_string(context.plan.kernel.buffer_of(file[name].source)) : name;
  };
  const auto changes = [&](const Work& writer, const Work& user) {
    std::set<std::string> used;
    for (const std::string& name : file.symbols_in(in_sequence({&user, 1}))) used.insert(storage_of(name));
    return std::ranges::any_of(file.symbols_in(writer.code), [&](const std::string& name) {
      return writer.code.writes.contains(name) && used.contains(storage_of(name));
    });
  };
  return changes(one, other) || changes(other, one);
}

// Moves each piece of work that is `wanted` to the front, unless it depends on one that stays behind.
template <typename Iterator, typename Wanted>
void gather(const Context& context, Iterator front, const Iterator& end, const Wanted& wanted) {
  for (Iterator work = front; work != end; ++work) {
    if (wanted(*work) && std::none_of(front, work, [&](const Work& passed) { return depend(context, passed, *work); }))
      std::rotate(front++, work, work + 1);
  }
}

bool split_at_ends(Overlapper& overlapper, const std::vector<Work>& body) {
  std::size_t fetches = 0;
  for (std::size_t at = 0; at < body.size() && body[at].kind <= Work::Kind::Fetch; ++at)
    fetches = body[at].kind == Work::Kind::Fetch ? at + 1 : fetches;
  std::size_t writes = 0;
  while (writes < body.size() && body[body.size() - 1 - writes].kind == Work::Kind::Write) ++writes;
  return overlapper.split(body, fetches, writes) || overlapper.split(body, fetches, 0) ||
         overlapper.split(body, 0, writes);
}

}  // namespace

std::optional<Code> overlap(Context& context, const LoopText& loop, const std::vector<Work>& body,
                            std::set<int>& overlapped) {
  std::vector<Work> sorted = body;
  gather(context, sorted.begin(), sorted.end(), [](const Work& work) { return work.kind <= Work::Kind::Fetch; });
  gather(context, sorted.rbegin(), sorted.rend(), [](const Work& work) { return work.kind == Work::Kind::Write; });
  Overlapper overlapper(context, loop);
  if (!split_at_ends(overlapper, sorted) && !split_at_ends(overlapper, body)) return std::nullopt;
  return overlapper.print(overlapped);
}

}  // namespace fsim::translation
