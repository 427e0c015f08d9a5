"""Symbolic string contents, so that comparisons of one string with different literals exclude each other."""

from typing import Literal

from ortlint.analysis.domain import arithmetic, heap
from ortlint.analysis.domain.values import SIZE, TEXT, AbstractValue, Ref
from ortlint.analysis.execution.call_site import CallSite, Slot
from ortlint.analysis.program.verb_traits import VerbTrait
from ortlint.models.effects import Effect
from ortlint.models.library import CallModel


def _load_text(site: CallSite, slot: Slot) -> AbstractValue:
    """Return the literal or the symbol for the text of the string, view or character pointer in `slot`."""
    context, model = site.context, site.context.types.get_model(slot.type)
    if slot.address and model and model.short:
        address = slot.address
    elif type(pointer := site.load_content(slot)) is not Ref:
        return pointer if type(pointer) is str else None
    elif pointer.invalidation or pointer.obj.variable or model:
        return None
    elif pointer.obj.parent_ownership == "owns" and pointer.obj.parent and pointer.path == (0,):
        address = pointer.obj.parent
    else:
        address = pointer.obj, pointer.path
    field = heap.extend_address(address, TEXT)
    text = heap.load_scalar(context, field)
    heap.write_value(context, field, text)  # only a stored symbol is replaced by a later havoc
    return text


def apply_comparison(site: CallSite, effect: Effect, operator: Literal["==", "!=", "<=>"]) -> None:
    """Write the result of applying `operator` to the texts of `effect.object` and `effect.using`."""
    address = site.get_slot(effect.subject).address
    if not (address and effect.object and effect.using):
        return
    left, right = (_load_text(site, site.get_slot(operand)) for operand in (effect.object, effect.using))
    if left is None or right is None:
        return
    if operator == "<=>" and type(left) is str and type(right) is str:
        heap.write_value(site.context, address, (left > right) - (left < right))
    else:
        heap.write_value(
            site.context, address, arithmetic.apply_operator("==" if operator == "==" else "!=", left, right)
        )


def havoc_receiver_text(site: CallSite, model: CallModel | None) -> None:
    """Drop what is known of the text of a string on which a non-const method is called."""
    context, receiver = site.context, site.receiver and site.receiver.value
    if type(receiver) is not Ref or not context.state.has_scalar((receiver.obj, (*receiver.path, TEXT))):
        return
    address = receiver.obj, receiver.path
    field = heap.extend_address(address, TEXT)
    text = heap.load_scalar(context, field)
    if (
        type(text) is str
        and model
        and all(context.view.has_trait(effect, VerbTrait.KEEPS_LENGTH) for effect in model.effects)
    ):
        heap.write_value(context, heap.extend_address(address, SIZE), len(text))  # element access keeps the length
    heap.write_unknown(context, field)
