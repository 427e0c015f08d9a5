// Part of onnxruntime_cxx_api.h: custom operators.
#pragma once

#define MAX_CUSTOM_OP_END_VER 0x7fffffffUL
#define ORT_CXX_LOGF(sink, level, ...) (void)(sink).LogFormattedMessage(level, ORT_FILE, __LINE__, __func__, __VA_ARGS__)
#define ORT_CXX_LOGF_NOEXCEPT ORT_CXX_LOGF
#define ORT_CXX_LOG ORT_CXX_LOGF
#define ORT_CXX_LOG_NOEXCEPT ORT_CXX_LOGF

namespace Ort {
#if ORT_API_VERSION >= 15
struct Logger {
  Logger() = default;
  explicit Logger(std::nullptr_t);
  explicit Logger(const OrtLogger*);
  OrtLoggingLevel GetLoggingSeverityLevel() const noexcept;
  Status LogMessage(OrtLoggingLevel, OrtlintPath, int, const char*, const char*) const noexcept;
  template <class... Values>
  Status LogFormattedMessage(OrtLoggingLevel, OrtlintPath, int, const char*, const char*, Values&&...) const noexcept;
};
#endif

struct KernelContext {
  explicit KernelContext(OrtKernelContext*);
  size_t GetInputCount() const, GetOutputCount() const;
  ConstValue GetInput(size_t) const;
  UnownedValue GetOutput(size_t, const int64_t*, size_t) const, GetOutput(size_t, const std::vector<int64_t>&) const;
  void* GetGPUComputeStream() const;
  UnownedValue GetPreallocatedOutput(size_t) const;
  OrtSyncStream* GetSyncStream() const;
  OrtKernelContext* GetOrtKernelContext() const;
  void ParallelFor(void (*)(void*, size_t), size_t, size_t, void*) const;
#if ORT_API_VERSION >= 15
  Logger GetLogger() const;
#endif
#if ORT_API_VERSION > 20
  Allocator GetAllocator(const OrtMemoryInfo&) const;
#else
  OrtAllocator* GetAllocator(const OrtMemoryInfo&) const;
#endif
};

namespace detail {
ORTLINT_METHODS(KernelInfoImpl, Base)
  KernelInfo Copy() const;
  template <class Result> Result GetAttribute(const char*) const;
  template <class Element> std::vector<Element> GetAttributes(const char*) const;
  Value GetTensorAttribute(const char*, OrtAllocator*) const;
  ConstValue GetTensorConstantInput(size_t, int*) const;
  size_t GetInputCount() const, GetOutputCount() const;
  TypeInfo GetInputTypeInfo(size_t) const, GetOutputTypeInfo(size_t) const;
  std::string GetInputName(size_t) const, GetNodeName() const, GetOperatorDomain() const, GetOperatorType() const,
      GetOutputName(size_t) const;
  KeyValuePairs GetConfigEntries() const;
  const OrtEp* GetEp() const;
  int GetOperatorSinceVersion() const;
#if ORT_API_VERSION >= 15
  Logger GetLogger() const;
#endif
};

ORTLINT_METHODS(ConstOpAttrImpl, Base)
  std::string GetName() const;
  OrtOpAttrType GetType() const;
  Status GetTensorAttributeAsOrtValue(Value&) const;
  template <class Result> Status GetValue(Result&) const;
  template <class Element> Status GetValueArray(std::vector<Element>&) const;
};
}  // namespace detail
using ConstKernelInfo = detail::KernelInfoImpl<detail::Unowned<const OrtKernelInfo>>;
using ConstOpAttr = detail::ConstOpAttrImpl<detail::Unowned<const OrtOpAttr>>;

struct KernelInfo : detail::KernelInfoImpl<OrtKernelInfo> {
  using KernelInfoImpl::KernelInfoImpl;
  explicit KernelInfo(std::nullptr_t);
  explicit KernelInfo(OrtKernelInfo*);
  ConstKernelInfo GetConst() const;
};

struct OpAttr : detail::ConstOpAttrImpl<OrtOpAttr> {
  using ConstOpAttrImpl::ConstOpAttrImpl;
  OpAttr() = default;
  explicit OpAttr(std::nullptr_t);
  OpAttr(const char*, const void*, int, OrtOpAttrType);
  ConstOpAttr GetConst() const;
};

struct Op : detail::Base<OrtOp> {
  using Base::Base;
  explicit Op(std::nullptr_t);
  explicit Op(OrtOp*);
  static Op Create(const OrtKernelInfo*, const char*, const char*, int, const char**, const ONNXTensorElementDataType*, size_t,
                   const OpAttr*, size_t, size_t, size_t);
  void Invoke(const OrtKernelContext*, const Value*, size_t, Value*, size_t),
      Invoke(const OrtKernelContext*, const OrtValue* const*, size_t, OrtValue* const*, size_t);
};

struct ShapeInferContext {
  struct SymbolicInteger {
    static constexpr int INVALID_INT_DIM = -2;
    SymbolicInteger(int64_t);
    SymbolicInteger(const char*);
    int64_t AsInt() const;
    const char* AsSym() const;
    bool IsInt() const, operator==(const SymbolicInteger&) const;
  };
  using Floats = std::vector<float>;
  using Ints = std::vector<int64_t>;
  using Shape = std::vector<SymbolicInteger>;
  using Strings = std::vector<std::string>;
  ShapeInferContext(const OrtApi*, OrtShapeInferContext*);
  float GetAttrFloat(const char*);
  Floats GetAttrFloats(const char*);
  int64_t GetAttrInt(const char*);
  Ints GetAttrInts(const char*);
  std::string GetAttrString(const char*);
  Strings GetAttrStrings(const char*);
  size_t GetInputCount() const;
  const Shape& GetInputShape(size_t) const;
  Status SetOutputShape(size_t, const Shape&, ONNXTensorElementDataType = ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT);
};
using ShapeInferFn = Status (*)(ShapeInferContext&);

template <class Operator, class Kernel, bool = false> struct CustomOpBase : OrtCustomOp {
  CustomOpBase();
  const char* GetExecutionProviderType() const;
  OrtCustomOpInputOutputCharacteristic GetInputCharacteristic(size_t) const, GetOutputCharacteristic(size_t) const;
  OrtMemType GetInputMemoryType(size_t) const;
  std::vector<std::string> GetSessionConfigKeys() const;
  bool GetVariadicInputHomogeneity() const, GetVariadicOutputHomogeneity() const;
  int GetVariadicInputMinArity() const, GetVariadicOutputMinArity() const;
  template <class> void SetShapeInferFn(...);

 protected:
  void GetSessionConfigs(detail::StringMap&, ConstSessionOptions) const;
  int start_ver_, end_ver_;
};

// Up to 1.15
struct CustomOpApi {
  CustomOpApi(const OrtApi&);
  void ThrowOnError(OrtStatus*);

  template <class Element> const Element* GetTensorData(const OrtValue*);
  template <class Element> Element* GetTensorMutableData(OrtValue*);
  const OrtMemoryInfo* GetTensorMemoryInfo(const OrtValue*);

  OrtTensorTypeAndShapeInfo* GetTensorTypeAndShape(const OrtValue*);
  ONNXTensorElementDataType GetTensorElementType(const OrtTensorTypeAndShapeInfo*);
  std::vector<int64_t> GetTensorShape(const OrtTensorTypeAndShapeInfo*);
  size_t GetDimensionsCount(const OrtTensorTypeAndShapeInfo*), GetTensorShapeElementCount(const OrtTensorTypeAndShapeInfo*);
  void GetDimensions(const OrtTensorTypeAndShapeInfo*, int64_t*, size_t), SetDimensions(OrtTensorTypeAndShapeInfo*, const int64_t*, size_t);

  void* KernelContext_GetGPUComputeStream(const OrtKernelContext*);
  const OrtValue* KernelContext_GetInput(const OrtKernelContext*, size_t);
  OrtValue* KernelContext_GetOutput(OrtKernelContext*, size_t, const int64_t*, size_t);
  size_t KernelContext_GetInputCount(const OrtKernelContext*), KernelContext_GetOutputCount(const OrtKernelContext*);
  template <class Result> Result KernelInfoGetAttribute(const OrtKernelInfo*, const char*);
  OrtKernelInfo* CopyKernelInfo(const OrtKernelInfo*);

  OrtOp* CreateOp(const OrtKernelInfo*, const char*, const char*, int, const char**, const ONNXTensorElementDataType*, int,
                  const OrtOpAttr* const*, int, int, int);
  OrtOpAttr* CreateOpAttr(const char*, const void*, int, OrtOpAttrType);
  void InvokeOp(const OrtKernelContext*, const OrtOp*, const OrtValue* const*, int, OrtValue* const*, int);

  void ReleaseKernelInfo(OrtKernelInfo*), ReleaseOp(OrtOp*), ReleaseOpAttr(OrtOpAttr*),
      ReleaseTensorTypeAndShapeInfo(OrtTensorTypeAndShapeInfo*);

 private:
  const OrtApi& api_;
};
}  // namespace Ort
