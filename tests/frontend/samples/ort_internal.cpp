// Code inside ONNX Runtime's own tree.
#include "core/framework/ort_value.h"
#include "test/framework/test_utils.h"

using namespace onnxruntime;

OrtValue wrap(std::vector<float>& data, AllocatorPtr allocator) {
  MLDataType type = DataTypeImpl::GetType<float>(), tensor_type = DataTypeImpl::GetType<Tensor>();
  OrtValue value;
  Tensor::InitOrtValue(type, TensorShape({1, 2}), data.data(), allocator->Info(), value);
  auto tensor = std::make_unique<Tensor>(type, TensorShape{2}, allocator);
  value.Init(tensor.release(), tensor_type, tensor_type->GetDeleteFunc());
  test::CreateMLValue<float>(allocator, {1, 2}, data, &value);
  gsl::span<const float> elements = value.Get<Tensor>().DataAsSpan<float>();
  return OrtValue(value);
}
