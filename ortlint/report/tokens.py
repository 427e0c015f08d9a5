"""The comments and statements of C or C++ text, found without parsing it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ortlint.ir.location import Loc
from ortlint.source.decoding import Source
from ortlint.source.lexer import iter_tokens

_ACCESS = (b"public", b"protected", b"private")


class Token(NamedTuple):
    line: int
    column: int
    text: bytes


class StatementIndex:
    """The tokens of a source file, grouped into statements. Lines and columns are counted as in `Loc`."""

    def __init__(self, source: Source) -> None:
        self._lines = source.lines
        self._offsets = [0]
        for line in source.lines:
            self._offsets.append(self._offsets[-1] + len(line))
        self.comments: list[Token] = []
        self._code: list[Token] = []
        for match in iter_tokens(b"".join(source.lines).decode("latin-1")):
            line_number = bisect_right(self._offsets, match.start())
            token = Token(line_number, match.start() - self._offsets[line_number - 1] + 1, match[0].encode("latin-1"))
            (self.comments if match["comment"] else self._code).append(token)
        self._starts = sorted({0, len(self._code), *self._iter_directive_bounds(), *self._iter_statement_bounds()})

    def get_statement(self, loc: Loc) -> list[Token]:
        """Return the tokens of the statement or declaration in which `loc` starts.

        A block's closing brace is its own statement.
        """
        index = bisect_left(self._code, (loc.line, loc.column), key=lambda token: token[:2])
        if index == len(self._code):
            return []
        after = bisect_right(self._starts, index)
        return self._code[self._starts[after - 1] : self._starts[after]]

    def iter_statements(self) -> Iterator[list[Token]]:
        """The tokens of each statement, declaration and preprocessor directive, in source order."""
        return (self._code[start:end] for start, end in pairwise(self._starts))

    def _iter_directive_bounds(self) -> Iterator[int]:
        for index, token in enumerate(self._code):
            if token.text == b"#" and (index == 0 or self._code[index - 1].line < token.line):
                last = token.line
                while last < len(self._lines) and self._lines[last - 1].rstrip().endswith(b"\\"):
                    last += 1
                yield index
                yield bisect_right(self._code, last, key=lambda token: token.line)

    def _iter_statement_bounds(self) -> Iterator[int]:
        open_braces: list[int] = []
        last_end = -1
        for index, token in enumerate(self._code):
            previous = self._code[index - 1].text
            if token.text == b";" or (token.text == b":" and previous in _ACCESS):
                last_end = index
                yield index + 1
            elif token.text == b"{":
                open_braces.append(index)
            elif token.text == b"}" and open_braces:
                start = open_braces.pop()
                # Braces that hold no statement are an initialiser list, unless they are an empty body.
                if last_end > start or (previous == b"{" and self._code[start - 1].text == b")"):
                    last_end = index
                    yield from (start + 1, index, index + 1)
