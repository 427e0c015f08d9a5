"""Converts the pointers recorded during analysis into the edges of an ownership graph."""

from collections.abc import Collection

from ortlint.analysis.domain.naming import find_declaration, get_name, get_object_noun, make_party_at
from ortlint.analysis.domain.values import Obj
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.results import Candidate
from ortlint.ownership import Edge, Party


def build_edges(context: AnalysisContext, candidates: Collection[Candidate]) -> tuple[Edge, ...]:
    """Return the ownership edges.

    A part of a library object is merged into that object, and a temporary into the variable that finally owns it.
    """
    owners = {}
    for (holder, path, target), (ref, _) in context.objects.edges.items():
        if ref.ownership != "points" and (target not in owners or get_name(context, (holder, path))):
            owners[target] = holder, path

    def get_containing_object(obj: Obj) -> Obj:
        while obj.kind and obj.kind.part and (owner := obj.parent or owners.get(obj)) and owner[0].kind:
            obj = owner[0]
        return obj

    def make_party(obj: Obj) -> Party:
        obj = get_containing_object(obj)
        if obj.variable:
            return make_party_at(context, (obj, ()))
        if obj.origin:
            return Party("", get_object_noun(context, obj), obj.origin.loc)
        address = obj.parent or owners.get(obj) or (obj, ())
        return Party(get_name(context, address), get_object_noun(context, obj), find_declaration(context, address))

    edges: dict[tuple[Party, Party, str], Edge] = {}
    for (holder, path, target), (ref, loc) in context.objects.edges.items():
        source = make_party(holder) if holder.kind else make_party_at(context, (holder, path))
        kind = "borrows" if ref.ownership == "points" else ref.ownership
        if (holder.kind or source.name) and source != make_party(target):
            edge_loc = ref.history[-1].loc if ref.loan and ref.history else loc
            broken = any(step.loc == edge_loc for candidate in candidates for step in candidate.hazard.steps) and bool(
                ref.invalidation
            )
            key = source, make_party(target), kind
            if broken or key not in edges:
                edges[key] = Edge(source, make_party(target), kind, edge_loc, ref.loan.role if ref.loan else "", broken)
    return tuple(edges.values())
