"""Lower call arguments."""

from collections.abc import Sequence

from ortlint.frontend.clang.cursor_kinds import Kind
from ortlint.frontend.clang.cursors import Cursor
from ortlint.frontend.lower import initialization, lvalues, opaque, values
from ortlint.frontend.lower.builder import FunctionBuilder
from ortlint.frontend.lower.classify import can_move_from, unwrap_expression
from ortlint.frontend.lower.constructors import UNKNOWN, make_address
from ortlint.frontend.lower.types import Ty
from ortlint.ir.code import AddressOf, Argument, DefaultInit
from ortlint.ir.location import Loc


def lower_arguments(
    builder: FunctionBuilder,
    expressions: Sequence[Cursor],
    parameters: Sequence[Ty],
    function: Cursor | None,
    call_loc: Loc,
) -> tuple[Argument, ...]:
    lowered = []
    for index, expression in enumerate(expressions):
        parameter = parameters[index] if index < len(parameters) else builder.get_type(expression)
        if function and expression.kind == Kind.UNEXPOSED and not expression.extent.first and not expression.children:
            lowered.append(lower_default_argument(builder, function, index, parameter, call_loc))
        else:
            lowered.append(lower_argument(builder, expression, parameter))
    return tuple(lowered)


def lower_argument(builder: FunctionBuilder, expression: Cursor, parameter: Ty) -> Argument:
    loc = builder.get_loc(expression)
    kind = parameter.kind
    if kind == "number" or kind == "pointer":
        return Argument(
            values.lower_rvalue(builder, expression), get_unconverted_type(builder, expression).id, "value", loc
        )
    unwrapped = unwrap_expression(builder, expression)
    actual_type = builder.get_type(unwrapped)
    if parameter.unreferenced.name == "std::initializer_list" and actual_type.kind == "array":
        return Argument(make_address(lvalues.lower_lvalue(builder, unwrapped)), actual_type.id, "lvalue", loc)
    if kind == "reference":
        ty = actual_type if actual_type.kind == "record" else builder.get_type(expression)
        address = make_address(lvalues.bind_reference(builder, expression))
        return Argument(address, ty.id, "rvalue" if parameter.movable else "lvalue", loc)
    if kind == "record":
        temporary = builder.create_temporary(parameter, loc)
        initialization.lower_initializer(builder, temporary, parameter, expression)
        return Argument(AddressOf(temporary), parameter.id, "rvalue", loc)
    opaque.emit_opaque(builder, expression, include_root=True)
    return Argument(UNKNOWN, parameter.id, "value", loc)


def get_exact_parameter_type(builder: FunctionBuilder, expression: Cursor) -> Ty:
    """Return a parameter type that accepts `expression` unconverted, where clang does not expose the conversion."""
    ty = builder.get_type(expression)
    if ty.kind == "record":
        return builder.types.get_reference_type(ty, rvalue=can_move_from(builder, expression))
    if ty.kind == "array":
        return builder.types.get_pointer_type(ty.inner, expression.type.is_const())
    return builder.types.get_pointer_type(ty) if ty.kind == "function" else ty


def get_unconverted_type(builder: FunctionBuilder, expression: Cursor) -> Ty:
    """Return the type of the scalar `expression` before any conversion to a base class or to `void*`."""
    ty = builder.get_type(expression)
    if ty.kind == "array":
        return get_exact_parameter_type(builder, expression)
    if ty.kind != "pointer" or ty.inner.kind not in ("void", "record"):
        return ty
    unwrapped = unwrap_expression(builder, expression)
    actual_type = builder.get_type(unwrapped)
    if actual_type.kind == "array":
        return get_exact_parameter_type(builder, unwrapped)
    if (
        actual_type.kind == "pointer"
        and actual_type.inner.kind != "void"
        and ty.inner.kind in ("void", actual_type.inner.kind)
    ):
        return actual_type
    return ty


def lower_default_argument(
    builder: FunctionBuilder, function: Cursor, index: int, parameter: Ty, call_loc: Loc
) -> Argument:
    declared = function.arguments
    initializer = declared[index].initializer if index < len(declared) else None
    ty = parameter.unreferenced
    if initializer and ty.name != "std::allocator":
        outer, builder.location_override = builder.location_override, call_loc
        argument = lower_argument(builder, initializer, parameter)
        builder.location_override = outer
        return argument
    if parameter.kind in ("number", "pointer", "unknown"):
        return Argument(UNKNOWN, ty.id, "value", call_loc)
    temporary = builder.create_temporary(ty, call_loc)
    builder.emit(DefaultInit(call_loc, temporary, ty.id))
    return Argument(AddressOf(temporary), ty.id, "lvalue" if parameter.const else "rvalue", call_loc)
