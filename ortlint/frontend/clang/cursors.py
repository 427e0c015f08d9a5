"""A thin, fast view of libclang's syntax tree.

`clang.cindex` checks and wraps every result, which costs several times the call itself. Here the C structures are the
Python objects, and each caches its properties. They are valid while their translation unit is alive.
"""

import ctypes
from collections.abc import Callable, Iterator
from ctypes import POINTER, Structure, byref, c_char_p, c_int, c_longlong, c_size_t, c_uint, c_void_p, py_object
from typing import Any

from clang import cindex

from ortlint.frontend.clang.cursor_kinds import UNARY_OPERATORS, Kind

# ctypes raises this instead of a RecursionError that occurs during argument conversion.
CallError = ctypes.ArgumentError

_PUBLIC = 1
_INTEGER_RESULT = 1
_INTEGRAL_ARGUMENT = 4
_TERSE_OUTPUT = 17


class fast_cached_property[T]:
    """`functools.cached_property` without its checks on the first access, which is the only access to most cursors."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute
        self._name = compute.__name__

    def __get__(self, instance: object, owner: object = None) -> T:
        result = instance.__dict__[self._name] = self._compute(instance)
        return result


class _String(Structure):
    _fields_ = (("data", c_void_p), ("flags", c_uint))

    def consume_text(self) -> str:
        data: bytes | None = _get_c_string(self)
        _dispose_string(self)
        return data.decode(errors="replace") if data else ""


class Position(Structure):
    _fields_ = (("sources", c_void_p), ("language", c_void_p), ("encoding", c_uint))

    @property
    def in_macro(self) -> bool:
        return bool(self.encoding >> 31)

    def get_file_location(self) -> tuple[int | None, int, int, int]:
        """Return the file, line, column and offset.

        They are those of the expansion for a macro body, and of the source text for a macro argument.
        """
        _get_file_location(self, *_OUT_POINTERS)
        return _FILE.value, _LINE.value, _COLUMN.value, _OFFSET.value

    def get_file_and_offset(self) -> tuple[int | None, int]:
        """Like `get_file_location`, without the line.

        Computing the line makes clang read the whole file, even if it is precompiled.
        """
        _get_file_location(self, *_OUT_POINTERS_WITHOUT_LINE)
        return _FILE.value, _OFFSET.value

    @property
    def offset(self) -> int:
        return self.get_file_and_offset()[1]

    def get_spelling_location(self) -> tuple[int | None, int, int, int]:
        """Return file, line, column and offset of the token's spelling, which may be in a macro definition."""
        _get_spelling_location(self, *_OUT_POINTERS)
        return _FILE.value, _LINE.value, _COLUMN.value, _OFFSET.value


class Extent(Structure):
    _fields_ = (("sources", c_void_p), ("language", c_void_p), ("first", c_uint), ("last", c_uint))

    @property
    def start(self) -> Position:
        return Position(self.sources, self.language, self.first)

    @property
    def end(self) -> Position:
        return Position(self.sources, self.language, self.last)


class NativeType(Structure):
    _fields_ = (("kind", c_int), ("identity", c_void_p), ("unit", c_void_p))

    def get_unqualified_type(self) -> NativeType:
        """Return the canonical type without qualifiers."""
        return _unqualified(_canonical_type(self))

    def is_const(self) -> bool:
        return bool(_is_const(_canonical_type(self)))

    def get_spelling(self) -> str:
        return _type_spelling(self).consume_text()

    def get_pointee_type(self) -> NativeType:
        return _pointee(self)

    def get_element_type(self) -> NativeType:
        return _element(self)

    def get_array_length(self) -> int | None:
        length = _array_size(self)
        return length if length >= 0 else None

    def get_result_type(self) -> NativeType:
        return _result_type(self)

    def get_parameter_types(self) -> list[NativeType]:
        return [_parameter_type(self, index) for index in range(_parameter_count(self))]

    def get_type_arguments(self) -> list[NativeType]:
        """Return the template arguments with packs expanded. A non-type argument gives an invalid type."""
        return [_type_argument(self, index) for index in range(_type_argument_count(self))]

    def get_declaration(self) -> Cursor:
        return _type_declaration(self)

    def get_fields(self) -> list[Cursor]:
        return self._collect_members(_visit_fields)

    def get_bases(self) -> list[Cursor]:
        return self._collect_members(_visit_bases)

    def get_methods(self) -> list[Cursor]:
        return self._collect_members(_visit_methods)

    def _collect_members(self, visit: Callable[..., int]) -> list[Cursor]:
        found: list[Cursor] = []
        visit(self, _collect_member, found)
        return found


class Cursor(Structure):
    """A `CXCursor`. `identity` identifies a declaration, and `node` an expression."""

    _fields_ = (("kind", c_int), ("extra", c_int), ("identity", c_void_p), ("node", c_void_p), ("unit", c_void_p))
    kind: int
    identity: int

    @fast_cached_property
    def children(self) -> list[Cursor]:
        found: list[Cursor] = []
        _visit_children(self, _collect_child, found)
        return found

    @fast_cached_property
    def operands(self) -> list[Cursor]:
        return [child for child in self.children if child.kind in Kind.OPERANDS]

    @fast_cached_property
    def arguments(self) -> list[Cursor]:
        """The arguments of a call, or the parameters of a function."""
        count = _argument_count(self)
        if count < 0 and self.kind == Kind.FUNCTION_TEMPLATE:
            return [child for child in self.children if child.kind == Kind.PARAMETER]
        return [_argument(self, index) for index in range(count)]

    @fast_cached_property
    def type(self) -> NativeType:
        return _cursor_type(self)

    @fast_cached_property
    def spelling(self) -> str:
        return _cursor_spelling(self).consume_text()

    @fast_cached_property
    def referenced(self) -> Cursor | None:
        return _referenced(self)._get_if_valid()

    @fast_cached_property
    def extent(self) -> Extent:
        return _extent(self)

    @fast_cached_property
    def position(self) -> Position:
        return _position(self)

    @fast_cached_property
    def unary_operator(self) -> str:
        index = _unary_operator(self)
        return UNARY_OPERATORS[index] if index < len(UNARY_OPERATORS) else ""

    def get_first_children(self, limit: int) -> list[Cursor]:
        found: list[Cursor] = []
        _visit_children(self, _collect_first_children, (found, limit))
        return found

    def iter_descendants(self) -> Iterator[Cursor]:
        """Yield this cursor and all its descendants in source order, without recursion."""
        pending = [self]
        while pending:
            cursor = pending.pop()
            yield cursor
            pending.extend(reversed(cursor.children))

    def get_usr(self) -> str:
        return _usr(self).consume_text()

    def get_parent(self) -> Cursor:
        return _semantic_parent(self)

    def get_first_declaration(self) -> Cursor:
        return _canonical_cursor(self)

    def get_definition(self) -> Cursor | None:
        return _definition(self)._get_if_valid()

    def get_template(self) -> Cursor | None:
        """Return the template that this declaration instantiates or specialises."""
        return _specialized_template(self)._get_if_valid()

    @fast_cached_property
    def initializer(self) -> Cursor | None:
        """The initialiser of a variable, or the default argument of a parameter."""
        return _initializer(self)._get_if_valid()

    def get_result_type(self) -> NativeType:
        return _cursor_result_type(self)

    def get_declared_kind(self) -> int:
        """Return `kind`, or for a function template the kind of its instantiations."""
        return _template_kind(self) if self.kind == Kind.FUNCTION_TEMPLATE else self.kind

    def is_public(self) -> bool:
        return _access(self) <= _PUBLIC

    def get_overloads(self) -> list[Cursor]:
        return [_overload(self, index) for index in range(_overload_count(self))]

    def get_overridden_methods(self) -> list[Cursor]:
        array, count = POINTER(Cursor)(), c_uint()
        _overridden(self, byref(array), byref(count))
        found = [Cursor.from_buffer_copy(array[index]) for index in range(count.value)]
        if found:
            _dispose_overridden(array)
        return found

    def get_type_arguments(self) -> list[NativeType]:
        """Return the template arguments of a function's specialisation. One that is not a type is invalid."""
        return [_argument_type(self, index) for index in range(_template_argument_count(self))]

    def get_integer_arguments(self) -> tuple[int, ...]:
        """Return the integer template arguments of a specialisation."""
        indices = range(_template_argument_count(self))
        return tuple(_argument_value(self, i) for i in indices if _argument_kind(self, i) == _INTEGRAL_ARGUMENT)

    def evaluate_integer(self) -> int | None:
        """Return the value of an integer constant expression, or None."""
        result = _evaluate(self)
        if not result:
            return None
        value = _result_integer(result) if _result_kind(result) == _INTEGER_RESULT else None
        _dispose_result(result)
        return value

    def format_declaration(self) -> str:
        """Pretty-print this declaration with its attributes and without its body."""
        policy = _printing_policy(self)
        _set_policy(policy, _TERSE_OUTPUT, 1)
        text = _pretty_printed(self, policy).consume_text()
        _dispose_policy(policy)
        return text

    def _get_if_valid(self) -> Cursor | None:
        return None if self.kind in Kind.NO_CURSOR else self


def get_root_cursor(unit: cindex.TranslationUnit) -> Cursor:
    return _root(unit.obj)


def get_file_path(file: int) -> str:
    return _file_name(file).consume_text()


def get_file_contents(root: Cursor, file: int) -> bytes:
    """Return the contents of `file` as clang read them, which may come from an overlay."""
    size = c_size_t()
    data = _file_contents(root.unit, file, byref(size))
    return ctypes.string_at(data, size.value) if data else b""


def iter_errors(root: Cursor) -> Iterator[tuple[Position, str]]:
    for index in range(_diagnostic_count(root.unit)):
        diagnostic = _diagnostic(root.unit, index)
        if _severity(diagnostic) >= cindex.Diagnostic.Error:
            yield _diagnostic_position(diagnostic), _diagnostic_spelling(diagnostic).consume_text()


# The visitors only append, so no exception can be raised, and swallowed, inside one.
_ChildVisitor = ctypes.CFUNCTYPE(c_int, Cursor, Cursor, py_object)
_MemberVisitor = ctypes.CFUNCTYPE(c_int, Cursor, py_object)
_collect_child = _ChildVisitor(lambda child, _, found: found.append(child) or 1)
_collect_first_children = _ChildVisitor(lambda child, _, state: state[0].append(child) or len(state[0]) < state[1])
_collect_member = _MemberVisitor(lambda member, found: found.append(member) or 1)

_FILE, _LINE, _COLUMN, _OFFSET = c_void_p(), c_uint(), c_uint(), c_uint()
_OUT_POINTERS = (byref(_FILE), byref(_LINE), byref(_COLUMN), byref(_OFFSET))
_OUT_POINTERS_WITHOUT_LINE = (byref(_FILE), None, None, byref(_OFFSET))

# A separate library handle isolates these prototypes from those of `cindex`. The calls are too short to benefit from
# releasing the GIL.
_library = ctypes.PyDLL(cindex.conf.lib._name)


def _bind_function(name: str, result: type[Any] | None, *parameters: type[Any]) -> Any:
    """Bind `clang_<name>`. Without `parameters`, ctypes passes structures and integers unconverted, which is faster."""
    function = _library[f"clang_{name}"]
    function.restype = result
    if parameters:
        function.argtypes = parameters
    return function


_Predicate = Callable[[Cursor], int]
_CursorGetter = Callable[..., Cursor]
_TypeGetter = Callable[..., NativeType]
_StringGetter = Callable[..., _String]
_IntegerGetter = Callable[..., int]

is_definition: _Predicate = _bind_function("isCursorDefinition", c_uint)
is_invalid: _Predicate = _bind_function("isInvalidDeclaration", c_uint)
is_anonymous: _Predicate = _bind_function("Cursor_isAnonymous", c_uint)
is_anonymous_member: _Predicate = _bind_function("Cursor_isAnonymousRecordDecl", c_uint)
is_inline_namespace: _Predicate = _bind_function("Cursor_isInlineNamespace", c_uint)
is_bit_field: _Predicate = _bind_function("Cursor_isBitField", c_uint)
is_dynamic_call: _Predicate = _bind_function("Cursor_isDynamicCall", c_int)
is_variadic: _Predicate = _bind_function("Cursor_isVariadic", c_uint)
is_static_method: _Predicate = _bind_function("CXXMethod_isStatic", c_uint)
is_const_method: _Predicate = _bind_function("CXXMethod_isConst", c_uint)
is_virtual: _Predicate = _bind_function("CXXMethod_isVirtual", c_uint)
is_pure: _Predicate = _bind_function("CXXMethod_isPureVirtual", c_uint)
is_defaulted: _Predicate = _bind_function("CXXMethod_isDefaulted", c_uint)
is_deleted: _Predicate = _bind_function("CXXMethod_isDeleted", c_uint)
is_copy_constructor: _Predicate = _bind_function("CXXConstructor_isCopyConstructor", c_uint)
is_move_constructor: _Predicate = _bind_function("CXXConstructor_isMoveConstructor", c_uint)
is_copy_assignment: _Predicate = _bind_function("CXXMethod_isCopyAssignmentOperator", c_uint)
is_move_assignment: _Predicate = _bind_function("CXXMethod_isMoveAssignmentOperator", c_uint)
has_attributes: _Predicate = _bind_function("Cursor_hasAttrs", c_uint)
is_thread_local: _Predicate = _bind_function("getCursorTLSKind", c_int)
has_static_storage: _Predicate = _bind_function("Cursor_hasVarDeclGlobalStorage", c_int)
has_external_storage: _Predicate = _bind_function("Cursor_hasVarDeclExternalStorage", c_int)

_root: _CursorGetter = _bind_function("getTranslationUnitCursor", Cursor)
_argument: _CursorGetter = _bind_function("Cursor_getArgument", Cursor)
_referenced: _CursorGetter = _bind_function("getCursorReferenced", Cursor)
_semantic_parent: _CursorGetter = _bind_function("getCursorSemanticParent", Cursor)
_canonical_cursor: _CursorGetter = _bind_function("getCanonicalCursor", Cursor)
_definition: _CursorGetter = _bind_function("getCursorDefinition", Cursor)
_specialized_template: _CursorGetter = _bind_function("getSpecializedCursorTemplate", Cursor)
_initializer: _CursorGetter = _bind_function("Cursor_getVarDeclInitializer", Cursor)
_overload: _CursorGetter = _bind_function("getOverloadedDecl", Cursor)
_type_declaration: _CursorGetter = _bind_function("getTypeDeclaration", Cursor)

_cursor_type: _TypeGetter = _bind_function("getCursorType", NativeType)
_cursor_result_type: _TypeGetter = _bind_function("getCursorResultType", NativeType)
_canonical_type: _TypeGetter = _bind_function("getCanonicalType", NativeType)
_unqualified: _TypeGetter = _bind_function("getUnqualifiedType", NativeType)
_pointee: _TypeGetter = _bind_function("getPointeeType", NativeType)
_element: _TypeGetter = _bind_function("getArrayElementType", NativeType)
_result_type: _TypeGetter = _bind_function("getResultType", NativeType)
_parameter_type: _TypeGetter = _bind_function("getArgType", NativeType)
_type_argument: _TypeGetter = _bind_function("Type_getTemplateArgumentAsType", NativeType)

_cursor_spelling: _StringGetter = _bind_function("getCursorSpelling", _String)
_type_spelling: _StringGetter = _bind_function("getTypeSpelling", _String)
_usr: _StringGetter = _bind_function("getCursorUSR", _String)
_file_name: _StringGetter = _bind_function("getFileName", _String, c_void_p)
_pretty_printed: _StringGetter = _bind_function("getCursorPrettyPrinted", _String, Cursor, c_void_p)
_diagnostic_spelling: _StringGetter = _bind_function("getDiagnosticSpelling", _String, c_void_p)
_get_c_string = _bind_function("getCString", c_char_p)
_dispose_string = _bind_function("disposeString", None)

_is_const: _IntegerGetter = _bind_function("isConstQualifiedType", c_uint)
_array_size: _IntegerGetter = _bind_function("getArraySize", c_longlong)
_parameter_count: _IntegerGetter = _bind_function("getNumArgTypes", c_int)
_type_argument_count: _IntegerGetter = _bind_function("Type_getNumTemplateArguments", c_int)
_argument_count: _IntegerGetter = _bind_function("Cursor_getNumArguments", c_int)
_overload_count: _IntegerGetter = _bind_function("getNumOverloadedDecls", c_uint)
_template_kind: _IntegerGetter = _bind_function("getTemplateCursorKind", c_int)
_template_argument_count: _IntegerGetter = _bind_function("Cursor_getNumTemplateArguments", c_int)
_argument_kind: _IntegerGetter = _bind_function("Cursor_getTemplateArgumentKind", c_int)
_argument_type: _TypeGetter = _bind_function("Cursor_getTemplateArgumentType", NativeType)
_argument_value: _IntegerGetter = _bind_function("Cursor_getTemplateArgumentValue", c_longlong)
_unary_operator: _IntegerGetter = _bind_function("getCursorUnaryOperatorKind", c_int)
_access: _IntegerGetter = _bind_function("getCXXAccessSpecifier", c_int)

_visit_children = _bind_function("visitChildren", c_uint, Cursor, _ChildVisitor, py_object)
_visit_fields = _bind_function("Type_visitFields", c_uint, NativeType, _MemberVisitor, py_object)
_visit_bases = _bind_function("visitCXXBaseClasses", c_uint, NativeType, _MemberVisitor, py_object)
_visit_methods = _bind_function("visitCXXMethods", c_uint, NativeType, _MemberVisitor, py_object)
_overridden = _bind_function("getOverriddenCursors", None)
_dispose_overridden = _bind_function("disposeOverriddenCursors", None)

_extent: Callable[[Cursor], Extent] = _bind_function("getCursorExtent", Extent)
_position: Callable[[Cursor], Position] = _bind_function("getCursorLocation", Position)
_get_file_location = _bind_function("getFileLocation", None)
_get_spelling_location = _bind_function("getSpellingLocation", None)
_file_contents = _bind_function("getFileContents", c_void_p, c_void_p, c_void_p, POINTER(c_size_t))

_evaluate = _bind_function("Cursor_Evaluate", c_void_p)
_result_kind: _IntegerGetter = _bind_function("EvalResult_getKind", c_int, c_void_p)
_result_integer: _IntegerGetter = _bind_function("EvalResult_getAsLongLong", c_longlong, c_void_p)
_dispose_result = _bind_function("EvalResult_dispose", None, c_void_p)

_printing_policy = _bind_function("getCursorPrintingPolicy", c_void_p)
_set_policy = _bind_function("PrintingPolicy_setProperty", None, c_void_p, c_int, c_uint)
_dispose_policy = _bind_function("PrintingPolicy_dispose", None, c_void_p)

_diagnostic_count: _IntegerGetter = _bind_function("getNumDiagnostics", c_uint, c_void_p)
_diagnostic = _bind_function("getDiagnostic", c_void_p, c_void_p, c_uint)
_severity: _IntegerGetter = _bind_function("getDiagnosticSeverity", c_int, c_void_p)
_diagnostic_position = _bind_function("getDiagnosticLocation", Position, c_void_p)
