"""Precompile a library that has a main header: its common modules first, and the others only if they may be used."""

import os
import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from ortlint.frontend.directives import scan_file
from ortlint.frontend.headers import bundled
from ortlint.frontend.headers.layers import Layers, format_include
from ortlint.frontend.inputs import Inputs
from ortlint.project.libraries import Library
from ortlint.project.paths import is_inside
from ortlint.source.lexer import mask_non_code


def find_umbrella_directories(inputs: Inputs) -> dict[Library, str]:
    """Return the directory of each library with a main header that is used.

    Its include may be in a missing header, or in the includer of a header.
    """
    directories = dict(inputs.umbrella_directories)
    for library in bundled.UMBRELLA_LIBRARIES.values():
        is_used = (_has_match(library.usage, text.content) for text in inputs.project_files.values())
        if library not in directories and library.usage and any(is_used):
            directories[library] = inputs.find_main_header(library).directory
    return directories


def add_umbrella_layers(
    layers: Layers, inputs: Inputs, library: Library, directory: str, hidden_names: Iterable[str]
) -> None:
    """Add the layers of the `library` in `directory` that make an include of its main header redundant."""
    main_header = os.path.join(directory, library.main_header)
    text = format_include(main_header)
    is_divisible = library.common_headers and directory != library.stub_directory
    guard = scan_file(Path(main_header).read_bytes(), main_header).guard if is_divisible else None
    if guard:
        paths = filter(os.path.isfile, (os.path.join(directory, name) for name in library.common_headers))
        common_text = f"#define {guard}\n{''.join(map(format_include, paths))}"
        if not layers.add_library(common_text, [directory], hidden_names=hidden_names, namespace=library.namespace):
            return
        assert layers.top is not None
        if not _may_use_other_names(inputs, directory, library.namespace, layers.top.namespace_members):
            layers.files.add(main_header)
            return
        text = f"#undef {guard}\n{text}"
    layers.add_library(text, [directory], hidden_names=hidden_names)


def _may_use_other_names(inputs: Inputs, directory: str, namespace: str, declared_names: frozenset[str]) -> bool:
    """Return True unless all code that `inputs` read names only `declared_names` from `namespace`."""
    unscanned_headers = inputs.external - inputs.ort_includes.keys()
    return not all(bundled.is_bundled(path) or is_inside(path, directory) for path in unscanned_headers) or not all(
        _find_used_names(namespace, text.content) <= declared_names for text in inputs.project_files.values()
    )


@lru_cache(maxsize=1024)
def _find_used_names(namespace: str, content: bytes) -> frozenset[str]:
    """Return the names that follow `namespace::`, and "" if a using-directive or an alias names `namespace`."""
    name = re.escape(namespace.encode())
    if name not in content:
        return frozenset()
    pattern = rb"%b(?<!\w%b)\b\s*(?:::\s*(\w+)|[;{\r\n])" % (name, name)
    return frozenset(match.decode() for match in re.findall(pattern, mask_non_code(content)))


@lru_cache(maxsize=1024)
def _has_match(pattern: str, content: bytes) -> bool:
    return re.search(pattern.encode(), content) is not None
