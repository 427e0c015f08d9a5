#include "../third_party/helpers.h"

class Configuration {
 public:
  Configuration() {
    options_ = create_options();  // finding: handle-leak
  }

 private:
  OrtSessionOptions* options_;
};

class Connection {
 public:
  Connection() { Ort::ThrowOnError(Ort::GetApi().CreateRunOptions(&options_)); }
  void close() { Ort::GetApi().ReleaseRunOptions(options_); }
  ~Connection() {
    Ort::GetApi().ReleaseRunOptions(options_);  // finding: double-release
  }

 private:
  OrtRunOptions* options_;
};

static float* get_local_data() {
  std::vector<float> data(4);
  return data.data();  // finding: dangling-buffer
}

void call_first(Ort::Session& session) {
  Configuration configuration;
  Connection connection;
  connection.close();
  run_model(session, create_tensor(get_local_data()));
}

void call_second(Ort::Session& session) {
  Configuration configuration;
  Connection connection;
  connection.close();
  run_model(session, create_tensor(get_local_data()));
}
