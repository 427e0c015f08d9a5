"""Selects the states of an object on which each of its methods is called."""

from collections.abc import Iterator, Sequence
from itertools import batched
from typing import NamedTuple

from ortlint.analysis import limits
from ortlint.analysis.domain import heap
from ortlint.analysis.domain.state import State
from ortlint.analysis.domain.values import Address, Obj, Ref, ReleaseObligation
from ortlint.analysis.entry_points.calls import select_covering_states
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.ir.unit import Function


class _Link(NamedTuple):
    """The member or global `source` reaches a tracked object or a borrow, whose target `members` also reach."""

    source: str
    members: frozenset[str]
    role: str
    is_dangling: bool


class CallSchedule:
    """Every method is called on a few primary states. Each other state that links the members in a new way is given
    to the methods that access those members, so the cost grows with the links and not with the call sequences.
    """

    def __init__(self, context: AnalysisContext, this: Obj) -> None:
        self._context, self._this = context, this
        self._covered: set[_Link] = set()
        self._linked_states: list[tuple[State, set[str]]] = []
        self._signatures: dict[int, tuple[State, frozenset[object]]] = {}
        self._configurations: dict[frozenset[object], int] = {}
        self.primary_states: Sequence[State] = ()

    def get_signature(self, state: State) -> frozenset[object]:
        """Return the parts of `state` that affect later calls. Of states with equal signatures, one is enough."""
        if id(state) not in self._signatures:
            self._signatures[id(state)] = state, frozenset((*self._collect_links(state), *_iter_origins(state)))
        return self._signatures[id(state)][1]

    def add_state(self, state: State) -> bool:
        """Record `state`. Return True if its signature is new in one of its configurations."""
        signature = self.get_signature(state)
        known = self._configurations.get(signature, 0)
        self._configurations[signature] = known | state.configurations
        return bool(state.configurations & self._context.entry.configurations & ~known)

    def _add_configurations(self, selected: Sequence[State], states: Sequence[State]) -> list[State]:
        """Return `selected`, and those of `states` that are possible in a further configuration."""
        result, covered = list(selected), ~self._context.entry.configurations
        for index, state in enumerate((*selected, *states)):
            if index >= len(selected) and state.configurations & ~covered:
                result.append(state)
            covered |= state.configurations
        return result

    def select_final_states(self, states: Sequence[State]) -> list[State]:
        """Return the states to destroy: the first ones, and enough others to have each borrow and obligation."""
        covering = (state for state, _ in select_covering_states(states, self.get_signature, set()))
        selected = {id(it): it for it in (*states[: limits.MAX_DESTROYED_STATE_COUNT], *covering)}
        return self._add_configurations(list(selected.values()), states)

    def _get_links(self, state: State) -> set[_Link]:
        return {it for it in self.get_signature(state) if type(it) is _Link}

    def set_frontier(self, states: Sequence[State], primary_count: int) -> None:
        self.primary_states = self._add_configurations(states[:primary_count], states)
        self._linked_states = [
            (state, {name for link in links for name in (link.source, *link.members)})
            for group in (self.primary_states, states[primary_count:])
            for state, links in select_covering_states(group, self._get_links, self._covered)
        ]

    def iter_batches(self, method: Function, includes_primary_states: bool) -> Iterator[list[State]]:
        primary_states = self.primary_states if includes_primary_states else ()
        yield list(primary_states)
        others = (
            state
            for state, names in self._linked_states
            if all(state is not it for it in primary_states) and self._has_access(method, names)
        )
        yield from map(list, batched(others, limits.MAX_CONSTRUCTED_STATE_COUNT, strict=False))

    def _has_access(self, method: Function, names: set[str]) -> bool:
        view = self._context.view
        return any(not names.isdisjoint(view.get_accessed_names(it)) for it in view.iter_reachable_functions(method))

    def _collect_links(self, state: State) -> set[_Link]:
        context, this = self._context.bind(state), self._this
        names = (path[0] for path in heap.get_cells(context, this) if path)
        roots: dict[str, Address] = {name: (this, (name,)) for name in names if type(name) is str}
        roots |= {symbol: (obj, ()) for symbol, obj in context.objects.globals.items()}
        cells = [
            (name, cell)
            for name, root in roots.items()
            for _, cell in heap.iter_reachable_cells(context, root, lambda ref: not ref.loan)
        ]
        members_by_target: dict[Obj, set[str]] = {}
        for name, cell in cells:
            if type(cell) is Ref and not cell.loan:
                members_by_target.setdefault(cell.obj, set()).add(name)
        links = set()
        for name, cell in cells:
            if type(cell) is ReleaseObligation and cell.step:
                links.add(_Link(name, frozenset(), "obligation", False))
            elif type(cell) is Ref and (
                (cell.ownership == "points" and cell.history) or (cell.obj.kind and cell.obj.origin)
            ):
                members = map(str, cell.path[:1]) if cell.obj is this else members_by_target.get(cell.obj, ())
                links.add(_Link(name, frozenset(members), cell.loan.role if cell.loan else "", bool(cell.invalidation)))
        return links


def _iter_origins(state: State) -> Iterator[object]:
    """Yield the origin of each borrow, with its invalidation, and of each library object and obligation."""
    for cell in state.iter_cells():
        if type(cell) is Ref and cell.ownership == "points" and cell.history:
            yield cell.history[0].loc, cell.invalidation and cell.invalidation.step.loc
        elif type(cell) is Ref and cell.obj.kind and cell.obj.origin:
            yield cell.obj.origin.loc
        elif type(cell) is ReleaseObligation and cell.step:
            yield cell.step.loc
