"""The types that define a rule."""

from collections.abc import Callable, Iterable
from textwrap import dedent

import msgspec
from msgspec import Struct

from ortlint.errors import OrtlintError
from ortlint.findings import Finding, Fix, Note, RuleInfo, Severity
from ortlint.ir.location import Loc
from ortlint.ownership import Ownership
from ortlint.source.decoding import Source

API_VERSION = 1

type Sources = Callable[[str], Source]
"""Returns the text of a `Loc.file`, including unsaved changes."""


class PluginError(OrtlintError):
    """A rule could not be loaded or run."""


class Problem(Struct, frozen=True, kw_only=True):
    """What a rule yields: a finding without the rule's metadata. `severity` overrides the rule's default."""

    message: str
    loc: Loc
    scope: str
    trace: tuple[Note, ...] = ()
    notes: tuple[Note, ...] = ()
    help: str = ""
    fix: Fix | None = None
    severity: Severity | None = None
    root_cause: str = ""
    operation_loc: Loc | None = None
    origin_loc: Loc | None = None


class Explanation(Struct, frozen=True, kw_only=True):
    """A rule's documentation.

    `why` and `remedy` are Markdown; `bad` and `good` are whole source files. All are dedented.
    """

    why: str
    bad: str
    good: str
    remedy: str

    def render_markdown(self) -> str:
        why, bad, good, remedy = (dedent(part).strip() for part in (self.why, self.bad, self.good, self.remedy))
        return (
            f"## Why it is a bug\n\n{why}\n\n"
            f"## Bad\n\n```cpp\n{bad}\n```\n\n"
            f"## Good\n\n```cpp\n{good}\n```\n\n"
            f"## The fix\n\n{remedy}\n"
        )


type Query = Callable[[Ownership, Sources], Iterable[Problem]]


class Rule(Struct, frozen=True, kw_only=True):
    """Made by `define_rule`. The loader sets `origin`, so that an error can name the plugin."""

    api: int
    info: RuleInfo
    explanation: Explanation
    query: Query
    origin: str = ""

    def check(self, ownership: Ownership, sources: Sources) -> list[Finding]:
        try:
            return [self._make_finding(problem) for problem in self.query(ownership, sources)]
        except (Exception, SystemExit) as error:
            plugin = f" (plugin {self.origin})" if self.origin else ""
            raise PluginError(f"rule {self.info.name}{plugin} failed: {describe_error(error)}") from error

    def _make_finding(self, problem: Problem) -> Finding:
        if not isinstance(problem, Problem):
            raise TypeError(f"it must yield Problem objects, not {type(problem).__name__}")
        fields = msgspec.to_builtins(problem)
        fields.update(code=self.info.code, rule=self.info.name, severity=problem.severity or self.info.severity)
        # Conversion validates each field's type, so that a plugin error is raised here and not in an output format.
        return msgspec.convert(fields, Finding)


def define_rule(
    *, api: int, code: str, name: str, severity: Severity, summary: str, explanation: Explanation
) -> Callable[[Query], Rule]:
    """Return a decorator that makes a rule from a query.

    `api` is the API version that the rule targets, as a literal.
    """
    info = RuleInfo(code=code, name=name, severity=severity, summary=summary, explanation=explanation.render_markdown())
    return lambda query: Rule(api=api, info=info, explanation=explanation, query=query)


def describe_error(error: BaseException) -> str:
    return str(error) if isinstance(error, OrtlintError) else f"{type(error).__name__}: {error}"
