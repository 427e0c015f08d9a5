// Text of the build's width, and Microsoft's additions to the C library.
#pragma once
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#if defined(UNICODE) || defined(_UNICODE)
typedef wchar_t _TCHAR, TCHAR;
#define _T(text) L"" text
#define _tcscmp wcscmp
#define _tcslen wcslen
#define _tprintf wprintf
#else
typedef char _TCHAR, TCHAR;
#define _T(text) text
#define _tcscmp strcmp
#define _tcslen strlen
#define _tprintf printf
#endif
#define _tmain main
#define _countof(array) (sizeof(array) / sizeof *(array))
#define _TRUNCATE ((size_t)-1)
#define _strdup strdup
#define _stricmp strcasecmp
#define _wcsdup wcsdup
#define _wcsicmp wcscasecmp

typedef int errno_t;
#ifdef __cplusplus
extern "C" {
#endif
// The sized calls may omit the size of an array, hence the open parameter lists.
errno_t _wfopen_s(FILE**, const wchar_t*, const wchar_t*), fopen_s(FILE**, const char*, const char*), mbstowcs_s(size_t*, wchar_t*, ...),
    memcpy_s(void*, size_t, const void*, size_t), strcat_s(char*, ...), strcpy_s(char*, ...), strncpy_s(char*, ...),
    wcscpy_s(wchar_t*, ...), wcstombs_s(size_t*, char*, ...);
int _wtoi(const wchar_t*), sprintf_s(char*, ...), swprintf_s(wchar_t*, ...);
FILE* _wfopen(const wchar_t*, const wchar_t*);
#ifdef __cplusplus
}
#endif
