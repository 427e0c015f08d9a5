"""ORT501: a handle or allocation that the caller owns and never releases."""

from collections.abc import Iterator

from ortlint.plugin import Explanation, Fix, Hazard, Ownership, Problem, Sources, define_rule

from .support.messages import (
    apply_description,
    describe_object,
    find_last_step,
    format_callee,
    format_code,
    get_detail,
    get_noun,
    is_in_container,
    make_problem,
)
from .support.query import select_hazards
lazy from .fixes.selection import select_leak_fix

_EXPLANATION = Explanation(
    why="""
        The caller owns every handle that the C API creates, every non-null `OrtStatus*`, and the names that the older
        getters return. In C++, `release()` only gives up ownership: unlike the C API's `Release` functions, it frees
        nothing. A leak on each run makes a service grow until it is killed.

        A handle that `main` releases on its normal path is not reported for an early return.
    """,
    bad="""
        #include <onnxruntime_cxx_api.h>

        void unload(Ort::Session& session) {
          session.release();
        }
    """,
    good="""
        #include <onnxruntime_cxx_api.h>

        void unload(Ort::Session& session) {
          session = Ort::Session{nullptr};
        }
    """,
    remedy="""
        Release the handle on every path, or give it to an `Ort::` wrapper at once. To free a wrapper's handle early,
        assign an empty wrapper to it. `--fix` releases a discarded status and a local handle, gives a name an owner,
        and turns a raw session member into a `std::unique_ptr`.
    """,
)


@define_rule(
    api=1,
    code="ORT501",
    name="handle-leak",
    severity="warning",
    summary="A handle that ORT returns and the program never releases",
    explanation=_EXPLANATION,
)
def rule(ownership: Ownership, sources: Sources) -> Iterator[Problem]:
    for hazard in select_hazards(ownership, "handle-leak"):
        fix = select_leak_fix(hazard, ownership, sources)
        if hazard.step("disown") and get_detail(find_last_step(hazard, "lose")) == "discarded":
            yield _make_discarded_release_problem(hazard, fix)
        else:
            yield make_problem(
                hazard, f"{_describe_handle(hazard)} {_describe_leak(hazard)}", _format_help(hazard), fix
            )


def _make_discarded_release_problem(hazard: Hazard, fix: Fix | None) -> Problem:
    call = f"`{get_detail(hazard.step('disown')) or 'release'}()`"
    handle = describe_object(apply_description(hazard).subject, "handle")
    return make_problem(
        hazard,
        f"{handle} leaks: {call} gives up ownership and its result is discarded",
        f"{call} frees nothing: remove it and let the destructor run, or assign an empty wrapper to free it now",
        fix,
    )


def _describe_handle(hazard: Hazard) -> str:
    origin = format_callee(hazard.step("acquire", "allocate", "disown"))
    subject = apply_description(hazard).subject
    source = f" from {origin}" if origin not in ("", format_code(subject.noun)) else ""  # not "Env from `Env`"
    if subject.name and is_in_container(hazard):
        return f"{get_noun(subject, 'handle')}{source} in {format_code(subject.name)}"
    return describe_object(subject, "handle") + source


def _get_leak_reason(hazard: Hazard) -> str:
    return get_detail(find_last_step(apply_description(hazard), "lose"))


def _describe_leak(hazard: Hazard) -> str:
    match _get_leak_reason(hazard):
        case "free":
            return "leaks when the block that holds it is freed"
        case "discarded" if get_detail(hazard.step("use")) == "if":
            return "leaks: the result is tested but never released"
        case "discarded":
            return "leaks: the result is discarded"
        case "overwritten":
            return "leaks when it is overwritten"
        case "throw":
            return "leaks when an exception is thrown"
        case "destructor":
            return "leaks: no destructor frees it"
        case "teardown":
            return f"leaks: {_format_teardown_function(hazard)} does not release it"
        case _:
            return "leaks"


def _format_teardown_function(hazard: Hazard) -> str:
    step = find_last_step(hazard, "lose")
    return format_code(step.function if step else "")


def _format_help(hazard: Hazard) -> str:
    free = f"free it with {format_code(hazard.remedy)}" if hazard.remedy else "free it"
    if disown := hazard.step("disown"):
        return f"`{disown.detail or 'release'}()` frees nothing: keep the owner instead, or {free}"
    match _get_leak_reason(hazard):
        case "free":
            return f"{free} before freeing the block that holds it"
        case "discarded":
            return f"keep the result and {free}"
        case "overwritten":
            return f"{free} before overwriting it"
        case "throw":
            return f"{free} before throwing, or hold it in an owning wrapper"
        case "destructor":
            return f"{free} in the destructor, or hold it in an owning wrapper"
        case "teardown":
            return f"{free} in {_format_teardown_function(hazard)}"
        case _:
            return f"{free} on every path"
