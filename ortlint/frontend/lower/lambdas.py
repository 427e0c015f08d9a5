"""Lower lambda expressions to objects of their closure classes."""

from collections.abc import Iterator

from ortlint.frontend.clang import cursors
from ortlint.frontend.clang.cursor_kinds import Kind
from ortlint.frontend.clang.cursors import Cursor
from ortlint.frontend.lower import deleted_copies, initialization, lvalues
from ortlint.frontend.lower.builder import FunctionBuilder
from ortlint.frontend.lower.callees import Signature
from ortlint.frontend.lower.constructors import make_address, make_load
from ortlint.frontend.lower.context import Closure, LoweringContext
from ortlint.frontend.lower.types import Ty
from ortlint.ir.code import DefaultInit, Field, LValue, RejectedCopy, Store, Transfer
from ortlint.ir.location import Loc
from ortlint.ir.unit import Class, Member


def build_closure(builder: FunctionBuilder, unwrapped: Cursor, target: LValue) -> None:
    ty, loc = builder.get_type(unwrapped), builder.get_loc(unwrapped)
    closure = Closure(unwrapped)
    members = []
    builder.emit(DefaultInit(loc, target, ty.id, parts_follow=True))
    for field, variable, explicit in _iter_captures(unwrapped, ty):
        name = variable.spelling if variable else "this"
        if name in closure.captures:
            continue
        member = closure.captures[name] = builder.types.get_declared_type(field)
        members.append(Member(name, member.id, builder.get_name_loc(field), public=False))
        initializer = variable.initializer if variable and explicit and _is_init_capture(variable, field) else None
        if initializer:
            initialization.lower_initializer(builder, Field(target, name), member, initializer)
            continue
        source = lvalues.lower_variable(builder, variable) if variable else lvalues.get_this_object(builder)
        if member.kind == "record" and deleted_copies.is_rejected_capture(builder, unwrapped, field, member):
            builder.emit(RejectedCopy(members[-1].loc, member.id, source))
        else:
            _emit_capture(builder, Field(target, name), member, source, members[-1].loc, variable is None)
    for signature in _register_closure(builder.context, ty, closure, loc, members):
        builder.add_reference(signature)


def lower_unevaluated_closure(context: LoweringContext, definition: Cursor) -> None:
    """Lower the closure class `definition` if no statement has created it, as for a lambda in `decltype`."""
    ty, loc = context.types.get_class_type(definition), context.sources.get_loc(definition)
    if loc and ty.native and not ty.native.get_fields() and _list_call_operators(ty):
        for signature in _register_closure(context, ty, Closure(definition), loc, []):
            context.add_reference(signature)


def _register_closure(
    context: LoweringContext, ty: Ty, closure: Closure, loc: Loc, members: list[Member]
) -> list[Signature]:
    """Add the class of `closure` if it is new, and queue and return its call operators."""
    if not (ty.symbol and ty.native) or ty in context.closures:
        return []
    context.closures[ty] = closure
    context.classes[ty.symbol] = Class(ty.symbol, ty.id, ty.name, loc, (), tuple(members), ())
    operators = [*_list_call_operators(ty), *context.call_operators.get(ty.native.get_declaration().identity, ())]
    operators = [method for method in operators if method.spelling == "operator()"]
    for method in operators:
        context.worklist.add(method)
    return list(map(context.callees.get_signature, operators))


def _list_call_operators(ty: Ty) -> list[Cursor]:
    return [method for method in ty.native.get_methods() if method.spelling == "operator()"] if ty.native else []


def find_call_operator(builder: FunctionBuilder, conversion: Cursor) -> Cursor | None:
    """Return the function that `conversion` returns a pointer to, if it is a member of a closure class."""
    ty = builder.types.get_class_type(conversion.get_parent())
    return next(iter(_list_call_operators(ty)), None) if ty in builder.context.closures else None


def _emit_capture(builder: FunctionBuilder, target: LValue, ty: Ty, source: LValue, loc: Loc, is_this: bool) -> None:
    if ty.is_object:
        builder.emit(Transfer(loc, target, source, ty.id, move=False))
    else:
        builder.emit(
            Store(loc, target, make_address(source) if is_this or ty.kind == "reference" else make_load(source, ty))
        )


def _is_init_capture(variable: Cursor, field: Cursor) -> bool:
    return bool(variable.position.encoding == field.position.encoding)


def _iter_captures(unwrapped: Cursor, ty: Ty) -> Iterator[tuple[Cursor, Cursor | None, bool]]:
    """Yield each closure field, the variable it captures (None for `this`), and whether the capture is explicit.

    The fields are unnamed, but each has the location of its variable's capture or first use.
    """
    fields = ty.native.get_fields() if ty.native else []
    explicit_captures = {
        child.position.encoding: child.referenced for child in unwrapped.children if child.kind == Kind.CAPTURE
    }
    used: dict[int, Cursor] = {}
    if any(field.position.encoding not in explicit_captures for field in fields):
        for node in unwrapped.children[-1].iter_descendants():
            variable = node.referenced if node.kind in (Kind.NAME, Kind.CAPTURE) else None
            if variable and variable.kind in Kind.VARIABLES and cursors.has_static_storage(variable) <= 0:
                used.setdefault(node.position.encoding, variable)
    for field in fields:
        position = field.position.encoding
        yield field, explicit_captures.get(position) or used.get(position), position in explicit_captures
