"""Handlers for the model effects that change the indices of a container's elements."""

from collections.abc import Callable

from ortlint.analysis import limits
from ortlint.analysis.domain import arithmetic, heap
from ortlint.analysis.domain.naming import make_party_at
from ortlint.analysis.domain.values import FIELD_TYPES, SIZE, AbstractValue, Derived, Key, Obj, Ref
from ortlint.analysis.execution.call_site import CallSite, Slot
from ortlint.analysis.execution.construction import construct_value, escape_arguments
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.execution.destruction import destroy_value, invalidate_pointers, make_invalidation
from ortlint.models.effects import Effect


def _move_elements(
    context: AnalysisContext, storage: Obj, get_new_key: Callable[[Key], Key | None], size: AbstractValue = None
) -> None:
    """Move each element of `storage` to the index from `get_new_key`, if not None. Pointers follow their elements.

    Scalars, such as string literals, are kept only if `size` is a constant.
    """
    paths = [
        *((index,) for index in range(min(size, limits.MAX_INITIALIZER_LIST_LENGTH) if type(size) is int else 0)),
        *heap.get_cells(context, storage),
        *(ref.path for _, ref in heap.iter_references(context, storage) if ref.ownership == "points"),
    ]
    keys = [key for key in dict.fromkeys(path[0] for path in paths if path) if not isinstance(key, FIELD_TYPES)]
    temporary = Obj()
    for key in keys:
        if (new_key := get_new_key(key)) is not None:
            heap.relocate_cells(context, storage, (temporary, (new_key,)), (key,))
    heap.havoc_scalars(context, (storage, ()))
    heap.relocate_cells(context, temporary, (storage, ()))
    heap.remove_object(context, temporary)


def _renumber_elements(site: CallSite, container: Slot, storage: Obj, offset: int) -> None:
    """Add `offset` to the size of `container` and to each index in `storage` but that of a removed first element."""
    assert container.address
    _move_elements(
        site.context, storage, lambda key: arithmetic.add_scalars(key, offset) if key != 0 or offset > 0 else None
    )
    size = arithmetic.add_scalars(site.get_size(container), offset)
    heap.write_value(site.context, heap.extend_address(container.address, SIZE), size)


def apply_at_position(apply: Callable[[CallSite, Effect], None], site: CallSite, effect: Effect) -> None:
    """Append elements with `apply`. If the iterator `effect.position` has a constant index, move them there."""
    if effect.position is None:
        return apply(site, effect)
    context, container = site.context, site.get_slot(effect.subject)
    old_size, position = site.get_size(container), site.load_value(effect.position)
    apply(site, effect)
    count = arithmetic.compute_difference(site.get_size(container), old_size)
    index = position.path[0] if type(position) is Ref and len(position.path) == 1 else None
    if type(index) is not int or index == old_size or not count or _has_number_elements(context, container):
        return None

    def get_new_key(key: Key) -> Key:
        if (offset := arithmetic.compute_difference(key, old_size)) is not None and 0 <= offset < count:
            return index + offset
        return key + count if type(key) is int and key >= index else key

    assert type(position) is Ref
    return _move_elements(context, position.obj, get_new_key, site.get_size(container))


def _has_number_elements(context: AnalysisContext, container: Slot) -> bool:
    return context.types[context.types.get_element(container.type)].kind == "number"


def erase_at_position(apply: Callable[[CallSite, Effect], None], site: CallSite, effect: Effect) -> None:
    """Remove the elements from the iterator `effect.position` to `effect.using`, or one. Then call `apply`."""
    context, first = site.context, site.load_value(effect.position)
    if type(first) is Ref and not first.invalidation and len(first.path) == 1:
        container, last = site.get_slot(effect.subject), site.load_value(effect.using)
        if container.address is None or _has_number_elements(context, container):
            heap.havoc_scalars(context, (first.obj, ()))
        elif context.types.is_object(context.types.get_element(container.type)):
            count = (
                arithmetic.compute_difference(last.path[-1], first.path[0]) if type(last) is Ref and last.path else 1
            )
            _remove_objects(site, container, first, count)
    apply(site, effect)


def _remove_objects(site: CallSite, container: Slot, first: Ref, count: int | None) -> None:
    """Destroy `count` elements from `first` on, and renumber the others. A `count` of None is unknown."""
    assert container.address
    context, element = site.context, site.context.types.get_element(container.type)
    invalidation = make_invalidation(context, "replace", make_party_at(context, container.address), site.name)
    for key in heap.get_element_keys(context, (first.obj, ())):
        if arithmetic.compute_difference(key, first.path[0]) in range(count or 0):
            destroy_value(context, (first.obj, (key,)), element, invalidation)

    def get_new_key(key: Key) -> Key | None:
        offset = arithmetic.compute_difference(key, first.path[0])
        if offset is not None and offset < (count or 0):
            return None
        if offset is None or count is None:
            return Derived(context.statement.unknown, key)
        return arithmetic.add_scalars(key, -count)

    _move_elements(context, first.obj, get_new_key)


def apply_shift(site: CallSite, effect: Effect) -> None:
    """Remove the first element of the subject."""
    context, container = site.context, site.get_slot(effect.subject)
    storage = site.load_content(container)
    if container.address and type(storage) is Ref and not storage.invalidation:
        first = storage.obj, (0,)
        invalidation = make_invalidation(context, "replace", make_party_at(context, container.address), site.name)
        destroy_value(context, first, context.types.get_element(container.type), invalidation)
        invalidate_pointers(context, first, invalidation, lambda ref: ref.ownership == "points")
        heap.erase_cells(context, first, fresh=False)
        _renumber_elements(site, container, storage.obj, -1)


def apply_prepend(site: CallSite, effect: Effect) -> None:
    """Construct a new first element of the subject from `effect.object`."""
    assert effect.object
    context, container, arguments = site.context, site.get_slot(effect.subject), site.get_actuals(effect.object)
    storage = site.load_content(container)
    if container.address and type(storage) is Ref and not storage.invalidation:
        # The arguments may refer to elements, so the new one is constructed before those are renumbered.
        construct_value(context, (storage.obj, (-1,)), context.types.get_element(container.type), arguments)
        _renumber_elements(site, container, storage.obj, 1)
    else:
        escape_arguments(context, arguments, changed=False)
