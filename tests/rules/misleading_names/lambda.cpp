#include "common.h"

float read_from_lambda(const Ort::MemoryInfo& cpu) {
  auto make_input = [&] {
    std::vector<float> pixels(4);
    return Ort::Value::CreateTensor<float>(cpu, pixels.data(), 4, shape, 1);
  };
  Ort::Value input = make_input();
  return *input.GetTensorData<float>();
}
