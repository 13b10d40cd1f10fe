#include "frontend/launch_binding.h"

#include <algorithm>
#include <limits>

#include "frontend/include/texture_types.h"
#include "model/fold.h"

namespace fsim {
namespace {

struct Binder {
  const Kernel& kernel;
  const Origins& origins;
  const LaunchArguments& arguments;
  DeviceMemory& memory;

  [[nodiscard]] std::int64_t argument(const Origin& origin, int bytes) const {
    std::int64_t bits = 0;
    arguments.bytes.copy(reinterpret_cast<char*>(&bits), std::min(bytes, 8),
                         arguments.offsets[origin.index] + origin.offset);
    return bits;
  }

  // Null if the texture is not bound.
  [[nodiscard]] const std::int64_t* texture_state(int handle) const {
    const std::int64_t address = scalar(handle);
    const DeviceMemory::Allocation* found = memory.near(address);
    const bool good = found != nullptr && found->start == address && found->bytes == __fsim_texture_word_count * 8L;
    return good ? at_address<std::int64_t>(address) : nullptr;
  }

  // One that is not bound looks endless, so that any fetch reaches its buffer and fails there.
  [[nodiscard]] std::int64_t texture_word(int handle, int word) const {
    if (const std::int64_t* state = texture_state(handle)) return state[word];
    if (word == __fsim_texture_channels || word == __fsim_texture_channel_bytes) return 1;
    return word >= __fsim_texture_extent && word < __fsim_texture_pitch ? std::numeric_limits<int>::max() : 0;
  }

  [[nodiscard]] std::int64_t scalar(int parameter) const {
    const Origin& origin = origins.parameters[parameter];
    const int bytes = kernel.parameters[parameter].scalar.bytes;
    switch (origin.kind) {
      case Origin::Kind::Argument: return wrap(argument(origin, bytes), 8 * bytes);
      case Origin::Kind::Variable: return *at_address<std::int64_t>(arguments.variables.at(origin.symbol));
      case Origin::Kind::Address: return address(origin.index);
      default: return texture_word(origin.index, origin.offset);
    }
  }

  [[nodiscard]] std::int64_t address(ArrayId array) const {
    const Origin& origin = origins.arrays[array];
    if (origin.kind == Origin::Kind::Argument) return argument(origin, sizeof(void*));
    if (origin.kind == Origin::Kind::Variable) return arguments.variables.at(origin.symbol);
    return texture_word(origin.index, __fsim_texture_start);
  }

  [[nodiscard]] Buffer buffer(ArrayId array) const {
    const Origin& origin = origins.arrays[array];
    if (origin.kind == Origin::Kind::Own) return {};
    if (origin.kind == Origin::Kind::Texture && texture_state(origin.index) == nullptr)
      return {.fault = "is a texture that is not bound"};
    const std::int64_t pointer = address(array);
    DeviceMemory::Allocation* found = memory.near(pointer);
    if (found == nullptr) return {.fault = memory.complaint(pointer)};
    found->used_by_kernel = true;
    return {at_address(found->start), found->bytes, pointer - found->start};
  }
};

}  // namespace

Binding bind_launch(const Kernel& kernel, const Origins& origins, const LaunchArguments& arguments,
                    DeviceMemory& memory) {
  const Binder binder{kernel, origins, arguments, memory};
  Binding binding{.heap = &memory};
  for (int parameter = 0; parameter < count_of(kernel.parameters); ++parameter)
    binding.scalars.push_back(binder.scalar(parameter));
  for (ArrayId array = 0; array < count_of(kernel.arrays); ++array) binding.buffers.push_back(binder.buffer(array));
  return binding;
}

std::vector<ArrayId> find_aliases(const Kernel& kernel, const Binding& binding, const std::vector<bool>& written) {
  const bool has_heap = std::ranges::find(kernel.arrays, Array::Role::Heap, &Array::role) != kernel.arrays.end();
  std::map<const void*, std::vector<ArrayId>> by_buffer;
  for (ArrayId id = 0; id < count_of(kernel.arrays); ++id) {
    const Array& array = kernel.arrays[id];
    if (array.space == Space::Global && (binding.buffers[id].start != nullptr || array.role == Array::Role::Heap))
      by_buffer[has_heap ? nullptr : binding.buffers[id].start].push_back(id);
  }
  std::vector<ArrayId> aliases(kernel.arrays.size(), kNone);
  for (const auto& [start, arrays] : by_buffer) {
    if (std::ranges::none_of(arrays, [&](ArrayId array) { return written[array]; })) continue;
    for (const ArrayId array : std::span(arrays).subspan(1)) aliases[array] = arrays.front();
  }
  return aliases;
}

std::map<int, std::int64_t> texture_modes(const Origins& origins, const Binding& binding) {
  std::map<int, std::int64_t> modes;
  for (int parameter = 0; parameter < count_of(origins.parameters); ++parameter) {
    const Origin& origin = origins.parameters[parameter];
    if (origin.kind == Origin::Kind::Texture && origin.offset >= __fsim_texture_format)
      modes[parameter] = binding.scalars[parameter];
  }
  return modes;
}

}  // namespace fsim
