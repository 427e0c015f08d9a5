"""Lower initialiser lists.

libclang exposes only their syntactic form, so copies, conversions and brace elision are derived here.
"""

from collections import deque
from collections.abc import Sequence

from ortlint.frontend.clang import cursors
from ortlint.frontend.clang.cursor_kinds import Kind
from ortlint.frontend.clang.cursors import Cursor
from ortlint.frontend.lower import arguments, calls, initialization, opaque, records
from ortlint.frontend.lower.builder import EXPRESSION_DEPTH_LIMIT, FunctionBuilder
from ortlint.frontend.lower.callees import Signature
from ortlint.frontend.lower.classify import can_move_from, unwrap_expression
from ortlint.frontend.lower.constructors import make_address, make_element
from ortlint.frontend.lower.types import Ty
from ortlint.ir.code import AddressOf, Argument, Call, DefaultInit, Field, LValue, Store
from ortlint.ir.location import Loc

_MAX_SHORT_LIST_LENGTH = 16
_LITERALS = frozenset({Kind.INTEGER, Kind.FLOAT, Kind.STRING, Kind.CHARACTER, Kind.BOOL})


def lower_init_list(
    builder: FunctionBuilder, target: LValue, ty: Ty, init_list: Cursor, lifetime_extended: bool
) -> None:
    loc = builder.get_loc(init_list)
    if builder.expression_depth > EXPRESSION_DEPTH_LIMIT:
        opaque.emit_depth_limit_opaque(builder, init_list)
        return
    if ty.is_sequence and _is_literal_table(init_list):
        builder.emit(DefaultInit(loc, target, ty.id))
        return
    builder.expression_depth += 1
    items = init_list.operands
    if init_list.kind == Kind.PARENTHESISED_AGGREGATE:
        items = [item for item in items if item.kind != Kind.UNEXPOSED or item.children]
        lifetime_extended = (
            False  # unlike braces, parentheses do not extend a temporary that is bound to a reference member
        )
    is_transparent = len(items) == 1 and records.is_same_or_derived(
        builder.types, builder.get_type(items[0]), ty.unreferenced
    )
    if ty.kind == "reference" and not is_transparent:
        temporary = (
            builder.create_extended_temporary(ty.inner, loc)
            if lifetime_extended
            else builder.create_temporary(ty.inner, loc)
        )
        lower_init_list(builder, temporary, ty.inner, init_list, lifetime_extended)
        builder.emit(Store(loc, target, make_address(temporary)))
    elif not items:
        initialization.emit_value_initialisation(builder, target, ty, loc)
    elif not ty.is_object or is_transparent:
        initialization.lower_initializer(builder, target, ty, items[0], lifetime_extended=lifetime_extended)
    elif len(items) == 1 and not records.is_aggregate(ty) and calls.find_conversion(builder, items[0], ty):
        calls.emit_implicit_conversion(builder, target, ty, items[0])
    elif ty.kind == "array" or builder.get_type(init_list) is ty or records.is_aggregate(ty):
        _initialise_aggregate(builder, target, ty, deque(items), loc, lifetime_extended)
    else:
        _emit_constructor_call(builder, target, ty, items, init_list)
    builder.expression_depth -= 1


def emit_conversion(builder: FunctionBuilder, target: LValue, ty: Ty, expression: Cursor) -> None:
    """Initialise `target` of type `ty` from an `expression` of another type."""
    actual_type = builder.get_type(unwrap_expression(builder, expression))
    # Clang's recovery node for a failed conversion has the destination type.
    has_failed = builder.get_type(expression).kind == "record" and actual_type.kind != "record"
    if actual_type.kind == "unknown" or ty.kind == "array" or has_failed:
        opaque.emit_opaque(builder, expression, target, include_root=True)
    elif (builder.get_type(expression) is ty and actual_type.kind == "record") or records.is_derived_from(
        builder.types, actual_type, ty
    ):
        calls.emit_copy_or_move(builder, target, ty, expression, can_move_from(builder, expression))
    elif calls.find_conversion(builder, expression, ty):
        calls.emit_implicit_conversion(builder, target, ty, expression)
    else:
        _emit_constructor_call(builder, target, ty, [expression], expression)


def emit_std_initializer_list(builder: FunctionBuilder, target: LValue, ty: Ty, init_list: Cursor) -> None:
    """Construct a `std::initializer_list` in `target`, extending the lifetime of its backing array."""
    loc, array_type = builder.get_loc(init_list), builder.get_type(init_list)
    array = builder.create_extended_temporary(array_type, loc)
    initialization.lower_initializer(builder, array, array_type, init_list)
    signature = builder.context.callees.make_implicit_constructor(ty, [builder.types.get_reference_type(array_type)])
    lowered_arguments = Argument(make_address(array), array_type.id, "lvalue", loc)
    builder.emit(Call(loc, builder.add_reference(signature), (lowered_arguments,), target, ty.id))


def _is_literal_table(init_list: Cursor) -> bool:
    """Return True if `init_list` starts with more than `_MAX_SHORT_LIST_LENGTH` items that are all literals."""
    budget = _MAX_SHORT_LIST_LENGTH
    pending = [init_list]
    while pending and budget >= 0:
        item = pending.pop()
        if item.kind in _LITERALS:
            budget -= 1
        elif item.kind in (Kind.INIT_LIST, Kind.UNARY, Kind.PARENTHESES, Kind.UNEXPOSED):
            pending.extend(reversed(item.get_first_children(_MAX_SHORT_LIST_LENGTH + 1)))
        else:
            return False
    return budget < 0


def _initialise_aggregate(
    builder: FunctionBuilder, target: LValue, ty: Ty, items: deque[Cursor], loc: Loc, lifetime_extended: bool
) -> None:
    """Initialise the aggregate `target`, consuming from `items` until every subobject has a value."""
    if not ty.is_sequence:
        builder.emit(DefaultInit(loc, target, ty.id, parts_follow=True))
        _initialise_record(builder, target, ty, items, loc, lifetime_extended)
        return
    if ty.kind == "record" and len(items) == 1 and items[0].kind == Kind.INIT_LIST:
        items = deque(items.pop().operands)
    builder.emit(DefaultInit(loc, target, ty.id, zero=len(items) < (ty.length or 0), parts_follow=True))
    index = 0
    while items and (ty.length is None or index < ty.length or _is_designated(builder, items[0])):
        if _is_designated(builder, items[0]):
            designated = items.popleft()
            position = designated.children[0].evaluate_integer()
            if position is None or len(designated.children) > 2:
                opaque.emit_opaque(builder, designated, target)
                continue
            index = position
            items.appendleft(designated.children[-1])
        _initialise_subobject(builder, make_element(target, index), ty.inner, items, loc, lifetime_extended)
        index += 1


def _initialise_record(
    builder: FunctionBuilder, target: LValue, ty: Ty, items: deque[Cursor], loc: Loc, lifetime_extended: bool
) -> None:
    for base in records.get_bases(ty):
        if items and not _is_designated(builder, items[0]):
            _initialise_subobject(builder, target, builder.get_type(base), items, loc, lifetime_extended)
        else:
            initialization.emit_value_initialisation(builder, target, builder.get_type(base), loc)
    fields = records.get_fields(ty)
    indices = {field.spelling: index for index, field in enumerate(fields)}
    initialised_indices: set[int] = set()
    unsupported_designators = []
    index = 0
    while items and (index < len(fields) or _is_designated(builder, items[0])):
        if _is_designated(builder, items[0]):
            designated = items.popleft()
            *designators, item = designated.children
            # The designator path to a member of an anonymous union has an unnamed component.
            path = [
                each.spelling for each in designators if each.kind != Kind.MEMBER_NAME or each.spelling.isidentifier()
            ]
            if len(path) != 1 or path[0] not in indices:
                unsupported_designators.append(designated)
                continue
            index = indices[path[0]]
            items.appendleft(item)
        field = fields[index]
        _initialise_subobject(
            builder,
            Field(target, records.get_field_name(builder.context, field)),
            builder.types.get_declared_type(field),
            items,
            loc,
            lifetime_extended,
        )
        initialised_indices.add(index)
        index += 1
    for index, field in enumerate(fields):
        if index not in initialised_indices and field.get_parent().kind != Kind.UNION:
            _initialise_omitted_field(builder, target, field, loc)
    for designated in unsupported_designators:
        opaque.emit_opaque(builder, designated, target)


def _initialise_omitted_field(builder: FunctionBuilder, owner: LValue, field: Cursor, loc: Loc) -> None:
    target, ty = Field(owner, records.get_field_name(builder.context, field)), builder.types.get_declared_type(field)
    initializer = records.get_member_initializer(builder.context, field)
    if initializer is None:
        initialization.emit_value_initialisation(builder, target, ty, loc)
        return
    outer = builder.this, builder.closure, builder.location_override
    builder.this, builder.closure, builder.location_override = make_address(owner), None, loc
    initialization.lower_initializer(builder, target, ty, initializer)
    builder.this, builder.closure, builder.location_override = outer


def _initialise_subobject(
    builder: FunctionBuilder, target: LValue, ty: Ty, items: deque[Cursor], loc: Loc, lifetime_extended: bool
) -> None:
    first = items[0]
    actual_type = builder.get_type(first)
    if ty.kind == "array":
        is_single_item = first.kind == Kind.INIT_LIST or (first.kind == Kind.STRING and ty.inner.kind == "number")
    else:
        is_single_item = (
            first.kind == Kind.INIT_LIST or ty.kind != "record" or actual_type is ty or not records.is_aggregate(ty)
        )
        is_single_item = (
            is_single_item
            or records.is_derived_from(builder.types, actual_type, ty)
            or calls.find_conversion(builder, first, ty) is not None
        )
    remaining = len(items)
    if not is_single_item and actual_type.kind != "unknown":
        _initialise_aggregate(builder, target, ty, items, loc, lifetime_extended)
    if len(items) == remaining:
        initialization.lower_initializer(builder, target, ty, items.popleft(), lifetime_extended=lifetime_extended)


def _is_designated(builder: FunctionBuilder, item: Cursor) -> bool:
    return item.kind == Kind.UNEXPOSED and len(item.children) > 1 and builder.get_type(item).kind == "void"


def _emit_constructor_call(
    builder: FunctionBuilder, target: LValue, ty: Ty, items: Sequence[Cursor], expression: Cursor
) -> None:
    loc = builder.get_loc(expression)
    callees = builder.context.callees
    constructors = [
        callees.get_signature(each) for each in records.get_constructors(ty) if not cursors.is_deleted(each)
    ]
    list_constructor = (
        _find_list_constructor(builder, constructors, items) if expression.kind == Kind.INIT_LIST else None
    )
    if list_constructor:
        array_type = builder.types.get_array_type(list_constructor.parameters[0].unreferenced.inner, len(items))
        array = builder.create_temporary(array_type, loc)
        if _is_literal_table(expression):
            builder.emit(DefaultInit(loc, array, array_type.id))
        else:
            _initialise_aggregate(builder, array, array_type, deque(items), loc, lifetime_extended=False)
        signature, lowered_arguments = list_constructor, [Argument(AddressOf(array), array_type.id, "lvalue", loc)]
    elif found := _resolve_constructor(builder, ty, constructors, items):
        signature = found
        lowered_arguments = [
            arguments.lower_argument(builder, *pair) for pair in zip(items, found.parameters, strict=False)
        ]
    else:
        opaque.emit_opaque(builder, expression, target, include_root=expression.kind != Kind.INIT_LIST)
        return
    if declaration := signature.declaration:
        omitted = list(enumerate(signature.parameters))[len(lowered_arguments) :]
        lowered_arguments += [
            arguments.lower_default_argument(builder, declaration, index, parameter, loc)
            for index, parameter in omitted
        ]
    builder.emit(Call(loc, builder.add_reference(signature), tuple(lowered_arguments), target, ty.id))


def _find_list_constructor(
    builder: FunctionBuilder, constructors: list[Signature], items: Sequence[Cursor]
) -> Signature | None:
    for signature in constructors:
        first = signature.parameters[0].unreferenced if signature.parameters else builder.types.void
        if (
            first.name == "std::initializer_list"
            and first.arguments
            and records.count_required_arguments(signature) == 1
        ):
            kind = first.inner.kind
            if kind == "record" or all(_get_decayed_kind(builder.get_type(item)) in (kind, "void") for item in items):
                return signature
    return None


def _get_decayed_kind(ty: Ty) -> str:
    return "pointer" if ty.kind in ("array", "function") else ty.kind


def _resolve_constructor(
    builder: FunctionBuilder, ty: Ty, constructors: list[Signature], items: Sequence[Cursor]
) -> Signature | None:
    """Return the constructor that accepts `items` without a class conversion, or None unless it is unique."""
    if ty.symbol is None:
        parameters = [arguments.get_exact_parameter_type(builder, item) for item in items]
        if ty.name in ("std::pair", "std::tuple") and len(ty.arguments) == len(items):
            parameters = [
                part if item.kind == Kind.INIT_LIST else parameter
                for part, item, parameter in zip(ty.arguments, items, parameters, strict=True)
            ]
        known = all(parameter.kind not in ("void", "unknown") for parameter in parameters)
        return builder.context.callees.make_implicit_constructor(ty, parameters) if known else None
    viable = [
        signature
        for signature in constructors
        if not signature.special
        and records.count_required_arguments(signature) <= len(items) <= len(signature.parameters)
        and all(can_pass_argument(builder, *pair) for pair in zip(signature.parameters, items, strict=False))
    ]
    return viable[0] if len(viable) == 1 else None


def can_pass_argument(builder: FunctionBuilder, parameter: Ty, expression: Cursor) -> bool:
    """Return True if `lower_argument` can pass `expression`, which clang did not convert, to `parameter`."""
    actual_type = builder.get_type(expression)
    if parameter.kind == "record":
        return actual_type is parameter or parameter.symbol is None
    if parameter.kind == "reference":
        is_related = records.is_same_or_derived(builder.types, actual_type, parameter.inner)
        return is_related and (not parameter.rvalue or can_move_from(builder, expression))
    return _get_decayed_kind(actual_type) == parameter.kind
