#include "../third_party/helpers.h"

void fill_halves(std::vector<Ort::Value>& inputs) {
  std::vector<float> samples(8);
  append_tensor(inputs, samples.data());      // finding: dangling-buffer
  append_tensor(inputs, samples.data() + 4);  // note
}

float sum_replaced(Ort::Value& output) {
  const float* first = output.GetTensorData<float>();
  const float* second = output.GetTensorData<float>();
  output = Ort::Value{nullptr};
  float sum = first[0];  // finding: dangling-view
  return sum + second[1];  // note
}
