"""Reports an argument of the wrong pointer depth, and tensor data that is declared or read at another element size."""

from typing import override

from ortlint.analysis.checkers.contracts import certainty
from ortlint.analysis.checkers.contracts.accesses import AccessChecker
from ortlint.analysis.checkers.contracts.base import Violation, make_operand_party, make_origin_step
from ortlint.analysis.checkers.contracts.facts import (
    Element,
    decode_element,
    get_declared_element,
    get_element,
    load_reference,
)
from ortlint.analysis.checkers.contracts.storage import get_stored_type
from ortlint.analysis.domain import heap
from ortlint.analysis.domain.addresses import get_type_at
from ortlint.analysis.domain.naming import get_name
from ortlint.analysis.domain.values import FIELD_TYPES, Ref
from ortlint.analysis.execution.call_site import CallSite
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.ir.code import TypeId
from ortlint.models.contracts import Access, Contract, Tensor, View
from ortlint.ownership import Mismatch, Party

_POINTER_SIZE = 8


def is_size_mismatch(actual: Element | None, expected: Element | None) -> bool:
    """Bytes may hold, and may be used to read, elements of any type."""
    return actual is not None and expected is not None and 1 != actual.size != expected.size != 1


def _get_pointer_depth(context: AnalysisContext, type_id: TypeId | None) -> tuple[int, TypeId | None]:
    """Return how many pointers lead from a `type_id` to a non-pointer, and the type of that. A wrapper is a pointer."""
    types, depth = context.types, 0
    while True:
        model = types.get_model(types.get_wrapper(type_id))
        if types[type_id].name in context.view.models.objects:
            return depth, type_id
        if model and model.object:
            # A program's own class may have a wrapper's name, or derive from the handle's struct.
            return (depth, type_id) if types[type_id].symbol else (depth + 1, None)
        if not (types[type_id].kind == "pointer" or (model and model.deleter)):
            return depth, type_id
        depth, type_id = depth + 1, types.get_element(type_id)


def find_depth_mismatch(site: CallSite, index: int) -> Mismatch | None:
    """Compare the parameter at `index` with the declared type of the storage that its argument points to."""
    context, types = site.context, site.context.types
    parameter, value = site.callee.parameters[index], site.arguments[index].value
    if type(value) is not Ref or value.invalidation or types[parameter].kind != "pointer":
        return None
    pointee = types.get_element(parameter)
    expected, expected_base = _get_pointer_depth(context, pointee)
    if kind := value.obj.kind:
        # A handle, where the address of one is expected.
        if not (expected and kind is types.get_object_kind(pointee)):
            return None
        return Mismatch(site.name, expected + 1, 1, types.format_type(parameter), f"{kind.name}*")
    stored = get_stored_type(context, value)
    actual, base = _get_pointer_depth(context, stored)
    if actual == expected or (actual > expected and types[expected_base].kind == "void"):
        return None
    if actual < expected and base and not _is_never_pointer(context, value, base, expected_base):
        return None
    if types[stored].kind == "unknown":
        return None
    return Mismatch(site.name, expected + 1, actual + 1, types.format_type(parameter), f"{types.format_type(stored)}*")


def _is_never_pointer(context: AnalysisContext, ref: Ref, type_id: TypeId, expected_base: TypeId | None) -> bool:
    """Return False for the types that programs store pointers in: `void`, classes, bytes and wide integers."""
    element = get_element(context, type_id)
    if element is None:
        return context.types[type_id].name in context.view.models.objects
    if element.size == 1:
        # Bytes that follow a header, or that hold pointers, are the storage of an array of pointers.
        is_text = not (any(isinstance(key, FIELD_TYPES) for key in ref.path) or heap.get_cells(context, ref.obj))
        return type_id == expected_base and is_text
    if element.size == _POINTER_SIZE and element.name != "double":
        return context.types[expected_base].kind == "void" and ref.obj.deallocator == heap.CONTAINER_DEALLOCATOR
    return True


def _make_size_mismatch(site: CallSite, expected: Element, actual: Element) -> Mismatch:
    return Mismatch(site.name, expected.size, actual.size, expected.name, actual.name)


class TypeChecker(AccessChecker):
    kind = "type-mismatch"
    _is_type_queried = False

    @override
    def on_contract(self, site: CallSite, contract: Contract) -> None:
        self._is_type_queried |= contract.queries_type
        if site.tracked:
            self._check_depths(site)
        if contract.tensor and contract.tensor.data:
            ref = load_reference(site, contract.tensor.data)
            violation = self._find_declaration_violation(site, contract.tensor, ref) if ref else None
            self.record_outcome(site.context, "tensor", violation, ref and ref.obj)
        if contract.view:
            self._check_view(site, contract.view)

    @override
    def on_contract_result(self, site: CallSite, contract: Contract) -> None:
        if contract.access and (ref := load_reference(site, contract.access.pointer)):
            self.watch_pointer(site.context, ref, self._find_access_violation(site, contract.access))

    def _check_depths(self, site: CallSite) -> None:
        for index, argument in enumerate(site.arguments[: len(site.callee.parameters)]):
            # An object that is passed by reference, as in a recovered call, is converted and not cast.
            ref = argument.value if argument.mode == "value" else None
            if type(ref) is Ref and (mismatch := find_depth_mismatch(site, index)):
                steps = (make_origin_step(site.context, (ref.obj, ref.path)),)
                violation = Violation("pointer-depth", Party("", "argument", argument.loc), mismatch, steps)
                self.record_outcome(site.context, "depth", violation)
                return

    def _find_declaration_violation(self, site: CallSite, tensor: Tensor, ref: Ref) -> Violation | None:
        context, types = site.context, site.context.types
        stored, expected = get_stored_type(context, ref), get_declared_element(site, tensor)
        if ref.obj.kind or tensor.data is None or expected is None:
            return None
        subject = make_operand_party(site, tensor.data, "buffer", get_name(context, (ref.obj, ref.path)))
        steps = (make_origin_step(context, (ref.obj, ref.path)),)
        model = types.get_model(stored)
        # A model may let a container stand for its elements, so the argument itself must have its type.
        is_container = model and model.holds == "owns" and model.layout == "sequence"
        is_container = is_container and types.get_element(site.get_slot(tensor.data.operand).type) == stored
        if types[stored].kind == "pointer" or is_container:
            mismatch = Mismatch(site.name, 1, 2, f"{expected.name}*", f"{types.format_type(stored)}*")
            # The bytes of a pointer are valid data for a tensor of 64-bit integers.
            is_address = expected.size in (1, _POINTER_SIZE) and expected.name != "double" and model is None
            return None if is_address else Violation("pointer-depth", subject, mismatch, steps)
        actual = get_element(context, stored)
        # A block that was allocated by its byte count has no type of its own.
        if actual is None or actual.size in (1, expected.size) or ref.obj in self.facts.byte_counts.values:
            return None
        if expected.size == 1 and tensor.bytes:
            return None
        return Violation("declaration", subject, _make_size_mismatch(site, expected, actual), steps)

    def _find_access_violation(self, site: CallSite, access: Access) -> Violation | None:
        context, types = site.context, site.context.types
        tensor = load_reference(site, access.tensor)
        declared = self.facts.elements.values.get(tensor.obj) if tensor else None
        if tensor is None or declared is None:
            return None
        # The IR has no casts, so the type of the variable that receives the pointer is the one that is read.
        slot = site.get_slot(access.pointer.operand)
        pointer_type = (get_type_at(types, slot.address) if slot.address else None) or slot.type
        read = get_element(context, types.get_element(pointer_type))
        if read is None or read.size in (1, declared.size):
            return None
        if certainty.may_dispatch_on_type(context, self._is_type_queried):
            return None
        subject = make_operand_party(site, access.tensor, "tensor")
        return Violation(
            "read", subject, _make_size_mismatch(site, read, declared), (self.facts.elements.steps[tensor.obj],)
        )

    def _check_view(self, site: CallSite, view: View) -> None:
        context, ref = site.context, load_reference(site, view.data)
        tensor = ref.obj.parent[0] if ref and ref.obj.parent else None
        if ref is None or tensor is None or not (ref.obj.tracked and ref.obj.parent_ownership == "owns"):
            return
        expected = decode_element(site, view.type, view.encoding)
        pointee = context.types.get_element(site.get_slot(view.data.operand).type)
        actual = self.facts.elements.values.get(tensor) or get_element(context, pointee)
        violation = None
        if expected and actual and is_size_mismatch(actual, expected) and not certainty.is_conditional_view(context):
            subject = make_operand_party(site, view.data, "pointer")
            violation = Violation("view", subject, _make_size_mismatch(site, expected, actual), ref.history[:1])
        self.record_outcome(context, "view", violation, ref.obj)
