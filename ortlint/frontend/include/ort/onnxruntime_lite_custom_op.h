// Custom operators made from a function or a structure.
#pragma once
#include <numeric>
#include <unordered_set>
#if __cplusplus >= 201703L
#include <optional>
#include <string_view>
#endif

#include "onnxruntime_cxx_api.h"

namespace Ort {
namespace Custom {
struct ArgBase { virtual ~ArgBase(); };

struct TensorBase : ArgBase {
  operator bool() const;
  const void* DataRaw() const;
  bool IsCpuTensor() const;
  int64_t NumberOfElement() const;
  const std::vector<int64_t>& Shape() const;
  std::string Shape2Str() const;
  size_t SizeInBytes() const;
  ONNXTensorElementDataType Type() const;
};

template <class Element> struct Span {
  void Assign(const Element*, size_t);
  const Element* data() const;
  size_t size() const;
  Element operator[](size_t) const;
};

template <class Element> struct Tensor : TensorBase {
  Tensor(OrtKernelContext*, size_t, bool);
  Element* Allocate(const std::vector<int64_t>&);
  const Element &AsScalar(), *Data() const;
  const Span<Element>& AsSpan();
};

template <class Text> struct StringTensor : TensorBase {
  Text AsScalar();
  const std::vector<Text>& Data() const;
  void SetStringOutput(const std::vector<Text>&, const std::vector<int64_t>&);
};
template <> struct Tensor<std::string> : StringTensor<std::string> {};
#if __cplusplus >= 201703L
template <> struct Tensor<std::string_view> : StringTensor<std::string_view> {};
#endif

using TensorPtr = std::unique_ptr<TensorBase>;
using TensorPtrs = std::vector<TensorPtr>;
struct TensorArray : ArgBase {
  template <class Element> Element* AllocateOutput(size_t, const std::vector<int64_t>&);
  Tensor<std::string>& AllocateStringTensor(size_t);
  size_t Size() const;
  const TensorPtr& operator[](size_t) const;
};
using Variadic = TensorArray;

struct OrtLiteCustomOp : OrtCustomOp {};
template <class Result, class... Parameters>
OrtLiteCustomOp* CreateLiteCustomOp(const char*, const char*, Result (*)(Parameters...), ShapeInferFn = {}, int = 1,
                                    int = MAX_CUSTOM_OP_END_VER);
template <class Kernel> OrtLiteCustomOp* CreateLiteCustomOp(const char*, const char*, int = 1, int = MAX_CUSTOM_OP_END_VER);
}  // namespace Custom
}  // namespace Ort
