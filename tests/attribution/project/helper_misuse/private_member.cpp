#include "../third_party/helpers.h"

class Audio {
 public:
  void prepare_input() {
    std::vector<float> samples(4);
    append_tensor(inputs_, samples.data());  // finding: dangling-buffer
  }
  void infer(Ort::Session& session) { run_model(session, inputs_[0]); }

 private:
  std::vector<Ort::Value> inputs_;
};
