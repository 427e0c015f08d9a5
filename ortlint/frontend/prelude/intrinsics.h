// Replaces <immintrin.h> for code that does not use AVX-512, whose declarations take most of that header's parse time.
#pragma once
#define __IMMINTRIN_H
#include <x86gprintrin.h>
#include <nmmintrin.h>
#include <wmmintrin.h>
#include <avxintrin.h>
#include <avx2intrin.h>
#include <bmi2intrin.h>
#include <bmiintrin.h>
#include <f16cintrin.h>
#include <fmaintrin.h>
#include <lzcntintrin.h>
