"""ORT105: a value or string that outlives the allocator that must free it."""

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
        A tensor or name made through an `Ort::Allocator`, or through an `OrtAllocator` of your own, keeps a raw pointer
        to it and calls it when destroyed. If the allocator goes first, the destructor calls through freed memory, even
        if nothing else touches the value.

        `Ort::AllocatorWithDefaultOptions` refers to a process-wide object and never dangles.
    """,
    bad="""
        #include <onnxruntime_cxx_api.h>

        Ort::Value make_state(Ort::Session& session, const Ort::MemoryInfo& device) {
          Ort::Allocator allocator(session, device);
          const int64_t dims[] = {4};
          return Ort::Value::CreateTensor<float>(allocator, dims, 1);
        }
    """,
    good="""
        #include <onnxruntime_cxx_api.h>

        Ort::Value make_state(Ort::Allocator& allocator) {
          const int64_t dims[] = {4};
          return Ort::Value::CreateTensor<float>(allocator, dims, 1);
        }
    """,
    remedy="""
        Declare the allocator before everything that it allocates, and before any `IoBinding` that holds such a value.
        For CPU memory, use `Ort::AllocatorWithDefaultOptions`.
    """,
)


@define_rule(
    api=1,
    code="ORT105",
    name="dangling-allocator",
    severity="error",
    summary="A value or string that outlives the allocator that must free it",
    explanation=_EXPLANATION,
)
def rule(ownership: Ownership, sources: Sources) -> Iterator[Problem]:
    return find_dangling_problems(
        ownership, sources, "dangling-allocator", referent_noun="allocator", relation="needs", format_help=_format_help
    )


def _format_help(hazard: Hazard) -> str:
    allocator, holder = format_referent_name(hazard, "the allocator"), format_holder_name(hazard, "value")
    if get_invalidation_kind(hazard) == "free":
        return f"release {allocator} last, after everything that it allocated"
    help_text = "let the caller own the allocator" if get_escape_route(hazard) else f"make {allocator} outlive {holder}"
    return f"{help_text}, or for CPU memory use Ort::AllocatorWithDefaultOptions, which never dangles"
