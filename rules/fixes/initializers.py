"""Finds a class's constructor initialiser lists and reorders them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ortlint.plugin import COMMENT, Edit

from .tokens import TokenTree

_LINE_END = re.compile(rf"[ \t]*(?:{COMMENT})?(?=[\r\n])")


@dataclass(frozen=True)
class InitializerList:
    """Each entry is a member's or base's name with its arguments."""

    tokens: TokenTree
    entries: tuple[range, ...]

    def get_referenced_names(self, member: str) -> set[str]:
        """Return the identifiers in the initialiser arguments of `member`."""
        return {
            name
            for entry in self.entries
            if self.tokens[entry[0]] == member
            for name in self._get_argument_names(entry)
        }

    def _get_argument_names(self, entry: range) -> set[str]:
        return self.tokens.get_identifiers(entry[1:])

    def reorder_entries(self, members: list[str]) -> Iterator[Edit]:
        """Yield edits that permute the entries into the order of `members`, preserving the layout.

        Base initialisers do not move.
        """
        tokens = self.tokens
        slots = [entry for entry in self.entries if tokens[entry[0]] in members and tokens[entry[1]] in ("(", "{")]
        ordered = sorted(slots, key=lambda entry: members.index(tokens[entry[0]]))
        for slot, entry in zip(slots, ordered, strict=True):
            if slot != entry:
                yield tokens.make_edit(tokens.get_start(slot[0]), tokens.get_end(slot[-1]), tokens.get_text(entry))
                yield from self._move_comment(entry, slot)

    def _move_comment(self, entry: range, slot: range) -> Iterator[Edit]:
        """Move the trailing comment of `entry` to `slot`."""
        (_, _, comment), (start, end, old) = self._find_trailing_comment(entry), self._find_trailing_comment(slot)
        if comment != old and all(self._find_trailing_comment(other)[0] for other in self.entries):
            yield self.tokens.make_edit(start, end, comment)

    def _find_trailing_comment(self, entry: range) -> tuple[int, int, str]:
        """Return the offsets and text of the trailing comment of `entry`, if any; zeros if code follows on the line."""
        tokens, last = self.tokens, entry[-1]
        while tokens[last + 1] in (",", "{", "}") and not _LINE_END.match(tokens.text, tokens.get_end(last)):
            last += 1
        rest = _LINE_END.match(tokens.text, tokens.get_end(last))
        return (*rest.span(), rest[0]) if rest else (0, 0, "")


def find_initializer_lists(tokens: TokenTree, owner: str) -> Iterator[InitializerList]:
    """Yield the initialiser lists of the constructors of the class with the unqualified name `owner`."""
    for index, spelling in enumerate(tokens.spellings):
        if spelling != owner or tokens[index + 1] != "(":
            continue
        colon = tokens.matching_bracket[index + 1] + 1
        while tokens[colon] in ("noexcept", "try", "("):
            colon = tokens.matching_bracket.get(colon, colon) + 1
        if tokens[colon] == ":" and (entries := _parse_entries(tokens, colon + 1)):
            yield InitializerList(tokens, entries)


def _parse_entries(tokens: TokenTree, start: int) -> tuple[range, ...]:
    """Return the entries of the list at `start`; empty if no body follows or the list contains a directive."""
    entries = []
    for index in tokens.iter_siblings(start, len(tokens.spellings)):
        if tokens[index] in (";", ")", "}") or tokens[index].startswith("#"):
            break
        if tokens[index] in ("(", "{"):
            stop = tokens.matching_bracket[index] + 1
            entries.append(range(start, stop))
            if tokens[stop] == "{":
                return tuple(entries)
            if tokens[stop] != ",":
                break
            start = stop + 1
    return ()
