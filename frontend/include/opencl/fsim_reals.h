// OpenCL's maths, common and relational built-ins, for one element. Those that come from the C library
// get their hardware cost from configs/maths.yaml.
#pragma once

#define __FSIM_FROM_C(name, parameters, arguments)                                                   \
  __attribute__((const)) __FSIM_REAL __FSIM_OWN(c_##name) parameters __asm__(#name __FSIM_C_SUFFIX); \
  __FSIM_REAL __FSIM_OWN(name) parameters { return __FSIM_OWN(c_##name) arguments; }
#define __FSIM_UNARY(name) __FSIM_FROM_C(name, (__FSIM_REAL x), (x))
#define __FSIM_BINARY(name) __FSIM_FROM_C(name, (__FSIM_REAL x, __FSIM_REAL y), (x, y))

#define __FSIM_REAL float
#define __FSIM_OWN(name) __FSIM_CL(name, float)
#define __FSIM_C_SUFFIX "f"
#define __FSIM_WORD int
#define __FSIM_DIGITS (FLT_MANT_DIG - 1)
#define __FSIM_BIAS (FLT_MAX_EXP - 1)
#include "fsim_real_functions.h"

#define __FSIM_REAL double
#define __FSIM_OWN(name) __FSIM_CL(name, double)
#define __FSIM_C_SUFFIX ""
#define __FSIM_WORD long
#define __FSIM_DIGITS (DBL_MANT_DIG - 1)
#define __FSIM_BIAS (DBL_MAX_EXP - 1)
#include "fsim_real_functions.h"

float __FSIM_CL(nan, uint)(uint code) { return as_float(0x7fc00000 | (code & 0x3fffff)); }
double __FSIM_CL(nan, ulong)(ulong code) { return as_double(0x7ff8000000000000 | (code & 0x7ffffffffffff)); }
