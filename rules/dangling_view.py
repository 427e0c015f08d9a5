"""ORT102: a pointer, view or cv::Mat into an ORT object that was destroyed."""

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
        `GetTensorData()` and its like point into memory that the `Ort::Value` owns, and a `cv::Mat` or span built on
        that pointer copies nothing. `TypeInfo::GetTensorTypeAndShapeInfo()` is likewise a view into the `TypeInfo`.
        Each dies with its owner.

        ORT's arena keeps freed outputs mapped, so the stale data looks right until the next run overwrites it.
    """,
    bad="""
        #include <onnxruntime_cxx_api.h>

        float first_score(Ort::Session& session, const Ort::Value& input) {
          const char* in[] = {"x"};
          const char* out[] = {"y"};
          const float* scores = session.Run(Ort::RunOptions{}, in, &input, 1, out, 1)[0].GetTensorData<float>();
          return scores[0];
        }
    """,
    good="""
        #include <onnxruntime_cxx_api.h>

        float first_score(Ort::Session& session, const Ort::Value& input) {
          const char* in[] = {"x"};
          const char* out[] = {"y"};
          auto outputs = session.Run(Ort::RunOptions{}, in, &input, 1, out, 1);
          const float* scores = outputs[0].GetTensorData<float>();
          return scores[0];
        }
    """,
    remedy="""
        Keep the owner for as long as the view, or copy the data out: into a `std::vector`, or with `cv::Mat::clone()`.
        Where the owner is a temporary, `--fix` gives it a name. It also clones a `cv::Mat`, copies a status's message,
        and moves a `Release` call below the last use.
    """,
)


@define_rule(
    api=1,
    code="ORT102",
    name="dangling-view",
    severity="error",
    summary="A pointer, view or cv::Mat into an ORT object that died",
    explanation=_EXPLANATION,
)
def rule(ownership: Ownership, sources: Sources) -> Iterator[Problem]:
    return find_dangling_problems(
        ownership, sources, "dangling-view", referent_noun="owner", relation="points into", format_help=_format_help
    )


def _format_help(hazard: Hazard) -> str:
    owner, view = format_referent_name(hazard, "the owner"), format_holder_name(hazard, "pointer")
    copy = "clone() the cv::Mat" if hazard.holder and hazard.holder.noun == "cv::Mat" else "copy the data out"
    match get_invalidation_kind(hazard), get_escape_route(hazard):
        case "temporary-end", "":
            return f"keep the temporary in a variable that outlives {view}"
        case "replace" | "reallocate", _:
            return f"{copy} before {owner} changes"
        case "free", _:
            return f"free {owner} after the last use of {view}, or {copy} first"
        case _, "return":
            return f"{copy}, or return {owner} itself"
        case _:
            return f"{copy}, or keep {owner} alive for as long as {view}"
