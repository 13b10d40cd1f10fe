// CUDA's complex numbers, for host and device. Valid C and C++.
#pragma once
#define CU_COMPLEX_H_

#include <math.h>

#include "vector_types.h"

typedef float2 cuFloatComplex;
typedef double2 cuDoubleComplex;
typedef cuFloatComplex cuComplex;

#define __FSIM_COMPLEX_FUNCTION static __inline__ __FSIM_BOTH_SIDES
#define __FSIM_COMPLEX(C, T, f)                                                                            \
  __FSIM_COMPLEX_FUNCTION C make_##C(T __real_part, T __imaginary_part) {                                  \
    return make_##T##2(__real_part, __imaginary_part);                                                     \
  }                                                                                                        \
  __FSIM_COMPLEX_FUNCTION T cuCreal##f(C __a) { return __a.x; }                                            \
  __FSIM_COMPLEX_FUNCTION T cuCimag##f(C __a) { return __a.y; }                                            \
  __FSIM_COMPLEX_FUNCTION T cuCabs##f(C __a) { return hypot##f(__a.x, __a.y); }                            \
  __FSIM_COMPLEX_FUNCTION C cuConj##f(C __a) { return make_##C(__a.x, -__a.y); }                           \
  __FSIM_COMPLEX_FUNCTION C cuCadd##f(C __a, C __b) { return make_##C(__a.x + __b.x, __a.y + __b.y); }     \
  __FSIM_COMPLEX_FUNCTION C cuCsub##f(C __a, C __b) { return make_##C(__a.x - __b.x, __a.y - __b.y); }     \
  __FSIM_COMPLEX_FUNCTION C cuCmul##f(C __a, C __b) {                                                      \
    return make_##C(__a.x * __b.x - __a.y * __b.y, __a.x * __b.y + __a.y * __b.x);                         \
  }                                                                                                        \
  __FSIM_COMPLEX_FUNCTION C cuCfma##f(C __a, C __b, C __c) { return cuCadd##f(cuCmul##f(__a, __b), __c); } \
  /* Smith's method, which squares nothing and so does not overflow early. */                              \
  __FSIM_COMPLEX_FUNCTION C cuCdiv##f(C __a, C __b) {                                                      \
    const int __flat = fabs##f(__b.x) >= fabs##f(__b.y);                                                   \
    const T __large = __flat ? __b.x : __b.y, __small = __flat ? __b.y : __b.x;                            \
    const T __first = __flat ? __a.x : __a.y, __second = __flat ? __a.y : __a.x;                           \
    const T __ratio = __small / __large, __divisor = __large + __small * __ratio;                          \
    const T __cross = (__second - __first * __ratio) / __divisor;                                          \
    return make_##C((__first + __second * __ratio) / __divisor, __flat ? __cross : -__cross);              \
  }
__FSIM_COMPLEX(cuFloatComplex, float, f)
__FSIM_COMPLEX(cuDoubleComplex, double, )

__FSIM_COMPLEX_FUNCTION cuComplex make_cuComplex(float __x, float __y) { return make_float2(__x, __y); }
__FSIM_COMPLEX_FUNCTION cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex __a) {
  return make_double2(__a.x, __a.y);
}
__FSIM_COMPLEX_FUNCTION cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex __a) {
  return make_float2((float)__a.x, (float)__a.y);
}
