"""The element type of a variable (`Kind`) and the container that stores its elements (`Holder`)."""

from dataclasses import dataclass, replace
from enum import Enum, auto


class OwnershipStyle(Enum):
    OWNER = auto()
    COPYABLE = auto()
    MANUAL = auto()
    VIEW = auto()


@dataclass(frozen=True, eq=False)
class Kind:
    """An element type. `roles` maps each operand role to the source template for an object of this kind."""

    name: str
    type: str
    style: OwnershipStyle
    roles: dict[str, str]
    empty: str | None = None
    free: str = ""
    in_c: bool = False
    ort: bool = True
    inline: bool = False  # The data is stored in the object itself, not on the heap.

    @property
    def is_pointer(self) -> bool:
        return self.style in (OwnershipStyle.MANUAL, OwnershipStyle.VIEW)

    @property
    def is_wrapper(self) -> bool:
        return self.style is OwnershipStyle.OWNER and self.ort


def _make_wrapper_kind(name: str, cpp_name: str, **roles: str) -> Kind:
    type_ = f"Ort::{cpp_name}"
    return Kind(name, type_, OwnershipStyle.OWNER, {name: "{}", f"c_{name}": "{}", **roles}, f"{type_}{{nullptr}}")


def _make_handle_kind(name: str, c_name: str) -> Kind:
    roles = {f"c_{name}": "{}", f"raw_{name}": "{}"}
    return Kind(name, f"Ort{c_name}*", OwnershipStyle.MANUAL, roles, "NULL", f"$api Release{c_name}({{}});", in_c=True)


def _make_view_kind(name: str, type_: str, role: str, *, in_c: bool = True) -> Kind:
    return Kind(
        name, type_, OwnershipStyle.VIEW, {role: "{}"}, "NULL" if "*" in type_ else f"{type_}{{nullptr}}", in_c=in_c
    )


VECTOR = Kind(
    "samples",
    "std::vector<float>",
    OwnershipStyle.COPYABLE,
    {"buffer": "{}.data()", "vector": "{}"},
    "std::vector<float>()",
    ort=False,
)
STD_ARRAY = Kind(
    "quad", "std::array<float, 4>", OwnershipStyle.COPYABLE, {"buffer": "{}.data()"}, ort=False, inline=True
)
ARRAY = Kind("cells", "float[4]", OwnershipStyle.COPYABLE, {"buffer": "{}"}, in_c=True, ort=False, inline=True)
SMART_ARRAY = Kind(
    "block", "std::unique_ptr<float[]>", OwnershipStyle.OWNER, {"buffer": "{}.get()"}, "nullptr", ort=False
)
NEW_ARRAY = Kind("pixels", "float*", OwnershipStyle.MANUAL, {"buffer": "{}"}, "NULL", "delete[] {};", ort=False)
MALLOCED = Kind("heap", "float*", OwnershipStyle.MANUAL, {"buffer": "{}"}, "NULL", "free({});", in_c=True, ort=False)
STRING = Kind("text", "std::string", OwnershipStyle.COPYABLE, {"string": "{}"}, ort=False, inline=True)

ENV = _make_wrapper_kind("env", "Env")
SESSION = _make_wrapper_kind("session", "Session")
MEMORY = _make_wrapper_kind("memory", "MemoryInfo")
ALLOCATOR = _make_wrapper_kind("allocator", "Allocator")
VALUE = _make_wrapper_kind("value", "Value", tensor="{}")
BINDING = _make_wrapper_kind("binding", "IoBinding")
TYPE = _make_wrapper_kind("type", "TypeInfo")
NAME_HOLDER = Kind("holder", "Ort::AllocatedStringPtr", OwnershipStyle.OWNER, {"holder": "{}"})
SEQUENCE = Kind("sequence", "Ort::Value", OwnershipStyle.OWNER, {"sequence": "{}"}, "Ort::Value{nullptr}")
OUTPUTS = Kind(
    "outputs", "std::vector<Ort::Value>", OwnershipStyle.OWNER, {"value": "{}[0]", "tensor": "{}.front()"},
    "std::vector<Ort::Value>()",
)  # fmt: skip
GUARD = Kind("guard", "ValueGuard", OwnershipStyle.OWNER, {"c_value": "{}.get()"}, "nullptr")
NEW_SESSION = Kind("session", "Ort::Session*", OwnershipStyle.MANUAL, {"session": "(*{})"}, "NULL", "delete {};")
NEW_VALUE = Kind(
    "value", "Ort::Value*", OwnershipStyle.MANUAL, {"value": "(*{})", "tensor": "(*{})"}, "NULL", "delete {};"
)

C_ENV = _make_handle_kind("env", "Env")
C_SESSION = _make_handle_kind("session", "Session")
C_MEMORY = _make_handle_kind("memory", "MemoryInfo")
C_ALLOCATOR = _make_handle_kind("allocator", "Allocator")
C_VALUE = _make_handle_kind("value", "Value")
C_BINDING = _make_handle_kind("binding", "IoBinding")
C_TYPE = _make_handle_kind("type", "TypeInfo")
C_STATUS = _make_handle_kind("status", "Status")
C_NAME = Kind(
    "label", "char*", OwnershipStyle.MANUAL, {"raw_name": "{}"}, "NULL",
    "$check($api AllocatorFree(default_allocator(), {}));", in_c=True,
)  # fmt: skip

DATA = _make_view_kind("data", "float*", "data")
NAME = _make_view_kind("name", "const char*", "name")
MESSAGE = _make_view_kind("message", "const char*", "message")
SHAPE = _make_view_kind("shape", "Ort::ConstTensorTypeAndShapeInfo", "shape", in_c=False)
C_SHAPE = _make_view_kind("shape", "const OrtTensorTypeAndShapeInfo*", "c_shape")
VALUE_VIEW = _make_view_kind("view", "Ort::UnownedValue", "tensor", in_c=False)
INPUT = Kind("input", "int", OwnershipStyle.VIEW, {}, in_c=True, ort=False)

BUFFERS = (VECTOR, STD_ARRAY, ARRAY, SMART_ARRAY, NEW_ARRAY, MALLOCED)
ENVS = (ENV, C_ENV)
LAST = -1


class Storage(Enum):
    """How a holder stores its elements. Holders with the same storage differ only in syntax."""

    FIELDS = auto()
    OPTIONAL = auto()
    UNIQUE = auto()
    SHARED = auto()
    VECTOR = auto()
    DEQUE = auto()
    LIST = auto()
    MAP = auto()


@dataclass(frozen=True, eq=False)
class Holder:
    """Source templates, in which `{T}` is the element type, `{v}` the variable and `{e}` an element.

    `lvalues` maps the key of each accessible element to its template. If `wrap` is None, a variable starts empty.
    """

    storage: Storage
    type: str
    lvalues: dict[int, str]
    put: str = "{lvalue} = {e};"
    wrap: str | None = None
    clear: str | None = None
    non_empty_test: str | None = None
    empty: str = ""  # The initializer of an empty variable.
    loop: tuple[str, str] | None = ("for (auto& item : {v})", "")  # The code around a loop's body, if it is iterable.

    @property
    def has_fields(self) -> bool:
        """Whether the elements always exist, so that they are emptied by assignment."""
        return self.storage is Storage.FIELDS

    @property
    def on_heap(self) -> bool:
        return self.storage not in (Storage.FIELDS, Storage.OPTIONAL)

    @property
    def is_sequence(self) -> bool:
        return self.storage in (Storage.VECTOR, Storage.DEQUE, Storage.LIST)

    @property
    def is_iterable(self) -> bool:
        return self.is_sequence and self.loop is not None

    @property
    def is_shared(self) -> bool:
        return self.storage is Storage.SHARED

    @property
    def is_unique(self) -> bool:
        return self.storage is Storage.UNIQUE

    @property
    def frees_each_element(self) -> bool:
        """Whether removing an element frees its storage."""
        return self.storage in (Storage.UNIQUE, Storage.SHARED, Storage.LIST, Storage.MAP)


def _make_smart_pointer_holder(storage: Storage) -> Holder:
    name = storage.name.lower()
    wrap = f"std::make_{name}<{{T}}>({{e}})"
    return Holder(storage, f"std::{name}_ptr<{{T}}>", {0: "(*{v})"}, f"{{v}} = {wrap};", wrap, "{v}.reset();", "{v}")


def _make_sequence_holder(storage: Storage, first: str, append: str = "push_back") -> Holder:
    type_, lvalues = f"std::{storage.name.lower()}<{{T}}>", {0: first, LAST: "{v}.back()"}
    return Holder(storage, type_, lvalues, f"{{v}}.{append}({{e}});", None, "{v}.clear();", "!{v}.empty()")


def _make_map_holder(
    type_: str, key: str, lookup: str = "{v}.at({key})", put: str = "{v}.insert_or_assign({key}, {e});"
) -> Holder:
    lookup, put, clear = (code.replace("{key}", key) for code in (lookup, put, "{v}.erase({key});"))
    lvalues = {index: lookup.replace("{key}", str(index)) for index in range(2)}
    return Holder(Storage.MAP, type_, lvalues, put, clear=clear)


PLAIN = Holder(Storage.FIELDS, "{T}", {0: "{v}"}, wrap="{e}")
STRUCT = Holder(Storage.FIELDS, "{Pair}", {0: "{v}.front", 1: "{v}.rear"})
SLOTS = Holder(Storage.FIELDS, "{T}[2]", {0: "{v}[0]", 1: "{v}[1]"})
_PAIR = Holder(Storage.FIELDS, "std::pair<{T}, {T}>", {0: "{v}.first", 1: "{v}.second"})
_UNIQUE = _make_smart_pointer_holder(Storage.UNIQUE)
_VECTORS = [
    _make_sequence_holder(Storage.VECTOR, "{v}[0]"),
    _make_sequence_holder(Storage.VECTOR, "{v}.at(0)", "emplace_back"),
]
_RANGES = [
    replace(_VECTORS[0], loop=("for (auto& item : {v} | std::views::reverse)", "")),
    replace(_VECTORS[0], loop=("std::ranges::for_each({v}, [&]({T}& item)", ");")),
]
_VARIANT, _EXPECTED = "std::variant<std::monostate, {T}>", "std::expected<{T}, int>"
_ANY = Holder(
    Storage.UNIQUE, "std::any", {0: "std::any_cast<{T}&>({v})"}, "{v} = std::any({e});", "std::any({e})",
    "{v}.reset();", "{v}.has_value()",
)  # fmt: skip
_POINTER_MAP = _make_map_holder("std::map<int, {T}>", "{key}", "{v}[{key}]", "{lvalue} = {e};")
_OBJECT_HOLDERS = [
    _UNIQUE,
    replace(_UNIQUE, put="{v}.reset(new {T}({e}));", clear="{v} = nullptr;"),
    _make_smart_pointer_holder(Storage.SHARED),
    Holder(Storage.UNIQUE, "Box<{T}>", {0: "{v}.item()"}, "{v}.keep({e});", None, "{v}.drop();", "{v}.is_full()"),
    Holder(
        Storage.OPTIONAL, "std::optional<{T}>", {0: "(*{v})"}, "{v}.emplace({e});", "{e}", "{v}.reset();",
        "{v}.has_value()",
    ),
    Holder(
        Storage.OPTIONAL, _VARIANT, {0: "std::get<1>({v})"}, f"{{v}} = {_VARIANT}({{e}});", "{e}",
        "{v} = std::monostate();", "{v}.index()",
    ),
    Holder(
        Storage.OPTIONAL, _EXPECTED, {0: "{v}.value()"}, f"{{v}} = {_EXPECTED}({{e}});", "{e}",
        "{v} = std::unexpected(0);", "{v}.has_value()", "std::unexpected(0)",
    ),
    Holder(
        Storage.DEQUE, "std::queue<{T}>", {0: "{v}.front()", LAST: "{v}.back()"}, "{v}.push({e});", None,
        "{v} = std::queue<{T}>();", "!{v}.empty()", loop=None,
    ),
    *_VECTORS,
    *_RANGES,
    _make_sequence_holder(Storage.DEQUE, "{v}.front()"),
    _make_sequence_holder(Storage.LIST, "{v}.front()"),
    _make_map_holder("std::map<int, {T}>", "{key}"),
    _make_map_holder("std::unordered_map<std::string, {T}>", '"key{key}"'),
]  # fmt: skip


def list_holders(kind: Kind, *, in_c: bool) -> list[Holder]:
    """Return the holders other than `PLAIN` that support `kind`."""
    if kind is ARRAY:
        return []
    if in_c:
        return [STRUCT, SLOTS]
    if kind.is_pointer:
        return [STRUCT, SLOTS, *_VECTORS, *([_POINTER_MAP] if kind.style is OwnershipStyle.VIEW and kind.in_c else [])]
    erased = [_ANY] * 2 if kind.style is OwnershipStyle.COPYABLE else []
    return [*_OBJECT_HOLDERS, *erased, *([STRUCT, _PAIR] if kind.empty else [])]


@dataclass(frozen=True, eq=False)
class Var:
    name: str
    kind: Kind
    holder: Holder = PLAIN

    @property
    def is_array(self) -> bool:
        return self.kind is ARRAY or self.holder is SLOTS

    @property
    def is_copyable(self) -> bool:
        return self.holder.is_shared or (not self.holder.is_unique and self.kind.style is not OwnershipStyle.OWNER)


FLAGS = (Var("fast", INPUT), Var("verbose", INPUT))
ROUNDS = Var("rounds", INPUT)
INPUTS = {FLAGS[0]: range(2), FLAGS[1]: range(2), ROUNDS: range(3)}
