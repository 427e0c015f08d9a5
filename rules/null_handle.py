"""ORT303: a null or uninitialized handle, or null tensor data, where ORT needs an object."""

from collections.abc import Iterator

from ortlint.plugin import Explanation, Hazard, Mismatch, Ownership, Problem, Sources, define_rule

from .support.contracts import format_argument, format_quantity, format_shape, select_mismatches
from .support.messages import format_code, make_problem

_EXPLANATION = Explanation(
    why="""
        `Ort::Env{nullptr}` and the other null wrappers hold no object, and ORT dereferences most handles without a
        check. In the C API, `Run` treats an output slot that is not null as a preallocated value, so an uninitialized
        slot is a wild pointer. Null data is valid only for a shape without elements, and a shape of rank zero has
        one.

        The handle must be null or uninitialized on every path to the call. Null options and null output slots are
        valid. A member that the constructor leaves null is reported only where a caller uses it without initializing
        it.
    """,
    bad="""
        #include <onnxruntime_cxx_api.h>

        size_t count_inputs() {
          Ort::Env env{nullptr};
          Ort::Session session(env, ORT_TSTR("model.onnx"), Ort::SessionOptions{});
          return session.GetInputCount();
        }
    """,
    good="""
        #include <onnxruntime_cxx_api.h>

        size_t count_inputs() {
          Ort::Env env{ORT_LOGGING_LEVEL_WARNING};
          Ort::Session session(env, ORT_TSTR("model.onnx"), Ort::SessionOptions{});
          return session.GetInputCount();
        }
    """,
    remedy="""
        Create the object before it is used. Initialize each raw handle and output slot to `NULL`.
    """,
)


@define_rule(
    api=1,
    code="ORT303",
    name="null-handle",
    severity="error",
    summary="A null or uninitialized handle, or null tensor data, where ORT needs an object",
    explanation=_EXPLANATION,
)
def rule(ownership: Ownership, sources: Sources) -> Iterator[Problem]:
    for hazard, mismatch in select_mismatches(ownership, "null-handle"):
        yield make_problem(hazard, *_format_message_and_help(hazard, mismatch, sources))


def _format_message_and_help(hazard: Hazard, mismatch: Mismatch, sources: Sources) -> tuple[str, str]:
    callee, noun = format_code(mismatch.callee, "the call"), hazard.subject.noun or "handle"
    argument = format_argument(hazard, sources, f"the {noun}")
    match hazard.role:
        case "output":
            return (
                f"{callee} reads the uninitialized {argument} as a preallocated output",
                f"initialize {argument} to `NULL`, so that {callee} allocates the output",
            )
        case "uninitialized":
            return f"{argument} is uninitialized when {callee} uses it", f"initialize {argument} before this call"
        case "data":
            size = f"{format_shape(mismatch.shape)} has {format_quantity(mismatch.expected, 'element')}"
            return (
                f"{callee} is given null data, but {size}",
                "pass a buffer, or use the overload that takes an allocator and allocates one",
            )
        case "element":
            return (
                f"{callee} reads {format_quantity(mismatch.expected, noun)} from {argument}, "
                f"but element {mismatch.actual} is null",
                f"create each {noun} before this call",
            )
    is_literal = argument.strip("`") in ("nullptr", "NULL", "0")
    message = f"{callee} is given a null {noun}" if is_literal else f"{argument} is null when {callee} uses it"
    return message, f"give it a valid {noun} before this call"
