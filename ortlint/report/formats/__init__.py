"""Output formats. Each is a lazily imported module with `render_report(report, workspace) -> str`.

The text formats may contain colour codes, which `click.echo` or `click.unstyle` removes. The document formats are pure
ASCII, so that no console encoding or redirection can corrupt them.
"""

from importlib import import_module

lazy from ortlint.findings import Report
lazy from ortlint.report.duplicates import distinguish_messages
lazy from ortlint.report.workspace import Workspace

FORMATS = ("full", "concise", "msvc", "github", "json", "sarif", "gitlab", "junit", "html")


def render_report(name: str, report: Report, workspace: Workspace) -> str:
    text: str = import_module(f"{__name__}.{name}").render_report(distinguish_messages(report), workspace)
    return text
