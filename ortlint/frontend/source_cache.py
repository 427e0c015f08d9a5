"""What the jobs of one run share: file contents, include lookups and the results derived from them."""

import os
from collections.abc import Callable, Hashable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, cast

from ortlint.frontend.directives import ScannedFile, scan_file
from ortlint.project.include_resolver import DiskLookups

_MAX_FILE_COUNT = 4096
_MAX_RESULT_COUNT = 256


class SourceCache:
    """It never looks at a path twice, so it must not outlive the run. The run detects a file that changes meanwhile."""

    def __init__(self) -> None:
        self.read_file = lru_cache(maxsize=_MAX_FILE_COUNT)(_read_file)
        self.get_real_path: Callable[[str], str] = cache(os.path.realpath)
        self.lookups: DiskLookups = {}
        self._results: dict[Hashable, Any] = {}

    def get_result[T](self, key: Hashable, compute: Callable[[], T]) -> T:
        """Return the result of `compute`, which must depend only on `key` and on the files."""
        result = self._results.pop(key) if key in self._results else compute()
        self._results[key] = result
        if len(self._results) > _MAX_RESULT_COUNT:
            del self._results[next(iter(self._results))]
        return cast(T, result)


def _read_file(path: str) -> ScannedFile:
    return scan_file(Path(path).read_bytes(), path)
