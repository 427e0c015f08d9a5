"""A source edit that injects a bug."""

from collections.abc import Iterable, Mapping
from difflib import unified_diff
from typing import NamedTuple

from tree_sitter import Node

from benchmarks.syntax import BYTE_ENCODING, Splice, apply_splices

Lines = set[tuple[str, int]]


class FaultEdit(NamedTuple):
    """A finding matches the edit if it points to a line of `changes` or `related_nodes` (the borrow or acquisition)."""

    kind: str
    rule: str
    changes: list[tuple[str, Splice]]
    related_nodes: list[tuple[str, Node]]

    @property
    def files(self) -> set[str]:
        return {file for file, _ in (*self.changes, *self.related_nodes)}

    def get_splices(self, file: str) -> list[Splice]:
        return [splice for splice_file, splice in self.changes if splice_file == file]

    def apply(self, sources: Mapping[str, str]) -> dict[str, str]:
        return {file: apply_splices(sources[file], self.get_splices(file)) for file in sorted(self.files)}

    def get_original_lines(self, sources: Mapping[str, str]) -> Lines:
        return _convert_ranges_to_lines(self._get_ranges(), sources)

    def get_edited_lines(self, sources: Mapping[str, str]) -> Lines:
        def sum_length_changes(splices: Iterable[Splice]) -> int:
            return sum(len(new_text) - (end - start) for start, end, new_text in splices)

        ranges = [
            (
                file,
                start + sum_length_changes(splice for splice in self.get_splices(file) if splice.end < start),
                end + sum_length_changes(splice for splice in self.get_splices(file) if splice.end <= end),
            )
            for file, start, end in self._get_ranges()
        ]
        return _convert_ranges_to_lines(ranges, self.apply(sources))

    def format_diff(self, sources: Mapping[str, str], context: int) -> str:
        lines = [
            line.rstrip()
            for file, new_text in self.apply(sources).items()
            for line in unified_diff(sources[file].split("\n"), new_text.split("\n"), file, file, n=context)
        ]
        return "\n".join(lines).encode(BYTE_ENCODING).decode(errors="replace")

    def _get_ranges(self) -> list[tuple[str, int, int]]:
        changed = [(file, splice.start, splice.end) for file, splice in self.changes]
        return changed + [(file, node.start_byte, node.end_byte) for file, node in self.related_nodes]


def _convert_ranges_to_lines(ranges: Iterable[tuple[str, int, int]], sources: Mapping[str, str]) -> Lines:
    return {
        (file, line + 1)
        for file, start, end in ranges
        for line in range(sources[file].count("\n", 0, start), sources[file].count("\n", 0, end) + 1)
    }
