"""A bug is found whatever preprocessor condition hides it, or hides the code that it depends on."""

import pytest
from projects import write_files

import ortlint
from benchmarks.cases import Case, check_cases, get_case_findings, is_expected, load_cases

INCLUDES = "#include <onnxruntime_cxx_api.h>\n#include <vector>\n"
CORRECT = "size_t count_inputs(Ort::Session& session) { return session.GetInputCount(); }\n"
BUG = """Ort::Value make_tensor(const Ort::MemoryInfo& cpu) {
  const int64_t dims[] = {4};
  std::vector<float> pixels(4);
  return Ort::Value::CreateTensor<float>(cpu, pixels.data(), 4, dims, 1);
}
"""
RUN = """void run(Ort::Session& session, const Ort::MemoryInfo& cpu) {
  const int64_t dims[] = {4};
  const char* names[] = {"x"};
  std::vector<float> pixels(4);
  auto tensor = Ort::Value::CreateTensor<float>(cpu, pixels.data(), 4, dims, 1);
%s
  session.Run(Ort::RunOptions{nullptr}, names, &tensor, 1, names, 1);
}
"""
WRITE = "#ifdef SHRINK\n  pixels = std::vector<float>(8);\n#endif\n"


def list_rules(root, files, **settings):
    report = ortlint.check(write_files(root, files), settings=ortlint.Settings(root=root, **settings), jobs=1)
    assert not report.failures
    return [finding.rule for finding in report.findings]


def test_fixture_bug_behind_last_of_ten_elifs(tmp_path):
    branches = "".join(f"#{'elif' if n else 'if'} defined(BACKEND_{n})\n{INCLUDES}{CORRECT}" for n in range(10))
    cases = [
        case for case in load_cases() if list(case.files) == ["main.cpp"] and "// expect:" in case.files["main.cpp"]
    ]
    cases = cases[:: len(cases) // 3]
    hidden = [
        Case(case.name, {"main.cpp": f"{branches}#elif defined(BACKEND_10)\n{case.files['main.cpp']}\n#endif\n"})
        for case in cases
    ]

    def collect_findings(selected, root):
        report = check_cases(selected, root)
        return [sorted((it.rule, is_expected(it, case)) for it in get_case_findings(case, report)) for case in selected]

    expected = collect_findings(cases, tmp_path / "original")
    assert all(expected)
    assert collect_findings(hidden, tmp_path / "hidden") == expected


@pytest.mark.parametrize(
    "opening",
    [
        "#if __cplusplus >= 202002L",
        "#if __has_include(<d3d12.h>)",
        '#if __has_include("absent.h") && defined(GPU)',
        "#if !__has_include(<absent.h>) and BUILDFLAG(USE_ORT)",
        "#if QT_VERSION >= QT_VERSION_CHECK(6, 0, 0)",
        "#ifndef __clang__",
        "#define USE_GPU 0\n#if USE_GPU",
        "#ifndef USE_GPU\n#define USE_GPU 0\n#endif\n#if USE_GPU",
        "#define GPU\n#undef GPU\n#ifdef GPU",
        "#ifndef GPU\n#define GPU\n#else",
        f"#ifdef FIRST\n{BUG.replace('std::vector', 'static std::vector')}#endif\n#ifdef SECOND",
    ],
    ids=range(11),
)
def test_bug_under_condition(tmp_path, opening):
    assert list_rules(tmp_path, {"a.cpp": f"{INCLUDES}{CORRECT}{opening}\n{BUG}#endif\n"}) == ["dangling-buffer"]


@pytest.mark.parametrize(("condition", "flags"), [("0", ()), ("GPU", ("-DGPU=0",)), ("defined(GPU)", ("-UGPU",))])
def test_disabled_region_is_not_compiled(tmp_path, condition, flags):
    assert list_rules(tmp_path, {"a.cpp": f"{INCLUDES}{CORRECT}#if {condition}\n{BUG}#endif\n"}, flags=flags) == []


HELPER = f"#include <vector>\nvoid shrink(std::vector<float>& pixels) {{\n{WRITE}}}\n"
CALLER = f'{INCLUDES}#include "a.h"\n{RUN % "  shrink(pixels);"}'


@pytest.mark.parametrize(
    "files",
    [
        {"a.cpp": INCLUDES + RUN % WRITE},
        {"a.cpp": CALLER, "a.h": HELPER},
        {
            "a.cpp": CALLER,
            "a.h": "#include <vector>\nvoid shrink(std::vector<float>&);",
            "b.cpp": f'#include "a.h"\n{HELPER}',
        },
        {
            "a.cpp": f'{INCLUDES}#include "a.h"\n{BUG.replace("dims, 1", "dims, kRank")}',
            "a.h": "enum {\n  kFirst,\n#ifdef INFERENCE\n  kRank,\n#endif\n};\n",
        },
        {
            "a.cpp": f'{INCLUDES}#include "a.h"\n{BUG.replace("std::vector<float>", "Buffer")}',
            "a.h": "#ifdef INFERENCE\nusing Buffer = std::vector<float>;\n#endif\n",
        },
        {
            "a.cpp": '#include "config.h"\n#include "a.h"\n',
            "config.h": "#define GPU 0\n",
            "a.h": f"{INCLUDES}#if GPU\n{BUG}#endif\n",
        },
    ],
    ids=["write", "inline-helper", "helper", "enumerator", "alias", "configuration-header"],
)
def test_conditional_dependency_is_compiled(tmp_path, files):
    assert list_rules(tmp_path, files) == ["dangling-buffer"]


@pytest.mark.parametrize(
    ("prefix", "comment"),
    [(b"", "建立成功".encode("big5")), (b"", b"\xa5\\"), (b"\xef\xbb\xbf", "加载模型".encode("gbk"))],
    ids=["big5", "ambiguous", "gbk-after-utf8-bom"],
)
def test_misdetected_encoding_hides_no_code(tmp_path, prefix, comment):
    content = prefix + (INCLUDES + BUG).encode().replace(b"  return", b"  // " + comment + b"\n  return")
    assert list_rules(tmp_path, {"a.cpp": content}) == ["dangling-buffer"]
