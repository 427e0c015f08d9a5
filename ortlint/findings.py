"""The result types of `ortlint.check()`."""

from typing import Literal

from msgspec import Struct

from ortlint.ir.location import Loc
from ortlint.ir.unit import Gap
from ortlint.ownership import Scope

type Severity = Literal["error", "warning"]


class Note(Struct, frozen=True):
    loc: Loc
    message: str


class Edit(Struct, frozen=True):
    """Replaces the range `loc`, which may be empty. `text` uses the line endings of the file."""

    loc: Loc
    text: str


class Fix(Struct, frozen=True):
    """`assertions` are compiled with `edits` but never written. If one causes a compile error, the fix is rejected.

    A fix with a `decision` is offered in the editor, but `--fix` does not apply it. `decision` says what the author
    must confirm first. `fallback` is tried if this fix is rejected.
    """

    title: str
    edits: tuple[Edit, ...]
    assertions: tuple[Edit, ...] = ()
    decision: str = ""
    fallback: Fix | None = None


class Finding(Struct, frozen=True, kw_only=True):
    """`message` is self-contained. `trace` is in execution order and includes `loc`; `notes` are related locations.

    Findings with an equal, non-empty `root_cause` are merged into one, whose `sites` are the originals.
    `operation_loc` is a second location at which a baseline entry or a bare NOLINT matches; see `Hazard`.
    `origin_loc` identifies a finding at a closing brace; the default is the first step of `trace`.
    """

    code: str
    rule: str
    severity: Severity
    message: str
    loc: Loc
    scope: str
    trace: tuple[Note, ...] = ()
    notes: tuple[Note, ...] = ()
    help: str = ""
    fix: Fix | None = None
    root_cause: str = ""
    operation_loc: Loc | None = None
    origin_loc: Loc | None = None
    sites: tuple[Finding, ...] = ()


class RuleInfo(Struct, frozen=True, kw_only=True):
    """A rule's metadata for reports. `explanation` is its documentation, in Markdown."""

    code: str
    name: str
    severity: Severity
    summary: str
    explanation: str


class Failure(Struct, frozen=True):
    """A file that could not be analysed."""

    file: str
    reason: str


class SiteCounts(Struct, frozen=True):
    """The number of calls that create a borrow or acquire a handle. `checked` includes those in a finding."""

    total: int = 0
    checked: int = 0


class Report(Struct, frozen=True, kw_only=True):
    """The result of `ortlint.check()`. Locations are relative to `root`.

    `files` are the target files. `scopes` are the functions and classes in them that use ORT. `gaps` lists their
    unchecked sites, and the code in them that loses a borrow or handle from elsewhere. `masked_gaps` would be
    gaps too, but their sites are part of a finding.
    """

    root: str
    findings: tuple[Finding, ...]
    rules: tuple[RuleInfo, ...]
    files: tuple[str, ...]
    scopes: tuple[Scope, ...] = ()
    gaps: tuple[Gap, ...] = ()
    failures: tuple[Failure, ...] = ()
    sites: SiteCounts = SiteCounts()
    masked_gaps: tuple[Gap, ...] = ()
