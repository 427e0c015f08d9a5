#include "common.h"

static void append_tensor(std::vector<Ort::Value>& tensors, const Ort::MemoryInfo& cpu, float* data) {
  tensors.push_back(Ort::Value::CreateTensor<float>(cpu, data, 4, shape, 1));
}

void initialize_past(std::vector<Ort::Value>& past, const Ort::MemoryInfo& cpu) {
  std::vector<float> zeros(4);
  append_tensor(past, cpu, zeros.data());
}
