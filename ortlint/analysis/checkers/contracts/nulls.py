"""Reports a handle that is null or uninitialized where a call needs an object, and null data with elements."""

import math
from collections.abc import Iterator
from typing import override

from ortlint.analysis import limits
from ortlint.analysis.checkers import suppressions
from ortlint.analysis.checkers.contracts import certainty
from ortlint.analysis.checkers.contracts.base import ContractChecker, Violation, make_operand_party, make_origin_step
from ortlint.analysis.checkers.contracts.facts import load_integer, load_operand, load_reference
from ortlint.analysis.debug_log import register_suppression
from ortlint.analysis.domain import dimensions, heap
from ortlint.analysis.domain.naming import get_name
from ortlint.analysis.domain.values import FIELD_TYPES, AbstractValue, Address, Invalidation, Obj, Ref
from ortlint.analysis.execution.call_site import CallSite
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.execution.events import ReleaseFault
from ortlint.ir.code import TypeId
from ortlint.models.contracts import Contract, Count, OperandText, Tensor
from ortlint.models.schema import ObjectKind
from ortlint.ownership import Mismatch, Party, Step


def _is_uninitialized(context: AnalysisContext, obj: Obj) -> bool:
    """Return True if `obj` is a local pointer, or a local array of pointers, that this path never wrote."""
    if not (obj.variable and obj.name) or obj.escaped or not dimensions.is_unwritten(context, obj):
        return False
    declared = context.types[obj.type]
    if declared.kind == "array" and (declared.length or 0) <= limits.MAX_ARRAY_LENGTH:
        declared = context.types[context.types.get_element(obj.type)]
    # The initializer of a static local is not always executed.
    return declared.kind == "pointer" and obj not in context.objects.globals.values()


def _find_uninitialized_source(context: AnalysisContext, value: AbstractValue) -> Obj | None:
    source = value.obj.parent[0] if type(value) is Ref and value.obj.parent else None
    is_live = source is not None and any(source in frame.variables for frame in context.stack.frames)
    return source if source and is_live and _is_uninitialized(context, source) else None


def _get_root_cause(declaration: Step | None) -> str:
    return f"null {declaration.loc.start}" if declaration else ""


def _make_uninitialized_violation(role: str, variable: Obj, callee: str) -> Violation:
    return Violation(
        role, Party(variable.name, "pointer"), Mismatch(callee), (variable.origin,), _get_root_cause(variable.origin)
    )


def _has_sequence_of(context: AnalysisContext, type_id: TypeId | None, kind: ObjectKind, depth: int = 3) -> bool:
    types = context.types
    if not depth or kind not in types.get_reachable_kinds(type_id):
        return False
    model = types.get_model(type_id)
    if types[type_id].kind == "array" or (model and model.layout not in ("single", "tuple")):
        return True
    inner = [types.get_element(type_id), *(it.type for it in types.get_fields(type_id))]
    return any(_has_sequence_of(context, it, kind, depth - 1) for it in inner if it)


@register_suppression
def may_be_unvisited_element(context: AnalysisContext, address: Address | None, kind: ObjectKind | None) -> bool:
    """The null value may come from an array, which a loop or a call may have filled beyond the analysed elements."""
    if address:
        obj, path = address
        indices = [key for key in path if not isinstance(key, FIELD_TYPES)]
        is_in_block = obj.is_array or obj.deallocator == heap.CONTAINER_DEALLOCATOR
        if is_in_block or indices != ([] if obj.variable else [0]):
            return True
    variables = (it for frame in context.stack.frames for it in frame.variables if it and it.name)
    return kind is not None and any(_has_sequence_of(context, it.type, kind) for it in variables)


def _is_certain_null(context: AnalysisContext, address: Address | None, kind: ObjectKind | None) -> bool:
    """`address` holds the null handle of `kind`. It is None if the handle was passed by value."""
    if context.entry.call_index or context.state.suppress_leaks or context.state.thrown:
        return False  # a class may be initialized in two phases, and the state of a handler is approximate
    if suppressions.is_exception_expected(context):
        return False
    if certainty.may_be_optional_argument(context) or certainty.may_come_from_default_override(context):
        return False
    if address:
        return not certainty.may_be_initialized_elsewhere(context, address)
    sources = (
        obj
        for obj in context.objects.globals.values()
        if not dimensions.is_unwritten(context, obj)
        and context.types.has_pointer(obj.type)
        and (kind is None or kind in context.types.get_reachable_kinds(obj.type))
    )
    return not any(certainty.may_be_initialized_elsewhere(context, (obj, ())) for obj in sources)


class NullChecker(ContractChecker):
    kind = "null-handle"
    _has_unfilled_output = False  # an asynchronous call fills it later

    @override
    def on_contract_result(self, site: CallSite, contract: Contract) -> None:
        for count in contract.counts:
            if ref := load_reference(site, count.outputs):
                self._has_unfilled_output |= heap.peek_value(site.context, (ref.obj, ref.path)) == 0

    @override
    def on_contract(self, site: CallSite, contract: Contract) -> None:
        is_reported = False
        for check, violation in () if self._has_unfilled_output else self._iter_outcomes(site, contract):
            if not (violation and is_reported):
                self.record_outcome(site.context, check, violation)
            is_reported |= violation is not None

    @override
    def on_release(
        self, context: AnalysisContext, ref: Ref, release: Invalidation, fault: ReleaseFault | None, by_library: bool
    ) -> None:
        if fault is None and (by_library or heap.is_tracked(context, ref.obj)):
            source = _find_uninitialized_source(context, ref)
            violation = _make_uninitialized_violation("uninitialized", source, release.step.detail) if source else None
            self.record_outcome(context, "release", violation)

    def _iter_outcomes(self, site: CallSite, contract: Contract) -> Iterator[tuple[str, Violation | None]]:
        for operand in contract.non_null:
            yield operand, _check_handle(site, operand)
        for count in contract.counts:
            if count.non_null:
                yield count.non_null, _check_elements(site, count, count.non_null)
            if count.outputs:
                ref = load_reference(site, count.outputs)
                is_faulty = ref and load_integer(site, count.count) != 0 and _is_uninitialized(site.context, ref.obj)
                violation = _make_uninitialized_violation("output", ref.obj, site.name) if ref and is_faulty else None
                yield count.outputs, violation
        if contract.tensor and contract.tensor.data:
            yield "data", self._check_data(site, contract.tensor, contract.tensor.data)

    def _check_data(self, site: CallSite, tensor: Tensor, data: OperandText) -> Violation | None:
        context, value = site.context, load_operand(site, data)
        source = _find_uninitialized_source(context, value)
        if value != 0 and not source:
            return None
        shape = self.storage.read_shape(context, load_operand(site, tensor.shape), load_integer(site, tensor.rank))
        if shape is None or 0 in shape:
            return None
        if source:
            return _make_uninitialized_violation("uninitialized", source, site.name)
        if not _is_certain_null(context, None, None):
            return None
        return Violation(
            "data", make_operand_party(site, data, "pointer"), Mismatch(site.name, math.prod(shape), shape=shape)
        )


def _check_handle(site: CallSite, text: OperandText) -> Violation | None:
    context, operand = site.context, text.operand
    slot, actual = site.get_slot(operand), site.receiver
    declared = slot.type
    if operand.root == "arg" and operand.number < min(len(site.arguments), len(site.callee.parameters)):
        actual, declared = (
            site.arguments[operand.number],
            context.types.remove_reference(site.callee.parameters[operand.number]),
        )
    elif operand.root == "arg":
        actual = site.arguments[operand.number] if operand.number < len(site.arguments) else None
    if actual is None:
        return None
    # A reference or receiver is itself null if it was reached through a null pointer.
    address = slot.address if actual.value != 0 else None
    value = heap.peek_value(context, address) if address else actual.value
    if source := _find_uninitialized_source(context, actual.value):
        return _make_uninitialized_violation("uninitialized", source, site.name)
    kind = context.types.get_object_kind(declared)
    if value != 0 or may_be_unvisited_element(context, address, kind) or not _is_certain_null(context, address, kind):
        return None
    name, origin = (get_name(context, address), make_origin_step(context, address)) if address else ("", None)
    subject = make_operand_party(site, text, kind.noun if kind else "pointer", name)
    # A value has no declaration, so the null handles of one kind in one function count as one.
    root_cause = _get_root_cause(origin) or f"null {context.stack.frames[0].function.symbol} {subject.noun}"
    return Violation("null", subject, Mismatch(site.name), (origin,), root_cause)


def _check_elements(site: CallSite, count: Count, array: OperandText) -> Violation | None:
    context, length, ref = site.context, load_integer(site, count.count), load_reference(site, array)
    # A loop may have filled a longer array beyond the iterations that were executed.
    if ref is None or length is None or not 0 < length <= limits.DEFAULT_UNROLL_COUNT:
        return None
    if _is_uninitialized(context, ref.obj):
        return _make_uninitialized_violation("uninitialized", ref.obj, site.name)
    is_single = not ref.path or isinstance(ref.path[-1], FIELD_TYPES)
    for index in range(1 if is_single else length):
        address = heap.resolve_pointer(context, heap.offset_pointer(ref, index))
        if heap.peek_value(context, address) != 0 or dimensions.has_symbolic_index(context, ref.obj):
            continue
        if (is_single or ref.path[-1] == 0) and _is_certain_null(context, address, None):
            steps: tuple[Step | None, ...] = (make_origin_step(context, address),)
            subject = make_operand_party(site, array, count.noun, get_name(context, address))
            return Violation("element", subject, Mismatch(site.name, length, index), steps)
    return None
