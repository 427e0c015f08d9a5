// ONNX Runtime's C function tables, grouped by subject. They are parsed and never called, so their layout is free.
#pragma once
#include "onnxruntime_ep_c_api.h"
#include "ortlint_c_flat.h"
#include "ortlint_c_types.h"

struct OrtApiBase {
  const OrtApi* (*GetApi)(uint32_t);
  const char* (*GetVersionString)(void);
};
ORTLINT_C_LINKAGE const OrtApiBase* OrtGetApiBase(void) NO_EXCEPTION;

ORTLINT_C_LINKAGE OrtStatusPtr OrtSessionOptionsAppendExecutionProvider_CUDA(OrtSessionOptions*, int) NO_EXCEPTION,
    OrtSessionOptionsAppendExecutionProvider_Dnnl(OrtSessionOptions*, int) NO_EXCEPTION,
    OrtSessionOptionsAppendExecutionProvider_MIGraphX(OrtSessionOptions*, int) NO_EXCEPTION,
    OrtSessionOptionsAppendExecutionProvider_ROCM(OrtSessionOptions*, int) NO_EXCEPTION,
    OrtSessionOptionsAppendExecutionProvider_Tensorrt(OrtSessionOptions*, int) NO_EXCEPTION;

#define ORTLINT_PROVIDER_OPTIONS(provider, Options)                                                  \
  OrtStatusPtr (*Create##provider##ProviderOptions)(Options**),                                      \
      (*Update##provider##ProviderOptions)(Options*, OrtlintStrings, OrtlintStrings, size_t),        \
      (*Get##provider##ProviderOptionsAsString)(const Options*, OrtAllocator*, char**);              \
  void (*Release##provider##ProviderOptions)(Options*)

struct OrtApi {
  // Releasing
  void (*ReleaseAllocator)(OrtAllocator*), (*ReleaseArenaCfg)(OrtArenaCfg*), (*ReleaseCustomOpDomain)(OrtCustomOpDomain*),
      (*ReleaseDeviceEpIncompatibilityDetails)(OrtDeviceEpIncompatibilityDetails*), (*ReleaseEnv)(OrtEnv*),
      (*ReleaseExternalInitializerInfo)(OrtExternalInitializerInfo*), (*ReleaseGraph)(OrtGraph*),
      (*ReleaseIoBinding)(OrtIoBinding*), (*ReleaseKernelInfo)(OrtKernelInfo*), (*ReleaseKeyValuePairs)(OrtKeyValuePairs*),
      (*ReleaseLoraAdapter)(OrtLoraAdapter*), (*ReleaseMapTypeInfo)(OrtMapTypeInfo*), (*ReleaseMemoryInfo)(OrtMemoryInfo*),
      (*ReleaseModel)(OrtModel*), (*ReleaseModelMetadata)(OrtModelMetadata*), (*ReleaseNode)(OrtNode*), (*ReleaseOp)(OrtOp*),
      (*ReleaseOpAttr)(OrtOpAttr*), (*ReleasePrepackedWeightsContainer)(OrtPrepackedWeightsContainer*),
      (*ReleaseRunOptions)(OrtRunOptions*), (*ReleaseSequenceTypeInfo)(OrtSequenceTypeInfo*), (*ReleaseSession)(OrtSession*),
      (*ReleaseSessionOptions)(OrtSessionOptions*), (*ReleaseStatus)(OrtStatus*), (*ReleaseSyncStream)(OrtSyncStream*),
      (*ReleaseTensorTypeAndShapeInfo)(OrtTensorTypeAndShapeInfo*), (*ReleaseThreadingOptions)(OrtThreadingOptions*),
      (*ReleaseTypeInfo)(OrtTypeInfo*), (*ReleaseValue)(OrtValue*), (*ReleaseValueInfo)(OrtValueInfo*);

  // Statuses, the build and the other tables
  OrtStatusPtr (*CreateStatus)(OrtErrorCode, const char*), (*GetAvailableProviders)(char***, int*),
      (*ReleaseAvailableProviders)(char**, int), (*GetExecutionProviderApi)(const char*, uint32_t, const void**);
  OrtErrorCode (*GetErrorCode)(const OrtStatus*);
  const char *(*GetErrorMessage)(const OrtStatus*), *(*GetBuildInfoString)(void);
  const OrtCompileApi* (*GetCompileApi)(void);
  const OrtEpApi* (*GetEpApi)(void);
  const OrtInteropApi* (*GetInteropApi)(void);
  const OrtModelEditorApi* (*GetModelEditorApi)(void);
  const OrtModelPackageApi* (*GetModelPackageApi)(void);
  OrtExperimentalFnPtr (*GetExperimentalFunction)(const char*);
  const OrtTrainingApi* (*GetTrainingApi)(uint32_t);

  // Environments and their threads
  OrtStatusPtr (*SetPerSessionThreadPoolCallbacks)(OrtEnv*, const OrtThreadPoolCallbacksConfig*),
      (*CreateEnv)(OrtLoggingLevel, const char*, OrtEnv**),
      (*CreateEnvWithCustomLogger)(OrtLoggingFunction, void*, OrtLoggingLevel, const char*, OrtEnv**),
      (*CreateEnvWithCustomLoggerAndGlobalThreadPools)(OrtLoggingFunction, void*, OrtLoggingLevel, const char*,
                                                       const OrtThreadingOptions*, OrtEnv**),
      (*CreateEnvWithGlobalThreadPools)(OrtLoggingLevel, const char*, const OrtThreadingOptions*, OrtEnv**),
      (*CreateEnvWithOptions)(const OrtEnvCreationOptions*, OrtEnv**),
      (*DisableTelemetryEvents)(const OrtEnv*), (*EnableTelemetryEvents)(const OrtEnv*),
      (*SetLanguageProjection)(const OrtEnv*, OrtLanguageProjection), (*UpdateEnvWithCustomLogLevel)(OrtEnv*, OrtLoggingLevel),
      (*CreateThreadingOptions)(OrtThreadingOptions**), (*SetGlobalDenormalAsZero)(OrtThreadingOptions*),
      (*SetGlobalCustomCreateThreadFn)(OrtThreadingOptions*, OrtCustomCreateThreadFn),
      (*SetGlobalCustomJoinThreadFn)(OrtThreadingOptions*, OrtCustomJoinThreadFn),
      (*SetGlobalCustomThreadCreationOptions)(OrtThreadingOptions*, void*),
      (*SetGlobalInterOpNumThreads)(OrtThreadingOptions*, int), (*SetGlobalIntraOpNumThreads)(OrtThreadingOptions*, int),
      (*SetGlobalIntraOpThreadAffinity)(OrtThreadingOptions*, const char*), (*SetGlobalSpinControl)(OrtThreadingOptions*, int);

  // Allocators
  OrtStatusPtr (*AllocatorAlloc)(OrtAllocator*, size_t, void**), (*AllocatorFree)(OrtAllocator*, void*),
      (*AllocatorGetInfo)(const OrtAllocator*, const OrtMemoryInfo**),
      (*AllocatorGetStats)(const OrtAllocator*, OrtKeyValuePairs**), (*GetAllocatorWithDefaultOptions)(OrtAllocator**),
      (*CreateAllocator)(const OrtSession*, const OrtMemoryInfo*, OrtAllocator**),
      (*CreateAndRegisterAllocator)(OrtEnv*, const OrtMemoryInfo*, const OrtArenaCfg*),
      (*CreateAndRegisterAllocatorV2)(OrtEnv*, const char*, const OrtMemoryInfo*, const OrtArenaCfg*, OrtlintStrings,
                                      OrtlintStrings, size_t),
      (*RegisterAllocator)(OrtEnv*, OrtAllocator*), (*UnregisterAllocator)(OrtEnv*, const OrtMemoryInfo*),
      (*CreateSharedAllocator)(OrtEnv*, const OrtEpDevice*, OrtDeviceMemoryType, OrtAllocatorType, const OrtKeyValuePairs*,
                               OrtAllocator**),
      (*GetSharedAllocator)(OrtEnv*, const OrtMemoryInfo*, OrtAllocator**),
      (*ReleaseSharedAllocator)(OrtEnv*, const OrtEpDevice*, OrtDeviceMemoryType),
      (*CreateArenaCfg)(size_t, int, int, int, OrtArenaCfg**),
      (*CreateArenaCfgV2)(OrtlintStrings, const size_t*, size_t, OrtArenaCfg**);

  // Memory descriptions
  OrtStatusPtr (*CreateCpuMemoryInfo)(OrtAllocatorType, OrtMemType, OrtMemoryInfo**),
      (*CreateMemoryInfo)(const char*, OrtAllocatorType, int, OrtMemType, OrtMemoryInfo**),
      (*CreateMemoryInfo_V2)(const char*, OrtMemoryInfoDeviceType, uint32_t, int32_t, OrtDeviceMemoryType, size_t,
                             OrtAllocatorType, OrtMemoryInfo**),
      (*CompareMemoryInfo)(const OrtMemoryInfo*, const OrtMemoryInfo*, int*), (*MemoryInfoGetId)(const OrtMemoryInfo*, int*),
      (*MemoryInfoGetMemType)(const OrtMemoryInfo*, OrtMemType*), (*MemoryInfoGetName)(const OrtMemoryInfo*, const char**),
      (*MemoryInfoGetType)(const OrtMemoryInfo*, OrtAllocatorType*);
  OrtDeviceMemoryType (*MemoryInfoGetDeviceMemType)(const OrtMemoryInfo*);
  void (*MemoryInfoGetDeviceType)(const OrtMemoryInfo*, OrtMemoryInfoDeviceType*);
  uint32_t (*MemoryInfoGetVendorId)(const OrtMemoryInfo*);

  // Session options
  OrtStatusPtr (*CreateSessionOptions)(OrtSessionOptions**), (*CloneSessionOptions)(const OrtSessionOptions*, OrtSessionOptions**),
      (*AddExternalInitializers)(OrtSessionOptions*, OrtlintStrings, const OrtValue* const*, size_t),
      (*AddExternalInitializersFromFilesInMemory)(OrtSessionOptions*, const void*, char* const*, const size_t*, size_t),
      (*AddFreeDimensionOverride)(OrtSessionOptions*, const char*, int64_t),
      (*AddFreeDimensionOverrideByName)(OrtSessionOptions*, const char*, int64_t),
      (*SessionOptionsSetEpContextDataReadFunc)(OrtSessionOptions*, OrtReadNamedBufferFunc, void*),
      (*SessionOptionsSetWeightlessSourceModelBuffer)(OrtSessionOptions*, const void*, size_t),
      (*AddInitializer)(OrtSessionOptions*, const char*, const OrtValue*),
      (*AddSessionConfigEntry)(OrtSessionOptions*, const char*, const char*),
      (*GetSessionConfigEntry)(const OrtSessionOptions*, const char*, char*, size_t*),
      (*GetSessionOptionsConfigEntries)(const OrtSessionOptions*, OrtKeyValuePairs**),
      (*HasSessionConfigEntry)(const OrtSessionOptions*, const char*, int*),
      (*DisableCpuMemArena)(OrtSessionOptions*), (*DisableMemPattern)(OrtSessionOptions*),
      (*DisablePerSessionThreads)(OrtSessionOptions*), (*DisableProfiling)(OrtSessionOptions*),
      (*EnableCpuMemArena)(OrtSessionOptions*), (*EnableMemPattern)(OrtSessionOptions*),
      (*EnableProfiling)(OrtSessionOptions*, OrtlintPath), (*GetMemPatternEnabled)(const OrtSessionOptions*, int*),
      (*GetSessionExecutionMode)(const OrtSessionOptions*, ExecutionMode*),
      (*SessionOptionsSetCustomCreateThreadFn)(OrtSessionOptions*, OrtCustomCreateThreadFn),
      (*SessionOptionsSetCustomJoinThreadFn)(OrtSessionOptions*, OrtCustomJoinThreadFn),
      (*SessionOptionsSetCustomThreadCreationOptions)(OrtSessionOptions*, void*),
      (*SessionOptionsSetLoadCancellationFlag)(OrtSessionOptions*, bool), (*SetDeterministicCompute)(OrtSessionOptions*, bool),
      (*SetInterOpNumThreads)(OrtSessionOptions*, int), (*SetIntraOpNumThreads)(OrtSessionOptions*, int),
      (*SetOptimizedModelFilePath)(OrtSessionOptions*, OrtlintPath), (*SetSessionExecutionMode)(OrtSessionOptions*, ExecutionMode),
      (*SetSessionGraphOptimizationLevel)(OrtSessionOptions*, GraphOptimizationLevel),
      (*SetSessionLogId)(OrtSessionOptions*, const char*), (*SetSessionLogSeverityLevel)(OrtSessionOptions*, int),
      (*SetSessionLogVerbosityLevel)(OrtSessionOptions*, int),
      (*SetUserLoggingFunction)(OrtSessionOptions*, OrtLoggingFunction, void*);

  // Execution providers
  ORTLINT_PROVIDER_OPTIONS(CANN, OrtCANNProviderOptions);
  ORTLINT_PROVIDER_OPTIONS(CUDA, OrtCUDAProviderOptionsV2);
  ORTLINT_PROVIDER_OPTIONS(Dnnl, OrtDnnlProviderOptions);
  ORTLINT_PROVIDER_OPTIONS(ROCM, OrtROCMProviderOptions);
  ORTLINT_PROVIDER_OPTIONS(TensorRT, OrtTensorRTProviderOptionsV2);
  OrtStatusPtr (*GetCUDAProviderOptionsByName)(const OrtCUDAProviderOptionsV2*, const char*, void**),
      (*GetTensorRTProviderOptionsByName)(const OrtTensorRTProviderOptionsV2*, const char*, void**),
      (*UpdateCUDAProviderOptionsWithValue)(OrtCUDAProviderOptionsV2*, const char*, void*),
      (*UpdateTensorRTProviderOptionsWithValue)(OrtTensorRTProviderOptionsV2*, const char*, void*),
      (*SessionOptionsAppendExecutionProvider)(OrtSessionOptions*, const char*, OrtlintStrings, OrtlintStrings, size_t),
      (*SessionOptionsAppendExecutionProvider_CANN)(OrtSessionOptions*, const OrtCANNProviderOptions*),
      (*SessionOptionsAppendExecutionProvider_CUDA)(OrtSessionOptions*, const OrtCUDAProviderOptions*),
      (*SessionOptionsAppendExecutionProvider_CUDA_V2)(OrtSessionOptions*, const OrtCUDAProviderOptionsV2*),
      (*SessionOptionsAppendExecutionProvider_Dnnl)(OrtSessionOptions*, const OrtDnnlProviderOptions*),
      (*SessionOptionsAppendExecutionProvider_MIGraphX)(OrtSessionOptions*, const OrtMIGraphXProviderOptions*),
      (*SessionOptionsAppendExecutionProvider_OpenVINO)(OrtSessionOptions*, const OrtOpenVINOProviderOptions*),
      (*SessionOptionsAppendExecutionProvider_OpenVINO_V2)(OrtSessionOptions*, OrtlintStrings, OrtlintStrings, size_t),
      (*SessionOptionsAppendExecutionProvider_ROCM)(OrtSessionOptions*, const OrtROCMProviderOptions*),
      (*SessionOptionsAppendExecutionProvider_TensorRT)(OrtSessionOptions*, const OrtTensorRTProviderOptions*),
      (*SessionOptionsAppendExecutionProvider_TensorRT_V2)(OrtSessionOptions*, const OrtTensorRTProviderOptionsV2*),
      (*SessionOptionsAppendExecutionProvider_V2)(OrtSessionOptions*, OrtEnv*, const OrtEpDevice* const*, size_t,
                                                  OrtlintStrings, OrtlintStrings, size_t),
      (*SessionOptionsAppendExecutionProvider_VitisAI)(OrtSessionOptions*, OrtlintStrings, OrtlintStrings, size_t),
      (*SessionOptionsSetEpSelectionPolicy)(OrtSessionOptions*, OrtExecutionProviderDevicePolicy),
      (*SessionOptionsSetEpSelectionPolicyDelegate)(OrtSessionOptions*, EpSelectionDelegate, void*),
      (*RegisterExecutionProviderLibrary)(OrtEnv*, const char*, OrtlintPath),
      (*UnregisterExecutionProviderLibrary)(OrtEnv*, const char*),
      (*SetEpDynamicOptions)(OrtSession*, OrtlintStrings, OrtlintStrings, size_t),
      (*Session_GetEpGraphAssignmentInfo)(const OrtSession*, const OrtEpAssignedSubgraph* const**, size_t*),
      (*EpAssignedNode_GetDomain)(const OrtEpAssignedNode*, const char**),
      (*EpAssignedNode_GetName)(const OrtEpAssignedNode*, const char**),
      (*EpAssignedNode_GetOperatorType)(const OrtEpAssignedNode*, const char**),
      (*EpAssignedSubgraph_GetEpName)(const OrtEpAssignedSubgraph*, const char**),
      (*EpAssignedSubgraph_GetNodes)(const OrtEpAssignedSubgraph*, const OrtEpAssignedNode* const**, size_t*);

  // Devices and streams
  OrtStatusPtr (*GetCurrentGpuDeviceId)(int*), (*SetCurrentGpuDeviceId)(int),
      (*GetEpDevices)(const OrtEnv*, const OrtEpDevice* const**, size_t*),
      (*GetHardwareDevices)(const OrtEnv*, const OrtHardwareDevice**, size_t), (*GetNumHardwareDevices)(const OrtEnv*, size_t*),
      (*GetHardwareDeviceEpIncompatibilityDetails)(const OrtEnv*, const char*, const OrtHardwareDevice*,
                                                   OrtDeviceEpIncompatibilityDetails**),
      (*DeviceEpIncompatibilityDetails_GetErrorCode)(const OrtDeviceEpIncompatibilityDetails*, int32_t*),
      (*DeviceEpIncompatibilityDetails_GetNotes)(const OrtDeviceEpIncompatibilityDetails*, const char**),
      (*DeviceEpIncompatibilityDetails_GetReasonsBitmask)(const OrtDeviceEpIncompatibilityDetails*, uint32_t*),
      (*GetCompatibilityInfoFromModel)(OrtlintPath, const char*, OrtAllocator*, char**),
      (*GetCompatibilityInfoFromModelBytes)(const void*, size_t, const char*, OrtAllocator*, char**),
      (*GetModelCompatibilityForEpDevices)(const OrtEpDevice* const*, size_t, const char*, OrtCompiledModelCompatibility*),
      (*CreateSyncStreamForEpDevice)(const OrtEpDevice*, const OrtKeyValuePairs*, OrtSyncStream**),
      (*CopyTensors)(const OrtEnv*, const OrtValue* const*, OrtValue* const*, OrtSyncStream*, size_t);
  const char *(*EpDevice_EpName)(const OrtEpDevice*), *(*EpDevice_EpVendor)(const OrtEpDevice*),
      *(*HardwareDevice_Vendor)(const OrtHardwareDevice*);
  const OrtKeyValuePairs *(*EpDevice_EpMetadata)(const OrtEpDevice*), *(*EpDevice_EpOptions)(const OrtEpDevice*),
      *(*HardwareDevice_Metadata)(const OrtHardwareDevice*);
  const OrtHardwareDevice* (*EpDevice_Device)(const OrtEpDevice*);
  const OrtMemoryInfo* (*EpDevice_MemoryInfo)(const OrtEpDevice*, OrtDeviceMemoryType);
  uint32_t (*HardwareDevice_DeviceId)(const OrtHardwareDevice*), (*HardwareDevice_VendorId)(const OrtHardwareDevice*);
  OrtHardwareDeviceType (*HardwareDevice_Type)(const OrtHardwareDevice*);
  void* (*SyncStream_GetHandle)(OrtSyncStream*);

  // Key-value lists
  void (*CreateKeyValuePairs)(OrtKeyValuePairs**), (*AddKeyValuePair)(OrtKeyValuePairs*, const char*, const char*),
      (*GetKeyValuePairs)(const OrtKeyValuePairs*, OrtlintStrings*, OrtlintStrings*, size_t*),
      (*RemoveKeyValuePair)(OrtKeyValuePairs*, const char*);
  const char* (*GetKeyValue)(const OrtKeyValuePairs*, const char*);

  // Sessions
  OrtStatusPtr (*CreateSession)(const OrtEnv*, OrtlintPath, const OrtSessionOptions*, OrtSession**),
      (*CreateSessionFromArray)(const OrtEnv*, const void*, size_t, const OrtSessionOptions*, OrtSession**),
      (*CreateSessionFromArrayWithPrepackedWeightsContainer)(const OrtEnv*, const void*, size_t, const OrtSessionOptions*,
                                                             OrtPrepackedWeightsContainer*, OrtSession**),
      (*CreateSessionWithPrepackedWeightsContainer)(const OrtEnv*, OrtlintPath, const OrtSessionOptions*,
                                                    OrtPrepackedWeightsContainer*, OrtSession**),
      (*CreatePrepackedWeightsContainer)(OrtPrepackedWeightsContainer**),
      (*SessionGetInputCount)(const OrtSession*, size_t*), (*SessionGetOutputCount)(const OrtSession*, size_t*),
      (*SessionGetOverridableInitializerCount)(const OrtSession*, size_t*),
      (*SessionGetInputName)(const OrtSession*, size_t, OrtAllocator*, char**),
      (*SessionGetOutputName)(const OrtSession*, size_t, OrtAllocator*, char**),
      (*SessionGetOverridableInitializerName)(const OrtSession*, size_t, OrtAllocator*, char**),
      (*SessionGetInputTypeInfo)(const OrtSession*, size_t, OrtTypeInfo**),
      (*SessionGetOutputTypeInfo)(const OrtSession*, size_t, OrtTypeInfo**),
      (*SessionGetOverridableInitializerTypeInfo)(const OrtSession*, size_t, OrtTypeInfo**),
      (*SessionGetEpDeviceForInputs)(const OrtSession*, const OrtEpDevice**, size_t),
      (*SessionGetEpDeviceForOutputs)(const OrtSession*, const OrtEpDevice**, size_t),
      (*SessionGetMemoryInfoForInputs)(const OrtSession*, const OrtMemoryInfo**, size_t),
      (*SessionGetMemoryInfoForOutputs)(const OrtSession*, const OrtMemoryInfo**, size_t),
      (*SessionEndProfiling)(OrtSession*, OrtAllocator*, char**), (*SessionGetProfilingStartTimeNs)(const OrtSession*, uint64_t*),
      (*SessionReleaseCapturedGraph)(OrtSession*, int);

  // Model metadata
  OrtStatusPtr (*SessionGetModelMetadata)(const OrtSession*, OrtModelMetadata**),
      (*ModelMetadataGetCustomMetadataMapKeys)(const OrtModelMetadata*, OrtAllocator*, char***, int64_t*),
      (*ModelMetadataGetDescription)(const OrtModelMetadata*, OrtAllocator*, char**),
      (*ModelMetadataGetDomain)(const OrtModelMetadata*, OrtAllocator*, char**),
      (*ModelMetadataGetGraphDescription)(const OrtModelMetadata*, OrtAllocator*, char**),
      (*ModelMetadataGetGraphName)(const OrtModelMetadata*, OrtAllocator*, char**),
      (*ModelMetadataGetProducerName)(const OrtModelMetadata*, OrtAllocator*, char**),
      (*ModelMetadataGetVersion)(const OrtModelMetadata*, int64_t*),
      (*ModelMetadataLookupCustomMetadataMap)(const OrtModelMetadata*, OrtAllocator*, const char*, char**);

  // Running
  OrtStatusPtr (*Run)(OrtSession*, const OrtRunOptions*, OrtlintStrings, const OrtValue* const*, size_t, OrtlintStrings, size_t,
                      OrtValue**),
      (*RunAsync)(OrtSession*, const OrtRunOptions*, OrtlintStrings, const OrtValue* const*, size_t, OrtlintStrings, size_t,
                  OrtValue**, RunAsyncCallbackFn, void*),
      (*RunWithBinding)(OrtSession*, const OrtRunOptions*, const OrtIoBinding*), (*CreateRunOptions)(OrtRunOptions**),
      (*AddRunConfigEntry)(OrtRunOptions*, const char*, const char*),
      (*RunOptionsDisableProfiling)(OrtRunOptions*), (*RunOptionsEnableProfiling)(OrtRunOptions*, OrtlintPath),
      (*RunOptionsGetRunLogSeverityLevel)(const OrtRunOptions*, int*), (*RunOptionsSetRunLogSeverityLevel)(OrtRunOptions*, int),
      (*RunOptionsGetRunLogVerbosityLevel)(const OrtRunOptions*, int*), (*RunOptionsSetRunLogVerbosityLevel)(OrtRunOptions*, int),
      (*RunOptionsGetRunTag)(const OrtRunOptions*, const char**), (*RunOptionsSetRunTag)(OrtRunOptions*, const char*),
      (*RunOptionsSetTerminate)(OrtRunOptions*), (*RunOptionsUnsetTerminate)(OrtRunOptions*),
      (*CreateLoraAdapter)(OrtlintPath, OrtAllocator*, OrtLoraAdapter**),
      (*CreateLoraAdapterFromArray)(const void*, size_t, OrtAllocator*, OrtLoraAdapter**),
      (*RunOptionsAddActiveLoraAdapter)(OrtRunOptions*, const OrtLoraAdapter*);
  const char* (*GetRunConfigEntry)(const OrtRunOptions*, const char*);
  void (*RunOptionsSetSyncStream)(OrtRunOptions*, OrtSyncStream*);

  // Bindings
  OrtStatusPtr (*CreateIoBinding)(OrtSession*, OrtIoBinding**), (*BindInput)(OrtIoBinding*, const char*, const OrtValue*),
      (*BindOutput)(OrtIoBinding*, const char*, const OrtValue*),
      (*BindOutputToDevice)(OrtIoBinding*, const char*, const OrtMemoryInfo*),
      (*GetBoundOutputNames)(const OrtIoBinding*, OrtAllocator*, char**, size_t**, size_t*),
      (*GetBoundOutputValues)(const OrtIoBinding*, OrtAllocator*, OrtValue***, size_t*),
      (*SynchronizeBoundInputs)(OrtIoBinding*), (*SynchronizeBoundOutputs)(OrtIoBinding*);
  void (*ClearBoundInputs)(OrtIoBinding*), (*ClearBoundOutputs)(OrtIoBinding*);

  // Dense tensors and other values
  OrtStatusPtr (*CreateTensorAsOrtValue)(OrtAllocator*, const int64_t*, size_t, ONNXTensorElementDataType, OrtValue**),
      (*CreateTensorWithDataAndDeleterAsOrtValue)(OrtAllocator*, void*, size_t, const int64_t*, size_t,
                                                  ONNXTensorElementDataType, OrtValue**),
      (*CreateTensorWithDataAsOrtValue)(const OrtMemoryInfo*, void*, size_t, const int64_t*, size_t,
                                        ONNXTensorElementDataType, OrtValue**),
      (*CreateOpaqueValue)(const char*, const char*, const void*, size_t, OrtValue**),
      (*CreateValue)(const OrtValue* const*, size_t, ONNXType, OrtValue**),
      (*GetOpaqueValue)(const char*, const char*, const OrtValue*, void*, size_t),
      (*GetTensorData)(const OrtValue*, const void**), (*GetTensorMutableData)(OrtValue*, void**),
      (*GetTensorElementTypeAndShapeDataReference)(const OrtValue*, ONNXTensorElementDataType*, const int64_t**, size_t*),
      (*GetTensorMemoryInfo)(const OrtValue*, const OrtMemoryInfo**), (*GetTensorSizeInBytes)(const OrtValue*, size_t*),
      (*GetTensorTypeAndShape)(const OrtValue*, OrtTensorTypeAndShapeInfo**), (*GetTypeInfo)(const OrtValue*, OrtTypeInfo**),
      (*GetValue)(const OrtValue*, int, OrtAllocator*, OrtValue**), (*GetValueCount)(const OrtValue*, size_t*),
      (*GetValueType)(const OrtValue*, ONNXType*), (*HasValue)(const OrtValue*, int*), (*IsTensor)(const OrtValue*, int*),
      (*TensorAt)(OrtValue*, const int64_t*, size_t, void**);

  // String tensors
  OrtStatusPtr (*FillStringTensor)(OrtValue*, OrtlintStrings, size_t), (*FillStringTensorElement)(OrtValue*, const char*, size_t),
      (*GetResizedStringTensorElementBuffer)(OrtValue*, size_t, size_t, char**),
      (*GetStringTensorContent)(const OrtValue*, void*, size_t, size_t*, size_t),
      (*GetStringTensorDataLength)(const OrtValue*, size_t*), (*GetStringTensorElement)(const OrtValue*, size_t, size_t, void*),
      (*GetStringTensorElementLength)(const OrtValue*, size_t, size_t*);

  // Sparse tensors
  OrtStatusPtr (*CreateSparseTensorAsOrtValue)(OrtAllocator*, const int64_t*, size_t, ONNXTensorElementDataType, OrtValue**),
      (*CreateSparseTensorWithValuesAsOrtValue)(const OrtMemoryInfo*, void*, const int64_t*, size_t, const int64_t*, size_t,
                                                ONNXTensorElementDataType, OrtValue**),
      (*FillSparseTensorBlockSparse)(OrtValue*, const OrtMemoryInfo*, const int64_t*, size_t, const void*, const int64_t*,
                                     size_t, const int32_t*),
      (*FillSparseTensorCoo)(OrtValue*, const OrtMemoryInfo*, const int64_t*, size_t, const void*, const int64_t*, size_t),
      (*FillSparseTensorCsr)(OrtValue*, const OrtMemoryInfo*, const int64_t*, size_t, const void*, const int64_t*, size_t,
                             const int64_t*, size_t),
      (*GetSparseTensorFormat)(const OrtValue*, OrtSparseFormat*),
      (*GetSparseTensorIndices)(const OrtValue*, OrtSparseIndicesFormat, size_t*, const void**),
      (*GetSparseTensorIndicesTypeShape)(const OrtValue*, OrtSparseIndicesFormat, OrtTensorTypeAndShapeInfo**),
      (*GetSparseTensorValues)(const OrtValue*, const void**), (*IsSparseTensor)(const OrtValue*, int*),
      (*GetSparseTensorValuesTypeAndShape)(const OrtValue*, OrtTensorTypeAndShapeInfo**),
      (*UseBlockSparseIndices)(OrtValue*, const int64_t*, size_t, int32_t*), (*UseCooIndices)(OrtValue*, int64_t*, size_t),
      (*UseCsrIndices)(OrtValue*, int64_t*, size_t, int64_t*, size_t);

  // Types and shapes
  OrtStatusPtr (*CastTypeInfoToMapTypeInfo)(const OrtTypeInfo*, const OrtMapTypeInfo**),
      (*CastTypeInfoToOptionalTypeInfo)(const OrtTypeInfo*, const OrtOptionalTypeInfo**),
      (*CastTypeInfoToSequenceTypeInfo)(const OrtTypeInfo*, const OrtSequenceTypeInfo**),
      (*CastTypeInfoToTensorInfo)(const OrtTypeInfo*, const OrtTensorTypeAndShapeInfo**),
      (*GetDenotationFromTypeInfo)(const OrtTypeInfo*, const char**, size_t*),
      (*GetOnnxTypeFromTypeInfo)(const OrtTypeInfo*, ONNXType*),
      (*GetMapKeyType)(const OrtMapTypeInfo*, ONNXTensorElementDataType*), (*GetMapValueType)(const OrtMapTypeInfo*, OrtTypeInfo**),
      (*GetOptionalContainedTypeInfo)(const OrtOptionalTypeInfo*, OrtTypeInfo**),
      (*GetSequenceElementType)(const OrtSequenceTypeInfo*, OrtTypeInfo**),
      (*CreateTensorTypeAndShapeInfo)(OrtTensorTypeAndShapeInfo**),
      (*GetDimensions)(const OrtTensorTypeAndShapeInfo*, int64_t*, size_t),
      (*GetDimensionsCount)(const OrtTensorTypeAndShapeInfo*, size_t*),
      (*GetSymbolicDimensions)(const OrtTensorTypeAndShapeInfo*, const char**, size_t),
      (*GetTensorElementType)(const OrtTensorTypeAndShapeInfo*, ONNXTensorElementDataType*),
      (*GetTensorShapeElementCount)(const OrtTensorTypeAndShapeInfo*, size_t*),
      (*SetDimensions)(OrtTensorTypeAndShapeInfo*, const int64_t*, size_t),
      (*SetSymbolicDimensions)(OrtTensorTypeAndShapeInfo*, const char**, size_t),
      (*SetTensorElementType)(OrtTensorTypeAndShapeInfo*, ONNXTensorElementDataType);
  bool (*TensorTypeAndShape_HasShape)(const OrtTensorTypeAndShapeInfo*);

  // Registering and calling operators
  OrtStatusPtr (*CreateCustomOpDomain)(const char*, OrtCustomOpDomain**),
      (*CustomOpDomain_Add)(OrtCustomOpDomain*, const OrtCustomOp*), (*AddCustomOpDomain)(OrtSessionOptions*, OrtCustomOpDomain*),
      (*EnableOrtCustomOps)(OrtSessionOptions*), (*RegisterCustomOpsLibrary)(OrtSessionOptions*, const char*, void**),
      (*RegisterCustomOpsLibrary_V2)(OrtSessionOptions*, OrtlintPath),
      (*RegisterCustomOpsUsingFunction)(OrtSessionOptions*, const char*),
      (*CreateOp)(const OrtKernelInfo*, const char*, const char*, int, const char**, const ONNXTensorElementDataType*, int,
                  const OrtOpAttr* const*, int, int, int, OrtOp**),
      (*InvokeOp)(const OrtKernelContext*, const OrtOp*, const OrtValue* const*, int, OrtValue* const*, int),
      (*CreateOpAttr)(const char*, const void*, int, OrtOpAttrType, OrtOpAttr**),
      (*OpAttr_GetName)(const OrtOpAttr*, const char**), (*OpAttr_GetTensorAttributeAsOrtValue)(const OrtOpAttr*, OrtValue**),
      (*OpAttr_GetType)(const OrtOpAttr*, OrtOpAttrType*), (*ReadOpAttr)(const OrtOpAttr*, OrtOpAttrType, void*, size_t, size_t*);

  // Kernels, when they are built
  OrtStatusPtr (*CopyKernelInfo)(const OrtKernelInfo*, OrtKernelInfo**),
      (*KernelInfoGetAllocator)(const OrtKernelInfo*, OrtMemType, OrtAllocator**),
      (*KernelInfoGetAttributeArray_float)(const OrtKernelInfo*, const char*, float*, size_t*),
      (*KernelInfoGetAttributeArray_int64)(const OrtKernelInfo*, const char*, int64_t*, size_t*),
      (*KernelInfoGetAttributeArray_string)(const OrtKernelInfo*, const char*, OrtAllocator*, char***, size_t*),
      (*KernelInfoGetAttribute_float)(const OrtKernelInfo*, const char*, float*),
      (*KernelInfoGetAttribute_int64)(const OrtKernelInfo*, const char*, int64_t*),
      (*KernelInfoGetAttribute_string)(const OrtKernelInfo*, const char*, char*, size_t*),
      (*KernelInfoGetAttribute_tensor)(const OrtKernelInfo*, const char*, OrtAllocator*, OrtValue**),
      (*KernelInfoGetConstantInput_tensor)(const OrtKernelInfo*, size_t, int*, const OrtValue**),
      (*KernelInfo_GetConfigEntries)(const OrtKernelInfo*, OrtKeyValuePairs**),
      (*KernelInfo_GetInputCount)(const OrtKernelInfo*, size_t*), (*KernelInfo_GetOutputCount)(const OrtKernelInfo*, size_t*),
      (*KernelInfo_GetInputName)(const OrtKernelInfo*, size_t, char*, size_t*),
      (*KernelInfo_GetOutputName)(const OrtKernelInfo*, size_t, char*, size_t*),
      (*KernelInfo_GetInputTypeInfo)(const OrtKernelInfo*, size_t, OrtTypeInfo**),
      (*KernelInfo_GetOutputTypeInfo)(const OrtKernelInfo*, size_t, OrtTypeInfo**),
      (*KernelInfo_GetLogger)(const OrtKernelInfo*, const OrtLogger**), (*KernelInfo_GetNodeName)(const OrtKernelInfo*, char*, size_t*),
      (*KernelInfo_GetOperatorDomain)(const OrtKernelInfo*, char*, size_t*),
      (*KernelInfo_GetOperatorSinceVersion)(const OrtKernelInfo*, int*),
      (*KernelInfo_GetOperatorType)(const OrtKernelInfo*, char*, size_t*),
      (*ShapeInferContext_GetAttribute)(const OrtShapeInferContext*, const char*, const OrtOpAttr**),
      (*ShapeInferContext_GetInputCount)(const OrtShapeInferContext*, size_t*),
      (*ShapeInferContext_GetInputTypeShape)(const OrtShapeInferContext*, size_t, OrtTensorTypeAndShapeInfo**),
      (*ShapeInferContext_SetOutputTypeShape)(const OrtShapeInferContext*, size_t, const OrtTensorTypeAndShapeInfo*);

  // Kernels, when they compute
  OrtStatusPtr (*KernelContext_GetAllocator)(const OrtKernelContext*, const OrtMemoryInfo*, OrtAllocator**),
      (*KernelContext_GetGPUComputeStream)(const OrtKernelContext*, void**),
      (*KernelContext_GetInput)(const OrtKernelContext*, size_t, const OrtValue**),
      (*KernelContext_GetInputCount)(const OrtKernelContext*, size_t*),
      (*KernelContext_GetLogger)(const OrtKernelContext*, const OrtLogger**),
      (*KernelContext_GetOutput)(OrtKernelContext*, size_t, const int64_t*, size_t, OrtValue**),
      (*KernelContext_GetOutputCount)(const OrtKernelContext*, size_t*),
      (*KernelContext_GetResource)(const OrtKernelContext*, int, int, void**),
      (*KernelContext_GetPreallocatedOutput)(const OrtKernelContext*, size_t, OrtValue**),
      (*KernelContext_GetSyncStream)(const OrtKernelContext*, OrtSyncStream**),
      (*KernelContext_GetScratchBuffer)(const OrtKernelContext*, const OrtMemoryInfo*, size_t, void**),
      (*KernelContext_ParallelFor)(const OrtKernelContext*, void (*)(void*, size_t), size_t, size_t, void*),
      (*Logger_GetLoggingSeverityLevel)(const OrtLogger*, OrtLoggingLevel*),
      (*Logger_LogMessage)(const OrtLogger*, OrtLoggingLevel, const char*, OrtlintPath, int, const char*);

  // Reading graphs
  OrtStatusPtr (*Graph_GetGraphView)(const OrtGraph*, const OrtNode**, size_t, OrtGraph**),
      (*Graph_GetInitializers)(const OrtGraph*, const OrtValueInfo**, size_t), (*Graph_GetNumInitializers)(const OrtGraph*, size_t*),
      (*Graph_GetInputs)(const OrtGraph*, const OrtValueInfo**, size_t), (*Graph_GetNumInputs)(const OrtGraph*, size_t*),
      (*Graph_GetNodes)(const OrtGraph*, const OrtNode**, size_t), (*Graph_GetNumNodes)(const OrtGraph*, size_t*),
      (*Graph_GetOperatorSets)(const OrtGraph*, const char**, int64_t*, size_t), (*Graph_GetNumOperatorSets)(const OrtGraph*, size_t*),
      (*Graph_GetOutputs)(const OrtGraph*, const OrtValueInfo**, size_t), (*Graph_GetNumOutputs)(const OrtGraph*, size_t*),
      (*Graph_GetModelMetadata)(const OrtGraph*, OrtModelMetadata**), (*Graph_GetModelPath)(const OrtGraph*, const ORTCHAR_T**),
      (*Graph_GetName)(const OrtGraph*, const char**), (*Graph_GetOnnxIRVersion)(const OrtGraph*, int64_t*),
      (*Graph_GetParentNode)(const OrtGraph*, const OrtNode**),
      (*Node_GetAttributeByName)(const OrtNode*, const char*, const OrtOpAttr**),
      (*Node_GetAttributes)(const OrtNode*, const OrtOpAttr**, size_t), (*Node_GetNumAttributes)(const OrtNode*, size_t*),
      (*Node_GetImplicitInputs)(const OrtNode*, const OrtValueInfo**, size_t), (*Node_GetNumImplicitInputs)(const OrtNode*, size_t*),
      (*Node_GetInputs)(const OrtNode*, const OrtValueInfo**, size_t), (*Node_GetNumInputs)(const OrtNode*, size_t*),
      (*Node_GetOutputs)(const OrtNode*, const OrtValueInfo**, size_t), (*Node_GetNumOutputs)(const OrtNode*, size_t*),
      (*Node_GetSubgraphs)(const OrtNode*, const OrtGraph**, size_t, const char**), (*Node_GetNumSubgraphs)(const OrtNode*, size_t*),
      (*Node_GetDomain)(const OrtNode*, const char**), (*Node_GetEpName)(const OrtNode*, const char**),
      (*Node_GetGraph)(const OrtNode*, const OrtGraph**), (*Node_GetId)(const OrtNode*, size_t*),
      (*Node_GetName)(const OrtNode*, const char**), (*Node_GetOperatorType)(const OrtNode*, const char**),
      (*Node_GetSinceVersion)(const OrtNode*, int*),
      (*GetValueInfoName)(const OrtValueInfo*, const char**), (*GetValueInfoTypeInfo)(const OrtValueInfo*, const OrtTypeInfo**),
      (*ValueInfo_GetExternalInitializerInfo)(const OrtValueInfo*, OrtExternalInitializerInfo**),
      (*ValueInfo_GetInitializerValue)(const OrtValueInfo*, const OrtValue**),
      (*ValueInfo_GetValueConsumers)(const OrtValueInfo*, const OrtNode**, int64_t*, size_t),
      (*ValueInfo_GetValueNumConsumers)(const OrtValueInfo*, size_t*),
      (*ValueInfo_GetValueProducer)(const OrtValueInfo*, const OrtNode**, size_t*),
      (*ValueInfo_IsConstantInitializer)(const OrtValueInfo*, bool*), (*ValueInfo_IsFromOuterScope)(const OrtValueInfo*, bool*),
      (*ValueInfo_IsGraphOutput)(const OrtValueInfo*, bool*), (*ValueInfo_IsOptionalGraphInput)(const OrtValueInfo*, bool*),
      (*ValueInfo_IsRequiredGraphInput)(const OrtValueInfo*, bool*),
      (*CreateExternalInitializerInfo)(OrtlintPath, int64_t, size_t, OrtExternalInitializerInfo**);
  size_t (*ExternalInitializerInfo_GetByteSize)(const OrtExternalInitializerInfo*);
  int64_t (*ExternalInitializerInfo_GetFileOffset)(const OrtExternalInitializerInfo*);
  const ORTCHAR_T* (*ExternalInitializerInfo_GetFilePath)(const OrtExternalInitializerInfo*);
};

struct OrtModelEditorApi {
  OrtStatusPtr (*CreateMapTypeInfo)(ONNXTensorElementDataType, const OrtTypeInfo*, OrtTypeInfo**),
      (*CreateOptionalTypeInfo)(const OrtTypeInfo*, OrtTypeInfo**), (*CreateSequenceTypeInfo)(const OrtTypeInfo*, OrtTypeInfo**),
      (*CreateSparseTensorTypeInfo)(const OrtTensorTypeAndShapeInfo*, OrtTypeInfo**),
      (*CreateTensorTypeInfo)(const OrtTensorTypeAndShapeInfo*, OrtTypeInfo**);
  OrtStatusPtr (*CreateGraph)(OrtGraph**), (*CreateModel)(OrtlintStrings, const int*, size_t, OrtModel**),
      (*CreateNode)(const char*, const char*, const char*, OrtlintStrings, size_t, OrtlintStrings, size_t, OrtOpAttr**, size_t,
                    OrtNode**),
      (*CreateValueInfo)(const char*, const OrtTypeInfo*, OrtValueInfo**), (*AddGraphToModel)(OrtModel*, OrtGraph*),
      (*AddInitializerToGraph)(OrtGraph*, const char*, OrtValue*, bool), (*AddNodeToGraph)(OrtGraph*, OrtNode*),
      (*SetGraphInputs)(OrtGraph*, OrtValueInfo**, size_t), (*SetGraphOutputs)(OrtGraph*, OrtValueInfo**, size_t);
  OrtStatusPtr (*ApplyModelToModelEditorSession)(OrtSession*, OrtModel*),
      (*CreateModelEditorSession)(const OrtEnv*, OrtlintPath, const OrtSessionOptions*, OrtSession**),
      (*CreateModelEditorSessionFromArray)(const OrtEnv*, const void*, size_t, const OrtSessionOptions*, OrtSession**),
      (*CreateSessionFromModel)(const OrtEnv*, const OrtModel*, const OrtSessionOptions*, OrtSession**),
      (*FinalizeModelEditorSession)(OrtSession*, const OrtSessionOptions*, OrtPrepackedWeightsContainer*),
      (*SessionGetOpsetForDomain)(const OrtSession*, const char*, int*);
};

struct OrtCompileApi {
  OrtStatusPtr (*CompileModel)(const OrtEnv*, const OrtModelCompilationOptions*),
      (*CreateModelCompilationOptionsFromSessionOptions)(const OrtEnv*, const OrtSessionOptions*, OrtModelCompilationOptions**),
      (*ModelCompilationOptions_SetEpContextBinaryInformation)(OrtModelCompilationOptions*, OrtlintPath, OrtlintPath),
      (*ModelCompilationOptions_SetEpContextDataWriteFunc)(OrtModelCompilationOptions*, OrtWriteNamedBufferFunc, void*),
      (*ModelCompilationOptions_SetEpContextEmbedMode)(OrtModelCompilationOptions*, bool),
      (*ModelCompilationOptions_SetFlags)(OrtModelCompilationOptions*, uint32_t),
      (*ModelCompilationOptions_SetGraphOptimizationLevel)(OrtModelCompilationOptions*, GraphOptimizationLevel),
      (*ModelCompilationOptions_SetInputModel)(OrtModelCompilationOptions*, const OrtModel*),
      (*ModelCompilationOptions_SetInputModelFromBuffer)(OrtModelCompilationOptions*, const void*, size_t),
      (*ModelCompilationOptions_SetInputModelPath)(OrtModelCompilationOptions*, OrtlintPath),
      (*ModelCompilationOptions_SetOutputModelBuffer)(OrtModelCompilationOptions*, OrtAllocator*, void**, size_t*),
      (*ModelCompilationOptions_SetOutputModelExternalInitializersAlignment)(OrtModelCompilationOptions*, size_t, size_t),
      (*ModelCompilationOptions_SetOutputModelExternalInitializersBuffer)(OrtModelCompilationOptions*, OrtlintPath, size_t,
                                                                          OrtAllocator*, void**, size_t*),
      (*ModelCompilationOptions_SetOutputModelExternalInitializersFile)(OrtModelCompilationOptions*, OrtlintPath, size_t),
      (*ModelCompilationOptions_SetOutputModelGetInitializerLocationFunc)(OrtModelCompilationOptions*,
                                                                          OrtGetInitializerLocationFunc, void*),
      (*ModelCompilationOptions_SetOutputModelPath)(OrtModelCompilationOptions*, OrtlintPath),
      (*ModelCompilationOptions_SetOutputModelWriteFunc)(OrtModelCompilationOptions*, OrtWriteBufferFunc, void*),
      (*ModelCompilationOptions_SetWeightlessEnabled)(OrtModelCompilationOptions*, bool);
  void (*ReleaseModelCompilationOptions)(OrtModelCompilationOptions*);
};

struct OrtInteropApi {
  OrtStatusPtr (*CanImportMemory)(const OrtExternalResourceImporter*, OrtExternalMemoryHandleType, bool*),
      (*CanImportSemaphore)(const OrtExternalResourceImporter*, OrtExternalSemaphoreType, bool*),
      (*CreateExternalResourceImporterForDevice)(const OrtEpDevice*, OrtExternalResourceImporter**),
      (*CreateTensorFromMemory)(OrtExternalResourceImporter*, const OrtExternalMemoryHandle*, const OrtExternalTensorDescriptor*,
                                OrtValue**),
      (*DeinitGraphicsInteropForEpDevice)(const OrtEpDevice*),
      (*InitGraphicsInteropForEpDevice)(const OrtEpDevice*, const OrtGraphicsInteropConfig*),
      (*ImportMemory)(OrtExternalResourceImporter*, const OrtExternalMemoryDescriptor*, OrtExternalMemoryHandle**),
      (*ImportSemaphore)(OrtExternalResourceImporter*, const OrtExternalSemaphoreDescriptor*, OrtExternalSemaphoreHandle**),
      (*SignalSemaphore)(OrtExternalResourceImporter*, OrtExternalSemaphoreHandle*, OrtSyncStream*, uint64_t),
      (*WaitSemaphore)(OrtExternalResourceImporter*, OrtExternalSemaphoreHandle*, OrtSyncStream*, uint64_t);
  void (*ReleaseExternalMemoryHandle)(OrtExternalMemoryHandle*), (*ReleaseExternalResourceImporter)(OrtExternalResourceImporter*),
      (*ReleaseExternalSemaphoreHandle)(OrtExternalSemaphoreHandle*);
};

struct OrtModelPackageApi {
  ORT_CLASS_RELEASE(ModelPackageComponentContext); ORT_CLASS_RELEASE(ModelPackageContext); ORT_CLASS_RELEASE(ModelPackageOptions);
  OrtStatusPtr (*CreateModelPackageContext)(OrtlintPath, OrtModelPackageContext**),
      (*CreateModelPackageOptionsFromSessionOptions)(const OrtEnv*, const OrtSessionOptions*, OrtModelPackageOptions**),
      (*CreateSession)(const OrtEnv*, OrtModelPackageComponentContext*, const OrtSessionOptions*, OrtSession**),
      (*ModelPackage_GetComponentCount)(const OrtModelPackageContext*, size_t*),
      (*ModelPackage_GetComponentNames)(const OrtModelPackageContext*, OrtlintStrings*, size_t*),
      (*ModelPackage_GetSchemaVersion)(const OrtModelPackageContext*, int64_t*),
      (*ModelPackage_GetVariantCount)(const OrtModelPackageContext*, const char*, size_t*),
      (*ModelPackage_GetVariantEpName)(const OrtModelPackageContext*, const char*, const char*, const char**),
      (*ModelPackage_GetVariantNames)(const OrtModelPackageContext*, const char*, OrtlintStrings*, size_t*),
      (*ModelPackage_ResolveStringRef)(const OrtModelPackageContext*, const char*, const char*, int, const char**),
      (*ModelPackageComponent_GetSelectedVariantFolderPath)(const OrtModelPackageComponentContext*, const char**),
      (*ModelPackageComponent_GetSelectedVariantName)(const OrtModelPackageComponentContext*, const char**),
      (*SelectComponent)(const OrtModelPackageContext*, const char*, const OrtModelPackageOptions*, OrtModelPackageComponentContext**);
};
