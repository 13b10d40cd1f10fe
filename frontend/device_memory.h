// The device memory of a whole program: one range of addresses that fsim and the program's process both see.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <numeric>

namespace fsim {

class DeviceMemory {
 public:
  static constexpr std::int64_t kMargin = 1 << 18;  // bytes that stay free on each side of an allocation
  enum class Kind : std::uint8_t { Device, Pinned, Managed, Variable };
  struct Allocation {
    std::int64_t start = 0;
    std::int64_t bytes = 0;
    Kind kind = Kind::Device;
    bool used_by_kernel = false;

    [[nodiscard]] bool holds(std::int64_t address, std::int64_t length) const {
      return address >= start && length >= 0 && length <= start + bytes - address;
    }
  };

  // Make it before the program's process is forked.
  DeviceMemory();
  DeviceMemory(const DeviceMemory&) = delete;
  DeviceMemory& operator=(const DeviceMemory&) = delete;
  ~DeviceMemory();

  // Zeroed, and far from its neighbours. Equal requests get equal addresses in every run. 0 if there is no room.
  std::int64_t allocate(std::int64_t bytes, Kind kind);
  void release(const Allocation& allocation);
  // The allocation that the address lies in or close to, as that of an array that counts from 1 does. May be null.
  Allocation* near(std::int64_t address);
  // Why an address that is near no allocation is no good; completes "the pointer ...".
  [[nodiscard]] const char* complaint(std::int64_t address) const;
  [[nodiscard]] bool in_range(std::int64_t address) const { return address >= start_ && address < start_ + size_; }
  [[nodiscard]] std::int64_t used_bytes(Kind kind) const { return used_.at(static_cast<std::size_t>(kind)); }
  [[nodiscard]] std::int64_t used_bytes() const { return std::reduce(used_.begin(), used_.end()); }
  [[nodiscard]] const std::map<std::int64_t, Allocation>& all() const { return allocations_; }

 private:
  std::int64_t start_ = 0;
  std::int64_t size_ = 0;
  std::int64_t next_ = 0;
  std::array<std::int64_t, 4> used_{};              // by kind
  std::map<std::int64_t, Allocation> allocations_;  // by start
};

template <typename T = std::uint8_t>
T* at_address(std::int64_t address) {
  return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr): addresses cross between processes
}

inline std::int64_t address_of(const void* pointer) { return reinterpret_cast<std::int64_t>(pointer); }

}  // namespace fsim
