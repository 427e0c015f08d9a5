"""The search for the file that an include names, for the include graph, the cache keys and the front end."""

import os
from abc import ABC, abstractmethod
from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple, override

from ortlint.project.discovery import SourceTree
from ortlint.project.files import FileCache

type DiskLookups = dict[tuple[str, str, bool], tuple[str, str | None]]
"""For a directory, a spelling and `any_case`: the path that they name, and the file that matches on disk."""


class IncludeMatch(NamedTuple):
    directory: str
    path: str


class IncludeResolver(ABC):
    """The search is the same for every caller. A subclass supplies the view of the file system."""

    def iter_matches(
        self, spelling: str, directories: Iterable[str], *, any_case: bool = False
    ) -> Iterator[IncludeMatch]:
        """Yield each file that `spelling` names in `directories`, in search order.

        With `any_case`, a name also matches case-insensitively, as on Windows and macOS.
        """
        for directory in directories:
            if path := self._find_file(directory, spelling, any_case):
                yield IncludeMatch(directory, path)

    def find_first(self, spelling: str, directories: Iterable[str], *, any_case: bool = False) -> IncludeMatch | None:
        return next(self.iter_matches(spelling, directories, any_case=any_case), None)

    @abstractmethod
    def _find_file(self, directory: str, spelling: str, any_case: bool) -> str | None: ...


class TreeResolver(IncludeResolver):
    """Resolves to real paths through `files`, which records each lookup as a dependency of the run."""

    def __init__(self, tree: SourceTree, files: FileCache) -> None:
        self._tree, self._files = tree, files
        self._real_paths: dict[tuple[str, str], tuple[str | None, str | None]] = {}

    @override
    def _find_file(self, directory: str, spelling: str, any_case: bool) -> str | None:
        if (key := (directory, spelling)) not in self._real_paths:
            path = os.path.normpath(os.path.join(directory, spelling.replace("\\", "/")))
            exists = bool(self._files.get_digest(path))
            exact = None if not exists else path if path in self._tree.files else os.path.realpath(path)
            self._real_paths[key] = exact, exact or self._by_lower_case.get(path.lower())
        return self._real_paths[key][any_case]

    @cached_property
    def _by_lower_case(self) -> dict[str, str]:
        return {path.lower(): path for path in sorted(self._tree.files, reverse=True)}


class DiskResolver(IncludeResolver):
    """Resolves to the paths that clang opens, on disk or in `overlays`. A worker process has no `SourceTree`."""

    def __init__(self, overlays: Container[str], lookups: DiskLookups) -> None:
        self._overlays, self._lookups = overlays, lookups

    @override
    def _find_file(self, directory: str, spelling: str, any_case: bool) -> str | None:
        if (key := (directory, spelling, any_case)) not in self._lookups:
            path = os.path.join(directory, spelling)
            self._lookups[key] = os.path.normpath(path), _find_on_disk(path, any_case)
        path, found = self._lookups[key]
        return path if path in self._overlays else found


def _find_on_disk(path: str, any_case: bool) -> str | None:
    if os.path.isfile(path):
        return os.path.normpath(path)
    if any_case:
        parent, name = os.path.split(path)
        with suppress(OSError, ValueError):
            entry = min(entry for entry in os.listdir(parent) if entry.lower() == name.lower())
            return _find_on_disk(os.path.join(parent, entry), any_case=False)
    return None
