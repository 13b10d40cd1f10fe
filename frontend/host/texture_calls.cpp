// The runtime's calls about CUDA arrays and textures. An array is plain device memory, row after row.
#include <algorithm>
#include <span>

#include "frontend/host/host.h"

struct cudaArray {  // NOLINT(readability-identifier-naming): CUDA's name
  char* start = nullptr;
  cudaChannelFormatDesc format{};
  cudaExtent extent{};
};

namespace fsim {
namespace {

// The memory that a texture reads.
struct Image {
  const void* start = nullptr;
  cudaChannelFormatDesc format{};
  cudaExtent extent{};
  std::size_t pitch = 0;
};
struct Bound {
  Image image;
  void* state = nullptr;
};
std::map<const textureReference*, Bound> bound;

int channels_of(const cudaChannelFormatDesc& format) {
  return static_cast<int>(
      std::ranges::count_if(std::array{format.x, format.y, format.z, format.w}, [](int bits) { return bits > 0; }));
}
std::size_t texel_bytes(const cudaChannelFormatDesc& format) { return (format.x + format.y + format.z + format.w) / 8; }
std::size_t pitch_of(const cudaArray& array) { return array.extent.width * texel_bytes(array.format); }
char* place_in(const cudaArray& array, std::size_t byte, std::size_t row) {
  return array.start + (row * pitch_of(array)) + byte;
}

cudaError_t check_format(const cudaChannelFormatDesc& format) {
  const bool sized = format.x == 32 || format.x == 16 || (format.x == 8 && format.f != cudaChannelFormatKindFloat);
  if (sized && channels_of(format) != 3 &&
      texel_bytes(format) * 8 == static_cast<std::size_t>(format.x) * channels_of(format))
    return cudaSuccess;
  return fail(cudaErrorInvalidChannelDescriptor,
              "a texel must have one, two or four equal channels of 8, 16 or 32 bits");
}

Image image_of(const cudaArray& array) { return {array.start, array.format, array.extent, pitch_of(array)}; }

// Programs that give no size mean the rest of the allocation.
Image linear_image(const void* start, const cudaChannelFormatDesc& format, std::size_t bytes) {
  const DeviceMemory::Allocation allocation = host().find(start);
  if (allocation.holds(address_of(start), 0))
    bytes = std::min<std::size_t>(bytes, allocation.start + allocation.bytes - address_of(start));
  return {start, format, {bytes / std::max<std::size_t>(texel_bytes(format), 1), 1, 1}, bytes};
}

void write_state(void* state, const Image& image, const cudaTextureDesc& modes) {
  const std::span<std::int64_t> words(static_cast<std::int64_t*>(state), __fsim_texture_word_count);
  words[__fsim_texture_start] = address_of(image.start);
  std::ranges::copy(std::array{image.extent.width, image.extent.height, image.extent.depth},
                    &words[__fsim_texture_extent]);
  words[__fsim_texture_pitch] = static_cast<std::int64_t>(image.pitch);
  words[__fsim_texture_format] = image.format.f;
  words[__fsim_texture_channels] = channels_of(image.format);
  words[__fsim_texture_channel_bytes] = image.format.x / 8;
  words[__fsim_texture_filter] = modes.filterMode;
  words[__fsim_texture_read_mode] = modes.readMode;
  words[__fsim_texture_normalized] = modes.normalizedCoords != 0 ? 1 : 0;
  std::ranges::copy(modes.addressMode, &words[__fsim_texture_addressing]);
}

cudaError_t allocate_state(void** state) { return cudaMalloc(state, __fsim_texture_word_count * sizeof(std::int64_t)); }

cudaError_t bind(std::size_t* offset, const textureReference* texture, const Image& image) {
  const std::scoped_lock lock(host().mutex);
  if (!host().textures.contains(texture))
    return fail(cudaErrorInvalidTexture, "this is not a texture reference at file scope");
  if (const cudaError_t error = check_format(image.format)) return error;
  if (offset != nullptr) *offset = 0;
  Bound& entry = bound[texture];
  entry.image = image;
  return entry.state == nullptr ? allocate_state(&entry.state) : cudaSuccess;
}

}  // namespace

// A program may set a reference's modes after it has bound it.
void publish_textures() {
  for (const auto& [texture, entry] : bound) {
    cudaTextureDesc modes{
        .filterMode = texture->filterMode, .readMode = texture->__readMode, .normalizedCoords = texture->normalized};
    std::ranges::copy(texture->addressMode, modes.addressMode);
    write_state(entry.state, entry.image, modes);
    *at_address<void*>(host().textures.at(texture)) = entry.state;
  }
}

Exports texture_exports() {
  return {
      FSIM_EXPORT(cudaMalloc3DArray),        FSIM_EXPORT(cudaFreeArray),       FSIM_EXPORT(cudaGetChannelDesc),
      FSIM_EXPORT(cudaMemcpyToArray),        FSIM_EXPORT(cudaMemcpyFromArray), FSIM_EXPORT(cudaMemcpy2DToArray),
      FSIM_EXPORT(cudaMemcpy2DFromArray),    FSIM_EXPORT(cudaMemcpy3D),        FSIM_EXPORT(cudaCreateTextureObject),
      FSIM_EXPORT(cudaDestroyTextureObject), FSIM_EXPORT(cudaBindTexture),     FSIM_EXPORT(cudaBindTexture2D),
      FSIM_EXPORT(cudaBindTextureToArray),   FSIM_EXPORT(cudaUnbindTexture),   FSIM_EXPORT(cudaGetTextureReference)};
}

extern "C" {

cudaError_t cudaMalloc3DArray(cudaArray_t* made, const cudaChannelFormatDesc* format, cudaExtent extent,
                              unsigned /*flags*/) {
  if (const cudaError_t error = check_format(*format)) return error;
  cudaArray array{nullptr,
                  *format,
                  {extent.width, std::max<std::size_t>(extent.height, 1), std::max<std::size_t>(extent.depth, 1)}};
  void* start = nullptr;
  if (const cudaError_t error = cudaMalloc(&start, pitch_of(array) * array.extent.height * array.extent.depth))
    return error;
  array.start = static_cast<char*>(start);
  *made = new cudaArray(array);
  return cudaSuccess;
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  const std::unique_ptr<cudaArray> owned(array);
  return array == nullptr ? cudaSuccess : cudaFree(array->start);
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
  *format = array->format;
  return cudaSuccess;
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, std::size_t byte, std::size_t row, const void* from, std::size_t bytes,
                              cudaMemcpyKind kind) {
  return cudaMemcpy(place_in(*to, byte, row), from, bytes, kind);
}

cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, std::size_t byte, std::size_t row, std::size_t bytes,
                                cudaMemcpyKind kind) {
  return cudaMemcpy(to, place_in(*from, byte, row), bytes, kind);
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, std::size_t byte, std::size_t row, const void* from, std::size_t pitch,
                                std::size_t bytes, std::size_t rows, cudaMemcpyKind kind) {
  return cudaMemcpy2D(place_in(*to, byte, row), pitch_of(*to), from, pitch, bytes, rows, kind);
}

cudaError_t cudaMemcpy2DFromArray(void* to, std::size_t pitch, cudaArray_const_t from, std::size_t byte,
                                  std::size_t row, std::size_t bytes, std::size_t rows, cudaMemcpyKind kind) {
  return cudaMemcpy2D(to, pitch, place_in(*from, byte, row), pitch_of(*from), bytes, rows, kind);
}

// Along x, an array counts texels and plain memory counts bytes; the extent counts texels if there is an array.
cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy) {
  const cudaArray* either = copy->srcArray != nullptr ? copy->srcArray : copy->dstArray;
  const std::size_t texel = either == nullptr ? 1 : texel_bytes(either->format);
  const auto plane = [&](const cudaArray* array, cudaPitchedPtr memory, cudaPos at, std::size_t z) {
    if (array != nullptr) memory = {array->start, pitch_of(*array), 0, array->extent.height};
    const std::size_t row = ((at.z + z) * memory.ysize) + at.y;
    return std::pair{static_cast<char*>(memory.ptr) + (row * memory.pitch) + (at.x * (array == nullptr ? 1 : texel)),
                     memory.pitch};
  };
  for (std::size_t z = 0; z < std::max<std::size_t>(copy->extent.depth, 1); ++z) {
    const auto [to, to_pitch] = plane(copy->dstArray, copy->dstPtr, copy->dstPos, z);
    const auto [from, from_pitch] = plane(copy->srcArray, copy->srcPtr, copy->srcPos, z);
    if (const cudaError_t error = cudaMemcpy2D(to, to_pitch, from, from_pitch, copy->extent.width * texel,
                                               std::max<std::size_t>(copy->extent.height, 1), copy->kind))
      return error;
  }
  return cudaSuccess;
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* made, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* modes, const cudaResourceViewDesc* /*view*/) {
  if (modes->sRGB != 0 || std::ranges::any_of(modes->borderColor, [](float colour) { return colour != 0; }))
    return fail(cudaErrorNotSupported, "fsim's textures have no sRGB, and no border colour but 0");
  const auto& [array, linear, plane] = std::tie(resource->res.array, resource->res.linear, resource->res.pitch2D);
  const Image image = resource->resType == cudaResourceTypeArray ? image_of(*array.array)
                      : resource->resType == cudaResourceTypeLinear
                          ? linear_image(linear.devPtr, linear.desc, linear.sizeInBytes)
                          : Image{plane.devPtr, plane.desc, {plane.width, plane.height, 1}, plane.pitchInBytes};
  void* state = nullptr;
  if (const cudaError_t error = check_format(image.format)) return error;
  if (const cudaError_t error = allocate_state(&state)) return error;
  write_state(state, image, *modes);
  *made = address_of(state);
  return cudaSuccess;
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
  return cudaFree(at_address(static_cast<std::int64_t>(texture)));
}

cudaError_t cudaBindTexture(std::size_t* offset, const textureReference* texture, const void* start,
                            const cudaChannelFormatDesc* format, std::size_t bytes) {
  return bind(offset, texture, linear_image(start, *format, bytes));
}

cudaError_t cudaBindTexture2D(std::size_t* offset, const textureReference* texture, const void* start,
                              const cudaChannelFormatDesc* format, std::size_t width, std::size_t height,
                              std::size_t pitch) {
  return bind(offset, texture, {start, *format, {width, height, 1}, pitch});
}

cudaError_t cudaBindTextureToArray(const textureReference* texture, cudaArray_const_t array,
                                   const cudaChannelFormatDesc* /*format*/) {
  return bind(nullptr, texture, image_of(*array));
}

cudaError_t cudaUnbindTexture(const textureReference* texture) {
  const std::scoped_lock lock(host().mutex);
  const auto entry = bound.extract(texture);
  if (!entry) return cudaSuccess;
  *at_address<void*>(host().textures.at(texture)) = nullptr;
  return cudaFree(entry.mapped().state);
}

cudaError_t cudaGetTextureReference(const textureReference** found, const void* symbol) {
  *found = static_cast<const textureReference*>(symbol);
  if (host().textures.contains(*found)) return cudaSuccess;
  const auto named = host().texture_names.find(static_cast<const char*>(symbol));
  if (named == host().texture_names.end()) return fail(cudaErrorInvalidTexture, "this is not a texture reference");
  *found = named->second;
  return cudaSuccess;
}

}  // extern "C"
}  // namespace fsim
