"""Evaluates the IR's lvalues and values in the current state."""

from ortlint.analysis.domain import arithmetic, heap
from ortlint.analysis.domain.addresses import get_type_at
from ortlint.analysis.domain.naming import get_name
from ortlint.analysis.domain.state import State
from ortlint.analysis.domain.values import (
    FIELD_TYPES,
    AbstractValue,
    Actual,
    Address,
    FunctionValue,
    Membership,
    Moved,
    Obj,
    Path,
    Ref,
    StringKey,
    Unknown,
)
from ortlint.analysis.execution import obligations
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.ir import code
from ortlint.ownership import Step


def get_global_variable(context: AnalysisContext, symbol: code.Symbol) -> Obj:
    if (obj := context.objects.globals.get(symbol)) is None:
        obj = context.objects.globals[symbol] = Obj(variable=True, escaped=True)
        if declared := context.view.program.globals.get(symbol):
            obj.name, obj.type = declared.variable.name, declared.variable.type
            obj.origin = Step("allocate", declared.variable.loc, obj.name)
    return obj


def evaluate_lvalue(context: AnalysisContext, lvalue: code.LValue) -> Address:
    """Return the address of `lvalue` for a read or write, and check each pointer that it dereferences."""
    if type(lvalue) is code.Local:
        return context.stack.frames[-1].get_variable(lvalue.index), ()
    if type(lvalue) is code.Field:
        obj, path = evaluate_lvalue(context, lvalue.base)
        return obj, _get_member_path(context, obj, path, lvalue.name)
    if type(lvalue) is code.Deref:
        pointer = evaluate_rvalue(context, lvalue.pointer)
        if type(pointer) is Ref and pointer.invalidation is None and not pointer.history:
            return pointer.obj, pointer.path
        context.checker.on_use(
            context,
            pointer,
            holder=_get_pointer_address(context, lvalue.pointer)
            if type(pointer) is Ref and pointer.invalidation
            else None,
        )
        return heap.resolve_pointer(context, pointer)
    if type(lvalue) is code.Global:
        return get_global_variable(context, lvalue.symbol), ()
    return context.stack.frames[-1].result, ()


def _get_member_path(context: AnalysisContext, obj: Obj, path: Path, name: str) -> Path:
    """Append `name` to `path`. A negative offset from a member, as in `container_of`, is the enclosing struct."""
    is_before_member = (
        len(path) > 1 and type(offset := path[-1]) is int and offset < 0 and isinstance(path[-2], FIELD_TYPES)
    )
    if is_before_member and not context.types.get_field(get_type_at(context.types, (obj, path)), name):
        return *path[:-2], name
    return *path, name


def _get_pointer_address(context: AnalysisContext, value: code.Value) -> Address | None:
    while type(value) is code.Offset:
        value = value.pointer
    return evaluate_lvalue(context, value.lvalue) if type(value) is code.Load else None


def _evaluate_address_of(context: AnalysisContext, lvalue: code.LValue) -> AbstractValue:
    """Return a pointer to `lvalue`.

    This is not a use, and the result keeps the history and loan of the base pointer.
    """
    if type(lvalue) is code.Deref:
        return evaluate_rvalue(context, lvalue.pointer)
    if type(lvalue) is code.Field:
        base = _evaluate_address_of(context, lvalue.base)
        arithmetic.assume_dereferenced(context.state.path_condition, base)
        return _extend_pointer(context, base, lvalue.name)
    return Ref(*evaluate_lvalue(context, lvalue))


def _extend_pointer(context: AnalysisContext, pointer: AbstractValue, key: AbstractValue) -> AbstractValue:
    if type(pointer) is Ref:
        path = _get_member_path(context, pointer.obj, pointer.path, key) if type(key) is str else (*pointer.path, key)
        return Ref(pointer.obj, path, "points", pointer.history, pointer.loan, pointer.invalidation)
    return pointer if type(pointer) is Moved else Ref(*heap.extend_address(heap.resolve_pointer(context, pointer), key))


def evaluate_rvalue(context: AnalysisContext, value: code.Value) -> AbstractValue:
    if type(value) is code.Load:
        address = evaluate_lvalue(context, value.lvalue)
        if not value.pointer:
            return heap.load_scalar(context, address)
        loaded = heap.load_pointer(context, address)
        if type(loaded) is Ref and loaded.ownership != "points":
            return loaded.make_raw_pointer().add_step(context.make_step("point", get_name(context, address)))
        return loaded
    if type(value) is code.Const:
        return value.value if type(value.value) is str else int(value.value or 0)
    if type(value) is code.AddressOf:
        return _evaluate_address_of(context, value.lvalue)
    if type(value) is code.Operation:
        return _evaluate_operation(
            context, value.operator, [evaluate_rvalue(context, operand) for operand in value.operands]
        )
    if type(value) is code.Offset:
        return heap.offset_pointer(
            evaluate_rvalue(context, value.pointer), make_element_key(context, evaluate_rvalue(context, value.index))
        )
    if type(value) is code.Decay:
        return _extend_pointer(context, _evaluate_address_of(context, value.lvalue), 0)
    if type(value) is code.FunctionRef:
        return FunctionValue(value.callee)
    assert type(value) is code.Unknown
    for read in value.reads:
        evaluate_rvalue(context, read)
    return Unknown()


def make_element_key(context: AnalysisContext, scalar: AbstractValue) -> AbstractValue:
    scalar = arithmetic.resolve_constant(context.state.path_condition, scalar)
    return StringKey(scalar) if type(scalar) is str else scalar


def convert_to_scalar(abstract_value: AbstractValue) -> AbstractValue:
    """Convert `abstract_value` to a scalar.

    A pointer becomes 0 or 1, or its target object as a symbol if it may be null.
    """
    if type(abstract_value) is Ref:
        return abstract_value.obj if abstract_value.obj.nullable else 1
    return 0 if type(abstract_value) is Moved else 1 if type(abstract_value) is FunctionValue else abstract_value


def _evaluate_operation(context: AnalysisContext, symbol: str, operands: list[AbstractValue]) -> AbstractValue:
    if len(operands) == 1:
        scalar = convert_to_scalar(operands[0])
        if symbol in ("!", "-"):
            return arithmetic.negate_condition(scalar) if symbol == "!" else arithmetic.apply_operator("-", 0, scalar)
        return scalar if symbol == "+" else Unknown()
    left, right = operands
    if type(left) is Ref and type(right) is Ref and symbol not in ("&&", "||"):
        if symbol in ("==", "!=") and (_is_replaced_by(left, right) or _is_replaced_by(right, left)):
            return int(symbol == "!=")
        if left.obj is right.obj and left.path[:-1] == right.path[:-1] and left.path:
            return arithmetic.apply_operator(symbol, left.path[-1], right.path[-1])
        if symbol in ("==", "!=") and left.obj.origin and right.obj.origin:
            return int((left[:2] == right[:2]) == (symbol == "=="))
        return arithmetic.apply_operator(symbol, left[:2], right[:2])
    return arithmetic.apply_operator(symbol, convert_to_scalar(left), convert_to_scalar(right))


def _is_replaced_by(old: Ref, new: Ref) -> bool:
    """Return True if `old` dangles and `new` is in other storage. One object stands for both after a reallocation."""
    if old.invalidation is None or new.invalidation:
        return False
    return old.obj is not new.obj or old.invalidation.step.kind == "reallocate"


def evaluate_argument(context: AnalysisContext, argument: code.Argument) -> Actual:
    value = evaluate_rvalue(context, argument.value)
    # A member that is read through a downcast has no type, which would show that it is a reference.
    if type(value) is Ref and value.obj.type is None and argument.mode != "value":
        arithmetic.assume_dereferenced(context.state.path_condition, value)
    return Actual(value, argument.type, argument.mode, argument.loc)


def assume_condition(context: AnalysisContext, condition: AbstractValue, truth: bool) -> None:
    for subject, is_true in arithmetic.assume_condition(context.state.path_condition, condition, truth):
        if type(subject) is Obj and subject.outputs is not None:
            obligations.resolve_status_branch(context, subject, failed=is_true)
        elif type(subject) is Obj and not is_true:
            heap.remove_obligation(context, subject)
        elif type(subject) is Membership and is_true and heap.load_scalar(context, subject.entry) == subject.version:
            heap.write_value(context, subject.entry, 1)  # a join with a path that inserts the key then keeps it


def assume_statuses(context: AnalysisContext, condition: AbstractValue) -> None:
    """Assume only the facts about status values that follow from `condition` being true."""
    for subject, is_true in arithmetic.assume_condition(context.state.path_condition.copy(), condition, True):
        if type(subject) is Obj and subject.outputs is not None:
            assume_condition(context, subject, is_true)


def fork_on_condition(context: AnalysisContext, condition: AbstractValue, truth: bool) -> list[State]:
    """Return forks of the current state in which the undecided `condition` has the value `truth`."""
    states = []
    for alternative in arithmetic.split_condition(context.state.path_condition, condition, truth):
        forked = context.fork()
        for part, is_true in alternative:
            assume_condition(forked, part, is_true)
        # A condition that another bound implies is still recorded, since a join may drop that bound.
        if not arithmetic.has_conflicting_bounds(forked.state.path_condition, len(context.state.path_condition)):
            states.append(forked.state)
    return states
