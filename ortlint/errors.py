"""The error that users see as a message instead of a traceback."""


class OrtlintError(Exception):
    """Invalid input or configuration. The message is self-contained and names the cause."""


def format_internal_error(error: Exception) -> str:
    return f"internal error: {error!r} (set ORTLINT_DEBUG=1 for the traceback)"
