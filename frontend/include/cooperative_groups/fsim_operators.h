// The function objects that reductions and scans over a group take.
#pragma once

#include "../cooperative_groups.h"

#ifdef __CUDA__

namespace cooperative_groups {

#define __FSIM_GROUP_OPERATOR(name, result)                              \
  template <class _Tp>                                                   \
  struct name {                                                          \
    __device__ _Tp operator()(_Tp __a, _Tp __b) const { return result; } \
  }
__FSIM_GROUP_OPERATOR(plus, __a + __b);
__FSIM_GROUP_OPERATOR(less, __b < __a ? __b : __a);
__FSIM_GROUP_OPERATOR(greater, __a < __b ? __b : __a);
__FSIM_GROUP_OPERATOR(bit_and, (__a) & (__b));
__FSIM_GROUP_OPERATOR(bit_or, __a | __b);
__FSIM_GROUP_OPERATOR(bit_xor, __a ^ __b);

}  // namespace cooperative_groups

#endif
