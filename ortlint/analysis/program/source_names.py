"""The access paths that a function's source spells, and their translation between a caller and a callee."""

from functools import cached_property

from ortlint.analysis.program.view import ProgramView
from ortlint.ir import code
from ortlint.ir.location import Loc
from ortlint.ir.unit import Function
from ortlint.ir.walk import list_function_nodes, list_statements
from ortlint.ownership import ELEMENT_SUFFIX

_ELEMENT_ACCESSORS = ("operator[]", "at", "front", "back")


def get_root(name: str) -> str:
    """Return the variable or member at which the access path `name` starts."""
    return name.removesuffix(ELEMENT_SUFFIX).partition(".")[0]


def join_names(base: str, member: str) -> str:
    return ".".join(filter(None, (base.removesuffix(ELEMENT_SUFFIX), member)))


class SourceNames:
    """Names are access paths such as `voice.session`. The name of `this` is empty, and None means no name."""

    def __init__(self, view: ProgramView, function: Function) -> None:
        self._view, self.function = view, function
        self.variables = {it.name for it in function.locals} - {"", "this"}
        first = 1 if function.owner else 0
        self.parameters = function.locals[first : first + function.parameter_count]

    @cached_property
    def paths(self) -> set[str]:
        """Every global and member access in the function."""
        nodes = list_function_nodes(self.function)
        return {name for it in nodes if isinstance(it, code.Field | code.Global) and (name := self._get_name(it))}

    def is_visible(self, name: str) -> bool:
        root = get_root(name)
        return root in self.variables or (self.has_member_path(name) if self.is_member(root) else root in self.paths)

    def is_member(self, root: str) -> bool:
        return self._view.types.get_field(self.function.owner, root) is not None

    def has_member_path(self, name: str) -> bool:
        """Return True if `name` is a path of members from `this`. Another class may have a member of its first name."""
        types, root = self._view.types, get_root(name)
        if (field := types.get_field(self.function.owner, root)) is None:
            return False
        for member in name.removesuffix(ELEMENT_SUFFIX).split(".")[1:]:
            parts = [field.type]
            for part in parts:
                parts += filter(None, (types.get_element(part), *types[part].arguments))
            if (field := next(filter(None, (types.get_field(it, member) for it in parts)), None)) is None:
                return False
        return True

    def find_calls(self, loc: Loc) -> list[code.Call]:
        return [it for it in self._statements if type(it) is code.Call and it.loc == loc]

    def find_bindings(self, loc: Loc, callee: SourceNames) -> dict[str, str]:
        """Map each parameter of `callee`, and "" for its `this`, to the named argument of the call at `loc`."""
        symbols = (callee.function.symbol, *callee.function.overrides)
        usrs = set(map(code.get_usr, symbols))
        for call in self.find_calls(loc):
            if call.callee is None or code.get_usr(call.callee) in usrs:
                pairs = zip(callee.parameters, call.arguments, strict=False)
                names = {parameter.name: self.get_argument_name(it) for parameter, it in pairs if parameter.name}
                if call.receiver:
                    names[""] = self.get_argument_name(call.receiver)
                elif call.result and callee.function.kind == "constructor":
                    names[""] = self._get_name(call.result)
                return {parameter: name for parameter, name in names.items() if name}
        return {}

    def get_argument_name(self, argument: code.Argument) -> str | None:
        return self._get_name(argument.value)

    @cached_property
    def _statements(self) -> list[code.Statement]:
        return list_statements(self.function)

    @cached_property
    def _temporary_sources(self) -> dict[int, tuple[code.LValue | code.Value, str]]:
        """The expression that each temporary copies or points into, and the suffix that it adds to that name."""
        sources: dict[int, tuple[code.LValue | code.Value, str]] = {}
        for statement in self._statements:
            match statement:
                case code.Store(_, code.Local(index), source) | code.Transfer(_, code.Local(index), source):
                    sources[index] = source, ""
                case code.Call(callee=str(symbol), result=code.Local(index), receiver=code.Argument(receiver)):
                    callee, types = self._view.program.callees[symbol], self._view.types
                    if callee.library and types.is_pointer(statement.result_type):
                        is_element = callee.name.rpartition("::")[2] in _ELEMENT_ACCESSORS
                        sources[index] = receiver, ELEMENT_SUFFIX if is_element else ""
        return sources

    def _get_name(self, node: code.LValue | code.Value, visited: tuple[int, ...] = ()) -> str | None:
        match node:
            case code.Local(index) if name := self.function.locals[index].name:
                return "" if name == "this" else name
            case code.Local(index) if index in self._temporary_sources and index not in visited:
                source, suffix = self._temporary_sources[index]
                return _add_suffix(self._get_name(source, (*visited, index)), suffix)
            case code.Global(symbol) if variable := self._view.program.globals.get(symbol):
                return variable.variable.name
            case code.Field(base, member) if (base_name := self._get_name(base, visited)) is not None:
                return base_name if member.isdigit() else join_names(base_name, member)
            case code.Deref(inner) | code.Load(inner) | code.AddressOf(inner) | code.Decay(inner):
                return self._get_name(inner, visited)
            case code.Offset(pointer):
                return _add_suffix(self._get_name(pointer, visited), ELEMENT_SUFFIX)
        return None


def _add_suffix(name: str | None, suffix: str) -> str | None:
    return name and name.removesuffix(suffix) + suffix
