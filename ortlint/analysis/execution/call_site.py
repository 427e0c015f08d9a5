"""Binds the operands of a model's effects to the memory of one call."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec import Struct

from ortlint.analysis import limits
from ortlint.analysis.domain import arithmetic, heap
from ortlint.analysis.domain.addresses import get_type_at
from ortlint.analysis.domain.state import State
from ortlint.analysis.domain.values import (
    SIZE,
    TEXT,
    AbstractValue,
    Actual,
    Address,
    CompositeKey,
    Derived,
    Moved,
    Part,
    Ref,
    Unconstructed,
    get_part,
)
from ortlint.analysis.execution.context import AnalysisContext
from ortlint.analysis.execution.destruction import get_pointer_cell
from ortlint.analysis.execution.evaluate import make_element_key
from ortlint.ir.code import Call, TypeId
from ortlint.ir.unit import Callee
from ortlint.models.effects import Operand


class Slot(Struct, frozen=True):
    """An `address` and its `type`, or a `value` that has no address."""

    address: Address | None
    type: TypeId | None = None
    value: AbstractValue = None


@dataclass(slots=True)
class CallSite:
    """One call of a library function. A constructor's object is both `this` and `result`."""

    context: AnalysisContext
    callee: Callee
    receiver: Actual | None
    arguments: Sequence[Actual]
    result: Slot
    tracked: bool = False
    has_body: bool = False
    statement: Call | None = None  # None for an implicit call or a callback
    thrown: State | None = None  # the state in which the call throws, once it is applied
    name: str = field(init=False)
    _inputs: list[tuple[Actual, bool]] | None = None

    def __post_init__(self) -> None:
        self.name = self.callee.name.rpartition("::")[2]

    @property
    def is_unrelated(self) -> bool:
        """Whether the call acts only on locals that no borrow or handle depends on."""
        context, statement = self.context, self.statement
        return statement is not None and context.view.is_unrelated_call(context.stack.frames[-1].function, statement)

    def get_inputs(self) -> list[tuple[Actual, bool]]:
        """Return the receiver, if any, and the arguments, each with whether the callee may write through it."""
        if self._inputs is None:
            types, parameters = self.context.types, self.callee.parameters
            self._inputs = [(self.receiver, not self.callee.const)] if self.receiver else []
            for position, argument in enumerate(self.arguments):
                self._inputs.append((argument, position >= len(parameters) or not types[parameters[position]].const))
        return self._inputs

    def get_slot(self, operand: Operand) -> Slot:
        slot = self._get_root_slot(operand)
        if operand.dereferenced:
            slot = self._get_pointee_slot(slot)
        for accessor, selector in operand.steps:
            slot = self._get_member_slot(slot, selector) if accessor == "." else self._get_element_slot(slot, selector)
        if operand.address and slot.address:
            return Slot(None, None, Ref(*slot.address))
        return slot

    def get_slots(self, operand: Operand, count: Operand | None = None) -> list[Slot]:
        """Like `get_slot`, but expand a trailing `[*]` in `operand` to each element that has cells."""
        if not operand.is_wildcard:
            return [self.get_slot(operand)]
        array = self.get_slot(operand.strip_last_step())
        pointer, element = self.load_content(array), self.context.types.get_element(array.type)
        if type(pointer) is not Ref or pointer.invalidation:
            return []
        keys: list[AbstractValue] = [0]
        if pointer.path[-1:] == (0,):
            size = self.load_scalar(count) if count else None
            known = heap.get_element_keys(self.context, heap.get_extent(pointer))
            keys = (
                [*range(min(size, limits.MAX_OPERAND_ELEMENT_COUNT))]
                + [key for key in known if type(key) is int and limits.MAX_OPERAND_ELEMENT_COUNT <= key < size]
                if type(size) is int
                else list(dict.fromkeys([0, *known]))
            )
        return [Slot(heap.resolve_pointer(self.context, heap.offset_pointer(pointer, key)), element) for key in keys]

    def get_actuals(self, operand: Operand) -> Sequence[Actual]:
        if operand.root == "args" or (operand.root == "arg" and not operand.steps and not operand.dereferenced):
            return self.arguments[operand.number : None if operand.root == "args" else operand.number + 1]
        slots = self._list_tuple_slots(operand) if operand.is_wildcard else [self.get_slot(operand)]
        return [
            make_reference_argument(self.context, slot.address, slot.type)
            if slot.address
            else Actual(slot.value, slot.type, "value", self.context.statement.loc)
            for slot in slots
        ]

    def _list_tuple_slots(self, operand: Operand) -> list[Slot]:
        """Expand the trailing `[*]` of `operand` to each member, if it is a tuple."""
        whole = self.get_slot(operand.strip_last_step())
        count = len(self.context.types.get_fields(whole.type))
        return [self._get_element_slot(whole, str(index)) for index in range(count)] or [self.get_slot(operand)]

    def load_content(self, slot: Slot) -> AbstractValue:
        """Return what `slot` points to: a wrapper's handle, a container's storage, or else the object in `slot`."""
        if slot.address is None:
            return slot.value
        types = self.context.types
        wrapper = types.get_wrapper(slot.type)
        model, kind = types.get_model(wrapper), types[slot.type].kind
        if kind == "array" or (model and model.holds == "inline" and not model.binds):
            return Ref(*heap.extend_address(slot.address, 0))
        if kind == "number":
            return heap.load_scalar(self.context, slot.address)
        if kind == "record" and (not model or model.binds):
            return Ref(*slot.address)
        value = heap.load_pointer(
            self.context, get_pointer_cell(self.context, slot.address, wrapper), wrapper or slot.type
        )
        if type(value) is Ref and not (value.obj.kind or value.obj.type):
            value.obj.kind = types.get_object_kind(slot.type)
        return value

    def load_value(self, operand: Operand | None) -> AbstractValue:
        return self.load_content(self.get_slot(operand)) if operand else None

    def load_scalar(self, operand: Operand | None) -> AbstractValue:
        return arithmetic.resolve_constant(self.context.state.path_condition, self.load_value(operand))

    def get_size(self, slot: Slot) -> AbstractValue:
        length = self.context.types[slot.type].length
        if length is not None or slot.address is None:
            return Derived(self.context.statement.unknown, SIZE) if length is None else length
        return arithmetic.resolve_constant(
            self.context.state.path_condition, heap.load_scalar(self.context, heap.extend_address(slot.address, SIZE))
        )

    def _get_root_slot(self, operand: Operand) -> Slot:
        match operand.root:
            case "arg" if operand.number < len(self.arguments):
                return self._get_argument_slot(self.arguments[operand.number])
            case "this" if self.receiver:
                return self._get_argument_slot(self.receiver)
            case "result" | "this":
                return self.result
            case "global" | "pending":
                return Slot(
                    None,
                    None,
                    Ref(self.context.objects.library if operand.root == "global" else self.context.objects.pending),
                )
            case "unknown":
                return Slot(None, None, self.context.statement.unknown)
            case "literal":
                return Slot(None, None, operand.number)
        return Slot(None, None, 0)

    def _get_argument_slot(self, argument: Actual) -> Slot:
        if argument.mode == "value" or type(argument.value) is str:  # a string literal may be forwarded by reference
            return Slot(None, argument.type, argument.value)
        if type(argument.value) is not Ref or argument.value.invalidation:
            return Slot(None, argument.type, self.context.statement.unknown)
        wrapper = self.context.types.get_wrapper(argument.type)
        return Slot((argument.value.obj, argument.value.path), wrapper or argument.type)

    def _get_pointee_slot(self, slot: Slot) -> Slot:
        pointer, types = self.load_content(slot), self.context.types
        if type(pointer) is not Ref or pointer.invalidation:
            return Slot(
                None, None, pointer if type(pointer) in (Moved, Unconstructed) else self.context.statement.unknown
            )
        address = pointer.obj, pointer.path
        return Slot(address, get_type_at(types, address) or types.get_element(slot.type))

    def _get_member_slot(self, slot: Slot, name: str) -> Slot:
        part = self.context.types.get_field(slot.type, name)
        if part and slot.address:
            return Slot(heap.extend_address(slot.address, name), part.type)
        if slot.address and self._is_plain_library_struct(slot.type):
            return Slot(heap.extend_address(slot.address, name))
        pointer = self.load_content(slot)
        if type(pointer) is not Ref or pointer.invalidation:
            is_shared_part = type(pointer) is Ref and pointer.obj.kind and pointer.obj.kind.shared_as == name
            share = type(pointer) is Ref and is_shared_part and heap.find_surviving_share(self.context, pointer)
            return Slot(None, None, share or self.context.statement.unknown)
        return Slot((pointer.obj, (get_part(name),)))

    def _is_plain_library_struct(self, type_id: TypeId | None) -> bool:
        """Return True for a struct, such as one of options, whose fields the program sets but the IR does not list."""
        types = self.context.types
        return (
            types[type_id].kind == "record"
            and not (types.get_model(type_id) or types.get_definition(type_id))
            and types[type_id].name not in self.context.view.models.objects
        )

    def _get_element_slot(self, slot: Slot, selector: str) -> Slot:
        types, key = self.context.types, self._resolve_key(slot, selector)
        if slot.address and slot.type is None and slot.address[1] and type(slot.address[1][-1]) is Part:
            return Slot(heap.extend_address(slot.address, key))
        if slot.address and type(key) is int and 0 <= key < len(parts := types.get_fields(slot.type)):
            part = parts[key]
            member = Slot(heap.extend_address(slot.address, part.name), part.type)
            return self._get_pointee_slot(member) if types[part.type].kind == "reference" else member
        pointer = heap.offset_pointer(self.load_content(slot), key)
        if type(pointer) is not Ref or pointer.invalidation:
            return Slot(None, None, pointer)
        return Slot((pointer.obj, pointer.path), types.get_element(slot.type))

    def _resolve_key(self, slot: Slot, selector: str) -> AbstractValue:
        match selector:
            case "+" | "unknown":
                return self.context.statement.unknown
            case "end":
                return self.get_size(slot)
            case "last":
                return arithmetic.add_scalars(self.get_size(slot), -1)
            case "constant":
                return self.callee.constants[0] if self.callee.constants else self.context.statement.unknown
        if selector.isdigit():
            return int(selector)
        return self.get_argument_key(int(selector.removeprefix("arg")))

    def get_argument_key(self, index: int) -> AbstractValue:
        return self.get_key(self._get_root_slot(Operand("arg", index)))

    def get_key(self, passed: Slot) -> AbstractValue:
        """Return the element index for the value in `passed`. Equal strings have equal indices."""
        model = self.context.types.get_model(passed.type)
        if passed.address and model and model.short:
            return make_element_key(
                self.context, heap.load_scalar(self.context, heap.extend_address(passed.address, TEXT))
            )
        if composite := self.find_composite_key(passed):
            return composite
        key = self.load_content(passed)
        if type(key) is Ref and key.obj.parent and self.context.types[key.obj.type].kind == "number":
            return make_element_key(
                self.context, heap.load_scalar(self.context, heap.extend_address(key.obj.parent, TEXT))
            )
        return make_element_key(self.context, key[:2] if type(key) is Ref else key)

    def find_composite_key(self, passed: Slot) -> CompositeKey | None:
        """Return the key of a struct, tuple or short array in `passed`, if all its parts have value keys."""
        types = self.context.types
        if passed.address is None or types[passed.type].kind != "record":
            return None
        model, length = types.get_model(passed.type), types[passed.type].length
        members: list[tuple[AbstractValue, TypeId | None]]
        if length is not None and length <= limits.MAX_ARRAY_LENGTH:
            members = [(index, types.get_element(passed.type)) for index in range(length)]
        elif model.layout == "tuple" if model else types.get_definition(passed.type):
            members = [it[:2] for owner in types.get_class_hierarchy(passed.type) for it in types.get_fields(owner)]
        else:
            return None
        parts = [self.find_value_key(Slot(heap.extend_address(passed.address, key), it)) for key, it in members]
        return CompositeKey(tuple(parts)) if parts and None not in parts else None

    def find_value_key(self, passed: Slot) -> AbstractValue:
        """Like `get_key`, but return None for an object whose key would be its address and not its value."""
        types = self.context.types
        model = types.get_model(passed.type)
        is_simple = model.short if model else type(passed.value) is str or not types.is_object(passed.type)
        return self.get_key(passed) if is_simple else self.find_composite_key(passed)


def make_reference_argument(
    context: AnalysisContext, address: Address, type_id: TypeId | None, move: bool = False
) -> Actual:
    return Actual(Ref(*address), type_id, "rvalue" if move else "lvalue", context.statement.loc)
