"""Applies edits to source text in memory."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate
from pathlib import Path

from ortlint.findings import Edit, Finding
from ortlint.source.decoding import Source

type GetSource = Callable[[str], Source | None]
"""Returns the text of a `Loc.file`, or None if that may not be edited."""


def overlay_sources(get_source: GetSource, root: str, texts: Mapping[str, str]) -> GetSource:
    """Return `get_source` with `texts`, which are keyed by absolute path, in place of its own."""
    return lambda file: Source(texts[path]) if (path := str(Path(root, file))) in texts else get_source(file)


def apply_edits(edits: Iterable[Edit], root: str, get_source: GetSource) -> dict[str, str] | None:
    """Return the edited texts by absolute path, or None if one of `edits` cannot be applied."""
    edits_by_file = defaultdict(list)
    for edit in edits:
        edits_by_file[edit.loc.file].append(edit)
    texts = {}
    for file, changes in edits_by_file.items():
        before = get_source(file)
        if before is None or (text := edit_source(before, changes)) is None:
            return None
        texts[str(Path(root, file))] = text
    return texts


def collect_edits(findings: Iterable[Finding]) -> list[Edit]:
    """Return the edits of the fixes of `findings`. An edit that several fixes share is included once.

    At one position, the insertion of a later finding comes first, so that the newer handle is released first.
    """
    fixes = [finding.fix for finding in findings if finding.fix]
    return list(dict.fromkeys(edit for fix in reversed(fixes) for edit in fix.edits))


def collect_asserted_edits(findings: Sequence[Finding]) -> list[Edit]:
    """Return the assertions of the fixes of `findings`, and then their edits."""
    assertions = dict.fromkeys(edit for finding in findings if finding.fix for edit in finding.fix.assertions)
    return [*assertions, *collect_edits(findings)]


def sort_edits(edits: Iterable[Edit]) -> list[Edit]:
    """Return `edits` in the order of the text. Insertions at one position keep their order."""
    return sorted(edits, key=lambda edit: (edit.loc.start, edit.loc.end_line, edit.loc.end_column))


def edit_source(source: Source, edits: Iterable[Edit]) -> str | None:
    """Return the text of `source` with `edits` applied, or None if they overlap or are out of range."""
    content = b"".join(source.lines)
    line_starts = [0, *accumulate(map(len, source.lines))]
    pieces, offset = [], 0
    for edit in sort_edits(edits):
        loc = edit.loc
        if not 0 < loc.line <= loc.end_line <= len(line_starts):
            return None
        start, end = line_starts[loc.line - 1] + loc.column - 1, line_starts[loc.end_line - 1] + loc.end_column - 1
        if not offset <= start <= end <= len(content):
            return None
        pieces += [content[offset:start], edit.text.encode()]
        offset = end
    try:
        return b"".join([*pieces, content[offset:]]).decode()
    except UnicodeDecodeError:
        return None
