"""Records the definitions in other files that the executed calls need, so that only those files are parsed."""

from collections.abc import Iterator

from ortlint.analysis.domain import heap
from ortlint.analysis.domain.addresses import get_type_at
from ortlint.analysis.domain.values import Obj, Ref
from ortlint.analysis.execution.call_site import CallSite
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.execution.inlining import has_tracked_input
from ortlint.analysis.program.imports import (
    find_transitive_imports,
    iter_missing_definitions,
    iter_overrider_imports,
    make_import,
    may_exchange_pointers,
    may_yield_pointer,
    may_yield_storage,
)
from ortlint.analysis.program.linker import Import
from ortlint.ir.code import Symbol, TypeId
from ortlint.ir.unit import Function


def record_call(site: CallSite, symbol: Symbol, function: Function | None, virtual: bool, is_skipped: bool) -> None:
    """Record what the call to the project function `symbol`, which resolved to `function`, needs from other files."""
    context, view, entry = site.context, site.context.view, site.context.entry
    if function and is_skipped and function.symbol not in entry.skipped_callees:
        entry.skipped_callees.add(function.symbol)
        entry.imports |= find_transitive_imports(view, [function], site.receiver.type if site.receiver else None)
    if function and not virtual:
        return
    yields_pointer = may_yield_pointer(context.types, site.callee, site.result.type) and not site.is_unrelated
    # A virtual call that resolves to the only linked body is wrong if another file has an overrider.
    required = (
        bool(function and not is_skipped)
        or (yields_pointer and not _yields_only_local_object(site))
        or has_tracked_input(site)
        or any(_has_lent_storage(context, it) for it in context.objects.globals.values())
    )
    if yields_pointer and not required:
        entry.owner_imports.update(_iter_call_imports(site, symbol, virtual, required=True))
    shares_globals = entry.whole_program or any(
        view.types.has_tracked_object(it.type) for it in context.objects.globals.values()
    )
    if required or shares_globals or may_exchange_pointers(view, symbol, site.receiver.type if site.receiver else None):
        entry.imports.update(_iter_call_imports(site, symbol, virtual, required))


def _has_lent_storage(context: AnalysisContext, variable: Obj) -> bool:
    """Return True if the library borrows a buffer of the global `variable`, which any callee may replace."""
    targets = (it.obj for it in heap.get_cells(context, variable).values() if type(it) is Ref)
    return any(
        ref.loan and ref.loan.role == "buffer"
        for obj in targets
        if obj.first_borrow
        for _, ref in heap.iter_references(context, obj)
    )


def _yields_only_local_object(site: CallSite) -> bool:
    """Return True if the call gives a local a pointer to a plain class. A borrow through that has no known owner."""
    context, address = site.context, site.result.address
    is_local = address and any(
        address[0] in it.variables[it.function.input_count :] for it in context.stack.frames[-1:]
    )
    has_output = may_yield_pointer(context.types, site.callee, None)
    return bool(is_local) and not (has_output or may_yield_storage(context.types, site.callee, site.result.type))


def _iter_call_imports(site: CallSite, symbol: Symbol, virtual: bool, required: bool) -> Iterator[Import]:
    view = site.context.view
    yield from iter_missing_definitions(view, [symbol], required)
    if virtual:
        yield from iter_overrider_imports(view, make_import(view, symbol, required), *_find_receiver_class(site))


def _find_receiver_class(site: CallSite) -> tuple[TypeId | None, bool]:
    """Return the most derived class that the receiver is known to have, and whether it can be no subclass of that."""
    types, receiver = site.context.types, site.receiver
    if receiver and type(target := receiver.value) is Ref:
        found = get_type_at(types, (target.obj, target.path))
        if receiver.type in types.get_class_hierarchy(found):
            return found, target.obj.parent is None and not target.obj.escaped
    return receiver.type if receiver else None, False
