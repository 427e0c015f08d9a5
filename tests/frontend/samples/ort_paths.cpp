// Paths of either width, and the calls that they must not be confused with.
#include <experimental_onnxruntime_cxx_api.h>

template <class Char> void open(Ort::Env& env, std::basic_string<Char> path, const std::vector<char>& bytes) {
  Ort::SessionOptions options;
  options.EnableProfiling(path.c_str()).SetOptimizedModelFilePath(path.c_str()).RegisterCustomOpsLibrary(path.c_str());
  env.RegisterExecutionProviderLibrary("provider", path);
  Ort::LoraAdapter::CreateLoraAdapter(path, nullptr);
  Ort::ModelCompilationOptions(env, options).SetInputModelPath(path.c_str());

  Ort::Session from_path(env, path.c_str(), options), with_weights(env, path.data(), options, nullptr);
  Ort::Session from_bytes(env, bytes.data(), bytes.size(), options), from_nothing(env, nullptr, options), empty(nullptr);
  Ort::Experimental::Session experimental(env, path, options);
  auto held = std::make_unique<Ort::Session>(env, path.c_str(), Ort::SessionOptions{nullptr});

  OrtSession* raw;
  Ort::ThrowOnError(Ort::GetApi().CreateSession(env, path.c_str(), options, &raw));
}

template void open(Ort::Env&, std::string, const std::vector<char>&);
template void open(Ort::Env&, std::wstring, const std::vector<char>&);
