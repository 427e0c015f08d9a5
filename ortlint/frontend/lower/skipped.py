"""Find function bodies that clang skipped after an error in a declaration, and that are not in the syntax tree."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate

from ortlint.frontend.clang.cursor_kinds import Kind
from ortlint.frontend.clang.cursors import Cursor
from ortlint.frontend.lower.sources import SourceFile, SourceManager, Span
from ortlint.ir.unit import Gap

_BODY = re.compile(rb"\{[^}]*;")
_KINDS_WITH_CODE = Kind.FUNCTIONS | Kind.OBJC_METHODS | {Kind.VARIABLE, Kind.FIELD}


class SkippedBodies:
    def __init__(self, sources: SourceManager) -> None:
        self._sources = sources
        self._parsed_ranges: defaultdict[SourceFile, list[tuple[int, int]]] = defaultdict(list)

    def record_declaration(self, declaration: Cursor) -> None:
        """Record the range of `declaration` as parsed; for a scope, only its start.

        Call this for every non-local one.
        """
        if self._sources.has_errors and self._sources.get_file(declaration).errors:
            span = self._sources.get_span(declaration)
            self._parsed_ranges[span.file].append(
                (span.start, span.end if declaration.kind in _KINDS_WITH_CODE else span.start)
            )

    def find_gaps(self) -> Iterator[Gap]:
        for file in self._sources.get_complete_files():
            parsed_ranges = sorted([(0, 0), *self._parsed_ranges[file]])
            ends = list(accumulate((end for _, end in parsed_ranges), max))
            searched = set()
            for offset, message in file.errors:
                if message.endswith("file not found"):
                    continue  # clang continues at the next line
                following = bisect_right(parsed_ranges, (offset, len(file.text)))
                if following not in searched and offset >= ends[following - 1]:
                    searched.add(following)
                    end = parsed_ranges[following][0] if following < len(parsed_ranges) else len(file.text)
                    if _BODY.search(Span(file, offset, end).get_code()):
                        yield Gap(Span(file, offset, offset + file.get_identifier_length(offset)).get_loc(), message)
