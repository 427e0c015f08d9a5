"""Find, before clang runs, the files that a job may read and the replacements for missing headers.

Every branch of an `#if` is scanned, so the result is a superset of what the compiler reads.
"""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path

from ortlint.errors import OrtlintError
from ortlint.frontend.directives import Include, ScannedFile, scan_file
from ortlint.frontend.headers import bundled
from ortlint.frontend.source_cache import SourceCache
from ortlint.project.compile_options import has_c_library, parse_compile_options
from ortlint.project.include_resolver import DiskResolver, IncludeMatch
from ortlint.project.job import Job
from ortlint.project.libraries import LIBRARIES, ORT, ORT_SDK, VENDORED_PATH, Library
from ortlint.project.paths import get_relative_name, is_inside
from ortlint.source.conditions import OVERRIDE_PREFIX, override_operands
from ortlint.source.modules import convert_to_header

_MAX_LIBRARY_FILE_COUNT = 40


class Inputs:
    """The files that a job may read. Implements `ProjectFiles` for lowering."""

    def __init__(self, job: Job, overlays: Mapping[str, bytes], cache: SourceCache | None = None) -> None:
        self.job = job
        self.cache = cache or SourceCache()
        self.flags = parse_compile_options(job.flags)
        self.overlays = {os.path.normpath(path): content for path, content in overlays.items()}
        self.main = os.path.normpath(job.path)
        self.project_files: dict[str, ScannedFile] = {}
        """The project's files, by path."""
        self.include_targets: defaultdict[str, dict[str, str]] = defaultdict(dict)
        """For each project file, maps an include spelling to the path that clang will read."""
        self.standard_headers: dict[str, bool] = {}
        """Spellings, such as `vector`, and whether the header is always included."""
        self.libraries: dict[str, list[str]] = {}
        """Third-party headers that are included unconditionally, by the directory in which they were found."""
        self.external: set[str] = set()
        """Every included header that is not a project file."""
        self.missing: set[str] = set()
        self.ort_includes: dict[str, str] = {}
        """Maps each path at which clang will look for an ORT header to that header's file name."""
        self.umbrella_directories: dict[Library, str] = {}
        """The directory, installed or built-in, of each included library that has a main header."""
        self.forwarded: dict[str, str] = {}
        """Headers to generate, each of which only includes another."""

        flags = self.flags
        self.quote_directories = [*flags.quote_directories]
        # An SDK that is installed in /usr/include must not add the host's C library to the include path.
        self.system_directories = [
            *flags.system_directories,
            *(root for root in job.sdk_roots if not has_c_library(root)),
            *flags.sysroot_directories,
        ]
        self._explicit_directories = [*flags.user_directories, *bundled.STANDARD, *self.system_directories]
        self._search_directories = [
            *self._explicit_directories,
            *bundled.UMBRELLA_LIBRARIES,
            *job.inferred_roots,
            *bundled.FALLBACK_DIRECTORIES,
        ]
        self._resolver = DiskResolver(self.overlays, self.cache.lookups)
        self._has_overrides = any(name.startswith(OVERRIDE_PREFIX) for name in flags.macros)
        self._resolved_includes: dict[tuple[str, bool], IncludeMatch | None] = {}
        self._names: dict[str, str | None] = {}
        self._paths: dict[str, str] = {}

        self.project_files[self.main] = self._read_file(self.main)
        forced = tuple(Include(spelling, quoted=True, conditional=False) for spelling in flags.forced_includes)
        pending = [(self.main, include) for include in reversed(forced + self.project_files[self.main].includes)]
        while pending:
            pending.extend(reversed(list(self._process_include(*pending.pop()))))

    def get_name(self, path: str) -> str | None:
        if path not in self._names:
            self._names[path] = self._compute_name(os.path.normpath(path))
        return self._names[path]

    def can_use_ort(self, name: str) -> bool:
        path = self._paths.get(name, name)
        return path in self.ort_dependent_files or (
            path in self.project_files and self.project_files[path].mentions_ort
        )

    @cached_property
    def ort_dependent_files(self) -> set[str]:
        """The project files that can use ORT, if only through a base class, a helper or a using-directive."""
        if any(text.imports_ort_namespace for text in self.project_files.values()):
            return set(self.project_files)
        includers = defaultdict(list)
        for includer, targets in self.include_targets.items():
            for target in targets.values():
                includers[target].append(includer)
        found = [path for path, text in self.project_files.items() if text.mentions_ort]
        for path in found:
            found += includers.pop(path, ())
        return set(found)

    @cached_property
    def wraps_ort_c_api(self) -> bool:
        """Whether the project includes only ORT's C API, and declares its own classes in the C++ API's namespace."""
        names = set(self.ort_includes.values())
        if ORT_SDK.c_header not in names or any("cxx" in name or "lite" in name for name in names):
            return False
        return any(text.defines_ort_namespace for text in self.project_files.values())

    def get_content(self, name: str) -> bytes | None:
        text = self.project_files.get(self._paths.get(name, name))
        return text.content if text else None

    def find_sdk_header(self, name: str) -> str | None:
        """Return the SDK header called `name`: one that an include resolves to, else one in the SDK's directories."""
        reached = [path for path in self.ort_includes if not is_inside(path, bundled.GENERATED)]
        directories = [
            *map(os.path.dirname, reached),
            *self.flags.user_directories,
            *self.system_directories,
            *self.job.sdk_roots,
        ]
        # Source trees and old releases keep each provider's header in a separate directory.
        provider = os.path.join("..", "providers", name.partition("_")[0])
        for directory in dict.fromkeys(directories):
            for subdirectory in (*ORT_SDK.include_layouts, ORT_SDK.source_directory.partition("/")[2], provider):
                path = os.path.normpath(os.path.join(directory, subdirectory, name))
                if os.path.isfile(path) and _is_ort_header(path):
                    return path
        return None

    def has_missing_dependencies(self, header: str) -> bool:
        """Return True if the external `header` includes other libraries and none of them is installed."""
        with suppress(OrtlintError, OSError):
            found = [
                self._resolve_include(header, include)
                for include in self._read_file(header).includes
                if not include.quoted
            ]
            return None in found and all(each is None or bundled.is_bundled(each[1]) for each in found)
        return False

    def read_library_files(self, headers: Iterable[str]) -> list[bytes] | None:
        """Return the contents of the external `headers` and their includes, or None if they cannot all be read."""
        paths, contents = sorted(headers), list[bytes]()
        for path in paths:
            try:
                text = self._read_file(path)
            except OrtlintError, OSError:
                return None
            if text.has_computed_include or len(paths) > _MAX_LIBRARY_FILE_COUNT:
                return None
            contents.append(text.content)
            for found in filter(None, (self._resolve_include(path, include) for include in text.includes)):
                if found.path not in paths and not bundled.is_bundled(found.path):
                    paths.append(found.path)
        return contents

    def find_main_header(self, library: Library) -> IncludeMatch:
        """Return the main header of the `library` on the include path, or else of its stubs."""
        stub = IncludeMatch(library.stub_directory, os.path.join(library.stub_directory, library.main_header))
        return self._resolver.find_first(library.main_header, self._explicit_directories) or stub

    def _compute_name(self, path: str) -> str | None:
        if path not in self.project_files:
            # Only an include that is spelled through a macro can reach a project file that the scan did not.
            if not self._may_be_project_file(path) or not is_inside(path, self.job.root):
                return None
            with suppress(OrtlintError, OSError):
                self.project_files[path] = self._read_file(path)
        name = get_relative_name(self.cache.get_real_path(path), self.job.root)
        self._paths[name] = path
        return name

    def _may_be_project_file(self, path: str) -> bool:
        is_external = path in self.external or _is_ort_header(path)
        return not (is_external or _is_library_path(path, self.job.root, self.job.sdk_roots))

    def _read_file(self, path: str) -> ScannedFile:
        scanned = scan_file(self.overlays[path], path) if path in self.overlays else self.cache.read_file(path)
        content = (
            convert_to_header(scanned.content, self.flags.macros) if scanned.has_module_syntax else scanned.content
        )
        if self._has_overrides:
            content = override_operands(content, self.flags.macros)
        return scanned if content == scanned.content else replace(scan_file(content, path), rewritten=True)

    def _process_include(self, includer: str, include: Include) -> Iterator[tuple[str, Include]]:
        """Record the target of `include`. If it is a new project file, yield that file's includes."""
        found = self._resolve_include(includer, include) or self._resolve_include_ignoring_case(includer, include)
        self.include_targets[includer][include.spelling] = found[1] if found else _get_generated_path(include.spelling)
        if found is None:
            self._replace_missing_header(include.spelling)
            return
        directory, path = found
        if path in self.project_files:
            return
        if _is_ort_header(path):
            self.ort_includes[path] = os.path.basename(path)
        elif directory in bundled.STANDARD:
            is_unconditional = self.standard_headers.get(include.spelling) or not include.conditional
            self.standard_headers[include.spelling] = is_unconditional
        elif (library := _find_library(include.spelling)) and (root := _find_umbrella_directory(library, path)):
            if self.umbrella_directories.get(library) in (None, library.stub_directory):
                self.umbrella_directories[library] = root
        elif text := self._read_project_file(includer, include, directory, path):
            self.project_files[path] = text
            for inner in text.includes:
                yield path, inner._replace(conditional=True) if include.conditional else inner
            return
        elif _should_precompile(include, directory) and path not in self.libraries.get(directory, ()):
            self.libraries.setdefault(directory, []).append(path)
        self.external.add(path)

    def _read_project_file(self, includer: str, include: Include, directory: str, path: str) -> ScannedFile | None:
        if not self._may_be_project_file(path):
            return None
        try:
            text = self._read_file(path)
        except OrtlintError, OSError:
            return None
        is_in_project = is_inside(path, self.job.root) or directory in (
            os.path.dirname(includer),
            *self.job.inferred_roots,
        )
        if text.mentions_ort or path in self.overlays:
            return text
        return (
            text
            if is_in_project and directory not in self.flags.system_directories and not text.is_amalgamation
            else None
        )

    def _resolve_include(self, includer: str, include: Include) -> IncludeMatch | None:
        """Return the directory and path at which clang will find `include`."""
        if include.quoted and (sibling := self._resolver.find_first(include.spelling, [os.path.dirname(includer)])):
            return sibling
        key = include.spelling, include.quoted
        if key not in self._resolved_includes:
            directories = (
                self.quote_directories + self._search_directories if include.quoted else self._search_directories
            )
            self._resolved_includes[key] = self._resolver.find_first(include.spelling, directories)
        found = self._resolved_includes[key]
        library = bundled.UMBRELLA_LIBRARIES.get(found.directory) if found else None
        if found and library and (installed := self.find_main_header(library)).directory != found.directory:
            self.forwarded[found.path] = installed.path
            return installed
        # The stub headers cover many platforms, and so have names like "io.h" that a project may also use.
        may_be_overridden = found and found[0] == bundled.LIBC and not bundled.is_iso_c_header(include.spelling)
        if (
            may_be_overridden
            and include.quoted
            and (project_header := self._resolver.find_first(include.spelling, self.job.inferred_roots))
        ):
            self.quote_directories.append(project_header[0])
            self._resolved_includes[key] = found = project_header
        return found

    def _resolve_include_ignoring_case(self, includer: str, include: Include) -> IncludeMatch | None:
        """Code from Windows and macOS may spell a file name in another case."""
        directories = os.path.dirname(includer), *self.flags.user_directories, *self.job.inferred_roots
        if found := self._resolver.find_first(include.spelling, directories, any_case=True):
            self.forwarded[_get_generated_path(include.spelling)] = found.path
        return found

    def _replace_missing_header(self, spelling: str) -> None:
        name = spelling.rpartition("/")[2]
        if name in bundled.list_ort_headers():
            self.ort_includes[_get_generated_path(spelling)] = name
        elif (library := _find_library(spelling)) and (replacement := self._find_replacement(library, spelling)):
            self.forwarded[_get_generated_path(spelling)] = replacement.path
            self.external.add(replacement.path)
        else:
            self.missing.add(spelling)

    def _find_replacement(self, library: Library, spelling: str) -> IncludeMatch | None:
        if library.main_header:
            found = self.find_main_header(library)
            self.umbrella_directories.setdefault(library, found.directory)
            return found
        fallback = library.select_fallback(spelling)
        return self._resolver.find_first(fallback, self._search_directories) if fallback else None


@lru_cache(maxsize=4096)
def _find_library(spelling: str) -> Library | None:
    return next((library for library in LIBRARIES if library.header_pattern.search(spelling)), None)


@lru_cache(maxsize=8192)
def _is_library_path(path: str, root: str, sdk_roots: tuple[str, ...]) -> bool:
    if bundled.is_bundled(path) or VENDORED_PATH.search(get_relative_name(path, root)):
        return True
    # A vendored SDK may share its directory with the project's own headers.
    in_sdk = any(is_inside(path, directory) for directory in sdk_roots)
    return in_sdk and not (is_inside(path, root) and not ORT.header_pattern.search(Path(path).as_posix()))


def _should_precompile(include: Include, directory: str) -> bool:
    """Exclude conditional includes, which may target another platform, and built-in headers, which are small."""
    return not include.conditional and directory not in bundled.FALLBACK_DIRECTORIES


def _get_generated_path(spelling: str) -> str:
    """Return the unnormalised virtual path of `spelling`: clang looks up in-memory files by exact string."""
    return os.path.join(bundled.GENERATED, spelling)


def _is_ort_header(path: str) -> bool:
    directory, _, name = path.rpartition(os.sep)
    if name in (ORT_SDK.c_header, ORT_SDK.cxx_header):
        return True
    if name not in bundled.list_ort_headers():
        return False
    return name.endswith(ORT_SDK.provider_suffix) or os.path.isfile(os.path.join(directory, ORT_SDK.c_header))


def _find_umbrella_directory(library: Library, header: str) -> str | None:
    """Return the ancestor of `header` that contains the main header of `library`, if it has one."""
    ancestors = Path(header).parents if library.main_header else ()
    return next((str(directory) for directory in ancestors if (directory / library.main_header).is_file()), None)
