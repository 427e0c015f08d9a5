"""Dependencies between the members of a class, through the library objects that they own."""

from collections import defaultdict
from typing import NamedTuple

from ortlint.plugin import Ownership, Party


class MemberDependency(NamedTuple):
    dependent: Party
    dependency: Party
    role: str


def find_member_dependencies(ownership: Ownership, owner: str) -> list[MemberDependency]:
    edges = [edge for scope in ownership.scopes if (scope.name, scope.kind) == (owner, "class") for edge in scope.edges]
    holders = defaultdict(list)
    for edge in edges:
        if edge.kind != "borrows":
            holders[edge.target].append(edge.source)

    def find_owning_members(party: Party) -> list[Party]:
        found = [party]
        for held in found:
            found += [holder for holder in holders[held] if holder not in found]
        return [party for party in found if party.name]

    return [
        MemberDependency(dependent, dependency, edge.role)
        for edge in edges
        if edge.kind == "borrows" and edge.role
        for dependent in find_owning_members(edge.source)
        for dependency in find_owning_members(edge.target)
    ]
