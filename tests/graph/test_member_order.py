import pytest
from click.testing import CliRunner
from projects import ORT, write_files

from ortlint.cli import main

CLIENT = """\
#include "model.h"
int main() {
  Model model;
  model.session = Ort::Session(model.env, "m.onnx", Ort::SessionOptions{});
}
"""


@pytest.mark.parametrize(
    ("body", "client", "location"),
    [
        ("Ort::Session session; Ort::Env env; Model() : session(nullptr) {}", CLIENT, "main.cpp#58;4"),
        ("Ort::Session session{nullptr}; Ort::Env env;", CLIENT, "main.cpp#58;4"),
        (
            'Ort::Session session{nullptr}; Ort::Env env; Model() { session = Ort::Session(env, "m", {}); }',
            "",
            "line 3",
        ),
    ],
)
def test_class_graph_has_one_broken_edge(tmp_path, body, client, location):
    header = f"{ORT}namespace app {{\nstruct Model {{ {body} }};\n}}\nusing app::Model;\n"
    write_files(tmp_path, {"model.h": header, "main.cpp": client, "ortlint.toml": ""})
    result = CliRunner().invoke(main, ["graph", str(tmp_path / "model.h"), "--name", "Model"])
    assert result.exit_code == 0, result.output
    assert result.stdout.count("BROKEN") == 1
    assert f"borrows env<br>BROKEN, {location}" in result.stdout
    assert result.stdout.count('["session<br>session, ') == result.stdout.count('["env<br>') == 1
