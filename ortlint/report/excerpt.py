"""Builds source excerpts annotated with a finding's trace."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from ortlint.findings import Finding, Note
from ortlint.ir.location import Loc
from ortlint.report.text import escape_unprintable
from ortlint.report.workspace import Workspace

_TAB = "    "
_MAX_LINE_LENGTH = 200
_MARGIN = 40
_MAX_MARK_LENGTH = 100


class Mark(NamedTuple):
    """A range of a `Line`'s text. `step` is its one-based index in the trace, or 0 if it is not part of the trace."""

    start: int
    end: int
    label: str
    primary: bool
    step: int


class Line(NamedTuple):
    number: int
    text: str
    marks: list[Mark]


class Excerpt(NamedTuple):
    loc: Loc
    lines: list[Line]


def build_excerpts(finding: Finding, workspace: Workspace) -> list[Excerpt]:
    """Return one excerpt for each file, starting with the file of `finding`. Unprintable characters are escaped."""
    notes = [*enumerate(finding.trace, 1), *((0, note) for note in finding.notes)]
    if all(note.loc != finding.loc for _, note in notes):
        notes.append((0, Note(finding.loc, "")))
    by_file: dict[str, list[tuple[int, Note]]] = {finding.loc.file: []}
    for step, note in notes:
        by_file.setdefault(note.loc.file, []).append((step, note))
    result = []
    for file, in_file in by_file.items():
        in_file.sort(key=lambda each: each[1].loc.line)
        lines: list[Line] = []
        for number, on_line in groupby(in_file, key=lambda each: each[1].loc.line):
            text = _format_source_text(workspace.get_line(file, number).decode()).rstrip()
            marks = [_make_mark(note, step, note.loc == finding.loc, text, workspace) for step, note in on_line]
            lines += _clip_line(Line(number, text, marks))
        result.append(Excerpt(in_file[0][1].loc, lines))
    return result


def _format_source_text(text: str) -> str:
    return escape_unprintable(text).replace("\t", _TAB)


def _make_mark(note: Note, step: int, primary: bool, text: str, workspace: Workspace) -> Mark:
    loc = note.loc
    start = len(_format_source_text(workspace.get_line_prefix(*loc.start)))
    end = len(
        _format_source_text(workspace.get_line_prefix(loc.file, loc.line, loc.end_column))
        if loc.end_line == loc.line
        else text
    )
    return Mark(start, max(end, start + 1), escape_unprintable(note.message), primary, step)


def _clip_line(line: Line) -> Iterator[Line]:
    """Yield `line` or, if it is too long, one copy for each mark, truncated to the text around that mark."""
    if len(line.text) <= _MAX_LINE_LENGTH:
        yield line
        return
    for mark in line.marks:
        end = min(mark.end, mark.start + _MAX_MARK_LENGTH)
        left, right = max(mark.start - _MARGIN, 0), end + _MARGIN
        prefix, suffix = "..." if left else "", "..." if right < len(line.text) else ""
        shift = len(prefix) - left
        text = prefix + line.text[left:right] + suffix
        yield Line(line.number, text, [mark._replace(start=mark.start + shift, end=end + shift)])
