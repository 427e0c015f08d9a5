"""The program as seen from one translation unit: resolves calls to models or bodies, and summarises their effects."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, Protocol

from ortlint.analysis.program import member_writes
from ortlint.analysis.program.footprints import Footprint, compute_footprint, make_unknown_footprint
from ortlint.analysis.program.linker import Program
from ortlint.analysis.program.local_reads import LocalReads
from ortlint.analysis.program.loop_summary import summarize_loop
from ortlint.analysis.program.slicing import Residue, find_skippable_statements
from ortlint.analysis.program.types import TypeResolver
from ortlint.analysis.program.unrelated_calls import find_unrelated_calls
from ortlint.analysis.program.verb_traits import VerbTrait
from ortlint.ir.code import (
    AddressOf,
    Call,
    Decay,
    Delete,
    Load,
    Local,
    New,
    Offset,
    Store,
    Symbol,
    TypeId,
)
from ortlint.ir.location import Loc
from ortlint.ir.unit import Callee, Function, Unit
from ortlint.ir.walk import collect_accessed_names, list_statements
from ortlint.models import Models
from ortlint.models.contracts import Contract
from ortlint.models.effects import Effect
from ortlint.models.library import CallModel

if TYPE_CHECKING:
    from ortlint.analysis.program.imports import CallSummary


class CallArgument(Protocol):
    """What overload resolution reads of an evaluated argument."""

    @property
    def value(self) -> object: ...

    @property
    def type(self) -> TypeId | None: ...


@cache
def _split_traits(traits: VerbTrait) -> frozenset[VerbTrait]:
    return frozenset(traits)


def _cache_by_identity[Node, Result](compute: Callable[[Node], Result]) -> Callable[[Node], Result]:
    """Cache `compute` for nodes of the IR, which the program keeps alive and which are too large to hash."""
    results: dict[int, Result] = {}

    def get_result(node: Node) -> Result:
        if id(node) not in results:
            results[id(node)] = compute(node)
        return results[id(node)]

    return get_result


class ProgramView:
    def __init__(self, program: Program, models: Models, unit: Unit, verb_traits: Mapping[str, VerbTrait]) -> None:
        self._verb_traits = verb_traits
        self.program, self.models, self.unit = program, models, unit
        self.types = TypeResolver(program, models, unit)
        self.find_function = cache(self._find_function)
        self.is_tracked_call = cache(self._is_tracked_call)
        self.is_emplacing = cache(lambda symbol: self.has_effect([symbol], VerbTrait.CONSTRUCTS))
        self.get_emplacing_names = cache(self._collect_emplacing_names)
        self.has_tracked_use = _cache_by_identity(self._has_tracked_use)
        self.get_accessed_names = _cache_by_identity(collect_accessed_names)
        self.get_transitive_accessed_names = _cache_by_identity(self._collect_transitive_accessed_names)
        self.get_loop_summary = _cache_by_identity(partial(summarize_loop, self))
        self.get_local_reads = _cache_by_identity(LocalReads)
        self._get_unrelated_calls = _cache_by_identity(partial(find_unrelated_calls, self))
        self._get_callees = _cache_by_identity(self._list_callees)
        self._get_writes = _cache_by_identity(partial(member_writes.summarize_writes, self))
        self._get_transitive_writes = _cache_by_identity(self._compute_transitive_writes)
        self._get_written_globals = _cache_by_identity(self._collect_written_globals)
        self.get_overloads = models.get_overloads
        self._is_type_match = cache(self._compute_type_match)
        self._has_callback_effect = cache(self._compute_has_callback_effect)
        # An entry keeps its callee alive, since its key has the `id`.
        self._matching_models: dict[tuple[object, ...], tuple[Callee, list[CallModel]]] = {}
        self._reaches_tracked_cache: dict[Symbol, bool] = {}
        self._creates_pointer_cache: dict[Symbol, bool] = {}
        self._may_free_cache: dict[Symbol, bool] = {}
        self._may_join_cache: dict[Symbol, bool] = {}
        self._uses_pointer_global_cache: dict[Symbol, bool] = {}
        self._uses_tracked_global_cache: dict[Symbol, bool] = {}
        self._changes_pointers_cache: dict[Symbol, bool] = {}
        self._is_impure_cache: dict[Symbol, bool] = {}
        self.has_exported_borrow: dict[Symbol, bool] = {}  # in any execution so far, by function
        self.calls_with_constants: set[tuple[str, Loc]] = set()  # of isolated functions; each is inlined once
        self.call_summaries: dict[tuple[int, bool, bool], CallSummary] = {}
        self.residues: dict[int, Residue] = {}  # by statement
        self._sliced_functions: set[int] = set()
        self._footprints: dict[int, Footprint] = {}

    def _find_function(self, symbol: Symbol | None) -> Function | None:
        return self.program.find_function(symbol, self.unit) if symbol else None

    def has_trait(self, effect: Effect, traits: VerbTrait) -> bool:
        """Return True if the verb of `effect` has any of `traits`."""
        return not _split_traits(traits).isdisjoint(self.get_traits(effect))

    def get_traits(self, effect: Effect) -> frozenset[VerbTrait]:
        return _split_traits(self._verb_traits[effect.verb])

    def get_footprint(self, function: Function) -> Footprint:
        if id(function) not in self._footprints:
            self._footprints[id(function)] = make_unknown_footprint(function)  # for a recursive call
            self._footprints[id(function)] = compute_footprint(self, function)
        return self._footprints[id(function)]

    def is_unrelated_call(self, function: Function, call: Call) -> bool:
        """Return True if `call`, in `function`, acts only on locals that no borrow or handle depends on."""
        return id(call) in self._get_unrelated_calls(function)

    def slice_function(self, function: Function) -> None:
        """Add the statements of `function` that can be skipped to `residues`."""
        if id(function) not in self._sliced_functions:
            self._sliced_functions.add(id(function))
            self.residues |= find_skippable_statements(self, function)

    def find_call_model(
        self, callee: Callee, arguments: Sequence[CallArgument], defined: bool = False
    ) -> CallModel | None:
        if not (overloads := self.get_overloads(callee.name)):
            return None
        if overloads[0].pattern is None and not overloads[0].unless_defined:
            return overloads[0]
        key = id(callee), defined, *[it.type for it in arguments]
        if (matches := self._matching_models.get(key)) is None:
            candidates = (it for it in overloads if not (defined and it.unless_defined))
            found = [it for it in candidates if self._is_overload_match(it.pattern, callee, arguments, by_value=False)]
            matches = self._matching_models[key] = callee, found
        for model in matches[1]:
            if not model.has_value_pattern or self._is_overload_match(model.pattern, callee, arguments):
                return model
        return None

    def may_call_back(self, call: Call) -> bool:
        """Return True if applying the model of `call` may execute a function of the project, or fork the path."""
        callee = self.program.callees.get(call.callee or "")
        if callee is None or self._has_callback_effect(callee.name):
            return True
        if not (callee.library or self.get_overloads(callee.name)):
            return False
        may_hold_code = self.types.may_hold_code
        if may_hold_code(call.result_type) or (call.receiver and may_hold_code(call.receiver.type)):
            return True
        return any(may_hold_code(it.type) for it in call.arguments)

    def _compute_has_callback_effect(self, name: str) -> bool:
        effects = [effect for model in self.get_overloads(name) for effect in model.effects]
        return any(
            it.callback or self.has_trait(it, VerbTrait.CALLS | VerbTrait.WAITS | VerbTrait.FORKS) for it in effects
        )

    def find_contract(self, callee: Callee, arguments: Sequence[CallArgument]) -> Contract | None:
        for pattern, contract in self.models.get_contracts(callee.name):
            if self._is_overload_match(pattern, callee, arguments):
                return contract
        return None

    def list_possible_models(self, callee: Callee, arguments: Sequence[CallArgument]) -> list[CallModel]:
        """Return the overload that the types of `arguments` select, and those that their values may select."""
        overloads = self.get_overloads(callee.name)
        found = [it for it in overloads if it.has_value_pattern]
        return [*found, model] if (model := self.find_call_model(callee, arguments)) else found

    def _is_overload_match(
        self, pattern: tuple[str, ...] | None, callee: Callee, arguments: Sequence[CallArgument], by_value: bool = True
    ) -> bool:
        if pattern is None:
            return True
        if pattern[-1:] == ("...",):
            pattern = pattern[:-1]
            arguments = arguments[: len(pattern)]
        if len(pattern) != len(arguments):
            return False
        declared = [*callee.parameters, *[None] * len(arguments)]
        return all(
            not by_value or type_pattern == f'"{argument.value}"'
            if type_pattern[0] == '"'
            else self._is_type_match(type_pattern, argument.type, parameter)
            for type_pattern, argument, parameter in zip(pattern, arguments, declared, strict=False)
        )

    def _compute_type_match(self, type_pattern: str, *candidates: TypeId | None) -> bool:
        for type_id in filter(None, candidates):
            type_id = self.types.remove_reference(type_id)
            found, model = self.types[type_id], self.types.get_model(type_id)
            if (
                found.kind == "pointer"
                and type_pattern[-1] == "*"
                and self._is_type_match(type_pattern[:-1], found.arguments[0])
            ):
                return True
            handle = f"{model.object}*" if model else ""
            if type_pattern in ("_", found.kind, found.name, handle, model and model.methods):
                return True
        return type_pattern == "_"

    def _is_tracked_call(self, symbol: Symbol) -> bool:
        """Return True if the callee `symbol` belongs to the tracked library."""
        callee = self.program.callees.get(symbol)
        if callee is None:
            return False
        if overloads := self.get_overloads(callee.name):
            return overloads[0].tracked and not (overloads[0].unless_defined and self.find_function(symbol))
        handles = [
            self.types.get_object_kind(parameter) for parameter in callee.parameters if self.types.is_pointer(parameter)
        ]
        return callee.library and any(kind and kind.tracked for kind in handles)

    def _has_tracked_use(self, function: Function) -> bool:
        """Return True if the body of `function` calls the tracked library or has variables that hold its objects."""
        variables = function.locals[1:] if function.owner else function.locals
        return any(map(self.is_tracked_call, function.references)) or any(
            self.types.get_model(self.types.remove_reference(variable.type))
            and self.types.has_tracked_object(variable.type)
            for variable in variables
        )

    def can_reach_tracked(self, function: Function) -> bool:
        """Return True if `function`, or anything that it transitively calls or constructs, uses the tracked library."""
        return self._search_call_graph(
            function,
            self._reaches_tracked_cache,
            lambda it: self.has_tracked_use(it) or self._has_owned_tracked_object(it),
        )

    def may_create_pointer(self, function: Function) -> bool:
        """Return True if `function` or a transitive callee creates a raw pointer or a view."""
        return self._search_call_graph(function, self._creates_pointer_cache, self._has_pointer_creation)

    def may_change_pointers(self, function: Function) -> bool:
        """Return False if `function` and its callees allocate, free, store and return no pointer."""
        return self._search_call_graph(
            function, self._changes_pointers_cache, lambda it: member_writes.may_change_pointers(self, it)
        )

    def may_write(self, function: Function, member: str) -> bool:
        return member in self._get_transitive_writes(function).members

    def may_replace(self, function: Function, member: str) -> bool:
        """Return True if `function` may assign, reset, move or free a member, as opposed to using its object."""
        return member in self._get_transitive_writes(function).replaced_members

    def may_write_global(self, function: Function, symbol: Symbol) -> bool:
        return symbol in self._get_written_globals(function)

    def _collect_written_globals(self, function: Function) -> frozenset[Symbol]:
        """Few functions name a global, and the others need no summary."""
        symbols = self.program.globals.keys()
        users = (it for it in self.iter_reachable_functions(function) if not symbols.isdisjoint(it.references))
        return frozenset(symbol for it in users for symbol in self._get_writes(it).globals)

    def _compute_transitive_writes(self, function: Function) -> member_writes.WriteSummary:
        return member_writes.join_summaries(list(map(self._get_writes, self.iter_reachable_functions(function))))

    def _collect_transitive_accessed_names(self, function: Function) -> frozenset[str]:
        return frozenset(name for it in self.iter_reachable_functions(function) for name in self.get_accessed_names(it))

    def iter_reachable_functions(self, function: Function) -> Iterator[Function]:
        """Yield `function` and its transitive callees, including every override of a virtual one."""
        visited, reachable = {id(function)}, [function]
        for current in reachable:
            yield current
            for callee in self._get_callees(current):
                if id(callee) not in visited:
                    visited.add(id(callee))
                    reachable.append(callee)

    def _list_callees(self, function: Function) -> list[Function]:
        return list(self.iter_bodies(function.references))

    def is_pure(self, function: Function) -> bool:
        """Return True if `function` names no mutable global, and each callee has a body or a model that never waits."""
        return not self._search_call_graph(function, self._is_impure_cache, self._has_impure_reference)

    def _has_impure_reference(self, function: Function) -> bool:
        for symbol in function.references:
            if (variable := self.program.globals.get(symbol)) and not variable.const:
                return True
            if (callee := self.program.callees.get(symbol)) and not self.find_function(symbol):
                models = self.get_overloads(callee.name)
                if not models or any(it.subject.root == "pending" for model in models for it in model.effects):
                    return True
        return False

    def may_free(self, function: Function) -> bool:
        return self._search_call_graph(function, self._may_free_cache, self._has_deallocation)

    def may_join_counted_object(self, function: Function) -> bool:
        return self._search_call_graph(
            function, self._may_join_cache, lambda it: self.has_effect(it.references, VerbTrait.JOINS)
        )

    def _has_deallocation(self, function: Function) -> bool:
        return self.has_effect(function.references, VerbTrait.FREES) or any(
            type(it) is Delete for it in list_statements(function)
        )

    def has_effect(self, symbols: Iterable[Symbol | None], traits: VerbTrait) -> bool:
        callees = filter(None, (self.program.callees.get(symbol or "") for symbol in symbols))
        models = (model for callee in callees for model in self.get_overloads(callee.name))
        return any(self.has_trait(effect, traits) for model in models for effect in model.effects)

    def _collect_emplacing_names(self) -> set[str]:
        """Return the unqualified names of the library functions that forward their arguments to a constructor."""
        return {
            name.rpartition("::")[2]
            for name, overloads in self.models.calls.items()
            for effect in (effect for model in overloads for effect in model.effects)
            if effect.object and effect.object.root == "args" and self.has_trait(effect, VerbTrait.CONSTRUCTS)
        }

    def may_exit(self, function: Function) -> bool:
        callees = map(self.program.callees.get, function.references)
        return any(callee and callee.noreturn and not callee.name.startswith("__assert") for callee in callees)

    def can_export_pointers(self, function: Function, callee: Callee) -> bool:
        """Return True if the result, the receiver, a writable argument or a global of `function` can hold a pointer."""
        types = self.types
        output_types = [
            types.get_element(it) for it in callee.parameters if types.is_pointer(it) and not types[it].const
        ]
        output_types += [function.result_type, None if callee.const else function.owner]
        return any(map(types.has_pointer, output_types)) or self.may_write_pointer_global(function)

    def may_write_pointer_global(self, function: Function) -> bool:
        return self._search_call_graph(function, self._uses_pointer_global_cache, self._has_pointer_global_write)

    def _has_pointer_global_write(self, function: Function) -> bool:
        variables = filter(None, map(self.program.globals.get, function.references))
        return any(
            self.types.has_pointer(it.variable.type) and it.symbol in self._get_writes(function).globals
            for it in variables
        )

    def may_use_tracked_global(self, function: Function) -> bool:
        return self._search_call_graph(
            function, self._uses_tracked_global_cache, lambda it: bool(self.list_tracked_globals(it))
        )

    def list_tracked_globals(self, function: Function) -> list[Symbol]:
        """Return the globals that `function` references itself and that hold a tracked object."""
        variables = filter(None, map(self.program.globals.get, function.references))
        return [it.symbol for it in variables if self.types.has_tracked_object(it.variable.type)]

    def _search_call_graph(
        self, function: Function, results: dict[Symbol, bool], predicate: Callable[[Function], bool]
    ) -> bool:
        if function.symbol in results:
            # `#if` gives one symbol several bodies, and `results` describes the one that calls resolve to.
            return results[function.symbol] or (
                function is not self.find_function(function.symbol) and predicate(function)
            )
        visited, pending = {function.symbol}, [function]
        for current in pending:
            if results.get(current.symbol) or predicate(current):
                results[function.symbol] = True
                return True
            for callee in self._get_callees(current):
                if callee.symbol not in visited and results.get(callee.symbol, True):
                    visited.add(callee.symbol)
                    pending.append(callee)
        if function is not self.find_function(function.symbol):
            visited.remove(function.symbol)
        results.update(dict.fromkeys(visited, False))
        return False

    def _has_pointer_creation(self, function: Function) -> bool:
        types = self.types
        if types[function.result_type].kind == "reference":
            return True
        for statement in list_statements(function):
            if type(statement) is New or (type(statement) is Store and self._is_address_store(function, statement)):
                return True
            if type(statement) is Call:
                if types[statement.result_type].kind == "pointer" or types.is_view(statement.result_type):
                    return True
                if self.has_effect([statement.callee], VerbTrait.ALLOCATES):
                    return True
                if any(it.mode == "value" and type(it.value) in (AddressOf, Decay) for it in statement.arguments):
                    return True
        return False

    def _is_address_store(self, function: Function, store: Store) -> bool:
        if type(store.lvalue) is Local and self.types[function.locals[store.lvalue.index].type].kind == "reference":
            return False
        is_parameter = type(store.value) is Load and store.value.pointer and type(store.value.lvalue) is Local
        return is_parameter or type(store.value) in (AddressOf, Decay, Offset)

    def _has_owned_tracked_object(self, function: Function) -> bool:
        types, emplacing_calls = self.find_owned_objects(function)
        types += (it.receiver.type for it in emplacing_calls if it.receiver)
        types += () if self.types.is_pointer(function.result_type) else (function.result_type,)
        return any(map(self.types.has_tracked_object, types))

    def find_owned_objects(self, function: Function) -> tuple[list[TypeId], list[Call]]:
        """Return the types that `function` constructs or destroys itself, and the library calls that construct one."""
        types = [it.type for it in function.locals if not self.types.is_pointer(it.type)]
        if function.owner and function.kind in ("constructor", "destructor"):
            types.append(function.owner)
        emplacing_calls = []
        for statement in list_statements(function):
            if type(statement) is Delete:
                types.append(statement.type)
            elif type(statement) is Call and self.is_emplacing(statement.callee):
                emplacing_calls.append(statement)
        return types, emplacing_calls

    def iter_bodies(self, symbols: Iterable[Symbol]) -> Iterable[Function]:
        """Yield the linked definition of each of `symbols`, and those of its overriders."""
        for symbol in symbols:
            yield from filter(None, map(self.find_function, (symbol, *self.program.overriders.get(symbol, ()))))
