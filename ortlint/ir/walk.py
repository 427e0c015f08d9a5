"""Visits the statements of a function."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import astuple

from ortlint.ir.code import Block, Field, ForEach, If, Local, Loop, Statement, StaticInit, Try
from ortlint.ir.location import Loc
from ortlint.ir.unit import Function


def list_statements(function: Function) -> list[Statement]:
    """Return every statement of `function`, including those of its initialisers, in breadth-first order."""
    return flatten_statements([*(initializer.body for initializer in function.initializers), function.body])


def flatten_statements(statements: Iterable[Statement]) -> list[Statement]:
    found = list(statements)
    for statement in found:
        if type(statement) is Block or type(statement) is ForEach or type(statement) is StaticInit:
            found += statement.body
        elif type(statement) is If:
            found += statement.then + statement.otherwise
        elif type(statement) is Loop:
            found += statement.test + statement.body + statement.step
        elif type(statement) is Try:
            found += statement.body + statement.handlers
    return found


def list_nodes(root: object) -> list[object]:
    """Return every statement, lvalue and value under `root`, which may be a tuple of them, and each of their fields."""
    nodes = [root]
    for node in nodes:
        if type(node) is tuple:
            nodes += node
        elif type(node) is not Loc and isinstance(node, Struct):
            nodes += astuple(node)
    return nodes


def list_function_nodes(function: Function) -> list[object]:
    return list_nodes((function.initializers, function.body))


def mentions_local(function: Function, index: int) -> bool:
    """Return True if any statement of `function` names its local at `index`."""
    return Local(index) in list_function_nodes(function)


def collect_accessed_names(function: Function) -> set[str]:
    """Return the member names and the global symbols in the body of `function`."""
    return {*function.references, *(it.name for it in list_function_nodes(function) if type(it) is Field)}
