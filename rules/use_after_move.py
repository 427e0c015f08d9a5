"""ORT302: use of an ORT wrapper that was emptied by a move."""

from collections.abc import Iterator

from ortlint.plugin import ELEMENT_SUFFIX, Explanation, Hazard, Ownership, Problem, Sources, define_rule

from .support.messages import apply_description, describe_object, format_code, make_problem
from .support.query import select_hazards

_EXPLANATION = Explanation(
    why="""
        A wrapper that has been moved from holds a null handle. Assigning to it and destroying it are fine. Calling an
        accessor on it crashes, and `Run` throws when it is an input. In a loop, the second pass finds it empty.
    """,
    bad="""
        #include <onnxruntime_cxx_api.h>

        size_t add_input(std::vector<Ort::Value>& inputs, Ort::Value tensor) {
          inputs.push_back(std::move(tensor));
          return tensor.GetTensorTypeAndShapeInfo().GetElementCount();
        }
    """,
    good="""
        #include <onnxruntime_cxx_api.h>

        size_t add_input(std::vector<Ort::Value>& inputs, Ort::Value tensor) {
          inputs.push_back(std::move(tensor));
          return inputs.back().GetTensorTypeAndShapeInfo().GetElementCount();
        }
    """,
    remedy="""
        Use the new owner, move after the last use, or assign a new value first. In a loop, create the value inside
        the loop or move it back after the run.
    """,
)


@define_rule(
    api=1,
    code="ORT302",
    name="use-after-move",
    severity="error",
    summary="Use of an ORT wrapper that was emptied by a move",
    explanation=_EXPLANATION,
)
def rule(ownership: Ownership, sources: Sources) -> Iterator[Problem]:
    for hazard in select_hazards(ownership, "use-after-move"):
        described = apply_description(hazard)
        message = f"{describe_object(described.subject)} is used after it was moved from"
        yield make_problem(hazard, message, _format_help(described))


def _format_help(hazard: Hazard) -> str:
    name = hazard.subject.name
    name = "that element" if name.endswith(ELEMENT_SUFFIX) else format_code(name, "the wrapper")
    return f"the move leaves {name} null: use its new owner, or give it a new value before it is used again"
