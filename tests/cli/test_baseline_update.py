"""`--update-baseline` drops an entry only if the run analysed its code."""

import json

import pytest

INCLUDES = "#include <onnxruntime_cxx_api.h>\n#include <vector>\n"
CORRECT_FUNCTION = "size_t count_inputs(Ort::Session& session) { return session.GetInputCount(); }\n"
SIGNATURE = "Ort::Value make_tensor(const Ort::MemoryInfo& cpu) {\n"
BODY = """\
  const int64_t dims[] = {4};
  std::vector<float> pixels(4);
  auto tensor = Ort::Value::CreateTensor<float>(cpu, pixels.data(), 4, dims, 1);
  return tensor;
"""
BUG = SIGNATURE + BODY + "}\n"
FIXED = BUG.replace("std::vector", "static std::vector")
CONDITIONAL_BUG = f"#ifdef USE_CUDA\n{BUG}#endif\n"


@pytest.fixture
def update_baseline(checkout, check):
    """Writes `code` to a.cpp, updates the baseline, and returns the scopes of its entries."""

    def update(code, *arguments):
        checkout.write("a.cpp", INCLUDES + CORRECT_FUNCTION + code)
        check("-j1", "--update-baseline", *arguments)
        entries = json.loads((checkout.root / "ortlint-baseline.json").read_text())["findings"]
        return [entry["scope"] for entry in entries]

    checkout.write(
        "compile_commands.json",
        json.dumps([{"directory": str(checkout.root), "file": "a.cpp", "command": "c++ -c a.cpp"}]),
    )
    assert update(BUG) == ["make_tensor"]
    return update


@pytest.mark.parametrize(
    "code",
    [
        pytest.param("void draft() { if (1) {\n}\n" + BUG, id="gap"),
        pytest.param(CONDITIONAL_BUG, id="disabled function"),
        pytest.param(f"#ifdef USE_CUDA\n{BUG}#else\n{FIXED}#endif\n", id="disabled definition"),
        pytest.param(f"{SIGNATURE}#if USE_CUDA\n{BODY}#endif\nreturn Ort::Value(nullptr);\n}}\n", id="disabled body"),
        pytest.param(BUG.replace("  std::", "#ifndef USE_CUDA\nstatic\n#else\n;\n#endif\nstd::"), id="disabled cause"),
        pytest.param(BUG + "//" + "x" * 2**23, id="refused file"),
    ],
)
def test_keeps_entry_of_skipped_code(update_baseline, code):
    assert update_baseline(code) == ["make_tensor"]


@pytest.mark.parametrize(
    ("path", "text"), [("ortlint.toml", 'exclude = ["a.cpp"]\n'), (".gitignore", "a.cpp\n")], ids=["exclude", "ignore"]
)
def test_keeps_entry_of_skipped_file(checkout, update_baseline, path, text):
    checkout.write(path, text)
    assert update_baseline(BUG) == ["make_tensor"]


def test_copy_in_another_file_does_not_consume_entry_of_skipped_code(checkout, update_baseline):
    checkout.write("b.cpp", INCLUDES + BUG)
    assert update_baseline(CONDITIONAL_BUG) == ["make_tensor", "make_tensor"]


@pytest.mark.parametrize(
    ("code", "expected_scopes"),
    [
        pytest.param(FIXED, [], id="fixed"),
        pytest.param("", [], id="deleted"),
        pytest.param(f"#ifndef USE_CUDA\n{FIXED}#endif\n", [], id="fixed in active branch"),
        pytest.param(f"#ifdef USE_CUDA\nint device;\n#endif\n{FIXED}", [], id="fixed after inactive branch"),
        pytest.param(BUG.replace("make_tensor", "build_input"), ["build_input"], id="renamed"),
    ],
)
def test_drops_entry_of_analysed_code(update_baseline, code, expected_scopes):
    assert update_baseline(code) == expected_scopes


def test_keeps_entry_outside_sparse_checkout(checkout, update_baseline):
    checkout.write("gpu/b.cpp", INCLUDES + BUG.replace("make_tensor", "make_gpu_tensor"))
    assert update_baseline("") == ["make_gpu_tensor"]
    checkout.commit()
    checkout.run_git("sparse-checkout", "set", "cpu")
    assert not (checkout.root / "gpu").exists()
    assert update_baseline("") == ["make_gpu_tensor"]
