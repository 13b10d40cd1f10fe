// Copies that the threads of a group share. The copy is made at once, and the wait is the group's barrier.
#pragma once

#include "../cooperative_groups.h"

#ifdef __CUDA__

namespace cooperative_groups {

template <class _Group, class _Tp>
__FSIM_INLINE void __copy_elements(const _Group& __group, _Tp* __to, const _Tp* __from, size_t __count) {
  for (size_t __i = __group.thread_rank(); __i < __count; __i += __group.size()) __to[__i] = __from[__i];
}

template <class _Group>
__FSIM_INLINE void memcpy_async(const _Group& __group, void* __to, const void* __from, size_t __bytes) {
  cooperative_groups::__copy_elements(__group, (char*)__to, (const char*)__from, __bytes);
}

// Whole elements where it can, since those become bursts.
template <class _Group, class _Tp, size_t _Bytes = sizeof(_Tp)>
__FSIM_INLINE void memcpy_async(const _Group& __group, _Tp* __to, const _Tp* __from, size_t __bytes) {
  const size_t __count = __bytes / _Bytes;
  const size_t __rest = (_Bytes & (_Bytes - 1)) == 0 ? __bytes & (_Bytes - 1) : __bytes % _Bytes;
  cooperative_groups::__copy_elements(__group, __to, __from, __count);
  if (__rest != 0)
    cooperative_groups::__copy_elements(__group, (char*)(__to + __count), (const char*)(__from + __count), __rest);
}

// These sizes count elements.
template <class _Group, class _Tp>
__FSIM_INLINE void memcpy_async(const _Group& __group, _Tp* __to, size_t __room, const _Tp* __from, size_t __count) {
  cooperative_groups::__copy_elements(__group, __to, __from, __count < __room ? __count : __room);
}

template <class _Group>
__FSIM_INLINE void wait(const _Group& __group) {
  __group.sync();
}
template <unsigned _Pending, class _Group>
__FSIM_INLINE void wait_prior(const _Group& __group) {
  __group.sync();
}

}  // namespace cooperative_groups

#endif
