"""A user's model file for a library whose headers are not installed."""

import pytest
from click.testing import CliRunner
from projects import write_files

import ortlint
from ortlint.cli.doctor import doctor

MODEL = """
[types]
"img::Image" = { holds = "owns", layout = "sequence", noun = "image" }
"img::Frame" = { holds = "shares", field = "data" }
Blob = { holds = "owns", layout = "sequence" }

[calls]
"img::Image::Image" = []
"{img::Image::pixels,Blob::pixels,Blob::bytes}" = "result points this"
"img::Image::grow" = "grow this"
"img::Frame::Frame(pointer, ...)" = "result borrows arg0"
"img::Frame::wrap" = "result borrows arg0"
"img::Frame::crop" = "result shares this"
as_tensor = ["result creates OrtValue", "result.tensor.data borrows arg0 role=buffer"]
pool_alloc = "allocate result with=pool_free"
pool_free = "free arg0 with=pool_free"
"""
PRELUDE = """
#include <onnxruntime_cxx_api.h>
#include <img/image.h>
#include <vector>
void run(const Ort::Value&);
template <class T> Ort::Value over(T* data) {
  const int64_t shape[] = {4};
  auto cpu = Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeDefault);
  return Ort::Value::CreateTensor<T>(cpu, data, 4, shape, 1);
}
"""
FAULTY = {
    "local": "Ort::Value f() { img::Image a(2, 2); a.blur(img::kSoft); return over(a.pixels()); }",
    "grown": "void f() { img::Image a{2, 2}; auto* p = a.pixels(); auto t = over(p); a.grow(4, 4); run(t); }",
    "bytes": "Ort::Value f() { Blob<char> a(4); uint8_t* p = a.bytes(); return over(p); }",
    "explicit_type": "Ort::Value f() { Blob<int> a(4); return over(a.pixels<int>()); }",
    "field": "Ort::Value f() { img::Frame a(2, 2); return over(a.data); }",
    "using": "using namespace img; Ort::Value f() { Image a(2, 2); return over(a.pixels()); }",
    "enclosed": "namespace img { Ort::Value f() { Image a(2, 2); return over(a.pixels()); } }",
    "wrapper": "Ort::Value f() { std::vector<float> v(4); return as_tensor(v.data(), 4); }",
    "pool": "Ort::Value f() { float* p = (float*)pool_alloc(4); auto t = over(p); pool_free(p); return t; }",
    "header": '#include "holder.h"\nOrt::Value f() { Holder holder; return over(holder.image.pixels()); }',
}
VIEWS = {
    "constructor": "img::Frame f(Ort::Value t) { return img::Frame(t.GetTensorMutableData<float>(), 4).crop(1); }",
    "static": "img::Frame f(Ort::Value t) { return img::Frame::wrap(t.GetTensorMutableData<float>()); }",
}
CORRECT = {
    "parameter": "Ort::Value f(img::Image& a) { a.grow(4, 4); return as_tensor(a.pixels(), 4); }",
    "moved": "auto f(img::Image& b) { img::Image a(2, 2); auto t = over(a.pixels()); b = std::move(a); return t; }",
    "shared": "Ort::Value f(img::Frame& b) { img::Frame a(2, 2); b = a; return over(a.data); }",
    "copied": "img::Frame f(Ort::Value t) { return img::Frame(t.GetTensorMutableData<float>(), 4).clone(); }",
}
C_SOURCE = """
#include <onnxruntime_c_api.h>
#include <pool.h>
OrtValue* f(const OrtApi* api, const OrtMemoryInfo* cpu, const int64_t* shape) {
  float* data = pool_alloc(16);
  OrtValue* tensor = NULL;
  api->ReleaseStatus(api->CreateTensorWithDataAsOrtValue(cpu, data, 16, shape, 1, 1, &tensor));
  pool_free(data);
  return tensor;
}
"""
FILES = {f"{name}.cpp": PRELUDE + code for name, code in (FAULTY | VIEWS | CORRECT).items()} | {
    "pool_c.c": C_SOURCE,
    "holder.h": "#pragma once\n#include <img/image.h>\nstruct Holder { img::Image image{2, 2}; };\n",
}


def check_with_model(root, model):
    write_files(root, {"mine.toml": model, "ortlint.toml": 'models = ["mine.toml"]'})
    return ortlint.check([root], jobs=1)


def test_model_applies_without_headers(tmp_path):
    write_files(tmp_path, FILES)
    report = check_with_model(tmp_path, MODEL)
    assert {finding.loc.file: finding.rule for finding in report.findings} == {
        **{f"{name}.cpp": "dangling-buffer" for name in FAULTY},
        **{f"{name}.cpp": "dangling-view" for name in VIEWS},
        "pool_c.c": "dangling-buffer",
    }
    assert not report.failures
    # `over` is not instantiated in every file.
    assert not [gap for scope in report.scopes for gap in scope.gaps if gap.loc.line > PRELUDE.count("\n")]


@pytest.mark.parametrize("models", [("", MODEL), (MODEL, "")], ids=["added", "removed"])
def test_changed_model_invalidates_cached_parse(tmp_path, models):
    write_files(tmp_path, {"main.cpp": PRELUDE + FAULTY["field"].replace("a.data", "(float*)a.data")})
    assert [bool(check_with_model(tmp_path, model).findings) for model in models] == list(map(bool, models))


def run_doctor(root, monkeypatch):
    """Return the lines of each section, by title."""
    monkeypatch.chdir(root)
    output = CliRunner().invoke(doctor, ["-j1"], catch_exceptions=False).output
    return {lines[0]: lines[1:] for lines in map(str.splitlines, output.split("\n\n"))}


def test_doctor_names_unmatched_entries(tmp_path, monkeypatch):
    model = """
    types = { "img::{Image,Mask}" = { holds = "owns" }, "img::Imag" = { holds = "owns" } }
    calls = { "img::Image::pixels" = "result points this", "img::Image::pixel" = [], "img::*" = [], "gfx::*" = [] }
    """
    write_files(tmp_path, {"main.cpp": PRELUDE + FAULTY["local"]})
    check_with_model(tmp_path, model)
    assert run_doctor(tmp_path, monkeypatch)["Model entries that match nothing in the analysed code"] == [
        '  mine.toml: types."img::Imag"',
        '  mine.toml: calls."img::Image::pixel"',
        '  mine.toml: calls."gfx::*"',
    ]


@pytest.mark.parametrize("is_installed", [False, True])
def test_suggested_model_enables_finding(tmp_path, monkeypatch, is_installed):
    code = """Ort::Value f(const OrtMemoryInfo* cpu, const int64_t* shape) {
      my_lib::gfx::Image image(2, 2);
      float* data = image.pixels();
      image.blur();
      return Ort::Value::CreateTensor<float>(cpu, data, image.area(), shape, 1);
    }"""
    header = "namespace my_lib::gfx { struct Image { Image(int, int); float* pixels(); void blur(); int area(); }; }"
    root = tmp_path / "project"
    write_files(tmp_path, {"project/main.cpp": PRELUDE + code, "include/img/image.h": header})
    settings = f'flags = ["-isystem{tmp_path}/include"]\n' if is_installed else ""
    write_files(root, {"ortlint.toml": settings})
    model = "\n".join(run_doctor(root, monkeypatch)["Suggested model"])
    write_files(root, {"mine.toml": model, "ortlint.toml": settings + 'models = ["mine.toml"]'})
    assert [finding.rule for finding in ortlint.check([root], jobs=1).findings] == ["dangling-buffer"]
