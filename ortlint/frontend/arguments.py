"""Build clang's command line.

Every file is parsed for one target, with libclang's own libc++ and stub headers for the C library. The host's compiler
and system headers are never read, so results are the same on every host.
"""

from collections.abc import Iterable

from ortlint.frontend.headers import bundled
from ortlint.frontend.inputs import Inputs

DEFAULT_STANDARD = 17
NEWEST_STANDARD = 23
OLDEST_STANDARD = 14
# Clang overflows its stack before it reaches its default limit.
BRACKET_DEPTH_LIMIT = 256

_COMMON_ARGUMENTS = (
    "--target=x86_64-unknown-linux-gnu",
    "-nostdinc",
    "-Wno-everything",
    "-ferror-limit=0",
    "-ftemplate-backtrace-limit=0",
    "-fno-spell-checking",
    "-fms-extensions",
    "-fblocks",
    f"-fbracket-depth={BRACKET_DEPTH_LIMIT}",
    # The IR contains string literals, and must not depend on the time or on the spelling of a file's path.
    *(f'-D{name}="{name}"' for name in ("__FILE__", "__BASE_FILE__", "__TIMESTAMP__")),
    '-D__DATE__="Jan  1 2000"',
    '-D__TIME__="00:00:00"',
)
# A switch that restates one of these is omitted, so that it causes no separate set of precompiled headers.
_DEFAULT_FEATURES = {
    **dict.fromkeys(
        ("ms-extensions", "declspec", "blocks", "exceptions", "rtti", "signed-char", "operator-names"), True
    ),
    **dict.fromkeys(("short-wchar", "objc-arc"), False),
}
_LIBCXX_MACROS = (
    # These four halve the time that libc++ takes to parse.
    "_LIBCPP_REMOVE_TRANSITIVE_INCLUDES",
    "_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_NONE",
    "_LIBCPP_NO_ABI_TAG",
    "_LIBCPP_DISABLE_VISIBILITY_ANNOTATIONS",
    # These enable features that later standards removed.
    "_LIBCPP_DISABLE_DEPRECATION_WARNINGS",
    *(
        f"_LIBCPP_ENABLE_CXX17_REMOVED_{name}"
        for name in ("AUTO_PTR", "BINDERS", "RANDOM_SHUFFLE", "UNARY_BINARY_FUNCTION")
    ),
    *(f"_LIBCPP_ENABLE_CXX20_REMOVED_{name}" for name in ("NEGATORS", "TYPE_TRAITS", "UNCAUGHT_EXCEPTION")),
)
_NON_LINUX_MACROS = frozenset({"_WIN32", "_WIN64", "_MSC_VER", "__APPLE__"})
_LINUX_MACROS = ("__linux__", "__linux", "linux", "__gnu_linux__", "__unix__", "__unix", "unix")


def build_language_arguments(inputs: Inputs, standard: int) -> tuple[str, ...]:
    """Return the arguments that must be equal for a precompiled header and the files that use it."""
    switches = _build_language_switches(inputs)
    if inputs.job.language == "c":
        return "-x", "c", "-std=gnu2x" if inputs.flags.is_c23 else "-std=gnu17", *_COMMON_ARGUMENTS, *switches
    language = "objective-c++" if inputs.job.language == "objective-c++" else "c++"
    macros = (f"-D{macro}" for macro in _LIBCXX_MACROS)
    # Strict mode leaves `linux` and `unix` free as names, and libclang accepts GNU extensions all the same.
    return "-x", language, f"-std=c++{standard}", "-fgnu-keywords", *_COMMON_ARGUMENTS, *macros, *switches


def _build_language_switches(inputs: Inputs) -> list[str]:
    switches = [
        f"-f{name}" if is_enabled else f"-fno-{name}"
        for name, is_enabled in sorted(inputs.flags.features.items())
        if is_enabled != _DEFAULT_FEATURES.get(name)
    ]
    # The target's default Objective-C runtime does not support ARC.
    return [*switches, "-fobjc-runtime=gnustep-2.0"] if "-fobjc-arc" in switches else switches


def build_standard_library_arguments(inputs: Inputs) -> tuple[str, ...]:
    return repeat_option("-isystem", bundled.STANDARD[1:] if inputs.job.language == "c" else bundled.STANDARD)


def build_search_arguments(inputs: Inputs) -> tuple[str, ...]:
    """Return the include path in the search order of `Inputs`. Inferred directories follow those they could shadow."""
    flags, job = inputs.flags, inputs.job
    return (
        *([f"--sysroot={flags.sysroot}"] if flags.sysroot else []),
        *repeat_option("-iquote", inputs.quote_directories),
        *repeat_option("-I", flags.user_directories),
        *build_standard_library_arguments(inputs),
        *repeat_option("-isystem", [*inputs.system_directories, *bundled.UMBRELLA_LIBRARIES]),
        *repeat_option(
            "-idirafter", [*job.inferred_roots, *bundled.FALLBACK_DIRECTORIES, bundled.GENERATED, bundled.ORT]
        ),
        # Clang gives static declarations different USRs in system headers, which would include the inferred
        # directories.
        "--no-system-header-prefix=",
        # Only the validation of fixes adds these: `sanitize_flags` removes the user's.
        *(flag for flag in job.flags if flag.startswith("-Werror=")),
    )


def build_macro_arguments(inputs: Inputs) -> tuple[str, ...]:
    """Return the `-D` and `-U` arguments.

    They apply after the precompiled headers, so `-D_WIN32` affects only project code.
    """
    macros = inputs.flags.macros
    other_platform = any(macros.get(name) for name in _NON_LINUX_MACROS)
    flag_arguments = (f"-D{value}" if value else f"-U{name}" for name, value in macros.items())
    return *(f"-U{name}" for name in _LINUX_MACROS if other_platform), *flag_arguments


def build_forced_include_arguments(paths: Iterable[str]) -> tuple[str, ...]:
    """Force-include `paths`, bypassing the driver so that it does not load an adjacent `.gch` or `.pch` file."""
    return tuple(argument for path in paths for argument in ("-Xclang", "-include", "-Xclang", path))


def repeat_option(option: str, values: Iterable[str]) -> tuple[str, ...]:
    return tuple(argument for value in values for argument in (option, value))
