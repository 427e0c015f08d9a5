"""Adds NOLINT comments. An edit changes no token and no line number."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from itertools import accumulate
from pathlib import Path

from ortlint.findings import Edit, Finding, Report
from ortlint.fix.edits import edit_source
from ortlint.fix.files import read_original
from ortlint.fix.plan import FixPlan
from ortlint.fix.validation import Recheck
from ortlint.ir.location import Loc
from ortlint.report.merge import get_sites
from ortlint.report.suppress import UNUSED_SUPPRESSION
from ortlint.source.decoding import Source
from ortlint.source.lexer import iter_tokens

_NAME_LIST = re.compile(r"\bNOLINT\([^()]*[^()\s](?=\s*\))")


def plan_suppressions(report: Report, recheck: Recheck) -> FixPlan:
    """Suppress the findings of `report` inside the project's root. Writes nothing; `fixed` are the suppressed ones."""
    root = Path(report.root)
    read_cached_original = cache(read_original)
    texts: dict[str, str] = {}
    attempted: set[tuple[str, int, str]] = set()
    suppressed: list[Finding] = []

    def get_source(file: str) -> Source | None:
        path = root / file
        original = read_cached_original(path) if path.is_relative_to(root) else None
        return Source(texts.get(str(path), original.text)) if original else None

    def is_pending(site: Finding) -> bool:
        return can_suppress(site) and _get_site_key(site) not in attempted and get_source(site.loc.file) is not None

    # A suppression can expose a finding that was a duplicate of the suppressed one.
    while sites := [site for finding in report.findings for site in get_sites(finding) if is_pending(site)]:
        attempted.update(map(_get_site_key, sites))
        edits = build_suppression_edits(sites, get_source)
        for file in {edit.loc.file for edit in edits}:
            source = get_source(file)
            if source and (text := edit_source(source, [edit for edit in edits if edit.loc.file == file])):
                texts[str(root / file)] = text
        previous, report = report, recheck(texts)
        remaining = {_get_site_key(site) for finding in report.findings for site in get_sites(finding)}
        suppressed += [it for it in previous.findings if remaining.isdisjoint(map(_get_site_key, get_sites(it)))]
    edited = {found: text for path, text in sorted(texts.items()) if (found := read_cached_original(Path(path)))}
    return FixPlan(tuple(suppressed), report, edited)


def can_suppress(finding: Finding) -> bool:
    """The remedy for an unused comment is to remove it."""
    return finding.code != UNUSED_SUPPRESSION.code


def build_suppression_edits(sites: Iterable[Finding], get_source: Callable[[str], Source | None]) -> list[Edit]:
    """Return one edit for each line that has any of `sites`, in the files for which `get_source` has a text."""
    sites_by_line = defaultdict(list)
    for site in sites:
        sites_by_line[site.loc.file, site.loc.line].append(site)
    get_inserter = cache(lambda file: (source := get_source(file)) and _CommentInserter(source))
    edits = (
        inserter.build_edit(group[0].loc, ", ".join(sorted({site.rule for site in group})))
        for (file, _), group in sorted(sites_by_line.items())
        if (inserter := get_inserter(file))
    )
    return [edit for edit in edits if edit]


def _get_site_key(site: Finding) -> tuple[str, int, str]:
    return site.loc.file, site.loc.line, site.code


class _CommentInserter:
    """Offsets count the bytes of the text as UTF-8, as the columns of a `Loc` do."""

    def __init__(self, source: Source) -> None:
        self._lines = source.lines
        self._line_offsets = [0, *accumulate(map(len, source.lines))]
        self._tokens = list(iter_tokens(b"".join(source.lines).decode("latin-1")))

    def build_edit(self, loc: Loc, names: str) -> Edit | None:
        """Return the edit that suppresses the rules `names` on the line of `loc`, or None if it has no code."""
        if not 0 < loc.line <= len(self._lines):
            return None
        content = self._lines[loc.line - 1].rstrip()
        start, next_start = self._line_offsets[loc.line - 1 : loc.line + 1]
        first, last = (bisect_left(self._tokens, offset, key=re.Match.start) for offset in (start, next_start))
        tokens = self._tokens[first:last]
        code = [token for token in tokens if not token["comment"]]
        if not code:
            return None

        def make_insertion(offset: int, text: str) -> Edit:
            return Edit(Loc(loc.file, loc.line, offset - start + 1, loc.line, offset - start + 1), text)

        for token in tokens:
            if token["comment"] and (match := _NAME_LIST.search(token[0][: next_start - token.start()])):
                return make_insertion(token.start() + match.end(), f", {names}")
        if not content.endswith(b"\\") and not re.search(r"[\r\n]", tokens[-1][0]):
            return make_insertion(start + len(content), f"  // NOLINT({names})")
        # The line ends in a continuation, a raw string or a comment, so only a position between tokens is safe.
        index = max(bisect_right(code, start + loc.column - 1, key=re.Match.start) - 1, 0)
        offset = code[index].start()
        separator = " " if content[: offset - start].endswith(b"/") else ""
        return make_insertion(offset, f"{separator}/* NOLINT({names}) */ ")
