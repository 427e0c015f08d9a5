"""The planner parses few files, and reports what an analysis of every file reports."""

import json

import pytest
from checkout import REPOSITORY
from planning import BORROW, PADDING, PARAMETERS, RUN, STD, build_plan, check, list_parsed_files, make_borrower
from projects import ORT, write_files

import ortlint
from ortlint.analysis.driver import FileAnalyzer
from ortlint.analysis.program.class_variants import list_distinct_classes
from ortlint.analysis.program.linker import Program
from ortlint.analysis.program.unit_merging import merge_units
from ortlint.engine.tasks import get_macros
from ortlint.models import load_models

OPAQUE = {
    "net.h": "using Scores = const float*;\n"
    "struct Net { Net(); Net(const Net&) = delete; ~Net();"
    " Scores get_scores(); int count(); struct Impl; Impl* impl; };",
    "backend.cpp": ORT + '#include "net.h"\nstruct Net::Impl { Ort::Value output{nullptr}; };\n'
    "Net::Net() : impl(new Impl) {\n  Ort::AllocatorWithDefaultOptions allocator;\n"
    "  impl->output = Ort::Value::CreateTensor<float>(allocator, nullptr, 0);\n}\n"
    "Net::~Net() { delete impl; }\nScores Net::get_scores() { return impl->output.GetTensorData<float>(); }\n"
    "int Net::count() { return 4; }",
}
ENGINE = {
    "engine.h": ORT + STD + "class Engine {\n public:\n  Engine();\n  void infer(float* pixels);\n"
    "  void bind(float* pixels);\n  void run();\n  auto get_output() { return session.GetModelMetadata(); }\n"
    " private:\n  Ort::Env env;\n  Ort::Session session;\n  Ort::MemoryInfo cpu{nullptr};\n"
    "  Ort::Value tensor{nullptr};\n};",
    "engine.cpp": '#include "engine.h"\nEngine::Engine() : session(env, "m", Ort::SessionOptions{}) {}\n'
    f"void Engine::infer(float* pixels) {{ auto tensor = {BORROW.format('pixels')}; {RUN} }}\n"
    f"void Engine::bind(float* pixels) {{ tensor = {BORROW.format('pixels')}; }}\nvoid Engine::run() {{ {RUN} }}",
}
ALIASED_BUG = (
    "nn::Value make(const nn::MemoryInfo& cpu) {\n  std::vector<float> pixels(4);\n"
    "  return nn::Value::CreateTensor<float>(cpu, pixels.data(), 4, nullptr, 0);\n}"
)


def make_view_client(header, expression):
    body = f"const float* scores; {{ Net net; scores = {expression}; }} return *scores > 0;"
    return f'#include "{header}"\nint main() {{ {body} }}'


def make_chain(name, signature, call, last_body, length):
    """Return a header and `length` sources, in which each function calls the next."""
    files = {f"{name}.h": STD + "".join(f"{signature.format(f'{name}{index}')};\n" for index in range(length))}
    for index in range(length):
        body = call.format(f"{name}{index + 1}") if index + 1 < length else last_body
        files[f"{name}{index}.cpp"] = f'#include "{name}.h"\n{signature.format(f"{name}{index}")} {{ {body} }}'
    return files


# Each project has one finding, which a check of each of the listed files must report.
PROJECTS = {
    "member-order-through-parameter": (
        {
            "model.h": ORT + "struct Model { Ort::Session session{nullptr}; Ort::Env env{nullptr}; };\n"
            "void load(Model& model);",
            "model.cpp": '#include "model.h"\nvoid load(Model& model) {\n  model.env = Ort::Env();\n'
            '  model.session = Ort::Session(model.env, "m", Ort::SessionOptions{});\n}',
            "main.cpp": '#include "model.h"\nint main() { Model model; load(model); }',
        },
        ["model.h", "model.cpp"],
    ),
    "handle-overwritten-by-second-call": (
        {
            "options.h": ORT + "class Options { public: ~Options(); void load();\n"
            " private: OrtRunOptions* handle = nullptr; };",
            "backend.cpp": '#include "options.h"\nOptions::~Options() { Ort::GetApi().ReleaseRunOptions(handle); }\n'
            "void Options::load() { Ort::ThrowOnError(Ort::GetApi().CreateRunOptions(&handle)); }",
            "main.cpp": '#include "options.h"\nint main() { Options options; options.load(); options.load(); }',
        },
        ["backend.cpp", "main.cpp"],
    ),
    "view-through-alias": (OPAQUE | {"main.cpp": make_view_client("net.h", "net.get_scores()")}, ["backend.cpp"]),
    "view-through-macro": (
        OPAQUE
        | {
            "scores.h": '#include "net.h"\n#define SCORES(net) (net).get_scores()',
            "main.cpp": make_view_client("scores.h", "SCORES(net)"),
        },
        ["backend.cpp", "scores.h", "main.cpp"],
    ),
    "view-through-wrapper": (
        OPAQUE
        | {
            "wrapper.h": '#include "net.h"\nScores read_scores(Net& net);',
            "wrapper.cpp": '#include "wrapper.h"\nScores read_scores(Net& net) { return net.get_scores(); }',
            "main.cpp": make_view_client("wrapper.h", "read_scores(net)"),
        },
        ["backend.cpp", "wrapper.cpp", "main.cpp"],
    ),
    "unused-inline-function-of-client-header": (
        OPAQUE
        | {
            "wrapper.h": make_view_client("net.h", "net.get_scores()").replace("int main", "inline int read_late"),
            "main.cpp": '#include "wrapper.h"\nint main() {}',
        },
        ["backend.cpp", "wrapper.h"],
    ),
    "dangling-argument": (
        ENGINE
        | {
            "main.cpp": '#include "engine.h"\nstd::vector<float> load();\n'
            "void f(Engine& engine) { float* pixels = load().data(); engine.infer(pixels); }"
        },
        ["engine.cpp"],
    ),
    "dangling-constructor-argument": (
        {
            "net.h": ORT + STD + "class Net { public: Net(const char* model, size_t size);\n"
            " private: Ort::Env env; Ort::Session session; };",
            "net.cpp": '#include "net.h"\n'
            "Net::Net(const char* model, size_t size) : session(env, model, size, Ort::SessionOptions{}) {}",
            "main.cpp": '#include "net.h"\n'
            "void f() { const char* p; { std::vector<char> bytes(4); p = &bytes[0]; } Net net(p, 4); }",
        },
        ["net.cpp", "main.cpp"],
    ),
    "callee-variant": (
        {
            "util.h": STD + "void shrink(std::vector<float>&);",
            "util.cpp": '#include "util.h"\nvoid shrink(std::vector<float>& pixels) {\n'
            "#ifdef COMPACT\n  pixels = std::vector<float>();\n#endif\n}",
            "a.cpp": make_borrower("util.h", "std::vector<float> pixels(4);", "pixels.data()", "shrink(pixels);"),
        },
        ["util.cpp"],
    ),
    "retained-argument": (
        ENGINE
        | {
            "main.cpp": '#include "engine.h"\n'
            "void f(Engine& engine) { { std::vector<float> pixels(4); engine.bind(pixels.data()); } engine.run(); }"
        },
        ["engine.cpp", "main.cpp"],
    ),
    "moved-object": (
        ENGINE | {"main.cpp": '#include "engine.h"\nvoid f() { Engine a; Engine b = std::move(a); a.get_output(); }'},
        ["engine.cpp", "engine.h"],
    ),
    "second-initialization": (
        {
            "net.h": ORT + STD + f"class Net {{\n public:\n  Net();\n  void add_input();\n  void run({PARAMETERS});\n"
            " private:\n  Ort::Env env;\n  std::vector<std::string> texts;\n  std::vector<const char*> names;\n};",
            "net.cpp": '#include "net.h"\nNet::Net() {}\n'
            'void Net::add_input() { texts.push_back("x"); names.push_back(texts.back().c_str()); }\n'
            f"void Net::run({PARAMETERS}) {{\n"
            "  session.Run(Ort::RunOptions{nullptr}, names.data(), nullptr, 2, nullptr, 0);\n}",
            "session.h": ORT + "Ort::Session& get_session();\nOrt::MemoryInfo& get_cpu();",
            "main.cpp": '#include "net.h"\n#include "session.h"\n'
            "int main() { Net net; net.add_input(); net.add_input(); net.run(get_session(), get_cpu()); }",
        },
        ["net.cpp"],
    ),
    "template-instantiated-in-target": (
        {
            "wrap.h": ORT + STD + "template <class T> Ort::Value wrap(const Ort::MemoryInfo& cpu, T pixels) {\n"
            f"  return {BORROW.format('pixels.data()')};\n}}",
            "a.cpp": f'#include "wrap.h"\nvoid infer({PARAMETERS}) {{\n'
            f"  auto tensor = wrap(cpu, std::vector<float>(4));\n  {RUN}\n}}",
        },
        ["a.cpp", "wrap.h"],
    ),
    "namespace-alias": (
        {"nn.h": ORT + STD + "namespace nn = Ort;", "a.cpp": f'#include "nn.h"\n{ALIASED_BUG}'},
        ["nn.h"],
    ),
    "forced-include": (
        {"nn.h": ORT + STD + "namespace nn = Ort;", "a.cpp": ALIASED_BUG, "compile_flags.txt": "-include\nnn.h\n"},
        ["nn.h", "a.cpp"],
    ),
    "alias-of-alias": (
        {
            "first.h": ORT + STD + "using Tensor = Ort::Value;\ntypedef Ort::MemoryInfo Info;",
            "nn.h": '#include "first.h"\nnamespace nn { using Value = Tensor; using MemoryInfo = Info; }',
            "a.cpp": f'#include "nn.h"\n{ALIASED_BUG}',
        },
        ["first.h"],
    ),
    "invalidation-in-distant-helper": (
        make_chain("grow", "void {}(std::vector<float>& pixels)", "{}(pixels);", "pixels.resize(900);", 4)
        | {"a.cpp": make_borrower("grow.h", "std::vector<float> pixels(4);", "pixels.data()", "grow0(pixels);")},
        ["grow3.cpp"],
    ),
    "pointer-from-distant-helper": (
        make_chain("load", "float* {}()", "return {}();", "std::vector<float> pixels(4); return pixels.data();", 4)
        | {"a.cpp": make_borrower("load.h", "", "load0()", "")},
        ["load3.cpp"],
    ),
    "getter-returns-by-value": (
        {
            "frame.h": STD + "struct Frame { std::vector<float> get_pixels(); std::vector<float> pixels; };",
            "frame.cpp": '#include "frame.h"\nstd::vector<float> Frame::get_pixels() { return pixels; }',
            "a.cpp": make_borrower("frame.h", "Frame frame;", "frame.get_pixels().data()", ""),
        },
        ["frame.h", "frame.cpp"],
    ),
    "macro-selects-storage": (
        {
            "pixels.h": "#define PIXELS std::vector<float>(4)",
            "a.cpp": make_borrower("pixels.h", "", "PIXELS.data()", ""),
        },
        ["pixels.h"],
    ),
    "destructor-in-other-file": (
        {
            "net.h": ORT + "class Net { public: Net(Ort::Env&); ~Net(); private: Ort::Session* session; };",
            "net.cpp": '#include "net.h"\n'
            'Net::Net(Ort::Env& env) { session = new Ort::Session(env, "m", Ort::SessionOptions{}); }',
            "cleanup.cpp": '#include "net.h"\nNet::~Net() {}',
        },
        ["cleanup.cpp"],
    ),
}


@pytest.mark.parametrize("name", PROJECTS)
def test_full_and_partial_runs_match_exhaustive_run(tmp_path, cache_dir, name):
    files, changed_files = PROJECTS[name]
    write_files(tmp_path, files | PADDING | {"ortlint.toml": ""})
    expected = check(tmp_path, is_exhaustive=True)
    assert len(expected) == 1
    assert check(tmp_path) == expected
    for file in changed_files:
        assert check(tmp_path, file) == expected, file
    assert check(tmp_path, "padding/0.cpp") == ()


def test_fixtures_match_exhaustive_run(tmp_path, cache_dir):
    for case in filter(lambda path: path.is_dir(), REPOSITORY.glob("fixtures/*/*.*")):
        case.copy(tmp_path / f"{case.parent.name}-{case.name}")
    write_files(tmp_path, {"ortlint.toml": ""})
    expected = check(tmp_path, is_exhaustive=True)
    assert expected
    assert check(tmp_path) == expected


def test_client_of_closed_interface_is_not_parsed(tmp_path, cache_dir):
    files = OPAQUE | ENGINE | {"ortlint.toml": ""}
    files["counter.cpp"] = '#include "net.h"\nint count(Net& net) { return net.count(); }'
    files["main.cpp"] = '#include "engine.h"\nint main() { Engine engine; engine.run(); }'
    files["other.cpp"] = '#include "engine.h"\nvoid f(Engine&, Socket& socket) { socket.bind("localhost", 80); }'
    write_files(tmp_path, files)
    assert list_parsed_files(tmp_path) == ["backend.cpp", "engine.cpp"]
    with ortlint.Checker(ortlint.load_settings(tmp_path), jobs=1) as checker:
        assert checker.build_debug_plan([tmp_path]).skip_reasons["main.cpp"].startswith("no borrow")


@pytest.mark.parametrize(
    ("method", "is_parsed"),
    [
        ("int count() { return session.GetInputCount(); }", False),
        ("void open() { Ort::Env(ORT_LOGGING_LEVEL_ERROR, path); }", True),
    ],
)
def test_retained_argument_crosses_only_if_a_method_uses_it(tmp_path, cache_dir, method, is_parsed):
    model = (
        "class Model {\n public:\n  Model(Ort::Env& env, const std::string& name) : path(name.c_str()) {\n"
        '    Ort::GetApi().AddSessionConfigEntry(Ort::SessionOptions{}, "k", "v");\n  }\n'
        f"  {method}\n private:\n  const char* path;\n  Ort::Session session{{nullptr}};\n}};"
    )
    files = {"model.h": ORT + STD + model, "model.cpp": ORT + '#include "model.h"', "ortlint.toml": ""}
    files["client.cpp"] = '#include "model.h"\nint count(Model& model) { return model.count() + sizeof(Model); }'
    write_files(tmp_path, files)
    assert ("client.cpp" in list_parsed_files(tmp_path)) == is_parsed


def test_class_is_analysed_in_each_configuration_of_its_methods(tmp_path, cache_dir):
    create = 'session = new Ort::Session(env, "m", Ort::SessionOptions{});'
    files = {
        "model.h": ORT + "class Model { public: Model(); private: Ort::Env env; Ort::Session* session = nullptr; };",
        "model.cpp": f'#include "model.h"\nModel::Model() {{\n#ifdef EAGER\n  {create}\n#endif\n}}',
    }
    write_files(tmp_path, files)
    assert [finding.rule for finding in ortlint.check(tmp_path, jobs=1).findings] == ["handle-leak"]


def test_edit_between_checks_is_not_hidden_by_the_workers_source_cache(tmp_path, cache_dir):
    write_files(tmp_path, {"nn.h": ORT + STD + "namespace nn = Ort;", "a.cpp": '#include "nn.h"\nOrt::Env* env;'})
    with ortlint.Checker(ortlint.load_settings(tmp_path), jobs=1) as checker:
        assert not checker.check(tmp_path).findings
        write_files(tmp_path, {"nn.h": ORT + STD + "namespace nn = Ort;\ninline " + ALIASED_BUG})
        assert [finding.rule for finding in checker.check(tmp_path).findings] == ["dangling-buffer"]


def test_static_method_of_another_class_is_not_parsed(tmp_path, cache_dir):
    files = {"all.h": "struct Pool { static float* get(); };\nstruct Log { static float* get(); };"}
    files |= {
        f"{name}.cpp": f'#include "all.h"\nfloat* {name}::get() {{ return nullptr; }}' for name in ("Pool", "Log")
    }
    write_files(tmp_path, files | {"infer.cpp": make_borrower("all.h", "", "Pool::get()", ""), "ortlint.toml": ""})
    assert list_parsed_files(tmp_path) == ["Pool.cpp", "infer.cpp"]


def test_change_to_one_of_many_overriders_reaches_only_users_of_its_class(tmp_path, cache_dir):
    files = {"base.h": ORT + STD + "struct Base { virtual Ort::Value make(const Ort::MemoryInfo& cpu) = 0; };"}
    for index in range(6):
        name, signature = f"Net{index}", "make(const Ort::MemoryInfo& cpu)"
        files[f"net{index}.h"] = (
            f'#include "base.h"\nstruct {name} : Base {{ Ort::Value {signature} override; std::vector<float> data; }};'
        )
        files[f"net{index}.cpp"] = (
            f'#include "net{index}.h"\nOrt::Value {name}::{signature} {{ return {BORROW.format("data.data()")}; }}'
        )
    files["a.cpp"] = (
        f'#include "net5.h"\nvoid infer({PARAMETERS}) {{\n'
        f"Base* base = new Net5; auto tensor = base->make(cpu); delete static_cast<Net5*>(base);\n{RUN}\n}}"
    )
    write_files(tmp_path, files | {"ortlint.toml": ""})
    assert [finding.loc.file for finding in check(tmp_path, "net5.cpp")] == ["a.cpp"]
    assert list_parsed_files(tmp_path, "net4.cpp") == ["net4.cpp"]


@pytest.mark.parametrize(("receiver", "is_client"), [("engine", True), ("port", False)])
def test_call_to_another_class_with_the_same_method_makes_no_client(tmp_path, cache_dir, receiver, is_client):
    client = '#include "engine.h"\nstruct Port { void bind(float*); };\n'
    client += f"void start(Engine& engine, Port& port, float* pixels) {{ {receiver}.bind(pixels); }}"
    write_files(tmp_path, ENGINE | {"client.cpp": client, "ortlint.toml": ""})
    assert ("client.cpp" in build_plan(tmp_path).units) == is_client


def test_flag_in_another_file_guards_both_acquisition_and_release(tmp_path, cache_dir):
    files = {
        "config.h": "class Config { bool is_timed_; public: bool is_timed() const; };",
        "config.cpp": '#include "config.h"\nbool Config::is_timed() const { return is_timed_; }',
        "run.cpp": ORT + '#include "config.h"\nvoid run(const Config& config) {\n  OrtRunOptions* options = nullptr;\n'
        "  if (config.is_timed()) options = Ort::RunOptions().release();\n"
        "  if (config.is_timed()) Ort::GetApi().ReleaseRunOptions(options);\n}",
    }
    assert not check(write_files(tmp_path, files | {"ortlint.toml": ""}))


def test_abandoned_search_for_dependents_keeps_distant_findings(tmp_path, cache_dir, monkeypatch):
    monkeypatch.setattr("ortlint.engine.clients._MAX_INDUCED_CHANGE_COUNT", -1)
    files = {
        "size.h": "int get_size(const float* pixels);",
        "size.cpp": '#include "size.h"\nint get_size(const float*) { return 64; }',
        "other.cpp": make_borrower("vector", "std::vector<float> pixels(4);", "pixels.data()", "pixels.resize(64);"),
        "a.cpp": make_borrower(
            "size.h", "std::vector<float> pixels(4);", "pixels.data()", "pixels.resize(get_size(pixels.data()));"
        ),
    }
    write_files(tmp_path, files | {"ortlint.toml": ""})
    assert [finding.loc.file for finding in check(tmp_path, "size.cpp", "size.h")] == ["a.cpp"]


def test_name_of_static_local_makes_no_client(tmp_path, cache_dir):
    files = {
        "setup.h": ORT + "inline void start() { static Ort::Env env; }",
        "client.cpp": '#include "setup.h"\nint count(int env) { return env; }',
        "main.cpp": ORT + '#include "setup.h"\nint main() { Ort::SessionOptions options; }',
    }
    assert "client.cpp" not in build_plan(write_files(tmp_path, files | {"ortlint.toml": ""})).units


def test_partial_run_analyses_no_more_dependents_than_the_full_plan(tmp_path, cache_dir):
    files = {
        "net.h": "struct Net { float* get_scratch(); int infer(); float scratch[4]; };",
        "net.cpp": ORT + '#include "net.h"\nint Net::infer() { Ort::Env env; return 0; }',
        "scratch.cpp": '#include "net.h"\nfloat* Net::get_scratch() { return scratch; }',
        "other.cpp": ORT + "void start() { Ort::Env env; }",
    }
    files |= {
        f"view{index}.cpp": f'#include "net.h"\nint draw{index}(Net& net) {{ return *net.get_scratch(); }}'
        for index in range(3)
    }
    write_files(tmp_path, files | {"ortlint.toml": ""})
    assert not any(name.startswith("view") for name in build_plan(tmp_path, "scratch.cpp").units)


def test_shared_namespace_or_member_name_makes_no_dependent(tmp_path, cache_dir):
    files = {"ortlint.toml": "", "all.h": '#include "A.h"\n#include "B.h"'}
    members = "void run(); void stop(); void reset() {} static constexpr int limit = 1;"
    for name in "AB":
        files[f"{name}.h"] = ORT + f"namespace nets {{ struct {name} {{ {members} }}; }}"
        files[f"{name}.cpp"] = (
            f'#include "{name}.h"\nusing nets::{name};\n'
            f"void {name}::run() {{ Ort::Env env; }}\nvoid nets::{name}::stop() {{}}"
        )
    assert list_parsed_files(write_files(tmp_path, files | PADDING), "A.cpp") == ["A.cpp"]


def test_callee_that_no_tracked_pointer_reaches_is_not_parsed(tmp_path, cache_dir):
    files = {
        "util.h": STD + "std::string join(const std::string&);\nvoid shrink(std::vector<float>&);",
        "join.cpp": '#include "util.h"\nstd::string join(const std::string& text) { return text; }',
        "shrink.cpp": '#include "util.h"\nvoid shrink(std::vector<float>& pixels) { pixels[0] = 0; }',
        "a.cpp": make_borrower(
            "util.h", 'std::vector<float> pixels(4); join("a");', "pixels.data()", "shrink(pixels);"
        ),
    }
    assert list_parsed_files(write_files(tmp_path, files | {"ortlint.toml": ""})) == ["a.cpp", "shrink.cpp"]


def test_forced_include_of_compile_command_selects_source(tmp_path, cache_dir):
    command = {"directory": str(tmp_path), "file": "a.cpp", "command": "c++ -include nn.h -c a.cpp"}
    files = {"nn.h": ORT + STD + "namespace nn = Ort;", "a.cpp": ALIASED_BUG, "ortlint.toml": ""}
    write_files(tmp_path, files | {"compile_commands.json": json.dumps([command])})
    assert [finding.rule for finding in check(tmp_path)] == ["dangling-buffer"]


@pytest.mark.parametrize(
    "statement",
    ["std::make_unique<Worker>(1);", "std::vector<Worker> workers; workers.emplace_back(1);", "base.run();"],
)
def test_import_of_implicit_or_virtual_call_is_found_before_execution(tmp_path, cache_dir, statement):
    header = "#include <memory>\n#include <vector>\nstruct Worker { Worker(int); };"
    body = f"""
    struct Base {{ virtual void run() {{}} }};
    struct Derived : Base {{ void run() override {{ Worker worker(1); }} }};
    void start(Base& base) {{ Ort::Env env; {statement} }}
    """
    write_files(tmp_path, {"worker.h": header, "main.cpp": f'{ORT}#include "worker.h"\n{body}'})
    with ortlint.Checker(ortlint.load_settings(tmp_path), jobs=1) as checker:
        program = Program([unit.load() for unit in checker.build_debug_plan(tmp_path).units["main.cpp"]])
    keys = [f"{it.symbol} 1" for it in program.list_functions() if it.name == "start"]
    imports = FileAnalyzer(program, load_models(()), ["main.cpp"]).find_static_imports(keys)
    assert "Worker::Worker" in {it.name for it in imports}


def test_configurations_that_differ_only_in_an_opaque_handle_are_merged(tmp_path, cache_dir):
    enabled = "struct Handle { Ort::Env env; };\nvoid destroy(const Handle* handle) { delete handle; }"
    disabled = "void destroy(const Handle* handle) { Ort::Env env; }"
    source = f'{ORT}#include "api.h"\n#ifdef ENABLED\n{enabled}\n#else\n{disabled}\n#endif\n'
    write_files(tmp_path, {"api.h": "struct Handle;\nvoid destroy(const Handle*);", "api.cpp": source})
    with ortlint.Checker(ortlint.load_settings(tmp_path), jobs=1) as checker:
        planned = checker.build_debug_plan(tmp_path).units["api.cpp"]
        units, macros = [it.load() for it in planned], [get_macros(it.job) for it in planned]
    assert (len(units), len(merge_units(units, macros, load_models(())))) == (2, 1)


def test_class_has_one_lifecycle_with_the_instantiations_of_all_units(tmp_path, cache_dir):
    header = """
    struct Logger;
    class Model {
     public:
      void log();
      void load();
      template <class T> void open(T path) { session = new Ort::Session(env, path, Ort::SessionOptions{}); }
     private:
      Ort::Env env;
      Ort::Session* session = nullptr;
      Logger* logger = nullptr;
    };"""
    files = {
        "model.h": ORT + header,
        "logger.h": "struct Logger { int level; };",
        "model.cpp": '#include "logger.h"\n#include "model.h"\nvoid Model::log() { logger->level = 1; }',
        "open.cpp": f'{ORT}#include "model.h"\nvoid Model::load() {{}}\nvoid open(Model& model) {{ model.open("m"); }}',
    }
    write_files(tmp_path, files)
    with ortlint.Checker(ortlint.load_settings(tmp_path), jobs=1) as checker:
        assert [finding.rule for finding in checker.check(tmp_path).findings] == ["handle-leak"]
        program = Program([unit.load() for unit in checker.build_debug_plan(tmp_path).units["model.h"]])
    variants = [it for it in program.list_classes() if it.name == "Model"]
    assert len(variants) == 2
    ((_, united),) = list_distinct_classes(program, variants)
    assert set(united.methods) == {method for it in variants for method in it.methods}
