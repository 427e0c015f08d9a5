"""Every bound of the analysis. `docs/limits.md` describes them for users.

A step is one statement executed on one path. The references of a function are the symbols that its body names.
"""

# Paths. More than these counts are kept if they differ in a borrow, an invalidation or an obligation. A maximum is for
# each `#if` configuration that has paths of its own.
PATH_COUNT = 8
REDUCED_PATH_COUNT = 4  # in callees, after PATH_REDUCTION_STEP_COUNT steps
PATH_REDUCTION_STEP_COUNT = 2_000
MIN_PATH_COUNT = 2  # in callees, past the inline budget
MAX_EXHAUSTED_PATH_COUNT = 3  # in callees, past REPEATED_STEP_BUDGET; the loss is recorded
MAX_EXHAUSTED_METHOD_PATH_COUNT = 8  # the same in a method that a lifecycle calls, which is an entry point too
CAUGHT_PATH_COUNT = 4  # that enter the handlers of one `try`
EXIT_COUNT = 8  # pending jumps of one kind out of one scope
MAX_PATH_COUNT = 256  # past it, the loss is recorded
MAX_STEPS = 2_000_000  # past it, the file fails

# Loops
DEFAULT_UNROLL_COUNT = 2
MAX_UNROLL_COUNT = 4  # if the trip count is known
MAX_INDEXED_UNROLL_COUNT = 256  # to reach an element that is known to be invalid

# Calls
MAX_CALL_DEPTH = 100
FULL_INLINE_BUDGET = 4_000  # the step count above which a callee is inlined only if it exchanges pointers
INDIRECT_USE_INLINE_BUDGET = 300  # the same, if the entry point uses the library only through callees
LARGE_CALL_GRAPH_INLINE_BUDGET = 1_000  # the same, if it can reach more than MAX_SMALL_CALL_GRAPH_SIZE functions
MAX_SMALL_CALL_GRAPH_SIZE = 150
CALL_SITE_BUDGET = 500  # further steps for such a callee, the first time that a call to it is executed
MAX_NESTED_EXTENSION_COUNT = 32  # calls that have got CALL_SITE_BUDGET, after which one in a callee gets none
REPEATED_STEP_BUDGET = 3_000  # beyond the inline budget: steps of callees in a loop or on several paths
MIN_SUMMARIZED_STATEMENT_COUNT = 40  # with its callees; a smaller callee is inlined for the scalars that it computes
MAX_UTILITY_STATEMENT_COUNT = 200  # with its callees, of a callee of code that cannot reach the tracked library
SMALL_CALLEE_BUDGET_FACTOR = 2
MAX_SMALL_CALLEE_REFERENCE_COUNT = 16
MAX_ACCESSOR_STATEMENT_COUNT = 2
MAX_ACCESSOR_REFERENCE_COUNT = 4
MAX_FLAG_SETTER_REFERENCE_COUNT = 8
MAX_OVERRIDE_COUNT = 8  # that one virtual call is followed into
MAX_ARGUMENT_COUNT = 64  # that the model operand `args` covers
RECURSION_LIMIT = 20_000  # of Python

# Classes
MAX_METHOD_CALL_COUNT = 3  # between the constructor and the destructor
MAX_CONSTRUCTED_STATE_COUNT = 3  # on which the first method is called
MAX_FRONTIER_STATE_COUNT = 6  # on which a later method is called
MAX_DESTROYED_STATE_COUNT = 24  # on which the destructor is called, for each length of the call sequence
CLASS_STEP_BUDGET = 8 * FULL_INLINE_BUDGET
# Past it, a method that exceeded FULL_INLINE_BUDGET is not called again, and the loss is recorded.
LARGE_METHOD_STEP_BUDGET = 2 * CLASS_STEP_BUDGET

# Values
MAX_HISTORY_LENGTH = 8  # trace steps in one pointer
MAX_TERM_SIZE = 24  # operators in a symbolic term
MAX_HAVOC_DEPTH = 2  # pointers that an unknown callee is assumed to dereference
MAX_ARRAY_LENGTH = 8  # of an array whose elements are default-constructed
MAX_INITIALIZER_LIST_LENGTH = 32  # if it holds no pointer
MAX_RANK = 8  # of a shape whose dimensions are kept
MAX_OPERAND_ELEMENT_COUNT = 8  # without cells, that the model index `[*]` expands to
MAX_SMALL_STRING_LENGTH = 22  # the largest inline capacity of `std::string`, in libc++
