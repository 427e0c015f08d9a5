"""Classify expressions where libclang does not: transparent wrapper nodes, and value categories."""

from typing import Literal

from ortlint.frontend.clang.cursor_kinds import Kind
from ortlint.frontend.clang.cursors import Cursor
from ortlint.frontend.lower import records
from ortlint.frontend.lower.builder import FunctionBuilder
from ortlint.frontend.lower.callees import Signature

ValueCategory = Literal["lvalue", "xvalue", "prvalue"]

_CAST_FUNCTIONS = frozenset(
    {"std::move", "std::forward", "std::move_if_noexcept", "std::as_const", "std::launder", "__builtin_launder"}
)
_WRAPPERS = Kind.CASTS | {Kind.UNEXPOSED, Kind.PARENTHESES, Kind.CALL, Kind.UNARY, Kind.INIT_LIST, Kind.NAME}


def unwrap_expression(builder: FunctionBuilder, expression: Cursor) -> Cursor:
    """The expression inside any casts, parentheses, transparent braces, elided copies and calls that only cast."""
    while expression.kind in _WRAPPERS and (inner := get_wrapped_expression(builder, expression)):
        expression = inner
    return expression


def get_wrapped_expression(builder: FunctionBuilder, expression: Cursor) -> Cursor | None:
    kind = expression.kind
    if kind == Kind.CALL:
        return _get_cast_argument(builder, expression)
    if kind == Kind.INIT_LIST:
        return _get_transparent_item(builder, expression)
    if kind == Kind.NAME:
        return _get_template_argument(expression)
    if kind not in _WRAPPERS or (kind == Kind.UNARY and expression.unary_operator != "__extension__"):
        return None
    operands = expression.operands
    if not operands:
        return None
    if kind == Kind.UNEXPOSED:
        return operands[0] if len(operands) == 1 and not _is_recovery_node(builder, expression, operands[0]) else None
    return operands[-1] if kind == Kind.PARENTHESES or builder.get_type(expression).kind != "unknown" else None


def _get_template_argument(name: Cursor) -> Cursor | None:
    """Return the expression that replaces `name`, if that is a template parameter in an instantiation."""
    return name.operands[0] if name.referenced is None and name.operands else None


def _get_transparent_item(builder: FunctionBuilder, braces: Cursor) -> Cursor | None:
    """The only item of `braces`, if it has the type of the list or a derived type. Such a list creates no object.

    libclang reports the `{x}` of `T& reference{x}` with type `T`, exactly like a list that initializes a `T`.
    """
    ty = builder.get_type(braces)
    if ty.kind in ("void", "unknown") or len(braces.get_first_children(2)) != 1 or not braces.operands:
        return None
    item = braces.operands[0]
    return item if records.is_same_or_derived(builder.types, builder.get_type(item), ty) else None


def _is_recovery_node(builder: FunctionBuilder, node: Cursor, child: Cursor) -> bool:
    """Return True if `node` is a recovery node: it has no type or, unlike an implicit node, extends beyond `child`."""
    if builder.get_type(node).kind == "unknown":
        return True
    if not builder.sources.has_errors:
        return False
    outer, inner = node.extent, child.extent
    return bool(outer.last != inner.last and outer.last and inner.last and child.kind != Kind.STRING)


def _get_cast_argument(builder: FunctionBuilder, call: Cursor) -> Cursor | None:
    declaration = call.referenced
    if declaration is None:
        # libclang names no constructor for a copy that is elided.
        elided = len(call.arguments) == len(call.operands) == 1 and builder.get_type(call).kind == "record"
        return call.arguments[0] if elided else None
    if declaration.kind != Kind.FUNCTION:
        return None
    name = builder.context.callees.get_signature(declaration).callee.name
    if (name in _CAST_FUNCTIONS and len(call.arguments) == 1) or (name == "__builtin_expect" and call.arguments):
        return call.arguments[0] if _is_direct_call(call) else None
    return None


def _is_direct_call(call: Cursor) -> bool:
    """Return False for the outer call in `f(x)(y)`, although libclang reports that both calls refer to `f`."""
    callee = call.operands[0]
    while callee.kind in (Kind.UNEXPOSED, Kind.PARENTHESES) and callee.operands:
        callee = callee.operands[0]
    return callee.kind != Kind.CALL


def is_operator_call(call: Cursor) -> bool:
    """Return True if `call` is an overloaded operator, which libclang shows with the callee as its second operand."""
    declaration = call.referenced
    operands = call.operands
    if declaration is None or len(operands) < 2:
        return False
    name = operands[1]
    while name.kind == Kind.UNEXPOSED and name.operands:
        name = name.operands[0]
    return name.kind == Kind.NAME and name.referenced is not None and name.referenced.identity == declaration.identity


def resolve_callee(builder: FunctionBuilder, call: Cursor) -> Signature | None:
    """Return the signature of the function that `call` names directly, or None if clang did not resolve it."""
    declaration = call.referenced
    if declaration is None or declaration.kind not in Kind.FUNCTIONS or builder.get_type(call).kind == "unknown":
        return None
    if declaration.kind == Kind.FUNCTION_TEMPLATE:
        return None
    signature = builder.context.callees.get_signature(declaration)
    result = signature.result.unreferenced
    returns_function = (result.inner if result.kind == "pointer" else result).kind == "function"
    if returns_function and not _is_direct_call(call) and not is_operator_call(call):
        return None
    return signature


def is_function_field(builder: FunctionBuilder, declaration: Cursor) -> bool:
    if declaration.kind != Kind.FIELD:
        return False
    ty = builder.get_type(declaration)
    return ty.kind == "pointer" and ty.inner.kind == "function"


def is_member_pointer_access(unwrapped: Cursor) -> bool:
    return unwrapped.kind == Kind.BINARY and unwrapped.spelling in (".*", "->*")


def get_member_base(builder: FunctionBuilder, member: Cursor) -> Cursor | None:
    """Return the object or pointer on which `member` is accessed, or None for an implicit `this`."""
    operands = member.operands
    # A number is a template argument.
    return operands[0] if operands and builder.get_type(operands[0]).kind != "number" else None


def get_value_category(builder: FunctionBuilder, expression: Cursor) -> ValueCategory:
    while inner := get_wrapped_expression(builder, expression):
        outer_type, inner_type = builder.get_type(expression), builder.get_type(inner)
        if expression.kind == Kind.CALL and expression.referenced:
            return _get_call_category(builder, expression)
        if expression.kind in Kind.CASTS:
            return _get_cast_category(builder, expression, inner)
        if outer_type is not inner_type and not outer_type.kind == inner_type.kind == "record":
            return "prvalue"
        expression = inner
    return _get_unwrapped_category(builder, expression)


def _get_cast_category(builder: FunctionBuilder, cast: Cursor, operand: Cursor) -> ValueCategory:
    """Return the value category of `cast`. libclang omits the reference from its type; a value cast loads `operand`."""
    item = get_wrapped_expression(builder, operand) if operand.kind == Kind.INIT_LIST else None
    loaded = (item or operand).kind == Kind.UNEXPOSED and builder.get_type(cast).kind != "record"
    if loaded or get_value_category(builder, operand) == "prvalue":
        return "prvalue"
    span = builder.sources.get_span(cast)
    written_type = span._replace(end=builder.sources.get_span(operand).start).get_code()
    return "xvalue" if b"&&" in written_type else "lvalue"


def _get_call_category(builder: FunctionBuilder, call: Cursor) -> ValueCategory:
    signature = resolve_callee(builder, call)
    if signature:
        result = signature.result
    else:
        pointer = builder.get_type(call.operands[0]) if call.operands else builder.types.unknown
        function = pointer.inner.native if pointer.kind == "pointer" and pointer.inner.kind == "function" else None
        result = builder.types.convert_type(function.get_result_type()) if function else builder.types.unknown
    if result.kind != "reference":
        return "prvalue"
    return "xvalue" if result.rvalue else "lvalue"


def _get_unwrapped_category(builder: FunctionBuilder, unwrapped: Cursor) -> ValueCategory:
    if builder.get_current_element(unwrapped):
        return "lvalue"
    match unwrapped.kind:
        case Kind.NAME | Kind.MEMBER:
            declaration = unwrapped.referenced
            if declaration is None or declaration.kind == Kind.ENUMERATOR:
                return "prvalue"
            base = get_member_base(builder, unwrapped) if declaration.kind == Kind.FIELD else None
            is_subobject = (
                base and builder.get_type(base).kind == "record" and builder.get_type(declaration).kind != "reference"
            )
            return "xvalue" if base and is_subobject and get_value_category(builder, base) != "lvalue" else "lvalue"
        case Kind.CALL:
            return _get_call_category(builder, unwrapped)
        case Kind.SUBSCRIPT | Kind.STRING | Kind.COMPOUND_ASSIGNMENT | Kind.COMPOUND_LITERAL | Kind.TYPEID:
            return "lvalue"
        case Kind.UNARY if unwrapped.unary_operator in ("*", "++", "--"):
            return "lvalue"
        case Kind.BINARY if unwrapped.spelling in ("=", ".*", "->*"):
            return "lvalue"
        case Kind.BINARY if unwrapped.spelling == ",":
            return get_value_category(builder, unwrapped.operands[-1])
        case Kind.CONDITIONAL:
            branches = {
                get_value_category(builder, each)
                for each in unwrapped.operands[1:]
                if builder.get_type(each).kind != "void"
            }
            return branches.pop() if len(branches) == 1 else "prvalue"
    return "prvalue"


def can_move_from(builder: FunctionBuilder, expression: Cursor) -> bool:
    return (
        get_value_category(builder, expression) != "lvalue"
        and not unwrap_expression(builder, expression).type.is_const()
    )
