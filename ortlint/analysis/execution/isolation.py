"""Decides whether a call can add anything to the analysis of its callee as an entry point."""

from collections.abc import Iterable, Iterator

from ortlint.analysis import limits
from ortlint.analysis.domain import heap
from ortlint.analysis.domain.values import AbstractValue, Address, Cell, Moved, Obj, Ref, Unconstructed
from ortlint.analysis.execution.call_site import CallSite
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.program.footprints import GLOBAL, THIS, Footprint
from ortlint.ir.code import get_usr
from ortlint.ir.unit import Function


def can_summarize_call(site: CallSite, function: Function) -> bool:
    """Return True if no borrow, handle or invalid pointer passes between `function` and the caller at `site`."""
    context = site.context
    # A tracked result needs no footprint.
    footprint = None if context.types.has_tracked_pointer(function.result_type) else _find_footprint(context, function)
    if (
        footprint is None
        or not footprint.is_isolated
        or footprint.statement_count < limits.MIN_SUMMARIZED_STATEMENT_COUNT
        or site.callee.noreturn
    ):
        return False
    if _may_lose_shape(context, function, footprint) or _may_select_cleanup_path(site, footprint):
        return False
    if _has_counted_object(context) and context.view.may_join_counted_object(function):
        return False  # its own analysis assumes that it drops the last share
    inputs = [it for it, _ in site.get_inputs()]
    if any(type(it.value) is Moved or (type(it.value) is Ref and it.value.invalidation) for it in inputs):
        return False
    for argument in site.arguments:
        # The interface of the entry point depends on whether the library reads its caller's raw pointer.
        is_external = type(argument.value) is Ref and heap.get_root_object(argument.value.obj).escaped
        if is_external and context.types.has_data_pointer(argument.type):
            return False
    extents = [heap.get_extent(it.value) for it in inputs if type(it.value) is Ref]
    has_constant = any(_is_constant(context, it.value) for it in site.arguments)
    if is_summarized := _try_summarize(context, function, footprint, extents, has_constant):
        context.checker.on_isolated_call(context, function)
    return is_summarized


def can_skip_method(context: AnalysisContext, method: Function, this: Obj) -> bool:
    """Return True if a top-level call to `method` would neither change nor use the pointers in `this`.

    Its result and its arguments do not matter, since they are discarded after the call.
    """
    footprint = _find_footprint(context, method)
    return (
        footprint is not None
        and footprint.rebound.isdisjoint((THIS, GLOBAL))
        and not (context.entry.keeps_buffers and footprint.resized)
        and _try_summarize(context, method, footprint, [(this, ())])
    )


def _try_summarize(
    context: AnalysisContext,
    function: Function,
    footprint: Footprint,
    inputs: list[Address],
    has_constant: bool = False,
) -> bool:
    """Return False if the state that `inputs` reach matters to `function`. Otherwise record the calls that it makes."""
    entry, frames = context.entry, context.stack.frames
    if _has_live_interaction(context, function, footprint, inputs):
        return False
    if footprint.checks_contracts and (
        has_constant or _has_constant_size(context, inputs) or _has_constrained_object(context, inputs)
    ):
        call = frames[-1].function.symbol if frames else entry.name, context.statement.loc
        if call not in context.view.calls_with_constants:
            context.view.calls_with_constants.add(call)
            return False
    if frames and frames[-1].function.kind != "constructor":
        entry.internal_callees.add(function.symbol)
    if function.name not in entry.first_call_indices:
        for it in context.view.iter_reachable_functions(function):
            entry.first_call_indices.setdefault(it.name, entry.call_index)
            entry.internal_callees.update(() if it is function else (it.symbol,))
    return True


def _has_counted_object(context: AnalysisContext) -> bool:
    cells = context.state.get_written_cells(context.objects.library).values()
    return any(type(it) is Ref and not it.invalidation and it.obj.kind and it.obj.kind.keeps_alive for it in cells)


def _is_constant(context: AnalysisContext, value: AbstractValue) -> bool:
    """Return True if `value` is an integer or a null pointer, or refers to one."""
    return type(heap.peek_value(context, (value.obj, value.path)) if type(value) is Ref else value) is int


def _has_constant_size(context: AnalysisContext, inputs: list[Address]) -> bool:
    """Return True if `inputs` hold a buffer or a shape that the callee may pass to a call with a contract."""
    return any(
        context.types[obj.type].kind == "array"
        or (obj.origin and context.types[obj.type].kind == "number" and not obj.variable)
        or context.state.has_constant_size(obj)
        for obj, _ in inputs
    )


def _has_constrained_object(context: AnalysisContext, inputs: list[Address]) -> bool:
    """Return True if `inputs` reach an object whose element type or device the callee may contradict."""
    objects = context.entry.constrained_objects
    return bool(objects) and (
        any(obj in objects for obj, _ in inputs)
        or any(type(cell) is Ref and cell.obj in objects for _, cell in _iter_cells(context, inputs))
    )


def _find_footprint(context: AnalysisContext, function: Function) -> Footprint | None:
    """Return the footprint of `function` unless it has a site that is checked only by inlining it."""
    if function.kind not in ("function", "method") or context.state.get_written_cells(context.objects.pending):
        return None
    is_instantiation = f"{function.name.rpartition('::')[2]}<" in get_usr(function.symbol) or bool(
        context.types[function.owner].arguments
    )
    if is_instantiation and context.view.can_reach_tracked(function):
        return None
    return context.view.get_footprint(function)


def _may_lose_shape(context: AnalysisContext, function: Function, footprint: Footprint) -> bool:
    """Return True if a caller may borrow storage that `function` sizes or returns, so that its shape matters."""
    if not (footprint.resized or context.types.has_alias(function.result_type)):
        return False
    view = context.view
    return context.entry.keeps_buffers or any(
        view.has_tracked_use(frame.function) or view.get_footprint(frame.function).lends
        for frame in context.stack.frames
    )


def _may_select_cleanup_path(site: CallSite, footprint: Footprint) -> bool:
    context = site.context
    if footprint.may_unwind and context.flow.try_depth:
        return True
    is_branching = footprint.may_unwind or context.types[site.result.type].kind == "number"
    return is_branching and context.state.has_obligation()


def _has_live_interaction(
    context: AnalysisContext, function: Function, footprint: Footprint, inputs: list[Address]
) -> bool:
    """Return True if `function` may use an invalid pointer or a lent buffer, or invalidate a pointer."""
    global_addresses = ((obj, ()) for obj in (context.objects.library, *context.objects.globals.values()))
    for (holder, path), cell in _iter_cells(context, (*inputs, *global_addresses)):
        if type(cell) is Moved or type(cell) is Unconstructed:
            return True
        if type(cell) is not Ref:
            continue
        if (
            cell.invalidation
            or (cell.loan and cell.loan.role == "buffer")
            or _is_left_for_caller(context, holder, cell)
        ):
            return True
        if footprint.resized and cell.ownership != "points" and not cell.obj.kind:
            name = next((key for key in reversed(path) if type(key) is str), None)
            is_matrix = cell.ownership == "shares"
            if (name is None or is_matrix or context.view.may_write(function, name)) and is_pointed_into(
                context, cell.obj
            ):
                return True
    return False


def _is_left_for_caller(context: AnalysisContext, holder: Obj, ref: Ref) -> bool:
    """Return True if the current top-level call stored the raw pointer `ref` in memory that outlives that call.

    Whether that is a hazard depends on whether the call also uses it.
    """
    if ref.ownership != "points" or ref.loan or not ref.history or not context.stack.frames:
        return False
    is_new = context.stack.get_frames(ref.history[-1])[:1] == context.stack.frames[:1]
    return is_new and bool(context.entry.method or heap.get_root_object(holder).escaped)


def _iter_cells(context: AnalysisContext, inputs: Iterable[Address]) -> Iterator[tuple[Address, Cell]]:
    for address in inputs:
        yield from heap.iter_reachable_cells(context, address, lambda ref: True)


def is_pointed_into(context: AnalysisContext, obj: Obj) -> bool:
    """Return True if a pointer points into `obj`. References to elements are ignored, since they are short-lived."""
    return any(
        ref.ownership == "points"
        and ref.history
        and (path or (holder.name and context.types[holder.type].kind != "reference"))
        for (holder, path), ref in heap.iter_references(context, obj)
    )
