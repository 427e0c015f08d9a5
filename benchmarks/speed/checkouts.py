"""Rows for repositories as they are checked out: no build, no flags and no SDK."""

import math
from argparse import Namespace
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path

from benchmarks.speed.measurement import Measurement, compute_total
from benchmarks.speed.peers import PeerTimes, measure_cppcheck
from benchmarks.speed.rows import Comparison, Row
from benchmarks.speed.runner import Runner
from benchmarks.speed.workloads import Checkout


class CheckoutBenchmark:
    def __init__(self, checkout: Checkout, options: Namespace, runner: Runner, peer_times: PeerTimes) -> None:
        self._checkout, self._options, self._runner, self._peer_times = checkout, options, runner, peer_times
        self.uses_cppcheck = checkout.peer == "cppcheck"

    def iter_rows(self, name: str, hook_comparison: Comparison) -> Iterator[Row]:
        checkout, comparisons = self._checkout, []
        if self.uses_cppcheck:
            comparisons.append(Comparison("cppcheck", lambda _: self.cppcheck_time, "CPU"))
        elif self._options.baseline:
            comparisons.append(Comparison("the baseline", self._measure_baseline, "CPU"))
        subject = (
            "Whole checkout" if checkout.files == (".",) else ", ".join(Path(file).name for file in checkout.files)
        )
        yield Row(f"{name}/cold", f"{subject}, empty cache", lambda: self.cold_time, comparisons)
        if checkout.edited:
            title = f"Hook on {Path(checkout.edited).name}"
            yield Row(f"{name}/hook", title, partial(self._measure_hook, checkout.edited), [hook_comparison])

    @cached_property
    def cold_time(self) -> Measurement:
        return self._runner.measure_cold(self._root, *self._checkout.files)

    @property
    def cppcheck_time(self) -> Measurement:
        key = repr(("cppcheck", self._checkout.tree, self._checkout.files))
        return self._peer_times.get_time(key, lambda: measure_cppcheck(self._root, *self._checkout.files))

    @cached_property
    def _root(self) -> Path:
        return self._runner.copy_project(self._options.trees / self._checkout.tree)

    def _measure_hook(self, file: str) -> Measurement:
        run_hook = partial(self._runner.measure_ortlint, self._root, "--quiet")
        return self._runner.measure_after_edits(run_hook, [self._root / file] * self._runner.run_count)

    def _measure_baseline(self, measurement: Measurement) -> Measurement:
        executable, files = str(self._options.baseline), self._checkout.files
        cpu_limit = self._options.baseline_limit * measurement.cpu_seconds

        def measure() -> Measurement:
            # The hook's row reuses the cache of the cold run, which the baseline must not clear.
            with self._runner.use_cache("baseline"):
                return self._runner.measure_cold_once([executable], self._root, files, cpu_limit)

        return self._peer_times.get_time(repr((executable, self._checkout.tree, files)), measure, cpu_limit or math.inf)


def make_total_row(benchmarks: Sequence[CheckoutBenchmark]) -> Row:
    """Return the row that sums the cold runs of `benchmarks`."""
    cppcheck = Comparison("cppcheck", lambda _: compute_total([each.cppcheck_time for each in benchmarks]), "CPU")
    return Row(
        "total/cold",
        f"The {len(benchmarks)} checkouts that are compared with cppcheck",
        lambda: compute_total([each.cold_time for each in benchmarks]),
        [cppcheck],
    )
