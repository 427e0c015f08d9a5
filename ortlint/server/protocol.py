"""LSP request handlers. All analysis runs on one background thread, so the server stays responsive."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path
from pygls.workspace import TextDocument

from ortlint.errors import OrtlintError
from ortlint.project.discovery import BUILD_FILES
from ortlint.project.paths import EXTENSIONS, detect_language
from ortlint.server.actions import ACTION_KINDS, ActionBuilder
from ortlint.server.analyzer import Analyzer, DocumentAnalysis
from ortlint.server.convert import SOURCE, Converter, make_failure_diagnostic

_DEBOUNCE_SECONDS = 0.01
_WATCH_PATTERN = "**/{" + ",".join([*BUILD_FILES, *(f"*.{it}" for it in ("json", "toml", *EXTENSIONS))]) + "}"


class Server(LanguageServer):
    def __init__(self) -> None:
        # Full synchronization: pygls applies incremental changes with Python's line splitting, which also splits at a
        # form feed.
        super().__init__(SOURCE, version("ortlint"), text_document_sync_kind=types.TextDocumentSyncKind.Full)
        self._analyzer = Analyzer()
        self._executor = ThreadPoolExecutor(1)
        self._latest_analyses: dict[Path, DocumentAnalysis] = {}
        self._refresh_task: asyncio.Task[None] | None = None
        self.was_shut_down = False
        self.feature(types.SHUTDOWN)(lambda params: setattr(self, "was_shut_down", True))
        self.feature(types.INITIALIZED)(lambda params: self._watch_files())
        self.feature(types.TEXT_DOCUMENT_DID_OPEN)(lambda params: self._handle_change(params.text_document.uri))
        self.feature(types.TEXT_DOCUMENT_DID_CHANGE)(lambda params: self._handle_change(params.text_document.uri))
        self.feature(types.TEXT_DOCUMENT_DID_SAVE)(lambda params: self._handle_change(params.text_document.uri))
        self.feature(types.TEXT_DOCUMENT_DID_CLOSE)(lambda params: self._handle_close(params.text_document.uri))
        self.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)(lambda params: self._handle_change())
        self.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)(lambda params: self._handle_change())

        @self.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(ACTION_KINDS, resolve_provider=True))
        async def handle_code_action(params: types.CodeActionParams) -> list[types.CodeAction]:
            return await self._run_action_builder(params.text_document.uri, lambda it: it.build_actions(params)) or []

        @self.feature(types.CODE_ACTION_RESOLVE)
        async def resolve_code_action(action: types.CodeAction) -> types.CodeAction:
            if action.data and not action.edit:
                action.edit = await self._run_action_builder(action.data, ActionBuilder.build_fix_all_edit)
            return action

        @self.feature(types.TEXT_DOCUMENT_HOVER)
        async def handle_hover(params: types.HoverParams) -> types.Hover | None:
            analysis = await self._wait_for_analysis(params.text_document.uri)
            return self._make_converter(analysis).build_hover(params.position) if analysis else None

        @self.feature(types.TEXT_DOCUMENT_INLAY_HINT)
        async def handle_inlay_hint(params: types.InlayHintParams) -> list[types.InlayHint]:
            analysis = await self._wait_for_analysis(params.text_document.uri)
            return self._make_converter(analysis).build_inlay_hints(params.range) if analysis else []

    def close(self) -> None:
        self._executor.shutdown(cancel_futures=True)
        self._analyzer.close()

    def _watch_files(self) -> None:
        workspace = self.client_capabilities.workspace
        if workspace and workspace.did_change_watched_files and workspace.did_change_watched_files.dynamic_registration:
            options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher(_WATCH_PATTERN)])
            registration = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            self.client_register_capability(types.RegistrationParams([registration]))

    def _handle_close(self, uri: str) -> None:
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))
        self._latest_analyses.pop(_resolve_uri(uri), None)
        self._handle_change()

    def _handle_change(self, uri: str = "") -> None:
        if self._refresh_task:
            self._refresh_task.cancel()
        self._refresh_task = asyncio.create_task(self._publish_all_diagnostics(first_uri=uri))

    async def _publish_all_diagnostics(self, first_uri: str) -> None:
        """Publish diagnostics for all open documents, `first_uri` first: a change can affect findings in any file."""
        await asyncio.sleep(_DEBOUNCE_SECONDS)
        for path, document in sorted(self._get_open_documents().items(), key=lambda item: item[1].uri != first_uri):
            try:
                diagnostics = self._make_converter(await self._analyze_document(path)).build_diagnostics()
            except (OrtlintError, OSError) as error:
                diagnostics = [make_failure_diagnostic(str(error))]
            except Exception as error:
                logging.exception("could not analyse %s", path)
                diagnostics = [make_failure_diagnostic(f"internal error: {error!r}")]
            params = types.PublishDiagnosticsParams(document.uri, diagnostics, document.version)
            self.text_document_publish_diagnostics(params)
        workspace = self.client_capabilities.workspace
        if workspace and workspace.inlay_hint and workspace.inlay_hint.refresh_support:
            self.workspace_inlay_hint_refresh(None)

    async def _wait_for_analysis(self, uri: str) -> DocumentAnalysis | None:
        while self._refresh_task and not self._refresh_task.done():
            await asyncio.wait([self._refresh_task])
        return self._latest_analyses.get(_resolve_uri(uri))

    async def _run_action_builder[T](self, uri: str, build: Callable[[ActionBuilder], T]) -> T | None:
        """Return None if the document was not analysed, or if a buffer changed while `build` ran."""
        if (analysis := await self._wait_for_analysis(uri)) is None:
            return None
        client = self.client_capabilities.text_document
        support = client.code_action.resolve_support if client and client.code_action else None
        can_resolve = support is not None and "edit" in support.properties
        builder = ActionBuilder(analysis, self._make_converter(analysis), can_resolve=can_resolve)
        result = await asyncio.wrap_future(self._executor.submit(build, builder))
        return result if analysis.buffers == self._get_buffers() else None

    async def _analyze_document(self, path: Path) -> DocumentAnalysis:
        self._latest_analyses.pop(path, None)
        uris = [self.workspace.root_uri, *(directory.uri for directory in self.workspace.folders.values())]
        workspace_directories = {_resolve_uri(uri) for uri in uris if uri}
        directory = next((parent for parent in path.parents if parent in workspace_directories), path.parent)
        future = self._executor.submit(self._analyzer.analyze_document, path, self._get_buffers(), directory)
        self._latest_analyses[path] = analysis = await asyncio.wrap_future(future)
        return analysis

    def _make_converter(self, analysis: DocumentAnalysis) -> Converter:
        workspace = self.client_capabilities.workspace
        versioned = bool(workspace and workspace.workspace_edit and workspace.workspace_edit.document_changes)
        return Converter(analysis, self._get_open_documents(), self.workspace.position_codec, versioned=versioned)

    def _get_open_documents(self) -> dict[Path, TextDocument]:
        """Return the open C and C++ files by real path, selected by file extension.

        The language ID is not used: an editor also reports `<vector>` as C++ when the user navigates to it.
        """
        files = (document for document in self.workspace.text_documents.values() if document.uri.startswith("file:"))
        return {path: document for document in files if detect_language(str(path := _resolve_uri(document.uri)))}

    def _get_buffers(self) -> dict[str, str]:
        return {
            str(path): document.source.removeprefix("\ufeff") for path, document in self._get_open_documents().items()
        }


def _resolve_uri(uri: str) -> Path:
    return Path(to_fs_path(uri) or uri).resolve()
