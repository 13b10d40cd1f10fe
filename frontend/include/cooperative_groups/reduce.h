// Reductions over a tile or a coalesced group. Every thread gets the result.
#pragma once

#include "scan.h"

#ifdef __CUDA__

namespace cooperative_groups {

// A loop, so that all the steps of the butterfly share one memory and one operator.
template <unsigned _Size, class _Parent, class _Tp, class _Operator>
__FSIM_INLINE auto reduce(const thread_block_tile<_Size, _Parent>& __tile, _Tp __value, _Operator __combine)
    -> __remove_cvref(decltype(__combine(__value, __value))) {
  __remove_cvref(decltype(__combine(__value, __value))) __total = __value;
  for (unsigned __flip = _Size / 2; __flip > 0; __flip >>= 1) {
    __total = __combine(__total, __fsim_publish(__total)[__fsim_thread_rank() ^ __flip]);
  }
  return __total;
}

template <class _Tp, class _Operator>
__FSIM_INLINE auto reduce(const coalesced_group& __group, _Tp __value, _Operator __combine)
    -> __remove_cvref(decltype(__combine(__value, __value))) {
  const __remove_cvref(decltype(__combine(__value, __value))) __own = __value;
  return __group.shfl(cooperative_groups::inclusive_scan(__group, __own, __combine), __group.size() - 1);
}

}  // namespace cooperative_groups

#endif
