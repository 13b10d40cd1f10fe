// The DRAM channel against its data sheet's arithmetic.
#include <catch2/catch.hpp>

#include "sim/dram_channel.h"

namespace fsim::test {
namespace {

// DDR3-1600K, 64 bits wide: a clock is 1250 ps, a burst 64 bytes in 4 clocks, and a page 8 KB.
constexpr Picoseconds kClock = 1250;
constexpr std::uint64_t kPage = 8192;

DramChannel ddr3() {
  return DramChannel({.rate_mts = 1600,
                      .dram = {.device_bits = 8,
                               .cl = 11,
                               .rcd = 11,
                               .rp = 11,
                               .ras = 28,
                               .rfc = 208,
                               .refi = 6240,
                               .wtr = 6,
                               .wr = 12,
                               .rrd = 5,
                               .faw = 24,
                               .banks = 8,
                               .page_bytes_per_device = 1024,
                               .burst_length = 8}});
}

}  // namespace

TEST_CASE("a row hit, a closed row and a row conflict take CL, then tRCD, then tRP more") {
  DramChannel dram = ddr3();
  const auto latency = [&](std::uint64_t address, Picoseconds clocks) {
    return (dram.access(address, 64, false, clocks * kClock).first / kClock) - clocks;
  };
  CHECK(latency(0, 0) == 11 + 11);
  CHECK(latency(64, 100) == 11);
  CHECK(latency(8 * kPage, 200) == 11 + 11 + 11);
}

TEST_CASE("a stream reaches the peak rate less refresh") {
  DramChannel dram = ddr3();
  Picoseconds end = 0;
  for (std::uint64_t address = 0; address < (16U << 20U); address += 1024)
    end = dram.access(address, 1024, false, 0).last;
  constexpr double kAtPeak = (16 << 20) / 64.0 * 4 * kClock;
  CHECK(kAtPeak / static_cast<double>(end) == Approx(1 - (208.0 / 6240)).margin(0.01));
  CHECK(dram.busy() == end - 11 * kClock);
}

TEST_CASE("a request that waits for its row holds up no other bank") {
  DramChannel dram = ddr3();
  dram.access(0, 64, false, 0);
  dram.access(kPage, 64, false, 0);
  const DataWindow conflict = dram.access(8 * kPage, 64, false, 100 * kClock);
  const DataWindow hit = dram.access(kPage + 64, 64, false, 100 * kClock);
  CHECK(conflict.first == (100 + 11 + 11 + 11) * kClock);
  CHECK(hit.first == (100 + 11 + 4) * kClock);
}

TEST_CASE("queued requests that alternate between two rows of a bank open each row once") {
  DramChannel dram = ddr3();
  constexpr std::int64_t kRequests = 64;
  Picoseconds end = 0;
  for (std::uint64_t request = 0; request < kRequests; ++request)
    end = std::max(end, dram.access((request % 2 * 8 * kPage) + (request / 2 * 64), 64, false, 0).last);
  CHECK(end >= kRequests * 4 * kClock);
  CHECK(end <= ((kRequests * 4) + 28 + 11 + 28 + 11) * kClock);
}

TEST_CASE("a small access takes a whole burst, and a read after a write waits for the bus to turn") {
  DramChannel dram = ddr3();
  dram.access(0, 64, false, 0);
  const DataWindow write = dram.access(0, 4, true, 100 * kClock);
  CHECK(write.last - write.first == 4 * kClock);
  CHECK(dram.access(64, 4, false, 100 * kClock).first - write.last == (6 + 11) * kClock);
}

}  // namespace fsim::test
