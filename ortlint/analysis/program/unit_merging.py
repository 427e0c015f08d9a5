"""Merges the units of one file, so that the code that its `#if` configurations share is executed only once."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress

from msgspec.structs import replace

from ortlint.analysis.program.body_merging import (
    IncompatibleVariants,
    Variants,
    get_signature,
    merge_functions,
    merge_sequences,
)
from ortlint.analysis.program.linker import MergedUnit, Program
from ortlint.analysis.program.types import TypeResolver
from ortlint.ir import code
from ortlint.ir.code import Configuration, Macros, TypeId
from ortlint.ir.unit import Class, Function, GlobalVariable, Initializer, Member, Unit
from ortlint.models import Models

_OPTIONAL_ROLES = ("method", "call", "constructor", "static")


def merge_units(units: Sequence[Unit], macros: Sequence[Macros], models: Models) -> list[Unit]:
    """Return few units that stand for `units`, which one file gives under `macros`.

    Units stay apart if their classes or globals differ in what they own.
    """
    if len(units) == 1:
        return list(units)
    merger = _UnitMerger(units, macros, models)
    with suppress(IncompatibleVariants):
        return [merger.merge_units(range(len(units)))]
    groups: dict[tuple[int, ...], Unit] = {}
    for index in range(len(units)):
        for group in list(groups):
            with suppress(IncompatibleVariants):
                groups[*group, index] = merger.merge_units((*group, index))
                del groups[group]
                break
        else:
            groups[index,] = merger.merge_units([index])
    return [groups[group] for group in sorted(groups)]


class _UnitMerger:
    def __init__(self, units: Sequence[Unit], macros: Sequence[Macros], models: Models) -> None:
        self._units = units
        self._candidates = tuple(dict.fromkeys(macros))
        self._candidate_indices = [self._candidates.index(it) for it in macros]
        self._types = TypeResolver(Program(units), models, units[0])

    def merge_units(self, indices: Sequence[int]) -> MergedUnit:
        units = [self._units[index] for index in indices]
        count = len({self._candidate_indices[index] for index in indices})
        globals_by_symbol = self._group_variants(indices, lambda unit: unit.globals, lambda it: it.symbol)
        variables = {symbol: self._merge_globals(it, count) for symbol, it in globals_by_symbol.items()}
        class_variants = self._group_variants(indices, lambda unit: unit.classes, lambda it: it.symbol)
        classes = tuple(map(self._merge_classes, class_variants.values()))
        functions, conditions, dispatchers = [], {}, {}
        for variants in self._group_variants(indices, lambda unit: unit.functions, lambda it: it.symbol).values():
            variants = self._complete_initializers(variants, class_variants)
            variants = self._unify_results(self._unify_opaque_pointers(variants))
            merged = merge_functions(variants, self._candidates)
            # A definition in another `#if` branch is an entry point of its own.
            for loc in (locs := dict.fromkeys(it.loc for it in variants.values())):
                selected = {index: it for index, it in variants.items() if it.loc == loc}
                functions.append(merged if len(locs) == 1 else merge_functions(selected, self._candidates))
                if len(selected) < len(self._candidates):
                    conditions[merged.symbol, loc] = Configuration(tuple(selected), self._candidates)
                if len(locs) > 1:
                    dispatchers[merged.symbol, loc] = merged
        return MergedUnit(
            units[0].file,
            {key: it for unit in reversed(units) for key, it in unit.types.items()},
            {key: it for unit in reversed(units) for key, it in unit.callees.items()},
            tuple(functions),
            classes,
            tuple(variables[it] for it in merge_sequences([it.symbol for it in unit.globals] for unit in units)),
            tuple(dict.fromkeys(gap for unit in units for gap in unit.gaps)),
            conditions,
            dispatchers,
        )

    def _group_variants[T](
        self, indices: Iterable[int], list_items: Callable[[Unit], Iterable[T]], get_key: Callable[[T], Hashable]
    ) -> dict[Hashable, Variants[T]]:
        groups: dict[Hashable, Variants[T]] = {}
        for index in indices:
            for item in list_items(self._units[index]):
                # Only macros select a variant.
                if groups.setdefault(get_key(item), {}).setdefault(self._candidate_indices[index], item) != item:
                    raise IncompatibleVariants
        return groups

    def _is_inert(self, type_id: TypeId) -> bool:
        """Return True if a `type_id` has no effect in the configurations that never access it."""
        types = self._types
        return types.is_pointer(type_id) or not (
            types.has_tracked_object(type_id) or types.has_user_destructor(type_id)
        )

    def _check_types(self, type_ids: Sequence[TypeId], count: int) -> None:
        """Check a member or global that has `type_ids` in those of `count` configurations that declare it."""
        types = self._types
        if len(type_ids) < count and not all(map(self._is_inert, type_ids)):
            raise IncompatibleVariants
        # Such as the path of a model, which is wide on Windows.
        scalars = {(types.is_pointer(it), types[types.get_element(it) or it].kind) for it in type_ids}
        is_plain = not any(map(types.is_object, type_ids)) and len(scalars) == 1 and scalars.pop()[1] == "number"
        # The id of an unnamed class has its offset, which a rewritten `#if` moves.
        is_one_class = len({replace(types[it], symbol=None) for it in type_ids}) == 1
        if len(set(type_ids)) > 1 and not (is_plain or (is_one_class and all(map(self._is_inert, type_ids)))):
            raise IncompatibleVariants

    def _merge_globals(self, variants: Variants[GlobalVariable], count: int) -> GlobalVariable:
        self._check_types([it.variable.type for it in variants.values()], count)
        first, *others = variants.values()
        if any((it.initializer, it.const) != (first.initializer, first.const) for it in others):
            raise IncompatibleVariants
        return first

    def _merge_classes(self, variants: Variants[Class]) -> Class:
        first, *others = definitions = list(variants.values())
        if all(it == first for it in others):
            return first
        if len({replace(it, loc=first.loc, members=(), methods=(), incomplete=False) for it in definitions}) > 1:
            raise IncompatibleVariants
        members = []
        for name in merge_sequences([it.name for it in definition.members] for definition in definitions):
            declared = [it for definition in definitions for it in definition.members if it.name == name]
            self._check_types([it.type for it in declared], len(definitions))
            # A finding names the declaration of a tracked member, and its initializer is not merged. A lambda's
            # capture by reference is located at its first use.
            type_id = declared[0].type
            is_named = self._types.has_tracked_object(type_id) and self._types[type_id].kind != "reference"
            if is_named and len({(it.loc, it.initializer) for it in declared}) > 1:
                raise IncompatibleVariants
            members.append(declared[0])
        methods = merge_sequences(it.methods for it in definitions)
        optional = [it for it in methods if not all(it in definition.methods for definition in definitions)]
        if len({it.symbol for it in methods}) < len(methods) or any(it.role not in _OPTIONAL_ROLES for it in optional):
            raise IncompatibleVariants
        is_incomplete = any(it.incomplete for it in definitions)
        return replace(first, members=tuple(members), methods=methods, incomplete=is_incomplete)

    def _unify_opaque_pointers(self, variants: Variants[Function]) -> Variants[Function]:
        """Give one id to each pointer in the signature whose class only some configurations define."""
        types, ids = self._types, dict[object, TypeId]()

        def unify_type(type_id: TypeId) -> TypeId:
            pointee = types.get_definition(types.get_element(type_id)) if types.is_pointer(type_id) else None
            return (
                ids.setdefault((replace(types[type_id], arguments=()), pointee.symbol), type_id) if pointee else type_id
            )

        def unify_signature(function: Function) -> Function:
            inputs = (replace(it, type=unify_type(it.type)) for it in function.locals[: function.input_count])
            variables = *inputs, *function.locals[function.input_count :]
            return replace(function, locals=variables, result_type=unify_type(function.result_type))

        if len(set(map(get_signature, variants.values()))) == 1:
            return variants
        return {index: unify_signature(it) for index, it in variants.items()}

    def _unify_results(self, variants: Variants[Function]) -> Variants[Function]:
        """Give one result type to `variants` if each returns a plain number or pointer, as a platform's handle is."""
        types, results = self._types, list(dict.fromkeys(it.result_type for it in variants.values()))
        if len(results) == 1 or any(types.is_object(it) or types.has_tracked_object(it) for it in results):
            return variants
        return {index: replace(it, result_type=results[0]) for index, it in variants.items()}

    def _complete_initializers(
        self, variants: Variants[Function], owners: dict[Hashable, Variants[Class]]
    ) -> Variants[Function]:
        """Make explicit the default construction of each member that only other variants have an initializer for."""
        targets = dict.fromkeys(it.target for function in variants.values() for it in function.initializers)
        completed = dict(variants)
        for index, function in variants.items():
            missing = [target for target in targets if all(it.target != target for it in function.initializers)]
            if not missing:
                continue
            owner = owners.get(self._types[function.owner].symbol, {}).get(index)
            members = [it for it in owner.members if it.name in missing] if owner else []
            has_base = any(self._types[it].kind == "record" for it in missing)
            if owner is None or has_base or any(it.initializer for it in members):
                raise IncompatibleVariants
            added = (_make_default_initializer(function, it) for it in members)
            completed[index] = replace(function, initializers=(*function.initializers, *added))
        return completed


def _make_default_initializer(constructor: Function, member: Member) -> Initializer:
    lvalue = code.Field(code.Deref(code.Load(code.Local(0), pointer=True)), member.name)
    body = (code.DefaultInit(constructor.loc, lvalue, member.type),)
    return Initializer(member.name, code.Block(constructor.loc, (), body))
