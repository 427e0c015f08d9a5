"""Records the properties of objects that contracts describe.

All paths share them. A property that two paths or two calls set differently is unknown.
"""

from collections.abc import Hashable
from typing import NamedTuple, override

from ortlint.analysis.domain.values import AbstractValue, Obj, Ref
from ortlint.analysis.execution.call_site import CallSite
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.execution.events import Checker
from ortlint.ir.code import TypeId
from ortlint.models.contracts import Allocation, Contract, OperandText, Property, Tensor
from ortlint.ownership import Step

HOST_DEVICE = "CPU"


class Element(NamedTuple):
    name: str
    size: int


class FactTable[T: Hashable]:
    """`steps` holds the first call that set the property of each object."""

    def __init__(self) -> None:
        self.values: dict[Obj, T | None] = {}
        self.steps: dict[Obj, Step] = {}

    def record_value(self, obj: Obj, value: T | None, step: Step) -> None:
        self.values[obj] = value if self.values.get(obj, value) == value else None
        self.steps.setdefault(obj, step)


def load_operand(site: CallSite, text: OperandText | None) -> AbstractValue:
    return site.load_value(text.operand) if text else None


def load_integer(site: CallSite, text: OperandText | None) -> int | None:
    value = load_operand(site, text)
    return value if type(value) is int else None


def load_reference(site: CallSite, text: OperandText | None) -> Ref | None:
    value = load_operand(site, text)
    return value if type(value) is Ref and not value.invalidation else None


def get_element(context: AnalysisContext, type_id: TypeId | None) -> Element | None:
    return _get_named_element(context, context.types[type_id].name)


def _get_named_element(context: AnalysisContext, name: str) -> Element | None:
    size = context.view.models.element_sizes.get(name)
    return Element(name, size) if size else None


def decode_element(site: CallSite, text: OperandText, encoding_name: str) -> Element | None:
    """Return the element type that the enumerator in the operand `text` stands for."""
    encoding, index = site.context.view.models.encodings[encoding_name], load_integer(site, text)
    if index is None or index < 0:
        return None
    index = index % encoding.modulus if encoding.modulus else index
    return _get_named_element(site.context, encoding.types[index]) if index < len(encoding.types) else None


def get_declared_element(site: CallSite, tensor: Tensor) -> Element | None:
    """Return the element type that the call declares: by an enumerator, its data parameter or its template argument."""
    context, callee = site.context, site.callee
    if tensor.type:
        return decode_element(site, tensor.type, tensor.encoding)
    if tensor.data and tensor.data.operand.root == "arg" and tensor.data.operand.number < len(callee.parameters):
        return get_element(context, context.types.get_element(callee.parameters[tensor.data.operand.number]))
    return _get_named_element(context, callee.type_argument)


class ObjectFacts(Checker):
    def __init__(self) -> None:
        self.byte_counts = FactTable[int]()
        self.element_counts = FactTable[int]()
        self.elements = FactTable[Element]()
        self.devices = FactTable[str]()
        self.providers = FactTable[str]()

    @override
    def on_array_allocation(self, context: AnalysisContext, obj: Obj, count: AbstractValue) -> None:
        if obj.origin:
            self.element_counts.record_value(obj, count if type(count) is int else None, obj.origin)

    @override
    def on_contract_result(self, site: CallSite, contract: Contract) -> None:
        if contract.allocation:
            self._record_allocation(site, contract.allocation)
        if contract.device:
            _record_property(site, contract.device, self.devices)
            target = load_reference(site, contract.device.of)
            if target and self.devices.values[target.obj] not in (None, HOST_DEVICE):
                site.context.entry.constrained_objects.add(target.obj)
        if contract.provider and not self._has_provider(site, contract.provider):
            _record_property(site, contract.provider, self.providers)
        if contract.tensor and (ref := load_reference(site, contract.tensor.value)):
            step = site.context.make_step("acquire", detail=site.name)
            self.elements.record_value(ref.obj, get_declared_element(site, contract.tensor), step)
            if self.elements.values[ref.obj]:
                site.context.entry.constrained_objects.add(ref.obj)

    def _has_provider(self, site: CallSite, provider: Property) -> bool:
        """Options may list several providers. The first one is kept."""
        ref = load_reference(site, provider.of)
        if ref and not self.providers.values.get(ref.obj):
            self.providers.values.pop(ref.obj, None)
            self.providers.steps.pop(ref.obj, None)
        return ref is not None and ref.obj in self.providers.values

    def _record_allocation(self, site: CallSite, allocation: Allocation) -> None:
        ref = load_reference(site, allocation.pointer)
        if ref is None or ref.obj.origin is None:
            return
        count = load_integer(site, allocation.count) if allocation.count else 1
        if allocation.bytes:
            size = load_integer(site, allocation.bytes)
            total = None if size is None or count is None else size * count
            self.byte_counts.record_value(ref.obj, total, ref.obj.origin)
        elif ref.obj.is_array or site.context.types.is_pointer(site.get_slot(allocation.pointer.operand).type):
            self.element_counts.record_value(ref.obj, count, ref.obj.origin)


def _record_property(site: CallSite, assignment: Property, table: FactTable[str]) -> None:
    if target := load_reference(site, assignment.of):
        source = load_reference(site, assignment.like)
        value = table.values.get(source.obj) if source else assignment.name or None
        table.record_value(target.obj, value, site.context.make_step("configure", value or "", site.name))
