// The runtime's calls that allocate, copy and fill memory.
#include <fmt/format.h>

#include <cstring>

#include "frontend/host/host.h"

namespace fsim {
namespace {

using Kind = DeviceMemory::Kind;

// The program's own memory, of which kernels see a copy.
struct Registered {
  std::size_t bytes = 0;
  void* mirror = nullptr;  // made when the program asks for a pointer to give to a kernel
};
std::map<char*, Registered> registered;

cudaError_t allocate(void** made, std::size_t bytes, Kind kind) {
  *made = nullptr;
  if (bytes == 0) return cudaSuccess;
  // A size that no machine has is the program's own mistake, or its test of the error.
  std::size_t room = std::size_t{1} << 39;
  std::size_t total = 0;
  if (kind == Kind::Device) cudaMemGetInfo(&room, &total);
  if (bytes > room) {
    return fail(cudaErrorMemoryAllocation, fmt::format("there is no room for {} bytes{}", bytes,
                                                       kind == Kind::Device ? " within gpu.totalGlobalMem" : ""));
  }
  *made = at_address(
      host().ask({Message::Kind::Allocate, {static_cast<std::int64_t>(bytes), static_cast<int>(kind)}}).numbers[0]);
  return cudaSuccess;
}

cudaError_t release(void* start, bool pinned) {
  if (start == nullptr || host().ask({Message::Kind::Release, {address_of(start), pinned ? 1 : 0}}).numbers[0] != 0)
    return cudaSuccess;
  return fail(cudaErrorInvalidValue,
              fmt::format("this pointer is not the start of {} memory that is in use", pinned ? "pinned" : "device"));
}

// Also counts the copy, if it may be made.
cudaError_t check_copy(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch, std::size_t bytes,
                       std::size_t rows, cudaMemcpyKind kind) {
  if (bytes > to_pitch || bytes > from_pitch) return fail(cudaErrorInvalidPitchValue, "a row is longer than its pitch");
  const auto span = [&](std::size_t pitch) { return static_cast<std::int64_t>((pitch * (rows - 1)) + bytes); };
  const Message answer = host().ask({Message::Kind::Copy,
                                     {address_of(to), span(to_pitch), address_of(from), span(from_pitch),
                                      static_cast<std::int64_t>(bytes * rows), kind}});
  return answer.text.empty() ? cudaSuccess : fail(cudaErrorInvalidValue, "nothing is written, since " + answer.text);
}

// Old programs give the variable's name instead.
DeviceMemory::Allocation find_symbol(const void* symbol) {
  constexpr std::size_t kLongestName = 256;
  DeviceMemory::Allocation found = host().find(symbol);
  if (found.start == 0 && symbol != nullptr) {
    const auto* name = static_cast<const char*>(symbol);
    found = host().find(
        at_address(host().ask({Message::Kind::NamedSymbol, {}, {name, strnlen(name, kLongestName)}}).numbers[0]));
  }
  if (found.start != 0 && found.kind == Kind::Variable) return found;
  fail(cudaErrorInvalidSymbol, "this is not a __device__ or __constant__ variable");
  return {};
}

auto registration_of(const void* address) {
  return std::ranges::find_if(registered, [&](const auto& entry) {
    return address >= entry.first && address < entry.first + entry.second.bytes;
  });
}

}  // namespace

void mirror_registered_memory(bool to_device) {
  for (const auto& [start, range] : registered) {
    if (range.mirror != nullptr)
      std::memcpy(to_device ? range.mirror : start, to_device ? start : range.mirror, range.bytes);
  }
}

Exports memory_exports() {
  return {FSIM_EXPORT(cudaMalloc),
          FSIM_EXPORT(cudaMallocHost),
          FSIM_EXPORT(cudaMallocManaged),
          FSIM_EXPORT(cudaMallocPitch),
          FSIM_EXPORT(cudaFree),
          FSIM_EXPORT(cudaFreeHost),
          FSIM_EXPORT(cudaMemGetInfo),
          FSIM_EXPORT(cudaHostRegister),
          FSIM_EXPORT(cudaHostUnregister),
          FSIM_EXPORT(cudaHostGetDevicePointer),
          FSIM_EXPORT(cudaPointerGetAttributes),
          FSIM_EXPORT(cudaGetSymbolAddress),
          FSIM_EXPORT(cudaGetSymbolSize),
          FSIM_EXPORT(cudaMemcpy2D),
          FSIM_EXPORT(cudaMemset2D),
          FSIM_EXPORT(cudaMemset3D),
          FSIM_EXPORT(cudaMemcpyToSymbol),
          FSIM_EXPORT(cudaMemcpyFromSymbol)};
}

extern "C" {

cudaError_t cudaMalloc(void** made, std::size_t bytes) { return allocate(made, bytes, Kind::Device); }
cudaError_t cudaMallocHost(void** made, std::size_t bytes) { return allocate(made, bytes, Kind::Pinned); }
cudaError_t cudaMallocManaged(void** made, std::size_t bytes, unsigned /*flags*/) {
  return allocate(made, bytes, Kind::Managed);
}
cudaError_t cudaFree(void* start) { return release(start, false); }
cudaError_t cudaFreeHost(void* start) { return release(start, true); }

cudaError_t cudaMallocPitch(void** made, std::size_t* pitch, std::size_t bytes, std::size_t rows) {
  constexpr std::size_t kRowAlignment = 512;
  *pitch = (bytes + kRowAlignment - 1) / kRowAlignment * kRowAlignment;
  return cudaMalloc(made, *pitch * rows);
}

cudaError_t cudaMemGetInfo(std::size_t* unused, std::size_t* total) {
  cudaDeviceProp device{};
  cudaGetDeviceProperties(&device, 0);
  *total = device.totalGlobalMem;
  *unused = *total - std::min<std::size_t>(host().ask({Message::Kind::Find}).numbers[3], *total);
  return cudaSuccess;
}

cudaError_t cudaHostRegister(void* start, std::size_t bytes, unsigned /*flags*/) {
  const std::scoped_lock lock(host().mutex);
  if (registration_of(start) != registered.end())
    return fail(cudaErrorHostMemoryAlreadyRegistered, "this memory is registered already");
  registered[static_cast<char*>(start)] = {bytes};
  return cudaSuccess;
}

cudaError_t cudaHostUnregister(void* start) {
  const std::scoped_lock lock(host().mutex);
  const auto range = registered.extract(static_cast<char*>(start));
  return range ? cudaFreeHost(range.mapped().mirror)
               : fail(cudaErrorHostMemoryNotRegistered, "this memory is not registered");
}

cudaError_t cudaHostGetDevicePointer(void** found, void* address, unsigned /*flags*/) {
  const std::scoped_lock lock(host().mutex);
  *found = address;
  if (host().find(address).start != 0) return cudaSuccess;
  const auto entry = registration_of(address);
  if (entry == registered.end()) return fail(cudaErrorInvalidValue, "this memory is neither pinned nor registered");
  auto& [start, range] = *entry;
  if (const cudaError_t error = range.mirror == nullptr ? cudaMallocHost(&range.mirror, range.bytes) : cudaSuccess)
    return error;
  *found = static_cast<char*>(range.mirror) + (static_cast<char*>(address) - start);
  return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* found, const void* address) {
  const std::scoped_lock lock(host().mutex);
  const DeviceMemory::Allocation allocation = host().find(address);
  void* same = at_address(address_of(address));
  if (allocation.start == 0) {
    *found = {registration_of(address) == registered.end() ? cudaMemoryTypeUnregistered : cudaMemoryTypeHost, 0,
              nullptr, same};
  } else if (allocation.kind == Kind::Pinned || allocation.kind == Kind::Managed) {
    *found = {allocation.kind == Kind::Pinned ? cudaMemoryTypeHost : cudaMemoryTypeManaged, 0, same, same};
  } else {
    *found = {cudaMemoryTypeDevice, 0, same, nullptr};
  }
  return cudaSuccess;
}

cudaError_t cudaGetSymbolAddress(void** found, const void* symbol) {
  *found = at_address(find_symbol(symbol).start);
  return *found == nullptr ? cudaErrorInvalidSymbol : cudaSuccess;
}

cudaError_t cudaGetSymbolSize(std::size_t* bytes, const void* symbol) {
  *bytes = find_symbol(symbol).bytes;
  return *bytes == 0 ? cudaErrorInvalidSymbol : cudaSuccess;
}

cudaError_t cudaMemcpy2D(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch, std::size_t bytes,
                         std::size_t rows, cudaMemcpyKind kind) {
  if (bytes == 0 || rows == 0) return cudaSuccess;
  if (from == nullptr) return fail(cudaErrorInvalidValue, "nothing is written, since the source is null");
  if (const cudaError_t error = check_copy(to, to_pitch, from, from_pitch, bytes, rows, kind)) return error;
  for (std::size_t row = 0; row < rows; ++row)
    std::memmove(static_cast<char*>(to) + (row * to_pitch), static_cast<const char*>(from) + (row * from_pitch), bytes);
  return cudaSuccess;
}

cudaError_t cudaMemset2D(void* to, std::size_t pitch, int value, std::size_t bytes, std::size_t rows) {
  if (bytes == 0 || rows == 0) return cudaSuccess;
  if (const cudaError_t error = check_copy(to, pitch, nullptr, pitch, bytes, rows, cudaMemcpyHostToDevice))
    return error;
  for (std::size_t row = 0; row < rows; ++row) std::memset(static_cast<char*>(to) + (row * pitch), value, bytes);
  return cudaSuccess;
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
  for (std::size_t plane = 0; plane < extent.depth; ++plane) {
    char* start = static_cast<char*>(to.ptr) + (plane * to.pitch * to.ysize);
    if (const cudaError_t error = cudaMemset2D(start, to.pitch, value, extent.width, extent.height)) return error;
  }
  return cudaSuccess;
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, std::size_t bytes, std::size_t offset,
                               cudaMemcpyKind kind) {
  const std::int64_t start = find_symbol(symbol).start;
  return start == 0 ? cudaErrorInvalidSymbol : cudaMemcpy(at_address(start) + offset, from, bytes, kind);
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, std::size_t bytes, std::size_t offset,
                                 cudaMemcpyKind kind) {
  const std::int64_t start = find_symbol(symbol).start;
  return start == 0 ? cudaErrorInvalidSymbol : cudaMemcpy(to, at_address(start) + offset, bytes, kind);
}

}  // extern "C"
}  // namespace fsim
