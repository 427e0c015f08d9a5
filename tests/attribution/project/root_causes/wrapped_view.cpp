#include "../third_party/helpers.h"

static float* get_output_data(std::vector<Ort::Value> outputs) {
  return outputs[0].GetTensorMutableData<float>();  // finding: dangling-view
}

void run_second_stage(Ort::Session& session, const Ort::Value& input) {
  const char* name = "x";
  float* data = get_output_data(session.Run(Ort::RunOptions{nullptr}, &name, &input, 1, &name, 1));
  run_model(session, create_tensor(data));  // note
}
