// Part of onnxruntime_cxx_api.h: values and the descriptions of their types.
#pragma once

namespace Ort {
namespace detail {
ORTLINT_METHODS(TensorTypeAndShapeInfoImpl, Base)
  size_t GetDimensionsCount() const, GetElementCount() const;
  ONNXTensorElementDataType GetElementType() const;
  bool HasShape() const;
  std::vector<int64_t> GetShape() const;
  std::vector<const char*> GetSymbolicDimensions() const;
  void GetDimensions(int64_t*, size_t) const, GetSymbolicDimensions(const char**, size_t) const;
  // Up to 1.13 the view is a subclass of the owner, so it binds to the owner's references.
  template <class Owner, class = typename std::enable_if<std::is_same<Owner, TensorTypeAndShapeInfo>::value>::type>
  operator const Owner&() const&;
};
ORTLINT_METHODS(MapTypeInfoImpl, Base)
  ONNXTensorElementDataType GetMapKeyType() const;
  TypeInfo GetMapValueType() const;
};
ORTLINT_METHODS(OptionalTypeInfoImpl, Base)
  TypeInfo GetOptionalElementType() const;
};
ORTLINT_METHODS(SequenceTypeInfoImpl, Base)
  TypeInfo GetSequenceElementType() const;
};
}  // namespace detail
using ConstMapTypeInfo = detail::MapTypeInfoImpl<detail::Unowned<const OrtMapTypeInfo>>;
using ConstOptionalTypeInfo = detail::OptionalTypeInfoImpl<detail::Unowned<const OrtOptionalTypeInfo>>;
using ConstSequenceTypeInfo = detail::SequenceTypeInfoImpl<detail::Unowned<const OrtSequenceTypeInfo>>;
using ConstTensorTypeAndShapeInfo = detail::TensorTypeAndShapeInfoImpl<detail::Unowned<const OrtTensorTypeAndShapeInfo>>;

namespace detail {
ORTLINT_METHODS(TypeInfoImpl, Base)
  ONNXType GetONNXType() const;
  ConstMapTypeInfo GetMapTypeInfo() const;
  ConstOptionalTypeInfo GetOptionalTypeInfo() const;
  ConstSequenceTypeInfo GetSequenceTypeInfo() const;
  ConstTensorTypeAndShapeInfo GetTensorTypeAndShapeInfo() const;
};
}  // namespace detail
using ConstTypeInfo = detail::TypeInfoImpl<detail::Unowned<const OrtTypeInfo>>;

struct TensorTypeAndShapeInfo : detail::TensorTypeAndShapeInfoImpl<OrtTensorTypeAndShapeInfo> {
  using TensorTypeAndShapeInfoImpl::TensorTypeAndShapeInfoImpl;
  explicit TensorTypeAndShapeInfo(std::nullptr_t);
  explicit TensorTypeAndShapeInfo(OrtTensorTypeAndShapeInfo*);
  TensorTypeAndShapeInfo(ConstTensorTypeAndShapeInfo&&);  // up to 1.13, where it takes over what the view never owned
  explicit TensorTypeAndShapeInfo(ONNXTensorElementDataType, const std::vector<int64_t>&,
                                  const std::vector<std::string>* = nullptr);
  ConstTensorTypeAndShapeInfo GetConst() const;
};

struct MapTypeInfo : detail::MapTypeInfoImpl<OrtMapTypeInfo> {
  using MapTypeInfoImpl::MapTypeInfoImpl;
  explicit MapTypeInfo(std::nullptr_t);
  explicit MapTypeInfo(OrtMapTypeInfo*);
  ConstMapTypeInfo GetConst() const;
};

struct SequenceTypeInfo : detail::SequenceTypeInfoImpl<OrtSequenceTypeInfo> {
  using SequenceTypeInfoImpl::SequenceTypeInfoImpl;
  explicit SequenceTypeInfo(std::nullptr_t);
  explicit SequenceTypeInfo(OrtSequenceTypeInfo*);
  ConstSequenceTypeInfo GetConst() const;
};

struct TypeInfo : detail::TypeInfoImpl<OrtTypeInfo> {
  using TypeInfoImpl::TypeInfoImpl;
  explicit TypeInfo(std::nullptr_t);
  explicit TypeInfo(OrtTypeInfo*);
  static TypeInfo CreateMapTypeInfo(ONNXTensorElementDataType, ConstTypeInfo), CreateOptionalTypeInfo(ConstTypeInfo),
      CreateSequenceTypeInfo(ConstTypeInfo), CreateSparseTensorInfo(ConstTensorTypeAndShapeInfo),
      CreateTensorInfo(ConstTensorTypeAndShapeInfo);
  ConstTypeInfo GetConst() const;
};

namespace detail {
struct Shape { const int64_t* shape; size_t shape_len; };
struct OrtSparseValuesParam {
  const int64_t* values_shape;
  size_t values_shape_len;
  union { const void* p_data; const char** str; } data;
};

ORTLINT_METHODS(ConstValueImpl, Base)
  bool HasValue() const, IsSparseTensor() const, IsTensor() const;
  TypeInfo GetTypeInfo() const;

  template <class Element> const Element* GetTensorData() const;
  const void* GetTensorRawData() const;
  size_t GetTensorSizeInBytes() const;
  ConstMemoryInfo GetTensorMemoryInfo() const;
  TensorTypeAndShapeInfo GetTensorTypeAndShapeInfo() const;
  void GetTensorElementTypeAndShapeDataReference(ONNXTensorElementDataType&, Shape&) const;

  size_t GetStringTensorDataLength() const, GetStringTensorElementLength(size_t) const;
  std::string GetStringTensorElement(size_t) const;
  void GetStringTensorContent(void*, size_t, size_t*, size_t) const, GetStringTensorElement(size_t, size_t, void*) const;

  OrtSparseFormat GetSparseFormat() const;
  template <class Index> const Index* GetSparseTensorIndicesData(OrtSparseIndicesFormat, size_t&) const;
  template <class Element> const Element* GetSparseTensorValues() const;
  TensorTypeAndShapeInfo GetSparseTensorIndicesTypeShapeInfo(OrtSparseIndicesFormat) const,
      GetSparseTensorValuesTypeAndShapeInfo() const;

  size_t GetCount() const;
  Value GetValue(int, OrtAllocator*) const;
  template <class Data> void GetOpaqueData(const char*, const char*, Data&) const;
};

ORTLINT_METHODS(ValueImpl, ConstValueImpl)
  template <class Element> Element& At(const std::vector<int64_t>&);
  template <class Element> Element* GetTensorMutableData();
  void* GetTensorMutableRawData();

  void FillStringTensor(const char* const*, size_t), FillStringTensorElement(const char*, size_t);
  char* GetResizedStringTensorElementBuffer(size_t, size_t);

  void FillSparseTensorBlockSparse(const OrtMemoryInfo*, const OrtSparseValuesParam&, const Shape&, const int32_t*),
      FillSparseTensorCoo(const OrtMemoryInfo*, const OrtSparseValuesParam&, const int64_t*, size_t),
      FillSparseTensorCsr(const OrtMemoryInfo*, const OrtSparseValuesParam&, const int64_t*, size_t, const int64_t*, size_t),
      UseBlockSparseIndices(const Shape&, int32_t*), UseCooIndices(int64_t*, size_t),
      UseCsrIndices(int64_t*, size_t, int64_t*, size_t);
};
}  // namespace detail
using ConstValue = detail::ConstValueImpl<detail::Unowned<const OrtValue>>;
using UnownedValue = detail::ValueImpl<detail::Unowned<OrtValue>>;

struct Value : detail::ValueImpl<OrtValue> {
  using ValueImpl::ValueImpl;
  using OrtSparseValuesParam = detail::OrtSparseValuesParam;
  using Shape = detail::Shape;
  Value(std::nullptr_t);
  Value(Value&&) = default;
  Value& operator=(Value&&) = default;

  // Over the caller's memory
  template <class Element> static Value CreateTensor(const OrtMemoryInfo*, Element*, size_t, const int64_t*, size_t);
  static Value CreateTensor(const OrtMemoryInfo*, void*, size_t, const int64_t*, size_t, ONNXTensorElementDataType);
  template <class Element> static Value CreateSparseTensor(const OrtMemoryInfo*, Element*, const Shape&, const Shape&);
  static Value CreateSparseTensor(const OrtMemoryInfo*, void*, const Shape&, const Shape&, ONNXTensorElementDataType);

  // Freed through an allocator
  template <class Element> static Value CreateTensor(OrtAllocator*, const int64_t*, size_t);
  static Value CreateTensor(OrtAllocator*, const int64_t*, size_t, ONNXTensorElementDataType);
  static Value CreateTensor(OrtAllocator*, void*, size_t, const int64_t*, size_t, ONNXTensorElementDataType);
  template <class Element> static Value CreateSparseTensor(OrtAllocator*, const Shape&);
  static Value CreateSparseTensor(OrtAllocator*, const Shape&, ONNXTensorElementDataType);

  static Value CreateMap(const Value&, const Value&), CreateSequence(const std::vector<Value>&);
  template <class Data> static Value CreateOpaque(const char*, const char*, const Data&);

  ConstValue GetConst() const;
  UnownedValue GetUnowned() const;
};
}  // namespace Ort
