"""The files that a report's locations point into."""

import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from ortlint.errors import OrtlintError
from ortlint.ir.location import Loc
from ortlint.report.tokens import StatementIndex
from ortlint.source.decoding import Source, read_source


class Workspace:
    """Provides the text of a `Loc.file` and its path for each output format. `overlays` are keyed by absolute path."""

    def __init__(self, root: str | Path, overlays: Mapping[str, str] | None = None) -> None:
        self.root = Path(root)
        self._overlays = {self.root / path: text for path, text in (overlays or {}).items()}
        self._sources: dict[str, Source] = {}
        self._tokens: dict[str, StatementIndex] = {}

    def get_source(self, file: str) -> Source:
        """Return the text of `file`, or empty text if it has become unreadable, so that its findings still print."""
        if file not in self._sources:
            path = self.root / file
            try:
                self._sources[file] = Source(self._overlays[path]) if path in self._overlays else read_source(path)
            except OSError, OrtlintError:
                self._sources[file] = Source("")
        return self._sources[file]

    def get_line(self, file: str, number: int) -> bytes:
        lines = self.get_source(file).lines
        return lines[number - 1].rstrip(b"\r\n") if 0 < number <= len(lines) else b""

    def get_line_prefix(self, file: str, line: int, column: int) -> str:
        """Return the text of `line` to the left of `column`."""
        length = max(column - 1, 0)
        return self.get_line(file, line)[:length].ljust(length).decode(errors="ignore")

    def get_character_column(self, file: str, line: int, column: int) -> int:
        """Convert the byte `column` to a character column."""
        return len(self.get_line_prefix(file, line, column)) + 1

    def get_character_columns(self, loc: Loc) -> tuple[int, int]:
        """Return the start and end columns of `loc`, in characters."""
        return self.get_character_column(*loc.start), self.get_character_column(loc.file, loc.end_line, loc.end_column)

    def get_tokens(self, file: str) -> StatementIndex:
        if file not in self._tokens:
            self._tokens[file] = StatementIndex(self.get_source(file))
        return self._tokens[file]

    def get_statement(self, loc: Loc) -> list[str]:
        return [token.text.decode() for token in self.get_tokens(loc.file).get_statement(loc)]

    @cached_property
    def repository(self) -> Path:
        """The root of the git checkout, or else the project root. Code hosts expect paths relative to it."""
        return next(
            (directory for directory in (self.root, *self.root.parents) if (directory / ".git").exists()), self.root
        )

    def get_repository_path(self, file: str) -> str:
        return self._make_relative_path(self.repository, file).as_posix()

    def get_shell_path(self, file: str) -> str:
        """Return the path of `file`: relative to the current directory if inside it, else absolute."""
        path = str(self._make_relative_path(Path.cwd(), file))
        # At the start of a line, `::` would be a command to a CI runner.
        return os.path.join(os.curdir, path) if path.lstrip().startswith("::") else path

    def _make_relative_path(self, directory: Path, file: str) -> Path:
        path = Path(os.path.normpath(self.root / file))
        return path.relative_to(directory) if path.is_relative_to(directory) else path
