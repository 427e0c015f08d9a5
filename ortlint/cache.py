"""The disk cache. Entries are checksummed data, so a corrupt entry is a miss and loading one runs no code."""

import math
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import blake2b
from pathlib import Path

import msgspec
from msgspec import Struct
lazy from filelock import lock_descriptor
lazy from platformdirs import user_cache_path

MAX_CACHE_BYTES = 2**30
_LOCK_POLL_SECONDS = 0.01
RESULTS_DIRECTORY = "results"
HEADERS_DIRECTORY = "headers"

_DIGEST_BYTES = 16
_PRUNE_INTERVAL_SECONDS = 600
# A key, with the suffix of a precompiled header, of a lock or of an incomplete write.
_ENTRY_NAME = r"[0-9a-f]{32}(\.([0-9a-f]{8}\.pch|lock|draft|[0-9a-f]{12}))?"

type StatSignature = tuple[int, int] | None


def compute_digest(content: bytes) -> bytes:
    return blake2b(content, digest_size=_DIGEST_BYTES).digest()


def compute_key(*parts: object) -> bytes:
    """Return a digest of `parts` that does not depend on the order of their sets and dictionaries."""
    return compute_digest(msgspec.msgpack.encode(parts, order="deterministic"))


def get_stat_signature(path: str) -> StatSignature:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def load_record[T](path: Path, record_type: type[T]) -> T | None:
    """Return the record at `path`, or None if it is missing, corrupt or not a `record_type`."""
    return _decode_record(_read_entry(path), record_type)


@contextmanager
def lock_record(path: Path, timeout_seconds: float = math.inf) -> Iterator[None]:
    """Wait until no other process computes the record at `path`. After the timeout, continue without the lock."""
    path.parent.mkdir(parents=True, exist_ok=True)
    deadline = time.monotonic() + timeout_seconds
    # `FileLock` installs an audit hook, which slows every later call to libclang or to `id`.
    with path.with_suffix(".lock").open("ab") as lock:
        while not lock_descriptor(lock.fileno(), blocking=False) and time.monotonic() < deadline:
            time.sleep(_LOCK_POLL_SECONDS)
        yield


def save_record(path: Path, record: object) -> None:
    _write_entry(path, msgspec.msgpack.encode(record))


def get_user_cache_directory() -> Path:
    if directory := os.environ.get("ORTLINT_CACHE_DIR"):
        return Path(directory).absolute()

    return user_cache_path("ortlint", appauthor=False)


def is_writable(directory: Path) -> bool:
    with suppress(OSError):
        (directory / RESULTS_DIRECTORY).mkdir(parents=True, exist_ok=True)
        return os.access(directory, os.W_OK) and os.access(directory / RESULTS_DIRECTORY, os.W_OK)
    return False


class DiskCache(Struct, frozen=True):
    """Entries are written to `directory`, and also read from `read_only`."""

    directory: Path
    read_only: Path | None = None

    def load[T](self, key: bytes, value_type: type[T]) -> T | None:
        return _decode_record(self.read(key), value_type)

    def save(self, key: bytes, value: object) -> None:
        self.write(key, msgspec.msgpack.encode(value))

    def read(self, key: bytes) -> bytes | None:
        for directory in filter(None, (self.directory, self.read_only)):
            if (content := _read_entry(_get_entry_path(directory, key))) is not None:
                return content
        return None

    def write(self, key: bytes, content: bytes) -> None:
        """Write `content` under `key`. I/O errors are ignored, since a missing entry is recomputed."""
        with suppress(OSError):
            _write_entry(_get_entry_path(self.directory, key), content)

    def prune_if_due(self) -> None:
        marker = self.directory / "pruned"
        with suppress(OSError):
            if not marker.exists() or abs(time.time() - marker.stat().st_mtime) > _PRUNE_INTERVAL_SECONDS:
                marker.touch()
                self.prune(MAX_CACHE_BYTES)

    def prune(self, limit: int) -> None:
        """Delete least recently used entries down to `limit` bytes. Other files in a user-chosen directory are kept."""
        entries = []
        for path in self._iter_entry_paths():
            with suppress(OSError):
                status = os.stat(path)
                entries.append((max(status.st_atime, status.st_mtime), status.st_size, path))
        excess = sum(size for _, size, _ in entries) - limit
        for _, size, path in sorted(entries):
            if excess <= 0:
                break
            with suppress(OSError):
                os.remove(path)
                excess -= size

    def clear(self) -> list[int]:
        """Delete every entry, and return their sizes. Other files in a user-chosen directory are kept."""
        sizes = []
        for path in self._iter_entry_paths():
            with suppress(FileNotFoundError):
                size = os.lstat(path).st_size
                os.remove(path)
                sizes.append(size)
        return sizes

    def _iter_entry_paths(self) -> Iterator[str]:
        shards = ((self.directory / RESULTS_DIRECTORY / digit, digit) for digit in "0123456789abcdef")
        for directory, prefix in (*shards, (self.directory / HEADERS_DIRECTORY, "")):
            _, _, names = next(os.walk(directory), ("", [], []))
            for name in names:
                if name.startswith(prefix) and re.fullmatch(_ENTRY_NAME, name):
                    yield os.path.join(directory, name)


def _read_entry(path: str | Path) -> bytes | None:
    with suppress(OSError), open(path, "rb") as file:
        checksum, content = file.read(_DIGEST_BYTES), file.read()
        if checksum == _compute_checksum(path, content):
            return content
    return None


def _write_entry(path: str | Path, content: bytes) -> None:
    """Replace the file at `path` atomically."""
    temporary_path = f"{path}.{os.urandom(6).hex()}"
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(temporary_path, "xb") as file:
            file.write(_compute_checksum(path, content) + content)
        os.replace(temporary_path, path)
    except OSError:
        with suppress(OSError):
            os.remove(temporary_path)
        raise


def _compute_checksum(path: str | Path, content: bytes) -> bytes:
    """The file name is the key, so an entry that was copied over another fails the check."""
    return compute_digest(os.fsencode(os.path.basename(path)) + content)


def _decode_record[T](content: bytes | None, record_type: type[T]) -> T | None:
    try:
        return None if content is None else msgspec.msgpack.decode(content, type=record_type)
    except msgspec.DecodeError:
        return None


def _get_entry_path(directory: Path, key: bytes) -> str:
    name = key.hex()
    return os.path.join(directory, RESULTS_DIRECTORY, name[:1], name)
