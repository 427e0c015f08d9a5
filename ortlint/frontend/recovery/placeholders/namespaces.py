"""Infer the using-directives that a file relies on but does not contain, such as those of a header's includer."""

import os
import re

from ortlint.frontend.clang import libclang
from ortlint.frontend.headers import bundled
from ortlint.frontend.headers.environment import Environment
from ortlint.frontend.recovery.placeholders.unknowns import NameKind, Unknowns

# A type with a matching name identifies the namespace. `Value` and `Session` are common names; `MemoryInfo` is not.
_DISTINCTIVE_NAMES = frozendict(
    {"std": re.compile(r"[a-z]"), "cv": re.compile(r"Mat"), "Ort": re.compile(r"[A-Z][a-z]+[A-Z]")}
)


def infer_using_directives(unknowns: Unknowns, environment: Environment) -> None:
    """Query clang for the names in `unknowns` that the precompiled libraries declare, and import their namespaces."""
    names = unknowns.scopes.get("", {})
    candidates = [(namespace, name) for namespace in _DISTINCTIVE_NAMES for name in names]
    if not any(_is_distinctive(unknowns, *candidate) for candidate in candidates):
        return
    path = os.path.join(bundled.GENERATED, "probe.cpp")
    text = "".join(
        f"namespace n{i} {{ using {namespace}::{name}; }}\n" for i, (namespace, name) in enumerate(candidates)
    )
    failed = {
        error.line
        for error in libclang.get_errors(libclang.parse_source(path, environment.arguments, {path: text.encode()}))
    }
    found = [candidate for line, candidate in enumerate(candidates, start=1) if line not in failed]

    confirmed = dict.fromkeys(namespace for namespace, name in found if _is_distinctive(unknowns, namespace, name))
    unknowns.used_namespaces.extend(confirmed)
    for namespace, name in found:
        if namespace in confirmed:
            names.pop(name, None)


def _is_distinctive(unknowns: Unknowns, namespace: str, name: str) -> bool:
    is_type = unknowns.scopes[""][name].kind >= NameKind.TYPE
    return (
        is_type and namespace not in unknowns.used_namespaces and _DISTINCTIVE_NAMES[namespace].match(name) is not None
    )
