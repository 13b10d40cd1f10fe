// Prefix scans over a tile or a coalesced group.
#pragma once

#include "fsim_operators.h"

#ifdef __CUDA__

namespace cooperative_groups {

template <class _Group, class _Tp, class _Operator = plus<_Tp>>
__FSIM_INLINE _Tp inclusive_scan(const _Group& __group, _Tp __value, _Operator __combine = {}) {
  for (unsigned __delta = 1; __delta < __group.size(); __delta <<= 1) {
    const _Tp __earlier = __group.shfl_up(__value, __delta);
    if (__group.thread_rank() >= __delta) __value = __combine(__earlier, __value);
  }
  return __value;
}

// As on a GPU, the first thread gets a zero, whatever the operator.
template <class _Group, class _Tp, class _Operator = plus<_Tp>>
__FSIM_INLINE _Tp exclusive_scan(const _Group& __group, _Tp __value, _Operator __combine = {}) {
  const _Tp __earlier = __group.shfl_up(cooperative_groups::inclusive_scan(__group, __value, __combine), 1);
  return __group.thread_rank() == 0 ? _Tp{} : __earlier;
}

}  // namespace cooperative_groups

#endif
