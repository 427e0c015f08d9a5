"""The decoded units that a worker keeps between its tasks."""

from typing import NamedTuple
from weakref import WeakValueDictionary

from msgspec.structs import replace

from ortlint.ir.code import Symbol
from ortlint.ir.unit import Function, Unit

_MAX_BYTES = 32 * 2**20  # encoded; about a third of their size in memory


class CachedUnits(NamedTuple):
    units: list[Unit]
    byte_count: int


class UnitCache:
    """Evicts the least recently used entries. Equal functions, as from a shared header, are interned, so that they take
    no further memory and the linker compares them by identity.
    """

    def __init__(self) -> None:
        self._entries: dict[bytes, CachedUnits] = {}
        self._functions = WeakValueDictionary[Symbol, Function]()

    def get_entry(self, key: bytes) -> CachedUnits | None:
        if (entry := self._entries.pop(key, None)) is not None:
            self._entries[key] = entry
        return entry

    def add_unit(self, digest: bytes, unit: Unit, byte_count: int) -> CachedUnits:
        functions = tuple(map(self._intern_function, unit.functions))
        return self.add_entry(digest, CachedUnits([replace(unit, functions=functions)], byte_count))

    def add_entry(self, key: bytes, entry: CachedUnits) -> CachedUnits:
        self.remove_entry(key)
        self._entries[key] = entry
        return entry

    def remove_entry(self, key: bytes) -> None:
        self._entries.pop(key, None)

    def evict_entries(self, kept_count: int) -> None:
        """Keep at least the `kept_count` latest entries, or each task of a large program would load all of it again."""
        excess = sum(it.byte_count for it in self._entries.values()) - _MAX_BYTES
        while excess > 0 and len(self._entries) > kept_count:
            excess -= self._entries.pop(next(iter(self._entries))).byte_count

    def _intern_function(self, function: Function) -> Function:
        known = self._functions.setdefault(function.symbol, function)
        return known if known == function else function
