// The C++ API for on-device training. It requires C++17.
#pragma once
#include "onnxruntime_cxx_api.h"
#include "onnxruntime_training_c_api.h"
#if __cplusplus >= 201703L
#include <optional>

namespace Ort {
namespace detail {
void OrtRelease(OrtCheckpointState*), OrtRelease(OrtTrainingSession*);
}
using Property = std::variant<int64_t, float, std::string>;
const OrtTrainingApi& GetTrainingApi();
void SetSeed(int64_t);

struct CheckpointState : detail::Base<OrtCheckpointState> {
  CheckpointState() = delete;
  static CheckpointState LoadCheckpoint(const detail::PathString&), LoadCheckpointFromBuffer(const std::vector<uint8_t>&);
  template <int = 0> static CheckpointState LoadCheckpoint(const detail::ForeignString&);
  static void SaveCheckpoint(const CheckpointState&, const detail::PathString&, bool = false);
  template <int = 0> static void SaveCheckpoint(const CheckpointState&, const detail::ForeignString&, bool = false);
  void AddProperty(const std::string&, const Property&), UpdateParameter(const std::string&, const Value&);
  Value GetParameter(const std::string&);
  Property GetProperty(const std::string&);
};

struct TrainingSession : detail::Base<OrtTrainingSession> {
  TrainingSession(const Env&, const SessionOptions&, CheckpointState&, const detail::PathString&,
                  const std::optional<detail::PathString>& = std::nullopt, const std::optional<detail::PathString>& = std::nullopt);
  template <int = 0>
  TrainingSession(const Env&, const SessionOptions&, CheckpointState&, const detail::ForeignString&,
                  const std::optional<detail::ForeignString>& = std::nullopt, const std::optional<detail::ForeignString>& = std::nullopt);
  TrainingSession(const Env&, const SessionOptions&, CheckpointState&, const std::vector<uint8_t>&, const std::vector<uint8_t>& = {},
                  const std::vector<uint8_t>& = {});
  std::vector<Value> EvalStep(const std::vector<Value>&), TrainStep(const std::vector<Value>&);
  void FromBuffer(Value&), LazyResetGrad(), OptimizerStep(), RegisterLinearLRScheduler(int64_t, int64_t, float), SchedulerStep(),
      SetLearningRate(float), ExportModelForInferencing(const detail::PathString&, const std::vector<std::string>&);
  template <int = 0> void ExportModelForInferencing(const detail::ForeignString&, const std::vector<std::string>&);
  float GetLearningRate() const;
  std::vector<std::string> InputNames(bool), OutputNames(bool);
  Value ToBuffer(bool);
};
}  // namespace Ort
#endif
