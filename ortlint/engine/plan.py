"""Analyze files, and parse the other files that each analysis turns out to need.

The units of a file depend only on the file and the project, never on the other target files. A run on a few files
therefore agrees with a full run, and shares its cached results.
"""

import os
from collections.abc import Callable, Collection, Generator, Iterable
from functools import cache, partial
from itertools import filterfalse, islice

from ortlint import version_digest
from ortlint.analysis.program.linker import Import
from ortlint.analysis.results import AnalysisResult, merge_file_results
from ortlint.cache import DiskCache, compute_key
from ortlint.engine import tasks
from ortlint.engine.links import LinkSummary
from ortlint.engine.progress import ProgressTracker
from ortlint.engine.run_cache import compute_models_key
from ortlint.engine.sites.index import SiteIndex
from ortlint.engine.units import UnitEntry, UnitLoader
from ortlint.engine.worker import TaskFailure
from ortlint.ir.code import get_declaring_file, get_usr
from ortlint.project.index.dependencies import MAX_OVERRIDERS, Declaration
from ortlint.project.job import Job
from ortlint.project.paths import compute_distance, is_source
from ortlint.project.project import Project

type _Coroutine[T] = Generator[None, None, T]
"""A generator that yields while it waits for a worker."""

type _Results = dict[str, AnalysisResult]


class Planner:
    """With `exhaustive`, a file is linked with the definitions of all that it references, transitively."""

    def __init__(self, project: Project, disk_cache: DiskCache, tracker: ProgressTracker, exhaustive: bool) -> None:
        self._project, self._disk_cache, self._tracker, self._exhaustive = project, disk_cache, tracker, exhaustive
        self._dependencies = project.dependencies
        self._models_key = compute_models_key(project)
        self._version_key = compute_key(version_digest.compute_analysis_digest(), self._models_key)
        self._find_provider_jobs = cache(self._compute_provider_jobs)
        self.units = UnitLoader(project, disk_cache, tracker)
        self.sites = SiteIndex(project, disk_cache)
        self.results: dict[str, AnalysisResult] = {}
        self.failures: dict[str, str] = {}
        self.defining_jobs: dict[str, list[Job]] = {}
        """For each analysed file, the jobs that contain its code."""
        self.linked_jobs: dict[str, list[Job]] = {}
        """For each analysed file, the jobs whose units it was analysed with."""
        if project.settings.models:
            # report an invalid model file here, not as a failure of a source file
            tasks.load_models(project.settings.models, self._models_key)

    def analyze_files(self, paths: Iterable[str]) -> None:
        self.results |= self._compute_results(paths, self._find_defining_jobs)

    def analyze_instantiations(self, headers: Iterable[str]) -> dict[str, AnalysisResult]:
        """Return the results for what other files instantiate from those `headers` that are not in `results`."""
        return self._compute_results(headers, partial(self._find_including_jobs, is_whole=False))

    def find_referenced_methods(self, paths: Iterable[str]) -> dict[str, set[str]]:
        """Parse `paths`, and return the `Class::method` names that each may call. Omit a file whose parse fails."""
        included = filterfalse(self._project.is_excluded, sorted(set(paths)))
        jobs_by_path = self._run_coroutines({path: self._find_defining_jobs(path) for path in included})
        return {
            path: {it for _, entry in parsed for it in entry.links.methods}
            for path, jobs in jobs_by_path.items()
            if len(parsed := self._get_parsed_entries(jobs)) == len(jobs)
        }

    def list_linked_files(self, path: str) -> set[str]:
        """Return the names of the project files from which the result for `path` was computed."""
        return {name for _, entry in self._get_parsed_entries(self.linked_jobs[path]) for name in entry.included_files}

    def _compute_results(self, paths: Iterable[str], find_jobs: Callable[[str], _Coroutine[list[Job]]]) -> _Results:
        new = filterfalse(self._project.is_excluded, sorted(set(paths).difference(self.results)))
        return self._run_coroutines({path: self._analyze_file(path, find_jobs(path)) for path in new})

    def _run_coroutines[T](self, coroutines: dict[str, _Coroutine[T]]) -> dict[str, T]:
        """The `coroutines` are interleaved, so that their tasks run in parallel."""
        results = {}
        while coroutines:
            completed_count = self._tracker.completed_count
            for path, coroutine in list(coroutines.items()):
                try:
                    next(coroutine)
                except StopIteration as done:
                    del coroutines[path]
                    results[path] = done.value
            if completed_count == self._tracker.completed_count:
                self._tracker.drain()
        return results

    def _analyze_file(self, path: str, defining_jobs: _Coroutine[list[Job]]) -> _Coroutine[AnalysisResult]:
        self.defining_jobs[path] = yield from defining_jobs
        jobs = self.linked_jobs[path] = self._select_distinct_jobs(path)
        if not jobs:
            return AnalysisResult()
        results: _Results = {}
        searched: set[Import] = set()
        keys = None
        while keys is None or keys:
            latest = yield from self._run_task(path, keys, frozenset(searched))
            changed_keys = yield from self._link_imports(jobs, latest, searched)
            # A task analyses nothing if the IR alone shows an import that has not been searched for.
            if tasks.IMPORTS_KEY not in latest:
                results, keys = results | latest, changed_keys
        return merge_file_results(results.values())

    def _link_imports(self, jobs: list[Job], results: _Results, searched: set[Import]) -> _Coroutine[tuple[str, ...]]:
        """Add the providers of the imports of `results` to `jobs`. Return the keys of the results that gained one."""
        imports = sorted({it for result in results.values() for it in result.imports} - searched)
        searched.update(imports)
        yield from self._await_jobs(job for it in imports for job in self._find_provider_jobs(it))
        known = set(jobs)
        new_jobs = {
            it: [
                job
                for job, entry in self._get_parsed_entries(self._find_provider_jobs(it))
                if job not in known and get_usr(it.symbol) in _get_provided_usrs(entry.links, it)
            ]
            for it in imports
        }
        jobs += dict.fromkeys(job for found in new_jobs.values() for job in found)
        return tuple(key for key, result in results.items() if any(map(new_jobs.get, result.imports)))

    def _run_task(self, path: str, keys: tuple[str, ...] | None, searched: frozenset[Import]) -> _Coroutine[_Results]:
        survey: tasks.Survey = "exhaustive" if self._exhaustive else "static"
        project, name = self._project, self._project.get_name(path)
        # Equal units are kept if their macros differ, since those select the variants of the other files.
        units = {
            (entry.unit, tasks.get_macros(job)): (entry.unit, self.units.get_task(job))
            for job, entry in self._get_parsed_entries(self.linked_jobs[path])
        }
        cache_key = compute_key(self._version_key, name, list(units), survey, keys, sorted(searched))
        if (cached := self._disk_cache.load(cache_key, dict[str, AnalysisResult])) is not None:
            return cached
        task = tasks.AnalysisTask(
            name, tuple(units.values()), project.settings.models, self._models_key, survey, keys, searched
        )
        received: list[_Results | TaskFailure] = []
        self._tracker.submit(partial(tasks.run_analysis_task, task), received.append)
        while not received:
            yield
        if isinstance(results := received[0], TaskFailure):
            self.failures[path] = results.reason
            return {}
        if project.files.is_unchanged(map(str, project.settings.models)):
            self._disk_cache.save(cache_key, results)
        return results

    def _select_distinct_jobs(self, path: str) -> list[Job]:
        """Return the defining jobs of `path`, without those that only repeat the definitions of a header."""
        name, jobs, seen = self._project.get_name(path), list[Job](), set[bytes]()
        for job, entry in self._get_parsed_entries(self.defining_jobs[path]):
            digests = entry.links.digests_by_file.get(name)
            # Another configuration of a linked source may have other bodies for the methods of the header's classes.
            is_linked = job.path == path or not jobs or any(it.path == job.path for it in jobs)
            if digests is not None and (is_linked or not seen.issuperset(digests)):
                jobs.append(job)
                seen.update(digests)
        return jobs

    def _find_defining_jobs(self, path: str) -> _Coroutine[list[Job]]:
        if is_source(path):
            return (yield from self._await_jobs(self._project.get_jobs(path)))
        # A header that cannot reach ORT matters only through the instantiations in its includers.
        may_reach_ort = self._dependencies.may_reach_ort(path)
        jobs = yield from self._find_including_jobs(path, is_whole=may_reach_ort or self._exhaustive)
        is_hosted = any(job.defines_all_of(path) for job in jobs) and not self._dependencies.has_unhosted_code(path)
        if may_reach_ort and not is_hosted:
            jobs += yield from self._await_jobs(self._project.get_jobs(path))
        return jobs

    def _find_including_jobs(self, header: str, *, is_whole: bool) -> _Coroutine[list[Job]]:
        """Return the jobs that instantiate templates of `header` and, if `is_whole`, those that define all of it."""
        users = sorted(it for it in self._find_instantiating_files(header) if not self._project.is_excluded(it))
        files = [header, *users] if is_whole else users
        jobs = yield from self._await_jobs(job for file in files for job in self._get_containing_jobs(file))
        name = self._project.get_name(header)
        return [job for job, entry in self._get_parsed_entries(jobs) if name in entry.included_files]

    def _find_instantiating_files(self, header: str) -> Collection[str]:
        if self._exhaustive:
            return list(filter(is_source, self._dependencies.find_transitive_includers(header)))
        return set(self._dependencies.iter_template_users(header))

    def _get_containing_jobs(self, path: str) -> list[Job]:
        includer = path if is_source(path) else self._dependencies.find_including_source(path)
        return self._project.get_header_jobs(includer, path)

    def _compute_provider_jobs(self, imported: Import) -> list[Job]:
        paths = self._find_defining_files(imported)
        is_needed = self._dependencies.may_reach_ort if imported.forwards_pointers else self.sites.manages_ownership
        if not imported.required and not any(map(is_needed, paths)):
            return []
        return list(dict.fromkeys(job for path in paths for job in self._get_containing_jobs(path)))

    def _find_defining_files(self, imported: Import) -> list[str]:
        declared_in = self._project.get_path(imported.base_file or get_declaring_file(imported.symbol))
        if imported.users:
            users = self._dependencies.find_users(Declaration(imported.name, declared_in))
            return [path for path in users if is_source(path) and self._dependencies.may_reach_ort(path)]
        if not imported.base_file:
            return self._dependencies.find_defining_files(imported.name, declared_in)
        *_, base, method = "", *imported.name.split("::")
        overriders = list(islice(self._dependencies.iter_overriders(base, method, declared_in), MAX_OVERRIDERS + 1))
        if len(overriders) > MAX_OVERRIDERS:
            directory = os.path.dirname(declared_in)
            overriders = sorted(overriders, key=lambda it: compute_distance(directory, it[0]))[:2]
        return [
            path
            for file, name in overriders
            for path in self._dependencies.find_defining_files(f"{name}::{method}", file) or [file]
        ]

    def _await_jobs(self, jobs: Iterable[Job]) -> _Coroutine[list[Job]]:
        jobs = list(dict.fromkeys(jobs))
        self.units.request_jobs(jobs)
        for job in jobs:
            while job not in self.units:
                yield
        return jobs

    def _get_parsed_entries(self, jobs: Iterable[Job]) -> list[tuple[Job, UnitEntry]]:
        return [(job, entry) for job in jobs if (entry := self.units[job])]


def _get_provided_usrs(links: LinkSummary, imported: Import) -> frozenset[str]:
    return links.used if imported.users else links.overridden if imported.base_file else links.exports
