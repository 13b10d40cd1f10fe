#include "model/hls/auto_partition.h"

#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include "model/banks.h"
#include "model/hls/distance.h"
#include "model/hls/graph.h"

namespace fsim {
namespace {

using Accesses = std::vector<OperationId>;

std::vector<int> reach(const Hardware& hardware, const Layout& layout, OperationId id) {
  const Operation& access = hardware.operations[id];
  return layout.reach(hardware.offset_of(access), hardware.memories[access.memory].word_bytes, hardware.symbols);
}

// A dimension whose index is always a constant is taken apart, and so is a very small array or bank.
void split_by_constants(Hardware& hardware, Memory& memory, const Accesses& accesses, const Habits& habits) {
  const std::int64_t most_banks = std::max<std::int64_t>(4096, habits.constant_extent);
  for (int dim = 1; dim <= count_of(memory.dims); ++dim) {
    Layout alone;
    alone.split(memory.dims, Partition::Kind::Complete, dim, 0);
    const auto is_this = [&](const Layout::Split& split) {
      return split.stride == alone.splits[0].stride || split.extent == memory.words();
    };
    if (alone.splits.empty() || alone.banks() * memory.layout.banks() > most_banks ||
        std::ranges::any_of(memory.layout.splits, is_this))
      continue;
    const auto is_constant = [&](OperationId id) { return reach(hardware, alone, id).size() == 1; };
    if (memory.words() <= habits.register_words || memory.depth() < habits.register_words ||
        (alone.banks() <= habits.constant_extent && std::ranges::all_of(accesses, is_constant)))
      memory.layout.split(memory.dims, Partition::Kind::Complete, dim, 0);
  }
}

// The most consecutive indices of a dimension that the accesses take together.
std::int64_t longest_run(const Hardware& hardware, const Memory& memory, const Accesses& accesses, int dim) {
  Layout alone;
  alone.split(memory.dims, Partition::Kind::Complete, dim, 0);
  if (alone.splits.empty()) return 1;
  const std::int64_t extent = memory.dims[dim - 1];
  const std::int64_t step = alone.splits[0].stride * memory.word_bytes;
  std::set<std::int64_t> indices;
  const Linear& first = hardware.offset_of(hardware.operations[accesses[0]]);
  for (const OperationId id : accesses) {
    const Linear& offset = hardware.offset_of(hardware.operations[id]);
    if (offset.terms == first.terms) indices.insert(floor_mod(floor_div(offset.constant, step), extent));
  }
  std::int64_t longest = 1;
  for (const std::int64_t index : indices) {
    std::int64_t run = 1;
    while (!indices.contains(index - 1) && run < extent && indices.contains((index + run) % extent)) ++run;
    longest = std::max(longest, run);
  }
  return longest;
}

// Through words whose place changes from trip to trip.
bool has_recurrence(const Hardware& hardware, const Memory& memory, OperationId write, const Accesses& accesses) {
  const Operation& store = hardware.operations[write];
  const auto loop = std::ranges::find(hardware.program.loops, store.body, &Program::Loop::pipeline);
  if (loop == hardware.program.loops.end() ||
      hardware.offset_of(store).coefficient(hardware.program.loops[loop->nest.back()].symbol) == 0)
    return false;
  return memory.layout.banks() == 1 && std::ranges::any_of(accesses, [&](OperationId id) {
           return !hardware.operations[id].writes() &&
                  least_distance(hardware, loop->nest, store, hardware.operations[id]);
         });
}

// Copies have one write port, so they do not suit an array that some pipeline writes twice in a trip.
void replicate(const Hardware& hardware, Memory& memory, const Accesses& accesses, const Habits& habits) {
  std::set<BodyId> writers;
  for (const OperationId id : accesses) {
    const Operation& access = hardware.operations[id];
    if (access.writes() && hardware.bodies[access.body].pipelined && !writers.insert(access.body).second) return;
  }
  memory.storage = Storage::Ram1WNR;
  if (memory.kind != Memory::Kind::Constant) memory.read_ports = static_cast<int>(habits.replicated_reads);
}

// The tool deals neighbouring words to banks in turn, and copies each bank until it has a port for every read.
void widen_for(Hardware& hardware, Memory& memory, const Accesses& accesses, const Habits& habits) {
  Accesses writes = accesses;
  std::erase_if(writes, [&](OperationId id) { return !hardware.operations[id].writes(); });
  const auto alike = [&](OperationId id) {
    return hardware.offset_of(hardware.operations[id]).terms ==
           hardware.offset_of(hardware.operations[accesses[0]]).terms;
  };
  const bool regular = std::ranges::all_of(accesses, alike);
  if (writes.size() > 1 &&
      (!regular || (habits.partitions_for_reads && has_recurrence(hardware, memory, writes[0], accesses))))
    return;
  memory.storage = Storage::Ram1WNR;
  const bool too_many = memory.kind != Memory::Kind::Constant && std::ssize(accesses) > habits.replicated_reads;
  const bool beyond_reach =
      habits.partitions_for_reads
          ? !regular ||
                (memory.dims.size() == 1 && writes.size() <= 1 && std::ssize(accesses) > habits.partition_accesses)
          : writes.size() <= 1 && longest_run(hardware, memory, accesses, count_of(memory.dims)) < std::ssize(accesses);
  if (too_many && beyond_reach) {
    memory.read_ports = static_cast<int>(habits.replicated_reads);
    return;
  }
  memory.write_ports = std::max(memory.write_ports, count_of(writes));
  const auto is_complete = [](const Layout::Split& split) { return split.factor == split.extent; };
  if (!regular || std::ranges::any_of(memory.layout.splits, is_complete) ||
      (writes.size() <= 1 && !habits.partitions_for_reads && !too_many))
    return;
  Layout layout;
  for (int dim = 1; dim <= count_of(memory.dims); ++dim) {
    // Two indices to a bank are not worth keeping together.
    const std::int64_t run = longest_run(hardware, memory, accesses, dim);
    const bool whole = run > 1 && 2 * run >= memory.dims[dim - 1];
    layout.split(memory.dims, whole ? Partition::Kind::Complete : Partition::Kind::Cyclic, dim, run);
  }
  if (memory.layout.splits.empty() || std::ranges::any_of(layout.splits, is_complete)) memory.layout = layout;
}

// With a factor that is no power of two, finding the bank takes a divider, unless one counter can keep track of it.
void add_dividers(Hardware& hardware, const Memory& memory, const Accesses& accesses) {
  std::map<std::pair<BodyId, std::vector<Linear::Term>>, OperationId> dividers;
  for (const Layout::Split& split : memory.layout.splits) {
    if (!split.cyclic || split.factor == split.extent || std::has_single_bit(static_cast<std::uint64_t>(split.factor)))
      continue;
    for (const OperationId id : accesses) {
      const Operation access = hardware.operations[id];
      const std::int64_t step = split.stride * memory.word_bytes;
      std::vector<Linear::Term> terms = hardware.offset_of(access).terms;
      std::erase_if(terms, [&](const Linear::Term& term) {
        return term.second % step != 0 || term.second / step % split.factor == 0 ||
               term.second / step % split.extent == 0;
      });
      const bool by_counter =
          terms.size() == 1 && std::ranges::any_of(hardware.program.loops, [&](const Program::Loop& loop) {
            return loop.symbol == terms[0].first &&
                   (!hardware.bodies[access.body].pipelined || loop.depth < access.scope || loop.pipeline != kNone);
          });
      if (terms.empty() || by_counter) continue;
      const auto [entry, fresh] = dividers.try_emplace({access.body, terms});
      if (fresh) {
        const Interval spread = hardware.symbols.range({terms});
        const Interval range{0, std::min((spread.high - spread.low) / step, split.extent - 1)};
        Operation index{Opcode::Bitcast, kInt64, {access.operands[0]}};
        std::tie(index.position, index.scope, index.range, index.live, index.bits) =
            std::tuple{access.position, access.scope, range, true, range.bits()};
        const OperationId factor = append(
            hardware, kNone,
            {.code = Opcode::Constant, .type = kInt64, .literal = split.factor, .range = {split.factor, split.factor}});
        Operation divider = index;
        divider.code = Opcode::URem;
        divider.operands = {append(hardware, access.body, index), factor};
        entry->second = append(hardware, access.body, divider);
      }
      hardware.operations[id].operands.push_back(entry->second);
    }
  }
}

}  // namespace

bool is_unasked(const Hardware& hardware, BodyId body) {
  const std::vector<Program::Loop>& loops = hardware.program.loops;
  const auto loop = std::ranges::find(loops, body, &Program::Loop::pipeline);
  return loop != loops.end() && loops[loop->nest.back()].unasked;
}

void partition_unasked(Hardware& hardware, const Habits& habits) {
  std::vector<Accesses> all(hardware.memories.size());
  for (const Body& body : hardware.bodies) {
    for (const auto& [memory, accesses] : accesses_by_memory(hardware, body))
      std::ranges::copy(accesses, std::back_inserter(all[memory]));
  }
  const auto is_free = [](const Memory& memory) {
    return !memory.directed && !memory.reshaped && !memory.external &&
           (memory.kind == Memory::Kind::Shared || memory.kind == Memory::Kind::Constant);
  };
  for (MemoryId id = 0; id < count_of(hardware.memories); ++id) {
    if (is_free(hardware.memories[id]) && !all[id].empty())
      split_by_constants(hardware, hardware.memories[id], all[id], habits);
  }
  // Replicating an array for one loop may take a write port from an earlier one, so there is a second round.
  for (std::size_t turn = 0; turn < 2 * hardware.bodies.size(); ++turn) {
    const Body& body = hardware.bodies[turn % hardware.bodies.size()];
    for (const auto& [id, accesses] : accesses_by_memory(hardware, body)) {
      Memory& memory = hardware.memories[id];
      if (!body.pipelined || !is_free(memory) || memory.doubled || memory.partitioned ||
          bank_load(hardware, accesses).cycles <= body.least_ii())
        continue;
      if (habits.partition_accesses > 0 && !habits.partitions_for_reads &&
          is_unasked(hardware, hardware.operations[accesses[0]].body)) {
        replicate(hardware, memory, all[id], habits);
      } else if (habits.partition_accesses > 0) {
        widen_for(hardware, memory, accesses, habits);
      } else if (memory.kind == Memory::Kind::Constant) {
        memory.storage = Storage::RomNP;
      }
    }
  }
  for (MemoryId id = 0; id < count_of(hardware.memories); ++id) add_dividers(hardware, hardware.memories[id], all[id]);
  for (Body& body : hardware.bodies) sort_operations(hardware, body);
}

}  // namespace fsim
