"""Suppresses a dangling pointer that needs a second call of a set-up method, for which there is no evidence.

The docstring of each suppression is the reason that is logged.
"""

from typing import NamedTuple

from ortlint.analysis.checkers.traces import get_borrow_step, get_role
from ortlint.analysis.debug_log import register_suppression
from ortlint.analysis.domain.values import Frame, Invalidation, Ref
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.program.accesses import find_initialized_members
from ortlint.ownership import Step


class _CallPair(NamedTuple):
    """The top-level frames of a borrow and of its invalidation. They are different calls."""

    borrowing: Frame
    invalidating: Frame

    @property
    def is_same_method(self) -> bool:
        return self.borrowing.function is self.invalidating.function


def requires_second_call(context: AnalysisContext, ref: Ref, invalidation: Invalidation, borrow: Step) -> bool:
    """Return True if `ref` dangles only because `invalidation` repeats the set-up that made `borrow`."""
    first, second = _get_top_level_frame(context, borrow), next(iter(invalidation.frames), None)
    calls = _CallPair(first, second) if first and second and first is not second else None
    if is_repeated_initialization(context, ref, invalidation, borrow, calls):
        return True
    return calls is not None and (
        is_reinitialized(context, ref, calls) or is_handle_listed_twice(context, ref, invalidation, calls)
    )


def _get_top_level_frame(context: AnalysisContext, step: Step) -> Frame | None:
    return next(iter(context.stack.get_frames(step)), None)


@register_suppression
def is_repeated_initialization(
    context: AnalysisContext, ref: Ref, invalidation: Invalidation, borrow: Step, calls: _CallPair | None
) -> bool:
    """The hazard requires a second call of an initialisation method, for which there is no evidence.

    Buffers and views are excluded, because they are typically replaced for each frame.
    """
    function, frames = invalidation.step.function, invalidation.frames
    is_replaced_again = (
        invalidation.step.kind == "replace"
        and invalidation.call_index > context.entry.first_call_indices.get(function, invalidation.call_index)
        and (ref.obj.origin or borrow).function == function
    )
    is_freed_by_other_class = len(frames) > 1 and frames[1].function.owner not in (None, frames[0].function.owner)
    is_reset_again = calls is not None and calls.is_same_method and is_freed_by_other_class
    return (is_replaced_again or is_reset_again) and get_role(context, ref) not in ("buffer", "view")


@register_suppression
def is_handle_listed_twice(context: AnalysisContext, ref: Ref, invalidation: Invalidation, calls: _CallPair) -> bool:
    """A method creates a handle and lists it for other methods, and there is no evidence of its second call."""
    is_handle = not ref.loan and ref.obj.kind is not None and not ref.obj.kind.part
    return is_handle and calls.is_same_method and invalidation.call_index != context.entry.call_index


@register_suppression
def is_reinitialized(context: AnalysisContext, ref: Ref, calls: _CallPair) -> bool:
    """Two calls each set a member that is created once and make this borrow, and there is no evidence of both."""
    if calls.borrowing.function.kind == "constructor":
        return False
    first_members, second_members = (find_initialized_members(context.view, it.function) for it in calls)
    if first_members.isdisjoint(second_members):
        return False
    pointers = [it for it in context.state.iter_cells() if type(it) is Ref]
    origins = (it.obj.origin for it in pointers if it.obj.origin and it.obj.kind and it.obj.kind.created_once)
    creating_calls = [_get_top_level_frame(context, it) for it in origins]
    if calls.is_same_method:
        # The object may be an argument. A method that creates it only if it is null is called many times.
        return not creating_calls or calls.invalidating in creating_calls
    borrows = (it for it in pointers if it.ownership == "points" and it.history)
    new_borrows = (it for it in borrows if _get_top_level_frame(context, get_borrow_step(it)) is calls.invalidating)
    new_roles = (get_role(context, it) for it in new_borrows)
    return calls.invalidating in creating_calls and get_role(context, ref) in new_roles
