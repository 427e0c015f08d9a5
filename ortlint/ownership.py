"""The ownership graphs and hazards that the analysis produces. They are the only analysis results that rules read."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
lazy import networkx

from ortlint.ir.location import Loc
from ortlint.ir.unit import Gap

ELEMENT_SUFFIX = "[]"
"""Ends a name in a `Description` that stands for one element of that container."""

type StepKind = Literal[
    "allocate",  # the referent is declared or allocated
    "acquire",  # the library returns an object that the caller must release
    "point",  # a pointer or view is taken
    "borrow",  # a library object starts to depend on the referent
    "store",
    "call",
    "return",
    "copy",
    "move",  # `detail` is "element" if one element of the subject is moved
    "adopt",  # an owning wrapper takes a raw handle
    "disown",  # a wrapper gives up ownership of its handle: `release()`
    "member",  # a member's or base's declaration
    "instantiate",  # a declaration gives the subject, a class template, its arguments
    "scope-end",  # the subject, a variable, goes out of scope
    "temporary-end",
    "member-end",  # the subject, a member, is destroyed with its object
    "exit",  # the subject, a global, is destroyed after `main`
    "free",  # `detail` names the deallocator
    "replace",  # the subject is assigned, reset, cleared or overwritten
    "reallocate",  # the subject grows; `detail` names the call
    "configure",  # a call selects the device or provider that `subject` names
    "use",
    "destroy",  # the borrower's destructor accesses the referent
    "escape",  # `detail` is "return", "parameter", "field" or "global"
    "lose",  # last pointer dropped; `detail` is "discarded", "overwritten", "scope", "throw", "destructor", "teardown"
]

type HazardKind = Literal[
    "use-after-end",
    "destroy-after-end",
    "escape",
    "use-before-construction",
    "use-after-move",
    "copy",
    "double-release",
    "bad-free",
    "leak",
    "static-lifetime",
    "null-handle",
    "count-mismatch",
    "buffer-too-small",
    "type-mismatch",
    "wrong-memory-device",
]


class Step(Struct, frozen=True, array_like=True, gc=False):
    """One trace event.

    `subject` is the source name of the affected object, or empty. `detail` is often a callee name.
    """

    kind: StepKind
    loc: Loc
    subject: str = ""
    detail: str = ""
    function: str = ""


class Party(Struct, frozen=True, array_like=True, gc=False):
    """An object in a hazard. `name` is its source name, or empty; `noun` is its kind, such as "tensor" or "session"."""

    name: str
    noun: str
    loc: Loc | None = None


class MemberOrder(Struct, frozen=True, array_like=True, gc=False):
    """Two members or bases of `owner` whose order breaks a dependency: `dependent` needs `dependency`."""

    owner: str
    dependent: Party
    dependency: Party
    during: Literal["construction", "destruction", "move-assignment"]


class Mismatch(Struct, frozen=True, array_like=True, gc=False):
    """What `callee` expects and what it is given: a count or size, and a type or device. See docs/plugins.md."""

    callee: str
    expected: int = 0
    actual: int = 0
    expected_name: str = ""
    actual_name: str = ""
    shape: tuple[int, ...] = ()


class Description(Struct, frozen=True, array_like=True, gc=False):
    """The fields of a `Hazard` for display. They never affect which hazards are reported.

    `subject` and `holder` have the names that the function at the hazard's `loc` uses, and each of `steps` those of its
    own function. `steps` include every call that leads to one; a "lose" step has the detail "free" if the block that
    held the pointer is freed. `invalidating_function` is set if another function invalidates `subject`.
    """

    subject: Party
    holder: Party | None
    steps: tuple[Step, ...]
    invalidating_function: str = ""


class Hazard(Struct, frozen=True, array_like=True):
    """A broken edge of an ownership graph, with the path that breaks it.

    `role` says what was borrowed ("buffer", "view", "name", "env", "allocator", "dependency") or, for a leak, what
    leaked ("handle", "buffer"). For a bad free it is "unowned" or "mismatch".
    `subject` is the invalidated, leaked, moved, copied or freed object; `holder` is the object that still borrows it.
    `steps` are in the order that they happen, and `loc` is the one to report. `latent` means that the library
    forbids this but it usually runs clean. `remedy` is the right deallocator, where there is one.
    `repeats` are further locations of the same bug, such as expansions of the macro that holds it.
    Hazards with an equal, non-empty `root_cause` are sites of one bug. `loc` is in the function that made the mistake;
    if the operation that exposes it is elsewhere, such as in a helper, that is `operation_loc`.
    """

    kind: HazardKind
    role: str
    loc: Loc
    scope: str
    subject: Party
    holder: Party | None
    steps: tuple[Step, ...]
    order: MemberOrder | None = None
    latent: bool = False
    remedy: str = ""
    repeats: tuple[Loc, ...] = ()
    root_cause: str = ""
    operation_loc: Loc | None = None
    mismatch: Mismatch | None = None
    description: Description | None = None

    def step(self, *kinds: StepKind) -> Step | None:
        """Return the first step whose kind is in `kinds`, or None."""
        return next((step for step in self.steps if step.kind in kinds), None)


class Edge(Struct, frozen=True, array_like=True, gc=False):
    """`role` is set for a borrow. `broken` means that `target` is invalidated while `source` depends on it."""

    source: Party
    target: Party
    kind: Literal["owns", "shares", "borrows"]
    loc: Loc
    role: str = ""
    broken: bool = False


class Scope(Struct, frozen=True, array_like=True):
    """A function or class that uses ORT, with every ownership edge seen on any path through it."""

    name: str
    kind: Literal["function", "class"]
    loc: Loc
    edges: tuple[Edge, ...]
    gaps: tuple[Gap, ...] = ()

    def graph(self) -> networkx.MultiDiGraph[Party]:
        """Nodes are `Party` values; each edge has its `Edge` under the key "edge"."""
        graph: networkx.MultiDiGraph[Party] = networkx.MultiDiGraph(name=self.name)
        for edge in self.edges:
            graph.add_edge(edge.source, edge.target, edge=edge)
        return graph


class Ownership(Struct, frozen=True, array_like=True):
    """The result of the analysis for a whole run."""

    scopes: tuple[Scope, ...] = ()
    hazards: tuple[Hazard, ...] = ()

    def broken(self, *kinds: HazardKind, role: str | None = None) -> Iterator[Hazard]:
        return (hazard for hazard in self.hazards if hazard.kind in kinds and role in (None, hazard.role))
