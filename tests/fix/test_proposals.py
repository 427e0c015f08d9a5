"""The fixes that the rules propose for analysed code. A case is a diff: `-` lines are replaced by `+` lines."""

import re
from textwrap import dedent

import pytest

import ortlint
from ortlint.fix.edits import collect_edits, edit_source
from ortlint.plugin import Source

PRELUDE = """\
#include <onnxruntime_cxx_api.h>
#include <opencv2/core.hpp>
#include <cstdio>
#include <cstdlib>
void check(OrtStatus* status) { if (status) abort(); }
void consume(OrtTypeInfo* info);
bool is_ready();
"""
FIXED = {
    "discarded_status": """
        void configure(const OrtApi* api, OrtSessionOptions* options) {
        -  api->SessionOptionsAppendExecutionProvider_CUDA(options, nullptr);
        -  if (is_ready()) (void)api->RegisterCustomOpsUsingFunction(options, "f");
        +  api->ReleaseStatus(api->SessionOptionsAppendExecutionProvider_CUDA(options, nullptr));
        +  if (is_ready()) api->ReleaseStatus(api->RegisterCustomOpsUsingFunction(options, "f"));
        }""",
    "status_with_unset_output": """
        size_t count(const OrtApi* api, OrtSession* session, OrtValue* value) {
          size_t inputs;
          size_t outputs;
          check(api->SessionGetInputCount(session, &inputs));
        -  api->GetValueCount(value, &outputs);
        +  check(api->GetValueCount(value, &outputs));
          return inputs + outputs;
        }""",
    "each_exit_in_reverse_order": """
        int load(const OrtApi* api) {
        -  OrtEnv* env;
        +  OrtEnv* env = nullptr;
          check(api->CreateEnv(ORT_LOGGING_LEVEL_ERROR, "a", &env));
          OrtSession* session = nullptr;
          check(api->CreateSession(env, "a.onnx", nullptr, &session));
        -  if (!is_ready())
        +  if (!is_ready()) {
        +    api->ReleaseSession(session);
        +    api->ReleaseEnv(env);
            return 1;  // not ready
        +  }
          for (int i = 0; i < 3; ++i) if (is_ready()) break;
        +  api->ReleaseSession(session);
        +  api->ReleaseEnv(env);
          return 0;
        }""",
    "handle_and_status": """
        void inspect(const OrtApi* api, OrtSession* session, size_t index) {
          OrtTypeInfo* info = nullptr;
        -  api->SessionGetInputTypeInfo(session, index, &info);
        +  api->ReleaseStatus(api->SessionGetInputTypeInfo(session, index, &info));
        +  api->ReleaseTypeInfo(info);
        }""",
    "break_skips_release": """
        void scan(const OrtApi* api, OrtSession* session, size_t count) {
          for (size_t i = 0; i < count; ++i) {
            OrtTypeInfo* info = nullptr;
            check(api->SessionGetInputTypeInfo(session, i, &info));
        -    if (is_ready()) break;
        +    if (is_ready()) { api->ReleaseTypeInfo(info); break; }
            api->ReleaseTypeInfo(info);
          }
        }""",
    "raw_members": """
        class Model {
         public:
          Model() {
        -    session = new Ort::Session(env, "a.onnx", Ort::SessionOptions{});
        +    session.reset(new Ort::Session(env, "a.onnx", Ort::SessionOptions{}));
            Ort::AllocatorWithDefaultOptions allocator;
        -    names.push_back(session->GetInputName(0, allocator));
        +    names_owners.emplace_back(session->GetInputName(0, allocator), DELETER);
        +    names.push_back(names_owners.back().get());
          }
         private:
          Ort::Env env;
        -  Ort::Session* session;
        +  std::unique_ptr<Ort::Session> session;
          std::vector<char*> names;  // inputs
        +  std::vector<std::shared_ptr<char>> names_owners;
        };""",
    "destructor_omits_handle": """
        class Runner {
         public:
          Runner(const OrtApi* table) : api(table) {
            check(api->CreateRunOptions(&options));
            check(api->CreateCpuMemoryInfo(OrtArenaAllocator, OrtMemTypeDefault, &memory));
          }
          Runner(const Runner&) = delete;
          ~Runner() {
        +    if (memory) api->ReleaseMemoryInfo(memory);
            api->ReleaseRunOptions(options);
          }
         private:
          const OrtApi* api;
          OrtRunOptions* options;
        -  OrtMemoryInfo* memory;
        +  OrtMemoryInfo* memory = nullptr;
        };""",
    "temporary_name_holder": """
        void run(Ort::Session& session, const Ort::Value& input, OrtAllocator* allocator) {
          std::vector<const char*> inputNames;
        +  std::vector<Ort::AllocatedStringPtr> inputNamesOwners;
          for (size_t i = 0; i < 2; ++i) {
        -    inputNames.push_back(session.GetInputNameAllocated(i, allocator).get());
        +    inputNamesOwners.push_back(session.GetInputNameAllocated(i, allocator));
        +    inputNames.push_back(inputNamesOwners.back().get());
          }
          session.Run(Ort::RunOptions{}, inputNames.data(), &input, 1, inputNames.data(), 1);
        }""",
    "detached_name": """
        struct Signature {
          Signature(Ort::Session& session) {
            auto name = session.GetInputNameAllocated(0, Ort::AllocatorWithDefaultOptions());
        -    names_.push_back(name.release());
        +    names_.push_back(name.get());
        +    names_owners_.push_back(std::move(name));
          }
          std::vector<const char*> names_;
        +  std::vector<std::shared_ptr<char>> names_owners_;
        };""",
    "copied_raw_name": """
        std::string get_name(Ort::Session& session) {
          Ort::AllocatorWithDefaultOptions allocator;
        -  return std::string(session.GetInputName(0, allocator));
        +  return std::string(std::shared_ptr<char>(session.GetInputName(0, allocator), DELETER).get());
        }""",
    "thrown_message": """
        void throw_on_error(const OrtApi* api, OrtStatus* status) {
        -  const char* message = api->GetErrorMessage(status);
        +  const std::string message_copy = api->GetErrorMessage(status);
        +  const char* message = message_copy.c_str();
          api->ReleaseStatus(status);
          throw std::runtime_error(message);
        }""",
    "wrong_deallocator": """
        void create(const OrtApi* api) {
          OrtRunOptions* options = nullptr;
          check(api->CreateRunOptions(&options));
        -  free(options);
        +  api->ReleaseRunOptions(options);
        }""",
    "array_under_local_tensor": """
        void run(Ort::Session& session, OrtMemoryInfo* cpu, const int64_t* shape, const char** names) {
          float* data = new float[4];
        +  std::unique_ptr<float[]> data_owner(data);
          auto input = Ort::Value::CreateTensor<float>(cpu, data, 4, shape, 1);
          data[0] = 1;
          session.Run(Ort::RunOptions{}, names, &input, 1, names, 1);
        }""",
    "array_deleted_on_error": """
        void run(Ort::Session& session, OrtMemoryInfo* cpu, const int64_t* shape, const char** names) {
          float* data = new float[4];
        +  std::unique_ptr<float[]> data_owner(data);
        -  if (!is_ready()) { delete[] data; return; }
        +  if (!is_ready()) { data_owner.reset(); return; }
          auto input = Ort::Value::CreateTensor<float>(cpu, data, 4, shape, 1);
          session.Run(Ort::RunOptions{}, names, &input, 1, names, 1);
        }""",
    "returned_element": """
        Ort::Value run(Ort::Session& session, const Ort::Value& input, const char** names) {
          auto outputs = session.Run(Ort::RunOptions{}, names, &input, 1, names, 2);
        -  if (is_ready()) return outputs[1];
        -  return outputs[0];
        +  if (is_ready()) return std::move(outputs[1]);
        +  return std::move(outputs[0]);
        }""",
    "unused_status_in_branch": """
        void configure(const OrtApi* api, OrtSessionOptions* options) {
        #if ORT_API_VERSION > 12
          OrtStatus* status = api->SessionOptionsAppendExecutionProvider_CUDA(options, nullptr);
        +  api->ReleaseStatus(status);
        #endif
        }""",
    "tested_statuses": """
        void configure(const OrtApi* api, OrtSessionOptions* options) {
        -  if (api->SessionOptionsAppendExecutionProvider_CUDA(options, nullptr) != nullptr) puts("no CUDA");
        -  if (!api->RegisterCustomOpsUsingFunction(options, "f")) puts("registered");
        +  OrtStatus* status2 = api->SessionOptionsAppendExecutionProvider_CUDA(options, nullptr);
        +  const bool status2_is_error = status2 != nullptr;
        +  api->ReleaseStatus(status2);
        +  if (status2_is_error) puts("no CUDA");
        +  OrtStatus* status3 = api->RegisterCustomOpsUsingFunction(options, "f");
        +  const bool status3_is_error = status3 != nullptr;
        +  api->ReleaseStatus(status3);
        +  if (!status3_is_error) puts("registered");
        }""",
    "provider_options": """
        void configure(const OrtApi& api, Ort::SessionOptions& options) {
          OrtCUDAProviderOptionsV2* cuda = nullptr;
          Ort::ThrowOnError(api.CreateCUDAProviderOptions(&cuda));
          options.AppendExecutionProvider_CUDA_V2(*cuda);
        +  api.ReleaseCUDAProviderOptions(cuda);
        }""",
    "pointer_members": """
        class Interface {
         public:
          Interface(Ort::Session& session) {
        -    source = session.GetInputName(0, allocator);
        -    for (size_t i = 0; i < 2; ++i)
        -      results[i] = session.GetOutputName(i, allocator);
        +    source_owners.emplace_back(session.GetInputName(0, allocator), DELETER);
        +    source = source_owners.back().get();
        +    for (size_t i = 0; i < 2; ++i) {
        +      results_owners.emplace_back(session.GetOutputName(i, allocator), DELETER);
        +      results[i] = results_owners.back().get();
        +    }
          }
         private:
          Ort::AllocatorWithDefaultOptions allocator;
          char *label = nullptr, *source = nullptr;
        +  std::vector<std::shared_ptr<char>> source_owners;
          std::array<const char*, 2> results;
        +  std::vector<std::shared_ptr<char>> results_owners;
        };""",
    "names_in_initializers": """
        void run(Ort::Session& session, const Ort::Value& input) {
          Ort::AllocatorWithDefaultOptions allocator;
        -  const char* first = session.GetInputName(0, allocator);
        +  const std::shared_ptr<char> first_owner(session.GetInputName(0, allocator), DELETER);
        +  const char* first = first_owner.get();
          std::vector<const char*> sources{first};
        -  const char* targets[] = {session.GetOutputName(0, allocator)};
        +  const std::shared_ptr<char> targets_owner(session.GetOutputName(0, allocator), DELETER);
        +  const char* targets[] = {targets_owner.get()};
          session.Run(Ort::RunOptions{}, sources.data(), &input, 1, targets, 1);
        }""",
    "release_before_jump_and_use": """
        void scan(const OrtApi* api, OrtSession* session, size_t count, size_t* rank) {
          for (size_t i = 0; i < count; ++i) {
            OrtTypeInfo* info = nullptr;
            const OrtTensorTypeAndShapeInfo* shape = nullptr;
            check(api->SessionGetInputTypeInfo(session, i, &info));
            check(api->CastTypeInfoToTensorInfo(info, &shape));
        -    api->ReleaseTypeInfo(info);
            if (is_ready()) {
              check(api->GetDimensionsCount(shape, rank));
        +      api->ReleaseTypeInfo(info);
              break;
            }
        +    api->ReleaseTypeInfo(info);
          }
        }""",
    "release_after_statement_macro": """
        #define TRY(call) if ((error = (call))) goto done;
        void load(const OrtApi* api) {
          OrtStatus* error = nullptr;
          OrtRunOptions* options = nullptr;
          TRY(api->CreateRunOptions(&options))
          api->ReleaseRunOptions(options);
        +  options = nullptr;
        done:
          api->ReleaseRunOptions(options);
          api->ReleaseStatus(error);
        }""",
    "early_release": """
        void load(const OrtApi* api) {
          OrtRunOptions* options = nullptr;
          check(api->CreateRunOptions(&options));
          if (is_ready()) {
            api->ReleaseRunOptions(options);
            return;
          }
          if (is_ready()) {
            api->ReleaseRunOptions(options);
        +    options = nullptr;
          }
          if (options) api->ReleaseRunOptions(options);
        }""",
}
NEEDS_DECISION = {
    "released_status_is_tested": """
        bool configure(const OrtApi* api, OrtSessionOptions* options) {
          OrtStatus* error = api->RegisterCustomOpsUsingFunction(options, "f");
          if (is_ready()) { api->ReleaseStatus(error); }
          if (error) { api->ReleaseStatus(error); return false; }
          return true;
        }""",
    "released_member": """
        struct Holder {
          Holder() { check(Ort::GetApi().CreateRunOptions(&options)); }
          Holder(const Holder&) = delete;
          ~Holder() { Ort::GetApi().ReleaseRunOptions(options); }
          void close() { Ort::GetApi().ReleaseRunOptions(options); }
          OrtRunOptions* options = nullptr;
        };
        void use() { Holder holder; holder.close(); }""",
    "discarded_release": "void unload(Ort::Session& session) { session.release(); }",
    "discarded_name_release": """
        void print(Ort::Session& session, OrtAllocator* allocator) {
          auto owner = session.GetInputNameAllocated(0, allocator);
          const char* name = owner.get();
          owner.release();
          puts(name);
        }""",
    "copyable_class": """
        struct Model {
          Model(Ort::Env& env) { session = new Ort::Session(env, "a.onnx", Ort::SessionOptions{}); }
          Ort::Session* session = nullptr;
        };""",
    "env_of_exported_session": """
        void load(const OrtApi* api, OrtSession** session) {
          OrtEnv* env = nullptr;
          check(api->CreateEnv(ORT_LOGGING_LEVEL_ERROR, "a", &env));
          check(api->CreateSession(env, "a.onnx", nullptr, session));
        }""",
    "matrix_written_later": """
        cv::Mat run(Ort::Session& session, const Ort::Value& input, const char** names) {
          auto outputs = session.Run(Ort::RunOptions{}, names, &input, 1, names, 1);
          float* data = outputs[0].GetTensorMutableData<float>();
          cv::Mat result(2, 2, CV_32F, data);
          data[0] = 0;
          return result;
        }""",
}
WITHHELD = {
    "status_tested_by_else_if": """
        void configure(const OrtApi* api, OrtSessionOptions* options) {
          if (is_ready()) puts("ready");
          else if (api->RegisterCustomOpsUsingFunction(options, "f")) puts("failed");
        }""",
    "listed_name_freed_on_other_path": """
        void free_names(const char** names);
        void list(Ort::Session& session) {
          Ort::AllocatorWithDefaultOptions allocator;
          const char* first = session.GetInputName(0, allocator);
          const char* names[] = {first};
          if (is_ready()) return;
          free_names(names);
        }""",
    "jump_operand_reads_view": """
        int get_rank(const OrtApi* api, OrtTypeInfo* info) {
          const OrtTensorTypeAndShapeInfo* shape = nullptr;
          size_t rank = 0;
          check(api->CastTypeInfoToTensorInfo(info, &shape));
          api->ReleaseTypeInfo(info);
          if (is_ready()) return check(api->GetDimensionsCount(shape, &rank)), rank;
          return 0;
        }""",
    "handle_passed_on_other_path": """
        void inspect(const OrtApi* api, OrtSession* session) {
          OrtTypeInfo* info = nullptr;
          check(api->SessionGetInputTypeInfo(session, 0, &info));
          if (is_ready()) return;
          consume(info);
        }""",
    "conditional_release": """
        void inspect(const OrtApi* api, OrtSession* session) {
          OrtTypeInfo* info = nullptr;
          check(api->SessionGetInputTypeInfo(session, 0, &info));
          if (is_ready()) { api->ReleaseTypeInfo(info); }
        }""",
    "return_reads_handle": """
        int get_code(const OrtApi* api, OrtSessionOptions* options) {
          OrtStatus* status = api->RegisterCustomOpsUsingFunction(options, "f");
          return status ? api->GetErrorCode(status) : 0;
        }""",
    "raw_member_is_exposed": """
        class Model {
         public:
          Model() { session = new Ort::Session(env, "a.onnx", Ort::SessionOptions{}); }
          void print() { printf("%p", session); }
         private:
          Ort::Env env;
          Ort::Session* session = nullptr;
        };""",
    "names_freed_on_other_path": """
        void free_names(std::vector<char*>& names);
        void list(Ort::Session& session) {
          Ort::AllocatorWithDefaultOptions allocator;
          std::vector<char*> names;
          names.push_back(session.GetInputName(0, allocator));
          if (is_ready()) return;
          free_names(names);
        }""",
    "array_written_after_tensor": """
        Ort::Value make(OrtMemoryInfo* cpu, const int64_t* shape) {
          float* data = new float[4];
          auto tensor = Ort::Value::CreateTensor<float>(cpu, data, 4, shape, 1);
          data[0] = 1;
          return tensor;
        }
        void use(OrtMemoryInfo* cpu, const int64_t* shape) { make(cpu, shape); }""",
}
CASES = {name: dedent(text).strip("\n") for name, text in (FIXED | NEEDS_DECISION | WITHHELD).items()}
DELETER = "[](char* name) { Ort::AllocatorWithDefaultOptions().Free(name); }"


def get_side(diff, omitted):
    lines = (line for line in diff.splitlines() if not line.startswith(omitted))
    return "\n".join(re.sub(r"^[-+]", "", line) for line in lines).replace("DELETER", DELETER)


@pytest.fixture(scope="module", params=[("\n", "  "), ("\r\n", "\t")], ids=["lf-spaces", "crlf-tabs"])
def proposals(request, tmp_path_factory):
    """All cases share one file, so that it is parsed once. Return the restyling function and each case's results."""
    newline, indent = request.param

    def restyle(text):
        return re.sub(r"(?m)^(?:  )+", lambda match: indent * (len(match[0]) // 2), text).replace("\n", newline)

    text, lines = PRELUDE, {}
    for name, diff in CASES.items():
        start = text.count("\n") + 1
        text += f"namespace {name} {{\n{get_side(diff, '+')}\n}}  // end\n"
        lines[name] = range(start, text.count("\n") + 1)
    root = tmp_path_factory.mktemp("proposals")
    (root / "a.cpp").write_bytes(restyle(text).encode())
    findings = ortlint.check(root, settings=ortlint.Settings(root=root), jobs=1).findings
    by_case = {name: [finding for finding in findings if finding.loc.line in lines[name]] for name in CASES}
    return restyle, Source(restyle(text)), by_case


@pytest.mark.parametrize("name", FIXED)
def test_fix_produces_expected_text(proposals, name):
    restyle, source, findings = proposals
    assert not [finding.message for finding in findings[name] if not finding.fix or finding.fix.decision]
    fixed = edit_source(source, collect_edits(findings[name]))
    actual = fixed.partition(f"namespace {name} {{")[2].partition("}  // end")[0]
    assert actual == restyle(f"\n{get_side(CASES[name], '-')}\n")


def test_tensor_that_one_path_returns_gets_a_copy(tmp_path):
    (tmp_path / "a.cpp").write_text(
        PRELUDE
        + """
        Ort::Value scale(const Ort::Value& tensor);
        Ort::Value create(OrtMemoryInfo* cpu, const int64_t* shape) {
          float* data = new float[4];
          Ort::Value tensor = Ort::Value::CreateTensor<float>(cpu, data, 4, shape, 1);
          if (is_ready()) tensor = scale(tensor);
          return tensor;
        }"""
    )
    [finding] = ortlint.check(tmp_path, settings=ortlint.Settings(root=tmp_path), jobs=1).findings
    assert finding.fix.title == "Give the tensor its own copy of `data`, and free the array"


@pytest.mark.parametrize("name", NEEDS_DECISION)
def test_fix_needs_decision(proposals, name):
    [finding] = proposals[2][name]
    assert finding.fix.decision


@pytest.mark.parametrize("name", WITHHELD)
def test_fix_is_withheld(proposals, name):
    [finding] = proposals[2][name]
    assert finding.fix is None
