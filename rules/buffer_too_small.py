"""ORT602: a shape that needs more memory than its buffer or its stated size."""

from collections.abc import Iterator

from ortlint.plugin import Explanation, Hazard, Mismatch, Ownership, Problem, Sources, define_rule

from .support.contracts import format_argument, format_quantity, format_shape, format_type, select_mismatches
from .support.messages import format_code, make_problem

_EXPLANATION = Explanation(
    why="""
        ORT compares the shape with the size that the caller states, and cannot see the buffer. If the buffer is
        smaller, kernels read and write past its end. If the stated size is smaller, `CreateTensor` fails. The typed
        overload takes an element count; the untyped overload and the C API take a byte count.

        The shape must be constant on every path to the call. An overstated size is not reported if the shape fits in
        the buffer.
    """,
    bad="""
        #include <onnxruntime_cxx_api.h>

        float read_first(const OrtMemoryInfo* cpu) {
          std::vector<float> pixels(8 * 8);
          const int64_t shape[] = {1, 3, 8, 8};
          auto tensor = Ort::Value::CreateTensor<float>(cpu, pixels.data(), 3 * 8 * 8, shape, 4);
          return *tensor.GetTensorData<float>();
        }
    """,
    good="""
        #include <onnxruntime_cxx_api.h>

        float read_first(const OrtMemoryInfo* cpu) {
          std::vector<float> pixels(3 * 8 * 8);
          const int64_t shape[] = {1, 3, 8, 8};
          auto tensor = Ort::Value::CreateTensor<float>(cpu, pixels.data(), pixels.size(), shape, 4);
          return *tensor.GetTensorData<float>();
        }
    """,
    remedy="""
        Compute the size of the buffer from the shape, and the stated size from the buffer.
    """,
)


@define_rule(
    api=1,
    code="ORT602",
    name="buffer-too-small",
    severity="error",
    summary="A shape that needs more memory than its buffer or its stated size",
    explanation=_EXPLANATION,
)
def rule(ownership: Ownership, sources: Sources) -> Iterator[Problem]:
    for hazard, mismatch in select_mismatches(ownership, "buffer-too-small"):
        yield make_problem(hazard, *_format_message_and_help(hazard, mismatch, sources))


def _format_message_and_help(hazard: Hazard, mismatch: Mismatch, sources: Sources) -> tuple[str, str]:
    unit = "element" if hazard.role == "element-count" else "byte"
    size = format_quantity(mismatch.expected, unit)
    needed = f"{format_shape(mismatch.shape)} of {format_type(mismatch.expected_name)} needs {size}"
    if hazard.role == "buffer":
        argument = format_argument(hazard, sources, "the data argument")
        return (
            f"{needed}, but {argument} points to {mismatch.actual:,}",
            "size the buffer from the shape, or correct the shape",
        )
    callee = format_code(mismatch.callee, "the call")
    return (
        f"{needed}, but {callee} is given {'an' if unit == 'element' else 'a'} {unit} count of {mismatch.actual:,}",
        f"this form of {callee} takes the size of the buffer in {unit}s",
    )
