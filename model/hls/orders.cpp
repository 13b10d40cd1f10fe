#include "model/hls/orders.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "model/datapath.h"
#include "model/hls/conditions.h"
#include "model/hls/distance.h"
#include "model/hls/modules.h"
#include "model/hls/nearby.h"
#include "model/hls/variables.h"
#include "model/hls/waivers.h"

namespace fsim {
namespace {

using Operations = std::vector<OperationId>;

class Orderer {
 public:
  Orderer(Hardware& hardware, const Kernel& kernel, const Target& target, const Limits& limits)
      : hardware_(hardware),
        kernel_(kernel),
        target_(target),
        limits_(limits),
        footprints_(find_footprints(hardware)),
        waivers_(read_waivers(kernel)),
        owners_(hardware.bodies.size(), kNone) {
    for (const Program::Module& module : hardware.program.modules) {
      walk_controls(module.body, [&](const Control& control) {
        if (control.kind != Control::Kind::Loop) return;
        const BodyId pipeline = hardware.program.loops[control.index].pipeline;
        int& owner = owners_[pipeline != kNone ? pipeline : control.body[0].index];
        if (owner == kNone) owner = control.index;
      });
    }
  }

  void order(BodyId id) {
    body_ = &hardware_.bodies[id];
    loop_ = owners_[id] == kNone ? nullptr : &hardware_.program.loops[owners_[id]];
    if (hardware_.program.region_of(id) != nullptr) return;
    std::map<MemoryId, Operations> accesses;
    Operations calls;
    Operations earlier;
    places_.clear();
    for (const OperationId operation : body_->operations) {
      places_[operation] = count_of(places_);
      order_after_control(operation);
      const bool calls_now = at(operation).code == Opcode::Invoke;
      for (const OperationId other : calls_now ? earlier : calls) order_with_call(other, operation);
      if (calls_now) calls.push_back(operation);
      if (at(operation).memory != kNone) accesses[at(operation).memory].push_back(operation);
      earlier.push_back(operation);
    }
    for (const auto& [memory, all] : accesses) order_accesses(hardware_.memories[memory], all);
    order_requests();
    if (body_->pipelined && loop_ != nullptr) order_variables(hardware_, *body_, *loop_, target_);
  }

 private:
  [[nodiscard]] const Operation& at(OperationId id) const { return hardware_.operations[id]; }
  [[nodiscard]] int end_of(OperationId id) const { return at(id).unit.latency + 1; }
  void add(OperationId from, OperationId to, std::optional<int> gap, int distance = 0) {
    body_->orders.push_back({from, to, gap, distance});
  }

  // A condition only enables, so its delay does not count. What can block waits for the state after the loop's test.
  void order_after_control(OperationId id) {
    const Operation& operation = at(id);
    if (operation.guard != kNone && places_.contains(operation.guard))
      add(operation.guard, id, at(operation.guard).unit.latency);
    const bool blocks = operation.memory != kNone && hardware_.memories[operation.memory].blocks();
    if (loop_ == nullptr || (!blocks && !operation.writes())) return;
    for (const OperationId test : loop_->exits) {
      if (test != id && places_.contains(test))
        add(test, id, at(test).unit.latency + (blocks && test == loop_->exits[0] ? 1 : 0));
    }
  }

  static Footprint footprint_of(const Operation& operation) {
    Footprint own{.inputs = {operation.operands.begin(), operation.operands.end()}};
    if (operation.memory != kNone)
      own.memories[operation.memory] = {
          !operation.writes(), operation.writes(), {operation.banks.begin(), operation.banks.end()}};
    return own;
  }

  // A module has a RAM's ports, or an AXI master, to itself while it runs.
  [[nodiscard]] bool conflict(const Footprint& a, const Footprint& b) const {
    for (const auto& [id, use] : a.memories) {
      const Memory& memory = hardware_.memories[id];
      for (const auto& [other_id, other] : b.memories) {
        if (memory.kind == Memory::Kind::Global && memory.port == hardware_.memories[other_id].port) return true;
        const bool only_read =
            !use.writes && !other.writes && (memory.is_registers() || memory.kind == Memory::Kind::Constant);
        if (id == other_id && !only_read &&
            std::ranges::any_of(use.banks, [&](int bank) { return other.banks.contains(bank); }))
          return true;
      }
    }
    return false;
  }

  void order_with_call(OperationId from, OperationId to) {
    const bool from_call = at(from).code == Opcode::Invoke;
    const bool to_call = at(to).code == Opcode::Invoke;
    const Footprint plain = from_call && to_call ? Footprint{} : footprint_of(at(from_call ? to : from));
    const Footprint& first = from_call ? footprints_[at(from).literal] : plain;
    const Footprint& second = to_call ? footprints_[at(to).literal] : plain;
    const bool feeds =
        from_call ? std::ranges::any_of(second.inputs,
                                        [&](OperationId input) {
                                          return module_holding(hardware_, input, body_->module) == at(from).literal;
                                        })
                  : second.inputs.contains(from);
    if (feeds && !from_call) add(from, to, std::nullopt);
    if (conflict(first, second) || (feeds && from_call))
      add(from, to, at(from).code == Opcode::Load && !hardware_.memories[at(from).memory].blocks() ? 1 : end_of(from));
  }

  // A port's reads go in order, and so do its writes. A read may be asked for while earlier data is due.
  void order_requests() {
    std::map<std::pair<int, bool>, OperationId> last;
    std::map<int, OperationId> last_request;
    for (const OperationId id : body_->operations) {
      const Operation& operation = at(id);
      if (operation.memory == kNone || hardware_.memories[operation.memory].kind != Memory::Kind::Global) continue;
      if (hardware_.has_units(operation.memory)) continue;
      if (operation.burst != kNone && operation.burst != id && places_.contains(operation.burst))
        add(operation.burst, id, end_of(operation.burst));
      if (operation.rides || operation.alternates) continue;
      const int port = hardware_.memories[operation.memory].port;
      const bool only_asks = operation.code == Opcode::Request;
      if (!operation.writes() && (only_asks || (operation.burst == kNone && is_access(operation.code)))) {
        const auto [request, first] = last_request.try_emplace(port, id);
        if (!first) add(std::exchange(request->second, id), id, 1);
        if (only_asks) continue;
      }
      if (operation.code == Opcode::Beat && !operation.writes() && last_request.contains(port))
        add(last_request.at(port), id, end_of(last_request.at(port)));
      const auto [entry, fresh] = last.try_emplace({port, operation.writes()}, id);
      if (!fresh) add(std::exchange(entry->second, id), id, 1);
    }
  }

  void order_stream(const Operations& all) {
    std::map<int, OperationId> last;
    for (const OperationId id : all) {
      if (at(id).rides || at(id).code == Opcode::Level) continue;
      for (const int bank : at(id).banks) {
        const auto [entry, fresh] = last.try_emplace(bank, id);
        if (!fresh) add(std::exchange(entry->second, id), id, 1);
      }
    }
  }

  // The loads whose words have all been stored earlier in the same trip.
  void find_overwritten(const Operations& all) {
    std::map<OperationId, std::set<int>> stored;  // banks, by the condition of the store
    for (const OperationId id : all) {
      const Operation& access = at(id);
      if (access.writes() && hardware_.offset_of(access).terms.empty())
        stored[access.guard].insert(access.banks.begin(), access.banks.end());
      const auto is_stored = [&](int bank) {
        return stored[kNone].contains(bank) || stored[access.condition].contains(bank);
      };
      if (!access.writes() && std::ranges::all_of(access.banks, is_stored)) overwritten_.insert(id);
    }
  }

  void order_accesses(const Memory& memory, Operations all) {
    if (memory.kind == Memory::Kind::Stream) {
      order_stream(all);
      return;
    }
    std::erase_if(all, [&](OperationId id) { return !is_access(at(id).code); });
    const auto stores = std::ranges::count_if(all, [&](OperationId id) { return at(id).writes() && !at(id).rides; });
    if (memory.is_registers()) find_overwritten(all);
    const bool across_trips = body_->pipelined && loop_ != nullptr;
    std::map<Extent, std::vector<int>> filed;  // places in `all`
    int widest = 1;
    for (int place = 0; place < count_of(all) && stores > 0; ++place) {
      limits_.check_time("of ordering accesses");
      const Extent extent{hardware_.offset_of(at(all[place])), at(all[place]).type.bytes()};
      widest = std::max(widest, extent.second);
      std::vector<int> earlier(across_trips ? place : 0);
      std::iota(earlier.begin(), earlier.end(), 0);
      for (const auto& entry : nearby(filed, extent, widest))
        earlier.insert(earlier.end(), entry->second.begin(), entry->second.end());
      if (!across_trips) std::ranges::sort(earlier);
      for (const int other : earlier) order_pair(memory, all[other], all[place], stores == 1);
      if (!across_trips) filed[extent].push_back(place);
    }
  }

  void order_pair(const Memory& memory, OperationId earlier, OperationId later, bool lone_store) {
    const Operation& a = at(earlier);
    const Operation& b = at(later);
    if ((!a.writes() && !b.writes()) || std::ranges::find_first_of(a.banks, b.banks) == a.banks.end()) return;
    if (may_overlap(hardware_, a, b) && !conditions_.exclude_each_other(a, b) && admitted(a, b, 0) == 0)
      add(earlier, later,
          !a.writes()             ? std::optional(0)
          : memory.is_registers() ? std::nullopt
                                  : std::optional(end_of(earlier)));
    if (!body_->pipelined || loop_ == nullptr) return;
    order_across_trips(memory, later, earlier, lone_store);
    order_across_trips(memory, earlier, later, lone_store);
  }

  // With one store, the tool keeps its address and data for a trip, and gives them to a load of the same word.
  void order_across_trips(const Memory& memory, OperationId from, OperationId to, bool lone_store) {
    const bool is_raw = at(from).writes() && !at(to).writes();
    // Registers are renamed, so only a value that really passes to the next trip holds it back.
    if (memory.is_registers() && (!is_raw || overwritten_.contains(to))) return;
    const auto found = least_distance(hardware_, loop_->nest, at(from), at(to));
    const auto distance = found ? admitted(at(from), at(to), *found) : std::nullopt;
    if (!distance) return;
    const bool bypasses = is_raw && distance == 1 && lone_store && target_.tool.habits.bypasses_ram &&
                          !memory.blocks() && !memory.is_registers();
    if (bypasses && always_reads_last(at(from), at(to))) {
      const OperationId value = at(from).operands[1];
      add(value, to, end_of(value) - at(to).unit.latency, 1);
    } else if (bypasses) {
      add(from, to, -at(to).unit.latency, 1);
      add(from, to, 1, 2);
    } else if (is_raw && memory.kind == Memory::Kind::Global) {
      const OperationId response = response_to(from);
      add(response, places_.contains(at(to).burst) ? at(to).burst : to, end_of(response), *distance);
    } else {
      add(from, to, at(from).writes() && !(is_raw && memory.is_registers()) ? end_of(from) : 0, *distance);
    }
  }

  // A store in a burst that ends within the trip is done only when the burst is.
  [[nodiscard]] OperationId response_to(OperationId store) const {
    if (!places_.contains(at(store).burst)) return store;
    return *std::find_if(body_->operations.begin() + places_.at(store), body_->operations.end(), [&](OperationId id) {
      return at(id).code == Opcode::Response && at(id).memory == at(store).memory;
    });
  }

  // Then the word stays in a register, and never goes through the RAM.
  [[nodiscard]] bool always_reads_last(const Operation& store, const Operation& load) const {
    Linear next = hardware_.offset_of(load);
    next.constant += next.coefficient(hardware_.program.loops[loop_->nest.back()].symbol);
    return store.guard == kNone && next != hardware_.offset_of(load) && next == hardware_.offset_of(store);
  }

  // The distance that the dependence pragmas leave of one that the tool would assume.
  [[nodiscard]] std::optional<int> admitted(const Operation& from, const Operation& to, int distance) const {
    const Hazard hazard = !from.writes() ? Hazard::War : to.writes() ? Hazard::Waw : Hazard::Raw;
    const ArrayId array = hardware_.memories[from.memory].array;
    for (const Waiver& waiver : waivers_) {
      if (!waiver.covers(array) || !waiver.waives(hazard, distance) || !applies(waiver)) continue;
      if (waiver.is_ivdep && hardware_.memories[from.memory].is_registers()) continue;
      return waiver.distance ? std::optional(static_cast<int>(std::min<std::int64_t>(*waiver.distance, 1 << 16)))
                             : std::nullopt;
    }
    return distance;
  }

  // It stands in this loop, in one around it or in one that is unrolled inside it; or in the function.
  [[nodiscard]] bool applies(const Waiver& waiver) const {
    if (loop_ == nullptr) return waiver.loop == kNone;
    if (waiver.is_ivdep)
      return waiver.loop == (loop_->nest.empty() ? *loop_ : hardware_.program.loops[loop_->nest.back()]).origin;
    const auto [entry, fresh] =
        applies_.try_emplace({&waiver, loop_->origin}, waiver.loop == kNone && waiver.call == 0);
    if (!fresh) return entry->second;
    const auto is_owner = [&](const Node& node) {
      return waiver.loop != kNone ? node.kind == Node::Kind::Loop && node.index == waiver.loop
                                  : node.kind == Node::Kind::Task && node.index == waiver.call;
    };
    const auto is_own_loop = [&](const Node& node) {
      return node.kind == Node::Kind::Loop && node.index == loop_->origin;
    };
    walk(kernel_.body, [&](const Node& outer) {
      if (!is_owner(outer) && !is_own_loop(outer)) return;
      walk(outer, [&](const Node& inner) { entry->second |= is_owner(outer) ? is_own_loop(inner) : is_owner(inner); });
    });
    return entry->second;
  }

  Hardware& hardware_;
  const Kernel& kernel_;

  const Target& target_;
  const Limits& limits_;
  std::vector<Footprint> footprints_;
  std::vector<Waiver> waivers_;
  Conditions conditions_{hardware_};
  std::vector<int> owners_;  // by body: the loop that it begins, or whose pipeline it is
  mutable std::map<std::pair<const Waiver*, int>, bool> applies_;
  std::set<OperationId> overwritten_;
  Body* body_ = nullptr;
  const Program::Loop* loop_ = nullptr;
  std::map<OperationId, int> places_;  // of the operations so far
};

}  // namespace

void order_operations(Hardware& hardware, const Kernel& kernel, const Target& target, const Limits& limits) {
  Orderer orderer(hardware, kernel, target, limits);
  for (BodyId body = 0; body < count_of(hardware.bodies); ++body) orderer.order(body);
}

}  // namespace fsim
