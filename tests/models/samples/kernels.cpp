#include <onnxruntime_lite_custom_op.h>

struct KeepsInfo {
  KeepsInfo(const OrtKernelInfo* info) : info_(info) {}  // expect: dangling-view
  void Compute(OrtKernelContext*) { factor_ = info_.GetAttribute<float>("factor"); }
  Ort::ConstKernelInfo info_;
  float factor_;
};

struct KernelBase {
  KernelBase(const OrtApi& api, const OrtKernelInfo* info) : api_(api), info_(info) {}  // expect: dangling-view
  const OrtApi& api_;
  const OrtKernelInfo* info_;
};

struct InheritsConstructor : KernelBase {
  using KernelBase::KernelBase;
  void Compute(OrtKernelContext*) {
    int64_t factor = 0;
    Ort::ThrowOnError(api_.KernelInfoGetAttribute_int64(info_, "factor", &factor));
  }
};

struct CopiesInfo {
  CopiesInfo(const OrtKernelInfo* info) : info_(Ort::ConstKernelInfo(info).Copy()), unused_(info) {
    int is_constant;
    weights_ = Ort::ConstKernelInfo(info).GetTensorConstantInput(1, &is_constant).GetTensorData<float>();
  }
  void Compute(OrtKernelContext* context) {
    input_ = Ort::KernelContext(context).GetInput(0).GetTensorData<float>();
    factor_ = info_.GetAttribute<float>("factor") * weights_[0] * input_[0];
  }
  Ort::KernelInfo info_;
  const OrtKernelInfo* unused_;
  const float *weights_, *input_;
  float factor_;
};

struct KeepsInput {
  void Compute(OrtKernelContext* context) {
    const float* input = Ort::KernelContext(context).GetInput(0).GetTensorData<float>();  // expect: dangling-view
    if (previous_) difference_ = input[0] - previous_[0];
    previous_ = input;
  }
  const float* previous_ = nullptr;
  float difference_ = 0;
};

struct PluginKernel : OrtKernelImpl {
  PluginKernel(const OrtKernelInfo* info) : info_(info) {}
  void Compute(OrtKernelContext*) { factor_ = Ort::ConstKernelInfo(info_).GetAttribute<float>("factor"); }
  const OrtKernelInfo* info_;
  float factor_;
};

struct AttributeReader {
  AttributeReader(const OrtKernelInfo* info) : info_(info) {}
  float read_factor() { return info_.GetAttribute<float>("factor"); }
  Ort::ConstKernelInfo info_;
};

struct LiteKeepsInput {
  LiteKeepsInput(const OrtApi*, const OrtKernelInfo*) {}
  void Compute(const Ort::Custom::Tensor<float>& input, Ort::Custom::Tensor<float>& output) {
    if (!first_input_) first_input_ = input.Data();  // expect: dangling-view
    output.Allocate(input.Shape())[0] = first_input_[0];
  }
  const float* first_input_ = nullptr;
};

struct LiteCopiesInput {
  LiteCopiesInput(const OrtApi*, const OrtKernelInfo*) {}
  void Compute(const Ort::Custom::Tensor<float>& input, Ort::Custom::Tensor<float>* output) {
    input_ = input.Data();
    sum_ += input_[0];
    output->Allocate(input.Shape())[0] = sum_;
  }
  const float* input_ = nullptr;
  float sum_ = 0;
};
