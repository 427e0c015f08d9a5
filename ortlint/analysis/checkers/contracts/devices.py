"""Reports a tensor whose memory info names another device than its buffer, and host accesses to device memory."""

from typing import override

from ortlint.analysis.checkers.contracts.accesses import AccessChecker
from ortlint.analysis.checkers.contracts.base import Violation, make_operand_party, make_origin_step
from ortlint.analysis.checkers.contracts.facts import HOST_DEVICE, load_operand, load_reference
from ortlint.analysis.checkers.contracts.storage import find_owner
from ortlint.analysis.domain import heap
from ortlint.analysis.domain.addresses import get_type_at
from ortlint.analysis.domain.naming import get_name
from ortlint.analysis.domain.values import Obj, Ref
from ortlint.analysis.execution.call_site import CallSite
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.models.contracts import Access, Contract, Tensor
from ortlint.ownership import Mismatch


class DeviceChecker(AccessChecker):
    kind = "wrong-memory-device"

    @override
    def on_contract(self, site: CallSite, contract: Contract) -> None:
        if (tensor := contract.tensor) and tensor.location:
            ref = load_reference(site, tensor.data)
            violation = self._find_declaration_violation(site, tensor, ref) if ref else None
            self.record_outcome(site.context, "tensor", violation, ref and ref.obj)
        for operand in contract.host_reads:
            self.check_access(site.context, load_operand(site, operand), site.name)

    @override
    def on_contract_result(self, site: CallSite, contract: Contract) -> None:
        if contract.access and (ref := load_reference(site, contract.access.pointer)):
            self.watch_pointer(site.context, ref, self._find_access_violation(site, contract.access, ref))

    def _find_declaration_violation(self, site: CallSite, tensor: Tensor, ref: Ref) -> Violation | None:
        context, devices = site.context, self.facts.devices
        location = load_reference(site, tensor.location)
        expected = devices.values.get(location.obj) if location else None
        if location is None or expected is None or tensor.data is None:
            return None
        actual = self._find_device(context, ref.obj)
        if actual is None or (actual == HOST_DEVICE) == (expected == HOST_DEVICE):
            return None
        steps = make_origin_step(context, (ref.obj, ref.path)), devices.steps[location.obj]
        mismatch = Mismatch(site.name, expected_name=expected, actual_name=actual)
        return Violation(
            "declaration",
            make_operand_party(site, tensor.data, "buffer", get_name(context, (ref.obj, ref.path))),
            mismatch,
            steps,
        )

    def _find_device(self, context: AnalysisContext, obj: Obj) -> str | None:
        if obj in self.facts.devices.values:
            return self.facts.devices.values[obj]
        if obj.variable:
            # The target of a reference parameter may be anywhere.
            return HOST_DEVICE if not obj.escaped or obj.name == "this" else None
        if obj.deallocator == heap.CONTAINER_DEALLOCATOR and (owner := find_owner(context, obj)):
            owner_type = context.types[get_type_at(context.types, owner)]
            # A second type argument is an allocator of the program's choice.
            return HOST_DEVICE if owner_type.name.startswith("std::") and len(owner_type.arguments) == 1 else None
        is_number = context.types[obj.type].kind == "number"
        return HOST_DEVICE if obj.origin and obj.deallocator == "delete" and is_number else None

    def _find_access_violation(self, site: CallSite, access: Access, data: Ref) -> Violation | None:
        devices, tensor = self.facts.devices, load_reference(site, access.tensor)
        if tensor is None:
            return None
        source = data.obj if data.obj in devices.values else tensor.obj
        actual = devices.values.get(source)
        # Unknown code may have bound other outputs to a binding that it created.
        if actual in (None, HOST_DEVICE) or (source.parent and not source.parent[0].origin):
            return None
        mismatch = Mismatch(site.name, expected_name=HOST_DEVICE, actual_name=actual or "")
        return Violation(
            "access", make_operand_party(site, access.tensor, "tensor"), mismatch, (devices.steps[source],)
        )
