"""Object construction: default initialisation, and constructor calls that a library forwards."""

from collections.abc import Iterable, Sequence

from ortlint.analysis import limits
from ortlint.analysis.domain import heap
from ortlint.analysis.domain.naming import get_name
from ortlint.analysis.domain.values import RETAINED, AbstractValue, Actual, Address, Obj, Ref, get_part
from ortlint.analysis.execution.call_site import CallSite, Slot, make_reference_argument
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.execution.copy_move import mark_constructed, transfer_value
from ortlint.analysis.execution.destruction import (
    destroy_variable,
    get_pointer_cell,
    havoc_memory,
    list_members,
    store_value,
)
from ortlint.analysis.execution.obligations import mark_escaped
from ortlint.ir.code import Const, Deref, Field, Store, TypeId
from ortlint.ir.unit import Callee, Class, Function, Method


def construct_default(context: AnalysisContext, address: Address, type_id: TypeId | None, zero: bool = False) -> None:
    types = context.types
    found, model = types[type_id], types.get_model(type_id)
    if found.kind in ("number", "pointer"):
        if zero:
            heap.write_value(context, address, 0)
    elif found.length is not None:
        element = types.get_element(type_id)
        if found.length <= limits.MAX_ARRAY_LENGTH and not types.is_pointer_free(element):
            for index in range(found.length):
                construct_default(context, heap.extend_address(address, index), element, zero)
    elif model and model.layout == "tuple":
        for part in types.get_fields(type_id):
            construct_default(context, heap.extend_address(address, part.name), part.type, zero=True)
    elif model and type_id:
        _construct_from_library(context, address, type_id, ())
    elif definition := types.get_definition(type_id):
        constructors = [it for it in definition.methods if it.role == "constructor" and not it.required_arguments]
        if constructors and constructors[0].definition == "written":
            _call_constructor(context, address, constructors[0], ())
        elif zero or not types.is_pointer_free(type_id) or any(member.initializer for member in definition.members):
            for name, part_type, member_operation in list_members(context, address, definition, "construction"):
                with context.stack.enter_member_operation(member_operation):
                    construct_default_member(context, address, definition, name, part_type, zero)
        mark_constructed(context, address, type_id)


def construct_default_member(
    context: AnalysisContext, address: Address, owner: Class, name: str, type_id: TypeId, zero: bool = False
) -> None:
    """Construct a member, or a base if `name` is empty, that has no constructor initialiser."""
    part = context.types.get_field(owner.type, name)
    if part and part.member and part.member.initializer:
        initializer = context.view.find_function(part.member.initializer)
        if (constant := _find_constant(initializer)) is not None:
            heap.write_value(context, heap.extend_address(address, name), constant)
        elif initializer:
            context.interpreter.invoke_function(context, initializer, address)
    else:
        construct_default(context, heap.extend_address(address, name) if name else address, type_id, zero)


def _find_constant(initializer: Function | None) -> int | None:
    """Return the number that `initializer` stores, if it does nothing else. A configuration has hundreds of those."""
    match initializer.body.body if initializer else ():
        case (Store(lvalue=Field(base=Deref()), value=Const(value=int(constant))),):
            return int(constant)
    return None


def _call_constructor(context: AnalysisContext, address: Address, method: Method, arguments: Sequence[Actual]) -> None:
    body = context.find_special_member(method.symbol, address)
    if not (body and context.interpreter.invoke_function(context, body, address, arguments)):
        escape_arguments(context, arguments, changed=False)
        havoc_memory(context, address)


def escape_argument(context: AnalysisContext, ref: Ref, changed: bool) -> None:
    mark_escaped(context, ref)
    if changed and not ref.obj.kind:
        havoc_memory(context, heap.get_extent(ref))


def _get_registry_address(context: AnalysisContext, kind: str) -> Address:
    return context.objects.library, (get_part(kind),)


def acquire_counted_reference(context: AnalysisContext, registry: Address, kind: str) -> Ref:
    """Return a shared pointer to the program's reference-counted singleton of `kind`, creating it if none is alive."""
    counted = heap.peek_value(context, registry)
    if type(counted) is not Ref or counted.invalidation:
        counted = Ref(heap.allocate_object(context, None, None, "", context.view.models.objects.get(kind)))
        heap.write_value(context, registry, counted)
    return counted._replace(ownership="shares")


def register_counted_object(context: AnalysisContext, ref: Ref) -> None:
    """If `ref` is a counted singleton that external code created, make earlier and later acquisitions share it."""
    kind = ref.obj.kind
    if not (kind and kind.part == "shares" and kind.keeps_alive and ref.obj.parent) or ref.invalidation:
        return
    registry = _get_registry_address(context, kind.keeps_alive)
    previous = heap.peek_value(context, registry)
    if type(previous) is Ref and previous.obj is not ref.obj and not previous.obj.parent:
        for address, share in list(heap.iter_references(context, previous.obj)):
            if share.ownership == "shares" and address[0] is not context.objects.library:
                heap.write_value(context, address, share._replace(obj=ref.obj))
    heap.write_value(context, registry, Ref(ref.obj))


def retain_counted_objects(context: AnalysisContext, types: Iterable[TypeId | None]) -> None:
    """Keep alive from now on the reference-counted objects that externally created objects of `types` refer to."""
    names = {
        kind.keeps_alive for type_id in types for kind in context.types.get_reachable_kinds(type_id) if not kind.part
    }
    for name in sorted(filter(None, names)):
        share = acquire_counted_reference(context, _get_registry_address(context, name), name)
        heap.write_value(context, (context.objects.library, (RETAINED, name)), share)


def mark_possibly_retained(context: AnalysisContext, argument: Actual) -> None:
    """Assume that library code retains a copy of the raw handles and shared pointers in `argument`."""
    if type(argument.value) is not Ref or argument.value.invalidation:
        return
    if (model := context.types.get_model(argument.type)) and model.holds == "shares" and argument.mode != "value":
        load_argument_value(context, argument)  # materializes its storage
    inner = [] if argument.value.obj.kind else heap.get_cells_under(context, heap.get_extent(argument.value))
    for cell in (argument.value, *(cell for _, cell in inner)):
        if type(cell) is Ref and not cell.invalidation:
            if cell.ownership == "shares":
                context.state.retained |= {cell.obj}
            if (
                cell.ownership == "points"
                and heap.is_tracked(context, cell.obj)
                and heap.get_obligation(context, cell.obj)
            ):
                mark_escaped(context, cell)


def escape_arguments(context: AnalysisContext, arguments: Iterable[Actual], changed: bool = True) -> None:
    """Mark `arguments` as escaped, and havoc them if `changed`. An rvalue argument is always havocked."""
    for argument in arguments:
        if type(argument.value) is Ref and not argument.value.invalidation:
            escape_argument(context, argument.value, changed or argument.mode == "rvalue")


def load_argument_value(context: AnalysisContext, argument: Actual) -> AbstractValue:
    """Return `argument` converted to a scalar or raw pointer."""
    if argument.mode == "value":
        return argument.value
    if context.types[argument.type].kind == "array":
        value = argument.value
        return value._replace(path=(*value.path, 0)) if type(value) is Ref else value
    address = heap.resolve_pointer(context, argument.value)
    if context.types[argument.type].kind == "number":
        return heap.load_scalar(context, address)
    value = heap.load_pointer(context, get_pointer_cell(context, address, argument.type), argument.type)
    return value.make_raw_pointer() if type(value) is Ref else value


def record_store_event(context: AnalysisContext, value: AbstractValue, address: Address) -> AbstractValue:
    """Return `value`, with a store or return step added to its history if a trace could need it."""
    if type(value) is Ref and (value.history or value.obj.origin):
        is_storage = not value.obj.variable or value.path == (0,)
        is_returned = context.stack.frames and address[0] is context.stack.frames[-1].result
        if is_returned and (is_storage or context.types.is_tracked_owner(value.obj.type)):
            return value.add_step(context.make_step("return"))
        if (
            is_storage
            and address[1]
            and not (value.history and value.history[-1].loc.line == context.statement.loc.line)
        ):
            return value.add_step(context.make_step("store", get_name(context, address)))
    return value


def construct_value(
    context: AnalysisContext, address: Address, type_id: TypeId | None, arguments: Sequence[Actual]
) -> None:
    """Construct a `type_id` at `address` from forwarded `arguments`, as `emplace_back` or `make_unique` does."""
    types = context.types
    kind, single_argument = types[type_id].kind, arguments[0] if len(arguments) == 1 else None
    if not arguments:
        construct_default(context, address, type_id, zero=True)
    elif single_argument and kind in ("reference", "function"):
        heap.write_value(context, address, single_argument.value)
    elif single_argument and kind in ("number", "pointer"):
        heap.write_value(
            context, address, record_store_event(context, load_argument_value(context, single_argument), address)
        )
    elif (
        single_argument
        and single_argument.mode != "value"
        and type_id in types.get_class_hierarchy(single_argument.type)
    ):
        context.checker.on_use(context, single_argument.value)
        outer, context.statement.loc = context.statement.loc, single_argument.loc
        transfer_value(
            context,
            address,
            heap.resolve_pointer(context, single_argument.value),
            type_id,
            single_argument.mode == "rvalue",
        )
        context.statement.loc = outer
    elif definition := types.get_definition(type_id):
        _construct_object(context, address, definition, arguments)
    elif type_id and types.get_model(type_id):
        _construct_from_library(context, address, type_id, arguments)
    else:
        escape_arguments(context, arguments, changed=False)


def construct_aggregate(
    context: AnalysisContext, address: Address, type_id: TypeId | None, arguments: Sequence[Actual]
) -> None:
    """Construct each member of a pair, tuple or aggregate from one of `arguments`."""
    parts = context.types.get_fields(type_id)
    if not parts:
        escape_arguments(context, arguments, changed=False)
    for part, argument in zip(parts, _unpack_arguments(context, arguments, len(parts)), strict=False):
        construct_value(context, heap.extend_address(address, part.name), part.type, [argument])


def _unpack_arguments(context: AnalysisContext, arguments: Sequence[Actual], count: int) -> Sequence[Actual]:
    """If `arguments` is a single pair or tuple with `count` members, return those members; otherwise `arguments`."""
    parts = (
        context.types.get_fields(arguments[0].type)
        if len(arguments) == 1 and context.types.get_model(arguments[0].type)
        else ()
    )
    if len(parts) != count:
        return arguments
    source, move = heap.resolve_pointer(context, arguments[0].value), arguments[0].mode == "rvalue"
    field_addresses = [
        (_resolve_reference(context, heap.extend_address(source, part.name), part.type), part.type) for part in parts
    ]
    return [
        make_reference_argument(
            context,
            field_address,
            context.types.remove_reference(type_id),
            move and context.types[type_id].kind != "reference",
        )
        for field_address, type_id in field_addresses
    ]


def _resolve_reference(context: AnalysisContext, address: Address, type_id: TypeId) -> Address:
    return (
        heap.resolve_pointer(context, heap.load_pointer(context, address))
        if context.types[type_id].kind == "reference"
        else address
    )


def _construct_object(
    context: AnalysisContext, address: Address, definition: Class, arguments: Sequence[Actual]
) -> None:
    constructors = [method for method in definition.methods if method.role == "constructor"]
    scored = sorted(
        ((_score_constructor(context, method, arguments), n) for n, method in enumerate(constructors)), reverse=True
    )
    if not constructors and not definition.bases:
        construct_aggregate(context, address, definition.type, arguments)
    elif scored and scored[0][0] >= 0 and (len(scored) == 1 or scored[1][0] < scored[0][0]):
        _call_constructor(context, address, constructors[scored[0][1]], arguments)
    else:
        _call_constructor(context, address, Method("", "constructor", True), arguments)
    mark_constructed(context, address, definition.type)


def _score_constructor(context: AnalysisContext, method: Method, arguments: Sequence[Actual]) -> int:
    """Return how well `arguments` match the parameters of `method`, or -1 if the constructor is not viable."""
    callee = context.view.program.callees.get(method.symbol)
    if not callee or not method.required_arguments <= len(arguments) <= len(callee.parameters):
        return -1
    score = 0
    for parameter, argument in zip(callee.parameters, arguments, strict=False):
        expected_type, argument_type = context.types.remove_reference(parameter), argument.type
        same_kind = context.types[expected_type].kind == context.types[argument_type].kind != "record"
        score += 3 if expected_type in context.types.get_class_hierarchy(argument_type) else same_kind
    return score


def assign_value(context: AnalysisContext, address: Address, type_id: TypeId | None, argument: Actual) -> None:
    """Assign `argument` to `address`, converting it to `type_id` if needed."""
    model = context.types.get_model(type_id)
    if not context.types.is_object(type_id):
        store_value(context, address, record_store_event(context, load_argument_value(context, argument), address))
    elif model and model.layout == "tuple":
        parts = context.types.get_fields(type_id)
        for part, value in zip(parts, _unpack_arguments(context, [argument], len(parts)), strict=False):
            field_address = _resolve_reference(context, heap.extend_address(address, part.name), part.type)
            assign_value(context, field_address, context.types.remove_reference(part.type), value)
    elif argument.type == type_id:
        transfer_value(
            context,
            address,
            heap.resolve_pointer(context, argument.value),
            type_id,
            argument.mode == "rvalue",
            assigning=True,
        )
    else:
        temporary = Obj(type_id, variable=True)
        construct_value(context, (temporary, ()), type_id, [argument])
        transfer_value(context, address, (temporary, ()), type_id, move=True, assigning=True)
        destroy_variable(context, temporary)


def _construct_from_library(
    context: AnalysisContext, address: Address, type_id: TypeId, arguments: Sequence[Actual]
) -> None:
    """Apply the modelled constructor of `type_id` that matches the forwarded `arguments`."""
    name = context.types[type_id].name
    callee = Callee(f"{name}::{name.rpartition('::')[2]}", "constructor", (), library=True)
    model = context.view.find_call_model(callee, arguments)
    site = CallSite(context, callee, None, arguments, Slot(address, type_id), bool(model and model.tracked))
    context.effects.apply_library_call(site, model)
