"""`--diff-base` and the baseline match sites whose finding was merged or is found from another function."""

import pytest

from ortlint.report import baseline
from ortlint.report.identity import hash_statement

SOURCE = """\
#include <onnxruntime_cxx_api.h>

float sum_replaced(Ort::Value& output) {
  const float* first = output.GetTensorData<float>();
  const float* second = output.GetTensorData<float>();
  output = Ort::Value{nullptr};
  float sum = first[0];
  return sum;
}
"""


def test_diff_base_reports_only_new_site_of_known_root_cause(checkout, check):
    checkout.write("a.cpp", SOURCE)
    checkout.commit()
    checkout.write("a.cpp", SOURCE.replace("return sum;", "return sum + second[0];"))
    assert [line.split(":")[1] for line in check("--output-format=concise").stdout.splitlines()] == ["7"]
    lines = check("--output-format=concise", "--diff-base=main").stdout.splitlines()
    assert [line.split(":")[1] for line in lines] == ["8"]


@pytest.mark.parametrize(
    ("caller_body", "expected_exit_code"),
    [
        ("return 0;", 0),
        ("auto* first = output.GetTensorData<float>(); float sum = first[0]; return sum;", 1),
    ],
    ids=["unique-statement", "repeated-statement"],
)
def test_baseline_entry_recorded_from_caller(checkout, check, caller_body, expected_exit_code):
    checkout.write("a.cpp", f"{SOURCE}float call(Ort::Value& output) {{ {caller_body} }}\n")
    entry_id = hash_statement("ORT102", "wrap_sum", ["floatsum=first[0];"])
    with (checkout.root / "a.cpp").open("a") as file:
        file.write("float wrap_sum(Ort::Value& output) { return output.IsTensor() ? sum_replaced(output) : 0; }\n")
    baseline.save_baseline(
        checkout.root / "ortlint-baseline.json",
        [baseline.BaselineEntry("a.cpp", "dangling-view", "wrap_sum", entry_id)],
    )
    assert check().exit_code == expected_exit_code
