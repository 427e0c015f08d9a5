"""Finds the jumps that leave a variable's scope, and which of them follow a release."""

from collections.abc import Iterator

from .syntax import JUMP_KEYWORDS, find_block, find_simple_statement, is_label
from .tokens import TokenTree


def iter_exits(tokens: TokenTree, block: int, region: range) -> Iterator[int]:
    """Yield the jump keywords in `region` that leave `block`, and its closing brace if control can reach it."""
    closer = tokens.matching_bracket[block]
    labels = {tokens[index] for index in range(block, closer) if is_label(tokens, index)}
    for index in region:
        if tokens[index] not in JUMP_KEYWORDS:
            continue
        inner_blocks = [brace for brace in tokens.iter_ancestors(index) if brace > block]
        if any(map(tokens.is_lambda_body, inner_blocks)):
            continue
        if tokens[index] in ("break", "continue"):
            targets = {"for", "while", "do"} | ({"switch"} if tokens[index] == "break" else set())
            if any(targets & _get_header(tokens, node) for node in (index, *inner_blocks)):
                continue
        if tokens[index] != "goto" or tokens[index + 1] not in labels:
            yield index
    if not ends_with_jump(tokens, block):
        yield closer


def _get_header(tokens: TokenTree, node: int) -> set[str]:
    return {tokens[index] for index in tokens.iter_siblings(tokens.find_statement_start(node), node)}


def ends_with_jump(tokens: TokenTree, block: int, keywords: frozenset[str] = JUMP_KEYWORDS) -> bool:
    last = tokens.matching_bracket[block] - 1
    statement = find_simple_statement(tokens, last) if tokens[last] == ";" else None
    return statement is not None and tokens[statement[0]] in keywords and tokens[statement[0] - 1] in (";", "{", "}")


def is_released_at(tokens: TokenTree, index: int, releases: list[range]) -> bool | None:
    """Return whether one of the statements `releases` has run when control reaches token `index`; None if unsure."""
    blocks = {tokens.matching_bracket[index]} if tokens[index] == "}" else set(tokens.iter_ancestors(index))
    earlier = [release for release in releases if release[0] < index]
    for release in reversed(earlier):
        block = find_block(tokens, release[0])
        if block in blocks:
            return None if any(is_label(tokens, between) for between in range(release.stop, index)) else True
        rest = tokens.get_identifiers(range(release.stop, tokens.matching_bracket[block]))
        returns = ends_with_jump(tokens, block, frozenset({"return", "throw"}))
        if not returns or rest & {"goto", "break", "continue"}:
            return None
    return False
