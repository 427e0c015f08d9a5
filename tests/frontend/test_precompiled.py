"""The cache of precompiled headers never changes a result."""

import subprocess
import sys

import pytest
from frontend.translating import COUNT_INPUTS, ORT, find_ort_calls, get_problem_reasons, translate_project, write_files

C_CODE = {"main.c": "#include <onnxruntime_c_api.h>\nvoid f(OrtApi* api, OrtEnv* env) { api->ReleaseEnv(env); }"}


def get_pch_mtimes(cache):
    return {path: path.stat().st_mtime_ns for path in cache.rglob("*.pch")}


def test_files_and_configurations_share_precompiled_headers(tmp_path, cache_dir):
    translate_project(tmp_path, cache_dir, ORT + COUNT_INPUTS)
    before = get_pch_mtimes(cache_dir)
    translate_project(tmp_path / "other", cache_dir, "#include <vector>\n" + ORT, flags=("-DUSE_CUDA", f"-I{tmp_path}"))
    assert get_pch_mtimes(cache_dir) == before


@pytest.mark.parametrize(
    "corrupt",
    [
        lambda path: path.unlink(),
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(path.read_bytes()[:-9] + b"x" * 9),
    ],
    ids=["deleted", "emptied", "overwritten"],
)
@pytest.mark.parametrize("pattern", ["*.pch", "*"])
def test_corrupt_cache_is_rebuilt(tmp_path, corrupt, pattern):
    expected = translate_project(tmp_path, tmp_path / "cache", C_CODE).unit
    for path in (tmp_path / "cache" / "headers").glob(pattern):
        corrupt(path)
    assert translate_project(tmp_path, tmp_path / "cache", C_CODE).unit == expected
    assert expected.functions


def test_unwritable_cache_preserves_result(tmp_path, cache_dir):
    (tmp_path / "file").touch()
    assert (
        translate_project(tmp_path, tmp_path / "file", C_CODE).unit
        == translate_project(tmp_path, cache_dir, C_CODE).unit
    )


def test_concurrent_processes_build_once(tmp_path):
    write_files(tmp_path, C_CODE)
    script = f"""
from pathlib import Path
from ortlint.frontend.headers import precompiled
from ortlint.frontend.translate import translate_job
from ortlint.project.job import Job
build = precompiled._build_header
precompiled._build_header = lambda *arguments: print("built") or build(*arguments)
root = Path({str(tmp_path)!r})
assert translate_job(Job(str(root), str(root / "main.c"), "c"), {{}}, root / "cache").unit.functions
"""
    workers = [subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) for _ in range(3)]
    assert "".join(worker.communicate()[0] for worker in workers) == "built\n"
    assert [worker.returncode for worker in workers] == [0, 0, 0]


LIBRARY = "#pragma once\n#ifdef LIB_WIDE\nenum { width = 2 };\n#else\nenum { width = 1 };\n#endif\n"


def translate_with_library(tmp_path, cache, code, *flags):
    return translate_project(tmp_path / "project", cache, code, flags=("-isystem", str(tmp_path / "lib"), *flags))


def test_library_change_invalidates_cache(tmp_path, cache_dir):
    code = "#include <lib.h>\nstatic_assert(width == 10);"
    write_files(tmp_path, {"lib/lib.h": LIBRARY})
    result = translate_with_library(tmp_path, cache_dir, code)
    assert get_problem_reasons(result)
    assert str(tmp_path / "lib" / "lib.h") in set(result.environment) - set(result.included)
    write_files(tmp_path, {"lib/lib.h": LIBRARY.replace("1", "10")})
    assert get_problem_reasons(translate_with_library(tmp_path, cache_dir, code)) == []


@pytest.mark.parametrize(
    ("preamble", "flags", "width"), [("", (), 1), ("#define LIB_WIDE\n", (), 2), ("", ("-DLIB_WIDE",), 2)]
)
def test_macros_apply_to_precompiled_library(tmp_path, cache_dir, preamble, flags, width):
    write_files(tmp_path, {"lib/lib.h": LIBRARY})
    code = f"{preamble}#include <lib.h>\nstatic_assert(width == {width});"
    assert get_problem_reasons(translate_with_library(tmp_path, cache_dir, code, *flags)) == []


def test_api_version_is_configurable(tmp_path, cache_dir):
    code = f"{ORT}#if ORT_API_VERSION < 13\n{COUNT_INPUTS}#endif"
    assert find_ort_calls(
        translate_project(tmp_path, cache_dir, code, flags=("-DORT_API_VERSION=12",)), "GetInputCount"
    )
    assert not find_ort_calls(translate_project(tmp_path, cache_dir, code), "GetInputCount")


def test_unincluded_headers_cause_no_conflicts(tmp_path, cache_dir):
    result = translate_project(
        tmp_path, cache_dir, "namespace Ort { struct Env { int own; }; }\nint n = Ort::Env().own;"
    )
    assert get_problem_reasons(result) == []


def test_files_with_different_standard_headers_share_precompiled_headers(tmp_path, cache_dir):
    translate_project(tmp_path, cache_dir, ORT + "#include <random>\n")
    before = get_pch_mtimes(cache_dir)
    for header in ("thread", "regex", "filesystem", "csignal", "span"):
        assert not get_problem_reasons(
            translate_project(tmp_path, cache_dir, f"{ORT}#if 1\n#include <{header}>\n#endif")
        )
    assert get_pch_mtimes(cache_dir) == before


@pytest.mark.parametrize(
    "call", ["_mm_pause()", "_mm256_fmadd_ps(__m256{}, __m256{}, __m256{})", "__rdtsc()", "_mm512_setzero_ps()"]
)
def test_intrinsics_are_declared(tmp_path, cache_dir, call):
    code = f"#include <immintrin.h>\nvoid f() {{ {call}; }}"
    translation = translate_project(tmp_path, cache_dir, code)
    assert not get_problem_reasons(translation)
    assert not any("placeholders" in argument for argument in translation.arguments)


INSTALLED_OPENCV = {
    "opencv2/opencv.hpp": '#ifndef ALL\n#define ALL\n#include "core.hpp"\n#include "photo.hpp"\n#endif',
    "opencv2/core.hpp": "#pragma once\nnamespace cv { enum { FLAG }; void norm(int); }",
    "opencv2/photo.hpp": "#pragma once\nnamespace cv { void inpaint(int); }",
}


@pytest.mark.parametrize(
    ("code", "callee"),
    [
        ("void f() { cv::norm(cv::FLAG); }", "cv::norm"),
        ("void f() { cv :: inpaint(0); }", "cv::inpaint"),
        ("using namespace cv;\nvoid f() { inpaint(0); }", "cv::inpaint"),
        ("namespace vision = cv;\nvoid f() { vision::inpaint(0); }", "cv::inpaint"),
        ("namespace cv { void f() { inpaint(0); } }", "cv::inpaint"),
    ],
)
def test_rare_library_modules_are_precompiled_only_if_used(tmp_path, cache_dir, code, callee):
    write_files(tmp_path / "installed", INSTALLED_OPENCV)
    before = get_pch_mtimes(cache_dir)
    flags = ("-isystem", str(tmp_path / "installed"))
    translation = translate_project(
        tmp_path / "project", cache_dir, f"#include <opencv2/opencv.hpp>\n{code}", flags=flags
    )
    assert not get_problem_reasons(translation)
    assert callee in {each.name for each in translation.unit.callees.values()}
    built = get_pch_mtimes(cache_dir).keys() - before
    assert any(b"photo.hpp" in path.read_bytes() for path in built) == (callee == "cv::inpaint")
