"""Checks each copy of a move-only type against the compiler, because its finding claims a compile error."""

from collections.abc import Collection, Iterable

from ortlint.analysis.results import get_operation_loc
from ortlint.engine.tasks import ParseTask
from ortlint.frontend.copy_diagnostics import CopyDiagnostics
from ortlint.ir.code import RejectedCopy
from ortlint.ir.unit import Unit
from ortlint.ir.walk import list_statements
from ortlint.ownership import Hazard


def find_accepted_copies(copies: Collection[Hazard], units: Iterable[tuple[Unit, ParseTask]]) -> set[Hazard]:
    """Return the `copies` that clang rejects in none of `units`.

    A unit is parsed again, with library bodies, only if it contains a copy that the first parse did not reject.
    """
    accepted = set(copies)
    for unit, task in units:
        files = {get_operation_loc(copy).file for copy in accepted}
        functions = [function for function in unit.functions if function.loc.file in files]
        rejected = {
            it.loc.start for function in functions for it in list_statements(function) if type(it) is RejectedCopy
        }
        accepted = {copy for copy in accepted if get_operation_loc(copy).start not in rejected}
        defining_files = {it.loc.file for it in functions} | {it.loc.file for it in unit.classes}
        if unconfirmed := [copy for copy in accepted if get_operation_loc(copy).file in defining_files]:
            diagnostics = CopyDiagnostics(task.job, task.overlays, task.disk_cache.directory)
            for copy in unconfirmed:
                type_names = [party.noun for party in (copy.subject, copy.holder) if party]
                if diagnostics.is_rejected(get_operation_loc(copy), type_names):
                    accepted.remove(copy)
    return accepted
