"""Evaluates the lazy views of a range library, whose type models have an `adaptor`."""

from collections.abc import Iterator
from contextlib import contextmanager

from ortlint.analysis import limits
from ortlint.analysis.domain import heap
from ortlint.analysis.domain.addresses import get_type_at
from ortlint.analysis.domain.values import AbstractValue, Actual, Derived, Obj, Ref
from ortlint.analysis.execution.call_site import CallSite, Slot, make_reference_argument
from ortlint.analysis.execution.destruction import destroy_variables, havoc_memory
from ortlint.analysis.execution.obligations import drop_reachable_obligations
from ortlint.ir.code import TypeId
from ortlint.models.effects import Operand


def get_adaptor(site: CallSite, type_id: TypeId | None) -> str:
    model = site.context.types.get_model(type_id)
    return model.adaptor if model else ""


def _list_operands(site: CallSite, view: Slot) -> list[Slot]:
    """Return the underlying ranges and function objects of `view`, or nothing if they are unknown."""
    types = site.context.types
    if view.address is None:
        return []
    if get_adaptor(site, view.type) != "reference":
        return [Slot(heap.extend_address(view.address, it.name), it.type) for it in types.get_fields(view.type)]
    target = site.load_content(view)
    if type(target) is not Ref or target.invalidation:
        return []
    return [
        Slot((target.obj, target.path), get_type_at(types, (target.obj, target.path)) or types.get_element(view.type))
    ]


def _load_storage(site: CallSite, container: Slot) -> Ref | None:
    types = site.context.types
    if not (types.get_model(container.type) or types[container.type].kind in ("array", "pointer")):
        return None
    storage = site.load_content(container)
    return storage if type(storage) is Ref else None


def list_keys(site: CallSite, source: Slot) -> list[AbstractValue]:
    """Return the indices of the elements of the container or view `source` that the analysis visits."""
    if get_adaptor(site, source.type):
        operands = _list_operands(site, source)
        return list_keys(site, operands[0]) if operands else [0]
    storage, size = _load_storage(site, source), site.get_size(source)
    is_whole = storage and not storage.invalidation and storage.path[-1:] == (0,)
    known = heap.get_element_keys(site.context, heap.get_extent(storage)) if storage and is_whole else []
    if type(size) is not int:
        return known or [*range(limits.DEFAULT_UNROLL_COUNT)]
    first_keys = range(min(size, limits.DEFAULT_UNROLL_COUNT))
    return list(dict.fromkeys([*first_keys, *(key for key in known if type(key) is not int or key < size)]))


def get_size(site: CallSite, source: Slot) -> AbstractValue:
    """Return the number of elements in the container or view `source`."""
    adaptor = get_adaptor(site, source.type)
    if not adaptor:
        return site.get_size(source)
    operands = [] if adaptor in ("subset", "zip", "join") else _list_operands(site, source)
    return get_size(site, operands[0]) if operands else site.get_size(Slot(None))


def list_elements(site: CallSite, operand: Operand, temporaries: list[Obj]) -> list[Slot]:
    """Like `CallSite.get_slots` for an `operand` that ends in `[*]`, but also for a view."""
    source = site.get_slot(operand._replace(steps=operand.steps[:-1]))
    if not get_adaptor(site, source.type):
        return site.get_slots(operand)
    elements = [evaluate_element(site, source, key, temporaries) for key in list_keys(site, source)]
    return [Slot(heap.resolve_pointer(site.context, it.value), it.type) for it in elements if it]


@contextmanager
def borrow_element(site: CallSite, source: Slot, key: AbstractValue) -> Iterator[Actual | None]:
    """Yield element `key` of `source`, or None if it is unknown, and then destroy the values computed for it."""
    temporaries: list[Obj] = []
    yield evaluate_element(site, source, key, temporaries)
    destroy_variables(site.context, reversed(temporaries))


def evaluate_element(site: CallSite, source: Slot, key: AbstractValue, temporaries: list[Obj]) -> Actual | None:
    """Return element `key` of `source`, or None if it is unknown. Add the values computed for it to `temporaries`."""
    context, adaptor = site.context, get_adaptor(site, source.type)
    if not adaptor:
        if (storage := _load_storage(site, source)) is None:
            return None
        pointer = heap.offset_pointer(storage, key)
        return Actual(pointer, context.types.get_element(source.type), "lvalue", context.statement.loc)
    if not (operands := _list_operands(site, source)):
        return None
    if adaptor == "zip":
        return _make_tuple([evaluate_element(site, it, key, temporaries) for it in operands], site, temporaries)
    if adaptor == "subset" and source.address:
        drop_reachable_obligations(context, source.address)  # any of the elements may be released through the view
        key = Derived(context.statement.unknown, key)
    element = evaluate_element(site, operands[0], key, temporaries)
    if adaptor == "transform":
        return _call_transform(site, operands[1], element, temporaries)
    if element is None or type(pointer := element.value) is not Ref or pointer.invalidation:
        return element
    slot = Slot((pointer.obj, pointer.path), element.type)
    match adaptor:
        case "move":
            return element._replace(mode="rvalue")
        case "enumerate":
            return _make_tuple([None, element], site, temporaries)
        case "join":
            return evaluate_element(site, slot, 0, temporaries)
        case "member":
            index_arguments = context.types[source.type].constants
            fields = context.types.get_fields(element.type)[index_arguments[0] :] if index_arguments else ()
            if not fields or context.types[fields[0].type].kind == "reference":
                return None
            return element._replace(value=pointer._replace(path=(*pointer.path, fields[0].name)), type=fields[0].type)
    return element


def _make_tuple(elements: list[Actual | None], site: CallSite, temporaries: list[Obj]) -> Actual | None:
    """Return a tuple of references to `elements`. A computed element, which it would hold by value, makes it None."""
    if any(it and it.mode == "rvalue" for it in elements):
        return None
    temporaries.append(references := Obj(variable=True))
    for index, element in enumerate(elements):
        if element:
            heap.write_value(site.context, (references, (str(index),)), element.value)
    return make_reference_argument(site.context, (references, ()), None, move=True)


def _call_transform(site: CallSite, function: Slot, element: Actual | None, temporaries: list[Obj]) -> Actual | None:
    context, types = site.context, site.context.types
    callable_value = site.load_content(function)
    method = types.find_method(function.type, "call")
    body = context.view.find_function(method.symbol if method else getattr(callable_value, "callee", None))
    if not (body and element and element.type):
        for target in (element and element.value, callable_value):
            if type(target) is Ref and not target.invalidation:
                havoc_memory(context, heap.get_extent(target))
        return None
    result = Obj(body.result_type, variable=True)
    context.interpreter.call_value(context, callable_value, [element], (result, ()))
    temporaries.append(result)
    if types[body.result_type].kind != "reference":
        return make_reference_argument(context, (result, ()), body.result_type, move=True)
    referent = heap.load_pointer(context, (result, ()))
    return Actual(referent, types.remove_reference(body.result_type), "lvalue", context.statement.loc)


def is_computed(site: CallSite, type_id: TypeId | None) -> bool:
    """Return True if the elements of the view `type_id` are not those of an underlying container."""
    adaptor = get_adaptor(site, type_id)
    return adaptor in ("transform", "zip", "enumerate") or (
        bool(adaptor) and is_computed(site, site.context.types.get_element(type_id))
    )
