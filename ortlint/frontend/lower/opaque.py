"""Lower code that clang rejected: its recovery nodes, and the code that it dropped from the syntax tree."""

import re
from collections.abc import Iterable

from ortlint.frontend.clang import cursors
from ortlint.frontend.clang.cursor_kinds import Kind
from ortlint.frontend.clang.cursors import Cursor
from ortlint.frontend.lower import call_recovery, deleted_copies, lvalues, records, values
from ortlint.frontend.lower.builder import FunctionBuilder
from ortlint.frontend.lower.classify import get_member_base, resolve_callee, unwrap_expression
from ortlint.frontend.lower.constructors import UNKNOWN, make_load, make_referent
from ortlint.frontend.lower.sources import IDENTIFIER, FileError, Span
from ortlint.frontend.lower.types import Ty
from ortlint.ir.code import Field, Jump, LValue, Opaque, Result, Value
from ortlint.source.directives import CONDITIONAL_KEYWORDS, iter_directives, mask_directives

_UNRESOLVED = "the code depends on an unknown type or name"
_NAMING_KINDS = Kind.VARIABLES | {Kind.NAME, Kind.MEMBER, Kind.CAPTURE}
_MEMBER_ACCESS = re.compile(rb"(?<!this)(?:\.|->|::)\s*\w+")
_FINAL_JUMP = re.compile(rb"(?:^|[;}])\s*(return|throw)\b(?:[^;{}]|\{[^;]*\})*;$")
_INITIALIZER = re.compile(rb"\s*(?:\[[^\]]*\]\s*)*[=({]")


def recover_rvalue(builder: FunctionBuilder, unwrapped: Cursor) -> Value:
    call = call_recovery.recover_call(builder, unwrapped)
    if call is None:
        emit_opaque(builder, unwrapped)
        return UNKNOWN
    result = call_recovery.lower_recovered_call(builder, call, None)
    return make_load(result, call.result.unreferenced) if result else UNKNOWN


def recover_into_target(
    builder: FunctionBuilder, unwrapped: Cursor, target: LValue | None, ty: Ty | None = None
) -> LValue | None:
    """Lower the invalid expression `unwrapped` into `target`. Return the lvalue of the result, or None."""
    call = call_recovery.recover_call(builder, unwrapped)
    if call and (target is None or call.result is ty or (ty and call.result.kind == ty.kind == "pointer")):
        return call_recovery.lower_recovered_call(builder, call, target)
    if not (
        target and ty and ty.kind == "record" and call_recovery.recover_construction(builder, unwrapped, target, ty)
    ):
        emit_opaque(builder, unwrapped, target)
    return target


def emit_opaque(
    builder: FunctionBuilder, node: Cursor, target: LValue | None = None, include_root: bool = False
) -> None:
    """Lower the resolved children of `node` (with `include_root`, itself) and emit an `Opaque` for them."""
    start = len(builder.output)
    referenced: list[LValue] = []
    _collect_referenced_lvalues(builder, [node] if include_root else node.children, referenced)
    if node.kind == Kind.MEMBER and not node.operands and not include_root:
        referenced.append(lvalues.get_this_object(builder))
    if not deleted_copies.is_only_rejected_copy(builder.output[start:], referenced):
        emit_opaque_for_lvalues(builder, node, [*referenced, target] if target else referenced)


def emit_opaque_for_lvalues(
    builder: FunctionBuilder, node: Cursor, referenced: Iterable[LValue], part: Span | None = None
) -> None:
    reason = _get_error_reason(builder, part or builder.sources.get_span(node))
    builder.emit(Opaque(part.get_loc() if part else builder.get_loc(node), _deduplicate_lvalues(referenced), reason))


def emit_opaque_for_span(builder: FunctionBuilder, span: Span, target: LValue | None = None) -> None:
    """Emit an `Opaque` for the code in `span`, which has no syntax tree."""
    final_jump = _FINAL_JUMP.search(span.get_code())
    returns = final_jump is not None and final_jump[1] == b"return"
    if returns and builder.result.kind != "void":
        target = Result()
    if not deleted_copies.emit_rejected_copies_in_span(builder, span):
        referenced = [lvalue for _, lvalue, _ in find_named_lvalues(builder, span)]
        builder.emit(
            Opaque(
                span.get_loc(),
                _deduplicate_lvalues([*referenced, target] if target else referenced),
                _get_error_reason(builder, span),
            )
        )
        builder.handled_errors.update(span.get_errors())
    if final_jump:
        builder.emit(Jump(span.get_loc(), "return" if returns else "throw"))


def emit_depth_limit_opaque(builder: FunctionBuilder, node: Cursor) -> None:
    referenced = (lvalue for _, lvalue, _ in find_named_lvalues(builder, builder.sources.get_span(node)))
    builder.emit(Opaque(builder.get_loc(node), _deduplicate_lvalues(referenced), "the code is nested too deeply"))


def emit_opaque_for_errors(builder: FunctionBuilder, statement: Cursor, start: int) -> None:
    """Emit an `Opaque` at `start` for the variables that the syntax tree of the invalid `statement` omits."""
    span = builder.sources.get_span(statement)
    if all(error in builder.handled_errors for error in span.get_errors()):
        return
    outer = builder.push_statement_list()
    if not deleted_copies.emit_rejected_copies_in_span(builder, span):
        parsed_offsets = {node.position.offset for node in statement.iter_descendants() if node.kind in _NAMING_KINDS}
        dropped = [lvalue for offset, lvalue, _ in find_named_lvalues(builder, span) if offset not in parsed_offsets]
        if dropped:
            builder.emit(
                Opaque(builder.get_loc(statement), _deduplicate_lvalues(dropped), _get_error_reason(builder, span))
            )
    added = builder.pop_statement_list(outer)
    position = len(outer) if statement.kind == Kind.DECLARATIONS else start
    outer[position:position] = added
    builder.handled_errors.update(span.get_errors())


def find_dropped_statements(builder: FunctionBuilder, compound: Cursor) -> dict[int, Span]:
    """Return the statements that clang dropped from `compound`, by the index of the child that follows them."""
    compound_span = builder.sources.get_span(compound)
    file = compound_span.file
    if not file.text.startswith(b"{", compound_span.start):
        return {}
    gaps = {}
    start = compound_span.start + 1
    spans = [
        *(_get_parsed_span(builder, child) for child in compound.children),
        Span(file, compound_span.end - 1, compound_span.end),
    ]
    for index, following in enumerate(spans):
        if following.file is not file:
            continue
        if file.text[start : following.start].strip(b"; \t\r\n") and (
            gap := _find_dropped_statement(Span(file, start, following.start))
        ):
            gaps[index] = gap
        start = max(start, following.end)
    return gaps


def _get_parsed_span(builder: FunctionBuilder, statement: Cursor) -> Span:
    """Return the span of `statement`, without the next token, which clang includes if the semicolon is missing."""
    span = builder.sources.get_span(statement)
    errors = span.get_errors() if statement.kind == Kind.DECLARATIONS else []
    missing = next(filter(_is_missing_semicolon, reversed(errors)), None)
    return span._replace(end=missing.offset) if missing else span


def _is_missing_semicolon(error: FileError) -> bool:
    return error.message == "expected ';' at end of declaration"


def _find_dropped_statement(gap: Span) -> Span | None:
    """Return the span of any complete statements in `gap`.

    Clang drops a use of an invalid declaration with no error.
    """
    text = gap.get_code().decode("latin-1")
    is_conditional = any(directive.keyword in CONDITIONAL_KEYWORDS for directive in iter_directives(text))
    if is_conditional and not gap._replace(end=gap.end - 1).get_errors():
        return None
    code = mask_directives(text).encode("latin-1")
    # The text up to the next semicolon belongs to the previous statement, unless clang skipped it in recovery.
    is_skipped = any(map(_is_missing_semicolon, gap._replace(end=gap.start).get_errors()))
    if (gap.file.text[gap.start - 1] not in b";{}" and not is_skipped) or code.lstrip().startswith(b";"):
        code = code.partition(b";")[2]
    code = code.lstrip()
    if b";" not in code and b"}" not in code:
        return None
    return Span(gap.file, gap.end - len(code), gap.end - len(code) + len(code.rstrip()))


def has_dropped_initializer(builder: FunctionBuilder, variable: Cursor) -> bool:
    file = builder.sources.get_file(variable)
    offset = variable.position.offset
    return bool(
        cursors.is_invalid(variable) or _INITIALIZER.match(file.text, offset + file.get_identifier_length(offset))
    )


def find_named_lvalues(builder: FunctionBuilder, span: Span) -> list[tuple[int, LValue, Ty]]:
    """Return the offset, lvalue and type of each variable and member that is named in `span`."""
    code = _MEMBER_ACCESS.sub(lambda match: b" " * len(match[0]), span.get_code())
    visible = _get_visible_names(builder)
    identifiers = (
        (span.start + identifier.start(), identifier[0].decode(errors="replace"))
        for identifier in IDENTIFIER.finditer(code)
    )
    return [(offset, *visible[name]) for offset, name in identifiers if name in visible]


def _get_visible_names(builder: FunctionBuilder) -> dict[str, tuple[LValue, Ty]]:
    visible: dict[str, tuple[LValue, Ty]] = dict(builder.context.global_names)
    captures = builder.closure.captures if builder.closure else {}
    owner = captures.get("this") if builder.closure else builder.owner
    if owner:
        this = lvalues.get_this_object(builder)
        pending = [owner.inner if owner.kind == "pointer" else owner]
        visible["this"] = this, pending[0]
        fields: dict[str, tuple[LValue, Ty]] = {}
        while pending:
            ty = pending.pop()
            pending += [builder.get_type(base) for base in records.get_bases(ty)]
            for field in records.get_fields(ty):
                member = Field(this, records.get_field_name(builder.context, field))
                fields.setdefault(field.spelling, (member, builder.types.get_declared_type(field)))
        visible |= fields
    if receiver_object := builder.get_receiver_object():
        visible.update((name, (Field(receiver_object, name), ty)) for name, ty in captures.items() if name != "this")
    for scope in builder.scopes:
        visible.update(scope.names)
    return {name: (make_referent(lvalue, ty), ty.unreferenced) for name, (lvalue, ty) in visible.items()}


def _collect_referenced_lvalues(builder: FunctionBuilder, nodes: list[Cursor], referenced: list[LValue]) -> None:
    pending = list(reversed(nodes))
    while pending:
        node = pending.pop()
        if node.kind in Kind.OPERANDS:
            node = unwrap_expression(builder, node)
            if _is_resolved(builder, node):
                if builder.get_type(node).kind == "void":
                    values.lower_discarded(builder, node)
                elif not deleted_copies.emit_rejected_copy(
                    builder, node, lvalue := lvalues.lower_lvalue(builder, node)
                ):
                    referenced.append(lvalue)
                continue
            if node.kind == Kind.THIS or (node.kind == Kind.MEMBER and get_member_base(builder, node) is None):
                referenced.append(lvalues.get_this_object(builder))
            elif node.kind == Kind.SIZEOF:
                continue
        elif node.kind == Kind.OVERLOAD_SET:
            _add_library_references(builder, node.get_overloads()[:1])
        pending.extend(reversed(node.children))


def _add_library_references(builder: FunctionBuilder, overloads: list[Cursor]) -> None:
    """Reference the library functions in `overloads`.

    A caller whose only library call is opaque then counts as skipped.
    """
    for overload in overloads:
        if (
            overload.kind in Kind.FUNCTIONS
            and (signature := builder.context.callees.get_signature(overload)).callee.library
        ):
            builder.add_reference(signature)


def _is_resolved(builder: FunctionBuilder, node: Cursor) -> bool:
    if node.kind in (Kind.NAME, Kind.MEMBER):
        declaration = node.referenced
        return declaration is not None and (declaration.kind in Kind.VARIABLES or declaration.kind == Kind.FIELD)
    if builder.get_type(node).kind == "unknown":
        return False
    if node.kind == Kind.CALL:
        return (
            resolve_callee(builder, node) is not None
            or builder.get_type(node.operands[0] if node.operands else node).kind == "pointer"
        )
    return node.kind in (Kind.NEW, Kind.LAMBDA, Kind.SUBSCRIPT, Kind.COMPOUND_ASSIGNMENT, Kind.THROW, Kind.DELETE) or (
        node.kind == Kind.BINARY and node.spelling == "="
    )


def _deduplicate_lvalues(referenced: Iterable[LValue]) -> tuple[LValue, ...]:
    return tuple(lvalue for lvalue in dict.fromkeys(referenced) if lvalue != lvalues.UNKNOWN_LVALUE)


def _get_error_reason(builder: FunctionBuilder, span: Span) -> str:
    errors = span.get_errors() or (
        builder.sources.get_span(builder.statement).get_errors() if builder.statement else []
    )
    return errors[0].message if errors else _UNRESOLVED
