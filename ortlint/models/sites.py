"""The modelled calls that are sites: those that create a borrow or acquire a handle."""

from typing import TYPE_CHECKING

from msgspec import Struct

from ortlint.models.effects import CREATIONS, Effect

if TYPE_CHECKING:
    from ortlint.models.library import CallModel, Models


class SiteSignature(Struct, frozen=True, array_like=True):
    """The overloads of one function that are sites. `namespace` and `owner` are unqualified, and may be empty.

    For a constructor, `owner` is the class. A call needs `min_argument_count` arguments to match any overload.
    """

    namespace: str
    owner: str
    min_argument_count: int


type SiteSignatures = dict[str, list[SiteSignature]]
"""The signatures by unqualified function name."""


def find_site_signatures(models: Models) -> SiteSignatures:
    signatures: SiteSignatures = {}
    for qualified_name, overloads in models.calls.items():
        *_, namespace, owner, name = "", "", *qualified_name.split("::")
        counts = [_count_required_arguments(it) for it in overloads if _is_site_model(models, it)]
        if counts and name.isidentifier() and owner != "*":
            signatures.setdefault(name, []).append(SiteSignature(namespace, owner, min(counts)))
    return signatures


def find_release_names(models: Models) -> frozenset[str]:
    """Return the unqualified names of the tracked functions that free an object."""
    return frozenset(
        name.rpartition("::")[2]
        for name, overloads in models.calls.items()
        if any(it.tracked and any(effect.verb == "free" for effect in it.effects) for it in overloads)
    )


def _is_site_model(models: Models, model: CallModel) -> bool:
    return model.tracked and any(_is_site_effect(models, effect) for effect in model.effects)


def _is_site_effect(models: Models, effect: Effect) -> bool:
    if effect.verb in CREATIONS:
        return not models.objects[effect.kind].part
    if effect.verb == "points":  # a view into a part, as opposed to a wrapper's own handle or a global
        return bool(effect.object and effect.object.steps and effect.object.root != "global")
    return effect.verb in ("borrows", "inherits", "shares")


def _count_required_arguments(model: CallModel) -> int:
    if model.pattern is not None:
        return len(model.pattern) - model.pattern.count("...")
    operands = (operand for effect in model.effects for operand in (effect.subject, effect.object))
    return max((operand.number + 1 for operand in operands if operand and operand.root == "arg"), default=0)
