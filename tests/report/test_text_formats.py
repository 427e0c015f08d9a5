from textwrap import dedent

import click
import pytest
from reporting import LEAK

from ortlint.findings import Edit, Failure, Fix, SiteCounts
from ortlint.ir.location import Loc
from ortlint.ir.unit import Gap
from ortlint.report.formats import render_report
from ortlint.report.summary import format_summary


def render_text(name, files, *findings, **fields):
    return click.unstyle(render_report(name, files.make_report(*findings, **fields), files.make_workspace()))


def test_full_format_shows_inline_trace(files):
    files.write("a.cpp", "\n" * 7 + "  vector pixels;\n  auto t = wrap(pixels);\n  return t;\n}\n")
    trace = (
        files.make_note("a.cpp", "vector pixels", ""),
        files.make_note("a.cpp", "wrap(pixels)", "borrowed here"),
        files.make_note("a.cpp", "return t", "leaves here"),
        files.make_note("a.cpp", "}", "destroyed here"),
    )
    fix = Fix("keep `pixels`", (Edit(trace[0].loc, "static vector pixels"),))
    assert render_text(
        "full", files, files.make_finding("a.cpp", "return t", trace=trace, help="copy it", fix=fix)
    ) == dedent("""\
        a.cpp:10:3: error: it dangles [dangling-buffer]
           |
         8 |   vector pixels;
         9 |   auto t = wrap(pixels);
           |            ------------ borrowed here
        10 |   return t;
           |   ^^^^^^^^ leaves here
        11 | }
           | - destroyed here
           = help: copy it
           = with --fix, if it verifies: keep `pixels`

        """)


def test_full_format_numbers_cross_file_trace(files):
    files.write("a.cpp", "run(t);\n")
    files.write("b.h", "t = wrap(v);\n")
    trace = (files.make_note("b.h", "wrap", "borrowed"), files.make_note("a.cpp", "run", "used"))
    assert render_text("full", files, files.make_finding("a.cpp", "run", trace=trace)) == dedent("""\
        a.cpp:1:1: error: it dangles [dangling-buffer]
          |
        1 | run(t);
          | ^^^ (2) used
          |
         --> b.h:1:5
          |
        1 | t = wrap(v);
          |     ---- (1) borrowed

        """)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_full_format_underlines_by_display_width(files, encoding):
    files.write("a.cpp", '\tf("模型e\u0301",\t输入);\r\n', encoding)
    header, _, line, underline, _ = render_text("full", files, files.make_finding("a.cpp", "输入")).splitlines()
    assert header.startswith("a.cpp:1:12:")
    assert line == '1 |     f("模型e\u0301",    输入);'
    assert underline == "  | " + " " * 18 + "^^^^"


def test_full_format_truncates_long_line(files):
    files.write("a.cpp", "x" * 5000 + " BUG " + "y" * 5000)
    *_, line, underline, _ = render_text("full", files, files.make_finding("a.cpp", "BUG")).splitlines()
    assert len(line) < 100
    assert line.index("BUG") == underline.index("^^^")


def test_finding_renders_after_file_deletion(files):
    files.write("a.cpp", "  BUG;")
    finding = files.make_finding("a.cpp", "BUG")
    (files.root / "a.cpp").unlink()
    assert render_text("full", files, finding).startswith("a.cpp:1:3: error: it dangles")


def test_path_style_depends_on_format(files, monkeypatch):
    files.write("src/a.cpp", "BUG;")
    finding = files.make_finding("src/a.cpp", "BUG", rule=LEAK)
    monkeypatch.chdir(files.root / "src")
    assert render_text("concise", files, finding) == "a.cpp:1:1: warning: it dangles [handle-leak]\n"
    assert (
        render_text("msvc", files, finding)
        == f"{files.root / 'src/a.cpp'}(1,1): warning ORT501: it dangles [handle-leak]\n"
    )
    assert "file=src/a.cpp," in render_text("github", files, finding)


def test_github_escapes_properties_and_messages(files):
    files.write("a,%.cpp", "f(BUG);")
    finding = files.make_finding("a,%.cpp", "BUG", message="100% of a::b", help="fix it")
    assert render_text("github", files, finding, failures=(Failure("b.c", "crashed"),)).splitlines() == [
        "::error file=b.c,title=ortlint%3A not analysed::crashed",
        "::error file=a%2C%25.cpp,line=1,endLine=1,col=3,endColumn=6,title=dangling-buffer (ORT101)"
        "::100%25 of a::b%0Ahelp: fix it",
    ]


def test_summary_counts_findings_files_and_sites(files):
    files.write("a.cpp", "BUG;")
    files.write("b.cpp", "")
    loc = Loc("b.cpp", 1, 1, 1, 1)
    error, warning = files.make_finding("a.cpp", "BUG"), files.make_finding("a.cpp", "BUG", rule=LEAK)
    coverage = {"sites": SiteCounts(2, 1), "gaps": (Gap(loc, "syntax error"),)}
    assert format_summary(files.make_report()) == "No findings in 2 files (no borrows or handles to check)"
    assert format_summary(files.make_report(warning, error, warning, **coverage)) == (
        "1 error and 2 warnings in 2 files (1 of 2 borrows and handles checked; --show-gaps lists the other 1)"
    )
    assert format_summary(files.make_report(gaps=(Gap(loc, "syntax error", fatal=True),))) == (
        "No findings in 1 file (1 file could not be analysed)"
    )
