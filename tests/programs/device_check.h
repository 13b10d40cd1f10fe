// What the device_*.cu programs share. Each lists cases as pairs of expressions, one for the device and one that the
// host evaluates in another way, and prints PASS if all agree for all operands.
#pragma once

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef unsigned long long Word;

static int failures = 0;

static void expect(bool holds, const char* what) {
  if (!holds && ++failures <= 40) printf("wrong: %s\n", what);
}

static int verdict() {
  expect(cudaDeviceSynchronize() == cudaSuccess && cudaGetLastError() == cudaSuccess, "a launch");
  puts(failures == 0 ? "PASS" : "FAIL");
  return failures != 0;
}

template <class T>
T* managed(int count) {
  T* data;
  cudaMallocManaged(&data, count * sizeof(T));
  memset(data, 0, count * sizeof(T));
  return data;
}

static Word random_word() {
  static Word state = 88172645463325252ull;
  state ^= state << 13, state ^= state >> 7, state ^= state << 17;
  return state;
}

static double random_between(double low, double high) { return low + (high - low) * (random_word() >> 11) * 0x1p-53; }

// Results compare by their bits, except that all NaNs are one.
template <class T>
__host__ __device__ Word as_word(T value) {
  return (Word)value;
}
__host__ __device__ inline Word as_word(double value) {
  return value != value ? ~0ull : __builtin_bit_cast(Word, value);
}
__host__ __device__ inline Word as_word(float value) { return as_word((double)value); }

static void expect_same(Word got, Word wanted, const char* what, int index) {
  static const char* last = nullptr;
  if (got == wanted || what == last) return;
  last = what;
  if (++failures <= 40) printf("wrong: %s at %d is %llx, not %llx\n", what, index, got, wanted);
}

// For a list of cases, in a scope that has `results`, the operands' index `i` and their number `count`.
#define COUNT_CASE(...) +1
#define RUN_CASE(device, ...) results[i] = as_word(device), results += count;
#define CHECK_CASE(device, ...) expect_same(results[i], as_word(__VA_ARGS__), #device, i), results += count;

// Defines `name(a, b, c, count)`, which runs the cases on arrays of operands. `count` is a multiple of 64.
#define EXACT_SUITE(name, T, CASES)                                                                \
  __global__ void name##_kernel(const T* as, const T* bs, const T* cs, int count, Word* results) { \
    const int i = blockIdx.x * blockDim.x + threadIdx.x;                                           \
    const T a = as[i], b = bs[i], c = cs[i];                                                       \
    CASES(RUN_CASE)                                                                                \
  }                                                                                                \
  void name(const T* as, const T* bs, const T* cs, int count) {                                    \
    Word* const all = managed<Word>(count * (0 CASES(COUNT_CASE)));                                \
    name##_kernel<<<count / 64, 64>>>(as, bs, cs, count, all);                                     \
    cudaDeviceSynchronize();                                                                       \
    for (int i = 0; i < count; ++i) {                                                              \
      const Word* results = all;                                                                   \
      const T a = as[i], b = bs[i], c = cs[i];                                                     \
      CASES(CHECK_CASE)                                                                            \
    }                                                                                              \
  }

// Operands that begin with every pair of the special values, and go on with what `random` gives.
template <class T>
struct Operands {
  static constexpr int count = 1024;
  T *a = managed<T>(count), *b = managed<T>(count), *c = managed<T>(count);

  template <int Specials, class Random>
  Operands(const T (&special)[Specials], Random random) {
    static_assert(Specials * Specials < count * 2 / 3, "no room for random operands");
    for (int i = 0; i < count; ++i) {
      const bool paired = i < Specials * Specials;
      a[i] = paired ? special[i / Specials] : random();
      b[i] = paired ? special[i % Specials] : random();
      c[i] = paired ? special[random_word() % Specials] : random();
    }
  }
  void run(void suite(const T*, const T*, const T*, int)) const { suite(a, b, c, count); }
};
