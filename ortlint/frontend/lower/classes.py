"""Lower class definitions."""

from typing import Literal

from ortlint.frontend.clang import cursors
from ortlint.frontend.clang.cursors import Cursor
from ortlint.frontend.lower import functions, records
from ortlint.frontend.lower.context import LoweringContext
from ortlint.frontend.lower.names import is_closure
from ortlint.frontend.lower.sources import Span
from ortlint.frontend.lower.types import Ty
from ortlint.ir.unit import Base, Class, Member, Method

MethodRole = Literal[
    "method", "call", "constructor", "destructor", "copy", "move", "copy-assign", "move-assign", "static"
]


def lower_class(context: LoweringContext, definition: Cursor) -> None:
    sources, types = context.sources, context.types
    ty = types.get_class_type(definition)
    loc = sources.get_name_loc(definition)
    if ty.symbol is None or loc is None or ty.symbol in context.classes or is_closure(definition):
        return
    bases = [Base(types.convert_type(base.type).id, sources.get_loc(base) or loc) for base in records.get_bases(ty)]
    members = []
    for field in records.get_fields(ty):
        field_loc = sources.get_name_loc(field) or loc
        initializer = functions.lower_member_initializer(context, ty, field, field_loc)
        members.append(
            Member(
                records.get_field_name(context, field),
                types.get_declared_type(field).id,
                field_loc,
                field.is_public(),
                initializer,
            )
        )
    methods = []
    for declaration in records.get_methods(ty):
        method = describe_method(context, declaration)
        methods.append(method)
        method_definition = declaration.get_definition()
        may_be_called_implicitly = method.role not in ("method", "static") or cursors.is_virtual(declaration)
        if (
            method_definition
            and ty.native
            and (may_be_called_implicitly or sources.get_file(method_definition).is_complete)
        ):
            context.worklist.add(method_definition)
    if sources.get_file(definition).is_complete:
        _queue_inherited_methods(context, ty)
    incomplete = sources.has_errors and (
        bool(cursors.is_invalid(definition))
        or any(member.type == types.unknown.id for member in members)
        or _has_invalid_class_head(context, definition)
    )
    operators = (records.find_usual_operator(context, ty, name) for name in ("operator delete", "operator delete[]"))
    deallocator, array_deallocator = (context.add_reference(operator) if operator else None for operator in operators)
    context.classes[ty.symbol] = Class(
        ty.symbol,
        ty.id,
        ty.name,
        loc,
        tuple(bases),
        tuple(members),
        tuple(methods),
        incomplete or ty.native is None,
        deallocator,
        array_deallocator,
        definition.is_public(),
    )


def _queue_inherited_methods(context: LoweringContext, ty: Ty) -> None:
    """Queue the methods of the base classes of `ty`, which are also entry points in the analysis of `ty`."""
    for base in (context.types.convert_type(specifier.type) for specifier in records.get_bases(ty)):
        if base.symbol and base is not ty:
            for declaration in records.get_methods(base):
                if (definition := declaration.get_definition()) and context.sources.get_file(definition).is_primary:
                    context.worklist.add(definition)
            _queue_inherited_methods(context, base)


def describe_method(context: LoweringContext, declaration: Cursor) -> Method:
    signature = context.callees.get_signature(declaration)
    kind = signature.callee.kind
    role: MethodRole = signature.special or ("static" if kind == "function" else kind)
    if signature.callee.name.endswith("operator()"):
        role = "call"
    definition: Literal["written", "default", "deleted", "pure"] = "written"
    first = declaration.get_first_declaration()
    if cursors.is_deleted(first):
        definition = "deleted"
    elif cursors.is_defaulted(first):
        definition = "default"
    elif cursors.is_pure(first):
        definition = "pure"
    required = records.count_required_arguments(signature)
    return Method(context.callees.register(signature), role, first.is_public(), definition, required)


def _has_invalid_class_head(context: LoweringContext, definition: Cursor) -> bool:
    """Return True if the class head of `definition` has an error, since clang drops an unknown base class."""
    file, start, end = context.sources.get_span(definition)
    return bool(Span(file, start, file.text.find(b"{", start, end)).get_errors())
