"""Handlers for the model effects that select or record the outcome of a call."""

from ortlint.analysis.domain import heap
from ortlint.analysis.domain.values import EXPECTS_EXCEPTION, Ref, get_part
from ortlint.analysis.execution.call_site import CallSite
from ortlint.models.effects import Effect


def apply_decide(site: CallSite, effect: Effect) -> None:
    """Set the flag `effect.subject` to true. If the caller reads it, fork a path on which it is false.

    A caller that ignores the flag expects the call to succeed, so the other path would only give false positives.
    """
    context, flag = site.context, site.get_slot(effect.subject).address
    if flag is None:
        return
    call, outcomes = (site.callee.name, flag, None), context.flow.outcomes
    if outcomes and outcomes.state is context.state:
        if outcomes.replayed and outcomes.replayed[0] == call:
            heap.write_value(context, flag, 0)
            return
        if _is_flag_read(site, effect):
            outcomes.alternatives.append((call, context.state))
    heap.write_value(context, flag, 1)


def _is_flag_read(site: CallSite, effect: Effect) -> bool:
    context, result = site.context, site.statement and site.statement.result
    if not result:
        return False
    member = effect.subject.steps[0][1] if effect.subject.steps else None
    return context.view.get_local_reads(context.stack.frames[-1].function).may_read(result, member)


def apply_fail(site: CallSite, effect: Effect) -> None:
    """Continue the path as that of a failed test, whose leaks are not reported."""
    state = site.context.state
    state.suppress_leaks, state.leaks = True, ()


def apply_expect(site: CallSite, effect: Effect) -> None:
    """Record that a test expects the rest of the enclosing `try` block to throw."""
    context = site.context
    heap.write_value(context, (context.objects.library, (EXPECTS_EXCEPTION,)), context.flow.try_depth)


def apply_uncaught_exception_count(site: CallSite, effect: Effect) -> None:
    """Set `effect.subject` to the number of exceptions for which destructors are running."""
    if address := site.get_slot(effect.subject).address:
        heap.write_value(site.context, address, site.context.flow.uncaught_exception_count)


def apply_error_code(site: CallSite, effect: Effect) -> None:
    """Set `effect.subject` to the error code of the status `effect.object`.

    The library returns null for success, so the code is 0 only then, unless the program created the status.
    """
    address, status = site.get_slot(effect.subject).address, site.load_value(effect.object)
    if address and type(status) is Ref and not status.invalidation:
        code = status.obj if status.obj.nullable else heap.load_scalar(site.context, (status.obj, (get_part("code"),)))
        heap.write_value(site.context, address, code)
