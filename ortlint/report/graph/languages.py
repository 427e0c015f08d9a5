"""Renders the graph as Mermaid or Graphviz DOT source."""

import re
from collections.abc import Iterable

from ortlint.ownership import Scope
from ortlint.report.graph.labels import (
    BROKEN_COLOUR,
    assign_node_ids,
    deduplicate_edges,
    format_edge_label,
    format_node_label,
)
from ortlint.report.text import escape_unprintable


def render_mermaid(scope: Scope) -> str:
    edges = deduplicate_edges(scope)
    ids = assign_node_ids(edges)
    lines = [f"n{number}[{_format_mermaid_label(format_node_label(party))}]" for party, number in ids.items()]
    for edge in edges:
        arrow = "-.->" if edge.kind == "borrows" else "-->"
        lines.append(
            f"n{ids[edge.source]} {arrow}|{_format_mermaid_label(format_edge_label(edge))}| n{ids[edge.target]}"
        )
    style = f"stroke:{BROKEN_COLOUR},stroke-width:3px,color:{BROKEN_COLOUR}"
    lines += [f"linkStyle {number} {style}" for number, edge in enumerate(edges) if edge.broken]
    return "flowchart LR\n" + "".join(f"  {line}\n" for line in lines)


def render_dot(scope: Scope) -> str:
    edges = deduplicate_edges(scope)
    ids = assign_node_ids(edges)
    lines = [
        "rankdir=LR",
        f"label={_format_dot_label([escape_unprintable(scope.name)])}",
        "node [shape=box, style=rounded]",
    ]
    lines += [f"n{number} [label={_format_dot_label(format_node_label(party))}]" for party, number in ids.items()]
    for edge in edges:
        attributes = [f"label={_format_dot_label(format_edge_label(edge))}"]
        if edge.kind == "borrows":
            attributes.append("style=dashed")
        if edge.broken:
            attributes += [f'color="{BROKEN_COLOUR}"', f'fontcolor="{BROKEN_COLOUR}"', "penwidth=2"]
        lines.append(f"n{ids[edge.source]} -> n{ids[edge.target]} [{', '.join(attributes)}]")
    return "digraph ownership {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def _format_mermaid_label(lines: Iterable[str]) -> str:
    """Mermaid reads HTML, Markdown, icons and directives in labels, so most punctuation becomes an entity code."""
    escaped = (re.sub(r"[^\w ,.]|(?<![^\W_])_", lambda match: f"#{ord(match[0])};", line) for line in lines if line)
    return f'"{"<br>".join(escaped)}"'


def _format_dot_label(lines: Iterable[str]) -> str:
    escaped = (line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in lines if line)
    return '"' + "\\n".join(escaped) + '"'
