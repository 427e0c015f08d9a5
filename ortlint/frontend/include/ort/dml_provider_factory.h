#pragma once
#include "onnxruntime_c_api.h"
#include "ortlint_linkage.h"

ORTLINT_C_LINKAGE OrtStatusPtr OrtSessionOptionsAppendExecutionProvider_DML(OrtSessionOptions*, int) NO_EXCEPTION;

typedef struct ID3D12CommandQueue ID3D12CommandQueue;
typedef struct ID3D12Resource ID3D12Resource;
typedef struct IDMLDevice IDMLDevice;
ORTLINT_C_LINKAGE OrtStatusPtr OrtSessionOptionsAppendExecutionProviderEx_DML(OrtSessionOptions*, IDMLDevice*, ID3D12CommandQueue*) NO_EXCEPTION;

typedef enum OrtDmlDeviceFilter { Gpu = 1, Npu, Any = -1 } OrtDmlDeviceFilter;
typedef enum OrtDmlPerformancePreference { Default, HighPerformance, MinimumPower } OrtDmlPerformancePreference;
typedef struct OrtDmlDeviceOptions { OrtDmlPerformancePreference Preference; OrtDmlDeviceFilter Filter; } OrtDmlDeviceOptions;
#ifdef __cplusplus
OrtDmlDeviceFilter operator|(OrtDmlDeviceFilter, OrtDmlDeviceFilter), operator&(OrtDmlDeviceFilter, OrtDmlDeviceFilter);
#endif

typedef struct OrtDmlApi {
  OrtStatusPtr (*CreateGPUAllocationFromD3DResource)(ID3D12Resource*, void**), (*FreeGPUAllocation)(void*),
      (*GetD3D12ResourceFromAllocation)(OrtAllocator*, void*, ID3D12Resource**),
      (*GetDMLCommandQueue)(OrtSessionOptions*, ID3D12CommandQueue**), (*GetDMLDevice)(OrtSessionOptions*, IDMLDevice**),
      (*SessionOptionsAppendExecutionProvider_DML)(OrtSessionOptions*, int),
      (*SessionOptionsAppendExecutionProvider_DML1)(OrtSessionOptions*, IDMLDevice*, ID3D12CommandQueue*),
      (*SessionOptionsAppendExecutionProvider_DML2)(OrtSessionOptions*, OrtDmlDeviceOptions*);
} OrtDmlApi;
