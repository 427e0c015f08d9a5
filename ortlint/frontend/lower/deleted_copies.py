"""Copies that clang rejected because the copy operation is deleted."""

import re
from collections.abc import Sequence

from ortlint.frontend.clang.cursors import Cursor
from ortlint.frontend.lower import opaque
from ortlint.frontend.lower.builder import FunctionBuilder
from ortlint.frontend.lower.classify import can_move_from
from ortlint.frontend.lower.sources import FileError, Span
from ortlint.frontend.lower.types import Ty
from ortlint.ir.code import LValue, RejectedCopy, Statement

_CONSTRUCTION = re.compile(r"call to (?:deleted|implicitly-deleted copy) constructor of|uses deleted function")
_ASSIGNMENT = re.compile(r"copy assignment operator is implicitly deleted|selected deleted operator '='")


def emit_rejected_copy(builder: FunctionBuilder, source: Cursor, lvalue: LValue) -> bool:
    """Emit a `RejectedCopy` and return True if `source` is the first object of the rejected type from an error on."""
    ty = builder.get_type(source)
    if ty.kind != "record" or builder.statement is None or not builder.sources.has_errors:
        return False
    before = builder.sources.get_span(builder.statement_start or builder.statement)._replace(
        end=builder.sources.get_span(source).start
    )
    error = next(
        (error for error in reversed(before.get_errors()) if _is_unhandled_copy_error(builder, error, ty)), None
    )
    if error is None or can_move_from(builder, source):
        return False
    builder.handled_errors.add(error)
    builder.emit(RejectedCopy(builder.get_loc(source), ty.id, lvalue))
    return True


def emit_rejected_copies_in_span(builder: FunctionBuilder, span: Span) -> bool:
    """Emit the rejected copies in `span` whose source clang dropped. Return True if it has no other errors."""
    errors = [error for error in span.get_errors() if error not in builder.handled_errors]
    for error in errors:
        if _is_copy_error(error):
            for offset, lvalue, ty in opaque.find_named_lvalues(builder, span._replace(start=error.offset)):
                if ty.kind == "unknown" and offset == error.offset:
                    ty = _find_instantiated_type(builder, error) or ty
                if ty.kind == "record" and _is_unhandled_copy_error(builder, error, ty):
                    builder.handled_errors.add(error)
                    name = Span(span.file, offset, offset + span.file.get_identifier_length(offset))
                    builder.emit(RejectedCopy(name.get_loc(), ty.id, lvalue))
                    break
    return bool(errors) and builder.handled_errors.issuperset(errors)


def is_rejected_capture(builder: FunctionBuilder, closure: Cursor, field: Cursor, ty: Ty) -> bool:
    """Return True if copying `field` was rejected. The error is at the captured name or at the capture default `=`."""
    before = builder.sources.get_span(closure)._replace(end=field.position.offset)
    error = next((error for error in before.get_errors() if _is_unhandled_copy_error(builder, error, ty)), None)
    if error:
        builder.handled_errors.add(error)
        builder.context.rejected_captures.add(error)
    return error is not None


def is_only_rejected_copy(lowered: Sequence[Statement], others: Sequence[LValue]) -> bool:
    """Return True if `lowered` has a `RejectedCopy` and `others` has at most its destination."""
    return len(others) <= 1 and any(isinstance(statement, RejectedCopy) for statement in lowered)


def _find_instantiated_type(builder: FunctionBuilder, error: FileError) -> Ty | None:
    """Return the copied type from the message of `error`, the only source for it in an uninstantiated template."""
    return builder.types.find_by_id(error.message.partition("'")[2].partition("'")[0])


def _is_copy_error(error: FileError) -> bool:
    return bool(_CONSTRUCTION.search(error.message) or _ASSIGNMENT.search(error.message))


def _is_unhandled_copy_error(builder: FunctionBuilder, error: FileError, ty: Ty) -> bool:
    if error in builder.handled_errors or not _is_copy_error(error):
        return False
    name = re.escape(ty.name.rpartition("::")[2])
    return (
        error.message.endswith("'='") or re.search(rf"'(?:const )?(?:[\w:]*::)?{name}['<]", error.message) is not None
    )
