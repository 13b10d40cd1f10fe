#include "frontend/device_memory.h"

#include <sys/mman.h>

#include <cstring>
#include <new>

#include "model/numeric.h"

namespace fsim {
namespace {

constexpr std::int64_t kPage = 4096;

std::int64_t whole_pages(std::int64_t bytes) { return ceil_div(bytes, kPage) * kPage; }

}  // namespace

DeviceMemory::DeviceMemory() {
  constexpr std::int64_t kWantedStart = std::int64_t{1} << 45;
  // Only addresses are reserved. A process whose address space is capped gets fewer.
  for (size_ = std::int64_t{1} << 38; size_ >= (1 << 26); size_ /= 2) {
    void* range = mmap(at_address(kWantedStart), size_, PROT_READ | PROT_WRITE,
                       MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (range == MAP_FAILED) continue;
    madvise(range, size_, MADV_DONTDUMP);
    next_ = start_ = address_of(range);
    return;
  }
  throw std::bad_alloc();
}

DeviceMemory::~DeviceMemory() { munmap(at_address(start_), size_); }

// Addresses are used again as late as can be, so that a pointer to freed memory is noticed.
std::int64_t DeviceMemory::allocate(std::int64_t bytes, Kind kind) {
  if (bytes < 0 || bytes > size_) return 0;
  const std::int64_t span = whole_pages(bytes) + (2 * kMargin);
  for (std::int64_t place : {next_, start_}) {
    for (auto next = allocations_.lower_bound(place); next != allocations_.end(); ++next) {
      if (place + span <= next->first - kMargin) break;
      place = next->first + whole_pages(next->second.bytes) + kMargin;
    }
    if (place + span > start_ + size_) continue;
    next_ = place + span;
    used_.at(static_cast<std::size_t>(kind)) += bytes;
    return allocations_.emplace(place + kMargin, Allocation{place + kMargin, bytes, kind}).first->first;
  }
  return 0;
}

void DeviceMemory::release(const Allocation& allocation) {
  const auto [start, bytes] = std::pair{allocation.start, allocation.bytes};
  if (madvise(at_address(start), whole_pages(bytes), MADV_REMOVE) != 0) std::memset(at_address(start), 0, bytes);
  used_.at(static_cast<std::size_t>(allocation.kind)) -= bytes;
  allocations_.erase(start);
}

const char* DeviceMemory::complaint(std::int64_t address) const {
  if (address >= -kMargin && address < kMargin) return "is null";
  return in_range(address) ? "points to device memory that is freed or was never allocated"
                           : "does not point to device memory";
}

DeviceMemory::Allocation* DeviceMemory::near(std::int64_t address) {
  if (!in_range(address)) return nullptr;
  auto found = allocations_.upper_bound(address + kMargin);
  if (found == allocations_.begin()) return nullptr;
  Allocation& allocation = (--found)->second;
  return address < allocation.start + allocation.bytes + kMargin ? &allocation : nullptr;
}

}  // namespace fsim
