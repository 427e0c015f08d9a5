"""Scan a file's preprocessor directives without a compiler, and therefore without evaluating any `#if`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from ortlint.frontend.literals import shorten_array_literals
from ortlint.project.index.ort_detection import extract_code, has_ort_reference, opens_ort_namespace
from ortlint.project.libraries import is_amalgamation
from ortlint.project.probes import has_computed_include
from ortlint.source.decoding import decode_source
from ortlint.source.directives import IF_KEYWORDS, INCLUDE, iter_directives
from ortlint.source.lexer import COMMENT, mask_for_directives, mask_non_code
from ortlint.source.modules import has_module_syntax

_GUARD = rb"\#\s*if(?:ndef\s+|\s*!\s*defined[\s(]*)(?P<guard>\w+)[^\r\n]*\s+\#\s*define\s+(?P=guard)\b"
_BLANK = rf"(?:\s|{COMMENT})*+".encode()
_MACRO_NAME = re.compile(r"\w+", re.ASCII)
_PREAMBLE = re.compile(rb"%b(?P<once>#\s*pragma\s+once%b)?(?:%b%b)?" % (_BLANK, _BLANK, _GUARD, _BLANK), re.DOTALL)
_PLAIN_INCLUDE = re.compile(rb'#[ \t]*include[ \t]*["<]([^">\r\n]+)[">]%b' % _BLANK, re.DOTALL)
_ORT_NAMESPACE = re.compile(r"namespace\s+Ort\s*\{")
_CONTAINER = re.compile(rb"(map|set|vector|deque|list|queue)<([^<>;]*+(?:<[^;]{0,200}?>)?)")
_MAP_COST, _SEQUENCE_COST = 8000, 2500
_KERNEL_LAUNCH = re.compile(rb"<< ?<(?:[^;{}]|\{[^;{}]*\})*?>> ?>(?=\s*\()")


class Include(NamedTuple):
    spelling: str
    quoted: bool
    conditional: bool


@dataclass(frozen=True, eq=False)
class ScannedFile:
    """A file as it is passed to clang. `rewritten` means that `content` differs from the file on disk.

    `leading_includes` are the include spellings that precede any code, and `guard` is the include guard macro that
    precedes those. Including an `is_guarded` file twice has no effect.
    """

    content: bytes
    rewritten: bool
    includes: tuple[Include, ...]
    leading_includes: tuple[str, ...]
    is_guarded: bool
    guard: str | None
    defines: frozenset[str]
    conditional_spans: tuple[tuple[int, int], ...]

    @cached_property
    def mentions_ort(self) -> bool:
        return has_ort_reference(self.content)

    @cached_property
    def imports_ort_namespace(self) -> bool:
        """Whether the files that are included after this one can use ORT's names unqualified."""
        return self.mentions_ort and opens_ort_namespace(extract_code(self.content))

    @cached_property
    def defines_ort_namespace(self) -> bool:
        return self.mentions_ort and _ORT_NAMESPACE.search(extract_code(self.content)) is not None

    @cached_property
    def has_computed_include(self) -> bool:
        return has_computed_include(self.content) and has_computed_include(mask_non_code(self.content))

    @cached_property
    def parse_cost(self) -> int:
        """The size of plain code that takes as long to parse. Each distinct container is a class to instantiate."""
        containers = set(_CONTAINER.findall(self.content))
        return len(self.content) + sum(
            _MAP_COST if name.endswith((b"map", b"set")) else _SEQUENCE_COST for name, _ in containers
        )

    @cached_property
    def has_module_syntax(self) -> bool:
        return has_module_syntax(self.content)

    @cached_property
    def is_amalgamation(self) -> bool:
        """Whether this is a whole library in one header, such as a JSON parser."""
        has_parts = any(include.quoted and not include.conditional for include in self.includes)
        return is_amalgamation(self.content.count(b";"), has_parts=has_parts) and not self.mentions_ort

    def get_unconditional_content(self) -> bytes:
        """Return `content` without the regions under an `#if`."""
        boundaries = [0, *(boundary for span in self.conditional_spans for boundary in span), len(self.content)]
        return b"".join(self.content[start:end] for start, end in zip(boundaries[::2], boundaries[1::2], strict=True))


@lru_cache(maxsize=1024)
def scan_file(raw_content: bytes, name: str) -> ScannedFile:
    """Scan the directives in `raw_content`. Raise OrtlintError if it is not text."""
    is_ascii_text = raw_content.isascii() and b"\0" not in raw_content
    content = raw_content if is_ascii_text else decode_source(raw_content, name).compiler_text.encode()
    content = shorten_array_literals(content)
    # CUDA is parsed as C++, where a launch without its configuration is an ordinary call.
    content = _KERNEL_LAUNCH.sub(lambda launch: re.sub(rb"[^\r\n]", b" ", launch[0]), content)

    preamble = _PREAMBLE.match(content)
    assert preamble is not None
    includes, defines, spans = [], set(), []
    is_guarded = preamble["once"] is not None
    is_guard: list[bool] = []
    start = 0
    code = mask_for_directives(content.decode("latin-1"))
    for directive in iter_directives(code):
        conditional = not all(is_guard)
        if include := INCLUDE.match(code, directive.start):
            spelling = content[include.start(2) : include.end(2)].decode().replace("\\", "/")
            includes.append(Include(spelling, include[1] == '"', conditional))
        elif directive.keyword == "define" and (macro := _MACRO_NAME.match(directive.argument)):
            defines.add(macro[0])
        elif directive.keyword in IF_KEYWORDS:
            is_guard.append(preamble["guard"] is not None and directive.start < preamble.end())
            start = start if conditional else directive.start
        elif directive.keyword == "endif" and is_guard:
            if is_guard.pop() and not code[directive.end :].strip():
                is_guarded = True
            if conditional and all(is_guard):
                spans.append((start, directive.end))
    leading = tuple(_iter_includes_at(content, preamble.end()))
    guard = preamble["guard"].decode() if preamble["guard"] else None
    return ScannedFile(
        content, content != raw_content, tuple(includes), leading, is_guarded, guard, frozenset(defines), tuple(spans)
    )


def _iter_includes_at(content: bytes, start: int) -> Iterator[str]:
    while include := _PLAIN_INCLUDE.match(content, start):
        yield include[1].decode()
        start = include.end()
