"""Correct and incorrect idioms of inference code. Each `// case NAME: RULE` in the text files starts one program.

A program must be analysed without a gap, except on the lines that end in `// does not compile` and in the cases that
`PARTLY_TRACKED_CASES` lists.
"""

import os
import re
import sysconfig
from pathlib import Path

import pytest

import ortlint
from benchmarks.cases import Case, check_cases, get_case_findings

DIRECTORY = Path(__file__).parent
PRELUDE = (DIRECTORY / "prelude.h").read_text()
SECTION = re.compile(r"^// case (\S+): (\S+)\n(.*?)(?=^// case|\Z)", re.DOTALL | re.MULTILINE)
CASES = [
    (Case(f"{path.stem}/{name}", {"main.cpp": PRELUDE + code}), [] if rule == "clean" else [rule])
    for path in sorted(DIRECTORY.glob("*.txt"))
    for name, rule, code in SECTION.findall(path.read_text())
]
# These pass a pointer through code that has no definition or no exact model, and must report that.
PARTLY_TRACKED_CASES = {
    "allocation/arena-placement-does-not-leak",
    "c_api/c-handle-atomic",
    "callables/binder-is-registered-with-a-library",
    "correlation/earlier-env-after-unknown-method",
    "correlation/earlier-env-pointer-after-unknown-function",
    "counts/algorithms-append",
    "counts/late-iterations-append",
    "counts/range-loop-appends",
    "eigen/const-ref-evaluates-expression",
    "nulls/undeclared-function-replaces-a-dangling-pointer",
    "nulls/undeclared-method-initializes-a-pointer",
    "ownership_transfer/set-node-handle",
    "std_containers/list-moved-by-iterator",
    "std_ranges/declared-views",
    "std_ranges/view-of-indices",
    "std_ranges/view-through-member-pointer",
    "std_wrappers/default-memory-resource",
    "torch/temporary-views",
    "unknown_wrappers/buffer-moves-with-tensor",
    "unknown_wrappers/callers-buffer",
    "unknown_wrappers/content-replaced",
    "unknown_wrappers/other-content-type",
}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return check_cases([case for case, _ in CASES], tmp_path_factory.mktemp("idioms"))


@pytest.mark.parametrize(("case", "rules"), CASES, ids=[case.name for case, _ in CASES])
def test_idiom(case, rules, report):
    assert [finding.rule for finding in get_case_findings(case, report)] == rules
    assert not [failure for failure in report.failures if failure.file.startswith(f"{case.name}/")]


@pytest.mark.parametrize("case", [case for case, _ in CASES], ids=lambda case: case.name)
def test_idiom_has_only_declared_gaps(case, report):
    lines = case.files["main.cpp"].split("\n")
    expected = {number for number, line in enumerate(lines, 1) if line.endswith("// does not compile")}
    gaps = [gap for scope in report.scopes for gap in scope.gaps]
    case_gaps = [gap for gap in gaps if gap.loc.file.startswith(f"{case.name}/")]
    assert {gap.loc.line for gap in case_gaps} == expected, case_gaps
    site_gaps = [gap for gap in report.gaps if gap.loc.file.startswith(f"{case.name}/")]
    assert bool(site_gaps) == (case.name in PARTLY_TRACKED_CASES), site_gaps


INCLUDE_DIRECTORIES = [
    *map(Path, filter(None, os.environ.get("ORTLINT_TEST_INCLUDES", "").split(os.pathsep))),
    Path("/usr/include/eigen3"),
    Path("/usr/include/opencv4"),
    *sorted(Path("/usr/lib/jvm").glob("*/include")),
]


@pytest.mark.parametrize(
    ("prefix", "header", "subdirectories"),
    [
        ("eigen/", "Eigen/Core", []),
        ("opencv_storage/", "opencv2/core.hpp", []),
        ("opencv_cuda/", "opencv2/core/cuda.hpp", []),
        ("opencv5/", "opencv2/geometry.hpp", []),
        ("jni/", "jni.h", ["linux"]),
        ("pybind11/", "pybind11/numpy.h", [sysconfig.get_path("include")]),
        ("abseil/", "absl/status/statusor.h", []),
        ("qt/", "QtGui/QImage", ["QtCore", "QtGui"]),
        ("torch/", "ATen/ATen.h", ["torch/csrc/api/include"]),
    ],
)
def test_idioms_with_real_headers(prefix, header, subdirectories, tmp_path):
    directory = next((it for it in INCLUDE_DIRECTORIES if (it / header).is_file()), None)
    if directory is None:
        pytest.skip(f"{header} is not installed")
    flags = tuple(f"-isystem{directory / it}" for it in ("", *subdirectories))
    cases = [(case, rules) for case, rules in CASES if case.name.startswith(prefix)]
    for case, _ in cases:
        case.write(tmp_path)
    settings = ortlint.Settings(root=tmp_path, flags=flags)
    report = ortlint.check([tmp_path], settings=settings, jobs=1)
    actual = {case.name: [finding.rule for finding in get_case_findings(case, report)] for case, _ in cases}
    assert actual == {case.name: rules for case, rules in cases}
    assert not report.failures
    assert not any(scope.gaps for scope in report.scopes)
