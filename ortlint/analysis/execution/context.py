"""The context that transfer functions receive: one path, and the parts that all paths of an entry point share."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

import msgspec
from msgspec import Struct

from ortlint.analysis import limits
from ortlint.analysis.debug_log import Record
from ortlint.analysis.domain import heap
from ortlint.analysis.domain.memory import CurrentStatement, ObjectTable
from ortlint.analysis.domain.state import State
from ortlint.analysis.domain.values import AbstractValue, Actual, Address, Arm, Frame, MemberOperation, Obj, Ref
from ortlint.analysis.program.imports import iter_missing_definitions
from ortlint.analysis.program.linker import Import
from ortlint.analysis.program.types import TypeResolver
from ortlint.analysis.program.view import ProgramView
from ortlint.ir import code
from ortlint.ir.code import Symbol
from ortlint.ir.location import Loc
from ortlint.ir.unit import Function
from ortlint.models.library import CallModel
from ortlint.ownership import Step, StepKind

if TYPE_CHECKING:
    from ortlint.analysis.execution.call_site import CallSite
    from ortlint.analysis.execution.events import Checker


class PathTerminated(Exception):
    """The current path throws, with the state `thrown`, or the process exits."""

    def __init__(self, thrown: State | None = None) -> None:
        self.thrown = thrown


class Exit(NamedTuple):
    """A pending jump out of a statement. `kind` is a `Jump.kind`, or "goto" and a label."""

    kind: str
    state: State
    loc: Loc


@dataclass(slots=True)
class EntryPoint:
    """The function or class under analysis. A class is analysed as a sequence of top-level calls."""

    name: str
    configurations: int = -1  # those that are being analysed
    deferred_configurations: list[int] = field(default_factory=list)  # for each, the analysis must be repeated
    whole_program: bool = False  # it is `main`
    result: Obj = field(default_factory=Obj)
    call_index: int = 0  # of the current top-level call
    method: Symbol = ""  # the callee of that call
    internal_callees: set[Symbol] = field(default_factory=set)  # functions called from a non-constructor
    first_call_indices: dict[str, int] = field(default_factory=dict)  # by function name
    member_order_only: bool = False  # its outputs are being destroyed, only to check the order of their members
    keeps_buffers: bool = False  # a method of the class may leave a borrow of a buffer in a member
    has_assumed_override: bool = False  # a virtual call on an object of unknown class returned a tracked object
    constrained_objects: set[Obj] = field(default_factory=set)  # with an element type, or a device other than the host
    imports: set[Import] = field(default_factory=set)
    owner_imports: set[Import] = field(default_factory=set)  # needed only if a borrow turns out to have no known owner
    skipped_callees: set[Symbol] = field(default_factory=set)  # whose imports are in `imports`


@dataclass(slots=True)
class CallStack:
    frames: tuple[Frame, ...] = ()
    member_operations: tuple[MemberOperation, ...] = ()
    in_unmodelled_call: bool = False  # a library call that has no model is being applied
    # By `id`: equal steps of different calls must stay equal, so that their paths merge.
    _step_frames: dict[int, tuple[Step, tuple[Frame, ...]]] = field(default_factory=dict)

    def set_frames(self, step: Step, frames: tuple[Frame, ...]) -> None:
        self._step_frames[id(step)] = step, frames

    def get_frames(self, step: Step) -> tuple[Frame, ...]:
        """Return the call stack that executed `step`, outermost first; empty if unknown."""
        return self._step_frames.get(id(step), (step, ()))[1]

    def sort_steps(self, steps: Iterable[Step]) -> list[Step]:
        """Return those of `steps` that were executed, in execution order."""
        by_id = {id(step): step for step in steps}
        return [by_id[key] for key in filter(by_id.__contains__, self._step_frames)]

    @contextmanager
    def enter_member_operation(self, member: MemberOperation) -> Iterator[None]:
        outer = self.member_operations
        self.member_operations = (*outer, member)
        try:
            yield
        finally:
            self.member_operations = outer


type ImplicitCall = tuple[Symbol, Address | None, Address | None]
"""The callee, the object and the result address of a call that a model makes."""


class CallOutcomes(Struct):
    """A model's effects act on one path, so a statement is applied again for each further final state of a callee."""

    state: State
    replayed: tuple[ImplicitCall, State] | None = None
    alternatives: list[tuple[ImplicitCall, State]] = msgspec.field(default_factory=list)


@dataclass(slots=True)
class ControlFlow:
    exits: list[Exit] = field(default_factory=list)
    unwinding_jump: Loc | None = None  # the jump that is unwinding scopes
    uncaught_exception_count: int = 0  # for which destructors are running
    try_depth: int = 0
    loop_depth: int = 0
    observes_reads: bool = False  # in a task that borrows what it reads, so that no read may be skipped
    arm: Arm | None = None  # the innermost
    arms_with_moves: set[Arm | None] = field(default_factory=set)
    branches: list[tuple[Arm, bool]] = field(default_factory=list)  # in loops: whether a path took each
    outcomes: CallOutcomes | None = None  # of the statement that is being applied to one path


@dataclass(slots=True)
class StepBudget:
    step_count: int = 0
    total_step_count: int = 0  # of earlier top-level calls
    inline_budget: int = limits.FULL_INLINE_BUDGET
    extended_budget: int = 0  # for the callees that exchange pointers with their caller
    extending_calls: set[tuple[Loc, Symbol]] = field(default_factory=set)  # each extends it once
    repeated_step_count: int = 0  # in callees, in a loop or on several paths; only these grow faster than the code

    @property
    def is_exhausted(self) -> bool:
        return self.repeated_step_count > self.inline_budget + limits.REPEATED_STEP_BUDGET


class Interpreter(Protocol):
    """The recursive entries of `execution/interpreter.py`, for the modules that it imports."""

    def execute_statements(
        self, context: AnalysisContext, statements: Sequence[code.Statement], states: list[State]
    ) -> list[State]: ...

    def invoke_function(
        self,
        context: AnalysisContext,
        function: Function,
        this: Address | None,
        arguments: Sequence[Actual] = (),
        result: Address | None = None,
        is_cleanup: bool = False,
    ) -> bool: ...

    def call_value(
        self,
        context: AnalysisContext,
        function: AbstractValue,
        arguments: Sequence[Actual],
        result: Address | None = None,
        is_cleanup: bool = False,
    ) -> bool: ...


class CallEffects(Protocol):
    """Apply the calls that are not inlined. `effects/library_calls.py` implements it."""

    def apply_library_call(self, site: CallSite, model: CallModel | None) -> None: ...

    def apply_skipped_call(self, site: CallSite, function: Function) -> None: ...

    def apply_summarized_call(self, site: CallSite, function: Function) -> None: ...

    def apply_unknown_call(self, site: CallSite) -> None: ...

    def havoc_written_globals(self, context: AnalysisContext, function: Function) -> None: ...


class AnalysisContext(Struct):
    """`state` is never reassigned. A function that takes a list of states ignores it, and uses `bind`."""

    state: State
    view: ProgramView
    types: TypeResolver
    objects: ObjectTable
    statement: CurrentStatement
    entry: EntryPoint
    stack: CallStack
    flow: ControlFlow
    budget: StepBudget
    interpreter: Interpreter
    effects: CallEffects
    checker: Checker
    log: list[Record] | None

    def bind(self, state: State) -> AnalysisContext:
        """Return the context of the path that has `state`."""
        return AnalysisContext(
            state,
            self.view,
            self.types,
            self.objects,
            self.statement,
            self.entry,
            self.stack,
            self.flow,
            self.budget,
            self.interpreter,
            self.effects,
            self.checker,
            self.log,
        )

    def fork(self) -> AnalysisContext:
        return self.bind(self.state.fork())

    @property
    def function_name(self) -> str:
        return self.stack.frames[-1].function.name if self.stack.frames else self.entry.name

    def find_special_member(self, symbol: Symbol, address: Address) -> Function | None:
        """Return the body of an implicit call on the object at `address`, and record an import if it is not linked."""
        body = self.view.find_function(symbol)
        if body is None:
            has_pointers = any(type(cell) is Ref for cell in heap.get_cells(self, address[0]).values())
            self.entry.imports.update(iter_missing_definitions(self.view, [symbol], required=has_pointers))
        return body

    def make_step(self, kind: StepKind, subject: str = "", detail: str = "", loc: Loc | None = None) -> Step:
        step = Step(kind, loc or self.statement.loc, subject, detail, self.function_name)
        self.stack.set_frames(step, self.stack.frames)
        return step

    def log_decision(self, category: Literal["suppression", "limit", "call"], name: str, reason: str) -> None:
        if self.log is not None:
            self.log.append(Record(self.entry.name, self.statement.loc, category, name, reason))
