"""Lower calls of functions, methods, operators, constructors and function pointers."""

from ortlint.frontend.clang import cursors
from ortlint.frontend.clang.cursor_kinds import Kind
from ortlint.frontend.clang.cursors import Cursor
from ortlint.frontend.lower import arguments, deleted_copies, lambdas, lvalues, opaque, records, values
from ortlint.frontend.lower.builder import EXPRESSION_DEPTH_LIMIT, FunctionBuilder
from ortlint.frontend.lower.callees import Signature
from ortlint.frontend.lower.classify import (
    can_move_from,
    get_member_base,
    get_value_category,
    is_function_field,
    is_member_pointer_access,
    is_operator_call,
    resolve_callee,
    unwrap_expression,
)
from ortlint.frontend.lower.constructors import make_address, make_load, make_referent
from ortlint.frontend.lower.types import Ty
from ortlint.ir.code import (
    Argument,
    Call,
    Decay,
    DefaultInit,
    Evaluate,
    FunctionRef,
    Local,
    LValue,
    Result,
    Store,
    Transfer,
)
from ortlint.ir.location import Loc

_ADDRESS_FUNCTIONS = frozenset({"std::addressof", "std::__addressof", "__builtin_addressof"})


def lower_call(
    builder: FunctionBuilder, unwrapped: Cursor, destination: LValue | None = None, used: bool = True
) -> LValue | None:
    """Lower a call and return its result: the referent of a returned reference, else `destination` or a temporary."""
    if builder.expression_depth > EXPRESSION_DEPTH_LIMIT:
        opaque.emit_depth_limit_opaque(builder, unwrapped)
        return None
    if element := builder.get_current_element(unwrapped):
        return element
    builder.expression_depth += 1
    signature = resolve_callee(builder, unwrapped)
    if signature is None:
        result = _lower_indirect_call(builder, unwrapped, destination, used)
    elif signature.callee.kind == "constructor":
        result = destination or builder.create_temporary(builder.get_type(unwrapped), builder.get_loc(unwrapped))
        _lower_constructor_call(builder, unwrapped, signature, result)
    else:
        result = _lower_direct_call(builder, unwrapped, signature, destination, used)
    builder.expression_depth -= 1
    return result


def emit_copy_or_move(
    builder: FunctionBuilder, target: LValue, ty: Ty, source: Cursor, move: bool, explicit: bool = False
) -> None:
    """Copy or move construction. An `explicit` one, such as `return {source}`, is never elided."""
    origin = lvalues.lower_lvalue(builder, source)
    if not move and deleted_copies.emit_rejected_copy(builder, source, origin):
        return
    elidable = (
        isinstance(target, Result)
        and not explicit
        and isinstance(origin, Local)
        and origin.index >= builder.parameter_end
        and get_value_category(builder, source) == "lvalue"
    )
    builder.emit(Transfer(builder.get_loc(source), target, origin, ty.id, move, elidable=elidable))


def find_conversion(builder: FunctionBuilder, source: Cursor, ty: Ty) -> Cursor | None:
    """The conversion function of `source` that returns the class `ty`, or a scalar of the same kind as `ty`."""
    source_type = builder.get_type(source)
    for declaration in (
        records.get_conversion_functions(builder.types, source_type) if source_type.kind == "record" else ()
    ):
        result = builder.context.callees.get_signature(declaration).result
        if result.unreferenced is ty if ty.is_object else result.kind == ty.kind:
            return declaration
    return None


def emit_implicit_conversion(builder: FunctionBuilder, target: LValue, ty: Ty, source: Cursor) -> None:
    """Initializes `target` through the conversion function of `source` that libclang does not expose."""
    declaration = find_conversion(builder, source, ty)
    if declaration is None:
        opaque.emit_opaque(builder, source, target, include_root=True)
        return
    signature, loc = builder.context.callees.get_signature(declaration), builder.get_loc(source)
    this = lower_receiver(builder, source, declaration, loc)
    result = allocate_result(builder, signature.result, loc, target, used=True)
    builder.emit(Call(loc, builder.add_reference(signature), (), result, signature.result.id, this))
    if result and signature.result.kind == "reference":
        builder.emit(Transfer(loc, target, make_referent(result, signature.result), ty.id, signature.result.movable))


def evaluate_function_table(builder: FunctionBuilder, table: Cursor) -> None:
    """Evaluate `table`, an expression that yields a struct of function pointers, without reading the struct."""
    if builder.get_type(table).kind == "pointer":
        # A later null check of the table, as in `if (api && handle)`, cannot skip a release.
        builder.emit(Evaluate(builder.get_loc(table), values.lower_rvalue(builder, table), non_null=True))
    else:
        lvalues.lower_lvalue(builder, table)


def allocate_result(
    builder: FunctionBuilder, ty: Ty, loc: Loc, destination: LValue | None, used: bool
) -> LValue | None:
    if ty.kind == "void" or (ty.kind == "number" and not used):
        return None
    return destination if destination and ty.kind != "reference" else builder.create_temporary(ty, loc)


def lower_receiver(builder: FunctionBuilder, base: Cursor | None, method: Cursor, loc: Loc) -> Argument:
    if base is None:
        owner = builder.closure.captures.get("this") if builder.closure else builder.owner
        owner = owner or builder.types.get_class_type(method.get_parent())
        ty = owner.inner if owner.kind == "pointer" else owner
        return Argument(make_address(lvalues.get_this_object(builder)), ty.id, "lvalue", loc)
    unwrapped = unwrap_expression(builder, base)
    ty = builder.get_type(base)
    if ty.kind == "pointer":
        pointer = values.lower_rvalue(builder, base)
        return Argument(
            pointer, arguments.get_unconverted_type(builder, base).inner.id, "lvalue", builder.get_loc(base)
        )
    movable = can_move_from(builder, base)
    actual_type = builder.get_type(unwrapped)
    address = make_address(lvalues.lower_lvalue(builder, unwrapped))
    return Argument(
        address,
        (actual_type if actual_type.kind == "record" else ty).id,
        "rvalue" if movable else "lvalue",
        builder.get_loc(base),
    )


def _lower_constructor_call(builder: FunctionBuilder, unwrapped: Cursor, signature: Signature, target: LValue) -> None:
    ty, argument_nodes = builder.get_type(unwrapped), unwrapped.arguments
    if signature.special and argument_nodes:
        explicit = unwrapped.extent.last != argument_nodes[0].extent.last
        emit_copy_or_move(builder, target, ty, argument_nodes[0], signature.parameters[0].movable, explicit)
    elif ty.kind == "array" or (
        not argument_nodes and signature.declaration and cursors.is_defaulted(signature.declaration)
    ):
        span = builder.sources.get_span(unwrapped)
        zero = span.file.text[span.end - 1 : span.end] in (b")", b"}")
        builder.emit(DefaultInit(builder.get_loc(unwrapped), target, ty.id, zero))
    else:
        loc = builder.get_loc(unwrapped)
        lowered_arguments = arguments.lower_arguments(
            builder, argument_nodes, signature.parameters, signature.declaration, loc
        )
        builder.emit(Call(loc, builder.add_reference(signature), lowered_arguments, target, ty.id))


def _lower_direct_call(
    builder: FunctionBuilder, unwrapped: Cursor, signature: Signature, destination: LValue | None, used: bool
) -> LValue | None:
    declaration, argument_nodes = signature.declaration, unwrapped.arguments
    assert declaration is not None
    name = unwrapped.operands[0] if unwrapped.operands else unwrapped
    base = None
    is_method = signature.callee.kind != "function"
    if declaration.kind != Kind.FUNCTION and is_operator_call(unwrapped):
        name, base, argument_nodes = unwrapped.operands[1], argument_nodes[0], argument_nodes[1:]
    elif is_method:
        name = unwrap_expression(builder, name)
        base = get_member_base(builder, name)
    loc = builder.get_loc(unwrapped, name)

    if signature.special and len(argument_nodes) == 1:
        return _lower_assignment_operator(builder, signature, base, argument_nodes[0])
    if signature.callee.name in _ADDRESS_FUNCTIONS and len(argument_nodes) == 1:
        address = destination or builder.create_temporary(signature.result, loc)
        builder.emit(Store(loc, address, make_address(lvalues.lower_lvalue(builder, argument_nodes[0]))))
        return address
    if signature.callee.name == "__builtin_alloca" and len(argument_nodes) == 1:
        return _lower_stack_allocation(
            builder, argument_nodes[0], destination or builder.create_temporary(signature.result, loc), loc
        )

    this = lower_receiver(builder, base, declaration, loc) if is_method else None
    if declaration.kind == Kind.CONVERSION and (operator := lambdas.find_call_operator(builder, declaration)):
        pointer = destination or builder.create_temporary(signature.result, loc)
        builder.emit(
            Store(loc, pointer, FunctionRef(builder.add_reference(builder.context.callees.get_signature(operator))))
        )
        return pointer
    lowered_arguments = arguments.lower_arguments(builder, argument_nodes, signature.parameters, declaration, loc)
    ty = signature.result if signature.result.kind in ("reference", "unknown") else builder.get_type(unwrapped)
    result = allocate_result(builder, ty, loc, destination, used)
    virtual = is_method and bool(cursors.is_virtual(declaration)) and _is_dynamic(unwrapped, name)
    builder.emit(Call(loc, builder.add_reference(signature), lowered_arguments, result, ty.id, this, virtual))
    return result and make_referent(result, ty)


def _lower_stack_allocation(builder: FunctionBuilder, size: Cursor, pointer: LValue, loc: Loc) -> LValue:
    """Store in `pointer` the address of an array of unknown length that lives until the function returns."""
    builder.emit(Evaluate(loc, values.lower_rvalue(builder, size)))
    array_type = builder.types.get_array_type(builder.types.void, None)
    array = builder.create_local("alloca(...)", array_type, loc, builder.scopes[0].locals)
    builder.emit(Store(loc, pointer, Decay(array)))
    return pointer


def _is_dynamic(unwrapped: Cursor, name: Cursor) -> bool:
    return name.kind != Kind.MEMBER or bool(cursors.is_dynamic_call(unwrapped))


def _lower_assignment_operator(
    builder: FunctionBuilder, signature: Signature, base: Cursor | None, source: Cursor
) -> LValue:
    parameter = signature.parameters[0]
    move = parameter.movable
    if parameter.kind == "record":
        # Copy and swap: the analysis constructs the by-value parameter.
        source_node = unwrap_expression(builder, source)
        copy = resolve_callee(builder, source_node) if source_node.kind == Kind.CALL else None
        if copy and copy.special in ("copy", "move"):
            source = source_node.arguments[0]
        move = copy.parameters[0].movable if copy and copy.special else can_move_from(builder, source)
    origin = lvalues.lower_lvalue(builder, source)
    target = lvalues.lower_member_base(builder, base)
    builder.emit(Transfer(builder.get_loc(source), target, origin, parameter.unreferenced.id, move, assign=True))
    return target


def _lower_indirect_call(
    builder: FunctionBuilder, unwrapped: Cursor, destination: LValue | None, used: bool
) -> LValue | None:
    pointer = builder.get_type(unwrapped.operands[0]) if unwrapped.operands else builder.types.unknown
    name = unwrap_expression(builder, unwrapped.operands[0]) if unwrapped.operands else unwrapped
    function = pointer.inner if pointer.kind == "pointer" else pointer
    if is_member_call := function.kind != "function" and is_member_pointer_access(name):
        function = builder.types.convert_type(name.operands[1].type.get_unqualified_type().get_pointee_type())
    if function.kind != "function" or function.native is None or builder.get_type(unwrapped).kind == "unknown":
        return opaque.recover_into_target(builder, unwrapped, destination)

    while name.kind == Kind.UNARY and name.unary_operator == "*" and builder.get_type(name).kind == "function":
        name = unwrap_expression(builder, name.operands[0])
    field = name.referenced if name.kind == Kind.MEMBER else None
    callee = target = this = None
    if is_member_call:
        base, member = name.operands
        this, target = (
            lower_receiver(builder, base, member, builder.get_loc(base)),
            values.lower_rvalue(builder, member),
        )
    elif field and is_function_field(builder, field):
        signature = builder.context.callees.get_signature(field)
        callee = builder.add_reference(signature)
        if not signature.callee.library:
            target = make_load(lvalues.lower_lvalue(builder, name), builder.get_type(field))
        elif table := get_member_base(builder, name):
            evaluate_function_table(builder, table)
    else:
        target = values.lower_rvalue(builder, name)

    loc = builder.get_loc(unwrapped, name)
    parameters, ty = builder.context.callees.get_prototype(function.native)
    lowered_arguments = arguments.lower_arguments(builder, unwrapped.arguments, parameters, None, loc)
    result = allocate_result(builder, ty, loc, destination, used)
    builder.emit(Call(loc, callee, lowered_arguments, result, ty.id, this, is_member_call, target))
    return result and make_referent(result, ty)
