// CUDA's atomic functions. There is one memory and no cache, so the _block and _system forms are the plain ones.
#pragma once

#include "vector_types.h"

template <class T>
__FSIM_INLINE T __fsim_compare_and_swap(T* address, T expected, T value) {
  __atomic_compare_exchange_n(address, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
}

#define __FSIM_EACH_SCOPE(name, T, parameters, ...)               \
  __FSIM_DEVICE T name parameters { return __VA_ARGS__; }         \
  __FSIM_DEVICE T name##_block parameters { return __VA_ARGS__; } \
  __FSIM_DEVICE T name##_system parameters { return __VA_ARGS__; }
#define __FSIM_ATOMIC(name, T, ...) __FSIM_EACH_SCOPE(name, T, (T * address, T value), __VA_ARGS__)
#define __FSIM_BUILT_IN_ATOMIC(name, T, builtin) __FSIM_ATOMIC(name, T, builtin(address, value, __ATOMIC_RELAXED))
#define __FSIM_ATOMIC_CAS(T) \
  __FSIM_EACH_SCOPE(atomicCAS, T, (T * address, T expected, T value), __fsim_compare_and_swap(address, expected, value))
#define __FSIM_ORDER_AND_LOGIC_ATOMICS(T)                  \
  __FSIM_BUILT_IN_ATOMIC(atomicMin, T, __atomic_fetch_min) \
  __FSIM_BUILT_IN_ATOMIC(atomicMax, T, __atomic_fetch_max) \
  __FSIM_BUILT_IN_ATOMIC(atomicAnd, T, __atomic_fetch_and) \
  __FSIM_BUILT_IN_ATOMIC(atomicOr, T, __atomic_fetch_or)   \
  __FSIM_BUILT_IN_ATOMIC(atomicXor, T, __atomic_fetch_xor)
#define __FSIM_INTEGER_ATOMICS(T)                            \
  __FSIM_BUILT_IN_ATOMIC(atomicAdd, T, __atomic_fetch_add)   \
  __FSIM_BUILT_IN_ATOMIC(atomicSub, T, __atomic_fetch_sub)   \
  __FSIM_BUILT_IN_ATOMIC(atomicExch, T, __atomic_exchange_n) \
  __FSIM_ORDER_AND_LOGIC_ATOMICS(T)                          \
  __FSIM_ATOMIC_CAS(T)

__FSIM_INTEGER_ATOMICS(int);
__FSIM_INTEGER_ATOMICS(unsigned);
__FSIM_INTEGER_ATOMICS(unsigned long long);
__FSIM_ORDER_AND_LOGIC_ATOMICS(long long);
__FSIM_ATOMIC_CAS(unsigned short);
__FSIM_ATOMIC(atomicInc, unsigned, __nvvm_atom_inc_gen_ui(address, value));
__FSIM_ATOMIC(atomicDec, unsigned, __nvvm_atom_dec_gen_ui(address, value));
__FSIM_BUILT_IN_ATOMIC(atomicAdd, float, __atomic_fetch_add);
__FSIM_BUILT_IN_ATOMIC(atomicAdd, double, __atomic_fetch_add);
__FSIM_ATOMIC(atomicExch, float, __builtin_bit_cast(float, atomicExch((int*)address, __builtin_bit_cast(int, value))));

// As on a GPU, each element is atomic on its own.
__FSIM_ATOMIC(atomicAdd, float2, {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)});
__FSIM_ATOMIC(atomicAdd, float4,
              {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y), atomicAdd(&address->z, value.z),
               atomicAdd(&address->w, value.w)});
