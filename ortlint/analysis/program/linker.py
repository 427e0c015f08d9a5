"""Links translation units: resolves a symbol to its definition."""

from collections.abc import Sequence
from functools import cache
from itertools import takewhile

from msgspec import Struct, field

from ortlint.ir.code import Configuration, Macros, Symbol, TypeId, get_usr
from ortlint.ir.location import Loc
from ortlint.ir.unit import Callee, Class, Function, GlobalVariable, Type, Unit


class Import(Struct, frozen=True, array_like=True, gc=False, order=True):
    """A function or global that no linked unit defines, or the overriders of a method.

    `base_file` is set for the latter: they are in the subclasses of the class in `name`, which that file defines.
    Unless it is `required`, it matters only if its file uses the tracked library, or if it `forwards_pointers`, which
    means that its signature can pass a buffer or a view, to or from code that can reach that library.
    """

    symbol: Symbol
    name: str
    required: bool
    base_file: str = ""
    users: bool = False  # it stands for the free functions that use the struct or global `symbol`
    forwards_pointers: bool = True


class MergedUnit(Unit, frozen=True):
    """One file under several configurations. The keys are the symbol and the location of a function.

    `conditions` are for the functions that only some configurations define. Where each has a definition of its own,
    a call executes the one in `dispatchers`.
    """

    conditions: dict[tuple[Symbol, Loc], Configuration] = field(default_factory=dict)
    dispatchers: dict[tuple[Symbol, Loc], Function] = field(default_factory=dict)


def _count_common_components(left: str, right: str) -> int:
    pairs = zip(left.split("/"), right.split("/"), strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


class _Definitions[T: (Function, Class)]:
    """An index of definitions. One name can have several: in separate programs, or under different `#if` branches."""

    def __init__(self) -> None:
        self.by_symbol: dict[Symbol, list[tuple[T, list[Unit]]]] = {}
        self.by_usr: dict[str, list[Symbol]] = {}

    def add(self, definition: T, unit: Unit) -> None:
        variants = self.by_symbol.setdefault(definition.symbol, [])
        if not variants:
            self.by_usr.setdefault(get_usr(definition.symbol), []).append(definition.symbol)
        for known, units in variants:
            if known == definition:
                units.append(unit)
                return
        variants.append((definition, [unit]))

    def list_units(self, definition: T) -> list[Unit]:
        return next((units for known, units in self.by_symbol[definition.symbol] if known is definition), [])

    def find_by_symbol(self, symbol: Symbol, from_unit: Unit) -> T | None:
        variants = self.by_symbol.get(symbol)
        if not variants or len(variants) == 1:
            return variants[0][0] if variants else None

        def rank_variant(variant: tuple[T, list[Unit]]) -> tuple[bool, int]:
            return max((unit is from_unit, _count_common_components(unit.file, from_unit.file)) for unit in variant[1])

        return max(variants, key=rank_variant)[0]

    def find_by_usr(self, symbol: Symbol, from_unit: Unit) -> T | None:
        """Return the definition with the USR of `symbol` whose file is nearest to the declaration, or None on a tie."""
        declared_in = symbol.rpartition("@")[2]
        ranked = sorted(
            (-_count_common_components(other.rpartition("@")[2], declared_in), other)
            for other in self.by_usr.get(get_usr(symbol), ())
        )
        if not ranked or (len(ranked) > 1 and ranked[0][0] == ranked[1][0]):
            return None
        return self.find_by_symbol(ranked[0][1], from_unit)


class Program:
    """`configurations` are those of all the files of `units`. A set of them is a bit mask of their indices."""

    def __init__(self, units: Sequence[Unit], configurations: Sequence[Macros] = ((),)) -> None:
        self.units, self.configurations = units, configurations
        self.all_configurations = (1 << len(configurations)) - 1
        self.select_configurations = cache(self._select_configurations)
        self._dispatchers: dict[tuple[Symbol, Loc], Function] = {}
        self.types: dict[TypeId, Type] = {}
        self.callees: dict[Symbol, Callee] = {}
        self.globals: dict[Symbol, GlobalVariable] = {}
        self.overriders: dict[Symbol, dict[Symbol, None]] = {}
        self._functions = _Definitions[Function]()
        self._classes = _Definitions[Class]()
        self._defining_units: dict[int, Unit] = {}
        self._units_with_main = {id(unit) for unit in units if any(map(is_main, unit.functions))}
        for unit in units:
            self.types.update(unit.types)
            self.callees.update(unit.callees)
            for variable in unit.globals:
                if variable.initializer or variable.symbol not in self.globals:
                    self.globals[variable.symbol] = variable
            for definition in unit.classes:
                self._classes.add(definition, unit)
                self._defining_units[id(definition)] = unit
            if isinstance(unit, MergedUnit):
                self._dispatchers = unit.dispatchers | self._dispatchers
                self._defining_units.update(dict.fromkeys(map(id, unit.dispatchers.values()), unit))
            for function in unit.functions:
                self._functions.add(function, unit)
                self._defining_units.setdefault(id(function), unit)  # units may share one object
                for overridden in function.overrides:
                    self.overriders.setdefault(overridden, {})[function.symbol] = None

    def get_defining_unit(self, definition: Function | Class) -> Unit:
        return self._defining_units[id(definition)]

    def get_defining_configurations(self, function: Function) -> int:
        mask, key = 0, (function.symbol, function.loc)
        for unit in self._functions.list_units(function):
            condition = unit.conditions.get(key) if isinstance(unit, MergedUnit) else None
            mask |= self.select_configurations(condition) if condition else self.all_configurations
        return mask or self.all_configurations

    def _select_configurations(self, condition: Configuration) -> int:
        """Each configuration compiles a file with the candidate that shares most of its macros, and adds fewest."""

        def find_nearest_candidate(macros: Macros) -> int:
            names = dict(macros).keys()
            ranks = [
                (len(names & dict(it)), -len(dict(it).keys() - names), len(set(macros).intersection(it)))
                for it in condition.candidates
            ]
            return ranks.index(max(ranks))

        nearest = map(find_nearest_candidate, self.configurations)
        return sum(1 << bit for bit, index in enumerate(nearest) if index in condition.indices)

    def find_function(self, symbol: Symbol, from_unit: Unit) -> Function | None:
        found = self._find_definition(symbol, from_unit)
        return self._dispatchers.get((found.symbol, found.loc), found) if found and self._dispatchers else found

    def _find_definition(self, symbol: Symbol, from_unit: Unit) -> Function | None:
        if found := self._functions.find_by_symbol(symbol, from_unit):
            return found
        callee = self.callees.get(symbol)
        found = None if callee and callee.library else self._functions.find_by_usr(symbol, from_unit)
        if (
            found
            and self.get_defining_unit(found) is not from_unit
            and {id(from_unit), id(self.get_defining_unit(found))} <= self._units_with_main
        ):
            return None
        return found

    def find_class(self, symbol: Symbol, from_unit: Unit) -> Class | None:
        return self._classes.find_by_symbol(symbol, from_unit) or self._classes.find_by_usr(symbol, from_unit)

    def list_functions(self) -> list[Function]:
        return [function for variants in self._functions.by_symbol.values() for function, _ in variants]

    def list_classes(self) -> list[Class]:
        return [definition for variants in self._classes.by_symbol.values() for definition, _ in variants]


def is_main(function: Function) -> bool:
    return function.name == "main" and function.kind == "function"
