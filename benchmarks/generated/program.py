"""A complete program: its source text and the bug that the model predicts."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from .kinds import INPUTS, ROUNDS
from .machine import BugDetected, InvalidProgram, Machine
from .steps import Block, Node, Step
from .structures import RETURN, Closure, Instance, Invoke, execute_until
from .writer import DefinitionFile, Dialect, Files, Writer, format_block

COPY = "copy"
LEAK = "leak"

# A class is buggy if any call order triggers a bug, so a clean program must also be clean in these orders.
_OTHER_CALL_ORDERS = ((), (0,), (1,), (0, 0, 1, 1, 0), (1, 1, 0, 0, 1))

Snapshot = list[tuple[Block, list[Step]]]


@dataclass
class Program:
    dialect: Dialect
    body: Block

    def list_blocks(self) -> list[Block]:
        return [node for node in self.body.walk() if isinstance(node, Block)]

    def take_snapshot(self) -> Snapshot:
        return [(block, list(block.steps)) for block in self.list_blocks()]

    @staticmethod
    def restore_snapshot(snapshot: Snapshot) -> None:
        for block, steps in snapshot:
            block.steps = list(steps)

    def predict_bug(self) -> str | None:
        """Return the bug category that the model predicts, or None.

        Raise `InvalidProgram` if execution cannot classify the program.
        """
        nodes = list(self.body.walk())
        declared = {var for node in nodes for var in node.get_declared_variables()}
        mentioned = {var for node in nodes for var in node.get_referenced_variables()}
        if not mentioned <= declared | INPUTS.keys():
            raise InvalidProgram
        if uncopyable := [var for node in nodes for var in node.get_copied_variables() if not var.is_copyable]:
            if all(var.kind.ort and not var.holder.is_unique for var in uncopyable):
                return COPY
            raise InvalidProgram
        used_inputs = [var for var in INPUTS if var in mentioned]
        inputs = [
            dict(zip(used_inputs, values, strict=True)) for values in product(*(INPUTS[var] for var in used_inputs))
        ]
        machines = [Machine(each, None) for each in inputs]
        if bugs := list(self._iter_bugs(machines)):
            return min(bugs, key=lambda category: category == LEAK)
        if any(isinstance(node, Instance) for node in nodes):
            reordered = [Machine(each, order) for each in inputs for order in _OTHER_CALL_ORDERS]
            if any(self._iter_bugs(reordered)) or any(machine.has_unobserved_bug for machine in reordered):
                raise InvalidProgram
        executed = set().union(*(machine.executed for machine in machines))
        if any(machine.has_unobserved_bug for machine in machines) or not all(
            _is_covered(node, executed) for node in nodes
        ):
            raise InvalidProgram
        return None

    def _iter_bugs(self, machines: list[Machine]) -> Iterator[str]:
        for machine in machines:
            try:
                execute_until(RETURN, self.body, machine)
                machine.check_leaks()
            except BugDetected as bug:
                yield bug.category

    def count_modes(self) -> int:
        """Return the number of `mode` values, from 0, that cover all combinations of the program's inputs."""
        return 12 if ROUNDS in self.body.find_free_variables() else 4

    def prune_empty_structures(self) -> None:
        """Remove the structures that contain no steps."""
        for block in reversed(self.list_blocks()):
            block.steps = [step for step in block.steps if not _is_empty_structure(step)]

    def render_files(self) -> Files:
        writer = Writer(self.dialect)
        parameters = ", ".join(f"int {var.name}" for var in INPUTS)
        writer.add_definition(
            DefinitionFile.MAIN, format_block(f"static void process({parameters})", self.body.emit_steps(writer))
        )
        main = [
            *(["g_ort = OrtGetApiBase()->GetApi(ORT_API_VERSION);"] if self.dialect.in_c else []),
            "int mode = argc > 1 ? atoi(argv[1]) : 0;",
            "process(mode & 1, mode & 2, mode / 4);",
            "return 0;",
        ]
        writer.add_definition(DefinitionFile.MAIN, format_block("int main(int argc, char** argv)", main))
        return writer.render_files()


def _is_covered(node: Node, executed: set[object]) -> bool:
    return not isinstance(node, Block) or all(step in executed for step in node.steps)


def _is_empty_structure(step: Step) -> bool:
    if isinstance(step, Invoke | Closure):
        closure = step.closure if isinstance(step, Invoke) else step
        return not closure.captured and _is_empty_structure(closure.body)
    if isinstance(step, Block):
        return all(map(_is_empty_structure, step.steps))
    children = step.get_children()
    return bool(children) and all(isinstance(child, Block) and _is_empty_structure(child) for child in children)
