"""Finds the sites of a file from its tokens and the models, so that their number does not depend on the parse.

A name such as `Run` also belongs to other libraries, so the scanner looks up the declared type of the receiver.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ortlint.models.sites import SiteSignature, SiteSignatures
from ortlint.source.conditions import Macros, PresenceCondition, evaluate_expression, list_macro_names, parse_expression
from ortlint.source.directives import ELSE_KEYWORDS, IF_KEYWORDS, iter_directives
from ortlint.source.lexer import mask_for_directives

_MIN_DISTINCTIVE_WORD_COUNT = 3
_MIN_DISTINCTIVE_ARGUMENT_COUNT = 6
_CONTEXT_LENGTH = 200
_MAX_ALIAS_DEPTH = 3

_KEYWORDS = frozenset({"return", "co_return", "else", "do", "new", "delete", "throw", "case", "not", "and", "or"})
_TEMPLATE_ARGUMENTS = r"<(?:[^<>;(){}]|<(?:[^<>;(){}]|<[^<>;(){}]*>)*>)*>"
_CALL = re.compile(rf"\s*(?:{_TEMPLATE_ARGUMENTS}\s*)?\(")
_CONSTRUCTION = re.compile(r"\s*>?\s*(\w+\s*)?[({]")
_PARAMETER = re.compile(r"void$|(?!new\b)[\w:]+(?:<.*>)?(?:\s+\w+)*?[\s*&]+\w+\s*(?:=|$)", re.DOTALL)
_CONST = re.compile(r"(?:[\w:]+\s+)?const\b")
_BRACKET = re.compile(r"[(){}\[\],;]")
_NAME_END = re.compile(r"\s*[;,=(){\[:]")
# These match reversed text, backwards from a name.
_REVERSED_TEMPLATE_ARGUMENTS = _TEMPLATE_ARGUMENTS.translate(str.maketrans("<>", "><"))
_REVERSED_TYPE = re.compile(rf"(?:[\s*]|&(?!&\s)|tsnoc\b)*+((?:{_REVERSED_TEMPLATE_ARGUMENTS}\s*)?\w+(?:::\w+)*)")
_REVERSED_QUALIFIER = re.compile(r"\s*::\s*(\w*)")
_REVERSED_GROUP = r"\)(?:[^()]|\)[^()]*\()*\(|\][^\[\]]*\["
_REVERSED_FUNCTION_NAME = re.compile(rf"(?:{_REVERSED_GROUP})\s*(\w+)")
_REVERSED_RECEIVER = re.compile(
    rf"(?:\s*etalpmet)?\s*(?:\.|>-)\s*"
    rf"(?:\)\((?:teg|kcab|tnorf|eulav)\.|\)[^()]*\(ta\.|\)(?=\w+\*\()|{_REVERSED_GROUP}|\s)*(\w*(?:::\w+)*)"
)


class Branch(Struct, frozen=True, array_like=True, gc=False):
    """One arm of a conditional, between two directives. `directive` is its text, as in `#ifdef USE_ORT`."""

    directive: str
    condition: PresenceCondition
    first_line: int
    last_line: int

    def is_disabled_by(self, macros: Macros) -> bool:
        """Return True if a term of `condition` is false, and depends on nothing but `macros`."""
        terms = (it for it in map(parse_expression, self.condition) if macros.keys() >= set(list_macro_names(it)))
        return not all(evaluate_expression(term, macros) for term in terms)


class Site(Struct, frozen=True, array_like=True, gc=False):
    """A call to `name`, spelled between `column` and `end_column`. `branches` enclose it, outermost first."""

    name: str
    line: int
    column: int
    end_column: int
    last_line: int
    branches: tuple[Branch, ...]


class SourceCode:
    """The text of a file with one character for each UTF-8 byte. `code` has no comments or literals."""

    def __init__(self, content: bytes) -> None:
        text = content.decode("latin-1").replace("\r\n", "\n").replace("\r", "\n")
        # An unterminated comment is a compile error that must not hide the sites after it.
        head, end, tail = text.rpartition("*/")
        self.text = head + end + tail.replace("/*", "  ")
        self.code = mask_for_directives(self.text)

    @cached_property
    def line_offsets(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def get_line(self, offset: int) -> int:
        return bisect_right(self.line_offsets, offset)

    def match_before(self, pattern: re.Pattern[str], offset: int) -> str | None:
        """Match `pattern` on the reversed code before `offset`, and return its last group in reading order."""
        match = pattern.match(self.code[max(0, offset - _CONTEXT_LENGTH) : offset][::-1])
        return match[match.lastindex or 0][::-1] if match else None

    def get_type_before(self, offset: int) -> str | None:
        """Return the type that precedes the name at `offset`, or None if the name is not being declared."""
        found = self.match_before(_REVERSED_TYPE, offset)
        return None if found in _KEYWORDS else found

    def iter_words(self, word: str) -> Iterator[re.Match[str]]:
        return re.finditer(rf"{word}(?<!\w{word})\b", self.code) if word in self.code else iter(())

    def get_block(self, start: int) -> str:
        """Return the code from `start` to the brace that closes its block."""
        depth = 0
        for match in _BRACKET.finditer(self.code, start):
            if (depth := depth + (match[0] == "{") - (match[0] == "}")) < 0:
                return self.code[start : match.start()]
        return self.code[start:]

    def split_arguments(self, start: int) -> tuple[list[str], int]:
        """Return the text of the arguments after the bracket that ends at `start`, and the offset of its match."""
        arguments, depth = [], 0
        for match in _BRACKET.finditer(self.code, start):
            depth += (match[0] in "({[") - (match[0] in ")}]")
            if depth < 0 or (depth == 0 and match[0] in ",;"):
                arguments.append(self.code[start : match.start()].strip() or self.text[start : match.start()].strip())
                start = match.end()
                if match[0] != ",":
                    break
        return list(filter(None, arguments)), start


class SiteScanner:
    """`load_headers` returns the project headers that `source` includes. It is called only if a name is ambiguous."""

    def __init__(
        self, source: SourceCode, signatures: SiteSignatures, load_headers: Callable[[], Sequence[SourceCode]]
    ) -> None:
        self._source, self._signatures, self._load_headers = source, signatures, load_headers
        self._find_declared_types = cache(self._compute_declared_types)
        self._is_namespace_alias = cache(self._compute_namespace_alias)
        self._is_imported = cache(self._compute_imported)

    def find_sites(self) -> list[Site]:
        source, sites = self._source, []
        calls = sorted(set(self._iter_calls()))
        branches, ignored = self._scan_directives() if calls else ([], [])
        for start, end, last, name in calls:
            if not any(first <= start < stop for first, stop in ignored):
                line = source.get_line(start)
                column = start - source.line_offsets[line - 1] + 1
                enclosing = tuple(it for it in branches if it.first_line < line < it.last_line)
                sites.append(Site(name, line, column, column + end - start, source.get_line(last - 1), enclosing))
        return [site for site in sites if not any(branch.is_disabled_by({}) for branch in site.branches)]

    @cached_property
    def _visible_sources(self) -> list[SourceCode]:
        return [self._source, *self._load_headers()]

    def _scan_directives(self) -> tuple[list[Branch], list[tuple[int, int]]]:
        """Return the branches, and the offset ranges of the directives."""
        source, branches, ranges = self._source, [], []
        stack: list[Branch] = []
        for keyword, argument, start, end in iter_directives(source.code):
            ranges.append((start, end))
            text, line = " ".join((f"#{keyword}", *argument.split())), source.get_line(start)
            earlier: PresenceCondition = ()
            if stack and keyword in (*ELSE_KEYWORDS, "endif"):
                previous = stack.pop()
                branches.append(replace(previous, last_line=line))
                earlier = *previous.condition[:-1], f"!({previous.condition[-1]})"
                text = f"#else of {previous.directive}" if keyword == "else" else text
            if keyword in (*IF_KEYWORDS, *ELSE_KEYWORDS):
                operator = "!defined" if keyword.endswith("ndef") else "defined" if keyword.endswith("def") else ""
                stack.append(Branch(text, (*earlier, f"{operator}({argument or 1})"), line, line))
        return sorted(branches, key=lambda branch: branch.first_line), ranges

    def _iter_calls(self) -> Iterator[tuple[int, int, int, str]]:
        """Yield the start and end offsets of each site's name, the end of its arguments, and the function's name."""
        source = self._source
        for name in self._signatures.keys() & set(re.findall(r"\w+", source.code)):
            constructors = [it for it in self._signatures[name] if it.owner == name]
            for word in source.iter_words(name):
                if constructors:
                    last = self._match_construction(word, constructors)
                else:
                    last = self._match_call(word, self._signatures[name])
                if last:
                    yield *word.span(), last, name
        yield from self._iter_member_initializers()

    def _match_call(self, word: re.Match[str], signatures: list[SiteSignature]) -> int | None:
        source = self._source
        if not (call := _CALL.match(source.code, word.end())):
            return None
        arguments, last = source.split_arguments(call.end())
        signatures = [it for it in signatures if it.min_argument_count <= len(arguments)]
        if not signatures or _is_parameter_list(arguments):
            return None
        if (qualifier := source.match_before(_REVERSED_QUALIFIER, word.start())) is not None:
            is_site = any(
                qualifier == it.owner or (qualifier and self._is_class_named(qualifier, it)) for it in signatures
            )
        elif (receiver := source.match_before(_REVERSED_RECEIVER, word.start())) is not None:
            is_site = any(self._is_library_method(word[0], receiver, it) for it in signatures if it.owner)
        else:
            is_site = any(not it.owner for it in signatures) and not source.get_type_before(word.start())
        return last if is_site else None

    def _match_construction(self, word: re.Match[str], signatures: list[SiteSignature]) -> int | None:
        source = self._source
        if not (call := _CONSTRUCTION.match(source.code, word.end())):
            return None
        qualifier = source.match_before(_REVERSED_QUALIFIER, word.start()) or ""
        prefix = source.code[max(0, word.start() - _CONTEXT_LENGTH) : word.start()]
        if ">" in call[0] and (call[1] or not re.search(r"make_\w+\s*<[\w:\s]*$", prefix)):
            return None  # a container or a smart pointer of the class
        if re.search(r"\b(?:class|struct)\s+$|~$", prefix):
            return None
        last = self._match_constructor_arguments(call.end(), signatures)
        return last if last and any(self._is_namespace_named(qualifier, it) for it in signatures) else None

    def _match_constructor_arguments(self, start: int, signatures: list[SiteSignature]) -> int | None:
        arguments, last = self._source.split_arguments(start)
        if not arguments or _is_parameter_list(arguments) or re.match(r"nullptr|NULL|std::move", arguments[0]):
            return None
        return last if any(it.min_argument_count <= len(arguments) for it in signatures) else None

    def _iter_member_initializers(self) -> Iterator[tuple[int, int, int, str]]:
        source = self._source
        for start in re.finditer(r"\)\s*(?:noexcept\s*)?:(?!:)", source.code):
            position = start.end()
            while member := re.compile(r"\s*,?\s*([\w:]+)(?:<[^;(){}]*>)?\s*[({]").match(source.code, position):
                arguments, position = source.split_arguments(member.end())
                for declared in self._find_declared_types(member[1]) if arguments and ":" not in member[1] else ():
                    name = declared.rpartition("::")[2]
                    signatures = [
                        it
                        for it in self._signatures.get(name, ())
                        if it.owner == name and self._is_class_named(declared, it)
                    ]
                    if not signatures:
                        continue
                    declaration = re.compile(rf"{name}\s+{member[1]}\b")  # not a reference
                    is_object = any(map(declaration.search, self._list_class_bodies(start.start() + 1)))
                    if is_object and self._match_constructor_arguments(member.end(), signatures):
                        yield *member.span(1), position, name

    def _list_class_bodies(self, offset: int) -> list[str]:
        """Return the code of the class whose constructor's parameters end at `offset`, or else all visible code."""
        name, sources = self._source.match_before(_REVERSED_FUNCTION_NAME, offset), self._visible_sources
        heads = re.compile(rf"\b(?:class|struct)\s[\w\s:]*?\b{name}\s*(?:final\s*)?(?::[^;{{}}]*)?\{{")
        bodies = [it.get_block(head.end()) for it in sources for head in heads.finditer(it.code)] if name else []
        return bodies or [it.code for it in sources]

    def _is_library_method(self, name: str, receiver: str, signature: SiteSignature) -> bool:
        kind = self._classify_receiver(receiver, signature)
        if kind != "unknown":
            return kind == "library"
        is_distinctive = (
            len(re.findall("[A-Z]", name)) >= _MIN_DISTINCTIVE_WORD_COUNT
            or signature.min_argument_count >= _MIN_DISTINCTIVE_ARGUMENT_COUNT
        )
        return is_distinctive and not self._find_declared_types(name) and self._is_library_visible(signature)

    def _classify_receiver(self, receiver: str, signature: SiteSignature) -> Literal["library", "other", "unknown"]:
        if "::" in receiver:  # the result of a function, such as `Ort::GetApi()`
            return "library" if signature.owner.startswith(receiver.partition("::")[0]) else "unknown"
        types = self._find_declared_types(receiver) if receiver else []
        if any(self._is_class_named(it, signature) for it in types):
            return "library"
        return "unknown" if not types or any(it.startswith("auto") for it in types) else "other"

    def _is_library_visible(self, signature: SiteSignature) -> bool:
        name = signature.namespace or signature.owner
        return any(name in source.code for source in self._visible_sources) or "Ort" in self._source.code

    def _is_class_named(self, type_text: str, signature: SiteSignature, depth: int = 0) -> bool:
        """Return True if `type_text` names the class of `signature`, a view of it, or an alias of either."""
        for qualifier, name in re.findall(r"(?:(\w+)::)?(\w+)\b(?!::)", type_text):
            if name == signature.owner or (qualifier and signature.namespace and name.endswith(signature.owner)):
                if self._is_namespace_named(qualifier, signature):
                    return True
            elif type_text.startswith("auto") and qualifier and not signature.namespace:
                if signature.owner.startswith(qualifier) and name.endswith(signature.owner.removeprefix(qualifier)):
                    return True  # `auto& api = Ort::GetApi()`
            elif depth < _MAX_ALIAS_DEPTH and qualifier != "std":
                targets = self._aliases.get(name, ())
                if any(self._is_class_named(it, signature, depth + 1) for it in targets):
                    return True
        return False

    def _is_namespace_named(self, qualifier: str, signature: SiteSignature) -> bool:
        if not signature.namespace or qualifier == signature.namespace:
            return True
        if qualifier:
            return self._is_namespace_alias(qualifier, signature.namespace)
        return self._is_imported(signature.namespace, signature.owner)

    def _compute_namespace_alias(self, alias: str, namespace: str) -> bool:
        return self._search_visible(rf"namespace\s+{alias}\s*=\s*(?:::)?{namespace}\s*;")

    def _compute_imported(self, namespace: str, name: str) -> bool:
        return self._search_visible(rf"using\s+(?:namespace\s+(?:::)?{namespace}|(?:::)?{namespace}::{name})\s*;")

    def _search_visible(self, pattern: str) -> bool:
        return any(re.search(pattern, source.code) for source in self._visible_sources)

    @cached_property
    def _aliases(self) -> dict[str, list[str]]:
        aliases: dict[str, list[str]] = {}
        for source in self._visible_sources:
            for name, target in re.findall(r"using\s+(\w+)\s*=([^;]*);", source.code):
                aliases.setdefault(name, []).append(target)
            for target, name in re.findall(r"typedef\s([^;{]*?)\b(\w+)\s*;", source.code):
                aliases.setdefault(name, []).append(target)
        return aliases

    def _compute_declared_types(self, name: str) -> list[str]:
        """Return the type of each declaration of `name`. `auto` is followed by the callee of the initializer."""
        types = []
        for source in self._visible_sources:
            for word in source.iter_words(name):
                if _NAME_END.match(source.code, word.end()) and (found := source.get_type_before(word.start())):
                    initializer = re.compile(r"[^;(){]*").match(source.code, word.end())
                    types.append(f"auto {initializer[0]}" if found == "auto" and initializer else found)
        return list(dict.fromkeys(types))


def _is_parameter_list(arguments: list[str]) -> bool:
    """`a * b` is also a product, so one such argument is not enough if there is another."""
    return bool(arguments) and (any(map(_CONST.match, arguments)) or all(map(_PARAMETER.match, arguments[:2])))
