"""The cells of the tasks that other threads run.

A task is a heap object that its thread, future or pool owns. Each borrow that it needs is a cell of `pending` under the
key of the task, so that any wait discards it.
"""

from collections.abc import Callable, Iterator

from ortlint.analysis.domain import heap
from ortlint.analysis.domain.memory import Memory
from ortlint.analysis.domain.values import Address, GhostField, Key, Obj, Ref

TASK_NEED = "task"  # the `Loan.need` of such a borrow
DETACHED = GhostField("detached")  # the task runs although nothing owns it
MAY_WAIT = GhostField("may wait")  # a cell of a task that need not end by itself
LOCKED = GhostField("locked")  # this lock or mutex is held


def find_task(memory: Memory, loan: Ref) -> Obj | None:
    """Return the task that needs `loan`, a cell of `pending`."""
    cells = memory.state.get_written_cells(memory.objects.pending)
    return next((path[0] for path, cell in cells.items() if cell is loan and type(path[0]) is Obj), None)


def iter_task_loans(memory: Memory, task: Obj) -> Iterator[Ref]:
    cells = heap.get_cells_under(memory, (memory.objects.pending, (task,)))
    return (cell for _, cell in cells if type(cell) is Ref)


def is_detached(memory: Memory, task: Obj) -> bool:
    return heap.peek_value(memory, (memory.objects.pending, (task, DETACHED))) is True


def list_owner_addresses(memory: Memory, obj: Obj) -> list[Address]:
    """Return the address of the pointer that owns `obj`, then that of the owner of that pointer's block, and so on."""
    addresses: list[Address] = []
    while True:
        owners = (address for address, ref in heap.iter_references(memory, obj) if ref.ownership != "points")
        address = next(owners, obj.parent if addresses and obj.parent_ownership != "points" else None)
        if address is None or address in addresses:
            return addresses
        addresses.append(address)
        obj = address[0]


def retain_owned_tasks(memory: Memory, predicate: Callable[[Obj], bool] = lambda task: True) -> None:
    """Discard all of `pending` except the borrows of the tasks that have an owner and satisfy `predicate`."""
    pending = memory.objects.pending
    keys: dict[Key, None] = {path[0]: None for path in memory.state.get_written_cells(pending)}
    for key in keys:
        if not (type(key) is Obj and predicate(key) and list_owner_addresses(memory, key)):
            heap.erase_cells(memory, (pending, (key,)))
