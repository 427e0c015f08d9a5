"""The entry points: `check` for one run and `Checker` for many."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import Self
lazy from tempfile import TemporaryDirectory

from msgspec import Struct

from ortlint import version_digest
from ortlint.cache import DiskCache, compute_key, get_user_cache_directory, is_writable
from ortlint.engine.policy import Policy
from ortlint.engine.run_cache import RunCache, compute_models_key
from ortlint.errors import OrtlintError
from ortlint.findings import Report
from ortlint.ir.diagnostic import CompileDiagnostic
from ortlint.project.files import FileCache, FileRecord, IgnoreCacheEntry
from ortlint.project.project import Project
from ortlint.project.settings import Settings, load_settings
lazy from ortlint.engine import tasks
lazy from ortlint.engine.analysis import AnalysisScheduler
lazy from ortlint.engine.compilation import find_new_compile_errors
lazy from ortlint.engine.debug import DebugPlan, build_debug_plan
lazy from ortlint.engine.doctor import DoctorReport, diagnose_setup
lazy from ortlint.engine.pool import Pool
lazy from ortlint.engine.progress import Progress, ProgressTracker
lazy from ortlint.models import list_declarations, list_tracked_names

type Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


class _FileIndex(Struct, array_like=True):
    """The persistent cache of a project's file records and ignore results."""

    records: dict[str, FileRecord]
    ignore_cache: dict[str, IgnoreCacheEntry]


def check(
    paths: Paths = (".",),
    *,
    settings: Settings | None = None,
    overlays: Mapping[str, str] | None = None,
    jobs: int | None = None,
    cache: bool = True,
    progress: Progress | None = None,
) -> Report:
    """Analyse the files and directories in `paths`. Raise OrtlintError for invalid input.

    A file that fails is listed in `Report.failures`. Relative paths start at the working directory. `settings` default
    to those of the project that contains `paths`. `overlays` maps paths to unsaved text. `jobs` defaults to the number
    of processors. `progress` is called with the number of completed tasks and the total known so far.
    """
    paths = _normalize_paths(paths)
    with Checker(settings or load_settings(_get_settings_search_start(paths)), jobs=jobs, cache=cache) as checker:
        return checker.check(paths, overlays=overlays, progress=progress)


class Checker:
    """Runs checks, reusing its worker processes and file index between them. It is not thread-safe."""

    is_exhaustive = False
    """Parse and analyse every file. Tests and benchmarks set it, to check the planner's selection."""

    def __init__(self, settings: Settings, *, jobs: int | None = None, cache: bool = True) -> None:
        if jobs is not None and jobs < 1:
            raise OrtlintError(f"`jobs` must be at least 1, not {jobs}")
        self.settings = settings
        self._jobs = jobs or _count_processors()
        self._resources = ExitStack()
        self._disk_cache = self._open_disk_cache(cache)
        self._index_key = compute_key("files", version_digest.compute_scanner_digest(), os.fsencode(settings.root))
        self._index = self._disk_cache.load(self._index_key, _FileIndex) or _FileIndex({}, {})
        self._index_changed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Stops the workers."""
        with self._resources:
            if self._index_changed:
                self._index_changed = False
                self._disk_cache.save(self._index_key, self._index)

    def check(
        self,
        paths: Paths = (".",),
        *,
        overlays: Mapping[str, str] | None = None,
        progress: Progress | None = None,
    ) -> Report:
        """As `ortlint.check`."""
        with self._open_project(paths, overlays) as project:
            run_cache = None if overlays or self.is_exhaustive else RunCache(project, self._disk_cache)
            run_result = run_cache.load() if run_cache else None
            if run_result is None:
                with self._start_analysis(project, progress) as analysis:
                    run_result = analysis.run()
                if run_cache:
                    run_cache.save(run_result)
                self._disk_cache.prune_if_due()
            return self._policy.build_report(run_result, project)

    def diagnose_setup(self, paths: Paths = (".",), *, progress: Progress | None = None) -> DoctorReport:
        """Report how `paths` are parsed, and which code is not analysed."""
        with self._open_project(paths, None) as project, self._start_analysis(project, progress) as analysis:
            return diagnose_setup(project, analysis)

    def build_debug_plan(self, paths: Paths = (".",)) -> DebugPlan:
        """Run a check and return its plan, whose units can be loaded until `close`."""
        with self._open_project(paths, None) as project, self._start_analysis(project, None) as analysis:
            return build_debug_plan(project, analysis)

    def find_new_compile_errors(
        self, edited: Mapping[str, str], overlays: Mapping[str, str] | None = None
    ) -> list[CompileDiagnostic]:
        """Return the errors that the `edited` texts, keyed by path, add to any includer in any configuration."""
        paths = list(map(os.path.realpath, edited))
        with (
            self._open_project(list(edited), overlays) as before,
            self._open_project(list(edited), {**(overlays or {}), **edited}) as after,
        ):
            try:
                return find_new_compile_errors(before, after, paths, self._pool, self._disk_cache)
            finally:
                self._pool.cancel()

    @contextmanager
    def _open_project(self, paths: Paths, overlays: Mapping[str, str] | None) -> Iterator[Project]:
        tracked_names = list_tracked_names(self.settings.models) if self.settings.models else frozenset()
        files = FileCache(
            self._index.records, _encode_overlays(overlays or {}), self._index.ignore_cache, tracked_names
        )
        modelled_names = list_declarations(self.settings.models) if self.settings.models else ()
        yield Project(_normalize_paths(paths), self.settings, files, modelled_names)
        self._index_changed |= files.changed

    @cached_property
    def _policy(self) -> Policy:
        return Policy(self.settings)

    @cached_property
    def _pool(self) -> Pool:
        pool = Pool(self._jobs)
        self._resources.callback(pool.close)
        return pool

    @contextmanager
    def _start_analysis(self, project: Project, progress: Progress | None) -> Iterator[AnalysisScheduler]:
        # A short run is dominated by its first parse, so the remaining imports overlap with it.
        self._pool.warm_up(tasks.prepare_to_parse)

        try:
            analysis = AnalysisScheduler(
                project, self._disk_cache, ProgressTracker(self._pool, progress), self.is_exhaustive
            )
            analysis.request_initial_parses()
            self._pool.warm_up(
                partial(tasks.prepare_to_analyze, self.settings.models, compute_models_key(project)), worker_count=2
            )
            _ = self._policy  # reject an unknown rule name before the analysis runs
            yield analysis
        finally:
            self._pool.cancel()

    def _open_disk_cache(self, cache: bool) -> DiskCache:
        directory = get_user_cache_directory() if cache else None
        if directory and is_writable(directory):
            return DiskCache(directory)

        temporary_directory = self._resources.enter_context(
            TemporaryDirectory(prefix="ortlint-", ignore_cleanup_errors=True)
        )
        return DiskCache(Path(temporary_directory), read_only=directory)


def _encode_overlays(overlays: Mapping[str, str]) -> dict[str, bytes]:
    return {
        os.path.realpath(path): text.removeprefix("\N{ZERO WIDTH NO-BREAK SPACE}").encode(errors="replace")
        for path, text in overlays.items()
    }


def _normalize_paths(paths: Paths) -> list[str]:
    return [os.fspath(paths)] if isinstance(paths, str | os.PathLike) else [os.fspath(path) for path in paths]


def _get_settings_search_start(paths: list[str]) -> Path:
    """Return the first of `paths` outside the working directory, or else the working directory."""
    working_directory = Path.cwd().resolve()
    return next(
        (path for path in map(Path.resolve, map(Path, paths)) if not path.is_relative_to(working_directory)),
        working_directory,
    )


def _count_processors() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
