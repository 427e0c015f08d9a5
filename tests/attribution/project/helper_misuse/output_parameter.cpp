#include "../third_party/helpers.h"

void fill_inputs(std::vector<Ort::Value>& inputs) {
  std::vector<float> first(4), second(4);
  append_tensor(inputs, first.data());   // finding: dangling-buffer
  append_tensor(inputs, second.data());  // finding: dangling-buffer
}
