"""ORT103: a const char* name whose owner was destroyed or moved."""

from collections.abc import Iterator

from ortlint.plugin import Explanation, Hazard, Ownership, Problem, Sources, define_rule

from .support.dangling import find_dangling_problems, format_holder_name, format_referent_name, get_invalidation_kind

_EXPLANATION = Explanation(
    why="""
        `Run` takes names as `const char*`. `GetInputNameAllocated()` returns a smart pointer, and the text that
        `.get()` points at is freed with it. The result of `c_str()` dies with its string, and for a short string
        also when the string moves, as it does in a growing vector.

        The usual sign is "Invalid input name" followed by garbage, or by nothing.
    """,
    bad="""
        #include <onnxruntime_cxx_api.h>

        std::vector<Ort::Value> run(Ort::Session& session, const Ort::Value& input) {
          Ort::AllocatorWithDefaultOptions allocator;
          const char* in = session.GetInputNameAllocated(0, allocator).get();
          const char* out = "y";
          return session.Run(Ort::RunOptions{}, &in, &input, 1, &out, 1);
        }
    """,
    good="""
        #include <onnxruntime_cxx_api.h>

        std::vector<Ort::Value> run(Ort::Session& session, const Ort::Value& input) {
          Ort::AllocatorWithDefaultOptions allocator;
          Ort::AllocatedStringPtr name = session.GetInputNameAllocated(0, allocator);
          const char* in = name.get();
          const char* out = "y";
          return session.Run(Ort::RunOptions{}, &in, &input, 1, &out, 1);
        }
    """,
    remedy="""
        Keep the owners beside the pointers, in a vector of `Ort::AllocatedStringPtr` or of `std::string`.
        With strings, take the pointers only once the vector is complete. Where the owner is a temporary and a local
        variable would live long enough, `--fix` gives it a name. For a container of names, it adds one of owners.
    """,
)


@define_rule(
    api=1,
    code="ORT103",
    name="dangling-name",
    severity="error",
    summary="A const char* name whose holder or string died or moved",
    explanation=_EXPLANATION,
)
def rule(ownership: Ownership, sources: Sources) -> Iterator[Problem]:
    return find_dangling_problems(
        ownership, sources, "dangling-name", referent_noun="owner", relation="points into", format_help=_format_help
    )


def _format_help(hazard: Hazard) -> str:
    owner, name = format_referent_name(hazard, "the owner of the text"), format_holder_name(hazard, "pointer")
    match get_invalidation_kind(hazard):
        case "temporary-end":
            return f"keep the temporary that owns the text in a variable or container that outlives {name}"
        case "reallocate":
            return f"finish filling {owner} before taking pointers: a short string moves with its container"
        case "replace":
            return f"give each name an owner of its own, or take the pointer again after {owner} changes"
        case "free":
            return f"free {owner} only after the last use of {name}"
        case _:
            return f"keep {owner} alive for as long as {name}, for example by moving it into a container beside it"
