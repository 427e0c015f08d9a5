"""`--fix` in code with gaps, and where a finding masks another site."""

import pytest

import ortlint
from ortlint.fix import plan_fixes

MASKED_GAP = """\
#include <onnxruntime_cxx_api.h>
void log_name(char* name);
void print_name(const OrtApi* api, OrtSession* session, OrtAllocator* allocator) {
  char* name = nullptr;
  api->SessionGetInputName(session, 0, allocator, &name);
  log_name(name);
}
"""
SEVERAL_VIEWS = """\
#include <onnxruntime_cxx_api.h>
#include <opencv2/core.hpp>
void split(Ort::Session& session, const Ort::Value& input, const char** names, cv::Mat& a, cv::Mat& b, cv::Mat& c) {
  auto outputs = session.Run(Ort::RunOptions{}, names, &input, 1, names, 1);
  float* data = outputs[0].GetTensorMutableData<float>();
  a = cv::Mat(1, 3, CV_32FC1, data);
  b = cv::Mat(1, 3, CV_32FC1, data + 3);
  c = cv::Mat(1, 3, CV_32FC1, data + 6);
}
"""


@pytest.fixture
def fix_source(tmp_path):
    def fix_text(text):
        (tmp_path / "a.cpp").write_text(text)
        with ortlint.Checker(ortlint.Settings(root=tmp_path), jobs=1) as checker:
            report = checker.check(tmp_path)
            plan = plan_fixes(
                report, lambda overlays: checker.check(tmp_path, overlays=overlays), checker.find_new_compile_errors
            )
        return report, plan.remaining

    return fix_text


def test_gap_that_the_finding_masked_does_not_reject_its_fix(fix_source):
    before, after = fix_source(MASKED_GAP)
    assert (len(before.findings), len(before.gaps), len(before.masked_gaps)) == (1, 0, 1)
    assert (len(after.findings), len(after.gaps), len(after.masked_gaps)) == (0, 1, 0)


def test_each_site_of_a_merged_finding_is_fixed(fix_source):
    before, after = fix_source(SEVERAL_VIEWS)
    assert [len(finding.sites) for finding in before.findings] == [3]
    assert after.findings == ()


def test_gap_names_the_caller_that_exceeds_a_limit(tmp_path):
    (tmp_path / "wrap.h").write_text("""#include <onnxruntime_cxx_api.h>
    inline Ort::Value wrap(float* data, const OrtMemoryInfo* cpu, const int64_t* shape) {
      return Ort::Value::CreateTensor<float>(cpu, data, 4, shape, 1);
    }""")
    calls = "".join(f"void use{depth + 1}(Ort::Value& value) {{ use{depth}(value); }}\n" for depth in range(100))
    (tmp_path / "a.cpp").write_text(f"""#include "wrap.h"
    void use0(Ort::Value& value) {{ value.GetTensorMutableData<float>()[0] = 1; }}
    {calls}
    void run(const OrtMemoryInfo* cpu, const int64_t* shape) {{
      std::vector<float> data(4);
      Ort::Value value = wrap(data.data(), cpu, shape);
      use100(value);
    }}""")
    gaps = ortlint.check(tmp_path, settings=ortlint.Settings(root=tmp_path), jobs=1).gaps
    assert [gap.oversized_function for gap in gaps if gap.oversized_function] == ["run"]
