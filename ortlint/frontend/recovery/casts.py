"""Rewrite the casts that clang rejects because they do not apply a placeholder's conversions."""

import re
from collections.abc import Iterable
from dataclasses import replace

from ortlint.frontend.clang.libclang import CompileError
from ortlint.frontend.inputs import Inputs
from ortlint.frontend.recovery.placeholders.render import NAMESPACE

_REJECTED_CAST = re.compile(rf"(?:reinterpret_cast|cannot use dynamic_cast to convert) from '[^']*{NAMESPACE}::")
_CAST_KEYWORD = re.compile(rb"(?:reinterpret|dynamic)_cast\b")


def rewrite_rejected_casts(errors: Iterable[CompileError], inputs: Inputs) -> bool:
    """Replace each rejected cast in the main file with `static_cast`, at the same offsets. Return True if any was."""
    original = content = inputs.project_files[inputs.main].content
    for error in errors:
        is_rejected_cast = error.path == inputs.main and _REJECTED_CAST.match(error.message)
        if is_rejected_cast and (keyword := _CAST_KEYWORD.match(content, error.offset)):
            content = content[: keyword.start()] + b"static_cast".ljust(len(keyword[0])) + content[keyword.end() :]
    if content is not original:
        inputs.project_files[inputs.main] = replace(inputs.project_files[inputs.main], content=content, rewritten=True)
    return content is not original
