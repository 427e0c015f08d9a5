"""ORT104: a session that outlives the last Env."""

from collections.abc import Iterator

from ortlint.plugin import Explanation, Hazard, Ownership, Problem, Sources, define_rule

from .support.dangling import (
    find_dangling_problems,
    format_holder_name,
    format_referent_name,
    get_escape_route,
    get_invalidation_kind,
)
from .support.messages import SESSION_AFTER_ENV_NOTE

_EXPLANATION = Explanation(
    why="""
        A session holds no reference to its `Env`. When the last `Env` of the process goes, ORT frees the logger and
        the global thread pools and unloads provider libraries. A later `Run` reads freed memory as soon as it logs,
        fails or grows the arena. An `Env` created afterwards does not help.

        A session that is only destroyed after its `Env` gets a warning. That runs clean on the CPU provider, and
        crashes with a provider from a shared library or with profiling at the INFO log level.
    """,
    bad="""
        #include <onnxruntime_cxx_api.h>

        Ort::Session load(const ORTCHAR_T* path) {
          Ort::Env env;
          return Ort::Session(env, path, Ort::SessionOptions{});
        }
    """,
    good="""
        #include <onnxruntime_cxx_api.h>

        Ort::Session load(const Ort::Env& env, const ORTCHAR_T* path) {
          return Ort::Session(env, path, Ort::SessionOptions{});
        }
    """,
    remedy="""
        Create one `Env` that outlives every session: at the top of `main`, or as a member declared before the session.
        `--fix` moves a local `Env` to the scope or the class of its session.
    """,
)


@define_rule(
    api=1,
    code="ORT104",
    name="dangling-env",
    severity="error",
    summary="A session that outlives the last Env",
    explanation=_EXPLANATION,
)
def rule(ownership: Ownership, sources: Sources) -> Iterator[Problem]:
    return find_dangling_problems(
        ownership, sources, "dangling-env", referent_noun="Env", relation="needs", format_help=_format_help
    )


def _format_help(hazard: Hazard) -> str:
    env, session = format_referent_name(hazard, "the Env"), format_holder_name(hazard, "session")
    if get_invalidation_kind(hazard) == "free":
        help_text = f"release {env} last, after {session}"
    elif get_escape_route(hazard) in ("return", "parameter"):
        help_text = f"take the Env from the caller, who must keep it for as long as {session}"
    else:
        help_text = f"keep {env} for as long as {session}, for example in a member or variable declared before it"
    return f"{help_text}; {SESSION_AFTER_ENV_NOTE}" if hazard.latent else help_text
