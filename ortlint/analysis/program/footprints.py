"""A flow-insensitive escape analysis: what a function and its callees do to the memory of their caller."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import TYPE_CHECKING, Final, NamedTuple

from msgspec import Struct

from ortlint.analysis.program.verb_traits import VerbTrait
from ortlint.ir import code
from ortlint.ir.unit import Callee, Function
from ortlint.ir.walk import flatten_statements, list_statements
from ortlint.models.effects import Effect, Operand

if TYPE_CHECKING:
    from ortlint.analysis.program.view import ProgramView

type Root = int
"""The index of a local, or one of the constants below. The roots of a footprint are parameters, `this` and `GLOBAL`."""

THIS: Final[Root] = 0  # in a method
GLOBAL: Final[Root] = -1
_RESULT: Final[Root] = -2
_FOREIGN: Final[Root] = -3  # storage that a matrix wraps and does not own


class Footprint(NamedTuple):
    rebound: frozenset[Root]
    """Through these it may store, move or free a raw pointer or a library object, or make two matrices share."""
    resized: frozenset[Root]
    """Through these it may replace the storage of a container or matrix."""
    result_sources: frozenset[Root]
    """What the pointers in its result may lead to."""
    returns_pointer: bool
    lends: bool
    """Its body, or a callee from which the borrow can escape, lends a buffer to the tracked library."""
    may_unwind: bool
    """It may throw or exit."""
    checks_contracts: bool
    statement_count: int

    @property
    def is_isolated(self) -> bool:
        """True if no borrow, handle or raw pointer that it creates or frees is visible to its caller."""
        return not (self.rebound or self.returns_pointer)


def make_unknown_footprint(function: Function) -> Footprint:
    roots = frozenset((GLOBAL, *range(function.input_count)))
    return Footprint(roots, roots, roots, True, True, True, True, 0)


def compute_footprint(view: ProgramView, function: Function) -> Footprint:
    return _FootprintBuilder(view, function).build()


class _Location(Struct, frozen=True):
    """Memory in the variable `root` or, if `is_indirect`, memory that it points to."""

    root: Root | None
    is_indirect: bool


class _Severity(IntEnum):
    RESIZE = 0
    REBIND = 1


class _Write(NamedTuple):
    location: _Location
    severity: _Severity
    sources: Sequence[Root | None]
    line: int


def get_location(node: code.LValue | code.Value, depth: int = 0) -> _Location:
    """Return the location of the lvalue `node`. With a `depth` of 1, return that of the target of a value."""
    is_indirect = False
    while True:
        if type(node) is code.Local:
            return _Location(node.index, is_indirect or depth > 0)
        if type(node) is code.Field:
            node = node.base
        elif type(node) is code.Deref:
            node, depth = node.pointer, depth + 1
        elif type(node) is code.Offset:
            node = node.pointer
        elif type(node) is code.AddressOf or type(node) is code.Decay:
            node, depth = node.lvalue, depth - 1
        elif type(node) is code.Load and node.pointer:
            node, is_indirect = node.lvalue, True
        else:
            root = GLOBAL if type(node) is code.Global else _RESULT if type(node) is code.Result else None
            return _Location(root, is_indirect or depth > 0)


class _FootprintBuilder:
    def __init__(self, view: ProgramView, function: Function) -> None:
        self._view, self._types, self._function = view, view.types, function
        self._sources: dict[Root, set[Root]] = {}  # the variables from which each variable may get a pointer
        self._indirect_flows: list[tuple[Root, Sequence[Root | None]]] = []
        self._writes: list[_Write] = []
        self._lending_lines: list[int] = []
        self._called: set[code.Symbol] = set()
        self._line, self._statement_count, self._may_unwind, self._checks_contracts = 0, 0, False, False

    def build(self) -> Footprint:
        function, statements = self._function, list_statements(self._function)
        ignored: set[int] = set()
        for statement in statements:
            if type(statement) is code.StaticInit and self._is_inert_static(statement):
                ignored.update(map(id, flatten_statements([statement])))
            elif type(statement) is not code.Block and id(statement) not in ignored:
                self._line = statement.loc.line
                self._add_statement(statement)
        self._add_implicit_calls()
        for root, sources in self._indirect_flows:
            for target in self._find_reachable([root]):
                self._add_flow(_Location(target, False), sources)
        rebound, resized = set[Root](), set[Root]()
        first_lending_line = min(self._lending_lines, default=None)
        for location, severity, sources, line in self._writes:
            if roots := self._resolve_roots([location.root]) - {_FOREIGN}:
                # Whether a resize invalidates a borrow depends on the aliases and shapes that only the caller knows.
                is_after_borrow = first_lending_line is not None and line > first_lending_line
                is_rebound = severity is _Severity.REBIND or is_after_borrow or self._resolve_roots(sources)
                (rebound if is_rebound else resized).update(roots)
        result_sources = self._resolve_roots([_RESULT])
        return Footprint(
            frozenset(rebound),
            frozenset(resized),
            frozenset(result_sources),
            bool(result_sources) or self._types.has_tracked_pointer(function.result_type),
            bool(self._lending_lines),
            self._may_unwind,
            self._checks_contracts,
            self._statement_count + len(statements),
        )

    def _find_reachable(self, roots: Iterable[Root | None]) -> list[Root]:
        """Return those of `roots` that can hold an alias, and the variables from which they may get one."""
        function, found = self._function, list[Root]()
        pending = [root for root in roots if root is not None]
        for root in pending:
            type_id = function.locals[root].type if root >= 0 else function.result_type
            if root not in found and (root in (GLOBAL, _FOREIGN) or self._types.has_alias(type_id)):
                found.append(root)
                pending += self._sources.get(root, ())
        return found

    def _resolve_roots(self, roots: Iterable[Root | None]) -> set[Root]:
        input_count = self._function.input_count
        return {root for root in self._find_reachable(roots) if root < input_count and root != _RESULT}

    def _add_flow(self, location: _Location, sources: Sequence[Root | None]) -> None:
        if location.root is None or location.root == GLOBAL or not sources:
            return
        if location.is_indirect:
            self._indirect_flows.append((location.root, sources))
        elif not 0 <= location.root < bool(self._function.owner):
            self._sources.setdefault(location.root, set()).update(it for it in sources if it is not None)

    def _add_write(self, location: _Location, severity: _Severity, sources: Sequence[Root | None] = ()) -> None:
        self._add_flow(location, sources)
        if location.is_indirect or location.root == GLOBAL:
            self._writes.append(_Write(location, severity, sources, self._line))

    def _add_typed_write(
        self, location: _Location, type_id: code.TypeId | None, sources: Sequence[Root | None] = ()
    ) -> None:
        types = self._types
        if types.has_tracked_pointer(type_id):
            self._add_write(location, _Severity.REBIND, sources)
        elif types.has_modelled_part(type_id):
            self._add_write(location, _Severity.RESIZE, sources if types.has_alias(type_id) else ())

    def _is_inert_static(self, static: code.StaticInit) -> bool:
        """Return True if the static local depends on no other object, so that it can be destroyed at any time."""
        for statement in flatten_statements(static.body):
            if type(statement) is code.Call:
                callee = self._view.program.callees.get(statement.callee or "")
                if not (callee and callee.library) or any(
                    effect.object or effect.subject.root == "global" for effect in self._list_effects(callee, statement)
                ):
                    return False
            elif type(statement) is not code.Block and not (
                type(statement) is code.Store and get_location(statement.value, 1).root is None
            ):
                return False
        return True

    def _add_statement(self, statement: code.Statement) -> None:
        if type(statement) is code.Call:
            self._add_call(statement)
        elif type(statement) is code.Store:
            value, source = statement.value, get_location(statement.value, 1).root
            if source is not None or type(value) is code.FunctionRef or value == _NULL:
                self._add_write(get_location(statement.lvalue), _Severity.REBIND, [source])
        elif type(statement) is code.Transfer:
            origin = get_location(statement.source)
            self._add_typed_write(get_location(statement.lvalue), statement.type, [origin.root])
            if statement.move:
                self._add_typed_write(origin, statement.type)
        elif type(statement) is code.DefaultInit:
            self._add_typed_write(get_location(statement.lvalue), statement.type)
        elif type(statement) is code.New:
            self._add_write(get_location(statement.lvalue), _Severity.REBIND)
        elif type(statement) is code.Delete:
            self._add_write(get_location(statement.pointer, 1), _Severity.REBIND)
        elif type(statement) is code.ForEach:
            self._add_flow(get_location(statement.cursor), [get_location(statement.range).root])
        elif type(statement) is code.Opaque:
            self._add_unknown_access([get_location(it).root for it in statement.lvalues])
        elif type(statement) is code.Jump:
            self._may_unwind |= statement.kind == "throw"

    def _add_unknown_access(self, roots: Sequence[Root | None]) -> None:
        for root in roots:
            self._add_write(_Location(root, True), _Severity.REBIND, roots)

    def _add_implicit_calls(self) -> None:
        """Add the destructors of the locals, and what callbacks and forwarded constructors do to the globals."""
        view, types, symbols = self._view, self._types, list(self._function.references)
        for index, variable in enumerate(self._function.locals):
            if types.has_user_destructor(variable.type):
                self._add_unknown_access([index])
                symbols += [it.symbol] if (it := types.find_method(variable.type, "destructor")) else []
        for body in filter(None, map(view.find_function, set(symbols) - self._called)):
            footprint = view.get_footprint(body)
            if GLOBAL in footprint.rebound | footprint.resized:
                self._add_unknown_access([GLOBAL])

    def _add_call(self, call: code.Call) -> None:
        view, callee = self._view, self._view.program.callees.get(call.callee or "")
        if callee is None or call.callee is None:
            self._add_unknown_access([get_location(call.target, 1).root if call.target else None, *_list_roots(call)])
            return
        self._called.add(call.callee)
        self._may_unwind |= callee.noreturn
        self._checks_contracts |= bool(view.models.get_contracts(callee.name))
        overriders = view.program.overriders.get(call.callee, ()) if call.virtual else ()
        bodies = list(filter(None, map(view.find_function, (call.callee, *overriders))))
        effects = self._list_effects(callee, call)
        for body in bodies:
            self._add_project_call(call, body, is_ambiguous=len(bodies) > 1)
        if effects:
            self._add_effects(call, effects)
        if not bodies:
            self._add_external_call(call, callee, bool(effects))

    def _list_effects(self, callee: Callee, call: code.Call) -> list[Effect]:
        return [effect for it in self._view.list_possible_models(callee, call.arguments) for effect in it.effects]

    def _add_project_call(self, call: code.Call, body: Function, is_ambiguous: bool) -> None:
        footprint = self._view.get_footprint(body)
        self._statement_count += footprint.statement_count
        self._may_unwind |= footprint.may_unwind
        self._checks_contracts |= footprint.checks_contracts
        if footprint.lends and not footprint.is_isolated:
            self._lending_lines.append(self._line)
        if is_ambiguous and footprint.rebound:
            self._add_unknown_access([GLOBAL])  # only a caller that knows the class executes this combination
        locations = [get_location(it.value, 1) for it in call.arguments]
        if body.owner:
            this = get_location(call.receiver.value, 1) if call.receiver else get_location(call.result or _NULL)
            locations.insert(0, this)
        roots = {index: it.root for index, it in enumerate(locations)} | {GLOBAL: GLOBAL, _FOREIGN: _FOREIGN}
        for index in footprint.rebound:
            # The callee may also write through the pointers that the argument holds, unless it constructs it.
            is_constructed = index == 0 and body.kind == "constructor" and not locations[0].is_indirect
            self._add_flow(
                _Location(roots.get(index), False), [*roots.values()] if index == GLOBAL else _list_roots(call)
            )
            if not is_constructed or roots[0] == GLOBAL:
                self._add_write(_Location(roots.get(index), True), _Severity.REBIND, [_FOREIGN])
        for index in footprint.resized:
            self._add_write(_Location(roots.get(index), True), _Severity.RESIZE)
        if call.result:
            sources = [roots.get(index) for index in footprint.result_sources]
            self._add_typed_write(get_location(call.result), call.result_type, sources)

    def _add_external_call(self, call: code.Call, callee: Callee, has_effects: bool) -> None:
        """Add what the interpreter assumes of a callee without a body, beside the effects of its model."""
        view, types = self._view, self._types
        if call.result:
            is_unknown_pointer = not has_effects and (types.is_pointer(call.result_type) or callee.lifetimebound)
            self._add_typed_write(
                get_location(call.result), call.result_type, _list_roots(call) if is_unknown_pointer else ()
            )
        if any(type(it.value) is code.FunctionRef or types.is_callable(it.type) for it in call.arguments):
            self._add_unknown_access(_list_roots(call))
        is_unmodelled = not has_effects and not view.is_tracked_call(call.callee)
        for position, argument in enumerate(call.arguments):
            is_writable = position >= len(callee.parameters) or not types[callee.parameters[position]].const
            if argument.mode == "rvalue" or (is_writable and is_unmodelled):
                self._add_argument_write(argument)
        if call.receiver and is_unmodelled and not callee.const:
            self._add_argument_write(call.receiver)

    def _add_argument_write(self, argument: code.Argument, sources: Sequence[Root | None] = ()) -> None:
        types, location = self._types, get_location(argument.value, 1)
        if argument.mode != "value":
            self._add_typed_write(location, argument.type, sources)
        elif types.get_object_kind(argument.type):
            self._add_write(location, _Severity.REBIND, sources)
        elif types.is_pointer(argument.type):
            self._add_typed_write(location, types.get_element(argument.type), sources)

    def _add_effects(self, call: code.Call, effects: Sequence[Effect]) -> None:
        view, types = self._view, self._types
        for effect in effects:
            traits, subject = view.get_traits(effect), effect.subject
            if VerbTrait.READ_ONLY in traits:
                continue
            objects = _list_operand_arguments(call, effect.object)
            takes_address = (
                VerbTrait.QUERY in traits or VerbTrait.BORROWS in traits or types.has_tracked_pointer(call.result_type)
            )
            sources = [
                get_location(it.value, 1).root
                for it in (() if VerbTrait.COPIES_SCALARS in traits else objects)
                if takes_address or types.has_alias(it.type)
            ]
            if VerbTrait.BORROWS in traits and effect.role == "buffer":
                self._lending_lines.append(self._line)
            elif VerbTrait.BORROWS in traits:
                sources.append(_FOREIGN)
            if VerbTrait.CALLS in traits or effect.callback:
                self._add_unknown_access(_list_roots(call))
            if subject.root in ("global", "pending"):
                self._add_unknown_access([GLOBAL])
            if call.result and (subject.root == "result" or (subject.root == "this" and not call.receiver)):
                self._add_flow(get_location(call.result), sources)
                self._add_typed_write(get_location(call.result), call.result_type, sources)
            for argument in _list_operand_arguments(call, subject):
                self._add_subject_write(argument, VerbTrait.FREES in traits, sources)
            for argument in objects if VerbTrait.TAKES_OBJECT in traits else ():
                self._add_subject_write(argument, argument.mode == "value", ())

    def _add_subject_write(self, argument: code.Argument, is_freed: bool, sources: Sequence[Root | None]) -> None:
        types, location = self._types, get_location(argument.value, 1)
        model = types.get_model(argument.type)
        if is_freed:
            self._add_write(_Location(location.root, True), _Severity.REBIND)
        elif model and model.holds == "points":
            is_rebinding = model.object or types.has_tracked_pointer(types.get_element(argument.type))
            self._add_flow(location, sources)
            self._add_write(_Location(location.root, True), _Severity.REBIND if is_rebinding else _Severity.RESIZE)
        self._add_argument_write(argument, sources)


_NULL = code.Const(None)


def _list_roots(call: code.Call) -> list[Root | None]:
    return [get_location(it.value, 1).root for it in (*call.arguments, call.receiver) if it]


def _list_operand_arguments(call: code.Call, operand: Operand | None) -> Sequence[code.Argument]:
    if operand and operand.root in ("arg", "args"):
        return call.arguments[operand.number : None if operand.root == "args" else operand.number + 1]
    return [call.receiver] if operand and operand.root == "this" and call.receiver else ()
