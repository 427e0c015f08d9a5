"""The format of `workloads.toml`. A `tree` is the name of a directory in `--trees`."""

from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

DEFAULT_WORKLOADS = Path(__file__).with_name("workloads.toml")


class SourceSet(Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    """The files that match the globs `files`, with real headers. `sdk_includes` are relative to `--sdk`."""

    tree: str
    files: tuple[str, ...]
    includes: tuple[str, ...]
    sdk_includes: tuple[str, ...]


class Checkout(Struct, frozen=True, forbid_unknown_fields=True):
    """A repository that is checked with no flags: whole, or only `files`. The hook runs on the file `edited`."""

    tree: str
    peer: Literal["cppcheck", "baseline"]
    files: tuple[str, ...] = (".",)
    edited: str | None = None


class Workloads(Struct, frozen=True, forbid_unknown_fields=True):
    """The first of `sources` is the reference."""

    sources: dict[str, SourceSet]
    checkouts: dict[str, Checkout] = {}


def load_workloads(path: Path) -> Workloads:
    return msgspec.toml.decode(path.read_bytes(), type=Workloads)
