#include "model/opencl_design.h"

#include <algorithm>

#include "model/settings.h"

namespace fsim {
namespace {

template <typename T>
void fall_back(Setting<T>& setting, const Setting<T>& source) {
  if (!setting.is_set()) setting = source;
}

// The config may know the loop by another name.
void add_loop(const Kernel& kernel, const LoopSettings& source, Design& design) {
  const auto loop =
      std::ranges::find(kernel.loops, source.name, [&](const Loop& one) { return kernel.loop_name(one); });
  if (loop == kernel.loops.end()) return;
  const std::string name = match_loops(kernel, design)[loop - kernel.loops.begin()].name;
  if (name.empty()) {
    design.loops.push_back(source);
    return;
  }
  LoopSettings& settings = *std::ranges::find(design.loops, name, &LoopSettings::name);
  if (settings.pipeline.is_set() || settings.ii.is_set()) {
    if (settings.pipeline.value_or(true)) fall_back(settings.ii, source.ii);
    return;
  }
  settings.pipeline = source.pipeline;
  settings.ii = source.ii;
}

void add_array(const ArraySettings& source, Design& design) {
  const auto settings = std::ranges::find(design.arrays, source.name, &ArraySettings::name);
  if (settings == design.arrays.end()) {
    design.arrays.push_back(source);
  } else if (settings->partitions.empty()) {
    settings->partitions = source.partitions;
    settings->word_bytes = source.word_bytes;
  }
}

}  // namespace

Design with_opencl_controls(const Kernel& kernel, const Design& config) {
  Design design = config;
  if (!kernel.opencl) return design;
  const Design& source = kernel.opencl->design;
  fall_back(design.cores, source.cores);
  fall_back(design.unroll, source.unroll);
  for (const LoopSettings& loop : source.loops) add_loop(kernel, loop, design);
  for (const ArraySettings& array : source.arrays) {
    const auto is_local = [&](const Array& one) { return one.name == array.name && one.space == Space::Shared; };
    const bool overruled =
        !kernel.is_hls() && config.partition.is_set() && std::ranges::any_of(kernel.arrays, is_local);
    if (!overruled) add_array(array, design);
  }
  return design;
}

void set_word_widths(Hardware& hardware, const Design& design) {
  for (const ArraySettings& array : design.arrays) {
    for (Memory& memory : hardware.memories) {
      const bool named = memory.name == array.name || memory.name.starts_with(array.name + ".");
      if (!named || memory.kind == Memory::Kind::Global || !array.word_bytes.is_set()) continue;
      const int bytes = array.word_bytes.value_or(1);
      memory.dims = {ceil_div(memory.words() * memory.word_bytes, bytes)};
      memory.widened = bytes > memory.word_bytes;
      memory.word_bytes = bytes;
      memory.word_bits = 0;
    }
  }
}

}  // namespace fsim
