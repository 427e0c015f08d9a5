// ONNX Runtime's experimental wrappers, which take vectors in place of pointers and counts.
#pragma once
#include "onnxruntime_cxx_api.h"

namespace Ort {
namespace Experimental {
struct Session : Ort::Session {
  Session(Env&, const detail::PathString&, SessionOptions&);
  template <int = 0> Session(Env&, const detail::ForeignString&, SessionOptions&);
  Session(Env&, void*, size_t, SessionOptions&);
  std::vector<std::string> GetInputNames() const, GetOutputNames() const, GetOverridableInitializerNames() const;
  std::vector<std::vector<int64_t>> GetInputShapes() const, GetOutputShapes() const, GetOverridableInitializerShapes() const;
  std::vector<Ort::Value> Run(const std::vector<std::string>&, const std::vector<Ort::Value>&, const std::vector<std::string>&,
                              const RunOptions& = RunOptions());
  void Run(const std::vector<std::string>&, const std::vector<Ort::Value>&, const std::vector<std::string>&,
           std::vector<Ort::Value>&, const RunOptions& = RunOptions());
};

struct Value : Ort::Value {
  Value(OrtValue*);
  template <class Element> static Ort::Value CreateTensor(Element*, size_t, const std::vector<int64_t>&);
  template <class Element> static Ort::Value CreateTensor(const std::vector<int64_t>&);
  static Ort::Value CreateTensor(void*, size_t, const std::vector<int64_t>&, ONNXTensorElementDataType),
      CreateTensor(const std::vector<int64_t>&, ONNXTensorElementDataType);
};
}  // namespace Experimental
}  // namespace Ort
