"""Handlers for the model effects that record which keys a map or set has, and whether an iterator is at its end."""

from ortlint.analysis.domain import arithmetic, heap
from ortlint.analysis.domain.values import (
    FOUND,
    MEMBERSHIP,
    TEXT,
    AbstractValue,
    Address,
    CompositeKey,
    Membership,
    Path,
    Ref,
    StringKey,
)
from ortlint.analysis.effects import outcomes
from ortlint.analysis.execution import heuristics
from ortlint.analysis.execution.call_site import CallSite, Slot
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.execution.obligations import drop_reachable_obligations
from ortlint.analysis.execution.value_keys import list_value_keys
from ortlint.models.effects import Effect, Operand


def _get_key(site: CallSite, operand: Operand) -> AbstractValue:
    """Return the value of the key `operand`, or an unknown one if a change to the key would not be noticed."""
    slot, types = site.get_slot(operand), site.context.types
    if (key := site.find_value_key(slot)) is not None:
        return key
    parts = list_value_keys(site, slot) if types.get_model(slot.type) else [None]
    return site.context.statement.unknown if None in parts else CompositeKey(tuple(parts))


def _are_distinct(left: AbstractValue, right: AbstractValue) -> bool:
    return left != right if type(left) is type(right) is StringKey else bool(arithmetic.compute_difference(left, right))


def apply_key_update(site: CallSite, effect: Effect, is_member: bool) -> None:
    """Record that the key `effect.object` was added to the subject or removed. An absent operand means all keys."""
    assert effect.object
    context, container = site.context, site.get_slot(effect.subject).address
    if container is None:
        return
    table = heap.extend_address(container, *MEMBERSHIP)
    keys = [_get_key(site, effect.object)] if site.arguments else []

    def is_preserved(path: Path) -> bool:
        value = _load_entry(context, (container[0], path))
        if arithmetic.decide_condition(context.state.path_condition, value) == is_member:
            return True
        return bool(keys) and path != table[1] and _are_distinct(path[-1], keys[0])

    heap.havoc_scalars(context, table, is_preserved)
    heap.write_value(context, heap.extend_address(table, *keys), int(is_member))


def _load_membership(site: CallSite, container: Address, key: AbstractValue) -> AbstractValue:
    context, table = site.context, heap.extend_address(container, *MEMBERSHIP)
    if heap.peek_value(context, table) == 0:
        return 0
    entry = heap.extend_address(table, key)
    # Only a stored symbol is replaced by every later havoc.
    heap.write_value(context, entry, heap.load_scalar(context, entry))
    return _load_entry(context, entry)


def _load_entry(context: AnalysisContext, entry: Address) -> AbstractValue:
    value = heap.load_scalar(context, entry)
    return value if type(value) is int else Membership(entry, value)


def apply_lookup(site: CallSite, effect: Effect) -> None:
    """Set the subject to whether `effect.object` has the key `effect.using`, or mark it so if it is an iterator."""
    assert effect.object and effect.using
    result, container = site.get_slot(effect.subject), site.get_slot(effect.object).address
    if result.address and container:
        address = heap.extend_address(result.address, *FOUND if site.context.types.is_object(result.type) else ())
        heap.write_value(site.context, address, _load_membership(site, container, _get_key(site, effect.using)))


def apply_tally(site: CallSite, effect: Effect) -> None:
    """Like `apply_lookup` for a container with duplicate keys. For a known key, the subject's value is positive."""
    assert effect.object and effect.using
    context = site.context
    result, container = site.get_slot(effect.subject).address, site.get_slot(effect.object).address
    if not (result and container):
        return
    is_member = _load_membership(site, container, _get_key(site, effect.using))
    if is_member == 1:
        arithmetic.assume_implied(
            context.state.path_condition, arithmetic.compare_less(0, heap.load_scalar(context, result))
        )
    else:
        heap.write_value(context, result, is_member)


def apply_admission(site: CallSite, effect: Effect) -> None:
    """Set the flag `effect.subject` to whether the map `effect.object` lacks the key `effect.using`.

    If that is unknown, apply `decide`.
    """
    assert effect.object and effect.using
    context, flag = site.context, site.get_slot(effect.subject).address
    container, key = site.get_slot(effect.object).address, _find_exact_key(site, site.get_slot(effect.using))
    is_member = None
    if container and key is not None:
        is_member = arithmetic.decide_condition(context.state.path_condition, _load_membership(site, container, key))
    if flag is None or is_member is None:
        outcomes.apply_decide(site, effect)
        return
    heap.write_value(context, flag, int(not is_member))
    for argument in site.arguments if is_member else ():
        if type(argument.value) is Ref and heuristics.is_inserted_by_earlier_call(context):
            drop_reachable_obligations(context, (argument.value.obj, argument.value.path))


def _find_exact_key(site: CallSite, slot: Slot) -> AbstractValue:
    """Return the key in `slot`, or None if it has a pointer, whose target may have been rewritten."""
    context, key = site.context, site.find_value_key(slot)
    if slot.address and key == (text := heap.extend_address(slot.address, TEXT)):
        heap.write_value(context, text, key)  # a write to a character havocs only a stored text
    return key if type(key) is StringKey or context.types.is_pointer_free(slot.type) else None


def apply_end(site: CallSite, effect: Effect) -> None:
    """Mark the iterator `effect.subject` as the end of its container."""
    slot = site.get_slot(effect.subject)
    if slot.address and site.context.types.is_object(slot.type):
        heap.write_value(site.context, heap.extend_address(slot.address, *FOUND), 0)


def apply_iterator_comparison(site: CallSite, effect: Effect, operator: str) -> None:
    """Compare the iterators `effect.object` and `effect.using`, if one is an end and the other a search's result."""
    assert effect.object and effect.using
    context, result = site.context, site.get_slot(effect.subject).address
    iterators = filter(None, (site.get_slot(it).address for it in (effect.object, effect.using)))
    marks = [heap.extend_address(it, *FOUND) for it in iterators]
    values = [heap.load_scalar(context, it) for it in marks if context.state.has_scalar(it)]
    if result and len(values) == 2 and 0 in values:
        heap.write_value(context, result, arithmetic.apply_operator(operator, *values))
