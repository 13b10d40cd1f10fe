// bfloat16, on device and host.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

typedef nv_bfloat16 Short;
typedef nv_bfloat162 Pair;
constexpr int kDigits = 8, kLargestPower = 127;
#define FROM(type, mode) __##type##2bfloat16##mode
#define TO(type_and_mode) __bfloat162##type_and_mode

#include "device_short_floats.h"

int main() {
  expect(__bfloat16_as_ushort(__float2bfloat16(-1.5f)) == 0xbfc0 && __bfloat162float(CUDART_ONE_BF16) == 1,
         "the format");
  expect(__bfloat1622float2(__floats2bfloat162_rn(1, 2)).y == 2, "pairs");
  expect((float)Short(half(2.5f)) == 2.5f && (float)half(Short(-3)) == -3, "to and from half");
  return check_short_floats();
}
