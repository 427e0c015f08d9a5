"""Keeps the members that a callee cannot access out of the havoc for a call that is past a bound."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from ortlint.analysis.domain import heap
from ortlint.analysis.domain.values import Address, Cell, Obj, Ref
from ortlint.analysis.execution.call_site import CallSite
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.program.accesses import find_unaccessed_members
from ortlint.ir.unit import Function

type _Members = dict[Address, dict[Address, Cell]]
"""The cells under the address of each member."""


@contextmanager
def hide_unaccessed_members(site: CallSite, function: Function) -> Iterator[None]:
    """Remove from the inputs of `site` the members that `function` can neither access nor invalidate, and then restore
    them.
    """
    context, members = site.context, _find_members(site, function)
    for cells in members.values():
        for address in cells:
            heap.erase_cells(context, address, fresh=False)
    roots: list[Address] = [(obj, ()) for obj in context.objects.globals.values()]
    roots += [heap.get_extent(it.value) for it, _ in site.get_inputs() if type(it.value) is Ref]
    # A member that shares an object with what the callee sees is visible too, and so is what it leads to.
    while members and (shared := _select_shared_members(site, members, roots)):
        _restore_cells(context, map(members.pop, shared))
    yield
    _restore_cells(context, members.values())


def _restore_cells(context: AnalysisContext, members: Iterable[dict[Address, Cell]]) -> None:
    for cells in members:
        for address, cell in cells.items():
            heap.write_value(context, address, cell)


def _find_members(site: CallSite, function: Function) -> _Members:
    context, types, members = site.context, site.context.types, dict[Address, dict[Address, Cell]]()
    inputs = [it for it, _ in site.get_inputs()]
    targets = [it.value.obj for it in inputs if type(it.value) is Ref]
    for index, argument in enumerate(inputs, bool(function.owner and not site.receiver)):
        value = argument.value
        type_id = types.get_element(argument.type) if argument.mode == "value" else argument.type
        if type(value) is not Ref or value.invalidation or argument.mode == "rvalue" or targets.count(value.obj) > 1:
            continue
        if not types.get_definition(type_id) or types.get_model(type_id):
            continue
        # Whatever stores the address of a heap object may become the owner of all its members.
        if heap.get_obligation(context, value.obj) and context.view.get_footprint(function).rebound - {index}:
            continue
        depth, cells = len(value.path), dict[str, dict[Address, Cell]]()
        for path, cell in heap.get_cells_under(context, (value.obj, value.path)):
            if type(cell) is Ref and len(path) > depth and type(name := path[depth]) is str:
                cells.setdefault(name, {})[value.obj, path] = cell
        for name in find_unaccessed_members(context.view, function, type_id, cells.keys()):
            members[value.obj, (*value.path, name)] = cells[name]
    return members


def _select_shared_members(site: CallSite, members: _Members, roots: list[Address]) -> list[Address]:
    """Return those of `members` that `roots` point into, or that lead to an object that `roots` lead to."""
    context = site.context
    pointers = list(_iter_pointers(context, roots))
    visible = {obj for obj, _ in roots} | {it.obj for it in pointers}
    visible = {obj for obj in visible if heap.get_root_object(obj) is not context.objects.library}

    def list_targets(cells: Iterable[Cell]) -> list[Obj]:
        direct = [it.obj for it in cells if type(it) is Ref]
        return direct + [it.obj for it in _iter_pointers(context, ((obj, ()) for obj in direct))]

    return [
        (obj, path)
        for (obj, path), cells in members.items()
        if not visible.isdisjoint(list_targets(cells.values()))
        or any(it.obj is obj and it.path[: len(path)] == path for it in pointers)
    ]


def _iter_pointers(context: AnalysisContext, roots: Iterable[Address]) -> Iterator[Ref]:
    for root in roots:
        yield from (it for _, it in heap.iter_reachable_cells(context, root, lambda ref: True) if type(it) is Ref)
