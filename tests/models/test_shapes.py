"""The `shape=` option in a user's model file."""

import pytest

import ortlint
from ortlint.models.effects import parse_effect

MODEL = """
[types]
Image = { holds = "owns", layout = "sequence" }

[calls]
"Image::Image" = "annotate result shape=arg0,arg1"
"Image::pixels" = "result points this"
"Image::transpose" = "this renews this shape=_1,_0"
"""
SOURCE = """
#include <onnxruntime_cxx_api.h>
struct Image { Image(int, int); float* pixels(); void transpose(); };
float read_pixel(const Ort::MemoryInfo& memory_info, const int64_t* shape) {
  Image image(4, COLUMN_COUNT);
  auto tensor = Ort::Value::CreateTensor<float>(memory_info, image.pixels(), 4, shape, 1);
  image.transpose();
  return tensor.GetTensorData<float>()[0];
}
"""


@pytest.mark.parametrize(("column_count", "expected_rules"), [(4, []), (8, ["dangling-buffer"])])
def test_storage_is_freed_only_if_shape_changes(column_count, expected_rules, tmp_path):
    (tmp_path / "image.toml").write_text(MODEL)
    (tmp_path / "main.cpp").write_text(SOURCE.replace("COLUMN_COUNT", str(column_count)))
    settings = ortlint.Settings(root=tmp_path, models=(tmp_path / "image.toml",))
    report = ortlint.check([tmp_path], settings=settings, jobs=1)
    assert [finding.rule for finding in report.findings] == expected_rules
    assert not report.failures


@pytest.mark.parametrize(
    ("shape", "message"),
    [("", "not an operand"), ("arg0+", "not an operand"), ("rows", "not an operand"), ("_2,_", "out of range")],
)
def test_invalid_shape_is_rejected(shape, message):
    with pytest.raises(ValueError, match=message):
        parse_effect(f"annotate this shape={shape}")
