"""The `ortlint` command."""

import atexit
import gc
import io
import os
import sys
from importlib import import_module
from typing import Any, NoReturn, override

import click

from ortlint.cli.console import ExitStatus, print_error
from ortlint.errors import OrtlintError, format_internal_error

_COMMANDS = ("check", "clean", "debug", "doctor", "graph", "rule", "server")


class _LazyCommandGroup(click.Group):
    """Imports only the invoked command, and converts its exceptions to a one-line message and an exit status."""

    @override
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    @override
    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name)
        return command

    @override
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # CMake runs its CMAKE_<LANG>_CLANG_TIDY with this option and no command.
        if any(arg.startswith("--extra-arg-before=") for arg in args) and args[0] not in _COMMANDS:
            args = ["check", "--quiet", *args]
        return super().parse_args(ctx, args)

    @override
    def invoke(self, ctx: click.Context) -> Any:
        # ortlint creates few reference cycles. Garbage collection during imports and at exit takes 10% of a short run.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except click.ClickException, click.exceptions.Exit, click.Abort:
            raise
        except KeyboardInterrupt:
            ctx.exit(ExitStatus.INTERRUPTED)
        except OrtlintError as error:
            _exit_with_error(str(error))
        except OSError as error:
            if error.filename is None:
                _discard_stdout()
            if isinstance(error, BrokenPipeError):
                ctx.exit(ExitStatus.FAILED)
            _exit_with_error(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        except Exception as error:
            if os.environ.get("ORTLINT_DEBUG"):
                raise
            _exit_with_error(format_internal_error(error))


def _discard_stdout() -> None:
    """Replace stdout, so that the flush at exit does not report a broken pipe or a full disk a second time."""
    sys.stdout = io.StringIO()


def _exit_with_error(message: str) -> NoReturn:
    print_error(message)
    raise click.exceptions.Exit(ExitStatus.FAILED)


@click.group(
    "ortlint", cls=_LazyCommandGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120}
)
@click.version_option(package_name="ortlint", message="ortlint %(version)s")
def main() -> None:
    """Find memory-lifetime bugs in C and C++ that uses ONNX Runtime."""
