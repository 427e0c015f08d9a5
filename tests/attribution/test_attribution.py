"""Each root cause is one finding, located in the function that made the mistake.

In `project`, `// finding: RULE` marks the location of a finding and `// note` another site of one.
`baseline-0.1.0.json` and `locations-0.1.0.txt` (file, line, rule) were written by release 0.1.0 for that project.
"""

import json
import re
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import ortlint
from ortlint.cli import main

DIRECTORY = Path(__file__).parent
PROJECT = DIRECTORY / "project"
SOURCES = sorted(path.relative_to(PROJECT).as_posix() for path in PROJECT.rglob("*.cpp"))
STORED_BASELINE = DIRECTORY / "baseline-0.1.0.json"
SHARED_ENV = "root_causes/shared_env.cpp"

# Release 0.1.0 reported one finding for each helper, so these bugs of further callers are in no stored baseline.
UNREPORTED_IN_RELEASE = [
    ("helper_misuse/callbacks.cpp", 20),
    ("helper_misuse/faulty_callee.cpp", 6),
    ("helper_misuse/leak.cpp", 8),
    ("helper_misuse/move.cpp", 11),
    ("helper_misuse/reallocation.cpp", 14),
    ("helper_misuse/release.cpp", 6),
    ("root_causes/faulty_macros.cpp", 26),
]


@pytest.fixture(scope="module")
def report():
    settings = ortlint.Settings(root=PROJECT, exclude=("third_party/",))
    return ortlint.check([PROJECT], settings=settings, jobs=1)


@pytest.fixture(scope="module")
def project_copy(tmp_path_factory):
    return tmp_path_factory.mktemp("attribution")


@pytest.fixture
def project(project_copy, monkeypatch):
    """An unmodified copy, always at one path so that tests share cached translation units."""
    shutil.copytree(PROJECT, project_copy, dirs_exist_ok=True)
    (project_copy / "ortlint-baseline.json").unlink(missing_ok=True)
    monkeypatch.chdir(project_copy)
    return project_copy


def run_check(*arguments):
    """Returns the findings and the standard error of `ortlint check`."""
    result = CliRunner().invoke(main, ["check", "-j", "1", "--output-format", "json", *arguments])
    assert result.exit_code in (0, 1), result.output
    return json.loads(result.stdout)["findings"], result.stderr


def get_locations(findings):
    return [(finding["location"]["file"], finding["location"]["line"]) for finding in findings]


def find_markers(file, pattern):
    lines = enumerate((PROJECT / file).read_text().splitlines(), 1)
    return [(number, *match.groups()) for number, line in lines if (match := re.search(pattern, line))]


def replace_text(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.parametrize("file", SOURCES)
def test_finding_locations_with_helpers_excluded(report, file):
    findings = [finding for finding in report.findings if finding.loc.file == file]
    assert [(finding.loc.line, finding.rule) for finding in findings] == find_markers(file, r"// finding: (\S+)")
    notes = (note for finding in findings for note in (*finding.trace, *finding.notes))
    noted_lines = {note.loc.line for note in notes if note.loc.file == file}
    assert {line for (line,) in find_markers(file, "// note$")} <= noted_lines


def test_exclude_changes_no_finding(report):
    assert ortlint.check([PROJECT], settings=ortlint.Settings(root=PROJECT), jobs=1).findings == report.findings


def test_stored_baseline_hides_moved_and_merged_findings(project):
    findings, summary = run_check("--baseline", str(STORED_BASELINE))
    assert get_locations(findings) == UNREPORTED_IN_RELEASE
    assert "would drop" not in summary


def test_stored_baseline_does_not_hide_new_misuse_of_same_helper(project):
    file = "helper_misuse/output_parameter.cpp"
    replace_text(
        project / file, "\n}\n", "\n  std::vector<float> third(4);\n  append_tensor(inputs, third.data());\n}\n"
    )
    findings, _ = run_check("--baseline", str(STORED_BASELINE), file)
    assert get_locations(findings) == [(file, 8)]


def test_stored_baseline_does_not_hide_new_site_of_known_root_cause(project):
    file = "root_causes/faulty_macros.cpp"
    new_site = '  PRINT_ERROR(Ort::GetApi().AddSessionConfigEntry(options, "d", "0"));'
    replace_text(project / file, "void print_names", f"void add(OrtSessionOptions* options) {{\n{new_site}\n}}\nvoid f")
    findings, _ = run_check("--baseline", str(STORED_BASELINE), file)
    assert [finding["scope"] for finding in findings if finding["rule"] == "dangling-view"] == ["add"]


def test_update_replaces_stored_entries(project):
    baseline_path = Path(shutil.copy(STORED_BASELINE, project / "ortlint-baseline.json"))
    CliRunner().invoke(main, ["check", "-j", "1", "--update-baseline"])
    assert "third_party" not in baseline_path.read_text()
    assert run_check()[0] == []


def test_baseline_hides_remaining_site_after_primary_site_is_removed(project):
    file = "root_causes/shared_buffer.cpp"
    CliRunner().invoke(main, ["check", "-j", "1", "--update-baseline", file])
    replace_text(project / file, "float sum = first[0];", "float sum = 0;")
    findings, summary = run_check(file)
    assert findings == []
    assert "The baseline hides 2 findings" in summary


@pytest.mark.parametrize("comment", ["NOLINT", "NOLINT({rule})"])
def test_stored_nolint_locations_hide_moved_and_merged_findings(project, comment):
    for record in (DIRECTORY / "locations-0.1.0.txt").read_text().splitlines():
        file, line, rule = record.split()
        lines = (project / file).read_text().split("\n")
        lines[int(line) - 1] += f"  // {comment.format(rule=rule)}"
        (project / file).write_text("\n".join(lines))
    assert set(get_locations(run_check()[0])) <= set(UNREPORTED_IN_RELEASE)


def test_nolint_on_one_site_does_not_hide_other_sites(project):
    replace_text(project / SHARED_ENV, "// finding: dangling-env", "// NOLINT(dangling-env)")
    assert get_locations(run_check(SHARED_ENV)[0]) == [(SHARED_ENV, 11)]
