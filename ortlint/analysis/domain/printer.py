"""Formats a state for `ortlint debug states`."""

from collections.abc import Iterable

from ortlint.analysis.domain.state import State
from ortlint.analysis.domain.values import (
    Address,
    CompositeKey,
    FunctionValue,
    GhostField,
    Key,
    Moved,
    Obj,
    Ref,
    ReleaseObligation,
    Shape,
    StringKey,
    Sum,
    Term,
    Unconstructed,
    WeakTarget,
)


def format_state(state: State, roots: Iterable[Obj]) -> list[str]:
    """Return a line for each known value of the objects that `state` has cells for or that are in `roots`."""
    printer = _Printer()
    lines = []
    for obj in dict.fromkeys([*roots, *state.cells]):
        scalars = {path: it for path, it in state.scalars.get(obj, {}).items() if isinstance(it, _PRINTED_SCALARS)}
        for path, value in (scalars | state.cells.get(obj, {})).items():
            lines.append(f"{printer.format_address((obj, path))} = {printer.format_value(value)}")
    for condition, truth in state.path_condition.items():
        match condition:
            case ("value" | "text", symbol):
                lines.append(f"assume {printer.format_value(symbol)} == {truth!r}")
            case _:
                lines.append(f"assume {'' if truth else 'not '}{printer.format_value(condition)}")
    lines += [f"leaked: {printer.format_address((leak.obj, ()))}" for leak in state.leaks]
    return lines


_PRINTED_SCALARS = (int, str, Sum, Term, Shape, WeakTarget)


class _Printer:
    """Numbers unnamed objects and symbols in order of appearance."""

    def __init__(self) -> None:
        self._numbers: dict[object, int] = {}

    def _get_number(self, value: object) -> int:
        return self._numbers.setdefault(value, len(self._numbers) + 1)

    def format_address(self, address: Address) -> str:
        obj, path = address
        if obj.parent:
            base = f"(*{self.format_address(obj.parent)})"
        else:
            base = obj.name or f"{obj.kind.name if obj.kind else 'object'}#{self._get_number(obj)}"
        return base + "".join(map(self._format_key, path))

    def _format_key(self, key: Key) -> str:
        if isinstance(key, GhostField):
            return f".<{key.name}>"
        return f".{key}" if type(key) is str else f"[{self.format_value(key)}]"

    def format_value(self, value: object) -> str:
        match value:
            case int() | str():
                return repr(value)
            case Ref():
                return self._format_pointer(value)
            case Moved(step):
                return f"moved-from at line {step.loc.line}"
            case Unconstructed():
                return "unconstructed"
            case ReleaseObligation(step):
                return f"open since line {step.loc.line}" if step else "passed to external code"
            case FunctionValue(callee):
                return f"function {callee}"
            case Sum(base, offset):
                return f"({self.format_value(base)} + {offset})"
            case Term(operator, left, right):
                return f"({self.format_value(left)} {operator} {self.format_value(right)})"
            case StringKey(text):
                return repr(text)
            case CompositeKey(parts):
                return f"{{{', '.join(map(self.format_value, parts))}}}"
            case Shape(components):
                return f"shape({', '.join('?' if it is None else self.format_value(it) for it in components)})"
            case WeakTarget(address):
                return f"observes {self.format_address(address)}"
            case Obj():
                return f"&{self.format_address((value, ()))}"
            case (Obj() as obj, tuple(path)):
                return self.format_address((obj, path))
        return f"?{self._get_number(value)}"

    def _format_pointer(self, ref: Ref) -> str:
        text = f"{'borrows' if ref.loan else ref.ownership} {self.format_address((ref.obj, ref.path))}"
        if ref.loan:
            text += f" role={ref.loan.role} need={','.join(sorted(ref.loan.need))}"
        if ref.invalidation:
            text += f", dangling after {ref.invalidation.step.kind} at line {ref.invalidation.step.loc.line}"
        return text
