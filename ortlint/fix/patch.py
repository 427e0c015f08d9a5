"""Formats a unified diff that `git apply` and `patch -p1` accept."""

import io
import os
import re
from difflib import diff_bytes, unified_diff

_ESCAPED_BYTE = re.compile(rb'[\x00-\x1f"\\\x7f]')


def format_patch(path: str, before: bytes, after: bytes) -> bytes:
    """Both tools compare bytes and end a line only at LF, whatever the encoding of `before` and `after`."""
    old_lines, new_lines = (io.BytesIO(content).readlines() for content in (before, after))
    lines = diff_bytes(unified_diff, old_lines, new_lines, _quote_path(f"a/{path}"), _quote_path(f"b/{path}"))
    return b"".join(line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines)


def _quote_path(path: str) -> bytes:
    """An unquoted path ends at whitespace, so use a C string literal if `path` has any."""
    name = os.fsencode(path)
    escaped = _ESCAPED_BYTE.sub(lambda match: b"\\%03o" % ord(match[0]), name)
    return b'"%b"' % escaped if escaped != name or b" " in name else name
