"""Parses the one-line effect expressions of a call model."""

import re
from functools import cache
from typing import NamedTuple

# Written `SUBJECT verb OBJECT`.
RELATIONS = frozenset(
    {
        "adapts",
        "admits",
        "adopts",
        "appends",
        "assigns",
        "borrows",
        "boxes",
        "calls",
        "collects",
        "compares",
        "completes",
        "constructs",
        "consumes",
        "contains",
        "counts",
        "differs",
        "dispatches",
        "encodes",
        "equals",
        "excludes",
        "extracts",
        "gathers",
        "holds",
        "includes",
        "inherits",
        "inserts",
        "iterates",
        "joins",
        "lacks",
        "locks",
        "maps",
        "matches",
        "measures",
        "observes",
        "points",
        "precedes",
        "prepends",
        "queries",
        "reaches",
        "receives",
        "renews",
        "reserves",
        "resizes",
        "rewrites",
        "scans",
        "selects",
        "shares",
        "spawns",
        "spells",
        "splices",
        "stores",
        "suballocates",
        "swaps",
        "takes",
        "tallies",
        "tests",
        "triggers",
        "visits",
    }
)
# Written `SUBJECT verb KIND`.
CREATIONS = frozenset({"creates", "delivers", "fills"})
# Written `verb SUBJECT`.
ACTIONS = frozenset(
    {
        "allocate",
        "annotate",
        "await",
        "clear",
        "copy",
        "decide",
        "detach",
        "disown",
        "end",
        "erase",
        "expect",
        "fail",
        "forget",
        "free",
        "grow",
        "guard",
        "ignore",
        "pop",
        "read",
        "reset",
        "shift",
        "throw",
        "trim",
        "unwinding",
        "zero",
    }
)
ROLES = ("buffer", "view", "name", "env", "allocator", "dependency")
NEEDS = ("use", "destroy", "build", "order", "always", "heirs")

_OPERAND = re.compile(r"(&?)(\*?)(this|result|global|pending|unknown|arg\d+|args\d*|-?\d+)((?:\.[\w-]+|\[[^\]\s]+\])*)")
_STEP = re.compile(r"\.([\w-]+)|\[([^\]]+)\]")
_INDEX = re.compile(r"\*|\+|last|end|unknown|constant|\d+|arg\d+")


class Operand(NamedTuple):
    """`root` is "arg" or "args" with the index `number`, "literal" with the value `number`, or a keyword."""

    root: str
    number: int = 0
    steps: tuple[tuple[str, str], ...] = ()
    dereferenced: bool = False
    address: bool = False

    @property
    def is_wildcard(self) -> bool:
        """Whether the last step is `[*]`."""
        return self.steps[-1:] == (("[", "*"),)

    def strip_last_step(self) -> Operand:
        return self._replace(steps=self.steps[:-1])


type ShapeExpression = tuple[tuple[str, Operand], ...]
"""Operators and their right operands, applied from left to right to 0.

The root "previous" is component `number` of the previous shape, or the current component if `number` is -1.
"""


class Effect(NamedTuple):
    verb: str
    subject: Operand
    object: Operand | None = None
    kind: str = ""
    role: str = ""
    need: frozenset[str] = frozenset()
    latent: bool = False
    deallocator: str = ""
    using: Operand | None = None
    shape: tuple[ShapeExpression, ...] = ()
    condition: Operand | None = None
    callback: Operand | None = None
    nullable: bool = False
    position: Operand | None = None
    is_negated: bool = False  # it applies if `condition` is not set


def parse_operand(text: str) -> Operand:
    match = _OPERAND.fullmatch(text)
    if not match:
        raise ValueError(f"`{text}` is not an operand such as `this`, `result`, `arg0` or `*arg1`")
    address, star, root, rest = match.groups()
    steps = tuple((".", part) if part else ("[", index) for part, index in _STEP.findall(rest))
    for accessor, index in steps:
        if accessor == "[" and not _INDEX.fullmatch(index):
            raise ValueError(f"`[{index}]` is not an index")
    root_name = root.rstrip("-0123456789")
    return Operand(root_name or "literal", int(root[len(root_name) :] or 0), steps, bool(star), bool(address))


def _parse_shape(text: str) -> tuple[ShapeExpression, ...]:
    components = text.split(",")

    def parse_term(term: str) -> Operand:
        if not (match := re.fullmatch(r"_(\d*)", term)):
            return parse_operand(term)
        if match[1] and int(match[1]) >= len(components):
            raise ValueError(f"`{term}` is out of range: the shape has {len(components)} components")
        return Operand("previous", int(match[1] or -1))

    tokens = [["||", *re.split(r"(\|\||[+*/%])", component)] for component in components]
    return tuple(tuple(zip(it[::2], map(parse_term, it[1::2]), strict=True)) for it in tokens)


def _validate_choice(value: str, choices: tuple[str, ...]) -> str:
    if value not in choices:
        raise ValueError(f"`{value}` is not one of {', '.join(choices)}")
    return value


def _apply_option(effect: Effect, option: str) -> Effect:
    match option.partition("="):
        case "role", _, role:
            return effect._replace(role=_validate_choice(role, ROLES))
        case "need", _, needs:
            return effect._replace(need=frozenset(_validate_choice(need, NEEDS) for need in needs.split(",")))
        case "latent", "", _:
            return effect._replace(latent=True)
        case "nullable", "", _:
            return effect._replace(nullable=True)
        case "kind", _, kind:
            return effect._replace(kind=kind)
        case "with", _, deallocator:
            return effect._replace(deallocator=deallocator)
        case "shape", _, components:
            return effect._replace(shape=_parse_shape(components))
        case "using", _, operand:
            return effect._replace(using=parse_operand(operand))
        case "at", _, operand:
            return effect._replace(position=parse_operand(operand))
        case "callback", _, operand:
            callback = parse_operand(operand)
            if not callback.steps or callback.steps[-1][0] != ".":
                raise ValueError(f"`{operand}` is not a member such as `arg0.Alloc`")
            return effect._replace(callback=callback)
        case ("if" | "unless") as keyword, _, operand:
            return effect._replace(condition=parse_operand(operand), is_negated=keyword == "unless")
    raise ValueError(f"`{option}` is not an option")


@cache
def parse_effect(text: str) -> Effect:
    """Parse `text` as an effect. Raise ValueError if it is malformed."""
    match text.split():
        case [verb, subject, *options] if verb in ACTIONS:
            effect = Effect(verb, parse_operand(subject))
        case [subject, verb, kind, *options] if verb in CREATIONS:
            effect = Effect(verb, parse_operand(subject), kind=kind)
        case [subject, verb, other, *options] if verb in RELATIONS:
            effect = Effect(verb, parse_operand(subject), parse_operand(other))
        case _:
            raise ValueError(f"`{text}` is not an effect such as `result borrows arg0` or `read this`")
    for option in options:
        effect = _apply_option(effect, option)
    return effect
