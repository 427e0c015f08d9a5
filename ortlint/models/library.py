"""The loaded models and their lookup by name."""

import copy
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property

from ortlint.models.contracts import ContractModel, Encoding
from ortlint.models.effects import Effect, parse_effect
from ortlint.models.schema import ObjectKind, TypeModel
from ortlint.models.sites import SiteSignatures, find_site_signatures


@dataclass(frozen=True, eq=False)
class CallModel:
    """One overload. `pattern` is None if the model matches every overload."""

    pattern: tuple[str, ...] | None
    lines: tuple[str, ...]
    tracked: bool
    unless_defined: bool

    @cached_property
    def has_value_pattern(self) -> bool:
        return any(part[0] == '"' for part in self.pattern or ())

    @cached_property
    def effects(self) -> tuple[Effect, ...]:
        return tuple(map(parse_effect, self.lines))


@dataclass
class Models:
    objects: dict[str, ObjectKind] = field(default_factory=dict)
    types: dict[str, TypeModel] = field(default_factory=dict)
    calls: dict[str, list[CallModel]] = field(default_factory=dict)
    contracts: dict[str, list[ContractModel]] = field(default_factory=dict)
    element_sizes: dict[str, int] = field(default_factory=dict)
    encodings: dict[str, Encoding] = field(default_factory=dict)
    _contract_cache: dict[str, list[ContractModel]] = field(default_factory=dict)
    _overload_cache: dict[str, list[CallModel]] = field(default_factory=dict)

    @cached_property
    def site_signatures(self) -> SiteSignatures:
        return find_site_signatures(self)

    def get_overloads(self, name: str) -> list[CallModel]:
        if name not in self._overload_cache:
            self._overload_cache[name] = self._find_overloads(self.calls, name)
        return self._overload_cache[name]

    def has_call_model(self, name: str) -> bool:
        """Unlike `get_overloads`, this caches nothing, so files may still be added."""
        return bool(self._find_overloads(self.calls, name))

    def get_contracts(self, name: str) -> list[ContractModel]:
        if name not in self._contract_cache:
            self._contract_cache[name] = self._find_overloads(self.contracts, name)
        return self._contract_cache[name]

    def exclude_classes(self, names: Collection[str]) -> Models:
        """Return models without the classes `names` and their methods."""
        if not names:
            return self
        models = copy.copy(self)
        models.types = {name: it for name, it in self.types.items() if name not in names}
        models.calls = {name: it for name, it in self.calls.items() if name.rpartition("::")[0] not in names}
        models.contracts = {name: it for name, it in self.contracts.items() if name.rpartition("::")[0] not in names}
        models._contract_cache, models._overload_cache = {}, {}
        return models

    def exclude_wildcards(self, names: Iterable[str]) -> Models:
        """Return models in which no wildcard of the tracked library matches the program's own functions `names`.

        A program may add classes and functions to the library's namespace. A class that has a model keeps its own.
        """
        overloads_by_name = {
            name: self.calls.get(name, [])
            for name in names
            if name.rpartition("::")[0] not in self.types
            and any(it.tracked and not it.unless_defined for it in self.get_overloads(name))
        }
        if not overloads_by_name:
            return self
        models = copy.copy(self)
        models._overload_cache = self._overload_cache | overloads_by_name
        return models

    def _find_overloads[T](self, table: dict[str, list[T]], name: str) -> list[T]:
        """Return the models for the qualified `name`: exact, then the class's `methods` group, then wildcards."""
        scope, _, member = name.rpartition("::")
        names, is_constructor = [name], member == scope.rpartition("::")[2]
        if (model := self.types.get(scope)) and model.methods:
            scope = model.methods
            names.append(f"{scope}::{scope.rpartition('::')[2] if is_constructor else member}")
        role = "constructor" if is_constructor else "destructor" if member.startswith("~") else member
        while scope:
            names += [f"{scope}::*::{role}", f"{scope}::*"]
            scope = scope.rpartition("::")[0]
        return [overload for candidate in names for overload in table.get(candidate, ())]
