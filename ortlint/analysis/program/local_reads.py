"""Finds the local variables, and their members, that a function reads."""

from collections import Counter

from ortlint.ir import code
from ortlint.ir.unit import Function
from ortlint.ir.walk import list_function_nodes


class LocalReads:
    def __init__(self, function: Function) -> None:
        nodes = list_function_nodes(function)
        self._counts = counts = Counter[code.LValue]()
        for node in nodes:
            if type(node) is code.Local:
                counts[node] += 1
            elif type(node) is code.Field and type(node.base) is code.Local:
                counts[node] += 1
                counts[node.base] -= 1
            elif type(node) is code.Call and type(node.result) is code.Local:
                counts[node.result] -= 1
        for node in nodes:
            match node:
                # A structured binding refers to each member, whether its name is used or not.
                case code.Store(_, code.Local() as name, code.AddressOf(code.Field(code.Local()) as member)):
                    counts[member] -= counts[name] == 1

    def may_read(self, lvalue: code.LValue, member: str | None) -> bool:
        """Return False if `lvalue` is a call's local result, and nothing reads it as a whole or reads its `member`."""
        if type(lvalue) is not code.Local:
            return True
        return bool(self._counts[lvalue] or (member and self._counts[code.Field(lvalue, member)]))
