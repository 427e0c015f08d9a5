"""Edits that remove a `clone()`, a `std::move` or a release."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from benchmarks.fault_injection.edit import FaultEdit
from benchmarks.fault_injection.loans import TENSOR_DATA, VIEW, is_session_run
from benchmarks.fault_injection.repository import (
    Function,
    Repository,
    find_enclosing_statement,
    find_references,
    get_arguments,
    get_callee_name,
    iter_following_statements,
    normalize_text,
)
from benchmarks.syntax import Variable, find_ancestor, find_nodes, get_text, replace_node

MOVE_ONLY = re.compile(r"(std::)?(vector<|array<)?(Ort::Value|(Ort::)?AllocatedStringPtr)\b[^*]*")
RELEASE = re.compile(r"Release(Env|Session|SessionOptions|Value|MemoryInfo|Status|TypeInfo|\w+ProviderOptions)|Free")


def drop_moves(repository: Repository) -> Iterator[FaultEdit]:
    for function in repository.functions:
        for call in function.calls:
            if (
                get_callee_name(call) == "move"
                and len(items := get_arguments(call)) == 1
                and (statement := find_enclosing_statement(call))
            ):
                match = re.fullmatch(r"(\w+)(\[\w+\])?", normalize_text(items[0]))
                moved = match and function.lookup_variable(match[1], call)
                if moved and _is_move_only(moved) and _is_taken_by_value(call, function, repository):
                    change = (function.file, replace_node(call, get_text(items[0])))
                    yield FaultEdit("std::move dropped", "move-only-copy", [change], [(function.file, statement)])


def _is_move_only(variable: Variable) -> bool:
    if variable.type == "auto" and variable.value and variable.value.type == "call_expression":
        is_run = is_session_run(variable.value) and len(get_arguments(variable.value)) == 6
        return is_run or bool(re.fullmatch(r"CreateTensor|\w+NameAllocated", get_callee_name(variable.value)))
    return "*" not in variable.type_suffix and bool(MOVE_ONLY.fullmatch(variable.type))


def _is_taken_by_value(value: Node, function: Function, repository: Repository) -> bool:
    """Return whether the move `value` constructs or assigns an object, not a reference or a raw handle."""
    parent, statement = value.parent, find_enclosing_statement(value)
    if parent is None or statement is None:
        return False
    if parent.type == "argument_list" and parent.parent and not get_callee_name(parent.parent).endswith("_back"):
        items = get_arguments(parent)
        targets = [
            each
            for each in repository.functions_by_name[get_callee_name(parent.parent)]
            if len(each.parameters) == len(items)
        ]
        parameters = [each.parameters[items.index(value)] for each in targets]
        return bool(parameters) and all(not each.type_suffix and _is_move_only(each) for each in parameters)
    match = re.match(r"(\w+)(\[\w+\])?(=|\.(push|emplace)_back\()", normalize_text(statement))
    if match:
        target = function.lookup_variable(match[1], statement)
    else:
        target = next((each for each in function.locals if each.declaration == statement), None)
    return bool(target and not target.type_suffix and MOVE_ONLY.fullmatch(target.type))


def drop_releases(repository: Repository) -> Iterator[FaultEdit]:
    for function in repository.functions:
        for node in find_nodes(function.body, "call_expression", "delete_expression"):
            statement = find_enclosing_statement(node)
            if not statement or node.parent != statement or _precedes_process_exit(statement):
                continue
            replacement, related_nodes = "{}", []
            if node.type == "delete_expression":
                related_nodes = _find_session_allocations(normalize_text(node.named_children[-1]), function)
            elif RELEASE.fullmatch(get_callee_name(node)) and len(get_arguments(node)) == 1:
                related_nodes = _find_acquisitions(normalize_text(get_arguments(node)[0]), function, statement)
            elif get_callee_name(node) == "OrtRelease" and normalize_text(node).endswith(".release())"):
                replacement, related_nodes = f"{get_text(get_arguments(node)[0])};", [(function.file, statement)]
            if related_nodes:
                yield FaultEdit(
                    "release dropped",
                    "handle-leak",
                    [(function.file, replace_node(statement, replacement))],
                    related_nodes,
                )


def _precedes_process_exit(statement: Node) -> bool:
    expression_statements = (
        later for later in iter_following_statements(statement) if later.type == "expression_statement"
    )
    return any(
        re.match(r"(std::)?(\w*exit|abort)\(", normalize_text(later), re.IGNORECASE) for later in expression_statements
    )


def _find_session_allocations(name: str, destructor: Function) -> list[tuple[str, Node]]:
    if not destructor.owner or not destructor.name.startswith("~"):
        return []
    return [
        (method.file, node)
        for method in destructor.owner.methods
        for node in find_nodes(method.node, "expression_statement", "field_initializer")
        if re.match(rf"{re.escape(name)}[=(]new(Ort::)?Session\(", normalize_text(node))
    ]


def _find_acquisitions(name: str, function: Function, release: Node) -> list[tuple[str, Node]]:
    """Return the ONNX Runtime calls before `release` that assign to the local `name`."""
    if not function.find_local(name, release):
        return []
    filled = rf"(\.|->)(Create\w+|Run|SessionGet\w+)\(.*&{name}\)"
    assigned = rf"(?<![.>]){name}=(.*([aA]pi(\(\))?|ort)(\.|->)[A-Z]\w+|OrtSessionOptions\w+|.*Get(In|Out)putName)\("
    return [
        (function.file, node)
        for node in find_nodes(function.body, "expression_statement", "declaration")
        if node.end_byte <= release.start_byte and re.search(f"{filled}|{assigned}", normalize_text(node))
    ]


def drop_clones(repository: Repository) -> Iterator[FaultEdit]:
    for function in repository.functions:
        for call in function.calls:
            match = (
                re.fullmatch(r"(\w+)(\(.*\))?\.clone\(\)", normalize_text(call))
                if get_callee_name(call) == "clone"
                else None
            )
            view = match and _find_tensor_backed_mat(match[1], function, call)
            if view and (statement := find_enclosing_statement(call)) and _escapes_function(call, statement, function):
                change = (function.file, replace_node(call, get_text(call).rpartition(".")[0]))
                yield FaultEdit("clone() dropped", VIEW, [change], [(function.file, view.declaration)])


def _find_tensor_backed_mat(name: str, function: Function, use_site: Node) -> Variable | None:
    """Return the local `cv::Mat` called `name` if it wraps a tensor's data at `use_site` on some path."""
    mat = function.find_local(name, use_site)
    if not mat or not mat.type.endswith("Mat") or not mat.value or len(items := get_arguments(mat.value)) != 4:
        return None
    pointer = function.find_local(normalize_text(items[3]), use_site)
    if not TENSOR_DATA.fullmatch(normalize_text(pointer.value if pointer else items[3])):
        return None
    earlier = [later for later in iter_following_statements(mat.declaration) if later.end_byte <= use_site.start_byte]
    return None if any(_is_reallocated(name, statement) for statement in earlier) else mat


def _is_reallocated(name: str, statement: Node) -> bool:
    """Return whether `statement` may reallocate the Mat `name` on every path, by assignment or as an output."""
    is_optional = statement.type == "if_statement" and not statement.child_by_field_name("alternative")
    return not is_optional and bool(
        re.search(rf"(?<![\w.>]){name}=|[,(]{name},{name}[,)]|To\({name}[,)]", normalize_text(statement))
    )


def _escapes_function(value: Node, statement: Node, function: Function) -> bool:
    """Return whether `statement` returns the Mat `value` or stores it for the caller, directly or through a local."""
    if value.parent is None or value.parent.type == "return_statement":
        return True
    if value.parent.type not in ("assignment_expression", "init_declarator"):
        return False
    target = next(find_nodes(value.parent, "identifier"))
    if not function.find_local(get_text(target), statement.children[-1]):
        parameter = function.find_parameter(get_text(target))
        reassignment = re.compile(rf"{re.escape(normalize_text(value.parent.children[0]))}=")
        return bool(parameter and parameter.type_suffix) and not any(
            reassignment.search(normalize_text(s)) for s in iter_following_statements(statement)
        )
    for later in iter_following_statements(statement):
        if _is_reallocated(get_text(target), later):
            return False
        for identifier in find_references(later, get_text(target)):
            inner = find_ancestor(identifier, "expression_statement", "return_statement", "declaration")
            if (
                inner
                and identifier.next_sibling in (None, inner.children[-1])
                and _escapes_function(identifier, inner, function)
            ):
                return True
    return False
