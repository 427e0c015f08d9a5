import pytest
from checkout import CLEAN_SOURCE, DANGLING_SOURCE

HEADER = """\
#pragma once
#include <onnxruntime_cxx_api.h>

class Model {
 public:
  Model();

 private:
  Ort::Env env_;
  Ort::Session session_;
};
"""
SOURCE = """\
#include "model.h"

Model::Model() : env_(ORT_LOGGING_LEVEL_WARNING, "m"), session_(env_, ORT_TSTR("m.onnx"), Ort::SessionOptions{}) {}
"""


@pytest.mark.installs
def test_hook_rejects_only_commits_with_findings(checkout, published_repository, read_snippet, tmp_path):
    def try_commit():
        checkout.run_git("add", ".")
        run = checkout.run("git", "commit", "--quiet", "--message=Change")
        return run.returncode, run.stdout + run.stderr

    config = read_snippet("Commit hook").replace("ORTLINT_URL", published_repository.root.as_uri())
    checkout.write(
        ".pre-commit-config.yaml", config.replace("ORTLINT_REV", published_repository.run_git("rev-parse", "HEAD"))
    )
    checkout.environment["PRE_COMMIT_HOME"] = str(tmp_path / "pre-commit")
    assert checkout.run("pre-commit", "install").returncode == 0

    checkout.write("src/detector.cpp", DANGLING_SOURCE)
    checkout.write("src/model.h", HEADER)
    checkout.write("src/model.cpp", SOURCE)
    status, output = try_commit()
    assert status == 1
    assert "src/detector.cpp:11:" in output

    checkout.write("src/detector.cpp", CLEAN_SOURCE)
    status, output = try_commit()
    assert status == 0, output
    assert output.replace(".", "").startswith("ortlintPassed\n")
    assert "not analysed" not in output

    checkout.write(
        "src/detector.cpp", f"{CLEAN_SOURCE}\nvoid unused(Ort::Value& v) {{ return; v.GetTensorData<int>(); }}\n"
    )
    status, output = try_commit()
    assert status == 0, output
    assert "not analysed: `GetTensorData`" in output

    env, session = "  Ort::Env env_;\n", "  Ort::Session session_;\n"
    checkout.write("src/model.h", HEADER.replace(env + session, session + env))
    status, output = try_commit()
    assert status == 1
    assert "[member-order]" in output
    assert checkout.run_git("status", "--short") == "M  src/model.h"
