"""Finds the members and globals that a function accesses, from the IR alone."""

from collections.abc import Iterable, Iterator

from ortlint.analysis.program.view import ProgramView
from ortlint.ir.code import Call, Delete, Transfer, TypeId
from ortlint.ir.unit import Class, Function
from ortlint.ir.walk import collect_accessed_names, list_statements

_CALLED_ROLES = ("method", "call")


def iter_entry_methods(view: ProgramView, definition: Class) -> Iterator[Function]:
    """Yield the methods of `definition`, including inherited ones, that external code can call.

    A non-public method that no other method calls is assumed to be a callback, a slot or a thread entry point.
    """
    bases = view.types.get_class_hierarchy(definition.type)[1:]
    owners = definition, *filter(None, map(view.types.get_definition, bases))
    bodies = [(method, body) for it in owners for method in it.methods if (body := view.find_function(method.symbol))]
    called = set[str | None]()
    if not all(method.public for method, _ in bodies):
        called = {
            statement.callee for _, body in bodies for statement in list_statements(body) if type(statement) is Call
        }
    hidden = set[str]()
    for method, body in bodies:
        is_entry = method.public or called.isdisjoint((body.symbol, *body.overrides))
        if method.role in _CALLED_ROLES and is_entry and body.symbol not in hidden:
            yield body
        hidden.update(body.overrides if is_entry else ())


def is_constructor_only_member(view: ProgramView, type_id: TypeId | None, name: str) -> bool:
    """Return True if no code can access the raw pointer `name` of a `type_id` after its construction.

    A subclass that accesses it has a constructor of its own, for which the answer is False.
    """
    types = view.types
    field, definition = types.get_field(type_id, name), types.get_definition(type_id)
    if not (definition and field and field.member and types.is_pointer(field.type)) or field.member.public:
        return False
    owners = list(filter(None, map(types.get_definition, types.get_class_hierarchy(type_id))))
    methods = [
        it for owner in owners for it in owner.methods if it.definition == "written" and it.role != "constructor"
    ]
    bodies = {it: body for it in methods if (body := view.find_function(it.symbol))}
    if len(bodies) < len(methods) or any(owner.incomplete for owner in owners):
        return False
    roots = [
        *iter_entry_methods(view, definition),
        *(body for it, body in bodies.items() if it.role not in _CALLED_ROLES),
    ]
    roots += [body for body in bodies.values() if body.overrides]
    reachable = {id(it): it for root in roots for it in view.iter_reachable_functions(root)}
    return not any(name in view.get_accessed_names(it) for it in reachable.values())


def find_unaccessed_members(
    view: ProgramView, function: Function, type_id: TypeId | None, names: Iterable[str]
) -> list[str]:
    """Return those of the member `names` of a `type_id` that neither `function` nor its callees can read or write."""
    unaccessed = [it for it in names if not view.may_write(function, it)]
    hierarchy = view.types.get_class_hierarchy(type_id)
    methods = {it.symbol for owner in filter(None, map(view.types.get_definition, hierarchy)) for it in owner.methods}
    for body in view.iter_reachable_functions(function):
        accessed = view.get_accessed_names(body)
        unaccessed = [it for it in unaccessed if it not in accessed]
        if not unaccessed or not all(map(view.find_function, methods.intersection(body.references))):
            return []
        if any(isinstance(it, Delete | Transfer) and it.type in hierarchy for it in list_statements(body)):
            return []
    return unaccessed


def find_initialized_members(view: ProgramView, method: Function) -> set[str]:
    """Return the members that `method` may set and whose object is created once, outside any container."""
    types, names = view.types, set[str]()
    parts = [("", method.owner)]
    for name, type_id in parts:
        model = types.get_model(type_id)
        if kind := types.get_object_kind(type_id):
            names.update([name] if kind.created_once and view.may_replace(method, name) else ())
        elif types[type_id].kind == "pointer" or (model and model.has_one_element):
            parts += [(name, it) for it in types[type_id].arguments if (name, it) not in parts]
        else:
            fields = (it for owner in types.get_class_hierarchy(type_id) for it in types.get_fields(owner))
            parts += [(it.name, it.type) for it in fields if (it.name, it.type) not in parts]
    return names


def find_accessing_depth(call_stack: Iterable[Function], name: str) -> int:
    """Return the depth of the innermost function of `call_stack` whose body has the member or global `name`, or 1."""
    return max((depth for depth, it in enumerate(call_stack, 1) if name in collect_accessed_names(it)), default=1)
