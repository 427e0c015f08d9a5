"""Lower the built-in operators."""

from collections.abc import Callable
from contextlib import suppress

from ortlint.frontend.clang.cursor_kinds import Kind
from ortlint.frontend.clang.cursors import Cursor
from ortlint.frontend.lower import calls, initialization, lvalues, opaque, values
from ortlint.frontend.lower.builder import STATEMENT_DEPTH_LIMIT, TERM_DEPTH_LIMIT, FunctionBuilder
from ortlint.frontend.lower.classify import is_function_field, is_member_pointer_access, unwrap_expression
from ortlint.frontend.lower.constructors import (
    ONE,
    UNKNOWN,
    ZERO,
    make_address,
    make_load,
    make_operation,
    make_unknown,
)
from ortlint.frontend.lower.types import Ty
from ortlint.ir.code import Const, FunctionRef, If, Load, LValue, Offset, Operation, Statement, Store, Transfer, Value


def lower_unary(builder: FunctionBuilder, unwrapped: Cursor, ty: Ty) -> Value:
    operand = unwrapped.operands[0]
    match spelling := unwrapped.unary_operator:
        case "&" if ty.kind != "pointer" and operand.referenced and _denotes_function(builder, operand.referenced):
            return FunctionRef(builder.add_reference(builder.context.callees.get_signature(operand.referenced)))
        case "&":
            return make_address(lvalues.lower_lvalue(builder, operand)) if ty.kind == "pointer" else UNKNOWN
        case "*" | "++" | "--":
            return make_load(lvalues.lower_lvalue(builder, unwrapped), ty)
        case "x++" | "x--":
            target, loc = lvalues.lower_lvalue(builder, operand), builder.get_loc(unwrapped)
            previous_value = builder.create_temporary(ty, loc)
            builder.emit(Store(loc, previous_value, make_load(target, ty)))
            builder.emit(Store(loc, target, _make_arithmetic(builder, spelling[-1], make_load(target, ty), ONE, ty)))
            return make_load(previous_value, ty)
        case "+":
            return values.lower_rvalue(builder, operand)
        case "-" | "~" | "!" if not ty.floating and builder.expression_depth < TERM_DEPTH_LIMIT:
            return make_operation(
                spelling,
                lower_truth_value(builder, operand) if spelling == "!" else values.lower_rvalue(builder, operand),
            )
    return make_unknown(values.lower_rvalue(builder, operand))


def _denotes_function(builder: FunctionBuilder, member: Cursor) -> bool:
    """Return True for a method, or a slot of a library's function table."""
    if is_function_field(builder, member):
        return builder.context.callees.get_signature(member).callee.library
    return member.kind == Kind.METHOD


def lower_binary(builder: FunctionBuilder, unwrapped: Cursor, ty: Ty) -> Value:
    spelling = unwrapped.spelling
    left, right = unwrapped.operands
    if is_member_pointer_access(unwrapped) and ty.kind == "pointer" and ty.inner.kind == "function":
        # A pointer to a slot of a function table denotes the slot's function, and any other is unknown.
        calls.evaluate_function_table(builder, left)
        return values.lower_rvalue(builder, right)
    if unwrapped.kind == Kind.COMPOUND_ASSIGNMENT or spelling in ("=", ".*", "->*"):
        return make_load(lvalues.lower_lvalue(builder, unwrapped), ty)
    if spelling == ",":
        values.lower_discarded(builder, left)
        return values.lower_rvalue(builder, right)
    if spelling in ("&&", "||"):
        return _lower_logical(builder, unwrapped)
    if ty.id == "bool" and builder.get_type(left).floating:
        return make_operation(spelling, _lower_compared_float(builder, left), _lower_compared_float(builder, right))
    first, second = values.lower_rvalue(builder, left), values.lower_rvalue(builder, right)
    if ty.kind == "pointer" and builder.get_type(right).kind == "pointer":
        first, second = second, first
    elif spelling == "-" and builder.get_type(right).kind == "pointer":
        return make_unknown(first, second)
    return _make_arithmetic(builder, spelling, first, second, ty)


def _lower_compared_float(builder: FunctionBuilder, operand: Cursor) -> Value:
    """Lower a variable or a literal to a symbol, so that a repeated comparison has the same result."""
    unwrapped = unwrap_expression(builder, operand)
    if unwrapped.kind in (Kind.FLOAT, Kind.INTEGER):
        with suppress(ValueError):  # in a macro
            number = float(builder.sources.get_span(unwrapped).get_code().rstrip(b"fFlL"))
            return Operation("float", (Const(number.hex()), ZERO))
    elif unwrapped.kind in (Kind.NAME, Kind.MEMBER) and builder.get_type(unwrapped).floating:
        return Load(lvalues.lower_lvalue(builder, unwrapped), False)
    return values.lower_rvalue(builder, operand)


def lower_truth_value(builder: FunctionBuilder, expression: Cursor) -> Value:
    """Lower an `expression` that is only tested for truth, so a pointer needs no conversion to `bool`."""
    return values.lower_rvalue(builder, unwrap_expression(builder, expression))


def lower_assignment(builder: FunctionBuilder, unwrapped: Cursor) -> LValue:
    left, right = unwrapped.operands
    ty, loc = builder.get_type(left), builder.get_loc(unwrapped)
    if ty.kind == "record":
        source = lvalues.lower_lvalue(builder, right)
        target = lvalues.lower_lvalue(builder, left)
        builder.emit(Transfer(builder.get_loc(right), target, source, ty.id, move=False, assign=True))
    elif unwrap_expression(builder, right).kind == Kind.CALL and _is_plain_name(left):
        target = lvalues.lower_lvalue(builder, left)
        initialization.lower_initializer(builder, target, ty, right, loc)
    else:
        result = values.lower_rvalue(builder, right)
        target = lvalues.lower_lvalue(builder, left)
        builder.emit(Store(loc, target, result))
    return target


def lower_compound_assignment(builder: FunctionBuilder, unwrapped: Cursor) -> LValue:
    left, right = unwrapped.operands
    amount = values.lower_rvalue(builder, right)
    target, ty = lvalues.lower_lvalue(builder, left), builder.get_type(left)
    builder.emit(
        Store(
            builder.get_loc(unwrapped),
            target,
            _make_arithmetic(builder, unwrapped.spelling[:-1], make_load(target, ty), amount, ty),
        )
    )
    return target


def lower_increment(builder: FunctionBuilder, unwrapped: Cursor) -> LValue:
    """Lower an increment or decrement whose previous value is not used."""
    target, ty = lvalues.lower_lvalue(builder, unwrapped.operands[0]), builder.get_type(unwrapped)
    builder.emit(
        Store(
            builder.get_loc(unwrapped),
            target,
            _make_arithmetic(builder, unwrapped.unary_operator[-1], make_load(target, ty), ONE, ty),
        )
    )
    return target


def lower_conditional(builder: FunctionBuilder, unwrapped: Cursor, lower_branch: Callable[[Cursor], None]) -> None:
    """Lower `a ? b : c`, calling `lower_branch` for each branch."""
    if builder.statement_depth > STATEMENT_DEPTH_LIMIT:
        opaque.emit_depth_limit_opaque(builder, unwrapped)
        return

    def collect_branch(expression: Cursor) -> tuple[Statement, ...]:
        outer = builder.push_statement_list()
        if unwrap_expression(builder, expression).kind == Kind.THROW:
            values.lower_discarded(builder, expression)
        else:
            lower_branch(expression)
        return builder.pop_statement_list(outer)

    test, then, otherwise = unwrapped.operands
    test_value = lower_truth_value(builder, test)
    builder.statement_depth += 1
    builder.emit(If(builder.get_loc(test), test_value, collect_branch(then), collect_branch(otherwise)))
    builder.statement_depth -= 1


def is_binary_conditional(unwrapped: Cursor) -> bool:
    """Return True for GNU's `a ?: b`, whose first operand libclang lists three times."""
    operands = unwrapped.operands
    return len(operands) == 4 and operands[0].extent.first == operands[1].extent.first == operands[2].extent.first


def lower_binary_conditional(builder: FunctionBuilder, unwrapped: Cursor, ty: Ty) -> Value:
    loc = builder.get_loc(unwrapped)
    result = builder.create_temporary(ty, loc)
    builder.emit(Store(loc, result, values.lower_rvalue(builder, unwrapped.operands[0])))
    outer = builder.push_statement_list()
    builder.emit(Store(loc, result, values.lower_rvalue(builder, unwrapped.operands[-1])))
    otherwise = builder.pop_statement_list(outer)
    builder.emit(If(loc, make_load(result, ty), (), otherwise))
    return make_load(result, ty)


def _is_plain_name(expression: Cursor) -> bool:
    """Return True for a variable or a member of `this`, whose address no call can change."""
    return expression.kind == Kind.NAME or (expression.kind == Kind.MEMBER and not expression.operands)


def _make_arithmetic(builder: FunctionBuilder, spelling: str, left: Value, right: Value, ty: Ty) -> Value:
    if ty.floating or builder.expression_depth > TERM_DEPTH_LIMIT:
        return make_unknown(left, right)
    if ty.kind == "pointer":
        return Offset(left, right if spelling == "+" else make_operation("-", right))
    return make_operation(spelling, left, right)


def _lower_logical(builder: FunctionBuilder, unwrapped: Cursor) -> Value:
    left, right = unwrapped.operands
    first = lower_truth_value(builder, left)
    outer = builder.push_statement_list()
    second = lower_truth_value(builder, right)
    effects = builder.pop_statement_list(outer)
    if not effects:
        return _make_arithmetic(builder, unwrapped.spelling, first, second, builder.types.bool)
    loc = builder.get_loc(unwrapped)
    result = builder.create_temporary(builder.types.bool, loc)
    truth = values.convert_value(second, builder.get_type(unwrap_expression(builder, right)), builder.types.bool)
    evaluated = (*effects, Store(loc, result, truth))
    if unwrapped.spelling == "&&":
        builder.emit(If(builder.get_loc(left), first, evaluated, (Store(loc, result, ZERO),)))
    else:
        builder.emit(If(builder.get_loc(left), first, (Store(loc, result, ONE),), evaluated))
    return Load(result, False)
