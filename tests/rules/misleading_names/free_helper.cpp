#include "common.h"

static void release_block(float* block) { free(block); }

static float get_first(const Ort::Value& value) { return *value.GetTensorData<float>(); }

float read_after_release(const Ort::MemoryInfo& cpu) {
  float* samples = static_cast<float*>(malloc(16));
  auto input = Ort::Value::CreateTensor<float>(cpu, samples, 4, shape, 1);
  release_block(samples);
  return get_first(input);
}

static float sum_scores(const float* values) { return values[0] + values[1]; }

float sum_after_clear(std::vector<Ort::Value> outputs) {
  const float* scores = outputs[0].GetTensorData<float>();
  outputs.clear();
  return sum_scores(scores);
}
