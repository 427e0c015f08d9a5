"""Determines whether each site of one file was checked, and if not, the cause and the remedy."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from ortlint.analysis.site_facts import CallFact, Loss, SiteFacts
from ortlint.engine.sites.scanner import Branch, Site
from ortlint.ir.location import Loc
from ortlint.ir.unit import Gap

_PLACEHOLDER_NAMESPACE = "ortlint_unknown"


@dataclass
class FileEvidence:
    """What the parses and the analysis of one file show.

    `problems` are its compile errors, and `reported` the locations in the traces of hazards.
    """

    facts: Sequence[SiteFacts]
    problems: Sequence[Gap]
    missing_headers: Sequence[str]
    reported: set[Loc]
    from_build: bool
    is_parsed: bool

    def is_reported(self, site: Site) -> bool:
        """Return True if `site` is part of a finding, so that it counts as checked even if its borrow is lost."""
        return any(it.status == "executed" and it.loc in self.reported for it in self._list_calls(site))

    def find_unchecked_reason(self, site: Site) -> str | None:
        """Return why `site` is unchecked, or None if it is checked."""
        calls = self._list_calls(site)
        if executed := {it.loc for it in calls if it.status == "executed"}:
            loss = next((it for it in self.losses if it.name == site.name and it.site in executed), None)
            return self.describe_loss(loss) if loss else None
        if any(it.status == "unreached" for it in calls):
            return "no analysed path reaches it; remove it if it is dead code, or review it"
        if any(_PLACEHOLDER_NAMESPACE in it.callee for it in calls):
            return f"its object has an unknown type; {self._remedy}"
        if calls:
            return None  # a function of the project or of another library, with the name of a site
        opaque = next((gap for facts in self.facts for gap in facts.opaque if _overlaps(gap.loc, site)), None)
        if not (opaque or self.problems or self.missing_headers) and site.line in self._compiled_lines:
            return None  # an elided construction, as in `Env env(make_env())`, whose site is in the callee
        return self._describe_missing_code(site, opaque)

    def _list_calls(self, site: Site) -> list[CallFact]:
        return [it for it in self._calls.get(site.name, ()) if _overlaps(it.loc, site)]

    def describe_loss(self, loss: Loss) -> str:
        cause = loss.cause
        if cause.loc == loss.site:
            return cause.reason
        position = (
            f"line {cause.loc.line}" if cause.loc.file == loss.site.file else f"{cause.loc.file}:{cause.loc.line}"
        )
        return f"tracking stops at {position}: {cause.reason}"

    @cached_property
    def losses(self) -> list[Loss]:
        return [loss for facts in self.facts for loss in facts.losses]

    @cached_property
    def _calls(self) -> dict[str, list[CallFact]]:
        calls: dict[str, list[CallFact]] = {}
        for call in dict.fromkeys(call for facts in self.facts for call in facts.calls):
            calls.setdefault(call.callee.rpartition("::")[2], []).append(call)
        return calls

    @cached_property
    def _compiled_lines(self) -> set[int]:
        return {line for facts in self.facts for line in facts.lines} | {it.loc.line for it in self.problems}

    @property
    def _remedy(self) -> str:
        if self.missing_headers:
            return f"add the directory of {self.missing_headers[0]} to the include path"
        if self.from_build:
            return "fix the code, or add the missing declaration"
        return "fix the code, or pass the build's flags with -p"

    def _describe_missing_code(self, site: Site, opaque: Gap | None) -> str:
        if not self.is_parsed:
            return "the file was not parsed, since it does not appear to use ONNX Runtime; include its header there"
        if opaque and not (self.problems or self.missing_headers):
            return f"{opaque.reason}; if it is in a template, instantiate that in the project"
        if opaque:
            return f"{opaque.reason}; {self._remedy}"
        if branch := next(filter(self._is_skipped, site.branches), None):
            if self.from_build:
                return f"the build disables `{branch.directive}`; enable it in the build, or pass -D or -U"
            return f"no configuration compiles `{branch.directive}`; pass -D or -U to select it"
        if problem := _find_last(it for it in self.problems if it.loc.line <= site.last_line):
            return f"compile error on line {problem.loc.line}: {problem.reason}; {self._remedy}"
        return f"clang dropped it with no error, as it does a use of an invalid declaration; {self._remedy}"

    def _is_skipped(self, branch: Branch) -> bool:
        return self._compiled_lines.isdisjoint(range(branch.first_line + 1, branch.last_line))


def _find_last(gaps: Iterable[Gap]) -> Gap | None:
    return max(gaps, key=lambda gap: gap.loc.line, default=None)


def _overlaps(loc: Loc, site: Site) -> bool:
    """Return True if `loc` meets the lines of `site`, and does not end before its name."""
    return loc.line <= site.last_line and (loc.end_line, loc.end_column) >= (site.line, site.column)
