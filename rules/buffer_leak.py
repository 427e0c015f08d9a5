"""ORT502: a heap buffer that leaks because the tensor over it does not free it."""

from collections.abc import Iterator

from ortlint.plugin import Explanation, Hazard, Ownership, Problem, Sources, define_rule

from .support.messages import apply_description, format_code, format_function, get_detail, make_problem
from .support.query import select_hazards
lazy from .fixes.buffers import own_buffer

_EXPLANATION = Explanation(
    why="""
        A tensor made over the caller's data never frees that data, whether it is destroyed or released. Allocating the
        buffer with `new` or `malloc` to make it outlive a function turns a dangling pointer into a leak on every run.
    """,
    bad="""
        #include <onnxruntime_cxx_api.h>

        void warm_up(Ort::Session& session, const Ort::MemoryInfo& cpu) {
          float* zeros = new float[4]();
          const int64_t dims[] = {4};
          Ort::Value input = Ort::Value::CreateTensor<float>(cpu, zeros, 4, dims, 1);
          const char* in[] = {"x"};
          const char* out[] = {"y"};
          session.Run(Ort::RunOptions{}, in, &input, 1, out, 1);
        }
    """,
    good="""
        #include <onnxruntime_cxx_api.h>

        void warm_up(Ort::Session& session, const Ort::MemoryInfo& cpu) {
          std::vector<float> zeros(4);
          const int64_t dims[] = {4};
          Ort::Value input = Ort::Value::CreateTensor<float>(cpu, zeros.data(), 4, dims, 1);
          const char* in[] = {"x"};
          const char* out[] = {"y"};
          session.Run(Ort::RunOptions{}, in, &input, 1, out, 1);
        }
    """,
    remedy="""
        Let the tensor own its data by creating it from an allocator, or keep the buffer in an owner of your own and
        free it after the tensor's last use. `--fix` gives an array from `new[]` an owner, and copies a tensor that
        outlives it.
    """,
)


@define_rule(
    api=1,
    code="ORT502",
    name="buffer-leak",
    severity="warning",
    summary="A heap buffer left to a tensor that will not free it",
    explanation=_EXPLANATION,
)
def rule(ownership: Ownership, sources: Sources) -> Iterator[Problem]:
    for hazard in select_hazards(ownership, "buffer-leak"):
        message = f"{_describe_buffer(hazard)} leaks: the tensor over it does not free it"
        yield make_problem(hazard, message, _format_help(hazard), own_buffer(hazard, sources))


def _describe_buffer(hazard: Hazard) -> str:
    """A buffer that a callee allocates has no name at the location of `hazard`."""
    described = apply_description(hazard)
    if described.subject.name:
        return f"buffer {format_code(described.subject.name)}"
    calls = (step for step in described.steps if step.kind == "call" and step.loc == hazard.loc and not step.subject)
    function = format_function(get_detail(next(calls, None)))
    return f"heap buffer from {function}" if function else "heap buffer"


def _format_help(hazard: Hazard) -> str:
    free = f"free it with {format_code(hazard.remedy)}" if hazard.remedy else "free it"
    return f"{free} after the tensor's last use, or create the tensor from an allocator so that it owns its data"
