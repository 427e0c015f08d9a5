"""Expressions and simple statements. Each can be executed in the model and rendered as source text."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from .kinds import ARRAY, LAST, NAME_HOLDER, PLAIN, VALUE, Kind, Var
from .machine import MOVED, BugDetected, Cell, InvalidProgram, Machine, ModelObject
from .operations import Operation, create_owning_tensor
from .writer import Writer, format_block

EACH = -2


class Node:
    def get_children(self) -> Sequence[Node]:
        return ()

    def get_referenced_variables(self) -> Sequence[Var]:
        return ()

    def get_assigned_variables(self) -> Sequence[Var]:
        """Return the variables that this node assigns to."""
        return ()

    def get_declared_variables(self) -> Sequence[Var]:
        return ()

    def get_copied_variables(self) -> Sequence[Var]:
        return ()

    def walk(self) -> Iterator[Node]:
        yield self
        for child in self.get_children():
            yield from child.walk()

    def find_free_variables(self) -> list[Var]:
        nodes = list(self.walk())
        declared = {var for node in nodes for var in node.get_declared_variables()}
        return list(
            dict.fromkeys(var for node in nodes for var in node.get_referenced_variables() if var not in declared)
        )


class Step(Node, ABC):
    def get_scoped_variables(self) -> Sequence[Var]:
        """Return the variables whose lifetime extends from this step to the end of the block."""
        return ()

    @abstractmethod
    def execute(self, machine: Machine) -> None: ...

    @abstractmethod
    def emit(self, writer: Writer) -> list[str]: ...


class Expression(Node, ABC):
    @abstractmethod
    def evaluate(self, machine: Machine) -> ModelObject | None: ...

    @abstractmethod
    def render(self, writer: Writer) -> str: ...


class Jump(Exception):
    """Unwinds blocks up to the structure with this `label`."""

    def __init__(self, label: str) -> None:
        self.label = label


@dataclass(eq=False)
class Block(Step):
    steps: list[Step] = field(default_factory=list)

    def get_children(self) -> Sequence[Node]:
        return self.steps

    def execute_steps(self, machine: Machine, declared: list[Cell]) -> None:
        for step in self.steps:
            machine.executed.add(step)
            step.execute(machine)
            machine.end_statement()
            declared += [machine.cells[var] for var in step.get_scoped_variables()]

    def execute(self, machine: Machine) -> None:
        declared: list[Cell] = []
        try:
            self.execute_steps(machine, declared)
        except Jump:
            unwind_scope(machine, declared)
            raise
        unwind_scope(machine, declared)

    def emit_steps(self, writer: Writer) -> list[str]:
        return [line for step in self.steps for line in step.emit(writer)]

    def emit(self, writer: Writer) -> list[str]:
        return format_block("", self.emit_steps(writer))


def unwind_scope(machine: Machine, declared: list[Cell]) -> None:
    for cell in reversed(declared):
        machine.destroy_variable(cell)


@dataclass(eq=False)
class LValue(Node):
    """An element of a variable. With the key `EACH`, the statement is a loop over all elements."""

    var: Var
    key: int = 0

    @property
    def kind(self) -> Kind:
        return self.var.kind

    def get_referenced_variables(self) -> Sequence[Var]:
        return [self.var]

    def resolve_keys(self, machine: Machine) -> list[int]:
        cell = machine.cells[self.var]
        return list(cell.slots) if self.key == EACH else [cell.resolve_index(self.key)]

    def render(self, writer: Writer) -> str:
        if self.key == EACH:
            return "item"
        return self.var.holder.lvalues[self.key].format(v=writer.render_name(self.var), T=self.kind.type)

    def wrap_in_loop(self, writer: Writer, lines: list[str]) -> list[str]:
        if self.key != EACH:
            return lines
        assert self.var.holder.loop
        head, tail = self.var.holder.loop
        return format_block(head.format(v=writer.render_name(self.var), T=self.kind.type), lines, tail)

    def render_assignment(self, writer: Writer, code: str, element: str) -> str:
        return code.format(
            lvalue=self.render(writer), v=writer.render_name(self.var), key=self.key, T=self.kind.type, e=element
        )


@dataclass(eq=False)
class Call(Expression):
    """An operation on variables and temporaries."""

    operation: Operation
    operands: Sequence[LValue | Call]

    @property
    def kind(self) -> Kind:
        assert self.operation.result
        return self.operation.result

    def get_children(self) -> Sequence[Node]:
        return self.operands

    def evaluate(self, machine: Machine, each: int = 0) -> ModelObject | None:
        evaluated = []
        for operand, (_, access) in zip(self.operands, self.operation.operands, strict=True):
            if isinstance(operand, LValue):
                cell = machine.cells[operand.var]
                index = cell.resolve_index(each if operand.key == EACH else operand.key)
                obj = cell.slots[index]
                if access in ("empty", "give"):
                    cell.slots[index] = MOVED
                elif access == "fill" and operand.kind is VALUE and obj in (None, MOVED):
                    obj = cell.slots[index] = create_owning_tensor(machine)
            else:
                obj = operand.evaluate(machine)
                if obj and not operand.kind.is_pointer:
                    machine.temporaries.append(obj)
            if obj is None or obj.indeterminate:
                raise InvalidProgram  # Takes precedence over a bug in another operand, which it would mask.
            evaluated.append((obj, operand.kind, access))
        return self.operation.effect(machine, *(_check_access(machine, *each) for each in evaluated))

    def render(self, writer: Writer, out: str = "") -> str:
        pairs = zip(self.operands, self.operation.operands, strict=True)
        operands = [operand.kind.roles[role].format(operand.render(writer)) for operand, (role, _) in pairs]
        return writer.expand_placeholders(self.operation.code.format(*operands, out=out))


def _check_access(machine: Machine, obj: ModelObject, kind: Kind, access: str) -> ModelObject:
    is_read = access in ("read", "peek", "fill", "open", "query")
    if obj is MOVED and is_read and kind.is_wrapper and kind is not NAME_HOLDER:
        raise BugDetected("use after move")
    if obj is MOVED:
        raise InvalidProgram
    if is_read:
        machine.read_objects(
            obj.iter_reachable() if access in ("read", "peek", "fill") else [obj], by_ort=access != "peek"
        )
    elif not obj.alive and access != "adopt":
        raise InvalidProgram
    if access in ("open", "give"):
        machine.has_unobserved_bug |= not all(other.alive and not other.indeterminate for other in obj.iter_reachable())
    return obj


@dataclass(eq=False)
class ElementTransfer(Expression):
    """A copy or move of one element."""

    lvalue: LValue
    move: bool

    def get_children(self) -> Sequence[Node]:
        return [self.lvalue]

    def get_copied_variables(self) -> Sequence[Var]:
        return [] if self.move else [Var("element", self.lvalue.kind)]

    def evaluate(self, machine: Machine) -> ModelObject | None:
        return machine.transfer_element(machine.cells[self.lvalue.var], self.lvalue.key, move=self.move)

    def render(self, writer: Writer) -> str:
        return f"std::move({self.lvalue.render(writer)})" if self.move else self.lvalue.render(writer)


@dataclass(eq=False)
class Exchange(Expression):
    """Moves one element and leaves it empty."""

    lvalue: LValue

    def get_children(self) -> Sequence[Node]:
        return [self.lvalue]

    def evaluate(self, machine: Machine) -> ModelObject | None:
        cell = machine.cells[self.lvalue.var]
        obj = machine.transfer_element(cell, self.lvalue.key, move=True)
        cell.slots[cell.resolve_index(self.lvalue.key)] = None
        return obj

    def render(self, writer: Writer) -> str:
        return f"std::exchange({self.lvalue.render(writer)}, {self.lvalue.kind.empty})"


@dataclass(eq=False)
class VariableTransfer(Node):
    """A copy or move of a whole variable."""

    var: Var
    move: bool

    def get_referenced_variables(self) -> Sequence[Var]:
        return [self.var]

    def get_copied_variables(self) -> Sequence[Var]:
        return [] if self.move else [self.var]


@dataclass(eq=False)
class Declare(Step):
    var: Var
    value: Expression | VariableTransfer | None
    auto: bool = False

    def get_children(self) -> Sequence[Node]:
        return [self.value] if self.value else []

    def get_declared_variables(self) -> Sequence[Var]:
        return [self.var]

    def get_scoped_variables(self) -> Sequence[Var]:
        return [self.var]

    def execute(self, machine: Machine) -> None:
        if isinstance(self.value, VariableTransfer):
            cell = machine.transfer_variable(machine.cells[self.value.var], self.var, move=self.value.move)
        elif self.value:
            cell = Cell(self.var, {0: self.value.evaluate(machine)})
        else:
            cell = Cell(self.var, dict.fromkeys(self.var.holder.lvalues if self.var.holder.has_fields else ()))
        machine.declare_variable(cell)

    def render_initializer(self, writer: Writer) -> str:
        kind, holder = self.var.kind, self.var.holder
        if isinstance(self.value, VariableTransfer):
            return (
                f"std::move({writer.render_name(self.value.var)})"
                if self.value.move
                else writer.render_name(self.value.var)
            )
        if self.value:
            assert holder.wrap
            return holder.wrap.format(T=kind.type, e=self.value.render(writer))
        if not holder.has_fields:
            return holder.empty
        return writer.expand_placeholders(f"{kind.empty}" if holder is PLAIN else f"{{{kind.empty}, {kind.empty}}}")

    def emit(self, writer: Writer) -> list[str]:
        value = self.render_initializer(writer)
        deduced = self.auto and self.value and self.var.kind is not ARRAY and not self.var.kind.is_pointer
        deduced = deduced and (self.var.holder is PLAIN or self.var.holder.on_heap)
        declarator = f"auto {self.var.name}" if deduced else writer.render_declarator(self.var)
        if not deduced and value.startswith(f"{writer.render_type(self.var)}("):
            arguments = value.removeprefix(writer.render_type(self.var))
            if arguments != "()" and not arguments.startswith("(std::vector"):
                return [f"{declarator}{arguments};"]
        return [f"{declarator} = {value};" if value else f"{declarator};"]


@dataclass(eq=False)
class Store(Step):
    """Assigns or appends an element. If `value` is None, clears the element."""

    lvalue: LValue
    value: Expression | None

    def get_children(self) -> Sequence[Node]:
        return [self.lvalue, self.value] if self.value else [self.lvalue]

    def get_assigned_variables(self) -> Sequence[Var]:
        return [self.lvalue.var]

    def execute(self, machine: Machine) -> None:
        if self.value:
            machine.store_element(machine.cells[self.lvalue.var], self.lvalue.key, self.value.evaluate(machine))
        else:
            machine.clear_element(machine.cells[self.lvalue.var], self.lvalue.key)

    def emit(self, writer: Writer) -> list[str]:
        holder = self.lvalue.var.holder
        if isinstance(self.value, Call) and self.value.operation.has_out_parameter:
            return [self.value.render(writer, self.lvalue.render(writer))]
        if self.value:
            return [self.lvalue.render_assignment(writer, holder.put, self.value.render(writer))]
        return [
            self.lvalue.render_assignment(
                writer, holder.clear or holder.put, writer.expand_placeholders(self.lvalue.kind.empty or "")
            )
        ]


@dataclass(eq=False)
class CallStatement(Step):
    call: Call

    def get_children(self) -> Sequence[Node]:
        return [self.call]

    def _find_iterated_operand(self) -> LValue | None:
        return next((each for each in self.call.operands if isinstance(each, LValue) and each.key == EACH), None)

    def execute(self, machine: Machine) -> None:
        iterated = self._find_iterated_operand()
        keys = iterated.resolve_keys(machine) if iterated else [0]
        if not keys:
            machine.executed.discard(self)
        for key in keys:
            self.call.evaluate(machine, key)
            machine.end_statement()

    def emit(self, writer: Writer) -> list[str]:
        lines, iterated = self.call.render(writer).split("\n"), self._find_iterated_operand()
        return iterated.wrap_in_loop(writer, lines) if iterated else lines


@dataclass(eq=False)
class Free(Step):
    lvalue: LValue

    def get_children(self) -> Sequence[Node]:
        return [self.lvalue]

    def execute(self, machine: Machine) -> None:
        for key in self.lvalue.resolve_keys(machine):
            machine.release_object(machine.cells[self.lvalue.var].slots[key])

    def emit(self, writer: Writer) -> list[str]:
        return self.lvalue.wrap_in_loop(
            writer, [writer.expand_placeholders(self.lvalue.kind.free.format(self.lvalue.render(writer)))]
        )


@dataclass(eq=False)
class Resize(Step):
    """Reserves capacity in a vector of objects, or removes its last element."""

    var: Var
    reserve: bool

    def get_referenced_variables(self) -> Sequence[Var]:
        return [self.var]

    def execute(self, machine: Machine) -> None:
        cell = machine.cells[self.var]
        if self.reserve:
            machine.ensure_capacity(cell, 16)
            cell.reserved = True
        else:
            machine.discard_element(
                cell, cell.slots.pop(cell.resolve_index(LAST)), storage_freed=self.var.holder.frees_each_element
            )

    def emit(self, writer: Writer) -> list[str]:
        return [f"{writer.render_name(self.var)}.{'reserve(16)' if self.reserve else 'pop_back()'};"]


@dataclass(eq=False)
class Swap(Step):
    first: LValue
    second: LValue

    def get_children(self) -> Sequence[Node]:
        return [self.first, self.second]

    def get_assigned_variables(self) -> Sequence[Var]:
        return [self.first.var, self.second.var]

    def execute(self, machine: Machine) -> None:
        (a, i), (b, j) = (
            (machine.cells[lvalue.var].slots, lvalue.resolve_keys(machine)[0]) for lvalue in (self.first, self.second)
        )
        if MOVED in (a[i], b[j]):
            raise InvalidProgram
        a[i], b[j] = b[j], a[i]

    def emit(self, writer: Writer) -> list[str]:
        return [f"std::swap({self.first.render(writer)}, {self.second.render(writer)});"]


@dataclass(eq=False)
class JumpStatement(Step):
    """A `return`, `break`, `continue`, `goto` or `throw`."""

    label: str
    code: str

    def execute(self, machine: Machine) -> None:
        raise Jump(self.label)

    def emit(self, writer: Writer) -> list[str]:
        return [self.code]
