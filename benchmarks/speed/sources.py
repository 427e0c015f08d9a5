"""Rows for a set of source files with real headers, which clang-tidy can also compile."""

import asyncio
import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from pathlib import Path

from benchmarks.speed.measurement import Measurement, compute_median
from benchmarks.speed.peers import PeerTimes, measure_clang_tidy, measure_cppcheck
from benchmarks.speed.rows import Comparison, Row
from benchmarks.speed.runner import Runner
from benchmarks.speed.workloads import SourceSet
lazy from benchmarks.speed.server import measure_server

_EDITED_PERCENTILES = (10, 30, 50, 70, 90)  # by size


class SourceSetBenchmark:
    def __init__(self, source_set: SourceSet, options: Namespace, runner: Runner, peer_times: PeerTimes) -> None:
        self._source_set, self._options, self._runner, self._peer_times = source_set, options, runner, peer_times
        self._project_flags = [f"-I{directory}" for directory in source_set.includes]
        external = [*(options.sdk / directory for directory in source_set.sdk_includes), options.opencv]
        self._flags = ["-std=c++17", *self._project_flags, *(f"-isystem{path.resolve()}" for path in external)]
        self.clang_tidy_on_one_file = self._make_comparison("clang-tidy", "one file", self._measure_tidy_on_one_file)

    def iter_rows(self, name: str) -> Iterator[Row]:
        runner, one_file = self._runner, [self.clang_tidy_on_one_file]
        step = self._options.clang_tidy_step
        all_files = [self._make_comparison("clang-tidy", f"step {step}", self._measure_tidy_on_all_files)]
        cppcheck = self._make_comparison(
            "cppcheck",
            "all files",
            lambda: measure_cppcheck(self._root, f"-j{runner.job_count}", *self._project_flags, *self._files),
        )

        def check_all_files(*arguments: str) -> Measurement:
            return runner.measure_ortlint(self._root, *arguments, *self._files)

        def measure_edits(workload: Callable[[Path], Measurement]) -> Measurement:
            return runner.measure_after_edits(workload, self._edited_paths)

        def run_on_file(command: str, *arguments: str) -> Callable[[Path], Measurement]:
            return lambda path: runner.measure_ortlint(self._root, *arguments, path, command=command)

        rows: dict[str, tuple[str, Callable[[], Measurement], list[Comparison]]] = {
            "cold": ("Empty cache", lambda: runner.measure_cold(self._root, *self._files), [*all_files, cppcheck]),
            "unchanged": ("Nothing changed", partial(runner.measure_warm, check_all_files), all_files),
            "edit": ("One file edited", partial(measure_edits, run_on_file("check")), one_file),
            "edit-all": (
                "One file edited, all checked",
                partial(measure_edits, lambda _: check_all_files()),
                all_files,
            ),
            "server": (
                "From an edit to its diagnostics",
                lambda: asyncio.run(measure_server(self._root, self._edited_paths)),
                one_file,
            ),
            "graph": ("One file edited", partial(measure_edits, run_on_file("graph", "--line=1000000")), one_file),
            "html": ("Warm cache", partial(runner.measure_warm, partial(check_all_files, "--output-format=html")), []),
        }
        return (Row(f"{name}/{suffix}", *fields) for suffix, fields in rows.items())

    @cached_property
    def _root(self) -> Path:
        root = self._runner.copy_project(self._options.trees / self._source_set.tree)
        (root / "ortlint.toml").write_text(f"flags = {json.dumps(self._flags)}\n")
        return root

    @cached_property
    def _files(self) -> list[str]:
        """The sources, relative to the root, in order of size."""
        paths = sorted(path for pattern in self._source_set.files for path in self._root.glob(pattern))
        if not paths:
            sys.exit(f"nothing in {self._source_set.tree} matches {', '.join(self._source_set.files)}")
        return [str(path.relative_to(self._root)) for path in sorted(paths, key=lambda path: path.stat().st_size)]

    @cached_property
    def _edited_files(self) -> list[str]:
        return [self._files[len(self._files) * percentile // 100] for percentile in _EDITED_PERCENTILES]

    @property
    def _edited_paths(self) -> list[Path]:
        return [self._root / file for file in self._edited_files]

    def _make_comparison(self, tool: str, workload: str, measure: Callable[[], Measurement]) -> Comparison:
        key = repr((tool, workload, self._source_set, self._flags, self._runner.job_count))
        return Comparison(tool, lambda _: self._peer_times.get_time(key, measure))

    def _measure_tidy_on_one_file(self) -> Measurement:
        return compute_median([measure_clang_tidy(self._root, [file], self._flags, 1) for file in self._edited_files])

    def _measure_tidy_on_all_files(self) -> Measurement:
        """With `--clang-tidy-step`, extrapolate from a sample, unless it is too small to keep all processes busy."""
        step, job_count = self._options.clang_tidy_step, self._runner.job_count
        sample = self._files[step // 2 :: step]
        if len(sample) < 4 * job_count:
            sample = sorted(self._files)
        measurement, scale = (
            measure_clang_tidy(self._root, sample, self._flags, job_count),
            len(self._files) / len(sample),
        )
        return measurement._replace(seconds=measurement.seconds * scale, cpu_seconds=measurement.cpu_seconds * scale)
