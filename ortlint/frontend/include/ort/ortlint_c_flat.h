// Before 1.0 the C API was a set of plain functions. They are overloadable, even in C, because their forms
// changed between releases and because later programs use the same names for their own wrappers.
#pragma once
#include "ortlint_c_types.h"

#ifdef __cplusplus
#define ORTLINT_FLAT extern "C" __attribute__((overloadable))
#else
// `enable_if` keeps a wrapper with the very same parameters from counting as a redeclaration.
#define ORTLINT_FLAT __attribute__((overloadable, enable_if(1, "")))
#endif
typedef OrtMemoryInfo OrtAllocatorInfo;

ORTLINT_FLAT void OrtReleaseAllocator(OrtAllocator*), OrtReleaseAllocatorInfo(OrtAllocatorInfo*), OrtReleaseEnv(OrtEnv*),
    OrtReleaseMemoryInfo(OrtMemoryInfo*), OrtReleaseRunOptions(OrtRunOptions*), OrtReleaseSession(OrtSession*),
    OrtReleaseSessionOptions(OrtSessionOptions*), OrtReleaseStatus(OrtStatus*),
    OrtReleaseTensorTypeAndShapeInfo(OrtTensorTypeAndShapeInfo*), OrtReleaseTypeInfo(OrtTypeInfo*), OrtReleaseValue(OrtValue*);

ORTLINT_FLAT OrtStatusPtr OrtCreateStatus(OrtErrorCode, const char*);
ORTLINT_FLAT OrtErrorCode OrtGetErrorCode(const OrtStatus*);
ORTLINT_FLAT const char* OrtGetErrorMessage(const OrtStatus*);

// Sessions
ORTLINT_FLAT OrtStatusPtr OrtCreateEnv(OrtLoggingLevel, const char*, OrtEnv**), OrtInitialize(OrtLoggingLevel, const char*, OrtEnv**),
    OrtCreateEnvWithCustomLogger(OrtLoggingFunction, void*, OrtLoggingLevel, const char*, OrtEnv**),
    OrtCreateSessionOptions(OrtSessionOptions**), OrtCloneSessionOptions(const OrtSessionOptions*, OrtSessionOptions**),
    OrtDisableCpuMemArena(OrtSessionOptions*), OrtDisableMemPattern(OrtSessionOptions*), OrtDisableProfiling(OrtSessionOptions*),
    OrtEnableCpuMemArena(OrtSessionOptions*), OrtEnableMemPattern(OrtSessionOptions*), OrtEnableProfiling(OrtSessionOptions*, OrtlintPath),
    OrtSetSessionGraphOptimizationLevel(OrtSessionOptions*, int), OrtSetSessionLogId(OrtSessionOptions*, const char*),
    OrtSetSessionLogVerbosityLevel(OrtSessionOptions*, int), OrtSetSessionThreadPoolSize(OrtSessionOptions*, int),
    OrtCreateSession(const OrtEnv*, OrtlintPath, const OrtSessionOptions*, OrtSession**),
    OrtCreateSessionFromArray(const OrtEnv*, const void*, size_t, const OrtSessionOptions*, OrtSession**),
    OrtSessionGetInputCount(const OrtSession*, size_t*), OrtSessionGetOutputCount(const OrtSession*, size_t*),
    OrtSessionGetInputName(const OrtSession*, size_t, OrtAllocator*, char**),
    OrtSessionGetOutputName(const OrtSession*, size_t, OrtAllocator*, char**),
    OrtSessionGetInputTypeInfo(const OrtSession*, size_t, OrtTypeInfo**), OrtSessionGetOutputTypeInfo(const OrtSession*, size_t, OrtTypeInfo**),
    OrtAddCustomOpDomain(OrtSessionOptions*, OrtCustomOpDomain*), OrtCreateCustomOpDomain(const char*, OrtCustomOpDomain**),
    OrtCustomOpDomain_Add(OrtCustomOpDomain*, const OrtCustomOp*), OrtCreateRunOptions(OrtRunOptions**),
    OrtRun(OrtSession*, const OrtRunOptions*, OrtlintStrings, const OrtValue* const*, size_t, OrtlintStrings, size_t, OrtValue**);

// Memory
ORTLINT_FLAT OrtStatusPtr OrtAllocatorAlloc(OrtAllocator*, size_t, void**), OrtAllocatorFree(OrtAllocator*, void*),
    OrtAllocatorGetInfo(const OrtAllocator*, const OrtAllocatorInfo**), OrtCreateDefaultAllocator(OrtAllocator**),
    OrtGetAllocatorWithDefaultOptions(OrtAllocator**),
    OrtCreateAllocatorInfo(const char*, OrtAllocatorType, int, OrtMemType, OrtAllocatorInfo**),
    OrtCreateCpuAllocatorInfo(OrtAllocatorType, OrtMemType, OrtAllocatorInfo**),
    OrtCreateCpuMemoryInfo(OrtAllocatorType, OrtMemType, OrtMemoryInfo**);

// Values. A shape was an array of size_t at first, and of int64_t later.
ORTLINT_FLAT OrtStatusPtr OrtCreateTensorAsOrtValue(OrtAllocator*, const void*, size_t, ONNXTensorElementDataType, OrtValue**),
    OrtCreateTensorWithDataAsOrtValue(const OrtAllocatorInfo*, void*, size_t, const void*, size_t, ONNXTensorElementDataType, OrtValue**),
    OrtCreateValue(const OrtValue* const*, size_t, ONNXType, OrtValue**), OrtFillStringTensor(OrtValue*, OrtlintStrings, size_t),
    OrtGetStringTensorContent(const OrtValue*, void*, size_t, size_t*, size_t), OrtGetStringTensorDataLength(const OrtValue*, size_t*),
    OrtGetTensorMutableData(OrtValue*, void**), OrtGetTensorShapeAndType(const OrtValue*, OrtTensorTypeAndShapeInfo**),
    OrtGetTensorTypeAndShape(const OrtValue*, OrtTensorTypeAndShapeInfo**), OrtGetTypeInfo(const OrtValue*, OrtTypeInfo**),
    OrtGetValue(const OrtValue*, int, OrtAllocator*, OrtValue**), OrtGetValueCount(const OrtValue*, size_t*), OrtIsTensor(const OrtValue*, int*),
    OrtCastTypeInfoToTensorInfo(const OrtTypeInfo*, const OrtTensorTypeAndShapeInfo**),
    OrtGetDimensions(const OrtTensorTypeAndShapeInfo*, int64_t*, size_t), OrtGetDimensionsCount(const OrtTensorTypeAndShapeInfo*, size_t*),
    OrtGetTensorElementType(const OrtTensorTypeAndShapeInfo*, ONNXTensorElementDataType*),
    OrtGetTensorShapeElementCount(const OrtTensorTypeAndShapeInfo*, size_t*);

// Up to 0.4 these return their result.
ORTLINT_FLAT OrtSessionOptions *OrtCloneSessionOptions(const OrtSessionOptions*), *OrtCreateSessionOptions(void);
ORTLINT_FLAT OrtRunOptions* OrtCreateRunOptions(void);
ORTLINT_FLAT void* OrtAllocatorAlloc(OrtAllocator*, size_t);
ORTLINT_FLAT const OrtAllocatorInfo* OrtAllocatorGetInfo(const OrtAllocator*);
ORTLINT_FLAT const OrtTensorTypeAndShapeInfo* OrtCastTypeInfoToTensorInfo(const OrtTypeInfo*);
ORTLINT_FLAT ONNXTensorElementDataType OrtGetTensorElementType(const OrtTensorTypeAndShapeInfo*);
ORTLINT_FLAT size_t OrtGetNumOfDimensions(const OrtTensorTypeAndShapeInfo*), OrtGetTensorShapeElementCount(const OrtTensorTypeAndShapeInfo*);
ORTLINT_FLAT int OrtIsTensor(const OrtValue*);
