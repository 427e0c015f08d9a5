"""ORT107: a session or Env that depends on the order of static construction or destruction."""

from collections.abc import Iterator

from ortlint.plugin import Explanation, Hazard, Mismatch, Ownership, Problem, Sources, define_rule

from .support.contracts import select_mismatches
from .support.messages import describe_object, format_code, make_problem

_EXPLANATION = Explanation(
    why="""
        Globals of different files are constructed in an unspecified order. A global session that is built from
        another file's global Env may read that Env before it exists, and crash before `main`. This is an error.

        An Env or session with a CUDA or TensorRT provider that is still alive when `main` returns may be destroyed
        after the CUDA runtime has shut down, which crashes or hangs at exit. This is a warning. It follows public
        reports, and was not run on a GPU. It needs `main` among the checked files, and misses a static object of your
        own class in a file that does not otherwise use ORT. Static objects on the CPU provider, objects that some
        path resets before exit, objects that are never destroyed and programs that call `atexit` are not reported.
    """,
    bad="""
        #include <onnxruntime_cxx_api.h>

        extern Ort::Env env;
        Ort::Session session(env, ORT_TSTR("model.onnx"), Ort::SessionOptions{});
    """,
    good="""
        #include <onnxruntime_cxx_api.h>

        Ort::Env& get_env() {
          static Ort::Env env;
          return env;
        }
        Ort::Session session(get_env(), ORT_TSTR("model.onnx"), Ort::SessionOptions{});
    """,
    remedy="""
        Return the Env from a function that holds it in a static local, or create both objects in `main`. With a GPU
        provider, reset the session and then the Env before `main` returns, or allocate them with `new` and never
        delete them.
    """,
)


@define_rule(
    api=1,
    code="ORT107",
    name="static-lifetime",
    severity="error",
    summary="A session or Env that depends on the order of static construction or destruction",
    explanation=_EXPLANATION,
)
def rule(ownership: Ownership, sources: Sources) -> Iterator[Problem]:
    for hazard, mismatch in select_mismatches(ownership, "static-lifetime"):
        yield make_problem(hazard, *_format_message_and_help(hazard, mismatch))


def _format_message_and_help(hazard: Hazard, mismatch: Mismatch) -> tuple[str, str]:
    if hazard.role == "initialization":
        env = describe_object(hazard.subject)
        return (
            f"a session is built during static initialization from {env} of another file, "
            "which may not be constructed yet",
            "return the Env from a function that holds it in a static local, or create the session in `main`",
        )
    variable = format_code(hazard.holder.name if hazard.holder else "", "a static object")
    return (
        f"{variable} destroys its {hazard.subject.noun or 'session'} after `main` returns, "
        f"when the {mismatch.actual_name or 'GPU'} provider may already be shut down",
        f"reset {variable} before `main` returns, or give it automatic storage",
    )
