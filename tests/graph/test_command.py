import pytest
from click.testing import CliRunner

from ortlint.cli import main

CODE = """\
#include <onnxruntime_cxx_api.h>
namespace app {
struct Model {
  Ort::Env env;
  Ort::Session session{env, "m.onnx", Ort::SessionOptions{}};
};
Ort::Value wrap(const Ort::MemoryInfo& cpu, const int64_t* dims) {
  std::vector<float> pixels(4);
  return Ort::Value::CreateTensor<float>(cpu, pixels.data(), 4, dims, 1);
}
void wrap(const Ort::MemoryInfo& cpu) {
  float samples[4] = {};
  auto tensor = Ort::Value::CreateTensor<float>(cpu, samples, 4, nullptr, 0);
}
}
"""


@pytest.fixture(scope="module")
def run_graph(tmp_path_factory):
    directory = tmp_path_factory.mktemp("graph")
    (directory / "a.cpp").write_text(CODE)
    (directory / "plain.cpp").write_text("int main() {}\n")
    return lambda *arguments, file="a.cpp": CliRunner().invoke(main, ["graph", str(directory / file), *arguments])


def test_default_scope_is_only_broken_graph(run_graph):
    result = run_graph()
    assert result.exit_code == 0, result.output
    assert result.stdout.startswith("flowchart")
    assert "pixels" in result.stdout
    assert "BROKEN" in result.stdout


def test_name_accepts_unqualified_class(run_graph):
    drawing = run_graph("--name", "Model", "--output-format", "dot").stdout
    assert "borrows env" in drawing
    assert "BROKEN" not in drawing


def test_line_selects_overload(run_graph):
    assert ">samples</text>" in run_graph("--name", "wrap", "--line", "13", "--output-format", "svg").stdout


@pytest.mark.parametrize(
    ("arguments", "file", "message"),
    [
        (["--name", "app::Modle"], "a.cpp", "did you mean `app::Model`?"),
        (["--line", "1"], "a.cpp", "app::wrap (line 7)"),
        ([], "plain.cpp", "no function or class that uses ONNX Runtime"),
        ([], "missing.cpp", "missing.cpp"),
        ([], ".", "expected exactly one source file"),
    ],
)
def test_invalid_selection_prints_error(run_graph, arguments, file, message):
    result = run_graph(*arguments, file=file)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
