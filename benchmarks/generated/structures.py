"""Compound statements: branches, loops, functions, lambdas and classes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from .kinds import INPUT, PLAIN, ROUNDS, Kind, Var
from .machine import MOVED, Cell, InvalidProgram, Machine, ModelObject
from .steps import Block, Declare, ElementTransfer, Expression, Jump, Node, Step, unwind_scope
from .writer import DefinitionFile, Writer, format_block, indent_lines

RETURN, BREAK, CONTINUE = "return", "break", "continue"


def execute_until(label: str, block: Block, machine: Machine) -> None:
    try:
        block.execute(machine)
    except Jump as jump:
        if jump.label != label:
            raise


def _collect_elements(machine: Machine, variables: Iterable[Var]) -> list[ModelObject | None]:
    return [obj for var in variables if var in machine.cells for obj in machine.cells[var].slots.values()]


def _execute_call(block: Block, machine: Machine, reachable: Iterable[Var]) -> None:
    first_local_index = len(machine.objects)
    execute_until(RETURN, block, machine)
    machine.check_escaping_objects(first_local_index, _collect_elements(machine, reachable))


def _collect_assigned_variables(node: Node) -> list[Var]:
    return [var for each in node.walk() for var in each.get_assigned_variables()]


@dataclass(eq=False)
class If(Step):
    """Tests an input, or whether a variable is non-empty."""

    condition: Var
    negated: bool
    then_block: Block
    else_block: Block

    def get_children(self) -> Sequence[Node]:
        return [self.then_block, self.else_block]

    def get_referenced_variables(self) -> Sequence[Var]:
        return [self.condition]

    def execute(self, machine: Machine) -> None:
        if self.condition.kind is INPUT:
            truth_value = bool(machine.inputs[self.condition])
        else:
            objects = list(machine.cells[self.condition].slots.values())
            truth_value = bool(objects) and (self.condition.holder is not PLAIN or objects[0] not in (None, MOVED))
        (self.then_block if truth_value != self.negated else self.else_block).execute(machine)

    def emit(self, writer: Writer) -> list[str]:
        test = (self.condition.holder.non_empty_test or "{v}").format(v=writer.render_name(self.condition))
        lines = format_block(
            f"if ({f'!{test}'.removeprefix('!!') if self.negated else test})", self.then_block.emit_steps(writer)
        )
        return (
            [*lines[:-1], *format_block("} else", self.else_block.emit_steps(writer))]
            if self.else_block.steps
            else lines
        )


@dataclass(eq=False)
class Loop(Step):
    """If `count` is None, the `ROUNDS` input is the iteration count."""

    counter: str
    count: int | None
    body: Block

    def get_children(self) -> Sequence[Node]:
        return [self.body]

    def get_referenced_variables(self) -> Sequence[Var]:
        return [] if self.count else [ROUNDS]

    def execute(self, machine: Machine) -> None:
        try:
            for _ in range(self.count or machine.inputs[ROUNDS]):
                execute_until(CONTINUE, self.body, machine)
        except Jump as jump:
            if jump.label != BREAK:
                raise

    def emit(self, writer: Writer) -> list[str]:
        i = self.counter
        return format_block(
            f"for (int {i} = 0; {i} < {self.count or ROUNDS.name}; ++{i})", self.body.emit_steps(writer)
        )


@dataclass(eq=False)
class TryBlock(Step):
    """A block with an early exit: `goto` in C, `throw` in C++."""

    label: str
    body: Block

    def get_children(self) -> Sequence[Node]:
        return [self.body]

    def execute(self, machine: Machine) -> None:
        execute_until(self.label, self.body, machine)

    def emit(self, writer: Writer) -> list[str]:
        if writer.dialect.in_c:
            return [*self.body.emit(writer), f"{self.label}:;"]
        handler = format_block("} catch (const std::runtime_error& error)", ["puts(error.what());"])
        return [*format_block("try", self.body.emit_steps(writer))[:-1], *handler]


class CalleeKind(Enum):
    FUNCTION = auto()
    TEMPLATE = auto()
    LAMBDA = auto()
    GENERIC_LAMBDA = auto()
    THREAD = auto()
    ASYNC = auto()

    @property
    def has_own_thread(self) -> bool:
        return self in (CalleeKind.THREAD, CalleeKind.ASYNC)


@dataclass(frozen=True)
class Callee:
    name: str
    kind: CalleeKind
    file: DefinitionFile

    def render_call(
        self, writer: Writer, node: Node, result: str, body: FunctionBody, value_parameter: Declare | None = None
    ) -> str:
        """Define a function whose parameters are the free variables of `body`, and return a call expression."""
        by_value = (
            [(writer.render_declarator(value_parameter.var), value_parameter.render_initializer(writer))]
            if value_parameter
            else []
        )
        if self.kind is CalleeKind.LAMBDA or self.kind.has_own_thread:
            return self._render_lambda_call(writer, result, body, by_value)
        free_variables = [
            var for var in body.find_free_variables() if not value_parameter or var is not value_parameter.var
        ]
        parameters, arguments, by_pointer = writer.build_parameters(free_variables, _collect_assigned_variables(node))
        parameters += [parameter for parameter, _ in by_value]
        arguments += [argument for _, argument in by_value]
        if self.kind is CalleeKind.GENERIC_LAMBDA:
            deduced = [f"auto& {it.rpartition(' ')[2]}" if "& " in it else it for it in parameters]
            with writer.enter_function(writer.current_file, template=True):
                return self._render_lambda_call(writer, result, body, list(zip(deduced, arguments, strict=True)))
        template_indices = (
            [i for i, each in enumerate(parameters) if "& " in each] if self.kind is CalleeKind.TEMPLATE else []
        )
        for i in template_indices:
            parameters[i] = f"T{i}& {free_variables[i].name}"
        head = f"{result} {self.name}({', '.join(parameters) or ('void' if writer.dialect.in_c else '')})"
        requested_file = DefinitionFile.HEADER if template_indices and self.file is DefinitionFile.SOURCE else self.file
        with writer.enter_function(requested_file, by_pointer, template=bool(template_indices)) as file:
            lines = body.emit_steps(writer)
        if template_indices:
            head = f"template <{', '.join(f'typename T{i}' for i in template_indices)}>\n{head}"
        elif file is DefinitionFile.SOURCE:
            writer.add_definition(DefinitionFile.HEADER, [f"{head};"])
        else:
            head = f"static {head}" if file is DefinitionFile.MAIN else f"static inline {head}"
        writer.add_definition(file, format_block(head, lines))
        return f"{self.name}({', '.join(arguments)})"

    def _render_lambda_call(
        self, writer: Writer, result: str, body: FunctionBody, passed: list[tuple[str, str]]
    ) -> str:
        """`passed` has the declaration and the argument of each parameter."""
        head = f"[&]({', '.join(parameter for parameter, _ in passed)}) -> {result}"
        closure, arguments = "\n".join(format_block(head, body.emit_steps(writer))), [it for _, it in passed]
        if not self.kind.has_own_thread:
            return f"{closure}({', '.join(arguments)})"
        start, wait = ("thread", "join") if self.kind is CalleeKind.THREAD and result == "void" else ("async", "get")
        return f"std::{start}({', '.join([closure, *arguments])}).{wait}()"


@dataclass(eq=False)
class FunctionBody(Node):
    block: Block
    result: Expression | None = None

    def get_children(self) -> Sequence[Node]:
        return [self.block, self.result] if self.result else [self.block]

    def emit_steps(self, writer: Writer) -> list[str]:
        lines, result = self.block.emit_steps(writer), self.result
        if isinstance(result, ElementTransfer) and result.lvalue.var.holder is PLAIN:
            local = any(result.lvalue.var in step.get_declared_variables() for step in self.block.steps)
            return [*lines, f"return {result.lvalue.render(writer) if local else result.render(writer)};"]
        return [*lines, f"return {result.render(writer)};"] if result else lines


@dataclass(eq=False)
class HelperCall(Step):
    """A call of a void function. `parameter` is passed by value."""

    callee: Callee
    body: Block
    parameter: Declare | None = None

    def get_children(self) -> Sequence[Node]:
        return [self.parameter, self.body] if self.parameter else [self.body]

    def execute(self, machine: Machine) -> None:
        _execute_call(
            Block([self.parameter, self.body]) if self.parameter else self.body, machine, self.find_free_variables()
        )

    def emit(self, writer: Writer) -> list[str]:
        return [self.callee.render_call(writer, self, "void", FunctionBody(self.body), self.parameter) + ";"]


@dataclass(eq=False)
class FactoryCall(Expression):
    """A call of a function that returns an object."""

    callee: Callee
    kind: Kind
    body: Block
    result: Expression

    def get_children(self) -> Sequence[Node]:
        return [self.body, self.result]

    def evaluate(self, machine: Machine) -> ModelObject | None:
        first_local_index = len(machine.objects)
        declared: list[Cell] = []
        self.body.execute_steps(machine, declared)
        result = self.result.evaluate(machine)
        machine.end_statement()
        unwind_scope(machine, declared)
        machine.check_escaping_objects(
            first_local_index, [result, *_collect_elements(machine, self.find_free_variables())]
        )
        return result

    def render(self, writer: Writer) -> str:
        return self.callee.render_call(writer, self, self.kind.type, FunctionBody(self.body, self.result))


@dataclass(eq=False)
class Closure(Step):
    """A named lambda that captures by reference. `captured` is an init-capture. `Invoke` calls the lambda."""

    var: Var
    body: Block
    captured: Declare | None = None

    def get_children(self) -> Sequence[Node]:
        return [self.captured, self.body] if self.captured else [self.body]

    def get_scoped_variables(self) -> Sequence[Var]:
        return self.captured.get_scoped_variables() if self.captured else ()

    def get_declared_variables(self) -> Sequence[Var]:
        return [self.var]

    def execute(self, machine: Machine) -> None:
        if self.captured:
            self.captured.execute(machine)

    def emit(self, writer: Writer) -> list[str]:
        head = (
            f"[&, {self.captured.var.name} = {self.captured.render_initializer(writer)}]() mutable"
            if self.captured
            else "[&]"
        )
        return format_block(f"{self.var.kind.type} {self.var.name} = {head}", self.body.emit_steps(writer), ";")


@dataclass(eq=False)
class Invoke(Step):
    closure: Closure

    def get_referenced_variables(self) -> Sequence[Var]:
        return [self.closure.var]

    def execute(self, machine: Machine) -> None:
        _execute_call(self.closure.body, machine, self.closure.find_free_variables())

    def emit(self, writer: Writer) -> list[str]:
        return [f"{self.closure.var.name}();"]


class ObjectTransfer(Enum):
    """The copy, move or assignment applied to an object between two sequences of method calls."""

    COPY = "{Class} other = {object};"
    MOVE = "{Class} other = std::move({object});"
    REPLACE = "{object} = {Class}({arguments});"


@dataclass(eq=False)
class Instance(Step):
    """Defines a class, constructs an object, calls its methods and destroys it."""

    name: str
    file: DefinitionFile
    on_heap: bool
    members: Block
    constructor: Block
    methods: tuple[Block, Block]
    destructor: Block
    calls: tuple[int, ...]
    transfer: ObjectTransfer | None = None

    def get_children(self) -> Sequence[Node]:
        return [self.members, self.constructor, *self.methods, self.destructor]

    def list_fields(self) -> list[Var]:
        return [var for step in self.members.steps for var in step.get_declared_variables()]

    def get_copied_variables(self) -> Sequence[Var]:
        moves = self.transfer and self.transfer is not ObjectTransfer.COPY and not self.destructor.steps
        return self.list_fields() if self.transfer and not moves else []

    def _find_parameters(self, node: Node) -> list[Var]:
        fields = self.list_fields()
        return [var for var in node.find_free_variables() if var not in fields]

    def _construct_object(self, machine: Machine) -> list[Cell]:
        cells: list[Cell] = []
        self.members.execute_steps(machine, cells)
        _execute_call(self.constructor, machine, self._find_parameters(self.constructor))
        return cells

    def _call_methods(self, machine: Machine, cells: list[Cell]) -> None:
        machine.cells.update((cell.var, cell) for cell in cells)
        for index in self.calls if machine.call_order is None else machine.call_order:
            _execute_call(self.methods[index], machine, self._find_parameters(self.methods[index]))

    def _destroy_object(self, machine: Machine, cells: list[Cell]) -> None:
        machine.cells.update((cell.var, cell) for cell in cells)
        self.destructor.execute(machine)
        unwind_scope(machine, cells)

    def execute(self, machine: Machine) -> None:
        first = self._construct_object(machine)
        self._call_methods(machine, first)
        move = not self.get_copied_variables()
        if self.transfer is ObjectTransfer.REPLACE:
            second = self._construct_object(machine)
            for old, new in zip(first, second, strict=True):
                if old.var.kind.inline and not old.var.holder.on_heap:
                    raise InvalidProgram
                transferred = machine.transfer_variable(new, old.var, move=move)
                machine.destroy_variable(old)
                old.slots, old.capacity, old.reserved = transferred.slots, transferred.capacity, transferred.reserved
                old.alive = True
            self._destroy_object(machine, second)
            self._call_methods(machine, first)
        elif self.transfer:
            second = [machine.transfer_variable(cell, cell.var, move=move) for cell in first]
            self._call_methods(machine, second)
            self._destroy_object(machine, second)
        self._destroy_object(machine, first)

    def emit(self, writer: Writer) -> list[str]:
        construction = Block([self.members, self.constructor])
        functions = {self.name: construction, "load": self.methods[0], "step": self.methods[1]}
        passed = {
            name: writer.build_parameters(self._find_parameters(node), _collect_assigned_variables(node))
            for name, node in functions.items()
        }
        self._define_class(writer, {name: ", ".join(parameters) for name, (parameters, _, _) in passed.items()})
        arguments = {name: ", ".join(each) for name, (_, each, _) in passed.items()}
        constructor_arguments = arguments[self.name]
        if self.on_heap:
            this, lines = "(*worker)", [f"auto worker = std::make_unique<{self.name}>({constructor_arguments});"]
        else:
            this, lines = (
                "worker",
                [f"{self.name} worker({constructor_arguments});" if constructor_arguments else f"{self.name} worker;"],
            )

        def render_calls(receiver: str) -> list[str]:
            return [f"{receiver}.{name}({arguments[name]});" for name in (("load", "step")[i] for i in self.calls)]

        lines += render_calls(this)
        if self.transfer:
            lines.append(self.transfer.value.format(Class=self.name, object=this, arguments=constructor_arguments))
            lines += render_calls(this if self.transfer is ObjectTransfer.REPLACE else "other")
        return format_block("", lines)

    def _define_class(self, writer: Writer, parameters: dict[str, str]) -> None:
        members = [step for step in self.members.steps if isinstance(step, Declare)]
        with writer.enter_function(self.file) as file:
            values = [(member.var.name, member.render_initializer(writer)) for member in members]
            inits = ", ".join(name + (value if value[0] == "{" else f"({value})") for name, value in values if value)
            functions = [
                ("", f"{self.name}({parameters[self.name]})", f"\n    : {inits}" if inits else "", self.constructor),
                ("void ", f"load({parameters['load']})", "", self.methods[0]),
                ("void ", f"step({parameters['step']})", "", self.methods[1]),
                *([("", f"~{self.name}()", "", self.destructor)] if self.destructor.steps else []),
            ]
            bodies = [block.emit_steps(writer) for *_, block in functions]
        public = []
        for (result, head, inits, _), body in zip(functions, bodies, strict=True):
            if file is DefinitionFile.SOURCE:
                public.append(f"{result}{head};")
                writer.add_definition(file, format_block(f"{result}{self.name}::{head}{inits}", body))
            else:
                public += format_block(f"{result}{head}{inits}", body)
        private = indent_lines(f"{writer.render_declarator(member.var)};" for member in members)
        lines = [f"class {self.name} {{", " public:", *indent_lines(public), "", " private:", *private, "};"]
        writer.add_definition(DefinitionFile.HEADER if file is DefinitionFile.SOURCE else file, lines)
