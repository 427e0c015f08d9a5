"""The effects that make and lock weak pointers."""

from ortlint.analysis.domain import heap
from ortlint.analysis.domain.annotations import get_annotation, set_annotation
from ortlint.analysis.domain.values import DELETER, Ref, WeakTarget
from ortlint.analysis.execution.call_site import CallSite
from ortlint.models.effects import Effect


def _get_target(site: CallSite, effect: Effect) -> WeakTarget | None:
    """The target of `effect.object`, which is a weak pointer, a shared pointer or an address."""
    assert effect.object
    source = site.get_slot(effect.object)
    if source.address and not site.context.types.get_model(source.type):
        annotation = get_annotation(site.context, source.address)
        return annotation if type(annotation) is WeakTarget else None
    pointer = site.load_content(source)
    return WeakTarget((pointer.obj, pointer.path)) if type(pointer) is Ref and not pointer.invalidation else None


def apply_observe(site: CallSite, effect: Effect) -> None:
    set_annotation(site.context, site.get_slot(effect.subject).address, _get_target(site, effect))


def apply_lock(site: CallSite, effect: Effect) -> None:
    """Copy a live shared pointer to the target. If none is known, the result has unknown co-owners."""
    context, result, target = site.context, site.get_slot(effect.subject).address, _get_target(site, effect)
    if result is None:
        return
    heap.write_unknown(context, result)
    for owner, pointer in heap.iter_references(context, target.address[0]) if target else ():
        if target and pointer.ownership == "shares":
            heap.write_value(context, result, pointer._replace(path=target.address[1]))
            if (deleter := heap.peek_value(context, heap.extend_address(owner, DELETER))) is not None:
                heap.write_value(context, heap.extend_address(result, DELETER), deleter)
            return
