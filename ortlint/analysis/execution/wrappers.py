"""Follows a tracked object into a class template that has no model, such as an unknown `Result<Ort::Value>`.

Such a wrapper may share its content, so the content is never destroyed. Only its borrows can still dangle.
"""

from ortlint.analysis.domain import heap
from ortlint.analysis.domain.values import WRAPPED, Actual, Address, Ref
from ortlint.analysis.execution import obligations
from ortlint.analysis.execution.call_site import CallSite
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.execution.copy_move import transfer_value
from ortlint.analysis.execution.destruction import havoc_memory
from ortlint.ir.code import TypeId


def _is_unmodelled_class(context: AnalysisContext, type_id: TypeId | None) -> bool:
    types = context.types
    return types[type_id].kind == "record" and not (types.get_model(type_id) or types.get_definition(type_id))


def _get_content_cell(context: AnalysisContext, wrapper: Actual) -> Address | None:
    value = wrapper.value
    if type(value) is not Ref or value.invalidation:
        return None
    cell = value.obj, (*value.path, WRAPPED)
    return cell if type(heap.peek_value(context, cell)) is Ref else None


def _take_content(site: CallSite, argument: Actual, content_types: tuple[TypeId, ...] | None) -> Ref | None:
    """Take the tracked object that `argument` is or wraps, if its type is one of `content_types`. None allows any."""
    context, value = site.context, argument.value
    if type(value) is not Ref or value.invalidation:
        return None
    if cell := _get_content_cell(context, argument):
        content = heap.peek_value(context, cell)
        if type(content) is not Ref or content.obj.type not in (content_types or ()):
            return None
        heap.erase_cells(context, cell)
        return content
    types, source = context.types, (value.obj, value.path)
    is_tracked_rvalue = argument.mode == "rvalue" and types.is_object(argument.type)
    if not (is_tracked_rvalue and types.has_tracked_object(argument.type)):
        return None
    if content_types is not None and argument.type not in content_types:
        return None
    block = heap.allocate_object(context, argument.type, None, "")
    transfer_value(context, (block, (0,)), source, argument.type, move=True)
    obligations.drop_reachable_obligations(context, (block, ()))
    havoc_memory(context, source)  # the callee may not have moved it
    return Ref(block)


def apply_wrapper_call(site: CallSite) -> bool:
    """Apply the unmodelled library call at `site` if it fills or accesses a wrapper. Return whether it does."""
    context, types, result = site.context, site.context.types, site.result
    if site.receiver and not site.arguments and (cell := _get_content_cell(context, site.receiver)):
        content = heap.peek_value(context, cell)
        if type(content) is Ref and result.address and types.is_pointer(result.type):
            if types.get_element(result.type) == content.obj.type:
                heap.write_value(context, result.address, content)
                return True
        elif site.callee.const and types[result.type].kind == "number":
            return False
    elif not site.receiver and len(site.arguments) == 1 and result.address and _fill_result(site, result.address):
        return True
    for argument, _ in site.get_inputs():
        if cell := _get_content_cell(context, argument):
            heap.erase_cells(context, cell)  # the call may replace the content
    return False


def _fill_result(site: CallSite, address: Address) -> bool:
    """Move the argument of a constructor or factory function into the wrapper that it returns at `address`."""
    context, type_id = site.context, site.context.types.remove_reference(site.result.type or "")
    if not _is_unmodelled_class(context, type_id):
        return False
    # An undeclared factory returns a reference to a placeholder, from which the wrapper is then constructed.
    is_indirect = type_id != site.result.type
    content = _take_content(site, site.arguments[0], None if is_indirect else context.types[type_id].arguments)
    if content is None:
        return False
    if is_indirect:
        placeholder = heap.allocate_object(context, type_id, None, "")
        heap.write_value(context, address, Ref(placeholder))
        address = placeholder, (0,)
    heap.write_value(context, heap.extend_address(address, WRAPPED), content)
    return True
