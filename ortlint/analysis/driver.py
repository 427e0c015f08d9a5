"""Analyses the functions and classes that some files define."""

import sys
from collections import Counter
from collections.abc import Collection, Container, Iterator, Sequence
from functools import cache
from typing import Literal

from ortlint.analysis import limits
from ortlint.analysis.checkers.refutations import make_refutation_record
from ortlint.analysis.checkers.registry import create_checkers, create_initializer_checkers
from ortlint.analysis.checkers.reporter import Reporter
from ortlint.analysis.checkers.sites import SiteObserver
from ortlint.analysis.debug_log import Record
from ortlint.analysis.domain.memory import CurrentStatement, ObjectTable
from ortlint.analysis.domain.state import State
from ortlint.analysis.effects import library_calls
from ortlint.analysis.effects.verbs import VERB_TRAITS
from ortlint.analysis.entry_points import exports
from ortlint.analysis.entry_points.classes import analyze_class, has_lifecycle
from ortlint.analysis.entry_points.functions import analyze_function
from ortlint.analysis.execution import interpreter
from ortlint.analysis.execution.context import AnalysisContext, CallStack, ControlFlow, EntryPoint, StepBudget
from ortlint.analysis.execution.events import Checker, combine_checkers
from ortlint.analysis.execution.interpreter import StepLimitExceeded
from ortlint.analysis.graph import build_edges
from ortlint.analysis.program import imports
from ortlint.analysis.program.class_variants import list_distinct_classes
from ortlint.analysis.program.linker import Import, Program
from ortlint.analysis.program.view import ProgramView
from ortlint.analysis.results import AnalysisResult, is_unread_global, merge_file_results
from ortlint.ir.code import Opaque
from ortlint.ir.unit import Class, Function, Gap
from ortlint.ir.walk import list_statements
from ortlint.models import Models
from ortlint.ownership import Scope


def analyze_files(
    program: Program,
    models: Models,
    files: Collection[str],
    log: list[Record] | None = None,
    observers: Sequence[Checker] = (),
) -> AnalysisResult:
    """Analyse the definitions in `files` with the units that `program` has.

    Decisions are appended to `log`, and `observers` receive every event.
    """
    results = FileAnalyzer(program, models, files, log, observers).analyze_definitions().values()
    if log is not None:
        confirmations = {key for result in results for key in result.confirmations}
        candidates = (it for result in results for it in result.candidates)
        log += [make_refutation_record(it) for it in candidates if is_unread_global(it, confirmations)]
    return merge_file_results(results)


class FileAnalyzer:
    """Analyses the definitions in `files`. A definition keeps its key when more units are linked."""

    def __init__(
        self,
        program: Program,
        models: Models,
        files: Collection[str],
        log: list[Record] | None = None,
        observers: Sequence[Checker] = (),
    ) -> None:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), limits.RECURSION_LIMIT))
        self._program, self._files, self._log = program, files, log
        self._site_observer = SiteObserver()
        self._observers = self._site_observer, *observers
        models = models.exclude_classes(_find_handle_subclasses(program, models))
        models = models.exclude_wildcards(it.name for it in program.callees.values() if not it.library)
        units = {id(unit): unit for unit in program.units}
        self._get_view = cache(lambda key: ProgramView(program, models, units[key], VERB_TRAITS))
        functions = _drop_template_patterns([it for it in program.list_functions() if it.loc.file in files])
        classes = list_distinct_classes(program, (it for it in program.list_classes() if it.loc.file in files))
        self._definitions: list[tuple[ProgramView, Function | Class]] = [
            (self._get_own_view(it), it) for it in functions
        ]
        self._definitions += ((self._get_view(id(unit)), it) for unit, it in classes)
        self._definitions += self._find_class_variants(functions)

    def _find_class_variants(self, functions: Sequence[Function]) -> list[tuple[ProgramView, Class]]:
        """Return each class with each further configuration that gives one of its methods another body."""
        variants: dict[tuple[int, str], tuple[ProgramView, Class]] = {}
        first_bodies: dict[str, Function] = {}
        for function in functions:
            view = self._get_own_view(function)
            is_variant = first_bodies.setdefault(function.symbol, function) is not function
            if is_variant and function.kind != "lambda" and (owner := view.types.get_definition(function.owner)):
                variants[id(view), owner.symbol] = view, owner
        analysed = {(id(view), definition.symbol) for view, definition in self._definitions}
        return [variant for key, variant in variants.items() if key not in analysed]

    def find_static_imports(self, keys: Container[str] | None) -> set[Import]:
        definitions = self._select_definitions(keys)
        return {it for _, view, each in definitions for it in imports.find_static_imports(view, each)}

    def find_all_imports(self) -> set[Import]:
        return {it for unit in self._program.units for it in imports.find_all_imports(self._get_view(id(unit)))}

    def analyze_definitions(self, keys: Container[str] | None = None) -> dict[str, AnalysisResult]:
        """Return a result for each definition whose key is in `keys`, or for all. The empty key is for the globals."""
        results = {key: self._summarize_definition(view, it) for key, view, it in self._select_definitions(keys)}
        global_exports = (
            exports.make_global_export(self._get_view(id(unit)).types, variable)
            for unit in self._program.units
            for variable in unit.globals
            if variable.variable.loc.file in self._files and not exports.is_static_local(variable)
        )
        return results | {"": AnalysisResult(exports=tuple(global_exports))}

    def _select_definitions(self, keys: Container[str] | None) -> Iterator[tuple[str, ProgramView, Function | Class]]:
        variant_counts = Counter[str]()
        for view, definition in self._definitions:
            variant_counts[definition.symbol] += 1  # `#if` gives one symbol several definitions
            key = f"{definition.symbol} {variant_counts[definition.symbol]}"
            if keys is None or key in keys:
                yield key, view, definition

    def _get_own_view(self, function: Function) -> ProgramView:
        return self._get_view(id(self._program.get_defining_unit(function)))

    def _summarize_initializer(self, view: ProgramView, initializer: Function, needed: set[Import]) -> AnalysisResult:
        reporter = Reporter()
        checkers = [*create_initializer_checkers(reporter), self._site_observer]
        context = create_context(view, initializer, checkers, self._log)
        _analyze_definition(context, initializer)
        return AnalysisResult(
            candidates=tuple(reporter.candidates.values()),
            refutations=tuple(sorted(reporter.refutations)),
            exports=exports.list_exports(view, initializer, None),
            imports=tuple(sorted(needed | context.entry.imports)),
            site_facts=(self._site_observer.take_facts(view, initializer),),
        )

    def _summarize_definition(self, view: ProgramView, definition: Function | Class) -> AnalysisResult:
        needed = imports.find_static_imports(view, definition)
        if isinstance(definition, Function) and _is_static_initializer(view, definition):
            return self._summarize_initializer(view, definition, needed)
        if not _is_entry_point(view, definition):
            return AnalysisResult(
                exports=exports.list_exports(view, definition, None),
                imports=tuple(sorted(needed)),
                site_facts=(self._site_observer.take_facts(view, definition),),
            )
        reporter, interface, scopes = Reporter(), exports.InterfaceObserver(definition), []
        masks = [view.program.all_configurations]
        for mask in masks:
            context = create_context(
                view, definition, [*create_checkers(reporter), interface, *self._observers], self._log
            )
            context.entry.configurations = mask
            gaps = _analyze_definition(context, definition)
            masks += sorted(set(context.entry.deferred_configurations).difference(masks))
            needed |= context.entry.imports
            needed.update(context.entry.owner_imports if self._site_observer.has_unknown_owner else ())
            if reporter.candidates or isinstance(definition, Class) or view.has_tracked_use(definition):
                kind: Literal["function", "class"] = "class" if isinstance(definition, Class) else "function"
                edges = build_edges(context, reporter.candidates.values())
                scopes.append(Scope(definition.name, kind, definition.loc, edges, tuple(gaps)))
        # A wrong member order is best shown where a client destroys the object.
        interface.crosses |= any(candidate.hazard.order for candidate in reporter.candidates.values())
        interface.crosses |= reporter.needs_callers
        owner = view.types.get_definition(definition.owner) if isinstance(definition, Function) else None
        return AnalysisResult(
            scopes=tuple(scopes),
            candidates=tuple(reporter.candidates.values()),
            refutations=tuple(sorted(reporter.refutations)),
            confirmations=tuple(sorted(reporter.confirmations)),
            exports=exports.list_exports(view, definition, interface),
            imports=tuple(sorted(needed)),
            class_files=(owner.loc.file,) if owner else (),
            site_facts=(self._site_observer.take_facts(view, definition),),
        )


def create_context(
    view: ProgramView, definition: Function | Class, checkers: Sequence[Checker], log: list[Record] | None
) -> AnalysisContext:
    return AnalysisContext(
        State(),
        view,
        view.types,
        ObjectTable(),
        CurrentStatement(definition.loc),
        EntryPoint(definition.name, view.program.all_configurations),
        CallStack(),
        ControlFlow(),
        StepBudget(),
        interpreter,
        library_calls,
        combine_checkers(checkers),
        log,
    )


def _find_handle_subclasses(program: Program, models: Models) -> set[str]:
    """Return the program's classes that have a modelled wrapper's name, but derive from the struct that it wraps."""
    return {
        it.name
        for it in program.list_classes()
        if (model := models.types.get(it.name)) and model.object in (program.types[base.type].name for base in it.bases)
    }


def _drop_template_patterns(functions: list[Function]) -> list[Function]:
    """Drop a template pattern, whose body is partly opaque, if any unit has an instantiation of it."""
    functions_by_location: dict[object, list[Function]] = {}
    for function in functions:
        functions_by_location.setdefault(function.loc.start, []).append(function)
    kept = []
    for group in functions_by_location.values():
        complete = (
            group
            if len(group) == 1
            else [it for it in group if not any(type(s) is Opaque for s in list_statements(it))]
        )
        symbols = {function.symbol for function in complete}  # `#if` gives one symbol several bodies
        kept += [function for function in group if not symbols or function.symbol in symbols]
    return kept


def _is_static_initializer(view: ProgramView, function: Function) -> bool:
    """Return True if `function` runs before `main`, and initializes a global that holds a tracked object."""
    if function.kind != "initializer" or function.owner or not function.references:
        return False
    variables = (it for it in view.unit.globals if it.initializer == function.symbol and not it.thread_local)
    return any(view.types.has_tracked_object(it.variable.type) for it in variables)


def _is_entry_point(view: ProgramView, definition: Function | Class) -> bool:
    if isinstance(definition, Class):
        return has_lifecycle(view, definition)
    return definition.kind != "initializer" and view.can_reach_tracked(definition)


def _analyze_definition(context: AnalysisContext, definition: Function | Class) -> list[Gap]:
    gaps: list[Gap] = []
    try:
        if isinstance(definition, Function):
            gaps += [Gap(it.loc, it.reason) for it in list_statements(definition) if type(it) is Opaque]
            analyze_function(context, definition)
        else:
            analyze_class(context, definition)
    except StepLimitExceeded:
        reason = f"the analysis of `{definition.name}` exceeds the limit of {limits.MAX_STEPS:,} steps"
        gaps.append(Gap(definition.loc, reason, fatal=True))
    return gaps
