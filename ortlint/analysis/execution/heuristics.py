"""Suppressions that act on the state, before any checker sees a hazard."""

from ortlint.analysis.debug_log import register_suppression
from ortlint.analysis.domain import heap
from ortlint.analysis.domain.values import FIELD_TYPES, Address, Arm, Key, Moved, Obj, Path, Ref
from ortlint.analysis.execution.context import AnalysisContext


@register_suppression
def is_repeated_move(context: AnalysisContext, arm: Arm) -> bool:
    """This path already moved a value in this branch, and a condition in a loop is usually true only once."""
    return any(type(cell) is Moved and cell.arm == arm for cell in context.state.iter_cells())


@register_suppression
def is_handle_parameter(context: AnalysisContext, obj: Obj) -> bool:
    """The freed object is an entry point's `this` or reference parameter of a handle type, not a local variable."""
    return obj.variable and context.types[obj.type].name in context.view.models.objects


@register_suppression
def is_sibling_element(context: AnalysisContext, obj: Obj, path: Path, released_path: Path) -> bool:
    """Another element of this array was released, and iterations beyond the unroll limit may release this one."""
    obligation = heap.get_obligation(context, obj)
    return bool(obligation and obligation.step) and _mask_indices(path) == _mask_indices(released_path)


def _mask_indices(path: Path) -> list[Key]:
    return [key if isinstance(key, FIELD_TYPES) else None for key in path]


@register_suppression
def is_ownership_unknown(context: AnalysisContext, obj: Obj) -> bool:
    """An object that needs a release is reachable by code that is not analysed, which may release it."""
    obligation = heap.get_obligation(context, obj)
    return bool(obligation and obligation.step)


@register_suppression
def has_unknown_capacity(context: AnalysisContext, storage: Obj) -> bool:
    """The container that grows comes from external code, which may have reserved capacity."""
    return storage.escaped


@register_suppression
def may_keep_size(context: AnalysisContext, ref: Ref) -> bool:
    """Another function took the pointer, and the new size may equal the old one, as when it is set for each frame."""
    return not ref.history or ref.history[-1].function != context.function_name


@register_suppression
def is_callback_registration(context: AnalysisContext, address: Address) -> bool:
    """A constructor passes its own object to a library, as to register a callback, so its pointers are kept."""
    if not (context.stack.in_unmodelled_call and context.stack.frames):
        return False
    this_variables = (frame.variables[0] for frame in context.stack.frames if frame.function.kind == "constructor")
    objects = (heap.peek_value(context, (this, ())) for this in this_variables if this)
    return any(type(ref) is Ref and address in (heap.get_extent(ref), (ref.obj, ref.path)) for ref in objects)


@register_suppression
def is_inserted_by_earlier_call(context: AnalysisContext) -> bool:
    """The map rejects a handle because an earlier method call inserted its key, and there is no evidence of both."""
    return context.entry.call_index > 1
