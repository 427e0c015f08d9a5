"""Frees an array from `new[]` that a tensor borrows, and copies the tensor if it outlives the array."""

import re

from ortlint.plugin import Edit, Fix, Hazard, Sources

from .edits import get_indent, get_newline, insert_after, insert_text, replace_tokens
from .library import ARRAY_FUNCTION
from .move import may_repeat
from .statements import can_insert_declaration
from .syntax import (
    Call,
    LocalVariable,
    derive_name,
    find_enclosing_call,
    find_function_body,
    find_local_variable,
    find_simple_statement,
    locate_call,
    locate_step,
    make_unique_name,
    parse_local_variable,
)
from .tokens import TokenTree

_COPY_COMMENT = "// Like `Ort::Value::CreateTensor`, but the tensor owns a copy of `data`."
_COPY_FUNCTION = f"""\
{_COPY_COMMENT}
template <typename Element>
Ort::Value NAME(const OrtMemoryInfo*, const Element* data, size_t data_count, const int64_t* shape, size_t rank) {{
\tOrt::AllocatorWithDefaultOptions default_allocator;
\tOrt::Value tensor = Ort::Value::CreateTensor<Element>(default_allocator, shape, rank);
\tconst size_t count = tensor.GetTensorTypeAndShapeInfo().GetElementCount();
\tif (data_count < count) throw Ort::Exception("the array is smaller than the shape", ORT_INVALID_ARGUMENT);
\tElement* target = tensor.GetTensorMutableData<Element>();
\tfor (size_t i = 0; i < count; ++i) target[i] = data[i];
\treturn tensor;
}}"""


def own_buffer(hazard: Hazard, sources: Sources) -> Fix | None:
    found, call = locate_step(hazard.step("allocate"), sources), locate_call(hazard.step("borrow"), sources)
    if found is None or call is None or hazard.remedy != "delete[]" or found[0].file != call.tokens.file:
        return None
    tokens, start = found[0], found[1][0]
    variable = parse_local_variable(tokens, start - 2) if (tokens[start - 1], tokens[start]) == ("=", "new") else None
    if variable is None or not can_insert_declaration(tokens, variable.statement[0]):
        return None
    element = re.fullmatch(
        r"new\s+([\w: ]+?)\s*\[.*\](?:\(\)|\{\})?", tokens.get_text(variable.initializer[1:]), re.DOTALL
    )
    arguments = call.arguments
    if element is None or len(arguments) != 5 or len(arguments[1]) != 1 or arguments[1][0] not in variable.mentions:
        return None
    others = [index for index in variable.mentions if index not in arguments[1]]
    deletions = {index: statement for index in others if (statement := _find_deletion(variable, index))}
    if not all(index in deletions or _accesses_elements(variable, index) for index in others):
        return None
    owner = derive_name(variable.name, "owner", tokens)
    edits = [insert_after(tokens, variable.statement, f"std::unique_ptr<{element[1]}[]> {owner}({variable.name});")]
    edits += (replace_tokens(tokens, statement, f"{owner}.reset();") for statement in deletions.values())
    copy_fix = _copy_buffer(variable, call, element[1], edits)
    # `hazard` describes one path, and another one may return the tensor.
    if not _is_tensor_local(hazard, variable) or _is_result_returned(call):
        return copy_fix
    return Fix(f"Free `{variable.name}` at the end of its scope", tuple(edits), fallback=copy_fix)


def _copy_buffer(variable: LocalVariable, call: Call, element_type: str, owner_edits: list[Edit]) -> Fix | None:
    tokens = call.tokens
    if variable.mentions[-1] not in call.arguments[1] or may_repeat(tokens, call.extent[0], variable.index):
        return None  # a copy would miss later writes to the array
    if "CreateTensor" not in tokens.spellings[call.extent[0] : call.opener]:
        return None  # a function from a user's model may do more
    name, definition = _define_copy_function(call)
    callee = replace_tokens(tokens, range(call.extent[0], call.opener), f"{name}<{element_type}>")
    title = f"Give the tensor its own copy of `{variable.name}`, and free the array"
    return Fix(title, (*owner_edits, *definition, callee))


def _find_deletion(variable: LocalVariable, index: int) -> range | None:
    """Return the statement `delete[] variable;` if the mention at `index` is its operand."""
    statement = range(index - 3, index + 2)
    is_deletion = variable.tokens.spellings[statement.start : statement.stop] == [
        "delete",
        "[",
        "]",
        variable.name,
        ";",
    ]
    return statement if is_deletion and not variable.is_captured(index) else None


def _accesses_elements(variable: LocalVariable, index: int) -> bool:
    """Whether the mention at `index` neither changes the pointer nor keeps a copy of it."""
    tokens = variable.tokens
    if variable.is_captured(index):
        return False
    if tokens[index + 1] == "[" and tokens[index - 1] != "&":
        return True
    user = find_enclosing_call(tokens, index)
    is_statement = user is not None and tokens[user.extent[0] - 1] in (";", "{", "}", ")")
    return bool(user and is_statement and ARRAY_FUNCTION.fullmatch(user.name)) and tokens[index + 1] != "="


def _is_tensor_local(hazard: Hazard, variable: LocalVariable) -> bool:
    """Whether the tensor is lost together with `variable`, and in the function that declares it."""
    tokens, loss = variable.tokens, hazard.steps[-1]
    extent = tokens.get_range(loss.loc)
    if loss.detail != "scope" or not extent or not variable.index < extent[0] <= variable.scope.stop:
        return False
    return hazard.holder is not None and any(
        tokens[index] == hazard.holder.name and parse_local_variable(tokens, index)
        for index in range(variable.block, variable.scope.stop)
    )


def _is_result_returned(call: Call) -> bool:
    """Whether a `return` statement has, or moves from, a local variable in which the statement of `call` stores."""
    tokens, statement = call.tokens, find_simple_statement(call.tokens, call.extent[0])
    targets = (find_local_variable(tokens, index) for index in statement or () if index < call.extent[0])
    return any(
        tokens[user[0]] == "return" and (len(user) == 3 or tokens[index - 2] == "move")
        for target in filter(None, targets)
        for index in target.mentions
        if (user := find_simple_statement(tokens, index))
    )


def _define_copy_function(call: Call) -> tuple[str, list[Edit]]:
    """Return the name of the file's copy function and the edits that define it, which all fixes in the file share."""
    tokens = call.tokens
    if existing := re.search(rf"{re.escape(_COPY_COMMENT)}\s+template[^(]*?(\w+)\(", tokens.text):
        return existing[1], []
    name, newline = make_unique_name("copy_tensor", tokens), get_newline(tokens)
    first_use = tokens.spellings.index("CreateTensor")
    text = _COPY_FUNCTION.replace("NAME", name).replace("\t", _get_indent_unit(tokens, first_use))
    start = tokens.find_statement_start(min(tokens.iter_ancestors(first_use), default=first_use))
    if start == 0:
        return name, [insert_text(tokens, tokens.get_start(0), f"{text}\n\n".replace("\n", newline))]
    line_end = re.compile(r"[ \t]*//[^\r\n]*|").match(tokens.text, tokens.get_end(start - 1))
    assert line_end
    return name, [insert_text(tokens, line_end.end(), f"\n\n{text}".replace("\n", newline))]


def _get_indent_unit(tokens: TokenTree, index: int) -> str:
    body = find_function_body(tokens, index)
    inner, outer = get_indent(tokens, body + 1), get_indent(tokens, tokens.matching_bracket.get(body, body))
    return inner.removeprefix(outer) or "  "
