"""Calls libclang's parser and reads its errors."""

import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from clang.cindex import Cursor, CursorKind, Diagnostic, Index, TranslationUnit

from ortlint.frontend.clang.cursor_kinds import Kind
from ortlint.frontend.clang.cursors import get_file_path, get_root_cursor, iter_errors
from ortlint.frontend.clang.resources import is_libclang_header

_INCOMPLETE, _FOR_SERIALIZATION, _SKIP_BODIES, _KEEP_GOING, _ATTRIBUTED_TYPES = 0x2, 0x10, 0x40, 0x200, 0x1000


def parse_source(path: str, arguments: Sequence[str], contents: Mapping[str, bytes]) -> TranslationUnit:
    """Parse `path`, with `contents` overriding files on disk. Raise TranslationUnitLoadError if clang cannot start."""
    return _parse_with_options(path, arguments, contents, _ATTRIBUTED_TYPES)


def parse_header(
    path: str, arguments: Sequence[str], contents: Mapping[str, bytes], *, bodies: bool
) -> TranslationUnit:
    """Parse `path` so that the result can be saved as a precompiled header."""
    return _parse_with_options(
        path, arguments, contents, _INCOMPLETE | _FOR_SERIALIZATION | (0 if bodies else _SKIP_BODIES)
    )


def _parse_with_options(
    path: str, arguments: Sequence[str], contents: Mapping[str, bytes], options: int
) -> TranslationUnit:
    # No flag stops clang from searching these directories, whose headers could shadow the built-in ones.
    for variable in ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "OBJCPLUS_INCLUDE_PATH"):
        os.environ.pop(variable, None)
    return Index.create(excludeDecls=True).parse(path, list(arguments), list(contents.items()), options | _KEEP_GOING)


class CompileError:
    """A compile error. `path` is empty if it has no location, and is the expansion's file for code from a macro."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        self._diagnostic = diagnostic
        self.location = diagnostic.location
        self.path = _get_path(diagnostic)
        self.line: int = self.location.line
        self.column: int = self.location.column
        self.offset: int = self.location.offset
        self.message: str = diagnostic.spelling

    @cached_property
    def notes(self) -> list[str]:
        return [note.spelling for note in self._diagnostic.children]

    @cached_property
    def note_lines(self) -> list[tuple[str, int]]:
        """The path and line of each note, which includes each point of instantiation."""
        return [(_get_path(note), note.location.line) for note in self._diagnostic.children]

    @cached_property
    def note_paths(self) -> frozenset[str]:
        """The files that contain the declarations to which the notes refer."""
        return frozenset(_get_path(note) for note in self._diagnostic.children) - {""}


class DetachedError(NamedTuple):
    """A compile error that remains valid after its translation unit is disposed."""

    path: str
    line: int
    column: int
    offset: int
    message: str


def get_detached_errors(tu: TranslationUnit) -> tuple[DetachedError, ...]:
    found = ((position.get_file_location(), message) for position, message in iter_errors(get_root_cursor(tu)))
    return tuple(
        DetachedError(os.path.normpath(get_file_path(file)) if file else "", line, column, offset, message)
        for (file, line, column, offset), message in found
    )


def get_errors(tu: TranslationUnit) -> list[CompileError]:
    return [CompileError(diagnostic) for diagnostic in tu.diagnostics if diagnostic.severity >= Diagnostic.Error]


def is_in_function_body(error: CompileError, tu: TranslationUnit) -> bool:
    cursor = Cursor.from_location(tu, error.location)
    if cursor is None or not cursor.kind.is_declaration():
        return cursor is not None and (cursor.kind.is_statement() or cursor.kind.is_expression())
    bodies = (child for child in cursor.get_children() if child.kind == CursorKind.COMPOUND_STMT)
    return any(body.extent.start.offset < error.offset for body in bodies)


def find_instantiated_files(tu: TranslationUnit) -> frozenset[str]:
    """Return the files with template instantiations. All explicit declarations of `tu` must be in `extern "C++"`."""
    return frozenset(_get_path(child) for child in tu.cursor.get_children() if child.kind != CursorKind.LINKAGE_SPEC)


def list_namespace_members(tu: TranslationUnit, name: str) -> frozenset[str]:
    """Return the names that `tu` declares in the top-level namespace `name`, including enumerators."""
    blocks = (
        child for child in get_root_cursor(tu).children if child.kind == Kind.NAMESPACE and child.spelling == name
    )
    members = [member for block in blocks for member in block.children]
    members += [enumerator for member in members if member.kind == Kind.ENUM for enumerator in member.children]
    return frozenset(member.spelling for member in members) - {""}


def _get_path(located: Diagnostic | Cursor) -> str:
    file = located.location.file
    return os.path.normpath(file.name) if file else ""


def get_included_files(tu: TranslationUnit) -> list[str]:
    """Return the files that `tu` includes, except libclang's own headers, which change only with libclang."""
    paths = dict.fromkeys(os.path.normpath(inclusion.include.name) for inclusion in tu.get_includes())
    return [path for path in paths if not is_libclang_header(path)]
