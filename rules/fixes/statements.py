"""Decides whether a declaration can be inserted before a statement."""

import re

from .tokens import TokenTree

_DIRECTIVE_NAME = re.compile(r"#\s*(if|el|endif|pragma|include|)")
_STANDALONE_PRAGMA = re.compile(r"#\s*pragma\s+(?:(?:end)?region|warning|message|mark|(?:GCC|clang)\s+diagnostic)\b")


def can_insert_declaration(tokens: TokenTree, start: int) -> bool:
    """Whether the statement at `start` is a direct child of its block in every configuration, and no jump skips it."""
    return (
        is_statement_boundary(tokens, start)
        and not _has_macro_prefix(tokens, start)
        and not is_skipped_by_jump(tokens, start)
    )


def is_statement_boundary(tokens: TokenTree, index: int) -> bool:
    """Follow every `#if` branch backwards from `index`: each must end with a complete statement."""
    pending, visited = {index - 1}, set()
    while pending:
        visited.add(previous := pending.pop())
        match _get_directive_name(tokens[previous]):
            case None:
                if tokens[previous] not in ("{", "}") and not tokens.is_semicolon(previous):
                    return False
            case "include":
                return False
            case "pragma" if not _STANDALONE_PRAGMA.match(tokens[previous]):
                return False
            case "el":
                pending.update(directive - 1 for directive in _find_earlier_branches(tokens, previous)[-1:])
            case "endif":
                pending.update(directive - 1 for directive in (previous, *_find_earlier_branches(tokens, previous)))
            case _:
                pending.add(previous - 1)
        pending -= visited
    return True


def _get_directive_name(spelling: str) -> str | None:
    match = _DIRECTIVE_NAME.match(spelling)
    return match[1] if match else None


def _find_earlier_branches(tokens: TokenTree, directive: int) -> list[int]:
    """Return the earlier directives of the conditional that `directive` belongs to, ending with its `#if`."""
    found, depth = [], 0
    for index in range(directive - 1, -1, -1):
        name = _get_directive_name(tokens[index])
        if depth == 0 and name in ("if", "el"):
            found.append(index)
        depth += (name == "endif") - (name == "if")
        if depth < 0:
            break
    return found


def _has_macro_prefix(tokens: TokenTree, start: int) -> bool:
    """A macro before the statement may expand to a loop header, an `if` or a pragma."""
    if tokens[start + 1] == "(" and tokens[start] != "decltype":
        following = tokens[tokens.matching_bracket[start + 1] + 1]
        return following.isidentifier() or following in ("*", "(", "::")
    ends_line = tokens.get_line_start(tokens.get_start(start + 1)) > tokens.get_start(start)
    assigns = tokens[start + 2] == "=" and tokens[start + 1].isidentifier()
    return tokens[start].isupper() and (ends_line or assigns)


def is_skipped_by_jump(tokens: TokenTree, start: int) -> bool:
    """Whether a `case` or a `goto` jumps into the scope of a variable declared at `start`."""
    block = tokens.parent[start]
    scope = range(start, tokens.matching_bracket[block])
    targets = {tokens[index + 1] for index, spelling in enumerate(tokens.spellings[:start]) if spelling == "goto"}
    for index in scope:
        if tokens[index] == "case" or (tokens[index], tokens[index + 1]) == ("default", ":"):
            if not any(
                brace > start and tokens.get_block_keyword(brace) == "switch" for brace in tokens.iter_ancestors(index)
            ):
                return True
        elif tokens[index] in targets and tokens[index + 1] == ":":
            return True
    return False
