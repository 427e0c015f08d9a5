"""`ortlint clean`."""

import click

from ortlint.cache import DiskCache, get_user_cache_directory
from ortlint.cli.console import write_stderr
from ortlint.report.text import format_count


@click.command()
def clean() -> None:
    """Delete the cached results and precompiled headers."""
    directory = get_user_cache_directory()
    sizes = DiskCache(directory).clear()
    write_stderr(f"Deleted {format_count(len(sizes), 'file')} ({sum(sizes) / 1e6:.1f} MB) from {directory}")
