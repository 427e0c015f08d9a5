"""Paths as plain strings, since a run handles tens of thousands of them."""

import os
from itertools import takewhile
from operator import eq
from typing import Literal

type Language = Literal["c", "c++", "cuda", "objective-c++"]

PACKAGE = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))
"""The directory of the ortlint package."""

_SOURCES: frozendict[str, Language] = frozendict(
    {
        "c": "c",
        **dict.fromkeys(("cc", "cp", "cpp", "cxx", "c++", "cppm", "ccm", "cxxm", "c++m", "ixx", "ino"), "c++"),
        "cu": "cuda",
        "mm": "objective-c++",
    }
)
_HEADERS: frozendict[str, Language] = frozendict(
    {
        **dict.fromkeys(("h", "hh", "hpp", "hxx", "h++", "inc", "inl", "ipp", "tpp", "tcc", "txx"), "c++"),
        "cuh": "cuda",
    }
)
EXTENSIONS = (*_SOURCES, *_HEADERS)


def _get_extension(path: str) -> str:
    _, dot, extension = path.rpartition(".")
    return extension.lower() if dot else ""


def detect_language(path: str) -> Language | None:
    if path.endswith(".C"):
        return "c++"  # as in every compiler except MSVC
    extension = _get_extension(path)
    return _SOURCES.get(extension) or _HEADERS.get(extension)


def is_source(path: str) -> bool:
    return _get_extension(path) in _SOURCES


def get_stem(path: str) -> str:
    return os.path.basename(path).rpartition(".")[0]


def get_lowercase_basename(path: str) -> str:
    return path.rpartition("/")[2].rpartition("\\")[2].lower()


def is_inside(path: str, directory: str) -> bool:
    return path == directory or path.startswith(directory.rstrip(os.sep) + os.sep)


def get_relative_name(path: str, root: str) -> str:
    """Return the `Loc.file` for the absolute `path`."""
    return path.removeprefix(root.rstrip(os.sep) + os.sep).replace(os.sep, "/")


def get_absolute_path(name: str, root: str) -> str:
    return os.path.join(root, name.replace("/", os.sep))


def compute_distance(start: str, end: str) -> tuple[int, int]:
    """Return the number of levels up, and then down, from the directory `start` to the directory `end`."""
    up, down = start.split(os.sep), end.split(os.sep)
    shared = sum(takewhile(bool, map(eq, up, down, strict=False)))
    return len(up) - shared, len(down) - shared
