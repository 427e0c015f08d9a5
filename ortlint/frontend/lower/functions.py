"""Lower function definitions, and synthesize functions for initialisers."""

from collections.abc import Sequence
from typing import Literal

from ortlint.frontend.clang import cursors
from ortlint.frontend.clang.cursor_kinds import Kind
from ortlint.frontend.clang.cursors import Cursor
from ortlint.frontend.lower import initialization, opaque, records, statements, variables
from ortlint.frontend.lower.builder import FullExpression, FunctionBuilder
from ortlint.frontend.lower.callees import Signature
from ortlint.frontend.lower.constructors import make_load
from ortlint.frontend.lower.context import LoweringContext
from ortlint.frontend.lower.names import derive_symbol, is_closure
from ortlint.frontend.lower.sources import Span
from ortlint.frontend.lower.types import Ty
from ortlint.ir.code import Block, Deref, Field, Global, Load, Local, LValue, Result, Store, Symbol, Transfer
from ortlint.ir.location import Loc
from ortlint.ir.unit import Callee, Function, GlobalVariable, Initializer

FunctionKind = Literal["function", "method", "constructor", "destructor", "lambda", "initializer"]

_THIS = Deref(Load(Local(0), True))


def lower_function(context: LoweringContext, definition: Cursor) -> Function | None:
    signature = context.callees.get_signature(definition)
    callee = signature.callee
    loc = context.sources.get_name_loc(definition)
    body_node = next(
        (child for child in reversed(definition.children) if child.kind in (Kind.COMPOUND, Kind.TRY)), None
    )
    defaulted = bool(cursors.is_defaulted(definition))
    if loc is None or signature.symbol in context.functions:
        return None
    # A function that is defaulted outside its class is user-provided in every other unit, and so needs a body.
    if cursors.is_defaulted(definition.get_first_declaration()) or (body_node is None and not defaulted):
        return None
    parent = definition.get_parent()
    inherited = callee.kind == "constructor" and definition.spelling.partition("<")[0] != parent.spelling
    if inherited:
        return None
    owner = context.types.get_class_type(parent) if callee.kind != "function" else None
    if is_closure(parent) and (owner not in context.closures or definition.spelling != "operator()"):
        return None

    builder = _create_builder(context, loc, owner, signature.result, definition.arguments)
    initializers: tuple[Initializer, ...] = ()
    if body_node is None or defaulted:
        initializers = _lower_memberwise_copy(builder, signature, loc)
    else:
        if callee.kind == "constructor":
            initializers = _lower_constructor_initializers(builder, definition, body_node)
        _lower_body(builder, body_node)
    kind: FunctionKind = "lambda" if builder.closure else callee.kind
    end = builder.get_closing_loc(body_node) if body_node and not defaulted else loc
    overrides = (
        tuple(dict.fromkeys(_collect_overridden_symbols(context, definition))) if cursors.is_virtual(definition) else ()
    )
    return _finalize_function(
        builder, context.callees.register(signature), callee.name, kind, end, initializers, overrides
    )


def lower_generic_lambda(context: LoweringContext, ty: Ty, loc: Loc) -> Function:
    """Lower the uninstantiated body of the generic lambda `ty`, which only library code calls."""
    assert ty.symbol is not None
    children = context.closures[ty].expression.children
    parameters = [child for child in children if child.kind == Kind.PARAMETER]
    builder = _create_builder(context, loc, ty, context.types.unknown, parameters)
    _lower_body(builder, children[-1])
    symbol, name = derive_symbol(ty.symbol, "call"), f"{ty.name}::operator()"
    context.callees.table[symbol] = Callee(
        name, "method", tuple(each.type for each in builder.locals[1 : builder.parameter_end]), False
    )
    return _finalize_function(builder, symbol, name, "lambda", builder.get_closing_loc(children[-1]))


def lower_objective_c_method(context: LoweringContext, definition: Cursor) -> None:
    loc = context.sources.get_name_loc(definition)
    body_node = definition.children[-1] if definition.children else definition
    if loc and body_node.kind == Kind.COMPOUND:
        builder = _create_builder(
            context, loc, None, context.types.convert_type(definition.get_result_type()), definition.arguments
        )
        _lower_body(builder, body_node)
        _finalize_function(
            builder,
            context.names.get_symbol(definition),
            definition.spelling,
            "function",
            builder.get_closing_loc(body_node),
        )


def lower_global(context: LoweringContext, definition: Cursor) -> None:
    loc = context.sources.get_name_loc(definition)
    if loc is None or (cursors.has_external_storage(definition) and not definition.initializer):
        return
    symbol = context.register_global(definition, loc)
    builder = _create_builder(context, loc, None, context.types.void, ())
    builder.static_symbol, builder.statement = symbol, definition
    variables.initialise_variable(builder, definition, Global(symbol), context.types.get_declared_type(definition))
    name = context.names.qualify_name(definition, definition.spelling)
    function = _finalize_function(builder, derive_symbol(symbol, "initializer"), name, "initializer", loc)
    context.globals[symbol] = GlobalVariable(
        symbol,
        context.globals[symbol].variable,
        function.symbol,
        definition.type.is_const(),
        bool(cursors.is_thread_local(definition)),
    )


def lower_member_initializer(context: LoweringContext, owner: Ty, field: Cursor, loc: Loc) -> Symbol | None:
    initializer = records.get_member_initializer(context, field)
    if initializer is None or owner.symbol is None:
        return None
    builder = _create_builder(context, loc, owner, context.types.void, ())
    builder.statement = field
    with FullExpression(builder, initializer):
        initialization.lower_initializer(
            builder,
            Field(_THIS, records.get_field_name(context, field)),
            context.types.get_declared_type(field),
            initializer,
        )
    symbol = derive_symbol(owner.symbol, f"{field.spelling}#initializer")
    return _finalize_function(builder, symbol, f"{owner.name}::{field.spelling}", "initializer", loc).symbol


def _create_builder(
    context: LoweringContext, loc: Loc, owner: Ty | None, result: Ty, parameters: Sequence[Cursor]
) -> FunctionBuilder:
    builder = FunctionBuilder(context, loc, owner, result)
    for parameter in parameters:
        ty = context.types.get_declared_type(parameter)
        # libclang reports a parameter's type as written, before it decays.
        if ty.kind in ("array", "function"):
            ty = context.types.get_pointer_type(ty.inner if ty.kind == "array" else ty)
        builder.declare_local(parameter, ty)
    builder.scopes[0].locals.clear()
    builder.parameter_end = len(builder.locals)
    return builder


def _lower_body(builder: FunctionBuilder, body_node: Cursor) -> None:
    if body_node.kind == Kind.COMPOUND:
        statements.lower_statement_sequence(builder, body_node)
    else:
        statements.lower_statement(builder, body_node)


def _finalize_function(
    builder: FunctionBuilder,
    symbol: Symbol,
    name: str,
    kind: FunctionKind,
    end: Loc,
    initializers: tuple[Initializer, ...] = (),
    overrides: tuple[Symbol, ...] = (),
) -> Function:
    function = builder.context.functions[symbol] = Function(
        symbol,
        name,
        kind,
        builder.default_location,
        builder.owner.id if builder.owner else None,
        builder.parameter_end - bool(builder.owner),
        tuple(builder.locals),
        builder.result.id,
        Block(end, tuple(builder.scopes[0].locals), tuple(builder.output)),
        initializers,
        tuple(builder.references),
        overrides,
    )
    return function


def _collect_overridden_symbols(context: LoweringContext, method: Cursor) -> list[Symbol]:
    found = []
    for parent in method.get_overridden_methods():
        found += [
            context.callees.register(context.callees.get_signature(parent)),
            *_collect_overridden_symbols(context, parent),
        ]
    return found


def _lower_constructor_initializers(
    builder: FunctionBuilder, constructor: Cursor, body_node: Cursor
) -> tuple[Initializer, ...]:
    found = []
    member: Cursor | None = None
    for child in constructor.children:
        if child.kind == Kind.MEMBER_NAME:
            member = child
        elif child.kind in Kind.OPERANDS and (member or builder.get_type(child).kind in ("record", "unknown")):
            field = member and member.referenced
            ty = builder.types.get_declared_type(field) if field else builder.get_type(child)
            name = records.get_field_name(builder.context, field) if field else ty.id
            target: LValue = Field(_THIS, name) if field else _THIS
            outer = builder.push_statement_list()
            builder.statement, builder.statement_start = child, member
            temporaries = builder.temporaries = []
            initialization.lower_initializer(builder, target, ty, child)
            block = Block(builder.get_loc(child), tuple(temporaries), builder.pop_statement_list(outer))
            if ty.kind == "unknown" and not field:
                builder.emit(block)
            else:
                found.append(Initializer(name, block))
            member = None
    builder.statement = builder.statement_start = None
    builder.temporaries = builder.scopes[0].locals
    if builder.sources.has_errors:
        _emit_opaque_for_dropped_initializers(builder, constructor, body_node)
    return tuple(found)


def _emit_opaque_for_dropped_initializers(builder: FunctionBuilder, constructor: Cursor, body_node: Cursor) -> None:
    constructor_span = builder.sources.get_span(constructor)
    start = (
        builder.sources.get_span(constructor.arguments[-1]).end
        if constructor.arguments
        else constructor.position.offset
    )
    initializer_span = Span(constructor_span.file, start, builder.sources.get_span(body_node).start)
    parsed_spans = [builder.sources.get_span(child) for child in constructor.operands]
    parsed_spans += [
        builder.sources.get_span(child) for child in constructor.children if child.kind == Kind.MEMBER_NAME
    ]
    dropped = [
        lvalue
        for offset, lvalue, _ in opaque.find_named_lvalues(builder, initializer_span)
        if not any(span.start <= offset < span.end for span in parsed_spans)
    ]
    if dropped:
        opaque.emit_opaque_for_lvalues(builder, constructor, dropped, initializer_span)


def _lower_memberwise_copy(builder: FunctionBuilder, signature: Signature, loc: Loc) -> tuple[Initializer, ...]:
    """Lower a defaulted copy or move operation. Return its member initialisers if it is a constructor."""
    if signature.special is None or builder.owner is None:
        return ()
    move, assign = signature.special.startswith("move"), signature.special.endswith("assign")
    other = Deref(Load(Local(1), True))
    parts: list[tuple[str, LValue, LValue, Ty]] = [
        (ty.id, _THIS, other, ty) for ty in map(builder.get_type, records.get_bases(builder.owner))
    ]
    for field in records.get_fields(builder.owner):
        name = records.get_field_name(builder.context, field)
        parts.append((name, Field(_THIS, name), Field(other, name), builder.types.get_declared_type(field)))
    initializers = []
    for name, target, source, ty in parts:
        copied = Load(source, True) if ty.kind == "reference" else make_load(source, ty)
        step = Transfer(loc, target, source, ty.id, move, assign) if ty.is_object else Store(loc, target, copied)
        if assign:
            builder.emit(step)
        else:
            initializers.append(Initializer(name, Block(loc, (), (step,))))
    if assign:
        builder.emit(Store(loc, Result(), _THIS.pointer))
    return tuple(initializers)
