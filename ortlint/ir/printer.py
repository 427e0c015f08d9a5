"""The IR as text, for tests and for debugging."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import assert_never

from ortlint.ir import code
from ortlint.ir.unit import Class, Function, Unit

_INDENT = "  "


def format_unit(unit: Unit) -> str:
    parts = [f"global {each.variable.name}: {format_type(unit, each.variable.type)}" for each in unit.globals]
    parts += [format_class(unit, each) for each in unit.classes]
    parts += [format_function(unit, each) for each in unit.functions]
    parts += [f"gap at {gap.loc.file}:{gap.loc.line}: {gap.reason}" for gap in unit.gaps]
    return "\n".join(parts)


def format_function(unit: Unit, function: Function) -> str:
    return "\n".join(_FunctionPrinter(unit, function).format_lines())


def format_class(unit: Unit, record: Class) -> str:
    bases = ", ".join(format_type(unit, base.type) for base in record.bases)
    lines = [
        f"class {format_type(unit, record.type)}{f': {bases}' if bases else ''}{' incomplete' * record.incomplete}"
    ]
    for member in record.members:
        qualifiers = " private" * (not member.public) + " initialised" * bool(member.initializer)
        lines.append(f"{_INDENT}{member.name}: {format_type(unit, member.type)}{qualifiers}")
    for method in record.methods:
        qualifiers = " private" * (not method.public) + f" {method.definition}" * (method.definition != "written")
        lines.append(f"{_INDENT}{method.role} {unit.callees[method.symbol].name}{qualifiers}")
    for deallocator in filter(None, (record.deallocator, record.array_deallocator)):
        lines.append(f"{_INDENT}deallocated{_format_operator(unit, deallocator)}")
    return "\n".join(lines)


def _format_operator(unit: Unit, symbol: code.Symbol | None) -> str:
    return f" with {unit.callees[symbol].name}" if symbol else ""


def format_type(unit: Unit, type_id: code.TypeId) -> str:
    type_info = unit.types[type_id]
    arguments = [format_type(unit, argument) for argument in type_info.arguments]
    match type_info.kind:
        case "pointer" | "reference" if not type_info.name:
            sigil = "*" if type_info.kind == "pointer" else "&&" if type_id.endswith("&&") else "&"
            return f"{'const ' * type_info.const}{arguments[0]}{sigil}"
        case "array":
            return f"{arguments[0]}[{'' if type_info.length is None else type_info.length}]"
        case "record":
            arguments += [] if type_info.length is None else [str(type_info.length)]
            return f"{type_info.name}<{', '.join(arguments)}>" if arguments else type_info.name
    return type_info.name or type_info.kind


def _format_flags(**flags: bool) -> str:
    return "".join(f" {name}" for name, is_set in flags.items() if is_set)


class _FunctionPrinter:
    """Temporaries are `%index`, and variables that share a name are `name%index`."""

    def __init__(self, unit: Unit, function: Function) -> None:
        self._unit = unit
        self._function = function
        self._globals = {each.symbol: each.variable.name or "%temporary" for each in unit.globals}
        name_counts = Counter(variable.name for variable in function.locals)
        self._names = [
            variable.name if variable.name and name_counts[variable.name] == 1 else f"{variable.name}%{index}"
            for index, variable in enumerate(function.locals)
        ]

    def format_lines(self) -> Iterator[str]:
        function = self._function
        parameters = self._format_declarations(range(function.parameter_count + (function.owner is not None)))
        yield f"{function.kind} {function.name}({parameters}) -> {self._format_type(function.result_type)}"
        for initializer in function.initializers:
            target = (
                self._format_type(initializer.target) if initializer.target in self._unit.types else initializer.target
            )
            yield from _indent_lines(self._format_nested(f"initialize {target}", self._format_block(initializer.body)))
        yield from _indent_lines(self._format_block(function.body))

    def _format_type(self, type_id: code.TypeId) -> str:
        return format_type(self._unit, type_id)

    def _format_declarations(self, indices: Iterable[int]) -> str:
        return ", ".join(
            f"{self._names[index]}: {self._format_type(self._function.locals[index].type)}" for index in indices
        )

    def _format_block(self, block: code.Block) -> Iterator[str]:
        if block.locals:
            yield f"let {self._format_declarations(block.locals)}"
        yield from self._format_statements(block.body)

    def _format_statements(self, statements: Iterable[code.Statement]) -> Iterator[str]:
        for statement in statements:
            yield from self._format_statement(statement)

    def _format_nested(self, heading: str, lines: Iterable[str]) -> Iterator[str]:
        yield heading
        yield from _indent_lines(lines)

    def _format_clause(self, heading: str, statements: tuple[code.Statement, ...]) -> Iterable[str]:
        return self._format_nested(heading, self._format_statements(statements)) if statements else ()

    def _format_statement(self, statement: code.Statement) -> Iterator[str]:
        match statement:
            case code.Block(_, locals, body):
                yield from self._format_nested(
                    f"block {self._format_declarations(locals)}".rstrip(), self._format_statements(body)
                )
            case code.If(_, condition, then, otherwise):
                yield from self._format_nested(f"if {self._format_value(condition)}", self._format_statements(then))
                yield from self._format_clause("else", otherwise)
            case code.Loop(_, test, condition, body, step, test_first):
                yield from self._format_clause("test", test)
                heading = "while" if test_first else "do while"
                yield from self._format_nested(
                    f"{heading} {self._format_value(condition)}", self._format_statements(body)
                )
                yield from self._format_clause("step", step)
            case code.ForEach(_, sequence, _, cursor, body):
                yield from self._format_nested(
                    f"for {self._format_lvalue(cursor)} in {self._format_lvalue(sequence)}",
                    self._format_statements(body),
                )
            case code.Try(_, body, handlers):
                yield from self._format_nested("try", self._format_statements(body))
                for handler in handlers:
                    yield from self._format_nested("catch", self._format_block(handler))
            case code.StaticInit(_, symbol, body):
                yield from self._format_nested(f"once ::{self._globals[symbol]}", self._format_statements(body))
            case code.Store(_, lvalue, value):
                yield f"{self._format_lvalue(lvalue)} = {self._format_value(value)}"
            case code.Evaluate(_, value, non_null):
                yield f"{'dereference' if non_null else 'evaluate'} {self._format_value(value)}"
            case code.Call():
                yield self._format_call(statement)
            case code.Transfer(_, lvalue, source, _, move, assign, elidable):
                operation = ("move" if move else "copy") + "-assign" * assign
                yield (
                    f"{self._format_lvalue(lvalue)} = {operation} {self._format_lvalue(source)}"
                    f"{_format_flags(elidable=elidable)}"
                )
            case code.DefaultInit(_, lvalue, _, zero, parts_follow):
                yield f"init {self._format_lvalue(lvalue)}{_format_flags(zero=zero, parts=parts_follow)}"
            case code.New(_, lvalue, type_id, array, allocator):
                operator = _format_operator(self._unit, allocator)
                yield f"{self._format_lvalue(lvalue)} = new {self._format_type(type_id)}{'[]' * array}{operator}"
            case code.Delete(_, pointer, _, array, deallocator):
                yield f"delete{'[]' * array} {self._format_value(pointer)}{_format_operator(self._unit, deallocator)}"
            case code.RejectedCopy(_, type_id, origin):
                yield (
                    f"rejected copy of {self._format_type(type_id)}"
                    f"{f' from {self._format_lvalue(origin)}' if origin else ''}"
                )
            case code.Opaque(_, lvalues, _):
                yield f"opaque {', '.join(map(self._format_lvalue, lvalues))}".rstrip()
            case code.Jump(_, kind):
                yield kind
            case code.Goto(_, label):
                yield f"goto {label}"
            case code.Label(_, name):
                yield f"{name}:"
            case _:
                assert_never(statement)

    def _format_call(self, call: code.Call) -> str:
        name = (
            self._unit.callees[call.callee].name
            if call.callee
            else f"({self._format_value(call.target or code.Unknown())})"
        )
        receiver = f"[{self._format_argument(call.receiver)}]" if call.receiver else ""
        result = f"{self._format_lvalue(call.result)} = " if call.result else ""
        return (
            f"{result}{'virtual ' * call.virtual}{name}{receiver}("
            f"{', '.join(map(self._format_argument, call.arguments))})"
        )

    def _format_argument(self, argument: code.Argument) -> str:
        return f"{'rvalue ' * (argument.mode == 'rvalue')}{self._format_value(argument.value)}"

    def _format_lvalue(self, lvalue: code.LValue) -> str:
        match lvalue:
            case code.Local(index):
                return self._names[index]
            case code.Global(symbol):
                return f"::{self._globals[symbol]}"
            case code.Result():
                return "result"
            case code.Field(code.Deref(pointer), name) if not isinstance(pointer, code.Offset):
                return f"{self._format_operand(pointer)}->{name}"
            case code.Field(base, name):
                return f"{self._format_lvalue(base)}.{name}"
            case code.Deref(code.Offset(code.Decay(array), index)):
                return f"{self._format_operand(code.Load(array, False))}[{self._format_value(index)}]"
            case code.Deref(code.Offset(pointer, index)):
                return f"{self._format_operand(pointer)}[{self._format_value(index)}]"
            case code.Deref(pointer):
                return f"*{self._format_value(pointer)}"

    def _format_operand(self, value: code.Value) -> str:
        text = self._format_value(value)
        return f"({text})" if text.startswith(("*", "&")) else text

    def _format_value(self, value: code.Value) -> str:
        match value:
            case code.Const(constant):
                return json.dumps(constant, ensure_ascii=False)
            case code.Load(lvalue):
                return self._format_lvalue(lvalue)
            case code.AddressOf(lvalue):
                return f"&{self._format_lvalue(lvalue)}"
            case code.Decay(lvalue):
                return f"decay({self._format_lvalue(lvalue)})"
            case code.Offset(pointer, index):
                return f"offset({self._format_value(pointer)}, {self._format_value(index)})"
            case code.Operation(operator, (operand,)):
                return f"{operator}{self._format_value(operand)}"
            case code.Operation(operator, operands):
                return f"({f' {operator} '.join(map(self._format_value, operands))})"
            case code.FunctionRef(callee):
                return f"&{self._unit.callees[callee].name}"
            case code.Configuration(indices):
                return f"configuration in {list(indices)}"
            case code.Unknown(reads):
                return f"?({', '.join(map(self._format_value, reads))})" if reads else "?"


def _indent_lines(lines: Iterable[str]) -> Iterator[str]:
    return (_INDENT + line for line in lines)
