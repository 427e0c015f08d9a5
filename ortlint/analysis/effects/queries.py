"""Handlers for the model effects that mark a call as a query."""

from ortlint.analysis.domain import arithmetic, heap
from ortlint.analysis.domain.values import FOUND, MEMBERSHIP, QUERIES, Path, Ref, StringKey
from ortlint.analysis.execution.call_site import CallSite
from ortlint.analysis.execution.query_results import get_result_address, list_content_keys, load_result
from ortlint.analysis.execution.value_keys import list_argument_keys
from ortlint.analysis.program.loop_summary import is_read_only
from ortlint.analysis.program.verb_traits import VerbTrait
from ortlint.models.effects import Effect
from ortlint.models.library import CallModel


def apply_query(site: CallSite, effect: Effect) -> None:
    """Give the call the result that it had for `effect.object` and for the same arguments."""
    assert effect.object
    source = site.get_slot(effect.object)
    if site.result.address and (source.address or effect.object.root == "global"):
        load_result(site, get_result_address(site, source.address, list_content_keys(site, source)))


def apply_scan(site: CallSite, effect: Effect) -> None:
    """Give the call the result that it had for the same arguments, and the same elements in their ranges."""
    context, result, keys = site.context, site.get_slot(effect.subject), list_argument_keys(site)
    if result.address is None or None in keys:
        return
    value = heap.load_scalar(context, (context.objects.library, (QUERIES, StringKey(site.callee.name), *keys)))
    if context.types.is_object(result.type):
        heap.write_value(context, heap.extend_address(result.address, *FOUND), value)
    elif type(pointer := heap.peek_value(context, result.address)) is Ref:
        heap.write_value(context, result.address, pointer._replace(path=(*pointer.path[:-1], value)))
    elif not context.types.is_pointer(result.type):
        heap.write_value(context, result.address, value)


def havoc_receiver_queries(site: CallSite, model: CallModel | None) -> None:
    """Drop the remembered results for the receiver of a non-const method.

    An element access of a map may insert an element but removes none, so it keeps the results that are true.
    """
    context, receiver = site.context, site.receiver and site.receiver.value
    if not (site.receiver and type(receiver) is Ref):
        return
    if not (receiver.obj.read_paths or context.state.has_written_scalars(receiver.obj)):
        return
    is_access = bool(model and model.effects and all(is_read_only(context.view, it) for it in model.effects))
    if is_access and not ((container := context.types.get_model(site.receiver.type)) and container.layout == "map"):
        return

    keeps_keys = is_access or any(
        context.view.has_trait(it, VerbTrait.UPDATES_KEYS) for it in (model.effects if model else ())
    )

    def is_preserved(path: Path) -> bool:
        if path[len(receiver.path) :][: len(MEMBERSHIP)] == MEMBERSHIP:
            return keeps_keys
        result = heap.load_scalar(context, (receiver.obj, path))
        return is_access and bool(arithmetic.decide_condition(context.state.path_condition, result))

    heap.havoc_scalars(context, (receiver.obj, (*receiver.path, QUERIES)), is_preserved)
