#include "frontend/executable.h"

#include <fmt/format.h>

#include <algorithm>

#include "frontend/emit_block.h"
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

}  // namespace

Executable::Executable(const Kernel& kernel, const Dim3& block, const Execution& execution)
    : kernel_(kernel),
      execution_(execution),
      code_(kBlockFunction, kThreadLoopPasses,
            [&](llvm::Module& module) { mask_depths_ = emit_block(module, kernel, block, execution); }),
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
    if (!array.settable || binding.heap == nullptr)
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

  auto& [x, y, z] = frame.block_index;
  for (std::int64_t round = 0; round < profile.rounds; ++round) {
    if (stream) {
      const Buffer& source = binding.buffers[stream->source];
      std::copy_n(source.start + source.before + (round * profile.chunk_bytes), profile.chunk_bytes,
                  binding.buffers[stream->local].start);
    }
    for (z = 0; z < launch.grid[2]; ++z) {
      for (y = 0; y < launch.grid[1]; ++y) {
        for (x = 0; x < launch.grid[0]; ++x) {
          runtime.begin_block();
          code_.run(&frame);
          runtime.end_block();
        }
      }
    }
  }
  const std::int64_t bytes = recorder.bytes();
  return {std::move(profile), bytes, runtime.entries(), runtime.branch_takers()};
}

}  // namespace fsim
