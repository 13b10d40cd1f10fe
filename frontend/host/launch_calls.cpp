// The runtime's calls that launch kernels, or ask about them.
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <iostream>

#include "frontend/host/host.h"

namespace fsim {
namespace {

struct Configuration {
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes;
  cudaStream_t stream;
  std::map<std::size_t, std::string> arguments;  // by offset, from cudaSetupArgument
};
thread_local std::vector<Configuration> configurations;

const Message* signature_of(const void* stub) {
  static std::map<const void*, Message> known;
  const std::scoped_lock lock(host().mutex);
  if (!host().kernels.contains(stub)) return nullptr;
  if (!known.contains(stub)) known[stub] = host().ask({Message::Kind::Signature, {}, host().kernels.at(stub)});
  return &known.at(stub);
}

cudaError_t not_a_kernel() { return fail(cudaErrorInvalidDeviceFunction, "this function is not a kernel"); }

cudaError_t not_configured() { return fail(cudaErrorMissingConfiguration, "cudaConfigureCall must come first"); }

std::optional<std::string> complaint_about(const Dim3& grid, const Dim3& block, std::size_t shared_bytes) {
  cudaDeviceProp device{};
  cudaGetDeviceProperties(&device, 0);
  if (std::ranges::count(grid, 0) > 0) return "its grid is empty";
  if (std::ranges::count(block, 0) > 0) return "its block is empty";
  const auto fits = [](const Dim3& dims, const int* most) {
    return std::equal(dims.begin(), dims.end(), most, std::less_equal());
  };
  if (!fits(block, device.maxThreadsDim) || volume(block) > device.maxThreadsPerBlock)
    return fmt::format("its block of [{}] threads is too large", fmt::join(block, ", "));
  if (!fits(grid, device.maxGridSize))
    return fmt::format("its grid of [{}] blocks is too large", fmt::join(grid, ", "));
  if (shared_bytes > std::max(device.sharedMemPerBlock, device.sharedMemPerBlockOptin))
    return fmt::format("its {} bytes of shared memory are more than gpu.sharedMemPerBlockOptin", shared_bytes);
  return std::nullopt;
}

}  // namespace

Exports launch_exports() {
  return {FSIM_EXPORT(__cudaPushCallConfiguration),
          FSIM_EXPORT(__cudaPopCallConfiguration),
          FSIM_EXPORT(cudaLaunchKernel),
          FSIM_EXPORT(cudaSetupArgument),
          FSIM_EXPORT(cudaLaunch),
          FSIM_EXPORT(cudaFuncGetAttributes),
          FSIM_EXPORT(cudaOccupancyMaxActiveBlocksPerMultiprocessor)};
}

extern "C" {

// NOLINTNEXTLINE(bugprone-reserved-identifier): Clang makes calls of it from <<< >>>
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t shared_bytes, cudaStream_t stream) {
  configurations.push_back({grid, block, shared_bytes, stream});
  return 0;
}

// NOLINTNEXTLINE(bugprone-reserved-identifier): likewise
cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, std::size_t* shared_bytes, void* stream) {
  if (configurations.empty()) return not_configured();
  const Configuration last = configurations.back();
  configurations.pop_back();
  std::tie(*grid, *block, *shared_bytes, *static_cast<cudaStream_t*>(stream)) =
      std::tie(last.grid, last.block, last.shared_bytes, last.stream);
  return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void* stub, dim3 grid, dim3 block, void** arguments, std::size_t shared_bytes,
                             cudaStream_t /*stream*/) {
  const std::scoped_lock lock(host().mutex);
  const Message* signature = signature_of(stub);
  if (signature == nullptr) return not_a_kernel();
  if (const auto complaint = complaint_about({grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, shared_bytes))
    return fail(cudaErrorInvalidConfiguration, "this launch is skipped, since " + *complaint, "launch-skipped");
  Message launch{Message::Kind::Launch,
                 {grid.x, grid.y, grid.z, block.x, block.y, block.z, static_cast<std::int64_t>(shared_bytes)},
                 host().kernels.at(stub) + '\0'};
  for (std::size_t at = 0; at < signature->text.size(); at += sizeof(std::int64_t)) {
    std::int64_t bytes = 0;
    std::memcpy(&bytes, &signature->text[at], sizeof bytes);
    launch.text.append(static_cast<const char*>(*arguments++), bytes);
  }
  // The kernel's own printf comes after what the program has printed so far, which also outlives a kernel that fails.
  std::cout.flush();
  std::fflush(stdout);
  publish_textures();
  mirror_registered_memory(true);
  host().ask(launch);
  mirror_registered_memory(false);
  return cudaSuccess;
}

cudaError_t cudaSetupArgument(const void* value, std::size_t bytes, std::size_t offset) {
  if (configurations.empty()) return not_configured();
  configurations.back().arguments[offset].assign(static_cast<const char*>(value), bytes);
  return cudaSuccess;
}

cudaError_t cudaLaunch(const void* stub) {
  if (configurations.empty()) return not_configured();
  Configuration last = std::move(configurations.back());
  configurations.pop_back();
  const Message* signature = signature_of(stub);
  if (signature == nullptr) return not_a_kernel();
  std::vector<void*> arguments;
  std::string sizes;
  for (auto& [offset, value] : last.arguments) {
    const std::size_t bytes = value.size();
    sizes.append(reinterpret_cast<const char*>(&bytes), sizeof bytes);
    arguments.push_back(value.data());
  }
  if (sizes != signature->text)
    return fail(cudaErrorInvalidValue, "this launch is skipped, since its arguments are not the kernel's",
                "launch-skipped");
  return cudaLaunchKernel(stub, last.grid, last.block, arguments.data(), last.shared_bytes, last.stream);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* found, const void* stub) {
  constexpr int kRegisters = 32;
  const Message* signature = signature_of(stub);
  if (signature == nullptr) return not_a_kernel();
  cudaDeviceProp device{};
  cudaGetDeviceProperties(&device, 0);
  const auto shared = static_cast<std::size_t>(signature->numbers[0]);
  const int version = (10 * device.major) + device.minor;
  *found = {shared,
            0,
            0,
            device.maxThreadsPerBlock,
            kRegisters,
            version,
            version,
            0,
            static_cast<int>(device.sharedMemPerBlock - shared),
            -1};
  return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* stub, int threads,
                                                          std::size_t shared_bytes) {
  cudaFuncAttributes kernel{};
  if (const cudaError_t error = cudaFuncGetAttributes(&kernel, stub)) return error;
  cudaDeviceProp device{};
  cudaGetDeviceProperties(&device, 0);
  const std::size_t by_memory =
      device.sharedMemPerMultiprocessor / std::max<std::size_t>(kernel.sharedSizeBytes + shared_bytes, 1);
  *blocks = std::min({device.maxBlocksPerMultiProcessor, device.maxThreadsPerMultiProcessor / std::max(threads, 1),
                      static_cast<int>(by_memory)});
  return cudaSuccess;
}

}  // extern "C"
}  // namespace fsim
