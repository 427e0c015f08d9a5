"""Lower expressions to lvalues."""

from ortlint.frontend.clang import cursors
from ortlint.frontend.clang.cursor_kinds import Kind
from ortlint.frontend.clang.cursors import Cursor
from ortlint.frontend.lower import calls, initialization, opaque, operators, records, values, variables
from ortlint.frontend.lower.builder import EXPRESSION_DEPTH_LIMIT, FunctionBuilder
from ortlint.frontend.lower.classify import get_member_base, get_value_category, unwrap_expression
from ortlint.frontend.lower.constructors import UNKNOWN, make_address, make_deref, make_referent
from ortlint.ir.code import Deref, Field, FunctionRef, Global, Load, LValue, Offset, Store

UNKNOWN_LVALUE = Deref(UNKNOWN)


def lower_lvalue(builder: FunctionBuilder, expression: Cursor) -> LValue:
    """Return the object that `expression` denotes, or else a temporary that holds its result."""
    unwrapped = unwrap_expression(builder, expression)
    if element := builder.get_current_element(unwrapped):
        return element
    if builder.expression_depth > EXPRESSION_DEPTH_LIMIT:
        opaque.emit_depth_limit_opaque(builder, unwrapped)
        return UNKNOWN_LVALUE
    builder.expression_depth += 1
    found = _lower_glvalue(builder, unwrapped) or _materialize_temporary(
        builder, unwrapped, lifetime_extended=unwrapped.kind == Kind.COMPOUND_LITERAL
    )
    builder.expression_depth -= 1
    return found


def bind_reference(builder: FunctionBuilder, expression: Cursor, lifetime_extended: bool = False) -> LValue:
    """Return the object that a reference to `expression` binds to.

    `lifetime_extended` applies to a direct temporary.
    """
    unwrapped = unwrap_expression(builder, expression)
    match get_value_category(builder, expression):
        case "prvalue":
            is_object = builder.get_type(unwrapped).kind == "record" or unwrapped.kind == Kind.INIT_LIST
            return _materialize_temporary(builder, unwrapped if is_object else expression, lifetime_extended)
        case _ if values.is_function_table_slot(builder, unwrapped) and unwrapped.type.is_const():
            return _materialize_temporary(builder, unwrapped, lifetime_extended)
        case "xvalue" if (
            lifetime_extended and unwrapped.kind == Kind.MEMBER and (base := get_member_base(builder, unwrapped))
        ):
            field = unwrapped.referenced
            name = records.get_field_name(builder.context, field) if field else unwrapped.spelling
            return Field(bind_reference(builder, base, lifetime_extended), name)
    return lower_lvalue(builder, unwrapped)


def get_this_object(builder: FunctionBuilder) -> LValue:
    """Return the source-level `*this`, which a lambda accesses through its capture."""
    receiver_object = builder.get_receiver_object()
    if receiver_object is None or builder.closure is None:
        return receiver_object or UNKNOWN_LVALUE
    captured = builder.closure.captures.get("this")
    if captured is None:
        return UNKNOWN_LVALUE
    return (
        Deref(Load(Field(receiver_object, "this"), True))
        if captured.kind == "pointer"
        else Field(receiver_object, "this")
    )


def lower_member_base(builder: FunctionBuilder, base: Cursor | None) -> LValue:
    """Return the object on the left of `.` or `->`."""
    if base is None:
        return get_this_object(builder)
    return (
        make_deref(values.lower_rvalue(builder, base))
        if builder.get_type(base).kind == "pointer"
        else lower_lvalue(builder, base)
    )


def lower_variable(builder: FunctionBuilder, declaration: Cursor) -> LValue:
    known = builder.variables.get(declaration.identity)
    if known:
        return make_referent(*known)
    if cursors.has_static_storage(declaration) > 0:
        symbol = builder.context.register_global(declaration, builder.default_location)
        builder.references[symbol] = None
        return make_referent(Global(symbol), builder.types.get_declared_type(declaration))
    if variables.declare_from_init_statement(builder, declaration):
        return lower_variable(builder, declaration)
    receiver_object = builder.get_receiver_object()
    if receiver_object and builder.closure and (captured := builder.closure.captures.get(declaration.spelling)):
        return make_referent(Field(receiver_object, declaration.spelling), captured)
    return UNKNOWN_LVALUE


def _materialize_temporary(builder: FunctionBuilder, expression: Cursor, lifetime_extended: bool) -> LValue:
    ty, loc = builder.get_type(expression), builder.get_loc(expression)
    temporary = builder.create_extended_temporary(ty, loc) if lifetime_extended else builder.create_temporary(ty, loc)
    initialization.lower_initializer(builder, temporary, ty, expression, lifetime_extended=lifetime_extended)
    return temporary


def _lower_glvalue(builder: FunctionBuilder, unwrapped: Cursor) -> LValue | None:
    kind = unwrapped.kind
    if kind == Kind.NAME or kind == Kind.MEMBER:
        return _lower_declaration_reference(builder, unwrapped)
    if (
        kind == Kind.COMPOUND_LITERAL
        or builder.get_type(unwrapped).kind == "unknown"
        or get_value_category(builder, unwrapped) == "prvalue"
    ):
        return None
    match kind:
        case Kind.CALL:
            return calls.lower_call(builder, unwrapped) or UNKNOWN_LVALUE
        case Kind.SUBSCRIPT:
            return _lower_subscript(builder, unwrapped)
        case Kind.STRING:
            return Deref(values.lower_rvalue(builder, unwrapped))
        case Kind.UNARY if unwrapped.unary_operator == "*":
            return make_deref(values.lower_rvalue(builder, unwrapped.operands[0]))
        case Kind.UNARY:
            return operators.lower_increment(builder, unwrapped)
        case Kind.COMPOUND_ASSIGNMENT:
            return operators.lower_compound_assignment(builder, unwrapped)
        case Kind.BINARY if unwrapped.spelling == "=":
            return operators.lower_assignment(builder, unwrapped)
        case Kind.BINARY if unwrapped.spelling == ",":
            values.lower_discarded(builder, unwrapped.operands[0])
            return lower_lvalue(builder, unwrapped.operands[1])
        case Kind.BINARY if field := _get_constant_member(builder, unwrapped.operands[1]):
            owner = lower_member_base(builder, unwrapped.operands[0])
            return _make_member(builder, owner, field)
        case Kind.BINARY:
            opaque.emit_opaque(builder, unwrapped)
        case Kind.CONDITIONAL:
            loc = builder.get_loc(unwrapped)
            chosen = builder.create_temporary(builder.types.get_reference_type(builder.get_type(unwrapped)), loc)
            operators.lower_conditional(
                builder,
                unwrapped,
                lambda branch: builder.emit(Store(loc, chosen, make_address(lower_lvalue(builder, branch)))),
            )
            return Deref(Load(chosen, True))
    return UNKNOWN_LVALUE


def _make_member(builder: FunctionBuilder, owner: LValue, field: Cursor) -> LValue:
    name = records.get_field_name(builder.context, field)
    return make_referent(Field(owner, name), builder.types.get_declared_type(field))


def _get_constant_member(builder: FunctionBuilder, member_pointer: Cursor) -> Cursor | None:
    """Return the field `m` if `member_pointer` is `&Class::m`, as a template argument can be."""
    unwrapped = unwrap_expression(builder, member_pointer)
    field = unwrapped.operands[0].referenced if unwrapped.kind == Kind.UNARY else None
    return field if field and field.kind == Kind.FIELD and unwrapped.unary_operator == "&" else None


def _lower_declaration_reference(builder: FunctionBuilder, unwrapped: Cursor) -> LValue | None:
    declaration = unwrapped.referenced
    if declaration is None:
        return None
    if declaration.kind == Kind.FIELD and unwrapped.kind == Kind.MEMBER:
        owner = lower_member_base(builder, get_member_base(builder, unwrapped))
        ty = builder.types.get_declared_type(declaration)
        if ty.declaration and cursors.is_anonymous_member(ty.declaration):
            return owner
        return _make_member(builder, owner, declaration)
    if declaration.kind == Kind.FIELD:
        return UNKNOWN_LVALUE  # the operand of `&Class::member`
    if declaration.kind in Kind.VARIABLES:
        return lower_variable(builder, declaration)
    if declaration.kind in Kind.FUNCTIONS and builder.get_type(unwrapped).kind == "function":
        return Deref(FunctionRef(builder.add_reference(builder.context.callees.get_signature(declaration))))
    return None


def _lower_subscript(builder: FunctionBuilder, unwrapped: Cursor) -> LValue:
    pointer, index = unwrapped.operands
    if builder.get_type(index).kind == "pointer":
        pointer, index = index, pointer
    return Deref(Offset(values.lower_rvalue(builder, pointer), values.lower_rvalue(builder, index)))
