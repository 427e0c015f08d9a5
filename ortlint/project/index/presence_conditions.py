"""The preprocessor conditions around a file's code, includes and macros."""

import re
from bisect import bisect
from collections.abc import Iterator
from functools import cache
from itertools import accumulate

from msgspec import Struct, field

from ortlint.project.index.function_spans import find_reference_parameters, iter_function_spans, returns_scalar
from ortlint.project.index.macro_space import UNKNOWN_BODY
from ortlint.project.index.ort_detection import ORT_NAME, opens_ort_namespace
from ortlint.source.conditions import PresenceCondition
from ortlint.source.directives import ELSE_KEYWORDS, IF_KEYWORDS, INCLUDE, iter_directives

UNQUALIFIED_ORT_NAMES = ("Env", "Session", "SessionOptions", "Value", "IoBinding", "MemoryInfo", "Allocator")
"""The ORT names that code uses unqualified after `using namespace Ort`."""

_DEFINITION = re.compile(r"(\w+)\s*(.*)", re.DOTALL)
_ORT_VARIABLE = re.compile(r"\bOrt\w*+(?:::\w+)*+[\s>*&]++(?:const\s+)?(\w++)\s*[;,=(){\[]")
_IDENTIFIER = re.compile(r"(?<!std::)\b[^\W\d]\w*")
_METHOD_CALL = re.compile(r"(?:\.|->)\w++(?=\s*[(<])")
_OUTPUT_STATEMENT = re.compile(r"<<[^;{}]*")
_CALL_STATEMENT = re.compile(r"\s*+(?:\w++::)*+(\w++)\s*\(")
_CALLED_NAME = re.compile(r"\w[\s>*&]++(?<!return )(\w++)\s*\(")
_PARAMETER = re.compile(r"\b(\w++)[\s>*&]++(\w++)\s*[,)]")
_ASSIGNED_NAME = re.compile(r"(\w++)\s*=(?!=)")
_DECLARATOR = re.compile(
    r"\b(?!return\b|delete\b|else\b|goto\b|new\b|throw\b|namespace\b)\w++[\s>*&]++((?:\w++::)*+\w++)\s*([=(;\[{])"
)
_ENUMERATOR = re.compile(r"(?:\A|,)\s*+(\w++)\s*+(?:=[^,;]*+)?(?=,|\Z)")
_JUMP = re.compile(r"\b(?:return|goto|throw|break|continue)\b")
_BRACE = re.compile(r"([{}])")
_PLAIN_DECLARATIONS = re.compile(r"[^(){}=]*;\s*")
_EXPLICIT_INSTANTIATIONS = re.compile(r"(?:\s*+(?:extern\s++)?template\s++[^<;{][^;{]*+;)++\s*")
KEYWORDS = frozenset(
    re.findall(
        r"\w+",
        """auto bool break case catch char class const const_cast constexpr continue default delete do double else enum
        explicit extern false final float for goto if inline int int32_t int64_t long namespace new noexcept nullptr
        NULL operator override private protected public reinterpret_cast return short signed size_t sizeof static
        static_cast std struct switch template this throw true try typedef typename uint8_t uint32_t uint64_t union
        unsigned using virtual void while""",
    )
)
_MAX_VALUE_LENGTH = 200


class Region(Struct, array_like=True):
    """The code under one non-empty `condition`.

    `identifiers` are those that it may write, and `declared` those that it declares outside any function. `rivals` are
    the conditions of other regions that declare the same name in the same scope, and so cannot be compiled with it.
    `callables` are the functions and function-like macros in `declared`. `is_local` means inside a function.

    `affects_caller` means that it may write or retain a pointer or reference parameter. `has_jump` is for a jump that
    may return a pointer. For any other jump, `jump_context` has the identifiers of the enclosing function.
    """

    condition: PresenceCondition
    identifiers: set[str] = field(default_factory=set)
    declared: set[str] = field(default_factory=set)
    rivals: list[PresenceCondition] = field(default_factory=list)
    callables: set[str] = field(default_factory=set)
    is_local: bool = False
    names_ort: bool = False
    has_jump: bool = False
    affects_caller: bool = False
    jump_context: set[str] = field(default_factory=set)


class PresenceConditions(Struct, array_like=True):
    """An empty condition is true. In `macros`, the body None stands for `#undef`.

    `ort_dependencies` are the identifiers in the statements that use ORT, and `tested_macros` those in conditions.
    """

    regions: list[Region] = field(default_factory=list)
    includes: list[tuple[str, PresenceCondition]] = field(default_factory=list)
    macros: list[tuple[str, str | None, PresenceCondition]] = field(default_factory=list)
    has_unconditional_ort: bool = False
    ort_dependencies: set[str] = field(default_factory=set)
    has_unconditional_code: bool = False
    tested_macros: set[str] = field(default_factory=set)


def find_presence_conditions(code: str) -> PresenceConditions:
    conditions = PresenceConditions()
    chunks = list(_iter_chunks(code, conditions))
    regions: dict[PresenceCondition, Region] = {}
    declarers: dict[str, list[Region]] = {}
    joined = " ".join(text for _, text in chunks)
    has_regions = any(condition and text.strip() for condition, text in chunks)
    functions = list(iter_function_spans(joined)) if has_regions else []
    get_parameters, get_identifiers = cache(find_reference_parameters), cache(_find_identifiers)
    get_function = cache(lambda span: joined[span.start : span.end])
    offset = 0
    for condition, text in chunks:
        if not condition:
            conditions.has_unconditional_code = conditions.has_unconditional_code or ";" in text
            conditions.has_unconditional_ort = conditions.has_unconditional_ort or bool(ORT_NAME.search(text))
        elif text.strip():
            region = regions.setdefault(condition, Region(condition))
            index = bisect(functions, offset, key=lambda span: span.body_start) - 1
            function = get_function(functions[index]) if index >= 0 and offset <= functions[index].end else ""
            declared = _add_chunk(region, text, is_local=bool(function))
            region.affects_caller |= get_parameters(function or joined).is_affected_by(_OUTPUT_STATEMENT.sub("", text))
            if _JUMP.search(text) and (_JUMP.search(_remove_blocks(text)) or not declared):
                if returns_scalar(function):
                    region.jump_context |= get_identifiers(function)
                else:
                    region.has_jump = True
            for name in declared:
                for rival in declarers.setdefault(name, []):
                    _add_rivals(region, rival)
                declarers[name].append(region)
        if declarers and _changes_scope(text):
            declarers.clear()
        offset += len(text) + 1
    conditions.regions = list(regions.values())
    if regions:
        unconditional = {name for condition, text in chunks if not condition for name in _CALLED_NAME.findall(text)}
        for region in conditions.regions:
            region.declared -= region.callables & unconditional  # an overload of a function that is always there
    if conditions.has_unconditional_ort or any(region.names_ort for region in conditions.regions):
        conditions.ort_dependencies = _find_ort_dependencies(joined)
    return conditions


def _iter_chunks(code: str, conditions: PresenceConditions) -> Iterator[tuple[PresenceCondition, str]]:
    """Yield the text between directives, and macro bodies. Add the includes and macros to `conditions`."""
    # For each open `#if`: the negations of its earlier branches, then the condition of the current one.
    levels: list[list[str]] = []
    guards: dict[int, str] = {}
    condition: PresenceCondition = ()
    position = 0
    tested: set[str] = set()
    for keyword, rest, start, end in iter_directives(code):
        yield condition, code[position:start]
        position = end
        if keyword in IF_KEYWORDS:
            levels.append([_format_condition(keyword, rest)])
        elif levels and keyword in ELSE_KEYWORDS:
            if name := guards.pop(len(levels), None):
                conditions.macros.append((name, UNKNOWN_BODY, ()))
            levels[-1][-1:] = [f"!({levels[-1][-1]})", _format_condition(keyword.removeprefix("el"), rest)]
        elif levels and keyword == "endif":
            guards.pop(len(levels), None)
            levels.pop()
        elif keyword in ("define", "undef") and (definition := _DEFINITION.match(rest)):
            name, body = definition.groups()
            if levels and levels[-1] == [f"!defined({name})"]:
                guards[len(levels)] = name  # an include guard, or a default
                conditions.macros.append((name, body[:_MAX_VALUE_LENGTH], condition))
            elif name in tested or any(name in _IDENTIFIER.findall(text) for text in condition if name in text):
                conditions.macros.append((name, UNKNOWN_BODY, condition))
            else:
                conditions.macros.append((name, body[:_MAX_VALUE_LENGTH] if keyword == "define" else None, condition))
            if body and "__declspec" not in body and "__attribute__" not in body:
                yield _flatten_levels(levels, guards), f"using {name}{'()' * rest.startswith(f'{name}(')} = {{{body}}};"
        elif include := INCLUDE.match(code, start):
            conditions.includes.append((include[1] + include[2], condition))
        if keyword == "endif" or keyword in ELSE_KEYWORDS:
            tested.update(_IDENTIFIER.findall(condition[-1]) if condition else ())
        condition = _flatten_levels(levels, guards)
    yield condition, code[position:]
    conditions.tested_macros = tested - {"defined"}


def _format_condition(keyword: str, rest: str) -> str:
    name = "".join(rest.split()[:1])
    if negated := re.fullmatch(r"!\s*defined[\s(]+(\w+)[\s)]*", rest):
        keyword, name = "ifndef", negated[1]
    return {"if": rest, "ifdef": f"defined({name})", "ifndef": f"!defined({name})"}.get(keyword, "1")


def _flatten_levels(levels: list[list[str]], guards: dict[int, str]) -> PresenceCondition:
    return tuple(text for depth, level in enumerate(levels, 1) if depth not in guards for text in level if text != "1")


def _changes_scope(text: str) -> bool:
    """Return True if `text` ends in another block than it starts in, as `} else {` does."""
    depths = list(accumulate(1 if brace == "{" else -1 for brace in _BRACE.findall(text)))
    return bool(depths) and (min(depths) < 0 or depths[-1] > 0)


def _remove_blocks(text: str) -> str:
    depth, outer_parts = 0, []
    for part in _BRACE.split(text):
        depth = max(depth - (part == "}"), 0)
        outer_parts += [] if depth else [part]
        depth += part == "{"
    return "".join(outer_parts)


def _add_chunk(region: Region, text: str, *, is_local: bool) -> set[str]:
    """Add `text` to `region`, and return the qualified names that another region must not declare too."""
    outer = _remove_blocks(text)
    declarators = _DECLARATOR.findall(outer)
    declared = {name for name, _ in declarators} - KEYWORDS
    region.is_local = region.is_local or is_local
    enumerators = () if ";" in outer else _ENUMERATOR.findall(outer)
    if not is_local:
        region.declared.update((name.rpartition(":")[2] for name in declared), enumerators)
        region.callables.update(name.rpartition(":")[2] for name, following in declarators if following == "(")
    # The type of a member or a global matters only to the code that uses its name.
    is_plain = declared and not is_local and _PLAIN_DECLARATIONS.fullmatch(text)
    region.identifiers |= declared if is_plain else _find_identifiers(_OUTPUT_STATEMENT.sub("", text))
    region.names_ort = region.names_ort or bool(ORT_NAME.search(text))
    return set() if _EXPLICIT_INSTANTIATIONS.fullmatch(text) else declared


def _add_rivals(first: Region, second: Region) -> None:
    """Record the conflict, unless one region contains the other or they are branches of one `#if`."""
    difference = next(((a, b) for a, b in zip(first.condition, second.condition, strict=False) if a != b), None)
    if difference and difference[0] != f"!({difference[1]})" and second.condition not in first.rivals:
        first.rivals.append(second.condition)
        second.rivals.append(first.condition)


def _find_identifiers(text: str) -> set[str]:
    return set(_IDENTIFIER.findall(_METHOD_CALL.sub(" ", text))) - KEYWORDS


def _find_ort_dependencies(code: str) -> set[str]:
    """Return the identifiers in the statements that name ORT or an ORT variable, with their sources and writers."""
    variables = set(_ORT_VARIABLE.findall(code))
    if opens_ort_namespace(code, include_definitions=True):
        variables.update(UNQUALIFIED_ORT_NAMES)
    found, sources = set(variables), dict[str, set[str]]()
    for statement in re.split(r"[;}]|(?<=[\s)])\{", code):
        identifiers = _find_identifiers(statement)
        if not variables.isdisjoint(identifiers) or ORT_NAME.search(statement):
            found |= identifiers
            continue
        if call := _CALL_STATEMENT.match(statement):
            for argument in identifiers:
                sources.setdefault(argument, set()).add(call[1])
        for type_name, parameter in _PARAMETER.findall(statement):
            sources.setdefault(parameter, set()).add(type_name)
        if assigned := _ASSIGNED_NAME.search(statement) or _DECLARATOR.search(statement + ";"):
            sources.setdefault(assigned[1], set()).update(identifiers)
    while assigned_names := found & sources.keys():
        found.update(*map(sources.pop, assigned_names))
    return found - KEYWORDS
