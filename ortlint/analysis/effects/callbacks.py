"""Callbacks that a library calls on completion of an asynchronous call."""

from contextlib import suppress

from ortlint.analysis.domain import heap
from ortlint.analysis.domain.values import Actual, FunctionValue, Ref, Unknown
from ortlint.analysis.effects import ownership
from ortlint.analysis.execution.call_site import CallSite
from ortlint.analysis.execution.context import PathTerminated
from ortlint.models.effects import Effect, Operand


def apply_completion(site: CallSite, effect: Effect) -> None:
    """Call `effect.subject` with the output array `effect.object`, and record the outputs that it frees.

    Its other effects are discarded, because they happen at an unknown later time. For the same reason, a null slot
    becomes unknown.
    """
    assert effect.object
    outputs = effect.object._replace(steps=(("[", "*"),))
    _record_freed_outputs(site, effect, outputs)
    for slot in site.get_slots(outputs, effect.using):
        if slot.address and heap.peek_value(site.context, slot.address) == 0:
            heap.write_unknown(site.context, slot.address)


def _record_freed_outputs(site: CallSite, effect: Effect, outputs: Operand) -> None:
    assert effect.object
    context, callback = site.context, site.load_value(effect.subject)
    body = context.view.find_function(callback.callee) if type(callback) is FunctionValue else None
    if body is None:
        return
    types, later = context.types, context.fork()
    heap.erase_cells(later, (later.objects.pending, ()))
    later_site = CallSite(later, site.callee, site.receiver, site.arguments, site.result, site.tracked)
    ownership.apply_fill(later_site, Effect("fills", outputs, kind=effect.kind, using=effect.using))
    first = 1 if body.owner else 0
    arguments = [
        Actual(
            site.load_value(effect.object) if types.is_pointer(types.get_element(it.type)) else Unknown(),
            it.type,
            "value",
            it.loc,
        )
        for it in body.locals[first : first + body.parameter_count]
    ]
    with suppress(PathTerminated):
        context.interpreter.invoke_function(later, body, None, arguments, is_cleanup=True)
        for slot in site.get_slots(outputs, effect.using):
            output = heap.peek_value(later, slot.address) if slot.address else None
            if slot.address and type(output) is Ref and output.invalidation and output.ownership == "owns":
                heap.write_value(context, slot.address, output)
