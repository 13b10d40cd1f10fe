// CUDA's vector types and dim3, with CUDA's alignments. Valid C and C++.
#pragma once
#define __VECTOR_TYPES_H__

#include "fsim_qualifiers.h"

// Applies a macro to the name and the element type of each family of vectors.
// clang-format off
#define __FSIM_EACH_VECTOR(apply)                         \
  apply(char, signed char)   apply(uchar, unsigned char)   \
  apply(short, short)        apply(ushort, unsigned short) \
  apply(int, int)            apply(uint, unsigned)         \
  apply(long, long)          apply(ulong, unsigned long)   \
  apply(longlong, long long) apply(ulonglong, unsigned long long) \
  apply(float, float)        apply(double, double)

#define __FSIM_VECTOR_TYPES(name, T)                                                         \
  typedef struct name##1 { T x; } name##1;                                                   \
  typedef struct __attribute__((__aligned__(2 * sizeof(T)))) name##2 { T x, y; } name##2;    \
  typedef struct name##3 { T x, y, z; } name##3;                                             \
  typedef struct __attribute__((__aligned__(sizeof(T) > 4 ? 16 : 4 * sizeof(T)))) name##4 { T x, y, z, w; } name##4;
// clang-format on
__FSIM_EACH_VECTOR(__FSIM_VECTOR_TYPES)

typedef struct dim3 {
  unsigned x, y, z;
#ifdef __cplusplus
  __FSIM_BOTH_SIDES constexpr dim3(unsigned __x = 1, unsigned __y = 1, unsigned __z = 1) : x(__x), y(__y), z(__z) {}
  __FSIM_BOTH_SIDES constexpr dim3(uint3 __v) : x(__v.x), y(__v.y), z(__v.z) {}
  __FSIM_BOTH_SIDES constexpr operator uint3() const { return {x, y, z}; }
#endif
} dim3;

#include "vector_functions.h"
