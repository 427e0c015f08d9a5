"""SARIF 2.1.0."""

import json
import os
import re
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from ortlint.findings import Finding, Fix, Note, Report, RuleInfo
from ortlint.ir.location import Loc
from ortlint.report.formats.line_hash import compute_line_hash
from ortlint.report.identity import compute_fingerprints
from ortlint.report.summary import list_unanalysed_files
from ortlint.report.suppress import UNUSED_SUPPRESSION
from ortlint.report.workspace import Workspace

type _Object = dict[str, object]

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_BASE = "%SRCROOT%"
_MAX_DESCRIPTION_LENGTH = 1024


def render_report(report: Report, workspace: Workspace) -> str:
    rules = {rule.code: rule for rule in (*report.rules, UNUSED_SUPPRESSION)}
    indices = {code: index for index, code in enumerate(rules)}
    run = {
        "tool": {
            "driver": {"name": "ortlint", "version": version("ortlint"), "rules": [*map(_encode_rule, rules.values())]}
        },
        "originalUriBaseIds": {_BASE: {"uri": workspace.repository.as_uri().removesuffix("/") + "/"}},
        "columnKind": "unicodeCodePoints",
        "newlineSequences": ["\r\n", "\n", "\r"],
        "invocations": [_encode_invocation(report, workspace)],
        "results": [
            _encode_result(finding, indices.get(finding.code, -1), fingerprint, workspace)
            for finding, fingerprint in zip(
                report.findings, compute_fingerprints(report.findings, workspace), strict=True
            )
        ],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _encode_rule(rule: RuleInfo) -> _Object:
    paragraphs = (paragraph for paragraph in rule.explanation.split("\n\n") if paragraph.strip()[:1] not in ("#", ""))
    return {
        "id": rule.code,
        "name": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": " ".join(next(paragraphs, rule.summary).split())[:_MAX_DESCRIPTION_LENGTH]},
        "help": {"text": rule.explanation, "markdown": rule.explanation},
        "defaultConfiguration": {"level": rule.severity},
        "properties": {"precision": "high", "tags": ["correctness"]},
    }


def _encode_invocation(report: Report, workspace: Workspace) -> _Object:
    failures = [
        {
            "level": "error",
            "message": _encode_message(f"could not analyse this file: {failure.reason}"),
            "locations": [{"physicalLocation": {"artifactLocation": _encode_artifact(failure.file, workspace)}}],
        }
        for failure in list_unanalysed_files(report)
    ]
    gaps = [
        {
            "level": "note",
            "message": _encode_message(f"not analysed: {gap.reason}"),
            "locations": [_encode_location(gap.loc, workspace)],
        }
        for gap in report.gaps
        if not gap.fatal
    ]
    return {"executionSuccessful": not failures, "toolExecutionNotifications": failures + gaps}


def _encode_result(finding: Finding, rule_index: int, fingerprint: str, workspace: Workspace) -> _Object:
    result: _Object = {
        "ruleId": finding.code,
        "ruleIndex": rule_index,
        "level": finding.severity,
        "message": _encode_message(finding.message),
        "locations": [_encode_location(finding.loc, workspace)],
        "partialFingerprints": {"ortlint/v1": fingerprint, **_encode_line_hash(finding.loc, workspace)},
        "properties": {"scope": finding.scope, "help": finding.help},
    }
    if finding.trace:
        steps = [{"location": _encode_note(note, workspace)} for note in finding.trace]
        result["codeFlows"] = [{"threadFlows": [{"locations": steps}]}]
    # Some viewers show no code flows, so the trace is repeated here.
    if related := [note for note in (*finding.trace, *finding.notes) if note.loc != finding.loc]:
        result["relatedLocations"] = [
            {"id": index, **_encode_note(note, workspace)} for index, note in enumerate(related, 1)
        ]
    if finding.fix and not finding.fix.decision:  # consumers apply a SARIF fix without asking
        result["fixes"] = [_encode_fix(finding.fix, workspace)]
    return result


def _encode_line_hash(loc: Loc, workspace: Workspace) -> _Object:
    with suppress(OSError):
        if line_hash := compute_line_hash((workspace.root / loc.file).read_bytes(), loc.line):
            return {"primaryLocationLineHash": line_hash}
    return {}


def _encode_fix(fix: Fix, workspace: Workspace) -> _Object:
    replacements: dict[str, list[_Object]] = {}
    for edit in fix.edits:
        replacement: _Object = {
            "deletedRegion": _encode_region(edit.loc, workspace),
            "insertedContent": {"text": edit.text},
        }
        replacements.setdefault(edit.loc.file, []).append(replacement)
    changes = [
        {"artifactLocation": _encode_artifact(file, workspace), "replacements": file_replacements}
        for file, file_replacements in replacements.items()
    ]
    return {"description": _encode_message(fix.title), "artifactChanges": changes}


def _encode_note(note: Note, workspace: Workspace) -> _Object:
    return _encode_location(note.loc, workspace) | ({"message": _encode_message(note.message)} if note.message else {})


def _encode_location(loc: Loc, workspace: Workspace) -> _Object:
    return {
        "physicalLocation": {
            "artifactLocation": _encode_artifact(loc.file, workspace),
            "region": _encode_region(loc, workspace),
        }
    }


def _encode_artifact(file: str, workspace: Workspace) -> _Object:
    path = workspace.get_repository_path(file)
    return (
        {"uri": Path(path).as_uri()} if os.path.isabs(path) else {"uri": quote(os.fsencode(path)), "uriBaseId": _BASE}
    )


def _encode_region(loc: Loc, workspace: Workspace) -> _Object:
    start, end = workspace.get_character_columns(loc)
    return {"startLine": max(loc.line, 1), "startColumn": start, "endLine": max(loc.end_line, 1), "endColumn": end}


def _encode_message(text: str) -> _Object:
    """Escape `text` for SARIF, where `[a](b)` is a link and braces must be doubled. Both occur in C++."""
    if "](" in text:
        text = re.sub(r"[\\\[\]]", r"\\\g<0>", text)
    return {"text": text.replace("{", "{{").replace("}", "}}")}
