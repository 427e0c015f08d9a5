"""Match paths against .gitignore files and patterns in their syntax."""

import glob
import os
import re
from codecs import BOM_UTF8
from collections.abc import Container, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

lazy from pathspec import GitIgnoreSpec

from ortlint.cache import compute_digest
from ortlint.errors import OrtlintError
from ortlint.project.files import FileCache, IgnoreCacheEntry
from ortlint.project.git import SUBMODULE_MODE, SYMLINK_MODE, list_index
from ortlint.project.paths import detect_language, get_relative_name

# Git matches bytes, whatever their encoding. This one maps each byte to one character.
_BYTE_ENCODING = "latin-1"
_POSIX_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "blank": " \t",
    "digit": "0-9",
    "lower": "a-z",
    "space": " \t-\r",
    "upper": "A-Z",
    "xdigit": "0-9A-Fa-f",
}


class Checkout:
    """The git working tree at `top`. Its index is read only once an ignore pattern matches."""

    def __init__(self, top: str) -> None:
        self.top = top

    def may_track(self, path: str) -> bool:
        """Whether `path` is, or is a parent directory of, a tracked source file, submodule or symbolic link."""
        return self._tracked_paths is None or get_relative_name(path, self.top) in self._tracked_paths

    def find_git_path(self, name: str, *, is_shared: bool) -> Path:
        """The file `name` in the git directory. Linked worktrees have one copy of a file that `is_shared`."""
        directory = Path(self.top, ".git")
        with suppress(OSError):
            if directory.is_file():
                directory = Path(self.top, os.fsdecode(directory.read_bytes()).removeprefix("gitdir:").strip())
            if is_shared:
                directory /= os.fsdecode((directory / "commondir").read_bytes()).strip()
        return directory / name

    @cached_property
    def _tracked_paths(self) -> set[str] | None:
        """None if git cannot list the index, in which case any file may be tracked."""
        if not os.path.exists(self.find_git_path("index", is_shared=False)):
            return set()
        try:
            index = list_index(self.top)
        except OrtlintError:
            return None
        paths = set()
        for _, mode, path in index:
            if mode in (SUBMODULE_MODE, SYMLINK_MODE) or detect_language(path):
                while path and path not in paths:
                    paths.add(path)
                    path = path.rpartition("/")[0]
        return paths


class IgnoreStack(NamedTuple):
    """The ignore files that apply to a directory, innermost first, each with the directory of its patterns.

    `is_parent_ignored` is True inside an ignored directory, where no pattern can re-include a path.
    """

    sources: tuple[tuple[str, bytes], ...] = ()
    key: bytes = b""
    checkout: Checkout | None = None
    is_parent_ignored: bool = False

    def enter_directory(self, directory: str, names: Container[str]) -> IgnoreStack:
        """Return the stack for the subdirectory `directory`, which contains `names`. A nested checkout resets it."""
        ignores = self
        if ".git" in names:
            checkout = Checkout(directory)
            ignores = IgnoreStack(checkout=checkout)._add_file(
                directory, checkout.find_git_path("info/exclude", is_shared=True)
            )
        return ignores._add_file(directory, Path(directory, ".gitignore")) if ".gitignore" in names else ignores

    def _add_file(self, directory: str, path: Path) -> IgnoreStack:
        if os.path.isfile(path):
            with suppress(OSError):  # then more is checked, never less
                content = path.read_bytes()
                key = compute_digest(self.key + os.fsencode(path) + content)
                return self._replace(sources=((directory, content), *self.sources), key=key)
        return self

    def may_track(self, path: str) -> bool:
        return self.checkout is not None and self.checkout.may_track(path)

    def select_ignored(self, directory: str, names: Sequence[str], files: FileCache) -> set[str]:
        """Return the ignored subset of `names`, the entries of `directory`. A subdirectory's name ends in `/`.

        The result is cached in `files`, because compiling the patterns takes longer than the rest of the traversal.
        """
        if self.is_parent_ignored:
            return set(names)
        if not self.sources or not names:
            return set()
        key, directory_key = compute_digest(self.key + os.fsencode("\0".join(names))), ascii(directory)
        entry = files.ignore_cache.get(directory_key)
        if entry is None or entry.key != key:
            ignored = [index for index, name in enumerate(names) if self.is_ignored(os.path.join(directory, name))]
            files.ignore_cache[directory_key] = entry = IgnoreCacheEntry(key, ignored)
            files.changed = True
        return {names[index] for index in entry.ignored}

    def is_ignored(self, path: str) -> bool:
        """Whether the patterns ignore `path` itself, whatever they say of its parents. A directory ends in `/`."""
        for directory, content in self.sources:
            name = os.fsencode(get_relative_name(path, directory)).decode(_BYTE_ENCODING)
            is_directory, name = name.endswith("/"), name.rstrip("/")
            for regex, literal, is_negated, is_directory_only in reversed(_parse_ignore_file(content)):
                if literal in name and (is_directory or not is_directory_only) and regex.match(name):
                    return not is_negated
        return False


def load_inherited_ignores(top: str) -> IgnoreStack:
    """Return the ignore files of the ancestors of `top` in its checkout, or none if they ignore `top` itself."""
    directories = [Path(top), *Path(top).parents]
    depth = next((index for index, directory in enumerate(directories) if os.path.exists(directory / ".git")), 0)
    ignores = IgnoreStack()
    for index in range(depth, 0, -1):
        ignores = ignores.enter_directory(
            str(directories[index]), (".git", ".gitignore") if index == depth else (".gitignore",)
        )
        if ignores.is_ignored(f"{directories[index - 1]}/"):
            return IgnoreStack()
    return ignores


@lru_cache(maxsize=256)
def compile_patterns(lines: tuple[str, ...]) -> GitIgnoreSpec:
    """Compile `lines`, skipping invalid patterns as git does."""
    try:
        return GitIgnoreSpec.from_lines(lines)
    except Exception:
        valid = [compile_patterns((line,)) for line in lines] if len(lines) > 1 else []
        return GitIgnoreSpec([pattern for spec in valid for pattern in spec.patterns])


class _Pattern(NamedTuple):
    regex: re.Pattern[str]
    literal: str  # part of every match, and much faster to search for
    is_negated: bool
    is_directory_only: bool


@lru_cache(maxsize=256)
def _parse_ignore_file(content: bytes) -> list[_Pattern]:
    """pathspec is not used here: its patterns also match through a parent directory, so negation differs from git."""
    lines = [line.decode(_BYTE_ENCODING) for line in content.removeprefix(BOM_UTF8).splitlines()]
    return [_compile_pattern(line) for line in lines if line.strip() and not line.startswith("#")]


def _compile_pattern(line: str) -> _Pattern:
    pattern = re.sub(r"(?<!\\) +$", "", line.removeprefix("!"))
    body = pattern.removesuffix("/")
    body = body.removeprefix("/") if "/" in body else f"**/{body}"
    # The glob module has no backslash escapes, and negates a character class only with `!`.
    body = re.sub(r"\\(.)|\[\^", lambda match: glob.escape(match[1]) if match[1] else "[!", body)
    body = re.sub(r"\[:(\w+):\]", lambda match: _POSIX_CLASSES.get(match[1], match[0]), body)
    expression = glob.translate(body, recursive=True, include_hidden=True, seps="/")
    regex = re.compile(re.sub(r"\[\^(?!/\])", "(?!/)[^", expression))  # a negated class must not match a slash
    literal = max(re.split(r"[*?/]", body.partition("[")[0]), key=len)
    return _Pattern(regex, literal, is_negated=line.startswith("!"), is_directory_only=pattern.endswith("/"))
