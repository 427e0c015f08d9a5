"""The front end's input for parsing one file."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ortlint.project.paths import get_stem


class Job(Struct, frozen=True):
    """One file and configuration to parse. All paths are absolute.

    `flags` are sanitized GCC-style arguments from the compile command, the settings and the command line, and the `-D`
    of an inferred configuration. `inferred_roots` are inferred include directories, nearest first, which must never
    shadow a system header. `sdk_roots` contain real ORT headers and no project code. `from_build` means that the flags
    came from a compile command. The unit omits the unreferenced definitions of a header, unless it has the stem of
    `path` or one of `complete_stems`. None stands for every stem.
    `modelled_names` are the result of `models.list_declarations` for the user's model files.
    """

    root: str
    path: str
    language: Literal["c", "c++", "cuda", "objective-c++"]
    flags: tuple[str, ...] = ()
    inferred_roots: tuple[str, ...] = ()
    sdk_roots: tuple[str, ...] = ()
    from_build: bool = False
    complete_stems: tuple[str, ...] | None = None
    modelled_names: tuple[tuple[str, str], ...] = ()

    def defines_all_of(self, path: str) -> bool:
        """Return True if the unit has every definition of the file `path`, provided that it includes it."""
        return self.complete_stems is None or get_stem(path) in (get_stem(self.path), *self.complete_stems)

    def widen_to(self, path: str) -> Job:
        """Return this job if it has every definition of the file `path`, or else the one that has all headers."""
        return self if self.defines_all_of(path) else replace(self, complete_stems=None)
