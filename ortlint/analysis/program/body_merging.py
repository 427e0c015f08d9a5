"""Merges the bodies of a function under several `#if` configurations into one, which branches where they differ."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, cast

from msgspec import Struct
from msgspec.structs import astuple, replace

from ortlint.ir import code
from ortlint.ir.location import Loc
from ortlint.ir.unit import Function, Initializer

type Variants[T] = dict[int, T]
"""A value for each of some configurations, by their index."""

type _Body = tuple[code.Statement, ...]

_NESTED_BODIES: frozendict[type, tuple[str, ...]] = frozendict(
    {
        code.Block: ("body",),
        code.If: ("then", "otherwise"),
        code.Loop: ("test", "body", "step"),
        code.ForEach: ("body",),
        code.StaticInit: ("body",),
        code.Try: ("body",),
    }
)


class IncompatibleVariants(Exception):
    """The variants cannot be represented as one definition."""


def merge_functions(variants: Variants[Function], candidates: tuple[code.Macros, ...]) -> Function:
    """Return a function that executes `variants[i]` in the configuration `candidates[i]`."""
    first, *others = variants.values()
    if all(it == first for it in others):
        return first
    if len(set(map(get_signature, variants.values()))) > 1:
        raise IncompatibleVariants
    variables = list(first.locals)
    indices = {key: index for index, key in enumerate(_list_keys(first.locals, lambda it: it))}

    def renumber_locals(function: Function) -> Function:
        numbers = list(range(first.input_count))
        for key in _list_keys(function.locals, lambda it: it)[first.input_count :]:
            if key not in indices:
                indices[key] = len(variables)
                variables.append(key[0])
            numbers.append(indices[key])
        if numbers == list(range(len(numbers))):
            return function
        body, initializers = _renumber_node((function.body, function.initializers), numbers)
        return replace(function, body=body, initializers=initializers)

    functions = {index: renumber_locals(function) for index, function in variants.items()}
    merger = _BodyMerger(candidates)
    bodies = [{index: it.body for index, it in functions.items()}]
    targets = merge_sequences([it.target for it in function.initializers] for function in functions.values())
    for target in targets:
        blocks = {
            index: it.body for index, each in functions.items() for it in each.initializers if it.target == target
        }
        empty = code.Block(next(iter(blocks.values())).loc, (), ())
        bodies.append({index: blocks.get(index, empty) for index in functions})
    body, *initializers = map(merger.merge_blocks, bodies)
    return replace(
        first,
        locals=tuple(variables),
        body=body,
        initializers=tuple(map(Initializer, targets, initializers, strict=True)),
        references=merge_sequences(it.references for it in functions.values()),
    )


def merge_sequences[T: Hashable](sequences: Iterable[Sequence[T]]) -> tuple[T, ...]:
    """Return the items of `sequences`. One that the earlier sequences lack follows its predecessor in its own."""
    merged: list[T] = []
    for sequence in sequences:
        position = 0
        for item in sequence:
            if item not in merged:
                merged.insert(position, item)
            position = merged.index(item) + 1
    return tuple(merged)


def get_signature(function: Function) -> Hashable:
    inputs = function.locals[: function.input_count]
    return function.kind, function.owner, function.result_type, function.overrides, *(it.type for it in inputs)


def _list_keys[T, Key: Hashable](items: Iterable[T], get_key: Callable[[T], Key]) -> list[tuple[Key, int]]:
    """Return a distinct key for each of `items`. The code in one macro expansion shares its location."""
    counts, keys = Counter[Key](), []
    for key in map(get_key, items):
        counts[key] += 1
        keys.append((key, counts[key]))
    return keys


def _renumber_node(node: Any, numbers: Sequence[int]) -> Any:
    node_type = type(node)
    if node_type is code.Local:
        return code.Local(numbers[node.index])
    if node_type is tuple:
        return tuple([_renumber_node(it, numbers) for it in node])
    if node_type is code.Block:
        return code.Block(node.loc, tuple([numbers[it] for it in node.locals]), _renumber_node(node.body, numbers))
    if node_type is Loc or not isinstance(node, Struct):
        return node
    return node_type(*[_renumber_node(it, numbers) for it in astuple(node)])


class _BodyMerger:
    def __init__(self, candidates: tuple[code.Macros, ...]) -> None:
        self._candidates = candidates

    def merge_blocks(self, blocks: Variants[code.Block]) -> code.Block:
        if merged := self._merge_statements(cast(Variants[code.Statement], blocks)):
            return cast(code.Block, merged)
        branches = self._make_branches({index: (block,) for index, block in blocks.items()})
        return code.Block(next(iter(blocks.values())).loc, (), branches)

    def _merge_statements(self, variants: Variants[code.Statement]) -> code.Statement | None:
        """Return one statement for `variants`, or None if they differ in more than their nested statements."""
        first, *others = variants.values()
        if all(it == first for it in others):
            return first
        if not (names := _NESTED_BODIES.get(type(first))):
            return None
        blank: dict[str, Any] = dict.fromkeys((*names, "locals") if type(first) is code.Block else names, ())
        if any(replace(it, **blank) != replace(first, **blank) for it in others):
            return None
        merged: dict[str, Any] = {
            name: self._merge_bodies({index: getattr(it, name) for index, it in variants.items()}) for name in names
        }
        if type(first) is code.Block:
            merged["locals"] = merge_sequences(cast(code.Block, it).locals for it in variants.values())
        return replace(first, **merged)

    def _merge_bodies(self, bodies: Variants[_Body]) -> _Body:
        positions = {
            index: {key: position for position, key in enumerate(_list_keys(body, lambda it: (type(it), it.loc)))}
            for index, body in bodies.items()
        }
        starts = dict.fromkeys(bodies, 0)
        parts: list[code.Statement | Variants[_Body]] = []
        for key in next(iter(positions.values())):
            ends = {index: positions[index].get(key, -1) for index in bodies}
            if any(ends[index] < starts[index] for index in bodies):
                continue
            if common := self._merge_statements({index: body[ends[index]] for index, body in bodies.items()}):
                parts += {index: body[starts[index] : ends[index]] for index, body in bodies.items()}, common
                starts = {index: end + 1 for index, end in ends.items()}
        parts.append({index: body[starts[index] :] for index, body in bodies.items()})
        runs = (run for part in parts if isinstance(part, dict) for run in part.values())
        if any(type(it) is code.Label for run in runs for it in run):
            return self._make_branches(bodies)  # a goto cannot enter a branch
        return tuple(it for part in parts for it in (self._make_branches(part) if isinstance(part, dict) else (part,)))

    def _make_branches(self, bodies: Variants[_Body]) -> _Body:
        groups: list[tuple[list[int], _Body]] = []
        for index, body in bodies.items():
            if indices := next((indices for indices, known in groups if known == body), None):
                indices.append(index)
            else:
                groups.append(([index], body))
        branches = groups.pop()[1]
        for indices, body in reversed(groups):
            condition = code.Configuration(tuple(indices), self._candidates)
            branches = (code.If((body or branches)[0].loc, condition, body, branches),)
        return branches
