"""Lower loops."""

from ortlint.frontend.clang.cursor_kinds import Kind
from ortlint.frontend.clang.cursors import Cursor
from ortlint.frontend.lower import lvalues, opaque, statements, variables
from ortlint.frontend.lower.builder import FullExpression, FunctionBuilder, LexicalScope
from ortlint.frontend.lower.classify import unwrap_expression
from ortlint.frontend.lower.constructors import ONE, UNKNOWN, make_address
from ortlint.frontend.lower.sources import Span
from ortlint.frontend.lower.types import Ty
from ortlint.ir.code import Deref, ForEach, If, Jump, Load, Local, Loop, LValue, Statement, Store, Value


def lower_loop(builder: FunctionBuilder, cursor: Cursor) -> None:
    scope = builder.open_scope()
    builder.break_targets.append(None)
    children = cursor.children
    if cursor.kind == Kind.RANGE_FOR:
        _lower_range_for(builder, cursor, scope)
    elif cursor.kind == Kind.DO:
        _emit_loop(builder, cursor, None, children[1], children[0], None)
    else:
        *header, loop_body = children
        variable = next((part for part in header if part.kind in Kind.VARIABLES), None)
        header = [part for part in header if part is not variable]
        start, test, step = (
            _split_for_clauses(builder, cursor, header) if cursor.kind == Kind.FOR else (None, header[0], None)
        )
        if start:
            statements.lower_statement(builder, start)
        _emit_loop(builder, cursor, variable, test, loop_body, step)
    builder.break_targets.pop()
    builder.close_scope(cursor)


def _split_for_clauses(builder: FunctionBuilder, cursor: Cursor, present_clauses: list[Cursor]) -> list[Cursor | None]:
    """Return the three clauses of a `for`. libclang omits empty ones, so positions come from counting semicolons."""
    if len(present_clauses) == 3:
        return list(present_clauses)
    clauses: list[Cursor | None] = [None, None, None]
    earliest = 0
    for position, clause in enumerate(present_clauses):
        index = min(max(_find_clause_index(builder, cursor, clause), earliest), 3 - len(present_clauses) + position)
        clauses[index], earliest = clause, index + 1
    return clauses


def _find_clause_index(builder: FunctionBuilder, cursor: Cursor, clause: Cursor) -> int:
    if clause.kind not in Kind.OPERANDS:
        return 0
    file, start = builder.sources.get_spelling_position(cursor)
    clause_span = builder.sources.get_span(clause)
    if (file, start) == builder.sources.get_span(cursor)[:2]:
        return Span(file, start, clause_span.start).get_code().count(b";")
    clause_file, offset = builder.sources.get_spelling_position(clause)
    if clause_file is file and start < offset != clause_span.start:
        return Span(file, start, offset).get_code().count(b";")
    # The loop is in a macro body and the clause starts in a macro argument, so classify it by its operator or type.
    operator = clause.spelling if clause.kind == Kind.BINARY else ""
    if builder.get_type(clause).id == "bool" or operator in ("<", "<=", ">", ">=", "!=", "==", "&&", "||"):
        return 1
    return 0 if operator == "=" else 2


def _emit_loop(
    builder: FunctionBuilder,
    cursor: Cursor,
    variable: Cursor | None,
    test: Cursor | None,
    loop_body: Cursor,
    step: Cursor | None,
) -> None:
    loc = builder.get_loc(cursor)
    outer = builder.push_statement_list()
    condition: Value = statements.lower_condition(builder, test) if test and not variable else ONE
    test_statements = builder.pop_statement_list(outer)
    if test is None and builder.sources.has_errors and _has_dropped_condition(builder, cursor, loop_body):
        condition = UNKNOWN

    outer = builder.push_statement_list()
    builder.open_scope()
    if variable and test:
        # The variable is constructed again in each iteration.
        variables.lower_declaration(builder, variable)
        builder.emit(If(loc, statements.lower_condition(builder, test), (), (Jump(loc, "break"),)))
    statements.lower_statement(builder, loop_body)
    builder.close_scope(loop_body)
    body_statements = builder.pop_statement_list(outer)
    step_statements = statements.lower_substatement(builder, step) if step else ()
    builder.emit(
        Loop(loc, test_statements, condition, body_statements, step_statements, test_first=cursor.kind != Kind.DO)
    )


def _has_dropped_condition(builder: FunctionBuilder, cursor: Cursor, loop_body: Cursor) -> bool:
    clauses = (
        builder.sources.get_span(cursor)._replace(end=builder.sources.get_span(loop_body).start).get_code().split(b";")
    )
    return len(clauses) > 2 and bool(clauses[1].strip())


def _lower_range_for(builder: FunctionBuilder, cursor: Cursor, scope: LexicalScope) -> None:
    if len(cursor.children) != 3:
        opaque.emit_opaque(builder, cursor)
        return
    variable, range_expression, loop_body = cursor.children
    prelude: list[Statement] = []
    builder.init_statement_contexts.append((cursor, scope, prelude))
    sequence, ty = _lower_range_expression(builder, range_expression, scope)
    element = _find_element_expression(builder, variable)
    element_type = builder.get_type(element) if element else builder.types.unknown
    current = builder.create_local(
        "", builder.types.get_pointer_type(element_type), builder.get_loc(range_expression), scope.locals
    )

    outer = builder.push_statement_list()
    builder.open_scope()
    if element:
        builder.element = element, Deref(Load(current, True))
        outer_location, builder.location_override = builder.location_override, builder.get_name_loc(variable)
        variables.lower_declaration(builder, variable)
        builder.element, builder.location_override = None, outer_location
    else:
        builder.declare_local(variable, builder.types.unknown)
        opaque.emit_opaque_for_lvalues(builder, range_expression, [sequence])
    statements.lower_statement(builder, loop_body)
    builder.close_scope(loop_body)
    body_statements = builder.pop_statement_list(outer)
    builder.emit(ForEach(builder.get_loc(cursor), sequence, ty.id, current, body_statements))
    builder.init_statement_contexts.pop()
    scope.statements[:0] = prelude


def _lower_range_expression(
    builder: FunctionBuilder, range_expression: Cursor, scope: LexicalScope
) -> tuple[LValue, Ty]:
    """Return the range's lvalue and type. Only a temporary that is itself the range outlives the loop header."""
    unwrapped = unwrap_expression(builder, range_expression)
    ty = builder.get_type(unwrapped) if builder.get_type(unwrapped).is_object else builder.get_type(range_expression)
    with FullExpression(builder, range_expression) as full_expression:
        sequence = lvalues.bind_reference(builder, range_expression, lifetime_extended=True)
        if full_expression.temporaries and not (isinstance(sequence, Local) and sequence.index in scope.locals):
            loc = builder.get_loc(range_expression)
            reference = builder.create_local("", builder.types.get_reference_type(ty), loc, scope.locals)
            builder.emit(Store(loc, reference, make_address(sequence)))
            sequence = Deref(Load(reference, True))
    return sequence, ty


def _find_element_expression(builder: FunctionBuilder, variable: Cursor) -> Cursor | None:
    """Return the implicit `*begin` in the initialiser of the loop `variable`."""
    initializer = variable.initializer
    for node in initializer.iter_descendants() if initializer else ():
        built_in = node.kind == Kind.UNARY and node.unary_operator == "*"
        if built_in or (node.kind == Kind.CALL and node.spelling == "operator*"):
            return node if builder.get_type(node).kind != "unknown" else None
    return None
