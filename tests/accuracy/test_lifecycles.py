"""Lifecycles keep their findings in large classes, under conditional compilation and across files."""

import pytest

from benchmarks.cases import Case, check_cases, get_case_findings

METHOD_COUNT = 100
CLASS_TEMPLATE = """
#include <onnxruntime_cxx_api.h>
#include <vector>
class Model {{
 public:
  {methods}
 private:
  Ort::Value wrap(std::vector<float>& data) {{
    return Ort::Value::CreateTensor<float>(info_, data.data(), 4, shape_, 1);
  }}
  void run(const Ort::Value& input) {{ session_.Run(Ort::RunOptions{{}}, names_, &input, 1, names_, 1); }}
  Ort::Session session_{{nullptr}};
  Ort::MemoryInfo info_{{nullptr}};
  const int64_t shape_[1] = {{4}};
  const char* names_[1] = {{"x"}};
  std::vector<float> samples_;
  Ort::Value input_{{nullptr}};
  {members}
}};
"""
FAULTY_METHODS = [
    "void bind() { input_ = wrap(samples_); }",
    "void replace() { samples_ = std::vector<float>(8); }",
    "void infer() { run(input_); }",
]


def make_large_class(methods, index):
    """Return a class that has `methods` at `index` among correct ones, each of which leaves its own borrow."""
    others = [f"void step{n}() {{ input{n}_ = wrap(samples{n}_); run(input{n}_); }}" for n in range(METHOD_COUNT)]
    members = (f"std::vector<float> samples{n}_; Ort::Value input{n}_{{nullptr}};" for n in range(METHOD_COUNT))
    all_methods = [*others[:index], *methods, *others[index:]]
    return {"main.cpp": CLASS_TEMPLATE.format(methods="\n".join(all_methods), members="\n".join(members))}


def find_rules(files, root):
    case = Case("case", files)
    report = check_cases([case], root)
    assert not report.failures
    return [finding.rule for finding in get_case_findings(case, report)]


@pytest.mark.parametrize("index", [METHOD_COUNT // 2, METHOD_COUNT])
def test_large_class_keeps_a_bug_of_three_calls(index, tmp_path):
    assert find_rules(make_large_class(FAULTY_METHODS, index), tmp_path) == ["dangling-buffer"]


def test_large_correct_class_has_no_finding(tmp_path):
    assert find_rules(make_large_class(FAULTY_METHODS[::2], METHOD_COUNT), tmp_path) == []


VALUES_MEMBER = "std::vector<Ort::Value> values_;"
ALLOCATOR_MEMBER = "Ort::Allocator device_allocator_{nullptr};"
CONDITIONAL_SOURCE = """
#include "model.h"
Model::Model(const Ort::Session& session, const Ort::MemoryInfo& info) {
#ifdef USE_DEVICE
  device_allocator_ = Ort::Allocator(session, info);
  allocator_ = device_allocator_;
#endif
}
void Model::add(const int64_t* shape) { values_.push_back(Ort::Value::CreateTensor<float>(allocator_, shape, 1)); }
"""


@pytest.mark.parametrize(
    ("members", "expected"),
    [(VALUES_MEMBER + ALLOCATOR_MEMBER, ["member-order"]), (ALLOCATOR_MEMBER + VALUES_MEMBER, [])],
)
def test_class_is_analysed_in_each_configuration_of_its_methods(members, expected, tmp_path):
    header = f"""
#include <onnxruntime_cxx_api.h>
#include <vector>
class Model {{
 public:
  Model(const Ort::Session& session, const Ort::MemoryInfo& info);
  void add(const int64_t* shape);
 private:
  OrtAllocator* allocator_ = Ort::AllocatorWithDefaultOptions();
  {members}
}};
"""
    assert find_rules({"model.h": header, "model.cpp": CONDITIONAL_SOURCE}, tmp_path) == expected


STRUCT_FILES = {
    "stages.h": """
#include <onnxruntime_c_api.h>
#include <stdlib.h>
extern const OrtApi* api;
typedef struct { OrtRunOptions *first, *second; } Stages;
""",
    "open.c": """
#include "stages.h"
Stages* open_stages(void) {
  Stages* stages = calloc(1, sizeof *stages);
  if (api->CreateRunOptions(&stages->first) || api->CreateRunOptions(&stages->second)) abort();
  return stages;
}
""",
    "close.c": """
#include "stages.h"
void close_stages(Stages* stages) { api->ReleaseRunOptions(stages->first); RELEASE_SECOND; free(stages); }
""",
}
GLOBAL_FILES = {
    "stages.h": """
#include <onnxruntime_c_api.h>
#include <stdlib.h>
extern const OrtApi* api;
extern OrtRunOptions *first, *second;
""",
    "open.c": """
#include "stages.h"
OrtRunOptions *first, *second;
void start(void) { if (api->CreateRunOptions(&first) || api->CreateRunOptions(&second)) abort(); }
""",
    "close.c": """
#include "stages.h"
void stop(void) { api->ReleaseRunOptions(first); RELEASE_SECOND; }
""",
}


@pytest.mark.parametrize("releases_second", [False, True])
@pytest.mark.parametrize(
    ("files", "second"), [(STRUCT_FILES, "stages->second"), (GLOBAL_FILES, "second")], ids=["struct", "globals"]
)
def test_teardown_function_in_another_file(files, second, releases_second, tmp_path):
    release = f"api->ReleaseRunOptions({second})" if releases_second else ""
    files = {name: text.replace("RELEASE_SECOND", release) for name, text in files.items()}
    assert find_rules(files, tmp_path) == ([] if releases_second else ["handle-leak"])
