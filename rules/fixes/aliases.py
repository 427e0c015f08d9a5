"""Decides from tokens whether a reference, pointer or closure can still read a local variable after a move."""

from .library import ARITHMETIC_TYPE, NON_RETAINING_CALLS, VALUE_METHOD
from .tokens import TokenTree


def is_read_through_alias(tokens: TokenTree, mention: int, declaration: int, move_start: int) -> bool:
    """Whether the variable's `mention` may create an alias that is used at or after token `move_start`."""
    if any(tokens.is_lambda_body(brace) for brace in tokens.iter_ancestors(mention) if brace > declaration):
        return True
    if _yields_value(tokens, mention):
        return False
    passes_address = tokens[mention - 1] == "&" or tokens[mention - 2] in ("ref", "cref", "addressof")
    node = mention
    while True:
        parent = tokens.parent[node]
        prefix = _get_expression_prefix(tokens, node)
        if (target := _find_target(tokens, prefix, node)) is not None:
            return _is_target_read(tokens, target, mention, move_start)
        if tokens.is_block(parent):
            return False
        if tokens[parent] == "(":
            if tokens[parent - 1] in NON_RETAINING_CALLS:
                return False
            if _may_call_retain(tokens, parent, tokens[mention], passes_address):
                return True
        node = parent


def _yields_value(tokens: TokenTree, index: int) -> bool:
    """Whether the postfix expression that starts at `index` calls a method that returns no alias."""
    index += 1
    while tokens[index] in ("[", "(", ".", "->"):
        if tokens[index] in ("[", "("):
            index = tokens.matching_bracket[index] + 1
        elif VALUE_METHOD.fullmatch(tokens[index + 1]) and tokens[index + 2] in ("(", "<"):
            return True
        else:
            index += 2
    return False


def _get_expression_prefix(tokens: TokenTree, node: int) -> list[int]:
    return list(tokens.iter_siblings(tokens.find_statement_start(node), node))


def _find_target(tokens: TokenTree, prefix: list[int], node: int) -> int | None:
    """Return the last token of what the expression at `node` initializes or is assigned to."""
    is_range_for = tokens[tokens.parent[node] - 1] == "for"
    for index in reversed(prefix):
        if tokens[index] == "=" or (is_range_for and tokens[index] == ":"):
            return index - 1
    before_name = tokens[node - 2]
    has_type = before_name in (">", "&", "&&", "*") or (
        before_name.isidentifier() and before_name not in ("else", "return")
    )
    is_declarator = tokens[node] in ("(", "{") and tokens[node - 1].isidentifier() and has_type
    return node - 1 if is_declarator and tokens[node - 1] != "constexpr" else None


def _is_target_read(tokens: TokenTree, target: int, mention: int, move_start: int) -> bool:
    """Only a new reference, pointer or iterator is tracked. Any other target may be read by unseen code."""
    specifiers = [tokens[index] for index in _get_expression_prefix(tokens, target)]
    if not specifiers or not tokens[target].isidentifier() or {"static", ".", "->", ",", "="} & set(specifiers):
        return True
    if ARITHMETIC_TYPE.fullmatch(specifiers[-1]):
        return False
    is_indirection = specifiers[-1] in ("&", "&&", "*") and specifiers[0] != "*"
    if not is_indirection and not (specifiers[-1] == "auto" and mention <= target + 3):
        return True  # an object of class type may read its argument in its destructor
    block = next(filter(tokens.is_block, tokens.iter_ancestors(target)))
    if tokens[tokens.parent[target]] == "[":
        return True  # a lambda capture with an initializer
    return any(
        index >= move_start or is_read_through_alias(tokens, index, target, move_start)
        for index in range(mention + 1, tokens.matching_bracket[block])
        if tokens.is_variable(index, tokens[target])
    )


def _may_call_retain(tokens: TokenTree, call: int, name: str, passes_address: bool) -> bool:
    """Whether the call whose arguments open at `call` may store an alias of `name` in another object."""
    if tokens[call - 2] in (".", "->"):
        return tokens[call - 3] != name
    arguments = tokens.get_identifiers(range(call, tokens.matching_bracket[call])) - {
        name,
        "std",
        "ref",
        "cref",
        "addressof",
    }
    return passes_address and bool(arguments)
