"""Index the names that a file declares and uses, from its text. It selects what to parse, so it over-approximates."""

import re
from collections.abc import Iterator

from msgspec import Struct, field

from ortlint.project.index.ort_detection import ORT_NAME, opens_ort_namespace
from ortlint.source.directives import iter_directives, remove_directives

ANONYMOUS = ""

_IDENTIFIER = re.compile(r"[^\W\d]\w*")
_PUNCTUATION = re.compile(r"[{};]")
_TRANSPARENT = re.compile(r'\bnamespace\b[\w\s:]*$|\bextern\s*""\s*$')
_TEMPLATE = re.compile(r"\btemplate\s*<(?:[^<>]|<(?:[^<>]|<[^<>]*>)*>)*+>")
_ATTRIBUTE = re.compile(r"\[\[.*?\]\]|\b(?:__\w+|alignas|decltype)\s*\((?:[^()]|\([^()]*\))*+\)", re.DOTALL)
_CLASS = re.compile(r"\b(?:class|struct|union|enum)\b((?:[\w\s]|::)*+)(?:<[^()]*>\s*)?(?::([^=]*))?$")
_CALLABLE = re.compile(r"(?<![\w:])((?:\w*+(?:<[^<>()]*>)?\s*::\s*)*+(?:operator\b\s*(?:\(\)|[^(]*)|~?\w++))\s*\(")
_FUNCTION_TYPE = re.compile(r"<(?:[^<>()]|<[^<>()]*>)*+\([^()]*\)[^<>()]*>")
_VIRTUAL = re.compile(r"\bvirtual\b[^;{}(]*?(\w+)\s*\(|\b(\w+)\s*\([^;{}]{0,500}?\b(?:override|final)\b")
_ALIAS = re.compile(r"\b(?:using|namespace)\s+(\w+)\s*=[^;]*|\btypedef\b[^;{]*(?=;)")
_FUNCTION_POINTER = re.compile(r"\(\s*\*\s*(\w+)")
_FUNCTION_BODY = re.compile(r"\)[^;(){}]*+\{")


class SymbolIndex(Struct, array_like=True):
    """`uses` maps each name declared at namespace scope to the space-delimited identifiers in its declarations.

    A method counts as part of its class. `ort_names` are the names whose declarations mention ORT. `defines` lists
    classes, functions and variables as `name`, and out-of-line members also as `Class::name`. `aliases` maps each
    identifier in a macro, `typedef` or alias to the names that it declares. `templates` pairs the name of each template
    that has a body with the enclosing name at namespace scope. `has_code` means that a function has a body.
    `qualifiers` are the classes and namespaces before `::` in the declared names, which are keys of `uses` too.
    """

    uses: dict[str, str] = field(default_factory=dict)
    ort_names: set[str] = field(default_factory=set)
    defines: set[str] = field(default_factory=set)
    classes: set[str] = field(default_factory=set)
    aliases: dict[str, list[str]] = field(default_factory=dict)
    bases: dict[str, list[str]] = field(default_factory=dict)
    virtuals: set[str] = field(default_factory=set)
    templates: set[tuple[str, str]] = field(default_factory=set)
    imports_ort_namespace: bool = False
    has_code: bool = False
    qualifiers: set[str] = field(default_factory=set)

    def has_prototype(self, name: str) -> bool:
        return name in self.uses and name not in self.defines and name not in self.aliases.get(name, ())

    def get_identifiers(self) -> set[str]:
        return set("".join(self.uses.values()).split())

    def find_users(self, identifier: str) -> list[str]:
        spaced = f" {identifier} "
        return [name for name, identifiers in self.uses.items() if spaced in identifiers]


def build_symbol_index(code: str) -> SymbolIndex:
    """Index `code`, which must be a result of `extract_code`."""
    symbol_index = SymbolIndex(imports_ort_namespace=opens_ort_namespace(code))
    named = [
        ([macro[0]], code[directive.start : directive.end])
        for directive in iter_directives(code)
        if directive.keyword == "define" and (macro := _IDENTIFIER.match(directive.argument))
    ]
    code = remove_directives(code)
    symbol_index.has_code = _FUNCTION_BODY.search(code) is not None
    aliases = [*named, *(([it[1]] if it[1] else _find_typedef_name(it[0]), it[0]) for it in _ALIAS.finditer(code))]
    for names, text in aliases:
        for identifier in sorted(set(_IDENTIFIER.findall(text))):
            symbol_index.aliases.setdefault(identifier, []).extend(names)
    if "virtual" in code or "override" in code:
        symbol_index.virtuals = {first or second for first, second in _VIRTUAL.findall(code)}
    named += [(_index_declaration(symbol_index, head, text), text) for head, text in _iter_declarations(code)]
    uses: dict[str, set[str]] = {}
    for names, text in named:
        identifiers = set(_IDENTIFIER.findall(text)) if names else set()
        for name in names:
            uses.setdefault(name, set()).update(identifiers)
        if "template" in identifiers:
            symbol_index.templates.update((name, names[0]) for name in _iter_template_names(text))
        if ORT_NAME.search(text):
            symbol_index.ort_names.update(names)
    symbol_index.uses = {name: f" {' '.join(sorted(identifiers))} " for name, identifiers in uses.items()}
    return symbol_index


def _find_typedef_name(text: str) -> list[str]:
    return _FUNCTION_POINTER.findall(text)[:1] or _IDENTIFIER.findall(text.partition("[")[0])[-1:]


def _iter_template_names(text: str) -> Iterator[str]:
    """Yield the name of each template in the declaration `text` that has a body. A member's class is one too."""
    for template in _TEMPLATE.finditer(text):
        if (end := _PUNCTUATION.search(text, template.end())) and end[0] == "{":
            head = text[template.end() : end.start()]
            yield from (name for name in _index_declaration(SymbolIndex(), head, f"{head}{{}}") if name != ANONYMOUS)


def _iter_declarations(code: str) -> Iterator[tuple[str, str]]:
    """Yield each declaration at namespace scope: its text before the first `{` or `;`, and its whole text."""
    # Both branches of an `#if` may open the same block. In that case, assume that a brace in column 1 closes it.
    unbalanced = code.count("{") != code.count("}")
    start = depth = 0
    head = None
    for delimiter in _PUNCTUATION.finditer(code):
        if delimiter[0] == "{":
            if depth == 0 and head is None:
                head = code[start : delimiter.start()]
                if _TRANSPARENT.search(head[-200:]):
                    start, head = delimiter.end(), None
                    continue
            depth += 1
        elif delimiter[0] == "}" and depth:
            depth = 0 if unbalanced and code[delimiter.start() - 1] == "\n" else depth - 1
            if depth == 0 and head is not None and ")" in head and not _CLASS.search(_ATTRIBUTE.sub("", head)):
                yield head, code[start : delimiter.end()]
                start, head = delimiter.end(), None
        elif depth == 0:
            yield code[start : delimiter.start()] if head is None else head, code[start : delimiter.end()]
            start, head = delimiter.end(), None
    yield head or "", code[start:]


def _index_declaration(symbol_index: SymbolIndex, head: str, text: str) -> list[str]:
    """Add one declaration to `symbol_index`, and return the names that it belongs to."""
    has_body = text[len(head) : len(head) + 1] == "{"
    head = _ATTRIBUTE.sub(" ", _TEMPLATE.sub(" ", head[-2000:]))
    identifiers = _IDENTIFIER.findall(head)
    declarators = _IDENTIFIER.findall(text.rpartition("}")[2]) if has_body else []
    if "typedef" in identifiers and not has_body:
        return _find_typedef_name(head)
    if match := _CLASS.search(head):
        path = _IDENTIFIER.findall(match[1].replace(" final", ""))[-1 - match[1].count("::") :]
        if has_body:
            if path and match[2]:
                symbol_index.bases[path[-1]] = _IDENTIFIER.findall(match[2])
            symbol_index.classes.update(path[-1:])
            symbol_index.defines.update(declarators, ["::".join(path[-2:])])
            return path + declarators or [ANONYMOUS]
        if len(_IDENTIFIER.findall(match[1])) == 1 or identifiers[0] == "class":
            return []  # a forward declaration has no dependencies
    if "operator" not in identifiers:
        head = _FUNCTION_TYPE.sub(" ", head.partition("=")[0])
    if calls := list(_CALLABLE.finditer(head)):
        call = next((call for call in calls if "::" in call[1] or not call[1].isupper()), calls[-1])  # not a macro
        path = [part.strip() for part in re.sub(r"<[^<>]*>|(?<=\boperator)\b.*", "", call[1]).split("::")]
        # Without a body it is a prototype, or a variable with arguments for its constructor.
        is_definition = has_body or bool(re.search(r'\(\s*(?:""|\d)|,\s*(?:""|\d)', head))
    else:
        path = re.findall(r"\w+", "".join(re.findall(r"(?<![\w:])[\w:]++\s*(?=\[|$)", head)[:1]))
        is_definition = not {"extern", "namespace", "using"} & set(identifiers)
    if identifiers[:1] == ["using"]:
        path = path[-1:]
    symbol_index.qualifiers.update(path[:-1])
    if is_definition and path:
        symbol_index.defines.update((path[-1], "::".join(path[-2:])))
    return [name for name in path if name] or [ANONYMOUS]
