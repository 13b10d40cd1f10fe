#include "cli/sample_launch.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "cli/data_file.h"
#include "model/rewrite.h"

namespace fsim {
namespace {

// The shape of a shared array is often that of the block.
Dim3 likely_block(const Kernel& kernel) {
  if (kernel.fcuda.rank > 0) return kernel.fcuda.block;
  if (kernel.opencl && kernel.opencl->required_size.is_set()) return *kernel.opencl->required_size.value;
  std::size_t rank = 1;
  for (const Op& op : kernel.ops) {
    if (op.code == Opcode::ThreadIndex) rank = std::max<std::size_t>(rank, op.literal + 1);
  }
  Dim3 block = std::array<Dim3, 3>{{{64, 1, 1}, {16, 16, 1}, {4, 4, 4}}}.at(rank - 1);
  for (const Array& array : kernel.arrays) {
    if (array.space != Space::Shared || array.role != Array::Role::Declared || array.dims.size() != rank) continue;
    Dim3 shaped{1, 1, 1};
    std::ranges::transform(array.dims.rbegin(), array.dims.rend(), shaped.begin(), [](std::int64_t extent) {
      return static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(extent)));
    });
    if (volume(shaped) >= kWarpThreads && volume(shaped) <= kMostThreads) return shaped;
  }
  return block;
}

struct Guess {
  Dim3 block;
  std::int64_t integer;  // for every integer argument
  std::int64_t count;    // of every buffer
};

SampleLaunch spell_out(const Kernel& kernel, const Guess& guess) {
  SampleLaunch sample;
  std::int64_t shared_bytes = 0;
  for (const Parameter& parameter : kernel.parameters) {
    const Scalar& scalar = parameter.scalar;
    const bool small = scalar.bytes == 1 || (scalar.bits > 0 && scalar.bits - scalar.fraction_bits < 12);
    const std::int64_t value = scalar.bits > 0 && scalar.bits - scalar.fraction_bits < 2 ? 0
                               : small || scalar.kind == Scalar::Kind::Float             ? 1
                                                                                         : guess.integer;
    sample.arguments.push_back({parameter.name, std::to_string(value), type_name(scalar)});
  }
  for (const Array& array : kernel.arrays) {
    if (array.space == Space::Shared && array.dims.empty() && !array.settable)
      shared_bytes = 2 * volume(guess.block) * std::max(array.element.bytes, 4);
    if (!array.settable || array.element.fields.empty()) continue;
    const bool sized = !array.dims.empty() && !array.is_stream_port();
    const std::int64_t count = array.space == Space::Shared
                                   ? volume(guess.block)
                                   : std::max<std::int64_t>(guess.count * 4 / std::max(array.element.bytes, 4), 1);
    const bool keeps_its_own = sized && !array.initial.empty();
    const bool only_written = array.is_stream_port() && std::ranges::none_of(kernel.ops, [&](const Op& op) {
                                return op.code == Opcode::Pop && &kernel.arrays[op.array] == &array;
                              });
    const std::size_t fields = array.element.fields.size();
    sample.arguments.push_back({array.name,
                                keeps_its_own || only_written ? "{}"
                                : sized                       ? "{fill: random}"
                                                              : fmt::format("{{count: {}}}", count),
                                fields == 1 ? type_name(array.element.fields[0]) + " elements"
                                            : fmt::format("elements of {} values", fields)});
  }
  if (kernel.is_hls()) return sample;
  const auto rank = guess.block[2] > 1 ? 3 : guess.block[1] > 1 ? 2 : 1;
  const std::string block = fmt::format("[{}]", fmt::join(guess.block.begin(), guess.block.begin() + rank, ", "));
  sample.launch = kernel.opencl ? fmt::format("{{global: {0}, local: {0}}}", block)
                                : fmt::format("{{grid: 1, block: {}{}}}", block,
                                              shared_bytes > 0 ? fmt::format(", shared_bytes: {}", shared_bytes) : "");
  return sample;
}

// Returns the warnings.
std::size_t try_out(const SampleLaunch& sample, RunOptions options) {
  std::string arguments;
  for (const auto& [name, value, type] : sample.arguments) arguments += fmt::format("'{}': {}, ", name, value);
  options.overrides.insert(options.overrides.end(), {"args={" + arguments + "}", "limits.seconds=10"});
  if (!sample.launch.empty()) options.overrides.push_back("launch=" + sample.launch);
  Warnings warnings;
  run(options, warnings);
  return warnings.all().size();
}

}  // namespace

SampleLaunch find_sample_launch(const Kernel& kernel, const RunOptions& options) {
  const Dim3 block = likely_block(kernel);
  const std::vector<Guess> guesses = {{block, block[0], 1 << 16},
                                      {block, 16, 1 << 20},
                                      {block, 1, 1 << 20},
                                      {block, 0, 1 << 20},
                                      {{1, 1, 1}, 1, 1 << 20}};
  RunOptions quiet = options;
  quiet.execution.output = kNone;
  std::optional<SampleLaunch> with_warnings;
  SampleLaunch failed = spell_out(kernel, guesses.front());
  for (const Guess& guess : guesses) {
    const SampleLaunch sample = spell_out(kernel, guess);
    try {
      if (try_out(sample, quiet) == 0) return sample;
      // A later guess does less work, which may only hide the cause.
      if (with_warnings) break;
      with_warnings = sample;
    } catch (const Error& error) {
      if (error.code() == ExitCode::Internal) throw;
      if (failed.fault.empty()) failed.fault = to_string(error.first());
    }
  }
  return with_warnings.value_or(failed);
}

}  // namespace fsim
