"""Computes `primaryLocationLineHash`, by which GitHub matches alerts across uploads.

`upload-sarif` warns about a value that differs from its own, so the definition is fixed: a polynomial hash of the
first 100 UTF-16 code units from the start of the line, without spaces and tabs, and its occurrence number in the file.
"""

from functools import reduce

_WINDOW_LENGTH = 100
_BASE = 37
_END_OF_FILE = "\uffff"


def compute_line_hash(content: bytes, line: int) -> str | None:
    """Return the hash of the one-based `line` in `content`, or None if there is no such line."""
    text = content.decode(errors="replace").replace("\r\n", "\n").replace("\r", "\n")
    text = text.replace(" ", "").replace("\t", "") + _END_OF_FILE
    lines = text.split("\n")
    if not 0 < line <= len(lines):
        return None
    text += "\0" * _WINDOW_LENGTH
    windows, offset = [], 0
    for line_text in lines[:line]:
        windows.append(text[offset : offset + _WINDOW_LENGTH].encode("utf_16_be")[: 2 * _WINDOW_LENGTH])
        offset += len(line_text) + 1
    window = windows[-1]
    units = (int.from_bytes(window[index : index + 2]) for index in range(0, len(window), 2))
    return f"{reduce(lambda value, unit: (value * _BASE + unit) % 2**64, units):x}:{windows.count(window)}"
