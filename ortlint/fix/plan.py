"""Chooses the fixes to apply."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from ortlint.findings import Finding, Report
from ortlint.fix.edits import apply_edits, collect_asserted_edits, collect_edits, overlay_sources
from ortlint.fix.files import OriginalFile, read_original, write_files
from ortlint.fix.patch import format_patch
from ortlint.fix.validation import (
    FindCompileErrors,
    FixValidation,
    Recheck,
    Regression,
    get_finding_key,
    has_automatic_fix,
    validate_fixes,
)
from ortlint.report.workspace import Workspace
from ortlint.source.decoding import Source

type _FixKey = tuple[object, ...]

MAX_BISECTION_STEPS = 8
"""Enough to isolate one of 256 fixes. After that, all the suspects of a regression are rejected."""

MAX_FAILED_ANALYSES = 10
"""Planning stops after this many analyses of texts that failed validation. The remaining fixes are not applied."""


class _BatchResult(NamedTuple):
    """`suspects` were deferred by the last bisection step, so they are the likely cause of its regression."""

    validation: FixValidation | None
    invalid: list[Finding]
    suspects: list[Finding]


@dataclass(frozen=True)
class FixPlan:
    """`fixed` comes from the first report; `remaining` is the report on the fixed `texts`, without rejected fixes."""

    fixed: tuple[Finding, ...]
    remaining: Report
    texts: dict[OriginalFile, str]

    def format_diff(self) -> bytes:
        """Return a patch with paths relative to the repository root, as `git apply` expects."""
        workspace = Workspace(self.remaining.root)
        return b"".join(
            format_patch(
                workspace.get_repository_path(str(original.path)), original.content, original.encode_text(text)
            )
            for original, text in self.texts.items()
        )

    def write_files(self) -> None:
        write_files(self.texts)


def plan_fixes(
    report: Report,
    recheck: Recheck,
    find_new_compile_errors: FindCompileErrors,
    read_file: Callable[[Path], OriginalFile | None] = read_original,
) -> FixPlan:
    """Writes nothing. Only files inside the project's root are edited."""
    planner = _Planner(report, recheck, find_new_compile_errors, read_file)
    planner.accept_valid_fixes()
    remaining = tuple(replace(it, fix=None) if has_automatic_fix(it) else it for it in planner.report.findings)
    edited = {found: text for path, text in sorted(planner.texts.items()) if (found := planner.read_file(Path(path)))}
    return FixPlan(_find_fixed_findings(report, planner.report), replace(planner.report, findings=remaining), edited)


class _Planner:
    """Accepts fixes in batches. `texts` have the accepted fixes, by absolute path, and `report` is about them."""

    def __init__(
        self,
        report: Report,
        recheck: Recheck,
        find_new_compile_errors: FindCompileErrors,
        read_file: Callable[[Path], OriginalFile | None],
    ) -> None:
        self.report, self.read_file = report, cache(read_file)
        self.texts: dict[str, str] = {}
        self._bisection_step_count = self._failed_analysis_count = 0
        self._get_source = overlay_sources(self._get_original_source, report.root, self.texts)
        self._find_new_compile_errors = find_new_compile_errors
        # Dropping a finding whose fix another shares leaves the texts unchanged.
        self._recheck = lru_cache(maxsize=2)(lambda items: recheck(dict(items)))

    def accept_valid_fixes(self) -> None:
        rejected: dict[_FixKey, int] = {}  # the value is `batch_count` at the time
        batch_count, suspect_keys = 0, set[_FixKey]()
        # Each iteration reduces the number of findings or rejects a fix, so the loop terminates.
        while self._failed_analysis_count < MAX_FAILED_ANALYSES:
            # A fix may depend on a later one, so a rejected fix is retried once no other is left.
            if not (candidates := self._list_candidates(rejected, 0) or self._list_candidates(rejected, batch_count)):
                return
            suspects = [finding for finding in candidates if self._get_fix_key(finding) in suspect_keys]
            validation, invalid, suspects = self._find_valid_batch(suspects or candidates)
            invalid_keys, suspect_keys = list(map(self._get_fix_key, invalid)), set(map(self._get_fix_key, suspects))
            if validation:
                self.texts.update(validation.texts)
                self.report, batch_count = validation.report, batch_count + 1
            rejected.update(dict.fromkeys(invalid_keys, batch_count))

    def _list_candidates(self, rejected: Mapping[_FixKey, int], min_batch_count: int) -> list[Finding]:
        """Return each finding with its first fix, or fallback, that was not rejected at `min_batch_count` or later."""
        candidates = []
        for finding in self.report.findings:
            while finding.fix and rejected.get(self._get_fix_key(finding), -1) >= min_batch_count:
                finding = replace(finding, fix=finding.fix.fallback)
            if has_automatic_fix(finding):
                candidates.append(finding)
        return candidates

    def _find_valid_batch(self, candidates: Sequence[Finding]) -> _BatchResult:
        """Return the validation of a subset of `candidates`, if any, and the findings whose fixes are rejected.

        The others are deferred to a later batch. After a failed validation, the only suspect of a regression is
        rejected, and half of several suspects are deferred. So all regressions are bisected at once, if at all.
        """
        inapplicable = [finding for finding in candidates if not self._can_apply([finding])]
        batch = self._select_compatible([finding for finding in candidates if finding not in inapplicable])
        blamed: list[Regression] = []
        validation, deferred = None, list[Finding]()
        while batch and self._failed_analysis_count < MAX_FAILED_ANALYSES:
            if isinstance(result := self._validate_batch(batch), FixValidation):
                validation = result
                break
            # A regression that persists without its suspect has another cause.
            persistent = {regression.key for regression in result}
            newly_blamed, deferred = self._bisect_regressions(result)
            blamed = [*(regression for regression in blamed if regression.key not in persistent), *newly_blamed]
            dropped = {*deferred, *_list_suspects(blamed)}
            batch = [finding for finding in batch if finding not in dropped]
        invalid = [*inapplicable, *_list_suspects(blamed)]
        return _BatchResult(validation, invalid, [] if invalid else deferred)

    def _validate_batch(self, batch: Sequence[Finding]) -> FixValidation | list[Regression]:
        analysis_count = self._recheck.cache_info().misses
        result = validate_fixes(
            batch,
            self.report,
            self._get_source,
            lambda edited: self._recheck(frozenset({**self.texts, **edited}.items())),
            lambda edited, accepted: self._find_new_compile_errors(edited, {**self.texts, **accepted}),
            allows_follow_ups=True,
        )
        if not isinstance(result, FixValidation):
            self._failed_analysis_count += self._recheck.cache_info().misses - analysis_count
        return result

    def _bisect_regressions(self, regressions: Sequence[Regression]) -> tuple[list[Regression], list[Finding]]:
        """Return the regressions whose suspects are rejected, and the deferred half of the suspects of the others."""
        blamed, deferred = list[Regression](), list[Finding]()
        grouped = [(regression, _group_by_fix(regression.suspects)) for regression in regressions]
        sole_suspects = {finding for _, groups in grouped if len(groups) == 1 for finding in groups[0]}
        for regression, groups in grouped:
            if len(groups) > 1 and not sole_suspects.isdisjoint(regression.suspects):
                continue  # the fix that another regression rejects may be the cause
            if len(groups) == 1 or self._bisection_step_count == MAX_BISECTION_STEPS:
                blamed.append(regression)
            else:
                deferred += (finding for group in groups[len(groups) // 2 :] for finding in group)
        self._bisection_step_count += bool(deferred)
        return blamed, deferred

    def _select_compatible(self, findings: Sequence[Finding]) -> list[Finding]:
        """Return `findings` without those whose fix overlaps an earlier one."""
        if self._can_apply(findings):
            return list(findings)
        selected: list[Finding] = []
        for finding in findings:
            if self._can_apply([*selected, finding]):
                selected.append(finding)
        return selected

    def _can_apply(self, findings: Sequence[Finding]) -> bool:
        return apply_edits(collect_asserted_edits(findings), self.report.root, self._get_source) is not None

    def _get_original_source(self, file: str) -> Source | None:
        path = Path(self.report.root, file)
        found = self.read_file(path) if path.is_relative_to(self.report.root) else None
        return Source(found.text) if found else None

    def _get_fix_key(self, finding: Finding) -> _FixKey:
        """Identify a fix by text, since each accepted batch shifts its lines."""
        source = self._get_source(finding.loc.file)
        line = source.lines[finding.loc.line - 1 : finding.loc.line] if source else ()
        return *get_finding_key(finding), *line, *(edit.text for edit in collect_edits([finding]))


def _list_suspects(regressions: Sequence[Regression]) -> list[Finding]:
    return [finding for regression in regressions for finding in regression.suspects]


def _group_by_fix(findings: Sequence[Finding]) -> list[list[Finding]]:
    groups = defaultdict(list)
    for finding in findings:
        groups[finding.fix].append(finding)
    return list(groups.values())


def _find_fixed_findings(before: Report, after: Report) -> tuple[Finding, ...]:
    """The scope is ignored, since an edit elsewhere can change it."""
    remaining_counts = Counter((it.code, it.loc.file, it.message) for it in after.findings)
    unfixed = set()
    for finding in sorted(before.findings, key=has_automatic_fix):
        if remaining_counts[key := (finding.code, finding.loc.file, finding.message)]:
            remaining_counts[key] -= 1
            unfixed.add(finding)
    return tuple(finding for finding in before.findings if finding not in unfixed)
