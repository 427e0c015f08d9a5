"""`ortlint server`, driven over stdio by pygls's client."""

import asyncio
import json
import subprocess
import sys
from collections import defaultdict
from contextlib import asynccontextmanager
from functools import wraps

import pytest
from click.testing import CliRunner
from lsprotocol import types
from pygls.lsp.client import LanguageClient
from pygls.workspace import TextDocument

from ortlint.cli import main

TIMEOUT_SECONDS = 120
FULL_RANGE = types.Range(types.Position(0, 0), types.Position(99, 0))
DANGLING_SOURCE = """\
#include <onnxruntime_cxx_api.h>
size_t rank(Ort::Session& session) {
  /* 😀é */ auto shape = session.GetInputTypeInfo(0).GetTensorTypeAndShapeInfo();
  /* 😀é */ return shape.GetDimensionsCount();
}
"""
HEADER = """\
#include <onnxruntime_cxx_api.h>
struct Model {
  Model();
  Ort::Session session;
  Ort::Env env;
};
"""
CONSTRUCTOR = '#include "model.h"\nModel::Model() : session(env, "m.onnx", Ort::SessionOptions{}), env() {}\n'
TENSOR_SOURCE = """\
#include <onnxruntime_cxx_api.h>
float* get_buffer();
Ort::Value wrap(const Ort::MemoryInfo& cpu, float* data, const int64_t* dims) {
  return Ort::Value::CreateTensor<float>(cpu, data, 4, dims, 1);
}
void run(Ort::Session& session, OrtAllocator* allocator, Ort::MemoryInfo& cpu, int64_t* dims, const char** names) {
  std::vector<float> pixels(4), samples(4);
  auto input = Ort::Value::CreateTensor<float>(cpu, pixels.data(), 4, dims, 1);
  auto owned = Ort::Value::CreateTensor<float>(allocator, dims, 1);
  auto wrapped = wrap(cpu, samples.data(), dims);
  auto foreign = Ort::Value::CreateTensor<float>(cpu, get_buffer(), 4, dims, 1);
  float* values = owned.GetTensorMutableData<float>();
  pixels.push_back(0);
  /* 😀😀😀😀😀😀é */ session.Run(Ort::RunOptions{}, names, &input, 1, names, 1);
}
"""


class Editor(LanguageClient):
    def __init__(self, root):
        super().__init__("test", "1")
        self.root = root
        self.versions = defaultdict(int)
        self.published = defaultdict(asyncio.Queue)
        self.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda p: self.published[p.uri].put_nowait(p))

    def get_uri(self, name):
        return (self.root / name).as_uri()

    def set_text(self, name, text):
        self.versions[name] += 1
        uri, version = self.get_uri(name), self.versions[name]
        if version == 1:
            self.text_document_did_open(types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "cpp", 1, text)))
        else:
            document = types.VersionedTextDocumentIdentifier(version, uri)
            change = types.TextDocumentContentChangeWholeDocument(text)
            self.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    async def wait_for_diagnostics(self, name):
        while (published := await self.published[self.get_uri(name)].get()).version not in (None, self.versions[name]):
            pass
        return list(published.diagnostics)

    async def request_quick_fixes(self, name):
        return [action for action in await self.request_actions(name, ["quickfix"]) if action.is_preferred]

    async def request_actions(self, name, kinds, selection=FULL_RANGE):
        document = types.TextDocumentIdentifier(self.get_uri(name))
        params = types.CodeActionParams(document, selection, types.CodeActionContext([], kinds))
        return list(await self.text_document_code_action_async(params))


@asynccontextmanager
async def start_editor(root):
    editor = Editor(root)
    await editor.start_io(sys.executable, "-m", "ortlint", "server")
    try:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            workspace = types.WorkspaceClientCapabilities(
                workspace_edit=types.WorkspaceEditClientCapabilities(document_changes=True)
            )
            actions = types.CodeActionClientCapabilities(resolve_support=types.ClientCodeActionResolveOptions(["edit"]))
            capabilities = types.ClientCapabilities(
                workspace, types.TextDocumentClientCapabilities(code_action=actions)
            )
            await editor.initialize_async(types.InitializeParams(capabilities, root_uri=root.as_uri()))
            editor.initialized(types.InitializedParams())
            yield editor
    finally:
        await editor.shutdown_async(None)
        editor.exit(None)
        await editor.stop()


def run_synchronously(test):
    return wraps(test)(lambda **fixtures: asyncio.run(test(**fixtures)))


def apply_edits(text, change):
    document = TextDocument(change.text_document.uri, text)
    for edit in sorted(change.edits, key=lambda edit: edit.range.start, reverse=True):
        document.apply_change(types.TextDocumentContentChangePartial(edit.range, edit.new_text))
    return document.source


@run_synchronously
async def test_unsaved_buffer_gets_diagnostic_and_fix(tmp_path):
    (tmp_path / "a é.cpp").write_text("")
    async with start_editor(tmp_path) as editor:
        editor.set_text("a é.cpp", DANGLING_SOURCE)
        [diagnostic] = await editor.wait_for_diagnostics("a é.cpp")
        assert (diagnostic.code, diagnostic.severity) == ("dangling-view", types.DiagnosticSeverity.Error)
        locations = [related.location for related in diagnostic.related_information]
        assert {location.uri for location in locations} == {editor.get_uri("a é.cpp")}
        assert types.Position(2, len("  /* ..é */ auto shape = ")) in [location.range.start for location in locations]

        [action] = await editor.request_quick_fixes("a é.cpp")
        [change] = action.edit.document_changes
        assert change.text_document.version == 1
        fixed = apply_edits(DANGLING_SOURCE, change)
        assert "/* 😀é */ auto shape_owner = session.GetInputTypeInfo(0); auto shape = shape_owner.Get" in fixed
        editor.set_text("a é.cpp", fixed)
        assert await editor.wait_for_diagnostics("a é.cpp") == []
    assert (tmp_path / "a é.cpp").read_text() == ""


@run_synchronously
async def test_header_fix_edits_unopened_file(tmp_path):
    (tmp_path / "model.h").write_text(HEADER)
    (tmp_path / "model.cpp").write_text(CONSTRUCTOR)
    async with start_editor(tmp_path) as editor:
        editor.set_text("model.h", HEADER)
        assert [diagnostic.code for diagnostic in await editor.wait_for_diagnostics("model.h")] == ["member-order"]
        [action] = await editor.request_quick_fixes("model.h")
        changes = {change.text_document.uri: change for change in action.edit.document_changes}
        assert "Ort::Env env;\n  Ort::Session session;" in apply_edits(HEADER, changes[editor.get_uri("model.h")])
        assert ": env(), session(env, " in apply_edits(CONSTRUCTOR, changes[editor.get_uri("model.cpp")])


@run_synchronously
async def test_diagnostics_update_on_edit_settings_change_and_close(tmp_path):
    async with start_editor(tmp_path) as editor:

        async def update_settings(text):
            (tmp_path / "ortlint.toml").write_text(text)
            event = types.FileEvent(editor.get_uri("ortlint.toml"), types.FileChangeType.Changed)
            editor.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))
            return await editor.wait_for_diagnostics("new.cpp")

        for length in range(0, len(DANGLING_SOURCE), 40):
            editor.set_text("new.cpp", DANGLING_SOURCE[:length])
        editor.set_text("new.cpp", DANGLING_SOURCE)
        assert [diagnostic.code for diagnostic in await editor.wait_for_diagnostics("new.cpp")] == ["dangling-view"]

        assert await update_settings('ignore = ["dangling-view"]') == []
        [failure] = await update_settings("ignroe = []")
        assert failure.message.startswith("not analysed: ")
        assert "did you mean `ignore`?" in failure.message
        assert await editor.request_quick_fixes("new.cpp") == []
        assert len(await update_settings("")) == 1

        document = types.TextDocumentIdentifier(editor.get_uri("new.cpp"))
        editor.text_document_did_close(types.DidCloseTextDocumentParams(document))
        assert await editor.wait_for_diagnostics("new.cpp") == []


@run_synchronously
async def test_standard_header_has_no_diagnostics(tmp_path):
    async with start_editor(tmp_path) as editor:
        editor.set_text("vector", "namespace std {}")
        editor.set_text("new.cpp", DANGLING_SOURCE)
        await editor.wait_for_diagnostics("new.cpp")
        await editor.request_quick_fixes("new.cpp")  # answered only once every file has been analysed
        assert editor.published[editor.get_uri("vector")].empty()


@pytest.mark.parametrize(("methods", "status"), [(["shutdown", "exit"], 0), (["exit"], 1)])
def test_exit_status_depends_on_shutdown_request(methods, status):
    start = {"id": 1, "method": "initialize", "params": {"capabilities": {}}}
    messages = [start, *({"method": name} | ({"id": 2} if name == "shutdown" else {}) for name in methods)]
    bodies = (json.dumps({"jsonrpc": "2.0", **message}) for message in messages)
    stream = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies).encode()
    run = subprocess.run([sys.executable, "-m", "ortlint", "server"], input=stream, capture_output=True, check=False)
    assert run.returncode == status


def test_other_commands_do_not_import_server():
    script = "import sys; from ortlint.cli import main; main(['-h'], standalone_mode=False); print(sorted(sys.modules))"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "'ortlint.cli.server'" in modules
    assert "pygls" not in modules


@run_synchronously
async def test_suppress_action_hides_only_its_finding(tmp_path):
    text = DANGLING_SOURCE + DANGLING_SOURCE.replace("rank", "other")
    async with start_editor(tmp_path) as editor:
        editor.set_text("a.cpp", text)
        first, _ = await editor.wait_for_diagnostics("a.cpp")
        _, action = await editor.request_actions("a.cpp", ["quickfix"], first.range)
        assert action.title == "Suppress this finding (dangling-view)"
        editor.set_text("a.cpp", apply_edits(text, *action.edit.document_changes))
        [remaining] = await editor.wait_for_diagnostics("a.cpp")
        assert remaining.range.start.line > first.range.start.line


@run_synchronously
async def test_fix_all_skips_baselined_finding(tmp_path):
    (tmp_path / "ortlint.toml").touch()
    (tmp_path / "a.cpp").write_text(DANGLING_SOURCE)
    assert CliRunner().invoke(main, ["check", "--update-baseline", str(tmp_path)]).exit_code == 0
    text = "".join(DANGLING_SOURCE.replace("rank", name) for name in ("first", "rank", "last")).replace("\n", "\r\n")
    async with start_editor(tmp_path) as editor:
        editor.set_text("a.cpp", text)
        assert len(await editor.wait_for_diagnostics("a.cpp")) == 2
        [action] = await editor.request_actions("a.cpp", ["source.fixAll"])
        *_, unresolved = await editor.request_actions("a.cpp", None)
        assert unresolved.edit is None
        assert (await editor.code_action_resolve_async(unresolved)).edit == action.edit
        fixed = apply_edits(text, *action.edit.document_changes)
        assert fixed.count("auto shape_owner") == 2
        assert DANGLING_SOURCE.replace("\n", "\r\n") in fixed
        editor.set_text("a.cpp", fixed)
        assert await editor.wait_for_diagnostics("a.cpp") == []


@run_synchronously
async def test_hints_and_hover_describe_ownership(tmp_path):
    async with start_editor(tmp_path) as editor:
        document = types.TextDocumentIdentifier(editor.get_uri("a.cpp"))

        async def request_hover(line, word):
            prefix = TENSOR_SOURCE.splitlines()[line - 1].partition(word)[0]
            position = types.Position(line - 1, len(prefix.encode("utf_16_le")) // 2)
            hover = await editor.text_document_hover_async(types.HoverParams(document, position))
            return hover and hover.contents.value

        editor.set_text("a.cpp", TENSOR_SOURCE)
        hints = await editor.text_document_inlay_hint_async(types.InlayHintParams(document, FULL_RANGE))
        assert sorted((hint.position.line + 1, hint.label) for hint in hints) == [
            (4, "borrows data"),
            (8, "borrows pixels"),
            (9, "owns its data"),
            (10, "borrows samples"),
            (11, "borrows an unnamed buffer (unchecked)"),
            (12, "borrows owned"),
        ]
        assert await request_hover(14, "input") == (
            "ortlint, line 8: The tensor **borrows** its data from `pixels` (line 7), without a copy.\n\n"
            "Checked: it is part of a finding of `dangling-buffer`."
        )
        assert (await request_hover(9, "CreateTensor")).endswith("which comes from `allocator`.\n\nChecked.")
        assert "**Not checked**: `CreateTensor`: the owner" in await request_hover(11, "foreign")
        assert await request_hover(13, "pixels") is None


@run_synchronously
async def test_fix_with_decision_is_offered_but_skipped_by_fix_all(tmp_path):
    text = f"""{DANGLING_SOURCE}
void run(Ort::Session& session, OrtMemoryInfo* cpu, const int64_t* dims, const char** names, int count) {{
  std::vector<Ort::Value> inputs;
  for (int i = 0; i < count; ++i) {{
    std::vector<float> pixels(4);
    inputs.push_back(Ort::Value::CreateTensor<float>(cpu, pixels.data(), 4, dims, 1));
  }}
  session.Run(Ort::RunOptions{{}}, names, inputs.data(), inputs.size(), names, 1);
  inputs.clear();
}}
"""
    async with start_editor(tmp_path) as editor:
        editor.set_text("a.cpp", text)
        _, diagnostic = await editor.wait_for_diagnostics("a.cpp")
        action, _ = await editor.request_actions("a.cpp", ["quickfix"], diagnostic.range)
        assert "(confirm that" in action.title
        assert not action.is_preferred
        [fix_all] = await editor.request_actions("a.cpp", ["source.fixAll"])
        editor.set_text("a.cpp", apply_edits(text, *fix_all.edit.document_changes))
        assert [it.code for it in await editor.wait_for_diagnostics("a.cpp")] == ["dangling-buffer"]
