"""A file as a list of tokens, for inspecting the context of a name."""

import re
from bisect import bisect_left
from collections import defaultdict
from functools import lru_cache

from ortlint.source.directives import DEFINE_DIRECTIVE
from ortlint.source.lexer import DIRECTIVE_TOKEN, iter_tokens

_OPERATORS = ("->", "&&", "||", "<<", "<=", "==", "!=")
# The body of a macro is code, in which an error can occur.
_SKIPPED_DIRECTIVE = rf"{DEFINE_DIRECTIVE}(?:\([^)]*\))?|{DIRECTIVE_TOKEN}"
_IDENTIFIER = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_CLOSERS = {"(": ")", "{": "}", "[": "]"}
_NOT_IN_TEMPLATE_ARGUMENTS = frozenset({";", "{", "}", ")", "]", "||", "?", "=", "==", "<<", "->", "."})
_MAX_TEMPLATE_ARGUMENTS_LENGTH = 80

_TYPES = "auto bool char double float int long short signed unsigned void wchar_t"
_QUALIFIERS = "const constexpr explicit extern friend inline mutable static thread_local typedef typename virtual"
_OTHERS = """alignas and break case catch class co_await co_return co_yield continue decltype default delete do else
    enum false final for goto if namespace new noexcept not nullptr operator or override private protected public
    return sizeof struct switch template this throw true try union using volatile while"""
TYPE_KEYWORDS = frozenset(_TYPES.split())
QUALIFIERS = frozenset(_QUALIFIERS.split())
STATEMENT_START = frozenset(";{}:")
KEYWORDS = TYPE_KEYWORDS | QUALIFIERS | frozenset(_OTHERS.split())


class TokenList:
    """Indexing out of range gives ";", so a pattern needs no bounds check."""

    def __init__(self, content: bytes) -> None:
        self._source = content.decode("latin-1")  # keeps offsets equal to clang's, which count bytes
        matches = [match for match in iter_tokens(self._source, _OPERATORS, _SKIPPED_DIRECTIVE) if match["code"]]
        self._texts = [match[0] for match in matches]
        self._offsets = [match.start() for match in matches]
        self.positions: dict[str, list[int]] = defaultdict(list)
        for index, text in enumerate(self._texts):
            self.positions[text].append(index)

    def __getitem__(self, index: int) -> str:
        return self._texts[index] if 0 <= index < len(self._texts) else ";"

    def find_index(self, offset: int) -> int:
        return bisect_left(self._offsets, offset)

    def get_offset(self, index: int) -> int:
        return self._offsets[index]

    def is_name(self, index: int) -> bool:
        return self[index] not in KEYWORDS and _IDENTIFIER.fullmatch(self[index]) is not None

    def is_line_start(self, index: int) -> bool:
        if not 0 < index < len(self._texts):
            return True
        return self._source.find("\n", self._offsets[index - 1], self._offsets[index]) >= 0

    def skip_brackets(self, index: int) -> int:
        """Return the index after the bracket that closes the one at `index`."""
        opener, depth = self[index], 0
        for position in range(index, len(self._texts)):
            depth += (self[position] == opener) - (self[position] == _CLOSERS[opener])
            if depth == 0:
                return position + 1
        return len(self._texts)

    def find_enclosing_bracket(self, index: int, opener: str) -> int:
        """Return the index of the innermost `opener` that is unclosed at `index`, or -1."""
        depth = 0
        for position in range(index - 1, -1, -1):
            depth += (self[position] == _CLOSERS[opener]) - (self[position] == opener)
            if depth < 0:
                return position
        return -1

    def parse_template_arguments(self, index: int) -> list[range] | None:
        """Return the token ranges of the template arguments that open at `index`, or None if it opens none."""
        if self[index] != "<":
            return None
        arguments, start, depth = [], index + 1, 1
        position = start
        while position < index + _MAX_TEMPLATE_ARGUMENTS_LENGTH:
            token = self[position]
            if token in _NOT_IN_TEMPLATE_ARGUMENTS or (token == "&&" and self[position + 1] not in (">", ",")):
                return None
            depth += (token == "<") - (token == ">")
            if depth == 0 or (depth == 1 and token == ","):
                arguments.append(range(start, position))
                start = position + 1
            if depth == 0:
                return arguments
            position = self.skip_brackets(position) if token in "([" else position + 1
        return None

    def find_enclosing_template(self, index: int) -> tuple[str, int] | None:
        """Return the template name and argument index if a template argument starts at `index`."""
        if self[index - 1] not in ("<", ","):
            return None
        for opener in range(index - 1, index - _MAX_TEMPLATE_ARGUMENTS_LENGTH, -1):
            if self[opener] in STATEMENT_START:
                break
            for argument_index, argument in enumerate(self.parse_template_arguments(opener) or ()):
                if argument.start == index:
                    return self[opener - 1], argument_index
        return None

    def get_unqualified_name(self, index: int) -> str:
        """Return the last component of the qualified name that contains `index`."""
        while self[index + 1] == "::":
            index += 2
        return self[index]

    def find_enclosing_namespace(self, index: int) -> str:
        """Return the qualified name of the innermost named namespace that contains `index`."""
        parts = []
        for start in self.positions.get("namespace", ()):
            brace = start + 1
            while self.is_name(brace) or self[brace] == "::":
                brace += 1
            if start + 1 < brace < index and self[brace] == "{" and index < self.skip_brackets(brace):
                parts.append("".join(self._texts[start + 1 : brace]))
        return "::".join(parts)


@lru_cache(maxsize=256)
def tokenize(content: bytes) -> TokenList:
    return TokenList(content)
