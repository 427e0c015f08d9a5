"""Compares the compile errors of every translation unit that an edit affects."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, partial
from pathlib import Path

from msgspec.structs import replace

from ortlint.cache import DiskCache, compute_key
from ortlint.engine.pool import Pool
from ortlint.engine.worker import TaskFailure
from ortlint.ir.diagnostic import CompileDiagnostic
from ortlint.project.input_files import InputFinder
from ortlint.project.job import Job
from ortlint.project.paths import PACKAGE, is_inside, is_source
from ortlint.project.project import Project
from ortlint.version_digest import compute_frontend_digest
lazy from ortlint.frontend.compile_errors import list_compile_errors
lazy from ortlint.frontend.source_cache import SourceCache

type _JobResult = list[CompileDiagnostic] | TaskFailure


def find_new_compile_errors(
    original: Project, edited: Project, paths: Iterable[str], pool: Pool, disk_cache: DiskCache
) -> list[CompileDiagnostic]:
    """Return the errors that `edited` has and `original` has not. The two differ in the files `paths`.

    A job that fails yields an error without `lines`. The line is 0 if any of several equal errors may be new.
    """
    after = _compile_jobs(edited, _find_affected_jobs(original, paths), pool, disk_cache)
    failures = [job for job, errors in after.items() if isinstance(errors, TaskFailure)]
    erroneous = {job: errors for job, errors in after.items() if isinstance(errors, list) and errors}
    # Jobs whose errors are all in one shared prefix need only one parse of the unedited text between them.
    shared = {tuple(errors): job for job, errors in erroneous.items() if all(it.prefix_key for it in errors)}
    before = _compile_jobs(original, shared.values(), pool, disk_cache)
    preexisting = {errors for errors, job in shared.items() if _are_in_prefix(errors, before[job])}
    unexplained = [job for job, errors in erroneous.items() if tuple(errors) not in preexisting]
    before |= _compile_jobs(original, [job for job in unexplained if job not in before], pool, disk_cache)
    new_errors = []
    for job in unexplained:
        if isinstance(old_errors := before[job], TaskFailure):
            failures.append(job)
        else:
            new_errors += _subtract_errors(erroneous[job], old_errors)
    return [*dict.fromkeys(new_errors), *(CompileDiagnostic(job.path, "the parse failed", ()) for job in failures)]


def _are_in_prefix(errors: Sequence[CompileDiagnostic], old_errors: _JobResult) -> bool:
    """Whether the same prefix has all of `errors` in `old_errors`."""
    return not isinstance(old_errors, TaskFailure) and not _subtract_errors(
        errors, [it for it in old_errors if it.prefix_key == errors[0].prefix_key]
    )


def _subtract_errors(
    errors: Sequence[CompileDiagnostic], old_errors: list[CompileDiagnostic]
) -> list[CompileDiagnostic]:
    """Errors are counted by path and message. Their `source_line` only tells which of equal errors are the new ones."""
    excess = Counter((it.path, it.message) for it in errors) - Counter((it.path, it.message) for it in old_errors)
    old_lines = {(it.path, it.message, it.source_line) for it in old_errors}
    new_errors = []
    for (path, message), count in excess.items():
        equal = [it for it in errors if (it.path, it.message) == (path, message)]
        located = [it for it in equal if (path, message, it.source_line) not in old_lines]
        new_errors += located if len(located) == count else [CompileDiagnostic(path, message, ((path, 0),))]
    return new_errors


def _find_affected_jobs(project: Project, paths: Iterable[str]) -> list[Job]:
    """Includers count even if they are excluded, were not named in the check, or do not use ORT."""
    jobs: list[Job] = []
    for path in paths:
        for includer in dict.fromkeys((path, *project.dependencies.find_transitive_includers(path))):
            host = includer if is_source(includer) else project.dependencies.find_including_source(includer)
            jobs += project.build_branch_jobs(host, includer, path)
    return list(dict.fromkeys(replace(job, complete_stems=None) for job in jobs))  # the stems affect only lowering


def _compile_jobs(project: Project, jobs: Iterable[Job], pool: Pool, disk_cache: DiskCache) -> dict[Job, _JobResult]:
    """Return the errors of each of `jobs`, from `disk_cache` if none of the files that it may read has changed."""
    results: dict[Job, _JobResult] = {}
    files, run_id = project.files, os.urandom(16)
    input_finder = InputFinder(project.graph.resolver, files)

    def receive_result(
        job: Job, key: bytes, inputs: list[str], result: tuple[list[CompileDiagnostic], set[str]] | TaskFailure
    ) -> None:
        if isinstance(result, TaskFailure):
            results[job] = result
            return
        results[job], read_paths = result
        has_other_inputs = any(not is_inside(os.path.realpath(it), PACKAGE) for it in read_paths.difference(inputs))
        # A macro can expand to the name of any header, including one that is created later.
        is_computed = any(files.scan_file(it).has_computed_include for it in project.project_files.intersection(inputs))
        if not has_other_inputs and not is_computed and files.is_unchanged(inputs):
            disk_cache.save(key, results[job])

    for job in jobs:
        inputs = input_finder.find_input_files(job)
        digests = [(os.fsencode(path), files.get_digest(path)) for path in inputs]
        key = compute_key("compile errors", compute_frontend_digest(), repr(job), digests)
        if (cached := disk_cache.load(key, list[CompileDiagnostic])) is not None:
            results[job] = cached
        else:
            task = partial(_compile_job, job, dict(files.overlays), disk_cache.directory, run_id)
            pool.submit(task, partial(receive_result, job, key, inputs))
    pool.finish()
    return results


def _compile_job(
    job: Job, overlays: Mapping[str, bytes], cache_directory: Path, run_id: bytes
) -> tuple[list[CompileDiagnostic], set[str]]:
    return list_compile_errors(job, overlays, cache_directory, _get_source_cache(run_id))


@lru_cache(maxsize=1)
def _get_source_cache(_run_id: bytes) -> SourceCache:
    return SourceCache()
