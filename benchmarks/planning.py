"""Compares the findings of a normal check with those of one that parses and links every file."""

import argparse
import sys
from pathlib import Path

import ortlint


def collect_findings(directory: Path, jobs: int | None, *, is_exhaustive: bool) -> set[str]:
    with ortlint.Checker(ortlint.load_settings(directory), jobs=jobs) as checker:
        checker.is_exhaustive = is_exhaustive
        report = checker.check(directory)
    return {f"{finding.loc.file}:{finding.loc.line}: {finding.rule}" for finding in report.findings}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.planning", description=__doc__)
    parser.add_argument("directories", type=Path, nargs="+", metavar="DIRECTORY")
    parser.add_argument("-j", "--jobs", type=int, metavar="N", help="worker processes")
    options = parser.parse_args()
    has_difference = False
    for directory in options.directories:
        planned = collect_findings(directory.resolve(), options.jobs, is_exhaustive=False)
        exhaustive = collect_findings(directory.resolve(), options.jobs, is_exhaustive=True)
        print(f"{directory}: {len(planned)} findings planned, {len(exhaustive)} exhaustive", flush=True)
        for finding in sorted(planned ^ exhaustive):
            print(f"  only {'planned' if finding in planned else 'exhaustive'}: {finding}", flush=True)
        has_difference |= planned != exhaustive
    return int(has_difference)


if __name__ == "__main__":
    sys.exit(main())
