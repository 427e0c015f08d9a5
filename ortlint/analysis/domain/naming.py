"""Source-level names for addresses and objects."""

from ortlint.analysis.domain import heap
from ortlint.analysis.domain.addresses import get_type_at
from ortlint.analysis.domain.memory import Memory
from ortlint.analysis.domain.values import Address, Obj
from ortlint.ir.code import TypeId
from ortlint.ir.location import Loc
from ortlint.ownership import Party


def get_name(memory: Memory, address: Address) -> str:
    """Return the access path of `address` without indices, such as `voice.session.env`; empty for a temporary."""
    obj, path = address
    fields = [key for key in path if type(key) is str and not key.isdigit()]
    model = memory.types.get_model(get_type_at(memory.types, (obj, path[:-1]))) if fields else None
    if model and model.field == fields[-1]:
        fields.pop()
    base = get_name(memory, obj.parent) if obj.parent else obj.name
    return ".".join(fields if base in ("", "this") else [base, *fields])


def get_holder_name(memory: Memory, obj: Obj) -> str:
    """Return the name of a variable or member that points to `obj`."""
    return next(filter(None, (get_name(memory, address) for address, _ in heap.iter_references(memory, obj))), "")


def is_element(memory: Memory, address: Address) -> bool:
    """Return True if `address` is one element of the array or container after which it is named."""
    obj, path = address
    if not path or type(path[-1]) is str:
        return False
    if obj.variable or len(path) > 1 or path[0] != 0:
        return True
    owners = (obj.parent, *(owner for owner, ref in heap.iter_references(memory, obj) if ref.ownership != "points"))
    models = (memory.types.get_model(get_type_at(memory.types, owner)) for owner in owners if owner)
    return any(model and model.layout != "single" for model in models)


def find_declaration(memory: Memory, address: Address) -> Loc | None:
    """Return the declaration location of the innermost member, or else of the variable, at `address`."""
    obj, path = address
    for size in range(len(path), 0, -1):
        key = path[size - 1]
        part = (
            memory.types.get_field(get_type_at(memory.types, (obj, path[: size - 1])), key)
            if type(key) is str
            else None
        )
        if part and part.member:
            return part.member.loc
    if obj.parent:
        return find_declaration(memory, obj.parent)
    return obj.origin.loc if obj.origin else None


def get_type_noun(memory: Memory, type_id: TypeId | None) -> str:
    model, kind = memory.types.get_model(type_id), memory.types.get_object_kind(type_id)
    if model and model.noun:
        return model.noun
    if kind:
        return kind.noun
    if memory.types.is_pointer(type_id):
        return "pointer"
    if model and model.deleter:
        return get_type_noun(memory, memory.types.get_element(type_id))
    return {"record": "object", "array": "array"}.get(memory.types[type_id].kind, "variable")


def get_object_noun(memory: Memory, obj: Obj) -> str:
    if obj.kind:
        return obj.kind.noun
    return get_type_noun(memory, obj.type) if obj.variable or heap.is_tracked(memory, obj) else "buffer"


def make_party_at(memory: Memory, address: Address, type_id: TypeId | None = None) -> Party:
    noun = get_type_noun(memory, type_id or get_type_at(memory.types, address))
    return Party(get_name(memory, address), noun, find_declaration(memory, address))


def find_member_declaration(memory: Memory, address: Address) -> Loc | None:
    """Return the declaration of the innermost class member that contains `address` or through which it is reached."""
    obj, path = address
    loc = find_declaration(memory, address)
    if loc and any(type(key) is str for key in path):
        return loc
    return find_member_declaration(memory, obj.parent) if obj.parent else None
