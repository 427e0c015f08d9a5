#include <onnxruntime_training_cxx_api.h>

Ort::TrainingSession load_with_local_checkpoint(Ort::Env& env) {
  auto checkpoint = Ort::CheckpointState::LoadCheckpoint("checkpoint");
  return Ort::TrainingSession(env, Ort::SessionOptions{}, checkpoint, "train.onnx");  // expect: dangling-dependency
}

void train_on_freed_batch(Ort::TrainingSession& session, const Ort::MemoryInfo& info, const int64_t* shape) {
  std::vector<Ort::Value> inputs;
  {
    std::vector<float> batch(4);
    inputs.push_back(Ort::Value::CreateTensor<float>(info, batch.data(), 4, shape, 1));  // expect: dangling-buffer
  }
  session.TrainStep(inputs);
}

void train_on_live_batch(Ort::Env& env, const Ort::MemoryInfo& info, const int64_t* shape) {
  auto checkpoint = Ort::CheckpointState::LoadCheckpoint("checkpoint");
  Ort::TrainingSession session(env, Ort::SessionOptions{}, checkpoint, "train.onnx");
  std::vector<float> batch(4);
  std::vector<Ort::Value> inputs;
  inputs.push_back(Ort::Value::CreateTensor<float>(info, batch.data(), 4, shape, 1));
  session.TrainStep(inputs);
  session.OptimizerStep();
}
