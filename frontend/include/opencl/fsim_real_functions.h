// The functions of fsim_reals.h, which includes this once for each precision.
#define REAL __FSIM_REAL
#define WORD __FSIM_WORD
#define OWN __FSIM_OWN
#define BITS_OF(x) __builtin_astype(x, WORD)
#define FROM_BITS(x) __builtin_astype((WORD)(x), REAL)
#define TWO_TO(n) FROM_BITS((WORD)((n) + __FSIM_BIAS) << __FSIM_DIGITS)
#define PI ((REAL)M_PI)

// clang-format off
__FSIM_UNARY(sqrt) __FSIM_UNARY(cbrt) __FSIM_UNARY(exp) __FSIM_UNARY(exp2) __FSIM_UNARY(exp10) __FSIM_UNARY(expm1)
__FSIM_UNARY(log) __FSIM_UNARY(log2) __FSIM_UNARY(log10) __FSIM_UNARY(log1p)
__FSIM_UNARY(sin) __FSIM_UNARY(cos) __FSIM_UNARY(tan) __FSIM_UNARY(asin) __FSIM_UNARY(acos) __FSIM_UNARY(atan)
__FSIM_UNARY(sinh) __FSIM_UNARY(cosh) __FSIM_UNARY(tanh) __FSIM_UNARY(asinh) __FSIM_UNARY(acosh) __FSIM_UNARY(atanh)
__FSIM_UNARY(erf) __FSIM_UNARY(erfc) __FSIM_UNARY(lgamma) __FSIM_UNARY(tgamma)
__FSIM_UNARY(fabs) __FSIM_UNARY(floor) __FSIM_UNARY(ceil) __FSIM_UNARY(trunc) __FSIM_UNARY(round) __FSIM_UNARY(rint)
__FSIM_BINARY(pow) __FSIM_BINARY(atan2) __FSIM_BINARY(hypot) __FSIM_BINARY(fmod) __FSIM_BINARY(remainder)
__FSIM_BINARY(fmin) __FSIM_BINARY(fmax) __FSIM_BINARY(fdim) __FSIM_BINARY(copysign)
__FSIM_FROM_C(fma, (REAL x, REAL y, REAL z), (x, y, z))

REAL OWN(mad)(REAL x, REAL y, REAL z) { return x * y + z; }
// clang-format on
REAL OWN(recip)(REAL x) { return 1 / x; }
REAL OWN(divide)(REAL x, REAL y) { return x / y; }
REAL OWN(rsqrt)(REAL x) { return 1 / sqrt(x); }
REAL OWN(powr)(REAL x, REAL y) { return x < 0 ? (REAL)NAN : pow(x, y); }
REAL OWN(pown)(REAL x, int n) { return pow(x, (REAL)n); }
REAL OWN(rootn)(REAL x, int n) {
  const REAL root = pow(fabs(x), 1 / (REAL)n);
  return n & 1 ? copysign(root, x) : x < 0 || n == 0 ? (REAL)NAN : root;
}
REAL OWN(maxmag)(REAL x, REAL y) { return fabs(x) > fabs(y) ? x : fabs(y) > fabs(x) ? y : fmax(x, y); }
REAL OWN(minmag)(REAL x, REAL y) { return fabs(x) < fabs(y) ? x : fabs(y) < fabs(x) ? y : fmin(x, y); }

REAL OWN(asinpi)(REAL x) { return asin(x) * (REAL)M_1_PI; }
REAL OWN(acospi)(REAL x) { return acos(x) * (REAL)M_1_PI; }
REAL OWN(atanpi)(REAL x) { return atan(x) * (REAL)M_1_PI; }
REAL OWN(atan2pi)(REAL y, REAL x) { return atan2(y, x) * (REAL)M_1_PI; }
// Whole turns are taken off before the product with pi, which would round them.
REAL OWN(cospi)(REAL x) { return sin(((REAL)0.5 - fabs(x - 2 * rint(x * (REAL)0.5))) * PI); }
REAL OWN(sinpi)(REAL x) {
  const REAL turn = x - 2 * rint(x * (REAL)0.5);
  return sin(copysign(fmin(fabs(turn), 1 - fabs(turn)), turn) * PI);
}
REAL OWN(tanpi)(REAL x) { return tan((x - rint(x)) * PI); }
REAL OWN(sincos)(REAL x, __private REAL* cosine) {
  *cosine = cos(x);
  return sin(x);
}
REAL OWN(lgamma_r)(REAL x, __private int* sign) {
  *sign = x < 0 && fmod(floor(x), (REAL)2) != 0 ? -1 : 1;
  return lgamma(x);
}

REAL OWN(fract)(REAL x, __private REAL* whole) {
  *whole = floor(x);
  const REAL part = isinf(x) ? 0 : x - *whole;
  return part == 1 ? 1 - TWO_TO(-1 - __FSIM_DIGITS) : part;
}
REAL OWN(modf)(REAL x, __private REAL* whole) {
  *whole = trunc(x);
  return copysign(isinf(x) ? 0 : x - *whole, x);
}
// The quotient needs only its low seven bits.
REAL OWN(remquo)(REAL x, REAL y, __private int* quotient) {
  const REAL rest = remainder(x, y);
  *quotient = (int)rint((fmod(x, 128 * y) - rest) / y) % 128;
  return rest;
}
// Three factors span the whole range, from the least subnormal number to the greatest.
REAL OWN(ldexp)(REAL x, int n) {
  n = clamp(n, 9 - 3 * __FSIM_BIAS, 3 * __FSIM_BIAS - 9);
  return x * TWO_TO(n / 3) * TWO_TO(n / 3) * TWO_TO(n - n / 3 * 2);
}
int OWN(ilogb)(REAL x) {
  const int scale = isnormal(x) ? 0 : __FSIM_DIGITS;
  const int exponent = (BITS_OF(fabs(x) * TWO_TO(scale)) >> __FSIM_DIGITS) - __FSIM_BIAS - scale;
  return x == 0 ? FP_ILOGB0 : isfinite(x) ? exponent : INT_MAX;
}
REAL OWN(logb)(REAL x) { return x == 0 ? -(REAL)INFINITY : isfinite(x) ? (REAL)ilogb(x) : fabs(x); }
REAL OWN(frexp)(REAL x, __private int* exponent) {
  *exponent = x != 0 && isfinite(x) ? ilogb(x) + 1 : 0;
  return ldexp(x, -*exponent);
}
REAL OWN(nextafter)(REAL x, REAL y) {
  const REAL next = x == 0 ? copysign(FROM_BITS(1), y) : FROM_BITS(BITS_OF(x) + ((x < y) == (x > 0) ? 1 : -1));
  return isunordered(x, y) ? x + y : x == y ? y : next;
}

REAL OWN(min)(REAL x, REAL y) { return y < x ? y : x; }
REAL OWN(max)(REAL x, REAL y) { return x < y ? y : x; }
REAL OWN(clamp)(REAL x, REAL low, REAL high) { return fmin(fmax(x, low), high); }
REAL OWN(degrees)(REAL x) { return x * (REAL)(180 / M_PI); }
REAL OWN(radians)(REAL x) { return x * (REAL)(M_PI / 180); }
REAL OWN(mix)(REAL x, REAL y, REAL share) { return x + (y - x) * share; }
REAL OWN(step)(REAL edge, REAL x) { return x < edge ? (REAL)0 : (REAL)1; }
REAL OWN(smoothstep)(REAL low, REAL high, REAL x) {
  const REAL share = clamp((x - low) / (high - low), (REAL)0, (REAL)1);
  return share * share * (3 - 2 * share);
}
REAL OWN(sign)(REAL x) { return isnan(x) ? 0 : x == 0 ? x : copysign((REAL)1, x); }

int OWN(isequal)(REAL x, REAL y) { return x == y; }
int OWN(isnotequal)(REAL x, REAL y) { return x != y; }
int OWN(isgreater)(REAL x, REAL y) { return x > y; }
int OWN(isgreaterequal)(REAL x, REAL y) { return x >= y; }
int OWN(isless)(REAL x, REAL y) { return x < y; }
int OWN(islessequal)(REAL x, REAL y) { return x <= y; }
int OWN(islessgreater)(REAL x, REAL y) { return __builtin_islessgreater(x, y); }
int OWN(isunordered)(REAL x, REAL y) { return __builtin_isunordered(x, y); }
int OWN(isordered)(REAL x, REAL y) { return !isunordered(x, y); }
int OWN(isnan)(REAL x) { return x != x; }
int OWN(isinf)(REAL x) { return fabs(x) == (REAL)INFINITY; }
int OWN(isfinite)(REAL x) { return fabs(x) < (REAL)INFINITY; }
int OWN(isnormal)(REAL x) { return isfinite(x) & (fabs(x) >= TWO_TO(1 - __FSIM_BIAS)); }
int OWN(signbit)(REAL x) { return BITS_OF(x) < 0; }
REAL OWN(bitselect)(REAL x, REAL y, REAL mask) { return FROM_BITS(bitselect(BITS_OF(x), BITS_OF(y), BITS_OF(mask))); }

#undef REAL
#undef WORD
#undef OWN
#undef BITS_OF
#undef FROM_BITS
#undef TWO_TO
#undef PI
#undef __FSIM_REAL
#undef __FSIM_OWN
#undef __FSIM_C_SUFFIX
#undef __FSIM_WORD
#undef __FSIM_DIGITS
#undef __FSIM_BIAS
