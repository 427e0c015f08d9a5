"""`ortlint doctor`: reports the headers and flags in use, the coverage gaps and a suggested next step."""

from collections import Counter
from collections.abc import Iterable, Iterator

import click

from ortlint.cache import get_user_cache_directory
from ortlint.cli.console import open_progress_bar, write_stdout
from ortlint.cli.options import ProjectCommand, ProjectOptions
from ortlint.engine import Checker
from ortlint.project.paths import get_relative_name
from ortlint.report.summary import format_site_counts
from ortlint.report.text import escape_unprintable, format_count
lazy from ortlint.engine.doctor import DoctorReport, ParseReport
lazy from ortlint.ir.unit import Gap

_MAX_LIST_LENGTH = 10
_MAX_DETAILED_FILES = 3


@click.command(cls=ProjectCommand)
def doctor(project: ProjectOptions) -> None:
    """Report which headers and flags are used, and what is missing.

    Pass a file to see how it is parsed.
    """
    with Checker(project.settings, jobs=project.jobs, cache=project.cache) as checker, open_progress_bar() as progress:
        report = checker.diagnose_setup(project.paths, progress=progress)
    sections = [("Project", list(_describe_project(report, project)))]
    if len(report.parses) <= _MAX_DETAILED_FILES:
        for file, parses in report.parses.items():
            sections += [(file, list(_describe_parse(file, parse))) for parse in parses[:_MAX_DETAILED_FILES]]
    sections += [
        *_iter_problem_sections(report),
        ("Suggested model", report.suggested_model),
        ("Next step", [report.suggest_next_step()]),
    ]
    write_stdout("\n".join(_format_section(title, lines) for title, lines in sections if lines))


def _format_section(title: str, lines: list[str]) -> str:
    return (
        click.style(escape_unprintable(title), bold=True)
        + "\n"
        + "".join(f"  {escape_unprintable(line)}\n" for line in lines)
    )


def _describe_project(report: DoctorReport, project: ProjectOptions) -> Iterator[str]:
    parses = report.get_distinct_parses()
    yield f"Root: {report.root}"
    yield f"Files: {len(report.files)}, of which {len(report.parses)} can reach ONNX Runtime"
    yield f"Coverage: {format_site_counts(report.run_result.sites)}"
    yield from _format_value_counts("ORT headers", (_describe_headers(parse) for parse in parses if parse.diagnostics))
    yield from _format_value_counts("Flags", map(_describe_flags_origin, parses))
    yield f"Cache: {get_user_cache_directory() if project.cache else 'off'}"


def _format_value_counts(label: str, values: Iterable[str]) -> Iterator[str]:
    return (
        f"{label}: {value} ({format_count(parse_count, 'parse')})"
        for value, parse_count in Counter(values).most_common()
    )


def _describe_parse(file: str, parse: ParseReport) -> Iterator[str]:
    job = parse.job
    if (main_file := get_relative_name(job.path, job.root)) != file:
        yield f"Parsed as part of: {main_file}"
    yield f"Language: {job.language}"
    yield f"Flags ({_describe_flags_origin(parse)}): {' '.join(job.flags) or 'none'}"
    yield from (f"Inferred include directory: {directory}" for directory in job.inferred_roots)
    if parse.diagnostics:
        yield f"ORT headers: {_describe_headers(parse)}"


def _describe_headers(parse: ParseReport) -> str:
    return parse.diagnostics.sdk if parse.diagnostics and parse.diagnostics.sdk else "built-in declarations"


def _describe_flags_origin(parse: ParseReport) -> str:
    if parse.flags_from is None:
        return "from the settings, or inferred"
    return f"from {parse.flags_from}" + ("" if parse.job.from_build else ", with no entry for the file itself")


def _iter_problem_sections(report: DoctorReport) -> Iterator[tuple[str, list[str]]]:
    run_result = report.run_result
    parses = report.get_distinct_parses()
    missing = report.count_missing_headers().most_common()
    problems = dict.fromkeys(gap for parse in parses if parse.diagnostics for gap in parse.diagnostics.problems)
    sections = {
        "Headers not found": [f"{spelling} ({format_count(file_count, 'file')})" for spelling, file_count in missing],
        "Compile errors": list(map(_format_gap, problems)),
        "Model entries that match nothing in the analysed code": report.unmatched_entries,
        "Files not analysed": [f"{failure.file}: {failure.reason}" for failure in run_result.failures],
        "ONNX Runtime code not analysed": list(map(_format_gap, run_result.gaps)),
    }
    for title, lines in sections.items():
        omitted_count = len(lines) - _MAX_LIST_LENGTH
        yield title, lines[:_MAX_LIST_LENGTH] + ([f"and {omitted_count} more"] if omitted_count > 0 else [])


def _format_gap(gap: Gap) -> str:
    return f"{gap.loc.file}:{gap.loc.line}: {gap.reason}"
