"""Formats the arguments, types and numbers of a hazard that has a `Mismatch`."""

from collections.abc import Iterator

from ortlint.plugin import Hazard, Mismatch, Ownership, Sources

from .expressions import MAX_EXPRESSION_LENGTH, get_expression_text
from .messages import apply_description, format_code
from .query import select_hazards

_FIXED_WIDTH_NAMES = frozendict(
    {
        "signed char": "int8_t",
        "unsigned char": "uint8_t",
        "unsigned short": "uint16_t",
        "long": "int64_t",
        "unsigned long": "uint64_t",
    }
)


def select_mismatches(ownership: Ownership, rule: str) -> Iterator[tuple[Hazard, Mismatch]]:
    return ((hazard, hazard.mismatch or Mismatch("")) for hazard in select_hazards(ownership, rule))


def format_argument(hazard: Hazard, sources: Sources, default: str) -> str:
    """Return the argument's expression in backticks if it is short; otherwise the subject's name or `default`."""
    party = apply_description(hazard).subject
    # The finding is at a caller, to which the callee's expression means little.
    loc = None if hazard.operation_loc and party.name else party.loc
    text = get_expression_text(loc, sources).removesuffix("->")
    return format_code(text if 0 < len(text) <= MAX_EXPRESSION_LENGTH else party.name, default)


def format_type(name: str) -> str:
    base = name.rstrip("*")
    return format_code(_FIXED_WIDTH_NAMES.get(base, base or "void") + name[len(base) :] if name else "", "another type")


def format_quantity(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def format_shape(shape: tuple[int, ...]) -> str:
    return f"shape {{{', '.join(map(str, shape))}}}" if shape else "a scalar"
