"""Compile errors, as the validation of fixes compares them."""

from msgspec import Struct


class CompileDiagnostic(Struct, frozen=True, array_like=True):
    """A compile error in the file `path`. `lines` are the path and line of the error, and then of each of its notes.

    `source_line` is the text of the error's line, if that is in a project file. `prefix_key` identifies the
    headers and flags of the precompiled prefix that has the error, but not their text. It is empty for other errors.
    """

    path: str
    message: str
    lines: tuple[tuple[str, int], ...]
    source_line: bytes = b""
    prefix_key: bytes = b""
