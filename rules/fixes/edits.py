"""Builds edits that follow the line ends and indentation of their file."""

import re

from ortlint.plugin import COMMENT, Edit

from .statements import is_statement_boundary
from .syntax import find_simple_statement
from .tokens import TokenTree

_LINE_REST = re.compile(rf"(?:[ \t]*+(?:{COMMENT}))*+[ \t]*+(?=[\r\n])")
_INDENT = re.compile(r"[ \t]*")


def replace_tokens(tokens: TokenTree, extent: range, text: str) -> Edit:
    return tokens.make_edit(tokens.get_start(extent[0]), tokens.get_end(extent[-1]), text)


def insert_text(tokens: TokenTree, offset: int, text: str) -> Edit:
    return tokens.make_edit(offset, offset, text)


def wrap_tokens(tokens: TokenTree, extent: range, prefix: str, suffix: str) -> tuple[Edit, Edit]:
    return (
        insert_text(tokens, tokens.get_start(extent[0]), prefix),
        insert_text(tokens, tokens.get_end(extent[-1]), suffix),
    )


def get_newline(tokens: TokenTree) -> str:
    match = re.search(r"\r\n?|\n", tokens.text)
    return match[0] if match else "\n"


def get_indent(tokens: TokenTree, index: int) -> str:
    """Return the indentation of the line that has token `index`."""
    match = _INDENT.match(tokens.text, tokens.get_line_start(tokens.get_start(index)))
    assert match
    return match[0]


def get_null_literal(tokens: TokenTree) -> str:
    return "nullptr" if "nullptr" in tokens.spellings else "NULL"


def insert_before(tokens: TokenTree, start: int, text: str) -> Edit:
    """Insert the statement `text` before the one at token `start`, and above that one's comments."""
    separator = tokens.get_separator(start)
    rest = _LINE_REST.match(tokens.text, tokens.get_end(start - 1))
    has_comment_above = rest and tokens.text[rest.end() : tokens.get_start(start)].strip()
    if rest and has_comment_above and separator != " ":
        return insert_text(tokens, rest.end(), separator + text)
    return insert_text(tokens, tokens.get_start(start), text + separator)


def insert_after(tokens: TokenTree, statement: range, text: str) -> Edit:
    """Insert the statement `text` after `statement` and its trailing comment, with the same indentation."""
    end = tokens.get_end(statement[-1])
    if rest := _LINE_REST.match(tokens.text, end):
        return insert_text(tokens, rest.end(), get_newline(tokens) + get_indent(tokens, statement[0]) + text)
    return insert_text(tokens, end, f" {text}")


def append_to_block(tokens: TokenTree, block: int, text: str) -> Edit:
    """Insert the statement `text` at the end of `block`, which must not be empty."""
    closer = tokens.matching_bracket[block]
    if tokens.get_separator(closer) == " ":
        return insert_text(tokens, tokens.get_start(closer), f"{text} ")
    first = next(index for index in range(block + 1, closer + 1) if not tokens[index].startswith("#"))
    line = tokens.get_line_start(tokens.get_start(closer))
    return insert_text(tokens, line, get_indent(tokens, first) + text + get_newline(tokens))


def insert_before_statement(
    tokens: TokenTree, start: int, text: str, *, above_comments: bool = False
) -> tuple[Edit, ...] | None:
    """Insert the statement `text` before the simple statement at token `start`, adding braces if it needs them."""
    statement = find_simple_statement(tokens, start)
    if statement is None or statement[0] != start:
        return None
    separator = tokens.get_separator(start)
    edit = insert_text(tokens, tokens.get_start(start), text + separator)
    if is_statement_boundary(tokens, start):
        return (insert_before(tokens, start, text) if above_comments else edit,)
    if tokens[start - 1] not in (")", "else", ":"):
        return None
    if separator == " ":
        opener, closer = wrap_tokens(tokens, statement, "{ ", " }")
        return opener, edit, closer
    header = tokens.find_statement_start(start)
    return (
        insert_text(tokens, tokens.get_end(start - 1), " {"),
        edit,
        insert_after(tokens, range(header, statement.stop), "}"),
    )


def remove_text(tokens: TokenTree, start: int, end: int) -> Edit:
    """Return an edit that deletes the text from `start` to `end`, and its whole lines if they contain nothing else."""
    line = tokens.get_line_start(start)
    rest = re.compile(r"[ \t]*(\r\n?|\n)?").match(tokens.text, end)
    assert rest
    if rest[1] is None:
        return tokens.make_edit(start, rest.end(), "")
    return (
        tokens.make_edit(start, end, "") if tokens.text[line:start].strip() else tokens.make_edit(line, rest.end(), "")
    )


def remove_statement(tokens: TokenTree, statement: range) -> Edit:
    return remove_text(tokens, tokens.get_start(statement[0]), tokens.get_end(statement[-1]))
