"""Determines whether a borrow is definitely read later. Without a read, destroying its owner early is not a bug."""

import re

from tree_sitter import Node

from benchmarks.fault_injection.loans import BUFFER, NAME, RETURNED, Loan, find_holder, is_session_run
from benchmarks.fault_injection.repository import (
    Function,
    Repository,
    find_references,
    get_arguments,
    get_callee_name,
    iter_following_statements,
    normalize_text,
)
from benchmarks.syntax import find_ancestor, get_text

READERS = re.compile(r"memcpy|copy(_n)?|assign|insert|(max|min)_element")


def is_read_in_function(loan: Loan, repository: Repository) -> bool:
    return _is_read_after(loan.statement, loan.holder, loan.rule, repository, depth=3)


def is_read_by_other_method(loan: Loan, repository: Repository) -> bool:
    """Return whether a caller reads the returned `loan`, or another method reads the member that stores it."""
    function = loan.function
    if function.owner is None:
        return False
    other_methods = [method for method in repository.list_hierarchy_methods(function.owner) if method is not function]
    if loan.holder == RETURNED:
        return any(
            (holder := find_holder(call, statement))
            and _is_read_after(statement, holder, loan.rule, repository, depth=3)
            for method in other_methods
            for call in method.calls
            if get_callee_name(call) == function.name
            and (statement := find_ancestor(call, "declaration", "expression_statement"))
        )
    return function.find_member(loan.holder, loan.statement) is not None and any(
        method.find_member(loan.holder, method.body.children[-1])
        and _is_read_in(method.body.named_children, loan.holder, loan.rule, repository, depth=0)
        for method in other_methods
    )


def _is_read_after(statement: Node, holder: str, rule: str, repository: Repository, depth: int) -> bool:
    return _is_read_in(list(iter_following_statements(statement)), holder, rule, repository, depth)


def _is_read_in(statements: list[Node], holder: str, rule: str, repository: Repository, depth: int) -> bool:
    """Return whether `statements` read the borrow in `holder`. Track it across variables until each is overwritten."""
    holders = {holder}
    for statement in statements:
        for identifier in [identifier for name in sorted(holders) for identifier in find_references(statement, name)]:
            inner = find_ancestor(identifier, "declaration", "expression_statement", "return_statement") or statement
            name = get_text(identifier)
            if re.match(rf"{name}((\[\w+\])?=|\.(clear|pop_back|erase)\()", normalize_text(inner)) or _is_declared(
                identifier
            ):
                holders.discard(name)
            elif name in holders and _is_read_access(identifier, rule, repository, depth):
                return True
            elif name in holders and rule in (BUFFER, NAME) and (next_holder := find_holder(identifier, inner)):
                holders.add(next_holder)
    return False


def _is_declared(identifier: Node) -> bool:
    return identifier.parent is not None and identifier.parent.child_by_field_name("declarator") == identifier


def _is_read_access(identifier: Node, rule: str, repository: Repository, depth: int) -> bool:
    name = get_text(identifier)
    if rule not in (BUFFER, NAME):
        call = find_ancestor(identifier, "call_expression")
        is_element = re.fullmatch(rf"\*{name}|{name}\[.*\]|{name}\.Get\w+", normalize_text(identifier.parent))
        is_address = identifier.parent and normalize_text(identifier.parent.parent).startswith("&")
        return bool((is_element and not is_address) or (call and READERS.fullmatch(get_callee_name(call))))
    argument_pattern = re.compile(rf"&?{name}(\.data\(\)|\[0\])?|(std::)?move\({name}\)")
    call = find_ancestor(identifier, "call_expression")
    while call and not any(
        argument_pattern.fullmatch(normalize_text(item))
        for item in get_arguments(call)
        if get_callee_name(call) != "move"
    ):
        call = find_ancestor(call, "call_expression")
    if call is None or is_session_run(call):
        return call is not None
    items = [normalize_text(item) for item in get_arguments(call)]
    position = next(index for index, item in enumerate(items) if argument_pattern.fullmatch(item))
    targets = [
        each for each in repository.functions_by_name[get_callee_name(call)] if len(each.parameters) == len(items)
    ]
    return depth > 0 and any(_reads_parameter(each, position, rule, repository, depth - 1) for each in targets)


def _reads_parameter(function: Function, position: int, rule: str, repository: Repository, depth: int) -> bool:
    name = get_text(function.parameters[position].name)
    return _is_read_in(function.body.named_children, name, rule, repository, depth)
