"""Each finding with the source lines of its trace."""

from collections.abc import Iterator

from click import style
lazy from wcwidth import wcswidth

from ortlint.findings import Finding, Report
from ortlint.report.excerpt import Line, build_excerpts
from ortlint.report.formats.concise import COLOURS, format_headline, format_position
from ortlint.report.text import escape_unprintable
from ortlint.report.workspace import Workspace


def render_report(report: Report, workspace: Workspace) -> str:
    return "".join(f"{format_finding(finding, workspace)}\n\n" for finding in report.findings)


def format_finding(finding: Finding, workspace: Workspace) -> str:
    parts = build_excerpts(finding, workspace)
    lines = [line for part in parts for line in part.lines]
    blank = " " * max(len(str(line.number)) for line in lines)
    steps = [mark.step for line in lines for mark in line.marks if mark.step and mark.label]
    # Step numbers are needed only if the trace order differs from the line order.
    numbered = steps != sorted(steps)

    rows = [format_headline(finding, workspace)]
    for part in parts:
        if part.loc.file != finding.loc.file:
            rows += [
                _format_gutter(f"{blank} |"),
                f"{_format_gutter(f'{blank}-->')} {format_position(part.loc, workspace)}",
            ]
        rows.append(_format_gutter(f"{blank} |"))
        for line in part.lines:
            rows.append(f"{_format_gutter(f'{line.number:>{len(blank)}} |')} {line.text}".rstrip())
            rows += (f"{_format_gutter(f'{blank} |')} {row}" for row in _format_underlines(line, finding, numbered))
    if finding.help:
        rows.append(f"{_format_gutter(f'{blank} =')} {style('help:', bold=True)} {escape_unprintable(finding.help)}")
    if finding.fix:
        label = "in the editor:" if finding.fix.decision else "with --fix, if it verifies:"
        text = f"{finding.fix.title} ({finding.fix.decision})" if finding.fix.decision else finding.fix.title
        rows.append(f"{_format_gutter(f'{blank} =')} {style(label, bold=True)} {escape_unprintable(text)}")
    return "\n".join(rows)


def _format_underlines(line: Line, finding: Finding, numbered: bool) -> Iterator[str]:
    for mark in line.marks:
        if mark.label or mark.primary:
            indent = _get_display_width(line.text[: mark.start].ljust(mark.start))
            underline = ("^" if mark.primary else "-") * max(_get_display_width(line.text[mark.start : mark.end]), 1)
            label = f"({mark.step}) {mark.label}" if numbered and mark.step else mark.label
            colour = COLOURS[finding.severity] if mark.primary else "cyan"
            yield " " * indent + style(f"{underline} {label}".rstrip(), fg=colour, bold=mark.primary)


def _format_gutter(text: str) -> str:
    return style(text, fg="blue", bold=True)


def _get_display_width(text: str) -> int:
    if text.isascii():
        return len(text)
    return wcswidth(text)
