#include <cuda_runtime_api.h>
#include <onnxruntime_cxx_api.h>
#include <onnxruntime_session_options_config_keys.h>

#include <cstdio>
#include <memory>
#include <vector>

void log_message(void*, OrtLoggingLevel, const char*, const char*, const char*, const char*);
struct LogSink { int line_count; };

Ort::Session load_with_local_container(Ort::Env& env, const Ort::SessionOptions& options) {
  Ort::PrepackedWeightsContainer container;
  return Ort::Session(env, "model.onnx", options, container);  // expect: dangling-dependency
}

Ort::Session load_with_shared_container(Ort::Env& env, Ort::PrepackedWeightsContainer& container) {
  std::vector<char> bytes(64);
  return Ort::Session(env, bytes.data(), bytes.size(), Ort::SessionOptions{}, container);
}

Ort::Session load_with_key_constant(Ort::Env& env, Ort::PrepackedWeightsContainer& container) {
  std::vector<char> bytes(64);
  Ort::SessionOptions options;
  options.AddConfigEntry(kOrtSessionOptionsConfigUseORTModelBytesForInitializers, "1");
  return Ort::Session(env, bytes.data(), bytes.size(), options.Clone(), container);  // expect: dangling-buffer
}

Ort::Session load_with_key_disabled(Ort::Env& env) {
  std::vector<char> bytes(64);
  Ort::SessionOptions options;
  options.AddConfigEntry(kOrtSessionOptionsConfigUseORTModelBytesForInitializers, "1");
  options.AddConfigEntry(kOrtSessionOptionsConfigUseORTModelBytesForInitializers, "0");
  return Ort::Session(env, bytes.data(), bytes.size(), options);
}

Ort::Session load_after_second_file_is_freed(Ort::Env& env) {
  std::vector<char> first(64);
  Ort::SessionOptions options;
  {
    std::vector<char> second(64);
    options.AddExternalInitializersFromFilesInMemory({"a", "b"}, {first.data(), second.data()}, {64, 64});  // expect: dangling-buffer
  }
  return Ort::Session(env, "model.onnx", options);
}

Ort::Session load_from_copied_files(Ort::Env& env) {
  std::vector<char> first(64), second(64);
  Ort::SessionOptions options;
  options.AddExternalInitializersFromFilesInMemory({"a", "b"}, {first.data(), second.data()}, {64, 64});
  return Ort::Session(env, "model.onnx", options);
}

Ort::Env create_env_with_local_sink() {
  LogSink sink{};
  return Ort::Env(ORT_LOGGING_LEVEL_INFO, "", log_message, &sink);  // expect: dangling-dependency
}

Ort::Env create_env_from_options() {
  LogSink sink{};
  OrtEnvCreationOptions options{};
  options.custom_logging_param = &sink;
  return Ort::Env(&options);  // expect: dangling-dependency
}

Ort::Env create_env_without_sink() { return Ort::Env(ORT_LOGGING_LEVEL_INFO, "", log_message, nullptr); }

class LoggingModel {
 public:
  size_t count_inputs() { return session_.GetInputCount(); }

 private:
  Ort::Env env_{ORT_LOGGING_LEVEL_INFO, "", log_message, this};
  Ort::Session session_{env_, "model.onnx", Ort::SessionOptions{}};
};

int64_t read_shape_of_destroyed_tensor(OrtAllocator* allocator, const int64_t* dimensions) {
  ONNXTensorElementDataType type;
  Ort::Value::Shape shape;
  Ort::Value::CreateTensor<float>(allocator, dimensions, 1).GetTensorElementTypeAndShapeDataReference(type, shape);  // expect: dangling-view
  return shape.shape[0];
}

const char* get_provider_name(Ort::Env& env) { return env.GetEpDevices()[0].EpName(); }

Ort::ConstTypeInfo get_input_type(Ort::Session& session) {
  auto inputs = session.GetInputs();
  return inputs[0].TypeInfo();  // expect: dangling-view
}

Ort::Session build_with_initializer(Ort::Env& env, const Ort::MemoryInfo& info, Ort::Model& model, const int64_t* shape) {
  std::vector<float> weights(256);
  auto initializer = Ort::Value::CreateTensor<float>(info, weights.data(), 256, shape, 1);  // expect: dangling-buffer
  Ort::Graph graph;
  graph.AddInitializer("w", initializer, true);
  model.AddGraph(graph);
  return Ort::Session(env, model, Ort::SessionOptions{});
}

Ort::Session build_with_copied_initializer(Ort::Env& env, const Ort::MemoryInfo& info, const int64_t* shape) {
  std::vector<float> weights(4);
  auto initializer = Ort::Value::CreateTensor<float>(info, weights.data(), 4, shape, 1);
  Ort::Graph graph;
  graph.AddInitializer("w", initializer, false);
  for (int index = 0; index < 3; ++index) {
    Ort::Node node("Relu", "", "relu", {"x"}, {"y"});
    graph.AddNode(node);
  }
  Ort::Model model({{"", 17}, {"custom", 1}});
  model.AddGraph(graph);
  return Ort::Session(env, model, Ort::SessionOptions{});
}

void add_node_twice(Ort::Graph& graph) {
  Ort::Node node("Relu", "", "relu", {"x"}, {"y"});
  graph.AddNode(node);
  graph.AddNode(node);  // expect: use-after-move
}

size_t compile_to_buffer(Ort::Env& env, OrtAllocator* allocator, bool is_skipped) {
  void* data = nullptr;
  size_t size = 0;
  Ort::ModelCompilationOptions options(env, Ort::SessionOptions{});
  options.SetInputModelPath("model.onnx").SetOutputModelBuffer(allocator, &data, &size);
  if (is_skipped) return 0;
  Ort::Status status = Ort::CompileModel(env, options);
  if (!status.IsOK()) return 0;
  if (size != 0) std::fwrite(data, 1, size, stdout);
  allocator->Free(allocator, data);
  return size;
}

void compile_without_freeing(Ort::Env& env, OrtAllocator* allocator) {
  void* data = nullptr;
  size_t size = 0;
  Ort::ModelCompilationOptions options(env, Ort::SessionOptions{});
  options.SetOutputModelBuffer(allocator, &data, &size);  // expect: handle-leak
  Ort::ThrowOnError(Ort::CompileModel(env, options));
}

const char* get_operator_type(Ort::KernelDefBuilder& builder) {
  return builder.SetOperatorType("Relu").Build().GetOperatorType();  // expect: dangling-view
}

void create_node_from_wrapper_array(const OrtModelEditorApi& editor, OrtNode** node, const int64_t* value) {
  std::array<Ort::OpAttr, 1> attributes;
  attributes[0] = Ort::OpAttr("axis", value, 1, ORT_OP_ATTR_INT);
  auto** handles = reinterpret_cast<OrtOpAttr**>(attributes.data());
  Ort::ThrowOnError(editor.CreateNode("Concat", "", "concat", nullptr, 0, nullptr, 0, handles, 1, node));
}

void record_result(bool is_success);

void add_rejected_node(const OrtModelEditorApi& editor) {
  Ort::Graph graph;
  Ort::Node node("Relu", "", "relu", {"x"}, {"y"});
  record_result(Ort::Status(editor.AddNodeToGraph(graph, node)).IsOK());
}

void add_node_and_release_wrapper(const OrtModelEditorApi& editor) {
  Ort::Graph graph;
  Ort::Node node("Relu", "", "relu", {"x"}, {"y"});
  Ort::ThrowOnError(editor.AddNodeToGraph(graph, node));
  node.release();
}

void add_node_and_keep_wrapper(const OrtModelEditorApi& editor) {
  Ort::Graph graph;
  Ort::Node node("Relu", "", "relu", {"x"}, {"y"});
  Ort::ThrowOnError(editor.AddNodeToGraph(graph, node));  // expect: double-release
}

size_t use_session_with_stream(Ort::Env& env, bool is_destroyed_early) {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  OrtCUDAProviderOptions cuda_options{};
  cuda_options.user_compute_stream = stream;
  Ort::SessionOptions options;
  options.AppendExecutionProvider_CUDA(cuda_options);  // expect: dangling-dependency
  Ort::Session session(env, "model.onnx", options);
  if (is_destroyed_early) cudaStreamDestroy(stream);
  return session.GetInputCount();
}
