"""One line for each finding, as Visual Studio reads them."""

from ortlint.findings import Report
from ortlint.report.text import escape_unprintable
from ortlint.report.workspace import Workspace


def render_report(report: Report, workspace: Workspace) -> str:
    lines = []
    for finding in report.findings:
        loc = finding.loc
        location = f"{workspace.root / loc.file}({loc.line},{workspace.get_character_column(*loc.start)})"
        lines.append(
            escape_unprintable(f"{location}: {finding.severity} {finding.code}: {finding.message} [{finding.rule}]")
        )
    return "".join(f"{line}\n" for line in lines)
