"""Per-file compiler flags from `compile_commands.json` and `compile_flags.txt`."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from glob import escape, glob
from pathlib import Path

import msgspec
from msgspec import Struct

from ortlint.errors import OrtlintError
from ortlint.project.compile_options import parse_compile_options
from ortlint.project.discovery import BUILD_FILES, SourceTree
from ortlint.project.flags import sanitize_flags, split_command, split_user_flags
from ortlint.project.paths import compute_distance, detect_language, is_inside
from ortlint.project.relocation import infer_original_root, relocate_argument
from ortlint.source.decoding import read_source

_DATABASE, _FLAG_LIST = BUILD_FILES
_BUILD_SUBDIRECTORIES = ("", "*", "build/*")
_GRADLE_SUBDIRECTORIES = ("*/*/*",)
_FORCED_INCLUDE = re.compile(rb"""[\s"](?:--?include|-imacros|[-/]FI|@)|\A-i""")
_INCLUDE_FLAG = re.compile(r"""[\s"](?:[-/]I|-isystem|-iquote|-idirafter|[-/]external:I|@)\s*(?:"[^"]*"|\S+)""")
_WINDOWS_PATH = re.compile(r"[A-Za-z]:|\\\\")


class _DatabaseEntry(Struct, frozen=True, gc=False):
    directory: str
    file: str
    command: str = ""
    arguments: tuple[str, ...] = ()

    def get_source_path(self, origin: str) -> str:
        if _WINDOWS_PATH.match(self.file):
            return self.file
        start = "" if _WINDOWS_PATH.match(self.directory) else os.path.dirname(origin)
        return os.path.join(start, self.directory, self.file).replace("\0", "")

    def get_arguments(self, origin: str) -> Sequence[str]:
        try:
            return self.arguments or split_command(self.command, windows=bool(_WINDOWS_PATH.match(self.directory)))
        except OrtlintError as error:
            raise OrtlintError(f"{origin}, entry for {self.file}: {error}") from error


class CompileCommand(Struct, frozen=True):
    """The distinct flag sets that a file is built with. Unless `exact`, they are those of a nearby file."""

    variants: tuple[tuple[str, ...], ...] = ((),)
    origin: str | None = None
    exact: bool = False


class CompilationDatabase:
    """`origins` lists the files that supply flags, by priority. `load_errors` maps each invalid one to its error."""

    def __init__(self, tree: SourceTree, root: str, build_dir: os.PathLike[str] | None) -> None:
        self._root, self._files = root, tree.files
        self._original_roots: dict[str, str] = {}
        self._is_explicit = build_dir is not None
        self.origins = (
            _discover_databases(tree) if build_dir is None else _resolve_explicit_database(os.fspath(build_dir))
        )
        self.load_errors: dict[str, str] = {}
        self.response_files: set[str] = set()

    def get_command(self, path: str) -> CompileCommand:
        if path in self._entries:
            return self._build_command(path, exact=True)
        for origin in reversed(self.origins):
            directory = os.path.dirname(origin)
            if origin.endswith(_FLAG_LIST) and (self._is_explicit or is_inside(path, directory)):
                lines = split_user_flags(
                    line for line in read_source(origin).text.splitlines() if not line.startswith("#")
                )
                return CompileCommand((sanitize_flags(lines, directory, self.response_files),), origin, exact=False)
        directory, is_c = os.path.dirname(path), detect_language(path) == "c"
        same_language_files = [file for (_, c), file in self._samples.items() if c == is_c]
        neighbour = min(
            same_language_files,
            key=lambda file: (compute_distance(directory, os.path.dirname(file)), file),
            default=None,
        )
        return CompileCommand() if neighbour is None else self._build_command(neighbour, exact=False)

    def list_include_directories(self) -> list[str]:
        """Return the include directories of all files. Only one command is read for each set of include flags."""
        samples = {
            (entry.directory, *_INCLUDE_FLAG.findall(entry.command or " ".join(entry.arguments))): path
            for path, (_, entries) in self._entries.items()
            for entry in entries
        }
        commands = []
        for path in dict.fromkeys((*samples.values(), *(it for it in self.origins if it.endswith(_FLAG_LIST)))):
            with suppress(OrtlintError):  # reported if `path` is parsed
                commands.append(self.get_command(path))
        options = (parse_compile_options(flags) for command in commands for flags in command.variants)
        return list(dict.fromkeys(directory for option in options for directory in option.include_directories))

    def _build_command(self, path: str, *, exact: bool) -> CompileCommand:
        origin, entries = self._entries[path]
        variants = []
        for entry in entries if exact else entries[:1]:
            directory, *arguments = entry.directory, *entry.get_arguments(origin)
            if original_root := self._original_roots.get(origin):
                directory, *arguments = (
                    relocate_argument(argument, original_root, self._root) for argument in (directory, *arguments)
                )
            flags = sanitize_flags(arguments, os.path.join(os.path.dirname(origin), directory), self.response_files)
            variants.append(flags if exact else tuple(flag for flag in flags if not flag.startswith("-x")))
        return CompileCommand(tuple(dict.fromkeys(variants)), origin, exact)

    @cached_property
    def _samples(self) -> dict[tuple[str, bool], str]:
        """One existing file for each directory and language."""
        files = (file for file in sorted(self._entries, reverse=True) if "CMakeFiles" not in file)
        return {(os.path.dirname(file), detect_language(file) == "c"): file for file in files if os.path.exists(file)}

    @cached_property
    def _entries(self) -> dict[str, tuple[str, list[_DatabaseEntry]]]:
        found: dict[str, tuple[str, list[_DatabaseEntry]]] = {}
        for origin in self.origins:
            listed = [] if origin.endswith(_FLAG_LIST) else self._read_database(origin)
            sources = [entry.get_source_path(origin) for entry in listed]
            paths = [os.path.realpath(source) if os.path.isabs(source) else source for source in sources]
            if original_root := infer_original_root(paths, self._root, self._files):
                self._original_roots[origin] = original_root
                paths = [os.path.normpath(relocate_argument(path, original_root, self._root)) for path in paths]
            for path, entry in zip(paths, listed, strict=True):
                first, entries = found.setdefault(path, (origin, []))
                if first == origin:
                    entries.append(entry)
        return found

    def _read_database(self, origin: str) -> list[_DatabaseEntry]:
        try:
            return msgspec.json.decode(read_source(origin).text, type=list[_DatabaseEntry])
        except (OSError, OrtlintError, msgspec.DecodeError) as error:
            self.load_errors[origin] = f"not a compilation database: {error}"
            if self._is_explicit:
                raise OrtlintError(f"{origin} is {self.load_errors[origin]}") from error
            return []


def may_force_include(origin: str) -> bool:
    """Return True if the build file `origin` may have a flag that forces an include, if only in a response file."""
    try:
        return _FORCED_INCLUDE.search(Path(origin).read_bytes().replace(b"\0", b"")) is not None
    except OSError:
        return False


def _resolve_explicit_database(build_path: str) -> list[str]:
    for path in (build_path, *(os.path.join(build_path, name) for name in BUILD_FILES)):
        if os.path.isfile(path):
            return [path]
    raise OrtlintError(
        f"{build_path} contains no {_DATABASE}; CMake writes one with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON"
    )


def _discover_databases(tree: SourceTree) -> list[str]:
    paths = set(tree.build_files)
    for directory in tree.skipped_directories:
        for subdirectory in _GRADLE_SUBDIRECTORIES if directory.endswith(".cxx") else _BUILD_SUBDIRECTORIES:
            paths.update(glob(os.path.join(escape(directory), subdirectory, _DATABASE)))
    real = {path if path.endswith(_FLAG_LIST) else os.path.realpath(path): path for path in sorted(paths)}
    return sorted(filter(os.path.isfile, real), key=lambda path: (real[path].count(os.sep), path))
