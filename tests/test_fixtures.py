"""Each bad fixture yields one finding and each good fixture none, with built-in declarations and with real headers."""

import os
from copy import replace
from pathlib import Path

import pytest
from click import unstyle

from benchmarks.cases import Case, check_cases, get_case_findings, is_expected, load_cases
from ortlint.report.formats.full import format_finding
from ortlint.report.workspace import Workspace

CASES = list(load_cases())
BAD_CASES = [case for case in CASES if case.name.endswith(".bad")]
SNAPSHOT_DIRECTORY = Path(__file__).parent / "snapshots"
IS_UPDATING_SNAPSHOTS = os.environ.get("ORTLINT_UPDATE_SNAPSHOTS") == "1"
UPDATE_INSTRUCTION = "run `ORTLINT_UPDATE_SNAPSHOTS=1 pytest tests/test_fixtures.py -k snapshot` and read the diff"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return check_cases(CASES, tmp_path_factory.mktemp("built-in"))


def summarize_finding(finding):
    return finding.loc.file, finding.loc.line, finding.rule, finding.severity


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_findings(case, report):
    found = get_case_findings(case, report)
    assert [is_expected(finding, case) for finding in found] == [True] * case.name.endswith(".bad"), found


def get_snapshot_path(case):
    return SNAPSHOT_DIRECTORY / f"{case.name}.txt"


@pytest.mark.parametrize("case", BAD_CASES, ids=lambda case: case.name)
def test_message_matches_snapshot(case, report, monkeypatch):
    monkeypatch.chdir(report.root)
    workspace, path = Workspace(Path(report.root)), get_snapshot_path(case)
    # tests/fix checks the fixes.
    findings = (replace(finding, fix=None) for finding in get_case_findings(case, report))
    actual = "".join(f"{unstyle(format_finding(finding, workspace))}\n" for finding in findings)
    if IS_UPDATING_SNAPSHOTS:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(actual, newline="\n")
    assert path.exists(), f"{case.name} has no snapshot: {UPDATE_INSTRUCTION}"
    assert actual == path.read_text(), f"if the new message is intended, {UPDATE_INSTRUCTION}"


def test_each_snapshot_has_fixture():
    stale_paths = set(SNAPSHOT_DIRECTORY.rglob("*.txt")) - set(map(get_snapshot_path, BAD_CASES))
    assert not stale_paths, "delete the snapshots of removed fixtures"


def test_all_code_is_analysed(report):
    assert not report.failures
    assert not report.gaps


def test_real_headers_yield_same_findings(report, sdk, tmp_path):
    real = check_cases(CASES, tmp_path, sdk)
    assert not real.failures
    assert list(map(summarize_finding, real.findings)) == list(map(summarize_finding, report.findings))


def test_wide_path_causes_no_gap_with_real_headers(sdk, tmp_path):
    code = """
    #include <onnxruntime_c_api.h>
    void open(const OrtApi* api, OrtEnv* env, const wchar_t* path) {
      OrtSession* session;
      api->ReleaseStatus(api->CreateSession(env, path, nullptr, &session));
    }
    """
    report = check_cases([Case("wide", {"main.cpp": code})], tmp_path, sdk)
    assert ([finding.rule for finding in report.findings], report.gaps) == (["handle-leak"], ())
