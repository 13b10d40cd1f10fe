// Division by a size that is fixed for a simulation.
#pragma once

#include <bit>
#include <cstdint>

namespace fsim {

// A burst is divided by several sizes on its way. Nearly all are powers of two, for which a shift is much faster.
class Divisor {
 public:
  explicit Divisor(std::int64_t size)
      : size_(size), shift_(std::has_single_bit(size_) ? std::countr_zero(size_) : kNoShift) {}

  [[nodiscard]] std::int64_t size() const { return static_cast<std::int64_t>(size_); }
  [[nodiscard]] std::int64_t quotient(std::uint64_t number) const {
    return static_cast<std::int64_t>(shift_ == kNoShift ? number / size_ : number >> shift_);
  }
  [[nodiscard]] std::int64_t remainder(std::uint64_t number) const {
    return static_cast<std::int64_t>(shift_ == kNoShift ? number % size_ : number & (size_ - 1));
  }
  // How many aligned units of this size a range of bytes touches.
  [[nodiscard]] std::int64_t units(std::uint64_t address, std::int64_t bytes) const {
    return quotient(remainder(address) + bytes + size_ - 1);
  }

 private:
  static constexpr int kNoShift = -1;

  std::uint64_t size_;
  int shift_;
};

}  // namespace fsim
