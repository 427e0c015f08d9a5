"""Object destruction: destructors, deallocation and pointer invalidation."""

from collections.abc import Callable, Iterable, Iterator

from ortlint.analysis import limits
from ortlint.analysis.domain import heap
from ortlint.analysis.domain.addresses import get_type_at
from ortlint.analysis.domain.naming import find_declaration, get_name, get_object_noun, get_type_noun, make_party_at
from ortlint.analysis.domain.values import (
    CONSTRUCTED,
    DELETER,
    AbstractValue,
    Actual,
    Address,
    Cell,
    FunctionValue,
    Invalidation,
    MemberOperation,
    Obj,
    Path,
    Phase,
    Ref,
)
from ortlint.analysis.execution import heuristics, obligations
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.execution.events import ReleaseFault
from ortlint.ir.code import Symbol, TypeId
from ortlint.ir.unit import Class
from ortlint.ownership import Party, StepKind

DELETE = "delete"


def make_invalidation(context: AnalysisContext, kind: StepKind, subject: Party, detail: str = "") -> Invalidation:
    return Invalidation(
        context.make_step(kind, subject.name, detail),
        subject,
        context.stack.member_operations,
        context.entry.call_index,
        context.stack.frames,
        jump=context.flow.unwinding_jump,
        entry_method=context.entry.method,
    )


def get_pointer_cell(context: AnalysisContext, address: Address, type_id: TypeId | None) -> Address:
    """Return the address of the pointer field of the wrapper at `address`."""
    model = context.types.get_model(type_id)
    return heap.extend_address(address, model.field) if model and model.field else address


def store_value(context: AnalysisContext, address: Address, abstract_value: AbstractValue) -> None:
    old = heap.peek_value(context, address)
    heap.write_value(context, address, abstract_value)
    if type(old) is Ref and (old.ownership != "points" or heap.get_obligation(context, old.obj)):
        drop_cells(context, [old], make_invalidation(context, "replace", make_party_at(context, address)))


def destroy_variables(context: AnalysisContext, variables: Iterable[Obj], kind: StepKind = "scope-end") -> None:
    for obj in variables:
        destroy_variable(context, obj, kind)


def expire_variables(variables: Iterable[Obj]) -> None:
    """Record that every path has destroyed `variables`."""
    for obj in variables:
        obj.is_expired = True


def destroy_variable(context: AnalysisContext, obj: Obj, kind: StepKind = "scope-end") -> None:
    state = context.state
    if not (obj.referrers or state.may_have_cells(obj)):
        state.discard_scalars(obj)
        return
    if context.types.is_pointer(obj.type) and not obj.referrers:
        value = heap.peek_value(context, (obj, ()))
        if type(value) is not Ref or not heap.get_obligation(context, value.obj):
            heap.remove_object(context, obj)
            return
    subject = Party(obj.name, get_object_noun(context, obj), obj.origin.loc if obj.origin else None)
    invalidation = make_invalidation(context, kind if obj.name else "temporary-end", subject)
    destroy_value(context, (obj, ()), obj.type, invalidation)
    _remove_object(context, obj, invalidation)


def destroy_value(
    context: AnalysisContext, address: Address, type_id: TypeId | None, invalidation: Invalidation
) -> None:
    """Run the destructor of the object at `address` without deallocating its storage."""
    types = context.types
    cells = heap.get_cells_under(context, address)
    if not cells:
        return
    model = types.get_model(type_id)
    if types.is_pointer_free(type_id):
        if all(heap.is_unreferenced_buffer(context, cell) for _, cell in cells):
            return
    elif definition := types.get_definition(type_id):
        _destroy_object(context, address, definition, invalidation)
    elif model and model.layout == "tuple":
        for part in types.get_fields(type_id):
            destroy_value(context, heap.extend_address(address, part.name), part.type, invalidation)
    elif types[type_id].kind == "array" or (model and model.holds == "inline"):
        destroy_elements(context, address, types.get_element(type_id), invalidation)
    elif model:
        release_wrapper(context, address, type_id, invalidation)
    drop_cells(context, filter(_is_live, heap.erase_cells(context, address)), invalidation)


def _is_live(cell: Cell) -> bool:
    """Return False for what an explicit destructor call left in raw storage, which has no destructor of its own."""
    return type(cell) is not Ref or not (cell.invalidation and cell.obj.kind)


def destroy_elements(
    context: AnalysisContext, address: Address, element: TypeId | None, invalidation: Invalidation
) -> None:
    if not context.types.is_pointer_free(element):
        for key in heap.get_element_keys(context, address):
            destroy_value(context, heap.extend_address(address, key), element, invalidation)


def _destroy_object(context: AnalysisContext, address: Address, definition: Class, invalidation: Invalidation) -> None:
    destructor = context.types.find_method(definition.type, "destructor")
    if destructor and destructor.definition == "written":
        body = context.find_special_member(destructor.symbol, address)
        if not (body and context.interpreter.invoke_function(context, body, address, is_cleanup=True)):
            havoc_memory(context, address)
    for name, type_id, member_operation in reversed(list_members(context, address, definition, "destruction")):
        with context.stack.enter_member_operation(member_operation):
            member_invalidation = _make_member_invalidation(context, invalidation, member_operation.member)
            if name:
                destroy_value(context, heap.extend_address(address, name), type_id, member_invalidation)
                invalidate_pointers(
                    context, heap.extend_address(address, name), member_invalidation, lambda ref: ref.loan is not None
                )
            elif base := context.types.get_definition(type_id):
                _destroy_object(context, address, base, invalidation)
            elif context.types.get_model(type_id):
                release_wrapper(context, address, type_id, member_invalidation)


def _make_member_invalidation(context: AnalysisContext, invalidation: Invalidation, member: Party) -> Invalidation:
    step = context.make_step("member-end", member.name, invalidation.subject.name, invalidation.step.loc)
    # Outside its own class, a member's destruction is reported as that of the enclosing variable.
    return Invalidation(
        invalidation.step if invalidation.step.kind != "member-end" else step,
        member,
        context.stack.member_operations,
        context.entry.call_index,
        invalidation.frames,
    )


def list_members(
    context: AnalysisContext, address: Address, definition: Class, phase: Phase
) -> list[tuple[str, TypeId, MemberOperation]]:
    """Return the bases of `definition`, with empty names, and then its members, in construction order."""
    parts = [("", base.type, Party(context.types[base.type].name, "base", base.loc)) for base in definition.bases]
    parts += [(it.name, it.type, Party(it.name, get_type_noun(context, it.type), it.loc)) for it in definition.members]
    return [(name, type_id, MemberOperation(address, definition.name, party, phase)) for name, type_id, party in parts]


def release_wrapper(
    context: AnalysisContext,
    address: Address,
    type_id: TypeId | None,
    invalidation: Invalidation,
    replacement: AbstractValue = 0,
) -> None:
    """Release the pointer in the wrapper at `address`, and store `replacement` there."""
    slot = get_pointer_cell(context, address, type_id)
    old = heap.peek_value(context, slot)
    heap.write_value(context, slot, replacement)
    model = context.types.get_model(type_id)
    if type(old) is not Ref or _is_null(context, old):
        return
    if (
        not model
        # `std::out_ptr` lets a callee store a raw pointer in a smart pointer.
        or (old.ownership == "points" and not (model.deleter and model.holds == "owns"))
        or (old.ownership == "shares" and (old.invalidation or _is_shared(context, old.obj)))
    ):
        drop_cells(context, [old], invalidation)
    elif not (model.deleter and _call_deleter(context, address, type_id, old, invalidation)):
        kind, element = context.types.get_object_kind(type_id), context.types[context.types.get_element(type_id)]
        # A smart pointer to an opaque handle only compiles with a specialised default deleter.
        has_custom_deleter = kind and kind.name != element.name and old.ownership == "owns"
        free_pointer(
            context,
            old,
            kind.release if kind and has_custom_deleter else DELETE if model.deleter and not kind else "",
            invalidation,
        )


def inherit_declared_deleter(context: AnalysisContext, address: Address, source_type: TypeId | None) -> None:
    """Give the smart pointer at `address` the deleter declared by `source_type`, from which it took ownership."""
    deleter_address = heap.extend_address(address, DELETER)
    for declared in context.types[source_type].arguments[1:2]:
        if heap.peek_value(context, deleter_address) is None:
            heap.write_value(
                context, deleter_address, Ref(heap.allocate_object(context, declared, None, ""), (0,), "shares")
            )


def _call_deleter(
    context: AnalysisContext, address: Address, type_id: TypeId | None, ref: Ref, invalidation: Invalidation
) -> bool:
    stored = heap.peek_value(context, heap.extend_address(address, DELETER))
    if type(stored) is Ref and context.types.get_object_kind(stored.obj.type):
        free_pointer(context, ref, "", invalidation)
        return True
    declared = context.types[type_id].arguments[1:2]
    if stored is None and not declared and ref.obj.kind:
        return _delete_owned_handle(context, type_id, ref, invalidation)
    if stored is None and (not declared or context.types.get_object_kind(declared[0])):
        return False
    deleter = stored if type(stored) in (FunctionValue, Ref) else Ref(Obj(declared[0] if declared else None))
    pointer = Actual(ref._replace(ownership="points"), None, "value", context.statement.loc)
    if not context.interpreter.call_value(context, deleter, [pointer], is_cleanup=True):
        obligations.drop_reachable_obligations(context, heap.get_extent(ref))
    return True


def _delete_owned_handle(
    context: AnalysisContext, pointer_type: TypeId | None, ref: Ref, invalidation: Invalidation
) -> bool:
    """Apply the default deleter of `pointer_type` to `ref`. Returns False if it has no class-specific operator."""
    definition = context.types.get_definition(context.types.get_element(pointer_type))
    if definition is None or ref.invalidation:
        return False
    is_array = context.types[context.types[pointer_type].arguments[0]].kind == "array"
    deallocator = definition.array_deallocator if is_array else definition.deallocator
    if deallocator:
        delete_handle(context, ref, definition.type, deallocator, invalidation)
    return deallocator is not None


def delete_handle(
    context: AnalysisContext, ref: Ref, type_id: TypeId, deallocator: Symbol, invalidation: Invalidation
) -> None:
    """Run the destructor of `type_id` and its class-specific `deallocator` on the library handle `ref`.

    If the body of `deallocator` cannot be analyzed, it is assumed to call the matching release function.
    """
    destructor = context.types.find_method(type_id, "destructor")
    if destructor and (destructor_body := context.find_special_member(destructor.symbol, (ref.obj, ref.path))):
        context.interpreter.invoke_function(context, destructor_body, (ref.obj, ref.path), is_cleanup=True)
    pointer = Actual(ref._replace(ownership="points"), None, "value", context.statement.loc)
    body = context.find_special_member(deallocator, (ref.obj, ref.path))
    if not (body and context.interpreter.invoke_function(context, body, None, [pointer], is_cleanup=True)):
        free_pointer(context, ref, "", invalidation)


def drop_cells(context: AnalysisContext, cells: Iterable[Cell], invalidation: Invalidation) -> None:
    """Process the removal of `cells`: free owned objects, drop shared references and raw pointers."""
    for cell in cells:
        if type(cell) is not Ref:
            continue
        if cell.ownership == "owns":
            free_pointer(context, cell, "", invalidation)
        elif cell.invalidation:
            continue
        elif cell.ownership == "points":
            obligations.drop_raw_pointer(context, cell, invalidation)
        elif not _is_shared(context, cell.obj):
            deallocate_object(context, cell.obj, invalidation)
        else:
            context.checker.on_share_drop(context, cell, invalidation)


def _is_shared(context: AnalysisContext, obj: Obj) -> bool:
    if (obj.escaped or obj in context.state.retained) and not (obj.kind and obj.kind.part):
        return True
    return any(ref.ownership == "shares" for _, ref in heap.iter_references(context, obj))


def free_pointer(
    context: AnalysisContext, ref: Ref, deallocator: str, invalidation: Invalidation, by_library: bool = False
) -> None:
    """Free the target of `ref` with `deallocator`. An empty `deallocator` means the matching one."""
    obj = ref.obj
    if _is_null(context, ref) or heuristics.is_handle_parameter(context, obj):
        return
    fault: ReleaseFault | None
    if obj.kind and obj.kind.part and (deallocator or any(step.kind == "adopt" for step in ref.history)):
        fault = "unowned"
    elif obj.variable or (deallocator and not obj.accepts_deallocator(deallocator)):
        fault = "mismatch" if obj.origin and not obj.variable else "unowned"
    else:
        fault = "twice" if ref.invalidation else None
    context.checker.on_release(context, ref, invalidation, fault, by_library)
    if not ref.invalidation and fault != "unowned":
        is_explicit_release = ref.ownership == "points" or (
            ref.history and obj.deallocator != heap.CONTAINER_DEALLOCATOR
        )
        discharge = obligations.discharge_obligation if is_explicit_release else heap.remove_obligation
        discharge(context, obj)
        deallocate_object(context, obj, invalidation._replace(history=ref.history))


def _is_null(context: AnalysisContext, ref: Ref) -> bool:
    """Return True if this path has found `ref` null. Earlier code may have taken pointers into its assumed target."""
    return context.state.path_condition.get(ref.obj) is False


def deallocate_object(context: AnalysisContext, obj: Obj, invalidation: Invalidation) -> None:
    context.checker.on_deallocate(context, obj, invalidation)
    if not obj.kind:
        destroy_elements(context, (obj, ()), obj.type, invalidation)
    _remove_object(context, obj, invalidation)


def _remove_object(context: AnalysisContext, obj: Obj, invalidation: Invalidation) -> None:
    cells = heap.remove_object(context, obj)
    invalidate_pointers(context, (obj, ()), invalidation)
    drop_cells(context, filter(_is_live, cells) if obj.type and not obj.kind else cells, invalidation)


def invalidate_pointers(
    context: AnalysisContext,
    address: Address,
    invalidation: Invalidation,
    predicate: Callable[[Ref], bool] | None = None,
) -> None:
    """Set `invalidation` on each pointer into `address` that satisfies `predicate`, if given."""
    obj, prefix = address
    for pointer_address, ref in list(heap.iter_references(context, obj)):
        if ref.path[: len(prefix)] != prefix or (predicate and not predicate(ref)):
            continue
        if not ref.loan and ref.ownership == "points" and heap.is_unreachable(pointer_address[0]):
            heap.write_value(context, pointer_address, 0)  # a dangling cell would keep paths apart
        else:
            invalidated = ref._replace(invalidation=invalidation)
            heap.write_value(context, pointer_address, invalidated)
            context.checker.on_invalidate(context, invalidated)


def havoc_memory(context: AnalysisContext, address: Address, depth: int = limits.MAX_HAVOC_DEPTH) -> None:
    """Havoc the contents of `address`, and the memory reachable from it through up to `depth` pointers."""
    obligations.drop_reachable_obligations(context, address)
    if heuristics.is_callback_registration(context, address):
        heap.havoc_scalars(context, address)
        return
    constructed_paths = [path for path, _ in heap.get_cells_under(context, address) if path[-1:] == (CONSTRUCTED,)]
    counted_routes = list(_find_counted_routes(context, address))
    for cell in heap.erase_cells(context, address, fresh=False):
        if depth and type(cell) is Ref and not (cell.invalidation or cell.loan or cell.obj.kind):
            havoc_memory(context, heap.get_extent(cell), depth - 1)
    for path in constructed_paths:
        heap.write_value(context, (address[0], path), True)
    if address[1] or address[0].variable:
        heap.write_unknown(context, get_pointer_cell(context, address, get_type_at(context.types, address)))
    if len(counted_routes) > 1:
        _alias_counted_objects(context, address[0], counted_routes)


def _find_counted_routes(context: AnalysisContext, address: Address) -> Iterator[tuple[Path, ...]]:
    """Yield each sequence of cells that leads from `address`, through wrappers, to a program-wide counted object."""
    for path, cell in heap.get_cells_under(context, address):
        if type(cell) is Ref and cell.ownership != "points" and not cell.invalidation:
            kind = cell.obj.kind or context.types.get_object_kind(cell.obj.type)
            if kind and kind.keeps_alive:
                tails = [()] if kind.part else _find_counted_routes(context, (cell.obj, ()))
                yield from ((path, *tail) for tail in tails)


def _alias_counted_objects(context: AnalysisContext, root: Obj, routes: Iterable[tuple[Path, ...]]) -> None:
    """Make the havocked wrappers at `routes` share one counted object, as they would if they were still known."""
    shares: dict[Path, AbstractValue] = {}
    for *wrapper_paths, part_path in routes:
        holder = root
        for path in wrapper_paths:
            holder = heap.resolve_pointer(context, heap.load_pointer(context, (holder, path)))[0]
        if part_path not in shares:
            shares[part_path] = heap.load_pointer(context, (holder, part_path))
        heap.write_value(context, (holder, part_path), shares[part_path])


def make_free_invalidation(context: AnalysisContext, ref: Ref, deallocator: str) -> Invalidation:
    """Return the invalidation for an explicit free of `ref`, named after a variable or member that points to its
    target.
    """
    pointer_addresses = [pointer_address for pointer_address, _ in heap.iter_references(context, ref.obj)] or [
        (ref.obj, ())
    ]
    pointer_address = next(
        (pointer_address for pointer_address in pointer_addresses if get_name(context, pointer_address)),
        pointer_addresses[0],
    )
    return make_invalidation(
        context,
        "free",
        Party(
            get_name(context, pointer_address),
            get_object_noun(context, ref.obj),
            find_declaration(context, pointer_address),
        ),
        deallocator,
    )
