// Finds the edges of an image: a costly blur, a gradient, a histogram of it, and a threshold that keeps the top tenth.
// The kernels differ much in weight, which is what `fsim codesign` is for.
#include <cstdio>
#include <vector>

constexpr int kSide = 128;
constexpr int kTile = 16;
constexpr int kRadius = 4;
constexpr int kBins = 64;

__device__ int inside(int place) { return min(max(place, 0), kSide - 1); }

__global__ void blur(const float* image, float* smooth) {
  constexpr int kWide = kTile + 2 * kRadius;
  __shared__ float tile[kWide][kWide];
  const int left = blockIdx.x * kTile, top = blockIdx.y * kTile;
  for (int y = threadIdx.y; y < kWide; y += kTile)
    for (int x = threadIdx.x; x < kWide; x += kTile)
      tile[y][x] = image[inside(top + y - kRadius) * kSide + inside(left + x - kRadius)];
  __syncthreads();
  float sum = 0;
  for (int y = 0; y <= 2 * kRadius; ++y)
    for (int x = 0; x <= 2 * kRadius; ++x) sum += tile[threadIdx.y + y][threadIdx.x + x];
  smooth[(top + threadIdx.y) * kSide + left + threadIdx.x] = sum * (1.0f / ((2 * kRadius + 1) * (2 * kRadius + 1)));
}

// `smooth` has one more row.
__global__ void gradient(const float* smooth, float* slope) {
  const int pixel = blockIdx.x * blockDim.x + threadIdx.x;
  const float across = smooth[pixel + 1] - smooth[pixel], down = smooth[pixel + kSide] - smooth[pixel];
  slope[pixel] = sqrtf(across * across + down * down);
}

// Of one pixel in 16.
__global__ void histogram(const float* slope, int* counts) {
  atomicAdd(&counts[min(int(slope[16 * (blockIdx.x * blockDim.x + threadIdx.x)] * 4 * kBins), kBins - 1)], 1);
}

__global__ void threshold(const int* counts, float* level) {
  int bin = kBins - 1;
  for (int above = counts[bin]; bin > 0 && above < kSide * kSide / 160;) above += counts[--bin];
  *level = bin / (4.0f * kBins);
}

int main() {
  constexpr int kPixels = kSide * kSide;
  std::vector<float> pixels(kPixels);
  for (int pixel = 0; pixel < kPixels; ++pixel) pixels[pixel] = (pixel % kSide / 32 + pixel / kSide / 32) % 2;
  float *image, *smooth, *slope, *level;
  int* counts;
  cudaMalloc(&image, kPixels * sizeof(float));
  cudaMalloc(&smooth, (kPixels + kSide) * sizeof(float));
  cudaMalloc(&slope, kPixels * sizeof(float));
  cudaMalloc(&counts, kBins * sizeof(int));
  cudaMalloc(&level, sizeof(float));
  cudaMemcpy(image, pixels.data(), kPixels * sizeof(float), cudaMemcpyHostToDevice);
  cudaMemset(smooth, 0, (kPixels + kSide) * sizeof(float));
  cudaMemset(counts, 0, kBins * sizeof(int));

  blur<<<dim3(kSide / kTile, kSide / kTile), dim3(kTile, kTile)>>>(image, smooth);
  gradient<<<kPixels / 256, 256>>>(smooth, slope);
  histogram<<<kPixels / 16 / 256, 256>>>(slope, counts);
  threshold<<<1, 1>>>(counts, level);

  float found = 0;
  cudaMemcpy(&found, level, sizeof found, cudaMemcpyDeviceToHost);
  printf("An edge has a slope of %.3f or more.\n", found);
  // A step of 1 is spread over the width of the blur.
  return found > 0.1f && found < 0.12f ? 0 : 1;
}
