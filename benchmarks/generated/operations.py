"""The library calls that programs consist of: the source template of each, and its effect on the model."""

from collections.abc import Callable
from dataclasses import dataclass

from . import kinds as k
from .machine import BugDetected, InvalidProgram, Machine, ModelObject

Effect = Callable[..., ModelObject | None]


@dataclass(frozen=True, eq=False)
class Operation:
    """`code` is an expression, or a statement if it has no `result` or writes it to `{out}`.

    Each operand in `signature` is `role:access`. The access is `read` (ORT reads the object and its data), `peek` (the
    program reads them), `open` (ORT reads the object and forwards its data), `query` (ORT reads only the object),
    `pass` (nothing is read), `adopt` (the result owns the object), `empty` (the operand becomes null), `give` (the
    operand becomes null and ORT forwards its data) or `fill` (ORT writes its data, or a new tensor if it is null).
    """

    result: k.Kind | None
    code: str
    signature: str
    effect: Effect
    is_misuse: bool = False

    @property
    def operands(self) -> list[tuple[str, str]]:
        return [(role, access) for role, _, access in (each.partition(":") for each in self.signature.split())]

    @property
    def has_out_parameter(self) -> bool:
        return "{out}" in self.code

    @property
    def only_reads(self) -> bool:
        accesses = {access for _, access in self.operands}
        return self.effect is _apply_no_op and bool(accesses) and accesses <= {"read", "peek", "query"}

    @property
    def uses_c_api(self) -> bool:
        return "$api" in self.code or self.has_out_parameter


def _apply_no_op(machine: Machine, *operands: ModelObject) -> None:
    return None


def _apply_identity(machine: Machine, obj: ModelObject) -> ModelObject:
    return obj


def _make_allocation_effect(category: str) -> Effect:
    return lambda machine, *operands: machine.allocate_object(category)


def _make_buffer_operation(kind: k.Kind, code: str) -> Operation:
    category = "string" if kind is k.STRING else "buffer"
    return Operation(kind, code, "", lambda machine: machine.allocate_buffer(category, inline=kind.inline))


def _create_env(machine: Machine) -> ModelObject:
    machine.env = machine.env.add_reference() if machine.env and machine.env.alive else machine.allocate_object("env")
    return machine.allocate_object("env handle", env=machine.env)


def _create_session(machine: Machine, env: ModelObject) -> ModelObject:
    session = machine.allocate_object("session", dependency=env.parts["env"])
    session.must_not_outlive = session.dependency
    return session


def _create_allocator(machine: Machine, session: ModelObject, memory: ModelObject) -> ModelObject:
    allocator = machine.allocate_object("allocator")
    allocator.must_not_outlive = session
    return allocator


def _create_tensor_over_data(machine: Machine, memory: ModelObject, data: ModelObject) -> ModelObject:
    data.ort = True
    return machine.allocate_object("value", tensor=machine.allocate_object("tensor", dependency=data))


def _create_borrowing_tensor(machine: Machine, memory: ModelObject, buffer: ModelObject) -> ModelObject:
    return _create_tensor_over_data(machine, memory, buffer.parts["data"])


def create_owning_tensor(machine: Machine, *operands: ModelObject) -> ModelObject:
    return machine.allocate_object(
        "value", tensor=machine.allocate_object("tensor", data=machine.allocate_object("tensor data"))
    )


def _create_allocated_tensor(machine: Machine, allocator: ModelObject) -> ModelObject:
    value = create_owning_tensor(machine)
    value.parts["tensor"].freed_by = allocator
    return value


def _create_sequence(machine: Machine, value: ModelObject) -> ModelObject:
    sequence = machine.allocate_object("value", tensor=value.parts["tensor"].add_reference())
    machine.release_object(value)
    return sequence


def _get_tensor_data(machine: Machine, value: ModelObject) -> ModelObject:
    tensor = value.parts["tensor"]
    return tensor.dependency or tensor.parts["data"]


def _allocate_name(machine: Machine, session: ModelObject, allocator: ModelObject | None = None) -> ModelObject:
    name = machine.allocate_object("name")
    name.freed_by = allocator
    return name


def _replace_part(machine: Machine, parent: ModelObject, name: str, part: ModelObject | None) -> None:
    machine.release_object(parent.parts.pop(name, None))
    if part:
        parent.parts[name] = part


def _bind_input(machine: Machine, binding: ModelObject, value: ModelObject) -> None:
    assert binding.dependency
    machine.read_objects([binding.dependency])
    if not all(obj.alive for obj in binding.dependency.iter_reachable()):
        raise InvalidProgram
    _replace_part(machine, binding, "input", value.parts["tensor"].add_reference())


def _run_with_binding(machine: Machine, session: ModelObject, binding: ModelObject, memory: ModelObject) -> None:
    if binding.dependency is not session or "input" not in binding.parts:
        raise InvalidProgram
    machine.read_objects(binding.iter_reachable())
    _replace_part(
        machine, binding, "output", machine.allocate_object("tensor", data=machine.allocate_object("tensor data"))
    )


def _get_bound_output(machine: Machine, binding: ModelObject) -> ModelObject:
    if "output" not in binding.parts:
        raise InvalidProgram
    return machine.allocate_object("value", tensor=binding.parts["output"].add_reference())


def _resize_vector(machine: Machine, vector: ModelObject, size: int, capacity: int) -> None:
    if capacity > 4096:
        raise InvalidProgram
    if capacity > vector.capacity:
        vector.capacity = max(capacity, 2 * vector.size)
        _replace_part(machine, vector, "data", machine.allocate_object("buffer", ort=False))
    elif not vector.reserved:
        vector.parts["data"].mark_indeterminate()  # Only this standard library's growth policy avoids a reallocation.
        _replace_part(machine, vector, "data", machine.allocate_object("buffer", ort=False))
    vector.size = size


def _make_growth_effect(factor: int, extra: int) -> Effect:
    return lambda machine, vector: _resize_vector(
        machine, vector, vector.size * factor + extra, vector.size * factor + extra
    )


def _reserve_vector(machine: Machine, vector: ModelObject) -> None:
    _resize_vector(machine, vector, vector.size, 64)
    vector.reserved = True


def _raise_bad_free(machine: Machine, *operands: ModelObject) -> None:
    raise (
        BugDetected("bad free") if all(obj.category not in ("buffer", "string") for obj in operands) else InvalidProgram
    )


def _make_c_operation(result: k.Kind | None, call: str, signature: str, effect: Effect) -> Operation:
    return Operation(result, f"$check($api {call});", signature, effect)


def _make_misuse_operation(code: str, signature: str) -> Operation:
    return Operation(None, code, signature, _raise_bad_free, is_misuse=True)


_FLOAT_TENSOR_ARGUMENTS = "kShape, 1, ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT"
_WRAP_BUFFER = "Ort::Value::CreateTensor<float>({0}, {1}, 4, kShape, 1)"
_C_WRAP_BUFFER = f"CreateTensorWithDataAsOrtValue({{0}}, {{1}}, 16, {_FLOAT_TENSOR_ARGUMENTS}, &{{out}})"
_DEFAULT_ALLOCATOR = "Ort::AllocatorWithDefaultOptions()"
_CREATE_SESSION = 'Ort::Session({0}, "add.onnx", session_options())'
_RUN = "{0}.Run(Ort::RunOptions{{nullptr}}, kInputs, &{1}, 1, kOutputs, 1)"
_RUN_INTO = _RUN.replace("kOutputs", "kOutputs, &{2}")
_RUN_NAMED = _RUN.replace("kInputs", "&{2}")

OPERATIONS = (
    _make_buffer_operation(k.VECTOR, "std::vector<float>(4, 1.0f)"),
    _make_buffer_operation(k.STD_ARRAY, "std::array<float, 4>{{1, 2, 3, 4}}"),
    _make_buffer_operation(k.ARRAY, "{{1, 2, 3, 4}}"),
    _make_buffer_operation(k.SMART_ARRAY, "std::make_unique<float[]>(4)"),
    _make_buffer_operation(k.NEW_ARRAY, "new float[4]()"),
    _make_buffer_operation(k.MALLOCED, "(float*)calloc(4, sizeof(float))"),
    _make_buffer_operation(k.STRING, 'std::string("x")'),
    Operation(None, "{0}.push_back(5.0f);", "vector:pass", _make_growth_effect(1, 1)),
    Operation(None, "{0}.resize({0}.size() * 3);", "vector:pass", _make_growth_effect(3, 0)),
    Operation(None, "{0}.insert({0}.end(), 8, 0.0f);", "vector:pass", _make_growth_effect(1, 8)),
    Operation(None, "{0}.assign({0}.size() * 4, 0.0f);", "vector:pass", _make_growth_effect(4, 0)),
    Operation(None, "{0}.reserve(64);", "vector:pass", _reserve_vector),
    Operation(None, "std::fill({0}.begin(), {0}.end(), 2.0f);", "vector:pass", _apply_no_op),
    Operation(k.NAME, "{0}.c_str()", "string:pass", lambda machine, string: string.parts["data"]),
    Operation(None, "show({0}[0] + {0}[3]);", "data:peek", _apply_no_op),
    Operation(None, "{0}[1] = 7.0f;", "data:peek", _apply_no_op),
    Operation(None, "puts({0});", "name:peek", _apply_no_op),
    Operation(None, "puts({0});", "message:peek", _apply_no_op),
    Operation(None, "puts({0});", "raw_name:peek", _apply_no_op),
    Operation(k.NAME, "{0}", "raw_name:pass", _apply_identity),
    # The C++ API.
    Operation(k.ENV, "$env", "", _create_env),
    Operation(k.SESSION, _CREATE_SESSION, "env:pass", _create_session),
    Operation(k.NEW_SESSION, f"new {_CREATE_SESSION}", "env:pass", _create_session),
    Operation(
        k.MEMORY,
        "Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeDefault)",
        "",
        _make_allocation_effect("memory"),
    ),
    Operation(k.ALLOCATOR, "Ort::Allocator({0}, {1})", "session:open memory:query", _create_allocator),
    Operation(k.VALUE, _WRAP_BUFFER, "memory:query buffer:pass", _create_borrowing_tensor),
    Operation(
        k.VALUE,
        f"Ort::Value::CreateTensor({{0}}, {{1}}, 16, {_FLOAT_TENSOR_ARGUMENTS})",
        "memory:query buffer:pass",
        _create_borrowing_tensor,
    ),
    Operation(k.VALUE, _WRAP_BUFFER, "memory:query data:pass", _create_tensor_over_data),
    Operation(k.NEW_VALUE, f"new Ort::Value({_WRAP_BUFFER})", "memory:query buffer:pass", _create_borrowing_tensor),
    Operation(k.VALUE, "Ort::Value::CreateTensor<float>({0}, kShape, 1)", "allocator:query", _create_allocated_tensor),
    Operation(k.VALUE, f"Ort::Value::CreateTensor<float>({_DEFAULT_ALLOCATOR}, kShape, 1)", "", create_owning_tensor),
    Operation(k.VALUE, f"std::move({_RUN}.front())", "session:read value:read", create_owning_tensor),
    Operation(k.OUTPUTS, _RUN, "session:read value:read", create_owning_tensor),
    Operation(None, f"{_RUN_INTO};", "session:read value:read value:fill", _apply_no_op),
    Operation(k.SEQUENCE, "sequence_of(std::move({0}))", "value:give", _create_sequence),
    Operation(k.VALUE, f"{{0}}.GetValue(0, {_DEFAULT_ALLOCATOR})", "sequence:read", create_owning_tensor),
    Operation(None, f"{_RUN};", "session:read value:read", _apply_no_op),
    Operation(None, f"{_RUN_NAMED};", "session:read value:read name:read", _apply_no_op),
    Operation(None, "show({0}.$template GetTensorData<float>()[2]);", "tensor:read", _apply_no_op),
    Operation(None, "show({0}.GetTensorTypeAndShapeInfo().GetElementCount());", "tensor:query", _apply_no_op),
    Operation(k.DATA, "{0}.$template GetTensorMutableData<float>()", "tensor:open", _get_tensor_data),
    Operation(k.VALUE_VIEW, "{0}.GetUnowned()", "value:pass", _apply_identity),
    Operation(k.NAME_HOLDER, f"{{0}}.GetInputNameAllocated(0, {_DEFAULT_ALLOCATOR})", "session:open", _allocate_name),
    Operation(k.NAME_HOLDER, "{0}.GetInputNameAllocated(0, {1})", "session:open allocator:query", _allocate_name),
    Operation(k.NAME, "{0}.get()", "holder:pass", _apply_identity),
    Operation(k.TYPE, "{0}.GetInputTypeInfo(0)", "session:open", _make_allocation_effect("type info")),
    Operation(k.TYPE, "{0}.GetTypeInfo()", "value:query", _make_allocation_effect("type info")),
    Operation(k.SHAPE, "{0}.GetTensorTypeAndShapeInfo()", "type:query", _apply_identity),
    Operation(None, "show({0}.GetShape().size());", "shape:read", _apply_no_op),
    Operation(
        k.BINDING,
        "Ort::IoBinding({0})",
        "session:open",
        lambda machine, session: machine.allocate_object("binding", dependency=session),
    ),
    Operation(None, '{0}.BindInput("x", {1});', "binding:query value:open", _bind_input),
    Operation(
        None, "{0}.ClearBoundInputs();", "binding:query", lambda machine, b: _replace_part(machine, b, "input", None)
    ),
    Operation(
        None,
        '{1}.BindOutput("y", {2});\n{0}.Run(Ort::RunOptions(), {1});',
        "session:read binding:query memory:query",
        _run_with_binding,
    ),
    Operation(k.VALUE, "std::move({0}.GetOutputValues().front())", "binding:query", _get_bound_output),
    Operation(k.OUTPUTS, "{0}.GetOutputValues()", "binding:query", _get_bound_output),
    _make_misuse_operation("delete[] {0};", "data:pass"),
    _make_misuse_operation("delete[] {0};", "name:pass"),
    # Conversions between the C and C++ APIs.
    Operation(k.C_VALUE, "{0}.release()", "value:empty", _apply_identity),
    Operation(
        k.C_NAME, f"{{0}}.GetInputNameAllocated(0, {_DEFAULT_ALLOCATOR}).release()", "session:open", _allocate_name
    ),
    Operation(k.VALUE, "Ort::Value({0})", "raw_value:adopt", _apply_identity),
    Operation(k.GUARD, "ValueGuard({0})", "raw_value:adopt", _apply_identity),
    Operation(k.TYPE, "Ort::TypeInfo({0})", "raw_type:adopt", _apply_identity),
    Operation(k.VALUE, "Ort::Value(static_cast<OrtValue*>({0}))", "value:pass", _apply_identity, is_misuse=True),
    # The C API.
    Operation(k.C_ENV, "open_env(&{out});", "", _create_env),
    Operation(k.C_SESSION, "open_session({0}, &{out});", "c_env:pass", _create_session),
    _make_c_operation(
        k.C_MEMORY,
        "CreateCpuMemoryInfo(OrtDeviceAllocator, OrtMemTypeDefault, &{out})",
        "",
        _make_allocation_effect("memory"),
    ),
    _make_c_operation(
        k.C_ALLOCATOR, "CreateAllocator({0}, {1}, &{out})", "c_session:open c_memory:query", _create_allocator
    ),
    _make_c_operation(k.C_VALUE, _C_WRAP_BUFFER, "c_memory:query buffer:pass", _create_borrowing_tensor),
    _make_c_operation(k.C_VALUE, _C_WRAP_BUFFER, "c_memory:query data:pass", _create_tensor_over_data),
    _make_c_operation(
        k.C_VALUE,
        f"CreateTensorAsOrtValue({{0}}, {_FLOAT_TENSOR_ARGUMENTS}, &{{out}})",
        "c_allocator:query",
        _create_allocated_tensor,
    ),
    _make_c_operation(
        k.C_VALUE,
        f"CreateTensorAsOrtValue(default_allocator(), {_FLOAT_TENSOR_ARGUMENTS}, &{{out}})",
        "",
        create_owning_tensor,
    ),
    Operation(k.C_VALUE, "infer({0}, kInputs[0], {1})", "c_session:read c_value:read", create_owning_tensor),
    Operation(None, "$api ReleaseValue(infer({0}, kInputs[0], {1}));", "c_session:read c_value:read", _apply_no_op),
    Operation(None, "$api ReleaseValue(infer({0}, {2}, {1}));", "c_session:read c_value:read name:read", _apply_no_op),
    _make_c_operation(k.DATA, "GetTensorMutableData({0}, (void**)&{out})", "c_value:open", _get_tensor_data),
    _make_c_operation(
        k.C_NAME, "SessionGetInputName({0}, 0, default_allocator(), &{out})", "c_session:open", _allocate_name
    ),
    _make_c_operation(
        k.C_TYPE, "SessionGetInputTypeInfo({0}, 0, &{out})", "c_session:open", _make_allocation_effect("type info")
    ),
    _make_c_operation(k.C_TYPE, "GetTypeInfo({0}, &{out})", "c_value:query", _make_allocation_effect("type info")),
    _make_c_operation(k.C_SHAPE, "CastTypeInfoToTensorInfo({0}, &{out})", "c_type:query", _apply_identity),
    Operation(None, "show(rank_of({0}));", "c_shape:read", _apply_no_op),
    _make_c_operation(
        k.C_BINDING,
        "CreateIoBinding({0}, &{out})",
        "c_session:open",
        lambda machine, s: machine.allocate_object("binding", dependency=s),
    ),
    _make_c_operation(None, 'BindInput({0}, "x", {1})', "c_binding:query c_value:open", _bind_input),
    Operation(
        None,
        '$check($api BindOutputToDevice({1}, "y", {2}));\n$check($api RunWithBinding({0}, NULL, {1}));',
        "c_session:read c_binding:query c_memory:query",
        _run_with_binding,
    ),
    Operation(k.C_STATUS, '$api CreateStatus(ORT_FAIL, "no input")', "", _make_allocation_effect("status")),
    Operation(k.MESSAGE, "$api GetErrorMessage({0})", "raw_status:pass", _apply_identity),
    _make_misuse_operation("free({0});", "data:pass"),
    _make_misuse_operation("free((void*){0});", "message:pass"),
    _make_misuse_operation("$api ReleaseTensorTypeAndShapeInfo((OrtTensorTypeAndShapeInfo*){0});", "c_shape:pass"),
)
