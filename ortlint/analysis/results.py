"""The result of analysing a set of files, and the merging of results into one hazard for each bug."""

from collections.abc import Collection, Container, Iterable, Iterator
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace

from ortlint.analysis.program.linker import Import
from ortlint.analysis.refutation import Refutation, is_refuted
from ortlint.analysis.site_facts import SiteFacts
from ortlint.ir.location import Loc
from ortlint.ownership import Hazard, Ownership, Scope

_KIND_PRIORITY = ("use-before-construction", "escape", "use-after-end", "destroy-after-end")


class Candidate(Struct, frozen=True, array_like=True):
    """Candidates with equal `key` are deduplicated. One is dropped if some `refutations` cover `refuted_by`.

    `call_sites` lead from the responsible function to the helper that `key` identifies, and separate its callers.
    """

    key: str
    hazard: Hazard
    refuted_by: Refutation | None = None
    call_sites: tuple[tuple[str, int, int], ...] = ()


class Export(Struct, frozen=True, array_like=True, gc=False, order=True):
    """A function, class, member or global, as the text of a client spells it. `owner` is the class of a member.

    `crosses` means that a borrow, an obligation or a tracked object passes between it and a client whose declaration
    also names `companion`. `passes_pointers` means that any pointer may. `is_plain` means that it reaches no tracked
    call. `call_shape` is empty, or has the least and greatest argument count and, for a constructor that crosses
    only through one argument, its index.
    """

    identifier: str
    declared_in: str
    owner: str = ""
    crosses: bool = False
    companion: str = ""
    passes_pointers: bool = False
    is_plain: bool = False
    call_shape: tuple[int, ...] = ()


class AnalysisResult(Struct, frozen=True, array_like=True):
    """The result for one definition, or for several. It is provisional until each of `imports` has been searched for.

    `confirmations` cancel the `refuted_by` of other candidates in the same file. `class_files` define the classes of
    the analysed methods.
    """

    scopes: tuple[Scope, ...] = ()
    candidates: tuple[Candidate, ...] = ()
    refutations: tuple[Refutation, ...] = ()
    confirmations: tuple[Refutation, ...] = ()
    exports: tuple[Export, ...] = ()
    imports: tuple[Import, ...] = ()
    class_files: tuple[str, ...] = ()
    site_facts: tuple[SiteFacts, ...] = ()


def merge_file_results(results: Collection[AnalysisResult]) -> AnalysisResult:
    """Merge the final `results` of the definitions in one file."""
    confirmations = {key for result in results for key in result.confirmations}
    candidates = (
        replace(it, refuted_by=None) if it.refuted_by in confirmations else it
        for result in results
        for it in result.candidates
        if not is_unread_global(it, confirmations)
    )
    return AnalysisResult(
        scopes=tuple(scope for result in results for scope in result.scopes),
        candidates=tuple(candidates),
        refutations=tuple(sorted({key for result in results for key in result.refutations})),
        exports=tuple(dict.fromkeys(export for result in results for export in result.exports)),
        site_facts=tuple(facts for result in results for facts in result.site_facts),
        class_files=tuple(sorted({file for result in results for file in result.class_files})),
    )


def is_unread_global(candidate: Candidate, confirmations: Container[Refutation]) -> bool:
    key = candidate.refuted_by
    return key is not None and key.kind == "unread" and key not in confirmations


def get_operation_loc(hazard: Hazard) -> Loc:
    return hazard.operation_loc or hazard.loc


def _rank_hazard(hazard: Hazard) -> tuple[object, ...]:
    kind = _KIND_PRIORITY.index(hazard.kind) if hazard.kind in _KIND_PRIORITY else 0
    invalidation = hazard.step("scope-end", "temporary-end")
    return (
        hazard.latent,
        hazard.kind == "escape"
        and invalidation is not None
        and invalidation.function != hazard.scope,  # it is only forwarded
        kind,
        get_operation_loc(hazard).start,
        len(hazard.subject.name),
        len(hazard.steps),
        hazard.scope,
        repr(hazard.steps),
    )


def _select_best_hazard(hazards: list[Hazard]) -> Hazard:
    if all(it.latent or it.kind == "escape" for it in hazards):
        # The whole-program analysis shows that the escaping object is only destroyed, never used.
        hazards = [it for it in hazards if it.latent and it.scope == "main"] or hazards
    best, *others = sorted(hazards, key=_rank_hazard)
    if best.kind == "leak":
        # A helper that loses many statuses is one location, and each acquisition is a repeat.
        return _add_repeats(
            best, [*(get_operation_loc(it) for it in others if it.loc == best.loc), *(it.loc for it in others)]
        )
    later_use = next((other for other in others if other.kind == "use-after-end"), None)
    return _append_use(best, later_use) if best.kind == "escape" and later_use else best


def _append_use(escape: Hazard, later_use: Hazard) -> Hazard:
    """Extend the trace of `escape` with the use in `later_use`, and the calls that lead directly to it."""
    if not (use := later_use.step("use")):
        return escape
    description = escape.description
    if description and later_use.description:
        *earlier, last = later_use.description.steps
        calls = list(takewhile(lambda step: step.kind == "call", reversed(earlier)))
        description = replace(description, steps=(*description.steps, *reversed(calls), last))
    return replace(escape, steps=(*escape.steps, use), description=description)


def _add_repeats(hazard: Hazard, locs: Iterable[Loc]) -> Hazard:
    shown = hazard.loc.start, get_operation_loc(hazard).start
    repeats = {loc.start: loc for loc in (*hazard.repeats, *locs) if loc.start not in shown}
    return replace(hazard, repeats=tuple(repeats.values()))


def _select_hazards(candidates: list[Candidate]) -> Iterator[Hazard]:
    """`candidates` share a key. Callers that misuse one helper have distinct bugs, unless `root_cause` is equal."""
    chains = {candidate.call_sites for candidate in candidates}
    by_caller: dict[object, list[Hazard]] = {}
    for candidate in candidates:
        # If an inner function has the bug by itself, its callers add none.
        suffixes = (candidate.call_sites[start:] for start in range(len(candidate.call_sites), -1, -1))
        by_caller.setdefault(next(suffix for suffix in suffixes if suffix in chains), []).append(candidate.hazard)
    by_cause: dict[object, list[Hazard]] = {}
    for chain, hazards in by_caller.items():
        best = _select_best_hazard(hazards)
        by_cause.setdefault(best.root_cause or chain, []).append(best)
    for hazards in by_cause.values():
        best, *others = sorted(hazards, key=_rank_hazard)
        yield _add_repeats(best, (other.loc for other in others))


def combine_results(results: Iterable[AnalysisResult]) -> Ownership:
    results = list(results)
    refutations = {refutation for result in results for refutation in result.refutations}
    # A caller that drops a returned tensor has the finding for its buffer, instead of the helper that returns it.
    leaks_in_callers = {
        it.hazard.operation_loc for result in results for it in result.candidates if it.hazard.kind == "leak"
    }
    hazards_by_key: dict[str, list[Candidate]] = {}
    scopes: dict[tuple[object, ...], Scope] = {}
    for result in results:
        for candidate in result.candidates:
            refuted_by = candidate.refuted_by
            is_superseded = refuted_by and refuted_by.kind == "borrower" and candidate.hazard.loc in leaks_in_callers
            if not (is_superseded or is_refuted(refuted_by, refutations)):
                hazards_by_key.setdefault(candidate.key, []).append(candidate)
        for scope in result.scopes:
            known = scopes.setdefault(key := (scope.loc.start, scope.kind, scope.name), scope)
            if known is not scope:
                scopes[key] = _merge_scopes(known, scope)
    hazards: dict[object, Hazard] = {}
    for hazard in sorted(
        (hazard for bug in hazards_by_key.values() for hazard in _select_hazards(bug)), key=_rank_hazard
    ):
        hazard_key = _get_deduplication_key(hazard)
        hazards[hazard_key] = _add_repeats(hazards.get(hazard_key, hazard), [hazard.loc])
    ordered = sorted(hazards.values(), key=lambda hazard: hazard.loc.start)
    return Ownership(tuple(scopes[key] for key in sorted(scopes)), tuple(ordered))


def _get_deduplication_key(hazard: Hazard) -> object:
    """Borrows of one named object in two branches have the same message at the join point, and one fix."""
    holder = hazard.holder and hazard.holder.name
    loc = get_operation_loc(hazard) if hazard.kind in _KIND_PRIORITY and not hazard.order else hazard.loc
    return loc.start, hazard.kind, hazard.subject, holder, None if hazard.subject.name else hazard.steps


def _merge_scopes(left: Scope, right: Scope) -> Scope:
    """Merge two scopes of one function under different configurations or template arguments."""
    edges, gaps = dict.fromkeys(left.edges + right.edges), dict.fromkeys(left.gaps + right.gaps)
    return replace(left, edges=tuple(edges), gaps=tuple(gaps))
