"""The unit's table of callee signatures."""

import re
from dataclasses import dataclass
from typing import Literal

from ortlint.frontend.clang import cursors
from ortlint.frontend.clang.cursor_kinds import Kind, TypeKind
from ortlint.frontend.clang.cursors import Cursor, NativeType
from ortlint.frontend.lower.names import NameResolver, derive_symbol, get_unqualified_name
from ortlint.frontend.lower.sources import SourceManager
from ortlint.frontend.lower.types import Ty, TypeTable
from ortlint.ir.code import Symbol
from ortlint.ir.unit import Callee

SpecialMember = Literal["copy", "move", "copy-assign", "move-assign"]
CalleeKind = Literal["function", "method", "constructor", "destructor"]

_NORETURN = re.compile(r"\b_*noreturn_*\b|\b_Noreturn\b")
# Whether clang marks these as noreturn depends on the C library's headers and on the flags.
_TERMINATING_FUNCTIONS = frozenset({"exit", "_exit", "_Exit", "quick_exit", "abort", "terminate", "__assert_fail"})


@dataclass(slots=True, eq=False)
class Signature:
    """A callee's signature.

    `declaration` is None for a function pointer, or a constructor that clang does not expose.
    """

    symbol: Symbol
    callee: Callee
    parameters: list[Ty]
    result: Ty
    declaration: Cursor | None = None
    special: SpecialMember | None = None


class CalleeTable:
    def __init__(self, sources: SourceManager, names: NameResolver, types: TypeTable) -> None:
        self._sources = sources
        self._names = names
        self._types = types
        self._signatures: dict[int, Signature] = {}
        self.table: dict[Symbol, Callee] = {}

    def get_signature(self, declaration: Cursor) -> Signature:
        """Return the signature of `declaration`: a function, or a function pointer field."""
        signature = self._signatures.get(declaration.identity)
        if signature is None:
            describe = self._describe_field if declaration.kind == Kind.FIELD else self._describe_function
            signature = self._signatures[declaration.identity] = describe(declaration)
        return signature

    def register(self, signature: Signature) -> Symbol:
        if self.table.setdefault(signature.symbol, signature.callee) != signature.callee and signature.callee.library:
            # USRs do not distinguish all the instantiations that involve lambdas.
            signature.symbol = derive_symbol(signature.symbol, ",".join(signature.callee.parameters))
            self.table[signature.symbol] = signature.callee
        return signature.symbol

    def make_implicit_constructor(self, ty: Ty, parameters: list[Ty]) -> Signature:
        """Return the signature of a library constructor of `ty` that is known only from its `parameters`."""
        ids = tuple(parameter.id for parameter in parameters)
        callee = Callee(f"{ty.name}::{ty.name.rpartition('::')[2]}", "constructor", ids, library=True)
        return Signature(f"{ty.id}({', '.join(ids)})@", callee, parameters, self._types.void)

    def get_prototype(self, function: NativeType) -> tuple[list[Ty], Ty]:
        return [
            self._types.convert_type(parameter) for parameter in function.get_parameter_types()
        ], self._types.convert_type(function.get_result_type())

    def _describe_field(self, field: Cursor) -> Signature:
        parameters, result = self.get_prototype(field.type.get_unqualified_type().get_pointee_type())
        name = self._names.qualify_name(field, field.spelling)
        callee = Callee(name, "function", tuple(ty.id for ty in parameters), self._is_library(field))
        return Signature(self._names.get_symbol(field), callee, parameters, result)

    def _describe_function(self, declaration: Cursor) -> Signature:
        kind, name = _get_kind_and_name(declaration)
        name = self._names.qualify_name(declaration, name)
        library = self._is_library(declaration)
        function = declaration.type.get_unqualified_type()
        parameters, result = self.get_prototype(function)
        if self._sources.has_errors and cursors.is_invalid(declaration):
            parameters = [self._types.get_declared_type(parameter) for parameter in declaration.arguments]
            result = self._types.unknown if result.id.startswith("int") else result
        noreturn = result.kind == "void" and (
            (library and name.removeprefix("std::") in _TERMINATING_FUNCTIONS)
            or (kind != "constructor" and _is_noreturn(declaration, function))
        )
        callee = Callee(
            name,
            kind,
            tuple(ty.id for ty in parameters),
            library,
            const=kind == "method" and bool(cursors.is_const_method(declaration)),
            noreturn=noreturn,
            constants=self._get_constants(declaration, name, parameters),
            lifetimebound=_find_lifetimebound_indices(declaration) if result.kind != "number" else (),
            type_argument=_get_type_argument(declaration) if library and kind == "function" else "",
        )
        special = _classify_special_member(declaration) if kind == "constructor" or name.endswith("operator=") else None
        return Signature(self._names.get_symbol(declaration), callee, parameters, result, declaration, special)

    def _get_constants(self, declaration: Cursor, name: str, parameters: list[Ty]) -> tuple[int, ...]:
        """Return the integer template arguments. The type that `holds_alternative` tests counts as its index."""
        if declaration.kind != Kind.FUNCTION:
            return ()
        if name != "std::holds_alternative" or not parameters:
            return declaration.get_integer_arguments()
        tested = [*map(self._types.convert_type, declaration.get_type_arguments()[:1])]
        return tuple(index for index, it in enumerate(parameters[0].unreferenced.arguments) if it in tested)

    def _is_library(self, declaration: Cursor) -> bool:
        return self._sources.get_file(declaration.get_first_declaration()).name is None


def _get_type_argument(declaration: Cursor) -> str:
    """Return the first template argument of a static method, which libclang exposes only in its printed form."""
    if declaration.kind == Kind.FUNCTION or declaration.get_template() is None:
        return ""
    return declaration.format_declaration().partition(f"{declaration.spelling}<")[2].partition(">(")[0]


def _get_kind_and_name(declaration: Cursor) -> tuple[CalleeKind, str]:
    match declaration.get_declared_kind():
        case Kind.CONSTRUCTOR:
            return "constructor", get_unqualified_name(declaration.get_parent())
        case Kind.DESTRUCTOR:
            return "destructor", "~" + get_unqualified_name(declaration.get_parent())
        case Kind.CONVERSION:
            return "method", "operator cast"
        case Kind.METHOD if not cursors.is_static_method(declaration):
            return "method", declaration.spelling
    return "function", declaration.spelling


def _classify_special_member(method: Cursor) -> SpecialMember | None:
    if cursors.is_copy_constructor(method):
        return "copy"
    if cursors.is_move_constructor(method):
        return "move"
    if cursors.is_copy_assignment(method):
        return "copy-assign"
    return "move-assign" if cursors.is_move_assignment(method) else None


def _is_noreturn(declaration: Cursor, function: NativeType) -> bool:
    """Return True for a noreturn function. GNU's attribute is in the type; the others are only on their declaration."""
    if function.get_spelling().endswith("((noreturn))"):
        return True
    return bool(cursors.has_attributes(declaration)) and any(
        _NORETURN.search(redeclaration.format_declaration())
        for redeclaration in (declaration, declaration.get_first_declaration())
    )


def _find_lifetimebound_indices(declaration: Cursor) -> tuple[int, ...]:
    marked = tuple(
        index
        for index, parameter in enumerate(declaration.arguments)
        if cursors.has_attributes(parameter) and "lifetimebound" in parameter.format_declaration()
    )
    # On the object, the attribute is part of the method's type as written.
    declared_type = (declaration.get_first_declaration() if declaration.kind != Kind.FUNCTION else declaration).type
    on_object = (
        declared_type.kind == TypeKind.ATTRIBUTED and "lifetimebound" in declared_type.get_spelling().rpartition(")")[2]
    )
    return (-1, *marked) if on_object else marked
