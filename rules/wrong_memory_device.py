"""ORT604: host memory declared as device memory, or device memory used by the host."""

from collections.abc import Iterator

from ortlint.plugin import Explanation, Hazard, Mismatch, Ownership, Problem, Sources, define_rule

from .support.contracts import format_argument, select_mismatches
from .support.messages import format_code, make_problem

_EXPLANATION = Explanation(
    why="""
        A `MemoryInfo` states where a buffer is, and moves nothing. ORT trusts it, so a kernel or a copy then uses a
        host address on the GPU, or a device address on the CPU. An output that is bound to the device stays there,
        and the host crashes when it reads the pointer.

        Pinned and managed memory, and a device name that is not constant, are not reported. This rule follows public
        reports: none of its triggers was run on a GPU.
    """,
    bad="""
        #include <onnxruntime_cxx_api.h>

        Ort::Value wrap(std::vector<float>& samples, const int64_t* shape) {
          Ort::MemoryInfo location("Cuda", OrtDeviceAllocator, 0, OrtMemTypeDefault);
          return Ort::Value::CreateTensor<float>(location, samples.data(), samples.size(), shape, 1);
        }
    """,
    good="""
        #include <onnxruntime_cxx_api.h>

        Ort::Value wrap(std::vector<float>& samples, const int64_t* shape) {
          auto location = Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeDefault);
          return Ort::Value::CreateTensor<float>(location, samples.data(), samples.size(), shape, 1);
        }
    """,
    remedy="""
        Describe the memory where it is: ORT copies a CPU input to the device itself. To read an output on the host,
        bind it to a CPU `MemoryInfo` or copy it with `cudaMemcpy`.
    """,
)


@define_rule(
    api=1,
    code="ORT604",
    name="wrong-memory-device",
    severity="error",
    summary="Host memory declared as device memory, or device memory used by the host",
    explanation=_EXPLANATION,
)
def rule(ownership: Ownership, sources: Sources) -> Iterator[Problem]:
    for hazard, mismatch in select_mismatches(ownership, "wrong-memory-device"):
        yield make_problem(hazard, *_format_message_and_help(hazard, mismatch, sources))


def _format_message_and_help(hazard: Hazard, mismatch: Mismatch, sources: Sources) -> tuple[str, str]:
    argument = format_argument(hazard, sources, "the argument")
    expected, actual = mismatch.expected_name or "device", mismatch.actual_name or "host"
    if hazard.role == "access":
        return (
            f"the host accesses the data of {argument}, which is in {actual} memory",
            "bind the output to a CPU memory info, or copy the data with `cudaMemcpy`",
        )
    return (
        f"{format_code(mismatch.callee, 'the call')} is given a {expected} memory info, "
        f"but {argument} points to {actual} memory",
        f"pass a {actual} memory info: it states where the buffer is, and moves nothing",
    )
