"""Remembers the results of queries and pure predicates, so that two tests of one call select the same branch."""

from collections.abc import Sequence

from ortlint.analysis.domain import arithmetic, heap
from ortlint.analysis.domain.values import QUERIES, SIZE, TEXT, AbstractValue, Address, Ref, StringKey, Term
from ortlint.analysis.execution.call_site import CallSite, Slot
from ortlint.analysis.execution.destruction import get_pointer_cell
from ortlint.analysis.execution.value_keys import is_plain_range, list_argument_keys
from ortlint.analysis.program.types import TypeResolver
from ortlint.ir.code import If, TypeId
from ortlint.ir.unit import Function
from ortlint.ir.walk import list_statements


def get_result_address(site: CallSite, source: Address | None, content_keys: Sequence[AbstractValue]) -> Address:
    """Return the ghost field of `source`, or of the library, that holds the result of `site` for its arguments."""
    return heap.extend_address(
        source or (site.context.objects.library, ()),
        QUERIES,
        StringKey(site.callee.name),
        *content_keys,
        *map(site.get_argument_key, range(len(site.arguments))),
    )


def load_result(site: CallSite, address: Address) -> None:
    """Copy the value at `address` to the result of `site`."""
    context, result = site.context, site.result
    assert result.address
    if context.types.is_pointer(result.type):
        value = heap.load_pointer(context, address, result.type)
    else:
        value = heap.load_scalar(context, address)
        heap.write_value(context, address, value)  # only a stored symbol is replaced by every later havoc
    heap.write_value(context, result.address, value)


def find_predicate_address(site: CallSite, function: Function) -> Address | None:
    """Return the address of the result of `function`, if that is a `bool` that depends only on its inputs."""
    context, receiver = site.context, site.receiver and site.receiver.value
    if context.types[site.result.type].name != "bool" or not site.result.address:
        return None
    has_input = site.callee.const and type(receiver) is Ref if site.receiver else site.arguments
    if not (has_input and all(_is_key_type(context.types, it.type) for it in site.arguments)):
        return None
    if not context.view.is_pure(function):
        return None
    keys = list_argument_keys(site)
    if type(receiver) is Ref:
        keys += _list_member_values(site, function, receiver)
    source = (receiver.obj, receiver.path) if type(receiver) is Ref else None
    return None if None in keys else get_result_address(site, source, keys)


def should_reuse_result(site: CallSite, function: Function) -> bool:
    """Return True if the path has tested the result of the predicate `function`, or knows nothing of its inputs.

    The result of an inlined call would be lost in the join of its branches.
    """
    address = find_predicate_address(site, function)
    if address is None or not any(type(it) is If for it in list_statements(function)):
        return False
    conditions = site.context.state.path_condition
    if arithmetic.decide_condition(conditions, heap.load_scalar(site.context, address)) is not None:
        return True
    tested = {operand for it in conditions if type(it) is Term for operand in (it.left, it.right)}
    keys = address[1][address[1].index(QUERIES) + 2 :]
    return not any(type(key) in (int, str, StringKey) or key in conditions or key in tested for key in keys)


def _is_key_type(types: TypeResolver, type_id: TypeId | None) -> bool:
    model = types.get_model(type_id)
    return model.short or is_plain_range(types, type_id) if model else types[type_id].kind == "number"


def _list_member_values(site: CallSite, function: Function, receiver: Ref) -> list[AbstractValue]:
    """Return the values of the members of `receiver` that `function` and its callees name, or None for each unknown."""
    context = site.context
    names = context.view.get_transitive_accessed_names(function)
    values: list[AbstractValue] = []
    for field in context.types.get_fields(function.owner):
        if field.name in names:
            address = receiver.obj, (*receiver.path, field.name)
            if context.types[field.type].kind == "number":
                values.append(heap.load_scalar(context, address))
            elif (model := context.types.get_model(field.type)) and model.short:
                values += list_content_keys(site, Slot(address, field.type))
            else:
                values.append(None)  # a change to its contents would not be noticed
    return values


def list_content_keys(site: CallSite, source: Slot) -> list[AbstractValue]:
    """Return the values that an assignment to `source` changes."""
    context, model = site.context, site.context.types.get_model(source.type)
    if not (model and source.address):
        return []
    if model.layout == "single" or model.holds == "points":
        pointer = heap.load_pointer(context, get_pointer_cell(context, source.address, source.type), source.type)
        return [pointer[:2] if type(pointer) is Ref else StringKey(pointer) if type(pointer) is str else None]
    fields = (SIZE, 0) if model.holds == "inline" else (TEXT if model.short else SIZE,)
    return [heap.load_scalar(context, heap.extend_address(source.address, it)) for it in fields]
