"""What a unit defines. The planner reads this summary instead of the much larger unit."""

from collections.abc import Iterator

import msgspec
from msgspec import Struct

from ortlint.cache import compute_digest
from ortlint.ir.code import Symbol, get_declaring_file, get_usr
from ortlint.ir.unit import Class, Function, Gap, Unit


class LinkSummary(Struct, frozen=True, array_like=True, gc=False):
    """`digests_by_file` has a digest of each definition.

    `exports` are the USRs that other units can link to, and `overridden` those of the methods that the unit overrides.
    `used` are those of the structs and globals that its free functions use. `methods` are the project's methods
    that its code references, as `Class::method`.
    """

    digests_by_file: dict[str, list[bytes]]
    exports: frozenset[str]
    overridden: frozenset[str]
    used: frozenset[str]
    methods: frozenset[str]
    gaps: tuple[Gap, ...]


def build_link_summary(unit: Unit) -> LinkSummary:
    digests_by_file: dict[str, list[bytes]] = {}
    definitions: list[Function | Class] = [*unit.functions, *unit.classes]
    for definition in definitions:
        digest = compute_digest(msgspec.msgpack.encode(definition))[:8]
        digests_by_file.setdefault(definition.loc.file, []).append(digest)
    for variable in unit.globals:
        digests_by_file.setdefault(variable.variable.loc.file, [])
    exported = [
        *(
            it.symbol
            for it in unit.functions
            if it.loc.file == unit.file or it.loc.file != get_declaring_file(it.symbol)
        ),
        *(variable.symbol for variable in unit.globals if variable.initializer),
    ]
    overridden = frozenset(get_usr(symbol) for function in unit.functions for symbol in function.overrides)
    used = frozenset(map(get_usr, _iter_used_symbols(unit)))
    exports = frozenset(map(get_usr, exported))
    return LinkSummary(digests_by_file, exports, overridden, used, _collect_referenced_methods(unit), unit.gaps)


def _collect_referenced_methods(unit: Unit) -> frozenset[str]:
    names = {symbol: "::".join(it.name.split("::")[-2:]) for symbol, it in unit.callees.items() if not it.library}
    return frozenset(names[it] for function in unit.functions for it in function.references if it in names)


def _iter_used_symbols(unit: Unit) -> Iterator[Symbol]:
    global_symbols = {variable.symbol for variable in unit.globals}
    for function in unit.functions:
        if function.loc.file == unit.file and not function.owner:
            yield from global_symbols.intersection(function.references)
            for variable in function.locals:
                found = unit.types.get(variable.type)
                while found and found.kind in ("pointer", "reference"):
                    found = unit.types.get(found.arguments[0])
                if found and found.symbol:
                    yield found.symbol
