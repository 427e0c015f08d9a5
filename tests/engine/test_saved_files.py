"""Findings are independent of the encoding, line endings and name of a file."""

import json

import pytest
from checkout import CLEAN_SOURCE, DANGLING_SOURCE
from projects import write_files

import ortlint
from ortlint.report.formats import render_report
from ortlint.report.workspace import Workspace

COMMENTS = {
    "utf-8": "😀 é, charset=gbk",
    "utf-8-sig": "图像",
    "utf-16": "😀 图像",
    "utf-32": "图像",
    "gbk": "图像",
    "shift_jis": "表示機能",  # its last byte is a backslash
    "latin-1": "données prétraitées",
}


def collect_findings(root, *paths):
    report = ortlint.check([root / path for path in paths or ["."]], settings=ortlint.Settings(root=root), jobs=1)
    assert (report.failures, report.gaps) == ((), ())
    return json.loads(render_report("json", report, Workspace(root)))["findings"]


def get_marked_text(finding, text):
    """Return the line number and the substring of `text` at the location of `finding` and of each trace step."""
    lines = text.splitlines()
    locations = [finding["location"], *(step["location"] for step in finding["trace"])]
    return [
        (location["line"], lines[location["line"] - 1][location["column"] - 1 : location["end_column"] - 1])
        for location in locations
    ]


def make_commented_source(comment):
    return DANGLING_SOURCE.replace("  return", f"  // {comment}\n  /* {comment} */ return")


@pytest.fixture(scope="module")
def reference_finding(tmp_path_factory):
    (finding,) = collect_findings(write_files(tmp_path_factory.mktemp("plain"), {"a.cpp": make_commented_source("x")}))
    assert (12, "tensor") in get_marked_text(finding, make_commented_source("x"))
    return finding


@pytest.mark.parametrize(("newline", "indent"), [("\n", "  "), ("\r\n", "\t"), ("\r", "  ")])
@pytest.mark.parametrize("encoding", COMMENTS)
def test_encodings_line_endings_and_tabs(tmp_path, reference_finding, encoding, newline, indent):
    text = make_commented_source(COMMENTS[encoding]).replace("\n  ", f"\n{indent}").replace("\n", newline)
    (finding,) = collect_findings(write_files(tmp_path, {"a.cpp": text.encode(encoding)}))
    assert get_marked_text(finding, text) == get_marked_text(reference_finding, make_commented_source("x"))
    assert (finding["message"], finding["fingerprint"]) == (
        reference_finding["message"],
        reference_finding["fingerprint"],
    )


@pytest.mark.parametrize("encoding", COMMENTS)
def test_header_suppression_in_each_encoding(tmp_path, encoding):
    header = f"// {COMMENTS[encoding]}\n{DANGLING_SOURCE}"
    write_files(tmp_path, {"a.h": header.encode(encoding), "a.cpp": '#include "a.h"\n'})
    assert [finding["location"]["line"] for finding in collect_findings(tmp_path)] == [12]
    write_files(tmp_path, {"a.h": header.replace("return tensor;", "return tensor;  // NOLINT").encode(encoding)})
    assert collect_findings(tmp_path) == []


@pytest.mark.parametrize("name", ["A.CPP", "a.C", "a.HPP", "my code/模型 (1) é.cpp", "-a%20#$'.cc", "a@b/c@d.cxx"])
def test_special_characters_in_file_names(tmp_path, name):
    root = write_files(tmp_path / 'my "project" é', {name: DANGLING_SOURCE})
    assert [finding["location"]["file"] for finding in collect_findings(root)] == [name]


def test_included_fragment_is_checked(tmp_path):
    write_files(tmp_path, {"a.cpp": '#include "body.inc"\n', "body.inc": DANGLING_SOURCE})
    assert [finding["location"]["file"] for finding in collect_findings(tmp_path)] == ["body.inc"]


def test_non_unicode_file_name_is_reported(tmp_path):
    name = "caf\udce9.cpp"
    try:
        write_files(tmp_path, {name: CLEAN_SOURCE, f"other {name}": "", "a.cpp": DANGLING_SOURCE})
    except OSError, UnicodeError:
        pytest.skip("this file system takes only Unicode names")
    report = ortlint.check(tmp_path, jobs=1)
    assert [finding.loc.file for finding in report.findings] == ["a.cpp"]
    assert ["rename it" in failure.reason for failure in report.failures] == [True]


def test_include_lookup_ignores_case(tmp_path):
    write_files(tmp_path, {"src/a.cpp": '#include "Lib\\Storage.H"\n' + CLEAN_SOURCE.replace("static", "STORAGE")})
    write_files(tmp_path, {"include/Lib/storage.h": "#define STORAGE static\n"})
    assert collect_findings(tmp_path) == []
    write_files(tmp_path, {"include/Lib/storage.h": "#define STORAGE\n"})
    assert [finding["rule"] for finding in collect_findings(tmp_path, "src")] == ["dangling-buffer"]


def test_symlinks_yield_one_finding_at_real_path(tmp_path):
    root = write_files(tmp_path / "real", {"src/a.h": DANGLING_SOURCE, "b.cpp": '#include "alias/a.h"\n'})
    for link, target in {"real/alias": "src", "real/other.h": "src/a.h", "linked": "real"}.items():
        (tmp_path / link).symlink_to(target)
    for project_root, path in [(root, "."), (root, "other.h"), (root, "alias"), (tmp_path / "linked", ".")]:
        assert [finding["location"]["file"] for finding in collect_findings(project_root, path)] == ["src/a.h"]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (DANGLING_SOURCE.encode("utf-16-le"), "byte-order mark"),
        (DANGLING_SOURCE.encode() + b" " * 2**23, "limit of 8 MB"),
    ],
    ids=["unmarked", "huge"],
)
def test_unreadable_file_fails_only_if_it_references_ort(tmp_path, content, reason):
    write_files(tmp_path, {"a.cpp": content, "weights.h": bytes(1000)})
    (failure,) = ortlint.check(tmp_path).failures
    assert failure.file == "a.cpp"
    assert reason in failure.reason
