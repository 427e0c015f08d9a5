"""The IR of `new` and `delete` expressions that select user-declared operators."""

import pytest
from frontend.lowering import format_ir, lower_source, split_dedented

from ortlint.ir.printer import format_class

DECLARATIONS = """
namespace std { struct nothrow_t {}; extern const nothrow_t nothrow; }
struct Arena {};
void* operator new(size_t, Arena&);
struct Pooled {
  static void* operator new(size_t);
  static void* operator new(size_t, const std::nothrow_t&);
  static void* operator new(size_t, void*);
  static void* operator new(size_t, Arena*);
  static void* operator new[](size_t);
  static void operator delete(void*, Arena*);
  static void operator delete(void*, size_t);
  static void operator delete[](void*);
};
struct Inheriting : Pooled {};
struct Hiding : Pooled { static void operator delete(void*); };
"""
FORMS = {
    "scalar": (
        "void f(Pooled* p) { p = new Pooled; delete p; }",
        """
        block %1: Pooled*, %2: Pooled*
          %2 = new Pooled with Pooled::operator new
          init *%2
          %1 = %2
          p = %1
        delete p with Pooled::operator delete
        """,
    ),
    "array": (
        "void f(Pooled* p) { p = new Pooled[count()]; delete[] p; }",
        """
        block %1: Pooled*, %2: int, %3: Pooled*
          %2 = count()
          %3 = new Pooled[] with Pooled::operator new[]
          init *%3
          %1 = %3
          p = %1
        delete[] p with Pooled::operator delete[]
        """,
    ),
    "inherited": (
        "void f(Inheriting* p) { p = new Inheriting; delete p; }",
        """
        block %1: Inheriting*, %2: Inheriting*
          %2 = new Inheriting with Pooled::operator new
          init *%2
          %1 = %2
          p = %1
        delete p with Pooled::operator delete
        """,
    ),
    "hidden by derived class": (
        "void f(Hiding* p) { delete p; delete[] p; }",
        """
        delete p with Hiding::operator delete
        delete[] p with Pooled::operator delete[]
        """,
    ),
    "global scope operator": (
        "void f(Pooled* p) { p = ::new Pooled; ::delete p; ::delete[] p; }",
        """
        block %1: Pooled*, %2: Pooled*
          %2 = new Pooled
          init *%2
          %1 = %2
          p = %1
        delete p
        delete[] p
        """,
    ),
    "nothrow": (
        "void f(Pooled* p) { p = new (std::nothrow) Pooled; }",
        """
        block %1: Pooled*, %2: Pooled*
          %2 = new Pooled with Pooled::operator new
          init *%2
          %1 = %2
          p = %1
        """,
    ),
    "placement at address": (
        "void f(Pooled* p, char* storage) { p = new (storage) Pooled; }",
        """
        block %2: Pooled*, %3: Pooled*
          %3 = storage
          init *%3
          %2 = %3
          p = %2
        """,
    ),
    "class-specific placement": (
        "void f(Pooled* p, Arena* arena) { p = new (arena) Pooled; }",
        """
        block %2: Pooled*, %3: Pooled*
          %3 = Pooled::operator new(?, arena)
          init *%3
          %2 = %3
          p = %2
        """,
    ),
    "global placement": (
        "void f(int* p, Arena& arena) { p = new (arena) int; }",
        """
        block %2: int*
          %2 = ?
          init *%2
          p = %2
        """,
    ),
}


@pytest.mark.parametrize(("source", "expected"), FORMS.values(), ids=FORMS)
def test_operator_selection(source, expected):
    assert format_ir(DECLARATIONS + source) == split_dedented(expected)


def test_class_records_deallocators_for_smart_pointers():
    unit = lower_source(DECLARATIONS)
    (record,) = (record for record in unit.classes if record.name == "Hiding")
    assert format_class(unit, record).splitlines()[-2:] == [
        "  deallocated with Hiding::operator delete",
        "  deallocated with Pooled::operator delete[]",
    ]


def test_sized_deallocator_is_selected_over_placement_overload():
    unit = lower_source(DECLARATIONS)
    (record,) = (record for record in unit.classes if record.name == "Pooled")
    assert unit.callees[record.deallocator].parameters == ("void*", "unsigned long")
