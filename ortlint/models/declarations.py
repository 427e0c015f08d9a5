"""What a user's model files imply about the declarations of a library whose headers are missing."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ortlint.models.effects import CREATIONS, Effect, Operand
from ortlint.models.library import Models
from ortlint.models.loader import load_models, load_user_models

_RESULT_BY_VERB = frozendict(
    allocate="pointer", borrows="pointer", points="pointer", shares="self", counts="size", holds="bool", lacks="bool"
)


def list_declarations(user_files: Sequence[Path]) -> tuple[tuple[str, str], ...]:
    """Return each qualified name in `user_files` with its form.

    The form is "class", "field", or a function's result: "pointer", "self" (its own class), "size", "bool", "any", or
    "handle KIND WRAPPER", where the wrapper class is optional.
    """
    return tuple(_iter_declarations(load_user_models(user_files), load_models(user_files)))


def _iter_declarations(user: Models, models: Models) -> Iterator[tuple[str, str]]:
    yield from ((name, "class") for name in (*user.types, *user.objects))
    yield from ((f"{name}::{model.field}", "field") for name, model in user.types.items() if model.field)
    for name, overloads in user.calls.items():
        scope, _, member = name.rpartition("::")
        if member == scope.rpartition("::")[2]:
            yield scope, "class"
        elif member.isidentifier() or member == "operator[]":
            effects = (effect for overload in overloads for effect in overload.effects)
            form = next(filter(None, (_infer_result(effect, scope, models) for effect in effects)), "any")
            aliases = (alias for alias, model in user.types.items() if model.methods == scope != "")
            yield from ((f"{it}::{member}".removeprefix("::"), form) for it in dict.fromkeys((scope, *aliases)))


def _infer_result(effect: Effect, scope: str, models: Models) -> str:
    if effect.subject != Operand("result"):
        return ""
    if effect.verb in CREATIONS:
        wrappers = (
            name
            for name, it in models.types.items()
            if it.object == effect.kind and it.holds == "owns" and not it.deleter
        )
        return f"handle {effect.kind} {min(wrappers, key=len, default='')}"
    return "self" if effect.verb == "borrows" and scope in models.types else _RESULT_BY_VERB.get(effect.verb, "")
