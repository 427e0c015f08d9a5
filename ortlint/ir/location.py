"""Positions in source files."""

from msgspec import Struct


class Loc(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """A range in a file, one-based, end exclusive. Columns count bytes of the text as UTF-8, without a BOM.

    `file` has forward slashes. It is relative to the project root when inside it, else absolute. Code from a macro body
    has the expansion location; code from a macro argument has its spelling location.
    """

    file: str
    line: int
    column: int
    end_line: int
    end_column: int
    macro: Macro | None = None

    @property
    def start(self) -> tuple[str, int, int]:
        return self.file, self.line, self.column


class Macro(Struct, frozen=True, array_like=True, gc=False):
    """The project macro whose body contains the code. `spelled` is the spelling location in that body."""

    name: str
    spelled: Loc
