"""Parse a file once with given options."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from clang.cindex import TranslationUnit

from ortlint.frontend.arguments import build_forced_include_arguments
from ortlint.frontend.clang import libclang
from ortlint.frontend.clang.libclang import CompileError, DetachedError
from ortlint.frontend.headers import prefix_layers
from ortlint.frontend.headers.environment import Environment, ParseOptions, prepare_environment
from ortlint.frontend.headers.prefix_layers import Prefix
from ortlint.frontend.inputs import Inputs

_NOT_FOUND = re.compile(r"'(.*)' file not found")


@dataclass(frozen=True)
class ParseResult:
    """The result of one parse. Includes that were not found are listed in `missing`, not in `errors`.

    `prefix_files` were precompiled in `prefix_layer_count` layers, and `prefix_errors` are their compile errors.
    """

    options: ParseOptions
    environment: Environment
    arguments: tuple[str, ...]
    tu: TranslationUnit
    errors: tuple[CompileError, ...]
    missing: tuple[str, ...]
    prefix_files: tuple[str, ...] = ()
    prefix_errors: tuple[DetachedError, ...] = ()
    prefix_layer_count: int = 0


_NO_PREFIX = Prefix()


def parse_file(
    inputs: Inputs, options: ParseOptions, cache_directory: Path, placeholders: str = "", prefix: Prefix = _NO_PREFIX
) -> ParseResult:
    """Parse `inputs.main`. `placeholders` are declared after `prefix`."""
    base_environment = prepare_environment(inputs, options, cache_directory)
    environment = base_environment.add_placeholders(placeholders)
    precompiled: prefix_layers.PrecompiledPrefix | None
    if prefix.layers:
        precompiled = prefix_layers.precompile_prefix(inputs, environment, options, prefix, cache_directory)
    else:
        precompiled = prefix_layers.precompile_first_header(inputs, environment, cache_directory)
    if precompiled:
        tu = libclang.parse_source(inputs.main, precompiled.arguments, precompiled.contents)
        errors, missing = _partition_errors(libclang.get_errors(tu))
        if prefix.layers or all(error.path != prefix_layers.ANCHOR for error in errors):
            prefix_errors, prefix_missing = _partition_errors(precompiled.errors)
            return ParseResult(
                options,
                base_environment,
                precompiled.arguments,
                tu,
                errors,
                tuple(dict.fromkeys(prefix_missing + missing)),
                precompiled.sources,
                prefix_errors,
                precompiled.layer_count,
            )

    forced = build_forced_include_arguments([*environment.prelude, *inputs.flags.forced_includes])
    arguments = *environment.arguments, *forced
    tu = libclang.parse_source(inputs.main, arguments, environment.contents)
    return ParseResult(options, base_environment, arguments, tu, *_partition_errors(libclang.get_errors(tu)))


def parse_segment(options: ParseOptions, cache_directory: Path, prefix: Prefix) -> ParseResult:
    """Parse the last layer of `prefix` as a header, so that precompiling it needs no further parse."""
    environment = prepare_environment(prefix.segments[-1].inputs, options, cache_directory)
    tu, headers = prefix_layers.parse_last_layer(environment, options, prefix, cache_directory)
    errors, missing = _partition_errors(libclang.get_errors(tu))
    prefix_errors, _ = _partition_errors(error for header in headers for error in header.errors)
    files = tuple(path for header in headers for path in header.sources)
    return ParseResult(options, environment, environment.arguments, tu, errors, missing, files, prefix_errors)


def _partition_errors[AnyError: (CompileError, DetachedError)](
    all_errors: Iterable[AnyError],
) -> tuple[tuple[AnyError, ...], tuple[str, ...]]:
    errors, missing = [], []
    for error in all_errors:
        if not_found := _NOT_FOUND.match(error.message):
            missing.append(not_found[1])
        else:
            errors.append(error)
    return tuple(errors), tuple(dict.fromkeys(missing))
