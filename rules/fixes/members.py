"""Moves a member's declaration with its comments, preserving its access level."""

import re
from dataclasses import dataclass

from ortlint.plugin import COMMENT, Edit, Party

from .edits import remove_text
from .syntax import has_top_level_comma
from .tokens import ACCESS, NO_PARENT, TokenTree

_TRAILING_COMMENTS = re.compile(rf"(?:[ \t]*(?:{COMMENT}))*")
_AFTER_DECLARED_NAME = {";", "=", "{", "(", "[", ",", ":"}


@dataclass(frozen=True)
class MemberDeclaration:
    """A data member that is the only declarator in its declaration. `declaration` includes the semicolon."""

    tokens: TokenTree
    name: str
    declaration: range
    index: int
    """The token of the name."""

    @property
    def type_text(self) -> str:
        return self.tokens.get_text(range(self.declaration[0], self.index)) if self.index > self.declaration[0] else ""

    @property
    def body(self) -> int:
        """The opening brace of the class."""
        return self.tokens.parent[self.declaration[0]]

    @property
    def extent(self) -> tuple[int, int]:
        """Offsets of the declaration with the comments directly above it and those after it on its line."""
        tokens, start = self.tokens, self.tokens.get_start(self.declaration[0])
        for comment_start, comment_end in reversed([span for span in tokens.comments if span[1] <= start]):
            gap, indent = (
                tokens.text[comment_end:start],
                tokens.text[tokens.get_line_start(comment_start) : comment_start],
            )
            if gap.strip() or len(f"{gap}.".splitlines()) > 2 or indent.strip():
                break
            start = comment_start
        trailing = _TRAILING_COMMENTS.match(tokens.text, tokens.get_end(self.declaration[-1]))
        assert trailing
        return start, trailing.end()

    @property
    def label(self) -> int | None:
        """The token index of the access specifier that applies to the member."""
        earlier = self.tokens.iter_siblings(self.body + 1, self.declaration[0])
        return max(
            (position for position in earlier if self.tokens[position] in ACCESS and self.tokens[position + 1] == ":"),
            default=None,
        )

    @property
    def access(self) -> str:
        if self.label is not None:
            return self.tokens[self.label]
        head = self.tokens.spellings[self.tokens.find_statement_start(self.body) : self.body]
        return (
            "private"
            if [spelling for spelling in head if spelling in ("class", "struct")][-1:] == ["class"]
            else "public"
        )


def find_member(tokens: TokenTree, party: Party) -> MemberDeclaration | None:
    """Return the declaration of `party`.

    Return None for a base class, a member declared by a macro, or one of several declarators.
    """
    covered = tokens.get_range(party.loc) if party.loc else range(0)
    name = next((index for index in covered if tokens[index] == party.name), None)
    if name is None or (body := tokens.parent[name]) == NO_PARENT or tokens[name + 1] not in (";", "=", "{", "["):
        return None
    start = tokens.find_statement_start(name)
    end = next(
        (position for position in tokens.iter_siblings(name, tokens.matching_bracket[body]) if tokens[position] == ";"),
        None,
    )
    if end is None or {"class", "struct"} & tokens.get_identifiers(range(start, name)):
        return None
    spellings = [tokens[index] for index in tokens.iter_siblings(start, end)]
    after_bare_macro = spellings[0].isupper() and tokens.get_line_start(tokens.get_start(name)) > tokens.get_start(
        start
    )
    if after_bare_macro or has_top_level_comma(spellings) or any(spelling.startswith("#") for spelling in spellings):
        return None
    return MemberDeclaration(tokens, party.name, range(start, end + 1), name)


def find_declared_names(tokens: TokenTree, start: int, stop: int) -> list[str]:
    """Return the names declared between tokens `start` and `stop` of a class body, in order.

    The list may include extra names.
    """
    names, initialising = [], False
    for index in tokens.iter_siblings(start, stop):
        if not initialising and tokens[index].isidentifier() and tokens[index + 1] in _AFTER_DECLARED_NAME:
            names.append(tokens[index])
        if tokens[index] == "=" or (tokens[index] == ":" and tokens[index - 1] not in ACCESS):
            initialising = True
        elif tokens[index] == ";" or tokens.is_block(index):
            initialising = False
    return names


def is_in_same_conditional(first: MemberDeclaration, second: MemberDeclaration) -> bool:
    """Return True if `first` and `second` are in the same preprocessor conditional branch."""
    depth = 0
    for spelling in first.tokens.spellings[first.declaration.stop : second.declaration.start]:
        if directive := re.match(r"#\s*(if|el|endif)", spelling):
            if depth == 0 and directive[1] != "if":
                return False
            depth += {"if": 1, "el": 0, "endif": -1}[directive[1]]
    return depth == 0


def move_member(member: MemberDeclaration, anchor: MemberDeclaration) -> tuple[Edit, Edit] | None:
    """Return the edits that move `member` to the other side of `anchor`."""
    tokens = member.tokens
    start, end = member.extent
    separator = tokens.get_separator(anchor.declaration[0])
    if separator == " " and "//" in tokens.text[start:end] + tokens.text[slice(*anchor.extent)]:
        return None
    removal = remove_text(tokens, start, end)
    text = tokens.text[start:end]
    upward = anchor.declaration.start < member.declaration.start
    anchor_start, anchor_end = anchor.extent
    if member.access == anchor.access:
        if upward:
            return tokens.make_edit(anchor_start, anchor_start, text + separator), removal
        return removal, tokens.make_edit(anchor_end, anchor_end, separator + text)
    label = member.label if member.label is not None else anchor.label
    assert label is not None
    outdent = tokens.get_separator(label)
    section = f"{member.access}:{separator}{text}"
    if upward and anchor.label == anchor.declaration.start - 2:
        offset = tokens.get_start(anchor.label)
        return tokens.make_edit(offset, offset, section + outdent), removal
    restore = "" if not upward and tokens[anchor.declaration.stop] in ("}", *ACCESS) else f"{outdent}{anchor.access}:"
    offset = len(tokens.text[:anchor_start].rstrip()) if upward else anchor_end
    return tokens.make_edit(offset, offset, outdent + section + restore), removal


def build_position_assertion(member: MemberDeclaration) -> Edit:
    """Insert a field before `member` that no initializer converts to.

    Every positional initializer that reaches `member`, and every structured binding, then fails to compile.
    """
    tokens = member.tokens
    offset = tokens.get_end(member.declaration.start - 1)
    name = f"ortlint_{member.name}"
    constructors = f"explicit {name}_t() = default;"
    if not any(map(tokens.is_block, tokens.iter_ancestors(member.body))):  # a local class cannot have member templates
        # The placeholder for an undeclared name converts to any type that does not have this constructor.
        constructors += f" template <class ortlint_source> {name}_t(const ortlint_source&) = delete;"
    comparison = f"constexpr bool operator==(const {name}_t&) const {{ return true; }}"
    return tokens.make_edit(offset, offset, f"\nstruct {name}_t {{ {constructors} {comparison} }} {name}{{}};")
