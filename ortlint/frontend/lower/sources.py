"""Source files with their text and compile errors, and the locations of cursors in them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

from ortlint.frontend.clang.cursors import (
    Cursor,
    Position,
    fast_cached_property,
    get_file_contents,
    get_file_path,
    iter_errors,
)
from ortlint.frontend.clang.libclang import DetachedError
from ortlint.ir.location import Loc, Macro
from ortlint.source.directives import DEFINE_DIRECTIVE
from ortlint.source.lexer import mask_non_code
lazy from ortlint.frontend.lower import ProjectFiles

IDENTIFIER = re.compile(rb"[A-Za-z_\x80-\xff][\w\x80-\xff]*")
_DEFINE = re.compile(DEFINE_DIRECTIVE.encode())
_OFFSET = attrgetter("offset")


class FileError(NamedTuple):
    offset: int
    message: str


@dataclass(eq=False)
class SourceFile:
    """`name` is None outside the project. `is_primary` is True for the main file and for files that can use ORT.

    All definitions of an `is_complete` file are lowered, and of any other file only those that are referenced.
    """

    root: Cursor
    handle: int | None
    name: str | None
    is_primary: bool
    is_complete: bool
    errors: list[FileError]
    known_text: bytes | None

    @fast_cached_property
    def text(self) -> bytes:
        # Prefer `known_text`: to return a precompiled file's contents, clang loads its record of every other file.
        if self.known_text is not None:
            return self.known_text
        return get_file_contents(self.root, self.handle) if self.handle else b""

    @fast_cached_property
    def _macros(self) -> list[tuple[int, bytes]]:
        return [(match.start(), match[1]) for match in _DEFINE.finditer(self.text)]

    def find_macro_at(self, offset: int) -> str | None:
        index = bisect_right(self._macros, (offset, b""))
        return self._macros[index - 1][1].decode() if index else None

    def get_identifier_length(self, offset: int) -> int:
        identifier = IDENTIFIER.match(self.text, offset)
        return len(identifier[0]) if identifier else 1


class Span(NamedTuple):
    file: SourceFile
    start: int
    end: int

    def get_code(self) -> bytes:
        return mask_non_code(self.file.text[self.start : self.end])

    def get_errors(self) -> list[FileError]:
        errors = self.file.errors
        return errors[bisect_left(errors, self.start, key=_OFFSET) : bisect_right(errors, self.end, key=_OFFSET)]

    def get_loc(self) -> Loc:
        return Loc(self.file.name or "", *self._get_line_and_column(self.start), *self._get_line_and_column(self.end))

    def _get_line_and_column(self, offset: int) -> tuple[int, int]:
        text = self.file.text
        return text.count(b"\n", 0, offset) + 1, offset - text.rfind(b"\n", 0, offset)


class SourceManager:
    def __init__(
        self,
        root: Cursor,
        main: str,
        project: ProjectFiles,
        prefix_errors: Sequence[DetachedError],
        is_complete: Callable[[str], bool],
    ) -> None:
        self._is_complete = is_complete
        self._root = root
        self._main = main
        self._project = project
        self._files: dict[int | None, SourceFile] = {}
        self._prefix_errors = sorted(prefix_errors, key=attrgetter("offset", "message"))
        self.has_errors = bool(prefix_errors)
        for position, message in iter_errors(root):
            self.has_errors = True
            handle, offset = position.get_file_and_offset()
            self._get_file_by_handle(handle).errors.append(FileError(offset, message))
        for file in self._files.values():
            file.errors.sort()

    def get_complete_files(self) -> list[SourceFile]:
        return [file for file in self._files.values() if file.is_complete]

    def get_file(self, cursor: Cursor) -> SourceFile:
        return self._get_file_by_handle(cursor.position.get_file_and_offset()[0])

    def get_span(self, cursor: Cursor) -> Span:
        extent = cursor.extent
        handle, start = extent.start.get_file_and_offset()
        end_handle, end = extent.end.get_file_and_offset()
        return Span(self._get_file_by_handle(handle), start, max(start, end) if handle == end_handle else start)

    def get_spelling_position(self, cursor: Cursor) -> tuple[SourceFile, int]:
        """Return the spelling file and offset of the first token of `cursor`, possibly in a macro definition."""
        handle, _, _, offset = cursor.extent.start.get_spelling_location()
        return self._get_file_by_handle(handle), offset

    def get_loc(self, cursor: Cursor, anchor: Cursor | None = None) -> Loc | None:
        """Return the location of `cursor`, or None outside the project.

        Its macro is that of `anchor` or the first token.
        """
        extent = cursor.extent
        start = extent.start
        handle, line, column, offset = start.get_file_location()
        name = self._get_file_by_handle(handle).name
        if name is None:
            return None
        end_handle, end_line, end_column, end_offset = extent.end.get_file_location()
        if end_handle != handle or end_offset <= offset:
            end_line, end_column = line, column + self._get_file_by_handle(handle).get_identifier_length(offset)
        macro = self._find_macro(anchor.position if anchor else start) if start.in_macro else None
        return Loc(name, line, column, end_line, end_column, macro)

    def get_name_loc(self, cursor: Cursor) -> Loc | None:
        """Return the location of the name of the declaration `cursor`."""
        position = cursor.position
        handle, line, column, offset = position.get_file_location()
        file = self._get_file_by_handle(handle)
        if file.name is None:
            return None
        tilde = file.text.startswith(b"~", offset)
        end = column + tilde + file.get_identifier_length(offset + tilde)
        return Loc(file.name, line, column, line, end, self._find_macro(position))

    def get_closing_loc(self, cursor: Cursor) -> Loc | None:
        """Return the location of the last character of `cursor`, or of the whole macro expansion that contains it."""
        loc = self.get_loc(cursor)
        if loc is None or loc.macro:
            return loc
        return Loc(loc.file, loc.end_line, max(loc.end_column - 1, 1), loc.end_line, loc.end_column)

    def _find_macro(self, position: Position) -> Macro | None:
        if not position.in_macro:
            return None
        handle, line, column, offset = spelled = position.get_spelling_location()
        file = self._get_file_by_handle(handle)
        if file.name is None or spelled == position.get_file_location():
            return None
        name = file.find_macro_at(offset)
        return (
            Macro(name, Loc(file.name, line, column, line, column + file.get_identifier_length(offset)))
            if name
            else None
        )

    def _get_file_by_handle(self, handle: int | None) -> SourceFile:
        file = self._files.get(handle)
        if file is None:
            name = self._project.get_name(get_file_path(handle)) if handle else None
            is_primary = name is not None and (name == self._main or self._project.can_use_ort(name))
            is_complete = is_primary and (name == self._main or self._is_complete(name or ""))
            text = self._project.get_content(name) if name is not None else None
            errors = [
                FileError(error.offset, error.message)
                for error in self._prefix_errors
                if name and self._project.get_name(error.path) == name
            ]
            file = self._files[handle] = SourceFile(self._root, handle, name, is_primary, is_complete, errors, text)
        return file
