// How fsim's CUDA headers declare their functions, in CUDA sources and in the plain C and C++ files of a program.
#pragma once

#ifdef __CUDA__
#define __FSIM_BOTH_SIDES __attribute__((host, device))
#else
#define __FSIM_BOTH_SIDES
#endif

// Programs define for themselves whatever their CUDA version lacked: atomicAdd on double, min, rsqrtf, operators on
// half. A template yields to such a function instead of clashing with it, and costs little until it is called. Its
// parameter is no type, so that it is no candidate for `min<long>(a, b)`.
#define __FSIM_DEVICE \
  template <int = 0>  \
  static inline __attribute__((device))
#define __FSIM_ANYWHERE \
  template <int = 0>    \
  static inline __FSIM_BOTH_SIDES
