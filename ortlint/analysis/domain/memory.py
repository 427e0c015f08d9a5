"""What the heap operations need beside the state of a path."""

from dataclasses import dataclass, field
from typing import Protocol

from ortlint.analysis.debug_log import LogContext
from ortlint.analysis.domain.state import State
from ortlint.analysis.domain.values import AbstractValue, Obj, Path, Ref, Unknown
from ortlint.analysis.program.types import TypeResolver
from ortlint.analysis.program.view import ProgramView
from ortlint.ir.code import Symbol, TypeId
from ortlint.ir.location import Loc
from ortlint.models.schema import ObjectKind


@dataclass(slots=True)
class ObjectTable:
    """The objects that all paths of one entry point share."""

    library: Obj = field(default_factory=lambda: Obj(escaped=True))  # the model operand `global`
    pending: Obj = field(default_factory=Obj)  # the model operand `pending`
    globals: dict[Symbol, Obj] = field(default_factory=dict)
    pointees: dict[tuple[Unknown, AbstractValue], Obj] = field(default_factory=dict)  # of unknown pointers
    edges: dict[tuple[Obj, Path, Obj], tuple[Ref, Loc]] = field(default_factory=dict)  # for the ownership graph


@dataclass(slots=True)
class CurrentStatement:
    """One execution of a statement. Its paths get the same symbol and heap objects, so that they can be joined."""

    loc: Loc
    unknown: Unknown = field(default_factory=Unknown)
    allocations: dict[tuple[TypeId | None, ObjectKind | None, str, int], Obj] = field(default_factory=dict)


class Memory(LogContext, Protocol):
    state: State
    view: ProgramView
    types: TypeResolver
    objects: ObjectTable
    statement: CurrentStatement
