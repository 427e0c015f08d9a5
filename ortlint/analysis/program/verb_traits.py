"""The properties of a model verb that matter outside its handler. `effects/verbs.py` assigns them."""

from enum import Flag, auto


class VerbTrait(Flag):
    __hash__ = object.__hash__  # that of `Enum` runs Python code

    NONE = 0
    READ_ONLY = auto()  # changes no operand
    QUERY = auto()  # changes only its subject, to a value derived from its object
    ALLOCATES = auto()
    BORROWS = auto()  # its subject keeps a pointer into its object
    READS = auto()  # the library uses its subject
    FREES = auto()
    TAKES_OBJECT = auto()  # changes its object too, or takes ownership of it
    COPIES_SCALARS = auto()  # its subject gets no pointer from its object
    JOINS = auto()  # takes a share of a program-wide counted object
    CALLS = auto()  # runs a callback
    FORKS = auto()  # may add a path
    SPAWNS = auto()  # starts a task on another thread
    WAITS = auto()  # for such a task
    KEEPS_DEFAULT_CHECKS = auto()  # its operands are checked and havocked like arguments that no effect names
    KEEPS_LENGTH = auto()  # of a string receiver, although the method is not const
    UPDATES_KEYS = auto()  # records the only change to the keys of a map or set
    KEEPS_ARGUMENTS = auto()  # the call writes through none of them, although their types allow it
    CONSTRUCTS = auto()  # it forwards its object to a constructor
