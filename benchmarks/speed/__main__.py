"""Times ortlint and other tools on the same files and cores, and prints a Markdown table. Linux only."""

import argparse
import os
import re
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed.checkouts import CheckoutBenchmark, make_total_row
from benchmarks.speed.peers import PeerTimes
from benchmarks.speed.rows import TABLE_HEADER, Row, measure_row
from benchmarks.speed.runner import ORTLINT, Runner
from benchmarks.speed.sources import SourceSetBenchmark
from benchmarks.speed.synthetic import iter_synthetic_rows
from benchmarks.speed.workloads import DEFAULT_WORKLOADS, load_workloads


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    add = parser.add_argument
    add("--trees", type=Path, required=True, metavar="DIRECTORY", help="contains the trees that the workloads name")
    add("--sdk", type=Path, required=True, metavar="DIRECTORY", help="the install prefix of ONNX Runtime")
    add("--opencv", type=Path, default="/usr/include/opencv4", metavar="DIRECTORY", help="OpenCV's include directory")
    add("--workloads", type=Path, default=DEFAULT_WORKLOADS, metavar="FILE", help="replaces workloads.toml")
    add("--only", default="", metavar="REGEX", help="keep the rows whose name matches")
    add("--list", action="store_true", help="print the names of the rows, and measure nothing")
    add("--runs", type=int, default=5, metavar="N", help="runs for each median with a warm cache (default: 5)")
    add("--cold-runs", type=int, default=3, metavar="N", help="runs for each median with an empty cache (default: 3)")
    add("-j", "--jobs", type=int, default=os.process_cpu_count(), metavar="N", help="processes for each tool")
    add("--baseline", type=lambda text: Path(text).absolute(), metavar="EXECUTABLE", help="another ortlint")
    add(
        "--baseline-limit",
        type=float,
        default=0,
        metavar="FACTOR",
        help="stop the baseline at this multiple of ortlint's CPU time, and report a lower bound",
    )
    add("--clang-tidy-step", type=int, default=1, metavar="N", help="run clang-tidy on every Nth file, and extrapolate")
    add("--tool-times", type=Path, metavar="FILE", help="keep the times of the other tools in this file")
    add("--ortlint-only", action="store_true", help="run no other tool")
    return parser.parse_args()


def iter_rows(options: argparse.Namespace, runner: Runner) -> Iterator[Row]:
    workloads, peer_times = load_workloads(options.workloads), PeerTimes(options.tool_times)
    sources = {name: SourceSetBenchmark(each, options, runner, peer_times) for name, each in workloads.sources.items()}
    checkouts = {
        name: CheckoutBenchmark(each, options, runner, peer_times) for name, each in workloads.checkouts.items()
    }
    for name, source_set in sources.items():
        yield from source_set.iter_rows(name)
    for name, checkout in checkouts.items():
        yield from checkout.iter_rows(name, next(iter(sources.values())).clang_tidy_on_one_file)
    if compared := [checkout for checkout in checkouts.values() if checkout.uses_cppcheck]:
        yield make_total_row(compared)
    yield from iter_synthetic_rows(runner)


def main() -> None:
    options = parse_options()
    with TemporaryDirectory() as temporary_directory:
        runner = Runner(Path(temporary_directory).resolve(), options.jobs, options.runs, options.cold_runs)
        rows = [row for row in iter_rows(options, runner) if re.search(options.only, row.name)]
        if options.list:
            print(*(f"{row.name}: {row.title}" for row in rows), sep="\n")
            return
        runner.compile_bytecode(ORTLINT)
        if options.baseline and not options.ortlint_only:
            runner.compile_bytecode([options.baseline])
        print(f"{options.jobs} processes.\n\n{TABLE_HEADER}")
        for row in rows:
            print(measure_row(row, compare=not options.ortlint_only), flush=True)


if __name__ == "__main__":
    main()
