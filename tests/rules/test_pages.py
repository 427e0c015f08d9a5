"""`ortlint rule`, the pages in docs/rules, and their examples. Run this file as a script to regenerate the pages."""

import shutil
import subprocess
from pathlib import Path
from textwrap import dedent

import pytest
from click.testing import CliRunner

import ortlint
from ortlint.cli import main
from ortlint.plugin import load_rules
from ortlint.project.settings import Settings

PAGES_DIRECTORY = Path(__file__).parents[2] / "docs" / "rules"
RULES = load_rules()
each_rule = pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.info.name)


def run_rule_command(*arguments):
    return CliRunner().invoke(main, ["rule", *arguments])


def render_pages():
    infos = [rule.info for rule in RULES]
    rows = "".join(f"| {i.code} | [`{i.name}`]({i.name}.md) | {i.summary} | {i.severity} |\n" for i in infos)
    index = (
        "# Rules\n\n`ortlint rule NAME` prints the same pages. Wherever a rule is named, its code works too.\n\n"
        f"| Code | Name | Reports | Default severity |\n|---|---|---|---|\n{rows}"
    )
    return {"README.md": index} | {f"{info.name}.md": run_rule_command(info.name).stdout for info in infos}


def test_pages_are_up_to_date():
    saved = {path.name: path.read_text() for path in PAGES_DIRECTORY.iterdir()}
    assert saved == render_pages(), "run: python tests/rules/test_pages.py"


def test_command_lists_all_rules():
    assert [line.split()[:2] for line in run_rule_command().stdout.splitlines()] == [
        [r.info.code, r.info.name] for r in RULES
    ]


def test_command_accepts_rule_code():
    assert run_rule_command("ort101").stdout.startswith("# dangling-buffer (ORT101)")


def test_command_suggests_closest_rule_name():
    result = run_rule_command("dangling-bufer")
    assert result.exit_code == 2
    assert "did you mean `dangling-buffer`?" in result.stderr


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    """A directory with the examples of all rules, each in its own namespace so that their symbols do not link."""
    directory = tmp_path_factory.mktemp("examples")
    for rule in RULES:
        for kind in ("bad", "good"):
            includes, _, code = dedent(getattr(rule.explanation, kind)).rpartition(">\n\n")
            text = f"{includes}>\nnamespace {rule.info.code}_{kind} {{\n{code}}}\n"
            (directory / f"{rule.info.name}.{kind}.cpp").write_text(text)
    return directory


@pytest.fixture(scope="module")
def report(examples):
    return ortlint.check([examples], settings=Settings(root=examples))


@each_rule
def test_only_bad_example_is_reported(rule, report):
    name = rule.info.name
    found = [(finding.loc.file, finding.rule) for finding in report.findings if finding.loc.file.startswith(name)]
    assert found == [(f"{name}.bad.cpp", name)]


def test_examples_are_fully_analysed(report):
    assert report.gaps + report.failures == ()


@pytest.mark.skipif(not shutil.which("g++"), reason="needs g++")
def test_examples_compile(examples, sdk):
    files = sorted(set(examples.iterdir()) - {examples / "move-only-copy.bad.cpp"})
    unit = "".join(f'#include "{path}"\n' for path in files)
    compiler = ["g++", "-std=c++17", "-fsyntax-only", f"-I{sdk}", "-xc++", "-"]
    result = subprocess.run(compiler, input=unit, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


if __name__ == "__main__":
    for name, text in render_pages().items():
        (PAGES_DIRECTORY / name).write_text(text)
