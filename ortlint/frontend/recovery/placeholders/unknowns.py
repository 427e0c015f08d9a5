"""The inferred properties of a file's unknown names."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Literal

MacroShape = Literal[
    "nothing",
    "no-declaration",
    "function-head",
    "statement",
    "block-head",
    "sequence",
    "guarded-statement",
    "result-type",
    "text",
]
ResultType = Literal["number", "string", "any"]


class NameKind(IntEnum):
    """What an unknown name denotes. A higher value overrides a lower one.

    A BASE is a class that the project derives from, or whose methods it defines.
    """

    VALUE = 0
    CONSTANT = 1
    FUNCTION = 2
    NAMESPACE = 3
    TYPE = 4
    BASE = 5


@dataclass
class UnknownName:
    """An unknown name. `parameters` has "class" or "auto" for each template parameter.

    `alias` is the arithmetic type that the name must denote. `is_final` is set once a compile error has corrected
    `kind`. `is_declared` means that a library's placeholder header declares it.

    `is_modelled` means that a user's model describes it. `methods` and `fields` then have the types of the modelled
    members. For a function, `methods` has its own result type.
    """

    kind: NameKind = NameKind.VALUE
    parameters: list[str] | None = None
    children: dict[str, UnknownName] = field(default_factory=dict)
    alias: str | None = None
    is_allocator: bool = False
    is_final: bool = False
    is_declared: bool = False
    is_modelled: bool = False
    methods: dict[str, str] = field(default_factory=dict)
    fields: dict[str, str] = field(default_factory=dict)

    def finalize_kind(self, kind: NameKind) -> None:
        if not self.children:
            self.kind, self.is_final = kind, True

    def suggest_kind(self, kind: NameKind) -> None:
        if not self.is_final or kind == NameKind.CONSTANT:
            self.kind = max(self.kind, kind)


@dataclass
class Unknowns:
    """`scopes` maps each declared namespace, with "" for the global one, to the unknown names in it.

    `members` are accessed on unknown objects, and `inherited` on classes with an unknown base: True means a method.
    `result_types` has the members and functions whose use requires a type, and `constant_templates` the methods whose
    first template argument is a constant. `structs` are the C types that cannot be numbers.
    `used_namespaces` need a using-directive. `required_members` are the `members` whose absence caused an error.
    `headers` maps the placeholder headers in use to the names that they declare.
    """

    scopes: dict[str, dict[str, UnknownName]] = field(default_factory=dict)
    macros: dict[str, MacroShape] = field(default_factory=dict)
    members: dict[str, bool] = field(default_factory=dict)
    required_members: set[str] = field(default_factory=set)
    inherited: dict[str, bool] = field(default_factory=dict)
    result_types: dict[str, ResultType] = field(default_factory=dict)
    constant_templates: set[str] = field(default_factory=set)
    structs: set[str] = field(default_factory=set)
    used_namespaces: list[str] = field(default_factory=list)
    removed_names: set[str] = field(default_factory=set)
    headers: dict[str, tuple[str, ...]] = field(default_factory=dict)

    def is_empty(self) -> bool:
        return not (self.macros or self.used_namespaces or any(self.scopes.values()))

    def is_extension(self, base: Unknowns) -> bool:
        """Return True if the declarations for `base` are still correct, so that only new names must be added."""
        return (
            all(names.items() <= self.scopes.get(namespace, {}).items() for namespace, names in base.scopes.items())
            and base.members.items() <= self.members.items()
            and (self.required_members, self.inherited) == (base.required_members, base.inherited)
            and (self.constant_templates, self.structs) == (base.constant_templates, base.structs)
            and all(self.result_types.get(name) == base.result_types.get(name) for name in base.list_declared_names())
        )

    def copy_without_new_names(self, base: Unknowns) -> Unknowns:
        """Return a copy without the names that `base` lacks, except those that a header or a model declares."""
        result = deepcopy(self)
        for namespace, names in result.scopes.items():
            for spelling in names.keys() - base.scopes.get(namespace, {}).keys():
                if not names[spelling].is_declared and not names[spelling].is_modelled:
                    del names[spelling]
        result.scopes = {namespace: names for namespace, names in result.scopes.items() if names}
        return result

    def list_declared_names(self) -> list[str]:
        return [*self.members, *self.inherited, *(spelling for names in self._iter_scopes() for spelling in names)]

    def remove_name(self, spelling: str) -> None:
        """Remove `spelling`, which is a macro or is declared after all."""
        self.removed_names.add(spelling)
        for names in self.scopes.values():
            if spelling in names and not names[spelling].is_declared:
                del names[spelling]

    def find_names(self, spelling: str) -> Iterator[UnknownName]:
        return (names[spelling] for names in self._iter_scopes() if spelling in names)

    def iter_names(self) -> Iterator[UnknownName]:
        return (name for names in self._iter_scopes() for name in names.values())

    def _iter_scopes(self) -> Iterator[dict[str, UnknownName]]:
        pending = list(self.scopes.values())
        while pending:
            yield (names := pending.pop())
            pending += [name.children for name in names.values() if name.children]
