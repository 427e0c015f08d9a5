#include "common.h"

size_t count_after_move(std::vector<Ort::Value>& present, std::vector<Ort::Value>& past) {
  past.push_back(std::move(present[0]));
  return present[0].GetTensorTypeAndShapeInfo().GetElementCount();
}

size_t count_after_pointee_move(Ort::Value* state, std::vector<Ort::Value>& past) {
  past.push_back(std::move(*state));
  return state->GetTensorTypeAndShapeInfo().GetElementCount();
}

static void keep(std::vector<Ort::Value>& values, Ort::Value& value) { values.push_back(std::move(value)); }

size_t count_after_helper(OrtAllocator* allocator, std::vector<Ort::Value>& past) {
  std::vector<Ort::Value> outputs;
  outputs.push_back(Ort::Value::CreateTensor<float>(allocator, shape, 1));
  keep(past, outputs[0]);
  return outputs[0].GetTensorTypeAndShapeInfo().GetElementCount();
}
