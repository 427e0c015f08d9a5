"""Computations on addresses that need no state."""

from ortlint.analysis.domain.values import FIELD_TYPES, Address, GhostField
from ortlint.analysis.program.types import TypeResolver
from ortlint.ir.code import TypeId


def get_type_at(types: TypeResolver, address: Address) -> TypeId | None:
    obj, path = address
    type_id = obj.type
    for key in path if obj.variable else path[1:]:
        if type(key) is str:
            member = types.get_field(type_id, key)
            type_id = member.type if member else None
        else:
            type_id = None if isinstance(key, GhostField) else types.get_element(type_id)
    return type_id if obj.variable or (path and not isinstance(path[0], FIELD_TYPES)) else None
