"""What the fixes assume about library functions and types, by unqualified name. Validation checks the result."""

import re

READER = re.compile(
    r"if|[aA]ssert|\w*printf|f?puts|string|str(?:n?cmp|n?casecmp|n?len|n?cpy|n?cat|n?dup|r?chr|str)"
    r"|Run|Bind(?:In|Out)put|AppendExecutionProvider_\w+"
)
"""A function or keyword that neither frees nor keeps a name or a handle that it is given."""

ARRAY_FUNCTION = re.compile(r"mem(?:cpy|move|set)|(?:copy|fill|generate)(?:_n)?|transform|iota|fread")
"""A function that reads or writes the elements of an array, and does not keep the pointer."""

VALUE_METHOD = re.compile(
    r"size|empty|count|length|capacity|contains|Run|(?:Is|Has)[A-Z]\w*"
    r"|Get(?:Tensor\w*(?:Data|Info)|(?:Input|Output)?(?:Count|TypeInfo|NameAllocated))"
)
"""A method whose result does not refer to the storage of its receiver."""

NON_RETAINING_CALLS = frozenset({"Run", "BindInput", "BindOutput", "sizeof", "decltype", "if", "while", "switch"})
"""Functions and keywords that keep no reference to a variable, and whose result is none."""

ARITHMETIC_TYPE = re.compile(r"(?:const )?(?:bool|char|short|int|long|unsigned|float|double|size_t|u?int\d+_t)")
