"""Stores a temporary that must outlive its statement in a named variable."""

from itertools import takewhile

from ortlint.plugin import Fix, Hazard, Sources

from .statements import can_insert_declaration
from .syntax import make_unique_name
from .tokens import NO_PARENT, TokenTree, tokenize_file

_UNSUPPORTED_KEYWORDS = {
    "if",
    "else",
    "for",
    "while",
    "do",
    "switch",
    "case",
    "default",
    "return",
    "static",
    "sizeof",
    "decltype",
}
_CONDITIONAL = {"?", ":", "&&", "||", "and", "or"}
_ACCESSORS = {"get", "data", "c_str", "size"}


def name_temporary(hazard: Hazard, sources: Sources, noun: str) -> Fix | None:
    """Return a fix that stores the temporary of `hazard` in a variable named after the borrower and `noun`, or None."""
    end, temporary_loc = hazard.step("temporary-end"), hazard.subject.loc
    if end is None or temporary_loc is None or hazard.kind == "escape":
        return None
    tokens = tokenize_file(temporary_loc.file, sources)
    if tokens is None or not (temporary := tokens.get_range(temporary_loc)):
        return None
    if tokens[temporary[0]] == "{" or tokens[temporary[-1]] not in (")", "}"):
        return None  # created by an implicit conversion, which `auto` would skip
    start = _find_simple_statement(tokens, temporary[0])
    later = hazard.steps[hazard.steps.index(end) + 1 :]
    if start is None or not later:
        return None
    if any(spelling.startswith("#") for spelling in tokens.spellings[start : temporary.stop]):
        return None
    if not can_insert_declaration(tokens, start) or _follows_side_effect(tokens, start, temporary[0]):
        return None
    borrow_ranges = (tokens.get_range(step.loc) for step in hazard.steps if step.kind in ("point", "borrow"))
    if any(token_range and token_range[0] < start for token_range in borrow_ranges):
        return None  # the temporary only took ownership of an older buffer, to free it
    use_range = tokens.get_range(later[0].loc)
    if not use_range or not start <= use_range[0] <= tokens.matching_bracket[tokens.parent[start]]:
        return None  # a variable of this block would not live long enough either
    name = _make_unique_name(tokens, hazard.holder.name if hazard.holder else "", noun)
    before = tokens.text[tokens.get_start(start) : tokens.get_start(temporary[0])]
    text = f"auto {name} = {tokens.get_text(temporary)};{tokens.get_separator(start)}{before}{name}"
    edit = tokens.make_edit(tokens.get_start(start), tokens.get_end(temporary[-1]), text)
    return Fix(f"Keep the temporary in a variable, `{name}`", (edit,))


def _find_simple_statement(tokens: TokenTree, index: int) -> int | None:
    """Return the start of the statement that contains token `index`.

    The statement must evaluate that token exactly once and declare nothing before it.
    """
    outermost = index
    while not tokens.is_block(tokens.parent[outermost]):
        outermost = tokens.parent[outermost]
        if outermost == NO_PARENT:
            return None
    start = tokens.find_statement_start(outermost)
    if set(tokens.spellings[start:index]) & (_UNSUPPORTED_KEYWORDS | _CONDITIONAL):
        return None
    head = [tokens[position] for position in tokens.iter_siblings(start, outermost)]
    return None if head.count(",") > head.count("<") else start


def _follows_side_effect(tokens: TokenTree, start: int, index: int) -> bool:
    """Whether the statement at `start` must evaluate a call or an increment before the expression at `index`."""
    for node in (index, *takewhile(lambda parent: parent >= start, tokens.iter_ancestors(index))):
        parent = tokens.parent[node]
        is_call = tokens[parent] == "(" and (tokens[parent - 1].isidentifier() or tokens[parent - 1] == ">")
        first = max(start, parent + 1)
        for sibling in tokens.iter_siblings(first, node):
            if tokens[sibling] == "=" or (is_call and tokens[sibling] == ","):
                first = sibling  # neither an assignment's left operand nor another argument is sequenced before
        for earlier in range(first, node):
            spelling, previous = tokens[earlier], tokens[earlier - 1]
            calls = spelling == "(" and (previous.isidentifier() or previous == ">") and previous not in _ACCESSORS
            if calls or (spelling == previous and spelling in ("+", "-")):
                return True
    return False


def _make_unique_name(tokens: TokenTree, holder: str, noun: str) -> str:
    noun = noun.lower() if noun.isidentifier() else "owner"
    stem = f"{holder.strip('_')}_{noun}" if holder.isidentifier() else noun
    return make_unique_name(stem, tokens)
