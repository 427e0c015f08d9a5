"""Applies NOLINT comments, in clang-tidy's syntax."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cache

from ortlint.findings import Finding, Note, RuleInfo
from ortlint.ir.location import Loc
from ortlint.report.tokens import StatementIndex
from ortlint.source.decoding import Source

UNUSED_SUPPRESSION = RuleInfo(
    code="ORT901",
    name="unused-suppression",
    severity="warning",
    summary="A NOLINT comment names an ortlint rule but suppresses nothing.",
    explanation="A `NOLINT` comment that outlives its finding would hide the next bug on that line. "
    "Remove the rule's name from the comment, or the whole comment if it names nothing else.\n",
)

_MARKER = re.compile(rb"\bNOLINT(NEXTLINE|BEGIN|END|)\b(?:\(([^)]*)(\))?)?")
_WILDCARD = "*"


@dataclass
class _Suppression:
    marker: str
    loc: Loc
    patterns: tuple[str, ...]
    lines: range
    used: set[str] = field(default_factory=set)


def apply_suppressions(
    findings: Iterable[Finding], files: Iterable[str], rules: Iterable[RuleInfo], sources: Callable[[str], Source]
) -> tuple[Finding, ...]:
    """Drop the suppressed `findings`.

    Add a finding for each comment in `files` that names one of `rules` but suppresses nothing.

    `files` must be fully analysed and `rules` must have run; otherwise a comment cannot be shown to be unused.
    """

    @cache
    def get_tokens(file: str) -> StatementIndex:
        return StatementIndex(sources(file))

    @cache
    def get_suppressions(file: str) -> list[_Suppression]:
        return list(_parse_suppressions(file, get_tokens(file))) if "NOLINT" in sources(file).text else []

    def find_suppressions(loc: Loc) -> Iterator[_Suppression]:
        if get_suppressions(loc.file):
            lines = {loc.line, *(token.line for token in get_tokens(loc.file).get_statement(loc))}
            yield from (each for each in get_suppressions(loc.file) if any(line in each.lines for line in lines))

    def is_suppressed(finding: Finding) -> bool:
        suppressed = False
        own_locs = finding.loc, finding.operation_loc or finding.loc
        for loc in (*own_locs, *(step.loc for step in finding.trace)):
            for suppression in find_suppressions(loc):
                for pattern in suppression.patterns:
                    # A wildcard comment on another trace step is assumed to target another tool's diagnostic.
                    if _is_match(pattern, finding.code, finding.rule) and (pattern != _WILDCARD or loc in own_locs):
                        suppression.used.add(pattern)
                        suppressed = True
        return suppressed

    kept = [finding for finding in findings if not is_suppressed(finding)]
    names = {name.lower() for rule in rules for name in (rule.code, rule.name)}
    names -= {UNUSED_SUPPRESSION.code.lower(), UNUSED_SUPPRESSION.name}
    unused = [
        _make_unused_finding(suppression, pattern)
        for file in files
        for suppression in get_suppressions(file)
        for pattern in suppression.patterns
        if _normalize_pattern(pattern) in names and pattern not in suppression.used
    ]
    return (*kept, *(finding for finding in unused if not is_suppressed(finding)))


def _parse_suppressions(file: str, tokens: StatementIndex) -> Iterator[_Suppression]:
    blocks: list[_Suppression] = []
    for comment in tokens.comments:
        for offset, text in enumerate(comment.text.splitlines()):
            line, indent = comment.line + offset, 1 if offset else comment.column
            for match in _MARKER.finditer(text):
                kind, names, closed = match.groups()
                if names is not None and not closed:
                    continue
                patterns = (_WILDCARD,) if names is None else tuple(names.decode().replace(",", " ").split())
                loc = Loc(file, line, indent + match.start(), line, indent + match.end())
                marker = f"NOLINT{kind.decode()}"
                if kind == b"BEGIN":
                    blocks.append(_Suppression(marker, loc, patterns, range(0)))
                elif kind == b"END":
                    _close_block(blocks, patterns, line)
                else:
                    target = line + 1 if kind else line
                    yield _Suppression(marker, loc, patterns, range(target, target + 1))
    yield from blocks


def _close_block(blocks: list[_Suppression], patterns: tuple[str, ...], line: int) -> None:
    for block in reversed(blocks):
        if not block.lines and set(block.patterns) == set(patterns):
            block.lines = range(block.loc.line, line + 1)
            return


def _normalize_pattern(pattern: str) -> str:
    return pattern.lower().removeprefix("ortlint-")


def _is_match(pattern: str, *names: str) -> bool:
    return any(fnmatchcase(name.lower(), _normalize_pattern(pattern)) for name in names)


def _make_unused_finding(suppression: _Suppression, pattern: str) -> Finding:
    if suppression.lines:
        problem, help_text = "suppresses nothing", f"remove `{pattern}` from the comment"
    else:
        problem, help_text = "has no matching `NOLINTEND`", "end the block with a NOLINTEND that lists the same names"
    return Finding(
        code=UNUSED_SUPPRESSION.code,
        rule=UNUSED_SUPPRESSION.name,
        severity=UNUSED_SUPPRESSION.severity,
        message=f"`{suppression.marker}({pattern})` {problem}",
        loc=suppression.loc,
        scope="",
        trace=(Note(suppression.loc, "written here"),),
        help=help_text,
    )
