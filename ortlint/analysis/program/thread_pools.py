"""Recognises a thread pool by its types: a class that holds threads and a container of callables."""

from typing import TYPE_CHECKING

from ortlint.analysis.program.verb_traits import VerbTrait
from ortlint.ir.code import TypeId

if TYPE_CHECKING:
    from ortlint.analysis.program.view import ProgramView


def is_callable_wrapper(view: ProgramView, type_id: TypeId | None) -> bool:
    """Return True for a class such as `std::function`, whose type argument is a signature."""
    return view.types[view.types.get_element(type_id)].kind == "function" and view.types[type_id].kind == "record"


def find_thread_member(view: ProgramView, class_type: TypeId | None) -> str | None:
    """Return the name of a member of `class_type` or of a base that is a thread, or a container of threads."""
    fields = (it for owner in view.types.get_class_hierarchy(class_type) for it in view.types.get_fields(owner))
    return next((field.name for field in fields if _holds_threads(view, field.type)), None)


def _holds_threads(view: ProgramView, type_id: TypeId | None) -> bool:
    if not view.types.get_model(type_id):
        return False
    name = view.types[type_id].name
    constructors = view.get_overloads(f"{name}::{name.rpartition('::')[2]}")
    is_thread = any(view.has_trait(effect, VerbTrait.SPAWNS) for it in constructors for effect in it.effects)
    return is_thread or _holds_threads(view, view.types.get_element(type_id))
