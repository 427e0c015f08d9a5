"""The bound on the overrides of a virtual call, and tasks that a model or a missing body describes."""

import pytest

import ortlint
from ortlint.analysis.limits import MAX_OVERRIDE_COUNT

PRELUDE = """\
#include <onnxruntime_cxx_api.h>
#include <thread>
#include <vector>
static const int64_t kShape[] = {4};
"""
CREATE_INPUT = """\
  std::vector<float> values(4);
  auto input = Ort::Value::CreateTensor<float>(cpu, values.data(), 4, kShape, 1);
"""


def check_source(directory, source, **settings):
    (directory / "main.cpp").write_text(PRELUDE + source)
    return ortlint.check(directory, settings=ortlint.Settings(root=directory, **settings), jobs=1)


@pytest.mark.parametrize("override_count", [MAX_OVERRIDE_COUNT, MAX_OVERRIDE_COUNT + 1])
def test_overrides_are_followed_or_leave_a_gap(tmp_path, override_count):
    bodies = [*["values[0] = 1;"] * (override_count - 1), "values.push_back(0);"]
    source = "struct Filter { virtual void apply(std::vector<float>& values) = 0; };\n"
    for index, body in enumerate(bodies):
        source += f"struct Filter{index} : Filter {{ void apply(std::vector<float>& values) {{ {body} }} }};\n"
    source += f"float read(const OrtMemoryInfo* cpu, Filter& filter) {{\n{CREATE_INPUT}"
    source += "  filter.apply(values);\n  return *input.GetTensorData<float>();\n}\n"
    report = check_source(tmp_path, source)
    is_followed = override_count <= MAX_OVERRIDE_COUNT
    assert [finding.rule for finding in report.findings] == ["dangling-buffer"] * is_followed
    assert any("overrides of `Filter::apply`" in gap.reason for gap in report.gaps) != is_followed


def test_thread_without_a_body_borrows_the_buffers_of_its_tensors(tmp_path):
    source = f"void infer(Ort::Value input);\nvoid start(const OrtMemoryInfo* cpu) {{\n{CREATE_INPUT}"
    report = check_source(tmp_path, source + "  std::thread(infer, std::move(input)).detach();\n}\n")
    assert [finding.rule for finding in report.findings] == ["dangling-buffer"]


@pytest.mark.parametrize(("wait", "rules"), [("", ["dangling-dependency"]), ("pool.drain();", [])])
def test_model_describes_a_library_pool(tmp_path, wait, rules):
    model = tmp_path / "pool.toml"
    model.write_text('[calls]\n"lib::Pool::post" = "pending spawns args"\n"lib::Pool::drain" = "await unknown"\n')
    source = "namespace lib { struct Pool { template <class F> void post(F task); void drain(); }; }\n"
    source += f"void start(const OrtMemoryInfo* cpu, lib::Pool& pool) {{\n{CREATE_INPUT}"
    source += f"  pool.post([&] {{ input.GetTensorData<float>(); }});\n  {wait}\n}}\n"
    report = check_source(tmp_path, source, models=(model,))
    assert [finding.rule for finding in report.findings] == rules
