"""`--fix` rejects an edit that breaks an includer or another configuration, and still applies a safe one."""

import shutil
import subprocess
from pathlib import Path
from unittest.mock import Mock

import pytest
from click.testing import CliRunner

from ortlint import Checker, Settings
from ortlint.cli import main
from ortlint.engine.pool import Pool

INCLUDES = "#pragma once\n#include <onnxruntime_cxx_api.h>\n#include <memory>\n#include <vector>\n"
MODEL_HEADER = f"""{INCLUDES}
struct Model {{
  int id;
  std::unique_ptr<Ort::Session> session;
  std::unique_ptr<Ort::Env> env;
  void load();
}};
"""
MODEL_SOURCE = """#include "model.h"
void Model::load() {
  env = std::make_unique<Ort::Env>();
  session = std::make_unique<Ort::Session>(*env, "m", Ort::SessionOptions{});
}
"""
COMPATIBLE_USES = """#include "model.h"
Model create_empty() { return Model{}; }
Model create_with_id() { return Model{1}; }
Model create_with_env() { return Model{.id = 1, .env = nullptr}; }
Model move_model(Model& model) { return Model{std::move(model)}; }
#ifdef LEGACY
int get_id(Model& model) { return model.id; }
#endif
"""
VALUES_HEADER = f"""{INCLUDES}
using Values = std::vector<Ort::Value>;
using ValuesRef = Values&;
Values get_values();
extern Values kept;
"""
SAFE_MOVES = """#include "values.h"
struct Holder { Values values; explicit Holder(Values initial) : values(initial) {} };
size_t keep_local() { Values outputs = get_values(); auto count = outputs.size(); kept = outputs; return count; }
"""
TEMPORARY = """#include "values.h"
#define REQUIRE(condition) if (!(condition)) goto done
std::vector<float> load_pixels();
void run_model(Ort::Session& session, const Ort::MemoryInfo& cpu, int kind) {{
  const int64_t dims[] = {{4}};
  const char* names[] = {{"x"}};
  Ort::Value tensor{{nullptr}};
{}
  tensor = Ort::Value::CreateTensor<float>(cpu, load_pixels().data(), 4, dims, 1);
  session.Run(Ort::RunOptions{{nullptr}}, names, &tensor, 1, names, 1);
done:
  return;
}}
"""
# Large enough to be precompiled even as a file's own header. It names ORT, so that it counts as project code.
PREFIX_PADDING = "#include <onnxruntime_c_api.h>\nOrtEnv* get_env();\n" + f"// {'-' * 100}\nint get_value();\n" * 1000


def run_fix(directory, files, checked_file):
    """Return the number of findings before the fix, and the names of the files that `--fix` changed."""
    (directory / "ortlint.toml").touch()
    for name, text in files.items():
        (directory / name).write_text(text)
    arguments = ["check", "-j1", "--output-format=concise", str(directory / checked_file)]
    finding_count = len(CliRunner().invoke(main, arguments).stdout.splitlines())
    result = CliRunner().invoke(main, [*arguments, "--fix"])
    assert result.exit_code in (0, 1), result.output
    return finding_count, [name for name, text in files.items() if (directory / name).read_text() != text]


@pytest.mark.parametrize(
    "use",
    [
        "bool test(Model& m) { auto& [id, session, env] = m; return session != nullptr; }",
        "template <class T> bool test(T& m) { auto& [i, s, e] = m; return !s; }\nbool b(Model& m) { return test(m); }",
        "Model model{1, nullptr, nullptr};",
        "Model model{1, {}, {}};",
        "Model model{.session = nullptr, .env = nullptr};",
        "struct Outer { Model model; } outer{1, nullptr, nullptr};",
        "using Alias = Model; void add(std::vector<Alias>& all) { all.push_back({1, nullptr, nullptr}); }",
        "void add(std::vector<Model>& all) { all.emplace_back(1, nullptr, nullptr); }",
        "auto model = std::make_unique<Model>(1, nullptr, nullptr);",
        "Model model(1, nullptr, nullptr);",
        "#ifdef LEGACY\nModel model{1, nullptr, nullptr};\n#endif",
        "#if V == 1\nint a;\n#elif V == 2\nint b;\n#elif V == 3\nint c;\n#elif V == 4\nModel m{1, nullptr};\n#endif",
        '#include "absent.h"\nModel create() { return Model{1, absent::get_session(), absent::get_env()}; }',
        '#include "absent.h"\nModel create(Absent& a) { return Model{1, std::move(a.session), std::move(a.env)}; }',
    ],
)
def test_does_not_reorder_an_aggregate_with_an_order_dependent_use(tmp_path, use):
    files = {"model.h": MODEL_HEADER, "model.cpp": MODEL_SOURCE, "user.cpp": f'#include "model.h"\n{use}\n'}
    assert run_fix(tmp_path, files, "model.cpp") == (1, [])


@pytest.fixture
def submit(monkeypatch):
    """A spy on the tasks that are submitted to any pool."""
    spy = Mock(wraps=Pool.submit)
    monkeypatch.setattr(Pool, "submit", lambda *arguments: spy(*arguments))
    return spy


def test_unchanged_jobs_are_not_compiled_again(tmp_path, submit):
    (tmp_path / "a.cpp").write_text('#include "a.h"\nint a = undeclared;\n')
    (tmp_path / "a.h").write_text("int b;\n")
    with Checker(Settings(root=tmp_path), jobs=1) as checker:

        def compile_header(text):
            submit.reset_mock()
            errors = checker.find_new_compile_errors({str(tmp_path / "a.h"): text})
            return {error.lines[0] for error in errors}, submit.call_count

        assert compile_header("int c;\n") == (set(), 2)
        assert compile_header("int c;\n") == (set(), 0)
        assert compile_header("\nvoid d;\n") == ({(str(tmp_path / "a.h"), 2)}, 1)
        (tmp_path / "a.cpp").write_text('#include "a.h"\nint a = b;\n')
        assert compile_header("int c;\n") == ({(str(tmp_path / "a.cpp"), 2)}, 2)


def test_old_error_in_shared_prefix_is_confirmed_once(tmp_path, submit):
    header = f"#pragma once\n{PREFIX_PADDING}void invalid;\nint value();\n"
    (tmp_path / "core.h").write_text(header)
    for index in range(5):
        (tmp_path / f"user{index}.cpp").write_text(f'#include "core.h"\nint a = {"value()" if index == 2 else 0};\n')
    with Checker(Settings(root=tmp_path), jobs=1) as checker:

        def find_error_lines(text):
            errors = checker.find_new_compile_errors({str(tmp_path / "core.h"): text})
            return {(Path(error.path).name, error.lines[0][1]) for error in errors}

        assert find_error_lines(f"{header}int other();\n") == set()
        assert submit.call_count == 5 + 1
        assert find_error_lines(header.replace("int value", "void value")) == {("user2.cpp", 2)}
        assert find_error_lines(f"{header}void other;\n") == {("core.h", 2006)}


@pytest.mark.parametrize("constructor_file", ["model.h", "model.cpp"])
def test_reorder_warning_is_an_error_with_a_precompiled_prefix(tmp_path, constructor_file):
    texts = {
        "model.h": f"#pragma once\n{PREFIX_PADDING}struct Model {{ int a; int b; Model(); }};\n",
        "model.cpp": '#include "model.h"\n',
    }
    texts[constructor_file] += "inline Model::Model() : a(1), b(2) {}\n"
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    edited = {str(tmp_path / "model.h"): texts["model.h"].replace("int a; int b;", "int b; int a;")}
    with Checker(Settings(root=tmp_path), jobs=1) as checker:
        errors = checker.find_new_compile_errors(edited)
    assert {(error.path, error.message) for error in errors} == {
        (str(tmp_path / constructor_file), "field 'a' will be initialized after field 'b'")
    }


def test_does_not_move_from_a_reference_type_alias(tmp_path):
    source = '#include "values.h"\nvoid keep_values(ValuesRef outputs) { kept = outputs; }\n'
    assert run_fix(tmp_path, {"values.h": VALUES_HEADER, "a.cpp": source}, "a.cpp") == (1, [])


@pytest.mark.parametrize("jump", ["REQUIRE(kind);", "#ifdef CHECKED\nREQUIRE(kind);\n#endif"])
def test_does_not_insert_a_declaration_that_a_macro_jumps_over(tmp_path, jump):
    assert run_fix(tmp_path, {"values.h": VALUES_HEADER, "a.cpp": TEMPORARY.format(jump)}, "a.cpp") == (1, [])


@pytest.fixture(scope="module")
def fixed_project(tmp_path_factory):
    directory = tmp_path_factory.mktemp("safe")
    files = {
        "model.h": MODEL_HEADER,
        "model.cpp": MODEL_SOURCE,
        "user.cpp": COMPATIBLE_USES,
        "values.h": VALUES_HEADER,
        "moves.cpp": SAFE_MOVES,
        "temporary.cpp": TEMPORARY.format("#ifdef VERBOSE\n++kind;\n#endif"),
    }
    return directory, run_fix(directory, files, ".")


def test_applies_safe_fixes_without_their_assertions(fixed_project):
    directory, result = fixed_project
    assert result == (4, ["model.h", "moves.cpp", "temporary.cpp"])
    assert (directory / "moves.cpp").read_text().count("std::move") == 2
    assert sorted((directory / "model.h").read_text().splitlines()) == sorted(MODEL_HEADER.splitlines())


@pytest.mark.skipif(not shutil.which("g++"), reason="needs g++")
def test_safe_fixes_compile_with_real_headers(fixed_project, sdk):
    directory, _ = fixed_project
    source = "".join(f'#include "{path}"\n' for path in directory.glob("*.cpp"))
    command = ["g++", "-std=c++20", "-fsyntax-only", "-DLEGACY", "-DVERBOSE", f"-I{sdk}", "-xc++", "-"]
    subprocess.run(command, input=source, text=True, check=True)
