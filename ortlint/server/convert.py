"""Converts findings, fixes and tensor descriptions to LSP types."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from lsprotocol import types
from pygls.workspace import PositionCodec, TextDocument

from ortlint.findings import Finding, Fix
from ortlint.ir.location import Loc
from ortlint.report.summary import list_unanalysed_files
from ortlint.server.analyzer import DocumentAnalysis
from ortlint.server.tensors import TensorDescription

SOURCE = "ortlint"
_SEVERITIES = frozendict({"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning})
# An identifier, unless it names a member of an object other than `this`.
_VARIABLE = re.compile(rb"(?:(?<=this->)|(?<![.\w\x80-\xff])(?<!->))[\w\x80-\xff]+")


def _make_markdown(descriptions: Iterable[TensorDescription]) -> types.MarkupContent:
    paragraphs = dict.fromkeys(f"ortlint, line {it.loc.line}: {it.details}" for it in descriptions)
    return types.MarkupContent(types.MarkupKind.Markdown, "\n\n---\n\n".join(paragraphs))


def make_failure_diagnostic(reason: str) -> types.Diagnostic:
    """Return a warning that the analysis failed for `reason`. An empty diagnostic list would mean a clean file."""
    first_line = types.Range(types.Position(0, 0), types.Position(1, 0))
    return types.Diagnostic(first_line, f"not analysed: {reason}", types.DiagnosticSeverity.Warning, source=SOURCE)


class Converter:
    """`documents` are the open documents by real path. A client recognizes a file only by the URI that it sent.

    If `versioned` is true, the client rejects an edit when a document has changed since.
    """

    def __init__(
        self,
        analysis: DocumentAnalysis,
        documents: Mapping[Path, TextDocument],
        codec: PositionCodec,
        *,
        versioned: bool,
    ) -> None:
        self._analysis = analysis
        self._documents = documents
        self._codec = codec
        self._versioned = versioned

    def build_diagnostics(self) -> list[types.Diagnostic]:
        report = self._analysis.report
        return [
            *(diagnostic for _, diagnostic in self.iter_finding_diagnostics()),
            *(
                make_failure_diagnostic(
                    item.reason if self._is_analyzed_file(item.file) else f"{item.file}: {item.reason}"
                )
                for item in list_unanalysed_files(report)
            ),
            *(
                types.Diagnostic(
                    self._convert_range(gap.loc),
                    f"not analysed: {gap.reason}",
                    types.DiagnosticSeverity.Hint,
                    source=SOURCE,
                )
                for gap in report.gaps
                if not gap.fatal and self._is_analyzed_file(gap.loc.file)
            ),
        ]

    def iter_finding_diagnostics(self) -> Iterator[tuple[Finding, types.Diagnostic]]:
        """Yield each finding with its diagnostic.

        A finding in another file is located at its first note in this file.
        """
        for finding in self._analysis.report.findings:
            notes = (*finding.trace, *finding.notes)
            loc = next(
                (loc for loc in (finding.loc, *(note.loc for note in notes)) if self._is_analyzed_file(loc.file)), None
            )
            if loc is None:
                continue
            related = [
                types.DiagnosticRelatedInformation(
                    types.Location(self._make_document_identifier(note.loc.file).uri, self._convert_range(note.loc)),
                    note.message,
                )
                for note in notes
            ]
            message = f"{finding.message}\nhelp: {finding.help}" if finding.help else finding.message
            severity = _SEVERITIES[finding.severity]
            yield (
                finding,
                types.Diagnostic(
                    self._convert_range(loc),
                    message,
                    severity,
                    code=finding.rule,
                    source=SOURCE,
                    related_information=related,
                ),
            )

    def build_workspace_edit(self, fix: Fix) -> types.WorkspaceEdit:
        edits_by_file = defaultdict(list)
        for edit in fix.edits:
            edits_by_file[edit.loc.file].append(types.TextEdit(self._convert_range(edit.loc), edit.text))
        if not self._versioned:
            return types.WorkspaceEdit(
                changes={self._make_document_identifier(file).uri: edits for file, edits in edits_by_file.items()}
            )
        changes = [
            types.TextDocumentEdit(self._make_document_identifier(file), edits) for file, edits in edits_by_file.items()
        ]
        return types.WorkspaceEdit(document_changes=changes)

    def build_inlay_hints(self, visible: types.Range) -> list[types.InlayHint]:
        # A template has one description for each instantiation, and a lambda one for each caller.
        descriptions = {(it.loc, it.label): it for it in self._analysis.tensors.descriptions}.values()
        return [
            types.InlayHint(position, it.label, tooltip=_make_markdown([it]), padding_left=True)
            for it in descriptions
            if visible.start.line <= (position := self._convert_range(it.loc).end).line <= visible.end.line
        ]

    def build_hover(self, position: types.Position) -> types.Hover | None:
        """Describe the tensor variable at `position`, or else the call there that yields a tensor."""
        analysis, line = self._analysis, position.line + 1
        content = analysis.workspace.get_line(analysis.file, line)
        text = content.decode()
        index = self._codec.position_from_client_units([text], types.Position(0, position.character)).character
        offset = len(text[:index].encode())
        word = next((it for it in _VARIABLE.finditer(content) if it.start() <= offset < it.end()), None)
        descriptions = analysis.tensors.find_by_variable(word[0].decode(), line, offset + 1) if word else []
        descriptions = descriptions or analysis.tensors.find_by_position(line, offset + 1)
        return types.Hover(_make_markdown(descriptions)) if descriptions else None

    def _resolve_path(self, file: str) -> Path:
        return (self._analysis.workspace.root / file).resolve()

    def _is_analyzed_file(self, file: str) -> bool:
        return self._resolve_path(file) == self._analysis.path

    def _make_document_identifier(self, file: str) -> types.OptionalVersionedTextDocumentIdentifier:
        path = self._resolve_path(file)
        if document := self._documents.get(path):
            return types.OptionalVersionedTextDocumentIdentifier(uri=document.uri, version=document.version)
        return types.OptionalVersionedTextDocumentIdentifier(uri=path.as_uri())

    def _convert_range(self, loc: Loc) -> types.Range:
        return types.Range(
            self._convert_position(*loc.start), self._convert_position(loc.file, loc.end_line, loc.end_column)
        )

    def _convert_position(self, file: str, line: int, column: int) -> types.Position:
        line_prefix = self._analysis.workspace.get_line_prefix(file, line, column)
        return types.Position(max(line - 1, 0), self._codec.client_num_units(line_prefix))
