"""For `ortlint doctor`: the user's model entries that match nothing, and entries for the owners that have no model."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from ortlint.analysis.checkers.sites import UNKNOWN_OWNER
from ortlint.engine.plan import Planner
from ortlint.engine.tasks import load_unit
from ortlint.ir.code import Call
from ortlint.ir.location import Loc
from ortlint.ir.unit import Unit
from ortlint.ir.walk import list_statements
from ortlint.models import Models, load_models
from ortlint.models.loader import list_unmatched_entries
from ortlint.project.job import Job
from ortlint.project.project import Project

_PLACEHOLDER_SCOPE = re.compile(r"^ortlint_unknown::scope_(\w*)::")
_PLACEHOLDER_VALUE = "ortlint_unknown::Any"


def find_unmatched_entries(project: Project, planner: Planner) -> list[str]:
    if not project.settings.models:
        return []
    type_names, callee_names = set[str](), set[str]()
    for unit in _iter_units(planner, list(dict.fromkeys(chain(*planner.defining_jobs.values())))):
        type_names.update(it.name for it in unit.types.values())
        callee_names.update(it.name for it in unit.callees.values())
    return list_unmatched_entries(project.settings.models, type_names, callee_names)


def suggest_model(project: Project, planner: Planner) -> list[str]:
    """Return the lines of a model file for the classes that borrowed pointers of unknown owner come from."""
    losses = (loss for result in planner.results.values() for facts in result.site_facts for loss in facts.losses)
    locations = {loss.cause.loc for loss in losses if loss.cause.reason == UNKNOWN_OWNER}
    if not locations:
        return []
    models, accessors = load_models(project.settings.models), set[tuple[str, str]]()
    for loc in locations:
        for unit in _iter_units(planner, planner.defining_jobs.get(project.get_path(loc.file), [])[:1]):
            accessors.update(_find_accessors(unit, loc, models))
    if not accessors:
        return []
    new_types = sorted({owner for owner, _ in accessors} - models.types.keys())
    return [
        *(
            ["[types]", '# Use holds = "shares" if copies share the storage, or "points" for a view.']
            if new_types
            else []
        ),
        *(f'"{owner}" = {{ holds = "owns", layout = "sequence" }}' for owner in new_types),
        "[calls]",
        *(f'"{owner}::{method}" = "result points this"' for owner, method in sorted(accessors)),
    ]


def _iter_units(planner: Planner, jobs: list[Job]) -> Iterator[Unit]:
    return (load_unit(entry.unit, planner.units.get_task(job)) for job in jobs if (entry := planner.units[job]))


def _find_accessors(unit: Unit, loc: Loc, models: Models) -> list[tuple[str, str]]:
    """Return the class and method of the last unmodelled call that may return the pointer that is borrowed at `loc`."""
    for function in unit.functions:
        calls = [it for it in list_statements(function) if type(it) is Call]
        if (index := next((index for index, it in enumerate(calls) if it.loc == loc), None)) is not None:
            # Only the conversion of a placeholder to a pointer tells its accessor from its other methods.
            candidates = [
                accessor
                for call, following in pairwise(calls[: index + 1])
                if _returns_pointer(unit, call, following) and (accessor := _get_accessor(unit, call, models))
            ]
            return candidates[-1:]
    return []


def _get_result_kind(unit: Unit, call: Call) -> str:
    result = unit.types[call.result_type]
    return (unit.types[result.arguments[0]] if result.kind == "reference" else result).kind


def _returns_pointer(unit: Unit, call: Call, following: Call) -> bool:
    is_conversion = following.callee and unit.callees[following.callee].name == f"{_PLACEHOLDER_VALUE}::operator cast"
    return _get_result_kind(unit, following if is_conversion else call) == "pointer"


def _get_accessor(unit: Unit, call: Call, models: Models) -> tuple[str, str] | None:
    if not (call.callee and call.receiver and (callee := unit.callees[call.callee]).library):
        return None
    # The namespace of a placeholder is part of its scope's name.
    owner = _PLACEHOLDER_SCOPE.sub(
        lambda it: f"{it[1].replace('__', '::')}::", unit.types[call.receiver.type].name
    ).removeprefix("::")
    method = callee.name.rpartition("::")[2]
    is_known = owner == _PLACEHOLDER_VALUE or owner.startswith("std::") or models.get_overloads(f"{owner}::{method}")
    return None if is_known or not method.isidentifier() else (owner, method)
