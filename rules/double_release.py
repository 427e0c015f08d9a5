"""ORT401: a handle that is released twice."""

from collections.abc import Iterator

from ortlint.plugin import Explanation, Hazard, Ownership, Party, Problem, Sources, define_rule

from .support.messages import (
    apply_description,
    describe_object,
    find_last_step,
    format_callee,
    format_name,
    make_problem,
)
from .support.query import select_hazards
lazy from .fixes.resets import reset_released_pointer

_EXPLANATION = Explanation(
    why="""
        Each handle has one owner. `Ort::Value(handle)` and the other wrappers take ownership of a raw handle, and
        `Ort::ThrowOnError` consumes its status, so a `Release` call afterwards frees it again. A class that releases
        a handle in its destructor has the same bug whenever it is copied.
    """,
    bad="""
        #include <onnxruntime_cxx_api.h>

        bool is_tensor(OrtValue* owned) {
          Ort::Value value(owned);
          const bool result = value.IsTensor();
          Ort::GetApi().ReleaseValue(owned);
          return result;
        }
    """,
    good="""
        #include <onnxruntime_cxx_api.h>

        bool is_tensor(OrtValue* owned) {
          Ort::Value value(owned);
          return value.IsTensor();
        }
    """,
    remedy="""
        Leave the release to one owner. Set a raw pointer to null after an early release, since releasing null does
        nothing. In a class, hold the handle in an `Ort::` wrapper, or delete the copy operations. `--fix` sets a local
        pointer to null after an early release.
    """,
)


@define_rule(
    api=1,
    code="ORT401",
    name="double-release",
    severity="error",
    summary="A handle that is released twice",
    explanation=_EXPLANATION,
)
def rule(ownership: Ownership, sources: Sources) -> Iterator[Problem]:
    for hazard in select_hazards(ownership, "double-release"):
        described = apply_description(hazard)
        handle = describe_object(Party(described.subject.name, hazard.subject.noun), "handle")
        cause = ": a copy shares it with the original" if hazard.step("copy") else ""
        fix = reset_released_pointer(hazard, sources)
        yield make_problem(hazard, f"{handle} is released twice{cause}", _format_help(described), fix)


def _format_help(hazard: Hazard) -> str:
    if hazard.step("copy"):
        return "hold the handle in a move-only wrapper, or delete the class's copy operations and move it instead"
    if adopt := hazard.step("adopt"):
        return f"{format_callee(adopt) or 'the wrapper'} takes ownership and releases it, so nothing else may"
    if (first := format_callee(hazard.step("free"))) and first != format_callee(find_last_step(hazard, "free")):
        return f"{first} has already released it, so remove the second release"
    return f"release it once, or set {format_name(hazard.subject.name, 'the pointer')} to null after the first release"
