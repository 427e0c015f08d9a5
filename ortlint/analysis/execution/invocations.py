"""Resolves a call to a callable object as `std::invoke` does: a function, a member function, a closure or a binder."""

from collections.abc import Sequence
from typing import NamedTuple

from ortlint.analysis.domain import heap
from ortlint.analysis.domain.addresses import get_type_at
from ortlint.analysis.domain.values import AbstractValue, Actual, Address, FunctionValue, Ref
from ortlint.analysis.execution.call_site import make_reference_argument
from ortlint.analysis.execution.construction import load_argument_value
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.ir.code import Symbol, TypeId


class Invocation(NamedTuple):
    """`is_virtual` means that the call is through a pointer to a member function, which may be overridden."""

    symbol: Symbol
    receiver: Actual | None
    arguments: Sequence[Actual]
    is_virtual: bool = False

    @property
    def this(self) -> Address | None:
        value = self.receiver.value if self.receiver else None
        return (value.obj, value.path) if type(value) is Ref and not value.invalidation else None


def resolve_invocation(
    context: AnalysisContext, value: AbstractValue, arguments: Sequence[Actual]
) -> Invocation | None:
    """Return the call of `value` with `arguments`, or None if the function is unknown."""
    types, receiver, visited = context.types, None, set[Address]()
    while type(value) is Ref and not value.invalidation and (address := (value.obj, value.path)) not in visited:
        visited.add(address)
        type_id = get_type_at(types, address)
        if operators := _list_call_operators(context, type_id):
            value = _select_overload(context, operators, arguments)
            receiver = make_reference_argument(context, address, type_id)
        elif (model := types.get_model(type_id)) and model.binds:
            function, *arguments = _expand_binder(context, address, type_id, model.binds, arguments)
            value = function.value
        else:
            value = heap.peek_value(context, address)
    if type(value) is not FunctionValue:
        return None
    callee = context.view.program.callees.get(value.callee)
    if callee is None:
        return Invocation(value.callee, receiver, arguments)
    if is_member := callee.kind == "method" and not callee.name.endswith("::operator()") and bool(arguments):
        receiver, arguments = _load_receiver(context, arguments[0]), arguments[1:]
    # A thread passes a stop token before the arguments.
    parameters = [*[""] * len(arguments), *callee.parameters][-len(arguments) :] if arguments else []
    arguments = [_unwrap_reference(context, *pair) for pair in zip(arguments, parameters, strict=True)]
    return Invocation(value.callee, receiver, arguments, is_member)


def _list_call_operators(context: AnalysisContext, type_id: TypeId | None) -> list[Symbol]:
    definitions = filter(None, map(context.types.get_definition, context.types.get_class_hierarchy(type_id)))
    return [method.symbol for it in definitions for method in it.methods if method.role == "call"]


def _select_overload(
    context: AnalysisContext, operators: Sequence[Symbol], arguments: Sequence[Actual]
) -> FunctionValue | None:
    """Return the one of `operators` that fits `arguments` best, or None if that is ambiguous."""
    types, callees = context.types, context.view.program.callees

    def count_matches(symbol: Symbol) -> int:
        parameters = callees[symbol].parameters if symbol in callees else ()
        if len(parameters) != len(arguments):
            return -1
        return sum(map(is_match, map(types.remove_reference, parameters), arguments, strict=True))

    def is_match(parameter: TypeId, argument: Actual) -> bool:
        if argument.type or type(argument.value) is not Ref:
            return parameter in types.get_class_hierarchy(argument.type)
        # A deleter is passed a pointer without a type.
        target, kind = argument.value.obj, types.get_object_kind(parameter)
        return kind is target.kind if target.kind else types.get_element(parameter) == target.type

    best, *others = sorted(operators, key=count_matches, reverse=True)
    is_ambiguous = others and count_matches(others[0]) == count_matches(best)
    return None if is_ambiguous else FunctionValue(best)


def _expand_binder(
    context: AnalysisContext, address: Address, type_id: TypeId | None, placeholder: str, arguments: Sequence[Actual]
) -> list[Actual]:
    """Return the members of the binder at `address`, with the one of `arguments` that each `placeholder` selects."""
    expanded = []
    for member in context.types.get_fields(type_id):
        found = context.types[member.type]
        selected = arguments[found.constants[0] - 1 :] if found.name == placeholder and found.constants else ()
        own = make_reference_argument(context, heap.extend_address(address, member.name), member.type)
        expanded.append(selected[0] if selected else own)
    return expanded


def _load_receiver(context: AnalysisContext, argument: Actual) -> Actual:
    """Return the object that `argument` is, or that it points to as a raw or smart pointer."""
    types = context.types
    model = types.get_model(argument.type)
    is_indirect = model and (
        model.deleter or (model.holds == "points" and model.layout == "single" and not model.object)
    )
    if is_indirect or types.is_pointer(argument.type):
        return Actual(load_argument_value(context, argument), types.get_element(argument.type), "lvalue", argument.loc)
    return argument


def _unwrap_reference(context: AnalysisContext, argument: Actual, parameter_type: TypeId) -> Actual:
    """Convert `argument` to its referent if it is a wrapper, as from `std::ref`, of the type that the parameter has."""
    types, element = context.types, context.types.get_element(argument.type)
    if types.is_view(argument.type) and types.remove_reference(parameter_type) in types.get_class_hierarchy(element):
        return Actual(load_argument_value(context, argument), element, "lvalue", argument.loc)
    return argument
