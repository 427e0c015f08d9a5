"""Reports a count that exceeds its array, and a shape that exceeds its buffer."""

import math
from typing import override

from ortlint.analysis.checkers import suppressions
from ortlint.analysis.checkers.contracts import certainty
from ortlint.analysis.checkers.contracts.base import ContractChecker, Violation, make_operand_party, make_origin_step
from ortlint.analysis.checkers.contracts.facts import (
    Element,
    get_declared_element,
    get_element,
    load_integer,
    load_operand,
    load_reference,
)
from ortlint.analysis.checkers.contracts.resizes import has_fixed_length, may_have_grown
from ortlint.analysis.checkers.contracts.storage import Extent, get_stored_type
from ortlint.analysis.checkers.contracts.types import find_depth_mismatch, is_size_mismatch
from ortlint.analysis.domain import dimensions, heap
from ortlint.analysis.domain.naming import get_holder_name, get_name
from ortlint.analysis.domain.values import Ref
from ortlint.analysis.execution.call_site import CallSite
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.models.contracts import Contract, Count, OperandText, Tensor
from ortlint.ownership import Mismatch


def _is_certain_length(context: AnalysisContext, extent: Extent) -> bool:
    if extent.length <= 0 and (
        certainty.may_be_initialized_elsewhere(context, extent.address) or certainty.may_be_optional_argument(context)
    ):
        return False
    if extent.length < 0 or certainty.may_be_set_by_other_method(context, extent.address, True):
        return False
    return not may_have_grown(context, extent.address)


class CountChecker(ContractChecker):
    kind = "count-mismatch"

    @override
    def on_contract(self, site: CallSite, contract: Contract) -> None:
        is_reported = False
        for count in contract.counts:
            for array in count.arrays:
                ref = load_reference(site, array)
                violation = self._find_violation(site, count, array, ref) if ref else None
                if not (violation and is_reported):
                    # No branch can select the length of a local that is never resized.
                    extent = violation and ref and self.storage.find_extent(site.context, ref)
                    is_fixed = extent and has_fixed_length(site.context, extent.address)
                    self.record_outcome(site.context, array, violation, None if is_fixed else ref and ref.obj)
                is_reported |= violation is not None

    def _find_violation(self, site: CallSite, count: Count, array: OperandText, ref: Ref) -> Violation | None:
        context, expected = site.context, load_integer(site, count.count)
        extent = self.storage.find_extent(context, ref) if expected else None
        if expected is None or extent is None or expected <= extent.length:
            return None
        # Scalars may be written into reserved storage.
        may_fit = extent.capacity is None or expected <= extent.capacity
        if may_fit and not context.types.is_object(extent.type) and not dimensions.is_unwritten(context, ref.obj):
            return None
        is_bytes = (element := get_element(context, extent.type)) and element.size == 1
        if is_bytes or not _is_parameter_element(site, array, extent) or not _is_certain_length(context, extent):
            return None
        subject = make_operand_party(site, array, count.noun, get_name(context, extent.address))
        mismatch = Mismatch(site.name, expected, extent.length)
        return Violation("count", subject, mismatch, (make_origin_step(context, extent.address),))


def _is_parameter_element(site: CallSite, array: OperandText, extent: Extent) -> bool:
    """Return False if a cast changed the type of `array`, so that `extent` counts other elements than the callee."""
    types, index = site.context.types, array.operand.number
    if array.operand.root != "arg" or index >= len(site.callee.parameters):
        return True
    is_class = types[extent.type].kind == "record" and not types.get_wrapper(extent.type)
    if is_class and extent.type != types.get_element(site.callee.parameters[index]):
        return False
    return find_depth_mismatch(site, index) is None


class BufferSizeChecker(ContractChecker):
    kind = "buffer-too-small"

    @override
    def on_contract(self, site: CallSite, contract: Contract) -> None:
        if (tensor := contract.tensor) and tensor.data and tensor.shape:
            ref = load_reference(site, tensor.data)
            self.record_outcome(site.context, "", self._find_violation(site, tensor, ref), ref and ref.obj)

    def _find_violation(self, site: CallSite, tensor: Tensor, ref: Ref | None) -> Violation | None:
        context, pointer = site.context, load_operand(site, tensor.shape)
        element = get_declared_element(site, tensor)
        shape = self.storage.read_shape(context, pointer, load_integer(site, tensor.rank)) if element else None
        if element is None or shape is None or load_operand(site, tensor.data) == 0:
            return None
        if ref and is_size_mismatch(get_element(context, get_stored_type(context, ref)), element):
            return None
        extent = self.storage.find_extent(context, ref) if ref else None
        violation = _check_count(site, tensor, shape, element)
        if violation and suppressions.is_exception_expected(context):
            return None
        violation = self._check_buffer(site, tensor, ref, shape, element) or violation
        # The stated count is usually the size of the buffer, and is then as uncertain as that.
        if violation and ref and not _is_certain_length(context, extent or Extent(1, 1, None, (ref.obj, ref.path))):
            return None
        if violation and type(pointer) is Ref:
            if certainty.may_be_set_by_other_method(context, (pointer.obj, pointer.path), False):
                return None
            extent = self.storage.find_extent(context, pointer)
            return violation._replace(steps=(*violation.steps, extent and make_origin_step(context, extent.address)))
        return violation

    def _check_buffer(
        self, site: CallSite, tensor: Tensor, ref: Ref | None, shape: tuple[int, ...], element: Element
    ) -> Violation | None:
        if ref is None or tensor.data is None:
            return None
        context, expected = site.context, math.prod(shape) * element.size
        extent = self.storage.find_extent(context, ref)
        actual = self.storage.find_byte_count(context, ref, extent)
        # Only a caller knows the size of a parameter's storage.
        root = heap.get_root_object(ref.obj)
        self.reporter.needs_callers |= actual is None and root.escaped and root.name != "this"
        if actual is None or expected <= actual:
            return None
        address = extent.address if extent else (ref.obj, ())
        name = get_name(context, address) or get_holder_name(context, ref.obj)
        subject = make_operand_party(site, tensor.data, "buffer", name)
        mismatch = Mismatch(site.name, expected, actual, element.name, shape=shape)
        return Violation("buffer", subject, mismatch, (make_origin_step(context, address),))


def _check_count(site: CallSite, tensor: Tensor, shape: tuple[int, ...], element: Element) -> Violation | None:
    operand = tensor.bytes or tensor.count
    expected, actual = math.prod(shape) * (element.size if tensor.bytes else 1), load_integer(site, operand)
    if operand is None or actual is None or not 0 <= actual < expected:
        return None
    subject, role = make_operand_party(site, operand, "count"), "byte-count" if tensor.bytes else "element-count"
    return Violation(role, subject, Mismatch(site.name, expected, actual, element.name, shape=shape))
