"""One self-contained page, with no scripts: findings, their traces, and ownership graphs."""

import re
from collections import Counter
from collections.abc import Iterator
from importlib.resources import files
from itertools import pairwise

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from ortlint.findings import Finding, Report
from ortlint.ownership import Scope
from ortlint.report.excerpt import Line, build_excerpts
from ortlint.report.graph import render_svg
from ortlint.report.summary import format_summary, list_unanalysed_files
from ortlint.report.text import escape_unprintable
from ortlint.report.workspace import Workspace


def render_report(report: Report, workspace: Workspace) -> str:
    scopes: dict[str, list[Scope]] = {}
    for scope in report.scopes:
        scopes.setdefault(scope.name, []).append(scope)

    def render_graph(finding: Finding) -> Markup | None:
        scope = _find_scope(finding, scopes.get(finding.scope, []))
        return Markup(render_svg(scope)) if scope and scope.edges else None

    resources = files(__package__)
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters.update(printable=escape_unprintable, prose=_render_inline_code, segments=_split_segments)
    page = environment.from_string((resources / "report.html").read_text("utf-8")).render(
        style=Markup((resources / "report.css").read_text("utf-8")),
        project=workspace.root.name,
        summary=format_summary(report),
        findings=report.findings,
        rule_counts=Counter(finding.rule for finding in report.findings),
        rules=report.rules,
        failures=list_unanalysed_files(report),
        gaps=[gap for gap in report.gaps if not gap.fatal],
        excerpts=lambda finding: build_excerpts(finding, workspace),
        graph=render_graph,
    )
    return page.encode("ascii", "xmlcharrefreplace").decode() + "\n"


def _find_scope(finding: Finding, candidates: list[Scope]) -> Scope | None:
    """Return the scope in `candidates` that contains most of the trace of `finding`.

    Overloads and separate programs share names.
    """
    locations = [finding.loc, *(note.loc for note in finding.trace)]

    def measure_overlap(scope: Scope) -> tuple[int, int]:
        in_file = [location for location in locations if location.file == scope.loc.file]
        return sum(scope.loc.line <= location.line <= scope.loc.end_line for location in in_file), len(in_file)

    return max(candidates, key=measure_overlap, default=None)


def _render_inline_code(text: str) -> Markup:
    """Convert the backtick spans in `text` to `<code>` elements."""
    parts = re.split(r"`([^`]+)`", escape_unprintable(text))
    return Markup().join(Markup("<code>%s</code>") % part if index % 2 else part for index, part in enumerate(parts))


def _split_segments(line: Line) -> Iterator[tuple[str, str]]:
    """Yield the segments of the text of `line`, each with the CSS class of the marks that cover it."""
    boundaries = {0, len(line.text), *(boundary for mark in line.marks for boundary in (mark.start, mark.end))}
    for start, end in pairwise(sorted(boundaries)):
        covering_marks = [mark for mark in line.marks if mark.start <= start < mark.end]
        yield (
            line.text[start:end],
            "primary" if any(mark.primary for mark in covering_marks) else "step" if covering_marks else "",
        )
