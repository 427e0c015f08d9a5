"""Edits that give an ORT call a wrong count, size, element type or device, a null handle, or a static Env."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from benchmarks.fault_injection.edit import FaultEdit
from benchmarks.fault_injection.repository import (
    Function,
    Repository,
    find_enclosing_statement,
    find_references,
    get_arguments,
    get_callee_name,
    normalize_text,
)
from benchmarks.syntax import Splice, Variable, find_ancestor, get_text, insert_after, insert_before, replace_node

CUDA_MEMORY_INFO = 'Ort::MemoryInfo("Cuda", OrtDeviceAllocator, 0, OrtMemTypeDefault)'
OTHER_SIZE_TYPES = frozendict({"float": "double", "int64_t": "int32_t", "int32_t": "int64_t", "int": "int64_t"})
_STORAGE = re.compile(r"&?(\w+)(\.data\(\)|\[0\])?")


class Call(NamedTuple):
    function: Function
    node: Node
    arguments: list[Node]

    def make_edit(self, kind: str, rule: str, *splices: Splice) -> FaultEdit:
        file = self.function.file
        return FaultEdit(kind, rule, [(file, splice) for splice in splices], [(file, self.node)])

    def find_storage(self, index: int, is_local: bool = True) -> Variable | None:
        """Return the variable whose storage argument `index` points to: `x`, `&x`, `&x[0]` or `x.data()`."""
        match = _STORAGE.fullmatch(normalize_text(self.arguments[index]))
        lookup = self.function.find_local if is_local else self.function.lookup_variable
        return lookup(match[1], self.node) if match else None

    def list_other_uses(self, variable: Variable) -> list[Node]:
        """Return the references to `variable` between its declaration and this call."""
        references = find_references(self.function.body, get_text(variable.name))
        return [it for it in references if variable.name.end_byte < it.start_byte < self.node.start_byte]


def inject_contract_faults(repository: Repository) -> Iterator[FaultEdit]:
    for function in repository.functions:
        for node in filter(find_enclosing_statement, function.calls):
            call, name = Call(function, node, get_arguments(node)), get_callee_name(node)
            if name == "Run" and len(call.arguments) in (6, 7, 8):
                yield from _edit_run(call)
            elif name in ("CreateTensor", "CreateTensorWithDataAsOrtValue") and len(call.arguments) >= 5:
                yield from (*_edit_shape(call), *_edit_element_type(call), *_edit_memory_info(call))
        if function.name == "main":
            yield from _make_env_static(function)


def _edit_run(call: Call) -> Iterator[FaultEdit]:
    is_c_api = len(call.arguments) == 8
    values = 3 if is_c_api else 2
    tensor = call.find_storage(values)
    is_address = normalize_text(call.arguments[values]).startswith("&")
    if tensor and is_address and "&" not in tensor.type_suffix and "[" not in get_text(call.arguments[values]):
        yield call.make_edit(
            "batch size as input count", "count-mismatch", replace_node(call.arguments[values + 1], "2")
        )
    slot = call.find_storage(7) if is_c_api else None
    if slot and slot.value and normalize_text(slot.value) in ("NULL", "nullptr") and not call.list_other_uses(slot):
        initializer = Splice(slot.name.end_byte, slot.value.end_byte, "")
        yield call.make_edit("output slot not initialized", "null-handle", initializer)


def _edit_shape(call: Call) -> Iterator[FaultEdit]:
    shape = call.find_storage(3)
    if not (shape and shape.value and shape.value.type == "initializer_list"):
        return
    uses = [normalize_text(it.parent) for it in call.list_other_uses(shape)]
    if not all(re.fullmatch(r"\w+\.(data|size)", use) for use in uses):
        return
    items = get_arguments(shape.value)
    declared_length = re.search(r"(\d+)\s*[>\]]$", shape.type + shape.type_suffix)
    if not items or (declared_length and int(declared_length[1]) != len(items)):
        return
    yield call.make_edit("rank exceeds shape", "count-mismatch", replace_node(call.arguments[4], str(len(items) + 1)))
    if all(get_text(it).isdecimal() for it in items) and (size := math.prod(int(get_text(it)) for it in items)):
        yield call.make_edit("size understated", "buffer-too-small", replace_node(call.arguments[2], str(size - 1)))
        buffer = call.find_storage(1)
        if buffer and not call.list_other_uses(buffer) and _has_literal_length(buffer):
            doubled = replace_node(items[-1], str(2 * int(get_text(items[-1]))))
            yield call.make_edit("dimension doubled", "buffer-too-small", doubled)


def _has_literal_length(buffer: Variable) -> bool:
    if "vector" not in buffer.type:
        return buffer.type in OTHER_SIZE_TYPES and "*" not in buffer.type_suffix and "&" not in buffer.type_suffix
    return buffer.value is not None and buffer.value.type == "initializer_list"


def _find_host_element_type(call: Call) -> str | None:
    buffer = call.find_storage(1, is_local=False)
    match = buffer and re.fullmatch(r"(?:std::)?(?:vector|array)<\s*(\w+)\s*(?:,[^<]*)?>", buffer.type)
    return match[1] if match else None


def _edit_element_type(call: Call) -> Iterator[FaultEdit]:
    element, callee = _find_host_element_type(call), call.node.child_by_field_name("function")
    if callee and element in OTHER_SIZE_TYPES and len(call.arguments) == 5:
        other = OTHER_SIZE_TYPES[element]
        splices = (
            replace_node(callee, f"Ort::Value::CreateTensor<{other}>"),
            insert_before(call.arguments[1], f"({other}*)"),
        )
        yield call.make_edit("buffer cast to another type", "type-mismatch", *splices)


def _edit_memory_info(call: Call) -> Iterator[FaultEdit]:
    info = call.find_storage(0)
    if not (info and info.value and get_callee_name(info.value) == "CreateCpu") or call.list_other_uses(info):
        return
    yield call.make_edit("memory info is null", "null-handle", replace_node(info.value, "Ort::MemoryInfo{nullptr}"))
    if _find_host_element_type(call):
        yield call.make_edit(
            "CUDA info for host buffer", "wrong-memory-device", replace_node(info.value, CUDA_MEMORY_INFO)
        )


def _make_env_static(main: Function) -> Iterator[FaultEdit]:
    env, options = (
        next((it for it in main.locals if it.type == f"Ort::{name}" and not it.type_suffix), None)
        for name in ("Env", "SessionOptions")
    )
    has_session = any(it.type == "Ort::Session" for it in main.locals)
    if env and options and has_session and not find_ancestor(options.declaration, "preproc_ifdef", "preproc_if"):
        provider = f" {get_text(options.name)}.AppendExecutionProvider_CUDA(OrtCUDAProviderOptions{{}});"
        splices = insert_before(env.declaration, "static "), insert_after(options.declaration, provider)
        yield FaultEdit("static Env with CUDA", "static-lifetime", [(main.file, it) for it in splices], [])
