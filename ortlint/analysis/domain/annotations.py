"""The ghost field in which a model records a matrix's shape or a weak pointer's target.

It is stored as a scalar, so it never dangles or escapes, and paths that disagree on it merge to unknown.
"""

from ortlint.analysis.domain import heap
from ortlint.analysis.domain.memory import Memory
from ortlint.analysis.domain.values import ANNOTATION, Address, Shape, WeakTarget

type Annotation = Shape | WeakTarget


def get_annotation(memory: Memory, address: Address | None) -> Annotation | None:
    value = heap.load_scalar(memory, heap.extend_address(address, ANNOTATION)) if address else None
    return value if isinstance(value, Shape | WeakTarget) else None


def set_annotation(memory: Memory, address: Address | None, annotation: Annotation | None) -> None:
    if address and (annotation or get_annotation(memory, address)):
        heap.write_value(memory, heap.extend_address(address, ANNOTATION), annotation or memory.statement.unknown)
