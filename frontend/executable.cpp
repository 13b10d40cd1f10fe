#include "frontend/executable.h"

#include <fmt/format.h>

#include <algorithm>

#include "frontend/emit_block.h"
#include "frontend/grid_boxes.h"
#include "frontend/runtime.h"
#include "model/evaluate.h"

namespace fsim {
namespace {

// Far quicker than -O2, and all that thread loops need.
constexpr const char* kThreadLoopPasses =
    "function(mem2reg,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,loop-mssa(licm),loop(indvars),"
    "loop-vectorize,early-cse,instcombine<no-verify-fixpoint>,simplifycfg)";

// Sets the rounds and the chunk size of an FCUDA stream.
void plan_stream(const Kernel& kernel, const Fcuda::Stream& stream, const Binding& binding, Profile& profile) {
  KnownValues known;
  for (ValueId value = 0; value < count_of(kernel.ops); ++value) {
    const Op& op = kernel.ops[value];
    if (op.code == Opcode::Parameter) known[value] = binding.scalars[op.literal];
    if (op.code == Opcode::GridDim) known[value] = profile.launch.grid.at(op.literal);
  }
  const auto chunk = evaluate(kernel, stream.chunk, known);
  const auto total = evaluate(kernel, stream.total, known);
  const Location where = kernel.locate(stream.position);
  if (!chunk || !total) {
    throw Error(ExitCode::BadSource, "fcuda-pragma", where,
                "a stream's sizes must follow from the kernel's scalar arguments");
  }
  const int element = kernel.arrays[stream.local].element.bytes;
  const auto refuse = [&](const std::string& text) { return Error(ExitCode::RunFailed, "fcuda-stream", where, text); };
  const auto check_room = [&](const char* clause, std::int64_t elements, ArrayId array) {
    if (elements > 0 && elements <= profile.array_bytes[array] / element) return;
    throw refuse(fmt::format("'{}' is {}, but must be from 1 to the {} elements of '{}'", clause, elements,
                             profile.array_bytes[array] / element, kernel.arrays[array].name));
  };
  check_room("size", *chunk, stream.local);
  check_room("rsize", *total, stream.source);
  if (*total % *chunk != 0)
    throw refuse(fmt::format("'rsize' is {}, which is not a multiple of 'size', {}", *total, *chunk));
  profile.rounds = *total / *chunk;
  profile.chunk_bytes = *chunk * element;
}

// Runs one block of each box of like blocks, and all the others. They go in the order of the grid, so that the Profile
// and the diagnostics are those of running every block.
template <typename RunBlock>
void run_row(Dim3 block, std::int64_t length, GridBoxes& boxes, Recorder& recorder, const RunBlock& run_block) {
  for (std::int64_t& x = block[0]; x < length;) {
    Box& box = boxes.around(block);
    for (; x <= box.last[0] && (box.record == kNone || !recorder.has_room()); ++x) {
      const bool recorded = recorder.has_room();
      run_block(block);
      if (box.alike && recorded) box.record = recorder.last_record();
    }
    if (x <= box.last[0]) recorder.repeat(box.record, box.last[0] + 1 - x, box.origins_from(block));
    x = box.last[0] + 1;
  }
}

}  // namespace

Shortcuts no_shortcuts(const Kernel& kernel) { return {whole_slice(kernel), no_linearity(kernel)}; }

Shortcuts timing_shortcuts(const Kernel& kernel, const Dim3& grid) {
  Slice slice = slice_for_timing(kernel);
  Linearity linearity = analyse_linearity(kernel, slice, grid);
  return {std::move(slice), std::move(linearity)};
}

Executable::Executable(const Kernel& kernel, const Dim3& block, const Execution& execution, Shortcuts shortcuts)
    : kernel_(kernel),
      execution_(execution),
      shortcuts_(std::move(shortcuts)),
      code_(kBlockFunction, kThreadLoopPasses,
            [&](llvm::Module& module) { mask_depths_ = emit_block(module, kernel, block, execution, shortcuts_); }),
      own_(kernel.arrays.size()) {}

// Gives their memory to the arrays that the launch does not bring.
void Executable::allocate(const Launch& launch, Binding& binding) {
  double total = 0;
  for (int id = 0; id < count_of(kernel_.arrays); ++id) {
    const Array& array = kernel_.arrays[id];
    Buffer& buffer = binding.buffers[id];
    if (array.role == Array::Role::Heap) continue;
    if (!array.settable) buffer.bytes = array.dims.empty() ? launch.shared_bytes : array.declared_bytes();
    const std::int64_t copies = array.space == Space::Private ? volume(launch.block) : 1;
    if (!array.settable || (binding.heap == nullptr && buffer.start != nullptr))
      total += static_cast<double>(buffer.bytes) * static_cast<double>(copies);
    if (total > static_cast<double>(execution_.limits.memory_bytes())) {
      throw execution_.limits.memory_error(kernel_.locate(array.position),
                                           fmt::format("with '{}', the kernel's data", array.name));
    }
    if (array.settable) continue;
    if (own_[id].empty() || array.space == Space::Shared) own_[id] = array.initial;
    own_[id].resize(buffer.bytes * copies);
    buffer.start = own_[id].data();
  }
}

Executed Executable::run(const Launch& launch, Binding binding, double profile_bytes, Warnings& warnings) {
  allocate(launch, binding);
  Profile profile{.launch = launch};
  for (const Buffer& buffer : binding.buffers) profile.array_bytes.push_back(buffer.bytes);
  const auto& stream = kernel_.fcuda.stream;
  if (stream) plan_stream(kernel_, *stream, binding, profile);
  Frame frame{.buffers = binding.buffers.data(), .scalars = binding.scalars.data(), .grid = launch.grid};
  Recorder recorder(kernel_, profile, binding.buffers,
                    static_cast<double>(volume(launch.grid)) * static_cast<double>(profile.rounds), profile_bytes);
  Runtime runtime(kernel_, frame, binding.heap, mask_depths_, volume(launch.block), recorder, execution_, warnings);

  const auto run_block = [&](const Dim3& block) {
    frame.block_index = block;
    runtime.begin_block();
    code_.run(&frame);
    runtime.end_block();
  };
  std::optional<BlockProber> prober;
  std::optional<GridBoxes> boxes;
  if (shortcuts_.linearity.allows_boxes()) {
    boxes.emplace(launch.grid, shortcuts_.linearity.spans,
                  prober.emplace(kernel_, launch, binding, code_, mask_depths_, execution_));
  }

  for (std::int64_t round = 0; round < profile.rounds; ++round) {
    if (stream && shortcuts_.slice.filled[stream->local]) {
      const Buffer& source = binding.buffers[stream->source];
      std::copy_n(source.start + source.before + (round * profile.chunk_bytes), profile.chunk_bytes,
                  binding.buffers[stream->local].start);
    }
    for (std::int64_t z = 0; z < launch.grid[2]; ++z) {
      for (std::int64_t y = 0; y < launch.grid[1]; ++y) {
        if (boxes) {
          run_row({0, y, z}, launch.grid[0], *boxes, recorder, run_block);
          runtime.check_limits();
        } else {
          for (std::int64_t x = 0; x < launch.grid[0]; ++x) run_block({x, y, z});
        }
      }
    }
  }
  const std::int64_t bytes = recorder.bytes();
  return {std::move(profile), bytes, runtime.entries(), runtime.branch_takers()};
}

}  // namespace fsim
