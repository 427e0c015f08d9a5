// The macros of ONNX Runtime's C API that programs use.
#pragma once
#include "../extra/sal.h"
#include "ortlint_linkage.h"

#ifndef ORT_API_VERSION
#define ORT_API_VERSION 32
#endif

#ifdef _WIN32
#define ORTCHAR_T wchar_t
#define ORT_TSTR_ON_MACRO(text) L"" text
#else
#define ORTCHAR_T char
#define ORT_TSTR_ON_MACRO(text) text
#endif
#ifndef ORT_TSTR
#define ORT_TSTR(text) ORT_TSTR_ON_MACRO(text)
#endif
#define ORT_FILE ORT_TSTR_ON_MACRO(__FILE__)

#define ORT_ALL_ARGS_NONNULL
#define ORT_API_CALL
#define ORT_EXPORT
#define ORT_MUST_USE_RESULT
#ifdef __cplusplus
#define NO_EXCEPTION noexcept
#else
#define NO_EXCEPTION
#endif

#define ORT_API(result, function, ...) result function(__VA_ARGS__) NO_EXCEPTION
#define ORT_API_STATUS(function, ...) ORT_API(OrtStatus*, function, __VA_ARGS__)
#define ORT_API_STATUS_IMPL ORT_API_STATUS
#define ORT_API_T(result, member, ...) ORT_API(result, (*member), __VA_ARGS__)
#define ORT_API2_STATUS(member, ...) ORT_API_T(OrtStatus*, member, __VA_ARGS__)
#define ORT_CLASS_RELEASE(kind) void (*Release##kind)(Ort##kind*)
#define ORT_RUNTIME_CLASS(kind) typedef struct Ort##kind Ort##kind
