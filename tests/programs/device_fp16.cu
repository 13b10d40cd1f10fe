// Half precision, on device and host.
#include <cuda_fp16.h>

typedef half Short;
typedef half2 Pair;
constexpr int kDigits = 11, kLargestPower = 15;
#define FROM(type, mode) __##type##2half##mode
#define TO(type_and_mode) __half2##type_and_mode

#include "device_short_floats.h"

int main() {
  expect(__half_as_ushort(__float2half(-1.5f)) == 0xbe00 && __half2float(CUDART_MAX_NORMAL_FP16) == 65504,
         "the format");
  expect(__half22float2(__floats2half2_rn(1, 2)).y == 2 && __half2_raw(__float2half2_rn(1)).x == 0x3c00, "pairs");
  return check_short_floats();
}
