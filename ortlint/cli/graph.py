"""`ortlint graph`."""

import os
from collections.abc import Sequence

import click
from msgspec.structs import replace

from ortlint.cli.console import write_stderr
from ortlint.cli.options import ProjectCommand, ProjectOptions
from ortlint.engine import Checker
from ortlint.errors import OrtlintError
from ortlint.ownership import Scope
from ortlint.project.settings import format_unknown_name
from ortlint.report.graph import render_dot, render_mermaid, render_svg
from ortlint.report.summary import list_unanalysed_files
from ortlint.report.text import format_count

_FORMATS = frozendict({"mermaid": render_mermaid, "dot": render_dot, "svg": render_svg})


@click.command(cls=ProjectCommand)
@click.option("-n", "--name", help="The function or class to draw, with or without its qualifiers.")
@click.option(
    "--line", type=click.IntRange(min=1), help="Draw the last function or class that starts at or before this line."
)
@click.option("--output-format", type=click.Choice(list(_FORMATS)), default="mermaid", help="The graph format.")
def graph(*, project: ProjectOptions, name: str | None, line: int | None, output_format: str) -> None:
    """Draw the ownership graph of a function or class in one file.

    Without --name or --line, draws the only function or class with a broken edge, or else the only one in the file.
    """
    if len(project.paths) != 1 or os.path.isdir(project.paths[0]):
        raise click.UsageError("expected exactly one source file")
    with Checker(project.settings, jobs=project.jobs, cache=project.cache) as checker:
        report = checker.check(project.paths)
    for failure in list_unanalysed_files(report):
        raise OrtlintError(f"could not analyse {failure.file}: {failure.reason}")
    scopes = _merge_scopes([scope for scope in report.scopes if scope.loc.file in report.files])
    if not scopes:
        raise OrtlintError(f"{project.paths[0]} defines no function or class that uses ONNX Runtime")
    scope = _select_scope(scopes, name, line)
    if scope.gaps:
        write_stderr(f"The graph omits {format_count(len(scope.gaps), 'code region')} that could not be analysed")
    click.echo(_FORMATS[output_format](scope).encode(), nl=False)


def _merge_scopes(scopes: Sequence[Scope]) -> list[Scope]:
    """Merge the `scopes` that have the same start location and kind: a template has one for each instantiation."""
    merged: dict[object, Scope] = {}
    for scope in sorted(scopes, key=lambda scope: scope.loc.start):
        key = scope.loc.start, scope.kind
        first = merged.get(key)
        merged[key] = replace(first, edges=first.edges + scope.edges) if first else scope
    return list(merged.values())


def _select_scope(scopes: list[Scope], name: str | None, line: int | None) -> Scope:
    if name is not None:
        matching_scopes = [scope for scope in scopes if scope.name == name]
        matching_scopes = matching_scopes or [scope for scope in scopes if scope.name.endswith(f"::{name}")]
        # The name of a class is also that of its constructors.
        if line is None:
            matching_scopes = [scope for scope in matching_scopes if scope.kind == "class"] or matching_scopes
        if not matching_scopes:
            raise OrtlintError(format_unknown_name("function or class", name, (scope.name for scope in scopes)))
        scopes = matching_scopes
    if line is not None:
        if scopes[0].loc.line > line:
            raise OrtlintError(
                f"nothing to draw starts at or before line {line}; choose from {_format_scope_list(scopes)}"
            )
        return [scope for scope in scopes if scope.loc.line <= line][-1]
    broken_scopes = [scope for scope in scopes if any(edge.broken for edge in scope.edges)]
    for candidates in (broken_scopes, [scope for scope in scopes if scope.edges], scopes):
        if len(candidates) == 1:
            return candidates[0]
    raise OrtlintError(f"choose one with --name or --line: {_format_scope_list(scopes)}")


def _format_scope_list(scopes: list[Scope]) -> str:
    return ", ".join(f"{scope.name} (line {scope.loc.line})" for scope in scopes)
