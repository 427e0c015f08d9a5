#include "common.h"

class Result {
 public:
  explicit Result(OrtAllocator* allocator) { outputs_.push_back(Ort::Value::CreateTensor<float>(allocator, shape, 1)); }
  const float* get_scores() const { return outputs_[0].GetTensorData<float>(); }

 private:
  std::vector<Ort::Value> outputs_;
};

float read_from_temporary(OrtAllocator* allocator) {
  const float* scores = Result(allocator).get_scores();
  return scores[0];
}

float read_after_scope(OrtAllocator* allocator) {
  const float* scores;
  {
    Result result(allocator);
    scores = result.get_scores();
  }
  return scores[0];
}
