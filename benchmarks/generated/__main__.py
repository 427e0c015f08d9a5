"""Prints how often ortlint agrees with the real library on generated programs."""

import tempfile
from collections import Counter
from functools import partial
from pathlib import Path

import click

from .compare import Comparison, compare_with_oracle, make_oracle_input, predict_result, write_program
from .generate import generate_program
from .oracle import BenchmarkError, Oracle, OracleResult
from .shrink import shrink_programs

_DIRECTORY = click.Path(file_okay=False, resolve_path=True, path_type=Path)


def _parse_seed_range(context: click.Context, parameter: click.Parameter, text: str) -> range:
    first, _, end = text.partition(":")
    if not (first.isdecimal() and end.isdecimal() and int(first) < int(end)):
        raise click.BadParameter("expected A:B with A < B, such as 0:100")
    return range(int(first), int(end))


@click.command(help=__doc__)
@click.option("--sdk", type=_DIRECTORY, required=True, help="The install prefix of ONNX Runtime.")
@click.option(
    "--seeds", callback=_parse_seed_range, required=True, metavar="A:B", help="The seeds from A to B, excluding B."
)
@click.option("--cache", type=_DIRECTORY, help="Cache the oracle's results in this directory.")
@click.option("--oracle-only", is_flag=True, help="Fill the cache without running ortlint or printing the results.")
@click.option(
    "--keep", type=_DIRECTORY, help="Write each program with a disagreement to a subdirectory of this directory."
)
@click.option("--shrink", "minimise", is_flag=True, help="Minimise those programs first.")
@click.option("-j", "--jobs", type=click.IntRange(1), default=1, help="The number of processes for ortlint.")
def main(
    sdk: Path, seeds: range, cache: Path | None, oracle_only: bool, keep: Path | None, minimise: bool, jobs: int
) -> None:
    if oracle_only and not cache:
        raise click.UsageError("--oracle-only needs --cache")
    programs = {seed: generate_program(seed) for seed in seeds}
    try:
        with tempfile.TemporaryDirectory() as work_directory:
            oracle = Oracle(sdk, Path(work_directory), cache or Path(work_directory, "oracle-results"))
            oracle_inputs = [make_oracle_input(program) for program in programs.values()]
            if oracle_only:
                click.echo(f"classified {len(oracle.classify_programs(oracle_inputs))} programs")
                return
            run_comparison = partial(compare_with_oracle, oracle=oracle, jobs=jobs)
            comparisons = dict(zip(seeds, run_comparison(oracle_inputs), strict=True))
            _print_statistics(list(comparisons.values()))
            mispredicted = [
                seed for seed in seeds if comparisons[seed].oracle_result is not predict_result(programs[seed])
            ]
            click.echo(f"results that the model did not predict: {len(mispredicted)} {mispredicted or ''}".rstrip())
            disagreements = {seed: comparison for seed, comparison in comparisons.items() if not comparison.agrees}
            if minimise:
                cases = [(programs[seed], comparison) for seed, comparison in disagreements.items()]
                disagreements = dict(zip(disagreements, shrink_programs(cases, run_comparison), strict=True))
        for seed, comparison in disagreements.items():
            problem = (
                "false positive"
                if comparison.oracle_result is OracleResult.CLEAN
                else f"missed {comparison.oracle_result}"
            )
            click.echo("\n  ".join([f"seed {seed}: {problem}", *(finding.text for finding in comparison.findings)]))
            if keep:
                write_program(keep / str(seed), comparison.files)
    except (BenchmarkError, OSError) as error:
        raise click.ClickException(str(error)) from error


def _print_statistics(comparisons: list[Comparison]) -> None:
    total = Counter(comparison.oracle_result for comparison in comparisons)
    agreed = Counter(comparison.oracle_result for comparison in comparisons if comparison.agrees)
    clean, true_negatives = total.pop(OracleResult.CLEAN, 0), agreed.pop(OracleResult.CLEAN, 0)
    click.echo(f"bugs found: {_format_ratio(agreed.total(), total.total())}")
    for result in sorted(total):
        click.echo(f"  {result}: {_format_ratio(agreed[result], total[result])}")
    click.echo(f"false positives: {_format_ratio(clean - true_negatives, clean)} clean programs")


def _format_ratio(numerator: int, denominator: int) -> str:
    return f"{numerator}/{denominator} ({numerator / denominator:.1%})" if denominator else "0/0"


if __name__ == "__main__":
    main()
