import json
import re
import shutil
import sys

import pytest
import yaml
from checkout import DANGLING_SOURCE, LEAKING_SOURCE, REPOSITORY

ACTION = yaml.safe_load((REPOSITORY / "action.yml").read_text())
SHELL_STEPS = [step for step in ACTION["runs"]["steps"] if "run" in step]


def run_step(checkout, bash, step, expressions, **runner):
    """Run `step` of the action like a GitHub runner, with `runner` as additional environment variables."""
    env = {name: expressions[value.strip("${} ")] for name, value in step["env"].items()}
    return checkout.run(bash, "-e", "-o", "pipefail", "-c", step["run"], env=checkout.environment | runner | env)


def test_action_and_workflow_pass_actionlint(checkout, read_snippet, find_executable):
    (checkout.root / "action").mkdir()
    shutil.copy(REPOSITORY / "action.yml", checkout.root / "action")
    workflow = read_snippet("GitHub Actions").replace("OWNER/ortlint@ORTLINT_REV", "./action")
    checkout.write(".github/workflows/documented.yml", workflow)
    # actionlint reads only an action's metadata, so its steps are linted as those of a workflow.
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    job = {
        "runs-on": "ubuntu-latest",
        "steps": ACTION["runs"]["steps"] + yaml.safe_load(read_snippet("GitHub Actions", 1)),
    }
    steps = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"steps": job}}
    checkout.write(".github/workflows/steps.yml", json.dumps(steps, indent=2))
    run = checkout.run(find_executable("actionlint"))
    assert (run.returncode, run.stdout) == (0, "")


def test_shell_steps_contain_no_expressions():
    assert [step["name"] for step in SHELL_STEPS if "${{" in step["run"]] == []


@pytest.mark.installs
def test_action_installs_annotates_and_writes_sarif(checkout, published_repository, find_executable, tmp_path):
    checkout.write("my src/$(a).cpp", DANGLING_SOURCE)
    checkout.write("other.c", LEAKING_SOURCE)
    expressions = {
        "steps.python.outputs.python-path": sys.executable,
        "inputs.paths": "my src/$(a).cpp\nother.c\n",
        "inputs.args": "--ignore=handle-leak",
        "inputs.sarif-file": "out put.sarif",
    }
    exported = tmp_path / "exported"
    runner = {
        "RUNNER_TEMP": tmp_path,
        "RUNNER_OS": "Linux",
        "GITHUB_ACTION_PATH": published_repository.root,
        "GITHUB_ENV": exported,
    }
    install, check = SHELL_STEPS
    run = run_step(checkout, find_executable("bash"), install, expressions, **runner)
    assert run.returncode == 0, run.stderr
    runner.update(line.split("=", 1) for line in exported.read_text().splitlines())
    run = run_step(checkout, find_executable("bash"), check, expressions, **runner)
    assert run.returncode == 1, run.stderr
    (annotation,) = run.stdout.splitlines()
    assert annotation.startswith("::error file=my src/$(a).cpp,line=11,")
    assert len(json.loads((checkout.root / "out put.sarif").read_text())["runs"][0]["results"]) == 1


def test_problem_matcher_matches_each_finding_once(checkout, read_snippet):
    path = read_snippet("GitHub Actions", 1).partition("::add-matcher::")[2].strip('"\n')
    (pattern,) = json.loads((REPOSITORY / path).read_text())["problemMatcher"][0]["pattern"]
    checkout.write(
        "a b.cpp", DANGLING_SOURCE.replace("return tensor;", "return tensor;  // x.c:1:1: error: decoy [rule]")
    )
    checkout.write("b.c", LEAKING_SOURCE)
    lines = checkout.run("ortlint", "check").stdout.splitlines()
    matches = filter(None, (re.search(pattern["regexp"], line) for line in lines))
    assert [tuple(match[pattern[key]] for key in ("file", "severity", "code")) for match in matches] == [
        ("a b.cpp", "error", "dangling-buffer"),
        ("b.c", "warning", "handle-leak"),
    ]
