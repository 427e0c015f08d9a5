"""Qualified names and symbols of declarations."""

from collections.abc import Iterator
from zlib import crc32

from ortlint.frontend.clang import cursors
from ortlint.frontend.clang.cursor_kinds import Kind, TypeKind
from ortlint.frontend.clang.cursors import Cursor, NativeType
from ortlint.frontend.lower.sources import SourceManager
from ortlint.ir.code import Symbol

_UNNAMED_CLASS_USR = "@Sa"


def is_closure(declaration: Cursor) -> bool:
    return declaration.kind == Kind.CLASS and declaration.spelling.startswith("(lambda")


def get_unqualified_name(record: Cursor) -> str:
    if is_closure(record):
        return "(lambda)"
    return "(unnamed)" if cursors.is_anonymous(record) else record.spelling


def derive_symbol(symbol: Symbol, role: str) -> Symbol:
    """Return the symbol of an unnamed entity that belongs to `symbol`, such as its initialiser."""
    usr, _, file = symbol.rpartition("@")
    return f"{usr}#{role}@{file}"


def _iter_closure_arguments(declaration: Cursor) -> Iterator[Cursor]:
    """Yield the closure classes in the template arguments of `declaration` and of the scopes that enclose it."""
    if declaration.get_template():
        if declaration.kind in Kind.RECORDS:
            arguments = declaration.type.get_type_arguments()
        else:  # libclang does not expand a function's parameter pack, but its parameters do
            arguments = [*declaration.get_type_arguments(), *(it.type for it in declaration.arguments)]
        for argument in arguments:
            yield from _iter_closures(argument)
    if (parent := declaration.get_parent()).kind in Kind.RECORDS | Kind.FUNCTIONS:
        yield from _iter_closure_arguments(parent)


def _iter_closures(native: NativeType) -> Iterator[Cursor]:
    while native.kind != TypeKind.INVALID and (native := native.get_unqualified_type()).kind != TypeKind.RECORD:
        native = native.get_pointee_type()
    if native.kind == TypeKind.RECORD:
        record = native.get_declaration()
        yield from [record] if is_closure(record) else _iter_closure_arguments(record)


class NameResolver:
    def __init__(self, sources: SourceManager) -> None:
        self._sources = sources
        self._prefixes: dict[int, str] = {}

    def qualify_name(self, declaration: Cursor, name: str) -> str:
        return self._get_prefix(declaration.get_parent()) + name

    def get_symbol(self, declaration: Cursor) -> Symbol:
        """Return the USR of `declaration` with its file.

        The file is that of the definition for a class, and otherwise that of the first declaration.
        """
        primary_declaration = declaration.get_definition() if declaration.kind in Kind.RECORDS else None
        primary_declaration = primary_declaration or declaration.get_first_declaration()
        file = self._sources.get_file(primary_declaration).name
        usr = declaration.get_usr()
        if file is not None and (not usr or is_closure(declaration) or is_closure(declaration.get_parent())):
            # The lambdas of one macro expansion share a USR.
            usr += f"#{primary_declaration.position.offset}.{primary_declaration.position.get_spelling_location()[3]}"
        if file is not None and _UNNAMED_CLASS_USR in usr:
            # As template arguments, all the lambdas of one function share a USR.
            closures = " ".join(map(self.get_symbol, _iter_closure_arguments(declaration)))
            usr += f"#{crc32(closures.encode()):08x}" if closures else ""
        return f"{usr}@{file or ''}"

    def _get_prefix(self, scope: Cursor) -> str:
        prefix = self._prefixes.get(scope.identity)
        if prefix is None:
            prefix = self._prefixes[scope.identity] = self._compute_prefix(scope)
        return prefix

    def _compute_prefix(self, scope: Cursor) -> str:
        if scope.kind in Kind.RECORDS:
            return self.qualify_name(scope, get_unqualified_name(scope)) + "::"
        if scope.kind == Kind.NAMESPACE and not cursors.is_inline_namespace(scope) and not cursors.is_anonymous(scope):
            return self.qualify_name(scope, scope.spelling) + "::"
        return self._get_prefix(scope.get_parent()) if scope.kind in (Kind.NAMESPACE, Kind.LINKAGE) else ""
