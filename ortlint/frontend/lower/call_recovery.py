"""Recover calls that clang rejected because of an unknown argument, where only one overload is viable."""

from dataclasses import dataclass
from itertools import pairwise

from ortlint.frontend.clang import cursors
from ortlint.frontend.clang.cursor_kinds import Kind
from ortlint.frontend.clang.cursors import Cursor
from ortlint.frontend.lower import arguments, calls, initializer_lists, opaque, records, values
from ortlint.frontend.lower.builder import FunctionBuilder
from ortlint.frontend.lower.callees import Signature
from ortlint.frontend.lower.classify import get_member_base, get_value_category, is_function_field, unwrap_expression
from ortlint.frontend.lower.constructors import UNKNOWN, make_referent
from ortlint.frontend.lower.sources import Span
from ortlint.frontend.lower.types import Ty
from ortlint.frontend.recovery.placeholders.render import NAMESPACE
from ortlint.ir.code import Argument, Call, LValue
from ortlint.ir.location import Loc


@dataclass(slots=True)
class RecoveredCall:
    """A call with a unique viable callee. An entry of `arguments` is None if clang dropped it."""

    node: Cursor
    name: Cursor
    signature: Signature
    arguments: list[Cursor | None]

    @property
    def result(self) -> Ty:
        return self.signature.result


def recover_call(builder: FunctionBuilder, node: Cursor) -> RecoveredCall | None:
    if node.kind not in (Kind.UNEXPOSED, Kind.CALL) or not node.operands:
        return None
    name = unwrap_expression(builder, node.operands[0])
    if name.kind not in (Kind.NAME, Kind.MEMBER):
        return None
    argument_nodes = _align_arguments(builder, node, name)
    if argument_nodes is None:
        return None
    viable = [each for each in _find_candidates(builder, name) if _is_viable(builder, each, argument_nodes)]
    if all(each and builder.get_type(each).kind != "unknown" for each in argument_nodes):
        viable = [each for each in viable if _is_msvc_temporary_binding(builder, each, argument_nodes)]
    if len({(each.callee.name, each.callee.parameters) for each in viable}) != 1:
        return None
    return RecoveredCall(node, name, viable[0], argument_nodes) if viable[0].result.kind != "unknown" else None


def recover_construction(builder: FunctionBuilder, node: Cursor, target: LValue, ty: Ty) -> bool:
    """Construct a library object in `target` if its constructor is ambiguous only because its sizes are placeholders.

    The last argument must be known, since that is the position of a borrowed buffer. Return True on success.
    """
    argument_nodes = node.operands
    if (
        node.kind != Kind.UNEXPOSED
        or ty.symbol
        or len(argument_nodes) < 2
        or not _is_comma_separated(builder, argument_nodes)
    ):
        return False
    known = [None if builder.get_type(each).name.startswith(f"{NAMESPACE}::") else each for each in argument_nodes]
    if all(known) or not known[-1]:
        return False
    viable = [
        signature
        for constructor in records.get_constructors(ty)
        if _is_viable(builder, signature := builder.context.callees.get_signature(constructor), known)
        and all(
            each or parameter.kind == "number" for each, parameter in zip(known, signature.parameters, strict=False)
        )
    ]
    if len(viable) != 1:
        return False
    for each, is_known in zip(argument_nodes, known, strict=True):
        if not is_known:
            values.lower_discarded(builder, each)
    signature, loc = viable[0], builder.get_loc(node)
    builder.emit(
        Call(
            loc, builder.add_reference(signature), _lower_arguments(builder, node, signature, known, loc), target, ty.id
        )
    )
    return True


def _is_comma_separated(builder: FunctionBuilder, operands: list[Cursor]) -> bool:
    spans = pairwise(map(builder.sources.get_span, operands))
    return all(Span(left.file, left.end, right.start).get_code().strip() == b"," for left, right in spans)


def lower_recovered_call(builder: FunctionBuilder, call: RecoveredCall, destination: LValue | None) -> LValue | None:
    signature, declaration = call.signature, call.signature.declaration
    loc = builder.get_loc(call.node, call.name)
    base = get_member_base(builder, call.name) if call.name.kind == Kind.MEMBER else None
    this = None
    if declaration and signature.callee.kind == "method":
        this = calls.lower_receiver(builder, base, declaration, loc)
    elif base:
        calls.evaluate_function_table(builder, base)
    lowered_arguments = _lower_arguments(builder, call.node, signature, call.arguments, loc)
    result = calls.allocate_result(builder, signature.result, loc, destination, used=True)
    virtual = declaration is not None and bool(cursors.is_virtual(declaration))
    builder.emit(
        Call(loc, builder.add_reference(signature), lowered_arguments, result, signature.result.id, this, virtual)
    )
    return result and make_referent(result, signature.result)


def _lower_arguments(
    builder: FunctionBuilder, node: Cursor, signature: Signature, argument_nodes: list[Cursor | None], loc: Loc
) -> tuple[Argument, ...]:
    return tuple(
        arguments.lower_default_argument(builder, signature.declaration, index, parameter, loc)
        if index >= len(argument_nodes) and signature.declaration
        else _lower_argument(builder, argument_nodes[index], parameter, node)
        for index, parameter in enumerate(signature.parameters)
    )


def _lower_argument(builder: FunctionBuilder, argument_node: Cursor | None, parameter: Ty, call: Cursor) -> Argument:
    if argument_node and builder.get_type(argument_node).kind != "unknown":
        if not initializer_lists.can_pass_argument(builder, parameter, argument_node):
            parameter = arguments.get_exact_parameter_type(builder, argument_node)
        return arguments.lower_argument(builder, argument_node, parameter)
    if argument_node:
        opaque.emit_opaque(builder, argument_node, include_root=True)
    is_scalar = parameter.kind in ("number", "pointer", "unknown")
    return Argument(
        UNKNOWN, parameter.unreferenced.id, "value" if is_scalar else "lvalue", builder.get_loc(argument_node or call)
    )


def _find_candidates(builder: FunctionBuilder, name: Cursor) -> list[Signature]:
    found = [name.referenced] if name.referenced and name.referenced.kind != Kind.OVERLOAD_SET else []
    found += [each for child in name.children if child.kind == Kind.OVERLOAD_SET for each in child.get_overloads()]
    if (
        name.kind == Kind.MEMBER
        and (base := get_member_base(builder, name))
        and builder.get_type(base).kind == "unknown"
    ):
        return []
    return [
        builder.context.callees.get_signature(each)
        for each in found
        if each.kind in Kind.FUNCTIONS or is_function_field(builder, each)
    ]


def _is_viable(builder: FunctionBuilder, signature: Signature, argument_nodes: list[Cursor | None]) -> bool:
    if signature.special or not records.count_required_arguments(signature) <= len(argument_nodes) <= len(
        signature.parameters
    ):
        return False
    if not signature.callee.library and signature.declaration and signature.declaration.kind == Kind.FUNCTION_TEMPLATE:
        return False
    for parameter, argument in zip(signature.parameters, argument_nodes, strict=False):
        actual_type = builder.get_type(argument) if argument else builder.types.unknown
        # A library's wrapper converts to its handle, which the models track.
        is_wrapper = signature.callee.library and actual_type.kind == "record" and parameter.kind == "pointer"
        if (
            argument
            and actual_type.kind != "unknown"
            and not is_wrapper
            and not initializer_lists.can_pass_argument(builder, parameter, argument)
        ):
            return False
    return True


def _is_msvc_temporary_binding(
    builder: FunctionBuilder, signature: Signature, argument_nodes: list[Cursor | None]
) -> bool:
    """Return True if a temporary binds to a non-const `T&`, as MSVC allows, and no class is passed by value."""
    pairs = list(zip(signature.parameters, argument_nodes, strict=False))
    return all(parameter.kind != "record" for parameter, _ in pairs) and any(
        each and get_value_category(builder, each) == "prvalue"
        for parameter, each in pairs
        if parameter.kind == "reference" and not (parameter.const or parameter.rvalue)
    )


def _align_arguments(builder: FunctionBuilder, node: Cursor, name: Cursor) -> list[Cursor | None] | None:
    """Assign the remaining operands of `node` to argument positions, using the commas in its text."""
    call_span = builder.sources.get_span(node)
    arguments_span = Span(call_span.file, builder.sources.get_span(name).end, call_span.end)
    code = arguments_span.get_code()
    if not code.lstrip().startswith(b"(") or not code.endswith(b")"):
        return None
    parsed_operands = [(builder.sources.get_span(operand), operand) for operand in node.operands[1:]]
    commas = []
    depth = 0
    for offset, character in enumerate(code, arguments_span.start):
        depth += (character in b"([{") - (character in b")]}")
        if (
            character == ord(",")
            and depth == 1
            and not any(span.start <= offset < span.end for span, _ in parsed_operands)
        ):
            commas.append(offset)
    argument_nodes: list[Cursor | None] = [None] * (len(commas) + 1) if code.strip(b"() \t\r\n") else []
    for span, operand in parsed_operands:
        position = sum(comma < span.start for comma in commas)
        if position >= len(argument_nodes) or argument_nodes[position]:
            return None
        argument_nodes[position] = operand
    return argument_nodes
