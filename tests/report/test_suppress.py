import pytest
from reporting import BUFFER, LEAK

from ortlint.report import suppress


def get_unsuppressed_messages(files, text, rules=(BUFFER, LEAK)):
    """Return the unsuppressed messages for `text`, in which `BUG` marks a finding and `STEP` a step of its trace."""
    files.write("a.cpp", text)
    trace = (files.make_note("a.cpp", "STEP", "borrowed"),) if "STEP" in text else ()
    findings = [files.make_finding("a.cpp", "BUG", trace=trace)] if "BUG" in text else []
    return [finding.message for finding in suppress.apply_suppressions(findings, ["a.cpp"], rules, files.get_source)]


@pytest.mark.parametrize(
    "text",
    [
        "BUG; // NOLINT",
        "BUG; // NOLINT: the buffer is static",
        "BUG; /* NOLINT(dangling-buffer) */",
        "BUG; // NOLINT(ORT101)",
        "BUG; // NOLINT(ort101)",
        "BUG; // NOLINT(ortlint-dangling-buffer)",
        "BUG; // NOLINT(bugprone-foo, dangling-*)",
        "BUG; // NOLINT(*)",
        "// NOLINTNEXTLINE(dangling-buffer)\nBUG;",
        "// NOLINTNEXTLINE\r\nBUG;\r\n",
        "/* why\n NOLINTNEXTLINE(ORT101) */\nBUG;",
        "// NOLINTBEGIN(ORT1*)\nf();\nBUG;\n// NOLINTEND(ORT1*)",
        "// NOLINTBEGIN\n// NOLINTBEGIN(other)\n// NOLINTEND(other)\nBUG;\n// NOLINTEND",
        "// NOLINTNEXTLINE(ORT101)\nrun(a,\n    {1, 2},\n    BUG);",
        "run(BUG,\n    {1, 2}); // NOLINT(ORT101)",
        "STEP; // NOLINT(dangling-buffer)\nBUG;",
        "int n = 1'000; BUG; // NOLINT",
        "char q = '\"'; BUG; // NOLINT",
        "#error don't\nBUG; // NOLINT",
    ],
)
def test_matching_comment_suppresses_finding(files, text):
    assert get_unsuppressed_messages(files, text) == []


@pytest.mark.parametrize(
    "text",
    [
        "BUG; // NOLINT(bugprone-foo)",
        "BUG; // NOLINT()",
        "BUG; // NOLINT(bugprone-foo",
        "BUG; // NOLINTED",
        "BUG; // NOLINTNEXTLINE",
        "// NOLINTNEXTLINE\n\nBUG;",
        "before(); // NOLINT\nBUG;\nafter(); // NOLINT",
        "void f() { // NOLINT\n  BUG;\n} // NOLINT",
        "void f() {} // NOLINT\nBUG;",
        "class C {\n private: // NOLINT\n  BUG;\n};",
        "#include <x> // NOLINT\nBUG;",
        'BUG("// NOLINT");',
        'BUG(R"x(" // NOLINT )x");',
        "STEP; // NOLINT\nBUG;",
        "// NOLINTBEGIN\n// NOLINTEND\nBUG;",
        "// NOLINTBEGIN\nBUG;",
    ],
)
def test_non_matching_comment_does_not_suppress(files, text):
    assert get_unsuppressed_messages(files, text) == ["it dangles"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("f(); // NOLINT(dangling-buffer)", "`NOLINT(dangling-buffer)` suppresses nothing"),
        ("BUG; // NOLINT(ORT101,ORT501)", "`NOLINT(ORT501)` suppresses nothing"),
        ("// NOLINTBEGIN(ORT101)\n// NOLINTEND(ORT501)", "`NOLINTBEGIN(ORT101)` has no matching `NOLINTEND`"),
    ],
)
def test_unused_rule_name_is_reported(files, text, message):
    assert get_unsuppressed_messages(files, text) == [message]


@pytest.mark.parametrize("comment", ["", "(bugprone-foo)", "(dangling-*)", "(ORT101, unused-suppression)"])
def test_other_unused_comments_are_ignored(files, comment):
    assert get_unsuppressed_messages(files, f"f(); // NOLINT{comment}") == []


def test_disabled_rule_suppression_is_not_reported(files):
    assert get_unsuppressed_messages(files, "f(); // NOLINT(dangling-buffer)", rules=[LEAK]) == []


def test_unused_comment_location_uses_byte_columns(files):
    files.write("a.cpp", "f();\ng(); // é NOLINT(ORT101)\n", "utf-16")
    (finding,) = suppress.apply_suppressions([], ["a.cpp"], [BUFFER], files.get_source)
    assert (finding.rule, finding.loc) == ("unused-suppression", files.find_loc("a.cpp", "NOLINT(ORT101)"))
