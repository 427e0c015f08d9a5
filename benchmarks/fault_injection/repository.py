"""The functions and classes of a repository, with purely syntactic name lookup."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from tree_sitter import Node

from benchmarks.syntax import (
    BYTE_ENCODING,
    CLASS_TYPES,
    NAME_TYPES,
    Variable,
    contains_node,
    find_ancestor,
    find_nodes,
    get_declared_name,
    get_text,
    iter_variables,
    parse_source,
)
from ortlint.source.lexer import COMMENT

SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".h", ".hpp")
RELEVANT = re.compile(r"\bOrt|onnxruntime|CreateTensor|[.>]Run\(")
VENDORED = re.compile(r"onnxruntime_\w*(api|inline|ops?)\w*\.h")
# tree-sitter does not expand macros, so it cannot parse a class that contains one of these.
CLASS_MACRO = re.compile(r"(?<=\bclass )[A-Z_0-9]+(?= +\w+\s*[:{])|\bQ_OBJECT\b")
SCOPE_TYPES = ("compound_statement", "for_statement", "for_range_loop", "lambda_expression", "function_definition")


@dataclass(eq=False)
class Class:
    file: str
    node: Node
    methods: list[Function] = field(default_factory=list)
    bases: list[Class] = field(default_factory=list)

    @property
    def name(self) -> str:
        return get_text(self.node.child_by_field_name("name"))

    @cached_property
    def members(self) -> dict[str, Variable]:
        return {
            get_text(member.name): member
            for member in iter_variables(self.node)
            if member.declaration.type == "field_declaration"
            and find_ancestor(member.name, *CLASS_TYPES) == self.node
            and not any(find_nodes(member.declarator, "function_declarator"))
            and not get_text(member.declaration).startswith("static")
        }

    @property
    def hierarchy(self) -> list[Class]:
        return [self, *(ancestor for base in self.bases for ancestor in base.hierarchy)]


@dataclass(eq=False)
class Function:
    file: str
    node: Node
    body: Node
    owner: Class | None = None

    @cached_property
    def name(self) -> str:
        return get_text(get_declared_name(self.node)).rpartition("::")[2]

    @cached_property
    def parameters(self) -> list[Variable]:
        return list(iter_variables(self.node.child_by_field_name("declarator") or self.node))

    @cached_property
    def locals(self) -> list[Variable]:
        """The local variables, excluding operands that misparse as parameters, such as `b` in `T x(a * b);`."""
        return [
            variable
            for variable in iter_variables(self.body)
            if variable.declaration.type != "parameter_declaration" or find_ancestor(variable.name, "lambda_expression")
        ]

    @cached_property
    def calls(self) -> list[Node]:
        return list(find_nodes(self.body, "call_expression"))

    def find_local(self, name: str, use_site: Node) -> Variable | None:
        for variable in reversed(self.locals):
            if get_text(variable.name) == name and variable.name.start_byte <= use_site.start_byte:
                scope = find_ancestor(variable.name, *SCOPE_TYPES)
                if scope and contains_node(scope, use_site):
                    return variable
        return None

    def find_parameter(self, name: str) -> Variable | None:
        return next((variable for variable in self.parameters if get_text(variable.name) == name), None)

    def find_member(self, name: str, use_site: Node) -> Variable | None:
        if not self.owner or self.find_local(name, use_site) or self.find_parameter(name):
            return None
        return next((each.members[name] for each in self.owner.hierarchy if name in each.members), None)

    def lookup_variable(self, name: str, use_site: Node) -> Variable | None:
        return self.find_local(name, use_site) or self.find_parameter(name) or self.find_member(name, use_site)


class Repository:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.sources: dict[str, str] = {}
        self.classes: list[Class] = []
        self.functions: list[Function] = []
        for path in sorted(root.rglob("*")):
            if path.suffix in SUFFIXES and path.is_file() and not VENDORED.search(path.name):
                self._read_file(path)
        self.functions_by_name: defaultdict[str, list[Function]] = defaultdict(list)
        for each in self.classes:
            clauses = [child for child in each.node.children if child.type == "base_class_clause"]
            for name in (get_text(name) for clause in clauses for name in clause.named_children):
                base = self._find_nearest_class(name.rpartition("::")[2], each.file)
                if base and each not in base.hierarchy and "::" not in base.name:
                    each.bases.append(base)
        by_node = {each.node: each for each in self.classes}
        for function in self.functions:
            self.functions_by_name[function.name].append(function)
            if enclosing_class := find_ancestor(function.node, *CLASS_TYPES):
                function.owner = by_node.get(enclosing_class)
            elif qualifiers := get_text(get_declared_name(function.node)).split("::")[:-1]:
                function.owner = self._find_nearest_class(qualifiers[-1], function.file)
            if function.owner:
                function.owner.methods.append(function)

    def list_hierarchy_methods(self, cls: Class) -> list[Function]:
        """Return the methods of `cls`, its base classes and its derived classes."""
        related_classes = [*cls.hierarchy, *(each for each in self.classes if cls in each.hierarchy[1:])]
        return [method for each in related_classes for method in each.methods]

    def _read_file(self, path: Path) -> None:
        file = path.relative_to(self.root).as_posix()
        source = self.sources[file] = path.read_bytes().decode(BYTE_ENCODING)
        if not RELEVANT.search(source):
            return
        root = parse_source(CLASS_MACRO.sub(lambda match: " " * len(match[0]), source))
        for node in find_nodes(root, "function_definition", *CLASS_TYPES):
            if (body := node.child_by_field_name("body")) and not is_disabled(node):
                if node.type in CLASS_TYPES:
                    self.classes.append(Class(file, node))
                else:
                    self.functions.append(Function(file, node, body))

    def _find_nearest_class(self, name: str, file: str) -> Class | None:
        candidates = [each for each in self.classes if each.name.rpartition("::")[2] == name]
        return max(candidates, key=lambda each: _measure_common_prefix(each.file, file), default=None)


def _measure_common_prefix(first: str, second: str) -> int:
    """Return the common prefix length of `first` and `second`. It is greatest for a source file and its header."""
    return next((index for index, (a, b) in enumerate(zip(first, second, strict=False)) if a != b), len(first))


def is_disabled(node: Node) -> bool:
    while condition := find_ancestor(node, "preproc_if"):
        if get_text(condition.child_by_field_name("condition")) == "0":
            return True
        node = condition
    return False


def find_references(node: Node, name: str) -> list[Node]:
    """Return the references in `node` to the variable `name`, unqualified or after `this->`."""
    return [
        identifier
        for identifier in find_nodes(node, *NAME_TYPES)
        if get_text(identifier) == name
        and (identifier.type != "field_identifier" or get_text(identifier.parent) == f"this->{name}")
    ]


def normalize_text(node: Node | None) -> str:
    """Return the text of `node` without comments, `this->` and whitespace."""
    return re.sub(rf"{COMMENT}|this->|\s+", "", get_text(node))


def get_callee_name(call: Node) -> str:
    """Return the unqualified callee name of `call`, without template arguments."""
    match = re.search(r"(\w+)(<.*>)?$", normalize_text(call.child_by_field_name("function")))
    return match[1] if match else ""


def get_arguments(node: Node | None) -> list[Node]:
    """Return the arguments of `node` if it is a call, or its items if it is a list."""
    argument_list = node and (node.child_by_field_name("arguments") or node)
    return [item for item in argument_list.named_children if item.type != "comment"] if argument_list else []


def find_enclosing_statement(node: Node) -> Node | None:
    statement = find_ancestor(node, "expression_statement", "declaration", "return_statement")
    is_editable = statement and not statement.has_error and not find_ancestor(statement, "lambda_expression")
    return statement if statement and is_editable and not is_disabled(statement) else None


def iter_following_statements(statement: Node) -> Iterator[Node]:
    """Yield the statements after `statement` in its function, up to and including the first jump."""
    node: Node | None = statement
    while node and node.parent and node.type != "function_definition":
        if node.parent.type.startswith(("compound_statement", "preproc", "case_statement")):
            for sibling in node.parent.named_children:
                if sibling.start_byte >= node.end_byte and not sibling.type.startswith(("comment", "preproc_el")):
                    yield sibling
                    if re.match(r"(return|throw|goto|continue|break)_", sibling.type):
                        return
        node = node.parent
