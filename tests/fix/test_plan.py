"""Selection and writing of fixes, with a mock analysis that reports each token that starts with `bad`."""

import codecs
import os
import re
import shutil
import subprocess
from collections import Counter

import pytest

from ortlint.errors import OrtlintError
from ortlint.findings import Edit, Failure, Finding, Fix, Report
from ortlint.fix import plan_fixes
from ortlint.fix.plan import MAX_BISECTION_STEPS
from ortlint.ir.diagnostic import CompileDiagnostic
from ortlint.ir.location import Loc
from ortlint.ir.unit import Gap
from ortlint.source.decoding import Source, read_source


def build_plan(root, call_counts=None):
    """Plan fixes for `root`. The fix for `bad_X` is `X`, with a line break for each `N`, but `bad_stuck` survives.

    The token `gap` yields a gap, `crash` a failure, `remote` a gap in another file, and `invalid` a compile error.
    `needy` is a compile error until `bad_provider` is fixed. `rescope` changes the scope of each finding.
    `limit_X` is a location at which the caller X exceeds a limit of the analysis.
    `call_counts` counts the analyses and compilations.
    """
    call_counts = Counter() if call_counts is None else call_counts

    def find_compile_errors(edited, accepted):
        call_counts["compile"] += 1
        is_provided = any(re.search(r"\bprovider", text) for text in (accepted | edited).values())
        return [
            CompileDiagnostic(path, "error", ((path, line_number),))
            for path, text in edited.items()
            for line_number, line in enumerate(text.splitlines(), 1)
            if re.search(r"\binvalid" if is_provided else r"\b(invalid|needy)", line)
        ]

    def check_overlays(overlays):
        call_counts["analysis"] += bool(overlays)
        findings, gaps, failures = [], [], []
        for path in sorted([*root.glob("*.cpp"), *root.glob("*.h")]):
            source = Source(overlays[str(path)]) if str(path) in overlays else read_source(path)
            for line_number, line in enumerate(source.lines, 1):
                for token in re.finditer(rb"\w+", line):
                    loc, text = (
                        Loc(path.name, line_number, token.start() + 1, line_number, token.end() + 1),
                        token[0].decode(),
                    )
                    scope = "other" if re.search(r"\brescope", source.text) else ""
                    decision = "confirm" if text == "bad_decision" else ""
                    edit = Edit(loc, f" {text}" if text == "bad_stuck" else text[4:].replace("N", "\n"))
                    fallback = Fix("fallback", (Edit(loc, "fallback"),)) if text == "bad_invalid2" else None
                    fix = Fix("fix", (edit,), decision=decision, fallback=fallback) if text.startswith("bad_") else None
                    if text.startswith("bad"):
                        findings.append(
                            Finding(code="X1", rule="x", severity="error", message=text, loc=loc, scope=scope, fix=fix)
                        )
                    gaps += [Gap(loc, "gap")] * (text == "gap")
                    gaps += [Gap(Loc("other.h", 1, 1, 1, 1), "gap")] * (text == "remote")
                    reason = f"tracking of `x` stops here: `f{line_number * 'f'}` is not followed; split `{text[6:]}`"
                    gaps += [Gap(loc, reason, oversized_function=text[6:])] * text.startswith("limit_")
                    failures += [Failure(path.name, "crash")] * (text == "crash")
        return Report(
            root=str(root), findings=tuple(findings), rules=(), files=(), gaps=tuple(gaps), failures=tuple(failures)
        )

    return plan_fixes(check_overlays({}), check_overlays, find_compile_errors)


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "a.cpp"
    path.write_text("int bad_x;\n")
    return path


def test_fixes_that_cause_regressions_are_rejected(file):
    file.write_text("bad_a bad_gap bad_b\nbad_crash bad_badness bad_c bad\n")
    result = build_plan(file.parent)
    assert [finding.message for finding in result.fixed] == ["bad_a", "bad_b", "bad_c"]
    assert [finding.message for finding in result.remaining.findings] == ["bad_gap", "bad_crash", "bad_badness", "bad"]
    assert file.read_text().startswith("bad_a")
    result.write_files()
    assert file.read_text() == "a bad_gap b\nbad_crash bad_badness c bad\n"


def count_validations(directory, text):
    """Return the messages of the findings that remain, and the numbers of analyses and compilations."""
    (directory / "a.cpp").write_text(text)
    call_counts = Counter()
    remaining = build_plan(directory, call_counts).remaining.findings
    return [finding.message for finding in remaining], call_counts["analysis"], call_counts["compile"]


def test_valid_fixes_need_one_validation(tmp_path):
    assert count_validations(tmp_path, "bad_a\n" * 50) == ([], 1, 1)


@pytest.mark.parametrize("count", [1, 30])
@pytest.mark.parametrize(("token", "analysis_count"), [("bad_gap", 2), ("bad_badness", 2), ("bad_stuck", 3)])
def test_analysis_count_is_independent_of_rejected_fix_count(tmp_path, token, analysis_count, count):
    text = f"gap badness\nbad_aNNa\n{token}\nbad_b\n" * count
    assert count_validations(tmp_path, text) == (["badness", token] * count, analysis_count, 1)


@pytest.mark.parametrize("count", [1, 30])
def test_compilation_count_is_independent_of_rejected_fix_count(tmp_path, count):
    text = "bad_aNNa\nbad_invalid\nbad_gap\nbad_b\n" * count
    assert count_validations(tmp_path, text) == (["bad_invalid", "bad_gap"] * count, 3, 2)


@pytest.mark.parametrize("index", [0, 21, 63])
def test_regression_without_location_is_bisected(tmp_path, index):
    text = "bad_a\n" * index + "bad_remote\n" + "bad_b\n" * (63 - index)
    remaining, analysis_count, _ = count_validations(tmp_path, text)
    assert remaining == ["bad_remote"]
    assert analysis_count <= 2 * 6 + 3


def test_second_regression_of_rejected_fix_is_not_bisected(tmp_path):
    assert count_validations(tmp_path, "bad_a\n" * 20 + "bad_gapNremote\n") == (["bad_gapNremote"], 2, 1)


def test_planning_stops_at_failed_analysis_limit(tmp_path, monkeypatch):
    monkeypatch.setattr("ortlint.fix.plan.MAX_FAILED_ANALYSES", 2)
    text = "bad_remote\n" + "bad_a\n" * 15
    assert count_validations(tmp_path, text) == (text.split(), 2, 0)


def test_bisection_is_bounded(tmp_path):
    remaining, analysis_count, _ = count_validations(tmp_path, "bad_remote\n" * 200)
    assert remaining == ["bad_remote"] * 200
    assert analysis_count <= MAX_BISECTION_STEPS + 3


def test_regressions_in_different_files_are_bisected_together(tmp_path):
    for index in range(10):
        (tmp_path / f"b{index}.cpp").write_text("bad_crash\nbad_a\n")
    assert count_validations(tmp_path, "") == (["bad_crash"] * 10, 4, 1)


def test_fix_is_applied_after_wrong_attribution(tmp_path):
    """The gap is in `other.h`, whose own fix is valid."""
    (tmp_path / "other.h").write_text("bad_a\n")
    assert count_validations(tmp_path, "bad_remote\n")[0] == ["bad_remote"]


def test_rejected_fix_is_retried_after_later_batch(tmp_path):
    assert count_validations(tmp_path, "bad_needy\nbad_crash\nbad_provider\n")[0] == ["bad_crash"]


def test_revealed_finding_is_fixed_in_the_same_batch(tmp_path):
    assert count_validations(tmp_path, "bad_bad_a\nbad_b\n") == ([], 2, 2)


def test_findings_that_mask_each_other_are_fixed_in_rounds(tmp_path):
    assert count_validations(tmp_path, "bad_bad_bad_a\nbad_b\n") == ([], 3, 3)


def test_fix_with_follow_up_is_not_rejected_with_another_fix(tmp_path):
    assert count_validations(tmp_path, "bad_bad_a\nbad_gap\n") == (["bad_gap"], 3, 2)


def test_caller_that_exceeds_a_limit_may_exceed_it_elsewhere(tmp_path):
    remaining, analysis_count, _ = count_validations(tmp_path, "limit_f\nbad_limit_f\nbad_limit_f\nbad_limit_g\n")
    assert (remaining, analysis_count) == (["bad_limit_g"], 2)


@pytest.mark.parametrize("token", ["bad_bad_gap", "bad_bad_invalid", "bad_bad_decision", "bad_" * 6 + "a"])
def test_fix_is_rejected_with_its_invalid_follow_up(tmp_path, token):
    (tmp_path / "a.cpp").write_text(f"{token}\nbad_b\n")
    assert list(build_plan(tmp_path).texts.values()) == [f"{token}\nb\n"]


def test_finding_with_another_scope_is_neither_new_nor_fixed(tmp_path):
    (tmp_path / "a.cpp").write_text("bad_rescope\nbad\n")
    assert [finding.message for finding in build_plan(tmp_path).fixed] == ["bad_rescope"]


def test_equal_finding_in_another_scope_and_line_is_new(tmp_path):
    assert count_validations(tmp_path, "bad_rescopeNbad\nbad\n")[0] == ["bad_rescopeNbad", "bad"]


def test_fallback_replaces_rejected_fix(tmp_path):
    (tmp_path / "a.cpp").write_text("bad_a\nbad_invalid2\n")
    assert list(build_plan(tmp_path).texts.values()) == ["a\nfallback\n"]


def test_preexisting_gaps_do_not_block_fix(file):
    file.write_text("gap bad_a\n")
    assert len(build_plan(file.parent).fixed) == 1


@pytest.mark.parametrize(
    ("bom", "codec", "comment"),
    [
        (b"", "utf-8", "naïve 😀"),
        (codecs.BOM_UTF8, "utf-8", "naïve"),
        (codecs.BOM_UTF16_LE, "utf-16-le", "naïve"),
        (codecs.BOM_UTF16_BE, "utf-16-be", "naïve"),
        (b"", "latin-1", "la mémoire est libérée après l'opération, déjà vérifiée"),
        (b"", "gbk", "创建输入张量并且运行模型然后读取输出结果"),
        (b"", "shift_jis", "入力テンソルを作成してモデルを実行します"),
    ],
)
def test_fix_preserves_encoding_and_line_endings(file, bom, codec, comment):
    text = f"#include <vector>\r\n/* {comment} */ int bad_x;\r\nint y;\nint z;"
    file.write_bytes(bom + text.encode(codec))
    build_plan(file.parent).write_files()
    assert file.read_bytes() == bom + text.replace("bad_", "").encode(codec)


@pytest.mark.skipif(os.name != "posix", reason="needs file modes and symbolic links")
def test_fix_preserves_mode_and_symlinks(file):
    target = file.rename(file.with_name("target"))
    target.chmod(0o750)
    file.symlink_to(target)
    build_plan(file.parent).write_files()
    assert file.is_symlink()
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("int x;\n", 0o750)


@pytest.mark.parametrize(
    ("modify_file", "message"),
    [
        (lambda path: path.write_text("int mine;\n"), "b.cpp changed"),
        (lambda path: path.chmod(0o444), "b.cpp is read-only"),
        (lambda path: path.unlink(), "cannot write .*b.cpp"),
    ],
)
def test_unwritable_file_aborts_all_writes(file, modify_file, message):
    other = file.with_name("b.cpp")
    other.write_text("int bad_y;\n")
    result = build_plan(file.parent)
    modify_file(other)
    before = {path: path.read_bytes() for path in file.parent.iterdir()}
    with pytest.raises(OrtlintError, match=message):
        result.write_files()
    assert {path: path.read_bytes() for path in file.parent.iterdir()} == before


def test_rejects_only_the_fix_that_adds_a_compile_error(file):
    file.write_text("bad_a bad_invalid bad_b\n")
    assert [finding.message for finding in build_plan(file.parent).fixed] == ["bad_a", "bad_b"]


@pytest.fixture(params=[("git", "apply", "--whitespace=nowarn"), ("patch", "-p1", "--batch")], ids=["git", "patch"])
def patch_command(request):
    if not shutil.which(request.param[0]):
        pytest.skip(f"needs {request.param[0]}")
    return request.param


def assert_patch_applies(file, patch_command):
    result = build_plan(file.parent)
    (expected,) = (original.encode_text(text) for original, text in result.texts.items())
    assert expected != file.read_bytes()
    subprocess.run(patch_command, input=result.format_diff(), cwd=file.parent, check=True)
    assert file.read_bytes() == expected


@pytest.mark.parametrize(
    "content",
    [
        b"int bad_x;\n",
        b"int y;\nint bad_x;",
        b"int y;\r\nint bad_x;\r\n",
        b"int y;\rint bad_x;\r",
        b"// \x1b[31m\nint bad_x;\n",
        b"\xef\xbb\xbfint bad_x;\r\n\x0c\r\nint bad_y;",
        "// 创建输入张量并且运行模型然后读取输出结果\nint bad_x;\n".encode("gbk"),
        "// la mémoire est libérée après l'opération, déjà vérifiée\nint bad_x;\n".encode("latin-1"),
        "\ufeffint y;\r\nint bad_x;\r\n".encode("utf-16-le"),
        "\ufeffint y;\r\nint bad_x;\r\n".encode("utf-16-be"),
    ],
)
def test_patch_applies_to_any_encoding_and_line_end(file, content, patch_command):
    file.write_bytes(content)
    assert_patch_applies(file, patch_command)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX file names")
@pytest.mark.parametrize("name", ["with space", " x ", "tab\t1", "line\nfeed", 'quote"', "back\\slash", "模型", "-n"])
def test_patch_applies_to_any_file_name(file, name, patch_command):
    assert_patch_applies(file.rename(file.with_name(f"{name}.cpp")), patch_command)


def test_rejected_fix_is_not_advertised(tmp_path):
    (tmp_path / "a.cpp").write_text("bad_one bad_invalid")
    [remaining] = build_plan(tmp_path).remaining.findings
    assert (remaining.message, remaining.fix) == ("bad_invalid", None)


def test_fix_with_decision_is_not_applied(tmp_path):
    (tmp_path / "a.cpp").write_text("bad_one bad_decision")
    plan = build_plan(tmp_path)
    assert list(plan.texts.values()) == ["one bad_decision"]
    assert plan.remaining.findings[0].fix.decision
