"""Relates the result of a container's `capacity()` to whether the container reallocates."""

from ortlint.analysis.domain import arithmetic, heap
from ortlint.analysis.domain.values import CAPACITY, AbstractValue, GhostField
from ortlint.analysis.execution.call_site import CallSite, Slot
from ortlint.models.effects import Effect

# Under `CAPACITY`, so that a havoc keeps it. It is at least the reserved capacity, and may be greater.
_REPORTED_PATH = CAPACITY, GhostField("reported")
UNBOUNDED_INCREASE = 2**31
"""Added to a size or a capacity that grows by an unknown amount, so that it exceeds any other."""


def apply_measure(site: CallSite, effect: Effect) -> None:
    """Set `effect.subject` to the symbol for the capacity of `effect.object`."""
    assert effect.object
    context, result, container = site.context, site.get_slot(effect.subject), site.get_slot(effect.object)
    if result.address and container.address:
        address = heap.extend_address(container.address, *_REPORTED_PATH)
        capacity = (
            heap.load_scalar(context, address) if context.state.has_scalar(address) else context.statement.unknown
        )
        heap.write_value(context, address, capacity)
        heap.write_value(context, result.address, capacity)


def decide_reallocation(site: CallSite, container: Slot, size: AbstractValue) -> bool | None:
    """Return whether `size` elements exceed the reported capacity of `container`, or None if no test has shown that.

    Unless they are known to fit, assume that they do not, and change that capacity.
    """
    assert container.address
    context, address = site.context, heap.extend_address(container.address, *_REPORTED_PATH)
    if not context.state.has_scalar(address):
        return None
    capacity, old_size = heap.load_scalar(context, address), site.get_size(container)
    overflows = [arithmetic.compare_less(capacity, size)]
    if arithmetic.compute_difference(size, old_size) == 1:
        overflows += (
            arithmetic.compare_equal(old_size, capacity),
            arithmetic.compare_equal(capacity, old_size),
            arithmetic.apply_operator(">=", old_size, capacity),
        )
    truth_values = [arithmetic.decide_condition(context.state.path_condition, it) for it in overflows]
    if False in truth_values:
        return False
    for condition in overflows:
        arithmetic.assume_condition(context.state.path_condition, condition, True)
    heap.write_value(context, address, arithmetic.add_scalars(capacity, UNBOUNDED_INCREASE))
    return any(truth_values) or None
