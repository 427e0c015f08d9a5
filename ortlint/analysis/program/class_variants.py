"""Finds the variants of a class, one from each unit, that need a lifecycle of their own."""

from collections.abc import Hashable, Iterable

from msgspec.structs import replace

from ortlint.analysis.program.linker import Program
from ortlint.ir.code import TypeId
from ortlint.ir.unit import Class, Method, Unit


def list_distinct_classes(program: Program, classes: Iterable[Class]) -> list[tuple[Unit, Class]]:
    """Return `classes` with their units, without those that differ from an earlier one only in what their unit has
    instantiated or declared forward. The earlier one gets their instantiated methods.
    """
    groups: dict[Hashable, list[Class]] = {}
    for definition in classes:
        groups.setdefault(_compute_class_key(program, definition), []).append(definition)
    return [(program.get_defining_unit(group[0]), _unite_methods(group)) for group in groups.values()]


def _unite_methods(variants: list[Class]) -> Class:
    if len(variants) == 1:
        return variants[0]
    methods: dict[Method, None] = dict.fromkeys(method for it in variants for method in it.methods)
    return replace(variants[0], methods=tuple(methods))


def _compute_class_key(program: Program, definition: Class) -> Hashable:
    unit = program.get_defining_unit(definition)

    def compute_type_key(type_id: TypeId) -> Hashable:
        if (found := program.types.get(type_id)) is None:
            return type_id
        resolved = program.find_class(found.symbol, unit) if found.symbol else None
        arguments = tuple(map(compute_type_key, found.arguments))
        return replace(found, symbol=resolved.symbol if resolved else None, arguments=()), arguments

    members = tuple((replace(it, type=""), compute_type_key(it.type)) for it in definition.members)
    methods = tuple(it for it in definition.methods if not it.is_instantiation)
    return replace(definition, members=(), methods=methods), members
