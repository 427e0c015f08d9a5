"""The conditions under which a fact on one path may not hold in a real execution. Each docstring is logged."""

from ortlint.analysis.checkers.contracts.storage import find_global_symbol
from ortlint.analysis.debug_log import register_suppression
from ortlint.analysis.domain import arithmetic, heap
from ortlint.analysis.domain.values import Address, Obj, Term
from ortlint.analysis.execution.context import AnalysisContext


def has_assumption(context: AnalysisContext) -> bool:
    """Return True if the path took an undecided branch, other than a test of a status."""
    facts = context.state.path_condition.items()
    return not all(truth == arithmetic.IMPLIED or _is_status_test(condition) for condition, truth in facts)


def _is_status_test(condition: object) -> bool:
    if type(condition) is Term:
        return _is_status_test(condition.left)
    if type(condition) is tuple and condition[0] == "value":
        return _is_status_test(condition[1])
    return type(condition) is Obj and condition.outputs is not None


def get_root_address(address: Address) -> Address:
    while address[0].parent:
        address = address[0].parent
    return address


@register_suppression
def may_be_set_by_other_method(context: AnalysisContext, address: Address, is_length: bool) -> bool:
    """An earlier top-level call set this member, and a client or another method may change it before this call."""
    if not context.entry.call_index:
        return False
    holders = [address, *(holder for holder, _ in heap.iter_references(context, address[0]))]
    members = [(obj, path[0]) for obj, path in map(get_root_address, holders) if obj.name == "this" and path]
    return any(_may_change_member(context, obj, str(name), is_length) for obj, name in members)


def _may_change_member(context: AnalysisContext, this: Obj, name: str, is_length: bool) -> bool:
    view, types = context.view, context.types
    field = types.get_field(this.type, name)
    if is_length and field and types[field.type].length is not None:
        return False
    if field is None or field.member is None or field.member.public:
        return True
    may_change = view.may_replace if is_length else view.may_write
    owners = filter(None, map(types.get_definition, types.get_class_hierarchy(this.type)))
    symbols = (it.symbol for owner in owners for it in owner.methods if it.role == "method")
    bodies = (view.find_function(symbol) for symbol in symbols if symbol != context.entry.method)
    return any(body and may_change(body, name) for body in bodies)


@register_suppression
def may_be_initialized_elsewhere(context: AnalysisContext, address: Address) -> bool:
    """A global or member is null or empty, and code that this path did not execute may initialize it first."""
    root = get_root_address(address)[0]
    symbol = find_global_symbol(context, root)
    if symbol is None:
        return bool(context.entry.call_index) and root.name == "this"
    if not context.entry.whole_program or context.entry.imports:
        return True
    users = (it for it in context.view.program.list_functions() if symbol in it.references)
    return any(it.name not in context.entry.first_call_indices for it in users)


@register_suppression
def may_be_optional_argument(context: AnalysisContext) -> bool:
    """A null or empty value is used in a callee or an `if`, after an undecided branch that may test for it."""
    return (len(context.stack.frames) > 1 or context.flow.arm is not None) and has_assumption(context)


@register_suppression
def may_come_from_default_override(context: AnalysisContext) -> bool:
    """A virtual method may have returned the null value, and the object's real class may override that method."""
    return context.entry.has_assumed_override


@register_suppression
def has_assumed_template_arguments(context: AnalysisContext) -> bool:
    """No code uses this template, so its types and constants are not those of any real instantiation."""
    return any(frame.function.is_synthetic for frame in context.stack.frames)


@register_suppression
def may_dispatch_on_type(context: AnalysisContext, is_type_queried: bool) -> bool:
    """The function queries an element type or took an undecided branch, so it may select the type at run time."""
    return is_type_queried or has_assumption(context)


@register_suppression
def is_conditional_view(context: AnalysisContext) -> bool:
    """The view is created in an arm of an `if`, whose condition may be that the tensor has the type of the view."""
    return context.flow.arm is not None and has_assumption(context)
