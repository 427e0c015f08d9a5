// Calls that no single release has together.
#include <onnxruntime_lite_custom_op.h>

size_t rank(const Ort::TensorTypeAndShapeInfo& info) { return info.GetDimensionsCount(); }

void old_calls(Ort::Session& session, Ort::Value& value, const OrtKernelContext* context) {
  Ort::AllocatorWithDefaultOptions allocator;
  char* name = session.GetInputName(0, allocator);
  session.Run(nullptr, &name, &value, 1, &name, 1);
  allocator.Free(name);

  Ort::TypeInfo type = session.GetInputTypeInfo(0);
  Ort::Unowned<Ort::TensorTypeAndShapeInfo> view = type.GetTensorTypeAndShapeInfo();
  const Ort::TensorTypeAndShapeInfo& reference = type.GetTensorTypeAndShapeInfo();
  Ort::TensorTypeAndShapeInfo owner = type.GetTensorTypeAndShapeInfo();
  auto named = type.GetTensorTypeAndShapeInfo();
  rank(view), rank(named), rank(type.GetTensorTypeAndShapeInfo());

  Ort::CustomOpApi api(Ort::GetApi());
  api.GetTensorData<float>(api.KernelContext_GetInput(context, 0));
  Ort::OrtRelease(value.release());

  OrtCUDAProviderOptions by_position{0, OrtCudnnConvAlgoSearchDefault, SIZE_MAX, 0, 1};
  Ort::Float16_t half = uint16_t{15360};
  uint16_t bits = half, same = half.value;
}

void negate(const Ort::Custom::Tensor<float>& input, Ort::Custom::Tensor<float>& output) {
  *output.Allocate(input.Shape()) = -*input.Data();
}

void new_calls(Ort::Env& env, Ort::Session& session, Ort::Value& value) {
  Ort::AllocatedStringPtr name = session.GetInputNameAllocated(0, Ort::AllocatorWithDefaultOptions{});
  const char* names[] = {name.get()};
  session.Run({}, names, &value, 1, names, 1);
  session.RunAsync({}, names, &value, 1, names, &value, 1, [](void*, OrtValue**, size_t, OrtStatusPtr) {}, nullptr);

  Ort::SessionOptions options;
  Ort::CUDAProviderOptions cuda;
  options.AppendExecutionProvider_CUDA_V2(*cuda).AppendExecutionProvider_V2(env, env.GetEpDevices(), Ort::KeyValuePairs{});
  std::unique_ptr<Ort::Custom::OrtLiteCustomOp> op{Ort::Custom::CreateLiteCustomOp("Negate", "CPU", negate)};

  Ort::Value unset, null = nullptr, adopted{value.release()};
  Ort::ConstTensorTypeAndShapeInfo view = session.GetInputTypeInfo(0).GetTensorTypeAndShapeInfo();
  float number = static_cast<float>(Ort::Float16_t(0.5f)) + Ort::Float16_t(0.5).ToFloat();
}
