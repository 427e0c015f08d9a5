"""Attributes a diagnostic in edited text to the fixes that most likely cause it.

This only selects the next set of fixes to validate, so a wrong attribution costs time and never admits a fix.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from ortlint.findings import Edit, Finding
from ortlint.fix.edits import sort_edits

_LINE_END = re.compile(r"\r\n?|\n")


class EditIndex:
    """The lines that the fixes of `findings` occupy after `edits`. A file is absolute or relative to `root`."""

    def __init__(self, findings: Sequence[Finding], edits: Iterable[Edit], root: str) -> None:
        self._findings, self._root = findings, root
        self._new_lines: defaultdict[str, dict[Edit, range]] = defaultdict(dict)
        line_shifts: defaultdict[str, int] = defaultdict(int)
        for edit in sort_edits(edits):
            path, added_count = self._get_path(edit.loc.file), len(_LINE_END.findall(edit.text))
            start = edit.loc.line + line_shifts[path]
            self._new_lines[path][edit] = range(start, start + added_count + 1)
            line_shifts[path] += added_count - (edit.loc.end_line - edit.loc.line)

    def resolve_line(self, file: str, line: int) -> tuple[str, int]:
        return self._get_path(file), line

    def get_new_line(self, file: str, old_line: int) -> tuple[str, int]:
        """Return the path and the line in the edited text for `old_line`, which is approximate on an edited line."""
        path, line = self._get_path(file), old_line
        for edit, new_lines in self._new_lines[path].items():
            if edit.loc.end_line < old_line:
                line = old_line + new_lines[-1] - edit.loc.end_line
        return path, line

    def find_suspects(
        self, lines: Sequence[tuple[str, int]], scope: str = "", survivors: Sequence[Finding] = ()
    ) -> Sequence[Finding]:
        """Return the findings whose fixes are nearest to a diagnostic, or all of them if none is in its files.

        `lines` are the location of the diagnostic and then its related locations, in the edited text.
        `survivors` are the findings that equal the diagnostic but for their location.
        """
        resolved = [self.resolve_line(*it) for it in lines]
        if survivors:
            distances = [abs(self.get_new_line(it.loc.file, it.loc.line)[1] - resolved[0][1]) for it in survivors]
            return [it for it, distance in zip(survivors, distances, strict=True) if distance == min(distances)]
        return (
            self._select_findings(self._find_edits(resolved[:1]))
            or self._select_findings(self._find_edits(resolved))
            or [finding for finding in self._findings if scope and finding.scope == scope]
            or self._select_findings({edit for path, _ in resolved for edit in self._new_lines[path]})
            or self._findings
        )

    def _find_edits(self, lines: Iterable[tuple[str, int]]) -> set[Edit]:
        return {edit for path, line in lines for edit, new_lines in self._new_lines[path].items() if line in new_lines}

    def _select_findings(self, edits: set[Edit]) -> list[Finding]:
        return [it for it in self._findings if it.fix and not edits.isdisjoint((*it.fix.edits, *it.fix.assertions))]

    def _get_path(self, file: str) -> str:
        return os.path.normpath(os.path.join(self._root, file))
