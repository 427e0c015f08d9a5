"""Reorders two members so that the dependent follows its dependency, and updates the initialiser lists."""

from collections.abc import Iterator

from ortlint.plugin import Fix, Hazard, MemberOrder, Ownership, Sources

from ..support.member_dependencies import MemberDependency
from .classes import iter_class_files
from .initializers import InitializerList, find_initializer_lists
from .members import (
    MemberDeclaration,
    build_position_assertion,
    find_declared_names,
    find_member,
    is_in_same_conditional,
    move_member,
)
from .tokens import tokenize_file


def reorder_members(
    hazard: Hazard, order: MemberOrder, dependencies: list[MemberDependency], ownership: Ownership, sources: Sources
) -> Fix | None:
    if order.during == "move-assignment" or order.dependent.loc is None:
        return None
    tokens = tokenize_file(order.dependent.loc.file, sources)
    if tokens is None:
        return None
    first, second = find_member(tokens, order.dependent), find_member(tokens, order.dependency)
    if not first or not second or first.body != second.body or first.declaration.start >= second.declaration.start:
        return None
    if not is_in_same_conditional(first, second):
        return None
    if _has_defaulted_ordering(first):
        return None
    members = find_declared_names(tokens, first.body + 1, tokens.matching_bracket[first.body])
    lists = [
        found
        for found in _find_constructor_lists(hazard, order.owner, tokens.file, ownership, sources)
        if any(found.tokens[entry[0]] in members for entry in found.entries)
    ]
    borrows = {
        (member_dependency.dependent.name, member_dependency.dependency.name) for member_dependency in dependencies
    }
    if not {first.name, second.name} <= set(members):
        return None
    if _can_move_up(second, first, members, lists, borrows):
        moved, anchor, side = second, first, "above"
    elif _can_move_down(first, second, lists, borrows):
        moved, anchor, side = first, second, "below"
    else:
        return None
    edits = move_member(moved, anchor)
    if edits is None:
        return None
    members.remove(moved.name)
    members.insert(members.index(anchor.name) + (side == "below"), moved.name)
    list_edits = (edit for found in lists for edit in found.reorder_entries(members))
    return Fix(
        f"Declare `{moved.name}` {side} `{anchor.name}`", (*edits, *list_edits), (build_position_assertion(first),)
    )


def _has_defaulted_ordering(member: MemberDeclaration) -> bool:
    """A defaulted `operator<=>` compares the members in declaration order."""
    tokens = member.tokens
    return "operator<=>" in "".join(tokens.spellings[member.body : tokens.matching_bracket[member.body]])


def _get_dependencies(member: str, lists: list[InitializerList], borrows: set[tuple[str, str]]) -> set[str]:
    return {target for source, target in borrows if source == member}.union(
        *(one.get_referenced_names(member) for one in lists)
    )


def _can_move_up(
    member: MemberDeclaration,
    anchor: MemberDeclaration,
    members: list[str],
    lists: list[InitializerList],
    borrows: set[tuple[str, str]],
) -> bool:
    """Return True if `member` does not depend on any declaration from `anchor` up to it.

    A method call might read any of them.
    """
    tokens = member.tokens
    crossed = find_declared_names(tokens, anchor.declaration.start, member.declaration.start)
    dependencies = tokens.get_identifiers(member.declaration) | _get_dependencies(member.name, lists, borrows)
    return dependencies.isdisjoint({*crossed, *_get_method_names(member, members), "this"})


def _can_move_down(
    member: MemberDeclaration, anchor: MemberDeclaration, lists: list[InitializerList], borrows: set[tuple[str, str]]
) -> bool:
    """Return True if no declaration after `member`, up to and including `anchor`, depends on `member`."""
    tokens = member.tokens
    crossed = range(member.declaration.stop, anchor.declaration.stop)
    dependencies = tokens.get_identifiers(crossed).union(
        *(_get_dependencies(name, lists, borrows) for name in find_declared_names(tokens, crossed.start, crossed.stop))
    )
    return member.name not in dependencies


def _get_method_names(member: MemberDeclaration, members: list[str]) -> set[str]:
    tokens = member.tokens
    inside = tokens.iter_siblings(member.body + 1, tokens.matching_bracket[member.body])
    return {
        tokens[index]
        for index in inside
        if tokens[index] in members
        and tokens[index + 1] == "("
        and not {"static", ":"} & set(tokens.spellings[tokens.find_statement_start(index) : index])
    }


def _find_constructor_lists(
    hazard: Hazard, owner: str, header: str, ownership: Ownership, sources: Sources
) -> Iterator[InitializerList]:
    name = owner.partition("<")[0].rpartition("::")[2]
    for tokens in iter_class_files(hazard, owner, header, ownership, sources):
        yield from find_initializer_lists(tokens, name)
