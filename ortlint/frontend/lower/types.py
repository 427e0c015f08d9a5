"""The unit's table of types."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from ortlint.frontend.clang import cursors
from ortlint.frontend.clang.cursor_kinds import Kind, TypeKind
from ortlint.frontend.clang.cursors import Cursor, NativeType
from ortlint.frontend.lower.names import NameResolver, get_unqualified_name
from ortlint.frontend.lower.sources import SourceManager
from ortlint.ir.code import Symbol, TypeId
from ortlint.ir.unit import Type

_DEFAULT_POLICIES = frozenset(
    {
        "std::allocator",
        "std::char_traits",
        "std::less",
        "std::hash",
        "std::equal_to",
        "std::default_delete",
        "std::pmr::polymorphic_allocator",
    }
)


@dataclass(slots=True, eq=False)
class Ty:
    """A `Type` extended for lowering, with its component types as objects and its clang type and declaration."""

    id: TypeId
    kind: Literal["void", "number", "pointer", "reference", "array", "record", "function", "unknown"]
    name: str = ""
    arguments: tuple[Ty, ...] = ()
    symbol: Symbol | None = None
    const: bool = False
    length: int | None = None
    native: NativeType | None = None
    declaration: Cursor | None = None
    floating: bool = False
    rvalue: bool = False
    constants: tuple[int, ...] = ()

    @property
    def inner(self) -> Ty:
        """The pointee, referent or element."""
        return self.arguments[0]

    @property
    def unreferenced(self) -> Ty:
        return self.arguments[0] if self.kind == "reference" else self

    @property
    def is_object(self) -> bool:
        """Whether this is a class or array, which is constructed in an lvalue and is never a `Value`."""
        return self.kind == "record" or self.kind == "array"

    @property
    def is_sequence(self) -> bool:
        return self.kind == "array" or (self.length is not None and bool(self.arguments))

    @property
    def movable(self) -> bool:
        """Whether this is a non-const rvalue reference."""
        return self.rvalue and not self.const


class TypeTable:
    def __init__(self, sources: SourceManager, names: NameResolver, on_class: Callable[[Cursor], None]) -> None:
        self._sources = sources
        self._names = names
        self._on_class = on_class
        self._by_native: dict[int | None, Ty] = {}
        self._by_id: dict[TypeId, Ty] = {}
        self.unknown = self._by_native[None] = self._intern_type(Ty("?", "unknown"))
        self.void = self._intern_type(Ty("void", "void"))
        self.bool = self._intern_type(Ty("bool", "number", "bool"))

    def build_table(self) -> dict[TypeId, Type]:
        return {
            ty.id: Type(
                ty.kind, ty.name, tuple(part.id for part in ty.arguments), ty.symbol, ty.const, ty.length, ty.constants
            )
            for ty in self._by_id.values()
        }

    def convert_type(self, native: NativeType) -> Ty:
        ty = self._by_native.get(native.identity)
        if ty is None:
            unqualified = native.get_unqualified_type() if native.kind != TypeKind.INVALID else native
            ty = self._by_native.get(unqualified.identity) or self._intern_type(self._describe_type(unqualified))
            self._by_native[native.identity] = self._by_native[unqualified.identity] = ty
        return ty

    def list_by_name(self, name: str) -> list[Ty]:
        return [ty for ty in self._by_id.values() if ty.name == name]

    def find_by_id(self, id: TypeId) -> Ty | None:
        return self._by_id.get(id)

    def get_declared_type(self, declaration: Cursor) -> Ty:
        """Return the type of `declaration`, or the unknown type if it is invalid, where clang substitutes `int`."""
        ty = self.convert_type(declaration.type)
        if self._sources.has_errors and ty.kind != "record" and cursors.is_invalid(declaration):
            return self.unknown
        return ty

    def get_class_type(self, declaration: Cursor) -> Ty:
        if declaration.kind in Kind.CLASS_TEMPLATES or (ty := self.convert_type(declaration.type)).kind != "record":
            return self._intern_type(self._describe_record(declaration, None))
        return ty

    def get_pointer_type(self, inner: Ty, const: bool = False) -> Ty:
        return self._intern_type(Ty(f"{inner.id}{' const' * const}*", "pointer", "", (inner,), const=const))

    def get_reference_type(self, inner: Ty, const: bool = False, rvalue: bool = False) -> Ty:
        id = f"{inner.id}{' const' * const}{'&&' if rvalue else '&'}"
        return self._intern_type(Ty(id, "reference", "", (inner,), const=const, rvalue=rvalue))

    def get_array_type(self, inner: Ty, length: int | None) -> Ty:
        return self._intern_type(
            Ty(f"{inner.id}[{'' if length is None else length}]", "array", "", (inner,), length=length)
        )

    def _intern_type(self, ty: Ty) -> Ty:
        return self._by_id.setdefault(ty.id, ty)

    def _describe_type(self, native: NativeType) -> Ty:
        kind = native.kind
        if kind == TypeKind.RECORD:
            return self._describe_record(native.get_declaration(), native)
        if kind in (TypeKind.POINTER, TypeKind.LVALUE_REFERENCE, TypeKind.RVALUE_REFERENCE):
            pointee = native.get_pointee_type()
            if kind == TypeKind.POINTER:
                return self.get_pointer_type(self.convert_type(pointee), pointee.is_const())
            return self.get_reference_type(
                self.convert_type(pointee), pointee.is_const(), kind == TypeKind.RVALUE_REFERENCE
            )
        if kind == TypeKind.ENUM:
            declaration = native.get_declaration()
            name = self._names.qualify_name(declaration, get_unqualified_name(declaration))
            return Ty(f"enum {name}", "number", name)
        if kind in TypeKind.INTEGERS or kind in TypeKind.FLOATS:
            name = "bool" if kind == TypeKind.BOOL else native.get_spelling()
            return Ty(name, "number", name, floating=kind in TypeKind.FLOATS)
        if kind in TypeKind.ARRAYS:
            return self.get_array_type(self.convert_type(native.get_element_type()), native.get_array_length())
        if kind in TypeKind.FUNCTIONS:
            parameters = ", ".join(self.convert_type(parameter).id for parameter in native.get_parameter_types())
            return Ty(f"{self.convert_type(native.get_result_type()).id}({parameters})", "function", native=native)
        if kind == TypeKind.NULLPTR:
            return Ty("nullptr_t", "pointer", "nullptr_t", (self.void,))
        if kind == TypeKind.MEMBER_POINTER:
            return Ty("member pointer", "number", "member pointer")
        return self.void if kind == TypeKind.VOID else self.unknown

    def _describe_record(self, declaration: Cursor, native: NativeType | None) -> Ty:
        name = self._names.qualify_name(declaration, get_unqualified_name(declaration))
        native_arguments = native.get_type_arguments() if native else []
        arguments = [self.convert_type(argument) for argument in native_arguments if argument.kind != TypeKind.INVALID]
        integers = declaration.get_integer_arguments() if len(arguments) < len(native_arguments) else ()
        if name.startswith("std::"):
            arguments[1:] = [argument for argument in arguments[1:] if argument.name not in _DEFAULT_POLICIES]
        parts = [*(argument.id for argument in arguments), *map(str, integers)]
        ty = Ty(f"{name}<{', '.join(parts)}>" if parts else name, "record", name, tuple(arguments), native=native)
        ty.constants = integers
        if name == "std::array" and integers:
            ty.length = integers[0]

        definition = declaration.get_definition()
        ty.declaration = definition or declaration
        file = self._sources.get_file(ty.declaration).name
        parent = declaration.get_parent()
        if file is not None:
            ty.symbol = self._names.get_symbol(declaration)
            named_in_file = native and parent.kind not in Kind.FUNCTIONS and "(" not in name
            ty.id += f"@{file}" if named_in_file and not _is_nested_in_template(parent) else f"@{ty.symbol}"
            if definition and ty.id not in self._by_id:
                self._on_class(definition)
        elif _is_nested_in_template(parent):
            ty.id = f"{self.get_class_type(parent).id}::{ty.id.removeprefix(name.rpartition('::')[0] + '::')}"
        return ty


def _is_nested_in_template(parent: Cursor) -> bool:
    return parent.kind in Kind.RECORDS and parent.get_template() is not None
