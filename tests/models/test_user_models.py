"""User-defined model files and `lifetimebound` attributes."""

import re
from pathlib import Path

import pytest
from projects import write_files

import ortlint
from ortlint.errors import OrtlintError
from ortlint.models import load_models
from ortlint.models.loader import BUILT_IN_DIRECTORY, expand_braces

PAGE = (Path(__file__).parents[2] / "docs" / "models.md").read_text()
DOCUMENTED_MODEL = re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL)[1]

PRELUDE = """
#include <onnxruntime_cxx_api.h>
#include <vector>
namespace img { class Image { public: Image(int, int); ~Image(); float* pixels(); void grow(int, int); }; }
float* pool_alloc(size_t);
void pool_free(float*);
Ort::Value as_tensor(float* data, size_t count);
void run(const Ort::Value&);
inline Ort::Value over(float* data) {
  const int64_t shape[] = {4};
  auto cpu = Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeDefault);
  return Ort::Value::CreateTensor<float>(cpu, data, 4, shape, 1);
}
"""


def find_violated_rules(root, code, model=""):
    write_files(root, {"main.cpp": PRELUDE + code, "mine.toml": model, "ortlint.toml": 'models = ["mine.toml"]'})
    report = ortlint.check([root], jobs=1)
    assert not report.failures
    assert not (model and report.gaps)
    return [finding.rule for finding in report.findings]


@pytest.mark.parametrize(
    ("code", "rule"),
    [
        ("Ort::Value f() { img::Image image(2, 2); return over(image.pixels()); }", "dangling-buffer"),
        ("void f() { img::Image a(2, 2); auto t = over(a.pixels()); a.grow(4, 4); run(t); }", "dangling-buffer"),
        ("Ort::Value f() { std::vector<float> v(4); return as_tensor(v.data(), 4); }", "dangling-buffer"),
        ("Ort::Value f() { float* p = pool_alloc(4); auto t = over(p); pool_free(p); return t; }", "dangling-buffer"),
        ("void f() { run(over(pool_alloc(4))); }", "buffer-leak"),
    ],
)
def test_documented_model_enables_findings(tmp_path, code, rule):
    assert find_violated_rules(tmp_path, code) == []
    assert find_violated_rules(tmp_path, code, DOCUMENTED_MODEL) == [rule]


def test_documented_model_has_no_false_positives(tmp_path):
    code = "Ort::Value f(img::Image& image) { image.grow(4, 4); return as_tensor(image.pixels(), 4); }"
    assert find_violated_rules(tmp_path, code, DOCUMENTED_MODEL) == []


@pytest.mark.parametrize(
    "code",
    [
        "float* first(std::vector<float>& v BOUND); Ort::Value f() { std::vector<float> v(4); return over(first(v)); }",
        "Ort::Value wrap(std::vector<float>& v BOUND); Ort::Value f() { std::vector<float> v(4); return wrap(v); }",
        "Ort::Value wrap(float* p BOUND); Ort::Value f() { std::vector<float> v(4); return wrap(v.data()); }",
        "struct Blob { float* data() BOUND; }; Ort::Value f() { Blob blob; return over(blob.data()); }",
    ],
)
def test_lifetimebound_is_honoured(tmp_path, code):
    assert find_violated_rules(tmp_path, code.replace("BOUND", "")) == []
    assert find_violated_rules(tmp_path, code.replace("BOUND", "[[clang::lifetimebound]]")) == ["dangling-buffer"]


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ('[calls]\nf = "result steals arg0"', 'calls."f": `result steals arg0` is not an effect'),
        ('[calls]\nf = "result borrows first"', 'calls."f": `first` is not an operand'),
        ('[calls]\nf = "result borrows arg0 role=bufer"', 'calls."f": `bufer` is not one of buffer'),
        ('[calls]\nf = "result creates Thing"', 'calls."f": `Thing` is not in any [objects] table'),
        ("[calls]\nf = 3", 'calls."f": Expected `array`'),
        ('[calls]\n"f(" = []', 'calls."f(": expected a qualified name'),
        ('[types]\nImage = { holds = "keeps" }', "types.\"Image\": Invalid enum value 'keeps'"),
        ('[types]\nImage = { holds = "owns", shape = 1 }', 'types."Image": Object contains unknown field `shape`'),
        ("[call]", "unknown field `call`"),
        ("[calls", "line 1"),
        ("format = 2", "reads model format 1, not 2"),
    ],
)
def test_invalid_model_error_includes_path_and_key(tmp_path, text, expected_message):
    path = write_files(tmp_path, {"mine.toml": text + "\n"}) / "mine.toml"
    with pytest.raises(OrtlintError) as raised:
        load_models([path])
    assert str(raised.value).startswith(str(path))
    assert expected_message in str(raised.value)


def test_missing_model_error_includes_path(tmp_path):
    with pytest.raises(OrtlintError, match=r"cannot read the model file .*gone\.toml"):
        load_models([tmp_path / "gone.toml"])


def test_built_in_models_pass_user_model_validation():
    assert load_models(sorted(BUILT_IN_DIRECTORY.glob("*.toml"))).types == load_models().types


def test_brace_expansion():
    assert expand_braces("a{b,c}::{d,}") == ["ab::d", "ab::", "ac::d", "ac::"]
