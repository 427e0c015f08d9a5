"""Formats the one-line summary of a report."""

from collections import Counter

from ortlint.findings import Failure, Report, SiteCounts
from ortlint.report.text import format_count


def list_unanalysed_files(report: Report) -> list[Failure]:
    """Return the files in `report` that failed or have a fatal gap, so that none of their ORT code was analysed."""
    reasons = {gap.loc.file: gap.reason for gap in report.gaps if gap.fatal}
    reasons.update((failure.file, failure.reason) for failure in report.failures)
    return [Failure(file, reason) for file, reason in sorted(reasons.items())]


def format_site_counts(sites: SiteCounts) -> str:
    return (
        f"{sites.checked} of {sites.total} {'borrow or handle' if sites.total == 1 else 'borrows and handles'} checked"
    )


def format_summary(report: Report) -> str:
    severities = Counter(finding.severity for finding in report.findings)
    found = " and ".join(format_count(number, severity) for severity, number in sorted(severities.items()))
    failed = {failure.file for failure in list_unanalysed_files(report)}
    details = [format_site_counts(report.sites)] if report.sites.total else []
    if gap_count := sum(not gap.fatal for gap in report.gaps):
        is_rest = gap_count == report.sites.total - report.sites.checked
        details.append(f"--show-gaps lists {f'the other {gap_count}' if is_rest else format_count(gap_count, 'gap')}")
    if failed:
        details.append(f"{format_count(len(failed), 'file')} could not be analysed")
    files = format_count(len(set(report.files) - failed), "file")
    return f"{found or 'No findings'} in {files} ({'; '.join(details) or 'no borrows or handles to check'})"
