"""Lower `new` and `delete`. libclang exposes neither their operands' roles nor their form, so the text is parsed."""

import re
from typing import NamedTuple

from ortlint.frontend.clang.cursor_kinds import Kind
from ortlint.frontend.clang.cursors import Cursor
from ortlint.frontend.lower import arguments, initialization, opaque, records, values
from ortlint.frontend.lower.builder import FunctionBuilder
from ortlint.frontend.lower.constructors import UNKNOWN
from ortlint.frontend.lower.types import Ty
from ortlint.ir.code import Argument, Call, DefaultInit, Delete, Deref, Load, LValue, New, Store, Value
from ortlint.ir.location import Loc
from ortlint.source.lexer import mask_non_code

_LOOKAHEAD = 1000
_NEW = re.compile(rb"(?:::)?\s*new\s*")
_ARRAY_DELETE = re.compile(rb"(?:::)?\s*delete\s*\[\s*\]")
_TYPE_NAME = re.compile(rb"(?:decltype\s*(?=\()|[\w\s:*&#\x80-\xff])*")
_HEAP_PLACEMENT_TYPES = frozenset({"std::nothrow_t", "std::align_val_t"})
_CLOSERS = frozendict({b"(": b")", b"<": b">", b"[": b"]"})


class _NewSyntax(NamedTuple):
    is_placement: bool
    array: bool
    initialised: bool


def lower_new(builder: FunctionBuilder, unwrapped: Cursor, target: LValue) -> None:
    loc = builder.get_loc(unwrapped)
    ty = builder.get_type(unwrapped).inner
    code = _get_code_at(builder, unwrapped)
    syntax = _parse_new_syntax(code)
    operands = list(unwrapped.operands)
    constructed = operands and operands[-1].kind == Kind.CALL and builder.get_type(operands[-1]).is_object
    initializer = operands.pop() if operands and (syntax.initialised or constructed) else None
    placement = operands[: -1 if syntax.array else None] if syntax.is_placement else []
    remaining = operands[len(placement) :]
    has_count = syntax.array and len(remaining) == 1 and builder.get_type(remaining[0]).kind == "number"
    count = values.lower_rvalue(builder, remaining.pop()) if has_count else None
    for operand in remaining:
        values.lower_discarded(builder, operand)

    # An initialiser may read the destination, which must keep its old value until then.
    pointer = builder.create_temporary(builder.types.get_pointer_type(ty), loc) if initializer else target
    _allocate_storage(builder, pointer, ty, placement, loc, count, array=syntax.array, is_global=code.startswith(b"::"))
    storage = Deref(Load(pointer, True))
    if initializer and syntax.array:
        initialization.lower_initializer(builder, storage, builder.get_type(initializer), initializer)
    elif initializer:
        initialization.lower_initializer(builder, storage, ty, initializer)
    elif not syntax.array:
        builder.emit(DefaultInit(loc, storage, ty.id))
    if initializer:
        builder.emit(Store(loc, target, storage.pointer))


def lower_delete(builder: FunctionBuilder, unwrapped: Cursor) -> None:
    operand = unwrapped.operands[0]
    ty = builder.get_type(operand)
    if ty.kind != "pointer":
        opaque.emit_opaque(builder, unwrapped)
        return
    code = _get_code_at(builder, unwrapped)
    array = _ARRAY_DELETE.match(code) is not None
    name = "operator delete" + "[]" * array
    operator = None if code.startswith(b"::") else records.find_usual_operator(builder.context, ty.inner, name)
    deallocator = builder.add_reference(operator) if operator else None
    builder.emit(
        Delete(builder.get_loc(unwrapped), values.lower_rvalue(builder, operand), ty.inner.id, array, deallocator)
    )


def _allocate_storage(
    builder: FunctionBuilder,
    pointer: LValue,
    ty: Ty,
    placement: list[Cursor],
    loc: Loc,
    count: Value | None,
    *,
    array: bool,
    is_global: bool,
) -> None:
    """Stores the result of the allocation function in `pointer`. With `is_global`, those of class `ty` are ignored."""
    name = "operator new" + "[]" * array
    owner = builder.types.void if is_global else ty
    types = [builder.get_type(operand) for operand in placement]
    if len(types) == 1 and types[0].kind == "pointer" and types[0].inner.kind == "void":
        builder.emit(Store(loc, pointer, values.lower_rvalue(builder, placement[0])))
        return
    overloads = [
        signature
        for signature in records.find_operators(builder.context, owner, name)
        if [parameter.unreferenced for parameter in signature.parameters[1:]] == types
    ]
    is_heap_allocation = all(each.name in _HEAP_PLACEMENT_TYPES for each in types)
    operator = overloads[0] if overloads else None
    if operator and not is_heap_allocation:
        size = Argument(UNKNOWN, operator.parameters[0].id, "value", loc)
        lowered_arguments = arguments.lower_arguments(builder, placement, operator.parameters[1:], None, loc)
        builder.emit(
            Call(
                loc,
                builder.add_reference(operator),
                (size, *lowered_arguments),
                pointer,
                builder.types.get_pointer_type(ty).id,
            )
        )
        return
    for operand in placement:
        values.lower_discarded(builder, operand)
    if is_heap_allocation:
        builder.emit(New(loc, pointer, ty.id, array, builder.add_reference(operator) if operator else None, count))
    else:
        # libclang does not expose the selected global overload. Its arena owns the storage, so nothing can leak.
        builder.emit(Store(loc, pointer, UNKNOWN))


def _get_code_at(builder: FunctionBuilder, unwrapped: Cursor) -> bytes:
    file, offset = builder.sources.get_spelling_position(unwrapped)
    return mask_non_code(file.text[offset : offset + _LOOKAHEAD])


def _parse_new_syntax(code: bytes) -> _NewSyntax:
    keyword = _NEW.match(code)
    rest = code[keyword.end() :] if keyword else b""
    is_placement = rest.startswith(b"(")
    if is_placement:
        rest = _skip_brackets(rest)
    while True:
        name = _TYPE_NAME.match(rest)
        assert name is not None
        rest = rest[name.end() :]
        if not rest.startswith(b"<") and not name[0].rstrip().endswith(b"decltype"):
            break
        rest = _skip_brackets(rest)
    array = rest.startswith(b"[")
    while rest.startswith(b"["):
        rest = _skip_brackets(rest)
    return _NewSyntax(is_placement, array, rest.startswith((b"(", b"{")))


def _skip_brackets(code: bytes) -> bytes:
    opener = code[:1]
    closer = _CLOSERS.get(opener, b"")
    depth = 0
    for index in range(len(code)):
        depth += code.startswith(opener, index) - code.startswith(closer, index)
        if depth == 0:
            return code[index + 1 :].lstrip()
    return b""
