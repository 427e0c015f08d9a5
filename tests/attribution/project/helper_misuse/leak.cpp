#include "../third_party/helpers.h"

void discard_options() {
  create_options();  // finding: handle-leak
}

void return_early(bool is_cancelled) {
  OrtSessionOptions* options = create_options();  // finding: handle-leak
  if (is_cancelled) return;
  release_options(options);
}

void leak_buffer(Ort::Session& session) {
  float* data = allocate_floats();  // finding: buffer-leak
  run_model(session, create_tensor(data));
}
