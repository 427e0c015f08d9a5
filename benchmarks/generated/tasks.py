"""Threads and futures that run beside the function that starts them.

The oracle runs each task as late as possible, when it is joined. The model also runs it where it starts, and rejects
a program in which the two schedules read different objects: that is a data race.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .kinds import Var
from .machine import BugDetected, Cell, InvalidProgram, Machine, ModelObject
from .steps import Block, CallStatement, Jump, Node, Step
from .writer import Writer, format_block


class TaskKind(NamedTuple):
    """A type whose destructor and assignment wait for its task, and the source templates of its operations."""

    type: str
    start: str
    join: str


TASK_KINDS = (
    TaskKind("std::jthread", "std::jthread(", "if ({0}.joinable()) {0}.join();"),
    TaskKind("std::future<void>", "std::async(std::launch::async, ", "if ({0}.valid()) {0}.get();"),
)

LATE_THREAD = """
class LateThread {
 public:
  LateThread() = default;
  explicit LateThread(std::function<void()> task) : task_(std::move(task)) {}
  ~LateThread() { join(); }
  void operator=(LateThread&& other) { join(); task_.swap(other.task_); }
  bool joinable() const { return bool(task_); }
  bool valid() const { return joinable(); }
  void join() { if (task_) std::exchange(task_, nullptr)(); }
  void get() { join(); }

 private:
  std::function<void()> task_;
};
"""


def delay_tasks(source: str) -> str:
    """Return `source` with a `LateThread` for each task, which makes the oracle's schedule deterministic."""
    for kind in TASK_KINDS:
        source = source.replace(kind.start, "LateThread(").replace(kind.type, "LateThread")
    return source


@dataclass(eq=False)
class TaskScope(Step):
    """A block that begins with the declaration of an empty thread or future, and so ends by joining it."""

    name: str
    kind: TaskKind
    body: Block

    def get_children(self) -> Sequence[Node]:
        return [self.body]

    def execute(self, machine: Machine) -> None:
        try:
            self.body.execute(machine)
        except Jump as jump:
            try:
                self.join_task(machine)
            except BugDetected:
                if jump.label not in ("return", "break", "continue"):
                    raise InvalidProgram from None  # A join that an exception skips is out of scope.
                raise
            raise
        self.join_task(machine)

    def join_task(self, machine: Machine) -> None:
        if finish_task := machine.tasks.pop(self, None):
            finish_task()

    def emit(self, writer: Writer) -> list[str]:
        return format_block("", [f"{self.kind.type} {self.name};", *self.body.emit_steps(writer)])


@dataclass(eq=False)
class StartTask(Step):
    """Starts a task that captures by reference. Its `statement` only reads."""

    scope: TaskScope
    statement: CallStatement

    def get_children(self) -> Sequence[Node]:
        return [self.statement]

    def _list_read_objects(self, machine: Machine) -> list[ModelObject]:
        machine.read_log = []
        self.statement.execute(machine)
        return machine.read_log.copy()

    def execute(self, machine: Machine) -> None:
        cells = {var: machine.cells[var] for var in self.find_free_variables()}
        try:
            read_objects = self._list_read_objects(machine)
        except BugDetected:
            raise InvalidProgram from None
        self.scope.join_task(machine)
        machine.tasks[self.scope] = lambda: self._finish_task(machine, cells, read_objects)

    def _finish_task(self, machine: Machine, cells: dict[Var, Cell], read_objects: list[ModelObject]) -> None:
        if any(machine.cells[var] is not cell for var, cell in cells.items()):
            raise InvalidProgram  # A later iteration reuses the address.
        if not all(cell.alive for cell in cells.values()):
            raise BugDetected("dead capture")
        try:
            is_race = self._list_read_objects(machine) != read_objects
        except BugDetected as bug:
            if bug.category == "use after move" or machine.read_log != read_objects[: len(machine.read_log)]:
                raise InvalidProgram from None
            raise BugDetected("dead capture") from None
        if is_race:
            raise InvalidProgram

    def emit(self, writer: Writer) -> list[str]:
        return format_block(f"{self.scope.name} = {self.scope.kind.start}[&]", self.statement.emit(writer), ");")


@dataclass(eq=False)
class JoinTask(Step):
    scope: TaskScope

    def execute(self, machine: Machine) -> None:
        self.scope.join_task(machine)

    def emit(self, writer: Writer) -> list[str]:
        return [self.scope.kind.join.format(self.scope.name)]
