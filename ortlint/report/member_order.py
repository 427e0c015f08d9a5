"""Adds the broken edge of each member-order hazard to the graph of its class."""

from collections.abc import Iterable

from msgspec.structs import replace

from ortlint.ownership import Edge, Hazard, Party, Scope


def add_member_order_edges(scopes: Iterable[Scope], hazards: Iterable[Hazard]) -> list[Scope]:
    """The analysis of a class lacks the borrows that a client creates between its public members."""
    scopes = list(scopes)
    for hazard in hazards:
        if not (order := hazard.order) or not (loc := order.dependent.loc):
            continue
        indices = [
            index
            for index, scope in enumerate(scopes)
            if (scope.kind, scope.name, scope.loc.file) == ("class", order.owner, loc.file)
        ]
        if not indices:
            indices = [len(scopes)]
            scopes.append(Scope(order.owner, "class", loc, ()))
        scope = scopes[indices[0]]
        borrow_loc = step.loc if (step := hazard.step("borrow", "point")) else loc
        if not any(edge.broken and edge.loc == borrow_loc for edge in scope.edges):
            source, target = _find_node(scope, order.dependent), _find_node(scope, order.dependency)
            edge = Edge(source, target, "borrows", borrow_loc, hazard.role, broken=True)
            scopes[indices[0]] = replace(scope, edges=(*scope.edges, edge))
    return scopes


def _find_node(scope: Scope, member: Party) -> Party:
    """Return the node of `scope` for `member`, whose noun may differ, or else `member`."""
    nodes = (party for edge in scope.edges for party in (edge.source, edge.target))
    return next((party for party in nodes if (party.name, party.loc) == (member.name, member.loc)), member)
