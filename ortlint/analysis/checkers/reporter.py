"""Collects the output of the checkers for one entry point."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from ortlint.analysis.checkers import suppressions
from ortlint.analysis.checkers.descriptions import HazardDescriber
from ortlint.analysis.domain.values import Invalidation, Leak
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.execution.events import Checker
from ortlint.analysis.program.source_names import SourceNames
from ortlint.analysis.refutation import Refutation
from ortlint.analysis.results import Candidate, get_operation_loc
from ortlint.ir.location import Loc
from ortlint.ownership import Hazard


@dataclass(slots=True)
class Reporter:
    """`refutations` and `confirmations` hold keys from `refutations.py`."""

    candidates: dict[tuple[str, str, str], Candidate] = field(default_factory=dict)
    refutations: set[Refutation] = field(default_factory=set)
    confirmations: set[Refutation] = field(default_factory=set)
    needs_callers: bool = False  # only a caller shows whether the state that the entry point leaves is a hazard
    _name_cache: dict[int, SourceNames] = field(default_factory=dict)  # by the `id` of the function

    def record_candidate(
        self,
        context: AnalysisContext,
        key: object,
        hazard: Hazard,
        refuted_by: Refutation | None = None,
        call_sites: Sequence[Loc] = (),
        cause: Invalidation | Leak | None = None,
    ) -> None:
        """`cause` is what made a pointer dangle, or the leak."""
        if not suppressions.is_hypothetical_destruction(context, hazard):
            candidate = Candidate(str(key), hazard, refuted_by, tuple(loc.start for loc in call_sites))
            variant = f"{hazard.loc.start} {get_operation_loc(hazard).start} {candidate.call_sites} {refuted_by}"
            if (candidate_key := (candidate.key, hazard.kind, variant)) not in self.candidates:
                description = HazardDescriber(context, hazard, self._name_cache).describe_hazard(cause)
                self.candidates[candidate_key] = replace(candidate, hazard=replace(hazard, description=description))


class ReportingChecker(Checker):
    def __init__(self, reporter: Reporter) -> None:
        self.reporter = reporter
