"""Time the language server from an edit to its diagnostics."""

import asyncio
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from lsprotocol import types
from pygls.lsp.client import LanguageClient

from benchmarks.speed.measurement import Measurement
from benchmarks.speed.runner import ORTLINT

_EDIT_COUNT = 8


async def measure_server(root: Path, files: Sequence[Path]) -> Measurement:
    client = LanguageClient("benchmark", "1")
    published: asyncio.Queue[object] = asyncio.Queue()
    client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: published.put_nowait(params))
    await client.start_io(*ORTLINT, "server")
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities(), root_uri=root.as_uri()))
    latencies = []
    for path in files:
        uri, text = path.as_uri(), path.read_text(errors="replace")
        client.text_document_did_open(types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "cpp", 0, text)))
        await published.get()
        for version in range(1, _EDIT_COUNT + 1):
            # Use line offsets that differ from those of the other rows, whose results are cached.
            change = types.TextDocumentContentChangeWholeDocument("\n" * (100 + version) + text)
            document = types.VersionedTextDocumentIdentifier(version, uri)
            start_time = time.perf_counter()
            client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
            await published.get()
            latencies.append(time.perf_counter() - start_time)
        client.text_document_did_close(types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(uri)))
        await published.get()
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()  # type: ignore[no-untyped-call]
    return Measurement(median(latencies), 0, 0)
