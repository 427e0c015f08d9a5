"""The include graph, built from the text alone and ignoring `#if` conditions."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from ortlint.project.commands import CompilationDatabase
from ortlint.project.compile_options import parse_compile_options
from ortlint.project.discovery import SourceTree
from ortlint.project.files import COMPUTED_INCLUDE, IMPORT_PREFIX, FileCache
from ortlint.project.include_resolver import TreeResolver
from ortlint.project.libraries import ORT
from ortlint.project.paths import compute_distance, get_lowercase_basename, is_inside
from ortlint.project.sdk import SdkLocator
from ortlint.project.wrappers import WrapperLocator
from ortlint.source.conditions import PresenceCondition

_STANDARD = re.compile(
    r"<(?:\w+|(?:assert|complex|ctype|errno|fcntl|fenv|float|inttypes|limits|locale|malloc|math|memory|pthread|setjmp"
    r"|signal|std[a-z]+|strings?|time|unistd|wchar|wctype|windows|dirent|io|sys/\w+)\.h)"
)
_HEADER_MACRO_FLAG = re.compile(r'-D\w+=["<](.+)[">]')
_PUBLIC_DIRECTORIES = frozenset(("include", "includes", "inc", "common", "public", "headers"))


class Inclusion(NamedTuple):
    header: str | None
    is_ort: bool
    condition: PresenceCondition


class IncludeGraph:
    """The project's include graph, without SDK headers. An include has the format of `ScanResult.includes`.

    A header that is not in its includer's directory is searched for in `directories`, then in the whole tree. The
    nearest match is used. A tie between different files is no match, since they belong to other programs.
    """

    def __init__(
        self,
        tree: SourceTree,
        files: FileCache,
        sdks: SdkLocator,
        directories: Sequence[str],
        get_forced_includes: Callable[[str], Sequence[str]],
        commands: CompilationDatabase,
    ) -> None:
        self._get_forced_includes = get_forced_includes
        self._tree, self._files, self._sdks, self._directories = tree, files, sdks, directories
        self._resolved: dict[tuple[str, str], tuple[str | None, str | None]] = {}
        self.resolver = TreeResolver(tree, files)
        self._commands = commands
        self._wrappers = WrapperLocator(
            self.resolver, files, sdks, lambda: [*directories, *commands.list_include_directories()]
        )
        self._direct: dict[str, tuple[list[str], set[str]]] = {}
        self._inclusions: dict[str, list[Inclusion]] = {}
        self._closures: dict[str, list[str]] = {}
        self._includers: dict[str, list[str]] = {}

    def resolve_include(self, path: str, include: str) -> str | None:
        return self._resolve_with_root(path, include)[0]

    def get_inclusions(self, path: str) -> list[Inclusion]:
        """Return the includes in `path` that resolve to ORT or to a project file."""
        if path not in self._inclusions:
            found = (
                Inclusion(
                    self.resolve_include(path, include),
                    bool(ORT.header_pattern.search(include[1:].replace("\\", "/"))),
                    condition,
                )
                for include, condition in self._files.get_conditions(path).includes
            )
            self._inclusions[path] = [each for each in found if each.header or each.is_ort]
            self._inclusions[path] += (Inclusion(it, False, ()) for it, _ in self._iter_indirect_includes(path))
        return self._inclusions[path]

    def get_direct_includes(self, path: str) -> list[str]:
        return self._resolve_includes(path)[0]

    def list_wrappers(self, path: str) -> list[str]:
        """Return the headers outside the tree that `path` includes directly and through which it reaches ORT."""
        names = self._files.get_include_names(path)
        is_candidate = self._get_forced_includes(path) or (
            self._wrappers.directories and any("." in name and name not in self._by_name for name in names)
        )
        headers = self.get_direct_includes(path) if is_candidate else ()
        return [header for header in headers if header not in self._tree.files and self._wrappers.reaches_ort(header)]

    def find_imported_modules(self, path: str) -> dict[str, str]:
        """Map each module that `path` imports to the nearest file that provides it."""
        names = (
            it.removeprefix(IMPORT_PREFIX) for it in self._files.get_include_names(path) if it.startswith(IMPORT_PREFIX)
        )
        return {
            name: min(self._module_files[name], key=lambda file: (compute_distance(os.path.dirname(path), file), file))
            for name in names
            if name in self._module_files
        }

    def get_closure(self, path: str) -> list[str]:
        """Return `path` and all the files that it includes, in breadth-first order."""
        if path not in self._closures:
            found, seen = [path], {path}
            for file in found:
                for header in self.get_direct_includes(file):
                    if header not in seen:
                        seen.add(header)
                        found.append(header)
            self._closures[path] = found
        return self._closures[path]

    def find_transitive_includers(self, paths: Iterable[str]) -> set[str]:
        """Return `paths` and all the files that include one of them, directly or not."""
        found = set(paths)
        pending = list(found)
        while pending:
            new = [file for file in self.get_direct_includers(pending.pop()) if file not in found]
            found.update(new)
            pending += new
        return found

    def get_direct_includers(self, header: str) -> list[str]:
        if header not in self._includers:
            names = {get_lowercase_basename(path) for path in (header, *self._aliases.get(header, ()))}
            candidates = {file for name in names for file in self._includers_by_name.get(name, ())}
            self._includers[header] = sorted(file for file in candidates if header in self.get_direct_includes(file))
        return self._includers[header]

    def infer_include_roots(self, path: str) -> tuple[str, ...]:
        """Return the directories that `path` requires on the include path, nearest first."""
        found = {root for file in self.get_closure(path) for root in self._resolve_includes(file)[1]}
        directory = os.path.dirname(path)
        return tuple(sorted(found, key=lambda root: (compute_distance(directory, root), root)))

    def _resolve_includes(self, path: str) -> tuple[list[str], set[str]]:
        """Return the headers that `path` includes, and the directories that they require on the include path."""
        if path not in self._direct:
            found = [self._resolve_with_root(path, include) for include in self._files.scan_file(path).includes]
            found += self._iter_indirect_includes(path)
            self._direct[path] = [header for header, _ in found if header], {root for _, root in found if root}
        return self._direct[path]

    def _iter_indirect_includes(self, path: str) -> Iterator[tuple[str | None, str | None]]:
        """Like `_resolve_with_root`, for the includes of `path` that a flag, an import or a macro makes."""
        yield from ((it, None) for it in (*self._get_forced_includes(path), *self.find_imported_modules(path).values()))
        if COMPUTED_INCLUDE not in self._files.get_include_names(path):
            return
        definers = [
            path,
            *filter(None, (self.resolve_include(path, it) for it in self._files.scan_file(path).includes)),
        ]
        spellings = [spelling for file in definers for spelling in self._files.scan_file(file).macro_headers]
        for flags in self._commands.get_command(path).variants:
            spellings += (match[1] for flag in flags if (match := _HEADER_MACRO_FLAG.fullmatch(flag)))
        found = (self._resolve_with_root(path, f'"{spelling}') for spelling in spellings)
        yield from (it for it in found if it[0])

    def _search_include_path(self, path: str, include: str) -> str | None:
        """Resolve an `include` that the tree does not: with the command of `path`, or as a wrapper outside the tree."""
        if _STANDARD.fullmatch(include) or ORT.header_pattern.search(include[1:]) or not self._wrappers.directories:
            return None
        if get_lowercase_basename(include[1:]) in self._by_name:
            for flags in self._commands.get_command(path).variants:
                match = self.resolver.find_first(include[1:], parse_compile_options(flags).include_directories)
                if match and match.path in self._tree.files and not self._sdks.is_sdk_file(match.path):
                    return match.path
        return self._wrappers.find_wrapper(include[1:])

    def _resolve_with_root(self, path: str, include: str) -> tuple[str | None, str | None]:
        """Return the file that `include` in `path` resolves to, and the include directory that this requires."""
        key = path.rpartition(os.sep)[0], include
        if key not in self._resolved:
            header, root = self._search_header(os.path.dirname(path), include, any_case=False)
            if header is None:
                header, root = self._search_header(os.path.dirname(path), include, any_case=True)
            self._resolved[key] = (None, None) if header and self._sdks.is_sdk_file(header) else (header, root)
        return self._resolved[key] if self._resolved[key][0] else (self._search_include_path(path, include), None)

    def _search_header(self, directory: str, include: str, *, any_case: bool) -> tuple[str | None, str | None]:
        spelling = os.path.normpath(include[1:].replace("\\", "/"))
        if include[0] == '"' and (sibling := self.resolver.find_first(spelling, [directory], any_case=any_case)):
            return sibling.path, None
        if _STANDARD.fullmatch(include):
            return None, None
        for match in self.resolver.iter_matches(spelling, self._directories, any_case=any_case):
            if match.path in self._tree.files:
                return match.path, None
        matches = sorted(
            (_rank_root(directory, root), root, header)
            for root, header in self.resolver.iter_matches(
                spelling, self._find_candidate_roots(spelling), any_case=any_case
            )
        )
        best = {self._files.get_digest(header) for rank, _, header in matches if rank == matches[0][0]}
        return (matches[0][2], matches[0][1]) if len(best) == 1 else (None, None)

    def _find_candidate_roots(self, spelling: str) -> set[str]:
        tail = os.sep + spelling.lower()
        same_named_paths = self._by_name.get(get_lowercase_basename(spelling), ())
        roots = {path[: -len(tail)] for path in same_named_paths if path.lower().endswith(tail)}
        first = spelling.partition(os.sep)[0]
        return roots.union(os.path.dirname(link) for link in self._tree.links if os.path.basename(link) == first)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        paths: dict[str, list[str]] = {}
        for path in (*self._tree.files, *self._tree.links):
            paths.setdefault(get_lowercase_basename(path), []).append(path)
        return paths

    @cached_property
    def _aliases(self) -> dict[str, list[str]]:
        links: dict[str, list[str]] = {}
        for link, target in self._tree.links.items():
            links.setdefault(target, []).append(link)
        return links

    @cached_property
    def _includers_by_name(self) -> dict[str, list[str]]:
        """Map a lowercase base name to the files that may include a header of that name."""
        includers: defaultdict[str, list[str]] = defaultdict(list)
        for path in self._tree.files:
            for name in self._files.get_include_names(path):
                includers[name].append(path)
            for header in self._get_forced_includes(path):
                includers[get_lowercase_basename(header)].append(path)
        indirect = [
            it
            for name, paths in includers.items()
            if name.startswith((COMPUTED_INCLUDE, IMPORT_PREFIX))
            for it in paths
        ]
        for path in set(indirect):
            for header in self.get_direct_includes(path):
                includers[get_lowercase_basename(header)].append(path)
        return includers

    @cached_property
    def _module_files(self) -> dict[str, list[str]]:
        files: dict[str, list[str]] = {}
        for path in self._tree.files:
            if name := self._files.get_module_name(path):
                files.setdefault(name, []).append(path)
        return files


def _rank_root(directory: str, root: str) -> tuple[int, bool, int]:
    up, down = compute_distance(directory, root)
    return up, not is_inside(directory, root) and os.path.basename(root).lower() not in _PUBLIC_DIRECTORIES, down
