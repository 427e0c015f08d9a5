"""Determines whether a run analysed the code of a baseline entry."""

import os
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ortlint.errors import OrtlintError
from ortlint.findings import Report
from ortlint.project.git import SUBMODULE_MODE, list_index
from ortlint.report.identity import hash_statement
from ortlint.report.summary import list_unanalysed_files
from ortlint.report.workspace import Workspace


class _Statement(NamedTuple):
    last_line: int
    words: list[str]


class Coverage:
    """`is_whole_project` is True if the run was given the project root."""

    def __init__(self, report: Report, workspace: Workspace, *, is_whole_project: bool) -> None:
        self._report, self._workspace = report, workspace
        self._failed_files = {failure.file for failure in list_unanalysed_files(report)}
        self.analysed_files = set(report.files) - self._failed_files
        self.is_complete = is_whole_project and not self._failed_files
        self._statements: dict[str, list[_Statement]] = {}

    def is_deleted(self, file: str) -> bool:
        """False for a `file` that is absent because its submodule or sparse directory is not checked out."""
        path = self._workspace.root / file
        return not os.path.exists(path) and self._omitted_paths.isdisjoint((path, *path.parents))

    @cached_property
    def _omitted_paths(self) -> set[Path]:
        top = self._workspace.repository
        try:
            index = list_index(top)
        except OrtlintError:
            return set()
        return {
            top / entry.path
            for entry in index
            if entry.tag in "Ss" or (entry.mode == SUBMODULE_MODE and not (top / entry.path / ".git").exists())
        }

    def is_statement_skipped(self, file: str, code: str, scope_name: str, identity: str) -> bool:
        """Whether `file` still has the statement that `identity` hashes, in code that may not have been analysed."""
        statements = self._get_statements(file)
        lines = [line for line, words in statements if hash_statement(code, scope_name, words) == identity]
        if not lines:
            return False
        scopes = [scope for scope in self._report.scopes if scope.name == scope_name]
        # A failed file may define a callee that the finding depends on.
        if self._failed_files or any(scope.gaps for scope in scopes):
            return True
        if not scopes:
            # The scope was skipped, was renamed, or is a caller in another file.
            text = "".join(word for _, words in statements for word in words)
            is_declared = all(part in text for part in scope_name.partition("<")[0].split("::")[-2:])
            return is_declared or not self.is_complete or bool(self._report.gaps)
        scope_lines = [scope.loc.line for scope in scopes if scope.loc.file == file]
        skipped_ranges = list(self._iter_skipped_ranges(file))
        for line in lines:
            scope_line = max((start for start in scope_lines if start <= line), default=line)
            if any(first <= line and scope_line <= last for first, last in skipped_ranges):
                return True
        return False

    def _iter_skipped_ranges(self, file: str) -> Iterator[tuple[int, int]]:
        """The line ranges of the gaps in `file`, and of the `#if` branches in which the report has no location."""
        report = self._report
        yield from ((gap.loc.line, gap.loc.end_line) for gap in report.gaps if gap.loc.file == file)
        locations = (loc for scope in report.scopes for loc in (scope.loc, *(edge.loc for edge in scope.edges)))
        analysed_lines = {loc.line for loc in locations if loc and loc.file == file}
        for first, last in _iter_conditional_branches(self._get_statements(file)):
            if analysed_lines.isdisjoint(range(first, last)):
                yield first, last

    def _get_statements(self, file: str) -> list[_Statement]:
        if file not in self._statements:
            self._statements[file] = [
                _Statement(tokens[-1].line, [token.text.decode() for token in tokens])
                for tokens in self._workspace.get_tokens(file).iter_statements()
            ]
        return self._statements[file]


def _iter_conditional_branches(statements: Iterable[_Statement]) -> Iterator[tuple[int, int]]:
    open_lines: list[int] = []
    for line, words in statements:
        directive = "".join(words[:2])
        if directive.startswith(("#el", "#endif")) and open_lines:
            yield open_lines.pop(), line
        if directive.startswith(("#if", "#el")):
            open_lines.append(line)
