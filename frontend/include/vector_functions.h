// make_float4 and its kin. Valid C and C++.
#pragma once
#define __VECTOR_FUNCTIONS_H__

#include "vector_types.h"

#define __FSIM_MAKER(vector, parameters, ...)                           \
  static __inline__ __FSIM_BOTH_SIDES vector make_##vector parameters { \
    vector __made = {__VA_ARGS__};                                      \
    return __made;                                                      \
  }
#define __FSIM_VECTOR_MAKERS(name, T)                         \
  __FSIM_MAKER(name##1, (T __x), __x)                         \
  __FSIM_MAKER(name##2, (T __x, T __y), __x, __y)             \
  __FSIM_MAKER(name##3, (T __x, T __y, T __z), __x, __y, __z) \
  __FSIM_MAKER(name##4, (T __x, T __y, T __z, T __w), __x, __y, __z, __w)
__FSIM_EACH_VECTOR(__FSIM_VECTOR_MAKERS)
