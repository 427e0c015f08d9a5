#include "../third_party/helpers.h"

struct Video {
  std::vector<Ort::Value> inputs;
  void prepare_input() {
    std::vector<float> frame(4);
    inputs.push_back(create_tensor(frame.data()));  // finding: dangling-buffer
  }
  void infer(Ort::Session& session) { run_model(session, inputs[0]); }
};
