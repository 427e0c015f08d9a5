"""Records the decisions that can hide a bug, for `ortlint debug`."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, Literal, NamedTuple, Protocol

from ortlint.ir.location import Loc


class Record(NamedTuple):
    """One decision at `loc`, while the entry point `scope` was analysed."""

    scope: str
    loc: Loc
    category: Literal["suppression", "refutation", "limit", "call"]
    name: str
    reason: str


class LogContext(Protocol):
    def log_decision(self, category: Literal["suppression", "limit", "call"], name: str, reason: str) -> None: ...


SUPPRESSIONS: dict[str, str] = {}
"""The reason for each suppression, by name."""


def register_suppression[C: LogContext, **P](
    predicate: Callable[Concatenate[C, P], bool],
) -> Callable[Concatenate[C, P], bool]:
    """Make `predicate` log its name and the first paragraph of its docstring whenever it returns True."""
    name = predicate.__name__
    reason = SUPPRESSIONS[name] = " ".join((predicate.__doc__ or "").partition("\n\n")[0].split())

    @wraps(predicate)
    def evaluate(context: C, /, *args: P.args, **kwargs: P.kwargs) -> bool:
        if is_suppressed := predicate(context, *args, **kwargs):
            context.log_decision("suppression", name, reason)
        return is_suppressed

    return evaluate
