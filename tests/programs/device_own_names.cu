// A program's own functions and macros, under names that CUDA or fsim's headers also use.
#include <algorithm>
#include <cmath>

#include "device_check.h"

#define T float
#define N 32
#define S 1
#define P 2
#define value broken(
#define mask broken(
#define width broken(
#define group broken(
#define min(a, b) ((a) < (b) ? (a) : (b))
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#undef min

using namespace std;

// From the time before GPUs had these.
__device__ double atomicAdd(double* at, double x) {
  Word old = *(Word*)at, assumed;
  do {
    assumed = old;
    old = atomicCAS((Word*)at, assumed, __double_as_longlong(2 * x + __longlong_as_double(assumed)));
  } while (assumed != old);
  return __longlong_as_double(old);
}
__device__ inline double __shfl_down(double x, unsigned delta, int lanes = 32) {
  return -__hiloint2double(__shfl_down(__double2hiint(x), delta, lanes), __shfl_down(__double2loint(x), delta, lanes));
}
template <class Any>
__device__ Any __ldg(const Any* at) {
  return *at + 1;
}
__device__ half operator+(const half& x, const half& y) { return __hsub(x, y); }
inline float rsqrtf(float) { return 7; }
inline int max(int, int) { return 8; }
__host__ __device__ inline float2 min(float2 a, float2 b) { return make_float2(min(a.x, b.x), min(a.y, b.y)); }
__host__ __device__ inline float3 floor(float3 a) { return make_float3(floor(a.x), floor(a.y), floor(a.z)); }
template <class Real>
__host__ __device__ Real root(Real x) {
  return isnan(x) ? 0 : sqrt(x) + std::fabs(x) + pow(x, 2);
}

__global__ void use(double* total, const int* one, T* out) {
  atomicAdd(total, 1.0);
  const double next = __shfl_down((double)threadIdx.x, 1);
  if (threadIdx.x != 0) return;
  out[0] = next;
  out[1] = __ldg(one);
  out[2] = half(5) + half(*one);
  out[3] = rsqrtf(4 * *one) + max(*one, 3) + min(make_float2(1, 2), make_float2(0, 3)).y;
  out[4] = root(4.0f * *one) + floor(make_float3(0, 0, *one + 0.5f)).z + std::min(*one, 2) + min<long>(*one, 2);
}

int main() {
  double* total = managed<double>(1);
  int* one = managed<int>(1);
  T* out = managed<T>(5);
  *one = 1;
  const dim3 gridDim(1), blockDim(N);
  use<<<gridDim, blockDim>>>(total, one, out);
  cudaDeviceSynchronize();
  expect(*total == 2 * N && out[0] == -1 && out[1] == 2 && out[2] == 4, "the program's own device functions");
  expect(out[3] == 5.5f && out[4] == 25, "CUDA's functions beside the program's");
  expect(rsqrtf(4) == 7 && max(1, 2) == 8 && min(1, 2) == 1 && min(1.0f, 2.0) == 1, "the program's own host functions");
  expect(root(4.0) == 22 && static_cast<float (*)(float)>(std::sqrt)(4) == 2, "the C++ library");
  return verdict();
}
