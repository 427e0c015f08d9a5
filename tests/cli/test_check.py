import json
import os

import pytest
from checkout import CLEAN_SOURCE, DANGLING_SOURCE, LEAKING_SOURCE, RELEASING_SOURCE

CONCISE = "--output-format=concise"
COPYING_SOURCE = """\
#include <onnxruntime_cxx_api.h>
#include <utility>
#include <vector>

void feed(std::vector<Ort::Value>& inputs, Ort::Value tensor) {
  inputs.push_back(tensor);
}
"""


def test_findings_go_to_stdout_and_summary_to_stderr(checkout, check):
    checkout.write("src/a.cpp", DANGLING_SOURCE)
    result = check()
    assert result.exit_code == 1
    assert result.stdout.startswith(f"{os.path.join('src', 'a.cpp')}:11:")
    assert "11 |   return tensor;" in result.stdout
    assert result.stderr == "1 error in 1 file (1 of 1 borrow or handle checked)\n"


def test_clean_quiet_run_prints_nothing(checkout, check):
    checkout.write("a.cpp", CLEAN_SOURCE)
    result = check("--quiet")
    assert (result.exit_code, result.output) == (0, "")


def test_fail_on_error_still_prints_warnings(checkout, check):
    checkout.write("a.c", LEAKING_SOURCE)
    assert check().exit_code == 1
    result = check("--fail-on=error")
    assert result.exit_code == 0
    assert "[handle-leak]" in result.stdout


def test_select_overrides_and_ignore_extends_settings(checkout, check):
    checkout.write("a.cpp", DANGLING_SOURCE)
    checkout.write("b.c", LEAKING_SOURCE)
    checkout.write("ortlint.toml", 'ignore = ["handle-leak"]')
    assert check("--ignore", "ORT101,bad-free").exit_code == 0
    (line,) = check(CONCISE, "--select", "handle-leak").stdout.splitlines()
    assert line.startswith("b.c:")


def test_nolint(checkout, check):
    checkout.write("a.cpp", DANGLING_SOURCE.replace("return tensor;", "return tensor;  // NOLINT(dangling-buffer)"))
    assert check().exit_code == 0
    checkout.write("a.cpp", CLEAN_SOURCE.replace("return tensor;", "return tensor;  // NOLINT(dangling-buffer)"))
    assert check(CONCISE).stdout.endswith("suppresses nothing [unused-suppression]\n")


@pytest.mark.parametrize(
    "flags", [["-I", "../extra", "-DKEEP="], ["--", "g++", "-I../extra", "-DKEEP=", "-c", "a.cpp"]]
)
def test_relative_flags_resolve_against_working_directory(checkout, check, monkeypatch, flags):
    checkout.write("src/storage.inc", "")
    checkout.write("extra/one/storage.h", "#define STORAGE static\n")
    checkout.write("extra/storage.h", "#define STORAGE KEEP\n")
    checkout.write("src/a.cpp", "#include <storage.h>\n" + CLEAN_SOURCE.replace("static", "STORAGE"))
    monkeypatch.chdir("src")
    assert check("a.cpp", *flags).exit_code == 1
    assert check("a.cpp", *(flag.replace("KEEP=", "KEEP=static") for flag in flags)).exit_code == 0


def test_settings_come_from_checked_project(checkout, check, monkeypatch):
    checkout.write("a.cpp", DANGLING_SOURCE)
    checkout.write("ortlint.toml", 'severity = { dangling-buffer = "warning" }')
    monkeypatch.chdir("..")
    assert ": warning: " in check(str(checkout.root)).stdout


def test_single_run_prints_text_and_writes_reports(checkout, check):
    checkout.write("a.cpp", DANGLING_SOURCE)
    result = check("--report", "sarif=out/a.sarif", "--report", "concise=out/a.txt", env={"FORCE_COLOR": "1"})
    assert "\x1b[" in result.stdout
    assert json.loads((checkout.root / "out/a.sarif").read_text())["runs"][0]["results"][0]["ruleId"] == "ORT101"
    assert (checkout.root / "out/a.txt").read_text().startswith("a.cpp:11:")


def test_diff_matches_fix_output(checkout, check):
    path = checkout.write("a.cpp", COPYING_SOURCE)
    preview = check("--diff")
    assert (preview.exit_code, path.read_text()) == (1, COPYING_SOURCE)
    assert "+  inputs.push_back(std::move(tensor));" in preview.stdout
    result = check("--fix")
    assert (result.exit_code, result.stdout) == (0, "")
    assert result.stderr.startswith("Fixed 1 finding\n")
    assert path.read_text() == COPYING_SOURCE.replace("(tensor)", "(std::move(tensor))")


def test_baseline_hides_only_recorded_findings(checkout, check):
    checkout.write("a.cpp", DANGLING_SOURCE)
    assert check("--update-baseline").exit_code == 0
    (checkout.root / "a.cpp").unlink()
    checkout.write("src/moved.cpp", "// Moved.\n\n" + DANGLING_SOURCE.replace("return tensor", "return\n\ttensor"))
    result = check()
    assert result.exit_code == 0
    assert result.stderr.startswith("The baseline hides 1 finding\n")
    assert check("--no-baseline").exit_code == 1
    checkout.write("b.c", LEAKING_SOURCE)
    assert [line[:4] for line in check(CONCISE).stdout.splitlines()] == ["b.c:"]


def test_partial_update_preserves_other_baseline_entries(checkout, check):
    def update_baseline(*arguments):
        assert check("--baseline=known.json", "--update-baseline", *arguments).exit_code == 0
        return [entry["file"] for entry in json.loads((checkout.root / "known.json").read_text())["findings"]]

    checkout.write("a.cpp", DANGLING_SOURCE)
    checkout.write("b.c", LEAKING_SOURCE)
    assert update_baseline() == ["a.cpp", "b.c"]
    checkout.write("b.c", RELEASING_SOURCE)
    assert update_baseline("a.cpp") == update_baseline("--select=dangling-buffer") == ["a.cpp", "b.c"]
    assert "--update-baseline would drop 1 finding" in check("--baseline=known.json").stderr
    assert update_baseline() == ["a.cpp"]


def test_diff_base_reports_only_new_findings(checkout, check):
    checkout.write("old.cpp", DANGLING_SOURCE)
    checkout.write("b.c", RELEASING_SOURCE)
    checkout.commit()
    checkout.run_git("switch", "--create", "topic")
    checkout.run_git("mv", "old.cpp", "renamed.cpp")
    checkout.commit()
    assert check("--diff-base=main").exit_code == check("--diff-base=main", "renamed.cpp").exit_code == 0
    checkout.write("b.c", LEAKING_SOURCE)
    checkout.write("untracked.cpp", DANGLING_SOURCE.replace("preprocess", "prepare"))
    lines = check(CONCISE, "--diff-base=main").stdout.splitlines()
    assert [line.partition(":")[0] for line in lines] == ["b.c", "untracked.cpp"]


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        (["missing.cpp"], "missing.cpp: no such file"),
        (["--select=dangling-bufer"], "did you mean `dangling-buffer`"),
        (["--baseline=missing.json"], "create it with --update-baseline"),
        (["--diff-base=nowhere"], "cannot compare with `nowhere`"),
        (["--report=sarif=a.cpp/out.sarif"], "a.cpp"),
        (["--report=out.sarif"], "is not FORMAT=FILE"),
        (["--report=pdf=out"], "'pdf' is not one of"),
        (["--fix", "--diff"], "--fix and --diff cannot be used together"),
    ],
)
def test_invalid_arguments_print_error(checkout, check, arguments, expected_message):
    checkout.write("a.cpp", "")
    result = check(*arguments)
    assert result.exit_code == 2
    assert expected_message in result.stderr.splitlines()[-1]
