#pragma once
#include "onnxruntime_c_api.h"
#include "ortlint_linkage.h"

ORTLINT_C_LINKAGE OrtStatusPtr OrtSessionOptionsAppendExecutionProvider_Nnapi(OrtSessionOptions*, uint32_t) NO_EXCEPTION;
enum NNAPIFlags {
  NNAPI_FLAG_USE_NONE, NNAPI_FLAG_USE_FP16, NNAPI_FLAG_USE_NCHW, NNAPI_FLAG_CPU_DISABLED = 4, NNAPI_FLAG_CPU_ONLY = 8,
  NNAPI_FLAG_LAST = 8
};
