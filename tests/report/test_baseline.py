import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reporting import LEAK, ReportBuilder

from ortlint.errors import OrtlintError
from ortlint.findings import Failure
from ortlint.ownership import Scope
from ortlint.report import baseline
from ortlint.report.identity import compute_identity

CODE = "void f() {\n  run(tensor, {1, 2});\n}\n"


@pytest.fixture
def baseline_entries(files):
    files.write("a.cpp", CODE)
    return baseline.build_entries(files.make_report(files.make_finding("a.cpp", "tensor")), files.make_workspace())


def compare_with_baseline(files, baseline_entries, /, *findings, whole_project=False, **fields):
    return baseline.compare_with_baseline(
        baseline_entries, files.make_report(*findings, **fields), files.make_workspace(), whole_project=whole_project
    )


@settings(derandomize=True, max_examples=30, deadline=None, database=None)
@given(st.lists(st.sampled_from(["", " ", "\t", "\n", "\r\n", " /* ; */ ", " // }\n"]), min_size=17, max_size=17))
def test_identity_ignores_whitespace_and_comments(tmp_path_factory, separators):
    files = ReportBuilder(tmp_path_factory.mktemp("layout"))
    tokens = ["void ", "f", "(", ")", "{", "run", "(", "tensor", ",", "{", "1", ",", "2", "}", ")", ";", "}"]
    files.write("a.cpp", CODE)
    files.write("b.cpp", "".join(separator + token for separator, token in zip(separators, tokens, strict=True)))
    first, second = (
        compute_identity(files.make_finding(name, "tensor"), files.make_workspace()) for name in files.names
    )
    assert first == second


def test_entry_matches_renamed_file_in_partial_run(files, baseline_entries):
    (files.root / "a.cpp").rename(files.root / "b.cpp")
    assert compare_with_baseline(files, baseline_entries, files.make_finding("b.cpp", "tensor"), files=("b.cpp",)) == (
        (),
        [],
        [],
    )


def test_entry_matches_function_moved_to_other_file(files, baseline_entries):
    files.write("a.cpp", "")
    files.write("b.cpp", CODE)
    assert compare_with_baseline(files, baseline_entries, files.make_finding("b.cpp", "tensor")) == ((), [], [])


def test_copy_in_other_file_is_new(files, baseline_entries):
    files.write("0.cpp", CODE)
    copy, original = files.make_finding("0.cpp", "tensor"), files.make_finding("a.cpp", "tensor")
    assert compare_with_baseline(files, baseline_entries, copy, original).new == (copy,)
    assert compare_with_baseline(files, baseline_entries, copy, files=("0.cpp",)).new == (copy,)


def test_second_occurrence_is_new(files, baseline_entries):
    files.write("a.cpp", CODE + CODE)
    first, second = (files.make_finding("a.cpp", "tensor", occurrence) for occurrence in (0, 1))
    assert compare_with_baseline(files, baseline_entries, first, second).new == (second,)


def test_different_statement_function_or_rule_is_new(files, baseline_entries):
    files.write("a.cpp", CODE + "void g() { other(); }")
    findings = (
        files.make_finding("a.cpp", "other"),
        files.make_finding("a.cpp", "tensor", scope="g"),
        files.make_finding("a.cpp", "tensor", rule=LEAK),
    )
    assert compare_with_baseline(files, baseline_entries, *findings).new == findings


def test_findings_at_same_closing_brace_have_distinct_identities(files):
    files.write("a.c", "void f() {\n  get(&one);\n  get(&two);\n}\n")
    one, two = (
        files.make_finding("a.c", "}", trace=(files.make_note("a.c", name, "acquired"),)) for name in ("one", "two")
    )
    assert compute_identity(one, files.make_workspace()) != compute_identity(two, files.make_workspace())


def test_entry_is_stale_only_if_file_and_rule_were_checked(files, baseline_entries):
    scope = Scope(baseline_entries[0].scope, "function", files.make_finding("a.cpp", "void").loc, (), ())
    assert compare_with_baseline(files, baseline_entries, scopes=(scope,)) == ((), baseline_entries, [])
    assert compare_with_baseline(files, baseline_entries, scopes=()) == ((), [], baseline_entries)
    assert compare_with_baseline(files, baseline_entries, files=()) == ((), [], baseline_entries)
    assert compare_with_baseline(files, baseline_entries, rules=(LEAK,)) == ((), [], baseline_entries)
    assert compare_with_baseline(files, baseline_entries, failures=(Failure("a.cpp", "crashed"),)) == (
        (),
        [],
        baseline_entries,
    )


def test_deleted_file_entry_is_stale_only_in_full_run(files, baseline_entries):
    (files.root / "a.cpp").unlink()
    assert compare_with_baseline(files, baseline_entries, files=()) == ((), [], baseline_entries)
    assert compare_with_baseline(files, baseline_entries, files=(), whole_project=True) == ((), baseline_entries, [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_baseline_round_trips_in_each_encoding(files, encoding):
    entries = [baseline.BaselineEntry(name, "handle-leak", "operator<<", "0") for name in ('a "b".c', "模型.c")]
    path = files.root / "known.json"
    baseline.save_baseline(path, reversed(entries))
    path.write_text(path.read_text(), encoding, newline="\r\n")
    assert baseline.load_baseline(path) == entries


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ("", "not an ortlint baseline"),
        ("[]", "not an ortlint baseline"),
        ('<<<<<<< HEAD\n{"version": 1}', "line 1"),
        ('{"version": 1, "findings": [{"file": "a.c"}]}', "missing required field `rule`"),
        ('{"version": 2, "entries": {}}', "has version 2"),
    ],
)
def test_invalid_baseline_is_rejected(files, text, expected_message):
    files.write("known.json", text)
    with pytest.raises(OrtlintError, match=expected_message):
        baseline.load_baseline(files.root / "known.json")
