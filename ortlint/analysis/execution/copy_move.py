"""Copies and moves, by construction and by assignment."""

from ortlint.analysis import limits
from ortlint.analysis.domain import arithmetic, dimensions, heap
from ortlint.analysis.domain.annotations import get_annotation, set_annotation
from ortlint.analysis.domain.naming import get_holder_name, get_name, get_type_noun, is_element, make_party_at
from ortlint.analysis.domain.values import (
    CAPACITY,
    CONSTRUCTED,
    DELETER,
    FOUND,
    QUERIES,
    SIZE,
    TEXT,
    WRAPPED,
    ZEROED,
    AbstractValue,
    Actual,
    Address,
    Fresh,
    GhostField,
    Moved,
    Ref,
)
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.execution.destruction import (
    destroy_value,
    get_pointer_cell,
    havoc_memory,
    invalidate_pointers,
    list_members,
    make_invalidation,
    release_wrapper,
    store_value,
)
from ortlint.ir.code import TypeId
from ortlint.ir.unit import Class, Method
from ortlint.models.schema import TypeModel

_SPECIAL_MEMBER_ROLES = ("destructor", "copy", "move", "copy-assign", "move-assign")


def mark_constructed(context: AnalysisContext, address: Address, type_id: TypeId | None) -> None:
    """Mark the object at `address` as constructed: a destructor runs only on an object that has cells."""
    if context.types.get_definition(type_id) and context.types.has_user_destructor(type_id):
        heap.write_value(context, heap.extend_address(address, CONSTRUCTED), True)


def transfer_value(
    context: AnalysisContext,
    destination: Address,
    source: Address,
    type_id: TypeId | None,
    move: bool,
    assigning: bool = False,
) -> None:
    types = context.types
    model, definition = types.get_model(type_id), types.get_definition(type_id)
    if destination == source:
        return
    if assigning and model and not model.rebinds:
        for view in (source, destination):
            context.checker.on_use(context, heap.peek_value(context, view), holder=view)
        return
    annotation = get_annotation(context, source)
    if definition and move and not _can_move(context, type_id, assigning):
        move = False
    if not move:
        context.checker.on_copy(context, type_id, source, context.statement.loc)
    if not move and types.find_move_only_type(type_id):
        havoc_memory(context, source)
        havoc_memory(context, destination)
    elif definition:
        _transfer_object(context, destination, source, definition, move, assigning)
    elif model and model.layout == "tuple":
        for part in types.get_fields(type_id):
            parts = heap.extend_address(destination, part.name), heap.extend_address(source, part.name)
            transfer_value(context, *parts, part.type, move, assigning)
    elif types[type_id].kind == "array" or (model and model.holds == "inline"):
        if assigning:
            destroy_value(
                context,
                destination,
                type_id,
                make_invalidation(context, "replace", make_party_at(context, destination, type_id)),
            )
        heap.copy_scalars(context, destination, source)
        _transfer_elements(context, destination, source, types.get_element(type_id), move)
    elif model:
        is_shape = dimensions.is_dimension_sequence(context, type_id)
        elements = dimensions.get_storage(context, source) if is_shape else None
        _transfer_wrapper(context, destination, source, type_id, model, move, assigning)
        if is_shape:
            dimensions.copy_elements(context, destination, type_id, elements)
    elif types.is_pointer(type_id):
        value = heap.load_pointer(context, source, type_id)
        if type(value) is Ref and heap.is_tracked(context, value.obj) and not value.obj.variable:
            value = value.add_step(context.make_step("copy", get_name(context, source)))
        store_value(context, destination, value)
    elif types[type_id].kind in ("number", "function"):
        heap.write_value(context, destination, heap.load_scalar(context, source))
    else:
        havoc_memory(context, destination)
        if move and (content := heap.erase_cells(context, heap.extend_address(source, WRAPPED))):
            heap.write_value(context, heap.extend_address(destination, WRAPPED), content[0])
    set_annotation(context, destination, annotation)
    if move and annotation:
        set_annotation(context, source, None)


def _can_move(context: AnalysisContext, type_id: TypeId | None, assigning: bool) -> bool:
    """Return True if `type_id` has a move operation.

    Declaring a destructor or any copy or move suppresses the implicit ones.
    """
    if context.types.find_method(type_id, "move-assign" if assigning else "move"):
        return True
    return not any(context.types.find_method(type_id, role) for role in _SPECIAL_MEMBER_ROLES)


def _find_special_member(context: AnalysisContext, type_id: TypeId, move: bool, assigning: bool) -> Method | None:
    role = ("move" if move else "copy") + ("-assign" if assigning else "")
    method = context.types.find_method(type_id, role)
    return method if method and method.definition != "default" else None


def _transfer_object(
    context: AnalysisContext, destination: Address, source: Address, owner: Class, move: bool, assigning: bool
) -> None:
    if method := _find_special_member(context, owner.type, move, assigning):
        body = context.find_special_member(method.symbol, source)
        argument = Actual(Ref(*source), owner.type, "rvalue" if move or assigning else "lvalue", context.statement.loc)
        if not (
            body
            and context.interpreter.invoke_function(
                context, body, destination, [argument if move else argument._replace(mode="lvalue")]
            )
        ):
            havoc_memory(context, source)
            havoc_memory(context, destination)
    elif context.types.is_pointer_free(owner.type) and not (
        heap.get_cells_under(context, source)
        or heap.get_cells_under(context, destination)
        or _may_be_key(context, destination)
    ):
        heap.copy_scalars(context, destination, source)
    else:
        for name, type_id, member_operation in list_members(
            context, destination, owner, "move-assignment" if assigning else "construction"
        ):
            parts = (
                (heap.extend_address(destination, name), heap.extend_address(source, name))
                if name
                else (destination, source)
            )
            if name or context.types.get_definition(type_id) or context.types.get_model(type_id):
                with context.stack.enter_member_operation(member_operation):
                    transfer_value(context, *parts, type_id, move, assigning)
    mark_constructed(context, destination, owner.type)


def _may_be_key(context: AnalysisContext, address: Address) -> bool:
    """Return True for the first part of a pair or tuple. A copy of a key also needs the unwritten members."""
    obj, path = address
    if not (path and obj.variable and (model := context.types.get_model(obj.type)) and model.layout == "tuple"):
        return False
    return path == tuple(it.name for it in context.types.get_fields(obj.type)[:1])


def _transfer_elements(
    context: AnalysisContext, destination: Address, source: Address, element: TypeId | None, move: bool
) -> None:
    if move or not context.types.is_pointer_free(element):
        for key in heap.get_element_keys(context, source):
            transfer_value(
                context, heap.extend_address(destination, key), heap.extend_address(source, key), element, move
            )


def _transfer_wrapper(
    context: AnalysisContext,
    destination: Address,
    source: Address,
    type_id: TypeId | None,
    model: TypeModel,
    move: bool,
    assigning: bool,
) -> None:
    types = context.types
    slot, source_slot = get_pointer_cell(context, destination, type_id), get_pointer_cell(context, source, type_id)
    ghost_values = {
        key: heap.load_scalar(context, heap.extend_address(source, key)) for key in _get_ghost_fields(model)
    }
    if (deleter := heap.peek_value(context, heap.extend_address(source, DELETER))) is not None:
        ghost_values[DELETER] = deleter
    if model.holds == "points" or (model.layout != "single" and not model.short):
        _transfer_query_results(context, destination, source, model, move)
    if model.holds == "owns" and not move:
        if (
            assigning
            and model.layout == "sequence"
            and not model.short
            and _may_fit(context, destination, ghost_values[SIZE])
        ):
            replace_elements(context, destination, source, type_id)
            heap.write_value(context, heap.extend_address(destination, SIZE), ghost_values[SIZE])
            return
        value = _copy_storage(context, source_slot, type_id)
    elif types.is_pointer_free(type_id):
        value = _take_pointer_free_storage(context, source, model)
    else:
        value = _take_pointer(context, destination, source, type_id, move)
    old = heap.peek_value(context, slot) if assigning else None
    if type(old) is Ref and not heap.is_unreferenced_buffer(context, old):
        release_wrapper(
            context,
            destination,
            type_id,
            make_invalidation(context, "replace", make_party_at(context, destination, type_id)),
            replacement=Fresh() if value is None else value,
        )
    elif value is not None or (old is not None and type(old) is not Ref):
        heap.write_value(context, slot, Fresh() if value is None else value)
    if model.layout == "sequence" and model.holds == "owns":
        ghost_values[CAPACITY] = context.state.get_capacity(source) if move else 0
        if move:
            heap.write_value(context, heap.extend_address(source, SIZE), 0)
    for key, ghost_value in ghost_values.items():
        heap.write_value(context, heap.extend_address(destination, key), ghost_value)


def _transfer_query_results(
    context: AnalysisContext, destination: Address, source: Address, model: TypeModel, move: bool
) -> None:
    """Drop what is known of the keys of a container that is replaced. An iterator keeps whether it is an end."""
    heap.havoc_scalars(context, heap.extend_address(destination, QUERIES))
    if context.state.has_scalar(mark := heap.extend_address(source, *FOUND)):
        heap.write_value(context, heap.extend_address(destination, *FOUND), heap.load_scalar(context, mark))
    elif move and model.holds == "owns":
        heap.havoc_scalars(context, heap.extend_address(source, QUERIES))


def _get_ghost_fields(model: TypeModel) -> tuple[GhostField, ...]:
    return (SIZE, TEXT) if model.short else (SIZE,) if model.layout != "single" else ()


def _may_fit(context: AnalysisContext, destination: Address, size: AbstractValue) -> bool:
    """Return True if `size` elements may fit in the vector at `destination`, so that a copy reuses its storage."""
    old = heap.load_scalar(context, heap.extend_address(destination, SIZE))
    growth = arithmetic.compute_difference(size, old)
    return (old != 0 or size == 0) and (
        growth is None or growth <= 0 or bool(heap.peek_value(context, heap.extend_address(destination, CAPACITY)))
    )


def replace_elements(
    context: AnalysisContext, destination: Address, source: Address | None, type_id: TypeId | None
) -> None:
    """Destroy the elements of the container at `destination`, keep its storage, and copy the elements of `source` into
    it.
    """
    block, element = heap.peek_value(context, destination), context.types.get_element(type_id)
    if type(block) is Moved:
        heap.write_value(context, destination, Fresh())
    elif type(block) is Ref and not block.invalidation:
        invalidation = make_invalidation(context, "replace", make_party_at(context, destination, type_id))
        for key in heap.get_element_keys(context, (block.obj, ())):
            destroy_value(context, (block.obj, (key,)), element, invalidation)
        if context.types.is_object(element):
            invalidate_pointers(
                context, (block.obj, ()), invalidation, lambda ref: ref.ownership == "points" and ref.path != (0,)
            )
        heap.havoc_scalars(context, (block.obj, ()))
    other = heap.peek_value(context, source) if source else None
    if type(other) is Ref and not other.invalidation and not context.types.is_pointer_free(element):
        storage = heap.resolve_pointer(context, heap.load_pointer(context, destination, type_id))[0]
        _transfer_elements(context, (storage, ()), (other.obj, ()), element, move=False)


def _copy_storage(context: AnalysisContext, source: Address, type_id: TypeId | None) -> AbstractValue:
    original = heap.peek_value(context, source)
    if type(original) is not Ref or original.invalidation:
        return None if type(original) in (Ref, Moved) else original
    model = context.types.get_model(type_id)
    boxed = bool(model and model.nullable)
    is_zeroed = ZEROED in heap.get_cells(context, original.obj)
    if not (boxed or is_zeroed) and (
        context.types.is_pointer_free(original.obj.type) or not heap.get_element_keys(context, (original.obj, ()))
    ):
        return None
    copy = heap.allocate_object(context, original.obj.type, None, original.obj.deallocator)
    _transfer_elements(context, (copy, ()), (original.obj, ()), original.obj.type, move=False)
    if is_zeroed:
        heap.write_value(context, (copy, ZEROED), True)
    if boxed and type(function := heap.peek_value(context, (original.obj, (0,)))) is not Ref and function is not None:
        heap.write_value(context, (copy, (0,)), function)
    return Ref(copy, (0,), "owns")


def may_be_small_string(context: AnalysisContext, address: Address) -> bool:
    """Return True if the string at `address` may use the small-string optimization, as one of unknown length may."""
    text = heap.peek_value(context, heap.extend_address(address, TEXT))
    size = len(text) if type(text) is str else heap.peek_value(context, heap.extend_address(address, SIZE))
    return type(size) is not int or size <= limits.MAX_SMALL_STRING_LENGTH


def _take_pointer_free_storage(context: AnalysisContext, source: Address, model: TypeModel) -> AbstractValue:
    value = heap.peek_value(context, source)
    if type(value) is not Ref or heap.is_unreferenced_buffer(context, value):
        return None
    if model.short and may_be_small_string(context, source):
        invalidation = make_invalidation(context, "move", make_party_at(context, source))
        invalidate_pointers(context, (value.obj, ()), invalidation, lambda ref: ref.ownership == "points")
    heap.write_value(context, source, Fresh())
    return value


def _take_pointer(
    context: AnalysisContext, destination: Address, source: Address, type_id: TypeId | None, move: bool
) -> AbstractValue:
    slot = get_pointer_cell(context, source, type_id)
    value, model = heap.load_pointer(context, slot, type_id), context.types.get_model(type_id)
    assert model
    source_name = get_name(context, source) or ("" if source[0].variable else get_holder_name(context, source[0]))
    if move and (model.holds != "points" or model.object):
        if source_name and context.types.has_tracked_object(type_id) and value != 0:
            moved = Moved(
                context.make_step("move", source_name, "element" if is_element(context, source) else ""),
                get_type_noun(context, type_id),
                context.entry.call_index,
                context.flow.arm,
            )
            context.flow.arms_with_moves.add(context.flow.arm)
            heap.write_value(context, slot, value if type(value) is Moved else moved)
        else:
            heap.write_value(context, slot, 0 if model.nullable else Fresh())
    if type(value) is Ref and source_name and (value.history or value.ownership != "points"):
        returned = context.stack.frames and destination[0] is context.stack.frames[-1].result
        return value.add_step(
            context.make_step(
                "return" if returned else "move" if move else "store",
                source_name if move else get_name(context, destination),
            )
        )
    return value
