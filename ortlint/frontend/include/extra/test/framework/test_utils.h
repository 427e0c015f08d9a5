// The helper with which ONNX Runtime's own tests make values.
#pragma once
#include "../../core/framework/tensor.h"

namespace onnxruntime {
namespace test {
template <class Element> void CreateMLValue(AllocatorPtr, const TensorShape&, const std::vector<Element>&, OrtValue*);
template <class Element> void CreateMLValue(const TensorShape&, Element*, const OrtMemoryInfo&, OrtValue*);
}  // namespace test
}  // namespace onnxruntime
