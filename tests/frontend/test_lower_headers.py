"""A header's unreferenced definitions are lowered only for the job that asks for all headers."""

import pytest
from frontend.lowering import lower_source

from ortlint.project.job import Job

HEADER = """
struct OrtValue;
struct Base {
  void inherited(OrtValue*) {}
};
struct Holder {
  Holder() {}
  ~Holder() {}
  void called(OrtValue* value) { indirect(value); }
  void indirect(OrtValue*) {}
  void uncalled(OrtValue*) {}
  virtual void overridable(OrtValue*) {}
};
inline void unreferenced(OrtValue*) {}
inline OrtValue* global = nullptr;
"""
SOURCE = """
#include "{}"
struct Derived : Base {{}};
void f() {{ Holder().called(nullptr); }}
"""
REQUIRED = {"f", "global", "Base::inherited"} | {
    f"Holder::{name}" for name in ("Holder", "~Holder", "called", "indirect", "overridable")
}


@pytest.mark.parametrize(
    ("header", "all_headers", "is_complete"),
    [("shared.h", False, False), ("shared.h", True, True), ("main.h", False, True)],
)
def test_unreferenced_definitions_are_lowered_only_in_complete_headers(header, all_headers, is_complete):
    job = Job("", "main.cpp", "c++", complete_stems=None if all_headers else ())
    unit = lower_source(SOURCE.format(header), headers={header: HEADER}, is_complete=job.defines_all_of)
    expected = REQUIRED | {"Holder::uncalled", "unreferenced"} if is_complete else REQUIRED
    assert {function.name for function in unit.functions} == expected
