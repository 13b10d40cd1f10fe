// The state of a program's own process, which the runtime's calls share. fsim's process never has one.
#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "frontend/device_memory.h"
#include "frontend/host/channel.h"
#include "frontend/include/cuda_runtime_api.h"
#include "frontend/program.h"

namespace fsim {

struct Host {
  const ProgramRequest& request;
  const Limits& limits;
  Channel channel;
  HostStatus& status;
  std::map<const void*, std::string> kernels;                // the symbol of each stub
  std::map<const textureReference*, std::int64_t> textures;  // the address of each one's variable
  std::map<std::string, const textureReference*> texture_names;
  std::function<void()> finish;  // runs the program's destructors and exit handlers
  // The program may have threads, but the device serves one call at a time.
  std::recursive_mutex mutex;

  Message ask(const Message& question);
  // With a start of 0 if the address is near none.
  DeviceMemory::Allocation find(const void* address);
};

Host& host();
// Compiles and runs the host code, in a process that has just been forked.
[[noreturn]] void run_host(Host& state) noexcept;
[[noreturn]] void exit_host(int code);

// Makes the error the thread's last one, and returns it. The user is warned, since many programs never look.
cudaError_t fail(cudaError_t error, const std::string& reason, const char* id = "runtime-error");
// Milliseconds on a clock that moves only when it is read.
std::int64_t tick();

// Before a launch, and after it.
void publish_textures();
void mirror_registered_memory(bool to_device);

// The functions that the program's code is linked with, by the names that it calls them.
using Exports = std::vector<std::pair<const char*, const void*>>;
#define FSIM_EXPORT(name) {#name, reinterpret_cast<const void*>(&(name))}
Exports device_exports();
Exports launch_exports();
Exports memory_exports();
Exports texture_exports();
// These take the place of the C library's, so that runs repeat.
Exports library_exports();

}  // namespace fsim
