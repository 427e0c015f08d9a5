"""Allocators that the program defines and passes to a library as a struct of callbacks."""

from contextlib import suppress
from typing import NamedTuple

from ortlint.analysis.domain import arithmetic, heap
from ortlint.analysis.domain.addresses import get_type_at
from ortlint.analysis.domain.values import FIELD_TYPES, AbstractValue, Actual, FunctionValue, Obj, Ref, Unknown
from ortlint.analysis.execution.call_site import CallSite
from ortlint.analysis.execution.context import AnalysisContext, PathTerminated
from ortlint.models.effects import Effect


class Callback(NamedTuple):
    """A callback of the program's own `allocator`. `function` is None if its value is unknown."""

    allocator: Ref
    function: FunctionValue | None


def find_callback(site: CallSite, effect: Effect) -> Callback | None:
    """Return the member that `effect.callback` names, or None unless the program defines that allocator."""
    if not effect.callback:
        return None
    *steps, (_, member) = effect.callback.steps
    allocator = site.load_value(effect.callback._replace(steps=tuple(steps)))
    if type(allocator) is not Ref or allocator.invalidation:
        return None
    function = heap.peek_value(site.context, (allocator.obj, (*allocator.path, member)))
    if type(function) is FunctionValue:
        return Callback(allocator.make_raw_pointer(), function)
    return Callback(allocator.make_raw_pointer(), None) if _is_program_defined(site.context, allocator) else None


def assume_allocator_is_non_null(site: CallSite, effect: Effect) -> None:
    """The call in `effect.callback` dereferences the allocator, so a later null check cannot skip the release."""
    if effect.callback:
        allocator = site.load_value(effect.callback.strip_last_step())
        arithmetic.assume_dereferenced(site.context.state.path_condition, allocator)


def _is_program_defined(context: AnalysisContext, allocator: Ref) -> bool:
    """A plain pointer or reference of unknown origin counts as one of the library's allocators."""
    obj = allocator.obj
    is_member = any(isinstance(key, FIELD_TYPES) for key in allocator.path)
    if is_member or context.types.get_bases(get_type_at(context.types, (obj, allocator.path))):
        return True
    if obj.variable:
        return not obj.escaped or obj in context.objects.globals.values()
    return obj.origin is not None and obj.kind is None


def find_deallocator(context: AnalysisContext, allocate: Callback) -> str:
    """Return the deallocator for the result of `allocate`, or "" unless it is known to be a block with no owner."""
    result = Obj(variable=True)
    context = context.fork()  # the callback's effects are discarded
    with suppress(PathTerminated):
        if _invoke_callback(context, allocate, Unknown(), result):
            block = heap.peek_value(context, (result, ()))
            if type(block) is Ref and (obligation := heap.get_obligation(context, block.obj)) and obligation.step:
                holders = {holder for (holder, _), _ in heap.iter_references(context, block.obj)}
                return block.obj.deallocator if holders == {result} else ""
    return ""


def frees_argument(context: AnalysisContext, deallocate: Callback) -> bool:
    """Return True if `deallocate` is known to free the pointer that it receives."""
    context = context.fork()  # the callback's effects are discarded
    with suppress(PathTerminated):
        block, observer = Obj(first_borrow=context.make_step("borrow")), (Obj(variable=True), ())
        heap.write_value(context, observer, Ref(block))
        if _invoke_callback(context, deallocate, Ref(block), Obj(variable=True)):
            pointer = heap.peek_value(context, observer)
            return type(pointer) is Ref and pointer.invalidation is not None
    return False


def _invoke_callback(context: AnalysisContext, callback: Callback, argument: AbstractValue, result: Obj) -> bool:
    body = context.view.find_function(callback.function.callee) if callback.function else None
    arguments = [Actual(value, None, "value", context.statement.loc) for value in (callback.allocator, argument)]
    return body is not None and context.interpreter.invoke_function(context, body, None, arguments, (result, ()))
