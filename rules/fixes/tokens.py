"""Tokens with bracket matching, sufficient to move source text safely."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

from ortlint.plugin import DIRECTIVE_TOKEN, Edit, Loc, Sources, iter_tokens

_OPERATORS = ("->", "&&", "||", *(f"{symbol}=" for symbol in "-+*/%&|^=!"))
_DEFINITION = re.compile(r"#\s*define\s+(\w+)")
_OPENER = {")": "(", "]": "[", "}": "{"}
_BEFORE_BLOCK = {*")];{}:", "else", "do", "try", "const", "noexcept", "override", "mutable"}
ACCESS = ("public", "protected", "private")
NO_PARENT = -1
"""The parent of a token that is inside no bracket."""


class TokenTree:
    """Tokens are identified by index. Comments are stored separately, and a preprocessor directive is one token."""

    def __init__(self, file: str, text: str) -> None:
        self.file = file
        self.text = text
        matches = list(iter_tokens(text, _OPERATORS, DIRECTIVE_TOKEN))
        self.comments = [match.span() for match in matches if match["comment"]]
        self.spans = [match.span() for match in matches if not match["comment"]]
        self.spellings = [text[start:end] for start, end in self.spans]
        self._line_starts = [0, *(match.end() for match in re.finditer(r"\r\n?|\n", text))]
        self.parent: list[int] = []
        self.matching_bracket: dict[int, int] = {}
        self.balanced = self._pair_brackets()

    def _pair_brackets(self) -> bool:
        stack = [NO_PARENT]
        for index, spelling in enumerate(self.spellings):
            if spelling in _OPENER:
                opener = stack.pop()
                if self[opener] != _OPENER[spelling]:
                    return False
                self.matching_bracket[opener], self.matching_bracket[index] = index, opener
            self.parent.append(stack[-1])
            if spelling in _OPENER.values():
                stack.append(index)
        return stack == [NO_PARENT]

    def __getitem__(self, index: int) -> str:
        return self.spellings[index] if 0 <= index < len(self.spellings) else ""

    def get_range(self, loc: Loc) -> range:
        """Return the tokens that start inside `loc`; empty if `loc` is in another file or a macro expansion."""
        if loc.file != self.file or loc.macro or loc.end_line > len(self._line_starts):
            return range(0)
        start, end = self._get_offset(loc.line, loc.column), self._get_offset(loc.end_line, loc.end_column)
        return range(bisect_left(self.spans, (start, 0)), bisect_left(self.spans, (end, 0)))

    def iter_siblings(self, start: int, stop: int) -> Iterator[int]:
        """Yield the tokens from `start` to `stop` at the depth of `start`.

        For a bracketed group, yield only its opener.
        """
        while start < stop:
            yield start
            start = max(start, self.matching_bracket.get(start, start)) + 1

    def iter_ancestors(self, index: int) -> Iterator[int]:
        while (index := self.parent[index]) != NO_PARENT:
            yield index

    def is_block(self, index: int) -> bool:
        """Return True if token `index` opens a compound statement, and not a class, a namespace or an initialiser."""
        before = index - 1
        if self[index] != "{":
            return False
        if self[before] in _BEFORE_BLOCK:
            return self[before] != "{" or self.is_block(before)
        while self[before].isidentifier() or self[before] in ("::", "<", ">", ",", "*", "&"):
            before -= 1
        return self[before] == "->"

    def get_block_keyword(self, brace: int) -> str:
        """Return the token before the parentheses that precede `brace`, such as `switch`, or "" if there are none."""
        return self[self.matching_bracket[brace - 1] - 1] if self[brace - 1] == ")" else ""

    def is_lambda_body(self, index: int) -> bool:
        return self[index] == "{" and any(
            self[position] == "[" for position in self.iter_siblings(self.find_statement_start(index), index)
        )

    def is_variable(self, index: int, name: str) -> bool:
        """Whether the token at `index` is `name`, neither qualified nor a member access."""
        return self[index] == name and self[index - 1] not in (".", "->", "::")

    def find_statement_start(self, index: int) -> int:
        """Return the first token of the statement or declaration that contains `index`, at the same depth."""
        index = min(index, self.matching_bracket.get(index, index))
        while index > 0 and index - 1 != self.parent[index] and not self._is_statement_end(index - 1):
            index = self.matching_bracket.get(index - 1, index - 1)
        return index

    def _is_statement_end(self, index: int) -> bool:
        spelling = self[index]
        if spelling == "}":
            return self.is_block(self.matching_bracket[index])
        return self.is_semicolon(index) or spelling.startswith("#") or (spelling == ":" and self[index - 1] in ACCESS)

    def is_semicolon(self, index: int) -> bool:
        """Whether token `index` is a semicolon, or ends the use of a macro of this file whose body ends with one."""
        if self[index] != ")":
            return self[index] == ";"
        return self[index + 1] not in (";", "else") and self[self.matching_bracket[index] - 1] in self._statement_macros

    @cached_property
    def _statement_macros(self) -> set[str]:
        definitions = [found for spelling in self.spellings if (found := _DEFINITION.match(spelling))]
        others = {found[1] for found in definitions if not found.string.rstrip().endswith(";") or "//" in found.string}
        return {found[1] for found in definitions} - others

    def get_identifiers(self, indices: Iterable[int]) -> set[str]:
        return {self[index] for index in indices if self[index].isidentifier()}

    def get_text(self, tokens: range) -> str:
        return self.text[self.get_start(tokens[0]) : self.get_end(tokens[-1])]

    def get_start(self, index: int) -> int:
        return self.spans[index][0]

    def get_end(self, index: int) -> int:
        return self.spans[index][1]

    def get_line_start(self, offset: int) -> int:
        return self._line_starts[bisect_right(self._line_starts, offset) - 1]

    def get_separator(self, index: int) -> str:
        """Return the separator for a statement inserted next to `index`: a line break and indent, or a space."""
        line = self.get_line_start(self.get_start(index))
        indent = self.text[line : self.get_start(index)]
        if indent.strip() or line == 0:
            return " "
        return ("\r\n" if self.text.endswith("\r\n", 0, line) else self.text[line - 1]) + indent

    def make_edit(self, start: int, end: int, text: str) -> Edit:
        return Edit(Loc(self.file, *self._get_position(start), *self._get_position(end)), text)

    def _get_offset(self, line: int, column: int) -> int:
        start = self._line_starts[line - 1]
        return start + len(self.text[start : start + column - 1].encode()[: column - 1].decode(errors="ignore"))

    def _get_position(self, offset: int) -> tuple[int, int]:
        return bisect_right(self._line_starts, offset), len(
            self.text[self.get_line_start(offset) : offset].encode()
        ) + 1


_cached_tokens = lru_cache(maxsize=16)(TokenTree)


def tokenize_file(file: str, sources: Sources) -> TokenTree | None:
    """Return the tokens of `file`, or None if its brackets are unbalanced, as they can be across `#if` branches."""
    tokens = _cached_tokens(file, sources(file).text)
    return tokens if tokens.balanced else None
