#include "../third_party/helpers.h"

bool test_after_move(std::vector<Ort::Value>& tensors, float* data) {
  Ort::Value tensor = create_tensor(data);
  move_into(tensors, tensor);
  return is_tensor(tensor);  // finding: use-after-move
}

bool test_parameter_after_move(std::vector<Ort::Value>& tensors, Ort::Value tensor) {
  move_into(tensors, tensor);
  return is_tensor(tensor);  // finding: use-after-move
}
