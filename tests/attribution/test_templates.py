"""A hazard that a template argument causes is located at the code that chose the argument.

In `templates`, `// finding: RULE` marks the location of a finding. Release 0.1.0 wrote `templates-baseline-0.1.0.json`.
"""

import json
import re
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from ortlint.cli import main

DIRECTORY = Path(__file__).parent
HEADER = "third_party/generic.h"
EXPECTED = [
    (path.name, number, match[1])
    for path in sorted((DIRECTORY / "templates").glob("*.cpp"))
    for number, line in enumerate(path.read_text().splitlines(), 1)
    if (match := re.search(r"// finding: (\S+)", line))
]
# These templates name the ORT types themselves, so they are wrong for every argument.
FAULTY_TEMPLATES = [(HEADER, 49, "move-only-copy"), (HEADER, 56, "member-order")]


@pytest.fixture
def project(tmp_path_factory, monkeypatch):
    """An unmodified copy, always at one path so that tests share cached translation units."""
    root = tmp_path_factory.getbasetemp() / "templates"
    shutil.copytree(DIRECTORY / "templates", root, dirs_exist_ok=True)
    monkeypatch.chdir(root)
    return root


def run_check(*arguments):
    result = CliRunner().invoke(main, ["check", "-j", "1", "--output-format", "json", *arguments])
    assert result.exit_code in (0, 1), result.output
    return json.loads(result.stdout)["findings"]


def summarize_findings(findings):
    return [(finding["location"]["file"], finding["location"]["line"], finding["rule"]) for finding in findings]


def test_findings_are_located_at_instantiations(project):
    assert summarize_findings(run_check()) == EXPECTED + FAULTY_TEMPLATES


def test_exclude_hides_only_faulty_templates(project):
    findings = run_check("--exclude", "third_party/")
    assert summarize_findings(findings) == EXPECTED
    assert not any(finding["fix"] for finding in findings)


def test_stored_baseline_hides_moved_findings(project):
    findings = run_check("--baseline", str(DIRECTORY / "templates-baseline-0.1.0.json"))
    # Release 0.1.0 reported one instantiation of `append`, and none that clang rejects in the template's own body.
    assert [finding["message"].split()[0] for finding in findings] == ["`append_twice`", "`duplicate`"]


def test_nolint_in_template_hides_moved_findings(project):
    header = project / HEADER
    pattern = r"(push_back\(value\);.*|T copy = value;|value\(initial\).*|second;|dependency;|env;)\n"
    header.write_text(re.sub(pattern, r"\1  // NOLINT\n", header.read_text()))
    assert run_check() == []
