"""Recognizes calls, simple statements and local variables in tokens."""

import re
from dataclasses import dataclass
from itertools import count, islice, pairwise

from ortlint.plugin import Sources, Step

from .statements import is_statement_boundary
from .tokens import NO_PARENT, TokenTree, tokenize_file

JUMP_KEYWORDS = frozenset({"return", "co_return", "throw", "break", "continue", "goto"})
_NON_TYPE_KEYWORDS = JUMP_KEYWORDS | {"else", "do", "delete", "case", "new", "using", "typedef"}
_NON_AUTOMATIC_SPECIFIERS = {"static", "extern", "thread_local", "constexpr"}
_API_RECEIVER = re.compile(r"(?:::)?(?:\w+(?:\(\))?(?:::|\.|->))*\w+(?:\(\))?(?:\.|->)")


@dataclass(frozen=True)
class Call:
    """`extent` covers the whole call, from its receiver to its closing parenthesis."""

    tokens: TokenTree
    extent: range

    @property
    def opener(self) -> int:
        return self.tokens.matching_bracket[self.extent[-1]]

    @property
    def name(self) -> str:
        """The callee's name, or `>` if it has template arguments."""
        return self.tokens[self.opener - 1]

    @property
    def receiver(self) -> str:
        """The text before the name, such as `api->`; empty if there is none or it may not be evaluated twice."""
        text = "".join(self.tokens.spellings[self.extent[0] : self.opener - 1])
        return text if _API_RECEIVER.fullmatch(text) else ""

    @property
    def arguments(self) -> list[range]:
        siblings = self.tokens.iter_siblings(self.opener + 1, self.extent[-1])
        bounds = [self.opener, *(index for index in siblings if self.tokens[index] == ","), self.extent[-1]]
        return [range(start + 1, stop) for start, stop in pairwise(bounds) if start + 1 < stop]


def parse_call(tokens: TokenTree, extent: range) -> Call | None:
    is_call = extent and tokens[extent[-1]] == ")" and tokens.matching_bracket[extent[-1]] > extent[0]
    return Call(tokens, extent) if is_call else None


def locate_step(step: Step | None, sources: Sources) -> tuple[TokenTree, range] | None:
    """Return the tokens that `step` covers, or None if they are in a macro's body or a file that cannot be edited."""
    tokens = tokenize_file(step.loc.file, sources) if step else None
    extent = tokens.get_range(step.loc) if step and tokens else None
    return (tokens, extent) if tokens and extent else None


def locate_call(step: Step | None, sources: Sources) -> Call | None:
    found = locate_step(step, sources)
    return parse_call(*found) if found else None


def find_enclosing_call(tokens: TokenTree, index: int) -> Call | None:
    """Return the call that has token `index` directly inside its parentheses."""
    opener = tokens.parent[index]
    if tokens[opener] != "(" or not tokens[opener - 1].isidentifier():
        return None
    start = opener - 1
    while tokens[start - 1] in ("::", ".", "->") and (tokens[start - 2].isidentifier() or tokens[start - 2] == ")"):
        start -= 2
        if tokens[start] == ")":
            start = tokens.matching_bracket[start] - 1
    return Call(tokens, range(start, tokens.matching_bracket[opener] + 1))


def find_block(tokens: TokenTree, index: int) -> int:
    """Return the opening brace of the innermost compound statement around token `index`, or NO_PARENT."""
    return next(filter(tokens.is_block, tokens.iter_ancestors(index)), NO_PARENT)


def find_function_body(tokens: TokenTree, index: int) -> int:
    return min(filter(tokens.is_block, tokens.iter_ancestors(index)), default=NO_PARENT)


def find_child(tokens: TokenTree, block: int, index: int) -> int:
    """Return the token directly inside `block` that is `index` or contains it."""
    return next(node for node in (index, *tokens.iter_ancestors(index)) if tokens.parent[node] == block)


def find_simple_statement(tokens: TokenTree, index: int) -> range | None:
    """Return the declaration, expression or jump statement around token `index`, with its semicolon.

    A governing `if`, `else`, loop header or label is not included.
    """
    block = find_block(tokens, index)
    if block == NO_PARENT:
        return None
    start = tokens.find_statement_start(find_child(tokens, block, index))
    while True:
        if tokens[start] in ("if", "for", "while", "switch") and tokens[start + 1] == "(":
            start = tokens.matching_bracket[start + 1] + 1
        elif tokens[start] in ("else", "do"):
            start += 1
        elif tokens[start + 1] == ":":
            start += 2
        elif tokens[start] == "case" and ":" in tokens.spellings[start:index]:
            start = tokens.spellings.index(":", start) + 1
        else:
            break
    for end in tokens.iter_siblings(start, tokens.matching_bracket[block]):
        if tokens.is_block(end):
            break
        if tokens[end] == "(" and tokens.is_semicolon(tokens.matching_bracket[end]):
            break  # the semicolon is in a macro
        if tokens[end] == ";":
            statement = range(start, end + 1)
            return statement if index in statement and not has_directive(tokens, statement) else None
    return None


def find_block_statement(tokens: TokenTree, index: int) -> range | None:
    """As `find_simple_statement`, but only if a statement inserted next to it would run under the same condition."""
    statement = find_simple_statement(tokens, index)
    return statement if statement and is_statement_boundary(tokens, statement[0]) else None


def has_directive(tokens: TokenTree, extent: range) -> bool:
    return any(tokens[index].startswith("#") for index in extent)


def is_label(tokens: TokenTree, index: int) -> bool:
    starts_statement = tokens[index - 1] in (";", "{", "}", ":") or tokens[index - 1].startswith("#")
    return tokens[index] == "case" or (starts_statement and tokens[index].isidentifier() and tokens[index + 1] == ":")


def is_in_macro_definition(tokens: TokenTree, name: str) -> bool:
    definitions = (spelling for spelling in tokens.spellings if re.match(r"#\s*define", spelling))
    return any(name in re.findall(r"\w+", definition) for definition in definitions)


@dataclass(frozen=True)
class LocalVariable:
    """A variable with automatic storage that is the only declarator of `statement`. `index` is its name."""

    tokens: TokenTree
    index: int
    statement: range

    @property
    def name(self) -> str:
        return self.tokens[self.index]

    @property
    def block(self) -> int:
        return self.tokens.parent[self.index]

    @property
    def scope(self) -> range:
        """The tokens from the end of the declaration to the end of its block."""
        return range(self.statement.stop, self.tokens.matching_bracket[self.block])

    @property
    def type_text(self) -> str:
        return self.tokens.get_text(range(self.statement[0], self.index))

    @property
    def initializer(self) -> range:
        """The tokens between the name and the semicolon, including any `=` or brackets."""
        return range(self.index + 1, self.statement[-1])

    @property
    def mentions(self) -> list[int]:
        return [index for index in self.scope if self.tokens.is_variable(index, self.name)]

    def is_captured(self, index: int) -> bool:
        """Whether token `index` is in a lambda that starts after the declaration."""
        ancestors = self.tokens.iter_ancestors(index)
        return any(self.tokens.is_lambda_body(brace) for brace in ancestors if brace > self.index)


def parse_local_variable(tokens: TokenTree, index: int) -> LocalVariable | None:
    """Return the variable that token `index` declares, if it does and no macro definition names it."""
    if not tokens[index].isidentifier() or tokens[index + 1] not in (";", "=", "(", "{") or tokens[index - 1] == "::":
        return None
    statement = find_block_statement(tokens, index) if tokens.is_block(tokens.parent[index]) else None
    if statement is None or not tokens[statement[0]].isidentifier() or statement[0] == index:
        return None
    specifiers = tokens.spellings[statement[0] : index]
    if (_NON_TYPE_KEYWORDS | _NON_AUTOMATIC_SPECIFIERS) & set(specifiers):
        return None
    if not all(re.fullmatch(r"\w+|::|[<>*&,]", spelling) for spelling in specifiers):
        return None
    spellings = [tokens[sibling] for sibling in tokens.iter_siblings(statement[0], statement.stop)]
    if specifiers.count("<") != specifiers.count(">") or has_top_level_comma(spellings):
        return None
    return None if is_in_macro_definition(tokens, tokens[index]) else LocalVariable(tokens, index, statement)


def find_local_variable(tokens: TokenTree, use: int) -> LocalVariable | None:
    """Return the local variable that token `use` declares or refers to."""
    blocks = set(tokens.iter_ancestors(use))
    if not tokens.is_variable(use, tokens[use]) or (body := find_function_body(tokens, use)) == NO_PARENT:
        return None
    candidates = (index for index in range(use, body, -1) if tokens[index] == tokens[use])
    variables = (parse_local_variable(tokens, index) for index in candidates if tokens.parent[index] in blocks)
    return next(filter(None, variables), None)


def has_top_level_comma(spellings: list[str]) -> bool:
    return any(
        spelling == "," and spellings[:position].count("<") <= spellings[:position].count(">")
        for position, spelling in enumerate(spellings)
    )


def make_unique_name(stem: str, *files: TokenTree, skip_count: int = 0) -> str:
    """Return `stem`, or `stem` with a number, that no token of `files` has. Skip the first `skip_count` such names."""
    candidates = (f"{stem}{number if number > 1 else ''}" for number in count(1))
    unused = (name for name in candidates if all(name not in tokens.spellings for tokens in files))
    return next(islice(unused, skip_count, None))


def derive_name(name: str, suffix: str, *files: TokenTree) -> str:
    """Return an unused name made of `name` and `suffix`, in the style of `name`."""
    stem = name.rstrip("_")
    joined = stem + suffix.title() if re.search(r"[a-z][A-Z]", stem) else f"{stem}_{suffix}"
    return make_unique_name(joined + name[len(stem) :], *files)
