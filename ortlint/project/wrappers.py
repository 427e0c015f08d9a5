"""Headers outside the project's tree through which its files include ORT."""

import os
from collections.abc import Callable, Sequence
from functools import cache, cached_property

from ortlint.project.compile_options import has_c_library
from ortlint.project.files import FileCache
from ortlint.project.include_resolver import TreeResolver
from ortlint.project.sdk import SdkLocator

_MAX_INCLUDE_DEPTH = 4


class WrapperLocator:
    """Searches the include directories of all compile commands. Other libraries stay out of the include graph."""

    def __init__(
        self, resolver: TreeResolver, files: FileCache, sdks: SdkLocator, list_directories: Callable[[], Sequence[str]]
    ) -> None:
        self._resolver, self._files, self._sdks, self._list_directories = resolver, files, sdks, list_directories
        self.reaches_ort = cache(self._search_for_ort)
        self._find_in_directories = cache(self._search_directories)

    @cached_property
    def directories(self) -> list[str]:
        return [path for path in self._list_directories() if os.path.isdir(path) and not has_c_library(path)]

    def find_wrapper(self, spelling: str) -> str | None:
        """Return the header that `spelling` names in `directories`, if it names ORT or includes a header that does."""
        header = self._find_in_directories(spelling)
        return header if header and self.reaches_ort(header) else None

    def _search_directories(self, spelling: str) -> str | None:
        match = self._resolver.find_first(spelling, self.directories)
        return match.path if match else None

    def _search_for_ort(self, header: str, depth: int = _MAX_INCLUDE_DEPTH) -> bool:
        if self._sdks.is_sdk_file(header):
            return False
        scan = self._files.scan_file(header)
        if scan.mentions_ort:
            return True
        for include in scan.includes if depth > 1 else ():
            sibling = self._resolver.find_first(include[1:], [os.path.dirname(header)]) if include[0] == '"' else None
            included = sibling.path if sibling else self._find_in_directories(include[1:])
            if included and self.reaches_ort(included, depth - 1):
                return True
        return False
