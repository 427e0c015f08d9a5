"""ORT601: a count or rank that exceeds the length of its array."""

from collections.abc import Iterator

from ortlint.plugin import Explanation, Hazard, Mismatch, Ownership, Problem, Sources, define_rule

from .support.contracts import format_argument, format_quantity, select_mismatches
from .support.messages import format_code, make_problem

_EXPLANATION = Explanation(
    why="""
        `Run` and `CreateTensor` take each array as a pointer and a count, and read that many elements. If the array
        is shorter, they use adjacent memory as a name, a value or a dimension. The input count is the number of
        tensors, not the batch size.

        The count and the length must both be constants on every path to the call. A count that comes from the
        session, or that is less than the length, is not reported.
    """,
    bad="""
        #include <onnxruntime_cxx_api.h>

        std::vector<Ort::Value> run(Ort::Session& session, Ort::Value batch_of_two) {
          const char *input_name = "x", *output_name = "y";
          return session.Run(Ort::RunOptions{nullptr}, &input_name, &batch_of_two, 2, &output_name, 1);
        }
    """,
    good="""
        #include <onnxruntime_cxx_api.h>

        std::vector<Ort::Value> run(Ort::Session& session, Ort::Value batch_of_two) {
          const char *input_name = "x", *output_name = "y";
          return session.Run(Ort::RunOptions{nullptr}, &input_name, &batch_of_two, 1, &output_name, 1);
        }
    """,
    remedy="""
        Take the count from the array, with `size()` or `std::size`. To pass several tensors, put them in one array or
        vector.
    """,
)


@define_rule(
    api=1,
    code="ORT601",
    name="count-mismatch",
    severity="error",
    summary="A count or rank that exceeds the length of its array",
    explanation=_EXPLANATION,
)
def rule(ownership: Ownership, sources: Sources) -> Iterator[Problem]:
    for hazard, mismatch in select_mismatches(ownership, "count-mismatch"):
        yield make_problem(hazard, *_format_message_and_help(hazard, mismatch, sources))


def _format_message_and_help(hazard: Hazard, mismatch: Mismatch, sources: Sources) -> tuple[str, str]:
    count = format_quantity(mismatch.expected, hazard.subject.noun or "element")
    argument = format_argument(hazard, sources, "the argument")
    return (
        f"{format_code(mismatch.callee, 'the call')} reads {count}, but {argument} points to {mismatch.actual}",
        f"take the count from the array, or pass an array of {count}",
    )
