"""The language server."""

import os

from ortlint.server.protocol import Server


def run_server() -> int:
    """Serve LSP on stdin and stdout until the client disconnects. Return the exit status that LSP specifies."""
    # Use duplicated file descriptors, so that output from a plugin or a worker cannot corrupt the protocol stream.
    input_stream, output_stream = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    server = Server()
    try:
        server.start_io(input_stream, output_stream)
    finally:
        server.close()
    return 0 if server.was_shut_down else 1
