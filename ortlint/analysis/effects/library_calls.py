"""Applies calls that are not inlined: modelled calls, other library calls and unknown callees."""

from functools import cache

from ortlint.analysis import limits
from ortlint.analysis.domain import heap
from ortlint.analysis.domain.addresses import get_type_at
from ortlint.analysis.domain.annotations import set_annotation
from ortlint.analysis.domain.values import (
    COPIED,
    FIELD_TYPES,
    AbstractValue,
    Actual,
    Address,
    FunctionValue,
    Moved,
    Path,
    Ref,
    Unconstructed,
)
from ortlint.analysis.effects import containers, dimensions, ownership, queries, strings, tasks
from ortlint.analysis.effects.verbs import VERBS
from ortlint.analysis.execution import obligations, query_results, wrappers
from ortlint.analysis.execution.call_site import CallSite
from ortlint.analysis.execution.construction import escape_argument, mark_possibly_retained, retain_counted_objects
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.execution.destruction import get_pointer_cell, havoc_memory
from ortlint.analysis.execution.value_keys import list_argument_keys
from ortlint.analysis.program.verb_traits import VerbTrait
from ortlint.ir.unit import Function
from ortlint.models.effects import Effect, Operand
from ortlint.models.library import CallModel

_RECEIVER = -1


@cache
def _has_verb_with_traits(model: CallModel, traits: VerbTrait) -> bool:
    """Return True if one verb of `model` has all of `traits`."""
    return any(traits in VERBS[effect.verb].traits for effect in model.effects)


@cache
def _get_handled_positions(model: CallModel) -> frozenset[int]:
    """Return the positions of the arguments that the effects of `model` handle. Passing any other argument is a use."""
    handled = set[int]()
    for effect in model.effects:
        for operand in filter(None, (effect.subject, effect.object)):
            if (
                not (operand.steps or operand.dereferenced)
                and VerbTrait.KEEPS_DEFAULT_CHECKS not in VERBS[effect.verb].traits
            ):
                last = limits.MAX_ARGUMENT_COUNT if operand.root == "args" else operand.number + 1
                handled.update(range(operand.number, last) if operand.root.startswith("arg") else ())
                handled.update([_RECEIVER] if operand.root == "this" else ())
    return frozenset(handled)


@cache
def _get_unwritten_positions(model: CallModel) -> frozenset[int]:
    """Return the positions of the arguments that only the effects of `model` may change."""
    if _has_verb_with_traits(model, VerbTrait.KEEPS_ARGUMENTS):
        return frozenset(range(_RECEIVER, limits.MAX_ARGUMENT_COUNT))
    return _get_handled_positions(model) | _get_key_positions(model) | _get_shape_arguments(model)


def _get_key_positions(model: CallModel) -> frozenset[int]:
    """Return the positions of the arguments that the effects of `model` use as an index."""
    operands = [operand for effect in model.effects for operand in (effect.subject, effect.object) if operand]
    return frozenset(
        int(selector[3:])
        for it in operands
        for accessor, selector in it.steps
        if accessor == "[" and selector[:3] == "arg"
    )


def _get_shape_arguments(model: CallModel) -> frozenset[int]:
    """The positions of the arguments that a `shape=` option reads."""
    operands = (operand for effect in model.effects for expression in effect.shape for _, operand in expression)
    return frozenset(operand.number for operand in operands if operand.root == "arg")


def _enumerate_inputs(site: CallSite) -> list[tuple[int, tuple[Actual, bool]]]:
    return list(enumerate(site.get_inputs(), _RECEIVER if site.receiver else 0))


def _is_c_string(site: CallSite, argument: Actual) -> bool:
    """Return True if `argument` is a C string, which libraries print, measure or copy but do not retain."""
    types = site.context.types
    is_pointer = types[argument.type].kind == "pointer" and types[types.get_element(argument.type)].kind == "number"
    return is_pointer and (argument.mode == "value" or site.receiver is None)


def _check_argument(site: CallSite, position: int, argument: Actual, writable: bool, handled: bool) -> None:
    context, value = site.context, argument.value
    if type(value) not in (Ref, Moved, Unconstructed) or (handled and argument.mode == "value"):
        return
    # The address of a variable or a member is always valid.
    if type(value) is not Ref or value.invalidation or value.history or site.tracked:
        context.checker.on_use(context, value, site.name, site.tracked)
    if type(value) is not Ref or value.invalidation:
        return
    kind = context.types.get_object_kind(argument.type)
    if argument.mode != "value" and (model := context.types.get_model(argument.type)):
        address = value.obj, value.path
        held = heap.peek_value(context, get_pointer_cell(context, address, argument.type))
        if type(held) is Unconstructed or (
            not handled and (site.tracked or model.holds == "points" or model.can_borrow)
        ):
            context.checker.on_use(context, held, site.name, site.tracked, address)
    is_input = position != _RECEIVER and not writable
    if site.tracked and is_input and not (handled or value.obj.kind or context.types.get_model(argument.type)):
        for path, cell in heap.get_cells_under(
            context, heap.get_extent(value)
        ):  # a struct of options, or an array of strings
            if type(cell) is Ref and cell.invalidation and cell.ownership == "points":
                context.checker.on_use(context, cell, site.name, True, (value.obj, path))
    if kind and kind.always_read and not handled and site.tracked:
        ownership.apply_read(site, Effect("read", _make_operand(position)))


def _make_operand(position: int) -> Operand:
    return Operand("this") if position == _RECEIVER else Operand("arg", position)


def _havoc_output(site: CallSite, position: int, argument: Actual, modelled: bool) -> None:
    """Havoc what a library may write through the non-const `argument`.

    Library objects change only through their models.
    """
    context, value = site.context, argument.value
    if type(value) is not Ref or value.invalidation or value.obj.kind:
        return
    address = value.obj, value.path
    if argument.mode != "value" and context.types[argument.type].kind == "pointer" and not modelled:
        # A template takes a pointer by forwarding reference, and may write through it.
        pointer = heap.peek_value(context, address)
        if type(pointer) is Ref and not (pointer.invalidation or context.types[argument.type].const):
            _havoc_forwarded_output(context, pointer)
    if argument.mode == "lvalue" and _is_c_string(site, argument):
        return  # a formatter takes its arguments by forwarding reference
    set_annotation(context, address, None)
    pointee = context.types.get_element(argument.type) if argument.mode == "value" else argument.type
    if context.types[pointee].kind == "number":
        if value.obj.variable or isinstance(value.path[-1], FIELD_TYPES):
            heap.write_unknown(context, address)
        if value.path and not isinstance(value.path[-1], FIELD_TYPES):
            heap.havoc_scalars(context, heap.get_extent(value))
    elif context.types.is_pointer_free(pointee):
        if argument.mode == "rvalue" and not modelled and position != _RECEIVER:
            havoc_memory(context, address, depth=0)  # the callee may keep its storage alive
        elif position != _RECEIVER or not modelled:
            heap.havoc_scalars(context, address)
    elif not modelled and argument.mode != "rvalue":
        model = context.types.get_model(pointee)
        if not (model and (model.object or model.can_borrow)):
            havoc_memory(context, heap.get_extent(value) if argument.mode == "value" else address, depth=1)
            if _has_source_of_handles(site, argument):
                heap.write_value(context, heap.extend_address(heap.get_extent(value), COPIED), 1)
    elif not modelled and (model := context.types.get_model(pointee)) and not model.can_borrow:
        havoc_memory(context, address, depth=1)


def _havoc_forwarded_output(context: AnalysisContext, output: Ref) -> None:
    """Havoc the scalars that `output` points to. A pointer there is replaced too, unless it is a written element."""
    address = output.obj, output.path
    heap.havoc_scalars(context, heap.get_extent(output))
    if context.types[get_type_at(context.types, address)].kind == "pointer" and (
        heap.get_extent(output) == address or heap.peek_value(context, address) is None
    ):
        havoc_memory(context, address, depth=0)


def _has_source_of_handles(site: CallSite, output: Actual) -> bool:
    """Return True if `output` is an array of raw handles that the call may copy from another, as `memcpy` does."""
    types = site.context.types
    targets = {
        it.value.obj
        for it in site.arguments
        if type(it.value) is Ref and (it.mode == "value" or types.is_object(it.type))
    }
    return len(targets) > 1 and types.get_object_kind(types.get_element(output.type)) is not None


def apply_library_call(site: CallSite, model: CallModel | None) -> None:
    """Apply the library call at `site`, and set `site.thrown` if it may throw."""
    contract = site.context.view.find_contract(site.callee, site.arguments)
    if contract is None:
        _apply_model(site, model)
        return
    # Most calls that have a contract only change a container.
    is_checked = contract.host_reads or not contract.elements
    if is_checked:
        site.context.checker.on_contract(site, contract)
    _apply_model(site, model)
    if contract.elements:
        dimensions.update_elements(site, contract.elements)
    if is_checked:
        site.context.checker.on_contract_result(site, contract)


def _apply_model(site: CallSite, model: CallModel | None) -> None:
    context, inputs = site.context, _enumerate_inputs(site)
    if (
        model
        and _has_verb_with_traits(model, VerbTrait.KEEPS_ARGUMENTS | VerbTrait.CALLS)
        and None in list_argument_keys(site)
    ):
        model = None  # its predicate may have side effects
    context.checker.on_call(site, model)
    if model is None and not site.tracked and wrappers.apply_wrapper_call(site):
        return
    if model is None:
        _grow_inserter_targets(site)
    if model is None and any(_is_callable(site, argument) for _, (argument, _) in inputs):
        apply_unknown_call(site)
        return
    handled = _get_handled_positions(model) if model else ()
    for position, (argument, writable) in inputs:
        _check_argument(site, position, argument, writable, position in handled)
    if site.receiver and not site.callee.const:
        strings.havoc_receiver_text(site, model)
        queries.havoc_receiver_queries(site, model)
    for position, (argument, writable) in inputs:
        if writable and not (model and position in _get_unwritten_positions(model)):
            _havoc_output(site, position, argument, bool(model and (model.effects or not model.tracked)))
        if model is None and position != _RECEIVER and not (site.tracked or _is_c_string(site, argument)):
            mark_possibly_retained(context, argument)
    if site.result.address and not context.types.is_object(site.result.type):
        heap.write_unknown(context, site.result.address)
    if model and site.receiver:
        tasks.queue_pool_task(site)
    for effect in model.effects if model else ():
        if not effect.condition or _is_operand_set(site, effect.condition) != effect.is_negated:
            VERBS[effect.verb].apply(site, effect)
    if model is None:
        _assume_shared_result(site)
        _bind_lifetimes(site)
    _acquire_status(site)


def _grow_inserter_targets(site: CallSite) -> None:
    """An algorithm that has no model adds an unknown number of elements through each inserter that it is given."""
    for position, argument in enumerate(site.arguments):
        if (model := site.context.types.get_model(argument.type)) and model.inserter:
            containers.apply_grow(site, Effect("grow", Operand("arg", position, dereferenced=True)))


def _is_operand_set(site: CallSite, operand: Operand) -> bool:
    """Return True if `operand` holds a pointer, or is a flag that is true."""
    address = site.get_slot(operand).address
    value = heap.peek_value(site.context, address) if address else None
    return type(value) is Ref or value == 1


def _assume_shared_result(site: CallSite) -> None:
    """A `may-borrow` result of a call that has no model may be a view of the receiver, or of other storage."""
    if (model := site.context.types.get_model(site.result.type)) and model.may_borrow:
        _write_unknown_result(site)
        if site.receiver:
            mark_possibly_retained(site.context, site.receiver)


def _is_callable(site: CallSite, argument: Actual) -> bool:
    value = argument.value
    if type(value) is Ref and argument.mode != "value" and site.context.types.is_view(argument.type):
        value = heap.peek_value(site.context, (value.obj, value.path))
    return type(value) is FunctionValue or site.context.types.is_callable(argument.type)


def _acquire_status(site: CallSite) -> None:
    """Give the caller ownership of a returned status, unless the model has already set the result."""
    context, slot = site.context, site.result
    kind = context.types.get_object_kind(slot.type) if context.types[slot.type].kind == "pointer" else None
    if kind and kind.status and slot.address and heap.peek_value(context, slot.address) is None:
        outputs = [obj for obj in context.statement.allocations.values() if obj.origin and obj.kind is not kind]
        status = heap.allocate_object(context, None, context.make_step("acquire", detail=site.name), kind.release, kind)
        status.nullable, status.outputs = True, outputs
        obligations.add_obligation(context, status, context.make_step("acquire", detail=site.name))
        heap.write_value(context, slot.address, Ref(status))


def apply_unknown_call(site: CallSite) -> None:
    """Apply a call to an unknown callee: it neither retains nor returns a borrow, but may modify its arguments and take
    ownership of a raw handle.
    """
    heap.erase_cells(site.context, (site.context.objects.pending, ()))
    for position, (argument, writable) in _enumerate_inputs(site):
        _pass_to_unknown_callee(site, position, argument, writable)
    retain_counted_objects(site.context, [site.result.type])
    _write_unknown_result(site)


def apply_summarized_call(site: CallSite, function: Function) -> None:
    """Apply a call to a project `function` that exchanges no borrow with its caller: havoc what it may replace."""
    context, types = site.context, site.context.types
    if context.view.may_change_pointers(function):
        heap.erase_cells(context, (context.objects.pending, ()))
        for position, (argument, writable) in _enumerate_inputs(site):
            pointee = types.get_element(argument.type) if argument.mode == "value" else argument.type
            value = argument.value
            # A project may define the struct of a handle, whose ownership the callee can still take.
            is_handle = position != _RECEIVER and type(value) is Ref and value.obj.kind
            if type(value) is Ref and argument.mode != "rvalue" and types.get_definition(pointee) and not is_handle:
                _havoc_replaced_members(site, function, value)
            elif writable and types.has_tracked_object(argument.type) and _preserves_input(site, function, position):
                _pass_to_unknown_callee(site, position, argument, writable=False)
            else:
                _pass_to_unknown_callee(site, position, argument, writable)
        retain_counted_objects(context, [site.result.type])
    apply_skipped_call(site, function)


def _preserves_input(site: CallSite, function: Function, position: int) -> bool:
    """Return True if `function` changes no pointer in its input at `position`, although it may write to it."""
    footprint = site.context.view.get_footprint(function)
    return footprint.is_isolated and position + bool(function.owner) not in footprint.resized


def _havoc_replaced_members(site: CallSite, function: Function, start: Ref) -> None:
    context, view = site.context, site.context.view
    cells = heap.iter_reachable_cells(context, heap.get_extent(start), lambda ref: not (ref.loan or ref.obj.kind))
    for (obj, path), cell in list(cells):
        depth = max((index for index, key in enumerate(path, 1) if type(key) is str), default=0)
        if type(cell) is not Ref or not depth or heap.peek_value(context, (obj, path)) is not cell:
            continue
        # The elements of a container can be replaced through a pointer into it.
        is_container = cell.obj.deallocator == heap.CONTAINER_DEALLOCATOR or depth < len(path)
        may_change = view.may_write if is_container else view.may_replace
        if may_change(function, str(path[depth - 1])):
            reason = f"`{function.name}` may replace it, and is past the step budget"
            context.checker.on_loss(context, reason, [cell], context.entry.name)
            havoc_memory(context, (obj, path[:depth]))


def _pass_to_unknown_callee(site: CallSite, position: int, argument: Actual, writable: bool) -> None:
    context, types, value = site.context, site.context.types, argument.value
    if type(value) in (Ref, Moved):
        context.checker.on_use(context, value, site.name)
    if type(value) is not Ref or value.invalidation:
        return
    model = types.get_model(argument.type)
    only_input = argument.mode == "rvalue" or (argument.mode == "lvalue" and not writable)
    if only_input and position != _RECEIVER and model and not types.is_pointer_free(argument.type):
        ownership.apply_read(site, Effect("read", Operand("arg", position)))
    if model and model.holds == "shares" and model.deleter:
        mark_possibly_retained(context, argument)
    is_changed = writable or _is_callable(site, argument)
    _report_unknown_call_loss(site, value, is_changed)
    escape_argument(context, value, is_changed)


def _report_unknown_call_loss(site: CallSite, argument: Ref, is_changed: bool) -> None:
    """The callee may take over a raw handle, and may change what a writable `argument` points to."""
    context = site.context
    if argument.obj.kind:
        lost: list[AbstractValue] = [argument] if heap.get_obligation(context, argument.obj) else []
    else:
        lost = [cell for _, cell in heap.get_cells_under(context, heap.get_extent(argument))] if is_changed else []
    if lost:
        callee = f"`{site.name}`" if site.name else "a function pointer"
        reason = f"it is passed to {callee}, whose body is not analysed; add its source or header, or add a model"
        if site.has_body:
            reason = f"it is passed to {callee}, which is recursive or past a bound"
        context.checker.on_loss(context, reason, lost, context.entry.name if site.has_body else "")


def apply_skipped_call(site: CallSite, function: Function) -> None:
    """Apply a call to a project `function` that cannot affect ownership: havoc the scalars that it may write."""
    context = site.context
    for argument, writable in site.get_inputs():
        value = argument.value
        if type(value) is Ref and not value.invalidation:
            address = heap.get_extent(value) if argument.mode == "value" else (value.obj, value.path)
            kind = context.types[get_type_at(context.types, address)].kind
            if writable and (kind == "number" or (kind == "pointer" and context.view.may_change_pointers(function))):
                havoc_memory(context, address, depth=0)
            elif writable and kind == "array":
                heap.write_unknown(context, address)  # its elements may now be initialized
            _havoc_written_scalars(context, function, address, writable)
    havoc_written_globals(context, function)
    _write_unknown_result(site)
    if result_address := query_results.find_predicate_address(site, function):
        query_results.load_result(site, result_address)


def havoc_written_globals(context: AnalysisContext, function: Function) -> None:
    for symbol, obj in context.objects.globals.items():
        if context.view.may_write_global(function, symbol):
            _havoc_written_scalars(context, function, (obj, ()), writable=True)


def _havoc_written_scalars(context: AnalysisContext, function: Function, start: Address, writable: bool) -> None:
    """Havoc the members reachable from `start` that `function` may write, and the other scalars if `writable`."""

    def is_written(path: Path, default: bool) -> bool:
        names = [key for key in path if type(key) is str]
        return any(context.view.may_write(function, name) for name in names) if names else default

    def is_followed(ref: Ref) -> bool:
        return not (ref.invalidation or ref.loan or ref.obj.kind)

    def havoc_extent(address: Address, default: bool) -> None:
        heap.havoc_scalars(context, address, lambda path: not is_written(path[len(address[1]) :], default))

    for (_, path), cell in list(heap.iter_reachable_cells(context, start, is_followed)):
        if type(cell) is Ref and is_followed(cell):
            havoc_extent(heap.get_extent(cell), is_written(path, writable))
    havoc_extent(start, writable)


def _write_unknown_result(site: CallSite) -> None:
    context, address, type_id = site.context, site.result.address, site.result.type
    model = context.types.get_model(type_id)
    if address and (not context.types.is_object(type_id) or (model and model.holds == "shares")):
        heap.write_unknown(context, get_pointer_cell(context, address, type_id))
    _bind_lifetimes(site)
    _acquire_status(site)


def _bind_lifetimes(site: CallSite) -> None:
    for position in site.callee.lifetimebound:
        if site.result.address and position < len(site.arguments):
            _bind_lifetime(site, _make_operand(position))


def _bind_lifetime(site: CallSite, operand: Operand) -> None:
    """Apply `lifetimebound`: the result points into `operand`. A library object stores that pointer as a borrow."""
    types, result = site.context.types, Operand("result")
    model = types.get_model(site.result.type)
    if model and model.holds == "owns" and model.object:
        slot = result._replace(steps=((".", f"{operand.root}{operand.number}"),))
        ownership.apply_borrow(site, Effect("borrows", slot, operand, role="buffer"))
    elif types.is_pointer(site.result.type) or model:
        ownership.apply_point(site, Effect("points", result, operand))
