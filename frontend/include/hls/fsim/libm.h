// The part of the C library that has no operators. It is compiled alone, and linked to an HLS design that calls it.
#include <math.h>

#include "../../fsim_float_bits.h"

#define __FSIM_INLINE static inline
#define __FSIM_BUILT_FUNCTION extern "C"
#include "../../fsim_built_maths.h"
