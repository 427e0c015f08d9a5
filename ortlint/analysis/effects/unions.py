"""Handlers for the model effects on a type whose layout is `union`, such as `std::variant` and `std::any`.

The active alternative is kept in an owned block of its type, and its index in the `SIZE` ghost field.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ortlint.analysis.domain import arithmetic, heap
from ortlint.analysis.domain.addresses import get_type_at
from ortlint.analysis.domain.naming import make_party_at
from ortlint.analysis.domain.values import SIZE, AbstractValue, Actual, Address, Ref, get_part
from ortlint.analysis.execution.call_site import CallSite, Slot, make_reference_argument
from ortlint.analysis.execution.construction import assign_value, construct_value, escape_arguments
from ortlint.analysis.execution.context import AnalysisContext, PathTerminated
from ortlint.analysis.execution.destruction import make_invalidation, release_wrapper
from ortlint.ir.code import TypeId
from ortlint.ir.unit import Function
from ortlint.models.effects import Effect


def _select_alternative(site: CallSite, union: Slot, effect: Effect, arguments: Sequence[Actual]) -> TypeId | None:
    """Return the type that a store constructs: the one that `effect.using` names, or the one that fits `arguments`."""
    types = site.context.types
    alternatives = types[union.type].arguments
    if effect.using:
        tag = types[site.get_slot(effect.using).type]
        return tag.arguments[0] if tag.arguments else alternatives[tag.constants[0]] if tag.constants else None
    if not arguments:
        return next(iter(alternatives), None)
    given = arguments[0].type
    if not alternatives:
        return given if types[given].kind in ("record", "pointer", "number") else None
    candidates = [it for it in alternatives if it in types.get_class_hierarchy(given)]
    candidates = candidates or [it for it in alternatives if types[it].kind == types[given].kind != "record"]
    return candidates[0] if len(candidates) == 1 else None


def apply_store(site: CallSite, effect: Effect) -> None:
    """Replace the active alternative of the subject with one that is constructed from `effect.object`."""
    assert effect.object
    context, union, arguments = site.context, site.get_slot(effect.subject), site.get_actuals(effect.object)
    if union.address is None:
        escape_arguments(context, arguments, changed=False)
        return
    alternatives, type_id = context.types[union.type].arguments, _select_alternative(site, union, effect, arguments)
    active = heap.peek_value(context, union.address)
    if type_id and type(active) is Ref and active.obj.type == type_id and len(arguments) == 1 and not effect.using:
        assign_value(context, (active.obj, active.path), type_id, arguments[0])
        return
    content: AbstractValue = context.statement.unknown
    if type_id:
        content = Ref(heap.allocate_object(context, type_id, None, ""), (0,), "owns")
        construct_value(context, (content.obj, (0,)), type_id, arguments)
    else:
        escape_arguments(context, arguments, changed=False)
    invalidation = make_invalidation(context, "replace", make_party_at(context, union.address), site.name)
    release_wrapper(context, union.address, union.type, invalidation, content)
    index = alternatives.index(type_id) if alternatives.count(type_id or "") == 1 else context.statement.unknown
    heap.write_value(context, heap.extend_address(union.address, SIZE), index if alternatives else 1)


def _get_alternative(site: CallSite, union: Slot, type_id: TypeId | None) -> Ref | None:
    """Return a pointer to the alternative `type_id` of `union`, or None if another is known to be active."""
    context, content = site.context, site.load_content(union)
    if type(content) is Ref and content.obj.type:
        return content.make_raw_pointer() if content.obj.type == type_id else None
    # Any alternative may be active, so each gets its own block when it is first accessed.
    holder = heap.resolve_pointer(context, content)[0]
    cell = holder, (get_part(f"alternative {type_id}"),)
    if type(alternative := heap.peek_value(context, cell)) is not Ref:
        obj = heap.allocate_object(context, type_id, None, "")
        obj.parent, obj.parent_ownership, obj.escaped, obj.nullable = union.address, "owns", holder.escaped, True
        heap.write_value(context, cell, alternative := Ref(obj, (0,), "owns"))
    return alternative.make_raw_pointer()


def apply_select(site: CallSite, effect: Effect) -> None:
    """Access the alternative of `effect.object` that the subject's type names.

    If another is active, the result is null for a dereferenced operand, and the call throws for any other.
    """
    assert effect.object
    context, result, union = site.context, site.get_slot(effect.subject), site.get_slot(effect.object)
    if not (result.address and union.address):
        return
    is_pointer = effect.object.dereferenced or context.types[result.type].kind == "reference"
    type_id = context.types.get_element(result.type) if is_pointer else result.type
    pointer = _get_alternative(site, union, type_id)
    if pointer is None and not effect.object.dereferenced:
        raise PathTerminated(context.state)
    if is_pointer:
        heap.write_value(context, result.address, pointer or 0)
    elif pointer:
        move = site.get_actuals(effect.object)[0].mode == "rvalue"
        source = make_reference_argument(context, (pointer.obj, pointer.path), type_id, move)
        construct_value(context, result.address, type_id, [source])


def apply_match(site: CallSite, effect: Effect) -> None:
    """Set the subject to whether the callee's template argument is the active alternative of `effect.object`."""
    assert effect.object
    if (address := site.get_slot(effect.subject).address) and len(site.callee.constants) == 1:
        index = site.get_size(site.get_slot(effect.object))
        heap.write_value(site.context, address, arithmetic.compare_equal(index, site.callee.constants[0]))


def _find_overload(context: AnalysisContext, visitor: Address, argument_type: TypeId | None) -> Function | None:
    """Return the call operator of `visitor`, or of one of its bases, whose only parameter is an `argument_type`."""
    types = context.types
    for definition in filter(None, map(types.get_definition, types.get_class_hierarchy(get_type_at(types, visitor)))):
        for method in definition.methods:
            callee = context.view.program.callees.get(method.symbol) if method.role == "call" else None
            if callee and [*map(types.remove_reference, callee.parameters)] == [argument_type]:
                return context.view.find_function(method.symbol)
    return None


def _visit_alternative(site: CallSite, effect: Effect, type_id: TypeId | None) -> None:
    assert effect.object
    context, visitor = site.context, site.load_value(effect.subject)
    pointer = _get_alternative(site, site.get_slot(effect.object), type_id)
    argument = site.get_actuals(effect.object)[0]._replace(value=pointer, type=type_id)
    this = heap.resolve_pointer(context, visitor)
    body = _find_overload(context, this, type_id)
    if not (body and context.interpreter.invoke_function(context, body, this, [argument], site.result.address)):
        escape_arguments(context, [argument, *site.get_actuals(effect.subject)])


def apply_dispatch(site: CallSite, effect: Effect) -> None:
    """Call the subject with the active alternative of `effect.object`. If that is unknown, fork a path for each."""
    assert effect.object
    context, union = site.context, site.get_slot(effect.object)
    content, outcomes = site.load_content(union), context.flow.outcomes
    if type(content) is Ref and content.obj.type:
        _visit_alternative(site, effect, content.obj.type)
        return
    call = site.callee.name, union.address, site.result.address
    if outcomes and outcomes.state is context.state and outcomes.replayed and outcomes.replayed[0] == call:
        context.state.assign_from(outcomes.replayed[1].fork())
        return
    states = []
    for type_id in dict.fromkeys(context.types[union.type].arguments):
        forked = replace(site, context=context.fork())
        with suppress(PathTerminated):
            _visit_alternative(forked, effect, type_id)
            states.append(forked.context.state)
    if not states:
        raise PathTerminated
    if outcomes and outcomes.state is context.state:
        outcomes.alternatives += [(call, state) for state in states[1:]]
    context.state.assign_from(states[0])
