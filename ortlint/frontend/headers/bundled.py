"""Paths of the headers that ship with ortlint and libclang."""

import os
from functools import cache
from pathlib import Path

from ortlint.frontend.clang.resources import NATIVE_DIRECTORY
from ortlint.project import libraries
from ortlint.project.paths import is_inside
from ortlint.source.lexer import split_words

_PACKAGE_DIRECTORY = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))

LIBCXX = os.path.join(NATIVE_DIRECTORY, "libcxx")
COMPILER = os.path.join(NATIVE_DIRECTORY, "resource", "include")
LIBC = os.path.join(libraries.STUBS_DIRECTORY, "libc")
ORT = libraries.ORT.stub_directory
_ORT_INTERNAL = os.path.normpath(os.path.join(libraries.STUBS_DIRECTORY, libraries.ORT_SDK.internal_stubs))
PRELUDE = os.path.join(_PACKAGE_DIRECTORY, "prelude")
STANDARD = (LIBCXX, COMPILER, LIBC)

# Generated headers are passed to clang in memory, under this virtual directory.
GENERATED = os.path.join(_PACKAGE_DIRECTORY, "generated")
PLACEHOLDERS = os.path.join(GENERATED, "placeholders.h")
_BUNDLED_PREFIXES = tuple(
    os.path.join(directory, "") for directory in (NATIVE_DIRECTORY, libraries.STUBS_DIRECTORY, PRELUDE, GENERATED)
)

UMBRELLA_LIBRARIES = {library.stub_directory: library for library in libraries.LIBRARIES if library.main_header}
"""The libraries that are precompiled whole through one main header, by stub directory."""
FALLBACK_DIRECTORIES = tuple(
    dict.fromkeys(
        library.stub_directory for library in libraries.LIBRARIES if library.directory and not library.main_header
    )
)
"""The other stub directories, which are searched last."""
NAMESPACE_HEADERS = {
    namespace: [os.path.join(library.stub_directory, header) for header in headers]
    for library in libraries.LIBRARIES
    for namespace, headers in library.namespaces.items()
}


@cache
def list_ort_headers() -> frozenset[str]:
    """Return the file names of the built-in ORT headers."""
    return frozenset(name for name in os.listdir(ORT) if name.endswith((".h", ".inc")))


@cache
def list_ort_words() -> frozenset[bytes]:
    """Return the words that the built-in ORT headers spell."""
    return frozenset().union(*(split_words(Path(ORT, name).read_bytes()) for name in list_ort_headers()))


def is_iso_c_header(spelling: str) -> bool:
    return os.path.isfile(os.path.join(LIBCXX, f"c{spelling.removesuffix('.h')}"))


def is_ort_internal(path: str) -> bool:
    return is_inside(path, _ORT_INTERNAL)


def is_bundled(path: str) -> bool:
    return (path + os.sep).startswith(_BUNDLED_PREFIXES)
