"""Summarises loops that only compute scalars. They make up most inference code and need not be executed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ortlint.analysis.program.verb_traits import VerbTrait
from ortlint.ir import code
from ortlint.ir.unit import Callee
from ortlint.ir.walk import flatten_statements
from ortlint.models.effects import Effect

if TYPE_CHECKING:
    from ortlint.analysis.program.view import ProgramView

_EFFECT_FREE_STATEMENTS = (code.Block, code.If, code.Loop, code.ForEach, code.Evaluate, code.Label)


@dataclass
class ScalarLoopSummary:
    """The effects of a loop on outer variables.

    The summary is valid if no pointer dangles or points into a block of one of `reallocated_types`.
    """

    written: dict[code.LValue, None] = field(default_factory=dict)
    resized: dict[code.LValue, None] = field(default_factory=dict)
    reallocated_types: set[code.TypeId | None] = field(default_factory=set)
    reads_tracked: bool = False


def summarize_loop(view: ProgramView, loop: code.Loop | code.ForEach) -> ScalarLoopSummary | None:
    if type(loop) is code.Loop and type(loop.condition) is code.Const:
        return None
    statements = flatten_statements([loop])
    builder = _LoopSummaryBuilder(view, {index for it in statements if type(it) is code.Block for index in it.locals})
    if not all(map(builder.is_summarizable, statements)):
        return None
    builder.record_indirect_writes(statements)
    return builder.summary


def is_read_only(view: ProgramView, effect: Effect) -> bool:
    return view.has_trait(effect, VerbTrait.READ_ONLY) or (
        view.has_trait(effect, VerbTrait.QUERY) and effect.subject.root == "result"
    )


def _get_pointee_lvalue(value: code.Value) -> code.LValue:
    return value.lvalue if type(value) is code.AddressOf or type(value) is code.Decay else code.Deref(value)


class _LoopSummaryBuilder:
    def __init__(self, view: ProgramView, loop_locals: set[int]) -> None:
        self._view, self._types, self._loop_locals = view, view.types, loop_locals
        self.summary = ScalarLoopSummary()
        self._has_indirect_write = False

    def record_indirect_writes(self, statements: Sequence[code.Statement]) -> None:
        """A write through a pointer or reference that the loop declares may change what the loop binds it to."""
        for statement in statements if self._has_indirect_write else ():
            if type(statement) is code.ForEach:
                self._record_write(statement.range)
            elif type(statement) is code.Store and type(statement.value) in (code.AddressOf, code.Decay, code.Offset):
                self._record_write(_get_pointee_lvalue(statement.value))

    def is_summarizable(self, statement: code.Statement) -> bool:
        if type(statement) is code.Call:
            return self._is_summarizable_call(statement)
        if type(statement) is code.Store:
            return self._is_loop_local(statement.lvalue) or (
                _is_scalar(statement.value) and self._record_write(statement.lvalue)
            )
        if type(statement) is code.Transfer:
            copies = not statement.move or self._record_mutation(statement.source, statement.type)
            return copies and self._record_construction(statement.lvalue, statement.type)
        if type(statement) is code.DefaultInit:
            return self._record_construction(statement.lvalue, statement.type)
        if type(statement) is code.Jump:
            return statement.kind in ("break", "continue")
        return type(statement) in _EFFECT_FREE_STATEMENTS

    def _is_summarizable_call(self, call: code.Call) -> bool:
        view, callee = self._view, self._view.program.callees.get(call.callee or "")
        if callee is None or call.callee is None or callee.noreturn or call.virtual or call.target:
            return False
        if call.result and not self._record_construction(call.result, call.result_type):
            return False
        if self._types.get_object_kind(call.result_type) and self._types[call.result_type].kind != "reference":
            return False
        body = view.find_function(call.callee)
        if body and (view.can_reach_tracked(body) or view.may_exit(body) or view.may_free(body)):
            return False
        if body and body.kind == "lambda" and self._types.has_pointer(body.owner):
            return False
        overloads = view.get_overloads(callee.name)
        reads = bool(overloads) and all(is_read_only(view, effect) for it in overloads for effect in it.effects)
        if view.is_tracked_call(call.callee):
            self.summary.reads_tracked = True
            return reads and not any(self._is_ownership_transfer(it) for it in call.arguments)
        if any(
            view.has_trait(effect, VerbTrait.ALLOCATES | VerbTrait.FREES | VerbTrait.CALLS)
            for it in overloads
            for effect in it.effects
        ):
            return False
        return all(
            self._is_summarizable_output(argument, reads)
            for argument in iter_writable_arguments(self._view, call, callee)
        )

    def _is_ownership_transfer(self, argument: code.Argument) -> bool:
        return argument.mode == "rvalue" and self._types.has_tracked_object(argument.type)

    def _is_summarizable_output(self, argument: code.Argument, only_reads: bool) -> bool:
        types, lvalue = self._types, _get_pointee_lvalue(argument.value)
        if argument.mode == "value":
            target = types.get_element(argument.type)
            return not types.is_pointer(argument.type) or (types.is_pointer_free(target) and self._record_write(lvalue))
        return self._record_write(lvalue) if only_reads else self._record_mutation(lvalue, argument.type)

    def _record_construction(self, lvalue: code.LValue, type_id: code.TypeId) -> bool:
        types = self._types
        if types.is_pointer(type_id):
            return self._is_loop_local(lvalue)
        return not types.has_user_destructor(type_id) and self._record_mutation(lvalue, type_id)

    def _record_mutation(self, lvalue: code.LValue, type_id: code.TypeId) -> bool:
        types = self._types
        if types.has_tracked_object(type_id) or types.is_callable(type_id):
            return False
        if self._is_loop_local(lvalue):
            return True
        if not types.is_pointer_free(type_id):
            return False
        self.summary.reallocated_types.update(types.get_heap_element_types(type_id))
        if types.get_model(type_id) and self._is_loop_invariant(lvalue):
            self.summary.resized[lvalue] = None
        return self._record_write(lvalue)

    def _record_write(self, lvalue: code.LValue) -> bool:
        while type(lvalue) is code.Deref and type(lvalue.pointer) is code.Offset:
            lvalue = _get_pointee_lvalue(lvalue.pointer.pointer)
        if self._is_loop_invariant(lvalue):
            self.summary.written[lvalue] = None
        elif not self._is_loop_local(lvalue):
            self._has_indirect_write = True
        return True

    def _is_loop_local(self, lvalue: code.LValue) -> bool:
        if type(lvalue) is code.Field:
            return self._is_loop_local(lvalue.base)
        if type(lvalue) is code.Deref:
            return (array := _get_base_array(lvalue.pointer)) is not None and self._is_loop_local(array)
        return type(lvalue) is code.Local and lvalue.index in self._loop_locals

    def _is_loop_invariant(self, lvalue: code.LValue) -> bool:
        """Return True if the address of `lvalue` can be computed without executing the loop."""
        if type(lvalue) is code.Field:
            return self._is_loop_invariant(lvalue.base)
        if type(lvalue) is code.Deref:
            return type(lvalue.pointer) is code.Load and self._is_loop_invariant(lvalue.pointer.lvalue)
        return type(lvalue) is not code.Local or lvalue.index not in self._loop_locals


def _get_base_array(pointer: code.Value) -> code.LValue | None:
    while type(pointer) is code.Offset:
        pointer = pointer.pointer
    return pointer.lvalue if type(pointer) is code.Decay else None


def _is_scalar(value: code.Value) -> bool:
    if type(value) is code.Const:
        return type(value.value) is int or type(value.value) is bool
    return type(value) in (code.Operation, code.Unknown) or (type(value) is code.Load and not value.pointer)


def iter_writable_arguments(view: ProgramView, call: code.Call, callee: Callee) -> Iterator[code.Argument]:
    if call.receiver and not callee.const:
        yield call.receiver
    for position, argument in enumerate(call.arguments):
        if position >= len(callee.parameters) or not view.types[callee.parameters[position]].const:
            yield argument
