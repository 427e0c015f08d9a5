"""Minimal symbolic arithmetic that keeps constant flags, indices and repeated conditions consistent along a path."""

import operator
from collections.abc import Callable
from itertools import islice, starmap
from math import inf

from ortlint.analysis import limits
from ortlint.analysis.domain.values import AbstractValue, Obj, PathCondition, Ref, Sum, Term, Unknown

IMPLIED = "implied"
"""The truth value of a condition that holds without a branch on it."""

JOINED_AND = "and"
"""The operator of an `a && b` whose paths were joined. They had equal cells, so it is never split again."""

_CONJUNCTIONS = ("&&", JOINED_AND)
_FOLDS: dict[str, Callable[[int, int], int]] = {
    "*": operator.mul,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "/": lambda left, right: int(left / right),
    "%": lambda left, right: left - int(left / right) * right,
}


def _make_term(symbol: str, left: AbstractValue, right: AbstractValue) -> AbstractValue:
    size = 1 + _get_term_size(left) + _get_term_size(right)
    return Term(symbol, left, right, size) if size <= limits.MAX_TERM_SIZE else Unknown()


def _get_term_size(scalar: AbstractValue) -> int:
    base = scalar.base if type(scalar) is Sum else scalar
    return base.size if type(base) is Term else 0


def _split_offset(scalar: AbstractValue) -> tuple[AbstractValue, int]:
    if type(scalar) is int:
        return None, scalar
    return scalar if type(scalar) is Sum else (scalar, 0)


def add_scalars(left: AbstractValue, right: AbstractValue) -> AbstractValue:
    (left_base, left_offset), (right_base, right_offset) = _split_offset(left), _split_offset(right)
    offset = left_offset + right_offset
    if left_base is None and right_base is None:
        return offset
    if left_base is None or right_base is None:
        base = right_base if left_base is None else left_base
    else:
        base = _make_term("+", left_base, right_base)
    return Sum(base, offset) if offset else base


def compute_difference(left: AbstractValue, right: AbstractValue) -> int | None:
    """Return `left - right` if it is a constant, otherwise None."""
    (left_base, left_offset), (right_base, right_offset) = _split_offset(left), _split_offset(right)
    return left_offset - right_offset if left_base == right_base else None


def negate_condition(scalar: AbstractValue) -> AbstractValue:
    return compare_equal(scalar, 0)


def compare_equal(left: AbstractValue, right: AbstractValue) -> AbstractValue:
    if (delta := compute_difference(left, right)) is not None:
        return int(delta == 0)
    if type(left) is int or (type(left) is str and type(right) is not int):
        left, right = right, left
    if type(left) is str and type(right) in (str, int):
        return 0
    return _make_term("==", left, right)


def compare_less(left: AbstractValue, right: AbstractValue) -> AbstractValue:
    delta = compute_difference(left, right)
    return _make_term("<", left, right) if delta is None else int(delta < 0)


def apply_operator(symbol: str, left: AbstractValue, right: AbstractValue) -> AbstractValue:
    match symbol:
        case "==":
            return compare_equal(left, right)
        case "!=":
            return negate_condition(compare_equal(left, right))
        case "<":
            return compare_less(left, right)
        case ">":
            return compare_less(right, left)
        case "<=":
            return negate_condition(compare_less(right, left))
        case ">=":
            return negate_condition(compare_less(left, right))
        case "+":
            return add_scalars(left, right)
        case "-" if (delta := compute_difference(left, right)) is not None:
            return delta
        case "-" if type(right) is int:
            return add_scalars(left, -right)
        case "&&":
            return _make_term("&&", left, right)
        case "||":
            return negate_condition(_make_term("&&", negate_condition(left), negate_condition(right)))
        case "<<" if type(left) is int and type(right) is int and 0 <= right < 31 and 0 <= left << right < 2**31:
            return left << right
    if type(left) is int and type(right) is int and symbol in _FOLDS and 0 < abs(right) < 2**32 > abs(left):
        return _FOLDS[symbol](left, right)
    return _make_term(symbol, left, right)


def resolve_constant(path_condition: PathCondition, scalar: AbstractValue) -> AbstractValue:
    """Return the constant that `scalar` equals under `path_condition`, or else `scalar`."""
    return path_condition.get(("value", scalar), scalar) if path_condition and type(scalar) is not int else scalar


def decide_condition(path_condition: PathCondition, condition: AbstractValue) -> bool | None:
    condition = resolve_constant(path_condition, condition)
    if type(condition) is int:
        return condition != 0
    if type(condition) is str:
        return True
    if condition in path_condition:
        return bool(path_condition[condition])
    if type(condition) is not Term:
        return None
    symbol, left, right, _ = condition
    if symbol in _CONJUNCTIONS:
        truth_values = decide_condition(path_condition, left), decide_condition(path_condition, right)
        return False if False in truth_values else None if None in truth_values else True
    if symbol == "==" and right == 0:
        truth_value = decide_condition(path_condition, left)
        return None if truth_value is None else not truth_value
    if symbol == "==" and type(right) is str and ("text", left) in path_condition:
        return path_condition["text", left] == right
    if (
        symbol in ("==", "<")
        and (
            delta := compute_difference(resolve_constant(path_condition, left), resolve_constant(path_condition, right))
        )
        is not None
    ):
        return delta == 0 if symbol == "==" else delta < 0
    if symbol == "<" and (complement := _make_complement(left, right)) in path_condition:
        return not path_condition[complement]
    if symbol == "<" and left == 0 and path_condition.get(right):
        return None if compare_less(right, 0) not in path_condition else not path_condition[compare_less(right, 0)]
    return None


def _make_complement(left: AbstractValue, right: AbstractValue) -> AbstractValue:
    """Return the negation of `left < right` as a comparison with the adjacent constant. Only integers are constants."""
    if type(right) is int:
        return compare_less(right - 1, left)
    return compare_less(right, left + 1) if type(left) is int else None


def assume_condition(
    path_condition: PathCondition, condition: AbstractValue, truth: bool
) -> list[tuple[AbstractValue, bool]]:
    """Add to `path_condition` that `condition` has the value `truth`. Return the atomic values that this decides."""
    if decide_condition(path_condition, condition) is not None:
        return []
    path_condition[condition] = truth
    if type(condition) is not Term:
        if not truth:
            path_condition["value", condition] = 0
        return [(condition, truth)]
    symbol, left, right, _ = condition
    if symbol in _CONJUNCTIONS and truth:
        return assume_condition(path_condition, left, True) + assume_condition(path_condition, right, True)
    if symbol in _CONJUNCTIONS:
        for operand, other in ((left, right), (right, left)):
            if decide_condition(path_condition, operand):
                return assume_condition(path_condition, other, False)
    elif symbol == "==" and right == 0:
        return assume_condition(path_condition, left, not truth)
    elif symbol == "==" and truth and isinstance(right, int | str):
        decided = assume_condition(path_condition, left, True) if type(left) is Obj else []  # a status's error code
        path_condition["value" if type(right) is int else "text", left] = right
        return decided
    elif symbol == "<" and truth:
        path_condition[compare_less(right, left)] = path_condition[compare_equal(left, right)] = False
        if left == 0:
            path_condition[right] = True
    return []


def assume_implied(path_condition: PathCondition, condition: AbstractValue) -> None:
    """Add to `path_condition` that `condition` holds without a branch on it."""
    known_count = len(path_condition)
    assume_condition(path_condition, condition, True)
    path_condition.update({it: IMPLIED for it, truth in islice(path_condition.items(), known_count, None) if truth})


def _get_bounds(condition: object, truth: int | str) -> tuple[object, float, float] | None:
    """Return the symbol that an entry of a path condition compares with a constant, and its inclusive bounds.

    A negative constant gives none, since it may stand for a large unsigned one.
    """
    if type(condition) is Term and condition.operator == "<":
        _, left, right, _ = condition
        if type(right) is int and right >= 0:
            return (left, -inf, right - 1) if truth else (left, right, inf)
        if type(left) is int and left >= 0:
            return (right, left + 1, inf) if truth else (right, -inf, left)
    elif type(condition) is tuple and condition[0] == "value" and type(truth) is int and truth >= 0:
        return condition[1], truth, truth
    return None


def has_conflicting_bounds(path_condition: PathCondition, known_count: int) -> bool:
    """Return True if an entry of `path_condition` after the first `known_count` excludes the bounds of another."""
    added = islice(reversed(path_condition.items()), len(path_condition) - known_count)
    for symbol, lower, upper in filter(None, starmap(_get_bounds, added)):
        for other in [it for it in path_condition if type(it) is Term and it.operator == "<" and symbol in it[1:3]]:
            if (bounds := _get_bounds(other, path_condition[other])) and (bounds[1] > upper or bounds[2] < lower):
                return True
    return False


def assume_dereferenced(path_condition: PathCondition, pointer: AbstractValue) -> None:
    """Add to `path_condition` that `pointer` is not null, because the path dereferences it."""
    if type(pointer) is Ref and pointer.obj.nullable:
        path_condition.setdefault(pointer.obj, IMPLIED)


def split_condition(
    path_condition: PathCondition, condition: AbstractValue, truth: bool
) -> list[list[tuple[AbstractValue, bool]]]:
    """Return the disjuncts under which `condition` has the value `truth`.

    A false `a && b` has two, which may differ in the handles acquired.
    """
    if type(condition) is Term and decide_condition(path_condition, condition) is None:
        symbol, left, right, _ = condition
        if symbol == "==" and right == 0:
            return split_condition(path_condition, left, not truth)
        if (
            symbol == "&&"
            and not truth
            and decide_condition(path_condition, left) is None
            and decide_condition(path_condition, right) is None
        ):
            first = split_condition(path_condition, left, False)
            return first + [
                [(left, True), *alternative] for alternative in split_condition(path_condition, right, False)
            ]
    return [[(condition, truth)]]
