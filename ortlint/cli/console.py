"""Terminal output of the commands. Results go to stdout and all other messages to stderr."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from enum import IntEnum
from functools import cache
from typing import NoReturn

import click
lazy from tqdm import tqdm

from ortlint.report.text import escape_unprintable

PROGRESS_DELAY_SECONDS = 1.0


class ExitStatus(IntEnum):
    CLEAN = 0
    FINDINGS = 1
    FAILED = 2
    INTERRUPTED = 130


def write_stdout(text: str) -> None:
    """Write `text` to stdout, without its ANSI color codes if color is disabled."""
    click.echo(text, nl=False, color=_get_color_override())


def write_stderr(message: str) -> None:
    click.echo(escape_unprintable(message), err=True)


def print_error(message: str) -> None:
    prefix = click.style("ortlint: error:", fg="red", bold=True)
    click.echo(f"{prefix} {escape_unprintable(message)}", err=True, color=_get_color_override())


def _get_color_override() -> bool | None:
    """Return whether the environment forces color on or off, or None to enable it only on a terminal."""
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    return True if os.environ.get("FORCE_COLOR") else None


def _erase_line() -> None:
    """tqdm clears its bar with spaces, which would trail the first finding and defeat an editor's problem matcher."""
    click.echo("\x1b[2K", nl=False, err=True, color=os.environ.get("TERM") != "dumb")


@contextmanager
def open_progress_bar() -> Iterator[Callable[[int, int], None]]:
    """Yield a `progress` callback that draws a bar after `PROGRESS_DELAY_SECONDS`, if stderr is a terminal."""
    start_time = time.monotonic()
    with ExitStack() as stack:

        @cache
        def get_bar() -> tqdm[NoReturn]:
            tqdm.monitor_interval = 0  # no thread: the engine may fork
            stack.callback(_erase_line)
            return stack.enter_context(tqdm(total=1, bar_format="Checking {bar} {percentage:3.0f}%", leave=False))

        def update_progress(done: int, total: int) -> None:
            if time.monotonic() - start_time >= PROGRESS_DELAY_SECONDS and sys.stderr.isatty():
                get_bar().total, get_bar().n = total, done
                get_bar().refresh()

        yield update_progress
