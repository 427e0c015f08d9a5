"""Query class members.

libclang exposes the members of an instantiation only through its type, and those of an invalid class as children.
"""

from ortlint.frontend.clang import cursors
from ortlint.frontend.clang.cursor_kinds import Kind
from ortlint.frontend.clang.cursors import Cursor
from ortlint.frontend.lower.callees import Signature
from ortlint.frontend.lower.context import LoweringContext
from ortlint.frontend.lower.types import Ty, TypeTable
from ortlint.ir.code import TypeId

# The compiler passes these itself. `std::size_t` is `unsigned long` on the one target that is parsed.
_IMPLICIT_ARGUMENT_TYPES = frozenset({"unsigned long", "std::align_val_t", "std::destroying_delete_t"})


def get_fields(ty: Ty) -> list[Cursor]:
    """Return the fields of `ty` in order, with anonymous structs and unions replaced by their members."""
    if ty.native and _is_valid(ty):
        return _flatten_fields(ty.native.get_fields())
    return [child for child in _get_children(ty) if child.kind == Kind.FIELD]


def _flatten_fields(declared: list[Cursor]) -> list[Cursor]:
    found = []
    for field in declared:
        native = field.type.get_unqualified_type()
        if cursors.is_anonymous_member(native.get_declaration()):
            found += _flatten_fields(native.get_fields())
        elif field.spelling:
            found.append(field)
    return found


def get_field_name(context: LoweringContext, field: Cursor) -> str:
    """Return the name of `field`, qualified if a base or a sibling base, which has the same address, has it too."""
    if (name := context.field_names.get(field.identity)) is None:
        name, parent = field.spelling, field.get_parent()
        if context.sources.get_file(field).name and _inherits_field(
            context, context.types.get_class_type(parent), name
        ):
            name = f"{parent.spelling}::{name}"
        elif (
            context.ambiguous_fields
            and (key := (context.types.get_class_type(parent).id, name)) in context.ambiguous_fields
        ):
            name = "::".join(key)
        context.field_names[field.identity] = name
    return name


def _inherits_field(context: LoweringContext, ty: Ty, name: str) -> bool:
    bases = (context.types.convert_type(base.type) for base in get_bases(ty))
    return any(
        any(it.spelling == name for it in get_fields(base)) or _inherits_field(context, base, name)
        for base in bases
        if base.symbol and base is not ty
    )


def find_ambiguous_fields(context: LoweringContext, ty: Ty) -> set[tuple[TypeId, str]]:
    """Return the class and name of each field in a base of `ty` whose name an earlier base has too.

    A unit that does not see `ty` is rewritten when it is linked, so a class whose methods it may define keeps the name.
    """
    owners: dict[str, list[Ty]] = {}
    hierarchy = [ty]
    for current in hierarchy:
        bases = (context.types.convert_type(base.type) for base in get_bases(current))
        hierarchy += (base for base in bases if base.symbol and base not in hierarchy)
        for field in get_fields(current):
            owners.setdefault(get_field_name(context, field), []).append(current)
    ambiguous = set[tuple[TypeId, str]]()
    for name, classes in owners.items():
        if len(classes) > 1:
            ordered = sorted(classes, key=_has_only_local_methods)
            ambiguous.update((it.id, name) for it in ordered[1:])
    return ambiguous


def _has_only_local_methods(ty: Ty) -> bool:
    return all(
        it.get_definition()
        or it.get_template()
        or cursors.is_pure(it)
        or cursors.is_deleted(it)
        or cursors.is_defaulted(it)
        for it in get_methods(ty)
    )


def get_bases(ty: Ty) -> list[Cursor]:
    if ty.native and _is_valid(ty):
        return ty.native.get_bases()
    return [child for child in _get_children(ty) if child.kind == Kind.BASE]


def get_methods(ty: Ty) -> list[Cursor]:
    """Return the user-declared non-template methods of `ty`. An implicit method has the location of the class name."""
    if ty.native and ty.declaration and _is_valid(ty):
        return [each for each in ty.native.get_methods() if each.position.encoding != ty.declaration.position.encoding]
    return [
        child for child in _get_children(ty) if child.kind in Kind.FUNCTIONS and child.kind != Kind.FUNCTION_TEMPLATE
    ]


def _is_valid(ty: Ty) -> bool:
    return ty.declaration is not None and not cursors.is_invalid(ty.declaration)


def _get_children(ty: Ty) -> list[Cursor]:
    return ty.declaration.children if ty.declaration else []


def get_constructors(ty: Ty) -> list[Cursor]:
    return [method for method in ty.native.get_methods() if method.kind == Kind.CONSTRUCTOR] if ty.native else []


def get_conversion_functions(types: TypeTable, ty: Ty) -> list[Cursor]:
    """Return the conversion functions that `ty` declares, or else those that it inherits."""
    declared_conversions = (
        [method for method in ty.native.get_methods() if method.kind == Kind.CONVERSION] if ty.native else []
    )
    return declared_conversions or [
        method for base in get_bases(ty) for method in get_conversion_functions(types, types.convert_type(base.type))
    ]


def find_operators(context: LoweringContext, ty: Ty, name: str) -> list[Signature]:
    """The overloads of the operator `name` that `ty` declares, or else those that it inherits."""
    if ty.kind != "record" or ty.symbol is None:
        return []
    declared = [context.callees.get_signature(method) for method in get_methods(ty) if method.spelling == name]
    parents = (context.types.convert_type(base.type) for base in get_bases(ty))
    return declared or [signature for parent in parents for signature in find_operators(context, parent, name)]


def find_usual_operator(context: LoweringContext, ty: Ty, name: str) -> Signature | None:
    """The non-placement overload of the class-specific allocation or deallocation function `name` of `ty`."""
    overloads = [
        signature
        for signature in find_operators(context, ty, name)
        if all(extra.name in _IMPLICIT_ARGUMENT_TYPES for extra in signature.parameters[1:])
    ]
    return min(overloads, key=lambda signature: len(signature.parameters), default=None)


def is_aggregate(ty: Ty) -> bool:
    if ty.is_sequence:
        return True
    if ty.name.startswith("std::") or not all(field.is_public() for field in get_fields(ty)):
        return False
    return all(cursors.is_defaulted(each) or cursors.is_deleted(each) for each in get_constructors(ty)) and bool(
        get_fields(ty)
    )


def is_derived_from(types: TypeTable, ty: Ty, ancestor: Ty) -> bool:
    parents = [types.convert_type(base.type) for base in get_bases(ty)] if ty.kind == "record" else []
    return any(parent is ancestor or is_derived_from(types, parent, ancestor) for parent in parents)


def is_same_or_derived(types: TypeTable, ty: Ty, base: Ty) -> bool:
    return ty is base or (base.kind == "record" and is_derived_from(types, ty, base))


def count_required_arguments(signature: Signature) -> int:
    """Count the parameters without a default.

    The count uses the template, because an instantiation has its defaults only once they are used.
    """
    if signature.declaration is None:
        return len(signature.parameters)
    declaration = signature.declaration.get_template() or signature.declaration
    defaults = sum(parameter.initializer is not None for parameter in declaration.arguments)
    return max(len(signature.parameters) - defaults, 0)


def get_member_initializer(context: LoweringContext, field: Cursor) -> Cursor | None:
    """Return the default initialiser of `field`, ignoring expressions in its type and its bit width."""
    if not field.operands or cursors.is_bit_field(field):
        return None
    last = field.operands[-1]
    if context.types.convert_type(field.type).is_object and context.types.convert_type(last.type).kind == "number":
        return None
    return last if context.sources.get_span(last).end > field.position.offset else None
