"""ortlint's own JSON, for scripts."""

import json

from ortlint.findings import Finding, Note, Report
from ortlint.ir.location import Loc
from ortlint.report.identity import compute_fingerprints
from ortlint.report.summary import list_unanalysed_files
from ortlint.report.workspace import Workspace

_VERSION = 1


def render_report(report: Report, workspace: Workspace) -> str:
    def encode_location(loc: Loc) -> dict[str, object]:
        start, end = workspace.get_character_columns(loc)
        return {"file": loc.file, "line": loc.line, "column": start, "end_line": loc.end_line, "end_column": end}

    def encode_notes(notes: tuple[Note, ...]) -> list[dict[str, object]]:
        return [{"message": note.message, "location": encode_location(note.loc)} for note in notes]

    def encode_finding(finding: Finding, fingerprint: str) -> dict[str, object]:
        fix = finding.fix
        edits = [{"location": encode_location(edit.loc), "text": edit.text} for edit in fix.edits] if fix else []
        return {
            "code": finding.code,
            "rule": finding.rule,
            "severity": finding.severity,
            "message": finding.message,
            "location": encode_location(finding.loc),
            "scope": finding.scope,
            "fingerprint": fingerprint,
            "trace": encode_notes(finding.trace),
            "notes": encode_notes(finding.notes),
            "help": finding.help,
            "fix": {"title": fix.title, "edits": edits, "decision": fix.decision} if fix else None,
        }

    document = {
        "version": _VERSION,
        "root": report.root,
        "files": report.files,
        "findings": list(
            map(encode_finding, report.findings, compute_fingerprints(report.findings, workspace), strict=False)
        ),
        "sites": {"total": report.sites.total, "checked": report.sites.checked},
        "gaps": [{"reason": gap.reason, "location": encode_location(gap.loc)} for gap in report.gaps if not gap.fatal],
        "failures": [{"file": failure.file, "reason": failure.reason} for failure in list_unanalysed_files(report)],
    }
    return json.dumps(document, indent=2) + "\n"
