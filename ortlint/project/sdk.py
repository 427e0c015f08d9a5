"""Finds real ONNX Runtime headers."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from glob import escape, glob

from ortlint.errors import OrtlintError
from ortlint.project.compile_options import parse_compile_options
from ortlint.project.discovery import SourceTree
from ortlint.project.libraries import ORT, ORT_SDK, VENDORED_PATH
from ortlint.project.paths import compute_distance, is_inside

ENVIRONMENT_VARIABLES = ORT_SDK.environment_variables
SYSTEM_PREFIXES = ORT_SDK.system_prefixes
C_HEADER = ORT_SDK.c_header

_REQUIRED_HEADERS = (C_HEADER, ORT_SDK.cxx_header, *ORT_SDK.other_required_headers)
_NESTED = os.path.normpath(ORT_SDK.source_directory)


class SdkLocator:
    """A directory is an SDK only if it has both the C and the C++ API: the C header alone is insufficient for C++."""

    def __init__(self, tree: SourceTree, configured: os.PathLike[str] | None) -> None:
        self._tree = tree
        self._configured = None if configured is None else _find_first_sdk([os.fspath(configured)])
        if configured is not None and self._configured is None:
            raise OrtlintError(
                f"`sdk` is {configured}, which contains no ONNX Runtime headers ({', '.join(_REQUIRED_HEADERS)})"
            )
        self._copies = sorted(os.path.dirname(file) for file in tree.files if file.endswith(os.sep + C_HEADER))
        self._copy_roots = tuple(copy.removesuffix(os.path.join("core", "session")) for copy in self._copies)
        self._mixed: dict[str, bool] = {}
        self._from_flags: dict[tuple[str, ...], str | None] = {}

    def find_directory(self, path: str, flags: Sequence[str]) -> str | None:
        directories = tuple(parse_compile_options(tuple(flags)).include_directories)
        if directories not in self._from_flags:
            candidates = (
                os.path.join(directory, inner) for directory in directories for inner in ORT_SDK.include_layouts
            )
            self._from_flags[directories] = next(map(os.path.realpath, filter(_is_sdk, candidates)), None)
        return self._from_flags[directories] or self._configured or self._find_nearest(path) or self._installed

    def is_sdk_file(self, path: str) -> bool:
        """Return True if `path` belongs to a vendored SDK, whose directory may also contain other code."""
        for copy in self._copies if path.startswith(self._copy_roots) else ():
            if copy.endswith(_NESTED) and is_inside(path, os.path.dirname(os.path.dirname(copy))):
                return True
            if is_inside(path, copy) and _is_sdk_name(path.removeprefix(copy).replace(os.sep, "/")):
                return True
        return is_main_header(path) or bool(VENDORED_PATH.search(os.path.basename(path)))

    def is_mixed(self, sdk: str) -> bool:
        """Return True if the directory `sdk` also contains project headers."""
        if sdk not in self._mixed:
            inside = (file for file in self._tree.files if is_inside(file, sdk))
            self._mixed[sdk] = not all(map(self.is_sdk_file, inside))
        return self._mixed[sdk]

    def list_candidates(self) -> list[str | None]:
        """Return all the SDK directories that the selection depends on, apart from those in the flags."""
        return [self._configured, *self._vendored, self._installed]

    def _find_nearest(self, path: str) -> str | None:
        directory = os.path.dirname(path)
        return min(self._vendored, key=lambda sdk: (compute_distance(directory, sdk), sdk), default=None)

    @cached_property
    def _vendored(self) -> list[str]:
        ignored = sorted(self._tree.skipped_directories)
        downloads = (
            glob(os.path.join(escape(directory), pattern))
            for directory in ignored
            for pattern in ORT_SDK.download_patterns
        )
        found = (
            _find_first_sdk([candidate])
            for candidates in downloads
            for candidate in sorted(candidates)[:20]
            if os.path.isdir(candidate)
        )
        return [*filter(_is_sdk, self._copies), *filter(None, found)]

    @cached_property
    def _installed(self) -> str | None:
        return _find_first_sdk(_iter_install_prefixes())


def is_main_header(path: str) -> bool:
    return path.endswith(_REQUIRED_HEADERS) and os.path.basename(path) in _REQUIRED_HEADERS


def _iter_install_prefixes() -> Iterator[str]:
    yield from filter(None, map(os.environ.get, ENVIRONMENT_VARIABLES))
    yield from filter(None, os.environ.get("CMAKE_PREFIX_PATH", "").split(os.pathsep))
    if vcpkg := os.environ.get("VCPKG_ROOT"):
        yield from sorted(glob(os.path.join(escape(vcpkg), "installed", "*")))
    yield from SYSTEM_PREFIXES


def _find_first_sdk(prefixes: Iterable[str]) -> str | None:
    candidates = (os.path.join(prefix, layout) for prefix in prefixes for layout in ORT_SDK.prefix_layouts)
    return next(map(os.path.realpath, filter(_is_sdk, candidates)), None)


def _is_sdk(directory: str) -> bool:
    return all(os.path.isfile(os.path.join(directory, header)) for header in _REQUIRED_HEADERS)


def _is_sdk_name(inner: str) -> bool:
    return bool(ORT.header_pattern.search(inner)) or inner.startswith(ORT_SDK.other_files, 1)
