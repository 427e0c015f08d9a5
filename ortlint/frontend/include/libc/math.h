#pragma once
#include <features.h>

__BEGIN_DECLS
#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALF __builtin_huge_valf()
#define HUGE_VALL __builtin_huge_vall()
#undef INFINITY
#define INFINITY __builtin_inff()
#undef NAN
#define NAN __builtin_nanf("")
#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
#define FP_ILOGB0 (-__INT_MAX__ - 1)
#define FP_ILOGBNAN FP_ILOGB0
#define M_1_PI 0.3183098861837907
#define M_2_PI 0.6366197723675814
#define M_2_SQRTPI 1.1283791670955126
#define M_E 2.718281828459045
#define M_LN10 2.302585092994046
#define M_LN2 0.6931471805599453
#define M_LOG10E 0.4342944819032518
#define M_LOG2E 1.4426950408889634
#define M_PI 3.141592653589793
#define M_PI_2 1.5707963267948966
#define M_PI_4 0.7853981633974483
#define M_SQRT1_2 0.7071067811865476
#define M_SQRT2 1.4142135623730951
typedef double double_t;
typedef float float_t;

#define __ORTLINT_MATH(T, s) \
  T acos##s(T), acosh##s(T), asin##s(T), asinh##s(T), atan##s(T), atanh##s(T), cbrt##s(T), ceil##s(T), cos##s(T), cosh##s(T), \
      erf##s(T), erfc##s(T), exp##s(T), exp2##s(T), expm1##s(T), fabs##s(T), floor##s(T), lgamma##s(T), log##s(T), log10##s(T), \
      log1p##s(T), log2##s(T), logb##s(T), nearbyint##s(T), rint##s(T), round##s(T), sin##s(T), sinh##s(T), sqrt##s(T), \
      tan##s(T), tanh##s(T), tgamma##s(T), trunc##s(T); \
  T atan2##s(T, T), copysign##s(T, T), fdim##s(T, T), fmax##s(T, T), fmin##s(T, T), fmod##s(T, T), hypot##s(T, T), \
      nextafter##s(T, T), pow##s(T, T), remainder##s(T, T); \
  T fma##s(T, T, T), frexp##s(T, int*), ldexp##s(T, int), modf##s(T, T*), nan##s(const char*), nexttoward##s(T, long double), \
      remquo##s(T, T, int*), scalbln##s(T, long), scalbn##s(T, int); \
  int ilogb##s(T); \
  long lrint##s(T), lround##s(T); \
  long long llrint##s(T), llround##s(T)
__ORTLINT_MATH(float, f);
__ORTLINT_MATH(double, );
__ORTLINT_MATH(long double, l);

#ifndef __cplusplus
#define fpclassify(x) __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, x)
#define isfinite __builtin_isfinite
#define isinf __builtin_isinf
#define isnan __builtin_isnan
#define isnormal __builtin_isnormal
#define signbit __builtin_signbit
#endif
__END_DECLS
