"""The includes, constants and helper functions at the start of a program."""

import re

C_HEADERS = ("stdio.h", "stdlib.h")
CPP_HEADERS = {
    "algorithm": "std::fill|std::ranges",
    "any": "std::any",
    "array": "std::array",
    "deque": "std::deque",
    "expected": "std::expected",
    "functional": "std::function",
    "future": "std::async|std::future",
    "list": "std::list",
    "map": "std::map",
    "memory": "_ptr<",
    "optional": "std::optional",
    "queue": "std::queue",
    "ranges": "std::views",
    "stdexcept": "std::runtime_error",
    "string": "std::string",
    "thread": "std::j?thread",
    "unordered_map": "std::unordered_map",
    "utility": "std::",
    "variant": "std::variant",
    "vector": "std::vector",
}

# Each definition may use earlier ones. `$pools` marks a line that is emitted only with global thread pools.
_DEFINITIONS = {
    "g_ort": "extern const OrtApi* g_ort;",
    "CHECK": """#define CHECK(call) \\
  do { \\
    OrtStatus* failure = (call); \\
    if (failure) { \\
      fprintf(stderr, "%s\\n", g_ort->GetErrorMessage(failure)); \\
      g_ort->ReleaseStatus(failure); \\
      abort(); \\
    } \\
  } while (0)""",
    "kShape": "static const int64_t kShape[] = {4};",
    "kInputs": 'static const char* const kInputs[] = {"x"};',
    "kOutputs": 'static const char* const kOutputs[] = {"y"};',
    "show": 'static inline void show(double number) { printf("%g\\n", number); }',
    "ValueGuard": """struct ValueDeleter {
  void operator()(OrtValue* value) const { $api ReleaseValue(value); }
};
using ValueGuard = std::unique_ptr<OrtValue, ValueDeleter>;""",
    "Box<": """template <typename T>
class Box {
 public:
  void keep(T item) { item_ = std::make_unique<T>(std::move(item)); }
  void drop() { item_.reset(); }
  bool is_full() const { return item_ != nullptr; }
  T& item() { return *item_; }

 private:
  std::unique_ptr<T> item_;
};""",
    "sequence_of": """inline Ort::Value sequence_of(Ort::Value element) {
  std::vector<Ort::Value> elements;
  elements.push_back(std::move(element));
  return Ort::Value::CreateSequence(elements);
}""",
    "pool_options": """inline Ort::ThreadingOptions pool_options() {
  Ort::ThreadingOptions options;
  options.SetGlobalIntraOpNumThreads(2).SetGlobalInterOpNumThreads(1).SetGlobalSpinControl(0);
  return options;
}""",
    "session_options": """inline Ort::SessionOptions session_options() {
  Ort::SessionOptions options;
  options.DisableCpuMemArena().SetIntraOpNumThreads(1);
  options.DisablePerSessionThreads();$pools
  return options;
}""",
    "open_env": """static inline void open_env(OrtEnv** env) {
  $check($api CreateEnv(ORT_LOGGING_LEVEL_ERROR, "app", env));$plain
  OrtThreadingOptions* options = NULL;$pools
  $check($api CreateThreadingOptions(&options));$pools
  $check($api SetGlobalIntraOpNumThreads(options, 2));$pools
  $check($api SetGlobalInterOpNumThreads(options, 1));$pools
  $check($api SetGlobalSpinControl(options, 0));$pools
  $check($api CreateEnvWithGlobalThreadPools(ORT_LOGGING_LEVEL_ERROR, "app", options, env));$pools
  $api ReleaseThreadingOptions(options);$pools
}""",
    "open_session": """static inline void open_session(const OrtEnv* env, OrtSession** session) {
  OrtSessionOptions* options = NULL;
  $check($api CreateSessionOptions(&options));
  $check($api DisableCpuMemArena(options));
  $check($api SetIntraOpNumThreads(options, 1));
  $check($api DisablePerSessionThreads(options));$pools
  $check($api CreateSession(env, "add.onnx", options, session));
  $api ReleaseSessionOptions(options);
}""",
    "default_allocator": """static inline OrtAllocator* default_allocator(void) {
  OrtAllocator* allocator = NULL;
  $check($api GetAllocatorWithDefaultOptions(&allocator));
  return allocator;
}""",
    "infer": """static inline OrtValue* infer(OrtSession* session, const char* name, const OrtValue* input) {
  OrtValue* output = NULL;
  $check($api Run(session, NULL, &name, &input, 1, kOutputs, 1, &output));
  return output;
}""",
    "rank_of": """static inline size_t rank_of(const OrtTensorTypeAndShapeInfo* shape) {
  size_t rank = 0;
  $check($api GetDimensionsCount(shape, &rank));
  return rank;
}""",
}


def collect_support_code(code: str, in_c: bool, global_pools: bool) -> list[str]:
    """Return the definitions that `code` uses, directly or transitively."""
    enabled_marker, disabled_marker = ("$pools", "$plain") if global_pools else ("$plain", "$pools")
    code += "g_ort CHECK" if in_c else ""
    definitions: list[str] = []
    for name, definition in reversed(_DEFINITIONS.items()):
        if name in code:
            definitions.insert(
                0,
                "\n".join(
                    line.removesuffix(enabled_marker) for line in definition.split("\n") if disabled_marker not in line
                ),
            )
            code += definition
    return definitions


def render_includes(code: str, in_c: bool) -> str:
    needed = [] if in_c else [header for header, pattern in CPP_HEADERS.items() if re.search(pattern, code)]
    api = "onnxruntime_c_api.h" if in_c else "onnxruntime_cxx_api.h"
    return "\n".join(f"#include <{header}>" for header in (api, *C_HEADERS, *needed))
