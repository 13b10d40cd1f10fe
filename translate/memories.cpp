// The part of the Context that declares arrays, ports and staging buffers, with their banks.
#include <algorithm>
#include <bit>
#include <numeric>

#include "translate/conditions.h"
#include "translate/context.h"
#include "translate/tcl.h"

namespace fsim::translation {
namespace {

std::int64_t product(std::span<const std::int64_t> dims) {
  return std::reduce(dims.begin(), dims.end(), std::int64_t{1}, std::multiplies());
}

std::string dims_text(const std::vector<std::int64_t>& dims) { return fmt::format("[{}]", fmt::join(dims, "][")); }

// With the same ports for reading.
Storage writable(Storage storage) {
  return storage == Storage::Rom1P   ? Storage::Ram1P
         : storage == Storage::Rom2P ? Storage::Ram2P
         : storage == Storage::RomNP ? Storage::Ram1WNR
                                     : storage;
}

// HLS code has a memory for each field of a struct, of which this takes no notice. What the tool does unasked to its
// arrays is left to it, since it does that at another point than it follows a pragma.
Memory memory_of(const Plan& plan, ArrayId id) {
  if (!plan.hardware.is_hls()) return plan.hardware.memories[id];
  const Array& array = plan.kernel.arrays[id];
  Memory memory = *std::ranges::find(plan.hardware.memories, id, &Memory::array);
  if (array.members.size() > 1 && memory.kind != Memory::Kind::Global)
    return {.name = array.name, .kind = memory.kind, .word_bytes = array.element.bytes, .dims = array.dims};
  if (!memory.partitioned) memory.layout = {};
  return memory;
}

class Declarer {
 public:
  Declarer(Context& context, const std::string& pointer)
      : context_(context),
        plan_(context.plan),
        kernel_(plan_.kernel),
        pointer_(pointer),
        uses_(kernel_.arrays.size()) {}

  void run() {
    for (ArrayId id = 0; id < count_of(uses_); ++id) uses_[id].bytes = std::gcd(memory_of(plan_, id).word_bytes, 8);
    for (const Segment& segment : plan_.segments) {
      for (const Part& part : segment.parts)
        plan_.walk(part.nodes, true, [&](const Node& node) { note(node, segment.thread_loop); });
    }
    std::vector<std::pair<ArrayId, ArrayId>> copied;
    for (const Transfer& transfer : plan_.hardware.transfers) {
      note_bursts(transfer.buffer, transfer.thread_bytes);
      if (transfer.memory != kNone && transfer.memory < count_of(uses_))
        copied.emplace_back(transfer.buffer, transfer.memory);
    }
    if (const auto& stream = kernel_.fcuda.stream) {
      note_bursts(stream->source, kernel_.arrays[stream->local].element.bytes);
      uses_[stream->local].written = true;
      copied.emplace_back(stream->source, stream->local);
    }
    // A transfer moves cells as they are, so the arrays that transfers link have cells of one size.
    for (std::size_t round = 0; round < copied.size(); ++round) {
      for (const auto& [outside, inside] : copied)
        uses_[outside].bytes = uses_[inside].bytes = std::gcd(uses_[outside].bytes, uses_[inside].bytes);
    }
    for (ArrayId id = 0; id < count_of(uses_); ++id) declare(id);
    for (int transfer = 0; transfer < count_of(plan_.movements); ++transfer) declare_staging(transfer);
  }

 private:
  struct Uses {
    std::int64_t bytes = 1;
    bool written = false;
    bool bursts = false;
    bool as_integers = false;
    bool by_pointer = false;  // some offset is no sum of subscripts
    std::set<int> thread_loops;
  };

  [[nodiscard]] bool has_pointer(ValueId offset) const {
    const Op& op = plan_.op(offset);
    if (op.code == Opcode::Add) return has_pointer(op.operands[0]) || has_pointer(op.operands[1]);
    return op.code == Opcode::Carried || op.code == Opcode::Result || op.code == Opcode::Select;
  }

  void note(const Node& node, int thread_loop) {
    if (node.kind != Node::Kind::Op || !is_access(plan_.op(node.value).code)) return;
    const Op& op = plan_.op(node.value);
    for (const ArrayId id : {op.array, op.on_chip}) {
      if (id == kNone) continue;
      Uses& uses = uses_[id];
      uses.bytes = std::gcd(uses.bytes, op.type.bytes());
      uses.written = uses.written || op.writes_array() == (id == op.array);
      uses.as_integers = uses.as_integers || !op.type.is_float;
      uses.thread_loops.insert(thread_loop);
    }
    uses_[op.array].by_pointer = uses_[op.array].by_pointer || has_pointer(op.operands[0]);
    // The fields of a packed struct are not aligned.
    const Op& offset = plan_.op(op.operands[0]);
    const auto added = plan_.constant(offset.code == Opcode::Add ? offset.operands[1] : op.operands[0]);
    uses_[op.array].bytes = std::gcd(uses_[op.array].bytes, added.value_or(0));
  }

  void note_bursts(ArrayId id, std::int64_t thread_bytes) {
    const std::vector<Memory>& memories = plan_.hardware.memories;
    uses_[id].bytes = std::gcd(uses_[id].bytes, thread_bytes);
    // The pointers of one bundle must all be of one kind.
    for (ArrayId other = 0; other < count_of(uses_); ++other) {
      if (memories[other].port != memories[id].port) continue;
      uses_[other].bursts = true;
      uses_[other].bytes = std::gcd(uses_[other].bytes, plan_.hardware.ports[memories[id].port].bytes);
    }
  }

  static void choose_cell(const Array& array, const Uses& uses, Declared& made) {
    const auto all_are = [&](Scalar::Kind kind) {
      return !array.element.fields.empty() && std::ranges::all_of(array.element.fields, [&](const Scalar& field) {
        return field.kind == kind && field.bytes == uses.bytes;
      });
    };
    const bool is_untyped =
        array.element.fields.empty() || array.element.bytes < uses.bytes || array.role == Array::Role::Exchange;
    made.cell = {static_cast<int>(uses.bytes) * 8,
                 uses.bytes >= 4 && (is_untyped ? !uses.as_integers : all_are(Scalar::Kind::Float))};
    made.is_signed = all_are(Scalar::Kind::Signed);
  }

  void declare(ArrayId id) {
    const Array& array = kernel_.arrays[id];
    const Uses& uses = uses_[id];
    Memory memory = memory_of(plan_, id);
    // Its subscripts would each need a divider.
    if (uses.by_pointer && memory.layout.banks() == 1) memory.dims = {memory.words()};
    const bool is_table = memory.kind != Memory::Kind::Global && !array.settable && array.space != Space::Private &&
                          !uses.written && (array.space == Space::Constant || !array.initial.empty());
    // At the top of the file, a bare name could be one of the maths library's.
    Declared made{.name = context_.file.unique(array.name + (is_table ? "_table" : "")), .written = uses.written};
    choose_cell(array, uses, made);
    Symbol symbol{.kind = Symbol::Kind::Array, .type = made.cell_text(), .source = id};
    if (memory.kind == Memory::Kind::Global) {
      symbol.owner = Symbol::Owner::Caller;
      symbol.kind = uses.bursts ? Symbol::Kind::Port : Symbol::Kind::Pointer;
      if (uses.bursts) made.beat_cells = plan_.hardware.ports[memory.port].bytes / made.cell.bytes();
      symbol.type = uses.bursts ? fmt::format("fsim::Port<{}, {}>", symbol.type, made.beat_cells)
                                : fmt::format(fmt::runtime(pointer_), (uses.written ? "" : "const ") + symbol.type);
    } else {
      if (array.space == Space::Private && !plan_.hardware.is_hls()) {
        const bool is_brief = uses.thread_loops.size() == 1 && !plan_.thread_loops[*uses.thread_loops.begin()].repeats;
        made.copies = is_brief ? Declared::Copies::ForLanes : Declared::Copies::ForThreads;
      }
      if (is_table) symbol.owner = Symbol::Owner::File;
      if (array.settable && array.space == Space::Constant && !uses.written) {
        made.source = context_.file.declare(context_.file.unique(made.name + "_source"),
                                            {.kind = Symbol::Kind::Pointer,
                                             .owner = Symbol::Owner::Caller,
                                             .type = fmt::format(fmt::runtime(pointer_), "const " + symbol.type),
                                             .source = id});
      }
      lay_out(memory, made, symbol);
    }
    context_.file.declare(made.name, symbol);
    context_.memories[id] = std::move(made);
  }

  void declare_staging(int index) {
    const Transfer& transfer = plan_.hardware.transfers[index];
    const Movement& movement = plan_.movements[index];
    if (movement.off_chip.empty() || plan_.staging_of(movement.off_chip.front().value) == kNone) return;
    Memory memory = plan_.hardware.memories[transfer.memory];
    memory.dims = {1};
    for (int dim = 0; dim < 3; ++dim) memory.dims[0] *= staged_dims(plan_, index).at(dim) ? plan_.block.at(dim) : 1;
    for (Layout::Split& split : memory.layout.splits) split.extent = memory.dims[0];
    const Declared& buffer = context_.memories.at(transfer.buffer);
    Declared made{context_.file.unique(memory.name), buffer.cell, buffer.is_signed};
    Symbol symbol{.kind = Symbol::Kind::Array, .type = made.cell_text(), .is_scratch = true};
    lay_out(memory, made, symbol);
    context_.file.declare(made.name, symbol);
    context_.memories[transfer.memory] = std::move(made);
  }

  // The tool splits one dimension at a time, so an array that is split as one row is declared as one.
  void lay_out(const Memory& memory, Declared& made, Symbol& symbol) const {
    const auto dim_of = [&](const Layout::Split& split) {
      int dim = count_of(made.dims);
      while (dim > 0 &&
             (made.dims[dim - 1] != split.extent || product(std::span(made.dims).subspan(dim)) != split.stride))
        --dim;
      return dim;
    };
    made.dims = memory.dims;
    if (std::ranges::any_of(memory.layout.splits, [&](const Layout::Split& split) { return dim_of(split) == 0; }))
      made.dims = {memory.words()};
    const int outside = made.copies == Declared::Copies::One ? 0 : 1;
    const auto split = [&](const std::string& how, int dim) {
      symbol.directives.push_back(fmt::format("array_partition variable={{}} type={} dim={}", how, dim));
    };
    if (made.copies == Declared::Copies::ForLanes) split("complete", 1);
    if (made.copies == Declared::Copies::ForThreads && most_lanes(plan_) > 1)
      symbol.directives.push_back(lane_partition(plan_, most_lanes(plan_)));
    if (outside == 0 && memory.layout.lane_banks > 1)
      split(fmt::format("block factor={}", memory.layout.lane_banks),
            std::max(count_of(made.dims) - kernel_.fcuda.rank, 0) + 1);
    for (const Layout::Split& one : memory.layout.splits) {
      split(one.factor == one.extent ? "complete"
                                     : fmt::format("{} factor={}", one.cyclic ? "cyclic" : "block", one.factor),
            dim_of(one) + outside);
    }
    if (memory.word_bytes > made.cell.bytes()) {
      made.dims.push_back(memory.word_bytes / made.cell.bytes());
      split("complete", count_of(made.dims) + outside);
    }
    const bool is_ram = memory.layout.words_per_bank(memory.words()) > 1 || made.copies == Declared::Copies::ForThreads;
    const bool is_rom = symbol.owner == Symbol::Owner::File && memory.storage == Storage::Ram2P;
    const Storage storage = is_rom ? Storage::Rom2P : made.source.empty() ? memory.storage : writable(memory.storage);
    if (is_ram && (memory.directed || !plan_.hardware.is_hls()))
      symbol.directives.push_back(fmt::format("bind_storage variable={{}} type={}", storage_name(storage)));
    symbol.dims = dims_text(made.dims);
    if (outside > 0)
      symbol.dims.insert(
          0, dims_text({made.copies == Declared::Copies::ForLanes ? most_lanes(plan_) : padded_threads(plan_)}));
  }

  Context& context_;
  const Plan& plan_;
  const Kernel& kernel_;
  const std::string& pointer_;
  std::vector<Uses> uses_;  // by array
};

}  // namespace

void declare_memories(Context& context, const std::string& pointer) { Declarer(context, pointer).run(); }

std::array<bool, 3> staged_dims(const Plan& plan, int transfer) {
  const ValueId offset = plan.op(plan.movements[transfer].burst.accesses.front()).operands[0];
  return {depends_on(plan, offset, 0), depends_on(plan, offset, 1), depends_on(plan, offset, 2)};
}

// FCUDA's lanes are a share of the block apart, and all others are neighbours.
std::string lane_partition(const Plan& plan, int banks) {
  return fmt::format("array_partition variable={{}} type={} factor={} dim=1", plan.hardware.fcuda ? "block" : "cyclic",
                     banks);
}

int most_lanes(const Plan& plan) {
  int most = 1;
  for (const ThreadLoop& loop : plan.thread_loops) most = std::max(most, loop.lanes);
  return most;
}

std::int64_t padded_threads(const Plan& plan) {
  return ceil_div(volume(plan.block), most_lanes(plan)) * most_lanes(plan);
}

}  // namespace fsim::translation
