"""Finds, from the IR alone, the definitions in other files that an entry point needs."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from ortlint.analysis.program.footprints import THIS
from ortlint.analysis.program.linker import Import, is_main
from ortlint.analysis.program.types import TypeResolver
from ortlint.analysis.program.view import ProgramView
from ortlint.ir.code import Call, Load, Local, Symbol, TypeId, get_declaring_file, get_usr
from ortlint.ir.unit import Callee, Class, Function
from ortlint.ir.walk import list_statements

_STATIC_METHOD_SUFFIX = "#S"
_THIS_POINTER = Load(Local(THIS), pointer=True)


class CallSummary(NamedTuple):
    """The direct `imports` of a function, and the linked `callees` that it may run.

    `own_virtual_calls` are the methods that it calls on `this`, whose overriders depend on the class of that object.
    """

    imports: frozenset[Import]
    own_virtual_calls: frozenset[Import]
    callees: list[Function]


def find_static_imports(view: ProgramView, definition: Function | Class) -> set[Import]:
    """Return the imports that are known without executing `definition`, or that decide whether it is executed."""
    if isinstance(definition, Function):
        return find_transitive_imports(view, [definition], definition.owner)
    types = view.types
    has_incomplete_part = types.has_incomplete_part(definition.type)  # it may hide a tracked object
    if not (has_incomplete_part or types.has_pointer(definition.type)):
        return set()
    hierarchy, is_tracked = types.get_class_hierarchy(definition.type), types.has_tracked_object(definition.type)
    owners = filter(None, map(types.get_definition, hierarchy))
    methods = [it.symbol for owner in owners for it in owner.methods if it.role != "static"]
    symbols = [*methods, *_iter_special_members(types, definition.type)] if is_tracked or has_incomplete_part else []
    bodies = list(filter(None, map(view.find_function, symbols)))
    found = find_transitive_imports(view, bodies, definition.type)
    return found.union(iter_missing_definitions(view, methods, is_tracked))


def find_all_imports(view: ProgramView) -> set[Import]:
    """Return every reference that the unit of `view` makes to another file, for an exhaustive analysis."""
    unit = view.unit
    found = {*iter_missing_definitions(view, [*unit.callees, *(it.symbol for it in unit.globals)], required=True)}
    calls = (it for function in unit.functions for it in _iter_project_calls(view, function))
    methods = (make_import(view, it.callee, required=True) for it in calls if it.callee and it.virtual)
    return found.union(*(iter_overrider_imports(view, method, None) for method in methods))


def may_exchange_pointers(view: ProgramView, symbol: Symbol, receiver: TypeId | None) -> bool:
    types, callee = view.types, view.program.callees[symbol]
    return callee.kind == "constructor" or types.has_pointer(receiver) or any(map(types.has_pointer, callee.parameters))


def may_yield_pointer(types: TypeResolver, callee: Callee, result_type: TypeId | None) -> bool:
    """Return True if the result or an output argument may receive a pointer, which the caller may then lend."""
    return any(_has_pointer(types, it) for it in _list_output_types(types, callee, result_type))


def may_yield_storage(types: TypeResolver, callee: Callee, result_type: TypeId | None) -> bool:
    """Like `may_yield_pointer`, but False if each such pointer is to a class that owns no tracked object."""
    outputs = _list_output_types(types, callee, result_type)
    return any(_has_pointer(types, it) and not _is_plain_class_pointer(types, it) for it in outputs)


def _list_output_types(types: TypeResolver, callee: Callee, result_type: TypeId | None) -> list[TypeId | None]:
    outputs = [types.get_element(it) for it in callee.parameters if types.is_pointer(it) and not types[it].const]
    return outputs if callee.kind == "constructor" else [result_type, *outputs]


def _has_pointer(types: TypeResolver, type_id: TypeId | None) -> bool:
    """Like `TypeResolver.has_pointer`, but False for a pointer to an unmodelled library class, such as a stream."""
    pointee = types.get_element(type_id) if types.is_pointer(type_id) else None
    if types[pointee].kind == "record" and not types[pointee].symbol:
        return bool(types.get_model(pointee) or types.has_tracked_object(type_id))
    return types.has_pointer(type_id)


def _is_plain_class_pointer(types: TypeResolver, type_id: TypeId | None) -> bool:
    pointee = types.get_element(type_id) if types.is_pointer(type_id) else None
    return types[pointee].symbol is not None and not types.is_tracked_owner(pointee)


def find_transitive_imports(view: ProgramView, roots: Sequence[Function], class_type: TypeId | None) -> set[Import]:
    """Return the imports through which `roots` and their callees may reach a tracked call.

    `roots` run on a `class_type`, as do the methods of its bases, so the other subclasses of those are not imported.
    """
    found, hierarchy = set[Import](), view.types.get_class_hierarchy(class_type)
    for function, summary in _iter_call_summaries(view, roots):
        found |= summary.imports
        for method in summary.own_virtual_calls:
            found.update(
                iter_overrider_imports(view, method, class_type if function.owner in hierarchy else function.owner)
            )
    return found


def count_reachable_functions(view: ProgramView, function: Function) -> int:
    """Count `function` and the linked bodies that it may call, also implicitly or through an override."""
    return sum(1 for _ in _iter_call_summaries(view, [function]))


def _iter_call_summaries(view: ProgramView, roots: Sequence[Function]) -> Iterator[tuple[Function, CallSummary]]:
    functions, seen = [*roots], {it.symbol for it in roots}
    every_callee = any(is_main(it) or view.may_use_tracked_global(it) for it in roots)
    is_entry_point = any(map(view.can_reach_tracked, roots))
    for current in functions:
        if (key := (id(current), every_callee, is_entry_point)) not in view.call_summaries:
            view.call_summaries[key] = _summarize_calls(view, current, every_callee, is_entry_point)
        yield current, (summary := view.call_summaries[key])
        for body in summary.callees:
            if body.symbol not in seen:
                seen.add(body.symbol)
                functions.append(body)


def _summarize_calls(view: ProgramView, function: Function, every_callee: bool, is_entry_point: bool) -> CallSummary:
    """The summary includes overrides and implicit calls: an import that only execution finds makes it start again."""
    types, callee = view.types, view.program.callees.get(function.symbol)
    is_executed = view.has_tracked_use(function) or bool(
        is_entry_point and callee and may_yield_storage(types, callee, function.result_type)
    )
    special_members = dict.fromkeys(_iter_implicit_callees(view, function))
    imports, own_virtual_calls = set(iter_missing_definitions(view, special_members, required=False)), set[Import]()
    for call in _iter_project_calls(view, function):
        is_missing = _is_defined_elsewhere(view, call.callee or "")
        if not (is_missing or call.virtual):
            continue
        if imported := _find_call_import(view, function, call, every_callee, is_executed):
            imports.update([imported] if is_missing else ())
            if call.virtual and call.receiver and function.owner and call.receiver.value == _THIS_POINTER:
                own_virtual_calls.add(imported)
            elif call.virtual and call.receiver:
                imports.update(iter_overrider_imports(view, imported, call.receiver.type))
    imports.update(iter_missing_definitions(view, view.list_tracked_globals(function), required=False))
    callees = list(view.iter_bodies((*function.references, *special_members)))
    return CallSummary(frozenset(imports), frozenset(own_virtual_calls), callees)


def _iter_project_calls(view: ProgramView, function: Function) -> Iterator[Call]:
    callees = view.program.callees
    calls = (it for it in list_statements(function) if type(it) is Call)
    return (it for it in calls if (callee := callees.get(it.callee or "")) and not callee.library)


def _iter_implicit_callees(view: ProgramView, function: Function) -> Iterator[Symbol]:
    types = view.types
    owned_types, emplacing_calls = view.find_owned_objects(function)
    for call in emplacing_calls:
        container = call.receiver.type if call.receiver else call.result_type
        if owner := types.get_definition(types.get_element(container)):
            yield from (it.symbol for it in owner.methods if it.role == "constructor")
    for type_id in dict.fromkeys(owned_types):
        yield from _iter_special_members(types, type_id)


def _iter_special_members(types: TypeResolver, type_id: TypeId) -> Iterator[Symbol]:
    """Yield the functions that may run when a `type_id` is constructed or destroyed."""
    for owner in filter(None, map(types.get_definition, types.list_contained_types(type_id))):
        if types.has_pointer(owner.type) or types.has_incomplete_part(owner.type):
            yield from (it.symbol for it in owner.methods if it.role in ("constructor", "destructor"))
            yield from (it.initializer for it in owner.members if it.initializer)


def _find_call_import(
    view: ProgramView, function: Function, call: Call, every_callee: bool, is_executed: bool
) -> Import | None:
    """Return the import for the callee of `call` in `function`, or None if no pointer passes between them."""
    types, symbol, receiver = view.types, call.callee or "", call.receiver.type if call.receiver else None
    callee, operand_types = view.program.callees[symbol], [receiver, *(it.type for it in call.arguments)]
    if not (every_callee or types.has_pointer(call.result_type) or may_exchange_pointers(view, symbol, receiver)):
        return None
    yields_storage = may_yield_storage(types, callee, call.result_type)
    # Execution would require these too, but only after a wasted round.
    passes_owner = view.has_tracked_use(function) and any(map(types.is_tracked_owner, operand_types))
    required = (passes_owner or (is_executed and yields_storage)) and not view.is_unrelated_call(function, call)
    return make_import(view, symbol, required, yields_storage)


def iter_missing_definitions(view: ProgramView, symbols: Iterable[Symbol], required: bool) -> Iterator[Import]:
    return (make_import(view, symbol, required) for symbol in symbols if _is_defined_elsewhere(view, symbol))


def make_import(view: ProgramView, symbol: Symbol, required: bool, yields_storage: bool = False) -> Import:
    if (callee := view.program.callees.get(symbol)) is None:
        return Import(symbol, view.program.globals[symbol].variable.name, required)
    forwards_pointers = required or yields_storage or any(_may_lend(view.types, it) for it in callee.parameters)
    is_member = callee.kind != "function" or get_usr(symbol).endswith(_STATIC_METHOD_SUFFIX)
    # The text index has one name for all operators of a class.
    name = "::".join(re.sub(r"(?<=\boperator)\b.*", "", callee.name).split("::")[-2 if is_member else -1 :])
    return Import(symbol, name, required, forwards_pointers=forwards_pointers)


def _may_lend(types: TypeResolver, parameter: TypeId) -> bool:
    """Return True if a callee can take a pointer to its caller's data, other than a string's, from `parameter`."""
    parts = types.list_contained_types(types.get_element(parameter)) if types.is_pointer(parameter) else ()
    buffers = (it for it in parts if (model := types.get_model(it)) and not model.short)
    return types.has_raw_data_pointer(parameter) or any(types[types.get_element(it)].kind == "number" for it in buffers)


def iter_overrider_imports(
    view: ProgramView, method: Import, class_type: TypeId | None, is_exact: bool = False
) -> Iterator[Import]:
    """Yield the imports of the overriders of `method` in a `class_type` and, unless `is_exact`, its subclasses."""
    types, callees, name = view.types, view.program.callees, method.name.rpartition("::")[2]
    owners = filter(None, map(types.get_definition, types.get_class_hierarchy(class_type)))
    symbols = (it.symbol for owner in owners for it in owner.methods if it.definition != "pure")
    declared = [it for it in symbols if it in callees and callees[it].name.endswith(f"::{name}")]
    for imported in iter_missing_definitions(view, declared, method.required):
        yield replace(imported, forwards_pointers=method.forwards_pointers)
    if is_exact and declared:  # the lifecycle of an abstract class stands for that of a subclass
        return
    if (owner := types.get_definition(class_type)) is None or types[class_type].arguments:
        yield replace(method, base_file=get_declaring_file(method.symbol))
    else:
        yield replace(method, name=f"{owner.name.rpartition('::')[2]}::{name}", base_file=owner.loc.file)


def _is_defined_elsewhere(view: ProgramView, symbol: Symbol) -> bool:
    """Return True if `symbol` is a function or global of the project that no linked unit defines."""
    if callee := view.program.callees.get(symbol):
        if callee.library or view.find_function(symbol):
            return False
        return all(it.unless_defined or it.pattern is not None for it in view.get_overloads(callee.name))
    return symbol in view.program.globals and not view.program.globals[symbol].initializer
