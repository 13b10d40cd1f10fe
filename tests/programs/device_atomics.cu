// Every atomic function, in global and in shared memory. The old values that the threads get must form one chain of
// updates, whatever its order, from the first value to the last.
#include <algorithm>
#include <vector>

#include "device_check.h"

constexpr int kThreads = 70;

// A case has the call, on `at` with the operand `x`, and the value that it leaves in place of `old`.
#define ORDER_CASES(X)                                   \
  X(atomicMin(at, x), old < x ? old : x)                 \
  X(atomicMax_block(at, x), old > x ? old : x)           \
  X(atomicAnd(at, x | 7), old&(x | 7))                   \
  X(atomicOr_system(at, x & 0x1111), old | (x & 0x1111)) \
  X(atomicXor(at, x), old ^ x)
#define INTEGER_CASES(X)       \
  ORDER_CASES(X)               \
  X(atomicAdd(at, x), old + x) \
  X(atomicSub(at, x), old - x) \
  X(atomicExch(at, x), x)      \
  SHORT_CASES(X)
#define SHORT_CASES(X) X(atomicCAS(at, 5, x), old == 5 ? x : old) X(atomicCAS_block(at, 6, x), old == 6 ? x : old)
#define UNSIGNED_CASES(X)                       \
  INTEGER_CASES(X)                              \
  X(atomicInc(at, 11), old >= 11 ? 0 : old + 1) \
  X(atomicDec(at, 3), old == 0 || old > 3 ? 3 : old - 1)
#define DOUBLE_CASES(X) X(atomicAdd(at, x), old + x) X(atomicAdd_system(at, 1), old + 1)
#define FLOAT_CASES(X) DOUBLE_CASES(X) X(atomicExch(at, x), x)

// Taken as edges from old value to new, a chain leaves each value as often as it reaches it, but for its two ends.
template <class T, class Update>
bool is_chain(T last, const T* olds, const T* operands, Update update) {
  std::vector<T> left{last}, reached{5};
  for (int i = 0; i < kThreads; ++i) left.push_back(olds[i]), reached.push_back(update(olds[i], operands[i]));
  return std::is_permutation(left.begin(), left.end(), reached.begin());
}

#define UPDATE(call, ...) olds[threadIdx.x] = call, olds += kThreads, ++at;
#define CHECK(call, ...) \
  expect(is_chain(*last++, old, operands, [](T old, T x) -> T { return __VA_ARGS__; }), #call), old += kThreads;
#define SUITE(name, Type, CASES)                                                                        \
  template <bool Shared>                                                                                \
  __global__ void name##_kernel(const Type* operands, Type* words, Type* olds) {                        \
    constexpr int cases = 0 CASES(COUNT_CASE);                                                          \
    __shared__ Type on_chip[cases];                                                                     \
    Type* at = Shared ? on_chip : words;                                                                \
    if (threadIdx.x < cases) at[threadIdx.x] = 5;                                                       \
    __syncthreads();                                                                                    \
    const Type x = operands[threadIdx.x];                                                               \
    CASES(UPDATE)                                                                                       \
    __syncthreads();                                                                                    \
    if (Shared && threadIdx.x < cases) words[threadIdx.x] = on_chip[threadIdx.x];                       \
  }                                                                                                     \
  template <bool Shared>                                                                                \
  void name() {                                                                                         \
    typedef Type T;                                                                                     \
    constexpr int cases = 0 CASES(COUNT_CASE);                                                          \
    T *operands = managed<T>(kThreads), *last = managed<T>(cases), *old = managed<T>(cases * kThreads); \
    for (int i = 0; i < kThreads; ++i) operands[i] = (T)(long)random_word();                            \
    name##_kernel<Shared><<<1, kThreads>>>(operands, last, old);                                        \
    cudaDeviceSynchronize();                                                                            \
    CASES(CHECK)                                                                                        \
  }
SUITE(ints, int, INTEGER_CASES)
SUITE(unsigneds, unsigned, UNSIGNED_CASES)
SUITE(words, Word, INTEGER_CASES)
SUITE(longs, long long, ORDER_CASES)
SUITE(shorts, unsigned short, SHORT_CASES)
SUITE(floats, float, FLOAT_CASES)
SUITE(doubles, double, DOUBLE_CASES)

template <bool Shared>
void check_all() {
  ints<Shared>(), unsigneds<Shared>(), words<Shared>(), longs<Shared>(), shorts<Shared>(), floats<Shared>(),
      doubles<Shared>();
}

__global__ void add_vectors(float2* pair, float4* four) {
  atomicAdd(pair, make_float2(1, threadIdx.x));
  atomicAdd(four, make_float4(1, 2, 3, blockIdx.x));
}

int main() {
  check_all<false>();
  check_all<true>();
  float2* pair = managed<float2>(1);
  float4* four = managed<float4>(1);
  add_vectors<<<3, 10>>>(pair, four);
  cudaDeviceSynchronize();
  expect(pair->x == 30 && pair->y == 135 && four->x == 30 && four->y == 60 && four->z == 90 && four->w == 30,
         "vectors");
  return verdict();
}
