#include "model/area.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "model/memory_area.h"

namespace fsim {
namespace {

// One kind of shareable unit.
struct Units {
  Operator unit;
  std::int64_t count = 0;
  std::int64_t operations = 0;
  int inputs = 0;
  std::map<std::pair<BodyId, int>, std::int64_t> at_once;  // of the pipelines that a state starts
};
// By the task or the module that has them, and by kind.
using Pools = std::map<std::tuple<TaskId, int, std::string>, Units>;

bool is_built(const Hardware& hardware, const Body& body) {
  return !hardware.is_hls() || !hardware.program.modules[body.module].is_copy;
}

// The pipelines of a function share its floating-point cores, but have their own multipliers.
int owner_of(const Hardware& hardware, const Body& body, const Operation& operation) {
  if (!hardware.is_hls()) return 0;
  const Program::Module& module = hardware.program.modules[body.module];
  return module.kind == Program::Module::Kind::Pipeline && !is_integer(operation.code) ? module.parent : body.module;
}

// Outside pipelines the tool leaves arithmetic until its result is wanted.
std::map<OperationId, int> latest_starts(const Hardware& hardware, const Body& body, double period_ns) {
  std::map<OperationId, int> latest;
  for (const OperationId id : std::views::reverse(body.operations)) {
    const Operation& user = hardware.operations[id];
    int& start = latest.try_emplace(id, user.start).first->second;
    start = is_pure(user.code) ? std::max(start, user.start) : user.start;
    for (const OperationId operand : user.operands) {
      const Operator& unit = hardware.operations[operand].unit;
      const int needed = start - unit.latency - (unit.delay_ns + user.unit.delay_ns > period_ns ? 1 : 0);
      int& other = latest.try_emplace(operand, needed).first->second;
      other = std::min(other, needed);
    }
  }
  return latest;
}

// A pipeline shares a unit among the operations of one II. Other code needs one for each that starts in a cycle.
// Pipelines that are started together cannot share.
void add_units(const Hardware& hardware, const Body& body, double period_ns, Pools& pools) {
  const auto starts = body.pipelined ? std::map<OperationId, int>{} : latest_starts(hardware, body, period_ns);
  const Program::Module* module = hardware.is_hls() ? &hardware.program.modules[body.module] : nullptr;
  const Operation* invoke = module != nullptr && module->kind == Program::Module::Kind::Pipeline
                                ? &hardware.operations[module->invoke]
                                : nullptr;
  std::map<std::pair<std::string, int>, std::int64_t> started;
  for (const OperationId id : body.operations) {
    const Operation& operation = hardware.operations[id];
    if (operation.unit.unit.empty()) continue;
    Units& units = pools[{body.task, owner_of(hardware, body, operation), operation.unit.unit}];
    if (units.operations++ == 0 || operation.unit.area.dsp > units.unit.area.dsp) units.unit = operation.unit;
    const std::int64_t together = ++started[{operation.unit.unit, body.pipelined ? 0 : starts.at(id)}];
    std::int64_t count = ceil_div(together, body.ii);
    if (invoke != nullptr)
      count = units.at_once[{invoke->body, invoke->start}] += count - ceil_div(together - 1, body.ii);
    units.count = std::max(units.count, count);
    units.inputs = count_of(operation.operands);
  }
}

// A value is held from the cycle that gives it to the last that uses it, in a pipeline once for each II of that. A long
// delay is a shift register.
Resources registers(const Hardware& hardware, const std::vector<int>& last_use, OperationId id) {
  constexpr int kLongestInFlipFlops = 3;
  const Operation& operation = hardware.operations[id];
  const Body& body = hardware.bodies[operation.body];
  // A shift register moves as a whole, late in its pipeline.
  if (operation.memory != kNone && !hardware.memories[operation.memory].stretches.empty()) return {};
  const int held = last_use[id] - operation.start - operation.unit.latency;
  const bool is_wire = operation.unit.delay_ns == 0 && operation.memory == kNone && operation.code != Opcode::Carried;
  Resources area;
  if (operation.code == Opcode::Carried)
    area = {.lut = multiplexer_luts(2) * (body.pipelined && operation.counts ? 2 : 1), .ff = operation.bits};
  if (held <= 0 || is_wire || operation.writes() || (operation.code == Opcode::Carried && !body.pipelined)) return area;
  const std::int64_t stages = body.pipelined ? ceil_div(held, body.ii) : 1;
  area += stages <= kLongestInFlipFlops ? Resources{.ff = operation.bits * stages}
                                        : Resources{.lut = 32, .ff = 64 + std::int64_t{operation.bits}};
  return area;
}

std::vector<int> last_uses(const Hardware& hardware) {
  std::vector<int> last_use(hardware.operations.size());
  for (const Body& body : hardware.bodies) {
    for (const OperationId id : std::views::reverse(body.operations)) {
      const Operation& user = hardware.operations[id];
      // Wiring passes its operand's register on.
      const bool wire = user.unit.delay_ns == 0 && is_pure(user.code);
      const auto use = [&](OperationId operand) {
        const Operation& source = hardware.operations[operand];
        const int end = source.start + source.unit.latency;
        const int when = source.body == user.body ? std::max(user.start, wire ? last_use[id] : 0) : end + 1;
        last_use[operand] =
            std::max(last_use[operand], user.code == Opcode::Carried && source.body == user.body ? end : when);
      };
      std::ranges::for_each(user.operands, use);
      if (user.guard != kNone) use(user.guard);
    }
  }
  return last_use;
}

// A state machine has a flip-flop for each state; a pipeline also has them for each stage, to say that it is full.
Resources control_area(const Body& body) {
  constexpr std::int64_t kLutsForState = 5;
  constexpr std::int64_t kLutsForPipeline = 50;
  if (!body.pipelined) return {.lut = kLutsForState * body.length, .ff = body.length};
  const std::int64_t stages = ceil_div(body.length, body.ii);
  return {.lut = kLutsForPipeline + (kLutsForState * body.ii), .ff = body.ii + (2 * stages)};
}

Resources logic_area(const Hardware& hardware) {
  const std::vector<int> last_use = last_uses(hardware);
  Resources area;
  for (const Body& body : hardware.bodies) {
    if (body.operations.empty() || !is_built(hardware, body)) continue;
    Resources one = control_area(body);
    for (const OperationId id : body.operations) {
      if (hardware.operations[id].unit.unit.empty()) one += hardware.operations[id].unit.area;
      one += registers(hardware, last_use, id);
    }
    area += one * body.copies;
  }
  return area;
}

// Between the widths that have figures, in proportion.
Resources adapter_logic(const Tool& tool, int bytes) {
  const auto& [narrow_bits, narrow] = *tool.adapters.begin();
  const auto& [wide_bits, wide] = *tool.adapters.rbegin();
  const int beyond = std::max((bytes * 8) - narrow_bits, 0);
  Resources area;
  for (const ResourceKind& kind : kResourceKinds)
    area.*kind.count =
        narrow.*kind.count + ((wide.*kind.count - narrow.*kind.count) * beyond / std::max(wide_bits - narrow_bits, 1));
  return area;
}

// Each unit buffers the bursts that it may have in flight.
Resources units_area(const Port& port, const Target& target) {
  Resources area;
  for (const int bytes : port.unit_bytes) {
    const std::int64_t beats = std::int64_t{port.burst[0]} * port.outstanding[0] / count_of(port.unit_bytes);
    area += adapter_logic(target.tool, bytes);
    area += ram_area(target.part.family, beats, port.bytes * 8, 2, false, false);
  }
  return area;
}

Resources adapter_area(const Hardware& hardware, int index, const Target& target) {
  const Port& port = hardware.ports[index];
  if (port.has_units()) return units_area(port, target);
  const Tool& tool = target.tool;
  Resources area = adapter_logic(tool, port.bytes);
  const bool reads = std::ranges::any_of(hardware.operations, [&](const Operation& access) {
    return access.live && access.memory != kNone && hardware.memories[access.memory].port == index && !access.writes();
  });
  const int buffers = tool.adapter_buffers == Tool::Buffers::None   ? 0
                      : tool.adapter_buffers != Tool::Buffers::Read ? 2
                      : reads                                       ? 1
                                                                    : 0;
  const bool one_block =
      tool.adapter_buffers == Tool::Buffers::Narrow && (port.bytes <= 4 || !tool.habits.counts_two_ports);
  for (int way = 0; way < buffers; ++way)
    area += ram_area(target.part.family, std::int64_t{port.burst.at(way)} * port.outstanding.at(way), port.bytes * 8, 2,
                     !one_block, false);
  return area;
}

Resources interface_area(const Hardware& hardware, const Kernel& kernel, const Target& target) {
  const Tool& tool = target.tool;
  std::int64_t words = 0;
  for (const Parameter& parameter : kernel.parameters) words += ceil_div(parameter.scalar.bytes, 4);
  Resources area;
  for (int port = 0; port < count_of(hardware.ports); ++port) {
    words += 2 * std::ssize(hardware.ports[port].buffers);
    area += adapter_area(hardware, port, target);
  }
  if (hardware.is_hls()) words = hardware.program.control_words;
  if (words == kNone) return area;
  area += tool.control_block;
  area += tool.control_per_word * words;
  return area;
}

}  // namespace

void count_area(Hardware& hardware, const Kernel& kernel, const Target& target) {
  Resources slot = logic_area(hardware);
  Resources unreported;
  Pools pools;
  std::vector<std::vector<const Operation*>> accesses(hardware.memories.size());
  for (const Body& body : hardware.bodies) {
    if (!is_built(hardware, body)) continue;
    add_units(hardware, body, target.usable_ns, pools);
    for (const OperationId id : body.operations) {
      const Operation& operation = hardware.operations[id];
      if (operation.memory != kNone && !operation.rides) accesses[operation.memory].push_back(&operation);
      if (operation.unit.unit.empty()) hardware.tasks[body.task].dsp += operation.unit.area.dsp;
    }
  }
  for (const auto& [owner, units] : pools) {
    (units.unit.unreported ? unreported : slot) += units.unit.area * units.count;
    slot.lut += units.inputs * units.count * multiplexer_luts(ceil_div(units.operations, units.count));
    hardware.tasks[std::get<0>(owner)].dsp += units.unit.area.dsp * units.count;
  }
  for (MemoryId id = 0; id < count_of(hardware.memories); ++id) {
    if (accesses[id].empty()) continue;
    hardware.memories[id].area = memory_area(hardware, hardware.memories[id], accesses[id], target);
    slot += hardware.memories[id].area;
  }
  Resources core = slot * hardware.slots;
  core += interface_area(hardware, kernel, target);
  hardware.resources = core * hardware.cores;
  hardware.unreported = unreported * (std::int64_t{hardware.slots} * hardware.cores);
}

}  // namespace fsim
