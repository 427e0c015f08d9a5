"""Makes the top-level calls of an entry point, as an unknown caller would."""

from collections.abc import Callable, Hashable, Sequence
from collections.abc import Set as AbstractSet

from ortlint.analysis.domain import heap
from ortlint.analysis.domain.state import State
from ortlint.analysis.domain.values import Actual, Obj, Ref
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.execution.destruction import get_pointer_cell
from ortlint.ir.unit import Function, Variable
from ortlint.ownership import Step


def get_parameters(function: Function) -> Sequence[Variable]:
    first = 1 if function.owner else 0
    return function.locals[first : first + function.parameter_count]


def make_unknown_arguments(context: AnalysisContext, function: Function) -> list[Actual]:
    """Return a distinct unknown object for each parameter of `function`."""
    arguments = []
    for variable in get_parameters(function):
        type_id, origin = context.types.remove_reference(variable.type), Step("allocate", variable.loc, variable.name)
        obj = Obj(type_id, variable.name, variable=True, escaped=True)
        if type_id != variable.type or not context.types.is_object(type_id):
            arguments.append(Actual(Ref(obj, ()), type_id, "lvalue", origin.loc))
        else:
            obj.name = ""
            if (model := context.types.get_model(type_id)) and model.holds == "shares":
                # The caller also holds a reference.
                heap.load_pointer(context, get_pointer_cell(context, (obj, ()), type_id), type_id)
            arguments.append(Actual(Ref(obj, ()), type_id, "rvalue", origin.loc))
    return arguments


def select_covering_states[T: Hashable](
    states: Sequence[State], get_features: Callable[[State], AbstractSet[T]], covered: set[T]
) -> list[tuple[State, set[T]]]:
    """Return few `states` that together have every feature outside `covered`, each with those that it adds there."""
    selected = []
    for state, features in sorted(((it, get_features(it)) for it in states), key=lambda pair: -len(pair[1])):
        if added := set(features) - covered:
            covered |= added
            selected.append((state, added))
    return selected


def remove_unreachable_objects(context: AnalysisContext, this: Obj) -> None:
    """Remove the cells that no later method of `this` can reach."""
    roots = [this, context.objects.library, context.objects.pending, *context.objects.globals.values()]
    kept = set(roots)
    for obj in roots:
        found = {cell.obj for cell in heap.get_cells(context, obj).values() if type(cell) is Ref} - kept
        kept |= found
        roots += found
    context.state.retain_cells(kept)
