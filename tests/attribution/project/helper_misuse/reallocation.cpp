#include "../third_party/helpers.h"

void infer_after_growth(Ort::Session& session) {
  std::vector<float> buffer(4);
  Ort::Value input = create_tensor(buffer.data());
  grow_buffer(buffer);
  run_model(session, input);  // finding: dangling-buffer
}

void infer_again_after_growth(Ort::Session& session) {
  std::vector<float> buffer(4);
  Ort::Value input = create_tensor(buffer.data());
  grow_buffer(buffer);
  run_model(session, input);  // finding: dangling-buffer
}
