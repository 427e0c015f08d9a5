// The tensors, values and allocators of ONNX Runtime's own source tree.
#pragma once
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "../../gsl/gsl"
#include "../../../ort/onnxruntime_c_api.h"

struct OrtDevice {
  OrtDevice();
  template <class... Parts> OrtDevice(int, Parts...);
};

struct OrtMemoryInfo {
  OrtMemoryInfo();
  OrtMemoryInfo(std::string, OrtAllocatorType, OrtDevice = {}, int = 0, OrtMemType = OrtMemTypeDefault);
  OrtAllocatorType alloc_type;
  OrtDevice device;
  OrtMemType mem_type;
  std::string name;
};

namespace onnxruntime {
constexpr const char *CPU = "Cpu", *CUDA = "Cuda";

class IAllocator {
 public:
  IAllocator(const OrtMemoryInfo&);
  virtual ~IAllocator();
  virtual void* Alloc(size_t) = 0;
  virtual void Free(void*) = 0;
  const OrtMemoryInfo& Info() const;
};
using AllocatorPtr = std::shared_ptr<IAllocator>;

class CPUAllocator : public IAllocator {
 public:
  CPUAllocator();
  explicit CPUAllocator(const OrtMemoryInfo&);
  static AllocatorPtr DefaultInstance();
  void* Alloc(size_t) override;
  void Free(void*) override;
};

class DataTypeImpl;
using DeleteFunc = void (*)(void*);
using MLDataType = const DataTypeImpl*;
class DataTypeImpl {
 public:
  template <class> static MLDataType GetTensorType();
  template <class> static MLDataType GetType();
  DeleteFunc GetDeleteFunc() const;
  size_t Size() const;
};

using TensorShapeVector = std::vector<int64_t>;
class TensorShape {
 public:
  TensorShape();
  TensorShape(const int64_t*, size_t);
  TensorShape(const TensorShapeVector&);
  TensorShape(gsl::span<const int64_t>);
  TensorShape(std::initializer_list<int64_t>);
  static const TensorShape FromExistingBuffer(const std::vector<int64_t>&);
  TensorShapeVector AsShapeVector() const;
  gsl::span<const int64_t> GetDims() const;
  size_t NumDimensions() const;
  int64_t Size() const, SizeFromDimension(size_t) const, SizeToDimension(size_t) const, &operator[](size_t), operator[](size_t) const;
  TensorShape Slice(size_t, size_t = 0) const;
  std::string ToString() const;
  bool operator==(const TensorShape&) const, operator!=(const TensorShape&) const;
};

class Tensor final {
 public:
  Tensor();
  Tensor(MLDataType, const TensorShape&, AllocatorPtr);
  Tensor(MLDataType, const TensorShape&, void*, AllocatorPtr, ptrdiff_t = 0, gsl::span<const int64_t> = {});
  Tensor(MLDataType, const TensorShape&, void*, const OrtMemoryInfo&, ptrdiff_t = 0, gsl::span<const int64_t> = {});
  Tensor(Tensor&&) noexcept;
  Tensor& operator=(Tensor&&) noexcept;
  Tensor(const Tensor&) = delete;
  Tensor& operator=(const Tensor&) = delete;
  ~Tensor();
  static void InitOrtValue(MLDataType, const TensorShape&, AllocatorPtr, OrtValue&),
      InitOrtValue(MLDataType, const TensorShape&, void*, AllocatorPtr, OrtValue&, ptrdiff_t = 0, gsl::span<const int64_t> = {}),
      InitOrtValue(MLDataType, const TensorShape&, void*, const OrtMemoryInfo&, OrtValue&, ptrdiff_t = 0, gsl::span<const int64_t> = {}),
      InitOrtValue(Tensor&&, OrtValue&);

  template <class Element> const Element* Data() const;
  template <class Element> gsl::span<const Element> DataAsSpan() const;
  template <class Element> Element* MutableData();
  template <class Element> gsl::span<Element> MutableDataAsSpan();
  const void *DataRaw() const, *DataRaw(MLDataType) const;
  void *MutableDataRaw(), *MutableDataRaw(MLDataType);

  MLDataType DataType() const;
  int32_t GetElementType() const;
  template <class> bool IsDataType() const;
  bool IsDataTypeString() const, OwnsBuffer() const;
  const OrtMemoryInfo& Location() const;
  void Reshape(const TensorShape&);
  const TensorShape& Shape() const;
  size_t SizeInBytes() const;
};

using MLValue = OrtValue;
}  // namespace onnxruntime

struct OrtValue {
  OrtValue();
  OrtValue(void*, onnxruntime::MLDataType, onnxruntime::DeleteFunc);
  void Init(void*, onnxruntime::MLDataType, onnxruntime::DeleteFunc), Init(void*, onnxruntime::MLDataType, const std::function<void(void*)>&);
  template <class Content> const Content& Get() const;
  template <class Content> Content* GetMutable();
  bool IsAllocated() const, IsSparseTensor() const, IsTensor() const, IsTensorSequence() const;
  onnxruntime::MLDataType Type() const;

 private:
  std::shared_ptr<void> data_;
};
