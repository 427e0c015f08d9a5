"""Render placeholders as a header.

In C++ they are declared in `ortlint_unknown`, so that none has the name of a modelled function, and `using` makes them
visible in the namespace where the code looks them up.
"""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ortlint.frontend.headers import bundled
from ortlint.frontend.recovery.placeholders.unknowns import MacroShape, NameKind, UnknownName, Unknowns
from ortlint.project.libraries import PLACEHOLDERS_DIRECTORY

NAMESPACE = "ortlint_unknown"

_CALL = f"::{NAMESPACE}::call"
_CXX_MACROS: frozendict[MacroShape, str] = frozendict(
    {
        "nothing": "",
        "no-declaration": "(...)",
        "function-head": "(...) static void ORTLINT_NUMBERED(__COUNTER__)()",
        "statement": f"(...) {_CALL}(__VA_ARGS__);",
        "block-head": f"(...) if ({_CALL}())",
        "result-type": "(...) __VA_ARGS__",
        "guarded-statement": f"(statement, ...) if ({_CALL}()) {{ statement; }} else {_CALL}()",
        "text": ' "?"',
        # For void arguments. The overloaded comma operator passes each other argument to an unknown callee.
        "sequence": f"(...) ({_CALL}(), __VA_ARGS__, {_CALL}())",
    }
)
_NUMBERED = """\
#define ORTLINT_PASTE(number) ortlint_unknown_##number
#define ORTLINT_NUMBERED(number) ORTLINT_PASTE(number)"""
_ANY = f"const ::{NAMESPACE}::Any&"
_RESULT_TYPES = frozendict({"any": _ANY, "number": "long", "string": "const std::string&"})
# These methods have the same meaning in every library.
_CONVENTIONAL_RESULT_TYPES = frozendict(
    {"begin": "const Any*", "end": "const Any*", "c_str": "const char*", "size": "std::size_t"}
)
_OBJC_CLASS = re.compile(r"(NS|UI|AV|ORT)[A-Z]+[a-z]\w*")


def render_placeholders(unknowns: Unknowns, language: str) -> str:
    if unknowns.is_empty():
        return ""
    if language == "c":
        macros = (macro.replace(_CALL, NAMESPACE) for macro in _render_macros(unknowns))
        return "\n".join([*_render_c_declarations(unknowns), _NUMBERED, *macros, ""])
    lines = *_render_cxx_base_classes(unknowns), *_render_cxx_declarations(unknowns, language)
    return "\n".join([*lines, _NUMBERED, *_render_macros(unknowns), ""])


def render_additions(unknowns: Unknowns, base: Unknowns, language: str) -> str | None:
    """Return the text that declares `unknowns` after the placeholders for `base`, or None if those must change."""
    if base.is_empty():
        return render_placeholders(unknowns, language)
    if not unknowns.is_extension(base):
        return None
    additions = replace(
        unknowns,
        scopes={
            namespace: new_names
            for namespace, names in unknowns.scopes.items()
            if (new_names := {key: name for key, name in names.items() if key not in base.scopes.get(namespace, ())})
        },
        macros={name: shape for name, shape in unknowns.macros.items() if name not in base.macros},
        used_namespaces=unknowns.used_namespaces[len(base.used_namespaces) :],
        headers={header: names for header, names in unknowns.headers.items() if header not in base.headers},
    )
    if additions.is_empty():
        return ""
    if language == "c":
        return None
    return "\n".join([*_render_cxx_declarations(additions, language), *_render_macros(additions), ""])


def _render_macros(unknowns: Unknowns) -> list[str]:
    return [f"#define {name}{_CXX_MACROS[shape]}" for name, shape in unknowns.macros.items()]


def _render_c_declarations(unknowns: Unknowns) -> Iterator[str]:
    """A `long` converts to and from every number and pointer. Functions need no declaration."""
    yield f"long {NAMESPACE}();"
    members = "".join(f" long {'(*' + name + ')()' if called else name};" for name, called in unknowns.members.items())
    yield f"struct {NAMESPACE}_object {{{members} }};"
    for spelling, name in unknowns.scopes.get("", {}).items():
        if name.kind < NameKind.TYPE:
            result = "void*" if name.methods.get(spelling, "").endswith("*") else "long"
            yield f"extern {result} {spelling}{'()' if name.kind == NameKind.FUNCTION else ''};"
        else:
            yield f"typedef {f'struct {NAMESPACE}_object' if spelling in unknowns.structs else 'long'} {spelling};"


def _get_conventional_methods(unknowns: Unknowns) -> dict[str, str]:
    return {name: result for name, result in _CONVENTIONAL_RESULT_TYPES.items() if unknowns.members.get(name, True)}


def _get_other_members(unknowns: Unknowns) -> dict[str, bool]:
    excluded = {*_get_conventional_methods(unknowns), "Any"}
    return {name: called for name, called in unknowns.members.items() if name not in excluded}


def _render_cxx_base_classes(unknowns: Unknowns) -> Iterator[str]:
    conventional, members = _get_conventional_methods(unknowns), _get_other_members(unknowns)
    methods = "".join(f"{result} {name}() const; " for name, result in conventional.items())
    yield f"#define ORTLINT_UNKNOWN_MEMBERS {methods}{_render_members(members, unknowns)}"
    yield f"#define ORTLINT_INHERITED_MEMBERS {_render_members(unknowns.inherited, unknowns)}"
    yield f'#include "{os.path.join(bundled.PRELUDE, "unknown.h")}"'


def _render_cxx_declarations(unknowns: Unknowns, language: str) -> Iterator[str]:
    if unknowns.headers or any(name.is_modelled for name in unknowns.iter_names()):
        yield f'#include "{os.path.join(bundled.PRELUDE, "modelled.h")}"'
    yield from _render_library_headers(unknowns)
    yield from (f"using namespace {namespace};" for namespace in unknowns.used_namespaces)
    for namespace, names in unknowns.scopes.items():
        if language == "objective-c++" and not namespace:
            classes = [key for key, name in names.items() if _is_objc_class(key, name)]
            properties = _render_objc_properties(_get_other_members(unknowns))
            yield from (f"@interface {spelling} : NSObject\n{properties}@end" for spelling in classes)
            names = {spelling: name for spelling, name in names.items() if spelling not in classes}
        yield from _render_scope(namespace, names, unknowns)


def _render_library_headers(unknowns: Unknowns) -> Iterator[str]:
    """Include each placeholder header, after base classes with the static members that the code uses."""
    for header, qualified_names in unknowns.headers.items():
        members: dict[str, dict[str, UnknownName]] = {}
        for namespace, _, spelling in (it.rpartition("::") for it in qualified_names):
            members.setdefault(spelling, {}).update(unknowns.scopes[namespace][spelling].children)
        for spelling, children in members.items():
            body = _render_declarations(children, "static", unknowns)
            yield f"namespace {NAMESPACE}::bases {{ struct {spelling}_ : Any {{ {body} }}; }}"
        yield f'#include "{os.path.join(PLACEHOLDERS_DIRECTORY, header)}"'


def _is_objc_class(spelling: str, name: UnknownName) -> bool:
    return not name.is_final and name.kind != NameKind.FUNCTION and _OBJC_CLASS.fullmatch(spelling) is not None


def _render_objc_properties(members: Mapping[str, bool]) -> str:
    """Dot syntax needs these getters. Any other message can be sent undeclared."""
    return "".join(f"+ (id){name}; - ({_ANY}){name};\n" for name, called in members.items() if not called)


def _render_scope(namespace: str, names: Mapping[str, UnknownName], unknowns: Unknowns) -> Iterator[str]:
    # The name depends only on `namespace`, so a function with a placeholder parameter has one USR in every unit.
    inner_namespace = f"scope_{namespace.replace('::', '__')}"
    names = {key: name for key, name in names.items() if not name.is_declared}
    by_kind = {kind: {key: name for key, name in names.items() if name.kind == kind} for kind in NameKind}
    # A class stays in its namespace if the project may define its methods.
    bases, namespaces = by_kind.pop(NameKind.BASE), by_kind.pop(NameKind.NAMESPACE)
    rest = {key: name for group in by_kind.values() for key, name in group.items()}
    # A model is keyed on the real name. A class precedes the functions that may return it.
    bases |= {key: rest.pop(key) for key in reversed(list(rest)) if rest[key].is_modelled}
    declarations = _render_declarations(rest, "extern", unknowns)
    yield f"namespace {NAMESPACE} {{ namespace {inner_namespace} {{ {declarations} }} }}"
    if namespace:
        usings = " ".join(f"using ::{NAMESPACE}::{inner_namespace}::{spelling};" for spelling in rest)
        parts = namespace.split("::")
        yield (
            "".join(f"namespace {part} {{ " for part in parts)
            + usings
            + _render_declarations(bases, "", unknowns)
            + " }" * len(parts)
        )
    else:
        yield f"using namespace ::{NAMESPACE}::{inner_namespace}; {_render_declarations(bases, '', unknowns)}"
    for spelling, name in namespaces.items():
        yield from _render_scope(f"{namespace}::{spelling}".removeprefix("::"), name.children, unknowns)


def _render_declarations(names: Mapping[str, UnknownName], storage: str, unknowns: Unknowns) -> str:
    return "".join(f"\n{_render_declaration(spelling, name, storage, unknowns)}" for spelling, name in names.items())


def _render_declaration(spelling: str, name: UnknownName, storage: str, unknowns: Unknowns) -> str:
    if name.alias:
        return f"using {spelling} = {name.alias};"
    if name.is_modelled and name.kind == NameKind.FUNCTION:
        return _render_modelled_function(spelling, name.methods[spelling], "")
    if name.kind == NameKind.VALUE:
        return f"{storage} {_ANY} {spelling};"
    if name.kind == NameKind.CONSTANT:
        return f"enum {{ {spelling} = __LINE__ }};"  # any value is valid, but case labels must differ
    if name.kind == NameKind.FUNCTION:
        return _render_function(spelling, name.parameters, f"{storage} {_get_result_type(spelling, unknowns)}")
    head, base = "", "Base" if name.kind == NameKind.BASE else "Any"
    if name.parameters and name.parameters[0] == "class" and name.kind == NameKind.TYPE:
        head = f"template <class Element_ = void, {_render_template_parameters(name.parameters[1:])}class...> "
        base = "Pointer<Element_>"
        if name.is_allocator:
            return f"{head}using {spelling} = std::allocator<Element_>;"
    elif name.parameters is not None:
        head = f"template <{_render_template_parameters(name.parameters)}class...> "
    children = {key: child for key, child in name.children.items() if key not in name.methods}
    body = _render_modelled_members(spelling, name) if name.is_modelled else f"ORTLINT_ACCEPTS_ANYTHING({spelling})"
    body += _render_declarations(children, "static", unknowns)
    return f"{head}struct {spelling} : ::{NAMESPACE}::{base} {{ {body} }};"


def _render_modelled_members(spelling: str, name: UnknownName) -> str:
    methods = (
        _render_modelled_function(method, result, "static" if method in name.children else "const")
        for method, result in name.methods.items()
    )
    fields = (f"{field_type} {field};" for field, field_type in name.fields.items())
    return " ".join([f"ORTLINT_MODELLED_CLASS({spelling}) ORTLINT_LIST_OVERLOADS({spelling}, )", *methods, *fields])


def _render_modelled_function(spelling: str, result: str, qualifier: str) -> str:
    """An explicit template argument replaces the pointee of a pointer `result`."""
    prefix, suffix = ("", qualifier) if qualifier == "const" else (qualifier, "")
    if spelling == "operator[]":
        return f"template <class A> {result.replace('*', '&')} operator[](A&&) const;"
    pointee, explicit_result = (result[:-1], "R*") if result.endswith("*") else ("void", result)
    return (
        f"ORTLINT_TEMPLATE({pointee}, {prefix} {explicit_result} {spelling}, {suffix}) "
        f"ORTLINT_LIST_OVERLOADS({prefix} {result} {spelling}, {suffix})"
    )


def _render_template_parameters(kinds: Sequence[str]) -> str:
    return "".join("class = void, " if kind == "class" else "auto = 0, " for kind in kinds)


def _render_function(spelling: str, parameters: Sequence[str] | None, result: str, suffix: str = "") -> str:
    return (
        f"template <{_render_template_parameters(parameters or ())}class..., "
        f"class... A> {result} {spelling}(A&&...){suffix};"
    )


def _get_result_type(spelling: str, unknowns: Unknowns) -> str:
    return _RESULT_TYPES[unknowns.result_types.get(spelling, "any")]


def _render_members(members: Mapping[str, bool], unknowns: Unknowns) -> str:
    def render_member(name: str) -> str:
        result = _get_result_type(name, unknowns)
        if not members[name]:
            return f"static {result} {name};"
        method = _render_function(name, None, result, " const")
        if name in unknowns.constant_templates:
            method += f" template <auto, class..., class... A> {result} {name}(A&&...) const;"
        return method

    return " ".join(map(render_member, members))
