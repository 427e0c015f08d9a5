"""Gives a member the same name in all linked units.

A unit that sees a class whose bases each have a member `name` calls one of them `Base::name`. Other units do not.
"""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple, replace

from ortlint.analysis.program.linker import MergedUnit, Program
from ortlint.analysis.program.types import TypeResolver
from ortlint.ir import code
from ortlint.ir.location import Loc
from ortlint.ir.unit import Class, Function, Unit
from ortlint.models import Models

type _QualifiedNames = dict[tuple[code.TypeId | None, str], str]
"""The qualified name of a member, by its class and its plain name."""


def unify_member_names(units: Sequence[Unit], models: Models) -> Sequence[Unit]:
    """Return `units`, in each of which a member is qualified if any of them qualifies it."""
    names: _QualifiedNames = {
        (definition.type, member.name.rpartition("::")[2]): member.name
        for unit in units
        if any(len(it.bases) > 1 for it in unit.classes)
        for definition in unit.classes
        for member in definition.members
        if member.name.startswith(f"{definition.type}::")
    }

    def has_plain_name(unit: Unit) -> bool:
        return any((it.type, member.name) in names for it in unit.classes for member in it.members)

    return (
        [_UnitRenamer(it, names, models).rename_unit() if has_plain_name(it) else it for it in units]
        if names
        else units
    )


class _UnitRenamer:
    def __init__(self, unit: Unit, names: _QualifiedNames, models: Models) -> None:
        self._unit, self._names = unit, names
        self._program = Program([unit])
        self._types = TypeResolver(self._program, models, unit)

    def rename_unit(self) -> Unit:
        functions, classes = (
            map(self._rename_function, self._unit.functions),
            map(self._rename_class, self._unit.classes),
        )
        unit = replace(self._unit, functions=tuple(functions), classes=tuple(classes))
        if isinstance(unit, MergedUnit):
            return replace(unit, dispatchers={key: self._rename_function(it) for key, it in unit.dispatchers.items()})
        return unit

    def _rename_class(self, definition: Class) -> Class:
        members = (replace(it, name=self._names.get((definition.type, it.name), it.name)) for it in definition.members)
        return replace(definition, members=tuple(members))

    def _rename_function(self, function: Function) -> Function:
        initializers = tuple(
            replace(it, target=self._names.get((function.owner, it.target), it.target))
            for it in self._rename_node(function.initializers, function)
        )
        return replace(function, body=self._rename_node(function.body, function), initializers=initializers)

    def _rename_node(self, node: Any, function: Function) -> Any:
        if type(node) is tuple:
            return tuple([self._rename_node(it, function) for it in node])
        if type(node) is code.Field:
            name = self._names.get((self._find_owner(node, function), node.name), node.name)
            return code.Field(self._rename_node(node.base, function), name)
        if type(node) is Loc or not isinstance(node, Struct):
            return node
        return type(node)(*[self._rename_node(it, function) for it in astuple(node)])

    def _find_owner(self, access: code.Field, function: Function) -> code.TypeId | None:
        """Return the class that declares the member in `access`. After a cast, that is the only class that has one."""
        for candidates in (
            self._types.get_class_hierarchy(self._find_type(access.base, function)),
            [it.type for it in self._unit.classes],
        ):
            owners = {it for it in candidates if any(field.name == access.name for field in self._types.get_fields(it))}
            if len(owners) == 1:
                return owners.pop()
        return None

    def _find_type(self, node: code.LValue | code.Value, function: Function) -> code.TypeId | None:
        """Return the declared type of the lvalue `node`, or that of the target of the pointer `node`."""
        match node:
            case code.Local(index):
                return function.locals[index].type
            case code.Result():
                return function.result_type
            case code.Global(symbol) if declared := self._program.globals.get(symbol):
                return declared.variable.type
            case code.Field(base, name) if field := self._types.get_field(self._find_type(base, function), name):
                return field.type
            case code.Deref(inner) | code.AddressOf(inner) | code.Offset(inner):
                return self._find_type(inner, function)
            case code.Load(inner) | code.Decay(inner):
                return self._types.get_element(self._find_type(inner, function))
        return None
