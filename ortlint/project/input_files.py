"""The files that a job may read, which make up its cache key."""

import os

from ortlint.project.compile_options import parse_compile_options
from ortlint.project.files import FileCache
from ortlint.project.include_resolver import IncludeResolver
from ortlint.project.job import Job


class InputFinder:
    def __init__(self, resolver: IncludeResolver, files: FileCache) -> None:
        self._resolver, self._files = resolver, files
        self._included: dict[tuple[str, ...], dict[str, list[str]]] = {}

    def find_input_files(self, job: Job) -> list[str]:
        """Return every file that `job` may read. The search is repeated in each run to detect newly created headers."""
        options = parse_compile_options(job.flags)
        directories = (*options.include_directories, *options.sysroot_directories, *job.sdk_roots, *job.inferred_roots)
        included = self._included.setdefault(directories, {})
        found = [job.path, *options.forced_includes]
        seen = set(found)
        for path in found:
            if path not in included:
                included[path] = self._find_included_files(path, directories)
            for header in included[path]:
                if header not in seen:
                    seen.add(header)
                    found.append(header)
        return [*found, *sorted(self._find_computed_includes(job, found, directories) - seen)]

    def _find_computed_includes(self, job: Job, paths: list[str], directories: tuple[str, ...]) -> set[str]:
        """The existing headers that a macro of `job` or `paths` names, if one of `paths` has a computed include."""
        scans = {path: self._files.scan_file(path) for path in paths if self._files.get_digest(path)}
        includer_directories = {os.path.dirname(path) for path, scan in scans.items() if scan.has_computed_include}
        if not includer_directories:
            return set()
        names = {name for scan in scans.values() for name in scan.macro_headers}
        names.update(flag.partition("=")[2][1:-1] for flag in job.flags if flag.endswith(('"', ">")))
        search_path = includer_directories.union(directories)
        return {match.path for name in names for match in self._resolver.iter_matches(name, search_path)}

    def _find_included_files(self, path: str, directories: tuple[str, ...]) -> list[str]:
        """Return every match in `directories` for each include in `path`.

        The search order depends on the directory kinds.
        """
        if not self._files.get_digest(path):
            return []
        quote_directories = os.path.dirname(path), *directories
        scan = self._files.scan_file(path)
        return [
            match.path
            for include in (*scan.includes, *(f'"{name}' for name in scan.probed_headers))
            for match in self._resolver.iter_matches(
                include[1:], quote_directories if include[0] == '"' else directories, any_case=True
            )
        ]
