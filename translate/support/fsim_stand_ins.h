// What the kernel uses of Vitis HLS's headers, so that it builds without them.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <utility>

#ifdef __FLT16_MAX__
typedef _Float16 half;
#endif

// Only as a mask of bytes.
template <int Bits>
struct ap_int {
  ap_int(uint64_t value) : bits(value) {}
  uint64_t bits;
};

namespace fsim {

// Memory as a port sees it. This one is the test bench's own.
struct Bus {
  virtual ~Bus() = default;
  virtual void read(uint64_t address, void* to, unsigned bytes) {
    std::memcpy(to, reinterpret_cast<const void*>(address), bytes);
  }
  // Writes the bytes whose bit is set.
  virtual void write(uint64_t address, const void* from, unsigned bytes, uint64_t mask) {
    for (unsigned at = 0; at < bytes; ++at) {
      if (mask >> at & 1) reinterpret_cast<char*>(address)[at] = static_cast<const char*>(from)[at];
    }
  }
};

struct Address {
  Bus* bus;
  uint64_t start;
};

}  // namespace fsim

namespace hls {

// It stops the test bench where the hardware would hang.
template <typename T>
class burst_maxi {
 public:
  burst_maxi(fsim::Address memory) : memory_(memory) {}
  burst_maxi(T* pointer) : memory_{&host(), reinterpret_cast<uint64_t>(pointer)} {}
  ~burst_maxi() { require(reads_.empty() && unanswered_ == 0, "a burst is left unfinished"); }

  void read_request(size_t offset, unsigned length) { reads_.emplace_back(offset, length); }
  T read() {
    T beat;
    memory_.bus->read(next(reads_), &beat, sizeof beat);
    return beat;
  }
  void write_request(size_t offset, unsigned length) {
    writes_.emplace_back(offset, length);
    ++unanswered_;
  }
  void write(const T& beat, ap_int<sizeof(T)> mask) {
    memory_.bus->write(next(writes_), &beat, sizeof beat, mask.bits);
  }
  void write_response() { require(unanswered_-- > writes_.size(), "no burst is complete, so no response can come"); }

 private:
  using Requests = std::deque<std::pair<size_t, unsigned>>;

  static fsim::Bus& host() {
    static fsim::Bus bus;
    return bus;
  }
  static void require(bool holds, const char* complaint) {
    if (holds) return;
    std::fprintf(stderr, "FAIL: %s\n", complaint);
    std::exit(1);
  }
  uint64_t next(Requests& requests) {
    require(!requests.empty(), "no burst was requested for this beat");
    const uint64_t address = memory_.start + requests.front().first++ * sizeof(T);
    if (--requests.front().second == 0) requests.pop_front();
    return address;
  }

  fsim::Address memory_;
  Requests reads_;
  Requests writes_;
  size_t unanswered_ = 0;
};

}  // namespace hls
