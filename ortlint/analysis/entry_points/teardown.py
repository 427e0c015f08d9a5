"""Composes C lifecycles: a function that stores handles in a struct or in globals, then one that tears them down.

A teardown function is recognised by its effect on the states in which the first function returns. It acquires no
handle, and it frees the struct or releases one of the handles.
"""

import copy
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple, override

from ortlint.analysis.domain import heap
from ortlint.analysis.domain.holders import iter_held_objects, iter_holders
from ortlint.analysis.domain.state import State
from ortlint.analysis.domain.values import FIELD_TYPES, Actual, Address, Invalidation, Leak, Obj, Ref, ReleaseObligation
from ortlint.analysis.entry_points.calls import get_parameters, make_unknown_arguments, select_covering_states
from ortlint.analysis.execution.call_site import CallSite, Slot
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.execution.events import Checker
from ortlint.analysis.execution.inlining import reset_step_budget
from ortlint.analysis.execution.interpreter import execute_function
from ortlint.analysis.execution.prologue import Binding
from ortlint.analysis.program.accesses import find_accessing_depth
from ortlint.analysis.program.linker import Import
from ortlint.analysis.program.teardown import (
    find_struct_parameter,
    iter_struct_teardowns,
    iter_struct_updates,
    may_tear_down,
)
from ortlint.ir.code import Symbol, TypeId, get_declaring_file
from ortlint.ir.unit import Function
from ortlint.ownership import Step


class _Subject(NamedTuple):
    """What a lifecycle is about: the struct of `type` at `address`, or the globals if those are None."""

    address: Address | None = None
    type: TypeId | None = None


class _Resource(NamedTuple):
    """An object that the first function acquired. `pointers` lead to it from the subject, or from `root_symbol`."""

    ref: Ref
    pointers: tuple[Address, ...]
    acquisition: Step
    root_symbol: Symbol


def analyze_teardown(
    context: AnalysisContext, function: Function, states: Sequence[State], outputs: Sequence[Obj]
) -> None:
    """Call each possible teardown function on `states`, in which `function` returned `outputs` to its caller."""
    subjects = dict.fromkeys(
        subject for state in states for obj in outputs for subject in _iter_structs(context.bind(state), function, obj)
    )
    for subject in (*subjects, _Subject()):
        resources = {id(state): _find_resources(context.bind(state), subject) for state in states}
        # A path that fails midway has fewer resources, and its caller does not tear it down.
        complete_first = sorted(states, key=_count_dangling_pointers)
        for state, _ in select_covering_states(complete_first, lambda it: resources[id(it)].keys(), set()):  # noqa: B023
            _analyze_lifecycle(context.bind(state), function, subject, resources[id(state)])
            _analyze_updates(context.bind(state), function, subject, resources[id(state)])


def _count_dangling_pointers(state: State) -> int:
    return sum(type(cell) is Ref and cell.invalidation is not None for cell in state.iter_cells())


def _iter_structs(context: AnalysisContext, function: Function, output: Obj) -> Iterator[_Subject]:
    """Yield the struct that `output` is, or points to through one or two pointers."""
    types = context.types
    address: Address = output, ()
    type_id = output.type
    for _ in range(2):
        if types[type_id].kind == "pointer" and type(pointer := heap.peek_value(context, address)) is Ref:
            if pointer.invalidation or pointer.obj.kind:
                return
            address, type_id = (pointer.obj, pointer.path), types.get_element(type_id)
    obj, path = address
    keys = {it[len(path)] for it, _ in heap.get_cells_under(context, address) if len(it) > len(path)}
    if not (names := [key for key in keys if type(key) is str]):
        return
    # The IR has no casts, so the type behind a `void*` or an opaque handle is that of a local pointer.
    pointees = (types.get_element(it.type) for it in function.locals if types.is_pointer(it.type))
    for candidate in (type_id, obj.type, *pointees):
        if types.get_definition(candidate) and all(types.get_field(candidate, name) for name in names):
            if path == (0,) and not (obj.variable or types.get_definition(obj.type)):
                obj.type = candidate
            yield _Subject(address, candidate)
            return


def _find_resources(context: AnalysisContext, subject: _Subject) -> dict[Obj, _Resource]:
    """Return the tracked objects that `subject` holds in this state and that the entry point acquired or stored."""
    roots: dict[Symbol, Address] = (
        {"": subject.address} if subject.address else {key: (it, ()) for key, it in context.objects.globals.items()}
    )
    resources = {}
    for symbol, root in roots.items():
        for ref, pointers in iter_held_objects(context, root):
            obj, obligation = ref.obj, heap.get_obligation(context, ref.obj)
            acquisition = obligation.step if obligation else obj.origin or next(iter(ref.history), None)
            if acquisition and (heap.is_tracked(context, obj) or (obj.first_borrow and obligation)):
                resources[obj] = _Resource(ref, pointers, acquisition, symbol)
    return resources


def _analyze_lifecycle(
    context: AnalysisContext, creator: Function, subject: _Subject, resources: dict[Obj, _Resource]
) -> None:
    owed = {obj for obj in resources if heap.get_obligation(context, obj)}
    released: set[Obj] = set()
    omissions: dict[Obj, Function] = {}
    losses: dict[Obj, Leak] = {}
    for function in _iter_candidates(context, creator, subject, resources):
        path = context.fork()
        observer: Address = Obj(variable=True), ()
        if subject.address:
            heap.write_value(path, observer, Ref(*subject.address))
        for state in _call_function(path, function, _make_arguments(path, function, subject)):
            final = context.bind(state)
            lost = {leak.obj for leak in state.leaks} & resources.keys()
            kept = {obj for obj in owed if heap.get_obligation(final, obj)}
            released |= owed - kept - lost
            pointer = heap.peek_value(final, observer)
            if type(pointer) is Ref and pointer.invalidation:
                omitted = lost
            elif not _has_released_sibling(final, resources, owed - kept - lost, kept | lost):
                continue
            else:
                omitted = lost | (kept if subject.address else _find_overwritten(final, creator, kept))
            omissions = dict.fromkeys(omitted, function) | omissions
            losses = {leak.obj: leak for leak in state.leaks} | losses
    if owed and not (released or omissions):
        context.entry.imports.update(_iter_user_imports(context, subject, [resources[obj] for obj in owed]))
    for obj, resource in resources.items():
        if (
            obj in omissions
            and obj not in released
            and (holder := next(iter_holders(context, resource.pointers), None))
        ):
            step = Step("lose", omissions[obj].loc, holder.name, "teardown", omissions[obj].name)
            frames = context.stack.get_frames(resource.acquisition)
            context.stack.set_frames(step, frames[: _find_storing_depth(context, resource)])
            context.checker.on_teardown_omission(
                context, resource.ref, resource.acquisition, holder, step, losses.get(obj)
            )


class _LeakForwarder(Checker):
    """Passes on only the overwriting of one of `resources` that the callee has used, and so expects to exist.

    Any other hazard is found when the callee is an entry point.
    """

    def __init__(self, checker: Checker, resources: Container[Obj]) -> None:
        self._checker, self._resources = checker, resources
        self._used_objects: set[Obj] = set()

    @override
    def on_read(self, site: CallSite, slot: Slot, ref: Ref, needs: frozenset[str]) -> None:
        self._used_objects.add(ref.obj)

    @override
    def on_last_pointer_drop(
        self, context: AnalysisContext, ref: Ref, obligation: ReleaseObligation, invalidation: Invalidation
    ) -> None:
        if ref.obj in self._resources and ref.obj in self._used_objects and invalidation.step.kind == "replace":
            self._checker.on_last_pointer_drop(context, ref, obligation, invalidation)


def _analyze_updates(
    context: AnalysisContext, creator: Function, subject: _Subject, resources: dict[Obj, _Resource]
) -> None:
    """Report the handles of a struct that `creator` allocated, if another function overwrites them."""
    if not (subject.address and subject.type and subject.address[0].origin) or subject.address[0].variable:
        return
    pointers = (
        pointer for obj, it in resources.items() if heap.get_obligation(context, obj) for pointer in it.pointers
    )
    fields = {key for _, path in pointers for key in path if type(key) is str}
    for function in iter_struct_updates(context.view, creator, subject.type, fields):
        path = copy.replace(context.fork(), checker=_LeakForwarder(context.checker, resources))
        heap.write_value(path, (Obj(variable=True), ()), Ref(*subject.address))
        context.checker.on_paths_end(context, _call_function(path, function, _make_arguments(path, function, subject)))


def _iter_user_imports(context: AnalysisContext, subject: _Subject, resources: Sequence[_Resource]) -> Iterator[Import]:
    """Yield the imports that link the other files in which the teardown function may be."""
    if definition := context.types.get_definition(subject.type):
        names = {definition.symbol: definition.name.rpartition("::")[2]}
    else:
        names = {it.root_symbol: it.pointers[0][0].name for it in resources}
    for symbol, name in names.items():
        if get_declaring_file(symbol) != context.view.unit.file:
            yield Import(symbol, name, required=False, users=True)


def _iter_candidates(
    context: AnalysisContext, creator: Function, subject: _Subject, resources: dict[Obj, _Resource]
) -> Iterator[Function]:
    view, symbols = context.view, {it.root_symbol for it in resources.values()}
    if subject.type:
        yield from (it for it in iter_struct_teardowns(view, subject.type) if it is not creator)
        return
    for function in view.program.list_functions():
        if function.owner or function.kind != "function" or function is creator:
            continue
        has_access = not symbols.isdisjoint(function.references) or (
            not function.parameter_count
            and any(not symbols.isdisjoint(it.references) for it in view.iter_reachable_functions(function))
        )
        if has_access and may_tear_down(view, function):
            yield function


def _make_arguments(context: AnalysisContext, function: Function, subject: _Subject) -> list[Actual]:
    """Return unknown arguments for `function`, except that its struct parameter receives `subject`."""
    arguments, types = make_unknown_arguments(context, function), context.types
    if subject.address and subject.type and (index := find_struct_parameter(types, function, subject.type)) is not None:
        parameter, value = get_parameters(function)[index], Ref(*subject.address)
        declared = types.remove_reference(parameter.type)
        if declared == subject.type:
            arguments[index] = Actual(value, declared, "lvalue", parameter.loc)
            return arguments
        pointee = types.get_element(declared)
        if types.is_pointer(pointee):
            heap.write_value(context, (variable := Obj(pointee, variable=True), ()), value)
            value = Ref(variable, ())
        argument = arguments[index].value
        assert type(argument) is Ref
        heap.write_value(context, (argument.obj, ()), value)
    return arguments


def _call_function(context: AnalysisContext, function: Function, arguments: Sequence[Actual]) -> list[State]:
    """Call `function` as a later top-level call. Its own leaks are reported when it is analysed as an entry point."""
    context.entry.call_index += 1
    context.statement.loc, context.state.leaks = function.loc, ()
    reset_step_budget(context, function)
    states = execute_function(context, function, [Binding(context.state, None, arguments)], lambda context: None)
    context.flow.exits.clear()
    return states


def _has_released_sibling(
    context: AnalysisContext, resources: dict[Obj, _Resource], released: set[Obj], remaining: set[Obj]
) -> bool:
    """Return True if the function that stored one of the `released` objects also led to all the `remaining` ones.

    Otherwise the call may be the counterpart of an inner function only, as `unload` is of `load`.
    """
    for resource in map(resources.__getitem__, released):
        frames = context.stack.get_frames(resource.acquisition)[: _find_storing_depth(context, resource)]
        stacks = (context.stack.get_frames(resources[obj].acquisition) for obj in remaining)
        if all(stack[: len(frames)] == frames for stack in stacks):
            return bool(remaining)
    return False


def _find_storing_depth(context: AnalysisContext, resource: _Resource) -> int:
    """Return the depth of the innermost frame of the acquisition that names the field or global holding `resource`."""
    keys = (key for _, path in resource.pointers for key in path if isinstance(key, FIELD_TYPES))
    name = resource.root_symbol or next(keys, "")
    frames = context.stack.get_frames(resource.acquisition)
    return find_accessing_depth((it.function for it in frames), str(name))


def _find_overwritten(context: AnalysisContext, creator: Function, kept: set[Obj]) -> set[Obj]:
    """Return the objects in `kept` that a second call of `creator` loses. The others have process lifetime."""
    path = copy.replace(context.fork(), checker=Checker())
    states = _call_function(path, creator, make_unknown_arguments(path, creator))
    return {obj for obj in kept if any(not heap.get_obligation(path.bind(state), obj) for state in states)}
