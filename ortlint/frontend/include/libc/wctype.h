#pragma once
#include <sys/types.h>

__BEGIN_DECLS
typedef unsigned wint_t;
typedef unsigned long wctype_t;
typedef const int* wctrans_t;
#define __ORTLINT_WIDE(Result, name) Result name(wint_t), name##_l(wint_t, locale_t);
__ORTLINT_WIDE(int, iswalnum) __ORTLINT_WIDE(int, iswalpha) __ORTLINT_WIDE(int, iswblank) __ORTLINT_WIDE(int, iswcntrl)
__ORTLINT_WIDE(int, iswdigit) __ORTLINT_WIDE(int, iswgraph) __ORTLINT_WIDE(int, iswlower) __ORTLINT_WIDE(int, iswprint)
__ORTLINT_WIDE(int, iswpunct) __ORTLINT_WIDE(int, iswspace) __ORTLINT_WIDE(int, iswupper) __ORTLINT_WIDE(int, iswxdigit)
__ORTLINT_WIDE(wint_t, towlower) __ORTLINT_WIDE(wint_t, towupper)
int iswctype(wint_t, wctype_t), iswctype_l(wint_t, wctype_t, locale_t);
wctype_t wctype(const char*);
__END_DECLS
