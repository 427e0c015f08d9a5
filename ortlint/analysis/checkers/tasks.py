"""Reports the objects that are destroyed while a task of another thread still uses them."""

from typing import override

from ortlint.analysis.checkers.dangling import DanglingChecker
from ortlint.analysis.checkers.reporter import Reporter, ReportingChecker
from ortlint.analysis.debug_log import register_suppression
from ortlint.analysis.domain import tasks
from ortlint.analysis.domain.addresses import get_type_at
from ortlint.analysis.domain.values import Address, Invalidation, MemberOperation, Obj, Ref
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.execution.destruction import list_members
from ortlint.ir.code import TypeId
from ortlint.ownership import Party


class TaskChecker(ReportingChecker):
    def __init__(self, reporter: Reporter, dangling: DanglingChecker) -> None:
        super().__init__(reporter)
        self._dangling = dangling

    @override
    def on_invalidate(self, context: AnalysisContext, ref: Ref) -> None:
        if not (ref.loan and tasks.TASK_NEED in ref.loan.need and (task := tasks.find_task(context, ref))):
            return
        assert ref.invalidation and task.origin
        owners = tasks.list_owner_addresses(context, task)
        is_first = sum(it.invalidation is not None for it in tasks.iter_task_loans(context, task)) == 1
        if not (is_first and (owners or tasks.is_detached(context, task))):
            return
        if (
            is_unwinding(context)
            or is_started_by_earlier_call(context, task)
            or (not owners and is_detached_until_exit(context, task))
        ):
            return
        operations: tuple[MemberOperation, ...] = ()
        if member := _find_owning_member(context, ref.invalidation, owners):
            operations, member_type = member
            if "order" not in ref.loan.need and is_never_joined(context, member_type):
                return
        use = context.make_step("use", detail=task.origin.detail, loc=task.origin.loc)
        self._dangling.report_dangling(
            context, ref, "destroy-after-end", Party("", "thread"), use, (), None, operations
        )


def _find_owning_member(
    context: AnalysisContext, invalidation: Invalidation, owners: list[Address]
) -> tuple[tuple[MemberOperation, ...], TypeId] | None:
    """If `invalidation` destroys a sibling of the member that contains one of `owners`, return the operations that will
    destroy that member, and its type.
    """
    types = context.types
    for depth, operation in enumerate(invalidation.member_operations):
        obj, prefix = operation.address
        names = {path[len(prefix)] for owner, path in owners if owner is obj and path[: len(prefix)] == prefix != path}
        hierarchy = map(types.get_definition, types.get_class_hierarchy(get_type_at(types, operation.address)))
        definition = next((it for it in hierarchy if it and it.name == operation.owner), None)
        if definition is None or operation.phase != "destruction":
            continue
        for name, type_id, other in list_members(context, operation.address, definition, "destruction"):
            is_owner = name in names if name else any(types.get_field(type_id, it) for it in names if type(it) is str)
            if is_owner and other.member != operation.member:
                return (*invalidation.member_operations[:depth], other), type_id
    return None


@register_suppression
def is_unwinding(context: AnalysisContext) -> bool:
    """An exception skips the join of a thread, as it can in nearly all code that starts one."""
    return context.state.thrown is not None


@register_suppression
def is_started_by_earlier_call(context: AnalysisContext, task: Obj) -> bool:
    """One method starts the task, and there is no evidence that this one is called while it runs."""
    assert task.origin
    return bool(context.entry.method) and context.stack.get_frames(task.origin)[:1] != context.stack.frames[:1]


@register_suppression
def is_detached_until_exit(context: AnalysisContext, task: Obj) -> bool:
    """A detached thread uses a global, an instance or a variable of `main`, which may last until the process ends."""
    is_service = (tasks.MAY_WAIT,) in context.state.get_written_cells(task)
    return len(context.stack.frames) <= (context.entry.whole_program and is_service)


@register_suppression
def is_never_joined(context: AnalysisContext, member_type: TypeId) -> bool:
    """The member's destructor does not join its thread, so this path ends in `std::terminate` in any member order."""
    return not context.types.has_user_destructor(member_type)
