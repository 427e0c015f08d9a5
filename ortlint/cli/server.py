"""`ortlint server`."""

import click

lazy from ortlint.server import run_server


@click.command()
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # many clients pass this option
def server() -> None:
    """Run the language server on stdin and stdout."""
    click.get_current_context().exit(run_server())
