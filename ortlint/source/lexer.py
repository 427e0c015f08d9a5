"""The lexical grammar of C and C++, the lexer, and whole-text operations on comments and literals.

Each pattern is ASCII and needs no flag, so it also compiles for bytes. To get byte offsets from a function that takes
`str`, decode the bytes as Latin-1. Baselines store hashes of tokens, so the text that tokens cover must not change.
"""

import re
from collections.abc import Iterator
from functools import cache

SPLICE = r"\\\r?\n"
LOGICAL_LINE = rf"(?:[^\r\n\\]++|{SPLICE}|\\)*+"
COMMENT = rf"//{LOGICAL_LINE}|/\*(?s:.*?)(?:\*/|\Z)"
INCLUDE_DIRECTIVE = r'#[ \t]*(?:include|import)[ \t]*(["<])([^">\r\n]+)[">]'
"""The groups are the opening delimiter and the header name, in which `//` and `/*` start no comment."""

_RAW_STRING = r'R"(?P<delimiter>[^\s()\\]{0,16})\((?s:.*?)(?:\)(?P=delimiter)"|\Z)'
_STRING_BODY = r'(?:[^"\\\r\n]++|\\\r\n|\\(?s:.))*+'
_CHARACTER_BODY = r"(?:[^'\\\r\n]++|\\(?s:.))*+"
# As in a compiler, an unterminated literal ends with its line.
_QUOTED = rf""""{_STRING_BODY}"?|'{_CHARACTER_BODY}'?"""
_NUMBER = r"\d(?:'?[\w.])*"
_IDENTIFIER = r"(?:\w++|[^\x00-\x7f])++"

DIRECTIVE_TOKEN = rf"#(?:{COMMENT}|{SPLICE}|{_QUOTED}|{_NUMBER}|{_IDENTIFIER}|[^\r\n])*+"
"""A whole directive, with its comments."""

# Each alternative starts with a fixed character, so `re` skips ordinary code quickly. Numbers are therefore not
# matched, and lookbehinds recognize a digit separator. An unterminated literal is kept, so that it hides no name.
_NON_CODE = (
    rf'{COMMENT}|{_RAW_STRING}|"{_STRING_BODY}"'
    rf"|'(?:(?<![0-9a-fA-F]')|(?<=u8')|(?<=case')){_CHARACTER_BODY}'"
)
_INCLUDE_OR_NON_CODE = re.compile(f"{INCLUDE_DIRECTIVE}|{_NON_CODE}", re.ASCII)
_SPLICE_OR_NON_CODE = re.compile(f"{SPLICE}|{_NON_CODE}".encode())


def iter_tokens(text: str, operators: tuple[str, ...] = (), directive: str = "(?!)") -> Iterator[re.Match[str]]:
    """Yield a match for each token of `text`. Its `lastgroup` is "comment", "directive" or "code".

    Punctuation is split into characters, except for `::` and `operators`: only the caller knows whether `>>` is one
    token. Text that matches the pattern `directive`, such as `DIRECTIVE_TOKEN`, is one token.
    """
    return _compile_lexer(operators, directive).finditer(text)


@cache
def _compile_lexer(operators: tuple[str, ...], directive: str) -> re.Pattern[str]:
    punctuators = "|".join(map(re.escape, sorted(("::", *operators), key=len, reverse=True)))
    code = rf"(?:u8|[uUL])?{_RAW_STRING}|{_QUOTED}|{_NUMBER}|{_IDENTIFIER}|{punctuators}|[^\s\\]"
    return re.compile(f"(?P<comment>{COMMENT})|(?P<directive>{directive})|(?P<code>{code})", re.ASCII)


def strip_non_code(text: str) -> str:
    """Replace each comment in `text` with a space and each literal with `""`. Header names are kept."""
    return _INCLUDE_OR_NON_CODE.sub(
        lambda match: match[0] if _is_header_name(match) else " " if match[0][0] == "/" else '""', text
    )


def mask_for_directives(text: str) -> str:
    """Like `strip_non_code`, but overwrite comments and literals with spaces, which keeps every offset."""
    return _INCLUDE_OR_NON_CODE.sub(lambda match: match[0] if _is_header_name(match) else " " * len(match[0]), text)


def _is_header_name(match: re.Match[str]) -> bool:
    return bool(match[1]) or (match[0][0] == '"' and match.string.endswith("__has_include(", 0, match.start()))


def mask_non_code(content: bytes) -> bytes:
    """Overwrite comments, literals and line splices with spaces, which keeps every offset."""
    return _SPLICE_OR_NON_CODE.sub(lambda match: b" " * len(match[0]), content)


_WORD_TABLE = re.sub(rb"\W", b" ", bytes(range(256)))


def split_words(content: bytes) -> set[bytes]:
    """Return the distinct ASCII words of `content`, also those in comments and literals. It may be UTF-16."""
    return set(content.translate(_WORD_TABLE, b"\0").split())
