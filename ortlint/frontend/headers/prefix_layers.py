"""Precompile a file's prefix, as one layer for each segment or as one for a small first header.

Segments are always precompiled. Whether a small header is depends on the cache and on what the process parsed before,
so it must never change a result.
"""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from clang.cindex import TranslationUnit
from msgspec import Struct

from ortlint.frontend.arguments import build_forced_include_arguments, build_macro_arguments
from ortlint.frontend.clang.cursors import Cursor, get_root_cursor
from ortlint.frontend.clang.libclang import DetachedError
from ortlint.frontend.headers import bundled, precompiled
from ortlint.frontend.headers.environment import Environment, ParseOptions, prepare_environment
from ortlint.frontend.headers.layers import format_include
from ortlint.frontend.headers.precompiled import PrecompiledHeader
from ortlint.frontend.headers.prefix_header import Segment, find_first_header
from ortlint.frontend.inputs import Inputs
from ortlint.project.paths import is_inside

ANCHOR = os.path.join(bundled.GENERATED, "shared.h")
"""An error in this file means that the precompiled prefix cannot be used."""

REQUESTS_BEFORE_BUILDING = 3

_request_counts: Counter[int] = Counter()


class PrefixLayer(Struct, frozen=True):
    """The headers after the previous layer, up to the end of the segment at `segment_index`, and their placeholders."""

    segment_index: int
    placeholders: str = ""


class Prefix(NamedTuple):
    segments: Sequence[Segment] = ()
    layers: tuple[PrefixLayer, ...] = ()


class PrecompiledPrefix(NamedTuple):
    """`arguments` and `contents` replace those of the environment. `sources` are the precompiled files."""

    arguments: tuple[str, ...]
    contents: dict[str, bytes]
    sources: tuple[str, ...]
    errors: tuple[DetachedError, ...]
    layer_count: int


class _LastLayer(NamedTuple):
    """`macros` are the arguments that `layer` and those under it are built with."""

    layer: precompiled.Layer
    macros: set[str]


def precompile_prefix(
    inputs: Inputs, environment: Environment, options: ParseOptions, prefix: Prefix, cache_directory: Path
) -> PrecompiledPrefix:
    """Precompile the layers of `prefix`, with any errors. `environment` is that of `inputs` under `options`."""
    headers, last, parent = _precompile_lower_layers(environment, options, prefix, cache_directory)
    headers.append(precompiled.precompile_layer(last.layer, parent, cache_directory))
    remaining_macros = [argument for argument in build_macro_arguments(inputs) if argument not in last.macros]
    return _assemble_prefix(environment, headers, dict(last.layer.contents), remaining_macros, ())


def parse_last_layer(
    environment: Environment, options: ParseOptions, prefix: Prefix, cache_directory: Path
) -> tuple[TranslationUnit, list[PrecompiledHeader]]:
    """Return a draft of the last layer of `prefix`, and the precompiled layers under it."""
    headers, last, parent = _precompile_lower_layers(environment, options, prefix, cache_directory)
    return precompiled.parse_draft(last.layer, parent), headers


def _precompile_lower_layers(
    environment: Environment, options: ParseOptions, prefix: Prefix, cache_directory: Path
) -> tuple[list[PrecompiledHeader], _LastLayer, PrecompiledHeader | None]:
    """Return the headers of all layers of `prefix` but the last, the last layer, and its parent."""
    segments = [prefix.segments[layer.segment_index] for layer in prefix.layers]
    environments = [prepare_environment(segment.inputs, options, cache_directory) for segment in segments]
    # The first sufficient environment is shared by the most files.
    libraries = _get_library_files(environment)
    parent = next(each for each in (*environments, environment) if libraries <= _get_library_files(each)).precompiled
    headers: list[PrecompiledHeader] = []
    contents: dict[str, bytes] = {}
    macros: set[str] = set()
    for index, (layer, segment, layer_environment) in enumerate(
        zip(prefix.layers, segments, environments, strict=True)
    ):
        files = segment.inputs.project_files.keys() - {segment.inputs.main}
        contents |= layer_environment.generated | _get_contents(segment.inputs, files)
        prelude = [*layer_environment.prelude]
        if layer.placeholders:
            prelude.append(f"{bundled.PLACEHOLDERS}.{index}")
            contents[prelude[-1]] = layer.placeholders.encode()
        # A macro is passed only once, since a header may change it.
        new_macros = [argument for argument in layer_environment.macros if argument not in macros]
        macros.update(new_macros)
        text = _format_layer(segment.inputs, files, prelude, segment.headers, index)
        arguments = *layer_environment.search, *new_macros, "-fpch-instantiate-templates"
        current = _create_layer(text, arguments, contents)
        if index < len(segments) - 1:
            parent = precompiled.precompile_layer(current, parent, cache_directory)
            headers.append(parent)
    return headers, _LastLayer(current, macros), parent


def precompile_first_header(
    inputs: Inputs, environment: Environment, cache_directory: Path
) -> PrecompiledPrefix | None:
    """Return the precompiled first header if it has no errors, built after `REQUESTS_BEFORE_BUILDING` requests."""
    header = None if environment.prelude else find_first_header(inputs, environment)
    if header is None:
        return None
    contents = environment.generated | _get_contents(inputs, header.closure)
    text = _format_layer(inputs, header.closure, (), [header.path], 0)
    layer = _create_layer(text, (*environment.search, *environment.macros), contents)
    _request_counts[hash(layer)] += 1
    should_build = _request_counts[hash(layer)] >= REQUESTS_BEFORE_BUILDING
    built = (precompiled.precompile_layer if should_build else precompiled.find_cached_layer)(
        layer, environment.precompiled, cache_directory
    )
    if built is None or built.errors or not built.tested_macros.isdisjoint(header.guards):
        return None
    # A precompiled header does not keep the list of instantiations, with which lowering starts.
    if not built.instantiated_files.isdisjoint(inputs.ort_dependent_files):
        return None
    return _assemble_prefix(environment, [built], contents, (), header.guards)


def get_prefix_declarations(tu: TranslationUnit, layer_count: int) -> list[Cursor]:
    """Return the declarations of the `layer_count` precompiled prefix layers that `tu` was parsed with."""
    markers = get_root_cursor(tu).get_first_children(layer_count) if layer_count else []
    return [child for marker in markers for child in marker.get_first_declaration().get_parent().children]


def _get_library_files(environment: Environment) -> set[str]:
    paths = environment.precompiled_files
    return {path for path in paths if not is_inside(path, bundled.GENERATED)}


def _get_contents(inputs: Inputs, paths: Iterable[str]) -> dict[str, bytes]:
    return {path: inputs.project_files[path].content for path in paths}


def _format_marker(index: int) -> str:
    """libclang lists either no precompiled declarations or all of them, and then no instantiations.

    So each layer is wrapped in its own scope, which is found through the parsed file's redeclaration of this marker.
    """
    return f"struct ortlint_shared{index};\n"


def _format_layer(
    inputs: Inputs, files: Iterable[str], prelude: Iterable[str], headers: Iterable[str], index: int
) -> str:
    # Listing the include targets changes the cache key when a missing header appears.
    targets = "".join(f"// {target!r}\n" for path in sorted(files) for target in inputs.include_targets[path].values())
    scope = f'extern "C++" {{\n{_format_marker(index)}{"".join(map(format_include, headers))}}}\n'
    return targets + "".join(map(format_include, prelude)) + scope


def _create_layer(text: str, arguments: tuple[str, ...], contents: dict[str, bytes]) -> precompiled.Layer:
    return precompiled.Layer(text, arguments, tuple(sorted(contents.items())), bodies=True)


def _assemble_prefix(
    environment: Environment,
    headers: Sequence[PrecompiledHeader],
    contents: dict[str, bytes],
    macros: Iterable[str],
    guards: Iterable[str],
) -> PrecompiledPrefix:
    """`macros` are the arguments that `headers` were built without. `guards` must be undefined after `headers`."""
    anchor = "".join(map(_format_marker, range(len(headers))))
    anchor += "".join(f"#ifdef {guard}\n#error\n#endif\n" for guard in guards)
    forced = build_forced_include_arguments([ANCHOR, *environment.prelude])
    return PrecompiledPrefix(
        (*environment.search, *macros, *headers[-1].arguments, *forced),
        environment.contents | contents | {ANCHOR: anchor.encode()},
        tuple(dict.fromkeys(path for header in headers for path in header.sources)),
        tuple(error for header in headers for error in header.errors),
        len(headers),
    )
