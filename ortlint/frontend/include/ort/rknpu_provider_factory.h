#pragma once
#include "onnxruntime_c_api.h"
#include "ortlint_linkage.h"

ORTLINT_C_LINKAGE OrtStatusPtr OrtSessionOptionsAppendExecutionProvider_Rknpu(OrtSessionOptions*) NO_EXCEPTION;
