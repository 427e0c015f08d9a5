"""`ortlint check`."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import click
from msgspec.structs import replace

from ortlint.cli.console import ExitStatus, open_progress_bar, print_error, write_stderr, write_stdout
from ortlint.cli.options import ProjectCommand, ProjectOptions
from ortlint.cli.rule import complete_rule_names
from ortlint.engine import Checker
from ortlint.project.paths import detect_language
from ortlint.report.baseline_filter import BaselineFilter
from ortlint.report.formats import FORMATS, render_report
from ortlint.report.formats.concise import format_position
from ortlint.report.statistics import STATISTICS_FORMATS, render_statistics
from ortlint.report.summary import format_summary, list_unanalysed_files
from ortlint.report.text import format_count
from ortlint.report.workspace import Workspace
lazy from ortlint.cli.hook import BatchHistory
lazy from ortlint.findings import Report, Severity
lazy from ortlint.fix import plan_fixes, plan_suppressions
lazy from ortlint.project.settings import Settings


def _parse_rule_names(ctx: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name for value in values for name in value.replace(",", " ").split())


def _parse_report_files(
    ctx: click.Context, parameter: click.Parameter, values: tuple[str, ...]
) -> list[tuple[str, Path]]:
    files = []
    for value in values:
        name, _, path = value.partition("=")
        if not path:
            raise click.BadParameter(f"{value!r} is not FORMAT=FILE, as in sarif=ortlint.sarif")
        files.append((click.Choice(FORMATS).convert(name, parameter, ctx), Path(path)))
    return files


_rules_option = partial(
    click.option, multiple=True, metavar="RULES", callback=_parse_rule_names, shell_complete=complete_rule_names
)


@click.command(cls=ProjectCommand)
@click.option("--output-format", type=click.Choice(FORMATS), default="full", help="The format of the findings.")
@click.option(
    "--report",
    "reports",
    multiple=True,
    metavar="FORMAT=FILE",
    callback=_parse_report_files,
    help="Also write a report.",
)
@click.option("--statistics", is_flag=True, help="Print the number of findings for each rule, instead of the findings.")
@_rules_option("--select", help="Run only these rules: names, codes or globs.")
@_rules_option("--ignore", help="Do not run these rules.")
@click.option("--fail-on", type=click.Choice(["error", "warning"]), help="The minimum severity for exit status 1.")
@click.option("--strict/--no-strict", default=None, help="Exit with 2 if any ORT code was not analysed.")
@click.option("--show-gaps", is_flag=True, help="List the unchecked borrows and handles, with causes.")
@click.option("--baseline", type=click.Path(dir_okay=False, path_type=Path), help="Hide the findings in this file.")
@click.option("--no-baseline", is_flag=True, help="Show the findings in the baseline too.")
@click.option("--update-baseline", "update", is_flag=True, help="Record the current findings in the baseline.")
@click.option(
    "--diff-base", metavar="REV", help="Hide the findings that exist at the merge base with this git revision."
)
@click.option("--fix", is_flag=True, help="Apply the fixes that a second analysis confirms.")
@click.option("--diff", is_flag=True, help="Print what --fix would change, and change nothing.")
@click.option("--add-suppressions", is_flag=True, help="Add a NOLINT comment for each finding.")
@click.option("--pre-commit", is_flag=True, help="Skip files in other languages, and join pre-commit's batches.")
@click.option("-q", "--quiet", is_flag=True, help="Print no summary and no progress bar, and list the gaps.")
def check(
    *,
    project: ProjectOptions,
    output_format: str,
    reports: list[tuple[str, Path]],
    statistics: bool,
    select: tuple[str, ...],
    ignore: tuple[str, ...],
    fail_on: Severity | None,
    strict: bool | None,
    show_gaps: bool,
    baseline: Path | None,
    no_baseline: bool,
    update: bool,
    diff_base: str | None,
    fix: bool,
    diff: bool,
    add_suppressions: bool,
    pre_commit: bool,
    quiet: bool,
) -> None:
    """Check files and directories, by default the current directory.

    Exits with 0 if the code is clean, 1 if there are findings, and 2 if it could not be checked.
    """
    _check_mutually_exclusive({"--fix": fix, "--diff": diff, "--update-baseline": update})
    _check_mutually_exclusive({"--add-suppressions": add_suppressions, "--fix": fix, "--update-baseline": update})
    _check_mutually_exclusive({"--statistics": statistics, "--diff": diff})
    if statistics and output_format not in STATISTICS_FORMATS:
        raise click.UsageError(f"--statistics needs one of the formats {', '.join(STATISTICS_FORMATS)}")
    _check_mutually_exclusive({"--update-baseline": update, "--diff-base": diff_base})
    _check_mutually_exclusive({"--update-baseline": update, "--no-baseline": no_baseline})
    _check_mutually_exclusive({"--baseline": baseline, "--no-baseline": no_baseline})
    configured = project.settings
    settings = replace(
        configured,
        select=select or configured.select,
        ignore=ignore if select else (*configured.ignore, *ignore),
        fail_on=fail_on or configured.fail_on,
        strict=configured.strict if strict is None else strict,
        baseline=baseline.absolute() if baseline else configured.baseline,
    )
    paths = list(filter(detect_language, project.paths) if pre_commit else project.paths)
    if not paths:
        return
    make_filter = partial(BaselineFilter, settings, use_baseline=not no_baseline, updating=update, revision=diff_base)
    baseline_filter = make_filter(paths)
    batches = BatchHistory([path for _, path in reports]) if pre_commit and reports else None
    earlier_paths = batches.load_paths() if batches else []
    status_messages: list[str] = []

    with Checker(settings, jobs=project.jobs, cache=project.cache) as checker:
        with open_progress_bar() as progress:
            full_report = checker.check(paths, progress=None if quiet else progress)
        workspace = Workspace(full_report.root)
        if update:
            status_messages.append(baseline_filter.update_baseline(full_report, workspace))
        baseline_filter.analyze_base_revision(checker.check, full_report, workspace)
        report, filter_messages = baseline_filter.filter_report(full_report, workspace)
        status_messages += [] if update else filter_messages

        def recheck_with_overlays(overlays: Mapping[str, str]) -> Report:
            return baseline_filter.filter_report(
                checker.check(paths, overlays=overlays), Workspace(workspace.root, overlays)
            )[0]

        if add_suppressions:
            plan = plan_suppressions(report, recheck_with_overlays)
            action = "--add-suppressions would suppress" if diff else "Suppressed"
        elif fix or diff:
            plan = plan_fixes(report, recheck_with_overlays, checker.find_new_compile_errors)
            action = "--fix would fix" if diff else "Fixed"
        if add_suppressions or fix or diff:
            status_messages.append(f"{action} {format_count(len(plan.fixed), 'finding')}")
            if not diff:
                plan.write_files()
                report, workspace = plan.remaining, Workspace(workspace.root)
        all_paths = [*earlier_paths, *paths]
        saved_report = _check_filtered(checker, all_paths, make_filter(all_paths)) if earlier_paths else report

    if diff:
        click.echo(plan.format_diff(), nl=False)
    elif statistics:
        write_stdout(render_statistics(output_format, report))
    else:
        write_stdout(render_report(output_format, report, workspace))
    # Without a summary, nothing else would show that a clean result is incomplete.
    _print_coverage_gaps(report, workspace, list_gaps=show_gaps or settings.strict or quiet)
    if not quiet:
        for line in (*status_messages, format_summary(report)):
            write_stderr(line)
    for name, path in reports:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(click.unstyle(render_report(name, saved_report, workspace)).encode())
    if batches:
        batches.save_paths(all_paths)
    click.get_current_context().exit(_get_exit_status(report, settings))


def _check_filtered(checker: Checker, paths: Sequence[str], baseline_filter: BaselineFilter) -> Report:
    report = checker.check(paths)
    workspace = Workspace(report.root)
    baseline_filter.analyze_base_revision(checker.check, report, workspace)
    return baseline_filter.filter_report(report, workspace)[0]


def _check_mutually_exclusive(options: Mapping[str, object]) -> None:
    if len(used_options := [name for name, value in options.items() if value]) > 1:
        raise click.UsageError(f"{' and '.join(used_options)} cannot be used together")


def _print_coverage_gaps(report: Report, workspace: Workspace, *, list_gaps: bool) -> None:
    for gap in report.gaps if list_gaps else ():
        if not gap.fatal:
            write_stderr(f"{format_position(gap.loc, workspace)}: note: not analysed: {gap.reason}")
    for failure in list_unanalysed_files(report):
        print_error(f"could not analyse {workspace.get_shell_path(failure.file)}: {failure.reason}")


def _get_exit_status(report: Report, settings: Settings) -> ExitStatus:
    if list_unanalysed_files(report) or (settings.strict and report.gaps):
        return ExitStatus.FAILED
    if any(settings.fail_on in ("warning", finding.severity) for finding in report.findings):
        return ExitStatus.FINDINGS
    return ExitStatus.CLEAN
