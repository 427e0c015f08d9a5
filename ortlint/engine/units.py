"""Load the unit for each job, from the cache or from a worker."""

import os
from collections.abc import Iterable
from functools import cached_property, partial

from msgspec import Struct

from ortlint import version_digest
from ortlint.cache import DiskCache, compute_key
from ortlint.engine import tasks
from ortlint.engine.links import LinkSummary
from ortlint.engine.progress import ProgressTracker
from ortlint.engine.worker import TaskFailure
from ortlint.project.input_files import InputFinder
from ortlint.project.job import Job
from ortlint.project.paths import PACKAGE, is_inside, is_source
from ortlint.project.project import Project


class UnitEntry(Struct, frozen=True, array_like=True, gc=False):
    """`included_files` are project files. `discovered_dependencies` has the digests of inputs that the key omits."""

    unit: bytes
    links: LinkSummary
    included_files: frozenset[str]
    discovered_dependencies: dict[str, bytes]
    diagnostics: tasks.ParseDiagnostics


class UnitLoader:
    """`failures` gives the reason for each path that a job failed on."""

    def __init__(self, project: Project, disk_cache: DiskCache, tracker: ProgressTracker) -> None:
        self._project, self._files, self._disk_cache, self._tracker = project, project.files, disk_cache, tracker
        self._frontend_digest = version_digest.compute_frontend_digest()
        self._run_id = os.urandom(16)
        self._entries: dict[Job, UnitEntry | None] = {}
        self._requested: set[Job] = set()
        self._tasks: dict[Job, tasks.ParseTask] = {}
        self._identities: dict[str, bytes] = {}
        self.failures: dict[str, str] = {}

    def __contains__(self, job: Job) -> bool:
        return job in self._entries

    def __getitem__(self, job: Job) -> UnitEntry | None:
        """None if the job failed."""
        return self._entries[job]

    def get_task(self, job: Job) -> tasks.ParseTask:
        if job not in self._tasks:
            self._tasks[job] = tasks.ParseTask(job, dict(self._files.overlays), self._disk_cache, self._run_id)
        return self._tasks[job]

    def request_jobs(self, jobs: Iterable[Job]) -> None:
        """Start parsing the `jobs` that are not in the cache. Their entries arrive while the pool is polled."""
        for job in jobs:
            if job not in self._requested:
                self._requested.add(job)
                self._load_or_submit(job)

    def _load_or_submit(self, job: Job) -> None:
        if skip_reason := self._files.scan_file(job.path).skip_reason:
            self._receive_result(job, b"", [], TaskFailure(skip_reason))
            return
        inputs = self._input_finder.find_input_files(job)
        key = self._compute_cache_key(job, inputs)
        entry = self._disk_cache.load(key, UnitEntry)
        if entry is None or any(
            self._get_digest(name) != digest for name, digest in entry.discovered_dependencies.items()
        ):
            self._tracker.submit(
                partial(tasks.run_parse_task, self.get_task(job)), partial(self._receive_result, job, key, inputs)
            )
        else:
            self._entries[job] = entry

    def _receive_result(
        self, job: Job, key: bytes, inputs: list[str], result: tasks.ParseTaskResult | TaskFailure
    ) -> None:
        if isinstance(result, TaskFailure):
            self._entries[job] = None
            self.failures.setdefault(job.path, result.reason)
        else:
            self._entries[job] = self._create_entry(result, key, inputs)

    def _create_entry(self, parsed: tasks.ParseTaskResult, key: bytes, inputs: list[str]) -> UnitEntry:
        project, known_inputs = self._project, set(inputs)
        read_paths = {path if path in known_inputs else os.path.realpath(path) for path in parsed.included}
        others = sorted(path for path in read_paths - known_inputs if not is_inside(path, PACKAGE))
        names = frozenset(map(project.get_name, read_paths & project.project_files))
        discovered_dependencies = {project.get_name(path): self._files.get_digest(path) for path in others}
        entry = UnitEntry(parsed.unit, parsed.links, names, discovered_dependencies, parsed.diagnostics)
        if self._files.is_unchanged((*inputs, *others)):
            self._disk_cache.save(key, entry)
        return entry

    def _get_digest(self, name: str) -> bytes:
        return self._files.get_digest(self._project.get_path(name))

    def _compute_cache_key(self, job: Job, inputs: list[str]) -> bytes:
        """Return a cache key for `job` that does not depend on the project's root."""
        identities = self._identities
        for path in inputs:
            if path not in identities:
                identities[path] = os.fsencode(self._project.get_name(path)) + self._files.get_digest(path)
        lists = map(self._project.make_portable_key, (job.flags, job.inferred_roots, job.sdk_roots))
        # A macro can expand to the name of any header.
        is_computed = any(
            self._files.scan_file(path).has_computed_include
            for path in self._project.project_files.intersection(inputs)
        )
        header_names = self._header_names if is_computed else b""
        input_identities = [identities[path] for path in inputs]
        return compute_key(
            self._frontend_digest,
            job.language,
            job.from_build,
            job.complete_stems,
            job.modelled_names,
            *lists,
            input_identities,
            header_names,
        )

    @cached_property
    def _input_finder(self) -> InputFinder:
        return InputFinder(self._project.graph.resolver, self._files)

    @cached_property
    def _header_names(self) -> bytes:
        return compute_key(
            self._project.make_portable_key(sorted(path for path in self._project.tree.files if not is_source(path)))
        )
