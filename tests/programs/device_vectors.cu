// Vector types, complex numbers and named constants.
#include <cuComplex.h>
#include <float.h>
#include <math_constants.h>

#include <complex>

#include "device_check.h"

static_assert(sizeof(char3) == 3 && alignof(uchar4) == 4 && alignof(short4) == 8 && sizeof(float3) == 12);
static_assert(alignof(float2) == 8 && alignof(int4) == 16 && sizeof(double4) == 32 && alignof(double4) == 16);
static_assert(dim3(7).y == 1 && uint3(dim3(1, 2, 3)).z == 3);

__global__ void rotate(const uchar4* in, double3* out) {
  const uchar4 v = in[threadIdx.x];
  out[threadIdx.x] = make_double3(v.y, v.z + v.w, v.x);
}

constexpr int kResults = 6;
__global__ void calculate(const cuDoubleComplex* in, cuDoubleComplex* doubles, cuComplex* floats) {
  const cuDoubleComplex a = in[threadIdx.x], b = in[threadIdx.x + 1];
  const cuComplex x = cuComplexDoubleToFloat(a), y = cuComplexDoubleToFloat(b);
  doubles += kResults * threadIdx.x, floats += kResults * threadIdx.x;
  doubles[0] = cuCadd(a, b), floats[0] = cuCaddf(x, y);
  doubles[1] = cuCsub(a, cuConj(b)), floats[1] = cuCsubf(x, cuConjf(y));
  doubles[2] = cuCmul(a, b), floats[2] = cuCmulf(x, y);
  doubles[3] = cuCdiv(a, b), floats[3] = cuCdivf(x, y);
  doubles[4] = cuCfma(a, b, a), floats[4] = cuCfmaf(x, y, x);
  doubles[5] = make_cuDoubleComplex(cuCabs(a), cuCimag(b)), floats[5] = make_cuComplex(cuCabsf(x), cuCimagf(y));
}

int main() {
  constexpr int count = 32;
  uchar4* bytes = managed<uchar4>(count);
  double3* rotated = managed<double3>(count);
  cuDoubleComplex *in = managed<cuDoubleComplex>(count + 1), *doubles = managed<cuDoubleComplex>(count * kResults);
  cuComplex* floats = managed<cuComplex>(count * kResults);
  for (int i = 0; i < count; ++i) bytes[i] = make_uchar4(i, 2 * i, 200, 255 - i);
  for (int i = 0; i <= count; ++i) in[i] = make_cuDoubleComplex(random_between(-2, 2), random_between(-2, 2));
  rotate<<<1, count>>>(bytes, rotated);
  calculate<<<1, count>>>(in, doubles, floats);
  cudaDeviceSynchronize();
  for (int i = 0; i < count; ++i) {
    expect(rotated[i].x == 2 * i && rotated[i].y == 455 - i && rotated[i].z == i, "vectors");
    typedef std::complex<double> Complex;
    const Complex a(in[i].x, in[i].y), b(in[i + 1].x, in[i + 1].y);
    const Complex wanted[kResults] = {a + b, a - conj(b), a * b, a * conj(b) / norm(b), a * b + a, {abs(a), b.imag()}};
    for (int k = 0; k < kResults; ++k) {
      const int at = i * kResults + k;
      expect(abs(Complex(doubles[at].x, doubles[at].y) - wanted[k]) < 1e-13, "double complex");
      expect(abs(Complex(floats[at].x, floats[at].y) - wanted[k]) < 1e-5, "float complex");
    }
  }
  expect(cuCdivf(make_cuComplex(2e30f, 2e30f), make_cuComplex(1e30f, 1e30f)).x == 2, "a division of large numbers");

  expect(CUDART_PI_F == acosf(-1) && CUDART_L2E == M_LOG2E && CUDART_SQRT_HALF_F == sqrtf(0.5f), "constants");
  expect(CUDART_PI_LO == sin(CUDART_PI_HI) && CUDART_MAX_NORMAL_F == FLT_MAX && isnan(CUDART_NAN_F), "more constants");
  return verdict();
}
