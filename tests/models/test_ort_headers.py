"""The models cover the real headers, so that these tests fail on API added by a new ONNX Runtime release."""

from functools import cache
from pathlib import Path

import pytest
from clang.cindex import CursorKind
from frontend.declarations import collect_declarations, format_optional_includes, get_signature, parse_code

from ortlint.models import load_models
from ortlint.models.loader import expand_braces

MODELS = load_models()
LINES = (Path(__file__).parent / "neutral.txt").read_text().splitlines()
NEUTRAL = {name for line in LINES if line and not line.startswith("#") for name in expand_braces(line)}
BASE = CursorKind.CXX_BASE_SPECIFIER


@cache
def load_declarations(sdk):
    code = format_optional_includes("onnxruntime_cxx_api.h", "onnxruntime_training_cxx_api.h")
    return collect_declarations(parse_code(code, "c++17", directories=[sdk], bodies=False))


@pytest.fixture(scope="module", autouse=True)
def clear_declaration_cache():
    """libclang cannot dispose of a translation unit while the interpreter exits."""
    yield
    load_declarations.cache_clear()


def get_public_name(name):
    scope, _, member = name.rpartition("::")
    model = MODELS.types.get(scope)
    return f"{model.methods}::{member}" if model and model.methods else name


def is_modelled(name):
    """Return whether `name` has a model. A wildcard without effects only identifies the library and does not count."""
    return name in MODELS.calls or any(overload.lines for overload in MODELS.get_overloads(name))


def has_pointer_or_handle_type(cursor):
    if (found := get_signature(cursor)) is None:
        return False
    return any("*" in spelling or "Ort::" in spelling for spelling in (found.result, *found.parameters))


def test_pointer_and_handle_calls_are_modelled_or_neutral(sdk):
    calls = {name for name, cursors in load_declarations(sdk).items() if any(map(has_pointer_or_handle_type, cursors))}
    assert len(calls) > 300
    assert sorted({get_public_name(name) for name in calls if not is_modelled(name)} - NEUTRAL) == []


def test_no_modelled_call_is_listed_as_neutral():
    assert sorted(filter(is_modelled, NEUTRAL)) == []


def test_owning_wrappers_are_move_only(sdk):
    def is_owning_wrapper(cursor):
        bases = (child.type.get_canonical() for child in cursor.get_children() if child.kind == BASE)
        return any("Ort::detail::" in base.spelling and "Unowned" not in base.spelling for base in bases)

    wrappers = {
        name
        for name, cursors in load_declarations(sdk).items()
        if name.count("::") == 1 and any(map(is_owning_wrapper, cursors))
    }
    assert "Ort::Value" in wrappers
    assert sorted(name for name in wrappers if not (name in MODELS.types and MODELS.types[name].move_only)) == []


def test_created_handles_match_out_parameter_types(sdk):
    declared, checked_count = load_declarations(sdk), 0
    for name in declared.keys() & MODELS.calls.keys():
        for effect in (effect for overload in MODELS.calls[name] for effect in overload.effects):
            subject = effect.subject
            if "Api::" in name and effect.kind.startswith("Ort") and subject.dereferenced and not subject.steps:
                assert get_signature(declared[name][0]).parameters[subject.number] == f"{effect.kind} **", name
                checked_count += 1
    assert checked_count > 40
