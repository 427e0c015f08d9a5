"""`ortlint check --fix` on whole programs, with the real library as the oracle."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner

from ortlint.cli import main

FIXTURES = Path(__file__).parents[2] / "fixtures"
SDK = os.environ.get("ORTLINT_TEST_SDKS", "").split(os.pathsep)[0]
OPENCV = Path("/usr/include/opencv4")
CASES = [
    "dangling-buffer/model-bytes-from-temporary.bad.cpp",
    "dangling-dependency/initializer-value-is-a-temporary.bad.cpp",
    "dangling-view/data-pointer-chained-on-run.bad.cpp",
    "member-order/initializer-list-hides-late-env.bad.cpp",
    "regressions/allocator-member-behind-an-alias.bad",
    "move-only-copy/output-vector-assigned-to-member.bad.cpp",
    "bad-free/output-data-deleted-by-caller.bad.cpp",
    "dangling-buffer/initializer-buffer-dies-after-session-built.bad.cpp",
    "dangling-buffer/loop-local-buffer-pushed-into-feeds.bad.cpp",
    "dangling-env/env-local-to-constructor.bad.cpp",
    "dangling-env/env-scoped-to-try-block.bad.cpp",
    "dangling-name/loop-local-owner-pushed-as-raw.bad.cpp",
    "dangling-view/c-error-text-after-status-release.bad.c",
    "dangling-view/mat-header-over-local-output.bad.cpp",
    "double-release/early-release-repeated-at-cleanup.bad.c",
    "buffer-leak/helper-returns-tensor-over-new-array.bad.cpp",
    "handle-leak/name-copied-but-never-freed.bad.cpp",
    "handle-leak/names-detached-from-smart-pointer.bad.cpp",
    "handle-leak/new-session-without-destructor.bad.cpp",
    "handle-leak/status-logged-but-not-released.bad.cpp",
    "handle-leak/type-info-skipped-by-early-return.bad.c",
]
# Current releases have no raw name getters.
RAW_GETTERS = "".join(
    f"#define Get{kind}Name(index, allocator) Get{kind}NameAllocated(index, allocator).release()\n"
    for kind in ("Input", "Output")
)
LEGACY_PROGRAM = """\
#include <onnxruntime_cxx_api.h>
#include <cstring>
class Signature {
 public:
  explicit Signature(Ort::Session& session) {
    input = session.GetInputName(0, allocator);
    outputs.resize(1);
    for (size_t i = 0; i < outputs.size(); ++i)
      outputs[i] = session.GetOutputName(i, allocator);
  }
  size_t get_length() const { return strlen(input) + strlen(outputs[0]); }
 private:
  Ort::AllocatorWithDefaultOptions allocator;
  const char* input = nullptr;
  std::vector<const char*> outputs;
};
size_t find_rank(const OrtApi* api, OrtSession* session, size_t count) {
  size_t rank = 0;
  for (size_t i = 0; i < count; ++i) {
    OrtTypeInfo* info = nullptr;
    const OrtTensorTypeAndShapeInfo* shape = nullptr;
    Ort::ThrowOnError(api->SessionGetInputTypeInfo(session, i, &info));
    Ort::ThrowOnError(api->CastTypeInfoToTensorInfo(info, &shape));
    api->ReleaseTypeInfo(info);
    if (shape) {
      Ort::ThrowOnError(api->GetDimensionsCount(shape, &rank));
      break;
    }
  }
  return rank;
}
int main() {
  const OrtApi* api = &Ort::GetApi();
  Ort::Env env;
  Ort::SessionOptions options;
  OrtStatus* unused = api->RegisterCustomOpsUsingFunction(options, "absent");
  if (!api->RegisterCustomOpsUsingFunction(options, "absent")) return 1;
  Ort::Session session(env, "add.onnx", options);
  Ort::AllocatorWithDefaultOptions allocator;
  std::vector<const char*> names{session.GetInputName(0, allocator)};
  const Signature signature(session);
  if (!strlen(names[0]) || !signature.get_length() || !find_rank(api, session, session.GetInputCount())) return 1;
}
"""


@pytest.fixture(scope="module")
def fixed_directories(tmp_path_factory):
    """One directory with the fixed sources of each case."""
    directories = []
    for case in (FIXTURES / name for name in CASES):
        directories.append(directory := tmp_path_factory.mktemp("fixed"))
        for path in case.iterdir() if case.is_dir() else [case]:
            shutil.copyfile(path, directory / path.name)
        result = CliRunner().invoke(main, ["check", "--fix", str(directory)])
        assert "Fixed 1 finding" in result.stderr, result.output
    directories.append(directory := tmp_path_factory.mktemp("fixed"))
    (directory / "legacy.cpp").write_text(LEGACY_PROGRAM)
    result = CliRunner().invoke(main, ["check", "--fix", str(directory)])
    assert "Fixed 6 findings" in result.stderr, result.output
    return directories


def test_fixed_programs_have_no_findings(fixed_directories):
    for directory in fixed_directories:
        result = CliRunner().invoke(main, ["check", "--strict", str(directory)])
        assert result.exit_code == 0, result.output


@pytest.mark.skipif(not (shutil.which("g++") and shutil.which("valgrind")), reason="needs g++ and valgrind")
@pytest.mark.skipif(not SDK, reason="needs real ONNX Runtime: set ORTLINT_TEST_SDKS to its install prefix")
def test_fixed_programs_pass_valgrind(fixed_directories, tmp_path):
    headers, library = next(Path(SDK, "include").rglob("onnxruntime_cxx_api.h")).parent, Path(SDK, "lib")
    source, program = tmp_path / "all.cpp", tmp_path / "all"
    source.write_text(merge_programs(fixed_directories))
    flags = ["-std=c++17", "-Werror=reorder", f"-I{headers}", f"-L{library}", f"-Wl,-rpath,{library}"]
    flags += [f"-I{OPENCV}"] * OPENCV.is_dir()
    libraries = ["-lonnxruntime", *["-lopencv_core"] * OPENCV.is_dir()]
    subprocess.run(["g++", *flags, source, *libraries, "-o", program], check=True)
    valgrind = ["valgrind", "-q", "--error-exitcode=9", "--leak-check=full", "--suppressions=ort.supp"]
    subprocess.run([*valgrind, program], cwd=FIXTURES, check=True)


def merge_programs(directories):
    """Merge the cases in `directories` into one program, each in a namespace: ORT starts slowly under valgrind."""
    text, calls = f"#include <onnxruntime_cxx_api.h>\n{RAW_GETTERS}", ""
    for index, directory in enumerate(directories):
        files = sorted(directory.iterdir(), key=lambda path: (path.suffix != ".h", path.name))
        code = "".join(path.read_text() for path in files)
        if "opencv2/" in code and not OPENCV.is_dir():
            continue
        text += "".join(re.findall(r"#include <.*\n", code))
        code = re.sub(r"#(include|pragma).*", "", code).replace("int main() {", "int run() {").rstrip()
        text += f"namespace case{index} {{\n{code.removesuffix('}')} return 0; }} }}\n"  # `main` is last
        calls += f" | case{index}::run()"
    return f"{text}int main() {{ return 0{calls}; }}\n"
