"""Decode source files in any supported encoding."""

import codecs
import os
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

lazy from charset_normalizer import from_bytes

from ortlint.errors import OrtlintError

NOT_TEXT = "is not text, or is UTF-16 without a byte-order mark"

# Code is mostly ASCII, so language detection is useless, and a short comment is valid in dozens of code pages.
_ENCODINGS = ("utf_8", "utf_16", "utf_32", "gb18030", "cp932", "cp950", "cp1252", "latin_1")
_DISABLED_LANGUAGE_THRESHOLD = 2.0
_MAX_MESS_RATIO = 10.0
_TRAIL_BYTE_AT_LINE_END = re.compile(r"(?<=[^\x00-\x7f])\\(?=[ \t]*[\r\n])")


@dataclass(frozen=True)
class Source:
    """`text` keeps its line ends and has no byte-order mark."""

    text: str
    encoding: str = "utf_8"
    bom: bool = False

    @cached_property
    def lines(self) -> list[bytes]:
        """The lines as the compiler counts them, in UTF-8, with their ends."""
        return self.text.encode().splitlines(keepends=True)

    @property
    def compiler_text(self) -> str:
        """`text`, in which a misdetected code page cannot continue a comment onto the next line.

        The second byte of a double-byte character may be 0x5C, which another code page decodes as a backslash.
        """
        return self.text if self.encoding.startswith("utf") else _TRAIL_BYTE_AT_LINE_END.sub("?", self.text)


def decode_source(content: bytes, name: str) -> Source:
    match = from_bytes(
        content.removeprefix(codecs.BOM_UTF8),  # editors keep it in front of text in another encoding
        cp_isolation=list(_ENCODINGS),
        threshold=_MAX_MESS_RATIO,
        language_threshold=_DISABLED_LANGUAGE_THRESHOLD,
        preemptive_behaviour=False,
    ).best()
    if match is None or str(match).count("\0") > len(content) // 4:
        raise OrtlintError(f"{name} {NOT_TEXT}")
    return Source(str(match), match.encoding, match.bom or content.startswith(codecs.BOM_UTF8))


def read_source(path: str | os.PathLike[str]) -> Source:
    return decode_source(Path(path).read_bytes(), os.fspath(path))
