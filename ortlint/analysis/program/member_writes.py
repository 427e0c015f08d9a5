"""Summarises the members and globals that a function writes, for the calls that are not inlined."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ortlint.analysis.program.loop_summary import is_read_only, iter_writable_arguments
from ortlint.ir import code
from ortlint.ir.unit import Function
from ortlint.ir.walk import list_statements

if TYPE_CHECKING:
    from ortlint.analysis.program.view import ProgramView


class WriteSummary(NamedTuple):
    """A member counts as written if it or its pointee may be. Members are identified by name, in any class."""

    members: frozenset[str] = frozenset()
    globals: frozenset[code.Symbol] = frozenset()
    replaced_members: frozenset[str] = frozenset()  # of `members`, those that are not only dereferenced or used


def join_summaries(summaries: Sequence[WriteSummary]) -> WriteSummary:
    return WriteSummary(
        frozenset().union(*(it.members for it in summaries)),
        frozenset().union(*(it.globals for it in summaries)),
        frozenset().union(*(it.replaced_members for it in summaries)),
    )


def summarize_writes(view: ProgramView, function: Function) -> WriteSummary:
    """Return the writes of the body of `function`, without those of its callees."""
    types = view.types
    members, symbols, replaced_members = set[str](), set[code.Symbol](), set[str]()
    for statement in list_statements(function):
        used = _list_used_operands(view, statement) if type(statement) is code.Call else []
        for lvalue in _iter_written_lvalues(view, statement):
            names, root = _split_lvalue(lvalue)
            members.update(names[:1])
            replaced_members.update(() if lvalue in used else names[:1])
            if type(root) is code.Global:
                symbols.add(root.symbol)
        for type_id in _list_overwritten_types(view, function, statement):
            names = [it.name for base in types.get_class_hierarchy(type_id) for it in types.get_fields(base)]
            members.update(names)
            replaced_members.update(names)
    return WriteSummary(frozenset(members), frozenset(symbols), frozenset(replaced_members))


def _list_used_operands(view: ProgramView, call: code.Call) -> list[code.LValue]:
    """Return the operands of a modelled `call` that still hold the same object afterwards."""
    callee = view.program.callees.get(call.callee or "")
    overloads = view.get_overloads(callee.name) if callee else []
    effects = [effect for it in overloads for effect in it.effects if not is_read_only(view, effect)]
    is_tracked = call.callee is not None and view.is_tracked_call(call.callee)
    if not overloads or (effects and not is_tracked):
        return []
    changed = {(it.subject.root, it.subject.number) for it in effects}
    operands = [it for index, it in enumerate(call.arguments) if ("arg", index) not in changed and it.mode != "rvalue"]
    may_release = effects and view.types.is_pointer(call.result_type)
    if call.receiver and not may_release and all(root != "this" for root, _ in changed):
        operands.append(call.receiver)
    return [code.Deref(it.value) for it in operands]


def _list_overwritten_types(
    view: ProgramView, function: Function, statement: code.Statement
) -> list[code.TypeId | None]:
    """Return the types of the objects that `statement`, in `function`, may write as a whole."""
    if type(statement) is code.Opaque:
        return [it for lvalue in statement.lvalues for it in _iter_reachable_types(view, function, lvalue)]
    if type(statement) is code.Transfer and statement.assign:
        return [statement.type]
    if type(statement) is code.Call and not view.find_function(statement.callee):
        callee = view.program.callees.get(statement.callee or "")
        arguments = iter_writable_arguments(view, statement, callee) if callee else statement.arguments
        types = (it.type for it in arguments if it is not statement.receiver)
        return [view.types.get_element(it) if view.types.is_pointer(it) else it for it in types]
    return []


def _iter_reachable_types(view: ProgramView, function: Function, lvalue: code.LValue) -> Iterator[code.TypeId]:
    """Yield a superset of the types of the objects that `lvalue` is, contains or leads to."""
    types, (names, root) = view.types, _split_lvalue(lvalue)
    if type(root) is code.Local:
        root_type = function.locals[root.index].type
    elif type(root) is code.Global and (found := view.program.globals.get(root.symbol)):
        root_type = found.variable.type
    else:
        root_type = function.result_type
    owners = types.iter_contained_types(root_type, through_pointers=True) if names else ()
    field_types = [field.type for owner in owners if (field := types.get_field(owner, names[0]))]
    for type_id in field_types or [root_type]:
        yield from types.iter_contained_types(type_id, through_pointers=True)


def _iter_written_lvalues(view: ProgramView, statement: code.Statement) -> Iterator[code.LValue]:
    if type(statement) is code.Store:
        yield statement.lvalue
        if _is_pointer(statement.value):
            yield code.Deref(statement.value)  # it may be written through the copy
    elif type(statement) is code.Transfer:
        yield from (statement.lvalue, statement.source) if statement.move else (statement.lvalue,)
    elif type(statement) is code.DefaultInit or type(statement) is code.New:
        yield statement.lvalue
    elif type(statement) is code.Delete:
        yield code.Deref(statement.pointer)
    elif type(statement) is code.ForEach and not view.types[statement.range_type].const:
        yield statement.range
    elif type(statement) is code.Opaque:
        yield from statement.lvalues
    elif type(statement) is code.Call:
        if statement.result:
            yield statement.result
        callee = view.program.callees.get(statement.callee or "")
        overloads = view.get_overloads(callee.name) if callee else ()
        is_query = overloads and all(is_read_only(view, effect) for it in overloads for effect in it.effects)
        if not is_query or view.types.is_pointer(statement.result_type):
            arguments = iter_writable_arguments(view, statement, callee) if callee else statement.arguments
            yield from (code.Deref(it.value) for it in arguments if _is_pointer(it.value))


def _is_pointer(value: code.Value) -> bool:
    return value.pointer if type(value) is code.Load else type(value) in (code.AddressOf, code.Decay, code.Offset)


def _split_lvalue(lvalue: code.LValue) -> tuple[list[str], code.LValue | code.Value]:
    """Return the member names in `lvalue`, innermost first, and the variable from which it is reached."""
    names = []
    node: code.LValue | code.Value = lvalue
    while True:
        match node:
            case code.Field(node, name):
                names.append(name)
            case code.Deref(node) | code.Offset(node) | code.Load(node) | code.AddressOf(node) | code.Decay(node):
                pass
            case _:
                return names, node


def may_change_pointers(view: ProgramView, function: Function) -> bool:
    """Return False if the body of `function` changes only scalars and its own raw pointers."""
    types = view.types
    if types.is_object(function.result_type) and not types.is_pointer_free(function.result_type):
        return True
    for statement in list_statements(function):
        match statement:
            case code.Store(_, lvalue, value) if type(lvalue) is not code.Local:
                if _is_pointer(value) or type(value) is code.FunctionRef or value == code.Const(None):
                    return True
            case code.Call() if _may_call_change_pointers(view, statement):
                return True
            case code.New() | code.Delete() | code.Opaque() | code.Transfer() | code.StaticInit():
                return True
    return False


def _may_call_change_pointers(view: ProgramView, call: code.Call) -> bool:
    types, callee = view.types, view.program.callees.get(call.callee or "")
    if types.is_pointer(call.result_type) and call.result and type(call.result) is not code.Local:
        return True
    if callee is None or call.virtual or view.find_function(call.callee):
        return callee is None or call.virtual
    if overloads := view.get_overloads(callee.name):
        return not all(is_read_only(view, effect) for it in overloads for effect in it.effects)
    pointees = (
        types.get_element(it.type) if types.is_pointer(it.type) else it.type
        for it in iter_writable_arguments(view, call, callee)
    )
    return not callee.library or any(map(types.has_pointer, pointees))


def has_boolean_member_store(function: Function) -> bool:
    """Return True if `function` sets a member of `this` to true."""
    stores = (statement for statement in list_statements(function) if type(statement) is code.Store)
    return any(_is_own_member(store.lvalue) and store.value == code.Const(1) for store in stores)


def _is_own_member(lvalue: code.LValue) -> bool:
    return type(lvalue) is code.Field and lvalue.base == code.Deref(code.Load(code.Local(0), pointer=True))
