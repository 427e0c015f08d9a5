"""Find macro values that satisfy `#if` expressions, incrementally and with few changes to the defaults."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, combinations, islice, product

from ortlint.source.conditions import (
    VERSION_MACRO,
    Expression,
    Macros,
    evaluate_expression,
    iter_subexpressions,
    list_macro_names,
)

type _Goal = tuple[Expression, bool]
"""An expression and its required truth value."""

type _Goals = tuple[_Goal, _Goals] | None

_MAX_BACKTRACK_COUNT = 500
_MAX_CANDIDATE_COUNT = 2000


@dataclass(frozen=True)
class Assignment:
    """`values` has every defined macro. `constraints` has, for each macro, the comparisons that must keep holding."""

    values: Macros
    constraints: Mapping[str, tuple[_Goal, ...]] = field(default_factory=dict)

    def extend(self, expression: Expression) -> Assignment | None:
        """Return an assignment that also satisfies `expression`, or None if the search finds none."""
        choices: list[tuple[Assignment, _Goals]] = [(self, ((expression, True), None))]
        for _ in range(_MAX_BACKTRACK_COUNT):
            if not choices:
                break
            assignment, goals = choices.pop()
            if (result := assignment._satisfy_goals(goals, choices)) is not None:
                return result
        return None

    def _satisfy_goals(self, goals: _Goals, choices: list[tuple[Assignment, _Goals]]) -> Assignment | None:
        """Take the preferred operand of each disjunction, and push the others onto `choices`."""
        assignment = self
        while goals:
            (expression, expected), goals = goals
            if expression.kind == "!":
                goals = (expression.operands[0], not expected), goals
            elif expression.kind not in ("&&", "||"):
                if (repaired := assignment._add_constraint((expression, expected))) is None:
                    return None
                assignment = repaired
            elif (expression.kind == "&&") == expected:
                # The last operand is tried first: after the negations of an `#elif`, it constrains the most.
                for operand in expression.operands:
                    goals = (operand, expected), goals
            else:
                values = assignment.values
                first, *others = sorted(expression.operands, key=lambda it: not _are_met([(it, expected)], values))
                choices += ((assignment, ((operand, expected), goals)) for operand in reversed(others))
                goals = (first, expected), goals
        return assignment

    def _add_constraint(self, goal: _Goal) -> Assignment | None:
        names = list_macro_names(goal[0])
        if not names:
            return self if _are_met([goal], self.values) else None
        existing = dict.fromkeys(chain.from_iterable(self.constraints.get(name, ()) for name in names))
        if goal in existing:
            return self
        if (goal[0], not goal[1]) in existing:
            return None
        goals = [goal, *existing]
        for changes in islice(self._iter_changes(names, goals), _MAX_CANDIDATE_COUNT):
            if _are_met(goals, values := {**self.values, **changes}):
                added = {name: (*self.constraints.get(name, ()), goal) for name in names}
                return Assignment(values, {**self.constraints, **added})
        return None

    def _iter_changes(self, names: Sequence[str], goals: Sequence[_Goal]) -> Iterator[Macros]:
        """Yield candidate values for subsets of `names`, smallest subset first."""
        yield {}
        limits = [
            *(limit for goal, _ in goals for limit in _list_limits(goal)),
            *filter(None, map(self.values.get, names)),
        ]
        boundaries = [limit + step for limit in limits for step in (0, -1, 1)]
        candidates = list(dict.fromkeys((1, *boundaries, None, 0, 2, -1, 2**31 - 1)))
        versions = [value for value in dict.fromkeys(boundaries) if value > 0]
        for size in range(1, len(names) + 1):
            for changed in combinations(names, size):
                for values in product(*(versions if name == VERSION_MACRO else candidates for name in changed)):
                    yield dict(zip(changed, values, strict=True))


def _are_met(goals: Sequence[_Goal], values: Macros) -> bool:
    return all(bool(evaluate_expression(expression, values)) == expected for expression, expected in goals)


@lru_cache(maxsize=8192)
def _list_limits(expression: Expression) -> tuple[int, ...]:
    """Return the constants in `expression`, then their combinations, which invert one arithmetic operation."""
    parts = (part for part in iter_subexpressions(expression) if not list_macro_names(part))
    constants = sorted({evaluate_expression(part, {}) for part in parts} - {0}, reverse=True)
    pairs = combinations(constants[:6], 2)
    return *constants, *(value for a, b in pairs for value in (a - b, a + b, a * b, a // b, a << b % 32, 1 << a % 32))
