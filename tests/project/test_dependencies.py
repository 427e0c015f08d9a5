import pytest
from projects import ORT, get_sorted_names, load_project

from ortlint.project.index.dependencies import Declaration
from ortlint.project.index.ort_detection import extract_code
from ortlint.project.index.symbol_index import build_symbol_index

PROJECT_FILES = {
    "engine.h": ORT + "int version();\nclass Engine { Ort::Env env; public: void run(); };\nusing Alias = Engine;",
    "engine.cpp": '#include "engine.h"\n#include "names.h"\nvoid Engine::run() { first_name(); }',
    "app.h": '#include "engine.h"\nstruct App { Alias engine; };',
    "main.cpp": '#include "app.h"\nint main() { App app; }',
    "about.cpp": '#include "app.h"\nint about() { return version(); }',
    "names.h": "const char* first_name();",
    "names.cpp": '#include "names.h"\nconst char* first_name() { return 0; }',
    "hidden.h": "struct Hidden { const float* scores(); int count(); };",
    "hidden.cpp": ORT + '#include "hidden.h"\nconst float* Hidden::scores() { Ort::Env env; return 0; }',
    "borrower.cpp": '#include "hidden.h"\nfloat best(Hidden& h) { return *h.scores(); }',
    "counter.cpp": '#include "hidden.h"\nint many(Hidden& h) { return h.count(); }',
    "other/main.cpp": "struct Engine { void run(); };\nvoid Engine::run() {}\nint main() { Engine().run(); }",
}


@pytest.fixture
def project(tmp_path):
    return load_project(tmp_path, PROJECT_FILES)


def test_file_reaches_ort_through_declarations_and_definitions(project):
    unrelated = {file for file in project.project_files if not project.dependencies.may_reach_ort(file)}
    assert get_sorted_names(project, unrelated) == ["names.cpp", "names.h", "other/main.cpp"]


@pytest.mark.parametrize(
    ("preamble", "is_relevant"),
    [
        ("using namespace Ort;", True),
        ("using Value = Ort::Value;", True),
        ('#include "value.h"', True),
        ("void use(Ort::Env&);", False),
    ],
)
def test_header_relevance_uses_includer_declarations(tmp_path, preamble, is_relevant):
    files = {
        "a.cpp": f'{ORT}{preamble}\n#include "a.h"',
        "a.h": "inline Value f() { return {}; }",
        "value.h": "struct Value { Ort::Value tensor; };",
    }
    project = load_project(tmp_path, files)
    assert project.dependencies.may_reach_ort(project.get_path("a.h")) == is_relevant


def test_dependents_follow_names_through_headers_and_aliases(project):
    declarations = project.dependencies.list_declarations(project.get_path("names.cpp"), ["first_name"])
    found = set(project.dependencies.iter_dependents(declarations, lambda path: True))
    assert get_sorted_names(project, found) == ["app.h", "engine.cpp", "engine.h", "main.cpp", "names.cpp", "names.h"]


def test_same_named_definition_in_other_program_is_ignored(project):
    assert get_sorted_names(
        project, project.dependencies.find_defining_files("Engine::run", project.get_path("engine.h"))
    ) == ["engine.cpp"]


@pytest.mark.parametrize(
    ("code", "defined"),
    [
        ('namespace a::b { extern "C" { int f(int x) { return g(x); } } }', "f"),
        ("template <class T = int> std::vector<T> Box<T>::take() const { return {}; }", "Box::take"),
        ("A::A(int x) : first{x}, second(x) { run(); }", "A::A"),
        ("SSD::SSD(const char* path) : Base(path) {}", "SSD::SSD"),
        ("A::~A() = default;\nA::~A() {}", "A::~A"),
        ("A& A::operator=(A&& other) noexcept { return *this; }", "A::operator"),
        ("API_CALL(int) __attribute__((cold)) f(void) {}", "f"),
        ("std::function<void(int)> A::callback() { return {}; }", "A::callback"),
        ('Ort::Env env(ORT_LOGGING_LEVEL_WARNING, "x");', "env"),
        ("const OrtApi* api = nullptr;", "api"),
        ("#if A\nvoid f() {\n#else\nvoid f(int) {\n#endif\n  run();\n}\nvoid g() {}", "g"),
    ],
)
def test_definitions_are_recognised(code, defined):
    assert defined in build_symbol_index(extract_code(code.encode())).defines


def test_declarations_and_calls_are_not_definitions():
    code = "class A;\nint f(int x);\nextern int n;\nvoid g() { if (f(1)) { h(); } }"
    assert build_symbol_index(code).defines == {"g"}


def test_namespace_alias_is_not_definition():
    assert build_symbol_index("namespace short_name = some::long_name;").defines == set()


def test_identifier_search_is_limited_to_dependents(tmp_path):
    files = {
        "a.h": ORT + "struct A { A(float*); void detect(); };",
        "a.cpp": '#include "a.h"\nusing ::A;\nA::A(float*) {}\nvoid A::detect() {}',
        "all.h": '#include "a.h"\nstruct B { void detect(); };\ntypedef A Inner;\nusing Outer = Inner;',
        "makes.cpp": '#include "all.h"\nvoid make() { Outer a(nullptr); }',
        "calls.cpp": '#include "all.h"\nvoid call(Outer& a) { a.detect(); }',
        "same_name.cpp": '#include "all.h"\nvoid other(B& b) { b.detect(); }',
    }
    project = load_project(tmp_path, files)

    def find_clients(identifier, owner=""):
        users = project.dependencies.find_users(Declaration(identifier, project.get_path("a.h"), owner))
        return [name for name in get_sorted_names(project, users) if name not in ("a.h", "a.cpp", "all.h")]

    assert find_clients("detect", "A") == ["calls.cpp"]
    assert find_clients("A") == ["calls.cpp", "makes.cpp"]
