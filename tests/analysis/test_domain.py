"""Symbolic arithmetic, and the join of states."""

import operator
from itertools import product

import pytest

from ortlint.analysis.domain import arithmetic
from ortlint.analysis.domain.arithmetic import apply_operator, assume_condition, decide_condition
from ortlint.analysis.domain.state import State, merge_states
from ortlint.analysis.domain.values import SIZE, Obj, Ref, Sum, Term, Unknown
from ortlint.analysis.limits import MAX_TERM_SIZE

X, Y = Unknown(), Unknown()
COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
}


@pytest.mark.parametrize(
    ("left", "symbol", "right", "expected"),
    [
        (2, "+", 3, 5),
        (2, "-", 3, -1),
        (2, "*", 3, 6),
        (-7, "/", 2, -3),
        (-7, "%", 2, -1),
        (1, "<<", 4, 16),
        (6, "&", 3, 2),
    ],
)
def test_constants_fold_as_in_c(left, symbol, right, expected):
    assert apply_operator(symbol, left, right) == expected


@pytest.mark.parametrize(("symbol", "right"), [("/", 0), ("%", 0), ("<<", 40)])
def test_undefined_operation_stays_symbolic(symbol, right):
    assert type(apply_operator(symbol, 1, right)) is Term


def test_offsets_of_one_symbol_cancel():
    assert apply_operator("+", X, 2) == Sum(X, 2)
    assert apply_operator("-", Sum(X, 2), 2) is X
    assert apply_operator("<", X, Sum(X, 1)) == 1
    assert arithmetic.compute_difference(Sum(X, 2), Y) is None


def test_oversized_term_becomes_unknown():
    value = X
    for _ in range(MAX_TERM_SIZE):
        value = apply_operator("*", value, Y)
    assert type(value) is Term
    assert type(apply_operator("*", value, Y)) is Unknown


@pytest.mark.parametrize(("assumed", "queried"), list(product(COMPARISONS, repeat=2)))
def test_decisions_agree_with_concrete_values(assumed, queried):
    for value, first, second in product(range(-1, 3), repeat=3):
        path_condition, truth = {}, COMPARISONS[assumed](value, first)
        assume_condition(path_condition, apply_operator(assumed, X, first), truth)
        assert decide_condition(path_condition, apply_operator(assumed, X, first)) is truth
        decision = decide_condition(path_condition, apply_operator(queried, X, second))
        assert decision in (None, COMPARISONS[queried](value, second))


def test_string_equals_one_literal():
    path_condition = {}
    assume_condition(path_condition, apply_operator("==", X, "mask"), True)
    assert decide_condition(path_condition, apply_operator("==", X, "image")) is False


def test_false_conjunction_splits():
    assert arithmetic.split_condition({}, apply_operator("&&", X, Y), False) == [[(X, False)], [(X, True), (Y, False)]]


def test_join_keeps_only_common_facts():
    obj = Obj()
    left = State(scalars={obj: {(SIZE,): 4, ("count",): 1, ("flag",): 1}}, path_condition={X: True, Y: True})
    right = State(scalars={obj: {(SIZE,): 4, ("count",): 2}}, path_condition={X: True, Y: False})
    (joined,) = merge_states([left, right])
    assert joined.scalars[obj][SIZE,] == 4
    assert type(joined.scalars[obj]["count",]) is type(joined.scalars[obj]["flag",]) is Unknown
    assert joined.path_condition == {X: True}


def test_states_with_different_pointers_stay_apart():
    holder = Obj()
    assert len(merge_states([State({holder: {(): Ref(Obj())}}), State({holder: {(): Ref(Obj())}}), State()])) == 3


def test_join_drops_unborrowed_shared_buffer():
    (joined,) = merge_states([State({Obj(): {(): Ref(Obj(), ownership="shares")}}), State()])
    assert joined.cells == {}


def test_join_reports_leaks_if_either_path_does():
    (joined,) = merge_states([State(suppress_leaks=True), State()])
    assert not joined.suppress_leaks


def test_widening_havocs_changed_scalars_and_leaves_the_fork():
    obj = Obj()
    entry = State(scalars={obj: {("index",): 0, ("count",): 8}})
    state = entry.fork()
    state.scalars[obj] = {("index",): 2, ("count",): 8}
    state.widen_scalars([entry])
    assert type(state.scalars[obj]["index",]) is Unknown
    assert (state.scalars[obj]["count",], entry.scalars[obj]["index",]) == (8, 0)
