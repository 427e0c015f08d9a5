"""Merges the findings that share a root cause. Filters run first, so hiding one site never hides another."""

from collections.abc import Iterable

from msgspec.structs import replace

from ortlint.findings import Finding, Note


def merge_findings(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """Returns one finding for each `root_cause`, in the order of `findings`."""
    groups: dict[str | Finding, list[Finding]] = {}
    for finding in findings:
        groups.setdefault(finding.root_cause or finding, []).append(finding)
    return tuple(map(_merge_sites, groups.values()))


def get_sites(finding: Finding) -> tuple[Finding, ...]:
    """The findings that were merged into `finding`, or `finding` alone."""
    return finding.sites or (finding,)


def _merge_sites(sites: list[Finding]) -> Finding:
    # At one location, the longer trace passes on a pointer that already dangles.
    primary, *others = sorted(
        set(sites), key=lambda site: (site.severity != "error", site.loc.start, len(site.trace), repr(site))
    )
    if not others:
        return primary
    notes = list(primary.notes)
    shown = {note.loc.start for note in (*primary.trace, *primary.notes)}
    for site in others:
        # A site's trace also has its own borrow and use; notes that the primary finding shows are omitted.
        for note in (Note(site.loc, f"same root cause: {site.message}"), *site.trace, *site.notes):
            if note.loc.start not in shown:
                shown.add(note.loc.start)
                notes.append(note)
    fix = next((site.fix for site in (primary, *others) if site.fix), None)
    return replace(primary, notes=tuple(notes), fix=fix, sites=(primary, *others))
