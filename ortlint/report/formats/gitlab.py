"""GitLab's Code Quality report."""

import json

from ortlint.findings import Report
from ortlint.report.identity import compute_fingerprints
from ortlint.report.workspace import Workspace

_SEVERITIES = frozendict({"error": "critical", "warning": "minor"})


def render_report(report: Report, workspace: Workspace) -> str:
    issues = [
        {
            "description": finding.message,
            "check_name": finding.rule,
            "fingerprint": fingerprint,
            "severity": _SEVERITIES[finding.severity],
            "location": {"path": workspace.get_repository_path(finding.loc.file), "lines": {"begin": finding.loc.line}},
        }
        for finding, fingerprint in zip(report.findings, compute_fingerprints(report.findings, workspace), strict=True)
    ]
    return json.dumps(issues, indent=2) + "\n"
