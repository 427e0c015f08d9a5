"""The evidence from which the engine determines whether a site was checked."""

from typing import Literal

from msgspec import Struct

from ortlint.ir.location import Loc
from ortlint.ir.unit import Gap


class CallFact(Struct, frozen=True, array_like=True, gc=False):
    """A call to the qualified `callee`, whose last component is the name of a site.

    "untracked" means that `callee` does not belong to the tracked library.
    """

    callee: str
    loc: Loc
    status: Literal["executed", "unreached", "untracked"]


class Loss(Struct, frozen=True, array_like=True, gc=False):
    """The analysis lost the borrow or handle from the call to `name` at `site`. `cause` is where and why."""

    name: str
    site: Loc
    cause: Gap


class SiteFacts(Struct, frozen=True, array_like=True):
    """The evidence from one definition. `lines` are those of its statements in `file`."""

    file: str
    calls: tuple[CallFact, ...]
    losses: tuple[Loss, ...]
    opaque: tuple[Gap, ...]
    lines: tuple[int, ...]
