"""Summarizes what passes through the interface of each definition, from which the planner selects the clients."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import override

from msgspec.structs import replace

from ortlint.analysis.domain import heap
from ortlint.analysis.domain.addresses import get_type_at
from ortlint.analysis.domain.state import State
from ortlint.analysis.domain.values import (
    AbstractValue,
    Address,
    Cell,
    FunctionValue,
    Invalidation,
    Obj,
    Ref,
    ReleaseObligation,
)
from ortlint.analysis.execution.call_site import CallSite, Slot
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.execution.events import Checker, ReleaseFault, Route
from ortlint.analysis.program.accesses import is_constructor_only_member
from ortlint.analysis.program.thread_pools import is_callable_wrapper
from ortlint.analysis.program.types import TypeResolver
from ortlint.analysis.program.view import ProgramView
from ortlint.analysis.results import Export
from ortlint.ir.code import Call, Statement, Symbol, TypeId, get_declaring_file, get_usr
from ortlint.ir.unit import Class, Function, GlobalVariable
from ortlint.ir.walk import mentions_local
from ortlint.models.library import CallModel

_STATIC_MEMBER_USR = re.compile(r"@S@(\w+)@\w+$")


class InterfaceObserver(Checker):
    """Observes the analysis of `definition`.

    For a function, `crosses` means that it leaves its caller a borrow, a dangling pointer or an obligation. What an
    object keeps to itself is checked with its class. Through `lent_parameters`, the library reads the
    caller's raw pointer. For a class, `invalidating_methods` dropped a handle, or invalidated a pointer that a later
    method uses: only a caller shows whether that sequence occurs.
    """

    def __init__(self, definition: Function | Class) -> None:
        self._definition = definition
        self._lent_roots: set[Obj] = set()
        self._dropping_methods: dict[Obj, set[Symbol]] = {}
        self._may_call_client = False  # in the current statement
        self.crosses = False
        self.lent_parameters: set[Obj] = set()
        self.invalidating_methods: set[Symbol] = set()

    @override
    def on_statement(self, context: AnalysisContext, statement: Statement, states: Sequence[State]) -> None:
        self._may_call_client = type(statement) is Call and _is_indirect_call(context.view, statement)

    @override
    def on_use(
        self,
        context: AnalysisContext,
        value: AbstractValue,
        callee: str = "",
        by_library: bool = False,
        holder: Address | None = None,
    ) -> None:
        self._record_invalid_uses([value])
        self._record_callback_argument(context, value)
        if by_library:
            self._record_lent_pointer(context, value)

    @override
    def on_read(self, site: CallSite, slot: Slot, ref: Ref, needs: frozenset[str]) -> None:
        if site.context.entry.method:
            self._record_invalid_uses(heap.get_cells(site.context, ref.obj).values())

    @override
    def on_release(
        self, context: AnalysisContext, ref: Ref, release: Invalidation, fault: ReleaseFault | None, by_library: bool
    ) -> None:
        self._record_invalid_uses([ref])

    @override
    def on_call(self, site: CallSite, model: CallModel | None) -> None:
        for argument in site.arguments if site.tracked else ():
            self._record_lent_pointer(site.context, argument.value)
        for argument in site.arguments if self._may_call_client else ():
            self._record_callback_argument(site.context, argument.value)

    @override
    def on_entry_return(self, context: AnalysisContext, routes: Sequence[tuple[Route, Obj]]) -> None:
        parameters = {obj for route, obj in routes if route == "parameter"}
        self.lent_parameters |= parameters & self._lent_roots
        cells = {obj: list(self._iter_visible_cells(context, route, obj)) for route, obj in routes}
        # The caller can invalidate only what it can reach.
        reachable = {obj for root, found in cells.items() for obj in (root, *_iter_owned_objects(context, found))}
        self.crosses = self.crosses or any(
            self._has_crossing(context, route, obj, cells[obj], parameters, reachable) for route, obj in routes
        )

    @override
    def on_last_pointer_drop(
        self, context: AnalysisContext, ref: Ref, obligation: ReleaseObligation, invalidation: Invalidation
    ) -> None:
        self._dropping_methods.setdefault(ref.obj, set()).add(context.entry.method)
        # The state has no leak for a handle that a later call overwrites, since only a caller shows that call.
        is_later_call = 0 < obligation.call_index != context.entry.call_index
        if is_later_call and obligation.step and (ref.obj.first_borrow or heap.is_tracked(context, ref.obj)):
            self.invalidating_methods.add(context.entry.method)

    @override
    def on_paths_end(self, context: AnalysisContext, states: Sequence[State]) -> None:
        for leak in (leak for state in states for leak in state.leaks):
            self.invalidating_methods |= self._dropping_methods.get(leak.obj, {context.entry.method})

    def _iter_visible_cells(self, context: AnalysisContext, route: Route, obj: Obj) -> Iterator[Cell]:
        """Yield the cells that `obj` reaches, except plain pointers in members that only its constructor uses."""
        is_constructed = (
            route == "field" and isinstance(self._definition, Function) and self._definition.kind == "constructor"
        )
        for (holder, path), cell in heap.iter_reachable_cells(context, (obj, ()), _is_any):
            is_member = is_constructed and holder is obj and len(path) == 1
            is_plain = type(cell) is Ref and cell.ownership == "points" and not heap.is_tracked_pointer(context, cell)
            if not (is_member and is_plain and is_constructor_only_member(context.view, obj.type, str(path[0]))):
                yield cell

    def _record_invalid_uses(self, values: Iterable[AbstractValue]) -> None:
        for value in values:
            if type(value) is Ref and value.invalidation:
                self.invalidating_methods.add(value.invalidation.entry_method)

    def _record_callback_argument(self, context: AnalysisContext, value: AbstractValue) -> None:
        """A client's callback may keep a view that it is passed."""
        if (
            self._may_call_client
            and type(value) is Ref
            and value.obj.tracked
            and value.obj.kind
            and value.obj.kind.part
        ):
            self.crosses = True

    def _record_lent_pointer(self, context: AnalysisContext, value: AbstractValue) -> None:
        if type(value) is Ref and not (obj := value.obj).kind:
            while obj.parent:
                holder_type = get_type_at(context.types, (obj.parent[0], obj.parent[1][:-1]))
                is_managed = context.types.find_method(holder_type, "destructor") is not None
                if obj.parent_ownership == "points" and not (is_managed or context.types.is_object(obj.type)):
                    self._lent_roots.add(heap.get_root_object(obj))
                obj = obj.parent[0]

    def _has_crossing(
        self,
        context: AnalysisContext,
        route: Route,
        obj: Obj,
        cells: list[Cell],
        parameters: Container[Obj],
        reachable: Container[Obj],
    ) -> bool:
        kind = self._definition.kind if route == "field" and isinstance(self._definition, Function) else None
        if kind == "destructor":
            return False
        is_constructed = kind == "constructor"
        is_copied = is_constructed and _has_default_copy(context.types, obj.type)
        owned = {obj, *_iter_owned_objects(context, cells)}
        # A copy shares the target of a shared pointer, with all that it holds.
        copied = [it for _, it in heap.iter_reachable_cells(context, (obj, ()), _is_unshared)] if is_copied else []
        for cell in cells:
            if type(cell) is FunctionValue and route != "field":
                return True
            if type(cell) is ReleaseObligation and cell.step and (route != "field" or cell in copied):
                return True
            if route == "parameter" and type(cell) is Ref and cell.loan and "destroy" in cell.loan.need:
                return True  # the order of destruction shows only where the caller's object is destroyed
            if type(cell) is Ref and (root := _find_reachable_root(cell.obj, reachable)) is not context.objects.library:
                # A global outlives the client's objects, except one that is constructed as a global itself.
                is_static = route != "global" and not is_constructed and root in context.objects.globals.values()
                is_external = root in reachable and (cell in copied or (root not in owned and not is_static))
                if cell.invalidation or (is_external and _is_borrow(context, cell, root in parameters)):
                    return True
        return False


def _is_indirect_call(view: ProgramView, call: Call) -> bool:
    """Return True for a call through a function pointer, a virtual method or a wrapper such as `std::function`."""
    return bool(call.target or call.virtual or (call.receiver and is_callable_wrapper(view, call.receiver.type)))


def list_exports(
    view: ProgramView, definition: Function | Class, observer: InterfaceObserver | None
) -> tuple[Export, ...]:
    """`observer` is None if `definition` is not an entry point."""
    if isinstance(definition, Class):
        owner: Class | None = definition
        found = tuple(_iter_class_exports(view, definition, observer))
    else:
        owner, found = (
            view.types.get_definition(definition.owner),
            tuple(_iter_function_exports(view, definition, observer)),
        )
    if owner is None or owner.public:
        return found
    # Only the code of the enclosing class can use a private nested class, unless a base class exposes the method.
    name, enclosing_name = _get_identifier(owner.name), _get_identifier(owner.name.rpartition("::")[0])
    return tuple(replace(it, companion=enclosing_name) if name in (it.owner, it.identifier) else it for it in found)


def _iter_function_exports(
    view: ProgramView, function: Function, observer: InterfaceObserver | None
) -> Iterator[Export]:
    """Yield an export for `function` and for each method that it overrides."""
    if function.kind in ("lambda", "initializer"):
        return
    crosses = bool(observer and observer.crosses) or _has_crossing_signature(view, function, bool(observer))
    passes_pointers, lends_parameter = _passes_pointers(view, function), bool(observer and observer.lent_parameters)
    is_constructor = function.kind == "constructor"
    for export in _iter_call_exports(view, function):
        yield replace(
            export,
            crosses=crosses or (lends_parameter and not is_constructor),
            passes_pointers=passes_pointers,
            is_plain=observer is None,
        )
        if observer and is_constructor:
            # Every client names the class, but few call the overload that takes a raw pointer.
            counts = _get_argument_counts(view, function, function.symbol)
            for index in _find_parameter_indices(function, observer.lent_parameters):
                yield replace(export, crosses=True, call_shape=counts and (*counts, index))
            # A client of a container need not name the class of the element that it constructs.
            for name in sorted(view.get_emplacing_names()) if observer.lent_parameters else ():
                yield Export(name, export.declared_in, export.identifier, crosses=True)


def _find_parameter_indices(function: Function, objects: Iterable[Obj]) -> Sequence[int]:
    """Return the indices of the parameters of the constructor `function` that point to `objects`."""
    names = [it.name for it in function.locals[1 : 1 + function.parameter_count]]
    found = {obj.name.lstrip("*") for obj in objects}
    return sorted(map(names.index, found)) if found.issubset(names) else range(len(names))


def _get_argument_counts(view: ProgramView, function: Function, symbol: Symbol) -> tuple[int, ...]:
    """Return the least and greatest argument count of a call to `function` through the declaration `symbol`."""
    if any(mark in get_usr(symbol) for mark in (".", "<#")):  # variadic, or a template
        return ()
    owners = filter(None, map(view.types.get_definition, view.types.get_class_hierarchy(function.owner)))
    counts = (it.required_arguments for owner in owners for it in owner.methods if it.symbol == symbol)
    return next(counts, 0), function.parameter_count


def _iter_class_exports(view: ProgramView, definition: Class, observer: InterfaceObserver | None) -> Iterator[Export]:
    types, file, name = view.types, definition.loc.file, _get_identifier(definition.name)
    for method in filter(None, map(view.find_function, sorted(observer.invalidating_methods) if observer else ())):
        for export in _iter_call_exports(view, method):
            yield replace(export, crosses=True)
    if not types.has_tracked_object(definition.type):
        return
    if _is_exposing(types, definition.type):
        yield Export(name, file, crosses=True)
    elif types.find_move_only_type(definition.type):
        yield Export(name, file, crosses=True, companion="move")
    for member in definition.members:
        is_storage = types.has_raw_data_pointer(member.type) or _is_resizable(types, member.type)
        if _is_exposing(types, member.type) or (member.public and is_storage):
            yield Export(_get_identifier(member.name), file, name, crosses=True)


def is_static_local(variable: GlobalVariable) -> bool:
    """Only its function can name a static local, so it is part of the interface of that function."""
    return "@F@" in get_usr(variable.symbol)


def make_global_export(types: TypeResolver, variable: GlobalVariable) -> Export:
    name = _get_identifier(variable.variable.name)
    is_exposing = _is_exposing(types, variable.variable.type)
    owner = "".join(_STATIC_MEMBER_USR.findall(get_usr(variable.symbol)))
    return Export(name, get_declaring_file(variable.symbol), owner, crosses=is_exposing, passes_pointers=True)


def _has_crossing_signature(view: ProgramView, function: Function, is_executed: bool) -> bool:
    """Return True if the types alone show a crossing. An accessor of a member shows none when it is executed."""
    types, parameters = view.types, _list_parameter_types(function)
    if _is_exposing(types, function.result_type):
        return True
    inputs = [*parameters, function.owner]
    if not any(map(types.has_tracked_object, inputs)):
        return False
    result = types[function.result_type]
    if types.has_raw_data_pointer(function.result_type) or (
        types.is_pointer(function.result_type) and not result.const and _is_resizable(types, result.arguments[0])
    ):
        return True
    # The analysis of the class skips a plain method that stores a pointer, so only a client shows its effect.
    uses_members = function.kind == "method" and not is_executed and mentions_local(function, 0)
    members = [it.type for it in types.get_fields(function.owner)] if uses_members else []
    has_data_pointer = any(types.has_raw_data_pointer(it) for it in (*parameters, *members))
    return not is_executed and has_data_pointer and view.may_create_pointer(function)


def _passes_pointers(view: ProgramView, function: Function) -> bool:
    """Return True if `function` can hand its caller a pointer, or invalidate one that its caller holds."""
    types = view.types
    if types.has_pointer(function.result_type) or any(
        types.is_pointer(it) and not types[it].const for it in _list_parameter_types(function)
    ):
        return True
    owner = types.get_definition(function.owner)
    if owner is None:
        return False
    results = (body.result_type for it in owner.methods if (body := view.find_function(it.symbol)))
    return any(it.public and types[it.type].kind != "number" for it in owner.members) or any(
        types.is_pointer(it) or types.is_view(it) for it in results
    )


def _iter_call_exports(view: ProgramView, function: Function) -> Iterator[Export]:
    """Yield the identifier that a call to `function` spells, once for each declaration that the call may name."""
    callees = view.program.callees
    names = {function.symbol: function.name} | {
        it: callees[it].name if it in callees else "" for it in function.overrides
    }
    name = function.name.rpartition("::")[2]
    for symbol, qualified_name in names.items():
        owner = _get_identifier(qualified_name.rpartition("::")[0]) if function.owner else ""
        if function.kind in ("constructor", "destructor") or (owner and name.startswith("operator")):
            yield Export(owner, get_declaring_file(symbol))
            # A user of an `auto` variable does not name the class.
            if function.kind == "method" and name != "operator=":
                yield Export("operator", get_declaring_file(symbol), owner)
        elif name.startswith("operator") and not name.isidentifier():
            operands = (view.types[view.types.remove_reference(it)] for it in _list_parameter_types(function))
            yield from (Export(_get_identifier(it.name), get_declaring_file(symbol)) for it in operands if it.symbol)
        else:
            counts = _get_argument_counts(view, function, symbol)
            yield Export(_get_identifier(name), get_declaring_file(symbol), owner, call_shape=counts)


def _get_identifier(qualified_name: str) -> str:
    return qualified_name.partition("<")[0].rpartition("::")[2]


def _list_parameter_types(function: Function) -> list[TypeId]:
    first = 1 if function.owner else 0
    return [variable.type for variable in function.locals[first : first + function.parameter_count]]


def _is_exposing(types: TypeResolver, type_id: TypeId) -> bool:
    """Return True if a `type_id` gives access to a tracked object without naming a member of a project class."""
    kind = types.get_object_kind(types.get_wrapper(type_id) or type_id)
    return bool(kind and kind.tracked) or any(_is_exposing(types, it) for it in types[type_id].arguments)


def _is_resizable(types: TypeResolver, type_id: TypeId) -> bool:
    model = types.get_model(type_id)
    return model is not None and model.layout == "sequence"


def _has_default_copy(types: TypeResolver, type_id: TypeId | None) -> bool:
    copy = types.find_method(type_id, "copy")
    return (copy is None or copy.definition == "default") and not types.find_move_only_type(type_id)


def _iter_owned_objects(context: AnalysisContext, cells: Iterable[Cell]) -> Iterator[Obj]:
    for cell in cells:
        if type(cell) is Ref and (cell.ownership != "points" or heap.get_obligation(context, cell.obj)):
            yield cell.obj


def _find_reachable_root(obj: Obj, reachable: Container[Obj]) -> Obj:
    """Return the outermost of `reachable` that `obj` was materialized from, or else its root.

    The root of a call's result is a temporary, although a member may own that result by now.
    """
    ancestors = [obj]
    while parent := ancestors[-1].parent:
        ancestors.append(parent[0])
    return next((it for it in reversed(ancestors) if it in reachable), ancestors[-1])


def _is_any(_: Ref) -> bool:
    return True


def _is_unshared(ref: Ref) -> bool:
    return ref.ownership != "shares"


def _is_borrow(context: AnalysisContext, ref: Ref, is_into_parameter: bool) -> bool:
    """Return True if `ref` is a tracked pointer, or points to the caller's data and may be lent later."""
    if ref.ownership != "points" or not (ref.history or ref.loan):
        return False
    is_data = not context.types.is_object(get_type_at(context.types, (ref.obj, ref.path)))
    return heap.is_tracked_pointer(context, ref) or (is_into_parameter and is_data)
