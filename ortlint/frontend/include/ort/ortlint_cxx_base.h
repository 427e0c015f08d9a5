// Part of onnxruntime_cxx_api.h: owners and views, errors, number types and memory.
#pragma once

#define ORT_CXX_API_THROW(text, error) throw Ort::Exception(text, error)

// Opens a class template whose methods an owner shares with its views.
#define ORTLINT_METHODS(Name, Parent) \
  template <class T> struct Name : Parent<T> { \
    using B = Parent<T>; \
    using B::B;

namespace Ort {
struct Env;
struct IoBinding;
struct KernelInfo;
struct MapTypeInfo;
struct MemoryInfo;
struct SequenceTypeInfo;
struct Session;
struct SessionOptions;
struct TensorTypeAndShapeInfo;
struct TypeInfo;
struct Value;
#if ORT_API_VERSION >= 22
struct Graph;
struct Model;
struct Node;
struct ValueInfo;
#endif

const OrtApi& GetApi() noexcept;
const OrtCompileApi& GetCompileApi();
const OrtEpApi& GetEpApi();
const OrtInteropApi& GetInteropApi();
const OrtModelEditorApi& GetModelEditorApi();
void InitApi() noexcept;
void InitApi(const OrtApi*) noexcept;
template <class> struct Global { static const OrtApi* api_; };
std::vector<std::string> GetAvailableProviders();
std::string GetBuildInfoString();
std::string GetVersionString();

namespace detail {
// Every call that takes a path has a twin for the other platform's character type.
// The twin is a template, so a null pointer chooses the original.
using ForeignChar = std::conditional<std::is_same<ORTCHAR_T, char>::value, wchar_t, char>::type;
using ForeignString = std::basic_string<ForeignChar>;
using PathString = std::basic_string<ORTCHAR_T>;
using StringMap = std::unordered_map<std::string, std::string>;

void OrtRelease(OrtAllocator*), OrtRelease(OrtArenaCfg*), OrtRelease(OrtCUDAProviderOptionsV2*),
    OrtRelease(OrtDeviceEpIncompatibilityDetails*),
    OrtRelease(OrtCustomOpDomain*), OrtRelease(OrtEnv*), OrtRelease(OrtEpDevice*), OrtRelease(OrtExternalInitializerInfo*),
    OrtRelease(OrtGraph*), OrtRelease(OrtIoBinding*), OrtRelease(OrtKernelInfo*), OrtRelease(OrtKeyValuePairs*),
    OrtRelease(OrtLoraAdapter*), OrtRelease(OrtMapTypeInfo*), OrtRelease(OrtMemoryInfo*), OrtRelease(OrtModel*),
    OrtRelease(OrtModelCompilationOptions*), OrtRelease(OrtModelMetadata*), OrtRelease(OrtNode*), OrtRelease(OrtOp*),
    OrtRelease(OrtOpAttr*), OrtRelease(OrtPrepackedWeightsContainer*), OrtRelease(OrtRunOptions*),
    OrtRelease(OrtSequenceTypeInfo*), OrtRelease(OrtSession*), OrtRelease(OrtSessionOptions*), OrtRelease(OrtStatus*),
    OrtRelease(OrtSyncStream*), OrtRelease(OrtTensorRTProviderOptionsV2*), OrtRelease(OrtTensorTypeAndShapeInfo*),
    OrtRelease(OrtThreadingOptions*), OrtRelease(OrtTypeInfo*), OrtRelease(OrtValue*), OrtRelease(OrtValueInfo*);

template <class T> struct Base {
  using contained_type = T;
  Base() = default;
  explicit Base(T*) noexcept;
  Base(Base&&) noexcept;
  Base& operator=(Base&&) noexcept;
  Base(const Base&) = delete;
  Base& operator=(const Base&) = delete;
  ~Base();
  operator T*() const noexcept;
  T& operator*() const noexcept;
  T* release();

 protected:
  T* p_ = nullptr;
};

template <class T> struct Unowned { using Type = T; };
template <class T> struct Base<Unowned<T>> {
  using contained_type = T;
  Base() = default;
  explicit Base(T*) noexcept;
  Base(Base&&) noexcept;
  Base& operator=(Base&&) noexcept;
  Base(const Base&) = default;
  Base& operator=(const Base&) = default;
  operator T*() const noexcept;
  T& operator*() const noexcept;

 protected:
  T* p_ = nullptr;
};

struct AllocatedFree {
  explicit AllocatedFree(OrtAllocator*);
  void operator()(void*) const;
  OrtAllocator* allocator_;
};
}  // namespace detail

using detail::OrtRelease;
using AllocatedStringPtr = std::unique_ptr<char, detail::AllocatedFree>;

// The view of releases up to 1.13, which derives from the owner.
template <class T> struct Unowned : T {
  Unowned(const typename T::contained_type*);
  Unowned(const detail::Base<detail::Unowned<const typename T::contained_type>>&);
  Unowned(Unowned&&);
  ~Unowned();
};

struct Exception : std::exception {
  Exception(const std::string&, OrtErrorCode);
  Exception(std::string&&, OrtErrorCode);
  const char* what() const noexcept override;
  OrtErrorCode GetOrtErrorCode() const;
};

struct Status : detail::Base<OrtStatus> {
  Status() = default;
  explicit Status(std::nullptr_t) noexcept;
  explicit Status(OrtStatus*) noexcept;
  explicit Status(const Exception&);
  explicit Status(const std::exception&);
  Status(const char*, OrtErrorCode);
  bool IsOK() const noexcept;
  OrtErrorCode GetErrorCode() const;
  std::string GetErrorMessage() const;
};
void ThrowOnError(OrtStatus*);
void ThrowOnError(const Status&);
void ThrowOnError(const OrtApi&, OrtStatus*);
namespace detail {
[[noreturn]] void ThrowStatus(const Status&);
}

// Up to 1.15 these convert to and from their bits; later they convert to and from float.
#define ORTLINT_HALF(Name, Parent) \
  struct Name : onnxruntime_float16::Parent<Name> { \
    Name() = default; \
    explicit Name(float) noexcept; \
    template <class Bits, class = typename std::enable_if<std::is_integral<Bits>::value>::type> Name(Bits) noexcept; \
    static Name FromBits(uint16_t) noexcept; \
    float ToFloat() const noexcept; \
    explicit operator float() const noexcept; \
    operator uint16_t() const noexcept; \
    bool operator==(const Name&) const noexcept, operator!=(const Name&) const noexcept, operator<(const Name&) const noexcept; \
  }
ORTLINT_HALF(Float16_t, Float16Impl);
ORTLINT_HALF(BFloat16_t, BFloat16Impl);

#define ORTLINT_QUARTER(Name) \
  struct Name { \
    Name(uint8_t = 0) noexcept; \
    operator uint8_t() const noexcept; \
    bool operator==(const Name&) const noexcept, operator!=(const Name&) const noexcept; \
    uint8_t value; \
  }
ORTLINT_QUARTER(Float8E4M3FN_t);
ORTLINT_QUARTER(Float8E4M3FNUZ_t);
ORTLINT_QUARTER(Float8E5M2_t);
ORTLINT_QUARTER(Float8E5M2FNUZ_t);

template <class> struct TypeToTensorType;
#define ORTLINT_ELEMENT(Element, suffix) \
  template <> struct TypeToTensorType<Element> { \
    static constexpr ONNXTensorElementDataType type = ONNX_TENSOR_ELEMENT_DATA_TYPE_##suffix; \
  };
ORTLINT_ELEMENT(bool, BOOL) ORTLINT_ELEMENT(float, FLOAT) ORTLINT_ELEMENT(double, DOUBLE)
ORTLINT_ELEMENT(int8_t, INT8) ORTLINT_ELEMENT(int16_t, INT16) ORTLINT_ELEMENT(int32_t, INT32)
ORTLINT_ELEMENT(uint8_t, UINT8) ORTLINT_ELEMENT(uint16_t, UINT16) ORTLINT_ELEMENT(uint32_t, UINT32)
ORTLINT_ELEMENT(long, INT64) ORTLINT_ELEMENT(long long, INT64)
ORTLINT_ELEMENT(unsigned long, UINT64) ORTLINT_ELEMENT(unsigned long long, UINT64)
ORTLINT_ELEMENT(Float16_t, FLOAT16) ORTLINT_ELEMENT(BFloat16_t, BFLOAT16)
ORTLINT_ELEMENT(Float8E4M3FN_t, FLOAT8E4M3FN) ORTLINT_ELEMENT(Float8E4M3FNUZ_t, FLOAT8E4M3FNUZ)
ORTLINT_ELEMENT(Float8E5M2_t, FLOAT8E5M2) ORTLINT_ELEMENT(Float8E5M2FNUZ_t, FLOAT8E5M2FNUZ)

namespace detail {
ORTLINT_METHODS(KeyValuePairsImpl, Base)
  StringMap GetKeyValuePairs() const;
  void GetKeyValuePairs(std::vector<const char*>&, std::vector<const char*>&) const;
  const char* GetValue(const char*) const;
};

ORTLINT_METHODS(MemoryInfoImpl, Base)
  std::string GetAllocatorName() const;
  OrtAllocatorType GetAllocatorType() const;
  int GetDeviceId() const;
  OrtDeviceMemoryType GetDeviceMemoryType() const;
  OrtMemoryInfoDeviceType GetDeviceType() const;
  OrtMemType GetMemoryType() const;
  uint32_t GetVendorId() const;
  template <class Other> bool operator==(const MemoryInfoImpl<Other>&) const;
};
}  // namespace detail
using ConstKeyValuePairs = detail::KeyValuePairsImpl<detail::Unowned<const OrtKeyValuePairs>>;
using ConstMemoryInfo = detail::MemoryInfoImpl<detail::Unowned<const OrtMemoryInfo>>;
using UnownedMemoryInfo = ConstMemoryInfo;

struct KeyValuePairs : detail::KeyValuePairsImpl<OrtKeyValuePairs> {
  explicit KeyValuePairs();
  explicit KeyValuePairs(std::nullptr_t);
  explicit KeyValuePairs(OrtKeyValuePairs*);
  explicit KeyValuePairs(const detail::StringMap&);
  void Add(const char*, const char*), Remove(const char*);
  ConstKeyValuePairs GetConst() const;
};
KeyValuePairs GetEnvConfigEntries();

struct MemoryInfo : detail::MemoryInfoImpl<OrtMemoryInfo> {
  explicit MemoryInfo(std::nullptr_t);
  explicit MemoryInfo(OrtMemoryInfo*);
  MemoryInfo(const char*, OrtAllocatorType, int, OrtMemType);
  MemoryInfo(const char*, OrtMemoryInfoDeviceType, uint32_t, uint32_t, OrtDeviceMemoryType, size_t, OrtAllocatorType);
  static MemoryInfo CreateCpu(OrtAllocatorType, OrtMemType);
  ConstMemoryInfo GetConst() const;
};
using AllocatorInfo = MemoryInfo;  // before 1.0

struct MemoryAllocation {
  MemoryAllocation(OrtAllocator*, void*, size_t);
  MemoryAllocation(MemoryAllocation&&) noexcept;
  MemoryAllocation& operator=(MemoryAllocation&&) noexcept;
  MemoryAllocation(const MemoryAllocation&) = delete;
  MemoryAllocation& operator=(const MemoryAllocation&) = delete;
  ~MemoryAllocation();
  void* get();
  size_t size() const;
};

namespace detail {
ORTLINT_METHODS(AllocatorImpl, Base)
  void* Alloc(size_t) const;
  void* Reserve(size_t);
  void Free(void*) const, Shrink();
  MemoryAllocation GetAllocation(size_t);
  ConstMemoryInfo GetInfo() const;
  KeyValuePairs GetStats() const;
};
}  // namespace detail
using UnownedAllocator = detail::AllocatorImpl<detail::Unowned<OrtAllocator>>;

struct AllocatorWithDefaultOptions : detail::AllocatorImpl<detail::Unowned<OrtAllocator>> {
  AllocatorWithDefaultOptions();
  explicit AllocatorWithDefaultOptions(std::nullptr_t);
};

struct Allocator : detail::AllocatorImpl<OrtAllocator> {
  explicit Allocator(std::nullptr_t);
  explicit Allocator(OrtAllocator*);
  Allocator(const Session&, const OrtMemoryInfo*);
  static Allocator CreateDefault();  // before 1.0
};

struct ArenaCfg : detail::Base<OrtArenaCfg> {
  explicit ArenaCfg(std::nullptr_t);
  explicit ArenaCfg(const std::unordered_map<std::string, size_t>&);
  ArenaCfg(size_t, int, int, int);
};
}  // namespace Ort
