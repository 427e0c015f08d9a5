"""The location of the headers that ship with libclang."""

import os

import clang

from ortlint.project.paths import is_inside

NATIVE_DIRECTORY = os.path.join(os.path.dirname(os.path.realpath(clang.__file__)), "native")


def is_libclang_header(path: str) -> bool:
    return is_inside(path, NATIVE_DIRECTORY)
