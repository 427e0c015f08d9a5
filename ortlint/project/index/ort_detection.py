"""Detect from its text alone whether a file uses ONNX Runtime."""

import re

from ortlint.project.libraries import ORT
from ortlint.source.decoding import decode_source
from ortlint.source.directives import INCLUDE
from ortlint.source.lexer import strip_non_code

CXX_NAMESPACE = "Ort"
ORT_NAME = re.compile(
    r"Ort(?<!\wOrt)(?:[A-Z]|\b)|Oga(?<!\wOga)(?:[A-Z]|::)|onnxruntime(?<!\wonnxruntime)(?<!\w::onnxruntime)\s*(?:::|\{)"
)
_ORT_NAMESPACE = re.compile(
    r"using\s+(?:namespace\s+)?(?:::)?Ort\b|namespace\s+(?:\w+\s*=\s*(?:::)?Ort|(?P<definition>Ort))\b"
)


def has_ort_reference(content: bytes) -> bool:
    """Return True if `content`, outside comments and strings, names ORT's C++ or C API or includes an ORT header."""
    return may_mention_ort(content) and has_ort_reference_in_code(extract_code(content))


def may_mention_ort(content: bytes) -> bool:
    """Prefilter for `has_ort_reference` that needs no decoding and rejects most files. NUL bytes may be UTF-16."""
    return any(marker in content for marker in (b"Ort", b"Oga", b"onnxruntime", b"_provider_", b"\0"))


def has_ort_reference_in_code(code: str) -> bool:
    """Like `has_ort_reference`, for `code` that is part of a result of `extract_code`."""
    return bool(ORT_NAME.search(INCLUDE.sub("", code))) or any(
        ORT.header_pattern.search(spelling.replace("\\", "/")) for _, spelling in INCLUDE.findall(code)
    )


def extract_code(content: bytes) -> str:
    """Decode `content` with LF line endings, without comments, and with every literal emptied."""
    text = decode_source(content, "a source file").compiler_text
    return strip_non_code(text.replace("\r\n", "\n").replace("\r", "\n"))


def opens_ort_namespace(code: str, *, include_definitions: bool = False) -> bool:
    """Whether `code` has a `using` or an alias for `Ort`. With `include_definitions`, `namespace Ort {` counts too."""
    return "Ort" in code and any(
        include_definitions or not match["definition"] for match in _ORT_NAMESPACE.finditer(code)
    )
