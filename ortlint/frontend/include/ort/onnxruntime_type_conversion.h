// Conversions between the element types of ONNX and those of the C API.
#pragma once
#include "onnxruntime_c_api.h"

namespace onnxruntime {
namespace utils {
ONNXTensorElementDataType ToOrtTensorElementDataType(int) noexcept;
int ToTensorProtoElementType(ONNXTensorElementDataType) noexcept;
}  // namespace utils
}  // namespace onnxruntime
