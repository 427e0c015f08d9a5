"""Compares ortlint with clang-tidy and cppcheck on `fixtures/`, all three with the real ONNX Runtime headers.

Usage: python -m benchmarks.comparison_tools --sdk PREFIX

A comparison tool finds a bug if it reports any lifetime or memory diagnostic anywhere in a bad case; ortlint must
report the expected rule at the marked line. Copies of move-only objects are counted separately, since the compiler
rejects them.
"""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.cases import Case, check_cases, get_case_findings, is_expected, load_cases

TIDY_CHECKS = (
    "-*",
    "bugprone-dangling-handle",
    "bugprone-return-const-ref-from-parameter",
    "bugprone-use-after-move",
    "clang-analyzer-core.*",
    "clang-analyzer-cplusplus.*",
    "clang-analyzer-unix.Malloc",
    "clang-analyzer-unix.MismatchedDeallocator",
    "clang-diagnostic-*",
)
TIDY_WARNINGS = (
    "dangling",
    "lifetime-safety",
    "return-stack-address",
    "free-nonheap-object",
    "mismatched-new-delete",
    "uninitialized",
)
TIDY_LINE = re.compile(r"(?:warning|error): .* \[([\w.,-]+)\]$", re.MULTILINE)
CPPCHECK_RELEVANT = re.compile(
    r"dangl|lifetime|leak|free|alloc|moved|invalid(Container|Iterator)|autoVar|^return(Ref|Temp|Local)|nullPointer"
    r"|uninit(var|data)|selfInit|noCopyConstructor|noOperatorEq|noDestructor|copyCtor|stlcstr",
    re.IGNORECASE,
)
CPPCHECK_PARSE_FAILURE = re.compile(
    r"syntaxError|unknownMacro|internal\w*Error|preprocessorErrorDirective|cppcheckError"
)
# Compiler-predefined macros, without which the ONNX Runtime headers reach an #error.
CPPCHECK_PLATFORM = ("-D__linux__", "-D__GNUC__", "-D__BYTE_ORDER__=1234", "-D__ORDER_LITTLE_ENDIAN__=1234")
COMPILE_ERROR, PARSE_FAILURE = "compile error", "parse failure"
COPY_RULE = "move-only-copy"


class Headers(NamedTuple):
    ort: Path
    opencv: Path


def list_sources(case: Case) -> list[str]:
    return [file for file in case.files if Path(file).suffix in (".c", ".cc", ".cpp")]


def capture_output(command: Iterable[str | Path], directory: Path) -> str:
    process = subprocess.run(
        list(command), cwd=directory, capture_output=True, text=True, errors="replace", check=False
    )
    output = process.stdout + process.stderr
    if process.returncode and not TIDY_LINE.search(output):
        sys.exit(f"{process.args[0]} failed in {directory}:\n{output}")
    return output


def run_clang_tidy(case: Case, root: Path, headers: Headers) -> set[str]:
    names: set[str] = set()
    for source in list_sources(case):
        options = ["--quiet", f"--checks={','.join(TIDY_CHECKS)}", "--header-filter=.*"]
        flags = ["-std=c11" if source.endswith(".c") else "-std=c++17", f"-I{headers.ort}", f"-isystem{headers.opencv}"]
        flags += ["-Wno-everything", *(f"-W{warning}" for warning in TIDY_WARNINGS)]
        names.update(
            TIDY_LINE.findall(capture_output(["clang-tidy", *options, source, "--", *flags], root / case.name))
        )
    return {COMPILE_ERROR if name == "clang-diagnostic-error" else name for name in names}


def run_cppcheck(case: Case, root: Path, headers: Headers) -> set[str]:
    """Return cppcheck's diagnostic IDs for `case`, ignoring those located only in the ONNX Runtime headers.

    OpenCV is modelled by cppcheck's library file.
    """
    options = ["--quiet", "--enable=warning", "--check-level=exhaustive", "--library=opencv2", "--std=c++17"]
    options += ["--max-configs=1", *CPPCHECK_PLATFORM, f"-I{headers.ort}", "--template={id} {callstack}"]
    names = set()
    for line in capture_output(["cppcheck", *options, *list_sources(case)], root / case.name).splitlines():
        name, _, locations = line.partition(" ")
        if CPPCHECK_PARSE_FAILURE.fullmatch(name):
            names.add(PARSE_FAILURE)
        elif CPPCHECK_RELEVANT.search(name) and any(f"[{file}:" in locations for file in case.files):
            names.add(name)
    return names


def run_ortlint(cases: list[Case], root: Path, sdk: Path) -> list[set[str]]:
    report = check_cases(cases, root, sdk)
    return [
        {finding.rule for finding in get_case_findings(case, report) if not case.markers or is_expected(finding, case)}
        for case in cases
    ]


def format_row(tool: str, cases: list[Case], results: list[set[str]]) -> str:
    bugs: list[bool] = []
    copies: list[bool] = []
    false_positives: list[bool] = []
    unparsed_count = 0
    for case, diagnostics in zip(cases, results, strict=True):
        if COPY_RULE in case.markers.values():
            copies.append(bool(diagnostics - {PARSE_FAILURE}))
            unparsed_count += PARSE_FAILURE in diagnostics
        else:
            (bugs if case.markers else false_positives).append(bool(diagnostics - {COMPILE_ERROR, PARSE_FAILURE}))
            unparsed_count += bool(diagnostics & {COMPILE_ERROR, PARSE_FAILURE})
    ratios = (f"{sum(group)} of {len(group)}" for group in (bugs, copies, false_positives))
    return f"| {tool} | {' | '.join(ratios)} | {unparsed_count} |"


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sdk", type=Path, required=True, metavar="PREFIX", help="where ONNX Runtime is installed")
    parser.add_argument(
        "--opencv", type=Path, default="/usr/include/opencv4", metavar="DIRECTORY", help="the OpenCV include directory"
    )
    parser.add_argument("--only", default="", metavar="REGEX", help="keep the cases whose path matches")
    parser.add_argument("--list", action="store_true", help="print each tool's diagnostics for each case")
    parser.add_argument(
        "-j", "--jobs", type=int, default=1, help="the number of parallel clang-tidy or cppcheck processes"
    )
    options = parser.parse_args()
    options.sdk = options.sdk.resolve()
    header = min((options.sdk / "include").rglob("onnxruntime_cxx_api.h"), default=None)
    if header is None:
        parser.error(f"{options.sdk} has no ONNX Runtime headers")
    if missing := [tool for tool in ("clang-tidy", "cppcheck") if not shutil.which(tool)]:
        parser.error(f"not on PATH: {', '.join(missing)}")
    options.headers = Headers(header.parent, options.opencv.resolve())
    return options


def main() -> None:
    options = parse_options()
    cases = [case for case in load_cases() if re.search(options.only, case.name)]
    comparison_tools: dict[str, Callable[..., set[str]]] = {"clang-tidy": run_clang_tidy, "cppcheck": run_cppcheck}
    with tempfile.TemporaryDirectory() as temporary_directory, ThreadPoolExecutor(options.jobs) as pool:
        root = Path(temporary_directory)
        results = {"ortlint": run_ortlint(cases, root, options.sdk)}
        for tool, run_tool in comparison_tools.items():
            results[tool] = list(pool.map(partial(run_tool, root=root, headers=options.headers), cases))

    for index, case in enumerate(cases if options.list else ()):
        diagnostics = (f"{tool}: {', '.join(sorted(each[index]))}" for tool, each in results.items() if each[index])
        print(f"{case.name}  {'; '.join(diagnostics)}")
    print("| Tool | Lifetime bugs found | Copies found (compile errors) | False positives | Unparsed cases |")
    print("| --- | --- | --- | --- | --- |")
    for tool, each in results.items():
        print(format_row(tool, cases, each))


if __name__ == "__main__":
    main()
