"""Type queries over the class definitions and the models."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import msgspec

from ortlint.analysis.program.linker import Program
from ortlint.ir.code import TypeId
from ortlint.ir.unit import Class, Member, Method, Type, Unit
from ortlint.models import Models
from ortlint.models.schema import ObjectKind, TypeModel

_UNKNOWN = Type("unknown")
_ALIASING = ("points", "shares")


class FieldInfo(NamedTuple):
    """A member of a class, or a field of a pair or tuple."""

    name: str
    type: TypeId
    member: Member | None = None


class TypeResolver(dict[TypeId | None, Type]):
    """Maps any id to its type, and caches each query. Of several definitions, the one nearest to `unit` is used."""

    def __init__(self, program: Program, models: Models, unit: Unit) -> None:
        self._program, self._models, self._unit = program, models, unit
        self.is_pointer = cache(self._is_pointer)
        self.is_object = cache(self._is_object)
        self.find_method = cache(self._find_method)
        self._list_part_types = cache(self._compute_part_types)
        self.list_contained_types = cache(lambda type_id: list(self.iter_contained_types(type_id, False)))
        self.get_model = cache(self._compute_model)
        self.get_definition = cache(self._compute_definition)
        self.get_element = cache(self._compute_element)
        self.get_fields = cache(self._compute_fields)
        self.get_field = cache(self._compute_field)
        self.get_object_kind = cache(self._compute_object_kind)
        self.find_move_only_type = cache(self._find_move_only_type)
        self.get_reachable_kinds = cache(self._compute_reachable_kinds)
        self.has_tracked_object = cache(self._has_tracked_object)
        self.is_tracked_owner = cache(self._is_tracked_owner)
        self.has_pointer = cache(self._has_pointer)
        self.has_alias = cache(self._has_alias)
        self.has_tracked_pointer = cache(self._has_tracked_pointer)
        self.has_modelled_part = cache(lambda type_id: self._has_contained_type(type_id, self.get_model))
        self.has_data_pointer = cache(self._has_data_pointer)
        self.has_noreturn_destructor = cache(self._has_noreturn_destructor)
        self.has_user_destructor = cache(self._has_user_destructor)
        self.is_pointer_free = cache(self._is_pointer_free)
        self.get_class_hierarchy = cache(self._compute_class_hierarchy)
        self.get_wrapper = cache(self._compute_wrapper)
        self.may_hold_code = cache(self._may_hold_code)

    def __missing__(self, type_id: TypeId | None) -> Type:
        found = self[type_id] = self._program.types.get(type_id or "", _UNKNOWN)
        return found

    def _is_pointer(self, type_id: TypeId | None) -> bool:
        return self[type_id].kind in ("pointer", "reference")

    def _is_object(self, type_id: TypeId | None) -> bool:
        return self[type_id].kind in ("record", "array")

    def is_callable(self, type_id: TypeId | None) -> bool:
        """Return True for a closure, a project's function object or a binder."""
        model = self.get_model(type_id)
        return bool(model.binds if model else self.find_method(type_id, "call"))

    def is_iterator(self, type_id: TypeId | None) -> bool:
        return (model := self.get_model(type_id)) is not None and model.iterator

    def is_view(self, type_id: TypeId | None) -> bool:
        """Return True if `type_id` is a non-iterator class that may point to storage that it does not own."""
        model = self.get_model(type_id)
        return model is not None and not model.iterator and (model.holds == "points" or model.can_borrow)

    def has_raw_data_pointer(self, type_id: TypeId) -> bool:
        """Return True if `type_id` is or contains a view, or a raw pointer or reference to scalars."""
        found = self[type_id]
        model = self.get_model(type_id)
        if (model and model.holds == "points") or (self.is_pointer(type_id) and not self.is_object(found.arguments[0])):
            return found.kind != "reference" or self[found.arguments[0]].kind != "number" or not found.const
        return any(self.has_raw_data_pointer(it) for it in found.arguments)

    def remove_reference(self, type_id: TypeId) -> TypeId:
        found = self[type_id]
        return found.arguments[0] if found.kind == "reference" else type_id

    def _find_method(self, type_id: TypeId | None, role: str) -> Method | None:
        definition = self.get_definition(type_id)
        return next((method for method in definition.methods if method.role == role), None) if definition else None

    def format_type(self, type_id: TypeId | None) -> str:
        found = self[type_id]
        inner = ", ".join(map(self.format_type, found.arguments))
        if found.kind == "record" and found.name != "std::basic_string":
            return f"{found.name}<{inner}>" if inner else found.name
        suffix = {"pointer": "*", "reference": "&", "array": "[]"}.get(found.kind)
        return inner + suffix if suffix else found.name.replace("basic_", "")

    def _compute_model(self, type_id: TypeId | None) -> TypeModel | None:
        found = self[type_id]
        model = self._models.types.get(found.name) if found.kind == "record" else None
        constants = dict(enumerate(found.constants))
        if model and model.inline_capacity and all(constants.get(index, -1) >= 0 for index in model.inline_capacity):
            return msgspec.structs.replace(model, holds="inline")
        return model

    def _compute_definition(self, type_id: TypeId | None) -> Class | None:
        symbol = self[type_id].symbol
        return self._program.find_class(symbol, self._unit) if symbol and not self.get_model(type_id) else None

    def _compute_element(self, type_id: TypeId | None) -> TypeId | None:
        arguments, model = self[type_id].arguments, self.get_model(type_id)
        if model and model.element:
            return model.element
        if not arguments or (model and (model.layout == "union" or (model.object and not model.deleter))):
            return None
        if model and model.layout == "map":
            entry = f"entry of {type_id}"
            self[entry] = Type("record", "std::pair", arguments[:2])
            return entry
        if model and model.iterator:
            return self.get_element(arguments[0])
        found = self[arguments[0]]
        return found.arguments[0] if found.kind == "array" and model and model.deleter else arguments[0]

    def _compute_fields(self, type_id: TypeId | None) -> tuple[FieldInfo, ...]:
        if definition := self.get_definition(type_id):
            return tuple(FieldInfo(member.name, member.type, member) for member in definition.members)
        model, arguments = self.get_model(type_id), self[type_id].arguments
        if not model or model.layout != "tuple":
            return ()
        if len(arguments) == 1 and model.fields:
            arguments *= len(model.fields)
        if model.binds:
            arguments = tuple(map(self.remove_reference, arguments))
        return tuple(map(FieldInfo, model.fields or map(str, range(len(arguments))), arguments, strict=False))

    def get_bases(self, type_id: TypeId | None) -> list[TypeId]:
        definition = self.get_definition(type_id)
        return [base.type for base in definition.bases] if definition else []

    def _compute_wrapper(self, type_id: TypeId | None) -> TypeId | None:
        """Return the modelled class that `type_id` is or derives from."""
        return next(filter(self.get_model, self.get_class_hierarchy(type_id)), None)

    def _compute_class_hierarchy(self, type_id: TypeId | None) -> list[TypeId]:
        """Return `type_id` and all its bases, most derived first."""
        found = [type_id] if type_id else []
        for current in found:
            found += [base for base in self.get_bases(current) if base not in found]
        return found

    def _compute_field(self, type_id: TypeId | None, name: str) -> FieldInfo | None:
        return next(
            (
                part
                for owner in self.get_class_hierarchy(type_id)
                for part in self.get_fields(owner)
                if part.name == name
            ),
            None,
        )

    def _compute_object_kind(self, type_id: TypeId | None) -> ObjectKind | None:
        """Return the kind of library object that a wrapper or raw handle of `type_id` refers to."""
        if model := self.get_model(type_id):
            if model.object:
                return self._models.objects.get(model.object)
            if model.layout != "single":
                return None
        elif not self.is_pointer(type_id):
            return None
        arguments = self[type_id].arguments
        deleter = self.get_model(arguments[1]) if len(arguments) > 1 else None
        return self._models.objects.get(deleter.object if deleter else self[self.get_element(type_id)].name)

    def iter_contained_types(self, type_id: TypeId | None, through_pointers: bool) -> Iterator[TypeId]:
        found = [type_id] if type_id else []
        seen = set(found)
        for current in found:
            yield current
            for inner in self._list_part_types(current, through_pointers):
                if inner not in seen:
                    seen.add(inner)
                    found.append(inner)

    def _compute_part_types(self, type_id: TypeId, through_pointers: bool) -> Sequence[TypeId]:
        model = self.get_model(type_id)
        if self.is_pointer(type_id) or (model and model.holds == "points"):
            return self[type_id].arguments[:1] if through_pointers else ()
        if model or self[type_id].kind == "array":
            return () if model and model.object else self[type_id].arguments
        return [part.type for part in self.get_fields(type_id)] + self.get_bases(type_id)

    def get_heap_element_types(self, type_id: TypeId | None) -> list[TypeId | None]:
        """Return the element types of the heap blocks that `type_id` owns."""
        return [
            self.get_element(inner)
            for inner in self.iter_contained_types(type_id, through_pointers=False)
            if self.get_model(inner)
        ]

    def _has_contained_type(self, type_id: TypeId | None, predicate: Callable[[TypeId], object]) -> bool:
        return any(map(predicate, self.list_contained_types(type_id)))

    def _compute_reachable_kinds(self, type_id: TypeId | None) -> frozenset[ObjectKind]:
        return frozenset(
            filter(None, map(self.get_object_kind, self.iter_contained_types(type_id, through_pointers=True)))
        )

    def _has_tracked_object(self, type_id: TypeId | None) -> bool:
        kinds = map(self.get_object_kind, self.iter_contained_types(type_id, through_pointers=True))
        return any(kind and kind.tracked for kind in kinds)

    def _is_tracked_owner(self, type_id: TypeId | None) -> bool:
        """Return True if `type_id` is a class of the project that owns a tracked object or has a handle of one."""
        parts = self.list_contained_types(type_id) if self.get_definition(type_id) else ()
        kinds = (self.get_object_kind(it) for it in parts if self[it].kind != "reference")
        return any(kind and kind.tracked for kind in kinds)

    def has_tracked_class(self, type_id: TypeId | None) -> bool:
        """Return True if `type_id` is or owns a class of the project that holds a tracked object."""
        return self._has_contained_type(type_id, lambda it: self.get_definition(it) and self.has_tracked_object(it))

    def has_incomplete_part(self, type_id: TypeId | None) -> bool:
        """Return True if `type_id` owns a class of the project that is only declared, as in the pimpl idiom."""
        return self._has_contained_type(type_id, lambda it: self[it].symbol and not self.get_definition(it))

    def _has_pointer(self, type_id: TypeId | None) -> bool:
        """Return True if `type_id` can hold a borrow."""

        def can_borrow(inner: TypeId) -> bool:
            model = self.get_model(inner)
            holds_handle = model and (model.object or (model.deleter and self.get_object_kind(inner)))
            return self.is_pointer(inner) or bool(holds_handle or (model and model.holds in ("points", "shares")))

        return self._has_contained_type(type_id, can_borrow)

    def _has_alias(self, type_id: TypeId | None) -> bool:
        """Return True if `type_id` can point to memory that it does not own alone."""
        return self._has_contained_type(
            type_id, lambda inner: self.is_pointer(inner) or ((it := self.get_model(inner)) and it.holds in _ALIASING)
        )

    def _has_tracked_pointer(self, type_id: TypeId | None) -> bool:
        """Like `has_pointer`, but False if `type_id` only shares plain data, as a matrix does."""

        def is_tracked(inner: TypeId) -> bool:
            model = self.get_model(inner)
            return self.is_pointer(inner) or bool(model and (model.holds == "points" or model.object or model.deleter))

        return self._has_contained_type(type_id, is_tracked) or self.has_user_destructor(type_id)

    def _has_data_pointer(self, type_id: TypeId | None) -> bool:
        """Return True if `type_id` contains a view, or a raw pointer to anything but a class."""

        def is_data_pointer(inner: TypeId) -> bool:
            model = self.get_model(inner)
            is_raw = self.is_pointer(inner) and self[self.get_element(inner)].kind != "record"
            return is_raw or bool(model and model.holds == "points" and not model.object)

        return self._has_contained_type(type_id, is_data_pointer)

    def _may_hold_code(self, type_id: TypeId | None) -> bool:
        """Return True if a library can call a function of the project through a `type_id`, even a type-erased one."""
        found, model = self[type_id], self.get_model(type_id)
        is_erased = model and not (found.arguments or model.object or model.can_borrow or self.is_pointer_free(type_id))
        is_code = found.symbol or found.kind in ("function", "unknown") or is_erased
        return bool(is_code) or any(map(self.may_hold_code, found.arguments))

    def _has_noreturn_destructor(self, type_id: TypeId | None) -> bool:
        """Return True for a class such as that of a fatal log message."""
        destructor = self.find_method(type_id, "destructor")
        return bool(destructor and (callee := self._program.callees.get(destructor.symbol)) and callee.noreturn)

    def _has_user_destructor(self, type_id: TypeId | None) -> bool:
        """Return True if destroying a `type_id` runs a user-defined destructor."""
        return self._has_contained_type(
            type_id, lambda inner: (it := self.find_method(inner, "destructor")) and it.definition == "written"
        )

    def _is_pointer_free(self, type_id: TypeId | None) -> bool:
        """Return True if `type_id` contains only scalars, strings and containers of scalars."""

        def is_nullable_or_move_only(inner: TypeId) -> bool:
            model = self.get_model(inner)
            return bool(model and (model.nullable or model.move_only))

        return not (
            self.has_pointer(type_id)
            or self.has_user_destructor(type_id)
            or self._has_contained_type(type_id, is_nullable_or_move_only)
        )

    def _find_move_only_type(self, type_id: TypeId | None) -> TypeId | None:
        """Return the move-only library type that a copy of `type_id` would have to copy, or None."""
        pending, seen = [type_id], {type_id}
        for current in pending:
            model, copy = self.get_model(current), self.find_method(current, "copy")
            if model and model.move_only:
                if self.has_tracked_object(current):
                    return current
                continue
            if model and (model.holds in ("points", "shares") or (model.nullable and model.layout != "union")):
                continue
            if model or self[current].kind == "array":
                inner = list(self[current].arguments)
            elif copy and copy.definition == "written":
                continue
            else:
                inner = [part.type for part in self.get_fields(current)] + self.get_bases(current)
            pending += [other for other in inner if other not in seen]
            seen.update(inner)
        return None
