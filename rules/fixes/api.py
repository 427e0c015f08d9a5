"""Spells the calls that release what ONNX Runtime allocated."""

import re

from .syntax import Call, find_enclosing_call, find_function_body, find_local_variable
from .tokens import TokenTree

# What these release may be needed by a session or tensor that the program passes to code that is not analysed.
DEPENDENCY_RELEASES = frozenset(
    f"Release{name}"
    for name in ("Env", "Allocator", "CustomOpDomain", "PrepackedWeightsContainer", "LoraAdapter", "CheckpointState")
)
_API_FUNCTION = re.compile(r"Create(?:Env|Session|SessionOptions)|SetIntraOpNumThreads|ReleaseStatus")


def format_release(acquisition: Call, remedy: str, pointer: str, *, is_const: bool = False) -> str | None:
    """Return the statement that releases `pointer`, which came from `acquisition`, with the function `remedy`.

    `is_const` means that `pointer` is a `const char*`.
    """
    if remedy.startswith("Release") and remedy != "ReleaseAvailableProviders" and acquisition.receiver:
        return f"{acquisition.receiver}{remedy}({pointer});"
    if remedy != "AllocatorFree" or (allocator := find_allocator(acquisition)) is None:
        return None
    tokens, name = acquisition.tokens, acquisition.tokens[allocator]
    if is_const:
        pointer = f"const_cast<char*>({pointer})" if "::" in tokens.spellings else f"(char*){pointer}"
    # `OrtApi::AllocatorFree` would return one more status to release.
    is_wrapper = is_default_allocator(tokens, allocator)
    return f"{name}.Free({pointer});" if is_wrapper else f"{name}->Free({name}, {pointer});"


def find_allocator(acquisition: Call) -> int | None:
    """Return the token that names the allocator of a name getter: its last argument but for an out-parameter."""
    tokens = acquisition.tokens
    arguments = [argument for argument in acquisition.arguments if tokens[argument[0]] != "&"]
    is_getter = re.fullmatch(r"\w*Get\w*Name(?:Allocated)?", acquisition.name)
    return arguments[-1][0] if is_getter and arguments and len(arguments[-1]) == 1 else None


def is_default_allocator(tokens: TokenTree, index: int) -> bool:
    variable = find_local_variable(tokens, index)
    return variable is not None and variable.type_text.endswith("AllocatorWithDefaultOptions")


def find_api_receiver(tokens: TokenTree, index: int) -> str:
    """Return an expression such as `api->` that reaches the `OrtApi` at token `index`."""
    blocks = set(tokens.iter_ancestors(index))
    for earlier in range(index - 1, max(find_function_body(tokens, index), 0), -1):
        if _API_FUNCTION.fullmatch(tokens[earlier]) and (call := find_enclosing_call(tokens, earlier + 2)):
            is_executed = all(node in blocks for node in tokens.iter_ancestors(earlier) if tokens[node] == "{")
            if is_executed and call.receiver.endswith("->") and len(call.arguments) > (call.name[0] == "S"):
                return call.receiver
    uses_cxx_api = "Ort" in tokens.spellings
    return "Ort::GetApi()." if uses_cxx_api else "OrtGetApiBase()->GetApi(ORT_API_VERSION)->"
