"""Lists the compile errors of a job, so that they can be compared before and after an edit."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

import msgspec

from ortlint.cache import compute_key
from ortlint.frontend.arguments import NEWEST_STANDARD
from ortlint.frontend.clang import libclang
from ortlint.frontend.clang.libclang import CompileError, DetachedError
from ortlint.frontend.headers.bundled import GENERATED
from ortlint.frontend.headers.environment import choose_initial_options
from ortlint.frontend.headers.prefix_header import find_segments
from ortlint.frontend.headers.prefix_layers import Prefix, PrefixLayer
from ortlint.frontend.inputs import Inputs
from ortlint.frontend.parse import ParseResult, parse_file
from ortlint.frontend.recovery.driver import parse_with_recovery
from ortlint.frontend.source_cache import SourceCache
from ortlint.ir.diagnostic import CompileDiagnostic
from ortlint.project.job import Job
from ortlint.project.paths import is_inside

# These are only warnings in ortlint's parse, but errors for GCC, by default or with -Wall -Werror.
_PROMOTED_WARNINGS = ("reorder-init-list", "reorder-ctor", "c++11-narrowing", "microsoft-goto")
_PARENTHESIZED_AGGREGATE_STANDARD = 20
_FORWARDING_CALL = re.compile(
    rb"\b(?:\w*emplace\w*|make_\w+|allocate_shared|construct_at)\s*(?:<[^;()]*>\s*)?\(\s*[^\s)]"
)
_LINE_AND_COLUMN = re.compile(r":\d+:\d+")


def list_compile_errors(
    job: Job, overlays: Mapping[str, bytes], cache_directory: Path, source_cache: SourceCache
) -> tuple[list[CompileDiagnostic], set[str]]:
    """Return the errors of each parse of `job`, including those in library headers, and the files that were read."""
    job = msgspec.structs.replace(job, flags=(*job.flags, *(f"-Werror={name}" for name in _PROMOTED_WARNINGS)))
    inputs = Inputs(job, overlays, source_cache)
    options, cache_directory = choose_initial_options(inputs), cache_directory.absolute()
    segments = find_segments(inputs)
    prefix = Prefix(segments, tuple(map(PrefixLayer, range(len(segments)))))
    prefix_key = compute_key(repr([(segment.headers, segment.inputs.job) for segment in segments]))
    errors: list[CompileDiagnostic] = []
    read_paths: set[str] = set()

    @cache
    def get_lines(path: str) -> list[bytes]:
        return inputs.project_files[path].content.splitlines() if path in inputs.project_files else []

    def record_parse(parsed: ParseResult) -> None:
        found: list[CompileError | DetachedError] = [*parsed.prefix_errors, *parsed.errors]
        for error in found:
            notes, key = (error.note_lines, b"") if isinstance(error, CompileError) else ([], prefix_key)
            # The name of a lambda's type contains its line and column, which an edit may change.
            message = _LINE_AND_COLUMN.sub("", error.message)
            source_line = b"".join(get_lines(error.path)[error.line - 1 : error.line])
            # The name of a generated header is a digest of its inputs, which an edit changes.
            path = GENERATED if is_inside(error.path, GENERATED) else error.path
            errors.append(CompileDiagnostic(path, message, ((error.path, error.line), *notes), source_line, key))
        read_paths.update(parsed.prefix_files, libclang.get_included_files(parsed.tu))

    record_parse(parse_file(inputs, options, cache_directory, prefix=prefix))
    if errors:
        # An existing error can mask a new one, unless recovery removes it.
        record_parse(parse_with_recovery(inputs, cache_directory))
    standard = inputs.flags.standard or NEWEST_STANDARD
    if standard >= _PARENTHESIZED_AGGREGATE_STANDARD and _may_initialize_with_parentheses(inputs, errors):
        options = replace(options, standard=standard, library_bodies=True)
        record_parse(parse_file(inputs, options, cache_directory, prefix=prefix))
    return errors, set(filter(os.path.isfile, read_paths))


def _may_initialize_with_parentheses(inputs: Inputs, errors: list[CompileDiagnostic]) -> bool:
    """The first parse misses `Aggregate(a, b)` inside the library, and rejects it elsewhere if it uses C++17."""
    return any(_FORWARDING_CALL.search(text.content) for text in inputs.project_files.values()) or any(
        error.message.startswith("no matching") for error in errors
    )
