"""The one query behind the `dangling-*` rules, which differ only in what was borrowed."""

from collections.abc import Callable, Iterator

from ortlint.plugin import Hazard, Loc, Ownership, Party, Problem, Sources, Step

from .expressions import format_expression
from .messages import (
    apply_description,
    describe_object,
    find_last_step,
    format_callee,
    format_code,
    format_function,
    get_detail,
    get_noun,
    make_problem,
)
from .query import select_hazards
lazy from ..fixes.selection import select_dangling_fix


def find_dangling_problems(
    ownership: Ownership,
    sources: Sources,
    rule: str,
    *,
    referent_noun: str,
    relation: str,
    format_help: Callable[[Hazard], str],
) -> Iterator[Problem]:
    """Yield the problems of `rule`.

    `referent_noun` names the invalidated object; if empty, the hazard's noun is used. `relation` is a verb such as
    "points into".
    """
    for original in select_hazards(ownership, rule):
        hazard = apply_description(original)
        noun = referent_noun or original.subject.noun or "dependency"
        message = (
            f"{_describe_borrower(hazard)} {relation} {_describe_referent(hazard, noun, relation, sources)}, "
            f"which {_describe_invalidation(hazard)}"
        )
        is_task = get_noun(hazard.holder) in ("thread", "asynchronous run")
        help_text = _format_task_help(hazard, noun) if is_task else format_help(hazard)
        if _is_freed_pointer(hazard):
            message = f"{describe_object(hazard.subject)} {_describe_invalidation(hazard)}"
            help_text = f"free {format_code(hazard.subject.name)} after its last use"
        yield make_problem(original, message, help_text, select_dangling_fix(original, noun, ownership, sources))


def find_invalidation_step(hazard: Hazard) -> Step | None:
    """Return the step of `hazard` that invalidates the referent."""
    step = hazard.step("scope-end", "temporary-end", "member-end", "exit", "free", "replace", "reallocate")
    return step or find_last_step(hazard, "move")  # a short string is stored inside its owner


def get_invalidation_kind(hazard: Hazard) -> str:
    if hazard.description and hazard.description.invalidating_function.startswith("~"):
        return "member-end"  # however the destructor does it, the cause is the lifetime of its object
    invalidation = find_invalidation_step(hazard)
    return invalidation.kind if invalidation else ""


def get_escape_route(hazard: Hazard) -> str:
    return get_detail(find_last_step(hazard, "escape"))


def format_referent_name(hazard: Hazard, default: str) -> str:
    return format_code(hazard.subject.name, default)


def format_holder_name(hazard: Hazard, default: str) -> str:
    holder = hazard.holder
    return format_code(holder.name if holder else "", f"the {get_noun(holder, default)}")


def _is_freed_pointer(hazard: Hazard) -> bool:
    """Return True if the pointer that is used is the one that was freed, so that the referent has no other name."""
    name, holder = hazard.subject.name, hazard.holder
    is_same = bool(name and holder and (holder.name, holder.noun) == (name, "pointer"))
    return is_same and (hazard.kind, get_invalidation_kind(hazard)) == ("use-after-end", "free")


def _format_task_help(hazard: Hazard, noun: str) -> str:
    task, referent = get_noun(hazard.holder), format_referent_name(hazard, f"the {noun}")
    return f"keep {referent} alive and unchanged until the {task} has finished, for example by waiting for it"


def _describe_borrower(hazard: Hazard) -> str:
    """Describe the borrower. The holder's name may be that of a container or object that contains it."""
    noun, name = get_noun(hazard.holder), hazard.holder.name if hazard.holder else ""
    noun = "object" if noun == "buffer" else noun  # a heap block that holds a borrower
    if get_escape_route(hazard) == "return":
        return f"returned {noun}"
    if not name:
        return noun
    return (
        format_code(name)
        if noun in ("pointer", "object", name) or noun.endswith(" object")
        else f"{noun} in {format_code(name)}"
    )


def _describe_referent(hazard: Hazard, noun: str, relation: str, sources: Sources) -> str:
    if not hazard.subject.name and get_invalidation_kind(hazard) == "temporary-end":
        # The finding may be at a use, which several temporaries share.
        expression = format_expression(_find_temporary_loc(hazard), sources)
        return f"a temporary {get_noun(hazard.subject, noun)}{expression and f' from {expression}'}"
    if not hazard.subject.name:
        return f"its {noun}"
    return (
        format_code(hazard.subject.name)
        if relation == "points into"
        else describe_object(Party(hazard.subject.name, noun))
    )


def _find_temporary_loc(hazard: Hazard) -> Loc | None:
    """The location of a subject that is a member of the temporary is its declaration, outside the statement."""
    loc, end = hazard.subject.loc, hazard.step("temporary-end")
    if loc is None or end is None or loc.file != end.loc.file:
        return None
    return loc if end.loc.line <= loc.line <= end.loc.end_line else None


def _describe_invalidation(hazard: Hazard) -> str:
    invalidation = find_invalidation_step(hazard)
    if hazard.kind == "use-before-construction":
        return "is not yet constructed"
    if get_invalidation_kind(hazard) == "temporary-end":
        return "is destroyed at the end of its statement"
    if hazard.kind == "escape" and (invalidation is None or invalidation.kind == "scope-end"):
        function = (invalidation and invalidation.function) or hazard.scope
        return f"is destroyed when {format_function(function, 'the function')} returns"
    by = f" by {format_callee(invalidation)}" if format_callee(invalidation) else ""
    callee = format_function(hazard.description.invalidating_function if hazard.description else "")
    descriptions = {
        "free": f"is freed{'' if callee else by}",
        "reallocate": f"is reallocated{'' if callee else by}",
        "replace": f"is invalidated{'' if callee else by}" if by else "is replaced",
        "move": "is moved from",
        "scope-end": "is destroyed" if callee else "goes out of scope",
    }
    description = descriptions.get(get_invalidation_kind(hazard), "is destroyed") + (callee and f" in {callee}")
    if hazard.kind == "use-after-end":
        user = format_callee(find_last_step(hazard, "use"))
        use = "its use" if hazard.operation_loc else "this use"
        return f"{description} before {f'{user} uses it' if user else use}"
    if hazard.step("destroy"):
        return f"{description} before the {get_noun(hazard.holder)} is destroyed"
    return f"{description} while it is still needed"
