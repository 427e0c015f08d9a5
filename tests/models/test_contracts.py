"""The `[contracts]` table of a user's model file."""

import re
from pathlib import Path

import pytest
from projects import write_files

import ortlint
from ortlint.errors import OrtlintError
from ortlint.models import load_models

PAGE = (Path(__file__).parents[2] / "docs" / "models.md").read_text()
[DOCUMENTED_MODEL] = [it for it in re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL) if "[contracts" in it]
SOURCE = """
#include <onnxruntime_cxx_api.h>
void run_all(Ort::Session*, const Ort::Value*, size_t);
Ort::Value wrap(float*, const int64_t*, size_t, const OrtMemoryInfo*);
float* gpu_alloc(size_t);
void pass_two(Ort::Session& session, Ort::Value tensor) { run_all(&session, &tensor, 2); }
void pass_one(Ort::Session& session, Ort::Value tensor) { run_all(&session, &tensor, 1); }
void pass_null(Ort::Value tensor) { run_all(nullptr, &tensor, 1); }
void wrap_short(const OrtMemoryInfo* info) { float data[2]; int64_t shape[] = {4}; wrap(data, shape, 1, info); }
void wrap_device(const int64_t* shape) {
  wrap(gpu_alloc(16), shape, 1, Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault));
}
"""


def test_documented_contracts_describe_wrappers(tmp_path):
    write_files(tmp_path, {"main.cpp": SOURCE, "mine.toml": DOCUMENTED_MODEL, "ortlint.toml": 'models = ["mine.toml"]'})
    findings = ortlint.check([tmp_path], jobs=1).findings
    assert [(finding.rule, finding.message) for finding in findings] == [
        ("count-mismatch", "`run_all` reads 2 inputs, but `&tensor` points to 1"),
        ("null-handle", "`run_all` is given a null pointer"),
        ("buffer-too-small", "shape {4} of `float` needs 16 bytes, but `data` points to 8"),
        ("wrong-memory-device", "`wrap` is given a CPU memory info, but `gpu_alloc(16)` points to CUDA memory"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[contracts]\nf = { non-null = ["argument"] }', 'contracts."f": `argument` is not an operand'),
        ("[contracts]\nf = { non-null = [0] }", 'contracts."f": Expected `str`, got `int`'),
        ("[contracts]\nf = { count = 1 }", 'contracts."f": Object contains unknown field `count`'),
        ('[contracts]\nf = { tensor = { encoding = "x" } }', 'contracts."f": `x` is not in any [encodings] table'),
        ("[element-sizes]\nhalf = 0", 'element-sizes."half": Expected `int` >= 1'),
        ("[encodings]\nx = {}", 'encodings."x": Object missing required field `types`'),
    ],
)
def test_invalid_entry_is_named(text, message, tmp_path):
    (path := tmp_path / "mine.toml").write_text(text)
    with pytest.raises(OrtlintError, match=re.escape(message)):
        load_models([path])
