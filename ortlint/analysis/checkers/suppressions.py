"""The conditions under which a checker does not report a hazard. Each docstring is the reason that is logged."""

from ortlint.analysis.debug_log import register_suppression
from ortlint.analysis.domain import arithmetic, heap
from ortlint.analysis.domain.values import (
    AUTOMATIC_INVALIDATIONS,
    EXPECTS_EXCEPTION,
    Invalidation,
    Leak,
    Moved,
    Obj,
    Ref,
    ReleaseObligation,
)
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.execution.events import Route
from ortlint.ownership import Hazard, Step

# Any hazard


@register_suppression
def is_hypothetical_destruction(context: AnalysisContext, hazard: Hazard) -> bool:
    """The entry point's outputs are destroyed only to check their member order, and this hazard is of another kind."""
    return context.entry.member_order_only and not hazard.order


@register_suppression
def is_exception_expected(context: AnalysisContext) -> bool:
    """A test expects this statement to throw, as the library does for a null input or an understated size."""
    depth = heap.peek_value(context, (context.objects.library, (EXPECTS_EXCEPTION,)))
    return type(depth) is int and 0 < depth <= context.flow.try_depth


# Dangling pointers


@register_suppression
def is_untracked_pointer(context: AnalysisContext, ref: Ref, by_library: bool) -> bool:
    """Neither the dangling pointer nor its user involves the tracked library."""
    return not (by_library or heap.is_tracked_pointer(context, ref))


@register_suppression
def is_still_shared(context: AnalysisContext, ref: Ref) -> bool:
    """The released handle is the address of a counted object, which another object still shares."""
    return heap.find_surviving_share(context, ref) is not None


@register_suppression
def is_use_after_explicit_release(context: AnalysisContext, invalidation: Invalidation) -> bool:
    """One method releases the object explicitly, so calling another afterwards is the caller's error."""
    return invalidation.call_index != context.entry.call_index and invalidation.step.kind in ("free", "member-end")


@register_suppression
def is_internal_call_sequence(context: AnalysisContext, invalidation: Invalidation, was_used: bool) -> bool:
    """The use and the invalidation are in different top-level calls, and another method calls one of the two."""
    if invalidation.call_index == context.entry.call_index:
        return False
    return (context.entry.method in context.entry.internal_callees and was_used) or (
        invalidation.step.kind not in AUTOMATIC_INVALIDATIONS
        and invalidation.entry_method in context.entry.internal_callees
    )


@register_suppression
def is_order_only_loan(context: AnalysisContext, ref: Ref) -> bool:
    """The model constrains only the order of members for this loan."""
    return ref.loan is not None and ref.loan.need == {"order"}


# Escapes


@register_suppression
def is_private_member(context: AnalysisContext, invalidation: Invalidation, route: Route) -> bool:
    """The dangling pointer is in a private member, and the analysis of its class checks whether a method uses it."""
    return route != "return" or invalidation.step.function != context.entry.name


@register_suppression
def is_unneeded_loan(context: AnalysisContext, ref: Ref) -> bool:
    """The escaping object needs this loan neither when it is used nor when it is destroyed."""
    return ref.loan is not None and not ref.loan.need & {"use", "destroy", "build"}


@register_suppression
def is_invalidated_explicitly(context: AnalysisContext, ref: Ref, invalidation: Invalidation) -> bool:
    """The function frees or replaces the target on purpose, so its caller is not expected to use the stored pointer."""
    is_view_of_freed = invalidation.step.kind == "free" and ref.obj.kind and ref.obj.kind.part and not ref.loan
    return invalidation.step.kind not in AUTOMATIC_INVALIDATIONS and not is_view_of_freed


@register_suppression
def is_consumed_borrow(context: AnalysisContext, ref: Ref, route: Route, was_used: bool) -> bool:
    """The function already used this buffer borrow, so its caller is not expected to use it again."""
    is_output = ref.loan and ref.loan.role != "buffer" and (ref.loan.role or route != "field")
    return was_used and not is_output


# Moves and releases


@register_suppression
def is_moved_by_earlier_call(context: AnalysisContext, moved: Moved) -> bool:
    """One method moves the member out explicitly, and there is no evidence of a later call."""
    return moved.call_index != context.entry.call_index


@register_suppression
def is_untracked_release(context: AnalysisContext, ref: Ref, by_library: bool) -> bool:
    """Neither the freed object nor the deallocator involves the tracked library."""
    return not (by_library or heap.is_tracked(context, ref.obj))


@register_suppression
def is_released_by_earlier_call(context: AnalysisContext, ref: Ref) -> bool:
    """One method freed the object, so calling a method that frees it again is the caller's error."""
    return bool(ref.invalidation and ref.invalidation.call_index != context.entry.call_index and context.entry.method)


# Leaks


@register_suppression
def is_owned_externally(context: AnalysisContext, obligation: ReleaseObligation) -> bool:
    """The pointer was passed to external code, which may have taken ownership."""
    return obligation.step is None


@register_suppression
def is_untracked_allocation(context: AnalysisContext, obj: Obj) -> bool:
    """The leaked block is not a library object, and no library object borrows it."""
    return not (heap.is_tracked(context, obj) or obj.first_borrow)


@register_suppression
def is_after_library_exception(context: AnalysisContext) -> bool:
    """The path exists only because a library call may throw."""
    return context.state.suppress_leaks


@register_suppression
def is_empty_array(context: AnalysisContext, obj: Obj) -> bool:
    """The element count is not positive on this path, so nothing was allocated."""
    if obj.count is None:
        return False
    conditions = (
        obj.count,
        arithmetic.compare_less(0, obj.count),
        arithmetic.negate_condition(arithmetic.compare_less(obj.count, 1)),
    )
    return any(
        arithmetic.decide_condition(context.state.path_condition, condition) is False for condition in conditions
    )


@register_suppression
def is_overwritten_by_later_call(context: AnalysisContext, obligation: ReleaseObligation) -> bool:
    """A method overwrites what an earlier method call acquired, and there is no evidence of the second call."""
    return 0 < obligation.call_index != context.entry.call_index and bool(context.entry.method)


@register_suppression
def is_indirect_throw(context: AnalysisContext, obj: Obj, acquisition: Step, thrown: Step) -> bool:
    """A macro or helper throws while a handle is live, which is true of nearly all use of the C API.

    A status is always reported.
    """
    return obj.outputs is None and (acquisition.function != thrown.function or thrown.loc.macro is not None)


@register_suppression
def is_early_exit_from_main(context: AnalysisContext, leak: Leak, is_released_elsewhere: bool) -> bool:
    """`main` releases the handle on another path, and the process ends on this one."""
    last = leak.steps[-1]
    is_exit = context.entry.whole_program and last.function == context.entry.name and last.detail in ("scope", "throw")
    return is_exit and leak.obj.outputs is None and is_released_elsewhere
