"""The typed form of a job's compiler flags. Only what `CompileOptions` holds is passed to clang."""

import os
import re
from dataclasses import dataclass, field
from functools import lru_cache
from glob import escape, glob

from ortlint.project.flags import iter_flags

_CXX_STANDARDS = {"98": 14, "03": 14, "0x": 14, "11": 14, "1y": 14, "14": 14, "1z": 17, "17": 17, "2a": 20, "20": 20}
_CXX_STANDARDS |= {"2b": 23, "23": 23, "2c": 26, "26": 26}
_TARGET_MACROS = {
    "android": ("__ANDROID__",),
    "apple": ("__APPLE__",),
    "windows": ("_WIN32", "_WIN64"),
    "mingw": ("_WIN32", "_WIN64"),
    "wasm": ("__wasm__",),
}


@dataclass
class CompileOptions:
    """Instances are cached and shared, and must not be modified after `parse_compile_options` returns."""

    include_directories: list[str] = field(default_factory=list)
    """Every directory that a flag names, in command-line order. The next three lists classify them."""
    quote_directories: list[str] = field(default_factory=list)
    user_directories: list[str] = field(default_factory=list)
    system_directories: list[str] = field(default_factory=list)
    sysroot: str | None = None
    sysroot_directories: list[str] = field(default_factory=list)
    forced_includes: list[str] = field(default_factory=list)
    macros: dict[str, str | None] = field(default_factory=dict)
    """Maps a name to its `-D` argument, or to None after `-U`."""
    features: dict[str, bool] = field(default_factory=dict)
    """The final state of each language switch, such as `{"rtti": False}` for `-fno-rtti`."""
    standard: int | None = None
    """The C++ standard."""
    is_c23: bool = False


@lru_cache(maxsize=256)
def parse_compile_options(flags: tuple[str, ...]) -> CompileOptions:
    """Parse `flags`, a result of `sanitize_flags`."""
    options = CompileOptions()
    for flag, value in iter_flags(flags):
        if value is None:
            _apply_switch(options, flag)
        else:
            _apply_option(options, flag, value)
    return options


def has_c_library(directory: str) -> bool:
    return _has_files(directory, "stdio.h", "stdlib.h") or _has_cxx_library(directory)


def _apply_switch(options: CompileOptions, switch: str) -> None:
    if switch == "-pthread":
        options.macros["_REENTRANT"] = "_REENTRANT"
        return
    name, is_enabled = switch.removeprefix("-f").removeprefix("no-"), not switch.startswith("-fno-")
    if name == "unsigned-char":
        name, is_enabled = "signed-char", not is_enabled
    options.features[name] = is_enabled


def _apply_option(options: CompileOptions, flag: str, value: str) -> None:
    match flag:
        case "-D":
            options.macros[re.split("[=(]", value)[0]] = value
        case "-U":
            options.macros[value] = None
        case "-include" | "-imacros":
            options.forced_includes.append(value)
        case "-std" if "++" in value:
            options.standard = _CXX_STANDARDS.get(value.partition("++")[2], options.standard)
        case "-std":
            options.is_c23 = value.endswith(("2x", "23", "2y"))
        case "--target":
            options.macros |= {
                name: name for platform, names in _TARGET_MACROS.items() if platform in value for name in names
            }
        case "--sysroot" | "-isysroot":
            options.sysroot = os.path.abspath(value)
            options.sysroot_directories = _list_sysroot_directories(options.sysroot)
        case "-I" | "-iquote" | "-isystem" | "-idirafter":
            _add_include_directory(options, flag, os.path.abspath(value))


def _add_include_directory(options: CompileOptions, flag: str, directory: str) -> None:
    """Another C library is searched after the built-in one, and another C++ library not at all."""
    options.include_directories.append(directory)
    if flag == "-iquote":
        options.quote_directories.append(directory)
    elif flag == "-I" and not has_c_library(directory):
        options.user_directories.append(directory)
    elif not _has_cxx_library(directory):
        options.system_directories.append(directory)


def _list_sysroot_directories(sysroot: str) -> list[str]:
    """Of several multiarch directories, select that of the architecture that is parsed for."""
    include = os.path.join(sysroot, "usr", "include")
    multiarch = glob(os.path.join(escape(include), "*-linux-*"))
    multiarch.sort(key=lambda path: (not os.path.basename(path).startswith("x86_64-"), path))
    return [os.path.join(sysroot, "usr", "local", "include"), *multiarch[:1], include]


def _has_cxx_library(directory: str) -> bool:
    return _has_files(directory, "vector", "cstdlib")


def _has_files(directory: str, *names: str) -> bool:
    return all(os.path.isfile(os.path.join(directory, name)) for name in names)
