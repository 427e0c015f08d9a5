"""Parse and analyze the files that a check requires, and keep the results that involve the target files."""

import re
from collections.abc import Iterable, Iterator

from ortlint.analysis.refutation import is_refuted
from ortlint.analysis.results import Candidate, combine_results
from ortlint.cache import DiskCache
from ortlint.engine.clients import ClientSelector
from ortlint.engine.plan import Planner
from ortlint.engine.progress import ProgressTracker
from ortlint.engine.run_cache import RunResult
from ortlint.engine.sites.ledger import compute_site_coverage
from ortlint.findings import Failure
from ortlint.ir.unit import Gap
from ortlint.ownership import Hazard, Ownership
from ortlint.project.index.dependencies import Declaration
from ortlint.project.paths import is_source
from ortlint.project.project import Project


class AnalysisScheduler:
    """With `exhaustive`, every file is parsed and analysed. That is the reference for the selection of files."""

    def __init__(self, project: Project, disk_cache: DiskCache, tracker: ProgressTracker, exhaustive: bool) -> None:
        self._project, self._exhaustive = project, exhaustive
        self.planner = Planner(project, disk_cache, tracker, exhaustive)
        self.units = self.planner.units
        self._selector = ClientSelector(project, self.planner)
        self._target_names = set(map(project.get_name, project.target_files))

    def request_initial_parses(self) -> None:
        """Start parsing the target sources that name ORT, which are always required."""
        project = self._project
        for path in filter(project.dependencies.is_ort_file, sorted(filter(is_source, project.target_files))):
            self.units.request_jobs(project.get_jobs(path))

    def run(self) -> RunResult:
        project, selector = self._project, self._selector
        is_full = self._exhaustive or selector.is_full_plan_cheaper(project.target_files)
        if is_full or not selector.analyze_dependents(project.target_files, is_planned=False):
            selector.analyze_project(
                [path for path in project.project_files if self._exhaustive or project.dependencies.is_ort_file(path)]
            )
            if any(self._target_names.isdisjoint(_get_hazard_files(it.hazard)) for _, it in self._iter_candidates()):
                selector.analyze_dependents(project.target_files, is_planned=True)
        else:
            # Another file may give a better trace for the same bug. For a member order, a client may.
            hazards = [candidate.hazard for candidate in self._list_reportable_candidates()]
            selector.analyze_with_clients(self._find_trace_files(it for it in hazards if it.order))
            selector.analyze_files(self._find_trace_files(hazards))
        unconfirmed = [it.hazard for it in self._list_unrefuted_candidates() if it.refuted_by]
        selector.analyze_files(filter(project.dependencies.may_reach_ort, self._find_refuting_files(unconfirmed)))
        return self._build_result()

    def _list_unrefuted_candidates(self) -> list[Candidate]:
        refutations = {key for result in self.planner.results.values() for key in result.refutations}
        return [it for it in self._list_reportable_candidates() if not is_refuted(it.refuted_by, refutations)]

    def _find_trace_files(self, hazards: Iterable[Hazard]) -> list[str]:
        """Return the files, other than the targets, through which `hazards` pass."""
        project, names = self._project, set[str]().union(*map(_get_hazard_files, hazards))
        files = project.project_files.intersection(map(project.get_path, names)) - project.target_files
        return list(filter(project.dependencies.may_reach_ort, files))

    def _find_refuting_files(self, hazards: Iterable[Hazard]) -> set[str]:
        """Return the files that may release a member that `hazards` leak, or keep an Env alive that they destroy."""
        project, found = self._project, set[str]()
        for hazard in hazards:
            for path in project.project_files.intersection(map(project.get_path, _get_hazard_files(hazard))):
                if hazard.kind == "leak":
                    members = re.findall(r"\w+", hazard.holder.name if hazard.holder else "")
                    found.update(*(project.dependencies.find_users(Declaration(name, path)) for name in members))
                else:
                    names = project.files.get_symbol_index(path).uses
                    declarations = project.dependencies.list_declarations(path, names)
                    found.update(project.dependencies.iter_dependents(declarations, self.planner.results.__contains__))
        return found

    def _iter_candidates(self) -> Iterator[tuple[str, Candidate]]:
        return ((path, it) for path, result in self.planner.results.items() for it in result.candidates)

    def _list_reportable_candidates(self) -> list[Candidate]:
        """Return the candidates whose trace passes through a target file, or whose entry point depends on one."""
        return [
            candidate
            for path, candidate in self._iter_candidates()
            if not self._target_names.isdisjoint(_get_hazard_files(candidate.hazard))
            or self._selector.is_affected(path, candidate.hazard.scope)
        ]

    def _build_result(self) -> RunResult:
        project, results = self._project, self.planner.results
        ownership = combine_results(results[path] for path in sorted(results))
        reportable = {(it.hazard.scope, it.hazard.loc) for it in self._list_reportable_candidates()}
        distant = {it for it in ownership.hazards if self._target_names.isdisjoint(_get_hazard_files(it))}
        hazards = tuple(it for it in ownership.hazards if it not in distant or (it.scope, it.loc) in reportable)
        # A rule may need the graph of a class elsewhere.
        involved = self._target_names.union(*map(_get_hazard_files, hazards))
        scopes = tuple(scope for scope in ownership.scopes if scope.loc.file in involved)
        gaps = {gap for scope in scopes if scope.loc.file in self._target_names for gap in scope.gaps if gap.fatal}
        failures = {path: reason for path, reason in project.tree.unreadable.items() if not project.is_excluded(path)}
        failures |= self.planner.failures | self.units.failures
        is_cacheable = not failures
        # Inferring the flags that an invalid compilation database should have supplied could hide a bug.
        failures |= {
            path: error_message
            for path, error_message in project.commands.load_errors.items()
            if not project.is_excluded(path)
        }
        for path in project.target_files & self.planner.defining_jobs.keys():
            fatal = [[gap for gap in found if gap.fatal] for found in self._get_gaps_by_job(path)]
            if fatal and all(fatal):
                failures.setdefault(path, fatal[0][0].reason)
        coverage = compute_site_coverage(project, self.planner, ownership, failures)
        gaps, failures = gaps | coverage.gaps, coverage.failures
        return RunResult(
            Ownership(scopes, hazards),
            _sort_gaps(gaps),
            tuple(Failure(project.get_name(path), reason) for path, reason in sorted(failures.items())),
            is_cacheable,
            frozenset(hazard.scope for hazard in distant.intersection(hazards)),
            coverage.counts,
            _sort_gaps(coverage.masked_gaps),
        )

    def _get_gaps_by_job(self, path: str) -> list[list[Gap]]:
        name = self._project.get_name(path)
        entries = filter(None, (self.units[job] for job in self.planner.defining_jobs[path]))
        return [[gap for gap in entry.links.gaps if gap.loc.file == name] for entry in entries]


def _sort_gaps(gaps: set[Gap]) -> tuple[Gap, ...]:
    return tuple(sorted(gaps, key=lambda gap: (gap.loc.start, gap.reason, repr(gap))))


def _get_hazard_files(hazard: Hazard) -> set[str]:
    parties = (hazard.order.dependent, hazard.order.dependency) if hazard.order else ()
    locations = (hazard.loc, *(step.loc for step in hazard.steps), *(party.loc for party in parties))
    return {loc.file for loc in locations if loc}
