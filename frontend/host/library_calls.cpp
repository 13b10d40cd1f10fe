// The calls of the C and C++ libraries that would make one run differ from the next, or end it behind fsim's back.
#include <malloc.h>
#include <sys/time.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <random>

#include "frontend/host/host.h"

namespace fsim {
namespace {

// 2020-01-01, at midnight in Greenwich.
constexpr std::int64_t kFrozenSeconds = 1'577'836'800;
constexpr std::int64_t kThousand = 1000;

void* checked(void* memory, std::size_t bytes) {
  // A size that no machine has is the program's own mistake, or its test of the error.
  constexpr std::size_t kAbsurd = std::size_t{1} << 46;
  if (memory == nullptr && bytes > 0 && bytes < kAbsurd) host().ask({Message::Kind::OutOfMemory});
  return memory;
}

void* zeroed(std::size_t bytes) { return checked(std::calloc(1, bytes), bytes); }
void* zeroed_array(std::size_t count, std::size_t bytes) { return checked(std::calloc(count, bytes), count * bytes); }

void* zeroed_object(std::size_t bytes) {
  void* memory = zeroed(bytes);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

void* zeroed_aligned(std::size_t alignment, std::size_t bytes) {
  void* memory = checked(memalign(alignment, bytes), bytes);
  return memory == nullptr ? nullptr : std::memset(memory, 0, malloc_usable_size(memory));
}

int zeroed_posix(void** memory, std::size_t alignment, std::size_t bytes) {
  *memory = zeroed_aligned(alignment, bytes);
  return *memory == nullptr ? ENOMEM : 0;
}

void* zeroed_resize(void* old, std::size_t bytes) {
  const std::size_t before = malloc_usable_size(old);
  auto* memory = static_cast<char*>(checked(std::realloc(old, bytes), bytes));
  if (const std::size_t after = malloc_usable_size(memory); after > before)
    std::memset(memory + before, 0, after - before);
  return memory;
}

std::time_t frozen_time(std::time_t* copy) {
  if (copy != nullptr) *copy = kFrozenSeconds;
  return kFrozenSeconds;
}

std::int64_t nanoseconds() { return ((kFrozenSeconds * kThousand) + tick()) * kThousand * kThousand; }

int clock_time(clockid_t /*clock*/, timespec* now) {
  const std::int64_t time = nanoseconds();
  *now = {time / (kThousand * kThousand * kThousand), time % (kThousand * kThousand * kThousand)};
  return 0;
}

int time_of_day(timeval* now, void* /*zone*/) {
  timespec exact{};
  clock_time(CLOCK_REALTIME, &exact);
  if (now != nullptr) *now = {exact.tv_sec, exact.tv_nsec / kThousand};
  return 0;
}

std::clock_t processor_time() { return tick() * (CLOCKS_PER_SEC / kThousand); }

unsigned random_device_value(void* /*device*/) {
  static std::mt19937 numbers;
  const std::scoped_lock lock(host().mutex);
  return numbers();
}

[[noreturn]] void exit_here(int code) {
  host().status.exit_place = host().status.place;
  exit_host(code);
}

template <typename Function>
const void* entry(Function* function) {
  return reinterpret_cast<const void*>(function);
}

}  // namespace

std::int64_t tick() {
  static std::atomic<std::int64_t> reads = 0;
  host().status.read_clock = true;
  return ++reads;
}

Exports library_exports() {
  return {{"malloc", entry(zeroed)},
          {"calloc", entry(zeroed_array)},
          {"realloc", entry(zeroed_resize)},
          {"memalign", entry(zeroed_aligned)},
          {"aligned_alloc", entry(zeroed_aligned)},
          {"posix_memalign", entry(zeroed_posix)},
          {"_Znwm", entry(zeroed_object)},  // new
          {"_Znam", entry(zeroed_object)},  // new[]
          {"time", entry(frozen_time)},
          {"clock", entry(processor_time)},
          {"clock_gettime", entry(clock_time)},
          {"gettimeofday", entry(time_of_day)},
          {"_ZNSt6chrono3_V212steady_clock3nowEv", entry(nanoseconds)},
          {"_ZNSt6chrono3_V212system_clock3nowEv", entry(nanoseconds)},
          {"_ZNSt13random_device9_M_getvalEv", entry(random_device_value)},
          {"exit", entry(exit_here)}};
}

}  // namespace fsim
