"""The keys through which one entry point refutes a candidate of another, and the test for a match."""

from collections.abc import Collection
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

type RefutationKind = Literal[
    "borrower", "handle", "instantiated", "member", "observed", "outlived", "satisfied", "summarized", "unread"
]


class Refutation(Struct, frozen=True, array_like=True, gc=False, order=True):
    """`subject` identifies the declaration or the event. `checkers/refutations.py` creates each kind."""

    kind: RefutationKind
    subject: str
    scope: str = ""  # the only entry point that it applies to; for "summarized", the caller, or "" for `main`
    macro: str = ""  # it applies only to the `#if` configurations that have this macro, or lack it
    has_macro: bool = True
    configurations: tuple[tuple[str, ...], ...] = ()  # of a candidate: the macros of each that must be refuted


def is_refuted(key: Refutation | None, refutations: Collection[Refutation]) -> bool:
    """Return True if `refutations` cover the `refuted_by` key of a candidate."""
    if key is None:
        return False
    if key.scope:
        return _is_scope_refuted(key, refutations)
    if key.kind != "member":
        return key in refutations
    matches = [it for it in refutations if it.subject == key.subject and it.kind == key.kind]
    return bool(matches) and all(
        any(not it.macro or (it.macro in macros) == it.has_macro for it in matches) for macros in key.configurations
    )


def _is_scope_refuted(key: Refutation, refutations: Collection[Refutation]) -> bool:
    """Return True if `key` is refuted for its entry point and for each one that summarizes a call to it.

    Those callers hold no reference-counted object, and have no candidate of their own.
    """
    scopes = [key.scope]
    for callee in scopes:
        if all(replace(key, scope=scope) not in refutations for scope in ("", callee)):
            return False
        callers = {it.scope for it in refutations if it.kind == "summarized" and it.subject == callee}
        if "" in callers:  # `main`
            return False
        scopes += callers.difference(scopes)
    return True
