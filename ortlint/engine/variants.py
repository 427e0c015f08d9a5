"""Analyse callers again with each `#if` variant of their callees that could not be merged with the first."""

from collections.abc import Collection, Iterator, Sequence
from typing import override

from msgspec.structs import replace

from ortlint.analysis.driver import FileAnalyzer
from ortlint.analysis.program.linker import Program, is_main
from ortlint.analysis.program.view import ProgramView
from ortlint.analysis.results import AnalysisResult
from ortlint.ir.code import Symbol, TypeId
from ortlint.ir.unit import Class, Function, Unit
from ortlint.models import Models


class ConfigurationAnalyzer(FileAnalyzer):
    """With `closures`, those of another analyzer of `file`, it skips each definition that is no new variant."""

    def __init__(self, program: Program, models: Models, file: str, closures: _ClosureSet | None = None) -> None:
        super().__init__(program, models, [file])
        self._models, self._file = models, file
        self._closures, self._skips_duplicates = closures, closures is not None

    def analyze_configurations(self, keys: Collection[str] | None) -> dict[str, AnalysisResult]:
        """Return the results for the definitions that `keys` selects.

        Those for a further variant of their callees have new keys and no scopes.
        """
        configurations = list(_iter_configurations(self._program))
        self._closures = _ClosureSet() if configurations else None
        results = self.analyze_definitions(keys)
        selected = None if keys is None else {f"{key.rpartition(' ')[0]} 1" for key in keys}
        for index, units in enumerate(configurations):
            program = Program(units, self._program.configurations)
            analyzer = ConfigurationAnalyzer(program, self._models, self._file, self._closures)
            for key, result in analyzer.analyze_definitions(selected).items():
                results[f"{key}.{index}"] = replace(result, scopes=(), class_files=())
        return results

    @override
    def _summarize_definition(self, view: ProgramView, definition: Function | Class) -> AnalysisResult:
        if self._closures and not self._closures.add_definition(view, definition) and self._skips_duplicates:
            return AnalysisResult()
        return super()._summarize_definition(view, definition)


class _ClosureSet:
    """The definitions that have been analysed, each with the variants of all that it may execute."""

    def __init__(self) -> None:
        self._variants: dict[Symbol, list[Function | Class]] = {}
        self._identities: dict[int, int] = {}
        self._closures: set[tuple[int, frozenset[int]]] = set()

    def add_definition(self, view: ProgramView, definition: Function | Class) -> bool:
        """Return True if `definition` or something that it may execute in `view` is a new variant."""
        closure = self._get_identity(definition), frozenset(map(self._get_identity, _list_closure(view, definition)))
        is_new = closure not in self._closures
        self._closures.add(closure)
        return is_new

    def _get_identity(self, definition: Function | Class) -> int:
        """Return a number that equal definitions share."""
        if id(definition) not in self._identities:
            variants = self._variants.setdefault(definition.symbol, [])
            variants.append(definition)
            self._identities[id(definition)] = id(variants[variants.index(definition)])
        return self._identities[id(definition)]


def _list_closure(view: ProgramView, definition: Function | Class) -> list[Function | Class]:
    """Return a superset of the definitions that the analysis of `definition` reads, through implicit calls too."""
    closure, seen_ids, seen_types = list[Function | Class](), set[int](), set[TypeId]()
    program = view.program

    def add_definition(found: Function | Class | None) -> None:
        if found and id(found) not in seen_ids:
            seen_ids.add(id(found))
            closure.append(found)

    def add_symbol(symbol: Symbol | None) -> None:
        for it in (symbol, *program.overriders.get(symbol, ())) if symbol else ():
            add_definition(view.find_function(it))
        if variable := program.globals.get(symbol or ""):
            add_definition(view.find_function(variable.initializer))
            add_type(variable.variable.type)

    def add_type(type_id: TypeId) -> None:
        if type_id not in seen_types:
            seen_types.add(type_id)
            add_definition(view.types.get_definition(type_id))
            for argument in view.types[type_id].arguments:
                add_type(argument)

    add_definition(definition)
    if isinstance(definition, Function) and is_main(definition):
        for symbol in program.globals:
            add_symbol(symbol)
    for current in closure:
        if isinstance(current, Function):
            symbols, types = [*current.references], [it.type for it in current.locals]
        else:
            methods = (it.symbol for it in current.methods if it.role != "method" or isinstance(definition, Class))
            initializers = (it.initializer for it in current.members)
            symbols = [*methods, *filter(None, (*initializers, current.deallocator, current.array_deallocator))]
            types = [*(it.type for it in current.members), *(it.type for it in current.bases)]
        for symbol in symbols:
            add_symbol(symbol)
        for type_id in types:
            add_type(type_id)
    return closure


def _iter_configurations(program: Program) -> Iterator[Sequence[Unit]]:
    """Yield the second unit of each file, then the third and so on, if one has its own variant of a callee."""
    units_by_file: dict[str, list[Unit]] = {}
    for unit in program.units:
        units_by_file.setdefault(unit.file, []).append(unit)
    groups = units_by_file.values()
    for index in range(1, max(map(len, groups), default=0)):
        if any(_has_callee_variant(program, units[0], units[index]) for units in groups if index < len(units)):
            yield [units[min(index, len(units) - 1)] for units in groups]


def _has_callee_variant(program: Program, first: Unit, other: Unit) -> bool:
    originals = {function.symbol: function for function in first.functions}
    return any(
        (function.owner or function.symbol in program.callees) and originals.get(function.symbol, function) != function
        for function in other.functions
    )
