"""Builds the trace of a hazard, and classifies the borrow in it."""

from collections.abc import Iterable

from ortlint.analysis.domain import heap
from ortlint.analysis.domain.addresses import get_type_at
from ortlint.analysis.domain.values import Ref
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.ownership import Step


def build_trace(*parts: Iterable[Step | None]) -> tuple[Step, ...]:
    return tuple({(step.kind, step.loc): step for part in parts for step in part if step}.values())


def get_borrow_step(ref: Ref) -> Step:
    """Return the step at which the current holder of `ref` began to depend on its target."""
    return next((step for step in reversed(ref.history) if step.kind == "borrow"), ref.history[0])


def get_role(context: AnalysisContext, ref: Ref) -> str:
    if ref.loan and ref.loan.role:
        return ref.loan.role
    if kind := ref.obj.kind or context.types.get_object_kind(ref.obj.type):
        return kind.role
    if heap.is_tracked(context, ref.obj):
        return "view"
    if context.types.is_tracked_owner(ref.obj.type):
        return "buffer"  # as for a pointer to one of its members
    element = context.types[get_type_at(context.types, (ref.obj, ref.path))]
    return "name" if element.name in ("char", "wchar_t") else "dependency" if element.symbol else "buffer"
