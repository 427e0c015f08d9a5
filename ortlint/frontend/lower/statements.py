"""Lower statements other than loops."""

from collections.abc import Callable

from ortlint.frontend.clang.cursor_kinds import Kind
from ortlint.frontend.clang.cursors import Cursor
from ortlint.frontend.lower import initialization, loops, opaque, operators, values, variables
from ortlint.frontend.lower.builder import STATEMENT_DEPTH_LIMIT, FullExpression, FunctionBuilder, SwitchContext
from ortlint.frontend.lower.classify import unwrap_expression
from ortlint.frontend.lower.constructors import UNKNOWN, make_operation
from ortlint.frontend.lower.sources import Span
from ortlint.ir.code import Block, Goto, If, Jump, Label, Load, Result, Statement, Store, Try, Value

# A longer `else if` chain is flattened with gotos.
_NESTED_CHAIN_LIMIT = 20


def lower_statement(builder: FunctionBuilder, cursor: Cursor) -> None:
    while cursor.kind in (Kind.CASE, Kind.DEFAULT, Kind.LABEL):
        _lower_label(builder, cursor)
        if not cursor.children:
            return
        cursor = cursor.children[-1]
    if builder.statement_depth > STATEMENT_DEPTH_LIMIT:
        opaque.emit_depth_limit_opaque(builder, cursor)
        return
    enclosing, builder.statement = builder.statement, cursor
    builder.statement_depth += 1
    start = len(builder.output)
    if cursor.kind in Kind.OPERANDS:
        with FullExpression(builder, cursor):
            values.lower_discarded(builder, cursor)
    else:
        _LOWERINGS.get(cursor.kind, opaque.emit_opaque)(builder, cursor)
    if builder.sources.has_errors:
        opaque.emit_opaque_for_errors(builder, cursor, start)
    builder.statement_depth -= 1
    builder.statement = enclosing


def lower_statement_sequence(
    builder: FunctionBuilder, compound: Cursor, lower_last: Callable[[Cursor], None] | None = None
) -> None:
    """Lower the children of `compound` in the current scope."""
    children = compound.children
    gaps = opaque.find_dropped_statements(builder, compound) if builder.sources.has_errors else {}
    for index, child in enumerate(children):
        if index in gaps:
            opaque.emit_opaque_for_span(builder, gaps[index])
        if lower_last and child is children[-1] and child.kind in Kind.OPERANDS:
            with FullExpression(builder, child):
                lower_last(child)
        else:
            lower_statement(builder, child)
    if len(children) in gaps:
        opaque.emit_opaque_for_span(builder, gaps[len(children)])


def lower_substatement(builder: FunctionBuilder, cursor: Cursor) -> tuple[Statement, ...]:
    """Lower the substatement `cursor`, which is a scope even without braces."""
    outer = builder.push_statement_list()
    builder.open_scope()
    lower_statement(builder, cursor)
    builder.close_scope(cursor)
    return builder.pop_statement_list(outer)


def lower_statement_expression(
    builder: FunctionBuilder, unwrapped: Cursor, lower_last: Callable[[Cursor], None]
) -> None:
    builder.open_scope()
    lower_statement_sequence(builder, unwrapped.children[0], lower_last)
    builder.close_scope(unwrapped.children[0])


def lower_condition(builder: FunctionBuilder, expression: Cursor) -> Value:
    """Lower a condition whose value stays readable until the scope ends; its temporaries are destroyed at once."""
    with FullExpression(builder, expression) as full_expression:
        result = operators.lower_truth_value(builder, expression)
        if full_expression.has_objects:
            loc = builder.get_loc(expression)
            ty = builder.get_type(expression)
            ty = ty if ty.kind == "number" else builder.types.bool
            saved_condition = builder.create_local("", ty, loc, builder.scopes[-1].locals)
            builder.emit(
                Store(
                    loc,
                    saved_condition,
                    values.convert_value(result, builder.get_type(unwrap_expression(builder, expression)), ty),
                )
            )
            return Load(saved_condition, False)
        builder.scopes[-1].locals += full_expression.temporaries
        full_expression.temporaries.clear()
    return result


def _lower_compound(builder: FunctionBuilder, cursor: Cursor) -> None:
    builder.open_scope()
    lower_statement_sequence(builder, cursor)
    builder.close_scope(cursor)


def _lower_declarations(builder: FunctionBuilder, cursor: Cursor) -> None:
    for declaration in cursor.children:
        variables.lower_declaration(builder, declaration)


def _lower_attributed(builder: FunctionBuilder, cursor: Cursor) -> None:
    for child in cursor.children:
        if child.kind not in Kind.ATTRIBUTES:
            lower_statement(builder, child)


def _lower_if(builder: FunctionBuilder, cursor: Cursor) -> None:
    chain = [cursor]
    while (otherwise := _split_if(builder, chain[-1])[3]) and otherwise.kind == Kind.IF:
        if _split_if(builder, otherwise)[0]:
            break
        chain.append(otherwise)
    if len(chain) <= _NESTED_CHAIN_LIMIT or _split_if(builder, cursor)[0]:
        _lower_single_if(builder, cursor)
        return
    end = builder.create_label("endif")
    for link in chain[:-1]:
        _lower_single_if(builder, link, end)
    lower_statement(builder, chain[-1])
    builder.emit(Label(builder.get_closing_loc(cursor), end))


def _lower_single_if(builder: FunctionBuilder, cursor: Cursor, end: str | None = None) -> None:
    """Lower one `if`. With `end`, the first branch jumps to that label and the caller lowers the `else` branch."""
    header, test, then, otherwise = _split_if(builder, cursor)
    builder.open_scope()
    for part in header:
        if part.kind in Kind.VARIABLES:
            variables.lower_declaration(builder, part)
        else:
            lower_statement(builder, part)
    condition = lower_condition(builder, test) if test else UNKNOWN
    loc = builder.get_loc(test or cursor)
    first = lower_substatement(builder, then)
    if end:
        builder.emit(If(loc, condition, (*first, Goto(loc, end)), ()))
    else:
        builder.emit(If(loc, condition, first, lower_substatement(builder, otherwise) if otherwise else ()))
    builder.close_scope(cursor)


def _split_if(builder: FunctionBuilder, cursor: Cursor) -> tuple[list[Cursor], Cursor | None, Cursor, Cursor | None]:
    """Return the init-statement and condition variable, the condition, and the two branches."""
    parts = list(cursor.children)
    header = [parts.pop(0)] if parts[0].kind in Kind.VARIABLES else []
    if len(parts) > 2 and (len(parts) == 4 or _is_init_statement(builder, parts[0], parts[1])):
        header.insert(0, parts.pop(0))
    test = parts.pop(0) if len(parts) > 1 and parts[0].kind in Kind.OPERANDS else None
    return header, test, parts[0], parts[1] if len(parts) > 1 else None


def _is_init_statement(builder: FunctionBuilder, first: Cursor, second: Cursor) -> bool:
    if first.kind not in Kind.OPERANDS or second.kind not in Kind.OPERANDS:
        return first.kind not in Kind.OPERANDS
    span = builder.sources.get_span(first)
    return Span(span.file, span.end, builder.sources.get_span(second).start).get_code().strip() == b";"


def _lower_switch(builder: FunctionBuilder, cursor: Cursor) -> None:
    *header, test, cases = cursor.children
    loc = builder.get_loc(test)
    switch = SwitchContext(builder.create_label("break"))
    scope = builder.open_scope()
    prelude: list[Statement] = []
    builder.init_statement_contexts.append((cursor, scope, prelude))
    for declaration in header:
        variables.lower_declaration(builder, declaration)
    subject = lower_condition(builder, test)

    builder.break_targets.append(switch)
    inner = builder.open_scope()
    if cases.kind == Kind.COMPOUND:
        lower_statement_sequence(builder, cases)
    else:
        lower_statement(builder, cases)
    default = next((label for case, label in switch.cases if case.kind == Kind.DEFAULT), switch.end)
    tests = [_build_case_test(builder, case, label, subject) for case, label in switch.cases if case.kind == Kind.CASE]
    inner.statements[:0] = [*tests, Goto(loc, default)]
    builder.close_scope(cases)
    builder.break_targets.pop()

    builder.emit(Label(builder.get_closing_loc(cursor), switch.end))
    builder.init_statement_contexts.pop()
    scope.statements[:0] = prelude
    builder.close_scope(cursor)


def _build_case_test(builder: FunctionBuilder, case: Cursor, label: str, subject: Value) -> If:
    loc = builder.get_loc(case.children[0])
    is_range = len(case.children) > 2
    constant = None if is_range else values.evaluate_constant(case.children[0])
    return If(loc, make_operation("==", subject, constant) if constant else UNKNOWN, (Goto(loc, label),), ())


def _lower_label(builder: FunctionBuilder, cursor: Cursor) -> None:
    name = cursor.spelling if cursor.kind == Kind.LABEL else builder.create_label("case")
    switch = next((each for each in reversed(builder.break_targets) if each), None)
    if switch and cursor.kind != Kind.LABEL:
        switch.cases.append((cursor, name))
    builder.emit(Label(builder.get_name_loc(cursor), name))


def _lower_break(builder: FunctionBuilder, cursor: Cursor) -> None:
    switch = builder.break_targets[-1] if builder.break_targets else None
    builder.emit(Goto(builder.get_loc(cursor), switch.end) if switch else Jump(builder.get_loc(cursor), "break"))


def _lower_return(builder: FunctionBuilder, cursor: Cursor) -> None:
    loc = builder.get_loc(cursor)
    for operand in cursor.operands:
        with FullExpression(builder, operand):
            if builder.result.kind == "void":
                values.lower_discarded(builder, operand)
            else:
                initialization.lower_initializer(builder, Result(), builder.result, operand)
    builder.emit(Jump(loc, "return"))


def _lower_try(builder: FunctionBuilder, cursor: Cursor) -> None:
    try_block, *handlers = cursor.children
    builder.emit(
        Try(
            builder.get_loc(cursor),
            lower_substatement(builder, try_block),
            tuple(_lower_handler(builder, each) for each in handlers),
        )
    )


def _lower_handler(builder: FunctionBuilder, cursor: Cursor) -> Block:
    scope = builder.open_scope()
    for child in cursor.children:
        if child.kind == Kind.VARIABLE:
            ty = builder.types.get_declared_type(child)
            caught = builder.declare_local(child, ty if ty.kind != "record" else builder.types.get_reference_type(ty))
            builder.emit(Store(builder.get_name_loc(child), caught, UNKNOWN))
        elif child.kind == Kind.COMPOUND:
            lower_statement_sequence(builder, child)
    builder.output = builder.scopes.pop().outer_statements
    return Block(builder.get_closing_loc(cursor), tuple(scope.locals), tuple(scope.statements))


_LOWERINGS: frozendict[int, Callable[[FunctionBuilder, Cursor], None]] = frozendict(
    {
        Kind.COMPOUND: _lower_compound,
        Kind.DECLARATIONS: _lower_declarations,
        Kind.IF: _lower_if,
        Kind.SWITCH: _lower_switch,
        Kind.RETURN: _lower_return,
        Kind.BREAK: _lower_break,
        Kind.TRY: _lower_try,
        Kind.UNEXPOSED_STATEMENT: _lower_attributed,
        Kind.OBJC_AUTORELEASE_POOL: _lower_attributed,
        Kind.EMPTY: lambda builder, cursor: None,
        Kind.CONTINUE: lambda builder, cursor: builder.emit(Jump(builder.get_loc(cursor), "continue")),
        Kind.GOTO: lambda builder, cursor: builder.emit(Goto(builder.get_loc(cursor), cursor.children[0].spelling)),
        **dict.fromkeys(
            (Kind.WHILE, Kind.DO, Kind.FOR, Kind.RANGE_FOR), lambda builder, cursor: loops.lower_loop(builder, cursor)
        ),
    }
)
