"""The worklist of definitions to lower."""

import heapq
from collections.abc import Iterator

from ortlint.frontend.clang.cursors import Cursor
from ortlint.frontend.lower.sources import SourceManager

# Definitions in headers that do not use ORT are lowered up to this reference distance. A reference into a large file,
# which is usually a vendored library, adds more distance.
_MAX_DISTANCE = 6
_LARGE_FILE_DISTANCE = 4
_LARGE_FILE_BYTES = 150_000


class Worklist:
    def __init__(self, sources: SourceManager) -> None:
        self._sources = sources
        self._seen: set[int] = set()
        self._pending: list[tuple[int, int, Cursor]] = []
        self._distance = 0

    def add(self, definition: Cursor) -> None:
        """Queue a function, class or global `definition` if it is in the project and within `_MAX_DISTANCE`."""
        if definition.identity in self._seen:
            return
        file = self._sources.get_file(definition)
        if file.name is None:
            return
        distance = (
            0
            if file.is_primary
            else self._distance + (_LARGE_FILE_DISTANCE if len(file.text) > _LARGE_FILE_BYTES else 1)
        )
        if distance <= _MAX_DISTANCE:
            self._seen.add(definition.identity)
            heapq.heappush(self._pending, (distance, len(self._seen), definition))

    def drain(self) -> Iterator[Cursor]:
        """Yield the definitions in order of distance, including those that are added during iteration."""
        while self._pending:
            self._distance, _, definition = heapq.heappop(self._pending)
            yield definition
        self._distance = 0
