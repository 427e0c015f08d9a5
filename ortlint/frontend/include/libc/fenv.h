#pragma once
#include <features.h>

__BEGIN_DECLS
#define FE_TONEAREST 0
#define FE_DOWNWARD 1024
#define FE_UPWARD 2048
#define FE_TOWARDZERO 3072
#define FE_INVALID 1
#define FE_DIVBYZERO 4
#define FE_OVERFLOW 8
#define FE_UNDERFLOW 16
#define FE_INEXACT 32
#define FE_ALL_EXCEPT 61
typedef struct { int __state[8]; } fenv_t;
typedef unsigned short fexcept_t;
int feclearexcept(int), fegetenv(fenv_t*), fegetround(void), feraiseexcept(int), fesetenv(const fenv_t*), fesetround(int), fetestexcept(int);
__END_DECLS
