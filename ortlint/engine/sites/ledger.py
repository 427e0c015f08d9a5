"""Compares the sites in the text of the target files with what the analysis executed."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from ortlint.analysis.site_facts import SiteFacts
from ortlint.engine.plan import Planner
from ortlint.engine.sites.status import FileEvidence
from ortlint.findings import SiteCounts
from ortlint.ir.location import Loc
from ortlint.ir.unit import Gap
from ortlint.ownership import Hazard, Ownership
from ortlint.project.compile_options import parse_compile_options
from ortlint.project.project import Project
from ortlint.source.conditions import Macros, evaluate_expression, parse_expression

LOSS_REASON_PREFIX = "tracking of "
"""Starts the reason of a gap that is located where a borrow is lost, and not at its site."""


class SiteCoverage(NamedTuple):
    """`failures` has the reason for each path, among the given ones and new ones, whose sites are all unanalysed."""

    counts: SiteCounts
    gaps: set[Gap]
    failures: dict[str, str]
    masked_gaps: set[Gap]


def compute_site_coverage(
    project: Project, planner: Planner, ownership: Ownership, failures: Mapping[str, str]
) -> SiteCoverage:
    """Account for the sites of the target files. The status of a site depends only on its own file's analysis."""
    index, failures = planner.sites, dict(failures)
    reported = set(_list_hazard_locations(ownership.hazards))
    macros = _get_user_macros(project)
    gaps: set[Gap] = set()
    masked_gaps: set[Gap] = set()
    first_gaps: dict[str, Gap] = {}
    explained: set[Loc] = set()
    total = checked = 0
    for path in sorted(filter(lambda it: _may_have_sites(project, planner, it), project.target_files)):
        name = project.get_name(path)
        sites = [site for site in index.find_sites(path) if not any(it.is_disabled_by(macros) for it in site.branches)]
        total += len(sites)
        if sites and (skip_reason := project.files.scan_file(path).skip_reason):
            failures.setdefault(path, skip_reason)
        if not sites or path in failures:
            continue
        evidence = _collect_evidence(project, planner, path, reported)
        explained.update(loss.cause.loc for loss in evidence.losses if loss.site.file == name)
        for site in sites:
            if reason := evidence.find_unchecked_reason(site):
                gap = Gap(Loc(name, site.line, site.column, site.line, site.end_column), f"`{site.name}`: {reason}")
                if not evidence.is_reported(site):
                    gaps.add(gap)
                    first_gaps.setdefault(path, gap)
                    continue
                masked_gaps.add(gap)
            checked += 1
    targets = set(map(project.get_name, project.target_files))
    if (
        not checked
        and not any(scope.loc.file in targets and not scope.gaps for scope in ownership.scopes)
        and not any(_has_executed_call(planner, path) for path in first_gaps)
    ):
        for path, gap in first_gaps.items():
            failures[path] = f"none of its ONNX Runtime code was analysed: line {gap.loc.line}: {gap.reason}"
    # A caller can lose the borrow of a site in another file, or in a macro.
    losses = (loss for result in planner.results.values() for facts in result.site_facts for loss in facts.losses)
    for loss in sorted(losses, key=lambda loss: loss.site in reported):
        if loss.cause.loc.file in targets and loss.cause.loc not in explained:
            explained.add(loss.cause.loc)
            gap = replace(loss.cause, reason=f"{LOSS_REASON_PREFIX}`{loss.name}` stops here: {loss.cause.reason}")
            (masked_gaps if loss.site in reported else gaps).add(gap)
    return SiteCoverage(SiteCounts(total, checked), gaps, failures, masked_gaps)


def _get_user_macros(project: Project) -> Macros:
    """Return the macros that the user's `-D` and `-U` fix. Code that they disable has no sites."""
    return {
        name: None if argument is None else evaluate_expression(parse_expression(argument.partition("=")[2] or "1"), {})
        for name, argument in parse_compile_options(project.flags).macros.items()
    }


def _may_have_sites(project: Project, planner: Planner, path: str) -> bool:
    """Return True if `path` or a header that it includes names ORT, whether or not the planner selected it."""
    files = project.files
    if path in planner.results or files.may_mention_ort(path):
        return True
    if not files.get_include_names(path):
        return False
    return files.scan_file(path).skip_reason != "" or any(map(files.may_mention_ort, project.graph.get_closure(path)))


def _get_facts(planner: Planner, path: str) -> tuple[SiteFacts, ...]:
    return planner.results[path].site_facts if path in planner.results else ()


def _has_executed_call(planner: Planner, path: str) -> bool:
    return any(call.status == "executed" for facts in _get_facts(planner, path) for call in facts.calls)


def _collect_evidence(project: Project, planner: Planner, path: str, reported: set[Loc]) -> FileEvidence:
    name, jobs = project.get_name(path), planner.defining_jobs.get(path, [])
    entries = [entry for job in jobs if (entry := planner.units[job])]
    problems = (gap for entry in entries for gap in (*entry.links.gaps, *entry.diagnostics.problems))
    return FileEvidence(
        _get_facts(planner, path),
        [gap for gap in problems if gap.loc.file == name],
        [spelling for entry in entries for spelling in entry.diagnostics.missing],
        reported,
        from_build=any(job.from_build for job in jobs),
        is_parsed=bool(entries),
    )


def _list_hazard_locations(hazards: Iterable[Hazard]) -> list[Loc]:
    return [loc for it in hazards for loc in (it.loc, *it.repeats, *(step.loc for step in it.steps)) if loc]
