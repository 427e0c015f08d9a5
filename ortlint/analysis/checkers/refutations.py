"""Creates the keys through which one entry point refutes or confirms a candidate of another."""

from collections.abc import Sequence

from msgspec.structs import replace

from ortlint.analysis.debug_log import Record
from ortlint.analysis.domain.holders import Holder
from ortlint.analysis.domain.values import Invalidation, Obj
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.refutation import Refutation
from ortlint.analysis.results import Candidate
from ortlint.ir.location import Loc
from ortlint.ir.unit import Function
from ortlint.ownership import Step

_REASONS = {
    "outlived": "A caller, or another path through `main`, keeps the reference-counted object alive.",
    "member": "Some function releases this member, or passes it to external code.",
    "borrower": "Some function frees a buffer of this file through the library object that borrows it.",
    "instantiated": "the hazard is reported at the object of this class template that has it",
    "observed": "A caller makes this sequence of calls, and its finding replaces the one for the lifecycle.",
    "handle": "The same call leaks a handle, and that finding replaces the one for its status.",
    "satisfied": "Another path, or another configuration, satisfies the contract of this call.",
    "unread": "No function in the file passes the target of this global to the tracked library.",
}


def make_outlives_refutation(invalidation: Invalidation, depth: int | None = None) -> Refutation:
    """With a `depth`, the key applies only to the entry point of the function at that index of the call stack."""
    key = Refutation("outlived", str(invalidation.step.loc.start))
    if depth is None or not invalidation.frames:
        return key
    return replace(key, scope=str(invalidation.frames[depth].function.loc.start))


def make_summarized_call_key(callee: Function, caller: Function | None) -> Refutation:
    """Return a key that makes the entry point `caller`, or `main` if None, depend on the candidates of `callee`."""
    return Refutation("summarized", str(callee.loc.start), str(caller.loc.start) if caller else "")


def make_member_refutation(declaration: Loc) -> Refutation:
    return Refutation("member", str(declaration.start))


def make_holder_refutation(holder: Holder) -> Refutation:
    return Refutation("member", str((holder.declaration.start, holder.pointer_count)))


def restrict_refutation(context: AnalysisContext, key: Refutation) -> list[Refutation]:
    """Return the refutations for `key` that apply only to the `#if` configurations of the current path.

    Each file has its own list of configurations, so one is identified by the macros that distinguish it.
    """
    possible, others = _partition_configurations(context)
    if not (possible and others):
        return [key]
    keys = [replace(key, macro=it) for it in set.intersection(*possible).difference(*others)]
    keys += [replace(key, macro=it, has_macro=False) for it in set.intersection(*others).difference(*possible)]
    return keys or [key]


def add_configurations(context: AnalysisContext, key: Refutation) -> Refutation:
    """Return `key` with the macros of each `#if` configuration of the current path, for `Candidate.refuted_by`."""
    possible, others = _partition_configurations(context)
    if len(possible) + len(others) < 2:
        return key
    return replace(key, configurations=tuple(tuple(sorted(it)) for it in possible))


def _partition_configurations(context: AnalysisContext) -> tuple[list[set[str]], list[set[str]]]:
    """Return the macros of each configuration in which the current path is possible, and those of each other one."""
    possible, others = list[set[str]](), list[set[str]]()
    for bit, macros in enumerate(context.view.program.configurations):
        is_possible = context.state.configurations >> bit & 1
        (possible if is_possible else others).append({f"{name} {argument}" for name, argument in macros})
    return possible, others


def make_borrower_refutation(loc: Loc) -> Refutation:
    return Refutation("borrower", loc.file)


def make_instantiation_refutation(loc: Loc) -> Refutation:
    return Refutation("instantiated", str(loc.start))


def make_observed_refutation(loc: Loc) -> Refutation:
    return Refutation("observed", str(loc.start))


def make_handle_leak_refutation(acquisition: Step) -> Refutation:
    return Refutation("handle", str(acquisition.loc.start))


def make_satisfied_refutation(entry: str, check: str, calls: Sequence[Loc]) -> Refutation:
    """`calls` lead from the entry point `entry` to the call that satisfies `check`."""
    return Refutation("satisfied", f"{entry} {check} {calls[0].file} {[(loc.line, loc.column) for loc in calls]}")


def make_unread_global_key(variable: Obj) -> Refutation:
    """Return a refutation that holds unless the key is confirmed."""
    return Refutation("unread", str(variable.origin and variable.origin.loc.start))


def make_refutation_record(candidate: Candidate) -> Record:
    assert candidate.refuted_by
    name = candidate.refuted_by.kind
    return Record(candidate.hazard.scope, candidate.hazard.loc, "refutation", name, _REASONS[name])
