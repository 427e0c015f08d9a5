"""The IR of code that does not compile."""

import pytest
from frontend.lowering import format_ir, iter_nodes, lower_source, split_dedented

from ortlint.ir.code import Opaque, RejectedCopy, Transfer

ERROR_CASES = {
    "a number that does not convert to the class that is returned": (
        "std::string f() { return count(); }",
        """
        block %0: int
          %0 = count()
          opaque %0, result
        return
        """,
    ),
    "an unknown function makes its arguments opaque, after the calls in them": (
        "void f(int* p, Box b) { mystery(p, b.data()); }",
        """
        block %2: int*
          %2 = Box::data[&b]()
          opaque p, %2
        """,
    ),
    "an unknown argument does not prevent call recovery": (
        "void f(int* p) { use(p, MYSTERY); use(MYSTERY, 1); }",
        """
        use(p, ?)
        use(?, 1)
        """,
    ),
    "a variable of unknown type": (
        "void f(int* p, int* q) { Mystery m(p); m.add(q); }",
        """
        let m: unknown
        opaque p, m
        opaque m, q
        """,
    ),
    "a dropped statement": (
        "void f(int* p) { for (auto item : mystery) use(p); count(); }",
        """
        opaque p
        count()
        """,
    ),
    "a statement dropped with no error of its own": (
        "void f(int* p, Mystery m) { for (auto item : m) use(p); }",
        "opaque m, p",
    ),
    "a dropped return still exits the function": (
        "int f(int* p) { if (p) { use(p); return MYSTERY; } return 0; }",
        """
        if p
          use(p, 0)
          opaque result
          return
        result = 0
        return
        """,
    ),
    "a statement skipped after a declaration that is not finished": (
        "int* f(int* p) { int stray\n return p; }",
        """
        let stray: int
        init stray
        opaque p, result
        return
        """,
    ),
    "an unknown condition takes either branch": (
        "void f() { if (MYSTERY) count(); }",
        """
        opaque
        if ?
          count()
        """,
    ),
    "inactive code is not opaque": (
        "Mystery m;\nvoid f(int* p) {\n#if 0\n  use(p);\n#endif\n  // use(p);\n  count();\n}",
        "count()",
    ),
}


@pytest.mark.parametrize(("source", "expected"), ERROR_CASES.values(), ids=ERROR_CASES)
def test_invalid_code_lowering(source, expected):
    assert format_ir(source) == split_dedented(expected)


def test_dropped_initializer_arguments_become_opaque():
    source = "struct A : Mystery { A(int* p) : Mystery(p) {} };"
    assert format_ir(source, "A::A") == ["opaque p"]
    assert lower_source(source).classes[0].incomplete


def test_opaque_reason_is_compiler_diagnostic():
    (opaque,) = iter_nodes(lower_source("void f() { mystery(); }").functions, Opaque)
    assert "mystery" in opaque.reason


COPIES = [
    ("Handle a = h;", "h"),
    ("Handle a(all[0]);", "all[0]"),
    ("Handle a = std::move(fixed);", "fixed"),
    ("all[0] = h;", "h"),
    ("sink(h);", "h"),
    ("Owner b = owner;", "owner"),
    ("Owner b{h};", "h"),
    ("auto [part] = owner;", "owner"),
    ("std::vector<Handle> list{h};", "h"),
    ("for (auto each : all) {}", "each"),
    ("auto l = [h] {};", "h"),
    ("auto l = [=] { use(&h); };", "h"),
    ("return h;", "h"),
]


@pytest.mark.parametrize(("statement", "source"), COPIES)
def test_deleted_copy_is_located_at_source_expression(statement, source):
    unit = lower_source(
        "struct Owner { Handle part; }; void sink(Handle);\n"
        f"Handle f(Handle& h, const Handle fixed, Owner owner, std::vector<Handle> all) {{\n{statement}\n}}"
    )
    (node,) = iter_nodes(unit.functions, RejectedCopy | Opaque | Transfer)
    assert isinstance(node, RejectedCopy)
    assert source in statement[node.loc.column - 1 : node.loc.end_column - 1]


def test_deleted_copy_in_constructor_initializer():
    source = "struct A { Handle h; A(const Handle& given) : h(given) {} };"
    assert format_ir(source, "A::A") == ["initialize h", "  rejected copy of Handle from *given"]
