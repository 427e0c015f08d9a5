"""Finds statements that borrow from a variable: a tensor from a buffer, a name from a string, a view from a value."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from benchmarks.fault_injection.repository import (
    Function,
    Repository,
    find_enclosing_statement,
    get_arguments,
    get_callee_name,
    normalize_text,
)
from benchmarks.syntax import Variable, find_ancestor, get_text, iter_variables

BUFFER, NAME, VIEW = "dangling-buffer", "dangling-name", "dangling-view"
CAST = r"(?:\([\w:]+\*\)|\w+_cast<[\w:]+\*>\()?"
DATA = re.compile(rf"{CAST}(?:&(\w+)(?:\[0\])?|(\w+)(?:\.data\(\)|\.data|\.get\(\)|\.ptr<\w+>\(0?\))?)\)?")
ELEMENT = r"(?:\[\w+\]|\.(?:back|front)\(\)|\.at\(\w+\))?"
STRING_DATA = re.compile(rf"\(?\*?(\w+)\)?{ELEMENT}\.(?:c_str|data|get)\(\)")
TENSOR_DATA = re.compile(rf"(\w+){ELEMENT}\.(?:template)?GetTensor(?:Mutable)?Data<[\w:]+>\(\)")
CONTAINER = re.compile(r"(std::)?(vector|array|unique_ptr)<")
NUMBER = re.compile(r"(std::)?(float|double|bool|int|u?int\d+(_t)?)")
RETURNED = "return"


class Loan(NamedTuple):
    """In `statement`, `borrow` points into the variable `owner`.

    `holder` is the destination variable, or `RETURNED`.
    """

    rule: str
    function: Function
    statement: Node
    borrow: Node
    owner: str
    holder: str


def find_loans(repository: Repository) -> list[Loan]:
    direct = [
        loan
        for function in repository.functions
        for call in function.calls
        if (loan := _find_direct_loan(function, call)) is not None
    ]
    loans = [*direct, *(outer for loan in direct for outer in _find_loans_through_helper(loan, repository))]
    return list({(loan.statement, loan.owner): loan for loan in loans if _has_owning_variable(loan)}.values())


def find_holder(value: Node, statement: Node) -> str | None:
    """Return the name of the variable that stores `value`, whole or as an element, or `RETURNED`."""
    parent = value.parent
    if parent is None or parent.type == "return_statement":
        return RETURNED
    if parent.type == "initializer_list" or (parent.type == "argument_list" and statement.type == "declaration"):
        is_moved = (
            parent.parent and parent.parent.type == "call_expression" and get_callee_name(parent.parent) == "move"
        )
        return find_holder(parent.parent if is_moved and parent.parent else parent, statement)
    if parent.type == "init_declarator":
        return next((get_text(each.name) for each in iter_variables(statement) if each.declarator == parent), None)
    if parent.type == "assignment_expression":
        match = re.fullmatch(r"\(?\*?(\w+)\)?(?:\[\w+\])?", normalize_text(parent.child_by_field_name("left")))
    elif parent.type == "argument_list" and parent.parent:
        if get_callee_name(parent.parent) == "move":
            return find_holder(parent.parent, statement)
        callee_text = normalize_text(parent.parent.child_by_field_name("function"))
        match = re.fullmatch(r"\(?\*?(\w+)\)?(?:\.|->)(?:push|emplace)_back", callee_text)
    else:
        return None
    return match[1] if match else None


def _find_direct_loan(function: Function, call: Node) -> Loan | None:
    items = get_arguments(call)
    if get_callee_name(call) == "CreateTensor" and len(items) >= 5:
        rule, match = BUFFER, DATA.fullmatch(normalize_text(items[1]))
    elif get_callee_name(call) == "GetTensorTypeAndShapeInfo":
        rule, match = VIEW, re.fullmatch(r"(\w+)\.\w+\(\)", normalize_text(call))
    elif get_callee_name(call).startswith("GetTensor"):
        rule, match = VIEW, TENSOR_DATA.fullmatch(normalize_text(call))
    else:
        rule, match = NAME, STRING_DATA.fullmatch(normalize_text(call))
    statement = find_enclosing_statement(call)
    if not match or not statement or not (holder := find_holder(call, statement)):
        return None
    holder_variable = function.lookup_variable(holder, statement.children[-1])
    if rule == NAME and not (holder_variable and _is_char_pointer(holder_variable)):
        return None
    return Loan(rule, function, statement, call, match[match.lastindex or 1], holder)


def _is_char_pointer(variable: Variable) -> bool:
    return "char*" in "".join(variable.type.split()) + variable.type_suffix


def _find_loans_through_helper(loan: Loan, repository: Repository) -> Iterator[Loan]:
    """Yield a loan for each call of `loan.function`, if its result or a parameter borrows from a parameter."""
    helper = loan.function
    names = [get_text(parameter.name) for parameter in helper.parameters]
    owner = helper.find_parameter(loan.owner)
    if loan.rule == VIEW or not owner or not owner.type_suffix or not CONTAINER.match(owner.type):
        return
    if loan.holder not in (RETURNED, *names) or find_ancestor(loan.statement, "if_statement", "switch_statement"):
        return
    overloads = [each for each in repository.functions_by_name[helper.name] if len(each.parameters) == len(names)]
    if any(
        each.file != helper.file
        for each in overloads
        if "Value" in get_text(each.node) or "char" in get_text(each.node)
    ):
        return
    for function in repository.functions:
        for call in function.calls if helper.name in get_text(function.body) else ():
            passed = dict(zip(names, (normalize_text(item).lstrip("&") for item in get_arguments(call)), strict=False))
            if (
                get_callee_name(call) == helper.name
                and len(passed) == len(names)
                and (statement := find_enclosing_statement(call))
            ):
                holder = find_holder(call, statement) if loan.holder == RETURNED else passed[loan.holder]
                if holder:
                    yield Loan(loan.rule, function, statement, call, passed[loan.owner], holder)


def _has_owning_variable(loan: Loan) -> bool:
    """Return whether the borrowed memory is definitely freed when the variable `loan.owner` is destroyed."""
    owner = loan.function.lookup_variable(loan.owner, loan.statement)
    if not owner or re.match(r"[^=({]*\b(static|extern|thread_local)\b", get_text(owner.declaration)):
        return False
    if "&" in owner.type_suffix or "*" in owner.type_suffix or owner.declaration.type == "for_range_loop":
        return False
    value = normalize_text(owner.value)
    if loan.rule == NAME:
        return "NameAllocated(" in value or bool(re.search(r"\bstring\b(?!_)|AllocatedStringPtr|_ptr<char", owner.type))
    if loan.rule == VIEW and get_callee_name(loan.borrow) == "GetTensorTypeAndShapeInfo":
        return bool(re.search(r"Get(In|Out)putTypeInfo\([^()]*\)$", value))
    if loan.rule == VIEW:
        return bool(owner.value and is_session_run(owner.value) and len(get_arguments(owner.value)) == 6)
    if owner.type.endswith("Mat"):
        return bool(re.search(r"blobFromImages?\(|\.clone\(\)$", value))
    is_nested = re.search(r"<.*[<*]", owner.type) and ".data" not in normalize_text(loan.borrow)
    return bool((CONTAINER.match(owner.type) and not is_nested) or NUMBER.fullmatch(owner.type))


def is_session_run(call: Node) -> bool:
    return call.type == "call_expression" and get_callee_name(call) == "Run" and len(get_arguments(call)) >= 6
