"""Finds the C and C++ files of a project."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ortlint.errors import OrtlintError
from ortlint.project.files import FileCache
from ortlint.project.ignores import IgnoreStack, load_inherited_ignores
from ortlint.project.index.ort_detection import has_ort_reference
from ortlint.project.paths import PACKAGE, detect_language, is_inside

BUILD_FILES = ("compile_commands.json", "compile_flags.txt")

_EXCLUDED_DIRECTORIES = frozenset((".git", ".hg", ".svn", "node_modules", "__pycache__", "CMakeFiles"))
_INSTALLED_MARKERS = frozenset(("pyvenv.cfg", "conda-meta", ".vcpkg-root"))
_PROJECT_MARKERS = ("CMakeLists.txt", "meson.build", "Makefile", "WORKSPACE", "MODULE.bazel")


class SourceTree:
    """`files` are real paths. `links` maps symbolic links to those files and to their directories.

    `skipped_directories` were not traversed; they often contain builds and downloaded SDKs.
    """

    def __init__(self, file_cache: FileCache) -> None:
        self.files: set[str] = set()
        self.links: dict[str, str] = {}
        self.build_files: set[str] = set()
        self.skipped_directories: set[str] = set()
        self.unreadable: dict[str, str] = {}
        self._file_cache = file_cache
        self._visited: set[str] = set()

    def add_directory(self, top: str) -> None:
        """Add the files under the directory `top`, even if `top` itself is ignored."""
        pending = [(top, load_inherited_ignores(top))]
        while pending:
            directory, ignores = pending.pop()
            if directory not in self._visited:
                pending += self._scan_directory(directory, ignores, top)

    def add_enclosing_project(self, path: str, root: str) -> None:
        """Adds the project that `path` belongs to."""
        top = root if is_inside(path, root) and not _is_shared_directory(root) else _find_project_root(path)
        if _is_shared_directory(top):
            self._scan_directory(top, load_inherited_ignores(top), top)
            self._visited.discard(top)
        else:
            self.add_directory(top)

    def list_files_under(self, directory: str) -> set[str]:
        """Return the files under `directory`, including the targets of symbolic links in it."""
        found: set[str] = set()
        search_roots = [directory]
        for search_root in search_roots:
            prefix = search_root.rstrip(os.sep) + os.sep
            found.update(file for file in self.files if file.startswith(prefix))
            for link, target in self.links.items():
                if link.startswith(prefix) and target in self.files:
                    found.add(target)
                elif link.startswith(prefix) and not any(is_inside(target, known) for known in search_roots):
                    search_roots.append(target)
        return found

    def exclude_non_utf8_paths(self) -> None:
        """Remove paths that are not valid UTF-8, which neither libclang nor a report can represent."""
        self.build_files = set(filter(_is_unicode, self.build_files))
        for path in [path for path in self.files if not _is_unicode(path)]:
            self.files.remove(path)
            with suppress(OSError, OrtlintError):
                if has_ort_reference(Path(path).read_bytes()):
                    self.unreadable[_escape_path(path)] = "has a path that is not valid UTF-8; rename it"

    def _scan_directory(self, directory: str, ignores: IgnoreStack, top: str) -> list[tuple[str, IgnoreStack]]:
        try:
            with os.scandir(directory) as listing:
                entries = {entry.name: entry for entry in listing}
        except OSError as error:
            self.unreadable[_escape_path(directory)] = error.strerror or str(error)
            return []
        if directory != top and _is_generated(entries.keys()):
            self.skipped_directories.add(directory)
            return []
        ignores = ignores.enter_directory(directory, entries)
        if not ignores.is_parent_ignored:  # otherwise naming the directory must still add its untracked files
            self._visited.add(directory)
            self.build_files.update(entries[name].path for name in BUILD_FILES if name in entries)
        candidates = {}
        for name, entry in entries.items():
            if os.path.isdir(entry.path) if entry.is_symlink() else entry.is_dir():
                if name not in _EXCLUDED_DIRECTORIES and entry.path != PACKAGE:  # the built-in declarations are no SDK
                    candidates[f"{name}/"] = entry
            elif detect_language(name):
                candidates[name] = entry
        names = sorted(candidates)
        ignored = ignores.select_ignored(directory, names, self._file_cache)
        subdirectories = []
        for name in names:
            entry = candidates[name]
            is_directory, is_ignored = name[-1] == "/", name in ignored
            if is_ignored and is_directory and not ignores.is_parent_ignored:
                self.skipped_directories.add(entry.path)
            if is_ignored and not ignores.may_track(entry.path):
                continue
            if not is_directory:
                self._add_file(entry)
            elif not entry.is_symlink():
                subdirectories.append((entry.path, ignores._replace(is_parent_ignored=True) if is_ignored else ignores))
            elif not is_inside(top, target := os.path.realpath(entry.path)):
                self.links[entry.path] = target
                if not is_inside(target, top):
                    subdirectories.append((target, load_inherited_ignores(target)))
        return subdirectories

    def _add_file(self, entry: os.DirEntry[str]) -> None:
        if entry.is_file(follow_symlinks=False):
            self.files.add(entry.path)
        elif os.path.isfile(entry.path):
            self.files.add(self.links.setdefault(entry.path, os.path.realpath(entry.path)))


def discover_files(paths: Iterable[str | os.PathLike[str]], root: str, files: FileCache) -> tuple[SourceTree, set[str]]:
    """Return the tree of the project that contains `paths`, and the files they select. Named files override ignores."""
    tree, named, directories = SourceTree(files), set(), []
    overlays = files.overlays
    for given in paths:
        path = os.path.realpath(given)
        if os.path.isdir(path):
            directories.append(path)
        elif not os.path.exists(path) and path not in overlays:
            raise OrtlintError(f"{os.fspath(given)}: no such file or directory")
        elif not detect_language(path) or not (path in overlays or os.path.isfile(path)):
            raise OrtlintError(f"{os.fspath(given)} is not a C, C++, CUDA or Objective-C++ file")
        else:
            named.add(path)
    for directory in sorted({*directories, *map(os.path.dirname, named)}):
        tree.add_enclosing_project(directory, root)
    for directory in directories:
        tree.add_directory(directory)
    tree.files.update(named, (path for path in overlays if detect_language(path) and not os.path.exists(path)))
    tree.exclude_non_utf8_paths()
    search_roots = [*map(_escape_path, (*directories, *named))]
    tree.unreadable = {
        path: reason
        for path, reason in tree.unreadable.items()
        if any(is_inside(path, search_root) for search_root in search_roots)
    }
    return tree, (named & tree.files).union(*map(tree.list_files_under, directories))


def _is_unicode(path: str) -> bool:
    return path.isascii() or path == _escape_path(path)


def _escape_path(path: str) -> str:
    return path.encode(errors="backslashreplace").decode()


def _is_generated(names: Iterable[str]) -> bool:
    names = set(names)
    return bool(names & _INSTALLED_MARKERS) or ("CMakeCache.txt" in names and "CMakeLists.txt" not in names)


def _is_shared_directory(directory: str) -> bool:
    """Return True if `directory` contains the home or temporary directory, whose many projects take minutes to scan."""
    temporary = ("/tmp", *filter(None, map(os.environ.get, ("TMPDIR", "TEMP"))))
    return any(
        is_inside(os.path.realpath(search_root), directory) for search_root in (os.path.expanduser("~"), *temporary)
    )


def _find_project_root(directory: str) -> str:
    top = directory
    for parent in map(str, (directory, *Path(directory).parents)):
        if _is_shared_directory(parent):
            break
        if any(os.path.exists(os.path.join(parent, marker)) for marker in (".git", "ortlint.toml")):
            return parent
        if any(os.path.exists(os.path.join(parent, marker)) for marker in _PROJECT_MARKERS):
            top = parent
    return top
