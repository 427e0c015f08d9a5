"""ORT402: freeing or adopting what ORT owns, or using the wrong deallocator."""

from collections.abc import Iterator

from ortlint.plugin import Explanation, Hazard, Ownership, Problem, Sources, define_rule

from .support.messages import (
    apply_description,
    describe_object,
    find_last_step,
    format_callee,
    format_code,
    get_noun,
    make_problem,
)
from .support.query import select_hazards
lazy from .fixes.deallocators import correct_deallocator

_EXPLANATION = Explanation(
    why="""
        Some calls return a pointer that the caller does not own: a tensor's data, the result of
        `CastTypeInfoToTensorInfo`, the default allocator, a kernel's inputs. Freeing one, or giving it to an owning
        wrapper, corrupts the heap when the real owner frees it too.

        What the caller does own must go back the way it came: a handle to its `Release` function, a name to the
        allocator that made it.
    """,
    bad="""
        #include <onnxruntime_cxx_api.h>

        float take_score(Ort::Value output) {
          float* scores = output.GetTensorMutableData<float>();
          const float best = scores[0];
          delete[] scores;
          return best;
        }
    """,
    good="""
        #include <onnxruntime_cxx_api.h>

        float take_score(Ort::Value output) {
          float* scores = output.GetTensorMutableData<float>();
          return scores[0];
        }
    """,
    remedy="""
        Remove the free, or use a view type such as `Ort::ConstValue` instead of the owning wrapper. For a mismatch,
        call the deallocator that the finding names. `--fix` removes or replaces a free of a local variable.
    """,
)


@define_rule(
    api=1,
    code="ORT402",
    name="bad-free",
    severity="error",
    summary="Freeing or adopting what ORT owns, or using the wrong deallocator",
    explanation=_EXPLANATION,
)
def rule(ownership: Ownership, sources: Sources) -> Iterator[Problem]:
    for hazard in select_hazards(ownership, "bad-free"):
        described = apply_description(hazard)
        fix = correct_deallocator(hazard, sources)
        yield make_problem(hazard, _format_message(described), _format_help(described), fix)


def _format_message(hazard: Hazard) -> str:
    adopt, owner = hazard.step("adopt"), hazard.holder.name if hazard.holder else ""
    is_named = hazard.subject.name not in ("", owner)
    subject = describe_object(hazard.subject, "pointer") if is_named else f"the {get_noun(hazard.subject, 'pointer')}"
    if adopt:
        action = f"{format_callee(adopt) or 'a wrapper'} takes ownership of {subject}"
    else:
        action = f"{format_callee(find_last_step(hazard, 'free')) or 'this'} frees {subject}"
    if hazard.role == "mismatch":
        return f"{action}, which needs {format_code(hazard.remedy, 'another deallocator')}"
    if not owner and (accessor := format_callee(hazard.step("point"))):
        return f"{action}, which {accessor} only lends"
    return f"{action}, which {format_code(owner, 'something else')} owns"


def _format_help(hazard: Hazard) -> str:
    if hazard.role == "mismatch":
        return f"free it with {format_code(hazard.remedy, 'the deallocator that matches its allocation')}"
    if hazard.step("adopt"):
        return "its owner frees it as well: keep it as a plain pointer or a view, or pass a copy"
    return "remove this call: the owner frees it"
