"""`ortlint debug`: prints the intermediate results of a check."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import click

from ortlint.cli.console import write_stdout
from ortlint.cli.options import ProjectCommand, ProjectOptions
from ortlint.engine import Checker
from ortlint.engine.debug import DebugPlan
from ortlint.ir.printer import format_class, format_function
from ortlint.project.job import Job
from ortlint.project.paths import get_relative_name
from ortlint.report.text import escape_unprintable
lazy from ortlint.analysis.debug import format_states, list_decisions
lazy from ortlint.analysis.driver import analyze_files
lazy from ortlint.models import load_models


@click.group()
def debug() -> None:
    """Print intermediate results, to learn why a bug is missed. The formats may change in any release."""


@debug.command("plan", cls=ProjectCommand)
def print_plan(project: ProjectOptions) -> None:
    """Print the files that are analysed, and the parses that each one needs."""
    with _open_plan(project) as plan:
        for file, units in plan.units.items():
            role = "target" if file in plan.target_files else "dependent"
            _write_lines([f"{file}: {role}", *(f"  parse {_format_job(unit.job)}" for unit in units)])


@debug.command("ir", cls=ProjectCommand)
@click.option("--name", default="", help="Print only the functions and classes whose qualified name contains this.")
def print_ir(project: ProjectOptions, name: str) -> None:
    """Print the IR of the functions and classes that the files define, in each configuration."""
    with _open_plan(project) as plan:
        for file in plan.target_files:
            for planned in plan.units.get(file, ()):
                unit = planned.load()
                texts = [format_class(unit, it) for it in unit.classes if it.loc.file == file and name in it.name]
                texts += [format_function(unit, it) for it in unit.functions if it.loc.file == file and name in it.name]
                if texts:
                    _write_lines([f"# {file} in {_format_job(planned.job)}", *"\n".join(texts).split("\n")])


@debug.command("states", cls=ProjectCommand)
@click.option("--line", type=click.IntRange(min=1), required=True, help="The line before which to print the states.")
def print_states(project: ProjectOptions, line: int) -> None:
    """Print the abstract state of each path, each time that the analysis of a file reaches a line."""
    with _open_plan(project) as plan:
        models = load_models(project.settings.models)
        for file in filter(plan.units.__contains__, plan.target_files):
            lines = format_states(plan.link_program(file, models), models, file, line)
            _write_lines([f"# {file}:{line}", *(lines or ["no path executes a statement that starts on this line"])])


@debug.command("suppressions", cls=ProjectCommand)
def print_suppressions(project: ProjectOptions) -> None:
    """Print the suppressions, refutations and limits that applied, and whether each call was inlined."""
    with _open_plan(project) as plan:
        models = load_models(project.settings.models)
        programs = {file: plan.link_program(file, models) for file in plan.units}
        results = (analyze_files(program, models, [file]) for file, program in programs.items())
        refutations = {refutation for result in results for refutation in result.refutations}
        for file in filter(programs.__contains__, plan.target_files):
            _write_lines([f"# {file}"])
            _write_lines(
                f"{it.loc.file}:{it.loc.line}:{it.loc.column}: [{it.scope}] {it.category} {it.name}: {it.reason}"
                for it in list_decisions(programs[file], models, file, refutations)
            )


@contextmanager
def _open_plan(project: ProjectOptions) -> Iterator[DebugPlan]:
    """Yield the plan while its units can be loaded, then list the files that it lacks."""
    with Checker(project.settings, jobs=project.jobs, cache=project.cache) as checker:
        plan = checker.build_debug_plan(project.paths)
        yield plan
    _write_lines(f"{file}: not analysed: {reason}" for file, reason in plan.skip_reasons.items())
    _write_lines(f"{file}: failed: {reason}" for file, reason in plan.failures.items())


def _format_job(job: Job) -> str:
    return " ".join([get_relative_name(job.path, job.root), *job.flags])


def _write_lines(lines: Iterable[str]) -> None:
    write_stdout("".join(f"{escape_unprintable(line)}\n" for line in lines))
