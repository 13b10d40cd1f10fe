// A buffer of a test bench: it is read from a file, and compared with another.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iterator>
#include <vector>

namespace fsim {

struct RealField {
  size_t offset;  // in its element
  size_t bytes;
};

class Buffer {
 public:
  // Bursts are whole beats, and a guard that is not linear clips none, so reads may pass the buffer's ends.
  static constexpr size_t kMargin = 1 << 18;

  explicit Buffer(const char* file) : bytes_(padded(file)) {}

  template <typename T>
  T* at(size_t byte) {
    return reinterpret_cast<T*>(&bytes_[kMargin + byte]);
  }
  // With the margins.
  std::vector<char>& all() { return bytes_; }

  // Floats may differ by 1e-5 of their size, since atomic sums are made in another order. All else must be equal.
  bool matches(const char* file, size_t element_bytes, const std::vector<RealField>& reals = {}) const {
    std::vector<char> expected = padded(file);
    for (size_t element = kMargin; element + element_bytes + kMargin <= expected.size(); element += element_bytes) {
      for (const RealField& field : reals) {
        const size_t at = element + field.offset;
        if (is_near(real(&bytes_[at], field.bytes), real(&expected[at], field.bytes)))
          std::memcpy(&expected[at], &bytes_[at], field.bytes);
      }
    }
    if (bytes_ == expected) return true;
    const long byte = std::mismatch(bytes_.begin(), bytes_.end(), expected.begin(), expected.end()).first -
                      bytes_.begin() - long(kMargin);
    std::printf("element %ld is the first that differs from %s\n", byte / long(element_bytes), file);
    return false;
  }

 private:
  static std::vector<char> padded(const char* file) {
    std::ifstream stream(file, std::ios::binary | std::ios::ate);
    if (!stream) {
      std::fprintf(stderr, "FAIL: cannot read %s\n", file);
      std::exit(1);
    }
    const size_t size = stream.tellg();
    std::vector<char> bytes(size + 2 * kMargin);
    stream.seekg(0).read(&bytes[kMargin], size);
    return bytes;
  }

  static double real(const char* place, size_t bytes) {
    float narrow = 0;
    double wide = 0;
    std::memcpy(bytes == sizeof narrow ? static_cast<void*>(&narrow) : &wide, place, bytes);
    return bytes == sizeof narrow ? narrow : wide;
  }

  static bool is_near(double got, double wanted) {
    if (!std::isfinite(wanted)) return got == wanted || (std::isnan(got) && std::isnan(wanted));
    return std::fabs(got - wanted) <= 1e-5 * std::max(1.0, std::fabs(wanted));
  }

  std::vector<char> bytes_;
};

inline int verdict(bool passed) {
  std::puts(passed ? "PASS" : "FAIL");
  return passed ? 0 : 1;
}

}  // namespace fsim
