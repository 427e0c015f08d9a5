"""The project for one run: its files, and the jobs that parse them."""

import os
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from typing import cast

from msgspec.structs import replace

from ortlint.project.commands import CompilationDatabase, may_force_include
from ortlint.project.compile_options import parse_compile_options
from ortlint.project.discovery import discover_files
from ortlint.project.files import FileCache
from ortlint.project.flags import sanitize_flags
from ortlint.project.ignores import compile_patterns
from ortlint.project.includes import IncludeGraph
from ortlint.project.index.configurations import Configurations
from ortlint.project.index.dependencies import DependencyIndex
from ortlint.project.job import Job
from ortlint.project.paths import Language, detect_language, get_absolute_path, get_relative_name, get_stem, is_source
from ortlint.project.sdk import SdkLocator
from ortlint.project.settings import Settings
from ortlint.source.conditions import VERSION_MACRO
from ortlint.source.modules import get_module_macro

# In a larger project, finding the includers of every header takes longer than the parse that it may save.
_MAX_HOST_SEARCH_FILE_COUNT = 2000


class Project:
    """Findings are reported for `target_files`, a subset of `project_files`. Excluded files are parsed on demand."""

    def __init__(
        self,
        paths: Iterable[str | os.PathLike[str]],
        settings: Settings,
        files: FileCache,
        modelled_names: tuple[tuple[str, str], ...] = (),
    ) -> None:
        self.settings, self.files, self.modelled_names = settings, files, modelled_names
        self.root = str(settings.root)
        self.tree, named = discover_files(paths, self.root, files)
        self.sdks = SdkLocator(self.tree, settings.sdk)
        self.commands = CompilationDatabase(self.tree, self.root, settings.build_dir)
        self.flags = sanitize_flags(settings.flags, self.root)
        self.project_files = {path for path in self.tree.files if not self.sdks.is_sdk_file(path)}
        self.target_files = {path for path in named & self.project_files if not self.is_excluded(path)}
        self._list_hosted_stems = cache(self._compute_hosted_stems)
        self._jobs: dict[str, list[Job]] = {}
        self._configurations: dict[str, tuple[tuple[str, ...], Configurations]] = {}

    @cached_property
    def graph(self) -> IncludeGraph:
        directories = parse_compile_options(self.flags).include_directories
        return IncludeGraph(self.tree, self.files, self.sdks, directories, self._find_forced_includes, self.commands)

    @cached_property
    def dependencies(self) -> DependencyIndex:
        return DependencyIndex(self.project_files, self.files, self.graph)

    def get_name(self, path: str) -> str:
        return get_relative_name(path, self.root)

    def get_path(self, name: str) -> str:
        return get_absolute_path(name, self.root)

    def make_portable_key(self, texts: Iterable[str]) -> bytes:
        """Encode `texts`, paths or flags, as a cache key that does not depend on the project's root."""
        return os.fsencode("".join(f"{text}{os.sep}\0" for text in texts).replace(self.root + os.sep, "\1"))

    def is_excluded(self, path: str) -> bool:
        return bool(self.settings.exclude) and compile_patterns(tuple(self.settings.exclude)).match_file(
            self.get_name(path)
        )

    def get_jobs(self, path: str) -> list[Job]:
        """Return one job for each configuration of `path`."""
        if path not in self._jobs:
            command = self.commands.get_command(path)
            if command.exact:
                variants = self._select_distinct_variants(path, command.variants)
                jobs = [self._make_job(path, (*flags, *self.flags), from_build=True) for flags in variants]
            else:
                flags = (*command.variants[0], *self.flags)
                configurations = self._create_configurations(path, flags)
                self._configurations[path] = flags, configurations
                jobs = [self._make_job(path, flags, added) for added in configurations.get_file_flags()]
            self._jobs[path] = [replace(job, complete_stems=self._list_hosted_stems(path)) for job in jobs]
        return self._jobs[path]

    def get_header_jobs(self, includer: str, header: str) -> list[Job]:
        """Return the jobs that parse `header` through `includer`, and through each that gives it other macros."""
        jobs = self._get_includer_jobs(includer, header)
        tested = self.files.get_conditions(header).tested_macros if includer != header else None
        if not tested or not self.dependencies.is_ort_file(header):
            return jobs
        seen = set(self._list_macro_sets(includer, header, tested))
        for source in filter(is_source, self.dependencies.find_transitive_includers(header)):
            if not self.is_excluded(source) and (new := set(self._list_macro_sets(source, header, tested)) - seen):
                seen |= new
                jobs = [*jobs, *self._get_includer_jobs(source, header)]
        return jobs

    def _list_macro_sets(self, source: str, header: str, names: set[str]) -> list[frozenset[object]]:
        """Return, for each command of `source`, the definitions of the macros `names` that it gives to `header`."""
        files = [file for file in (source, *self.graph.get_direct_includes(source)) if file != header]
        definers = {file for name in names for file in self.files.select_containing(files, name)}
        definers.difference_update(self.graph.get_closure(header))
        defined = [it for file in definers for it in self.files.get_conditions(file).macros]
        return [
            frozenset(it for it in (*defined, *parse_compile_options(flags).macros.items()) if it[0] in names)
            for flags in self.commands.get_command(source).variants
        ]

    def _select_distinct_variants(self, path: str, variants: Sequence[tuple[str, ...]]) -> Iterable[tuple[str, ...]]:
        """Return `variants` without those that differ only in macros that the code of `path` does not name."""
        if len(variants) == 1:
            return variants
        closure = self.graph.get_closure(path)
        distinct: dict[tuple[str, ...], tuple[str, ...]] = {}
        for flags in variants:
            macros = parse_compile_options(flags).macros
            unused = [it for name, it in macros.items() if not any(self.files.select_containing(closure, name))]
            distinct.setdefault(tuple(flag for flag in flags if flag.removeprefix("-D") not in unused), flags)
        return distinct.values()

    def _get_includer_jobs(self, includer: str, header: str) -> list[Job]:
        jobs = self.get_jobs(includer)
        if includer == header:
            return jobs
        # The configurations of `includer` cover the regions of other headers that its ORT code depends on.
        if includer in self._configurations and self._may_use_ort_code(header, includer):
            flags, configurations = self._configurations[includer]
            jobs = [self._make_job(includer, flags, added) for added in configurations.get_header_flags(header)]
        return [replace(job, complete_stems=self._list_hosted_stems(includer)).widen_to(header) for job in jobs]

    def _may_use_ort_code(self, header: str, includer: str) -> bool:
        """Return False for a self-contained `header`, such as a vendored logger, whose names match only by chance."""
        if self.dependencies.is_ort_file(header):
            return True
        included = self.graph.get_closure(header)[1:]
        has_declarations = get_stem(header) == get_stem(includer) or any(map(self.dependencies.may_reach_ort, included))
        return has_declarations and self.dependencies.may_reach_ort(header)

    def _compute_hosted_stems(self, path: str) -> tuple[str, ...]:
        """Return the stems of the other headers that are parsed through `path`.

        Omitting one is always safe, but costs a second parse of `path` if that header is analysed.
        """
        if len(self.project_files) > _MAX_HOST_SEARCH_FILE_COUNT:
            return ()
        headers = (it for it in self.graph.get_closure(path) if not is_source(it) and get_stem(it) != get_stem(path))
        return tuple(sorted({get_stem(it) for it in headers if self.dependencies.find_including_source(it) == path}))

    def build_branch_jobs(self, includer: str, file: str, included: str) -> list[Job]:
        """Return the jobs of `host`, and those that compile the other `#if` branches of `file` with `included`."""
        jobs = [*self.get_jobs(includer)]
        command = self.commands.get_command(includer)
        for variant in command.variants if command.exact else command.variants[:1]:
            flags = (*variant, *self.flags)
            for added in self._create_configurations(includer, flags).cover_branches(file, included):
                jobs.append(self._make_job(includer, flags, added, from_build=command.exact))
        return jobs

    def _create_configurations(self, path: str, flags: tuple[str, ...]) -> Configurations:
        sdk = self.sdks.find_directory(path, flags)
        return Configurations(path, flags, sdk, self.files, self.graph, self.dependencies.may_reach_ort)

    def _find_forced_includes(self, path: str) -> list[str]:
        """Return the headers that a flag includes in the source `path`."""
        if not self._has_forced_includes or not is_source(path):
            return []
        options = (parse_compile_options((*flags, *self.flags)) for flags in self.commands.get_command(path).variants)
        headers = {os.path.realpath(header) for option in options for header in option.forced_includes}
        return sorted(header for header in headers if not self.sdks.is_sdk_file(header))

    @cached_property
    def _has_forced_includes(self) -> bool:
        """A test on the text of the build files, since reading every compile command takes seconds."""
        has_flag = bool(parse_compile_options(self.flags).forced_includes)
        return has_flag or any(map(may_force_include, self.commands.origins))

    def _make_job(
        self, path: str, flags: tuple[str, ...], added: tuple[str, ...] = (), *, from_build: bool = False
    ) -> Job:
        forced = [flag[2:] for flag in flags if flag.startswith("-x")]
        language = cast(Language, forced[-1]) if forced else self._infer_language(path)
        flags = tuple(
            flag
            for flag in (*flags, *added)
            if not flag.startswith("-x") and not (flag.startswith("-std=") and ("++" in flag) == (language == "c"))
        )
        modules = (it for file in self.graph.get_closure(path) for it in self.graph.find_imported_modules(file).items())
        flags += tuple(f"-D{get_module_macro(name)}={file}" for name, file in dict(modules).items())
        roots = self.graph.infer_include_roots(path)
        # Only the built-in declarations can be any version.
        sdk = None if any(VERSION_MACRO in flag for flag in added) else self.sdks.find_directory(path, flags)
        if sdk and self.sdks.is_mixed(sdk):
            roots, sdk = tuple(dict.fromkeys((*roots, sdk))), None
        return Job(
            self.root,
            path,
            language,
            flags,
            roots,
            (sdk,) if sdk else (),
            from_build,
            modelled_names=self.modelled_names,
        )

    def _infer_language(self, path: str) -> Language:
        """Return the language of `path`. A header is C if only C sources include it."""
        if not is_source(path):
            users = {
                detect_language(file) for file in self.dependencies.find_transitive_includers(path) if is_source(file)
            }
            if users == {"c"}:
                return "c"
        return detect_language(path) or "c++"
