"""Translates the name of an object from one stack frame to another."""

from collections.abc import Sequence
from itertools import dropwhile

from ortlint.analysis.checkers.attribution import count_shared_frames
from ortlint.analysis.domain.naming import get_type_noun
from ortlint.analysis.domain.values import Frame
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.program.source_names import SourceNames, get_root, join_names
from ortlint.ir.location import Loc
from ortlint.ownership import ELEMENT_SUFFIX


class FrameNames:
    """The heap names an object after any variable on the stack, which a reader of one function may not see."""

    def __init__(self, context: AnalysisContext, cache: dict[int, SourceNames]) -> None:
        self._context, self._cache = context, cache

    def translate_name(self, name: str, source: Sequence[Frame], target: Sequence[Frame]) -> str | None:
        """Return how `target[-1]` spells what `name` denotes in `source`; None if it is another function's variable."""
        if not name or not target:
            return name
        shared = count_shared_frames(source, target)
        for depth in range(len(source) - 1, max(shared, 1) - 1, -1):
            if (outer_name := self._translate_to_caller(name, source[depth - 1], source[depth])) is None:
                return None
            name = outer_name
        owning_depths = (
            depth
            for depth in range(1, len(target))
            if self._get_names(target[depth]).is_visible(name) and not self._is_shadowed(name, target[depth])
        )
        for depth in range(max(owning_depths, default=0) + 1, len(target)):
            name = self._translate_to_callee(name, target[depth - 1], target[depth])
        names = self._get_names(target[-1])
        if not names.is_visible(name):
            if any(get_root(name) in self._get_names(frame).variables for frame in (*source, *target)):
                return None
            # A member of a heap block is named without the pointer that leads to it.
            paths = [path for path in names.paths if path.endswith(f".{name}")]
            name = paths[0] if len(paths) == 1 else name
        entry, separator, rest = name.partition(".second")
        if separator and rest[:1] in ("", ".") and entry + separator not in names.paths:
            return entry + rest  # the value in an entry of a map
        return name

    def find_operand_name(self, frames: Sequence[Frame], loc: Loc, noun: str) -> str:
        """Return the name of the only operand that is a `noun` in the call at `loc`, or ""."""
        if not frames:
            return ""
        names = self._get_names(frames[-1])
        operands = (it for call in names.find_calls(loc) for it in (call.receiver, *call.arguments) if it)
        found = {names.get_argument_name(it) for it in operands if get_type_noun(self._context, it.type) == noun}
        return (found.pop() or "") if len(found) == 1 else ""

    def _get_names(self, frame: Frame) -> SourceNames:
        if id(frame.function) not in self._cache:
            self._cache[id(frame.function)] = SourceNames(self._context.view, frame.function)
        return self._cache[id(frame.function)]

    def _is_shadowed(self, name: str, callee: Frame) -> bool:
        """Return True if the caller passes its variable `name` to a parameter of `callee` that has another name."""
        bindings = self._get_names(callee.frames[-2]).find_bindings(callee.call_loc, self._get_names(callee))
        root = get_root(name)
        return any(get_root(argument) == root != parameter for parameter, argument in bindings.items())

    def _translate_to_caller(self, name: str, caller: Frame, callee: Frame) -> str | None:
        outer, inner, root = self._get_names(caller), self._get_names(callee), get_root(name)
        if root in inner.variables and not self._is_shadowed(name, callee):
            parameter = next((it for it in inner.parameters if it.name == root), None)
            if parameter and self._context.types[parameter.type].kind == "reference" and outer.is_visible(name):
                return name  # the heap names the referent of a reference
            if argument := outer.find_bindings(callee.call_loc, inner).get(root):
                return _replace_prefix(name, root, argument)
            return name if root in outer.variables else None
        if inner.has_member_path(name) and not outer.is_visible(name):
            return join_names(outer.find_bindings(callee.call_loc, inner).get("", ""), name)
        return name

    def _translate_to_callee(self, name: str, caller: Frame, callee: Frame) -> str:
        bindings = self._get_names(caller).find_bindings(callee.call_loc, self._get_names(callee))
        element_bindings = [(key, argument.removesuffix(ELEMENT_SUFFIX)) for key, argument in bindings.items()]
        for parameter, argument in (*bindings.items(), *element_bindings):
            if name in (argument, argument + ELEMENT_SUFFIX) and parameter:
                return _replace_prefix(name, argument, parameter)
            if name.startswith(f"{argument}."):
                return join_names(parameter, name.removeprefix(f"{argument}."))
        if callee.function.kind == "destructor":  # its call is implicit
            return ".".join(dropwhile(lambda it: not self._get_names(callee).is_member(it), name.split("."))) or name
        return name


def _replace_prefix(name: str, prefix: str, replacement: str) -> str:
    rest = name.removeprefix(prefix)
    return replacement.removesuffix(ELEMENT_SUFFIX) + rest if rest else replacement
