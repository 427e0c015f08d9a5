"""Construct an expression's result directly in its destination."""

from ortlint.frontend.clang.cursor_kinds import Kind
from ortlint.frontend.clang.cursors import Cursor
from ortlint.frontend.lower import (
    allocation,
    calls,
    initializer_lists,
    lambdas,
    lvalues,
    opaque,
    operators,
    statements,
    values,
)
from ortlint.frontend.lower.builder import FunctionBuilder
from ortlint.frontend.lower.classify import can_move_from, get_value_category, unwrap_expression
from ortlint.frontend.lower.constructors import make_address, make_load, make_zero
from ortlint.frontend.lower.types import Ty
from ortlint.ir.code import DefaultInit, LValue, Store
from ortlint.ir.location import Loc

_INIT_LIST_KINDS = (Kind.INIT_LIST, Kind.PARENTHESISED_AGGREGATE)


def lower_initializer(
    builder: FunctionBuilder,
    target: LValue,
    ty: Ty,
    expression: Cursor,
    loc: Loc | None = None,
    lifetime_extended: bool = False,
) -> None:
    """Initialise `target` from `expression`, which need not have type `ty`: clang exposes no conversions in braces.

    `loc` is the location of a scalar store. With `lifetime_extended`, a reference extends the lifetime of its
    temporary.
    """
    unwrapped = unwrap_expression(builder, expression)
    actual_type = builder.get_type(unwrapped)
    if ty.kind == "unknown":
        opaque.emit_opaque(builder, expression, target, include_root=True)
    elif ty.name == "std::initializer_list" and actual_type.kind == "array":
        initializer_lists.emit_std_initializer_list(builder, target, ty, unwrapped)
    elif unwrapped.kind in _INIT_LIST_KINDS and (ty.kind != "reference" or not actual_type.is_object):
        initializer_lists.lower_init_list(builder, target, ty, unwrapped, lifetime_extended)
    elif actual_type.kind == "unknown" and unwrapped.kind != Kind.NAME:
        opaque.recover_into_target(builder, unwrapped, target, ty)
    elif ty.kind == "reference":
        address = make_address(lvalues.bind_reference(builder, expression, lifetime_extended))
        builder.emit(Store(loc or builder.get_loc(expression), target, address))
    elif not ty.is_object:
        _initialise_scalar(builder, target, ty, expression, unwrapped, loc)
    elif actual_type is not ty and not (ty.kind == actual_type.kind == "array"):
        initializer_lists.emit_conversion(builder, target, ty, expression)
    elif get_value_category(builder, unwrapped) == "prvalue" or unwrapped.kind == Kind.COMPOUND_LITERAL:
        _construct_in_place(builder, target, ty, unwrapped)
    elif unwrapped.kind == Kind.STRING:
        builder.emit(DefaultInit(builder.get_loc(unwrapped), target, ty.id))
    else:
        calls.emit_copy_or_move(builder, target, ty, expression, can_move_from(builder, expression))


def emit_value_initialisation(builder: FunctionBuilder, target: LValue, ty: Ty, loc: Loc) -> None:
    """Value-initialise `target`, as in `T x{}`."""
    builder.emit(DefaultInit(loc, target, ty.id, zero=True) if ty.is_object else Store(loc, target, make_zero(ty)))


def _initialise_scalar(
    builder: FunctionBuilder, target: LValue, ty: Ty, expression: Cursor, unwrapped: Cursor, loc: Loc | None
) -> None:
    actual_type = builder.get_type(unwrapped)
    unchanged = actual_type is ty or (
        actual_type.kind == ty.kind and ty.id != "bool" and actual_type.floating == ty.floating
    )
    if builder.get_type(expression).kind == "record":
        calls.emit_implicit_conversion(builder, target, ty, expression)
    elif unwrapped.kind == Kind.CALL and unchanged:
        result = calls.lower_call(builder, unwrapped, target)
        if result is not target and result is not None:
            builder.emit(Store(loc or builder.get_loc(expression), target, make_load(result, actual_type)))
    elif unwrapped.kind in (Kind.NEW, Kind.CONDITIONAL, Kind.STATEMENT_EXPRESSION, Kind.COMPOUND_LITERAL):
        _construct_in_place(builder, target, ty, unwrapped)
    else:
        result_value = values.convert_value(values.lower_rvalue(builder, expression), builder.get_type(expression), ty)
        builder.emit(Store(loc or builder.get_loc(expression), target, result_value))


def _construct_in_place(builder: FunctionBuilder, target: LValue, ty: Ty, unwrapped: Cursor) -> None:
    match unwrapped.kind:
        case Kind.CALL:
            calls.lower_call(builder, unwrapped, target)
        case Kind.NEW:
            allocation.lower_new(builder, unwrapped, target)
        case Kind.LAMBDA:
            lambdas.build_closure(builder, unwrapped, target)
        case Kind.CONDITIONAL:
            operators.lower_conditional(
                builder, unwrapped, lambda branch: lower_initializer(builder, target, ty, branch)
            )
        case Kind.STATEMENT_EXPRESSION:
            statements.lower_statement_expression(
                builder, unwrapped, lambda last: lower_initializer(builder, target, ty, last)
            )
        case Kind.COMPOUND_LITERAL:
            lower_initializer(builder, target, ty, unwrapped.operands[-1])
        case Kind.BINARY if unwrapped.spelling == ",":
            values.lower_discarded(builder, unwrapped.operands[0])
            lower_initializer(builder, target, ty, unwrapped.operands[1])
        case Kind.UNEXPOSED if values.is_value_initialisation(builder, unwrapped):
            emit_value_initialisation(builder, target, ty, builder.get_loc(unwrapped))
        case Kind.UNEXPOSED if (
            ty.kind == "array" and unwrapped.operands and builder.get_type(unwrapped.operands[0]) is ty
        ):
            # The elementwise copy of `auto [a, b] = array`.
            calls.emit_copy_or_move(
                builder, target, ty, unwrapped.operands[0], can_move_from(builder, unwrapped.operands[0])
            )
        case _:
            opaque.recover_into_target(builder, unwrapped, target, ty)
