"""Lower expressions to numbers and pointers, or for their side effects only."""

from ortlint.frontend.clang.cursor_kinds import Kind
from ortlint.frontend.clang.cursors import Cursor
from ortlint.frontend.lower import allocation, calls, lvalues, opaque, operators, statements
from ortlint.frontend.lower.builder import EXPRESSION_DEPTH_LIMIT, TERM_DEPTH_LIMIT, FunctionBuilder
from ortlint.frontend.lower.classify import get_member_base, is_function_field, unwrap_expression
from ortlint.frontend.lower.constructors import (
    NULL,
    UNKNOWN,
    ZERO,
    make_address,
    make_load,
    make_operation,
    make_unknown,
    make_zero,
)
from ortlint.frontend.lower.types import Ty
from ortlint.ir.code import Const, Evaluate, FunctionRef, Jump, Load, Local, Store, Value

_CONSTANTS = frozenset(
    {Kind.INTEGER, Kind.CHARACTER, Kind.BOOL, Kind.SIZEOF, Kind.SIZEOF_PACK, Kind.CONCEPT, Kind.REQUIRES}
)
_MATERIALISED_KINDS = frozenset(
    {Kind.CONDITIONAL, Kind.STATEMENT_EXPRESSION, Kind.INIT_LIST, Kind.COMPOUND_LITERAL, Kind.LAMBDA, Kind.SUBSCRIPT}
)


def lower_rvalue(builder: FunctionBuilder, expression: Cursor) -> Value:
    unwrapped = unwrap_expression(builder, expression)
    if builder.expression_depth > EXPRESSION_DEPTH_LIMIT:
        opaque.emit_depth_limit_opaque(builder, unwrapped)
        return UNKNOWN
    builder.expression_depth += 1
    ty = builder.get_type(unwrapped)
    result = _lower_unwrapped_rvalue(builder, unwrapped, ty)
    builder.expression_depth -= 1
    if (
        builder.expression_depth > TERM_DEPTH_LIMIT
        and isinstance(result, Load)
        and not isinstance(result.lvalue, Local)
    ):
        loc = builder.get_loc(unwrapped)
        temporary = builder.create_temporary(ty, loc)
        builder.emit(Store(loc, temporary, result))
        result = Load(temporary, result.pointer)
    return result if unwrapped is expression else convert_value(result, ty, builder.get_type(expression))


def convert_value(result: Value, source: Ty, target: Ty) -> Value:
    if source is target:
        return result
    if target.kind == "pointer":
        return NULL if result == ZERO else result
    if target.floating:
        return make_unknown(result)
    if target.id == "bool" and not source.floating:
        return make_operation("!=", result, ZERO if source.kind == "number" else NULL)
    return ZERO if result is NULL and target.kind == "number" else result


def lower_discarded(builder: FunctionBuilder, expression: Cursor) -> None:
    """Lower an `expression` whose result is not used."""
    unwrapped = unwrap_expression(builder, expression)
    kind = unwrapped.kind
    ty = builder.get_type(unwrapped)
    if kind == Kind.NAME:
        return
    if kind == Kind.CALL and not ty.is_object:
        calls.lower_call(builder, unwrapped, used=False)
    elif kind == Kind.THROW:
        for operand in unwrapped.operands:
            lvalues.bind_reference(builder, operand)
        builder.emit(Jump(builder.get_loc(unwrapped), "throw"))
    elif kind == Kind.STATEMENT_EXPRESSION:
        statements.lower_statement_expression(builder, unwrapped, lambda last: lower_discarded(builder, last))
    elif kind == Kind.DELETE:
        allocation.lower_delete(builder, unwrapped)
    elif ty.kind == "unknown":
        opaque.recover_rvalue(builder, unwrapped)
    elif kind == Kind.CONDITIONAL:
        operators.lower_conditional(builder, unwrapped, lambda branch: lower_discarded(builder, branch))
    elif kind == Kind.BINARY and unwrapped.spelling == ",":
        for operand in unwrapped.operands:
            lower_discarded(builder, operand)
    elif kind == Kind.UNARY and unwrapped.unary_operator[-2:] in ("++", "--"):
        operators.lower_increment(builder, unwrapped)
    elif ty.is_object or kind == Kind.COMPOUND_ASSIGNMENT or (kind == Kind.BINARY and unwrapped.spelling == "="):
        lvalues.lower_lvalue(builder, unwrapped)
    elif (result := make_unknown(lower_rvalue(builder, unwrapped))).reads:
        builder.emit(Evaluate(builder.get_loc(unwrapped), result))


def is_value_initialisation(builder: FunctionBuilder, unwrapped: Cursor) -> bool:
    """Return True for `T()` with a scalar `T`. A recovery node has the same shape but different source text."""
    if unwrapped.kind != Kind.UNEXPOSED or unwrapped.operands:
        return False
    code = builder.sources.get_span(unwrapped).get_code()
    return not code or (
        code.endswith(b"()") and not (builder.sources.has_errors and builder.get_type(unwrapped).id == "bool")
    )


def is_function_table_slot(builder: FunctionBuilder, unwrapped: Cursor) -> bool:
    """Return True for a function pointer field that the project cannot assign.

    Such a field denotes the function of the same name.
    """
    field = unwrapped.referenced if unwrapped.kind == Kind.MEMBER else None
    if field is None or not is_function_field(builder, field):
        return False
    return unwrapped.type.is_const() or builder.context.callees.get_signature(field).callee.library


def _lower_unwrapped_rvalue(builder: FunctionBuilder, unwrapped: Cursor, ty: Ty) -> Value:
    kind = unwrapped.kind
    if kind == Kind.NAME or kind == Kind.MEMBER:
        return _lower_named_rvalue(builder, unwrapped, ty)
    if kind in _CONSTANTS:
        return evaluate_constant(unwrapped) or UNKNOWN
    if element := builder.get_current_element(unwrapped):
        return make_load(element, ty)
    match kind:
        case Kind.CALL:
            result = calls.lower_call(builder, unwrapped)
            return make_load(result, ty) if result else UNKNOWN
        case Kind.STRING:
            return Const(_decode_string_literal(unwrapped.spelling))
        case Kind.FLOAT | Kind.IMAGINARY | Kind.TYPEID:
            return UNKNOWN
        case Kind.NULLPTR | Kind.GNU_NULL:
            return NULL
        case Kind.THIS:
            return make_address(lvalues.get_this_object(builder))
        case Kind.THROW | Kind.DELETE:
            lower_discarded(builder, unwrapped)
            return UNKNOWN
        case _ if ty.kind == "unknown":
            pass
        case Kind.UNARY:
            return operators.lower_unary(builder, unwrapped, ty)
        case Kind.BINARY | Kind.COMPOUND_ASSIGNMENT:
            return operators.lower_binary(builder, unwrapped, ty)
        case Kind.UNEXPOSED if is_value_initialisation(builder, unwrapped):
            return make_zero(ty)
        case Kind.UNEXPOSED if operators.is_binary_conditional(unwrapped):
            return operators.lower_binary_conditional(builder, unwrapped, ty)
        case Kind.UNEXPOSED if not unwrapped.operands and not builder.sources.has_errors:
            return evaluate_constant(unwrapped) or UNKNOWN
        case _ if kind == Kind.NEW or kind in _MATERIALISED_KINDS:
            return make_load(lvalues.lower_lvalue(builder, unwrapped), ty)
    return opaque.recover_rvalue(builder, unwrapped)


def _lower_named_rvalue(builder: FunctionBuilder, unwrapped: Cursor, ty: Ty) -> Value:
    declaration = unwrapped.referenced
    if declaration is None or declaration.kind == Kind.OVERLOAD_SET:
        return evaluate_constant(unwrapped) or (
            opaque.recover_rvalue(builder, unwrapped) if unwrapped.kind == Kind.MEMBER else UNKNOWN
        )
    if declaration.kind == Kind.FIELD:
        if is_function_table_slot(builder, unwrapped):
            if base := get_member_base(builder, unwrapped):
                calls.evaluate_function_table(builder, base)
            return FunctionRef(builder.add_reference(builder.context.callees.get_signature(declaration)))
    elif declaration.kind not in Kind.VARIABLES and declaration.kind not in Kind.FUNCTIONS:
        return evaluate_constant(unwrapped) or UNKNOWN
    elif (
        declaration.kind == Kind.VARIABLE
        and _may_be_constant(unwrapped, ty)
        and (folded := evaluate_constant(unwrapped))
    ):
        return folded
    elif declaration.kind == Kind.VARIABLE and (text := _fold_string_constant(builder, declaration, ty)):
        return text
    if ty.kind == "unknown" and declaration.kind in Kind.FUNCTIONS:
        return UNKNOWN
    return make_load(lvalues.lower_lvalue(builder, unwrapped), ty)


def _fold_string_constant(builder: FunctionBuilder, declaration: Cursor, ty: Ty) -> Const | None:
    """Return the string literal that initializes `declaration`, if that is a constant pointer."""
    if ty.kind != "pointer" or not declaration.type.is_const() or not declaration.initializer:
        return None
    literal = unwrap_expression(builder, declaration.initializer)
    if literal.kind != Kind.STRING:
        return None
    return Const(_decode_string_literal(literal.spelling))


def _may_be_constant(name: Cursor, ty: Ty) -> bool:
    return ty.kind == "number" and not ty.floating and name.type.is_const()


def evaluate_constant(expression: Cursor) -> Const | None:
    number = expression.evaluate_integer()
    return None if number is None else Const(number)


def _decode_string_literal(literal: str) -> str:
    """Decode `literal`, which clang prints in quotes, with escapes for the bytes that are not printable ASCII."""
    text = literal[literal.find('"') + 1 : -1]
    if "\\" not in text:
        return text
    unescaped = text.encode().decode("unicode_escape", "replace")
    return unescaped.encode("latin-1", "replace").decode(errors="replace")
