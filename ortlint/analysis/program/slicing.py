"""Finds the statements that only format or print text. Logging and error messages are much of most functions.

Such a statement matters only if it can use an invalid pointer, so it is skipped in the states that have none.
"""

from collections.abc import Iterable, Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING

from ortlint.analysis.program.loop_summary import is_read_only
from ortlint.analysis.program.verb_traits import VerbTrait
from ortlint.ir import code
from ortlint.ir.unit import Callee, Function
from ortlint.ir.walk import list_nodes
from ortlint.models.effects import Effect

if TYPE_CHECKING:
    from ortlint.analysis.program.view import ProgramView

_OWNERSHIP_TRAITS = VerbTrait.ALLOCATES | VerbTrait.BORROWS | VerbTrait.TAKES_OBJECT | VerbTrait.CALLS


class Residue(Enum):
    """What remains of a statement that is skipped."""

    NOTHING = auto()
    UNKNOWN_RESULT = auto()


def find_skippable_statements(view: ProgramView, function: Function) -> dict[int, Residue]:
    """Return the residue of each statement of `function` that can be skipped, by its `id`."""
    slicer = _Slicer(view, function)
    slicer.visit_statements([*(it.body for it in function.initializers), function.body])
    return slicer.residues


class _Slicer:
    """Visits statements backwards, so that every use of a temporary precedes its initialization."""

    def __init__(self, view: ProgramView, function: Function) -> None:
        self._view, self._types = view, view.types
        self._temporaries = {
            index for index, it in enumerate(function.locals) if index >= function.input_count and not it.name
        }
        self._unused = set(self._temporaries)
        self.residues: dict[int, Residue] = {}

    def visit_statements(self, statements: Sequence[code.Statement]) -> bool:
        """Return True if nothing remains of `statements`."""
        is_empty = True
        for statement in reversed(statements):
            if residue := self._visit_statement(statement):
                self.residues[id(statement)] = residue
            is_empty &= residue is Residue.NOTHING
        return is_empty

    def _visit_statement(self, statement: code.Statement) -> Residue | None:
        is_empty = False
        if type(statement) is code.Block:
            is_empty = self.visit_statements(statement.body) and self._unused.issuperset(statement.locals)
        elif type(statement) is code.If:
            is_empty = self.visit_statements(statement.otherwise) & self.visit_statements(statement.then)
            # A test of a pointer may be that of a status, which decides what its call has created.
            if not (is_empty := is_empty and _is_scalar_condition(statement.condition)):
                self._use_locals(statement.condition)
        elif type(statement) is code.Loop:
            self._use_locals(statement.condition)
            is_empty = self.visit_statements((*statement.test, *statement.body, *statement.step))
            is_empty &= statement.condition == code.Const(0)
        elif type(statement) is code.ForEach:
            self.visit_statements(statement.body)
            self._use_locals((statement.range, statement.cursor))
        elif type(statement) is code.Try:
            self.visit_statements((*statement.body, *statement.handlers))
        elif type(statement) is code.StaticInit:
            self.visit_statements(statement.body)
        elif type(statement) is code.Call and (residue := self._find_call_residue(statement)):
            return residue
        elif not (is_empty := type(statement) is code.Store and self._is_unused_scalar(statement)):
            self._use_locals(statement)
        return Residue.NOTHING if is_empty else None

    def _use_locals(self, node: object) -> None:
        self._unused.difference_update([it.index for it in list_nodes(node) if type(it) is code.Local])

    def _is_unused(self, lvalue: code.LValue | None) -> bool:
        return lvalue is None or (type(lvalue) is code.Local and lvalue.index in self._unused)

    def _is_unused_scalar(self, store: code.Store) -> bool:
        return self._is_unused(store.lvalue) and _is_scalar_condition(store.value)

    def _find_call_residue(self, call: code.Call) -> Residue | None:
        view, types = self._view, self._types
        callee = view.program.callees.get(call.callee or "")
        if not (callee and callee.library) or callee.noreturn or callee.lifetimebound or call.virtual:
            return None
        if view.is_tracked_call(call.callee) or view.find_function(call.callee):
            return None
        result_type, inputs = call.result_type, [*filter(None, [call.receiver]), *call.arguments]
        if types.has_tracked_object(result_type) or not (
            types.is_pointer(result_type) or types.is_pointer_free(result_type)
        ):
            return None
        if models := view.list_possible_models(callee, call.arguments):
            effects = [effect for model in models for effect in model.effects]
            is_query = bool(effects) and all(map(self._is_query, effects)) and self._has_only_plain_arguments(call)
            return Residue.NOTHING if is_query and self._is_unused(call.result) else None
        if not self._reads_only_text(call, callee, inputs):
            return None
        if self._is_unused(call.result):
            return Residue.NOTHING
        if type(call.result) is not code.Local or call.result.index not in self._temporaries:
            return None
        if not types.is_object(result_type):
            return Residue.UNKNOWN_RESULT
        return Residue.NOTHING if types.get_model(result_type) else None

    def _is_query(self, effect: Effect) -> bool:
        is_result = effect.subject.root == "result" and not self._view.has_trait(effect, _OWNERSHIP_TRAITS)
        return not effect.callback and (is_result or is_read_only(self._view, effect))

    def _has_only_plain_arguments(self, call: code.Call) -> bool:
        """Return True if a modelled `call` can neither write nor copy anything but what its effects name."""
        types = self._types
        if call.receiver and types.has_tracked_object(call.receiver.type):
            return False
        return all(
            (it.mode == "value" and self._is_text(it, is_const=True)) or self._is_temporary_text(it)
            for it in call.arguments
        )

    def _reads_only_text(self, call: code.Call, callee: Callee, inputs: Iterable[code.Argument]) -> bool:
        types = self._types
        if callee.name.endswith("::operator<<"):
            stream, *operands = inputs
            return self._is_unmodelled_class(stream.type) and all(
                type(it.value) is code.FunctionRef
                or self._is_text(it, is_const=True)
                or self._is_unmodelled_temporary(it)
                for it in operands
            )
        constness = [callee.const] * bool(call.receiver) + [types[it].const for it in callee.parameters]
        return all(
            self._is_unmodelled_temporary(it)
            or self._is_temporary_text(it)
            or self._is_text(it, constness[index : index + 1] == [True])
            for index, it in enumerate(inputs)
        )

    def _is_text(self, argument: code.Argument, is_const: bool) -> bool:
        """Return True if `argument` is a number or a string that the callee cannot change."""
        types, found = self._types, self._types[argument.type]
        if found.kind == "number":
            return is_const or argument.mode == "value"
        if found.kind in ("pointer", "array") and types[found.arguments[0]].kind == "number":
            return type(argument.value) is code.Const or is_const or (found.const and argument.mode == "value")
        model = types.get_model(argument.type)
        return is_const and model is not None and model.short

    def _is_temporary_text(self, argument: code.Argument) -> bool:
        value, found = argument.value, self._types[argument.type]
        is_temporary = type(value) is code.AddressOf and self._is_temporary(value.lvalue)
        return is_temporary and self._is_text(argument, is_const=found.kind != "pointer" or found.const)

    def _is_temporary(self, lvalue: code.LValue) -> bool:
        return type(lvalue) is code.Local and lvalue.index in self._temporaries

    def _is_unmodelled_class(self, type_id: code.TypeId | None) -> bool:
        """Return True for a library class that has no model, such as a stream."""
        types, found = self._types, self._types[type_id]
        is_known = found.symbol or types.get_model(type_id) or found.name in self._view.models.objects
        return found.kind == "record" and not is_known and not any(map(types.has_pointer, found.arguments))

    def _is_unmodelled_temporary(self, argument: code.Argument) -> bool:
        """Return True if an earlier call or a global, such as `stderr`, points to `argument`, which has no model."""
        value = argument.value
        if type(value) is code.Load and type(value.lvalue) is code.Global:
            return self._is_unmodelled_class(
                self._types.get_element(argument.type) if argument.mode == "value" else argument.type
            )
        is_result = type(value) is code.Load and self._is_temporary(value.lvalue)
        return is_result and argument.mode != "value" and self._is_unmodelled_class(argument.type)


def _is_scalar_condition(value: code.Value) -> bool:
    if type(value) is code.Operation:
        return all(map(_is_scalar_condition, value.operands))
    return type(value) in (code.Const, code.Unknown, code.Configuration) or (
        type(value) is code.Load and not value.pointer
    )
