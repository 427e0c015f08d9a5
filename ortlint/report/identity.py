"""Identifiers for findings that are stable when the surrounding code changes."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator

from ortlint.findings import Finding
from ortlint.report.workspace import Workspace


def compute_identity(finding: Finding, workspace: Workspace) -> str:
    """Hash the rule, scope and statement of `finding`. The file, formatting and comments do not affect the result."""
    statement = workspace.get_statement(finding.loc)
    if statement == ["}"] and finding.trace:
        # Many objects are destroyed at one closing brace, so use their origins to distinguish them.
        statement = workspace.get_statement(finding.origin_loc or finding.trace[0].loc)
    return hash_statement(finding.code, finding.scope, statement)


def hash_statement(code: str, scope: str, statement: Iterable[str]) -> str:
    """The identity of a finding of rule `code` in `scope`, where `statement` is the tokens of its statement."""
    # A formatter may split a long string literal, or join two.
    return _compute_digest(code, scope, "".join(statement).replace('""', ""))


def compute_fingerprints(findings: Iterable[Finding], workspace: Workspace) -> Iterator[str]:
    """Yield a fingerprint for each of `findings`, unique in the run and independent of the other checked files."""
    seen = Counter[tuple[str, str]]()
    for finding in findings:
        key = finding.loc.file, compute_identity(finding, workspace)
        seen[key] += 1
        yield _compute_digest(*key, str(seen[key]))


def _compute_digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="surrogatepass")).hexdigest()[:16]
