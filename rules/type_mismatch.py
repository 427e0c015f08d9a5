"""ORT603: tensor data used at another element size, or an argument cast to another pointer depth."""

from collections.abc import Iterator

from ortlint.plugin import Explanation, Hazard, Mismatch, Ownership, Problem, Sources, define_rule

from .support.contracts import format_argument, format_quantity, format_type, select_mismatches
from .support.messages import format_code, make_problem

_EXPLANATION = Explanation(
    why="""
        A cast converts no data, and `GetTensorData<T>` does not check `T`. Data that is declared, read or wrapped in
        a `cv::Mat` at another element size gives wrong numbers or is accessed past its end. A cast that adds or
        removes a level of pointers makes ORT use data as an address, or an address as data.

        Storage of bytes or `void`, and types of equal size, are not reported. Nor is a read in code that may select
        the type at run time.
    """,
    bad="""
        #include <onnxruntime_cxx_api.h>

        void set_input(Ort::IoBinding& binding, const OrtMemoryInfo* cpu, std::vector<float>& samples) {
          const int64_t shape[] = {4};
          auto* data = reinterpret_cast<Ort::Float16_t*>(samples.data());
          binding.BindInput("x", Ort::Value::CreateTensor<Ort::Float16_t>(cpu, data, samples.size(), shape, 1));
        }
    """,
    good="""
        #include <onnxruntime_cxx_api.h>

        void set_input(Ort::IoBinding& binding, const OrtMemoryInfo* cpu, std::vector<Ort::Float16_t>& samples) {
          const int64_t shape[] = {4};
          auto* data = samples.data();
          binding.BindInput("x", Ort::Value::CreateTensor<Ort::Float16_t>(cpu, data, samples.size(), shape, 1));
        }
    """,
    remedy="""
        Convert the elements into a buffer of the tensor's type, and read a tensor as the type that it has. Remove a
        cast that changes the pointer depth, and pass what the parameter declares.
    """,
)


@define_rule(
    api=1,
    code="ORT603",
    name="type-mismatch",
    severity="error",
    summary="Tensor data used at another element size, or an argument cast to another pointer depth",
    explanation=_EXPLANATION,
)
def rule(ownership: Ownership, sources: Sources) -> Iterator[Problem]:
    for hazard, mismatch in select_mismatches(ownership, "type-mismatch"):
        yield make_problem(hazard, *_format_message_and_help(hazard, mismatch, sources))


def _format_message_and_help(hazard: Hazard, mismatch: Mismatch, sources: Sources) -> tuple[str, str]:
    callee, argument = (
        format_code(mismatch.callee, "the call"),
        format_argument(hazard, sources, "the argument"),
    )
    expected, actual = format_type(mismatch.expected_name), format_type(mismatch.actual_name)
    if hazard.role == "pointer-depth":
        return (
            f"{callee} uses {argument} as {expected}, but it is {actual}",
            f"a cast cannot change the pointer depth: pass an expression of type {expected}",
        )
    expected += f" ({format_quantity(mismatch.expected, 'byte')})"
    actual += f" ({format_quantity(mismatch.actual, 'byte')})"
    match hazard.role:
        case "declaration":
            return (
                f"{callee} declares elements of {expected}, but {argument} points to {actual}",
                "convert the elements into a buffer of the tensor's type, or declare the type of the buffer",
            )
        case "view":
            return (
                f"{callee} reads elements of {expected}, but {argument} points to {actual}",
                "give the matrix the element type of the tensor, and convert it afterwards",
            )
    return (
        f"{argument} holds elements of {actual}, but is read as {expected}",
        "read the tensor as its own type, then convert",
    )
