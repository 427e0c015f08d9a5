"""Chooses the fix for a leak or a dangling borrow."""

from ortlint.plugin import Fix, Hazard, Ownership, Sources

from .hoist import hoist_variable
from .local_names import own_local_name
from .names import free_copied_name, keep_name_owner, remove_name_release
from .owners import own_member
from .releases import release_on_exits
from .results import consume_result, release_tested_status
from .teardown import release_in_destructor, release_in_teardown
from .temporary import name_temporary
from .views import clone_matrix, copy_error_message, postpone_release


def select_leak_fix(hazard: Hazard, ownership: Ownership, sources: Sources) -> Fix | None:
    loss = next((step for step in reversed(hazard.steps) if step.kind == "lose"), None)
    if loss is None:
        return None
    if hazard.remedy == "AllocatorFree" and (
        fix := keep_name_owner(hazard, ownership, sources)
        or free_copied_name(hazard, sources)
        or remove_name_release(hazard, sources)
    ):
        return fix
    match loss.detail:
        case "discarded":
            return consume_result(hazard, sources) or release_tested_status(hazard, sources)
        case "scope" | "throw":
            return release_on_exits(hazard, sources) or own_local_name(hazard, ownership, sources)
        case "destructor" if hazard.remedy == "delete":
            return own_member(hazard, ownership, sources)
        case "destructor":
            return release_in_destructor(hazard, ownership, sources)
        case "teardown":
            return release_in_teardown(hazard, loss, sources)
        case _:
            return None


def select_dangling_fix(hazard: Hazard, noun: str, ownership: Ownership, sources: Sources) -> Fix | None:
    """`noun` names the invalidated object."""
    ends_with_scope = hazard.step("temporary-end", "scope-end") is not None
    if hazard.role == "name" and ends_with_scope and (fix := keep_name_owner(hazard, ownership, sources)):
        return fix
    return (
        name_temporary(hazard, sources, noun)
        or clone_matrix(hazard, sources)
        or copy_error_message(hazard, sources)
        or postpone_release(hazard, sources)
        or hoist_variable(hazard, ownership, sources)
    )
