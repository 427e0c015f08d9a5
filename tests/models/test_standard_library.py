"""The models cover the bundled libc++, so that these tests fail on a class that a new libclang release adds."""

from fnmatch import fnmatchcase
from pathlib import Path

import pytest
from clang.cindex import CursorKind
from frontend.declarations import format_includes, parse_code

from ortlint.frontend.clang import libclang
from ortlint.frontend.headers import bundled
from ortlint.models import load_models
from ortlint.models.loader import expand_braces

MODELS = load_models()
LINES = (Path(__file__).parent / "neutral_std.txt").read_text().splitlines()
NEUTRAL = {f"std::{name}" for line in LINES if line and not line.startswith("#") for name in expand_braces(line)}
CLASS_KINDS = {
    CursorKind.CLASS_DECL,
    CursorKind.STRUCT_DECL,
    CursorKind.CLASS_TEMPLATE,
    CursorKind.CLASS_TEMPLATE_PARTIAL_SPECIALIZATION,
}
STATE_KINDS = {CursorKind.FIELD_DECL, CursorKind.CONSTRUCTOR}
INLINE_NAMESPACES = {"__1", "__fs"}


def iter_classes(parent, scope=""):
    """Yield the qualified name and the cursor of each class that is declared in a namespace under `parent`."""
    for cursor in parent.get_children():
        if cursor.kind == CursorKind.NAMESPACE:
            inner_scope = scope if cursor.spelling in INLINE_NAMESPACES else f"{scope}{cursor.spelling}::"
            yield from iter_classes(cursor, inner_scope)
        elif cursor.kind in CLASS_KINDS and scope and cursor.semantic_parent.kind == CursorKind.NAMESPACE:
            yield scope + cursor.spelling, cursor


@pytest.fixture(scope="module")
def classes():
    headers = sorted(path.name for path in Path(bundled.LIBCXX).glob("[a-z]*") if path.is_file() and not path.suffix)
    supplements = [Path(bundled.PRELUDE) / name for name in ("move_only_function.h", "views.h")]
    unit = parse_code(format_includes(*headers, *supplements), "c++23", bodies=False)
    assert [error.message for error in libclang.get_errors(unit) if error.path.startswith(bundled.PRELUDE)] == []
    return list(iter_classes(unit.cursor))


@pytest.fixture(scope="module")
def stateful_names(classes):
    """The public classes that have a data member or a constructor."""
    return {
        name
        for name, cursor in classes
        if "::_" not in name and any(child.kind in STATE_KINDS for child in cursor.get_children())
    }


def is_neutral(name):
    return any(fnmatchcase(name, pattern) for pattern in NEUTRAL)


def test_stateful_classes_are_modelled_or_neutral(stateful_names):
    assert len(stateful_names) > 300
    assert sorted(name for name in stateful_names if name not in MODELS.types and not is_neutral(name)) == []


def test_no_modelled_class_is_listed_as_neutral():
    assert sorted(filter(is_neutral, MODELS.types)) == []


def test_each_neutral_entry_matches_a_class(classes):
    assert sorted(it for it in NEUTRAL if not any(fnmatchcase(name, it) for name, _ in classes)) == []


def test_modelled_internal_classes_exist(classes):
    internal_names = {name for name in MODELS.types if name.startswith("std::") and "::__" in name}
    declared = {name for name, _ in classes}
    assert sorted(name for name in internal_names if name.removesuffix("::__iterator") not in declared) == []
