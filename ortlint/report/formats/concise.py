"""One line for each finding, as GCC writes them."""

from click import style

from ortlint.findings import Finding, Report
from ortlint.ir.location import Loc
from ortlint.report.text import escape_unprintable
from ortlint.report.workspace import Workspace

COLOURS = frozendict({"error": "red", "warning": "yellow"})


def render_report(report: Report, workspace: Workspace) -> str:
    return "".join(f"{format_headline(finding, workspace)}\n" for finding in report.findings)


def format_headline(finding: Finding, workspace: Workspace) -> str:
    location = style(f"{format_position(finding.loc, workspace)}:", bold=True)
    severity = style(f"{finding.severity}:", fg=COLOURS[finding.severity], bold=True)
    return f"{location} {severity} {style(escape_unprintable(finding.message), bold=True)} [{finding.rule}]"


def format_position(loc: Loc, workspace: Workspace) -> str:
    return (
        f"{escape_unprintable(workspace.get_shell_path(loc.file))}:{loc.line}:"
        f"{workspace.get_character_column(*loc.start)}"
    )
