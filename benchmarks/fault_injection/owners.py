"""Edits that destroy the owner of a borrow too early."""

import re
from collections.abc import Iterator

from benchmarks.fault_injection.edit import FaultEdit
from benchmarks.fault_injection.loans import BUFFER, NAME, RETURNED, Loan, find_loans
from benchmarks.fault_injection.repository import Repository, find_references, iter_following_statements, normalize_text
from benchmarks.fault_injection.uses import is_read_by_other_method, is_read_in_function
from benchmarks.syntax import (
    Splice,
    contains_node,
    find_nodes,
    get_text,
    insert_after,
    iter_variables,
    replace_node,
    rewrite_node,
)


def shorten_owner_lifetimes(repository: Repository) -> Iterator[FaultEdit]:
    for loan in find_loans(repository):
        if loan.function.find_member(loan.owner, loan.statement) and is_read_by_other_method(loan, repository):
            yield from _make_member_local(loan)
            yield from _drop_stored_holder(loan)
        elif loan.function.find_local(loan.owner, loan.statement) and is_read_in_function(loan, repository):
            yield from _move_into_inner_scope(loan) if loan.rule == BUFFER else _drop_holder(loan)
            yield from _drop_stored_holder(loan)


def _make_edit(kind: str, loan: Loan, splices: list[Splice]) -> FaultEdit:
    file = loan.function.file
    return FaultEdit(kind, loan.rule, [(file, splice) for splice in splices], [(file, loan.statement)])


def _make_member_local(loan: Loan) -> Iterator[FaultEdit]:
    """Declare a local that shadows the member that owns `loan`."""
    function, name = loan.function, loan.owner
    member = function.find_member(name, loan.statement)
    if member is None or member.type_suffix or re.search(rf"move\({name}\b|swap\b", normalize_text(function.body)):
        return
    is_assigned_here = re.search(
        rf"(?<![\w.>]){name}(=|\.(resize|assign|(push|emplace)_back)\()", normalize_text(function.body)
    )
    is_assigned_here = is_assigned_here or re.search(rf"[,(]&?{name}[,)]", normalize_text(loan.statement))
    if not is_assigned_here and "Ptr" in member.type:
        return
    declaration = f"\n  {member.type} {name}{'' if is_assigned_here else f' = this->{name}'};"
    qualified = [
        identifier.parent
        for identifier in find_references(function.body, name)
        if identifier.type == "field_identifier"
    ]
    splices = [
        insert_after(function.body.children[0], declaration),
        *(replace_node(node, name) for node in qualified if node),
    ]
    yield _make_edit("name member made local" if loan.rule == NAME else "buffer member made local", loan, splices)


def _move_into_inner_scope(loan: Loan) -> Iterator[FaultEdit]:
    """Move the buffer, the statements that fill it and the borrow into a nested block."""
    statement, owner = loan.statement, loan.function.find_local(loan.owner, loan.statement)
    if not owner or not statement.parent or owner.declaration.parent != statement.parent or loan.holder == RETURNED:
        return
    if any(find_references(later_statement, loan.owner) for later_statement in iter_following_statements(statement)):
        return
    between = [
        node
        for node in statement.parent.named_children
        if owner.declaration.start_byte <= node.start_byte < statement.start_byte
    ]
    moved, names = [], {loan.owner}
    for node in between:
        if any(find_references(node, name) for name in names):
            moved.append(node)
            if node.type == "declaration":
                names |= {get_text(each.name) for each in iter_variables(node) if each.declaration == node}
    is_needed_later = any(
        find_references(later_statement, name)
        for name in names
        for later_statement in iter_following_statements(statement)
    )
    if is_needed_later or any(node.has_error or any(find_nodes(node, "return_statement")) for node in moved):
        return
    outside, inside = "", get_text(statement)
    if statement.type == "declaration":
        tensor = next(iter_variables(statement))
        if tensor.value != loan.borrow or len(statement.children_by_field_name("declarator")) > 1:
            return
        outside, inside = f"Ort::Value {loan.holder}{{nullptr}};\n  ", f"{loan.holder} = {get_text(loan.borrow)};"
    block = "".join(f"    {line}\n" for line in (*map(get_text, moved), inside))
    splices = [*(replace_node(node, "") for node in moved), replace_node(statement, f"{outside}{{\n{block}  }}")]
    yield _make_edit("buffer moved into an inner scope", loan, splices)


def _drop_holder(loan: Loan) -> Iterator[FaultEdit]:
    """Borrow from a temporary instead of the variable that owns `loan`."""
    owner = loan.function.find_local(loan.owner, loan.statement)
    if not owner or not owner.value or owner.value.type != "call_expression":
        return
    uses = [
        identifier
        for later_statement in iter_following_statements(owner.declaration)
        for identifier in find_references(later_statement, loan.owner)
    ]
    if len(uses) != 1 or not contains_node(loan.borrow, uses[0]) or len(list(iter_variables(owner.declaration))) > 1:
        return
    splices = [
        replace_node(owner.declaration, ""),
        replace_node(loan.borrow, rewrite_node(loan.borrow, [replace_node(uses[0], get_text(owner.value))])),
    ]
    yield _make_edit("holder of a name dropped" if loan.rule == NAME else "holder of a view dropped", loan, splices)


def _drop_stored_holder(loan: Loan) -> Iterator[FaultEdit]:
    """Borrow a name from its loop-local holder, and remove the statement that moves the holder into a container."""
    append_statement, block = loan.statement.prev_named_sibling, loan.statement.parent
    match = re.fullmatch(rf"{loan.owner}\.\w+_back\((?:std::)?move\((\w+)\)\);", normalize_text(append_statement))
    holder = match and loan.function.find_local(match[1], loan.statement)
    if not (append_statement and holder and block and block.parent) or holder.declaration.parent != block:
        return
    if block.parent.type.startswith("for_") and normalize_text(loan.borrow) == f"{loan.owner}.back().get()":
        splices = [replace_node(append_statement, ""), replace_node(loan.borrow, f"{get_text(holder.name)}.get()")]
        yield _make_edit("holder of a name dropped", loan, splices)
