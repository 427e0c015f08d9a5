"""Decide from the text whether headers can be compiled before the ones that the project includes ahead of them."""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import NamedTuple

from ortlint.frontend.directives import ScannedFile
from ortlint.project.index.ort_detection import extract_code
from ortlint.project.index.presence_conditions import KEYWORDS
from ortlint.project.index.symbol_index import build_symbol_index
from ortlint.source.lexer import split_words

# The symbol index omits forward declarations, using-declarations and enumerators.
_OTHER_DECLARATION = re.compile(
    r"\b(?:class|struct|union)\s+(\w+)\s*;|\busing\s+[\w:]*::(\w+)\s*;|\benum\b(?!\s+class)[^;{]*\{([^}]*)"
)
_MEMBER_FUNCTION = re.compile(r"\b(?!return\b|else\b|new\b|throw\b)\w++[>*&]*+ ++(\w++)\(")
_USING_DIRECTIVE = re.compile(r"\busing\s+namespace\s+([\w:]+)")


class _Names(NamedTuple):
    declared: frozenset[str]
    members: frozenset[str]
    used: frozenset[str]
    imported_namespaces: frozenset[str]


def can_reorder(moved: Collection[ScannedFile], skipped: Collection[ScannedFile], macros: Iterable[str]) -> bool:
    """Return True if `moved` use nothing from `skipped`, which use none of the `macros` that now precede them."""
    names = [_find_names(text.content) for text in skipped]
    if not frozenset[str]().union(*(it.used for it in names)).isdisjoint(macros):
        return False
    for namespace in {namespace for it in names for namespace in it.imported_namespaces}:
        if not any(namespace in it.imported_namespaces for it in _find_names_in(moved, "using")):
            return False
    defined = {name for text in skipped for name in text.defines}
    declared = defined.union(*(it.declared for it in names))
    for name in {name for text in moved for name in declared & _get_words(text.content)}:
        users = [it for it in _find_names_in(moved, name) if name in it.used]
        if users and (name in defined or not any(name in it.declared or name in it.members for it in users)):
            return False
    return True


def _find_names_in(files: Iterable[ScannedFile], word: str) -> Iterable[_Names]:
    return (_find_names(text.content) for text in files if word in _get_words(text.content))


@lru_cache(maxsize=1024)
def _get_words(content: bytes) -> frozenset[str]:
    return frozenset(map(bytes.decode, split_words(content)))


@lru_cache(maxsize=1024)
def _find_names(content: bytes) -> _Names:
    code = extract_code(content)
    others = " ".join(" ".join(groups) for groups in _OTHER_DECLARATION.findall(code))
    declared = frozenset((*build_symbol_index(code).uses, *re.findall(r"\b[^\W\d]\w*", others)))
    members = frozenset(_MEMBER_FUNCTION.findall(code))
    return _Names(declared - KEYWORDS, members, _get_words(code.encode()), frozenset(_USING_DIRECTIVE.findall(code)))
