// Runs each program of a batch in a child process, and prints one exit status a line.
// The oracle inserts the programs and their list, `kPrograms`, before this text.

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <valgrind/memcheck.h>

namespace harness {

constexpr int kMemoryError = 9, kLeak = 10;

#ifdef __SANITIZE_ADDRESS__
// The library is not instrumented, so each buffer is read here first, just as the library is about to.
const OrtApi* real;
std::map<const OrtIoBinding*, const void*> bound_inputs;

const void* data_of(const OrtValue* value) {
  void* data = nullptr;
  if (value) real->ReleaseStatus(real->GetTensorMutableData(const_cast<OrtValue*>(value), &data));
  return data;
}

void read(const void* data) {
  if (data) (void)*static_cast<const volatile float*>(data);
}

const OrtApi* reading_api(uint32_t) noexcept {
  static OrtApi api = *real;
  api.Run = [](OrtSession* session, const OrtRunOptions* options, const char* const* names,
               const OrtValue* const* inputs, size_t count, const char* const* output_names, size_t output_count,
               OrtValue** outputs) noexcept {
    for (size_t i = 0; i < count; ++i) read(data_of(inputs[i]));
    for (size_t i = 0; i < output_count; ++i) read(data_of(outputs[i]));
    return real->Run(session, options, names, inputs, count, output_names, output_count, outputs);
  };
  api.BindInput = [](OrtIoBinding* binding, const char* name, const OrtValue* value) noexcept {
    bound_inputs[binding] = data_of(value);
    return real->BindInput(binding, name, value);
  };
  api.RunWithBinding = [](OrtSession* session, const OrtRunOptions* options, const OrtIoBinding* binding) noexcept {
    read(bound_inputs[binding]);
    return real->RunWithBinding(session, options, binding);
  };
  return &api;
}

extern "C" const OrtApiBase* __real_OrtGetApiBase();
extern "C" const OrtApiBase* __wrap_OrtGetApiBase() {
  static OrtApiBase base = *__real_OrtGetApiBase();
  real = __real_OrtGetApiBase()->GetApi(ORT_API_VERSION);
  base.GetApi = reading_api;
  return &base;
}
#endif

// Valgrind takes seconds to translate the library's code. The children inherit what was translated here.
void warm_up() {
  Ort::Env env(ORT_LOGGING_LEVEL_ERROR, "harness");
  Ort::SessionOptions options;
  options.DisableCpuMemArena().SetIntraOpNumThreads(1);
  Ort::Session session(env, "add.onnx", options);
  const auto memory = Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeDefault);
  Ort::Allocator allocator(session, memory);
  const int64_t shape[] = {4};
  const auto value = Ort::Value::CreateTensor<float>(allocator, shape, 1);
  const char *input = "x", *output = "y";
  session.Run(Ort::RunOptions{nullptr}, &input, &value, 1, &output, 1);
  Ort::IoBinding binding(session);
  binding.BindInput(input, value);
  binding.BindOutput(output, memory);
  session.Run(Ort::RunOptions(), binding);
  session.GetInputTypeInfo(0).GetTensorTypeAndShapeInfo().GetShape();
}

unsigned long count_leaked_bytes() {
  unsigned long leaked = 0, dubious = 0, reachable = 0, suppressed = 0;
  VALGRIND_DO_QUICK_LEAK_CHECK;
  VALGRIND_COUNT_LEAKS(leaked, dubious, reachable, suppressed);
  return leaked;
}

void run_every_mode(int (*program)(int, char**), int modes) {
  for (int mode = 0; mode < modes; ++mode) {
    std::string argument = std::to_string(mode);
    char* arguments[] = {argument.data(), argument.data(), nullptr};
    program(2, arguments);
  }
}

// A stale pointer on the stack would hide a leak.
void wipe_stack() {
  volatile char stack[1 << 14];
  for (auto& byte : stack) byte = 0;
}

}  // namespace harness

int main() {
  harness::warm_up();
  harness::wipe_stack();
  const unsigned long leaked_by_library = harness::count_leaked_bytes();
  for (const auto& [program, modes] : kPrograms) {
    if (fork() == 0) {
      dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
      alarm(120);
      try {
        harness::run_every_mode(program, modes);
      } catch (const Ort::Exception&) {
        _exit(harness::kMemoryError);
      }
      harness::wipe_stack();
      _exit(harness::count_leaked_bytes() > leaked_by_library ? harness::kLeak : 0);
    }
    int status = 0;
    wait(&status);
    printf("%d\n", WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status));
    fflush(stdout);
  }
}
