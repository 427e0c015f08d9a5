"""Applies the contract key `elements` to a sequence that may be a shape."""

from ortlint.analysis import limits
from ortlint.analysis.domain import dimensions, heap
from ortlint.analysis.execution.call_site import CallSite
from ortlint.analysis.execution.construction import load_argument_value
from ortlint.models.effects import Operand

_THIS, _FIRST_ARGUMENT = Operand("this"), Operand("arg")


def update_elements(site: CallSite, change: str) -> None:
    context = site.context
    if site.callee.const or not dimensions.is_dimension_sequence(context, (site.receiver or site.result).type):
        return
    slot = site.get_slot(_THIS)
    if slot.address is None:
        return
    if change == "appended" and type(size := site.get_size(slot)) is int:
        argument = site.arguments[0]
        is_number = context.types[argument.type].kind == "number"
        value = load_argument_value(context, argument) if is_number else context.statement.unknown
        dimensions.store_element(context, slot.address, slot.type, size - 1, value)
        return
    dimensions.havoc_elements(context, slot.address, slot.type)
    if change == "listed" and (items := site.get_slot(_FIRST_ARGUMENT)).address:
        length = context.types[items.type].length or 0
        for index in range(length if length <= limits.MAX_RANK else 0):
            if type(item := heap.peek_value(context, heap.extend_address(items.address, index))) is int:
                dimensions.store_element(context, slot.address, slot.type, index, item)
