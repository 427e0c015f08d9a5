"""A file is parsed for its definitions only if a call can need them."""

import pytest
from planning import BORROW, PADDING, PARAMETERS, RUN, STD, check, list_parsed_files, make_borrower
from projects import ORT, write_files

PLUGINS = {
    "ortlint.toml": "",
    "plugin.h": STD + "struct Plugin {\n  void start() { prepare(pixels); }\n"
    "  virtual void prepare(std::vector<float>&) = 0;\n  std::vector<float> pixels;\n};",
    "net.h": '#include "plugin.h"\nstruct Net : Plugin { void prepare(std::vector<float>&) override; };',
    "net.cpp": '#include "net.h"\nvoid Net::prepare(std::vector<float>& pixels) { pixels = std::vector<float>(9); }',
    "viewer.cpp": '#include "plugin.h"\nstruct Viewer : Plugin { void prepare(std::vector<float>&) override {} };',
}
SETTINGS = {
    "ortlint.toml": "",
    "frame.h": STD + "struct Frame { std::vector<float> pixels; int count; };\nFrame* get_frame();",
    "frame.cpp": '#include "frame.h"\nFrame* get_frame() { Frame frame; return &frame; }',
}


@pytest.mark.parametrize("call", ["net.start();", "static_cast<Plugin&>(net).prepare(net.pixels);"])
def test_virtual_call_on_known_class_imports_only_its_overrider(tmp_path, cache_dir, call):
    before = "Net net; net.pixels.resize(4);"
    write_files(tmp_path, PLUGINS | {"a.cpp": make_borrower("net.h", before, "net.pixels.data()", call)})
    assert [finding.rule for finding in check(tmp_path)] == ["dangling-buffer"]
    assert list_parsed_files(tmp_path) == ["a.cpp", "net.cpp"]


def test_virtual_call_on_unknown_class_imports_each_overrider(tmp_path, cache_dir):
    body = f"auto tensor = {BORROW.format('plugin.pixels.data()')}; plugin.start(); {RUN}"
    source = f'{ORT}#include "plugin.h"\nvoid infer({PARAMETERS}, Plugin& plugin) {{ {body} }}'
    assert list_parsed_files(write_files(tmp_path, PLUGINS | {"a.cpp": source})) == ["a.cpp", "net.cpp", "viewer.cpp"]


def test_getter_of_plain_class_is_not_imported(tmp_path, cache_dir):
    before = "std::vector<float> pixels(get_frame()->count);"
    write_files(tmp_path, SETTINGS | {"a.cpp": make_borrower("frame.h", before, "pixels.data()", "")})
    assert list_parsed_files(tmp_path) == ["a.cpp"]


def test_getter_of_plain_class_is_imported_if_its_storage_is_lent(tmp_path, cache_dir):
    write_files(tmp_path, SETTINGS | {"a.cpp": make_borrower("frame.h", "", "get_frame()->pixels.data()", "")})
    assert list_parsed_files(tmp_path) == ["a.cpp", "frame.cpp"]
    assert check(tmp_path) == check(tmp_path, is_exhaustive=True)


@pytest.mark.parametrize(
    ("statement", "is_parsed"),
    [("", False), ("get_api()->ReleaseValue(value);", True), ("get_api()->GetValue(value, 0, nullptr, &value);", True)],
)
def test_dependent_that_only_passes_handles_on_is_not_parsed(tmp_path, cache_dir, statement, is_parsed):
    files = {
        "ortlint.toml": "",
        "log.h": "#include <onnxruntime_c_api.h>\nint get_level();\nconst OrtApi* get_api();",
        "log.c": '#include "log.h"\nint get_level() { return 1; }',
        "user.c": f'#include "log.h"\nint pass(OrtValue* value) {{ {statement} return get_level(); }}',
    }
    assert ("user.c" in list_parsed_files(write_files(tmp_path, files | PADDING), "log.c", "log.h")) == is_parsed


@pytest.mark.parametrize(
    ("declaration", "body", "initializer", "statement"),
    [
        ("Frame* pick(Frames& frames)", "return &frames[0];", ", frame(pick(frames))", ""),
        ("Frame* pick(Frames& frames)", "return &frames[0];", "", "frame = pick(frames);"),
        ("void pick(Frames& frames, Frame** out)", "*out = &frames[0];", "", "pick(frames, &frame);"),
    ],
)
def test_getter_is_imported_if_a_member_gets_its_result(tmp_path, cache_dir, declaration, body, initializer, statement):
    lend = f"{statement} auto tensor = {BORROW.format('frame->pixels')}; frames = Frames(); {RUN}"
    stream = f"Frames frames; Frame* frame; Stream({PARAMETERS}) : frames(2){initializer} {{ {lend} }}"
    files = {
        "frame.h": f"{STD}struct Frame {{ float pixels[4]; }};\nusing Frames = std::vector<Frame>;\n{declaration};",
        "frame.cpp": f'#include "frame.h"\n{declaration} {{ {body} }}',
        "a.cpp": f'{ORT}#include "frame.h"\nstruct Stream {{ {stream} }};',
    }
    assert [finding.rule for finding in check(write_files(tmp_path, files | {"ortlint.toml": ""}))] == [
        "dangling-buffer"
    ]


def test_override_in_subclass_makes_a_method_of_an_intermediate_class_reach_ort(tmp_path, cache_dir):
    files = {
        "stage.h": STD
        + "struct Stage { void submit(float* pixels) { infer(pixels); } virtual void infer(float*) = 0; };\n"
        "struct Camera : Stage { void capture(); };",
        "camera.cpp": '#include "stage.h"\n'
        "void Camera::capture() { float* pixels = std::vector<float>(4).data(); submit(pixels); }",
        "net.cpp": f'{ORT}#include "stage.h"\nextern Ort::Session session;\nextern Ort::MemoryInfo cpu;\n'
        f"struct Net : Camera {{ void infer(float* pixels) override {{\n"
        f"  auto tensor = {BORROW.format('pixels')}; {RUN}\n}} }};",
    }
    write_files(tmp_path, files | {"ortlint.toml": ""})
    assert [finding.loc.file for finding in check(tmp_path)] == ["camera.cpp"]
