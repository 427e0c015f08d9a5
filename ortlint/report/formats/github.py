"""Workflow commands that make GitHub Actions annotate the code."""

from ortlint.findings import Finding, Report
from ortlint.report.summary import list_unanalysed_files
from ortlint.report.text import escape_unprintable
from ortlint.report.workspace import Workspace

_MESSAGE_ESCAPES = frozendict({ord(character): f"%{ord(character):02X}" for character in "%\r\n"})
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | {ord(character): f"%{ord(character):02X}" for character in ":,"}


def render_report(report: Report, workspace: Workspace) -> str:
    failures = (
        _format_command(
            "error", [failure.reason], file=workspace.get_repository_path(failure.file), title="ortlint: not analysed"
        )
        for failure in list_unanalysed_files(report)
    )
    return "".join([*failures, *(_format_annotation(finding, workspace) for finding in report.findings)])


def _format_annotation(finding: Finding, workspace: Workspace) -> str:
    loc = finding.loc
    start, end = workspace.get_character_columns(loc)
    # GitHub takes columns only within one line.
    columns = {"col": start, "endColumn": end} if loc.line == loc.end_line else {}
    trace_lines = [
        f"{workspace.get_repository_path(note.loc.file)}:{note.loc.line}: {note.message}"
        for note in (*finding.trace, *finding.notes)
        if note.message
    ]
    return _format_command(
        finding.severity,
        [finding.message, *trace_lines, *([f"help: {finding.help}"] if finding.help else [])],
        file=workspace.get_repository_path(loc.file),
        line=loc.line,
        endLine=loc.end_line,
        **columns,
        title=f"{finding.rule} ({finding.code})",
    )


def _format_command(name: str, lines: list[str], /, **properties: object) -> str:
    property_list = ",".join(
        f"{key}={escape_unprintable(str(value).translate(_PROPERTY_ESCAPES))}" for key, value in properties.items()
    )
    message = "\n".join(map(escape_unprintable, lines)).translate(_MESSAGE_ESCAPES)
    return f"::{name} {property_list}::{message}\n"
