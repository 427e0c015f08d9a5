"""Parses and edits C and C++ with tree-sitter, which is independent of ortlint's front end.

Text is decoded as Latin-1, one character per byte, so string offsets equal tree offsets and files in any encoding are
written back unchanged.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import tree_sitter_cpp
from tree_sitter import Language, Node, Parser

BYTE_ENCODING = "latin-1"
CLASS_TYPES = ("class_specifier", "struct_specifier")
NAME_TYPES = ("identifier", "field_identifier", "type_identifier")
_PARSER = Parser(Language(tree_sitter_cpp.language()))


class Splice(NamedTuple):
    start: int
    end: int
    text: str


class Variable(NamedTuple):
    """One declarator of a declaration, a member or a parameter."""

    name: Node
    declarator: Node
    declaration: Node

    @property
    def type(self) -> str:
        return get_text(self.declaration.child_by_field_name("type"))

    @property
    def value(self) -> Node | None:
        """The initializer. `T x(a, b);` parses as a prototype, so its arguments are a parameter list."""
        for field in ("value", "parameters"):
            if found := self.declarator.child_by_field_name(field):
                return found
        return self.declaration.child_by_field_name("default_value")

    @property
    def type_suffix(self) -> str:
        """What the declarator adds to the type: `*`, `&`, `[4]` or nothing."""
        declarator = self.declarator
        if declarator.type in ("init_declarator", "function_declarator"):
            declarator = declarator.children[0]
        return "".join(rewrite_node(declarator, [replace_node(self.name, "")]).split())


def parse_source(source: str) -> Node:
    return _PARSER.parse(source.encode(BYTE_ENCODING)).root_node


def get_text(node: Node | None) -> str:
    return node.text.decode(BYTE_ENCODING) if node and node.text else ""


def find_nodes(node: Node, *types: str) -> Iterator[Node]:
    """Yield `node` and its descendants whose type is in `types`, in source order."""
    pending = [node]
    while pending:
        node = pending.pop()
        if node.type in types:
            yield node
        pending.extend(reversed(node.named_children))


def find_ancestor(node: Node, *types: str) -> Node | None:
    parent = node.parent
    while parent and parent.type not in types:
        parent = parent.parent
    return parent


def contains_node(outer: Node, inner: Node) -> bool:
    return outer.start_byte <= inner.start_byte and inner.end_byte <= outer.end_byte


def get_declared_name(node: Node) -> Node:
    """Return the innermost name of `node`, a declarator or a function definition."""
    while node.type.endswith(("declarator", "definition")) and node.named_children:
        node = node.child_by_field_name("declarator") or node.named_children[-1]
    return node


def iter_variables(node: Node) -> Iterator[Variable]:
    """Yield each declarator in `node` that has no body."""
    kinds = ("declaration", "field_declaration", "parameter_declaration", "optional_parameter_declaration")
    for declaration in find_nodes(node, *kinds, "for_range_loop"):
        for declarator in declaration.children_by_field_name("declarator"):
            if (name := get_declared_name(declarator)).type in NAME_TYPES:
                yield Variable(name, declarator, declaration)


def replace_node(node: Node, new_text: str) -> Splice:
    return Splice(node.start_byte, node.end_byte, new_text)


def insert_before(node: Node, new_text: str) -> Splice:
    return Splice(node.start_byte, node.start_byte, new_text)


def insert_after(node: Node, new_text: str) -> Splice:
    return Splice(node.end_byte, node.end_byte, new_text)


def apply_splices(source: str, splices: Iterable[Splice], offset: int = 0) -> str:
    """Apply non-overlapping `splices` to `source`, which starts at `offset`."""
    parts, position = [], 0
    for start, end, new_text in sorted(splices, key=lambda splice: splice[:2]):
        parts += [source[position : start - offset], new_text]
        position = end - offset
    return "".join(parts) + source[position:]


def rewrite_node(node: Node, splices: Iterable[Splice]) -> str:
    return apply_splices(get_text(node), splices, node.start_byte)
