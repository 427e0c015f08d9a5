"""Builds the code actions of one document. Each method analyses code, so it runs on the analysis thread."""

from collections.abc import Iterator

from lsprotocol import types

from ortlint.findings import Finding, Fix
from ortlint.fix.suppressions import build_suppression_edits, can_suppress
from ortlint.report.merge import get_sites
from ortlint.server.analyzer import DocumentAnalysis
from ortlint.server.convert import Converter

FIX_ALL = "source.fixAll.ortlint"
ACTION_KINDS = (types.CodeActionKind.QuickFix, FIX_ALL)


class ActionBuilder:
    def __init__(self, analysis: DocumentAnalysis, converter: Converter, *, can_resolve: bool) -> None:
        self._analysis, self._converter, self._can_resolve = analysis, converter, can_resolve

    def build_actions(self, params: types.CodeActionParams) -> list[types.CodeAction]:
        requested_kinds = params.context.only

        def is_requested(kind: str) -> bool:
            return not requested_kinds or any(f"{kind}.".startswith(f"{it}.") for it in requested_kinds)

        actions: list[types.CodeAction] = []
        findings = list(self._converter.iter_finding_diagnostics())
        if is_requested(types.CodeActionKind.QuickFix.value):
            for finding, diagnostic in findings:
                lines = diagnostic.range.start.line, diagnostic.range.end.line
                if lines[0] <= params.range.end.line and params.range.start.line <= lines[1]:
                    actions += self._iter_quick_fixes(finding, diagnostic)
        if is_requested(FIX_ALL) and any(finding.fix and not finding.fix.decision for finding, _ in findings):
            action = types.CodeAction("ortlint: Fix all in this file", FIX_ALL, data=params.text_document.uri)
            # A client asks at each cursor move, so the fixes are validated later unless it names this kind.
            if requested_kinds or not self._can_resolve:
                action.edit = self.build_fix_all_edit()
            if action.edit or (not requested_kinds and self._can_resolve):
                actions.append(action)
        return actions

    def build_fix_all_edit(self) -> types.WorkspaceEdit | None:
        edits = self._analysis.compute_fix_all_edits()
        return self._converter.build_workspace_edit(Fix("", tuple(edits))) if edits else None

    def _iter_quick_fixes(self, finding: Finding, diagnostic: types.Diagnostic) -> Iterator[types.CodeAction]:
        def make_action(fix: Fix, *, is_preferred: bool) -> types.CodeAction:
            edit = self._converter.build_workspace_edit(fix)
            title = f"{fix.title} ({fix.decision})" if fix.decision else fix.title
            return types.CodeAction(title, types.CodeActionKind.QuickFix, [diagnostic], is_preferred, edit=edit)

        if fix := self._analysis.find_valid_fix(finding):
            yield make_action(fix, is_preferred=not fix.decision)
        if can_suppress(finding) and (
            edits := build_suppression_edits(get_sites(finding), self._analysis.get_editable_source)
        ):
            yield make_action(Fix(f"Suppress this finding ({finding.rule})", tuple(edits)), is_preferred=False)
