"""What precedes the body of an inlined function: binding its parameters, and constructing its members."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from ortlint.analysis.domain import heap
from ortlint.analysis.domain.state import State
from ortlint.analysis.domain.values import (
    AbstractValue,
    Actual,
    Frame,
    Ref,
    Unconstructed,
)
from ortlint.analysis.execution import construction
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.execution.destruction import (
    list_members,
)
from ortlint.analysis.execution.paths import (
    apply_to_states,
    apply_with_outcomes,
)
from ortlint.ir.unit import Function


class Binding(NamedTuple):
    """The state and the arguments of one path at function entry."""

    state: State
    this: AbstractValue
    arguments: Sequence[Actual]


def bind_parameters(context: AnalysisContext, frame: Frame, binding: Binding) -> None:
    function, first = frame.function, 0
    if function.owner:
        heap.write_value(
            context,
            (frame.get_variable(0), ()),
            binding.this if binding.this is not None else context.statement.unknown,
        )
        first = 1
    for index, argument in enumerate(binding.arguments[: function.parameter_count], first):
        parameter = frame.get_variable(index)
        expected_type = context.types.remove_reference(parameter.type or "")
        is_reference = expected_type != parameter.type
        exact = expected_type in context.types.get_class_hierarchy(argument.type) or not context.types.is_object(
            expected_type
        )
        if (
            type(argument.value) is not Ref
            and context.types.is_object(expected_type)
            and argument.type == expected_type
        ):
            parameter.escaped = True
            if is_reference:
                heap.write_value(context, (parameter, ()), argument.value)
        elif is_reference and argument.mode != "value" and exact:
            heap.write_value(context, (parameter, ()), argument.value)
        elif is_reference:
            converted = heap.allocate_object(context, expected_type, None, "")
            construction.construct_value(context, (converted, (0,)), expected_type, [argument])
            heap.write_value(context, (parameter, ()), Ref(converted))
        elif argument.mode == "rvalue" and argument.type == expected_type and _is_temporary(argument.value):
            assert type(argument.value) is Ref
            heap.relocate_cells(context, argument.value.obj, (parameter, ()))
        elif context.types[expected_type].kind != "unknown":
            construction.construct_value(context, (parameter, ()), expected_type, [argument])


def _is_temporary(value: AbstractValue) -> bool:
    return type(value) is Ref and value.obj.variable and not (value.obj.name or value.path or value.invalidation)


def construct_members(context: AnalysisContext, function: Function, states: list[State]) -> list[State]:
    """Construct the members in declaration order, regardless of the order of the initialisers."""
    written = {initializer.target: initializer.body for initializer in function.initializers}
    definition = context.types.get_definition(function.owner)
    if function.owner in written or not definition or not states:
        return context.interpreter.execute_statements(context, list(written.values()), states)
    first_path = context.bind(states[0])
    this = heap.resolve_pointer(
        first_path, heap.load_pointer(first_path, (context.stack.frames[-1].get_variable(0), ()))
    )
    members = list_members(context, this, definition, "construction")
    wrappers = [
        it for it in members if it[0] and context.types.get_model(it[1]) and context.types.has_tracked_object(it[1])
    ]
    for name, _, member_operation in wrappers:
        apply_to_states(
            context,
            states,
            partial(
                heap.write_value,
                address=heap.extend_address(this, name),
                abstract_value=Unconstructed(member_operation),
            ),
        )
    for member in members:
        name, type_id, member_operation = member
        if member in wrappers:
            apply_to_states(context, states, partial(heap.erase_cells, address=heap.extend_address(this, name)))
        with context.stack.enter_member_operation(member_operation):
            if body := written.get(name or type_id):
                states = context.interpreter.execute_statements(context, [body], states)
            else:
                states = apply_with_outcomes(
                    context,
                    states,
                    partial(
                        construction.construct_default_member,
                        address=this,
                        owner=definition,
                        name=name,
                        type_id=type_id,
                    ),
                )
    return states
