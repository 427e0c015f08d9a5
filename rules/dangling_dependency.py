"""ORT106: an ORT object that outlives another object that it points to."""

from collections.abc import Iterator

from ortlint.plugin import Explanation, Hazard, Ownership, Problem, Sources, define_rule

from .support.dangling import find_dangling_problems, format_holder_name, format_referent_name, get_invalidation_kind

_EXPLANATION = Explanation(
    why="""
        ORT copies most arguments, but keeps a raw pointer to these:

        | Kept by | Pointer to | Needed until |
        |---|---|---|
        | `IoBinding` | its session | the last bind or run |
        | `SessionOptions` | a `CustomOpDomain`, or the value given to `AddInitializer` | the session is built |
        | `CustomOpDomain`, `Session` | a custom op | the session is destroyed |
        | `RunOptions` | a `LoraAdapter` | the last run |
        | `RunAsync` | the session, the options and every array | the callback |
    """,
    bad="""
        #include <onnxruntime_cxx_api.h>

        Ort::Session load(Ort::Env& env, const ORTCHAR_T* path, const OrtCustomOp* op) {
          Ort::SessionOptions options;
          if (op) {
            Ort::CustomOpDomain domain("custom");
            domain.Add(op);
            options.Add(domain);
          }
          return Ort::Session(env, path, options);
        }
    """,
    good="""
        #include <onnxruntime_cxx_api.h>

        Ort::Session load(Ort::Env& env, const ORTCHAR_T* path, const OrtCustomOp* op) {
          Ort::CustomOpDomain domain("custom");
          Ort::SessionOptions options;
          if (op) {
            domain.Add(op);
            options.Add(domain);
          }
          return Ort::Session(env, path, options);
        }
    """,
    remedy="""
        Declare the dependency before the object that points at it, in the same scope or class. After replacing a
        session, create its bindings again. Where the dependency is a temporary, `--fix` gives it a name.
    """,
)


@define_rule(
    api=1,
    code="ORT106",
    name="dangling-dependency",
    severity="error",
    summary="An ORT object that outlives something else that it points at",
    explanation=_EXPLANATION,
)
def rule(ownership: Ownership, sources: Sources) -> Iterator[Problem]:
    return find_dangling_problems(
        ownership, sources, "dangling-dependency", referent_noun="", relation="needs", format_help=_format_help
    )


def _format_help(hazard: Hazard) -> str:
    dependency, holder = (
        format_referent_name(hazard, f"the {hazard.subject.noun or 'object'}"),
        format_holder_name(hazard, "object"),
    )
    match get_invalidation_kind(hazard):
        case "temporary-end":
            return f"ORT keeps only a pointer: put the temporary in a variable that outlives {holder}"
        case "replace":
            return f"create {holder} again after replacing {dependency}"
        case _:
            return f"ORT keeps only a pointer: keep {dependency} alive for as long as {holder} is used"
