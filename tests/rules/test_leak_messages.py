"""A leak is reported once, in the code that causes it, although a lifecycle reaches it through other functions."""

import pytest

import ortlint

CASES = {
    "destructor_disowns_member": (
        """struct Context { Ort::SessionOptions options;
          ~Context() { options.release(); } };  // here
        void create(void** context) { *context = new Context(); }
        void destroy(void** context) { delete (Context*)*context; *context = nullptr; }""",
        "session options object `options` leaks: `release()` gives up ownership and its result is discarded",
    ),
    "member_class_leaks": (
        """class Runner { OrtRunOptions* run;
         public: void load(const OrtApi* api) { Ort::ThrowOnError(api->CreateRunOptions(&run)); } };  // here
        struct Context { Runner runner; };
        Context* create(const OrtApi* api) { auto* context = new Context(); context->runner.load(api); return context; }
        void destroy(Context* context) { delete context; }""",
        "run options object `run` from `CreateRunOptions` leaks: no destructor frees it",
    ),
    "handle_in_nested_struct": (
        """struct Inner { OrtRunOptions* run; };
        struct Context { Inner inner; };
        Context* create(const OrtApi* api) {
          auto* context = new Context();
          Ort::ThrowOnError(api->CreateRunOptions(&context->inner.run));  // here
          return context;
        }
        void destroy(Context* context) { delete context; }""",
        "run options object from `CreateRunOptions` in `context.inner` leaks: `destroy` does not release it",
    ),
    "callee_of_member_initializer": (
        """Ort::SessionOptions make() {
          Ort::SessionOptions options;
          Ort::GetApi().AddSessionConfigEntry(options, "key", "value");  // here
          return options;
        }
        struct Model { Ort::SessionOptions options; Model() : options(make()) {} };""",
        "status from `AddSessionConfigEntry` leaks: the result is discarded",
    ),
    "default_member_initializer": (
        """extern const OrtMemoryInfo* cpu;
        Ort::Value make() { int64_t n = 1; return Ort::Value::CreateTensor<float>(cpu, new float[1], 1, &n, 1); }
        class Model {
          Ort::Value tensor = make();  // here
         public:
          void set(Ort::Value value) { tensor = std::move(value); }
        };""",
        "heap buffer from `make` leaks: the tensor over it does not free it",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_leak_has_one_finding_at_its_cause(tmp_path, name):
    code, message = CASES[name]
    text = f"#include <onnxruntime_cxx_api.h>\n{code}\n"
    (tmp_path / "a.cpp").write_text(text)
    findings = ortlint.check(tmp_path, settings=ortlint.Settings(root=tmp_path), jobs=1).findings
    expected_line = text.partition("// here")[0].count("\n") + 1
    assert [(finding.loc.line, finding.message) for finding in findings] == [(expected_line, message)]
