"""A cache of precompiled headers that processes share. Each extends its parent, so projects share the lower layers.

A header's file is named after its checksum and is immutable. A small manifest, named after the cache key, points to it.
Any file may be deleted or corrupted at any time; it is then rebuilt.
"""

import os
import re
import zlib
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
lazy import tempfile

from clang.cindex import TranslationUnit, TranslationUnitSaveError, conf
from msgspec import Struct

from ortlint.cache import (
    HEADERS_DIRECTORY,
    StatSignature,
    compute_key,
    get_stat_signature,
    load_record,
    lock_record,
    save_record,
)
from ortlint.errors import OrtlintError
from ortlint.frontend.clang import libclang
from ortlint.frontend.clang.libclang import DetachedError
from ortlint.frontend.headers import bundled
from ortlint.project.paths import is_inside
from ortlint.project.probes import resolve_probes
from ortlint.source.directives import DEFINE_DIRECTIVE
from ortlint.source.lexer import LOGICAL_LINE, mask_non_code

# `iter_directives` needs a pass over all comments first, which is too slow for megabytes of library headers.
_CONDITION = re.compile(rf"#[ \t]*(?:el)?if(?:n?def)?\b({LOGICAL_LINE})".encode())
_DEFINITION = re.compile(DEFINE_DIRECTIVE.encode())
_MAX_LOADED_COUNT = 64


class Layer(Struct, frozen=True):
    """Headers to precompile: `text` includes them, and `contents` replace files on disk."""

    text: str
    arguments: tuple[str, ...]
    contents: tuple[tuple[str, bytes], ...] = ()
    bodies: bool = False
    namespace: str = ""


class PrecompiledHeader(Struct, frozen=True):
    """Outside the standard library, the headers test the macros in `tested` and define those in `defined`.

    A source that was given as content has no stat signature. `instantiated` are those in which a template got a body.
    `probes` says whether each path existed that a source may have tested with `__has_include`.
    `namespace_members` are the names that this layer declares in its `namespace`.
    """

    path: str
    checksum: int
    sources: dict[str, StatSignature]
    tested_macros: frozenset[str]
    defined_macros: frozenset[str]
    errors: tuple[DetachedError, ...]
    instantiated_files: frozenset[str]
    probes: dict[str, bool]
    namespace_members: frozenset[str]

    @property
    def arguments(self) -> tuple[str, ...]:
        # Clang's validation rejects any difference in macros and include directories. `_is_valid` replaces it.
        return "-include-pch", self.path, "-Xclang", "-fno-validate-pch"


_loaded: dict[tuple[Path, Layer, tuple[str, StatSignature] | None], PrecompiledHeader] = {}
_drafts: dict[str, TranslationUnit] = {}


def find_cached_layer(
    layer: Layer, parent: PrecompiledHeader | None, cache_directory: Path
) -> PrecompiledHeader | None:
    """Return the cached header for `layer` on top of `parent`, or None."""
    return _load_header(cache_directory / HEADERS_DIRECTORY / _compute_cache_key(layer, parent))


def precompile_layer(layer: Layer, parent: PrecompiledHeader | None, cache_directory: Path) -> PrecompiledHeader:
    """Builds `layer` on top of `parent`, unless the cache has it."""
    request = cache_directory, layer, _identify_parent(parent)
    header = _loaded.pop(request, None)
    if header is None or not _is_valid(header):
        header = _load_or_build(layer, parent, cache_directory / HEADERS_DIRECTORY)
    _loaded[request] = header
    if len(_loaded) > _MAX_LOADED_COUNT:
        del _loaded[next(iter(_loaded))]
    return header


def parse_draft(layer: Layer, parent: PrecompiledHeader | None) -> TranslationUnit:
    """Parse `layer` without saving it. If it is the next to be precompiled, it is not parsed again."""
    _drafts.clear()
    key = _compute_cache_key(layer, parent)
    tu = _drafts[key] = libclang.parse_header(*_build_parse_inputs(layer, parent, key), bodies=layer.bodies)
    return tu


def discard_draft() -> None:
    _drafts.clear()


def _build_parse_inputs(
    layer: Layer, parent: PrecompiledHeader | None, key: str
) -> tuple[str, tuple[str, ...], dict[str, bytes]]:
    path = os.path.join(bundled.GENERATED, f"{key}.h")
    arguments = *layer.arguments, *(parent.arguments if parent else ())
    return path, arguments, {**dict(layer.contents), path: layer.text.encode()}


def _compute_cache_key(layer: Layer, parent: PrecompiledHeader | None) -> str:
    return compute_key(layer, _identify_parent(parent), get_stat_signature(conf.get_filename())).hex()


def _identify_parent(parent: PrecompiledHeader | None) -> tuple[str, StatSignature] | None:
    """Clang rejects a header if the modification time of its `parent` changed, even with identical content."""
    return (parent.path, get_stat_signature(parent.path)) if parent else None


def _load_or_build(layer: Layer, parent: PrecompiledHeader | None, directory: Path) -> PrecompiledHeader:
    name = _compute_cache_key(layer, parent)
    with suppress(OSError, TranslationUnitSaveError):
        return _load_header(directory / name) or _build_under_lock(layer, parent, directory / name)
    try:
        return _build_under_lock(layer, parent, Path(_get_temporary_directory().name, name))
    except (OSError, TranslationUnitSaveError) as error:
        raise OrtlintError(
            f"cannot write precompiled headers to {directory} or a temporary directory: {error}"
        ) from error


@cache
def _get_temporary_directory() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="ortlint-", ignore_cleanup_errors=True)


def _load_header(manifest: Path) -> PrecompiledHeader | None:
    header = load_record(manifest, PrecompiledHeader)
    return header if header and Path(header.path).parent == manifest.parent and _is_valid(header) else None


def _is_valid(header: PrecompiledHeader) -> bool:
    if any(signature and get_stat_signature(path) != signature for path, signature in header.sources.items()):
        return False
    if any(os.path.isfile(path) != existed for path, existed in header.probes.items()):
        return False
    try:
        return _compute_checksum(header.path, get_stat_signature(header.path)) == header.checksum
    except OSError:
        return False


@lru_cache(maxsize=256)
def _compute_checksum(path: str, _signature: StatSignature) -> int:
    checksum = 0
    with open(path, "rb") as file:
        while block := file.read(1 << 18):
            checksum = zlib.crc32(block, checksum)
    return checksum


def _build_under_lock(layer: Layer, parent: PrecompiledHeader | None, manifest: Path) -> PrecompiledHeader:
    with lock_record(manifest):
        return _load_header(manifest) or _build_header(layer, parent, manifest)


def _build_header(layer: Layer, parent: PrecompiledHeader | None, manifest: Path) -> PrecompiledHeader:
    header_path, arguments, contents = _build_parse_inputs(layer, parent, manifest.name)
    tu = _drafts.pop(manifest.name, None) or libclang.parse_header(
        header_path, arguments, contents, bodies=layer.bodies
    )
    signatures = {
        path: None if path in contents else get_stat_signature(path) for path in libclang.get_included_files(tu)
    }
    on_disk = (path for path, signature in signatures.items() if signature and not is_inside(path, bundled.LIBC))
    texts = contents | {path: Path(path).read_bytes() for path in on_disk}
    tested, defined = _scan_macros(texts.values())
    probes = resolve_probes({path: text for path, text in texts.items() if not bundled.is_bundled(path)}, arguments)
    instantiated = libclang.find_instantiated_files(tu).intersection(contents) if layer.bodies else frozenset()
    members = libclang.list_namespace_members(tu, layer.namespace) if layer.namespace else frozenset()

    temporary_path = manifest.with_suffix(".draft")
    tu.save(temporary_path)
    checksum = _compute_checksum(str(temporary_path), get_stat_signature(str(temporary_path)))
    path = temporary_path.replace(manifest.with_suffix(f".{checksum:08x}.pch"))
    header = PrecompiledHeader(
        str(path),
        checksum,
        signatures,
        tested,
        defined,
        libclang.get_detached_errors(tu),
        instantiated,
        probes,
        members,
    )
    save_record(manifest, header)
    return header


def _scan_macros(texts: Iterable[bytes]) -> tuple[frozenset[str], frozenset[str]]:
    text = b"\n".join(texts)
    conditions = b"\n".join(map(mask_non_code, _CONDITION.findall(text)))
    tested = frozenset(name.decode() for name in re.findall(rb"\b[A-Za-z_]\w*", conditions))
    return tested, tested & {name.decode() for name in _DEFINITION.findall(text)}
