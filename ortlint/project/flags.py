"""Reduce compiler command lines to the flags that affect the meaning of code and have no side effects."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
lazy import shlex

from ortlint.errors import OrtlintError
from ortlint.source.decoding import read_source

# Each table maps the prefix of a flag that takes a joined or separate value to Clang's spelling of the flag.
_GCC = {
    **{flag: flag for flag in ("-I", "-D", "-U", "-F", "-x", "-isystem", "-iquote", "-idirafter", "-iframework")},
    **{flag: flag for flag in ("-include", "-imacros", "-isysroot", "-std")},
    **{flag: flag for flag in ("--sysroot", "--target")},
    "-target": "--target",
    "--std": "-std",
    "--include-directory": "-I",
    "--include-path": "-I",
    "--system-include": "-isystem",
    "--pre-include": "-include",
    "--define-macro": "-D",
    "--undefine-macro": "-U",
    **dict.fromkeys(("-include-pch", "-isystem-after", "-stdlib", "-MF", "-MT", "-MQ", "-Xlinker"), ""),
}
_MSVC = {
    "-I": "-I",
    "-D": "-D",
    "-U": "-U",
    "-FI": "-include",
    "-external:I": "-isystem",
    "-imsvc": "-isystem",
    "-std:": "-std",
}
_MSVC_SWITCHES = {"-TP": "-xc++", "-TC": "-xc"}
_SWITCH = re.compile(
    r"-pthread|-f(?:no-)?(?:ms-extensions|declspec|exceptions|rtti|char8_t|(?:un)?signed-char|short-wchar|blocks"
    r"|objc-arc|operator-names)"
)
_VALUES = {
    "-D": re.compile(r"[^\W\d][\w$]*(?:[=(].*)?"),
    "-U": re.compile(r"[^\W\d][\w$]*"),
    "-x": re.compile(r"c|c\+\+|cuda|objective-c\+\+"),
    "-std": re.compile(r"(?:c|gnu)(?:89|90|99|11|17|18|2[xy3]|\+\+(?:98|03|0x|11|1y|14|1z|17|2[abc036]))"),
    "--target": re.compile(r"\w[\w.-]*"),
}
_ALIASES = {"-x": {"cu": "cuda"}, "-std": {"c++latest": "c++23", "c++23preview": "c++23", "clatest": "c17"}}
_INCLUDE_DIRECTORY_FLAGS = ("-isystem", "-iquote", "-idirafter")
# The options whose value is a list of arguments for nvcc's host compiler.
_FORWARDING_OPTIONS = ("-Xcompiler", "--compiler-options")
_SEPARATE_VALUE = re.compile(rf"\s*(?:{'|'.join(_GCC)})\s")
_WINDOWS_ARGUMENT = re.compile(r'(?:\\.(?<=[\\"])|"(?:\\.|[^"\\])*"?|[^\s"])+')


def sanitize_flags(
    arguments: Sequence[str], directory: str | os.PathLike[str], response_files: set[str] | None = None
) -> tuple[str, ...]:
    """Return the safe flags in `arguments`, GCC-style, with paths resolved against `directory`.

    The compiler, a launcher and the source file are optional. The operation is idempotent. The paths of the response
    files that were read are added to `response_files`.
    """
    base_directory = os.path.abspath(directory)
    msvc = "--driver-mode=cl" in arguments or _is_program(arguments, r"(?:clang-)?cl")
    visited_paths: list[str] = []
    expanded = _expand_response_files(arguments, base_directory, msvc, visited_paths)
    is_nvcc = _is_program(arguments, r"nvcc")
    flags = ["-fms-extensions", "-D_WIN32=1"] if msvc else []
    for flag, value in iter_flags(expanded, msvc=msvc):
        if value is None:
            flags.append(flag)
            continue
        is_list = is_nvcc and flag in ("-I", "-isystem", "-include")
        for item in filter(None, value.split(",")) if is_list else [value]:
            flags += _normalize_flag(flag, item, base_directory)
    if response_files is not None:
        response_files.update(visited_paths)
    return tuple(flags)


def iter_flags(arguments: Iterable[str], *, msvc: bool = False) -> Iterator[tuple[str, str | None]]:
    """Yield each known flag in `arguments`, in Clang's spelling, with its value. A switch has the value None."""
    table = _MSVC if msvc else _GCC
    prefixes = sorted(table, key=len, reverse=True)
    remaining = _unwrap_forwarded_arguments(arguments)
    for argument in remaining:
        if msvc and argument.startswith("/") and not os.path.isfile(argument):
            argument = "-" + argument[1:]
        if _SWITCH.fullmatch(argument):
            yield argument, None
        elif msvc and argument in _MSVC_SWITCHES:
            yield _MSVC_SWITCHES[argument], None
        elif prefix := next(filter(argument.startswith, prefixes), None):
            value = argument[len(prefix) :].removeprefix("=") or next(remaining, "")
            if table[prefix] and value and "\0" not in value:
                yield table[prefix], value


def split_command(command: str, *, windows: bool = False) -> list[str]:
    """Split `command` into arguments, with Windows quoting if `windows` and otherwise POSIX. No shell is run."""
    if windows:
        return [re.sub(r'(\\*)"', _unescape_quote, argument) for argument in _WINDOWS_ARGUMENT.findall(command)]
    if not re.search(r"""["'\\]""", command):
        return command.split()

    try:
        return shlex.split(command)
    except ValueError as error:
        raise OrtlintError(f"cannot split the command line `{command[:80]}`: {error}") from error


def split_user_flags(entries: Iterable[str]) -> tuple[str, ...]:
    """Split `entries` that contain several arguments, such as `-I include` or `-DA -DB`."""
    flags = (
        flag for entry in entries for flag in ([entry] if '"' in entry else re.split(r"\s+(?=--?[A-Za-z])", entry))
    )
    arguments = (
        argument for flag in flags for argument in (flag.split(None, 1) if _SEPARATE_VALUE.match(flag) else [flag])
    )
    return tuple(argument.strip() for argument in arguments if argument.strip())


def _unwrap_forwarded_arguments(arguments: Iterable[str]) -> Iterator[str]:
    """Replace the options that forward arguments to another compilation stage with those arguments."""
    remaining = iter(arguments)
    for argument in remaining:
        option, _, value = argument.partition("=")
        if argument.startswith("-Wp,"):
            yield from argument.split(",")[1:]
        elif option in _FORWARDING_OPTIONS:
            yield from re.split(r"[,\s]+(?=-)", (value or next(remaining, "")).strip('", '))
        elif argument not in ("-Xclang", "-Xpreprocessor"):
            yield argument


def _unescape_quote(match: re.Match[str]) -> str:
    pairs, escaped = divmod(len(match[1]), 2)
    return "\\" * pairs + '"' * escaped


def _is_program(arguments: Sequence[str], name_pattern: str) -> bool:
    """Return True if the compiler in `arguments`, which may follow a launcher, matches `name_pattern`."""
    names = (re.split(r"[\\/]", argument)[-1].lower() for argument in arguments[:2] if not argument.startswith("-"))
    return any(re.fullmatch(rf"{name_pattern}(?:-\d+)?(?:\.exe)?", name) for name in names)


def _expand_response_files(
    arguments: Sequence[str], base_directory: str, msvc: bool, visited_paths: list[str]
) -> Iterator[str]:
    """Replace each response file in `arguments` with its contents. A missing one counts as empty."""
    remaining = iter(arguments)
    for argument in remaining:
        option, _, value = argument.partition("=")
        if option in ("--options-file", "-optf"):
            argument = "@" + (value or next(remaining, ""))
        if not argument.startswith("@"):
            yield argument
            continue
        path = os.path.normpath(os.path.join(base_directory, argument[1:]))
        if path not in visited_paths:
            visited_paths.append(path)
            text = read_source(path).text if os.path.isfile(path) else ""
            yield from _expand_response_files(
                split_command(text, windows=msvc or os.name == "nt"), base_directory, msvc, visited_paths
            )


def _normalize_flag(flag: str, value: str, base_directory: str) -> list[str]:
    if flag in _VALUES:
        value = _ALIASES.get(flag, {}).get(value, value)
        return [flag + value if len(flag) == 2 else f"{flag}={value}"] if _VALUES[flag].fullmatch(value) else []
    path = os.path.normpath(os.path.join(base_directory, value))
    if flag in ("-include", "-imacros"):
        return _format_forced_include(flag, path if os.path.isfile(path) or os.path.isabs(value) else value)
    if flag in ("-I", "-F"):
        return [flag + path]
    if flag in _INCLUDE_DIRECTORY_FLAGS:
        return [flag, path]
    if not os.path.isdir(path):
        return []  # a toolchain of another machine would hide this one's headers
    return [f"{flag}={path}"] if flag.startswith("--") else [flag, path]


def _format_forced_include(flag: str, header: str) -> list[str]:
    if header.startswith(("-", "@")) or (os.path.isabs(header) and not os.path.isfile(header)):
        return []
    if any(os.path.exists(header + suffix) for suffix in (".gch", ".pch")):
        return ["-Xclang", flag, "-Xclang", header]  # the driver would load the other compiler's binary instead
    return [flag, header]
