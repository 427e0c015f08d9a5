"""Reduces a list of states to a subset that has every borrow, invalidation and obligation of the whole list.

A fact is the content of one cell. Independent branches give exponentially many states but linearly many facts, so the
subset grows with the code, and loses only combinations of facts. Each kept state is one that a path reached: a join of
different pointers would combine facts that exclude each other, and report false positives.
"""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from ortlint.analysis.domain.state import CellSnapshot, State, list_differing_objects
from ortlint.analysis.domain.values import OBLIGATION, Cell, FunctionValue, Moved, Path, Ref, ReleaseObligation

type Facts = set[Hashable]


class Selection(NamedTuple):
    """Indices of states. `lost` are those with a fact that no state in `kept` has."""

    kept: list[int]
    lost: list[int]


def select_states(states: Sequence[State], min_count: int, max_count: int) -> Selection:
    """Keep enough `states` to cover their pointer facts, but at least `min_count` and at most `max_count`."""
    (pointer_facts, invalid_counts), branch_facts = _list_pointer_facts(states), _list_branch_facts(states)
    missing_pointers, missing_branches = set().union(*pointer_facts), set().union(*branch_facts)
    kept: list[int] = []
    remaining = list(reversed(range(len(states))))

    def rank_state(index: int) -> tuple[int, ...]:
        if missing_pointers:
            gain = len(pointer_facts[index] & missing_pointers)
            return gain and invalid_counts[index], gain, len(branch_facts[index] & missing_branches)
        distance = min((len(pointer_facts[index] ^ pointer_facts[other]) for other in kept), default=0)
        return len(branch_facts[index] & missing_branches), distance

    while remaining and len(kept) < (max_count if missing_pointers else min_count):
        kept.append(best := max(remaining, key=rank_state))
        remaining.remove(best)
        missing_pointers -= pointer_facts[best]
        missing_branches -= branch_facts[best]
        if len(kept) >= min_count:
            remaining = [index for index in remaining if not missing_pointers.isdisjoint(pointer_facts[index])]
    return Selection(sorted(kept), remaining if missing_pointers else [])


def has_same_pointer_facts(states: Sequence[State], snapshots: Sequence[CellSnapshot]) -> bool:
    """Return True if each of `states` has the pointer facts of one of `snapshots`."""
    facts, _ = _list_pointer_facts([*(State(it.cells) for it in snapshots), *(State(it.cells) for it in states)])
    return all(it in facts[: len(snapshots)] for it in facts[len(snapshots) :])


def is_invalid(cell: Cell) -> bool:
    return type(cell) is Moved or (type(cell) is Ref and cell.invalidation is not None)


def is_borrow_or_obligation(cell: Cell) -> bool:
    if type(cell) is Ref:
        return cell.ownership == "points" or cell.invalidation is not None
    return type(cell) is Moved or type(cell) is ReleaseObligation


def _list_pointer_facts(states: Sequence[State]) -> tuple[list[Facts], list[int]]:
    """Return each state's facts that can lead to a hazard, and its count of invalid pointers and leaks.

    Both cover only the objects in which `states` differ.
    """
    facts: list[Facts] = [{(leak.obj, leak.holder.name) for leak in state.leaks} for state in states]
    invalid_counts = [len(state.leaks) for state in states]
    for obj in list_differing_objects([state.cells for state in states]):
        # Most states share the cells of an object with others.
        variants = {id(cells): cells for state in states for cells in [state.get_written_cells(obj)]}
        contents = {
            key: {path: content for path, cell in cells.items() if (content := _summarize_cell(cell)) is not None}
            for key, cells in variants.items()
        }
        if not (paths := set[Path]().union(*contents.values())):
            continue
        # An empty cell is a fact too: it keeps nothing alive. A block that a path never allocated has no cells.
        summaries = {
            key: (
                {(obj, path, content.get(path)) for path in (paths if obj.variable or obj.parent else content)},
                sum(map(is_invalid, variants[key].values())),
                bool(content) and OBLIGATION in variants[key],
            )
            for key, content in contents.items()
        }
        for index, state in enumerate(states):
            object_facts, invalid_count, has_obligation = summaries[id(state.get_written_cells(obj))]
            facts[index] |= object_facts
            invalid_counts[index] += invalid_count
            if has_obligation:
                facts[index].add((state.suppress_leaks, obj, OBLIGATION))
    masks = {state.configurations for state in states}
    bits = range(max(map(int.bit_length, masks)) if len(masks) > 1 else 0)
    retained = {obj for state in states for obj in state.retained if obj.first_borrow or obj.origin}
    for state, state_facts in zip(states, facts, strict=True):
        state_facts.update([bit for bit in bits if state.configurations >> bit & 1])
        state_facts.update([(obj, obj in state.retained) for obj in retained])
    return facts, invalid_counts


def _summarize_cell(cell: Cell) -> Hashable:
    """Return `cell` without its trace, or None if it cannot lead to a hazard."""
    if type(cell) is Ref:
        target = cell.obj
        is_pointer = cell.ownership == "points" and (cell.history or target.origin)
        if cell.invalidation or cell.loan or is_pointer or target.tracked or target.first_borrow or target.origin:
            return target, cell.ownership, cell.invalidation and cell.invalidation.step.loc
        return None
    if type(cell) is Moved or type(cell) is ReleaseObligation:
        return type(cell) is Moved, cell.step and cell.step.loc
    return cell if type(cell) is FunctionValue else None


def _list_branch_facts(states: Sequence[State]) -> list[Facts]:
    """Return the conditions and constants of each state, which decide the branches that it can still take."""
    facts: list[Facts] = [set(state.path_condition.items()) for state in states]
    for obj in list_differing_objects([state.scalars for state in states]):
        constants: dict[int, list[Hashable]] = {}
        for state, state_facts in zip(states, facts, strict=True) if obj.name else ():
            if scalars := state.scalars.get(obj):
                if id(scalars) not in constants:
                    constants[id(scalars)] = [(obj, path, it) for path, it in scalars.items() if type(it) is int]
                state_facts.update(constants[id(scalars)])
    return facts
