"""C++ modules. A module unit is parsed as a header, since no compiled interface is available."""

import re
from collections.abc import Mapping

from ortlint.source.lexer import mask_non_code

MODULE_MACRO_PREFIX = "ORTLINT_MODULE_"

_DECLARATION = re.compile(
    rb"^[ \t]*+(?P<export>export[ \t]++)?(?P<keyword>import|module)\b[ \t]*+"
    rb'(?P<name>[\w.]*+(?::[\w.]++)?|<[^>\r\n]++>|"[^"\r\n]++")[ \t]*;',
    re.MULTILINE,
)
_HEADER_IMPORT = re.compile(rb'import [<"][^\r\n]*;')
_EXPORT = re.compile(rb"\bexport\b(?P<block>\s*\{)?")


def find_module_names(content: bytes) -> tuple[str, list[str]]:
    """Return the module or partition that `content` provides to importers, if any, and those that it imports."""
    provided, imported, primary = "", [], ""
    for match in _DECLARATION.finditer(content) if b"import " in content or b"module " in content else ():
        name = match["name"].decode(errors="replace")
        if not name or name[0] in '<"' or name == ":private":
            continue
        if match["keyword"] == b"import":
            imported.append(primary + name if name[0] == ":" else name)
            continue
        primary = name.partition(":")[0]
        if match["export"] or ":" in name:
            provided = name
        else:
            imported.append(name)  # an implementation unit imports its interface
    return provided, imported


def has_module_syntax(content: bytes) -> bool:
    provided, imported = find_module_names(content)
    return bool(provided or imported or _HEADER_IMPORT.search(content))


def get_module_macro(name: str) -> str:
    """Return the macro through which a job's flags give the path of the unit that provides the module `name`."""
    return MODULE_MACRO_PREFIX + name.encode().hex()


def convert_to_header(content: bytes, macros: Mapping[str, str | None]) -> bytes:
    """Replace each import in `content` with an `#include` of the path in `macros`, and remove other module syntax."""
    provided, imported = find_module_names(content)
    primary = (provided or "".join(imported[:1])).partition(":")[0]

    def replace_declaration(match: re.Match[bytes]) -> bytes:
        name = match["name"].decode(errors="replace")
        if name.startswith(("<", '"')):
            return b"#include " + match["name"]
        if match["keyword"] == b"module" and name and name == provided:
            return b""
        argument = macros.get(get_module_macro(primary + name if name.startswith(":") else name))
        return f'#include "{argument.partition("=")[2]}"'.encode() if argument else b""

    content = _DECLARATION.sub(replace_declaration, content)
    converted = bytearray(content)
    for export in reversed(list(_EXPORT.finditer(mask_non_code(content)))):
        converted[export.start() : export.start() + len(b"export")] = b'extern "C++"' if export["block"] else b" " * 6
    return bytes(converted) + b"\n#pragma once\n" * bool(provided)
