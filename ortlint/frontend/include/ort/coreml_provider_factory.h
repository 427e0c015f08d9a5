#pragma once
#include "onnxruntime_c_api.h"
#include "ortlint_linkage.h"

ORTLINT_C_LINKAGE OrtStatusPtr OrtSessionOptionsAppendExecutionProvider_CoreML(OrtSessionOptions*, uint32_t) NO_EXCEPTION;
enum COREMLFlags {
  COREML_FLAG_USE_NONE, COREML_FLAG_USE_CPU_ONLY, COREML_FLAG_ENABLE_ON_SUBGRAPH, COREML_FLAG_ONLY_ENABLE_DEVICE_WITH_ANE = 4,
  COREML_FLAG_ONLY_ALLOW_STATIC_INPUT_SHAPES = 8, COREML_FLAG_CREATE_MLPROGRAM = 16, COREML_FLAG_USE_CPU_AND_GPU = 32,
  COREML_FLAG_LAST = 32
};
extern const char *const kCOREML_CACHE_KEY, *const kCoremlProviderOption_AllowLowPrecisionAccumulationOnGPU,
    *const kCoremlProviderOption_EnableOnSubgraphs, *const kCoremlProviderOption_MLComputeUnits,
    *const kCoremlProviderOption_ModelCacheDirectory, *const kCoremlProviderOption_ModelFormat,
    *const kCoremlProviderOption_ProfileComputePlan, *const kCoremlProviderOption_RequireStaticInputShapes,
    *const kCoremlProviderOption_SpecializationStrategy;
