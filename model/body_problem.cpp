#include "model/body_problem.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "model/banks.h"
#include "model/datapath.h"

namespace fsim {
namespace {

constexpr int kUnits = kNone - 1;

class ProblemMaker {
 public:
  ProblemMaker(const Hardware& hardware, const Body& body, bool unlimited_ports, const Limits& limits)
      : hardware_(hardware), body_(body), unlimited_ports_(unlimited_ports), limits_(limits) {}

  BodyProblem run(const Target& target) {
    made_.problem.period_ns = target.usable_ns;
    for (int index = 0; index < count_of(body_.operations); ++index) indices_[body_.operations[index]] = index;
    std::map<MemoryId, std::vector<int>> accesses;
    for (int index = 0; index < count_of(body_.operations); ++index) {
      const Operation& operation = at(index);
      made_.problem.operations.push_back(
          {operation.unit.latency, operation.unit.delay_ns, pools_of(operation), operation.writes()});
      if (operation.memory != kNone && !hardware_.is_hls()) accesses[operation.memory].push_back(index);
      if (operation.code == Opcode::Carried) {
        add_recurrence(index, target.tool.habits.overruns_clock);
        continue;
      }
      for (const OperationId operand : operation.operands) depend(index_of(operand), index, std::nullopt, 0);
    }
    for (const auto& [memory, indices] : accesses)
      order_accesses(hardware_.memories[memory], indices, target.tool.habits);
    for (const auto& [from, to, gap, distance] : body_.orders) depend(index_of(from), index_of(to), gap, distance);
    return std::move(made_);
  }

 private:
  [[nodiscard]] const Operation& at(int index) const { return hardware_.operations[body_.operations[index]]; }

  [[nodiscard]] int index_of(OperationId operation) const {
    const auto found = indices_.find(operation);
    return found == indices_.end() ? kNone : found->second;
  }

  void depend(int from, int to, std::optional<int> gap, std::int64_t distance) {
    constexpr std::int64_t kFarEnough = 1 << 16;
    if (from == kNone || (distance > 0 && !body_.pipelined)) return;
    made_.problem.dependences.push_back({from, to, gap, static_cast<int>(std::min(distance, kFarEnough))});
  }

  std::vector<int> pools_of(const Operation& operation) {
    std::vector<int> pools;
    if (const auto* choice = operation.choice == kNone ? nullptr : &hardware_.program.choices[operation.choice];
        choice != nullptr && choice->limit > 0) {
      const auto [entry, fresh] = pools_.try_emplace({kUnits, choice->allocation}, count_of(pools_));
      if (fresh) made_.problem.pools.push_back({choice->limit, choice->limit, choice->limit});
      if (fresh) made_.pool_memories.push_back(kNone);
      return {entry->second};
    }
    const bool takes_no_port =
        operation.code == Opcode::Level || operation.code == Opcode::Request || operation.code == Opcode::Response;
    if (operation.memory == kNone || operation.rides || operation.alternates || takes_no_port) return pools;
    if (hardware_.has_units(operation.memory)) return pools;
    const Memory& memory = hardware_.memories[operation.memory];
    const bool global = memory.kind == Memory::Kind::Global;
    if (!memory.blocks() && (unlimited_ports_ || !has_scheduled_ports(hardware_, memory))) return pools;
    for (const int bank : operation.banks) {
      const auto [entry, fresh] = pools_.try_emplace(
          global ? std::pair{kNone, memory.port} : std::pair{operation.memory, bank}, count_of(pools_));
      if (fresh) {
        made_.problem.pools.push_back(memory.ports());
        made_.pool_memories.push_back(operation.memory);
      }
      pools.push_back(entry->second);
    }
    return pools;
  }

  // A loop's variable waits for its next value, and for the tests that say whether there is a next trip. As in HLS
  // code, a lone core may feed itself from its last stage.
  void add_recurrence(int carried, bool overruns_clock) {
    if (body_.trip_distance == 0) return;
    const auto wait_for = [&](int from) {
      if (from != kNone) depend(from, carried, at(from).unit.latency + 1, body_.trip_distance);
    };
    const int next = index_of(at(carried).operands.back());
    if (overruns_clock && next != kNone && at(next).unit.latency > 0 && at(next).memory == kNone &&
        std::ranges::find(at(next).operands, body_.operations[carried]) != at(next).operands.end()) {
      depend(next, carried, at(next).unit.latency, body_.trip_distance);
    } else {
      wait_for(next);
    }
    for (const OperationId condition : body_.exits) wait_for(index_of(condition));
  }

  // A load may share a cycle with a later store, which it does not see. All else waits until a store has ended.
  [[nodiscard]] int gap_after(int index) const {
    return at(index).code == Opcode::Store ? at(index).unit.latency + 1 : 0;
  }

  // An atomic load-store unit is a pipeline, which keeps the updates of different threads in order by itself.
  [[nodiscard]] bool waits_for_update(const Operation& a, const Operation& b) const {
    return a.atomic && b.atomic && !hardware_.has_units(a.memory);
  }

  // Threads of CUDA are independent, but FCUDA's lanes are plain C, which the tool keeps in order.
  [[nodiscard]] bool are_ordered(const Operation& a, const Operation& b, const Memory& memory) const {
    if (a.code == Opcode::Load && b.code == Opcode::Load) return false;
    const bool one_thread = a.lane == b.lane || a.lane == kNone || b.lane == kNone;
    if (memory.kind == Memory::Kind::Private || memory.kind == Memory::Kind::Variable) return one_thread;
    if (!one_thread && !waits_for_update(a, b) &&
        (!hardware_.fcuda || (unlimited_ports_ && memory.kind != Memory::Kind::Global)))
      return false;
    return std::ranges::find_first_of(a.banks, b.banks) != a.banks.end();
  }

  // The fewest trips after which `later` may touch what `earlier` touched.
  [[nodiscard]] std::optional<std::int64_t> trips_apart(const Operation& earlier, const Operation& later) const {
    const Linear& first = hardware_.offset_of(earlier);
    const Linear& second = hardware_.offset_of(later);
    const auto predictable = [&](const Linear::Term& term) {
      return term.first == body_.trip_symbol || hardware_.symbols[term.first].scope < body_.scope;
    };
    if (first.terms != second.terms || earlier.type.bytes() != later.type.bytes() ||
        !std::ranges::all_of(first.terms, predictable))
      return 1;
    const std::int64_t step = first.coefficient(body_.trip_symbol);
    const std::int64_t apart = first.constant - second.constant;
    if (step == 0) return apart == 0 ? std::optional<std::int64_t>(1) : std::nullopt;
    return apart % step == 0 && apart / step > 0 ? std::optional(apart / step) : std::nullopt;
  }

  // Whether each group of lanes has words of its own.
  [[nodiscard]] bool are_apart_by_group(const Operation& a, const Operation& b) const {
    const Linear& first = hardware_.offset_of(a);
    const Linear& second = hardware_.offset_of(b);
    const auto is_steady = [&](const Linear::Term& term) {
      const SymbolTable::Symbol& symbol = hardware_.symbols[term.first];
      return symbol.scope < body_.scope && !symbol.is_division;
    };
    return first.terms == second.terms && std::ranges::all_of(first.terms, is_steady) &&
           std::abs(first.coefficient(body_.group_symbol)) >=
               std::abs(first.constant - second.constant) + std::max(a.type.bytes(), b.type.bytes());
  }

  // With `bypasses`, a word that was just stored is handed to the next trip's load, as in HLS code.
  void order_across_iterations(int from, int to, bool bypasses) {
    if (waits_for_update(at(from), at(to)) && at(from).code == Opcode::Store && at(to).code == Opcode::Load) {
      if (are_apart_by_group(at(from), at(to))) return;
      depend(from, to, bypasses ? -at(to).unit.latency : gap_after(from), 1);
      if (bypasses) depend(from, to, 1, 2);
    } else if (const auto trips = body_.trip_distance > 0 ? trips_apart(at(from), at(to)) : std::nullopt) {
      depend(from, to, gap_after(from), *trips * body_.trip_distance);
    }
  }

  void order_accesses(const Memory& memory, const std::vector<int>& indices, const Habits& habits) {
    const auto stores = std::ranges::count_if(indices, [&](int index) { return at(index).code == Opcode::Store; });
    if (stores == 0) return;
    const bool bypasses = stores == 1 && habits.bypasses_ram && !memory.blocks() && !memory.is_registers();
    for (auto later = indices.begin(); later != indices.end(); ++later) {
      limits_.check_time("of ordering accesses");
      for (auto earlier = indices.begin(); earlier != later; ++earlier) {
        if (!are_ordered(at(*earlier), at(*later), memory)) continue;
        if (may_overlap(hardware_, at(*earlier), at(*later))) depend(*earlier, *later, gap_after(*earlier), 0);
        if (!body_.pipelined) continue;
        order_across_iterations(*later, *earlier, bypasses);
        order_across_iterations(*earlier, *later, bypasses);
      }
    }
  }

  const Hardware& hardware_;
  const Body& body_;
  bool unlimited_ports_;
  const Limits& limits_;
  BodyProblem made_;
  std::unordered_map<OperationId, int> indices_;
  std::map<std::pair<MemoryId, int>, int> pools_;  // by memory and bank; or by kNone and port, or kUnits and allocation
};

}  // namespace

BodyProblem make_problem(const Hardware& hardware, const Body& body, const Target& target, bool unlimited_ports,
                         const Limits& limits) {
  return ProblemMaker(hardware, body, unlimited_ports, limits).run(target);
}

}  // namespace fsim
