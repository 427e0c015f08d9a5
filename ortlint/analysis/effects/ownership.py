"""Handlers for the model effects that create, borrow, share and free objects."""

import dataclasses

from ortlint.analysis.domain import arithmetic, heap
from ortlint.analysis.domain.naming import get_name, make_party_at
from ortlint.analysis.domain.values import (
    CONSTRUCTED,
    DELETER,
    INHERITED,
    OBLIGATION,
    AbstractValue,
    Address,
    BorrowKey,
    Fresh,
    FunctionValue,
    Loan,
    Obj,
    OwnershipKind,
    Part,
    Ref,
    ReleaseObligation,
)
from ortlint.analysis.effects import allocators
from ortlint.analysis.execution import construction, obligations
from ortlint.analysis.execution.call_site import CallSite, Slot
from ortlint.analysis.execution.context import AnalysisContext, PathTerminated
from ortlint.analysis.execution.copy_move import transfer_value
from ortlint.analysis.execution.destruction import (
    free_pointer,
    get_pointer_cell,
    havoc_memory,
    inherit_declared_deleter,
    make_free_invalidation,
    make_invalidation,
    release_wrapper,
    store_value,
)
from ortlint.analysis.execution.evaluate import assume_condition, convert_to_scalar
from ortlint.models.effects import Effect, Operand
from ortlint.ownership import StepKind

_USE = frozenset({"use"})


def _get_ownership(site: CallSite, slot: Slot) -> OwnershipKind:
    if model := site.context.types.get_model(slot.type):
        return "points" if model.holds == "inline" else model.holds
    key = slot.address[1][-1] if slot.address and slot.address[1] else None
    kind = site.context.view.models.objects.get(key.name) if type(key) is Part else None
    return kind.part if kind and kind.part else "points"


def _write_slot(site: CallSite, slot: Slot, abstract_value: AbstractValue) -> None:
    context = site.context
    if slot.address is None:
        return
    cell = get_pointer_cell(context, slot.address, slot.type)
    old = heap.peek_value(context, cell)
    if site.callee.kind == "constructor" and type(old) is Ref and old.invalidation:
        heap.write_value(context, cell, abstract_value)  # placement new, after an explicit destructor
    elif context.types.get_model(slot.type) and type(old) is Ref:
        release_wrapper(
            context,
            slot.address,
            slot.type,
            make_invalidation(context, "replace", make_party_at(context, slot.address), site.name),
            abstract_value,
        )
    else:
        store_value(context, cell, abstract_value)


def _store_new_object(site: CallSite, slot: Slot, obj: Obj) -> None:
    ownership = _get_ownership(site, slot)
    if slot.address is None:
        return
    if ownership == "points" and obj.origin:
        obligations.add_obligation(site.context, obj, obj.origin)
    _write_slot(site, slot, Ref(obj, (0,), ownership))


def apply_create(site: CallSite, effect: Effect) -> None:
    _create_object(site, effect, site.get_slot(effect.subject), effect.using)


def _create_object(site: CallSite, effect: Effect, slot: Slot, count: Operand | None = None) -> None:
    context, kind = site.context, site.context.view.models.objects[effect.kind]
    obj = heap.allocate_object(
        context, None, None if kind.part else context.make_step("acquire", detail=site.name), kind.release, kind
    )
    if kind.part:
        obj.parent, obj.parent_ownership = slot.address, kind.part
    obj.nullable = effect.nullable
    if count:
        obj.count = site.load_value(count)
    allocators.assume_allocator_is_non_null(site, effect)
    if callback := allocators.find_callback(site, effect):
        obj.inner_family = allocators.find_deallocator(context, callback)
    _store_new_object(site, slot, obj)
    if callback and not obj.inner_family:
        heap.write_value(context, (obj, OBLIGATION), ReleaseObligation(None))  # the allocator may own the storage


def apply_fill(site: CallSite, effect: Effect) -> None:
    """Create an object in each null slot of `effect.subject`. A non-null slot is written in place, which is a use."""
    for slot in site.get_slots(effect.subject, effect.using):
        value = site.load_content(slot)
        unset = type(value) is Ref and value.obj.parent == slot.address and slot.address and not value.obj.escaped
        # A container records that its elements are null. Otherwise they may be copies of preallocated outputs.
        is_in_container = slot.address is not None and slot.address[0].deallocator == heap.CONTAINER_DEALLOCATOR
        if convert_to_scalar(value) == 0 or (unset and not is_in_container and _get_ownership(site, slot) == "points"):
            _create_object(site, effect, slot)
        else:
            _read_slot(site, slot, _USE)


def apply_allocate(site: CallSite, effect: Effect) -> None:
    slot = site.get_slot(effect.subject)
    origin = site.context.make_step("allocate", detail=site.name)
    types = site.context.types
    obj = heap.allocate_object(site.context, types.get_element(slot.type), origin, effect.deallocator)
    if types.get_model(slot.type):
        obj.is_array = any(types[argument].kind == "array" for argument in types[slot.type].arguments[:1])
    _store_new_object(site, slot, obj)


def _take_pointer(site: CallSite, effect: Effect, kind: StepKind) -> AbstractValue:
    """Return a raw pointer to the target of `effect.object`, with a step of `kind` added to its history."""
    assert effect.object
    context, value = site.context, site.load_value(effect.object)
    if type(value) is not Ref:
        return value
    if value.ownership == "points" and value.history and kind == "point" and not effect.object.steps:
        return value
    owner_address = site.get_slot(effect.object._replace(steps=(), address=False)).address
    ref = value.make_raw_pointer().add_step(
        context.make_step(kind, get_name(context, owner_address) if owner_address else "", site.name)
    )
    return ref._replace(loan=None) if kind == "point" and ref.loan and not ref.loan.role else ref


def apply_point(site: CallSite, effect: Effect) -> None:
    slot = site.get_slot(effect.subject)
    if slot.address:
        pointer = _take_pointer(site, effect, "point")
        if effect.nullable and type(pointer) is Ref:
            pointer.obj.nullable = True
        heap.write_value(site.context, get_pointer_cell(site.context, slot.address, slot.type), pointer)


def apply_borrow(site: CallSite, effect: Effect) -> None:
    slot, value = site.get_slot(effect.subject), _take_pointer(site, effect, "borrow")
    if type(value) is Ref:
        value = value._replace(loan=Loan(effect.role, effect.need or _USE, effect.latent))
        if effect.role == "buffer" and "use" in (effect.need or _USE) and not value.obj.first_borrow:
            value.obj.first_borrow = value.history[-1]
        construction.register_counted_object(site.context, value)
    _write_slot(site, slot, value)


def apply_share(site: CallSite, effect: Effect) -> None:
    slot, value = site.get_slot(effect.subject), site.load_value(effect.object)
    if slot.address and effect.subject.steps[-1:] and effect.subject.steps[-1][1].startswith("arg"):
        heap.havoc_may_alias_elements(site.context, slot.address)
    if type(value) is Ref and value.ownership == "owns" and site.context.types.is_view(slot.type):
        value = value.make_raw_pointer()  # uniquely owned storage has no count to share
    _write_slot(
        site, slot, value.add_step(site.context.make_step("store", detail=site.name)) if type(value) is Ref else value
    )


def apply_adopt(site: CallSite, effect: Effect) -> None:
    context, slot, value = site.context, site.get_slot(effect.subject), site.load_value(effect.object)
    ownership = _get_ownership(site, slot)
    if (callback := allocators.find_callback(site, effect)) and not allocators.frees_argument(context, callback):
        # The deleter may free an owner of the buffer, or nothing.
        if type(value) is Ref and not value.invalidation:
            obligations.mark_escaped(context, value)
        if callback.function:
            apply_borrow(site, effect._replace(role="buffer"))
        return
    if type(value) is Ref and ownership != "points":
        if value.ownership == "points" and not value.invalidation:
            obligations.discharge_obligation(context, value.obj)
        value = (
            value.make_raw_pointer()
            .add_step(context.make_step("adopt", detail=site.name))
            ._replace(ownership=ownership, loan=None)
        )
        if (
            site.tracked
            and not value.invalidation
            and (value.obj.variable or value.obj.deallocator == heap.CONTAINER_DEALLOCATOR)
        ):
            context.checker.on_release(
                context,
                value,
                make_invalidation(context, "free", make_party_at(context, (value.obj, ())), site.name),
                "unowned",
                by_library=True,
            )
            value = 0
    _write_slot(site, slot, value.make_raw_pointer() if type(value) is Ref and ownership == "points" else value)
    if effect.using and slot.address:
        _store_deleter(site, slot.address, effect)


def _store_deleter(site: CallSite, address: Address, effect: Effect) -> None:
    assert effect.using
    context = site.context
    for argument in site.get_actuals(effect.using):
        model = context.types.get_model(argument.type)
        if model and model.object:
            return
        deleter: AbstractValue
        if model:
            deleter = None
        elif argument.mode == "value" or not context.types.is_object(argument.type):
            deleter = construction.load_argument_value(context, argument)
            if context.types[argument.type].kind == "function":
                deleter = argument.value
        else:
            deleter = Ref(heap.allocate_object(context, argument.type, None, ""), (0,), "shares")
            construction.construct_value(context, (deleter.obj, (0,)), argument.type, [argument])
        known = type(deleter) is FunctionValue or type(deleter) is Ref
        heap.write_value(context, heap.extend_address(address, DELETER), deleter if known else FunctionValue(""))


def apply_take(site: CallSite, effect: Effect) -> None:
    """Move a wrapper's handle to another wrapper, or to a raw pointer that then requires an explicit release."""
    assert effect.object
    context, slot, source = site.context, site.get_slot(effect.subject), site.get_slot(effect.object)
    if not (slot.address and source.address):
        return
    if _get_ownership(site, slot) != "points":
        moving = site.get_actuals(effect.object)[0].mode == "rvalue"
        transfer_value(context, slot.address, source.address, source.type, moving)
        if type(value := heap.peek_value(context, slot.address)) is Ref:
            heap.write_value(context, slot.address, value._replace(ownership=_get_ownership(site, slot)))
            inherit_declared_deleter(context, slot.address, source.type)
        return
    value = site.load_content(source)
    heap.write_value(context, source.address, 0)
    if type(value) is Ref and value.ownership == "owns":
        step = context.make_step("disown", get_name(context, source.address), site.name)
        is_owned_elsewhere = (value.obj.parent and value.obj.parent_ownership == "points") or any(
            ref.ownership != "points" for _, ref in heap.iter_references(context, value.obj)
        )
        if not (is_owned_elsewhere or value.invalidation or heap.get_obligation(context, value.obj)):
            obligations.add_obligation(context, value.obj, step)
        value = value.make_raw_pointer().add_step(step)
    heap.write_value(context, slot.address, value)


def apply_inherit(site: CallSite, effect: Effect) -> None:
    """Copy to `effect.subject` the long-lived borrows reachable from `effect.object`."""
    assert effect.object
    context, found = site.context, []
    inherited_needs = {"use", "destroy", "heirs"} if effect.need else {"use", "destroy"}
    for source in site.get_slots(effect.object):
        if type(value := site.load_content(source)) is Ref and not value.invalidation:
            for _, cell in heap.iter_reachable_cells(
                context, heap.get_extent(value), lambda ref: bool(ref.loan) or ref.ownership != "points"
            ):
                if (
                    type(cell) is Ref
                    and cell.loan
                    and cell.loan.need & inherited_needs
                    and effect.role in ("", cell.loan.role)
                ):
                    found.append(cell._replace(loan=cell.loan._replace(need=effect.need or cell.loan.need)))
    if found and type(recipient := site.load_value(effect.subject)) is Ref:
        for ref in found:
            heap.write_value(context, (recipient.obj, (INHERITED, BorrowKey(ref.history), ref.obj)), ref)


def apply_join(site: CallSite, effect: Effect) -> None:
    assert effect.object
    registry = site.get_slot(effect.object).address
    assert registry
    share = construction.acquire_counted_reference(site.context, registry, effect.object.steps[-1][1])
    _write_slot(site, site.get_slot(effect.subject), share)


def apply_free(site: CallSite, effect: Effect) -> None:
    if type(value := site.load_value(effect.subject)) is Ref:
        deallocator = effect.deallocator or site.name
        if not value.obj.kind and (callback := allocators.find_callback(site, effect)):
            if not allocators.frees_argument(site.context, callback):
                obligations.mark_escaped(site.context, value)
                return
            deallocator = ""
        declared = next(iter(site.callee.parameters[effect.subject.number :]), None)
        kind = site.context.types.get_object_kind(declared or site.get_slot(effect.subject).type)
        if kind and not effect.deallocator:
            deallocator, value.obj.kind = kind.release, value.obj.kind or kind
        free_pointer(
            site.context,
            value.make_raw_pointer(),
            deallocator,
            make_free_invalidation(site.context, value, site.name),
            site.tracked,
        )


def apply_reset(site: CallSite, effect: Effect) -> None:
    slot = site.get_slot(effect.subject)
    model = site.context.types.get_model(slot.type)
    _write_slot(site, slot, Fresh() if model and not model.nullable else 0)


def _is_same_storage(left: AbstractValue, right: AbstractValue) -> bool:
    return type(left) is Ref and type(right) is Ref and left.obj is right.obj


def apply_rewrite(site: CallSite, effect: Effect) -> None:
    """Havoc the output `effect.subject`, unless it has the same storage as the input `effect.object`."""
    slot, source = site.get_slot(effect.subject), site.load_value(effect.object)
    current = site.load_content(slot)
    if slot.address and not _is_same_storage(current, source):
        havoc_memory(site.context, slot.address)


def _read_slot(site: CallSite, slot: Slot, needs: frozenset[str]) -> None:
    context, types = site.context, site.context.types
    model = types.get_model(slot.type)
    if slot.address and model and model.layout in ("sequence", "nodes") and model.holds != "points":
        block = site.load_content(slot)
        if type(block) is Ref and not block.invalidation and not types.is_pointer_free(slot.type):
            for key in heap.get_element_keys(context, heap.get_extent(block)):
                _read_slot(
                    site,
                    Slot(heap.resolve_pointer(context, heap.offset_pointer(block, key)), types.get_element(slot.type)),
                    needs,
                )
    value = site.load_content(slot)
    context.checker.on_use(context, value, site.name, site.tracked, slot.address)
    if type(value) is Ref:
        context.checker.on_read(site, slot, value, needs)


def apply_read(site: CallSite, effect: Effect) -> None:
    for slot in site.get_slots(effect.subject, effect.using):
        _read_slot(site, slot, effect.need or _USE)


def apply_forget(site: CallSite, effect: Effect) -> None:
    if effect.subject.root == "args":
        construction.escape_arguments(site.context, site.get_actuals(effect.subject))
    for slot in site.get_slots(effect.subject):
        if slot.address:
            pointer = heap.peek_value(site.context, slot.address)
            if type(pointer) is Ref and pointer.ownership == "points" and pointer.obj.kind and not pointer.invalidation:
                obligations.mark_escaped(site.context, pointer)
            havoc_memory(site.context, slot.address)
        elif type(slot.value) is Ref and not slot.value.invalidation:
            obligations.mark_escaped(site.context, slot.value)


def _contains_raw_handle(context: AnalysisContext, container: Slot) -> bool:
    """Return True if this path has stored a live raw handle as an element of `container`."""
    block = heap.peek_value(context, container.address) if container.address else None
    if type(block) is not Ref or block.invalidation or block.obj.deallocator != heap.CONTAINER_DEALLOCATOR:
        return False
    return any(
        len(path) == 1
        and type(cell) is Ref
        and cell.ownership == "points"
        and cell.obj.tracked
        and not cell.invalidation
        for path, cell in context.state.get_written_cells(block.obj).items()
    )


def apply_hold(site: CallSite, effect: Effect, is_negated: bool = False) -> None:
    assert effect.object
    source = site.get_slot(effect.object)
    model = site.context.types.get_model(source.type)
    present = (
        site.get_size(source) if model and model.layout != "single" else convert_to_scalar(site.load_content(source))
    )
    if type(present) is not int and _contains_raw_handle(site.context, source):
        present = 1  # a loop that appends makes the size unknown
    if address := site.get_slot(effect.subject).address:
        absent = arithmetic.negate_condition(present)
        heap.write_value(site.context, address, absent if is_negated else arithmetic.negate_condition(absent))


def apply_construct(site: CallSite, effect: Effect, is_aggregate: bool = False) -> None:
    assert effect.object
    if (slot := site.get_slot(effect.subject)).address:
        build = construction.construct_aggregate if is_aggregate else construction.construct_value
        build(site.context, slot.address, slot.type, site.get_actuals(effect.object))


def apply_assign(site: CallSite, effect: Effect) -> None:
    assert effect.object
    if (slot := site.get_slot(effect.subject)).address:
        construction.assign_value(site.context, slot.address, slot.type, site.get_actuals(effect.object)[0])


def apply_box(site: CallSite, effect: Effect) -> None:
    """Store a type-erased copy of `effect.object`, as `std::function` does."""
    assert effect.object
    context, argument = site.context, site.get_actuals(effect.object)[0]
    box = heap.allocate_object(context, argument.type, None, "")
    if context.types.is_object(argument.type):
        construction.construct_value(context, (box, (0,)), argument.type, [argument])
    elif (
        value := argument.value
        if type(argument.value) is FunctionValue
        else construction.load_argument_value(context, argument)
    ) == 0:
        return _write_slot(site, site.get_slot(effect.subject), 0)
    else:
        heap.write_value(context, (box, (0,)), value)
    return _write_slot(site, site.get_slot(effect.subject), Ref(box, (0,), "owns"))


def apply_call(site: CallSite, effect: Effect) -> None:
    assert effect.object
    arguments, function = site.get_actuals(effect.object), site.load_value(effect.subject)
    result = heap.resolve_pointer(site.context, site.load_value(effect.using)) if effect.using else site.result.address
    if not site.context.interpreter.call_value(site.context, function, arguments, result):
        construction.escape_arguments(site.context, arguments)
        if type(function) is Ref and not function.invalidation:
            # The closure may free what it captured.
            obligations.drop_reachable_obligations(site.context, heap.get_extent(function))
    # A loop over a list of clean-up actions runs each, also past the unroll limit.
    address = site.get_slot(effect.subject).address
    if site.context.flow.loop_depth and address and (container := heap.get_extent(Ref(*address))) != address:
        obligations.drop_reachable_obligations(site.context, container)


def apply_first_call(site: CallSite, effect: Effect) -> None:
    """Apply `calls`, unless this path has already done so with the flag `effect.using`."""
    assert effect.using
    flag = heap.extend_address(site.get_slot(effect.using).address or (Obj(), ()), CONSTRUCTED)
    if heap.load_scalar(site.context, flag) != 1:
        apply_call(site, effect._replace(using=None))
        heap.write_value(site.context, flag, 1)


def apply_ignore(site: CallSite, effect: Effect) -> None:
    """Do nothing. The effect only exempts `effect.subject` from the use check."""


def apply_throw(site: CallSite, effect: Effect) -> None:
    """Consume a status. The current path continues only if the status is null."""
    context = site.context
    failed = convert_to_scalar(site.load_value(effect.subject))
    truth_value, site.thrown = arithmetic.decide_condition(context.state.path_condition, failed), None
    if truth_value is not False:
        failing_site = dataclasses.replace(site, context=context.fork())
        status = failing_site.load_value(effect.subject)
        assume_condition(failing_site.context, failed, True)
        if type(status) is Ref and status.ownership == "points":
            apply_free(failing_site, effect)
        thrown = site.thrown = failing_site.context.state
        thrown.suppress_leaks, thrown.thrown = True, context.make_step("use", detail=site.name)
    if truth_value:
        raise PathTerminated(site.thrown)
    assume_condition(context, failed, False)
