"""Formats the number of findings for each rule."""

from collections import Counter
lazy import json

from ortlint.findings import Report

STATISTICS_FORMATS = ("full", "concise", "json")


def render_statistics(output_format: str, report: Report) -> str:
    """List the most frequent rule first. `output_format` is one of `STATISTICS_FORMATS`."""
    counts = Counter((finding.code, finding.rule) for finding in report.findings)
    rows = sorted(counts.items(), key=lambda row: (-row[1], row[0]))
    if output_format == "json":
        return json.dumps([{"code": code, "rule": rule, "count": n} for (code, rule), n in rows], indent=2) + "\n"
    width = len(str(max(counts.values(), default=0)))
    return "".join(f"{count:{width}}  {code}  {rule}\n" for (code, rule), count in rows)
