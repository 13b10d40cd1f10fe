// The baseline: benchmarks/matmul/kernel.cu by hand, as plain thread loops with a constant block size.
// Prints the seconds that the kernel takes, and a checksum.
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

namespace {

constexpr int kTile = 16;
using Tile = std::array<std::array<float, kTile>, kTile>;

void run_block(const float* a, const float* b, float* c, int n, int top, int left) {
  Tile as;
  Tile bs;
  Tile sum{};
  for (int start = 0; start < n; start += kTile) {
    for (int ty = 0; ty < kTile; ++ty) {
      for (int tx = 0; tx < kTile; ++tx) {
        as[ty][tx] = a[((top + ty) * n) + start + tx];
        bs[ty][tx] = b[((start + ty) * n) + left + tx];
      }
    }
    for (int ty = 0; ty < kTile; ++ty) {
      for (int tx = 0; tx < kTile; ++tx) {
        for (int k = 0; k < kTile; ++k) sum[ty][tx] += as[ty][k] * bs[k][tx];
      }
    }
  }
  for (int ty = 0; ty < kTile; ++ty) {
    for (int tx = 0; tx < kTile; ++tx) c[((top + ty) * n) + left + tx] = sum[ty][tx];
  }
}

}  // namespace

int main(int argc, char** argv) {
  const int n = argc > 1 ? std::atoi(argv[1]) : 1024;
  const std::vector<float> a(static_cast<std::size_t>(n) * n, 1);
  const std::vector<float> b(a.size(), 2);
  std::vector<float> c(a.size());
  const auto start = std::chrono::steady_clock::now();
  for (int top = 0; top < n; top += kTile) {
    for (int left = 0; left < n; left += kTile) run_block(a.data(), b.data(), c.data(), n, top, left);
  }
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  std::printf("%.6f %.0f\n", taken.count(), std::accumulate(c.begin(), c.end(), 0.0));
}
