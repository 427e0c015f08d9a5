#include "../third_party/helpers.h"

void run_stages(const Ort::Value& input) {
  Ort::Session first{nullptr}, second{nullptr};
  {
    Ort::Env env;
    first = Ort::Session{env, "first.onnx", Ort::SessionOptions{}};
    second = Ort::Session{env, "second.onnx", Ort::SessionOptions{}};  // note
  }
  run_model(first, input);   // finding: dangling-env
  run_model(second, input);  // note
}
