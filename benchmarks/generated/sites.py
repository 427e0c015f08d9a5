"""The positions in a program where a step can be inserted, and the variables in scope at each."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from .kinds import Var
from .steps import Block, Declare, Free, JumpStatement, Node, Step
from .structures import BREAK, CONTINUE, RETURN, CalleeKind, Closure, FactoryCall, HelperCall, Instance, Loop, TryBlock
from .tasks import TaskScope

_RETURN = (RETURN, "return;")


@dataclass
class InsertionSite:
    """A position in a block. Inserting a step advances the position past it."""

    block: Block
    index: int = 0
    variables: tuple[Var, ...] = ()
    closures: tuple[Closure, ...] = ()
    tasks: tuple[TaskScope, ...] = ()
    exits: tuple[tuple[str, str], ...] = ()  # The label and code of each jump that is possible here.
    depth: int = 0
    destructor: Block | None = None  # Set in a member list, where only declarations are allowed.

    def insert_step(self, step: Step) -> None:
        self.block.steps.insert(self.index, step)
        self.index += 1
        self.register_declaration(step)

    def register_declaration(self, step: Step) -> None:
        if isinstance(step, Declare):
            self.variables += (step.var,)
        elif isinstance(step, Closure):
            self.closures += (step,)

    def enter_block(self, block: Block) -> InsertionSite:
        return replace(self, block=block, index=0, depth=self.depth + 1, destructor=None)

    def enter_function(self, block: Block, *, can_return: bool) -> InsertionSite:
        return replace(self.enter_block(block), closures=(), tasks=(), exits=(_RETURN,) if can_return else ())


def find_cleanup_start(block: Block) -> int:
    """Return the index of the first of the trailing releases and jumps in `block`."""
    index = len(block.steps)
    while index and isinstance(block.steps[index - 1], Free | JumpStatement):
        index -= 1
    return index


def list_sites(body: Block, *, in_c: bool) -> list[InsertionSite]:
    return list(_iter_sites(InsertionSite(body, exits=(_RETURN,)), in_c))


def _iter_sites(site: InsertionSite, in_c: bool) -> Iterator[InsertionSite]:
    for index, step in enumerate(site.block.steps):
        yield InsertionSite(
            site.block, index, site.variables, site.closures, site.tasks, site.exits, site.depth, site.destructor
        )
        for inner in _iter_block_entries(site, step, in_c):
            yield from _iter_sites(inner, in_c)
        site.register_declaration(step)
        if isinstance(step, JumpStatement):
            return
    yield replace(site, index=len(site.block.steps))


def _iter_block_entries(site: InsertionSite, node: Node, in_c: bool) -> Iterator[InsertionSite]:
    """Yield the first site of each block directly nested in `node`."""
    match node:
        case Block():
            yield site.enter_block(node)
        case Loop():
            loop_exits = ((BREAK, "break;"), (CONTINUE, "continue;"))
            yield replace(site.enter_block(node.body), exits=tuple(dict.fromkeys(site.exits + loop_exits)))
        case TryBlock():
            code = f"goto {node.label};" if in_c else 'throw std::runtime_error("gave up");'
            outer = tuple(each for each in site.exits if in_c or each[1] != code)
            yield replace(site.enter_block(node.body), exits=(*outer, (node.label, code)))
        case TaskScope():
            yield replace(site.enter_block(node.body), tasks=(*site.tasks, node))
        case HelperCall():
            inner = site.enter_function(node.body, can_return=True)
            if not node.callee.kind.has_own_thread:
                inner.exits += tuple(each for each in site.exits if each[1].startswith("throw"))
            inner.closures = site.closures if node.callee.kind is CalleeKind.LAMBDA else ()
            if node.parameter:
                inner.register_declaration(node.parameter)
            yield inner
        case Closure():
            inner = site.enter_function(node.body, can_return=True)
            yield replace(inner, variables=(*inner.variables, *node.get_scoped_variables()))
        case FactoryCall():
            yield site.enter_function(node.body, can_return=False)
        case Instance():
            yield replace(site.enter_function(node.members, can_return=False), destructor=node.destructor)
            for block in (node.constructor, *node.methods):
                inner = site.enter_function(block, can_return=True)
                yield replace(inner, variables=inner.variables + tuple(node.list_fields()))
        case _:
            for child in node.get_children():
                yield from _iter_block_entries(site, child, in_c)
