#include "../third_party/helpers.h"

void release_in_callback(OrtRunOptions* options) {
  call_twice([&] {
    Ort::GetApi().ReleaseRunOptions(options);  // finding: double-release
  });
}

void move_in_callback(std::vector<Ort::Value>& tensors, Ort::Value tensor) {
  call_twice([&] {
    is_tensor(tensor);  // finding: use-after-move
    tensors.push_back(std::move(tensor));
  });
}

void replace_in_callback(Ort::Session& session) {
  std::vector<float> buffer(4);
  Ort::Value input = create_tensor(buffer.data());
  call_twice([&] {
    run_model(session, input);  // finding: dangling-buffer
    buffer = std::vector<float>(4);
  });
}

void call_local_lambda_twice(OrtValue* value) {
  const auto release = [&] { Ort::GetApi().ReleaseValue(value); };
  release();
  release();  // finding: double-release
}
