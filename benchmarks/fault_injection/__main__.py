"""Injects faults into temporary copies of real projects, and counts those that ortlint finds.

Usage: python -m benchmarks.fault_injection TREES [--faults contracts] [--seed N] [--count 200]

Injection sites are located with tree-sitter. A fault counts as found if a new finding of the expected rule points to a
changed line, or to the affected borrow or acquisition. Each false negative is printed as a diff.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

from benchmarks.fault_injection.repository import Repository
from benchmarks.fault_injection.sampling import EDIT_GENERATORS, InjectionSite, find_sites, sample_sites
from benchmarks.fault_injection.trial import evaluate_edits

MAX_DIAGNOSTIC_COUNT = 8


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("trees", type=Path, metavar="TREES", help="a directory of checkouts")
    parser.add_argument("--faults", choices=EDIT_GENERATORS, default="lifetimes", help="the family of edits")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=200, help="how many edits to sample")
    parser.add_argument("--only", default="", metavar="TEXT", help="keep the sampled edits whose title contains TEXT")
    parser.add_argument("--list", action="store_true", help="print the edits and do not run ortlint")
    parser.add_argument("--context", type=int, default=3, metavar="LINES", help="context lines in each diff")
    parser.add_argument(
        "--at-least", type=float, default=0.9, help="the detection rate below which the exit status is 1"
    )
    parser.add_argument("-j", "--jobs", type=int, help="processes for ortlint")
    options = parser.parse_args()
    if not options.trees.is_dir():
        parser.error(f"{options.trees} is not a directory")
    return options


def format_title(site: InjectionSite) -> str:
    return f"{site.repository.root.name}/{site.edit.changes[0][0]}: {site.edit.kind} [{site.edit.rule}]"


def print_edit(label: str, site: InjectionSite, context: int) -> None:
    print(f"\n{label}: {format_title(site)}\n{site.edit.format_diff(site.repository.sources, context)}", flush=True)


def main() -> int:
    options = parse_options()
    repositories = [Repository(directory) for directory in sorted(options.trees.iterdir()) if directory.is_dir()]
    sites = [site for repository in repositories for site in find_sites(repository, options.faults)]
    sampled = [site for site in sample_sites(sites, options.count, options.seed) if options.only in format_title(site)]
    if not sampled:
        print(f"no injection site in the checkouts in {options.trees}", file=sys.stderr)
        return 2
    if options.list:
        for site in sorted(sampled, key=lambda site: (site.edit.kind, format_title(site))):
            print_edit("edit", site, options.context)
        return 0

    found: Counter[str] = Counter()
    for repository in repositories:
        edits = [site.edit for site in sampled if site.repository is repository]
        for edit, is_found, diagnostics in evaluate_edits(repository, edits, options.jobs) if edits else ():
            found[edit.kind] += is_found
            if not is_found:
                print_edit("missed", InjectionSite(repository, edit), options.context)
                for diagnostic in diagnostics[:MAX_DIAGNOSTIC_COUNT]:
                    print(f"  ortlint: {diagnostic}", flush=True)

    injected, possible = (Counter(site.edit.kind for site in each) for each in (sampled, sites))
    print(f"\n{'Edit':34}{'Found':>6}{'Injected':>9}{'Possible':>10}")
    for kind in sorted(injected):
        print(f"{kind:34}{found[kind]:6}{injected[kind]:9}{possible[kind]:10}")
    detection_rate = found.total() / len(sampled)
    repository_count = len({site.repository for site in sampled})
    print(
        f"{'all':34}{found.total():6}{len(sampled):9}{len(sites):10}  "
        f"{detection_rate:.1%}, in {repository_count} repositories"
    )
    return int(detection_rate < options.at_least)


if __name__ == "__main__":
    sys.exit(main())
