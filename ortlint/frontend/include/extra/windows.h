// The Windows types and calls that programs use around a model: strings, paths, libraries, errors and clocks.
#pragma once
#include <ctype.h>
#include <stdarg.h>
#include <stdint.h>

#include "sal.h"
#include "tchar.h"

#define APIENTRY
#define CALLBACK
#define WINAPI
#define CONST const
#define VOID void
#define FALSE 0
#define TRUE 1
#define MAX_PATH 260
#define INFINITE 0xffffffff
#define TEXT _T
#define UNREFERENCED_PARAMETER(value) (void)(value)
#define ZeroMemory(start, size) memset(start, 0, size)
#define ARRAYSIZE _countof
#define HIWORD(value) ((WORD)((uintptr_t)(value) >> 16))
#define LOWORD(value) ((WORD)(uintptr_t)(value))

typedef char CHAR, *LPSTR, *PSTR;
typedef const char *LPCSTR, *PCSTR;
typedef wchar_t *LPWSTR, *PWSTR, WCHAR;
typedef const wchar_t *LPCWSTR, *PCWSTR;
typedef TCHAR* LPTSTR;
typedef const TCHAR* LPCTSTR;
typedef void *HANDLE, *LPVOID, *PVOID;
typedef const void* LPCVOID;
typedef float FLOAT;
typedef uint8_t BOOLEAN, BYTE, *LPBYTE, UCHAR, UINT8;
typedef uint16_t ATOM, UINT16, USHORT, WORD;
typedef int16_t SHORT;
typedef int BOOL, INT, INT32;
typedef unsigned UINT, UINT32;
typedef long HRESULT, LONG;
typedef unsigned long COLORREF, DWORD, *LPDWORD, ULONG;
typedef int64_t INT64, INT_PTR, LONGLONG, LONG_PTR, LPARAM, LRESULT;
typedef uint64_t DWORD64, DWORD_PTR, SIZE_T, UINT64, UINT_PTR, ULONGLONG, ULONG_PTR, WPARAM;
typedef struct HINSTANCE__ *HINSTANCE, *HMODULE;
typedef struct HWND__* HWND;
typedef struct { LONGLONG QuadPart; DWORD LowPart; LONG HighPart; } LARGE_INTEGER;
typedef struct tagPOINT { LONG x, y; } POINT;
typedef struct tagRECT { LONG left, top, right, bottom; } RECT;
typedef INT_PTR (*FARPROC)(void);

#define S_OK 0L
#define S_FALSE 1L
#define E_FAIL ((HRESULT)(int32_t)0x80004005)
#define E_INVALIDARG ((HRESULT)(int32_t)0x80070057)
#define E_OUTOFMEMORY ((HRESULT)(int32_t)0x8007000e)
#define FAILED(result) ((HRESULT)(result) < 0)
#define SUCCEEDED(result) ((HRESULT)(result) >= 0)
#define ERROR_SUCCESS 0L
#define INVALID_HANDLE_VALUE ((HANDLE)-1)
#define INVALID_FILE_ATTRIBUTES ((DWORD)-1)
#define FILE_ATTRIBUTE_DIRECTORY 16
#define CP_ACP 0
#define CP_UTF8 65001
#define MB_ERR_INVALID_CHARS 8
#define MB_OK 0
#define DLL_PROCESS_DETACH 0
#define DLL_PROCESS_ATTACH 1
#define DLL_THREAD_ATTACH 2
#define DLL_THREAD_DETACH 3

#ifdef __cplusplus
extern "C" {
#endif
int MultiByteToWideChar(UINT, DWORD, LPCSTR, int, LPWSTR, int), WideCharToMultiByte(UINT, DWORD, LPCWSTR, int, LPSTR, int, LPCSTR, BOOL*);
BOOL CloseHandle(HANDLE), FreeLibrary(HMODULE), QueryPerformanceCounter(LARGE_INTEGER*), QueryPerformanceFrequency(LARGE_INTEGER*),
    SetConsoleCP(UINT), SetConsoleOutputCP(UINT);
DWORD GetCurrentProcessId(void), GetCurrentThreadId(void), GetLastError(void), GetTickCount(void), WaitForSingleObject(HANDLE, DWORD);
HANDLE GetCurrentProcess(void), GetCurrentThread(void);
FARPROC GetProcAddress(HMODULE, LPCSTR);
ULONGLONG GetTickCount64(void);
void Sleep(DWORD);
__attribute__((noreturn)) void ExitProcess(UINT);

// The form without a suffix takes text of either width, since only the build knows which it is.
#define ORTLINT_WINDOWS_TEXT(suffix, Char) \
  DWORD GetCurrentDirectory##suffix(DWORD, Char*), GetFileAttributes##suffix(const Char*), GetModuleFileName##suffix(HMODULE, Char*, DWORD); \
  HMODULE GetModuleHandle##suffix(const Char*), LoadLibrary##suffix(const Char*), LoadLibraryEx##suffix(const Char*, HANDLE, DWORD); \
  BOOL CreateDirectory##suffix(const Char*, void*), SetDllDirectory##suffix(const Char*); \
  int MessageBox##suffix(HWND, const Char*, const Char*, UINT); \
  void OutputDebugString##suffix(const Char*);
ORTLINT_WINDOWS_TEXT(A, char) ORTLINT_WINDOWS_TEXT(W, wchar_t) ORTLINT_WINDOWS_TEXT(, void)
#ifdef __cplusplus
}
#endif
