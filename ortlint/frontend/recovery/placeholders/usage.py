"""Infer the kind of an unknown name from the surrounding tokens."""

import re

from ortlint.frontend.recovery.placeholders.tokens import QUALIFIERS, STATEMENT_START, TYPE_KEYWORDS, TokenList
from ortlint.frontend.recovery.placeholders.unknowns import NameKind, UnknownName

_CONSTANT = re.compile(r"[-\d].*|true|false|sizeof|k[A-Z]\w*|[A-Z][A-Z0-9_]{2,}")

_ALLOCATOR_ARGUMENTS = frozenset({("vector", 1), ("deque", 1), ("list", 1), ("basic_string", 2)})
_BEFORE_A_BLOCK = STATEMENT_START | {")", "const", "noexcept", "override", "else", "do", "try"}


def record_use(name: UnknownName, tokens: TokenList, index: int) -> None:
    """Update `name`, and the qualified names that start with it, from its use at `index`."""
    start = _find_name_start(tokens, index)
    start -= tokens[start - 1] == "::"
    owner = None
    while True:
        end = index + 1
        if (arguments := tokens.parse_template_arguments(end)) is not None:
            known = name.parameters or []
            name.parameters = known + [_infer_parameter_kind(tokens, argument) for argument in arguments[len(known) :]]
            end = arguments[-1].stop + 1
        if tokens[end] != "::":
            break
        if tokens[end + 1] in ("~", "operator", tokens[index]):
            name.suggest_kind(NameKind.BASE)
            return
        name.suggest_kind(NameKind.TYPE if arguments else NameKind.NAMESPACE)
        if not tokens.is_name(end + 1):
            return
        index = end + 1
        owner, name = name, name.children.setdefault(tokens[index], UnknownName())

    if name.parameters and name.parameters[0] == "class":
        name.is_allocator |= tokens.find_enclosing_template(start) in _ALLOCATOR_ARGUMENTS
    if owner and _is_definition(tokens, end):
        owner.suggest_kind(NameKind.BASE)
    name.suggest_kind(_infer_kind(tokens, start, index, end))


def _infer_kind(tokens: TokenList, start: int, last: int, end: int) -> NameKind:
    """Infer the kind of the qualified name from `start` to `end`, whose last identifier is at `last`."""
    before, after = tokens[start - 1], tokens[end]
    if before == "namespace" or (before == "=" and tokens[start - 3] == "namespace"):
        return NameKind.NAMESPACE
    if before in ("public", "protected", "private") or (before == ":" and tokens[start - 3] in ("struct", "class")):
        return NameKind.BASE
    if before in ("new", "typedef", "typename", "const") or (before == "=" and tokens[start - 3] == "using"):
        return NameKind.TYPE
    if after == "(":
        return NameKind.FUNCTION
    if tokens.is_name(end) or after in ("{", "const", "operator") or end > last + 1:
        return NameKind.TYPE
    is_constant = _CONSTANT.fullmatch(tokens[last]) is not None
    if after in ("*", "&", "&&"):
        if tokens[end + 1] in (">", ",", ")", "*", "const") or before in STATEMENT_START | QUALIFIERS:
            return NameKind.TYPE
        looks_like_type = not is_constant and (tokens[last][0].isupper() or tokens[last].endswith("_t"))
        may_be_parameter = before in ("(", ",") and tokens[end + 2] in (",", ")", "=", ":")
        if may_be_parameter and (looks_like_type or _is_in_parameter_list(tokens, start)):
            return NameKind.TYPE
    is_cast = (before, after) == ("(", ")") and tokens.is_name(end + 1) and not tokens[start - 2].isidentifier()
    return NameKind.TYPE if is_cast or (not is_constant and tokens.find_enclosing_template(start)) else NameKind.VALUE


def is_local_initializer(tokens: TokenList, index: int) -> bool:
    """Whether the name at `index` is the `n` of `T local(n);`, which clang would read as a function's declaration."""
    if tokens[index - 1] != "(" or not tokens.is_name(index - 2) or tokens.is_name(index + 1):
        return False
    if not (tokens.is_name(index - 3) or tokens[index - 3] == ">") or tokens[tokens.skip_brackets(index - 1)] != ";":
        return False
    brace = tokens.find_enclosing_bracket(index, "{")
    return brace > 0 and tokens[brace - 1] in _BEFORE_A_BLOCK


def find_scalar_operands(tokens: TokenList, index: int) -> list[str]:
    """Return the names in the only argument of the call at `index`.

    Names with a member access or subscript anywhere in the file are omitted.
    """
    inside = _find_argument_tokens(tokens, index)
    if any(tokens[each] == "," for each in inside):
        return []

    def is_object(position: int) -> bool:
        after = tokens.skip_brackets(position + 1) if tokens[position + 1] == "(" else position + 1
        return tokens[after] in (".", "->", "[", "::")

    names = (tokens[each] for each in inside if tokens.is_name(each))
    return [name for name in names if not any(map(is_object, tokens.positions[name]))]


def _is_definition(tokens: TokenList, end: int) -> bool:
    return tokens[end] == "(" and tokens[tokens.skip_brackets(end)] in ("{", "const", "noexcept")


def find_argument_callee(tokens: TokenList, index: int) -> str | None:
    """Return the name of the function whose result is the last argument of the call at `index`."""
    inside = _find_argument_tokens(tokens, index)
    if not inside or tokens[inside[-1]] != ")":
        return None
    name = tokens.find_enclosing_bracket(inside[-1], "(") - 1
    return tokens[name] if tokens.is_name(name) else None


def find_declared_types(tokens: TokenList, variable: str) -> list[str]:
    """Return the type names that directly precede `variable`, as in its declaration."""
    return [tokens[index - 1] for index in tokens.positions.get(variable, ()) if tokens.is_name(index - 1)]


def _find_argument_tokens(tokens: TokenList, index: int) -> range:
    while tokens.is_name(index) or tokens[index] == "::":
        index += 1
    return range(index + 1, tokens.skip_brackets(index) - 1) if tokens[index] == "(" else range(0)


def _is_in_parameter_list(tokens: TokenList, index: int) -> bool:
    """Return True if `index` is directly inside the parentheses of a function definition that has a result type."""
    opener = tokens.find_enclosing_bracket(index, "(")
    if opener <= 0 or not tokens.is_name(opener - 1) or not _is_definition(tokens, opener):
        return False
    type_end = _find_name_start(tokens, opener - 1) - 1
    return tokens.is_name(type_end) or tokens[type_end] in TYPE_KEYWORDS | {"*", "&", ">"}


def _find_name_start(tokens: TokenList, index: int) -> int:
    """Return the index of the first identifier of the qualified name that contains `index`."""
    while tokens[index - 1] == "::" and tokens.is_name(index - 2):
        index -= 2
    return index


def _infer_parameter_kind(tokens: TokenList, argument: range) -> str:
    return "auto" if any(_CONSTANT.fullmatch(tokens[i]) for i in (argument.start, argument.stop - 1)) else "class"


def find_member_uses(tokens: TokenList) -> dict[str, bool]:
    """Map each name that follows `.` or `->` to whether it is always called."""
    called: dict[str, bool] = {}
    for position in (*tokens.positions.get(".", ()), *tokens.positions.get("->", ())):
        index = position + 1 + (tokens[position + 1] == "template")
        if tokens.is_name(index):
            is_call = tokens[index + 1] == "(" or tokens.parse_template_arguments(index + 1) is not None
            called[tokens[index]] = called.get(tokens[index], True) and is_call
    return called
