"""Parses code against the built-in declarations or real headers, and lists their declarations."""

from pathlib import Path
from typing import NamedTuple

from clang.cindex import AccessSpecifier, CursorKind, TranslationUnit, TypeKind

from ortlint.frontend.clang import libclang
from ortlint.frontend.headers import bundled

BUILT_IN = (bundled.ORT, *bundled.UMBRELLA_LIBRARIES, *bundled.FALLBACK_DIRECTORIES)

_SCOPES = {CursorKind.NAMESPACE, CursorKind.STRUCT_DECL, CursorKind.CLASS_DECL, CursorKind.CLASS_TEMPLATE}
_FUNCTIONS = {CursorKind.FUNCTION_DECL, CursorKind.CXX_METHOD, CursorKind.CONSTRUCTOR, CursorKind.FUNCTION_TEMPLATE}
_VALUES = {CursorKind.FIELD_DECL, CursorKind.VAR_DECL, CursorKind.ENUM_CONSTANT_DECL}
_NAMED = _SCOPES | _FUNCTIONS | _VALUES | {CursorKind.TYPEDEF_DECL, CursorKind.TYPE_ALIAS_DECL}
_ORT_FILES = (*(f"onnxruntime_{it}" for it in ("c", "e", "run", "session", "training")), "experimental_", "ortlint_")


class Signature(NamedTuple):
    result: str
    parameters: tuple[str, ...]
    explicit: bool = False

    def is_compatible_with(self, real):
        """Return whether this signature accepts the calls that `real` does.

        It may be more permissive: `const void *` for a path, and a const reference for a mutable one.
        """
        if (self.result, self.explicit, len(self.parameters)) != (real.result, real.explicit, len(real.parameters)):
            return False
        return all(
            built_in_type in (real_type, f"const {real_type}")
            or (built_in_type == "const void *" and real_type.startswith("const char *"))
            for built_in_type, real_type in zip(self.parameters, real.parameters, strict=True)
        )


def format_includes(*names):
    return "".join(f"#include <{name}>\n" for name in names)


def format_optional_includes(*names):
    """Like `format_includes`, for headers that some releases or packages lack."""
    return "".join(f"#if __has_include(<{name}>)\n#include <{name}>\n#endif\n" for name in names)


def list_headers(directory):
    """Return the public headers in `directory`. Files named `ortlint_*` are included only by other headers."""
    files = (path for path in Path(directory).rglob("*") if path.is_file() and not path.name.startswith("ortlint_"))
    return sorted(path.relative_to(directory).as_posix() for path in files)


def parse_code(code, standard, *flags, directories=BUILT_IN, system=False, bodies=True):
    """Parse `code`. If `system` is true, use the system C and C++ libraries instead of libc++ and the stub headers."""
    is_cxx = "++" in standard
    if system:
        standard_directories = (bundled.COMPILER,)
    else:
        standard_directories = bundled.STANDARD if is_cxx else bundled.STANDARD[1:]
        flags = ("--target=x86_64-unknown-linux-gnu", "-nostdinc", *flags)
    search = [f for directory in (*standard_directories, *directories) for f in ("-isystem", str(directory))]
    name = "main.cpp" if is_cxx else "main.c"
    options = TranslationUnit.PARSE_NONE if bodies else TranslationUnit.PARSE_SKIP_FUNCTION_BODIES
    return TranslationUnit.from_source(name, [f"-std={standard}", *flags, *search], [(name, code)], options)


def collect_errors(code, standard, *flags, **options):
    found = libclang.get_errors(parse_code(code, standard, *flags, **options))
    return [f"{Path(error.path).name}:{error.line}: {error.message}" for error in found]


def collect_declarations(tu):
    """Map each public ORT name in `tu` to its declarations, excluding destructors and assignment operators."""
    found = {}
    pending = [("", top) for top in tu.cursor.get_children() if _get_file_name(top).startswith(_ORT_FILES)]
    while pending:
        scope, cursor = pending.pop()
        if cursor.access_specifier in (AccessSpecifier.PRIVATE, AccessSpecifier.PROTECTED):
            continue
        if cursor.kind in (CursorKind.LINKAGE_SPEC, CursorKind.ENUM_DECL):
            pending += ((scope, child) for child in cursor.get_children())
        elif cursor.kind in _NAMED and _is_declared_in(scope, cursor) and cursor.spelling != "operator=":
            name = scope + cursor.spelling.removesuffix(">").partition("<")[0]
            found.setdefault(name, []).append(cursor)
            if cursor.kind in _SCOPES:
                pending += ((f"{name}::", child) for child in cursor.get_children())
    return found


def _is_declared_in(scope, cursor):
    """Return False if `cursor` is a member that is defined or instantiated outside its class."""
    parent = cursor.semantic_parent
    return parent.kind not in _SCOPES or scope.endswith(f"{parent.spelling}::")


def get_signature(cursor):
    """Return the signature of a function or function pointer field.

    Return None for other cursors, and for copy and move constructors.
    """
    function = cursor.type.get_canonical()
    if cursor.kind == CursorKind.FIELD_DECL:
        function = function.get_pointee()
    elif cursor.kind not in _FUNCTIONS or cursor.is_copy_constructor() or cursor.is_move_constructor():
        return None
    if function.kind != TypeKind.FUNCTIONPROTO:
        return None
    parameters = tuple(parameter.spelling for parameter in function.argument_types())
    return Signature(function.get_result().spelling, parameters, cursor.is_explicit_method())


def _get_file_name(cursor):
    return Path(cursor.location.file.name).name if cursor.location.file else ""
