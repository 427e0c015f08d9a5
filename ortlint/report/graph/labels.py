"""The nodes, edges and labels that all graph formats share."""

from ortlint.ownership import Edge, Party, Scope
from ortlint.report.text import escape_unprintable

BROKEN_COLOUR = "#cf222e"


def deduplicate_edges(scope: Scope) -> list[Edge]:
    """Return one edge of `scope` for each source, target, kind and role, preferring a broken edge."""
    edges: dict[object, Edge] = {}
    for edge in scope.edges:
        key = edge.source, edge.target, edge.kind, edge.role
        if key not in edges or edge.broken > edges[key].broken:
            edges[key] = edge
    return list(edges.values())


def assign_node_ids(edges: list[Edge]) -> dict[Party, int]:
    parties = dict.fromkeys(party for edge in edges for party in (edge.source, edge.target))
    return {party: number for number, party in enumerate(parties)}


def format_node_label(party: Party) -> tuple[str, str]:
    location = f"line {party.loc.line}" if party.loc else ""
    title = party.name or party.noun or "object"
    caption = ", ".join(filter(None, (party.noun, location))) if party.name else location and f"from {location}"
    return escape_unprintable(title), escape_unprintable(caption)


def format_edge_label(edge: Edge) -> tuple[str, ...]:
    if edge.kind != "borrows" and not edge.broken:
        return (edge.kind,)
    is_other_file = edge.source.loc and edge.source.loc.file != edge.loc.file
    prefix = escape_unprintable(f"{edge.loc.file.rpartition('/')[2]}:") if is_other_file else "line "
    location = f"{prefix}{edge.loc.line}"
    return escape_unprintable(f"{edge.kind} {edge.role}".rstrip()), f"BROKEN, {location}" if edge.broken else location
