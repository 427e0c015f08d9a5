"""Rewrites source files, preserving their encoding, byte-order mark and permissions."""

import os
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from ortlint.errors import OrtlintError
from ortlint.source.decoding import decode_source


@dataclass(frozen=True)
class OriginalFile:
    """A file as it was read. `content` is `bom` (the byte-order mark) and `text`, encoded with `codec`."""

    path: Path
    content: bytes
    text: str
    codec: str
    bom: str

    def encode_text(self, text: str) -> bytes:
        return (self.bom + text).encode(self.codec)


def read_original(path: Path) -> OriginalFile | None:
    """Read `path`. Return None if it is unreadable or its text does not re-encode to the same bytes."""
    with suppress(OSError, OrtlintError, UnicodeError):
        content = path.read_bytes()
        source = decode_source(content, str(path))
        # These two codecs write the machine's byte order, which need not be the file's.
        orders = ("_le", "_be") if source.encoding in ("utf_16", "utf_32") else ("",)
        for order in orders:
            original = OriginalFile(path, content, source.text, source.encoding + order, "\ufeff" * source.bom)
            if original.encode_text(source.text) == content:
                return original
    return None


def write_files(texts: Mapping[OriginalFile, str]) -> None:
    """Write `texts`. Stage every file before replacing any, so that a staging error leaves all of them unchanged."""
    with ExitStack() as cleanup:
        try:
            staged = {original: _stage_file(original, text, cleanup) for original, text in texts.items()}
            for original in texts:
                if original.path.read_bytes() != original.content:
                    raise OrtlintError(f"{original.path} changed while it was being checked, so nothing was fixed")
        except OSError as error:
            raise OrtlintError(
                f"cannot write {error.filename or 'a fix'}: {error.strerror}; nothing was fixed"
            ) from error
        for original, replacement in staged.items():
            os.replace(replacement, original.path.resolve())


def _stage_file(original: OriginalFile, text: str, cleanup: ExitStack) -> Path:
    target = original.path.resolve()
    status = target.stat()
    if not (os.access(target, os.W_OK) and status.st_mode & 0o222):
        raise OrtlintError(f"{original.path} is read-only, so nothing was fixed")
    try:
        content = original.encode_text(text)
    except UnicodeError as error:
        raise OrtlintError(f"a fix for {original.path} cannot be saved as {original.codec}") from error
    descriptor, name = tempfile.mkstemp(dir=target.parent, prefix=".ortlint-")
    replacement = Path(name)
    cleanup.callback(replacement.unlink, missing_ok=True)
    with os.fdopen(descriptor, "wb") as stream:
        stream.write(content)
        stream.flush()
        os.fsync(descriptor)
    if hasattr(os, "chown"):
        with suppress(PermissionError):
            os.chown(replacement, status.st_uid, status.st_gid)
    shutil.copymode(target, replacement)
    return replacement
