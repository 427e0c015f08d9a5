"""Edits that destroy a class's Env before its sessions."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from benchmarks.fault_injection.edit import FaultEdit
from benchmarks.fault_injection.loans import is_session_run
from benchmarks.fault_injection.repository import Class, Function, Repository, find_references, normalize_text
from benchmarks.syntax import (
    CLASS_TYPES,
    Splice,
    Variable,
    find_ancestor,
    find_nodes,
    get_text,
    insert_after,
    replace_node,
)

ENV = re.compile(r"\bEnv\b")
SESSION_OWNER = re.compile(r"((std::)?(unique_ptr|shared_ptr|optional)<\s*)?(Ort::)?Session\b")


class SessionConstruction(NamedTuple):
    """A statement or member initializer that constructs the member `session` from the class's Env."""

    method: Function
    node: Node
    session: Variable


def shorten_env_lifetimes(repository: Repository) -> Iterator[FaultEdit]:
    for holder in repository.classes:
        # All Envs share one reference-counted object, so a second Env would keep the first alive.
        envs = [member for each in holder.hierarchy for member in each.members.values() if ENV.search(member.type)]
        if len(envs) != 1 or envs[0].type_suffix or envs[0] not in holder.members.values():
            continue
        env = envs[0]
        if len(env.declaration.children_by_field_name("declarator")) == 1 and (
            constructions := list(_find_session_constructions(holder, env))
        ):
            yield from _swap_members(holder, env, constructions)
            if not _may_coexist_with_another_env(holder, repository):
                yield from _make_env_local(holder, env, constructions, repository)


def _find_session_constructions(holder: Class, env: Variable) -> Iterator[SessionConstruction]:
    for method in holder.methods:
        for node in find_nodes(method.node, "expression_statement", "field_initializer"):
            match = re.match(rf"(\w+)(?:\W.*Session\W*)?[({{]\*?{get_text(env.name)},", normalize_text(node))
            if match and match[1] in holder.members and "Session" in holder.members[match[1]].type:
                is_shadowed = method.find_local(get_text(env.name), node) or method.find_parameter(get_text(env.name))
                if not is_shadowed:
                    yield SessionConstruction(method, node, holder.members[match[1]])


def _may_coexist_with_another_env(holder: Class, repository: Repository) -> bool:
    """Return whether `holder` contains another Env indirectly, or another file references both it and another Env."""

    def get_outer_class_name(cls: Class) -> str:
        outer = find_ancestor(cls.node, *CLASS_TYPES)
        return (get_text(outer.child_by_field_name("name")) if outer else cls.name).partition("::")[0]

    holders = [each for each in repository.classes if any(ENV.search(member.type) for member in each.members.values())]
    name = get_outer_class_name(holder)
    other_env_types = {"Env", *map(get_outer_class_name, holders)} - {name}
    member_types = [member.type for member in holder.members.values() if not ENV.search(member.type)]
    if other_env_types.intersection(re.findall(r"\w+", " ".join(member_types))):
        return True
    class_files = {holder.file, *(method.file for method in holder.methods)}
    referencing_sources = (
        source for file, source in repository.sources.items() if file not in class_files and name in source
    )
    return any(
        name in identifiers and other_env_types & identifiers
        for identifiers in (set(re.findall(r"\w+", source)) for source in referencing_sources)
    )


def _swap_members(holder: Class, env: Variable, constructions: list[SessionConstruction]) -> Iterator[FaultEdit]:
    destructors = [method for method in holder.methods if method.name.startswith("~")]
    if any(method.calls or "=" in normalize_text(method.body) for method in destructors):
        return
    for session in {construction.session.name: construction.session for construction in constructions}.values():
        first, second = env.declaration, session.declaration
        between = get_text(holder.node)[
            first.end_byte - holder.node.start_byte : second.start_byte - holder.node.start_byte
        ]
        is_in_order = first.end_byte <= second.start_byte and first.parent == second.parent
        is_owned = not session.type_suffix and SESSION_OWNER.match(session.type)
        if is_in_order and is_owned and not re.search(r"\b(public|protected|private):", between):
            changes = [
                (holder.file, replace_node(first, get_text(second))),
                (holder.file, replace_node(second, get_text(first))),
            ]
            related_nodes = [
                (construction.method.file, construction.node)
                for construction in constructions
                if construction.session == session
            ]
            yield FaultEdit("members swapped", "member-order", changes, related_nodes)
            return


def _make_env_local(
    holder: Class, env: Variable, constructions: list[SessionConstruction], repository: Repository
) -> Iterator[FaultEdit]:
    name, hierarchy_methods = get_text(env.name), repository.list_hierarchy_methods(holder)
    constructing_methods = list(dict.fromkeys(construction.method for construction in constructions))
    others = [method for method in hierarchy_methods if method not in constructing_methods]
    is_run = any(is_session_run(call) for method in others for call in method.calls)
    is_needed = any(find_references(method.body, name) for method in others)
    is_needed |= any(find_references(member.value, name) for member in holder.members.values() if member.value)
    if (
        not is_run
        or is_needed
        or "<" in env.type
        or any(construction.node.type == "field_initializer" for construction in constructions)
    ):
        return
    changes = [(holder.file, replace_node(env.declaration, ""))]
    for method in holder.methods:
        for initializer in find_nodes(method.node, "field_initializer"):
            if get_text(initializer.children[0]) == name:
                changes.append((method.file, _remove_initializer(initializer)))
    for method in constructing_methods:
        changes.append((method.file, insert_after(method.body.children[0], f"\n  {env.type} {name};")))
        qualified = [
            identifier.parent
            for identifier in find_references(method.body, name)
            if identifier.type == "field_identifier"
        ]
        changes += [(method.file, replace_node(node, name)) for node in qualified if node]
    yield FaultEdit(
        "Env member made local",
        "dangling-env",
        changes,
        [(construction.method.file, construction.node) for construction in constructions],
    )


def _remove_initializer(initializer: Node) -> Splice:
    """Remove `initializer` with the following comma, or else with the preceding comma or colon."""
    next_token, previous = initializer.next_sibling, initializer.prev_sibling
    if next_token and next_token.type == ",":
        return Splice(initializer.start_byte, next_token.end_byte, "")
    return Splice((previous or initializer).start_byte, initializer.end_byte, "")
