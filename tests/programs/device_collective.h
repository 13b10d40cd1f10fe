// Suites of cases in which the threads of a block work together, for blocks of several shapes.
#pragma once

#include "device_check.h"

// What a case's host expression knows of the block. Threads are named by their ranks.
struct Block {
  const int* values;
  int size;

  // Combines the values of the threads that are `chosen`, in order.
  template <class Chosen, class Step>
  long fold(Chosen chosen, long total, Step step) const {
    for (int u = 0; u < size; ++u) total = chosen(u) ? step(total, u) : total;
    return total;
  }
};
// In these, `u` is the other thread.
#define FOLD(chosen, first, step) \
  block.fold([&](int u) { return chosen; }, first, [&](long total, int u) { return step; })
#define COUNT(chosen) FOLD(chosen, 0, total + 1)
#define SUM(chosen) FOLD(chosen, 0, total + V(u))
#define V(thread) block.values[thread]

// Defines `name(shape)`. Thread `t` has the value `v`, and takes part if `guard` holds. `setup` is the device's alone.
#define COLLECTIVE_SUITE(name, guard, setup, CASES)                                     \
  __global__ void name##_kernel(const int* values, int count, Word* results) {          \
    const int t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;  \
    const int i = blockIdx.x * blockDim.x * blockDim.y * blockDim.z + t, v = values[i]; \
    if (guard) {                                                                        \
      setup;                                                                            \
      CASES(RUN_CASE)                                                                   \
    }                                                                                   \
  }                                                                                     \
  void name(dim3 shape) {                                                               \
    const int size = shape.x * shape.y * shape.z, count = 3 * size;                     \
    int* const values = managed<int>(count);                                            \
    for (int i = 0; i < count; ++i) values[i] = (int)(random_word() % 200) - 100;       \
    Word* const all = managed<Word>(count * (0 CASES(COUNT_CASE)));                     \
    name##_kernel<<<3, shape>>>(values, count, all);                                    \
    cudaDeviceSynchronize();                                                            \
    for (int i = 0; i < count; ++i) {                                                   \
      const int t = i % size, v = values[i];                                            \
      const Block block{values + i - t, size};                                          \
      const Word* results = all;                                                        \
      if (guard) {                                                                      \
        CASES(CHECK_CASE)                                                               \
      }                                                                                 \
    }                                                                                   \
  }
