"""ORT101: a tensor over a buffer that was destroyed, freed or reallocated."""

from collections.abc import Iterator

from ortlint.plugin import Explanation, Hazard, Ownership, Problem, Sources, define_rule

from .support.dangling import (
    find_dangling_problems,
    format_holder_name,
    format_referent_name,
    get_escape_route,
    get_invalidation_kind,
)

_EXPLANATION = Explanation(
    why="""
        `CreateTensor(memory_info, data, ...)` keeps the pointer and copies nothing. The buffer must stay where it is
        for as long as anything reads the tensor. An `IoBinding`, a sequence or an initializer that holds the tensor
        needs the buffer too, even after the `Ort::Value` is gone.

        The read happens inside the prebuilt library, where AddressSanitizer does not see it. The usual sign is
        wrong numbers, not a crash.

        The rule also reports a dangling pointer or reference to an object of yours that holds ORT objects, such as the
        address of a local struct with an `Ort::Session`.
    """,
    bad="""
        #include <onnxruntime_cxx_api.h>

        Ort::Value preprocess(const Ort::MemoryInfo& cpu) {
          std::vector<float> pixels(4, 0.5f);
          const int64_t dims[] = {4};
          return Ort::Value::CreateTensor<float>(cpu, pixels.data(), pixels.size(), dims, 1);
        }
    """,
    good="""
        #include <onnxruntime_cxx_api.h>

        Ort::Value preprocess(const Ort::MemoryInfo& cpu, std::vector<float>& pixels) {
          pixels.assign(4, 0.5f);
          const int64_t dims[] = {4};
          return Ort::Value::CreateTensor<float>(cpu, pixels.data(), pixels.size(), dims, 1);
        }
    """,
    remedy="""
        Keep the buffer beside the tensor: in the caller, in a member, or in a container that outlives the run. Or let
        the tensor own its data: create it with `CreateTensor(allocator, ...)` and copy into `GetTensorMutableData()`.
        Where the buffer is a temporary, `--fix` gives it a name. It moves a vector out of an inner scope.
    """,
)


@define_rule(
    api=1,
    code="ORT101",
    name="dangling-buffer",
    severity="error",
    summary="A tensor over a buffer that died, was freed or was reallocated",
    explanation=_EXPLANATION,
)
def rule(ownership: Ownership, sources: Sources) -> Iterator[Problem]:
    return find_dangling_problems(
        ownership, sources, "dangling-buffer", referent_noun="buffer", relation="points into", format_help=_format_help
    )


def _format_help(hazard: Hazard) -> str:
    buffer, holder = format_referent_name(hazard, "the buffer"), format_holder_name(hazard, "tensor")
    alternative = ", or use CreateTensor(allocator, ...) and copy into it"
    match get_invalidation_kind(hazard), get_escape_route(hazard):
        case "temporary-end", "":
            return f"keep the temporary in a variable that outlives {holder}"
        case _ if hazard.holder and hazard.holder.noun == "session":
            return f"keep {buffer} for as long as {holder}, for example in a member declared before it"
        case "reallocate", _:
            return f"give {buffer} its final size before creating the tensor, or create the tensor again afterwards"
        case "replace", _:
            return f"create the tensor after the last change to {buffer}, or copy the new data into it in place"
        case "free", _:
            return f"free {buffer} only after the last use of {holder}"
        case _, "return" | "parameter":
            return f"let the caller own the buffer{alternative}"
        case _, "field" | "global":
            return f"store {buffer} beside the tensor{alternative}"
        case _:
            return f"keep {buffer} alive until the last use of {holder}{alternative}"
