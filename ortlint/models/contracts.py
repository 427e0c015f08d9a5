"""The schema of `[contracts]`: what the arguments of a call mean, and which relations between them must hold."""

from typing import Literal, NamedTuple

from msgspec import Struct

from ortlint.models.effects import Operand, parse_operand


class OperandText(str):
    """An operand as a model file spells it."""

    operand: Operand


def decode_operand(expected_type: type, value: object) -> OperandText:
    """The `dec_hook` of msgspec for `OperandText`."""
    if not isinstance(value, str):
        raise TypeError(f"Expected `str`, got `{type(value).__name__}`")
    text = OperandText(value)
    text.operand = parse_operand(value)
    return text


class _Table(Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    """See docs/models.md for the keys of each subclass."""


class Encoding(_Table, frozen=True):
    """The element type of each value of an enumeration. An empty name is a type without a fixed size."""

    types: tuple[str, ...]
    modulus: int = 0


class Count(_Table, frozen=True):
    count: OperandText
    arrays: tuple[OperandText, ...]
    noun: str = "element"
    non_null: OperandText | None = None
    outputs: OperandText | None = None


class Tensor(_Table, frozen=True):
    value: OperandText | None = None
    data: OperandText | None = None
    count: OperandText | None = None
    bytes: OperandText | None = None
    shape: OperandText | None = None
    rank: OperandText | None = None
    type: OperandText | None = None
    encoding: str = "onnx"
    location: OperandText | None = None


class Access(_Table, frozen=True):
    tensor: OperandText
    pointer: OperandText


class View(_Table, frozen=True):
    data: OperandText
    type: OperandText
    encoding: str


class Allocation(_Table, frozen=True):
    pointer: OperandText
    count: OperandText | None = None
    bytes: OperandText | None = None


class Property(_Table, frozen=True):
    """`of` gets the property `name`, or that of `like`. With neither, the property becomes unknown."""

    of: OperandText
    name: str = ""
    like: OperandText | None = None


class Session(_Table, frozen=True):
    value: OperandText
    env: OperandText
    options: OperandText


class Contract(_Table, frozen=True):
    counts: tuple[Count, ...] = ()
    non_null: tuple[OperandText, ...] = ()
    tensor: Tensor | None = None
    access: Access | None = None
    view: View | None = None
    allocation: Allocation | None = None
    device: Property | None = None
    provider: Property | None = None
    session: Session | None = None
    host_reads: tuple[OperandText, ...] = ()
    queries_type: bool = False
    defers_cleanup: bool = False
    elements: Literal["listed", "appended", "unknown"] | None = None


class ContractModel(NamedTuple):
    """One overload. `pattern` is None if `contract` applies to every overload."""

    pattern: tuple[str, ...] | None
    contract: Contract
