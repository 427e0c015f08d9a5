"""Tells apart the findings that have the same location and message, as when one `Run` uses several dangling inputs."""

from collections import Counter
from pathlib import PurePath

from msgspec.structs import replace

from ortlint.findings import Finding, Report


def distinguish_messages(report: Report) -> Report:
    """This is only for output: the validation of a fix compares messages across edits, which change line numbers."""
    counts = Counter((it.loc.start, it.message) for it in report.findings)
    findings = (_add_origin(it) if counts[it.loc.start, it.message] > 1 else it for it in report.findings)
    return replace(report, findings=tuple(findings))


def _add_origin(finding: Finding) -> Finding:
    origin = finding.trace[0].loc if finding.trace else finding.loc
    if origin.start == finding.loc.start:
        return finding
    position = (
        f"line {origin.line}" if origin.file == finding.loc.file else f"{PurePath(origin.file).name}:{origin.line}"
    )
    return replace(finding, message=f"{finding.message} (see {position})")
