"""The tasks that workers run. Only workers import the front end and the abstract interpreter."""

import os
from collections.abc import Sequence
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from ortlint.cache import DiskCache, compute_digest, compute_key
from ortlint.engine.links import LinkSummary, build_link_summary
from ortlint.engine.unit_cache import CachedUnits, UnitCache
from ortlint.errors import OrtlintError
from ortlint.ir.code import Macros
from ortlint.ir.unit import Gap, Unit
from ortlint.project.compile_options import parse_compile_options
from ortlint.project.job import Job
from ortlint.project.paths import PACKAGE, get_relative_name, is_inside
from ortlint.project.sdk import is_main_header
lazy from ortlint.analysis.program.linker import Import, Program
lazy from ortlint.analysis.program.member_names import unify_member_names
lazy from ortlint.analysis.program.unit_merging import merge_units
lazy from ortlint.analysis.results import AnalysisResult
lazy from ortlint.engine.copy_validation import find_accepted_copies
lazy from ortlint.engine.variants import ConfigurationAnalyzer
lazy from ortlint.frontend.source_cache import SourceCache
lazy from ortlint.frontend.translate import translate_job
lazy from ortlint.models import Models
lazy from ortlint.models import load_models as load_model_files

type Survey = Literal["static", "exhaustive"]

IMPORTS_KEY = "imports"

_MAX_PROBLEM_COUNT = 20

_unit_cache = UnitCache()


class ParseTask(Struct, frozen=True):
    """The tasks with one `run_id` may share what they read."""

    job: Job
    overlays: dict[str, bytes]
    disk_cache: DiskCache
    run_id: bytes


class ParseDiagnostics(Struct, frozen=True, array_like=True, gc=False):
    """Parse details for `ortlint doctor`. `sdk` is the directory of the ORT headers, or None for the built-in ones."""

    sdk: str | None
    missing: tuple[str, ...]
    problems: tuple[Gap, ...]


class ParseTaskResult(Struct, frozen=True):
    """`unit` is the digest of the unit, which is its key in the disk cache."""

    unit: bytes
    links: LinkSummary
    included: tuple[str, ...]
    diagnostics: ParseDiagnostics


class AnalysisTask(Struct, frozen=True):
    """`units` pairs each digest with the task that rebuilds the unit. `models_key` changes with the `models` files.

    `survey` selects the imports to look for before the analysis, other than the `searched` ones. `keys` select the
    definitions, or all if None.
    """

    file: str
    units: tuple[tuple[bytes, ParseTask], ...]
    models: tuple[Path, ...]
    models_key: bytes
    survey: Survey
    keys: tuple[str, ...] | None
    searched: frozenset[Import]


def prepare_to_parse() -> None:
    import_module("ortlint.frontend.translate")


def prepare_to_analyze(models: tuple[Path, ...], models_key: bytes) -> None:
    import_module("ortlint.analysis.driver")
    load_models(models, models_key)


def run_parse_task(task: ParseTask) -> ParseTaskResult:
    translation = translate_job(task.job, task.overlays, task.disk_cache.directory, _get_source_cache(task.run_id))
    content = msgspec.msgpack.encode(translation.unit)
    digest = compute_digest(content)
    task.disk_cache.write(digest, content)
    _unit_cache.add_unit(digest, translation.unit, len(content))
    _unit_cache.evict_entries(1)
    external_paths = (path for path in translation.environment if not is_inside(os.path.realpath(path), PACKAGE))
    sdk = next(
        (get_relative_name(os.path.dirname(path), task.job.root) for path in external_paths if is_main_header(path)),
        None,
    )
    diagnostics = ParseDiagnostics(sdk, translation.missing, translation.problems[:_MAX_PROBLEM_COUNT])
    return ParseTaskResult(digest, build_link_summary(translation.unit), translation.included, diagnostics)


def run_analysis_task(task: AnalysisTask) -> dict[str, AnalysisResult]:
    """Return the result of each definition by its key, or only the result of the survey under `IMPORTS_KEY`."""
    models = load_models(task.models, task.models_key)
    program = load_program(task.units, models, task.models_key)
    analyzer = ConfigurationAnalyzer(program, models, task.file)
    found = analyzer.find_static_imports(task.keys) if task.survey == "static" else analyzer.find_all_imports()
    if imports := found - task.searched:
        return {IMPORTS_KEY: AnalysisResult(imports=tuple(sorted(imports)))}
    results = analyzer.analyze_configurations(task.keys)
    copies = {it.hazard for result in results.values() for it in result.candidates if it.hazard.kind == "copy"}
    if not copies:
        return results
    accepted = find_accepted_copies(copies, ((load_unit(digest, it), it) for digest, it in task.units))
    return {
        key: msgspec.structs.replace(
            result, candidates=tuple(it for it in result.candidates if it.hazard not in accepted)
        )
        for key, result in results.items()
    }


@lru_cache(maxsize=1)
def load_models(files: tuple[Path, ...], _key: bytes) -> Models:
    return load_model_files(files)


@lru_cache(maxsize=1)
def _get_source_cache(_run_id: bytes) -> SourceCache:
    return SourceCache()


def load_program(planned: Sequence[tuple[bytes, ParseTask]], models: Models, models_key: bytes) -> Program:
    """Link the `planned` units, after merging those of each file."""
    by_file: dict[str, list[tuple[bytes, ParseTask]]] = {}
    for digest, task in planned:
        by_file.setdefault(task.job.path, []).append((digest, task))
    units = [unit for variants in by_file.values() for unit in _load_merged_units(variants, models, models_key)]
    _unit_cache.evict_entries(len(by_file))
    return Program(unify_member_names(units, models), list(dict.fromkeys(get_macros(task.job) for _, task in planned)))


def get_macros(job: Job) -> Macros:
    return tuple(sorted(parse_compile_options(job.flags).macros.items()))


def _load_merged_units(variants: Sequence[tuple[bytes, ParseTask]], models: Models, models_key: bytes) -> list[Unit]:
    if len(variants) == 1:
        return [load_unit(*variants[0])]
    macros = [get_macros(task.job) for _, task in variants]
    key = compute_key([digest for digest, _ in variants], macros, models_key)
    if (cached := _unit_cache.get_entry(key)) is None:
        loaded = [_load_entry(*it) for it in variants]
        merged = merge_units([it.units[0] for it in loaded], macros, models)
        cached = _unit_cache.add_entry(key, CachedUnits(merged, len(merged) * max(it.byte_count for it in loaded)))
        for digest, _ in variants:
            _unit_cache.remove_entry(digest)
    return cached.units


def load_unit(digest: bytes, parse_task: ParseTask) -> Unit:
    return _load_entry(digest, parse_task).units[0]


def _load_entry(digest: bytes, parse_task: ParseTask) -> CachedUnits:
    if cached := _unit_cache.get_entry(digest):
        return cached
    if (content := parse_task.disk_cache.read(digest)) is not None:
        return _unit_cache.add_unit(digest, msgspec.msgpack.decode(content, type=Unit), len(content))
    run_parse_task(parse_task)
    if cached := _unit_cache.get_entry(digest):
        return cached
    raise OrtlintError(f"{parse_task.job.path} changed during the run")
