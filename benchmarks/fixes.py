"""Measures the share of findings that get a verified fix, in each checkout of a directory. It writes to none."""

import argparse
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

import ortlint
from ortlint.findings import Fix
from ortlint.fix import plan_fixes


def count_fixes(checkout: Path, jobs: int | None, patch_directory: Path | None) -> Counter[str]:
    """Plan the fixes of `--fix`, then plan again with those that need a decision."""
    with ortlint.Checker(ortlint.load_settings(checkout), jobs=jobs) as checker:

        def recheck(overlays: Mapping[str, str]) -> ortlint.Report:
            return checker.check(checkout, overlays=overlays)

        report = checker.check(checkout)
        automatic = complete = plan_fixes(report, recheck, checker.find_new_compile_errors)
        if any(finding.fix and finding.fix.decision for finding in report.findings):
            complete = plan_fixes(
                accept_decisions(report),
                lambda overlays: accept_decisions(recheck(overlays)),
                checker.find_new_compile_errors,
            )
    if patch_directory and automatic.texts:
        patch_directory.mkdir(parents=True, exist_ok=True)
        (patch_directory / f"{checkout.name}.patch").write_bytes(automatic.format_diff())
    return Counter(
        findings=len(report.findings),
        proposed=sum(finding.fix is not None for finding in report.findings),
        verified=max(len(complete.fixed), len(automatic.fixed)),
        automatic=len(automatic.fixed),
    )


def accept_decisions(report: ortlint.Report) -> ortlint.Report:
    return replace(report, findings=tuple(replace(each, fix=remove_decision(each.fix)) for each in report.findings))


def remove_decision(fix: Fix | None) -> Fix | None:
    return fix and replace(fix, decision="", fallback=remove_decision(fix.fallback))


def format_counts(counts: Counter[str]) -> str:
    total = counts["findings"]
    shares = (
        f"{counts[key]} {key} ({counts[key] / (total or 1):.0%})" for key in ("proposed", "verified", "automatic")
    )
    return f"{total} findings, {', '.join(shares)}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.fixes", description=__doc__)
    parser.add_argument("directory", type=Path, help="a directory with one checkout in each subdirectory")
    parser.add_argument("-j", "--jobs", type=int, metavar="N", help="worker processes")
    parser.add_argument("--patches", type=Path, metavar="DIRECTORY", help="save the patch of each checkout here")
    options = parser.parse_args()
    total: Counter[str] = Counter()
    for checkout in sorted(filter(Path.is_dir, options.directory.iterdir())):
        counts = count_fixes(checkout.resolve(), options.jobs, options.patches)
        print(f"{checkout.name}: {format_counts(counts)}", flush=True)
        total += counts
    print(f"total: {format_counts(total)}")


if __name__ == "__main__":
    main()
