"""Construct lvalues and values in simplified form."""

import operator
from collections.abc import Callable

from ortlint.frontend.lower.types import Ty
from ortlint.ir.code import AddressOf, Const, Decay, Deref, Field, Load, LValue, Offset, Operation, Unknown, Value

NULL = Const(None)
ZERO = Const(0)
ONE = Const(1)
UNKNOWN = Unknown()

_FOLD_OPERAND_LIMIT = 2**31
_FOLDS: frozendict[tuple[str, int], Callable[..., int]] = frozendict(
    {
        ("-", 1): operator.neg,
        ("!", 1): operator.not_,
        ("+", 2): operator.add,
        ("*", 2): operator.mul,
        ("==", 2): operator.eq,
        ("!=", 2): operator.ne,
    }
)


def make_address(lvalue: LValue) -> Value:
    return lvalue.pointer if isinstance(lvalue, Deref) else AddressOf(lvalue)


def make_deref(pointer: Value) -> LValue:
    return pointer.lvalue if isinstance(pointer, AddressOf) else Deref(pointer)


def make_referent(lvalue: LValue, ty: Ty) -> LValue:
    """Return the object that `lvalue` denotes, dereferencing it if `ty` is a reference."""
    return Deref(Load(lvalue, True)) if ty.kind == "reference" else lvalue


def make_element(array: LValue, index: int) -> LValue:
    return Deref(Offset(Decay(array), Const(index)))


def make_load(lvalue: LValue, ty: Ty) -> Value:
    if ty.kind == "pointer":
        return Load(lvalue, True)
    if ty.kind == "number":
        return make_unknown(Load(lvalue, False)) if ty.floating else Load(lvalue, False)
    if ty.kind == "array":
        return lvalue.pointer if isinstance(lvalue, Deref) and isinstance(lvalue.pointer, Const) else Decay(lvalue)
    return make_address(lvalue) if ty.kind == "function" else UNKNOWN


def make_zero(ty: Ty) -> Value:
    if ty.kind == "pointer":
        return NULL
    return ZERO if ty.kind == "number" and not ty.floating else UNKNOWN


def make_operation(spelling: str, *operands: Value) -> Value:
    fold = _FOLDS.get((spelling, len(operands)))
    if fold:
        numbers = [each.value for each in operands if isinstance(each, Const) and isinstance(each.value, int)]
        if len(numbers) == len(operands) and all(abs(number) < _FOLD_OPERAND_LIMIT for number in numbers):
            return Const(int(fold(*numbers)))
    return Operation(spelling, operands)


def make_unknown(*sources: Value) -> Unknown:
    """Return an untracked value that keeps the indirect reads in `sources`."""
    reads: list[Value] = []
    pending = list(reversed(sources))
    while pending:
        match value := pending.pop():
            case Load(lvalue):
                if _is_indirect(lvalue):
                    reads.append(value)
            case Unknown(inner):
                reads.extend(inner)
            case Operation(_, operands):
                pending.extend(reversed(operands))
            case Offset(pointer, index):
                pending += index, pointer
    return Unknown(tuple(reads)) if reads else UNKNOWN


def _is_indirect(lvalue: LValue) -> bool:
    while isinstance(lvalue, Field):
        lvalue = lvalue.base
    return isinstance(lvalue, Deref)
