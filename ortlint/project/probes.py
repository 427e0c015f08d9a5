"""Header lookups other than a literal `#include`. A cached parse depends on their results too."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from ortlint.source.directives import DEFINE_DIRECTIVE
from ortlint.source.lexer import COMMENT, SPLICE

_HEADER_NAME = rb'["<]([^"<>\r\n\0]+)[">]'
_SPACE = rf"(?:[ \t]|{SPLICE}|{COMMENT})*+".encode()
_PROBE = re.compile(rb"include(?:(?<=__has_include)(?:_next)?%b\(|_next)%b%b" % (_SPACE, _SPACE, _HEADER_NAME))
_COMPUTED_INCLUDE = re.compile(rb"include(?:(?<=__has_include)(?:_next)?%b\(|(?:_next)?\b)%b\w" % (_SPACE, _SPACE))
_DIRECTIVE_PREFIX = re.compile(rb"(?:#[ \t]*|__has_)\Z")
_MACRO_HEADER = re.compile(DEFINE_DIRECTIVE.encode() + _SPACE + _HEADER_NAME)
_SEARCH_OPTIONS = ("-I", "-iquote", "-isystem", "-idirafter")


def find_probed_headers(content: bytes) -> tuple[str, ...]:
    """The literal operands of `__has_include` and `#include_next` in `content`."""
    return _decode_names(_PROBE.findall(content))


def find_macro_headers(content: bytes) -> tuple[str, ...]:
    """The macro bodies in `content` that have the form of a header name."""
    return _decode_names(header for _, header in _MACRO_HEADER.findall(content))


def has_computed_include(content: bytes) -> bool:
    """Whether a macro is the operand of an `#include` or `__has_include` in `content`."""
    starts = (match.start() for match in _COMPUTED_INCLUDE.finditer(content))
    return any(_DIRECTIVE_PREFIX.search(content, max(start - 80, 0), start) for start in starts)


def resolve_probes(contents: Mapping[str, bytes], arguments: Sequence[str]) -> dict[str, bool]:
    """Whether each path exists that the files in `contents` may probe under the clang `arguments`."""
    directories = [value for option, value in pairwise(arguments) if option in _SEARCH_OPTIONS]
    paths = {
        os.path.join(directory, name)
        for path, content in contents.items()
        for name in find_probed_headers(content)
        for directory in (os.path.dirname(path), *directories)
    }
    return {path: os.path.isfile(path) for path in sorted(paths)}


def _decode_names(names: Iterable[bytes]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name.decode(errors="replace") for name in names))
