"""Filters out the findings that are in the baseline or already exist at the `--diff-base` revision."""

import os
from collections.abc import Mapping, Sequence
from typing import Protocol

from msgspec.structs import replace

from ortlint.report import baseline
from ortlint.report.merge import get_sites, merge_findings
from ortlint.report.text import format_count
from ortlint.report.workspace import Workspace
lazy from ortlint.findings import Report
lazy from ortlint.project.settings import Settings
lazy from ortlint.report.git import build_revision_overlays, find_merge_base

_DEFAULT_BASELINE = "ortlint-baseline.json"


class CheckFunction(Protocol):
    """The signature of `Checker.check`, which this layer may not import."""

    def __call__(self, paths: Sequence[str], *, overlays: Mapping[str, str]) -> Report: ...


class BaselineFilter:
    """Loads the baseline and resolves `revision` on construction, so that an error in either precedes the analysis."""

    def __init__(
        self, settings: Settings, paths: Sequence[str], *, use_baseline: bool, updating: bool, revision: str | None
    ) -> None:
        self._paths = paths
        self._whole_project = any(settings.root.is_relative_to(os.path.realpath(path)) for path in paths)
        self._baseline_path = settings.baseline or settings.root / _DEFAULT_BASELINE
        required = settings.baseline is not None and not updating
        self._baseline_entries = (
            baseline.load_baseline(self._baseline_path)
            if use_baseline and (required or self._baseline_path.exists())
            else []
        )
        self._revision = revision
        self._base_commit = None
        self._base_revision_entries: list[baseline.BaselineEntry] = []
        if revision is not None:
            self._base_commit = find_merge_base(settings.root, revision)

    def update_baseline(self, report: Report, workspace: Workspace) -> str:
        """Save the findings of `report` to the baseline, keeping the entries that `report` does not cover."""
        unvisited = baseline.compare_with_baseline(
            self._baseline_entries, report, workspace, whole_project=self._whole_project
        ).unvisited
        self._baseline_entries = [*unvisited, *baseline.build_entries(report, workspace)]
        baseline.save_baseline(self._baseline_path, self._baseline_entries)
        return (
            f"{workspace.get_shell_path(os.fspath(self._baseline_path))} now has "
            f"{format_count(len(self._baseline_entries), 'finding')}"
        )

    def analyze_base_revision(self, check: CheckFunction, report: Report, workspace: Workspace) -> None:
        """Analyze the base commit and record its findings.

        Filtering by changed lines is insufficient: a deleted line can cause a finding at a distant location.
        """
        if self._base_commit is not None and report.findings:
            checked_paths = [workspace.root / file for file in report.files]
            overlays = build_revision_overlays(workspace.repository, self._base_commit, checked_paths)
            removed_paths = [path for path in overlays if not os.path.exists(path)]  # includes renamed files
            base_report = check([*self._paths, *removed_paths], overlays=overlays)
            self._base_revision_entries = baseline.build_entries(base_report, Workspace(workspace.root, overlays))

    def filter_report(self, report: Report, workspace: Workspace) -> tuple[Report, list[str]]:
        """Return `report` with only its new findings, and status messages about the hidden and stale ones."""
        messages = []
        new_findings = report.findings
        if self._baseline_entries:
            new_findings, stale, _ = baseline.compare_with_baseline(
                self._baseline_entries, report, workspace, whole_project=self._whole_project
            )
            if hidden_count := len(report.findings) - len(new_findings):
                messages.append(f"The baseline hides {format_count(hidden_count, 'finding')}")
            if stale:
                messages.append(
                    f"--update-baseline would drop {format_count(len(stale), 'finding')} no longer reported"
                )
        if self._base_revision_entries:
            new_since_base = baseline.compare_with_baseline(self._base_revision_entries, report, workspace).new
            new_sites = {site for finding in new_since_base for site in get_sites(finding)}
            kept = merge_findings(site for finding in new_findings for site in get_sites(finding) if site in new_sites)
            if hidden_count := len(new_findings) - len(kept):
                messages.append(
                    f"--diff-base hides {format_count(hidden_count, 'finding')} from before {self._revision}"
                )
            new_findings = kept
        return replace(report, findings=new_findings), messages
