"""The options that select rules and files, `--statistics`, and shell completion."""

import json

import pytest
from checkout import DANGLING_SOURCE, LEAKING_SOURCE
from click.testing import CliRunner

from ortlint.cli import main


@pytest.fixture(autouse=True)
def sources(checkout):
    checkout.write("src/a.cpp", DANGLING_SOURCE)
    checkout.write("src/old[1]/gen/b.c", LEAKING_SOURCE)
    checkout.write("gen/c.c", LEAKING_SOURCE)


@pytest.fixture
def list_reported_files(check):
    def run_check(*arguments):
        findings = json.loads(check("--output-format=json", *arguments).stdout)["findings"]
        return "".join(sorted(finding["location"]["file"].rpartition("/")[2][0] for finding in findings))

    return run_check


def test_statistics_lists_most_frequent_rule_first(check):
    result = check("--statistics")
    assert (result.exit_code, result.stdout) == (1, "2  ORT501  handle-leak\n1  ORT101  dangling-buffer\n")
    rows = json.loads(check("--statistics", "--output-format=json").stdout)
    assert rows[0] == {"code": "ORT501", "rule": "handle-leak", "count": 2}
    assert check("--statistics", "--select=bad-free").stdout == ""
    assert check("--statistics", "--output-format=sarif").exit_code == 2


def test_globs_select_and_ignore_rules(check, checkout, list_reported_files):
    assert list_reported_files("--select=dangling-*") == "a"
    assert list_reported_files("--ignore=ort1??") == "bc"
    checkout.write("ortlint.toml", 'ignore = ["*-leak"]')
    assert list_reported_files() == "a"
    assert list_reported_files("--select=ORT501") == "bc"
    result = check("--select=dangeling-*")
    assert result.exit_code == 2
    assert "unknown rule `dangeling-*`" in result.stderr


def test_exclude_replaces_setting_and_extend_exclude_adds(checkout, list_reported_files):
    checkout.write("ortlint.toml", 'exclude = ["a.cpp"]')
    assert list_reported_files("--exclude=gen") == "a"
    assert list_reported_files("--exclude=./gen") == "ab"
    assert list_reported_files("--extend-exclude=b.c,*.h") == "c"
    assert list_reported_files(f"--exclude={checkout.root / 'gen'}") == "ab"


def test_exclude_path_starts_at_current_directory(checkout, list_reported_files, monkeypatch):
    monkeypatch.chdir(checkout.root / "src/old[1]")
    assert list_reported_files("../..", "--exclude=gen/*.c") == "ac"


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("cl", "plain,clean"),
        ("check --stat", "plain,--statistics"),
        ("check --select bad-free,mem", "plain,bad-free,member-order"),
        ("rule use-", "plain,use-after-move"),
        ("check sr", "file,sr"),
    ],
)
def test_shell_completion(words, expected):
    env = {
        "_ORTLINT_COMPLETE": "bash_complete",
        "COMP_WORDS": f"ortlint {words}",
        "COMP_CWORD": str(len(words.split())),
    }
    assert CliRunner().invoke(main, prog_name="ortlint", env=env).stdout.split() == [expected]
