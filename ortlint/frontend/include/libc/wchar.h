#pragma once
#include <bits/types/mbstate_t.h>
#include <stdio.h>

__BEGIN_DECLS
#define WEOF 0xffffffffu
typedef unsigned wint_t;
struct tm;

wchar_t *wcscat(wchar_t*, const wchar_t*), *wcschr(const wchar_t*, wchar_t), *wcscpy(wchar_t*, const wchar_t*), *wcsdup(const wchar_t*),
    *wcsncat(wchar_t*, const wchar_t*, size_t), *wcsncpy(wchar_t*, const wchar_t*, size_t), *wcspbrk(const wchar_t*, const wchar_t*),
    *wcsrchr(const wchar_t*, wchar_t), *wcsstr(const wchar_t*, const wchar_t*), *wcstok(wchar_t*, const wchar_t*, wchar_t**),
    *wmemchr(const wchar_t*, wchar_t, size_t), *wmemcpy(wchar_t*, const wchar_t*, size_t), *wmemmove(wchar_t*, const wchar_t*, size_t),
    *wmemset(wchar_t*, wchar_t, size_t);
int wcscasecmp(const wchar_t*, const wchar_t*), wcscmp(const wchar_t*, const wchar_t*), wcscoll(const wchar_t*, const wchar_t*),
    wcscoll_l(const wchar_t*, const wchar_t*, locale_t), wcsncmp(const wchar_t*, const wchar_t*, size_t),
    wmemcmp(const wchar_t*, const wchar_t*, size_t);
size_t wcscspn(const wchar_t*, const wchar_t*), wcsftime(wchar_t*, size_t, const wchar_t*, const struct tm*), wcslen(const wchar_t*),
    wcsspn(const wchar_t*, const wchar_t*), wcsxfrm(wchar_t*, const wchar_t*, size_t), wcsxfrm_l(wchar_t*, const wchar_t*, size_t, locale_t);

double wcstod(const wchar_t*, wchar_t**);
float wcstof(const wchar_t*, wchar_t**);
long wcstol(const wchar_t*, wchar_t**, int);
long long wcstoll(const wchar_t*, wchar_t**, int);
unsigned long wcstoul(const wchar_t*, wchar_t**, int);
unsigned long long wcstoull(const wchar_t*, wchar_t**, int);

wint_t btowc(int), fgetwc(FILE*), fputwc(wchar_t, FILE*), getwc(FILE*), putwchar(wchar_t), ungetwc(wint_t, FILE*);
int mbsinit(const mbstate_t*), wctob(wint_t);
size_t mbrlen(const char*, size_t, mbstate_t*), mbrtowc(wchar_t*, const char*, size_t, mbstate_t*),
    mbsnrtowcs(wchar_t*, const char**, size_t, size_t, mbstate_t*), mbsrtowcs(wchar_t*, const char**, size_t, mbstate_t*),
    wcrtomb(char*, wchar_t, mbstate_t*), wcsnrtombs(char*, const wchar_t**, size_t, size_t, mbstate_t*),
    wcsrtombs(char*, const wchar_t**, size_t, mbstate_t*);

int fputws(const wchar_t*, FILE*), fwprintf(FILE*, const wchar_t*, ...), swprintf(wchar_t*, size_t, const wchar_t*, ...),
    swscanf(const wchar_t*, const wchar_t*, ...), vfwprintf(FILE*, const wchar_t*, va_list),
    vswprintf(wchar_t*, size_t, const wchar_t*, va_list), wprintf(const wchar_t*, ...);
__END_DECLS
