"""Validates fixes by applying them in memory and re-analysing the result."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from operator import or_
from typing import NamedTuple

from msgspec.structs import replace

from ortlint.findings import Finding, Report
from ortlint.fix.attribution import EditIndex
from ortlint.fix.edits import GetSource, apply_edits, collect_asserted_edits, collect_edits, overlay_sources
from ortlint.ir.diagnostic import CompileDiagnostic
from ortlint.ir.location import Loc

type Recheck = Callable[[Mapping[str, str]], Report]
"""Re-analyses the project with the given texts as overlays, keyed by absolute path."""

type FindCompileErrors = Callable[[Mapping[str, str], Mapping[str, str]], Sequence[CompileDiagnostic]]
"""Takes the edited texts and the texts of the fixes accepted so far, both by absolute path. Returns the new errors."""

type DiagnosticKey = tuple[str, ...]

MAX_FOLLOW_UP_COUNT = 4
"""The rounds in which one validation applies the fixes of the findings that the previous round revealed."""

_LIMIT = "limit"


class FixValidation(NamedTuple):
    """`texts` are the files that the fixes changed, by absolute path."""

    texts: dict[str, str]
    report: Report


class Regression(NamedTuple):
    """A diagnostic that invalidates a set of fixes. `suspects` are the findings whose fixes most likely cause it."""

    key: DiagnosticKey
    suspects: Sequence[Finding]


class _Stage(NamedTuple):
    """`texts` have the edits of some fixes. `asserted_texts` also have their assertions."""

    texts: dict[str, str]
    asserted_texts: dict[str, str]


def validate_fixes(
    findings: Sequence[Finding],
    report: Report,
    get_source: GetSource,
    recheck: Recheck,
    find_new_compile_errors: FindCompileErrors,
    *,
    allows_follow_ups: bool = False,
) -> FixValidation | list[Regression]:
    """Return the result if the fixes apply, remove their `findings`, and add no finding, gap, failure or compile error.

    Otherwise return at least one regression. `get_source` gives the texts that `report` is about.
    One bug may mask another. `allows_follow_ups` also applies the fixes of the findings that appear or survive.
    """
    first = _apply_fixes(findings, report.root, get_source)
    if first is None:
        return [Regression(("overlap",), findings)]
    allowed = _count_diagnostics(report) - Counter(map(get_finding_key, findings))
    stages, texts, regressions = [first], first.texts, list[Regression]()
    previous_traces: list[object] = []
    while True:
        after, get_new_source = recheck(texts), overlay_sources(get_source, report.root, texts)
        comparable = _restore_scopes(after, get_new_source, report, get_source)
        if not (excess := _count_diagnostics(comparable) - allowed):
            break
        regressions = regressions or list(_iter_regressions(findings, report, comparable, excess))
        revealed = [finding for finding in comparable.findings if get_finding_key(finding) in excess]
        if unfixable_keys := _find_unfixable_keys(excess, revealed):
            # The other regressions are not returned, since a follow-up may remove them once these are gone.
            return [it for it in regressions if it.key in unfixable_keys] or regressions
        # A finding can return with another trace, as when one call leaks several buffers, or with fewer sites.
        traces: list[object] = [(it.message, len(it.sites), [note.message for note in it.trace]) for it in revealed]
        may_continue = allows_follow_ups and len(stages) <= MAX_FOLLOW_UP_COUNT and traces != previous_traces
        if not may_continue or (follow_up := _apply_fixes(revealed, report.root, get_new_source)) is None:
            return [it for it in regressions if it.key in excess] or regressions
        stages.append(follow_up)
        texts, previous_traces = texts | follow_up.texts, traces
    if errors := find_new_compile_errors(first.asserted_texts, {}):
        index = EditIndex(findings, collect_asserted_edits(findings), report.root)
        return [Regression((error.path, error.message), index.find_suspects(error.lines)) for error in errors]
    accepted_texts = accumulate((stage.texts for stage in stages), or_)
    for stage, accepted in zip(stages[1:], accepted_texts, strict=False):
        if find_new_compile_errors(stage.asserted_texts, accepted):
            return regressions
    return FixValidation(texts, after)


def _find_unfixable_keys(keys: Iterable[DiagnosticKey], findings: Sequence[Finding]) -> set[DiagnosticKey]:
    """Return the `keys` that belong to none of `findings`, or to one that has no automatic fix."""
    without_fix = {get_finding_key(finding) for finding in findings if not has_automatic_fix(finding)}
    return (set(keys) - set(map(get_finding_key, findings))) | without_fix


def has_automatic_fix(finding: Finding) -> bool:
    return finding.fix is not None and not finding.fix.decision


def _apply_fixes(findings: Sequence[Finding], root: str, get_source: GetSource) -> _Stage | None:
    texts = apply_edits(collect_edits(findings), root, get_source)
    asserted_texts = apply_edits(collect_asserted_edits(findings), root, get_source)
    return None if texts is None or asserted_texts is None else _Stage(texts, asserted_texts)


def _restore_scopes(after: Report, get_new_source: GetSource, before: Report, get_old_source: GetSource) -> Report:
    """Give each finding of `after` the scope that it has in `before`, if its rule, message and line are unchanged.

    The scope is the entry point that first showed the bug, which an edit elsewhere can change.
    """

    def identify_finding(finding: Finding, get_source: GetSource) -> tuple[object, ...]:
        source, line = get_source(finding.loc.file), finding.loc.line
        return finding.code, finding.loc.file, finding.message, *(source.lines[line - 1 : line] if source else [line])

    old_keys = set(map(get_finding_key, before.findings))
    scopes = {identify_finding(finding, get_old_source): finding.scope for finding in before.findings}
    findings = (
        it
        if get_finding_key(it) in old_keys
        else replace(it, scope=scopes.get(identify_finding(it, get_new_source), it.scope))
        for it in after.findings
    )
    return replace(after, findings=tuple(findings))


def _count_diagnostics(report: Report) -> Counter[DiagnosticKey]:
    """A caller that exceeds a limit of the analysis counts once: where and how often it does so is arbitrary."""
    counts = Counter(diagnostic.key for diagnostic in _iter_diagnostics(report))
    return Counter({key: 1 if key[0] == _LIMIT else count for key, count in counts.items()})


def _iter_regressions(
    findings: Sequence[Finding], before: Report, after: Report, excess: Counter[DiagnosticKey]
) -> Iterator[Regression]:
    """Attribute the `excess` diagnostics of `after` to the fixes of `findings`."""
    index = EditIndex(findings, collect_edits(findings), before.root)
    diagnostics, old_diagnostics = list(_iter_diagnostics(after)), list(_iter_diagnostics(before))
    fixed = {(get_finding_key(finding), finding.loc) for finding in findings}
    for key in excess:
        candidates = [it for it in diagnostics if it.key == key]
        unmatched_lines = Counter(
            index.get_new_line(*it.lines[0]) for it in old_diagnostics if it.key == key and (key, it.loc) not in fixed
        )
        new = []
        for candidate in candidates:
            unmatched_lines[line := index.resolve_line(*candidate.lines[0])] -= 1
            if unmatched_lines[line] < 0:
                new.append(candidate)
        survivors = [finding for finding in findings if get_finding_key(finding) == key]
        if len(new) == excess[key]:
            yield from (Regression(key, index.find_suspects(it.lines, it.scope, survivors)) for it in new)
        else:  # an old diagnostic has moved or is gone, so any of `new` may be a regression
            suspects = {finding for it in new for finding in index.find_suspects(it.lines, it.scope, survivors)}
            yield Regression(key, [finding for finding in findings if finding in suspects])


class _Diagnostic(NamedTuple):
    """`lines` are the file and line of the diagnostic, and then of each step that leads to it."""

    key: DiagnosticKey
    lines: Sequence[tuple[str, int]]
    scope: str = ""
    loc: Loc | None = None


def _iter_diagnostics(report: Report) -> Iterator[_Diagnostic]:
    for finding in report.findings:
        locs = finding.loc, *(note.loc for note in (*finding.trace, *finding.notes))
        yield _Diagnostic(get_finding_key(finding), [(loc.file, loc.line) for loc in locs], finding.scope, finding.loc)
    for gap in (*report.gaps, *report.masked_gaps):
        # An edit changes line numbers, and the site or file in which a bound of the analysis is reached.
        cause = re.sub(r"\d+", "", gap.reason.rpartition(": ")[2])
        key = (_LIMIT, gap.oversized_function) if gap.oversized_function else ("unchecked", cause)
        yield _Diagnostic(key, [(gap.loc.file, gap.loc.line)])
    for scope in report.scopes:
        for gap in scope.gaps:
            yield _Diagnostic((gap.loc.file, gap.reason), [(gap.loc.file, gap.loc.line)], scope.name)
    for failure in report.failures:
        yield _Diagnostic((failure.file,), [(failure.file, 0)])


def get_finding_key(finding: Finding) -> DiagnosticKey:
    """Return a key for `finding` that does not change when an edit moves it."""
    return finding.code, finding.loc.file, finding.scope, finding.message
