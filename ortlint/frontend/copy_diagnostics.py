"""Asks clang whether a copy compiles.

The usual parse skips library function bodies, and so accepts `values.emplace_back(value)` for a move-only `value`.
"""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from ortlint.frontend.inputs import Inputs
from ortlint.frontend.recovery.driver import parse_with_recovery
from ortlint.ir.location import Loc
from ortlint.project.job import Job
from ortlint.source.lexer import mask_non_code

# Matches `Value` in `std::vector<Ort::Value>`: an unqualified name outside namespace `std`.
_CLASS_NAME = re.compile(r"(?<!std::)\b\w+\b(?!::)")


class CopyDiagnostics:
    """The compile errors of `job`, parsed with library function bodies."""

    def __init__(self, job: Job, overlays: Mapping[str, bytes], cache_directory: Path) -> None:
        self._inputs = inputs = Inputs(job, overlays)
        parsed = parse_with_recovery(inputs, cache_directory.absolute(), library_bodies=True)
        self._error_lines = {(error.path, error.line) for error in parsed.prefix_errors}
        self._instantiation_words: set[str] = set()
        for error in parsed.errors:
            self._error_lines.add((error.path, error.line))
            notes = zip(error.note_lines, error.notes, strict=True)
            if requests := [line for line, note in notes if note.endswith(("requested here", "required here"))]:
                self._error_lines.update(requests)
                self._instantiation_words.update(re.findall(r"\w+", " ".join((error.message, *error.notes))))

    def is_rejected(self, loc: Loc, type_names: Iterable[str]) -> bool:
        """Return True if the statement at `loc`, which copies one of `type_names`, has or causes a compile error.

        Clang reports a failed instantiation only at its first use, so one that names a copied type also counts.
        """
        if any(not self._instantiation_words.isdisjoint(_CLASS_NAME.findall(name)) for name in type_names):
            return True
        return any(
            self._is_same_statement(path, line, loc.line)
            for path, line in self._error_lines
            if path in self._inputs.project_files and self._inputs.get_name(path) == loc.file
        )

    def _is_same_statement(self, path: str, line: int, other_line: int) -> bool:
        first, last = sorted((line, other_line))
        between = self._inputs.project_files[path].content.split(b"\n")[first - 1 : last - 1]
        return b";" not in mask_non_code(b"\n".join(between))
