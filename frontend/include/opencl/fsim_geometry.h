// OpenCL's geometric built-ins, which take whole vectors.
#pragma once

// SUM adds the elements of `p`.
#define __FSIM_GEOMETRY(T, V, SUM)                             \
  T __FSIM_CL(dot, V)(V x, V y) {                              \
    const V p = x * y;                                         \
    return SUM;                                                \
  }                                                            \
  T __FSIM_CL(length, V)(V x) { return sqrt(dot(x, x)); }      \
  T __FSIM_CL(distance, V)(V x, V y) { return length(x - y); } \
  V __FSIM_CL(normalize, V)(V x) {                             \
    const T size = length(x);                                  \
    return x / (size == 0 ? 1 : size);                         \
  }

#define __FSIM_GEOMETRIES(T)                                                            \
  __FSIM_GEOMETRY(T, T, p)                                                              \
  __FSIM_GEOMETRY(T, T##2, p.x + p.y)                                                   \
  __FSIM_GEOMETRY(T, T##3, p.x + p.y + p.z)                                             \
  __FSIM_GEOMETRY(T, T##4, (p.x + p.y) + (p.z + p.w))                                   \
  T##3 __fsim_cl_cross_##T##3(T##3 x, T##3 y) { return x.yzx * y.zxy - x.zxy * y.yzx; } \
  T##4 __fsim_cl_cross_##T##4(T##4 x, T##4 y) { return (T##4)(cross(x.xyz, y.xyz), 0); }

__FSIM_GEOMETRIES(float)
__FSIM_GEOMETRIES(double)
