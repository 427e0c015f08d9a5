"""The values of libclang's enumerations, as plain integers: looking up an `Enum` member is too slow for every node."""


class Kind:
    """`CXCursorKind`."""

    UNEXPOSED_DECL = 1
    STRUCT = 2
    UNION = 3
    CLASS = 4
    ENUM = 5
    FIELD = 6
    ENUMERATOR = 7
    FUNCTION = 8
    VARIABLE = 9
    PARAMETER = 10
    OBJC_INSTANCE_METHOD = 16
    OBJC_CLASS_METHOD = 17
    OBJC_IMPLEMENTATION = 18
    OBJC_CATEGORY_IMPLEMENTATION = 19
    METHOD = 21
    NAMESPACE = 22
    LINKAGE = 23
    CONSTRUCTOR = 24
    DESTRUCTOR = 25
    CONVERSION = 26
    TYPE_PARAMETER = 27
    CONSTANT_PARAMETER = 28
    TEMPLATE_PARAMETER = 29
    FUNCTION_TEMPLATE = 30
    CLASS_TEMPLATE = 31
    PARTIAL_SPECIALIZATION = 32
    BASE = 44
    MEMBER_NAME = 47
    OVERLOAD_SET = 49
    CAPTURE = 50
    NO_CURSOR = range(70, 74)

    EXPRESSIONS = range(100, 200)
    UNEXPOSED = 100
    NAME = 101
    MEMBER = 102
    CALL = 103
    INTEGER = 106
    FLOAT = 107
    IMAGINARY = 108
    STRING = 109
    CHARACTER = 110
    PARENTHESES = 111
    UNARY = 112
    SUBSCRIPT = 113
    BINARY = 114
    COMPOUND_ASSIGNMENT = 115
    CONDITIONAL = 116
    C_CAST = 117
    COMPOUND_LITERAL = 118
    INIT_LIST = 119
    STATEMENT_EXPRESSION = 121
    GNU_NULL = 123
    STATIC_CAST = 124
    DYNAMIC_CAST = 125
    REINTERPRET_CAST = 126
    CONST_CAST = 127
    FUNCTIONAL_CAST = 128
    TYPEID = 129
    BOOL = 130
    NULLPTR = 131
    THIS = 132
    THROW = 133
    NEW = 134
    DELETE = 135
    SIZEOF = 136
    SIZEOF_PACK = 143
    LAMBDA = 144
    CONCEPT = 153
    REQUIRES = 154
    PARENTHESISED_AGGREGATE = 155

    UNEXPOSED_STATEMENT = 200
    LABEL = 201
    COMPOUND = 202
    CASE = 203
    DEFAULT = 204
    IF = 205
    SWITCH = 206
    WHILE = 207
    DO = 208
    FOR = 209
    GOTO = 210
    CONTINUE = 212
    BREAK = 213
    RETURN = 214
    OBJC_AUTORELEASE_POOL = 221
    CATCH = 223
    TRY = 224
    RANGE_FOR = 225
    EMPTY = 230
    DECLARATIONS = 231
    BIT_CAST = 280

    ATTRIBUTES = range(400, 500)
    FRIEND = 603

    CLASS_TEMPLATES = frozenset({CLASS_TEMPLATE, PARTIAL_SPECIALIZATION})
    RECORDS = frozenset({STRUCT, UNION, CLASS}) | CLASS_TEMPLATES
    FUNCTIONS = frozenset({FUNCTION, METHOD, CONSTRUCTOR, DESTRUCTOR, CONVERSION, FUNCTION_TEMPLATE})
    OBJC_METHODS = frozenset({OBJC_INSTANCE_METHOD, OBJC_CLASS_METHOD})
    # Structured bindings, and the variable behind them, are unexposed.
    VARIABLES = frozenset({VARIABLE, PARAMETER, UNEXPOSED_DECL})
    CASTS = frozenset({C_CAST, STATIC_CAST, DYNAMIC_CAST, REINTERPRET_CAST, CONST_CAST, FUNCTIONAL_CAST, BIT_CAST})
    OPERANDS = frozenset(EXPRESSIONS) | {BIT_CAST}


class TypeKind:
    """`CXTypeKind`."""

    INVALID = 0
    VOID = 2
    BOOL = 3
    NULLPTR = 24
    POINTER = 101
    LVALUE_REFERENCE = 103
    RVALUE_REFERENCE = 104
    RECORD = 105
    ENUM = 106
    MEMBER_POINTER = 117
    ATTRIBUTED = 163

    INTEGERS = frozenset(range(BOOL, 21)) | {ENUM}
    # Includes complex numbers and SIMD vectors, whose values are not tracked either.
    FLOATS = frozenset({21, 22, 23, 30, 31, 32, 39, 40, 100, 113, 176})
    FUNCTIONS = frozenset({110, 111})
    ARRAYS = frozenset({112, 114, 115, 116})


UNARY_OPERATORS = ("", "x++", "x--", "++", "--", "&", "*", "+", "-", "~", "!", "__real", "__imag", "__extension__")
"""Spellings by `CXUnaryOperatorKind`."""
