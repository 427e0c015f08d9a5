"""The result of a whole check, which is reused until a file that it depends on changes."""

import os

from msgspec import Struct

from ortlint import version_digest
from ortlint.cache import DiskCache, compute_key
from ortlint.findings import Failure, SiteCounts
from ortlint.ir.unit import Gap
from ortlint.ownership import Ownership
from ortlint.project.project import Project


class RunResult(Struct, frozen=True, array_like=True):
    """The result of one run. `is_cacheable` is False if a task failed, since the failure may be transient.

    `affected_scopes` have a hazard that depends on a target file, although its trace does not pass through one.
    """

    ownership: Ownership
    gaps: tuple[Gap, ...]
    failures: tuple[Failure, ...]
    is_cacheable: bool
    affected_scopes: frozenset[str]
    sites: SiteCounts
    masked_gaps: tuple[Gap, ...] = ()


class _RunCacheEntry(Struct, frozen=True, array_like=True):
    dependencies: dict[str, bytes]
    run_result: RunResult


class RunCache:
    def __init__(self, project: Project, disk_cache: DiskCache) -> None:
        self._project, self._disk_cache = project, disk_cache
        settings = project.settings
        self._key = compute_key(
            version_digest.compute_frontend_digest(),
            version_digest.compute_analysis_digest(),
            compute_models_key(project),
            settings.exclude,
            project.make_portable_key(project.flags),
            project.make_portable_key(sorted(project.target_files)),
            project.make_portable_key(sorted(project.tree.files)),
            project.make_portable_key(path for link in sorted(project.tree.links.items()) for path in link),
            project.make_portable_key(sorted(project.tree.unreadable)),
            project.make_portable_key(project.commands.origins),
            [project.files.get_digest(origin) for origin in project.commands.origins],
            project.make_portable_key(map(str, project.sdks.list_candidates())),
            # What a compilation database means depends on where the project is.
            project.root if project.commands.origins else "",
        )

    def load(self) -> RunResult | None:
        project = self._project
        entry = self._disk_cache.load(self._key, _RunCacheEntry)
        if entry is None:
            return None
        same = all(
            project.files.get_digest(project.get_path(name)) == digest for name, digest in entry.dependencies.items()
        )
        return entry.run_result if same else None

    def save(self, run_result: RunResult) -> None:
        project = self._project
        for path in project.commands.response_files:
            project.files.get_digest(path)
        if (
            run_result.is_cacheable
            and project.files.is_unchanged(project.commands.origins)
            and not project.files.modified_during_run
        ):
            names = {project.get_name(path): digest for path, digest in project.files.get_accessed_digests().items()}
            self._disk_cache.save(self._key, _RunCacheEntry(names, run_result))


def compute_models_key(project: Project) -> bytes:
    return compute_key([project.files.get_digest(os.fspath(path)) for path in project.settings.models])
