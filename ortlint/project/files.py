"""A cache of each file's digest, scan result and symbol index, valid until the file changes."""

import os
import re
import stat
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache

import msgspec
from msgspec import Struct

from ortlint.cache import compute_digest
from ortlint.errors import OrtlintError
from ortlint.project.index.ort_detection import extract_code, has_ort_reference_in_code, may_mention_ort
from ortlint.project.index.presence_conditions import PresenceConditions, find_presence_conditions
from ortlint.project.index.symbol_index import SymbolIndex, build_symbol_index
from ortlint.project.paths import get_lowercase_basename
from ortlint.project.probes import find_macro_headers, find_probed_headers, has_computed_include
from ortlint.source.decoding import NOT_TEXT
from ortlint.source.directives import INCLUDE
from ortlint.source.lexer import split_words
from ortlint.source.modules import find_module_names

MAX_FILE_BYTES = 8 * 2**20
COMPUTED_INCLUDE = "/"
IMPORT_PREFIX = "import/"

type StatSignature = tuple[int, int, int, int]

# A file can change again within one tick of its file system's clock, and keep its stat signature.
_CLOCK_TICK_NS = 2 * 10**9
_INDEXED_CODE_CACHE_SIZE = 64
_INCLUDE = re.compile(INCLUDE.pattern.encode())
_COMPUTED_INCLUDE = re.compile(rb"#[ \t]*include[ \t]+\w")
_NUMBER_LIST = re.compile(r",(?:\s*+[-+]?\d[\w.+-]*+\s*+,){8,}+")


class ScanResult(Struct, array_like=True, gc=False):
    """Each of `includes` is a spelling after its opening `"` or `<`. `skip_reason` says why the file cannot be parsed.

    `has_nolint` is set by a NOLINT comment with a list of names: no other reaches beyond its statement.
    `probed_headers`, `macro_headers` and `has_computed_include` are defined in `ortlint.project.probes`.
    """

    includes: tuple[str, ...] = ()
    mentions_ort: bool = False
    has_nolint: bool = False
    skip_reason: str = ""
    probed_headers: tuple[str, ...] = ()
    macro_headers: tuple[str, ...] = ()
    has_computed_include: bool = False
    statement_count: int = 0


class FileRecord(Struct, array_like=True, gc=False):
    """The first fields cost little more than reading the file. The others are computed on demand.

    `include_names` has the lowercase base name of each include, even in a comment, `COMPUTED_INCLUDE` for one
    that a macro spells, and each imported module after `IMPORT_PREFIX`. `module` is the one that the file provides.
    """

    signature: StatSignature | None
    digest: bytes
    may_mention_ort: bool = True
    include_names: tuple[str, ...] = ()
    module: str = ""
    scan: ScanResult | None = None
    words: bytes = b""  # the distinct words of the text, each between spaces
    symbol_index: bytes = b""  # encoded, since a run decodes few of them
    conditions: bytes = b""  # encoded too


class IgnoreCacheEntry(Struct, array_like=True, gc=False):
    """The indices of the ignored names in a directory. `key` is a digest of the names and the patterns."""

    key: bytes
    ignored: list[int]


class FileCache:
    """The view of the files for one run. `changed` is set when it updates the persistent `records` or `ignore_cache`.

    `modified_during_run` is set when an edit is detected during the run. The digest of a missing or unreadable file is
    empty. Naming one of `tracked_names` counts as a use of ORT. They come from the settings, so `records` ignore them.
    """

    def __init__(
        self,
        records: dict[str, FileRecord],
        overlays: Mapping[str, bytes],
        ignore_cache: dict[str, IgnoreCacheEntry] | None = None,
        tracked_names: frozenset[str] = frozenset(),
    ) -> None:
        self._tracked_names = tracked_names
        self.ignore_cache = {} if ignore_cache is None else ignore_cache
        self.records = records
        self.overlays = overlays
        self.changed = self.modified_during_run = False
        self._current = {path: _make_overlay_record(content) for path, content in overlays.items()}
        self._symbol_indexes: dict[str, SymbolIndex] = {}
        self._conditions: dict[str, PresenceConditions] = {}
        self._search_texts: dict[str, bytes] = {}
        self._read_indexed_code = lru_cache(maxsize=_INDEXED_CODE_CACHE_SIZE)(self._compute_indexed_code)
        self._signatures: dict[str, StatSignature | None] = {}

    def get_digest(self, path: str) -> bytes:
        return self._get_record(path).digest

    def may_mention_ort(self, path: str) -> bool:
        return self._get_record(path).may_mention_ort or self._has_tracked_name(path)

    def get_include_names(self, path: str) -> tuple[str, ...]:
        return self._get_record(path).include_names

    def get_module_name(self, path: str) -> str:
        return self._get_record(path).module

    def select_containing(self, paths: Iterable[str], identifier: str) -> Iterator[str]:
        """Yield the `paths` whose code may contain `identifier`, without building their symbol indexes."""
        encoded = f" {identifier} ".encode() if identifier.isidentifier() else identifier.encode()
        for path in paths:
            if encoded in (self._search_texts.get(path) or self._load_search_text(path)) or not identifier.isascii():
                yield path

    def scan_file(self, path: str) -> ScanResult:
        record = self._get_record(path)
        if record.scan is None:
            try:
                record.scan = _scan_content(self._read_content(path, record))
            except OSError as error:
                record.scan = ScanResult(mentions_ort=True, skip_reason=f"cannot be read: {error.strerror}")
        if not record.scan.mentions_ort and self._has_tracked_name(path):
            return msgspec.structs.replace(record.scan, mentions_ort=True)
        return record.scan

    def get_symbol_index(self, path: str) -> SymbolIndex:
        if (symbol_index := self._symbol_indexes.get(path)) is None:
            record = self._get_record(path)
            if record.symbol_index:
                symbol_index = _decode_symbol_index(record.symbol_index)
            else:
                symbol_index = build_symbol_index(self._read_indexed_code(path))
                record.symbol_index = msgspec.msgpack.encode(symbol_index)
            if users := [user for name in self._tracked_names for user in symbol_index.find_users(name)]:
                symbol_index = msgspec.structs.replace(symbol_index, ort_names=symbol_index.ort_names.union(users))
            self._symbol_indexes[path] = symbol_index
        return symbol_index

    def get_conditions(self, path: str) -> PresenceConditions:
        if (conditions := self._conditions.get(path)) is None:
            record = self._get_record(path)
            if record.conditions:
                conditions = _decode_conditions(record.conditions)
            else:
                conditions = find_presence_conditions(self._read_indexed_code(path))
                record.conditions, self.changed = msgspec.msgpack.encode(conditions), True
            self._conditions[path] = conditions
        return conditions

    def _compute_indexed_code(self, path: str) -> str:
        return _NUMBER_LIST.sub(",", self.read_code(path))  # embedded data can be most of a file

    def read_code(self, path: str) -> str:
        """Return the result of `extract_code` for `path`, which is empty if the file cannot be parsed."""
        with suppress(OSError, OrtlintError):
            if not self.scan_file(path).skip_reason:
                return extract_code(self._read_content(path, self._get_record(path)))
        return ""

    def get_accessed_digests(self) -> dict[str, bytes]:
        """Return the digest of each path that this run has accessed, whether or not it exists."""
        return {path: record.digest for path, record in self._current.items()}

    def is_unchanged(self, paths: Iterable[str]) -> bool:
        """Return True if `paths` are unchanged since this run first accessed them."""
        same = all(self._signatures[path] == _get_stat_signature(path) for path in paths if path in self._signatures)
        self.modified_during_run |= not same
        return same

    def _has_tracked_name(self, path: str) -> bool:
        if not self._tracked_names:
            return False
        text = self._search_texts.get(path) or self._load_search_text(path)
        return any(f" {name} ".encode() in text for name in self._tracked_names)

    def _load_search_text(self, path: str) -> bytes:
        record = self._get_record(path)
        if not record.words:
            with suppress(OSError):
                content = self._read_content(path, record)
                if len(content) <= MAX_FILE_BYTES:
                    record.words = b" %b " % b" ".join(split_words(content))
        text = self._search_texts[path] = record.words
        return text

    def _read_content(self, path: str, record: FileRecord) -> bytes:
        if path in self.overlays:
            return self.overlays[path]
        content = _read_bytes(path)
        self.changed = True
        if compute_digest(content) != record.digest:
            self.records.pop(path, None)
            self.modified_during_run = True
        return content

    def _get_record(self, path: str) -> FileRecord:
        if (record := self._current.get(path)) is not None:
            return record
        self._signatures[path] = signature = _get_stat_signature(path)
        record = self.records.get(path)
        if signature is None:
            record = FileRecord(None, b"")
        elif record is None or record.signature != signature:
            record = self._refresh_record(path, signature, record)
        self._current[path] = record
        return record

    def _refresh_record(self, path: str, signature: StatSignature, record: FileRecord | None) -> FileRecord:
        try:
            content = _read_bytes(path)
        except OSError:
            return FileRecord(None, b"")
        digest = compute_digest(content)
        if record is None or record.digest != digest:
            self.records[path] = record = _make_record(content, digest)
            self.changed = True
        if time.time_ns() - max(signature[1:3]) > _CLOCK_TICK_NS:
            record.signature = signature
            self.changed = True
        return record


@lru_cache(maxsize=256)
def _make_overlay_record(content: bytes) -> FileRecord:
    return _make_record(content, compute_digest(content))


def _make_record(content: bytes, digest: bytes) -> FileRecord:
    text = content.replace(b"\0", b"")  # UTF-16
    names, position = [], -1
    while (position := text.find(b"#", position + 1)) >= 0:  # much faster than a regular expression's own search
        if include := _INCLUDE.match(text, position):
            names.append(get_lowercase_basename(include[2].decode(errors="replace")))
        elif _COMPUTED_INCLUDE.match(text, position):
            names.append(COMPUTED_INCLUDE)
    module, imports = find_module_names(text if len(content) <= MAX_FILE_BYTES else b"")
    names += (IMPORT_PREFIX + name for name in imports)
    return FileRecord(None, digest, may_mention_ort(content), tuple(names), module)


@lru_cache(maxsize=4096)
def _decode_symbol_index(symbol_index: bytes) -> SymbolIndex:
    return msgspec.msgpack.decode(symbol_index, type=SymbolIndex)


@lru_cache(maxsize=4096)
def _decode_conditions(conditions: bytes) -> PresenceConditions:
    return msgspec.msgpack.decode(conditions, type=PresenceConditions)


def _get_stat_signature(path: str) -> StatSignature | None:
    try:
        status = os.stat(path)
    except OSError, ValueError:
        return None
    if not stat.S_ISREG(status.st_mode):
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino % 2**63


def _read_bytes(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.readall()


def _scan_content(content: bytes) -> ScanResult:
    if len(content) > MAX_FILE_BYTES:
        return _make_skipped_result(content, f"is over the limit of {MAX_FILE_BYTES >> 20} MB for one file")
    if content.isascii() and not may_mention_ort(content):
        return _add_probes(ScanResult(_find_includes(content.decode()), False, _has_nolint(content)), content)
    try:
        code = extract_code(content)
    except OrtlintError:
        return _make_skipped_result(content, NOT_TEXT)
    content = content.replace(b"\0", b"")
    return _add_probes(ScanResult(_find_includes(code), has_ort_reference_in_code(code), _has_nolint(content)), content)


def _add_probes(scan: ScanResult, content: bytes) -> ScanResult:
    scan.probed_headers = find_probed_headers(content)
    scan.statement_count = content.count(b";")
    scan.macro_headers = find_macro_headers(content)
    scan.has_computed_include = has_computed_include(content)
    return scan


def _has_nolint(content: bytes) -> bool:
    return re.search(rb"NOLINT[A-Z]*\(", content) is not None


def _make_skipped_result(content: bytes, reason: str) -> ScanResult:
    """Return the result for an unparsable file. It is a failure only if it may use ORT, unlike an embedded model."""
    return ScanResult(
        mentions_ort=may_mention_ort(content)
        and has_ort_reference_in_code(content.replace(b"\0", b"").decode("ascii", "replace")),
        skip_reason=reason,
    )


def _find_includes(code: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(opening + spelling for opening, spelling in INCLUDE.findall(code)))
