// Handles, enumerations, callbacks and plain structures of ONNX Runtime's C API.
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "ortlint_c_macros.h"

typedef struct OrtAllocator OrtAllocator;
typedef struct OrtApi OrtApi;
typedef struct OrtApiBase OrtApiBase;
typedef struct OrtArenaCfg OrtArenaCfg;
typedef struct OrtCANNProviderOptions OrtCANNProviderOptions;
typedef struct OrtCompileApi OrtCompileApi;
typedef struct OrtCUDAProviderOptionsV2 OrtCUDAProviderOptionsV2;
typedef struct OrtCustomOp OrtCustomOp;
typedef struct OrtCustomOpDomain OrtCustomOpDomain;
typedef struct OrtDeviceEpIncompatibilityDetails OrtDeviceEpIncompatibilityDetails;
typedef struct OrtDnnlProviderOptions OrtDnnlProviderOptions;
typedef struct OrtEnv OrtEnv;
typedef struct OrtEp OrtEp;
typedef struct OrtEpApi OrtEpApi;
typedef struct OrtEpAssignedNode OrtEpAssignedNode;
typedef struct OrtEpAssignedSubgraph OrtEpAssignedSubgraph;
typedef struct OrtEpContextConfig OrtEpContextConfig;
typedef struct OrtEpDevice OrtEpDevice;
typedef struct OrtEpFactory OrtEpFactory;
typedef struct OrtExternalInitializerInfo OrtExternalInitializerInfo;
typedef struct OrtExternalMemoryHandle OrtExternalMemoryHandle;
typedef struct OrtExternalResourceImporter OrtExternalResourceImporter;
typedef struct OrtExternalSemaphoreHandle OrtExternalSemaphoreHandle;
typedef struct OrtGraph OrtGraph;
typedef struct OrtHardwareDevice OrtHardwareDevice;
typedef struct OrtInteropApi OrtInteropApi;
typedef struct OrtIoBinding OrtIoBinding;
typedef struct OrtKernelContext OrtKernelContext;
typedef struct OrtKernelInfo OrtKernelInfo;
typedef struct OrtKeyValuePairs OrtKeyValuePairs;
typedef struct OrtLogger OrtLogger;
typedef struct OrtLoraAdapter OrtLoraAdapter;
typedef struct OrtMapTypeInfo OrtMapTypeInfo;
typedef struct OrtMemoryInfo OrtMemoryInfo;
typedef struct OrtModel OrtModel;
typedef struct OrtModelCompilationOptions OrtModelCompilationOptions;
typedef struct OrtModelEditorApi OrtModelEditorApi;
typedef struct OrtModelMetadata OrtModelMetadata;
typedef struct OrtModelPackageApi OrtModelPackageApi;
typedef struct OrtModelPackageComponentContext OrtModelPackageComponentContext;
typedef struct OrtModelPackageContext OrtModelPackageContext;
typedef struct OrtModelPackageOptions OrtModelPackageOptions;
typedef struct OrtNode OrtNode;
typedef struct OrtNvTensorRtRtxProviderOptions OrtNvTensorRtRtxProviderOptions;
typedef struct OrtOp OrtOp;
typedef struct OrtOpAttr OrtOpAttr;
typedef struct OrtOptionalTypeInfo OrtOptionalTypeInfo;
typedef struct OrtPrepackedWeightsContainer OrtPrepackedWeightsContainer;
typedef struct OrtRunOptions OrtRunOptions;
typedef struct OrtSequenceTypeInfo OrtSequenceTypeInfo;
typedef struct OrtSession OrtSession;
typedef struct OrtSessionOptions OrtSessionOptions;
typedef struct OrtShapeInferContext OrtShapeInferContext;
typedef struct OrtStatus OrtStatus;
typedef struct OrtSyncStream OrtSyncStream;
typedef struct OrtTensorRTProviderOptionsV2 OrtTensorRTProviderOptionsV2;
typedef struct OrtTensorTypeAndShapeInfo OrtTensorTypeAndShapeInfo;
typedef struct OrtThreadingOptions OrtThreadingOptions;
typedef struct OrtThreadPoolParams OrtThreadPoolParams;
typedef struct OrtTrainingApi OrtTrainingApi;
typedef struct OrtTypeInfo OrtTypeInfo;
typedef struct OrtValue OrtValue;
typedef struct OrtValueInfo OrtValueInfo;
typedef OrtStatus* OrtStatusPtr;

// Takes narrow and wide strings alike, so that Windows code resolves on every platform.
typedef const void* OrtlintPath;
typedef const char* const* OrtlintStrings;

// Errors and logging
typedef enum OrtErrorCode {
  ORT_OK, ORT_FAIL, ORT_INVALID_ARGUMENT, ORT_NO_SUCHFILE, ORT_NO_MODEL, ORT_ENGINE_ERROR, ORT_RUNTIME_EXCEPTION,
  ORT_INVALID_PROTOBUF, ORT_MODEL_LOADED, ORT_NOT_IMPLEMENTED, ORT_INVALID_GRAPH, ORT_EP_FAIL,
  ORT_MODEL_LOAD_CANCELED, ORT_MODEL_REQUIRES_COMPILATION, ORT_NOT_FOUND, ORT_DEVICE_RESET
} OrtErrorCode;
typedef enum OrtLoggingLevel {
  ORT_LOGGING_LEVEL_VERBOSE, ORT_LOGGING_LEVEL_INFO, ORT_LOGGING_LEVEL_WARNING, ORT_LOGGING_LEVEL_ERROR,
  ORT_LOGGING_LEVEL_FATAL
} OrtLoggingLevel;
typedef void (*OrtLoggingFunction)(void*, OrtLoggingLevel, const char*, const char*, const char*, const char*);

// Values
typedef enum ONNXType {
  ONNX_TYPE_UNKNOWN, ONNX_TYPE_TENSOR, ONNX_TYPE_SEQUENCE, ONNX_TYPE_MAP, ONNX_TYPE_OPAQUE, ONNX_TYPE_SPARSETENSOR,
  ONNX_TYPE_OPTIONAL
} ONNXType;
typedef enum ONNXTensorElementDataType {
  ONNX_TENSOR_ELEMENT_DATA_TYPE_UNDEFINED, ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT, ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT8,
  ONNX_TENSOR_ELEMENT_DATA_TYPE_INT8, ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT16, ONNX_TENSOR_ELEMENT_DATA_TYPE_INT16,
  ONNX_TENSOR_ELEMENT_DATA_TYPE_INT32, ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64, ONNX_TENSOR_ELEMENT_DATA_TYPE_STRING,
  ONNX_TENSOR_ELEMENT_DATA_TYPE_BOOL, ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT16, ONNX_TENSOR_ELEMENT_DATA_TYPE_DOUBLE,
  ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT32, ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT64, ONNX_TENSOR_ELEMENT_DATA_TYPE_COMPLEX64,
  ONNX_TENSOR_ELEMENT_DATA_TYPE_COMPLEX128, ONNX_TENSOR_ELEMENT_DATA_TYPE_BFLOAT16,
  ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT8E4M3FN, ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT8E4M3FNUZ,
  ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT8E5M2, ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT8E5M2FNUZ,
  ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT4, ONNX_TENSOR_ELEMENT_DATA_TYPE_INT4, ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT4E2M1,
  ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT2, ONNX_TENSOR_ELEMENT_DATA_TYPE_INT2, ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT8E8M0,
  ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT6E2M3, ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT6E3M2
} ONNXTensorElementDataType;
typedef enum OrtSparseFormat {
  ORT_SPARSE_UNDEFINED, ORT_SPARSE_COO, ORT_SPARSE_CSRC, ORT_SPARSE_BLOCK_SPARSE = 4
} OrtSparseFormat;
typedef enum OrtSparseIndicesFormat {
  ORT_SPARSE_COO_INDICES, ORT_SPARSE_CSR_INNER_INDICES, ORT_SPARSE_CSR_OUTER_INDICES, ORT_SPARSE_BLOCK_SPARSE_INDICES
} OrtSparseIndicesFormat;

// Memory
typedef enum OrtAllocatorType {
  OrtInvalidAllocator = -1, OrtDeviceAllocator, OrtArenaAllocator, OrtReadOnlyAllocator
} OrtAllocatorType;
typedef enum OrtMemType { OrtMemTypeCPUInput = -2, OrtMemTypeCPUOutput, OrtMemTypeDefault, OrtMemTypeCPU = -1 } OrtMemType;
typedef enum OrtDeviceMemoryType { OrtDeviceMemoryType_DEFAULT, OrtDeviceMemoryType_HOST_ACCESSIBLE = 5 } OrtDeviceMemoryType;
typedef enum OrtMemoryInfoDeviceType {
  OrtMemoryInfoDeviceType_CPU, OrtMemoryInfoDeviceType_GPU, OrtMemoryInfoDeviceType_FPGA, OrtMemoryInfoDeviceType_NPU
} OrtMemoryInfoDeviceType;
struct OrtAllocator {
  uint32_t version;
  void* (*Alloc)(OrtAllocator*, size_t);
  void (*Free)(OrtAllocator*, void*);
  const OrtMemoryInfo* (*Info)(const OrtAllocator*);
  void* (*Reserve)(OrtAllocator*, size_t);
  OrtStatusPtr (*GetStats)(const OrtAllocator*, OrtKeyValuePairs**);
  void* (*AllocOnStream)(OrtAllocator*, size_t, OrtSyncStream*);
  OrtStatusPtr (*Shrink)(OrtAllocator*);
};

// Environments, sessions and threads
typedef enum ExecutionMode { ORT_SEQUENTIAL, ORT_PARALLEL } ExecutionMode;
typedef enum GraphOptimizationLevel {
  ORT_DISABLE_ALL, ORT_ENABLE_BASIC, ORT_ENABLE_EXTENDED, ORT_ENABLE_LAYOUT, ORT_ENABLE_ALL = 99
} GraphOptimizationLevel;
typedef enum OrtLanguageProjection {
  ORT_PROJECTION_C, ORT_PROJECTION_CPLUSPLUS, ORT_PROJECTION_CSHARP, ORT_PROJECTION_PYTHON, ORT_PROJECTION_JAVA,
  ORT_PROJECTION_WINML, ORT_PROJECTION_NODEJS
} OrtLanguageProjection;
typedef struct OrtEnvCreationOptions {
  uint32_t version;
  int32_t logging_severity_level;
  const char* log_id;
  OrtLoggingFunction custom_logging_function;
  void* custom_logging_param;
  const OrtThreadingOptions* threading_options;
  const OrtKeyValuePairs* config_entries;
} OrtEnvCreationOptions;
typedef const struct OrtCustomHandleType { char unused; }* OrtCustomThreadHandle;
typedef void (*OrtThreadWorkerFn)(void*), (*OrtCustomJoinThreadFn)(OrtCustomThreadHandle);
typedef OrtCustomThreadHandle (*OrtCustomCreateThreadFn)(void*, OrtThreadWorkerFn, void*);
typedef void (*RunAsyncCallbackFn)(void*, OrtValue**, size_t, OrtStatusPtr);
typedef void *(*OrtThreadPoolWorkEnqueueFn)(void*), (*OrtThreadPoolWorkStartFn)(void*, void*),
    (*OrtThreadPoolWorkStopFn)(void*, void*), (*OrtThreadPoolWorkAbandonFn)(void*, void*), (*OrtExperimentalFnPtr)(void);
typedef struct OrtThreadPoolCallbacksConfig {
  uint32_t version;
  OrtThreadPoolWorkEnqueueFn on_enqueue;
  OrtThreadPoolWorkStartFn on_start_work, on_stop_work, on_abandon;
  void* user_context;
} OrtThreadPoolCallbacksConfig;

// Devices
typedef enum OrtHardwareDeviceType {
  OrtHardwareDeviceType_CPU, OrtHardwareDeviceType_GPU, OrtHardwareDeviceType_NPU
} OrtHardwareDeviceType;
typedef enum OrtExecutionProviderDevicePolicy {
  OrtExecutionProviderDevicePolicy_DEFAULT, OrtExecutionProviderDevicePolicy_PREFER_CPU,
  OrtExecutionProviderDevicePolicy_PREFER_NPU, OrtExecutionProviderDevicePolicy_PREFER_GPU,
  OrtExecutionProviderDevicePolicy_MAX_PERFORMANCE, OrtExecutionProviderDevicePolicy_MAX_EFFICIENCY,
  OrtExecutionProviderDevicePolicy_MIN_OVERALL_POWER
} OrtExecutionProviderDevicePolicy;
typedef enum OrtDeviceEpIncompatibilityReason {
  OrtDeviceEpIncompatibility_NONE, OrtDeviceEpIncompatibility_DRIVER_INCOMPATIBLE,
  OrtDeviceEpIncompatibility_DEVICE_INCOMPATIBLE, OrtDeviceEpIncompatibility_MISSING_DEPENDENCY = 4,
  OrtDeviceEpIncompatibility_UNKNOWN = INT32_MIN
} OrtDeviceEpIncompatibilityReason;
typedef OrtStatusPtr (*EpSelectionDelegate)(const OrtEpDevice**, size_t, const OrtKeyValuePairs*,
                                            const OrtKeyValuePairs*, const OrtEpDevice**, size_t, size_t*, void*);

// Compiling models
typedef enum OrtCompileApiFlags {
  OrtCompileApiFlags_NONE, OrtCompileApiFlags_ERROR_IF_NO_NODES_COMPILED, OrtCompileApiFlags_ERROR_IF_OUTPUT_FILE_EXISTS
} OrtCompileApiFlags;
typedef enum OrtCompiledModelCompatibility {
  OrtCompiledModelCompatibility_EP_NOT_APPLICABLE, OrtCompiledModelCompatibility_EP_SUPPORTED_OPTIMAL,
  OrtCompiledModelCompatibility_EP_SUPPORTED_PREFER_RECOMPILATION, OrtCompiledModelCompatibility_EP_UNSUPPORTED
} OrtCompiledModelCompatibility;
typedef OrtStatusPtr (*OrtWriteBufferFunc)(void*, const void*, size_t),
    (*OrtGetInitializerLocationFunc)(void*, const char*, const OrtValue*, const OrtExternalInitializerInfo*,
                                     OrtExternalInitializerInfo**);
typedef OrtStatusPtr (*OrtReadNamedBufferFunc)(void*, const char*, OrtAllocator*, void**, size_t*),
    (*OrtWriteNamedBufferFunc)(void*, const char*, const void*, size_t);
typedef enum OrtEpContextDataCallbackSupportFlags {
  OrtEpContextDataCallbackSupportFlags_NONE, OrtEpContextDataCallbackSupportFlags_READ, OrtEpContextDataCallbackSupportFlags_WRITE
} OrtEpContextDataCallbackSupportFlags;

// Resources of other graphics APIs
typedef enum OrtExternalMemoryHandleType {
  ORT_EXTERNAL_MEMORY_HANDLE_TYPE_D3D12_RESOURCE, ORT_EXTERNAL_MEMORY_HANDLE_TYPE_D3D12_HEAP,
  ORT_EXTERNAL_MEMORY_HANDLE_TYPE_MEMORY_WIN32, ORT_EXTERNAL_MEMORY_HANDLE_TYPE_MEMORY_OPAQUE_FD,
  ORT_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION,
  ORT_EXTERNAL_MEMORY_HANDLE_TYPE_VK_MEMORY_WIN32 = 2, ORT_EXTERNAL_MEMORY_HANDLE_TYPE_VK_MEMORY_OPAQUE_FD
} OrtExternalMemoryHandleType;
typedef enum OrtExternalSemaphoreType {
  ORT_EXTERNAL_SEMAPHORE_D3D12_FENCE, ORT_EXTERNAL_SEMAPHORE_VK_TIMELINE_SEMAPHORE_WIN32,
  ORT_EXTERNAL_SEMAPHORE_VK_TIMELINE_SEMAPHORE_OPAQUE_FD
} OrtExternalSemaphoreType;
typedef enum OrtGraphicsApi { ORT_GRAPHICS_API_NONE, ORT_GRAPHICS_API_D3D12, ORT_GRAPHICS_API_VULKAN } OrtGraphicsApi;
typedef struct OrtGraphicsInteropConfig {
  uint32_t version; OrtGraphicsApi graphics_api; void* command_queue; const OrtKeyValuePairs* additional_options;
} OrtGraphicsInteropConfig;
typedef struct OrtExternalMemoryDescriptor {
  uint32_t version; OrtExternalMemoryHandleType handle_type; void* native_handle; size_t size_bytes, offset_bytes;
} OrtExternalMemoryDescriptor;
typedef struct OrtExternalSemaphoreDescriptor {
  uint32_t version; OrtExternalSemaphoreType type; void* native_handle;
} OrtExternalSemaphoreDescriptor;
typedef struct OrtExternalTensorDescriptor {
  uint32_t version; ONNXTensorElementDataType element_type; const int64_t* shape; size_t rank, offset_bytes;
} OrtExternalTensorDescriptor;

// Custom operators
typedef enum OrtOpAttrType {
  ORT_OP_ATTR_UNDEFINED, ORT_OP_ATTR_INT, ORT_OP_ATTR_INTS, ORT_OP_ATTR_FLOAT, ORT_OP_ATTR_FLOATS, ORT_OP_ATTR_STRING,
  ORT_OP_ATTR_STRINGS, ORT_OP_ATTR_GRAPH, ORT_OP_ATTR_TENSOR
} OrtOpAttrType;
typedef enum OrtCustomOpInputOutputCharacteristic {
  INPUT_OUTPUT_REQUIRED, INPUT_OUTPUT_OPTIONAL, INPUT_OUTPUT_VARIADIC
} OrtCustomOpInputOutputCharacteristic;
typedef OrtStatusPtr (*RegisterCustomOpsFn)(OrtSessionOptions*, const OrtApiBase*);
// Members keep their order here and in the option structures, since programs initialize them by position.
struct OrtCustomOp {
  uint32_t version;
  void* (*CreateKernel)(const OrtCustomOp*, const OrtApi*, const OrtKernelInfo*);
  const char *(*GetName)(const OrtCustomOp*), *(*GetExecutionProviderType)(const OrtCustomOp*);
  ONNXTensorElementDataType (*GetInputType)(const OrtCustomOp*, size_t);
  size_t (*GetInputTypeCount)(const OrtCustomOp*);
  ONNXTensorElementDataType (*GetOutputType)(const OrtCustomOp*, size_t);
  size_t (*GetOutputTypeCount)(const OrtCustomOp*);
  void (*KernelCompute)(void*, OrtKernelContext*), (*KernelDestroy)(void*);
  OrtCustomOpInputOutputCharacteristic (*GetInputCharacteristic)(const OrtCustomOp*, size_t),
      (*GetOutputCharacteristic)(const OrtCustomOp*, size_t);
  OrtMemType (*GetInputMemoryType)(const OrtCustomOp*, size_t);
  int (*GetVariadicInputMinArity)(const OrtCustomOp*), (*GetVariadicInputHomogeneity)(const OrtCustomOp*),
      (*GetVariadicOutputMinArity)(const OrtCustomOp*), (*GetVariadicOutputHomogeneity)(const OrtCustomOp*);
  OrtStatusPtr (*CreateKernelV2)(const OrtCustomOp*, const OrtApi*, const OrtKernelInfo*, void**),
      (*KernelComputeV2)(void*, OrtKernelContext*), (*InferOutputShapeFn)(const OrtCustomOp*, OrtShapeInferContext*);
  int (*GetStartVersion)(const OrtCustomOp*), (*GetEndVersion)(const OrtCustomOp*);
  size_t (*GetMayInplace)(int**, int**);
  void (*ReleaseMayInplace)(int*, int*);
  size_t (*GetAliasMap)(int**, int**);
  void (*ReleaseAliasMap)(int*, int*);
};

// Provider options. Members that later releases dropped come last.
typedef enum OrtCudnnConvAlgoSearch {
  OrtCudnnConvAlgoSearchExhaustive, OrtCudnnConvAlgoSearchHeuristic, OrtCudnnConvAlgoSearchDefault,
#if ORT_API_VERSION < 10
  EXHAUSTIVE = 0, HEURISTIC, DEFAULT
#endif
} OrtCudnnConvAlgoSearch;
typedef struct OrtCUDAProviderOptions {
  int device_id;
  OrtCudnnConvAlgoSearch cudnn_conv_algo_search;
  size_t gpu_mem_limit;
  int arena_extend_strategy, do_copy_in_default_stream, has_user_compute_stream;
  void* user_compute_stream;
  OrtArenaCfg* default_memory_arena_cfg;
  int tunable_op_enable, tunable_op_tuning_enable, tunable_op_max_tuning_duration_ms, tunable_op_enabled;
  size_t cuda_mem_limit;
} OrtCUDAProviderOptions;
typedef struct OrtROCMProviderOptions {
  int device_id, miopen_conv_exhaustive_search;
  size_t gpu_mem_limit;
  int arena_extend_strategy, do_copy_in_default_stream, has_user_compute_stream;
  void* user_compute_stream;
  OrtArenaCfg* default_memory_arena_cfg;
  int enable_hip_graph, tunable_op_enable, tunable_op_tuning_enable, tunable_op_max_tuning_duration_ms;
} OrtROCMProviderOptions;
#define ORTLINT_TENSORRT_OPTIONS                                                                            \
  int device_id, has_user_compute_stream;                                                                   \
  void* user_compute_stream;                                                                                \
  int trt_max_partition_iterations, trt_min_subgraph_size;                                                  \
  size_t trt_max_workspace_size;                                                                            \
  int trt_fp16_enable, trt_int8_enable;                                                                     \
  const char* trt_int8_calibration_table_name;                                                              \
  int trt_int8_use_native_calibration_table, trt_dla_enable, trt_dla_core, trt_dump_subgraphs;              \
  int trt_engine_cache_enable;                                                                              \
  const char* trt_engine_cache_path;                                                                        \
  int trt_engine_decryption_enable;                                                                         \
  const char* trt_engine_decryption_lib_path;                                                               \
  int trt_force_sequential_engine_build
typedef struct OrtTensorRTProviderOptions { ORTLINT_TENSORRT_OPTIONS, has_trt_options; } OrtTensorRTProviderOptions;
typedef struct OrtMIGraphXProviderOptions {
  int device_id, migraphx_fp16_enable, migraphx_fp8_enable, migraphx_int8_enable, migraphx_use_native_calibration_table;
  const char* migraphx_int8_calibration_table_name;
  int migraphx_save_compiled_model;
  const char* migraphx_save_model_path;
  int migraphx_load_compiled_model;
  const char* migraphx_load_model_path;
  bool migraphx_exhaustive_tune;
  size_t migraphx_mem_limit;
  int migraphx_arena_extend_strategy;
} OrtMIGraphXProviderOptions;
typedef struct OrtOpenVINOProviderOptions {
  const char* device_type;
  unsigned char enable_npu_fast_compile;
  const char* device_id;
  size_t num_of_threads;
  const char* cache_dir;
  void* context;
  unsigned char enable_opencl_throttling, enable_dynamic_shapes, enable_vpu_fast_compile, use_compiled_network;
  const char* blob_dump_path;
} OrtOpenVINOProviderOptions;
