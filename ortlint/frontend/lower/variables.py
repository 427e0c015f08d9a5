"""Lower local variable declarations."""

import re

from ortlint.frontend.clang import cursors
from ortlint.frontend.clang.cursor_kinds import Kind
from ortlint.frontend.clang.cursors import Cursor
from ortlint.frontend.lower import initialization, opaque, records
from ortlint.frontend.lower.builder import FullExpression, FunctionBuilder, LexicalScope
from ortlint.frontend.lower.constructors import UNKNOWN, make_address, make_element, make_referent
from ortlint.frontend.lower.types import Ty
from ortlint.ir.code import DefaultInit, Field, Global, LValue, StaticInit, Store

_CLEANUP = re.compile(r"\bcleanup\(")


def lower_declaration(builder: FunctionBuilder, declaration: Cursor, scope: LexicalScope | None = None) -> None:
    if declaration.kind in Kind.FUNCTIONS and cursors.is_invalid(declaration):
        # `T x(unknown)` is parsed as a function declaration.
        opaque.emit_opaque_for_span(builder, builder.sources.get_span(declaration))
    if declaration.kind not in Kind.VARIABLES or cursors.has_static_storage(declaration) < 0:
        return
    ty = builder.types.get_declared_type(declaration)
    if cursors.has_static_storage(declaration):
        if not cursors.has_external_storage(declaration):
            _declare_static(builder, declaration, ty)
        return
    if (
        ty.kind == "pointer"
        and cursors.has_attributes(declaration)
        and _CLEANUP.search(declaration.format_declaration())
    ):
        # Every exit from the scope passes the variable to a function, so model it as stored in untracked memory.
        reference = builder.types.get_reference_type(ty)
        local = builder.declare_local(declaration, reference, scope)
        builder.emit(Store(builder.get_name_loc(declaration), local, UNKNOWN))
        if declaration.initializer:
            initialise_variable(builder, declaration, make_referent(local, reference), ty)
        return
    local = builder.declare_local(declaration, ty, scope)
    initialise_variable(builder, declaration, local, ty)
    if declaration.kind == Kind.UNEXPOSED_DECL:
        _lower_structured_bindings(builder, declaration, make_referent(local, ty), ty.unreferenced, scope)


def initialise_variable(builder: FunctionBuilder, declaration: Cursor, target: LValue, ty: Ty) -> None:
    initializer = declaration.initializer
    if initializer:
        with FullExpression(builder, declaration):
            initialization.lower_initializer(
                builder, target, ty, initializer, builder.get_loc(declaration), lifetime_extended=True
            )
    elif ty.kind == "unknown":
        return
    elif builder.sources.has_errors and opaque.has_dropped_initializer(builder, declaration):
        opaque.emit_opaque_for_span(builder, builder.sources.get_span(builder.statement or declaration), target)
    else:
        builder.emit(DefaultInit(builder.get_name_loc(declaration), target, ty.id, zero=isinstance(target, Global)))


def declare_from_init_statement(builder: FunctionBuilder, declaration: Cursor) -> bool:
    """Declare a variable at its first use, if it is from the init-statement of an enclosing switch or range-for."""
    declared = builder.sources.get_span(declaration)
    for statement, scope, prelude in reversed(builder.init_statement_contexts):
        header = builder.sources.get_span(statement)
        if header.start <= declared.start <= builder.sources.get_span(statement.children[0]).start:
            outer, builder.output = builder.output, prelude
            lower_declaration(builder, declaration, scope)
            builder.output = outer
            return declaration.identity in builder.variables
    return False


def _declare_static(builder: FunctionBuilder, declaration: Cursor, ty: Ty) -> None:
    loc = builder.get_name_loc(declaration)
    symbol = builder.context.register_global(declaration, loc)
    builder.references[symbol] = None
    outer = builder.push_statement_list()
    enclosing, builder.static_symbol = builder.static_symbol, symbol
    initialise_variable(builder, declaration, Global(symbol), ty)
    builder.static_symbol = enclosing
    statements = builder.pop_statement_list(outer)
    builder.emit(StaticInit(loc, symbol, statements))


def _lower_structured_bindings(
    builder: FunctionBuilder, declaration: Cursor, aggregate: LValue, ty: Ty, scope: LexicalScope | None
) -> None:
    bindings = [child for child in declaration.children if child.kind == Kind.UNEXPOSED_DECL]
    parts = _get_subobjects(builder, aggregate, ty, len(bindings))
    for index, binding in enumerate(bindings):
        local = builder.declare_local(
            binding, builder.types.get_reference_type(builder.get_type(binding).unreferenced), scope
        )
        address = make_address(parts[index]) if len(parts) == len(bindings) else UNKNOWN
        builder.emit(Store(builder.get_name_loc(binding), local, address))


def _get_subobjects(builder: FunctionBuilder, aggregate: LValue, ty: Ty, count: int) -> list[LValue]:
    if ty.is_sequence:
        return [make_element(aggregate, index) for index in range(count)]
    if ty.name in ("std::tuple", "std::pair"):
        names = ("first", "second") if ty.name == "std::pair" else map(str, range(count))
        return [make_referent(Field(aggregate, name), part) for name, part in zip(names, ty.arguments, strict=False)]
    own = [
        make_referent(
            Field(aggregate, records.get_field_name(builder.context, field)), builder.types.get_declared_type(field)
        )
        for field in records.get_fields(ty)
    ]
    return own or [
        part
        for base in records.get_bases(ty)
        for part in _get_subobjects(builder, aggregate, builder.get_type(base), count)
    ]
