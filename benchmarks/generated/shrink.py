"""Shrinks programs while the oracle and ortlint still disagree on them in the same way."""

from collections.abc import Callable, Iterator, Sequence

from .compare import Comparison, make_oracle_input
from .kinds import Var
from .machine import InvalidProgram
from .oracle import OracleInput
from .program import Program, Snapshot
from .steps import Block, JumpStatement, Node, Step
from .structures import HelperCall, If, Loop, TryBlock

_CANDIDATES_PER_ROUND = 8


def shrink_programs(
    cases: Sequence[tuple[Program, Comparison]], compare: Callable[[Sequence[OracleInput]], list[Comparison]]
) -> list[Comparison]:
    """Shrink `cases`. Oracle startup is slow, so each round tests several reductions of every program in one batch."""
    best = [comparison for _, comparison in cases]
    rejected: list[set[Step]] = [set() for _ in cases]
    while True:
        candidates = [
            (index, *candidate)
            for index, (program, _) in enumerate(cases)
            for candidate in _build_candidates(program, rejected[index])
        ]
        if not candidates:
            return best
        comparisons = compare([oracle_input for *_, oracle_input in candidates])
        stopped: set[int] = set()
        for (index, step, snapshot, _), comparison in zip(candidates, comparisons, strict=True):
            if _get_disagreement_key(comparison) == _get_disagreement_key(best[index]):
                Program.restore_snapshot(snapshot)
                best[index] = comparison
            elif index not in stopped:
                stopped.add(index)
                rejected[index].add(step)


def _get_disagreement_key(comparison: Comparison) -> object:
    return comparison.oracle_result, {finding.rule for finding in comparison.findings}


def _build_candidates(program: Program, rejected: set[Step]) -> list[tuple[Step, Snapshot, OracleInput]]:
    """Return successive reductions of `program`. The model only rejects those that change the predicted bug."""
    start, bug = program.take_snapshot(), program.predict_bug()
    chain: list[tuple[Step, Snapshot, OracleInput]] = []
    while len(chain) < _CANDIDATES_PER_ROUND and (step := _apply_next_reduction(program, bug, rejected)):
        chain.append((step, program.take_snapshot(), make_oracle_input(program)))
    program.restore_snapshot(start)
    return chain


def _apply_next_reduction(program: Program, bug: str | None, rejected: set[Step]) -> Step | None:
    before = program.take_snapshot()
    for block, steps in before:
        for step in reversed(steps):
            if step in rejected:
                continue
            for _ in _iter_reductions(program, block, step):
                program.prune_empty_structures()
                try:
                    if program.predict_bug() == bug:
                        return step
                except InvalidProgram:
                    pass
                program.restore_snapshot(before)
    return None


def _iter_reductions(program: Program, block: Block, step: Step) -> Iterator[None]:
    """Apply each reduction in turn: remove `step` and its dependents, then replace `step` with its body."""
    index = block.steps.index(step)
    block.steps.remove(step)
    removed_variables = set(step.get_declared_variables())
    for other in list(program.body.walk()):
        if isinstance(other, Step) and removed_variables.intersection(_iter_direct_variables(other)):
            removed_variables.update(other.get_declared_variables())
            for each in program.list_blocks():
                each.steps = [kept for kept in each.steps if kept is not other]
    yield
    has_jump = any(isinstance(node, JumpStatement) for node in step.walk())
    is_wrapper = isinstance(step, Loop | TryBlock) or (isinstance(step, HelperCall) and not step.parameter)
    if isinstance(step, If | Block) or (is_wrapper and not has_jump):
        contents = step if isinstance(step, Block) else step.get_children()[0]
        assert isinstance(contents, Block)
        block.steps[index : index + 1] = contents.steps
        yield


def _iter_direct_variables(node: Node) -> Iterator[Var]:
    """Yield the variables that `node` references, excluding those in nested blocks."""
    yield from node.get_referenced_variables()
    for child in () if isinstance(node, Block) else node.get_children():
        yield from _iter_direct_variables(child)
