"""Translate a job to IR: find the inputs, parse, recover from errors, lower."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from clang.cindex import TranslationUnitLoadError
from msgspec.structs import replace

from ortlint.errors import OrtlintError
from ortlint.frontend.clang import libclang
from ortlint.frontend.clang.libclang import CompileError, DetachedError
from ortlint.frontend.headers import prefix_layers
from ortlint.frontend.inputs import Inputs
from ortlint.frontend.instantiation import lower_with_instantiations
from ortlint.frontend.lower import lower_unit
from ortlint.frontend.lower.templates import Instantiation
from ortlint.frontend.parse import ParseResult
from ortlint.frontend.recovery.coverage import find_coverage_gaps
from ortlint.frontend.recovery.driver import start_recovery
from ortlint.frontend.source_cache import SourceCache
from ortlint.frontend.translation import Translation
from ortlint.ir.location import Loc
from ortlint.ir.unit import Gap, Unit
from ortlint.project.job import Job


def translate_job(
    job: Job, overlays: Mapping[str, bytes], cache_directory: Path, source_cache: SourceCache | None = None
) -> Translation:
    """Translate `job`.

    `overlays` maps absolute paths to unsaved contents. Raise OrtlintError if the file is unreadable.
    """
    try:
        # `complete_stems` affects only the lowering, and must not split the caches of the parse.
        inputs = Inputs(replace(job, complete_stems=None), overlays, source_cache)
    except OSError as error:
        raise OrtlintError(f"cannot read {job.path}: {error.strerror}") from error
    file = inputs.get_name(inputs.main)
    assert file is not None
    with suppress(TranslationUnitLoadError):
        return _translate_inputs(job, file, inputs, cache_directory.absolute())
    # Another process may have evicted a precompiled header after it was validated. The retry rebuilds it.
    with suppress(TranslationUnitLoadError):
        return _translate_inputs(job, file, Inputs(inputs.job, inputs.overlays), cache_directory.absolute())
    gap = Gap(Loc(file, 1, 1, 1, 1), "libclang could not parse the file", fatal=True)
    return Translation(Unit(file, {}, {}, (), (), (), (gap,)), tuple(inputs.project_files), (), (), job.flags, (gap,))


def _translate_inputs(job: Job, file: str, inputs: Inputs, cache_directory: Path) -> Translation:
    recovery = start_recovery(inputs, cache_directory)
    parsed = recovery.find_best_parse()

    def lower_parse(inputs: Inputs, parsed: ParseResult) -> Unit:
        declarations = prefix_layers.get_prefix_declarations(parsed.tu, parsed.prefix_layer_count)
        return lower_unit(
            parsed.tu, file, inputs, declarations, parsed.prefix_errors, job.defines_all_of, instantiations.append
        )

    instantiations: list[Instantiation] = []
    unit = lower_parse(inputs, parsed)
    if instantiations:
        unit = lower_with_instantiations(inputs, parsed, tuple(instantiations), recovery.reparse, lower_parse) or unit
    problems = _convert_errors_to_gaps(parsed, inputs)
    unit = replace(unit, gaps=(*unit.gaps, *find_coverage_gaps(unit, problems, parsed, inputs)))
    read_paths = {inputs.main, *parsed.prefix_files, *libclang.get_included_files(parsed.tu)}
    external = {*inputs.external, *parsed.environment.ort_headers}
    return Translation(
        unit,
        included=tuple(path for path in sorted(read_paths) if path in inputs.project_files or os.path.isfile(path)),
        environment=tuple(sorted(external)),
        missing=parsed.missing,
        arguments=parsed.arguments,
        problems=problems,
    )


def _convert_errors_to_gaps(parsed: ParseResult, inputs: Inputs) -> tuple[Gap, ...]:
    gaps = []
    errors: list[CompileError | DetachedError] = [*parsed.prefix_errors, *parsed.errors]
    for error in errors:
        if error.path and (file := inputs.get_name(error.path)):
            gaps.append(Gap(Loc(file, error.line, error.column, error.line, error.column), error.message))
    return tuple(dict.fromkeys(gaps))
