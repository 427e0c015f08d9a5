// The C API for writing execution providers.
#pragma once
#include "ortlint_c_types.h"

ORT_RUNTIME_CLASS(DataTransferImpl); ORT_RUNTIME_CLASS(DataType); ORT_RUNTIME_CLASS(EpGraphSupportInfo);
ORT_RUNTIME_CLASS(EpProfilerImpl); ORT_RUNTIME_CLASS(ExternalResourceImporterImpl); ORT_RUNTIME_CLASS(KernelDef);
ORT_RUNTIME_CLASS(KernelDefBuilder); ORT_RUNTIME_CLASS(KernelImpl); ORT_RUNTIME_CLASS(KernelRegistry);
ORT_RUNTIME_CLASS(LoopKernelHelper); ORT_RUNTIME_CLASS(MemoryDevice); ORT_RUNTIME_CLASS(NodeComputeContext);
ORT_RUNTIME_CLASS(NodeComputeInfo); ORT_RUNTIME_CLASS(OpSchema); ORT_RUNTIME_CLASS(OpSchemaTypeConstraint);
ORT_RUNTIME_CLASS(ProfilingEvent); ORT_RUNTIME_CLASS(ProfilingEventsContainer); ORT_RUNTIME_CLASS(ScanKernelHelper);
ORT_RUNTIME_CLASS(SharedPrePackedWeightCache); ORT_RUNTIME_CLASS(SyncNotificationImpl); ORT_RUNTIME_CLASS(SyncStreamImpl);

typedef enum OrtEpDataLayout { OrtEpDataLayout_NCHW, OrtEpDataLayout_NHWC, OrtEpDataLayout_Default = 0 } OrtEpDataLayout;
typedef enum OrtGraphCaptureNodeAssignmentPolicy {
  OrtGraphCaptureNodeAssignmentPolicy_ALL_NODES_ON_EP, OrtGraphCaptureNodeAssignmentPolicy_ALLOW_CPU_FOR_SHAPES
} OrtGraphCaptureNodeAssignmentPolicy;
typedef enum OrtProfilingEventCategory {
  OrtProfilingEventCategory_SESSION, OrtProfilingEventCategory_NODE, OrtProfilingEventCategory_KERNEL, OrtProfilingEventCategory_API
} OrtProfilingEventCategory;
typedef enum OrtResourceCountKind { OrtResourceCountKind_None, OrtResourceCountKind_TotalBytes } OrtResourceCountKind;
typedef enum OrtWeightlessSupport {
  OrtWeightlessSupport_NONE, OrtWeightlessSupport_EXTERNAL_ONLY, OrtWeightlessSupport_ALL
} OrtWeightlessSupport;

typedef struct OrtNodeFusionOptions { uint32_t ort_version_supported; bool drop_constant_initializers; } OrtNodeFusionOptions;
typedef struct OrtResourceCount {
  uint32_t kind, reserved;
  union { uint64_t total_bytes, reserved_words[6]; } value;
#ifdef __cplusplus
  OrtResourceCount() noexcept;
  static OrtResourceCount FromTotalBytes(uint64_t) noexcept, None() noexcept;
  uint64_t AsTotalBytes() const noexcept;
#endif
} OrtResourceCount;
typedef OrtStatusPtr (*CreateEpApiFactoriesFn)(const char*, const OrtApiBase*, const OrtLogger*, OrtEpFactory**, size_t, size_t*),
    (*ReleaseEpApiFactoryFn)(OrtEpFactory*), (*OrtKernelCreateFunc)(void*, const OrtKernelInfo*, OrtKernelImpl**);

// The tables that a provider fills. It assigns their members by name, so the order is free.
#define ORTLINT_CALLBACK_TABLE(Name) struct Name { uint32_t ort_version_supported; void (*Release)(Name*);
ORTLINT_CALLBACK_TABLE(OrtDataTransferImpl)
  bool (*CanCopy)(const OrtDataTransferImpl*, const OrtMemoryDevice*, const OrtMemoryDevice*);
  OrtStatusPtr (*CopyTensors)(OrtDataTransferImpl*, const OrtValue**, OrtValue**, OrtSyncStream**, size_t);
};
ORTLINT_CALLBACK_TABLE(OrtEpProfilerImpl)
  OrtStatusPtr (*EndProfiling)(OrtEpProfilerImpl*, OrtProfilingEventsContainer*), (*StartEvent)(OrtEpProfilerImpl*, uint64_t),
      (*StartProfiling)(OrtEpProfilerImpl*, int64_t), (*StopEvent)(OrtEpProfilerImpl*, uint64_t, const OrtProfilingEvent*);
};
ORTLINT_CALLBACK_TABLE(OrtExternalResourceImporterImpl)
  bool (*CanImportMemory)(const OrtExternalResourceImporterImpl*, OrtExternalMemoryHandleType),
      (*CanImportSemaphore)(const OrtExternalResourceImporterImpl*, OrtExternalSemaphoreType);
  OrtStatusPtr (*CreateTensorFromMemory)(OrtExternalResourceImporterImpl*, const OrtExternalMemoryHandle*,
                                         const OrtExternalTensorDescriptor*, OrtValue**),
      (*ImportMemory)(OrtExternalResourceImporterImpl*, const OrtExternalMemoryDescriptor*, OrtExternalMemoryHandle**),
      (*ImportSemaphore)(OrtExternalResourceImporterImpl*, const OrtExternalSemaphoreDescriptor*, OrtExternalSemaphoreHandle**),
      (*SignalSemaphore)(OrtExternalResourceImporterImpl*, OrtExternalSemaphoreHandle*, OrtSyncStream*, uint64_t),
      (*WaitSemaphore)(OrtExternalResourceImporterImpl*, OrtExternalSemaphoreHandle*, OrtSyncStream*, uint64_t);
  void (*ReleaseMemory)(OrtExternalResourceImporterImpl*, OrtExternalMemoryHandle*),
      (*ReleaseSemaphore)(OrtExternalResourceImporterImpl*, OrtExternalSemaphoreHandle*);
};
ORTLINT_CALLBACK_TABLE(OrtKernelImpl)
  uint32_t flags;
  OrtStatusPtr (*Compute)(OrtKernelImpl*, OrtKernelContext*),
      (*PrePackWeight)(OrtKernelImpl*, const OrtValue*, int, OrtAllocator*, OrtSharedPrePackedWeightCache*, bool*),
      (*SetSharedPrePackedWeight)(OrtKernelImpl*, const void* const*, const size_t*, size_t, int);
};
ORTLINT_CALLBACK_TABLE(OrtLoopKernelHelper)
  OrtStatusPtr (*ConcatOutput)(OrtLoopKernelHelper*, void*, const OrtValue* const*, size_t, void*, size_t);
};
ORTLINT_CALLBACK_TABLE(OrtScanKernelHelper)
  OrtStatusPtr (*Transpose)(OrtScanKernelHelper*, const size_t*, size_t, const OrtValue*, OrtSyncStream*, OrtValue*);
};
ORTLINT_CALLBACK_TABLE(OrtSyncNotificationImpl)
  OrtStatusPtr (*Activate)(OrtSyncNotificationImpl*), (*WaitOnDevice)(OrtSyncNotificationImpl*, OrtSyncStream*),
      (*WaitOnHost)(OrtSyncNotificationImpl*);
};
ORTLINT_CALLBACK_TABLE(OrtSyncStreamImpl)
  void* (*GetHandle)(OrtSyncStreamImpl*);
  OrtStatusPtr (*CreateNotification)(OrtSyncStreamImpl*, OrtSyncNotificationImpl**), (*Flush)(OrtSyncStreamImpl*),
      (*OnSessionRunEnd)(OrtSyncStreamImpl*);
};
#define ORTLINT_IMPORTED_HANDLE(Name) \
  struct Name##Handle { uint32_t version; const OrtEpDevice* ep_device; Name##Descriptor descriptor; void (*Release)(Name##Handle*); }
ORTLINT_IMPORTED_HANDLE(OrtExternalMemory);
ORTLINT_IMPORTED_HANDLE(OrtExternalSemaphore);

struct OrtNodeComputeInfo {
  uint32_t ort_version_supported;
  OrtStatusPtr (*CreateState)(OrtNodeComputeInfo*, OrtNodeComputeContext*, void**),
      (*Compute)(OrtNodeComputeInfo*, void*, OrtKernelContext*);
  void (*ReleaseState)(OrtNodeComputeInfo*, void*);
};

struct OrtEp {
  uint32_t ort_version_supported;
  const char *(*GetCompiledModelCompatibilityInfo)(OrtEp*, const OrtGraph*), *(*GetName)(const OrtEp*);
  OrtStatusPtr (*Compile)(OrtEp*, const OrtGraph**, const OrtNode**, size_t, OrtNodeComputeInfo**, OrtNode**),
      (*CreateAllocator)(OrtEp*, const OrtMemoryInfo*, OrtAllocator**), (*CreateProfiler)(OrtEp*, OrtEpProfilerImpl**),
      (*CreateSyncStreamForDevice)(OrtEp*, const OrtMemoryDevice*, OrtSyncStreamImpl**),
      (*GetAvailableResource)(const OrtEp*, OrtResourceCount*), (*GetCapability)(OrtEp*, const OrtGraph*, OrtEpGraphSupportInfo*),
      (*GetDefaultMemoryDevice)(const OrtEp*, const OrtMemoryDevice**), (*GetEpContextDataCallbackSupport)(const OrtEp*, uint32_t*),
      (*GetKernelRegistry)(OrtEp*, const OrtKernelRegistry**), (*GetPreferredDataLayout)(OrtEp*, OrtEpDataLayout*),
      (*GetWeightlessSupport)(const OrtEp*, OrtWeightlessSupport*), (*IsConcurrentRunSupported)(OrtEp*, bool*),
      (*OnRunEnd)(OrtEp*, const OrtRunOptions*, bool), (*OnRunStart)(OrtEp*, const OrtRunOptions*),
      (*OnSessionInitializationEnd)(OrtEp*), (*ReleaseCapturedGraph)(OrtEp*, int), (*ReplayGraph)(OrtEp*, int),
      (*SetDynamicOptions)(OrtEp*, OrtlintStrings, OrtlintStrings, size_t),
      (*ShouldConvertDataLayoutForOp)(OrtEp*, const char*, const char*, OrtEpDataLayout, int*), (*Sync)(OrtEp*);
  OrtGraphCaptureNodeAssignmentPolicy (*GetGraphCaptureNodeAssignmentPolicy)(const OrtEp*);
  bool (*IsGraphCaptured)(const OrtEp*, int), (*IsGraphCaptureEnabled)(const OrtEp*);
  void (*ReleaseNodeComputeInfos)(OrtEp*, OrtNodeComputeInfo**, size_t);
};

struct OrtEpFactory {
  uint32_t ort_version_supported, (*GetVendorId)(const OrtEpFactory*);
  const char *(*GetName)(const OrtEpFactory*), *(*GetVendor)(const OrtEpFactory*), *(*GetVersion)(const OrtEpFactory*);
  OrtStatusPtr (*CreateAllocator)(OrtEpFactory*, const OrtMemoryInfo*, const OrtKeyValuePairs*, OrtAllocator**),
      (*CreateDataTransfer)(OrtEpFactory*, OrtDataTransferImpl**),
      (*CreateEp)(OrtEpFactory*, const OrtHardwareDevice* const*, const OrtKeyValuePairs* const*, size_t, const OrtSessionOptions*,
                  const OrtLogger*, OrtEp**),
      (*CreateExternalResourceImporterForDevice)(OrtEpFactory*, const OrtEpDevice*, OrtExternalResourceImporterImpl**),
      (*CreateSyncStreamForDevice)(OrtEpFactory*, const OrtMemoryDevice*, const OrtKeyValuePairs*, OrtSyncStreamImpl**),
      (*DeinitGraphicsInterop)(OrtEpFactory*, const OrtEpDevice*), (*GetCustomOpDomains)(OrtEpFactory*, OrtCustomOpDomain**, size_t),
      (*GetHardwareDeviceIncompatibilityDetails)(OrtEpFactory*, const OrtHardwareDevice*, OrtDeviceEpIncompatibilityDetails*),
      (*GetNumCustomOpDomains)(OrtEpFactory*, size_t*),
      (*GetSupportedDevices)(OrtEpFactory*, const OrtHardwareDevice* const*, size_t, OrtEpDevice**, size_t, size_t*),
      (*InitGraphicsInterop)(OrtEpFactory*, const OrtEpDevice*, const OrtGraphicsInteropConfig*),
      (*SelectBestModelCandidate)(OrtEpFactory*, const OrtHardwareDevice*, const OrtKeyValuePairs* const*, size_t,
                                  const OrtSessionOptions*, size_t*),
      (*ValidateCompiledModelCompatibilityInfo)(OrtEpFactory*, const OrtHardwareDevice* const*, size_t, const char*,
                                                OrtCompiledModelCompatibility*);
  bool (*IsStreamAware)(const OrtEpFactory*);
  void (*ReleaseAllocator)(OrtEpFactory*, OrtAllocator*), (*ReleaseEp)(OrtEpFactory*, OrtEp*);
};

struct OrtEpApi {
  ORT_CLASS_RELEASE(EpContextConfig); ORT_CLASS_RELEASE(EpDevice); ORT_CLASS_RELEASE(HardwareDevice); ORT_CLASS_RELEASE(KernelDef);
  ORT_CLASS_RELEASE(KernelDefBuilder); ORT_CLASS_RELEASE(KernelImpl); ORT_CLASS_RELEASE(KernelRegistry);
  ORT_CLASS_RELEASE(OpSchema); ORT_CLASS_RELEASE(ProfilingEvent);

  // Devices and streams
  OrtStatusPtr (*CreateEpDevice)(OrtEpFactory*, const OrtHardwareDevice*, const OrtKeyValuePairs*, const OrtKeyValuePairs*, OrtEpDevice**),
      (*CreateHardwareDevice)(OrtHardwareDeviceType, uint32_t, uint32_t, const char*, const OrtKeyValuePairs*, OrtHardwareDevice**),
      (*DeviceEpIncompatibilityDetails_SetDetails)(OrtDeviceEpIncompatibilityDetails*, uint32_t, int32_t, const char*),
      (*EpDevice_AddAllocatorInfo)(OrtEpDevice*, const OrtMemoryInfo*);
  const OrtMemoryDevice *(*MemoryInfo_GetMemoryDevice)(const OrtMemoryInfo*), *(*Value_GetMemoryDevice)(const OrtValue*);
  bool (*MemoryDevice_AreEqual)(const OrtMemoryDevice*, const OrtMemoryDevice*);
  uint32_t (*MemoryDevice_GetDeviceId)(const OrtMemoryDevice*), (*MemoryDevice_GetVendorId)(const OrtMemoryDevice*);
  OrtMemoryInfoDeviceType (*MemoryDevice_GetDeviceType)(const OrtMemoryDevice*);
  OrtDeviceMemoryType (*MemoryDevice_GetMemoryType)(const OrtMemoryDevice*);
  const OrtSyncStreamImpl* (*SyncStream_GetImpl)(const OrtSyncStream*);
  uint64_t (*GetSyncIdForLastWaitOnSyncStream)(const OrtSyncStream*, const OrtSyncStream*), (*SyncStream_GetSyncId)(const OrtSyncStream*);

  // Partitioning and configuration
  OrtStatusPtr (*EpGraphSupportInfo_AddNodesToFuse)(OrtEpGraphSupportInfo*, const OrtNode* const*, size_t, const OrtNodeFusionOptions*),
      (*EpGraphSupportInfo_AddSingleNode)(OrtEpGraphSupportInfo*, const OrtNode*),
      (*EpGraphSupportInfo_LookUpKernel)(OrtEpGraphSupportInfo*, const OrtNode*, const OrtKernelDef**),
      (*EpContextConfigGetEpContextDataReadFunc)(const OrtEpContextConfig*, OrtReadNamedBufferFunc*, void**),
      (*EpContextConfigGetEpContextDataWriteFunc)(const OrtEpContextConfig*, OrtWriteNamedBufferFunc*, void**),
      (*GetEnvConfigEntries)(OrtKeyValuePairs**), (*SessionOptionsGetEpContextConfig)(const OrtSessionOptions*, OrtEpContextConfig**),
      (*SessionOptionsGetWeightlessSourceModelBuffer)(const OrtSessionOptions*, const void**, size_t*);
  const char* (*NodeComputeContext_NodeName)(const OrtNodeComputeContext*);

  // Kernels
  OrtStatusPtr (*CreateIfKernel)(const OrtKernelInfo*, OrtKernelImpl**), (*CreateKernelDefBuilder)(OrtKernelDefBuilder**),
      (*CreateKernelRegistry)(OrtKernelRegistry**), (*CreateLoopKernel)(const OrtKernelInfo*, OrtLoopKernelHelper*, OrtKernelImpl**),
      (*CreateScanKernel)(const OrtKernelInfo*, OrtScanKernelHelper*, OrtKernelImpl**),
      (*GetTensorDataType)(ONNXTensorElementDataType, const OrtDataType**),
      (*KernelDef_GetInputMemType)(const OrtKernelDef*, size_t, OrtMemType*),
      (*KernelDef_GetOutputMemType)(const OrtKernelDef*, size_t, OrtMemType*), (*KernelDef_GetSinceVersion)(const OrtKernelDef*, int*, int*),
      (*KernelDefBuilder_AddInputOutputAliases)(OrtKernelDefBuilder*, const int*, const int*, size_t),
      (*KernelDefBuilder_AddInputOutputMutableAliases)(OrtKernelDefBuilder*, const int*, const int*, size_t),
      (*KernelDefBuilder_AddTypeConstraint)(OrtKernelDefBuilder*, const char*, const OrtDataType* const*, size_t),
      (*KernelDefBuilder_Build)(OrtKernelDefBuilder*, OrtKernelDef**), (*KernelDefBuilder_SetDomain)(OrtKernelDefBuilder*, const char*),
      (*KernelDefBuilder_SetExecutionProvider)(OrtKernelDefBuilder*, const char*),
      (*KernelDefBuilder_SetInputMemType)(OrtKernelDefBuilder*, size_t, OrtMemType),
      (*KernelDefBuilder_SetOperatorType)(OrtKernelDefBuilder*, const char*),
      (*KernelDefBuilder_SetOutputMemType)(OrtKernelDefBuilder*, size_t, OrtMemType),
      (*KernelDefBuilder_SetSinceVersion)(OrtKernelDefBuilder*, int, int), (*KernelInfo_GetEp)(const OrtKernelInfo*, const OrtEp**),
      (*KernelRegistry_AddKernel)(OrtKernelRegistry*, const OrtKernelDef*, OrtKernelCreateFunc, void*),
      (*SharedPrePackedWeightCache_StoreWeightData)(OrtSharedPrePackedWeightCache*, void**, size_t*, size_t);
  const char *(*KernelDef_GetDomain)(const OrtKernelDef*), *(*KernelDef_GetExecutionProvider)(const OrtKernelDef*),
      *(*KernelDef_GetOperatorType)(const OrtKernelDef*);

  // Operator schemas
  OrtStatusPtr (*GetOpSchema)(const char*, int, const char*, OrtOpSchema**),
      (*OpSchema_GetInputName)(const OrtOpSchema*, size_t, const char**), (*OpSchema_GetOutputName)(const OrtOpSchema*, size_t, const char**),
      (*OpSchema_GetInputTypeConstraint)(const OrtOpSchema*, size_t, const OrtOpSchemaTypeConstraint**),
      (*OpSchema_GetOutputTypeConstraint)(const OrtOpSchema*, size_t, const OrtOpSchemaTypeConstraint**),
      (*OpSchema_GetTypeConstraint)(const OrtOpSchema*, size_t, const OrtOpSchemaTypeConstraint**),
      (*OpSchema_GetNumInputs)(const OrtOpSchema*, size_t*), (*OpSchema_GetNumOutputs)(const OrtOpSchema*, size_t*),
      (*OpSchema_GetSinceVersion)(const OrtOpSchema*, int*), (*OpSchema_GetTypeConstraintCount)(const OrtOpSchema*, size_t*),
      (*OpSchemaTypeConstraint_GetAllowedTypes)(const OrtOpSchemaTypeConstraint*, OrtlintStrings*, size_t*),
      (*OpSchemaTypeConstraint_GetInputIndices)(const OrtOpSchemaTypeConstraint*, const size_t**, size_t*),
      (*OpSchemaTypeConstraint_GetOutputIndices)(const OrtOpSchemaTypeConstraint*, const size_t**, size_t*),
      (*OpSchemaTypeConstraint_GetTypeParamName)(const OrtOpSchemaTypeConstraint*, const char**);

  // Profiling
  OrtStatusPtr (*CreateProfilingEvent)(OrtProfilingEventCategory, int32_t, int32_t, const char*, int64_t, int64_t, OrtlintStrings,
                                       OrtlintStrings, size_t, OrtProfilingEvent**),
      (*ProfilingEvent_GetArgValue)(const OrtProfilingEvent*, const char*, const char**),
      (*ProfilingEvent_GetCategory)(const OrtProfilingEvent*, OrtProfilingEventCategory*),
      (*ProfilingEvent_GetDurationUs)(const OrtProfilingEvent*, int64_t*), (*ProfilingEvent_GetName)(const OrtProfilingEvent*, const char**),
      (*ProfilingEvent_GetTimestampUs)(const OrtProfilingEvent*, int64_t*),
      (*ProfilingEventsContainer_AddEvents)(OrtProfilingEventsContainer*, const OrtProfilingEvent* const*, size_t);
};
