"""Baselines: recorded findings that do not fail a check."""

import json
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from ortlint.errors import OrtlintError
from ortlint.findings import Finding, Report
from ortlint.ir.location import Loc
from ortlint.report.coverage import Coverage
from ortlint.report.identity import compute_identity
from ortlint.report.merge import get_sites, merge_findings
from ortlint.report.workspace import Workspace

_VERSION = 1


class BaselineEntry(msgspec.Struct, frozen=True, order=True, forbid_unknown_fields=True):
    """One finding. `id` is the result of `compute_identity`; `scope` is only for human readers."""

    file: str
    rule: str
    scope: str
    id: str


class _Header(msgspec.Struct):
    version: int


class _Document(_Header, forbid_unknown_fields=True):
    findings: list[BaselineEntry]


class BaselineComparison(NamedTuple):
    """`stale` entries were covered by the run and not found. `unvisited` entries were not covered by the run."""

    new: tuple[Finding, ...]
    stale: list[BaselineEntry]
    unvisited: list[BaselineEntry]


def build_entries(report: Report, workspace: Workspace) -> list[BaselineEntry]:
    """One for each site of a finding, since a run on fewer files sees only some of the sites."""
    return [_make_entry(site, workspace) for finding in report.findings for site in get_sites(finding)]


def _make_entry(site: Finding, workspace: Workspace) -> BaselineEntry:
    return BaselineEntry(site.loc.file, site.rule, site.scope, compute_identity(site, workspace))


def compare_with_baseline(
    baseline_entries: Iterable[BaselineEntry], report: Report, workspace: Workspace, *, whole_project: bool = False
) -> BaselineComparison:
    """Each entry accounts for one site: in its own file or else, if it has gone from there, in any other.

    `whole` says that the run covered the whole project, and so would have met a renamed file.
    """
    coverage = Coverage(report, workspace, is_whole_project=whole_project)
    codes = {rule.name: rule.code for rule in report.rules} | {each.rule: each.code for each in report.findings}

    def is_analysed(entry: BaselineEntry) -> bool:
        return (
            entry.rule in codes
            and entry.file in coverage.analysed_files
            and not coverage.is_statement_skipped(entry.file, codes[entry.rule], entry.scope, entry.id)
        )

    def is_covered(entry: BaselineEntry) -> bool:
        return is_analysed(entry) or (entry.rule in codes and coverage.is_complete and coverage.is_deleted(entry.file))

    def may_have_moved(entry: BaselineEntry) -> bool:
        return is_analysed(entry) or coverage.is_deleted(entry.file)

    def make_entry_pairs(sites: Iterable[Finding], at_operation: bool) -> Iterator[tuple[Finding, BaselineEntry]]:
        for site in sites:
            loc = site.operation_loc if at_operation and site.operation_loc else site.loc
            yield site, _make_entry(replace(site, loc=loc), workspace)

    new, remaining = [site for finding in report.findings for site in get_sites(finding)], list(baseline_entries)
    # Release 0.1.0 recorded a finding at its `operation_loc`.
    for at_operation in (False, True):
        unmatched, remaining = _match_entries(
            make_entry_pairs(new, at_operation), remaining, key=lambda entry: (entry.file, entry.id)
        )
        unmatched, remaining = _match_entries(
            unmatched, remaining, key=lambda entry: entry.id, is_eligible=may_have_moved
        )
        new = [site for site, _ in unmatched]
    # `scope` is the entry point that exposed a bug, which may be any caller and varies with the analysis.
    scope_names = {scope.name for scope in report.scopes}
    for site in list(new):
        for loc in filter(None, (site.loc, site.operation_loc)):
            moved = (entry for entry in remaining if entry.file == loc.file and entry.scope in scope_names)
            matches = (it for it in moved if it == _make_entry(replace(site, loc=loc, scope=it.scope), workspace))
            if (match := next(matches, None)) and _is_unique_statement(loc, workspace):
                new.remove(site)
                remaining.remove(match)
                break
    return BaselineComparison(
        new=merge_findings(new),
        stale=[entry for entry in remaining if is_covered(entry)],
        unvisited=[entry for entry in remaining if not is_covered(entry)],
    )


def _is_unique_statement(loc: Loc, workspace: Workspace) -> bool:
    spellings = workspace.get_statement(loc)
    statements = workspace.get_tokens(loc.file).iter_statements()
    return sum([token.text.decode() for token in tokens] == spellings for tokens in statements) == 1


def _match_entries(
    found: Iterable[tuple[Finding, BaselineEntry]],
    baseline_entries: Iterable[BaselineEntry],
    key: Callable[[BaselineEntry], object],
    is_eligible: Callable[[BaselineEntry], bool] = lambda _: True,
) -> tuple[list[tuple[Finding, BaselineEntry]], list[BaselineEntry]]:
    """Match `found` and `baseline_entries` one to one by `key`, and return the unmatched items of each."""
    entries_by_key: dict[object, list[BaselineEntry]] = defaultdict(list)
    for entry in baseline_entries:
        entries_by_key[key(entry) if is_eligible(entry) else None].append(entry)
    unmatched = []
    for finding, entry in found:
        if entries_by_key[key(entry)]:
            entries_by_key[key(entry)].pop()
        else:
            unmatched.append((finding, entry))
    return unmatched, [entry for remaining in entries_by_key.values() for entry in remaining]


def load_baseline(path: Path) -> list[BaselineEntry]:
    try:
        document = json.loads(path.read_bytes())
        if (version := msgspec.convert(document, _Header).version) != _VERSION:
            raise OrtlintError(f"the baseline {path} has version {version}, and this ortlint reads version {_VERSION}")
        return msgspec.convert(document, _Document).findings
    except FileNotFoundError:
        raise OrtlintError(f"the baseline {path} does not exist; create it with --update-baseline") from None
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise OrtlintError(f"{path} is not an ortlint baseline: {error}") from None


def save_baseline(path: Path, entries: Iterable[BaselineEntry]) -> None:
    """Write `entries` to `path` atomically, sorted and one per line to reduce merge conflicts."""
    rows = ",".join(f"\n    {json.dumps(msgspec.structs.asdict(entry))}" for entry in sorted(entries))
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = target.with_name(f"{target.name}.{os.getpid()}.tmp")
    try:
        temporary_path.write_bytes(f'{{\n  "version": {_VERSION},\n  "findings": [{rows}\n  ]\n}}\n'.encode())
        temporary_path.replace(target)
    finally:
        temporary_path.unlink(missing_ok=True)
