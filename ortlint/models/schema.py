"""The schema of a model file."""

from typing import Literal

from msgspec import Struct

FORMAT = 1


class ObjectKind(Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    """A kind of object that a library allocates. See docs/models.md for the keys."""

    noun: str = "object"
    role: Literal["buffer", "view", "name", "env", "allocator", "dependency"] = "view"
    release: str = ""
    part: Literal["owns", "shares"] | None = None
    status: bool = False
    deletable: bool = False
    always_read: bool = False
    created_once: bool = False
    keeps_alive: str = ""
    shared_as: str = ""
    expires_after: tuple[str, ...] = ()
    persists_in: str = ""
    name: str = ""
    tracked: bool = False


class TypeModel(Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    """How a class holds its data. See docs/models.md for the keys."""

    holds: Literal["owns", "shares", "points", "inline"]
    layout: Literal["single", "sequence", "nodes", "map", "tuple", "union"] = "single"
    adaptor: Literal["", "reference", "all", "subset", "transform", "member", "move", "zip", "enumerate", "join"] = ""
    binds: str = ""
    object: str = ""
    methods: str = ""
    field: str = ""
    fields: tuple[str, ...] = ()
    move_only: bool = False
    nullable: bool = False
    optional: bool = False
    short: bool = False
    deleter: bool = False
    iterator: bool = False
    inserter: bool = False
    rebinds: bool = True
    element: str = ""
    may_borrow: bool = False
    small_buffer: bool = False
    inline_capacity: tuple[int, ...] = ()
    noun: str = ""

    @property
    def has_one_element(self) -> bool:
        """Whether it holds at most one value, as a smart pointer, a variant or an optional does."""
        return self.optional or self.layout in ("single", "union")

    @property
    def can_borrow(self) -> bool:
        """Whether an owner of this type may instead point to external storage."""
        return self.may_borrow or self.field != ""


class ModelFile(Struct, forbid_unknown_fields=True, rename="kebab"):
    """Table values are converted later, so that a validation error can name its key."""

    format: int = FORMAT
    tracked: bool = False
    unless_defined: bool = False
    objects: dict[str, object] = {}
    types: dict[str, object] = {}
    calls: dict[str, object] = {}
    contracts: dict[str, object] = {}
    element_sizes: dict[str, object] = {}
    encodings: dict[str, object] = {}
