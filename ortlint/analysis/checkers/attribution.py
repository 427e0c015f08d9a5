"""Attributes a hazard to the function that made the mistake, and computes the key of its root cause.

A mistake relates two events, such as a borrow and an invalidation. It belongs to the innermost call that contains both;
a helper that executes only one of them does what its caller asked.
"""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from ortlint.analysis.domain import heap
from ortlint.analysis.domain.values import AUTOMATIC_INVALIDATIONS, Frame, Invalidation, Obj, Ref
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.ir.location import Loc
from ortlint.ir.unit import Function
from ortlint.ownership import Hazard, HazardKind, Step


class Attribution(NamedTuple):
    """`step`, executed in `frames`, is attributed to the function of `frames[depth - 1]`."""

    step: Step
    frames: Sequence[Frame]
    depth: int

    @property
    def call_sites(self) -> tuple[Loc, ...]:
        """The calls that lead from the responsible function to `step`."""
        return tuple(frame.call_loc for frame in self.frames[max(self.depth, 1) :])

    @property
    def loc(self) -> Loc:
        return (*self.call_sites, self.step.loc)[0]


def count_shared_frames(left: Sequence[Frame], right: Sequence[Frame]) -> int:
    return sum(first is second for first, second in zip(left, right, strict=False))


def attribute_step(context: AnalysisContext, step: Step, *other_stacks: Sequence[Frame]) -> Attribution:
    """Attribute `step` to the innermost frame that it shares with any of `other_stacks`, else to the outermost."""
    frames = context.stack.get_frames(step)
    depth = max(count_shared_frames(frames, stack) + _enters_callbacks(frames, stack) for stack in other_stacks)
    return Attribution(step, frames, depth)


def _enters_callbacks(left: Sequence[Frame], right: Sequence[Frame]) -> bool:
    """Return True if both stacks leave their last shared frame for lambdas that were passed to it."""
    depth = count_shared_frames(left, right)
    match left[depth - 1 : depth + 1], right[depth : depth + 1]:
        case [Frame(function=caller), Frame(function=first)], [Frame(function=second)]:
            extent = replace(caller.loc, end_line=caller.body.loc.end_line, end_column=caller.body.loc.end_column)
            return all(it.kind == "lambda" and not _is_overlapping(it.loc, extent) for it in (first, second))
    return False


def relocate_hazard(hazard: Hazard, attribution: Attribution | None) -> Hazard:
    """Move `hazard` to `attribution.loc`, adding a call step to the trace if no step is there."""
    if attribution is None or attribution.loc.start == hazard.loc.start:
        return hazard
    return replace(add_call_step(hazard, attribution), loc=attribution.loc, operation_loc=hazard.loc)


def add_call_step(hazard: Hazard, attribution: Attribution) -> Hazard:
    """Add to the trace the call that leads to `attribution.step`, unless a step is at that location."""
    steps, loc = hazard.steps, attribution.loc
    if attribution.call_sites and all(step.loc != loc for step in steps):
        caller, callee = attribution.frames[max(attribution.depth, 1) - 1 :][:2]
        call = Step("call", loc, "", callee.function.name.rpartition("::")[2], caller.function.name)
        indices = (index for index, step in enumerate(steps) if step is attribution.step)
        index = max(indices, default=len(steps) - 1)
        steps = (*steps[:index], call, *steps[index:])
    return replace(hazard, steps=steps)


def attribute_dangling(
    context: AnalysisContext,
    kind: HazardKind,
    invalidation: Invalidation,
    borrow: Step,
    history: Sequence[Step],
    last: Step,
) -> Attribution | None:
    """`history` holds the steps of the pointer and its holders; `last` is the use, escape or destruction.

    Returns None to leave the hazard at its use.
    """
    if kind == "escape" and count_shared_frames(context.stack.get_frames(last), invalidation.frames) == len(
        invalidation.frames
    ):
        return attribute_step(context, last, invalidation.frames)
    is_automatic = invalidation.step.kind in AUTOMATIC_INVALIDATIONS
    has_returned = count_shared_frames(context.stack.frames, invalidation.frames) < len(invalidation.frames)
    if is_automatic and (has_returned or kind == "escape"):
        # The owner's function let the pointer outlive it.
        for step in reversed(history):
            attribution = attribute_step(context, step, invalidation.frames)
            if attribution.depth == len(invalidation.frames):
                return attribution
    if kind == "escape":
        return attribute_step(context, last, invalidation.frames)
    if kind == "use-after-end":
        return (
            attribute_step(context, last, invalidation.frames)
            if _enters_callbacks(context.stack.frames, invalidation.frames)
            else None
        )
    at_borrow, at_invalidation = (
        attribute_step(context, borrow, invalidation.frames),
        attribute_step(context, invalidation.step, context.stack.frames),
    )
    if invalidation.step.kind in ("free", "replace") and at_invalidation.depth > at_borrow.depth:
        return at_invalidation  # one function releases the owner and the borrower in the wrong order
    if not at_borrow.depth:
        # Globals and members outlive all frames: the function that stored the borrower is responsible.
        return attribute_step(context, borrow, context.stack.get_frames(history[-1]) if history else ())
    return at_borrow


def get_dangling_cause(
    context: AnalysisContext, obj: Obj, invalidation: Invalidation, history: Sequence[Step], last: Step
) -> str:
    """Pointers that dangle because one variable is too short-lived, or one statement invalidates it, share a cause."""
    owner = invalidation.subject.loc
    invalidation_loc = attribute_step(context, invalidation.step, context.stack.get_frames(last)).loc
    if invalidation.step.kind not in AUTOMATIC_INVALIDATIONS:
        use_loc = attribute_step(context, last, invalidation.frames).loc
        return (
            get_macro_cause("dangling", invalidation_loc, use_loc)
            or f"dangling {invalidation_loc.start} {invalidation.subject.name}"
        )
    if invalidation.step.kind == "temporary-end":
        pointer_locs = [step.loc for step in history[:1]]
        macro_cause = get_macro_cause("dangling", owner, *pointer_locs) or get_macro_cause(
            "dangling", obj.origin.loc if obj.origin else None, owner, *pointer_locs
        )
    else:
        macro_cause = get_macro_cause("dangling", owner, invalidation.step.loc) or get_macro_cause(
            f"dangling {invalidation.subject.name}", invalidation.step.loc, owner
        )
    # A member's declaration does not identify its object. A variable's does, whichever jump leaves its scope.
    is_variable = owner and invalidation.step.kind == "scope-end" and not invalidation.member_operations
    instance = None if is_variable else (invalidation.step.loc.start, invalidation.step.subject)
    return macro_cause or f"dangling {owner and owner.start} {invalidation.subject.name} {instance}"


def get_macro_cause(kind: str, loc: Loc | None, *other_locs: Loc | None) -> str:
    """A key for all expansions of the macro at `loc`, or "" unless `other_locs` lie within this expansion."""
    if loc is None or loc.macro is None:
        return ""
    is_contained = all(other and _is_same_expansion(loc, other) for other in other_locs)
    return f"{kind} {loc.macro.spelled.start}" if is_contained else ""


def _is_same_expansion(loc: Loc, other: Loc) -> bool:
    # An expression that starts with a macro argument is located at that argument, not at the whole expansion.
    if loc.macro and other.macro and loc.macro.name == other.macro.name and loc.start[:2] == other.start[:2]:
        return loc.macro != other.macro or loc == other
    return _is_overlapping(loc, other)


def _is_overlapping(left: Loc, right: Loc) -> bool:
    first_end = min((loc.end_line, loc.end_column) for loc in (left, right))
    return left.file == right.file and max(left.start, right.start)[1:] < first_end


def attribute_release(context: AnalysisContext, ref: Ref, release: Step, reported: Step) -> Attribution:
    """`release` is a second or invalid release of `ref`. `reported` is that step, or an earlier copy or adoption."""
    frames, first = context.stack.get_frames(reported), ref.invalidation
    if reported.kind == "adopt":
        return attribute_step(context, reported, context.stack.get_frames(release), first.frames if first else ())
    if reported.kind != "free":
        return Attribution(reported, frames, len(frames))
    if first and first.step.kind == "free":
        if first.step.loc == release.loc and count_shared_frames(frames, first.frames):
            return attribute_step(context, release, first.frames)
        destructor = next((frame.function for frame in reversed(frames) if frame.function.kind == "destructor"), None)
        if destructor and all(
            frame.function.owner != destructor.owner for frame in context.stack.get_frames(first.step)
        ):
            return attribute_step(context, first.step, frames)  # code outside the class released what the class owns
    depth, minimum_depth = len(frames), max(1, count_shared_frames(frames, first.frames) if first else 0)
    while depth > minimum_depth and _is_argument(context, frames[depth - 1], ref.obj):
        depth -= 1
    return Attribution(release, frames, depth)


def _is_argument(context: AnalysisContext, frame: Frame, obj: Obj) -> bool:
    """Return True if a parameter of `frame` points to `obj`, directly or through a reference or second pointer."""
    first = 1 if frame.function.owner else 0
    for parameter in filter(None, frame.variables[first : first + frame.function.parameter_count]):
        if type(value := heap.peek_value(context, (parameter, ()))) is Ref:
            pointee = heap.peek_value(context, (value.obj, value.path))
            if value.obj is obj or (type(pointee) is Ref and pointee.obj is obj):
                return True
    return False


def attribute_leak(
    context: AnalysisContext, acquired: Step, leak_step: Step, owner_classes: Sequence[str]
) -> Attribution:
    """`owner_classes` name the classes whose destruction loses the pointer, if any."""
    frames = context.stack.get_frames(acquired)
    leaking_functions = {frame.function.symbol for frame in context.stack.get_frames(leak_step)}
    depth = count_shared_frames(frames, context.stack.get_frames(leak_step))
    for index, frame in enumerate(frames[depth:], depth + 1):
        function = frame.function
        # A function that overwrites the result of its own earlier call is responsible, and not its caller.
        overwrites_own_result = leak_step.detail == "overwritten" and function.symbol in leaking_functions
        # No statement calls a default member initializer, so its caller has no location to report.
        if is_method_of(function, owner_classes) or overwrites_own_result or function.kind == "initializer":
            depth = index
    return Attribution(acquired, frames, depth)


def is_method_of(function: Function, classes: Sequence[str]) -> bool:
    class_name = _get_unqualified_name(function.name.rpartition("::")[0])
    return bool(function.owner) and class_name in map(_get_unqualified_name, classes)


def _get_unqualified_name(class_name: str) -> str:
    return class_name.partition("<")[0].rpartition("::")[2]
