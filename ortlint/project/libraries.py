"""The manifests of third-party libraries: their stub headers and include patterns. See docs/declarations.md."""

import os
import re
from functools import cached_property

import msgspec
from msgspec import Struct

from ortlint.errors import OrtlintError
from ortlint.project.paths import PACKAGE

STUBS_DIRECTORY = os.path.join(PACKAGE, "frontend", "include")
PLACEHOLDERS_DIRECTORY = os.path.join(STUBS_DIRECTORY, "placeholders")


class SdkLayout(Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    """How an installed ORT is found and recognized."""

    c_header: str
    cxx_header: str
    other_required_headers: tuple[str, ...]
    provider_suffix: str
    source_directory: str
    internal_stubs: str
    other_files: tuple[str, ...]
    environment_variables: tuple[str, ...]
    system_prefixes: tuple[str, ...]
    include_layouts: tuple[str, ...]
    prefix_layouts: tuple[str, ...]
    download_patterns: tuple[str, ...]


class PlaceholderHeader(Struct, frozen=True, forbid_unknown_fields=True):
    """A `header` in `PLACEHOLDERS_DIRECTORY`, and the qualified `names` that it declares."""

    header: str
    names: tuple[str, ...]


class Library(Struct, frozen=True, eq=False, dict=True, rename="kebab", forbid_unknown_fields=True):
    """One manifest. The field names are its keys."""

    directory: str = ""
    headers: str = "(?!)"
    vendored: str = ""
    main_header: str = ""
    common_headers: tuple[str, ...] = ()
    namespace: str = ""
    usage: str = ""
    prelude: str = ""
    fallbacks: dict[str, str] = {}
    namespaces: dict[str, tuple[str, ...]] = {}
    placeholders: PlaceholderHeader | None = None
    sdk: SdkLayout | None = None

    @cached_property
    def stub_directory(self) -> str:
        return os.path.join(STUBS_DIRECTORY, self.directory)

    @cached_property
    def header_pattern(self) -> re.Pattern[str]:
        return re.compile(self.headers)

    def select_fallback(self, spelling: str) -> str | None:
        """Return the header that replaces `spelling`, a missing header of this library."""
        return next((header for pattern, header in self.fallbacks.items() if re.search(pattern, spelling)), None)


def load_manifests(directory: str) -> dict[str, Library]:
    """Return the libraries that the TOML files in `directory` describe, by file stem."""
    libraries = {}
    for name in sorted(os.listdir(directory)):
        if name.endswith(".toml"):
            with open(path := os.path.join(directory, name), "rb") as file:
                try:
                    libraries[name.removesuffix(".toml")] = msgspec.toml.decode(file.read(), type=Library)
                except msgspec.DecodeError as error:
                    raise OrtlintError(f"invalid library manifest {path}: {error}") from error
    return libraries


MANIFESTS = load_manifests(STUBS_DIRECTORY)
ORT = MANIFESTS["ort"]
assert ORT.sdk is not None
ORT_SDK = ORT.sdk
LIBRARIES = tuple(library for library in MANIFESTS.values() if library is not ORT)
"""Every library except ORT, whose headers are selected as one set."""


VENDORED_PATH = re.compile(
    rf"(?:{'|'.join(each.vendored for each in LIBRARIES if each.vendored)})(?!.*\.c(?:c|pp|xx)$)"
)
"""Matches a header in a copy of a library that ortlint has stubs or models for."""

_AMALGAMATION_STATEMENT_THRESHOLD = 1500


def is_amalgamation(statement_count: int, *, has_parts: bool) -> bool:
    """Whether a header that does not name ORT is a whole library. `has_parts` means an unconditional quoted include."""
    return not has_parts and statement_count > _AMALGAMATION_STATEMENT_THRESHOLD
