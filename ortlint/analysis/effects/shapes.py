"""The effects that record a matrix's shape, and that reallocate its storage when the shape changes."""

from functools import partial, reduce

from ortlint.analysis.domain import arithmetic
from ortlint.analysis.domain.annotations import get_annotation, set_annotation
from ortlint.analysis.domain.naming import make_party_at
from ortlint.analysis.domain.values import AbstractValue, Fresh, Ref, Shape, Unknown
from ortlint.analysis.execution.call_site import CallSite, Slot
from ortlint.analysis.execution.destruction import havoc_memory, make_invalidation, release_wrapper
from ortlint.models.effects import Effect, Operand, ShapeExpression

type Components = list[AbstractValue]


def _load_shape(site: CallSite, slot: Slot, component_count: int) -> Components:
    """Each unknown component is a new symbol."""
    shape = get_annotation(site.context, slot.address)
    known = dict(enumerate(shape.components)) if type(shape) is Shape else {}
    return [known.get(index) or Unknown() for index in range(component_count)]


def _store_shape(site: CallSite, slot: Slot, components: Components) -> None:
    known = [None if type(it) is Unknown or (type(it) is int and it <= 0) else it for it in components]
    set_annotation(site.context, slot.address, Shape(tuple(known)) if any(known) else None)


def _evaluate_operand(site: CallSite, operand: Operand, previous: Components, index: int) -> AbstractValue:
    match operand.root:
        case "previous":
            return previous[index if operand.number < 0 else operand.number]
        case "unknown":
            return Unknown()
        case "args":
            positions = range(operand.number, len(site.arguments))
            factors = [_evaluate_operand(site, Operand("arg", it), previous, index) for it in positions]
            return reduce(partial(arithmetic.apply_operator, "*"), factors) if factors else Unknown()
    slot = site.get_slot(operand)
    if site.context.types.is_object(slot.type):
        return _load_shape(site, slot, len(previous))[index]
    value = site.load_scalar(operand)
    return Unknown() if value is None or value is site.context.statement.unknown or type(value) is Ref else value


def _evaluate_shape(site: CallSite, expressions: tuple[ShapeExpression, ...], previous: Components) -> Components:
    components: Components = []
    for index, expression in enumerate(expressions):
        value: AbstractValue = 0
        for operator, operand in expression:
            right = _evaluate_operand(site, operand, previous, index)
            if operator != "||":
                value = arithmetic.apply_operator(operator, value, right)
            elif value == 0:
                value = right
        components.append(Unknown() if value == 0 else value)
    return components


def apply_annotate(site: CallSite, effect: Effect) -> None:
    """Set the subject's shape to `effect.shape`, to that of `effect.using`, or else to unknown."""
    slot = site.get_slot(effect.subject)
    if effect.using:
        set_annotation(site.context, slot.address, get_annotation(site.context, site.get_slot(effect.using).address))
    else:
        _store_shape(site, slot, _evaluate_shape(site, effect.shape, _load_shape(site, slot, len(effect.shape))))


def _compare_shapes(previous: Components, requested: Components) -> bool | None:
    """Return whether the shapes are equal, or None if that is unknown."""
    differences = list(map(arithmetic.compute_difference, previous, requested, strict=True))
    return False if any(differences) else None if None in differences else True


def apply_renew(site: CallSite, effect: Effect) -> None:
    """Reallocate an output whose shape changes. With no `effect.shape`, each in-place call changes it."""
    context, slot = site.context, site.get_slot(effect.subject)
    model = context.types.get_model(slot.type)
    if not (slot.address and model and model.holds in ("shares", "owns")):
        return
    storage, source = site.load_content(slot), site.load_value(effect.object)
    is_in_place = type(storage) is Ref and type(source) is Ref and storage.obj is source.obj
    # An output proxy takes over the matrix's shape, since any call that receives the proxy may change it.
    proxy = site.get_slot(effect.subject._replace(dereferenced=False))
    previous = _load_shape(site, proxy, len(effect.shape))
    requested = _evaluate_shape(site, effect.shape, previous if is_in_place else [Unknown() for _ in previous])
    if not effect.shape or any(type(it) is int and it < 0 for it in requested):
        is_equal = False if is_in_place else None
    else:
        is_equal = _compare_shapes(previous, requested)
    if is_equal is None and is_in_place and type(storage) is Ref and model.holds == "shares":
        # Storage that the matrix owns is kept: either way, it lives no longer than the matrix and its copies.
        is_constant = any(type(new) is int and new != old for old, new in zip(previous, requested, strict=True))
        if storage.ownership == "shares" and storage.obj.escaped and is_constant:
            is_equal = False  # the function converts an arbitrary input to a constant size or type
        elif storage.ownership == "points":
            havoc_memory(context, slot.address, depth=0)
    if is_equal is False and (effect.shape or model.holds == "shares"):
        invalidation = make_invalidation(context, "replace", make_party_at(context, slot.address), site.name)
        release_wrapper(context, slot.address, slot.type, invalidation, Fresh())
    set_annotation(context, proxy.address, None)
    _store_shape(site, slot, requested)
