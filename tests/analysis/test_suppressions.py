"""Each suppression fires on its example in `suppressions.txt`, and is logged."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import ortlint.analysis.driver  # noqa: F401 (registers the suppressions)
from ortlint.analysis.debug_log import SUPPRESSIONS

SOURCE = Path(__file__).with_name("suppressions.txt").read_text()
CASES = dict(re.findall(r"^// case (\w+)\n(.*?)(?=^// case|\Z)", SOURCE, re.DOTALL | re.MULTILINE))


def run_debug(directory, hash_seed):
    command = [sys.executable, "-m", "ortlint", "debug", "suppressions", "main.cpp"]
    environment = os.environ | {"PYTHONHASHSEED": str(hash_seed)}
    return subprocess.run(command, cwd=directory, env=environment, capture_output=True, text=True, check=True).stdout


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("suppressions")
    (directory / "main.cpp").write_text(SOURCE)
    return directory


@pytest.fixture(scope="module")
def log(directory):
    return run_debug(directory, hash_seed=1)


def test_each_suppression_has_an_example_and_a_reason():
    assert SUPPRESSIONS.keys() <= CASES.keys()
    assert all(SUPPRESSIONS.values())


@pytest.mark.parametrize("name", CASES)
def test_suppression_fires(name, log):
    scopes = re.findall(rf"\[(\w+)[^\]]*\] (?:suppression|refutation) {name}:", log)
    assert set(scopes) & set(re.findall(r"\w+", CASES[name]))


def test_decisions_do_not_depend_on_hash_seed(directory, log):
    assert run_debug(directory, hash_seed=2) == log
