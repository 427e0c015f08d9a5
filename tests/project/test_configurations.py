import pytest
from projects import ORT, load_project

from ortlint.source.conditions import evaluate_expression, override_operands, parse_expression

CODE = "Ort::Env env;\n"
OTHER = "Ort::Env other;\n"


def list_configurations(root, source, header="", **settings):
    project = load_project(root, {"a.cpp": source, "a.h": header}, **settings)
    return [" ".join(job.flags) for job in project.get_jobs(project.get_path("a.cpp"))]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (f"{CODE}#ifdef _WIN32\nint unrelated;\n#endif", [""]),
        (f"{CODE}#ifdef USE_CUDA\n{CODE}#endif", ["", "-DUSE_CUDA=1"]),
        (f"{CODE}#ifdef USE_CUDA\nvoid f() {{ env.release(); }}\n#endif", ["", "-DUSE_CUDA=1"]),
        (f"#if USE_TORCH\n#elif USE_ONNX\n{CODE}#endif\n#ifdef USE_ONNX\n{OTHER}#endif", ["-DUSE_ONNX=1"]),
        (f"#ifndef _WIN32\n{CODE}#else\n{CODE}#endif", ["", "-D_WIN32=1"]),
        (f"#ifdef __linux__\n{CODE}#elif defined __APPLE__\n{CODE}#endif", ["", "-D__APPLE__=1"]),
        (f"#if ORT_API_VERSION >= 14\n{CODE}#else\n{CODE}#endif", ["", "-DORT_API_VERSION=13"]),
        (f"#define OLD (13)\n#if ORT_API_VERSION < OLD\n{CODE}#else\n{CODE}#endif", ["", "-DORT_API_VERSION=12"]),
        (f"{CODE}#if A\n{OTHER}#endif\n#if B \\\n && C > 2\n{CODE}#endif", ["", "-DA=1 -DB=1 -DC=3"]),
        (f"{CODE}#if A\n{CODE}#elif B\n{CODE}#endif", ["", "-DA=1", "-DB=1"]),
        (f"{CODE}#if 0\n{CODE}#endif\n#ifndef __cplusplus\n{CODE}#endif", [""]),
        (f"#define ON 1\n#if ON\n{CODE}#else\n{CODE}#endif", ["", "-UORTLINT_IF_ON"]),
        (f"#ifndef ON\n#define ON 0\n#endif\n#if ON\n{CODE}#endif", ["-DON=1"]),
        (f"#ifdef X\n#define KIND 1\n#else\n#define KIND 2\n#endif\n#if KIND == 1\n{CODE}#endif", ["-DX=1"]),
        (f"#if A && B && C && D && E && F\n{CODE}#endif", [" ".join(f"-D{name}=1" for name in "ABCDEF")]),
        (f"#ifdef A\n{OTHER}#endif\n#if A > 2 and not B\n{CODE}#endif", ["-DA=3"]),
        (f"#if A / 100 == 3 && (B & 4)\n{CODE}#endif", ["-DA=300 -DB=4"]),
        (f"#if __cplusplus >= 201103L && __has_include(<vector>)\n{CODE}#endif", [""]),
        (f"#ifdef A\n{CODE}#endif\n#ifdef B\n{CODE}#endif", ["-DA=1", "-DB=1"]),
        (f"#ifdef _WIN32\n{OTHER}#endif\n#ifdef __linux__\n{CODE}#endif", ["", "-D_WIN32=1"]),
        ("void f() { Ort::Use(data);\n#ifdef A\ndata.clear();\n#endif\n}", ["", "-DA=1"]),
        ("void f() { Ort::Use(data);\n#ifdef A\nstd::cout << data.size();\n#endif\n}", [""]),
        (f"#ifndef A_CPP\n#define A_CPP\n{CODE}#endif", [""]),
        (
            f"{CODE}#if A\ntemplate void f(Ort::Env*);\n#endif\n#if B\ntemplate void f(Ort::Value*);\n#endif",
            ["", "-DA=1 -DB=1"],
        ),
        (f"{CODE}#if ((\n{CODE}#endif\n#endif\n#else", [""]),
    ],
)
def test_presence_conditions_select_configurations(tmp_path, source, expected):
    assert list_configurations(tmp_path, ORT + source) == expected


def test_condition_of_only_ort_include_is_always_enabled(tmp_path):
    source = f'#include "a.h"\n{CODE}#ifdef GPU\n{CODE}#endif'
    assert list_configurations(tmp_path, source, f"#ifdef WITH_ORT\n{ORT}#endif") == ["-DGPU=1 -DWITH_ORT=1"]


def test_explicit_macros_are_not_varied(tmp_path):
    assert list_configurations(tmp_path, f"{ORT}#if A\n{CODE}#else\n{CODE}#endif", flags=("-DA",)) == ["-DA"]


def test_each_exclusive_branch_has_one_configuration(tmp_path):
    branches = "".join(f"#elif KIND == {number}\n{CODE}" for number in range(1, 30))
    assert len(list_configurations(tmp_path, f"{ORT}#if !KIND\n{CODE}{branches}#endif")) == 30


def test_header_condition_adds_one_parse_for_all_includers(tmp_path):
    header = f"{ORT}#ifdef GPU\n{OTHER}#endif\nOrt::Env* shared;"
    project = load_project(tmp_path, {"a.h": header, **dict.fromkeys(["a.cpp", "b.cpp"], f'#include "a.h"\n{CODE}')})
    path = project.get_path("a.h")
    assert [job.flags for job in project.get_jobs(project.get_path("b.cpp"))] == [()]
    jobs = project.get_header_jobs(project.dependencies.find_including_source(path), path)
    assert [(project.get_name(job.path), job.flags) for job in jobs] == [("a.cpp", ()), ("a.cpp", ("-DGPU=1",))]


@pytest.mark.parametrize(
    "expression",
    [
        "1 + 2 * 3 == 7",
        "!A == 0",
        "0 && 1 || 1",
        "B >= 0x10L",
        "defined A && !defined(C)",
        "-1 < C",
        "(B >> 2) % 3 == 1",
        "A ? 010 == 8 : 0",
        "~A == -2",
    ],
)
def test_expressions_follow_c_semantics(expression):
    macros = {"A": 1, "B": 16}
    assert evaluate_expression(parse_expression(expression), macros)
    assert not evaluate_expression(parse_expression(f"!({expression})"), macros)


def test_declarations_in_separate_blocks_share_a_configuration(tmp_path):
    blocks = "} else if (kind) {\n".join(f"#ifdef A{n}\nOrt::Env env;\n#endif\n" for n in range(5))
    assert len(list_configurations(tmp_path, f"{ORT}{CODE}void g(int kind) {{ if (kind) {{\n{blocks}}} }}")) == 2


def test_compatible_conditions_share_configurations(tmp_path):
    blocks = (f"#if defined(A{n}) && !defined(A{n + 1}) && V{n} > {n}\nOrt::Env env{n};\n#endif\n" for n in range(200))
    assert len(list_configurations(tmp_path, ORT + "".join(blocks))) == 2


@pytest.mark.parametrize("text", ["(" * 5000, "!" * 5000, "A+" * 5000, "A||" * 5000, "A?" * 5000, "1/0", "defined"])
def test_malformed_condition_keeps_default_configuration(tmp_path, text):
    assert list_configurations(tmp_path, f"{ORT}{CODE}#if {text}\n{OTHER}#endif")[0] == ""


def test_overriding_an_operand_keeps_line_numbers_and_code():
    content = b"#if ON && \\\r\n OFF // ON\r\nint ON;\r\n#endif"
    assert override_operands(content, {"ORTLINT_IF_ON"}).split(b"\r\n")[2:] == [b"int ON;", b"#endif"]
    assert override_operands(content, {"ORTLINT_IF_ON"}).split()[:4] == [b"#if", b"ORTLINT_IF_ON", b"&&", b"OFF"]


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("#ifdef A\nusing Item = int;\n#else\nusing Item = long;\n#endif", ["", "-DA=1"]),
        ("#ifdef A\n#define LOG(x) trace(x)\n#else\n#define LOG(x) print(x)\n#endif", [""]),
        ("void load(int);\n#ifdef A\nvoid load(long);\n#endif", [""]),
        ("#ifdef A\nnamespace io { int unrelated; }\n#endif", [""]),
        ("inline void f() {\n#ifdef A\n  int item = 0;\n#endif\n}", [""]),
    ],
)
def test_header_region_adds_configuration_only_if_required(tmp_path, header, expected):
    source = f'{ORT}#include "a.h"\nvoid g(Item item) {{ LOG(Ort::Use(item, io::load(1))); }}'
    assert list_configurations(tmp_path, source, header) == expected


@pytest.mark.parametrize(
    ("before", "region", "is_relevant"),
    [
        ("void f(std::vector<float>& buffer) {", "buffer.clear();", True),
        ("void f(float* __restrict buffer = nullptr) {", "free(buffer);", True),
        ("void f(const std::string& text, const float* data) {", "keep(data);", True),
        ("void f(const std::string& text) {", "pointer = text.c_str();", True),
        ("void f(const std::string& text, const Level& level) {", "log(level, text.c_str());", False),
        ("void g(float* buffer);\nvoid f() {", "int buffer = 0;", False),
        ("void f() {", "Usage usage; measure(1, &usage);", False),
        ("double f() {", "return 0;", False),
        ("float* f() {", "return nullptr;", True),
        ("void f() { OrtValue* value = create();", "return;", True),
        ("struct Item { Ort::Value value; };\nvoid use(Item item, Ort::Env&);\nstruct Owner {", "Item* unused;", False),
        ("struct Owner { void f() { Ort::Use(buffer); }", "float* buffer;", True),
    ],
)
def test_region_adds_configuration_only_if_it_can_affect_ort_code(tmp_path, before, region, is_relevant):
    source = f"{ORT}{CODE}{before}\n#ifdef A\n{region}\n#endif\n}};"
    assert list_configurations(tmp_path, source) == ["", *["-DA=1"] * is_relevant]


def test_file_without_default_code_has_no_default_configuration(tmp_path):
    assert list_configurations(tmp_path, "#ifdef A\nvoid f(float* data) { free(data); }\n#endif") == ["-DA=1"]


def test_condition_around_own_class_is_always_enabled(tmp_path):
    header = "#ifdef WITH_ORT\nclass Model { void load(); };\n#endif"
    source = f'{ORT}#include "a.h"\nvoid Model::load() {{ run();\n#ifdef _WIN32\n{CODE}#else\n{CODE}#endif\n}}'
    assert list_configurations(tmp_path, source, header) == ["-DWITH_ORT=1 -D_WIN32=1", "-DWITH_ORT=1"]


@pytest.mark.parametrize(("includes", "expected_count"), [("", 1), ('#include "model.h"\n', 2)])
def test_header_is_varied_only_if_it_can_reach_ort(tmp_path, includes, expected_count):
    files = {
        "model.h": f"{ORT}void run(Ort::Env& env);",
        "log.h": f"{includes}inline void log(char* text) {{ run(text);\n#ifdef A\nfree(text);\n#endif\n}}",
        "a.cpp": f'#include "model.h"\n#include "log.h"\n{CODE}',
    }
    project = load_project(tmp_path, files)
    assert len(project.get_header_jobs(project.get_path("a.cpp"), project.get_path("log.h"))) == expected_count
