"""What a bound gives up is a gap, and what it keeps is not."""

import pytest

import ortlint
from benchmarks.cases import Case, check_cases
from ortlint.analysis import limits
from ortlint.analysis.driver import analyze_files
from ortlint.analysis.program.linker import Program
from ortlint.models import load_models


@pytest.mark.parametrize(("depth", "is_found"), [(limits.MAX_CALL_DEPTH - 1, True), (limits.MAX_CALL_DEPTH + 1, False)])
def test_bug_under_deep_calls_is_a_finding_or_a_gap(depth, is_found, tmp_path):
    levels = (f"void use{it}(Ort::Value& value) {{ use{it - 1}(value); }}" for it in range(1, depth))
    source = f"""
    #include <onnxruntime_cxx_api.h>
    #include <vector>
    void use0(Ort::Value& value) {{ *value.GetTensorMutableData<float>() = 0; }}
    {"\n".join(levels)}
    void infer(const Ort::MemoryInfo& cpu, const int64_t* shape) {{
      auto value = Ort::Value::CreateTensor<float>(cpu, std::vector<float>(4).data(), 4, shape, 1);
      use{depth - 1}(value);
    }}
    """
    report = check_cases([Case("deep", {"main.cpp": source})], tmp_path)
    assert [finding.rule for finding in report.findings] == ["dangling-buffer"] * is_found
    assert is_found or any("call depth" in gap.reason for gap in report.gaps)


RECURSIVE_METHOD = """
#include <onnxruntime_cxx_api.h>
#include <vector>
struct Model {
  std::vector<float> data = std::vector<float>(4);
  Ort::Value input{nullptr}, other{nullptr};
  void visit(int depth) {
    other = Ort::Value{nullptr};
    STATEMENT;
    if (depth) visit(depth - 1);
  }
};
float infer(const Ort::MemoryInfo& cpu, const int64_t* shape) {
  Model model;
  {
    std::vector<float> local(4);
    model.input = Ort::Value::CreateTensor<float>(cpu, BUFFER.data(), 4, shape, 1);
    model.visit(1);
  }
  return *model.input.GetTensorData<float>();
}
"""


@pytest.mark.parametrize(
    ("buffer", "statement", "rules", "has_gap"),
    [
        ("local", "", ["dangling-buffer"], False),
        ("local", "input.IsTensor()", [], True),
        ("model.data", "", [], False),
        ("model.data", "data.at(0) = 1", [], True),
    ],
)
def test_call_past_a_bound_keeps_the_members_that_it_cannot_access(buffer, statement, rules, has_gap, tmp_path):
    source = RECURSIVE_METHOD.replace("BUFFER", buffer).replace("STATEMENT", statement)
    report = check_cases([Case("members", {"main.cpp": source})], tmp_path)
    assert [finding.rule for finding in report.findings] == rules
    assert bool(report.gaps) == has_gap


BORROWING_CLASS = """
#include <onnxruntime_cxx_api.h>
#include <vector>
class Model {
 public:
  void bind(const Ort::MemoryInfo& cpu, const int64_t* shape) {
    input = Ort::Value::CreateTensor<float>(cpu, data.data(), 4, shape, 1);
  }
  float run() { data.assign(8, 0.f); return *input.GetTensorData<float>(); }
 private:
  std::vector<float> data = std::vector<float>(4);
  Ort::Value input{nullptr};
};
"""


@pytest.mark.parametrize("is_exhausted", [False, True])
def test_omitted_call_of_a_large_method_is_a_gap(is_exhausted, tmp_path, cache_dir, monkeypatch):
    (path := tmp_path / "main.cpp").write_text(BORROWING_CLASS)
    with ortlint.Checker(ortlint.load_settings(tmp_path), jobs=1) as checker:
        units = [unit.load() for units in checker.build_debug_plan(path).units.values() for unit in units]
    monkeypatch.setattr(limits, "FULL_INLINE_BUDGET", 1)
    monkeypatch.setattr(limits, "LARGE_METHOD_STEP_BUDGET", 0 if is_exhausted else limits.LARGE_METHOD_STEP_BUDGET)
    result = analyze_files(Program(units), load_models(()), ["main.cpp"])
    causes = [loss.cause for facts in result.site_facts for loss in facts.losses]
    omissions = [cause for cause in causes if "is not called after" in cause.reason]
    assert bool(result.candidates) != is_exhausted
    assert bool(omissions) == is_exhausted
    assert all(cause.reason.startswith(f"`{cause.oversized_function}` ") for cause in omissions)
