"""Write code that instantiates a template of ORT code which nothing in its unit uses, as in a header-only library."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ortlint.frontend.clang.cursor_kinds import Kind
from ortlint.frontend.clang.cursors import Cursor
from ortlint.frontend.lower.context import LoweringContext
from ortlint.frontend.lower.sources import Span
from ortlint.ir.location import Loc
from ortlint.project.index.ort_detection import has_ort_reference

INSTANTIATING_FUNCTION = "ortlint_instantiate"
_ELEMENT_TYPE, _CONTAINER_TYPE, _CONSTANT = "float", "std::vector<float>", "1"


class Instantiation(NamedTuple):
    """One line of `code` that instantiates the template named at `name_loc`, and so the definition at `loc`.

    `loc` is None if the template arguments are the program's own.
    """

    code: str
    name_loc: Loc
    loc: Loc | None


def plan_instantiation(context: LoweringContext, definition: Cursor) -> Instantiation | None:
    """Return how to instantiate `definition`, a template or a member of one, or None if no arguments are evident."""
    template = definition
    if definition.kind != Kind.FUNCTION_TEMPLATE:
        template = definition.get_parent().get_definition() or definition
    is_class = template.kind == Kind.CLASS_TEMPLATE
    if not is_class and (template.kind != Kind.FUNCTION_TEMPLATE or not template.is_public()):
        return None
    if template.get_declared_kind() in (Kind.CONSTRUCTOR, Kind.CONVERSION) or not _is_nameable(template):
        return None
    spans = [context.sources.get_span(it) for it in (template, definition)]
    arguments = list(_iter_arguments(context, template, b"\n".join(map(Span.get_code, spans))))
    loc, name_loc = context.sources.get_loc(definition), context.sources.get_name_loc(template)
    if not (loc and name_loc and arguments and all(arguments)):
        return None
    name = f"::{context.names.qualify_name(template, template.spelling)}<{', '.join(filter(None, arguments))}>"
    code = (
        f"template class {name}; static void {INSTANTIATING_FUNCTION}({name}*) {{}}"
        if is_class
        else f"static void {INSTANTIATING_FUNCTION}() {{ auto function = &{name}; }}"
    )
    return Instantiation(code, name_loc, loc)


def plan_deleter_instantiations(context: LoweringContext) -> Iterator[Instantiation]:
    """Yield a call to each templated deleter of an ORT handle. Only `unique_ptr` calls it, whose body is skipped."""
    operators = [
        it for it in context.functions.values() if it.name.endswith("::operator()") and it.parameter_count == 1
    ]
    lowered = {(it.owner, it.locals[1].type) for it in operators}
    for pointer in context.types.list_by_name("std::unique_ptr"):
        if len(pointer.arguments) != 2:
            continue
        handle, deleter = pointer.arguments
        definition = context.classes.get(deleter.symbol or "")
        if not (definition and deleter.native and has_ort_reference(handle.name.encode())):
            continue
        is_template = deleter.declaration and deleter.declaration.get_template()
        is_lowered = any((deleter.id, f"{handle.id}{const}*") in lowered for const in ("", " const"))
        if not (is_lowered or "(lambda" in deleter.id) and (is_template or not definition.methods):
            name = deleter.native.get_spelling().replace("(anonymous namespace)::", "")
            code = (
                f"static void {INSTANTIATING_FUNCTION}({name}& deleter, {handle.name}* handle) {{ deleter(handle); }}"
            )
            yield Instantiation(code, definition.loc, None)


def _is_nameable(template: Cursor) -> bool:
    scope = template.get_parent()
    while scope.kind in Kind.RECORDS:
        if scope.kind in Kind.CLASS_TEMPLATES:
            return False
        scope = scope.get_parent()
    return scope.kind not in Kind.FUNCTIONS


def _iter_arguments(context: LoweringContext, template: Cursor, code: bytes) -> Iterator[str | None]:
    """Yield an argument for each parameter of `template` before the first default, or None where its use shows none."""
    for parameter in template.children:
        if parameter.kind not in (Kind.TYPE_PARAMETER, Kind.CONSTANT_PARAMETER, Kind.TEMPLATE_PARAMETER):
            continue
        declaration = context.sources.get_span(parameter).get_code()
        name = re.escape(parameter.spelling.encode())
        is_element = bool(name and re.search(rb"<\s*(?:const\s+)?%b\s*[,>]" % name, code))
        if b"..." in declaration or (b"=" in declaration and not is_element):
            return
        if parameter.kind == Kind.CONSTANT_PARAMETER:
            yield _CONSTANT
        elif parameter.kind == Kind.TEMPLATE_PARAMETER or not name:
            yield None
        elif _is_container_parameter(name, code):
            yield _CONTAINER_TYPE
        else:
            yield _ELEMENT_TYPE if is_element else None


def _is_container_parameter(name: bytes, code: bytes) -> bool:
    """Return True if `code` calls `data` on a reference to the type `name`, and copies none: it may be a view."""
    references = re.findall(rb"\b%b\s*&+\s*(\w+)" % name, code)
    is_copied = re.search(rb"\b%b\s+(?!const\b)\w" % name, code)
    return not is_copied and any(re.search(rb"\b%b\s*\.\s*data\b" % it, code) for it in references)
