// CUDA's vector types and dim3, with CUDA's alignments.
#pragma once

#define __FSIM_MAKER static inline __host__ __device__
#define __FSIM_VECTORS(name, T)                                                   \
  struct name##1 { T x; };                                                        \
  struct __align__(2 * sizeof(T)) name##2 { T x, y; };                            \
  struct name##3 { T x, y, z; };                                                  \
  struct __align__(sizeof(T) > 4 ? 16 : 4 * sizeof(T)) name##4 { T x, y, z, w; }; \
  __FSIM_MAKER name##1 make_##name##1(T x) { return {x}; }                        \
  __FSIM_MAKER name##2 make_##name##2(T x, T y) { return {x, y}; }                \
  __FSIM_MAKER name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }        \
  __FSIM_MAKER name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

__FSIM_VECTORS(char, signed char)
__FSIM_VECTORS(uchar, unsigned char)
__FSIM_VECTORS(short, short)
__FSIM_VECTORS(ushort, unsigned short)
__FSIM_VECTORS(int, int)
__FSIM_VECTORS(uint, unsigned)
__FSIM_VECTORS(long, long)
__FSIM_VECTORS(ulong, unsigned long)
__FSIM_VECTORS(longlong, long long)
__FSIM_VECTORS(ulonglong, unsigned long long)
__FSIM_VECTORS(float, float)
__FSIM_VECTORS(double, double)

struct dim3 {
  unsigned x, y, z;
  __host__ __device__ constexpr dim3(unsigned vx = 1, unsigned vy = 1, unsigned vz = 1) : x(vx), y(vy), z(vz) {}
  __host__ __device__ constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  __host__ __device__ constexpr operator uint3() const { return {x, y, z}; }
};
