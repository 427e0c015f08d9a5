#pragma once
#include "onnxruntime_c_api.h"
#include "ortlint_linkage.h"

ORTLINT_C_LINKAGE OrtStatusPtr OrtSessionOptionsAppendExecutionProvider_CPU(OrtSessionOptions*, int) NO_EXCEPTION;
