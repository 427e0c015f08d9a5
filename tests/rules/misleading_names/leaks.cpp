#include "common.h"

void leak_buffer(const Ort::MemoryInfo& cpu) {
  std::vector<Ort::Value> inputs;
  for (int index = 0; index < 2; ++index) {
    float* blob = new float[4];
    inputs.push_back(Ort::Value::CreateTensor<float>(cpu, blob, 4, shape, 1));
  }
}

void leak_unnamed_buffer(const Ort::MemoryInfo& cpu) {
  std::vector<Ort::Value> inputs;
  inputs.push_back(Ort::Value::CreateTensor<float>(cpu, new float[4], 4, shape, 1));
}

static void release_options(const OrtApi* api, OrtSessionOptions* handle) { api->ReleaseSessionOptions(handle); }

void release_twice(const OrtApi* api, OrtSessionOptions* options) {
  release_options(api, options);
  release_options(api, options);
}
