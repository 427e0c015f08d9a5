"""The edits that rules propose, tested on text alone. `«...»` marks the locations of the hazard."""

import re

import pytest
from ortlint_rules.fixes.move import add_move, classify_copy_context
from ortlint_rules.fixes.reorder import reorder_members
from ortlint_rules.fixes.temporary import name_temporary
from ortlint_rules.support.member_dependencies import MemberDependency

from ortlint.findings import Finding, Report
from ortlint.fix import validate_fixes
from ortlint.plugin import Hazard, Loc, MemberOrder, Ownership, Party, Source, Step


class MarkedSource:
    def __init__(self, text, others=None):
        self.texts = {"a.h": re.sub("[«»]", "", text), **(others or {})}
        self.names = re.findall("«(.*?)»", text, re.DOTALL)
        ends = [self._get_position(re.sub("[«»]", "", text[: mark.start()])) for mark in re.finditer("[«»]", text)]
        self.locs = [Loc("a.h", *start, *end) for start, end in zip(ends[::2], ends[1::2], strict=True)]

    @staticmethod
    def _get_position(prefix):
        return prefix.count("\n") + 1, len(prefix.rpartition("\n")[2].encode()) + 1

    def get_source(self, file):
        if file not in self.texts:
            raise FileNotFoundError(file)
        return Source(self.texts[file])

    def apply_fix(self, fix, file="a.h"):
        if fix is None:
            return None
        finding = Finding(code="X1", rule="x", severity="error", message="", loc=self.locs[0], scope="", fix=fix)
        clean = Report(root="", findings=(), rules=(), files=())
        return validate_fixes([finding], clean, self.get_source, lambda texts: clean, lambda *texts: []).texts.get(file)


def apply_move_fix(text, owners=()):
    code = MarkedSource(text)
    return code.apply_fix(add_move(code.locs[0], code.get_source, owners))


@pytest.mark.parametrize(
    "text",
    [
        "void f() { Ort::Value t = make(); /* é */ v.push_back(«t»); }",
        "void f(const Foo& a, Ort::Value t) { keep(«t»); }",
        "A::A(std::vector<Ort::Value> t) : t_(«t») {}",
        "auto f() -> Foo<int> { auto t = make(); run(&t); other.t = «t»; }",
        "void f() { for (;;) { auto t = make(); v.push_back(«t»); } }",
        'void f() { auto t = make(); if (a) { keep(«t»); } puts("t"); }  void g() { use(t); }',
        "void f() { std::map<const char*, Ort::Value> t; keep(«t»); }",
        "int f() { V t; auto n = t.size(); keep(«t»); return n; }",
        "int f() { V t; int n = count(t); keep(«t»); return n; }",
        "void f() { V t; t.push_back(make()); fill(t, n); keep(«t»); use(n); }",
        "void f() { V t; float* p = t.GetTensorMutableData<float>(); keep(«t»); use(p); }",
        "void f() { V t; auto out = s.Run(o, n, &t, 1); keep(«t»); use(out); }",
        "void f() { V t; auto& r = t[0]; use(r); keep(«t»); }",
        "void f() { V t; for (auto& v : t) { use(v); } keep(«t»); }",
        "void f() { V t; if (t) { keep(«t»); } }",
    ],
)
def test_move_is_added_at_last_use_of_local(text):
    assert apply_move_fix(text) == text.replace("«t»", "std::move(t)")


@pytest.mark.parametrize(
    "text",
    [
        "void f() { auto t = make(); keep(«t»); use(t); }",
        "void f() { auto t = make(); keep(size(t), «t»); }",
        "void f() { const auto t = make(); keep(«t»); }",
        "void f() { Ort::Value const t = make(); keep(«t»); }",
        "void f() { static auto t = make(); keep(«t»); }",
        "void f(Ort::Value& t) { keep(«t»); }",
        "void f() { auto t = make(); { auto& t = other(); keep(«t»); } }",
        "void f() { auto t = make(); for (auto& [k, t] : m) keep(«t»); }",
        "struct A { Ort::Value t; void f() { keep(«t»); } };",
        "namespace n { Ort::Value t; void f() { keep(«t»); } }",
        "void g(Ort::Value t); void A::f() { keep(«t»); }",
        "void f() { auto t = make(); while (a) keep(«t»); }",
        "void f() { auto t = make(); do { if (a) { keep(«t»); } } while (a); }",
        "void f() { auto t = make(); auto g = [&] { keep(«t»); }; g(); g(); }",
        "void f() { auto t = make(); auto g = [&] { use(t); }; keep(«t»); g(); }",
        "void f() { auto t = make(); auto& r = t; keep(«t»); use(r); }",
        "void f() { auto t = make(); auto* p = &t; keep(«t»); use(p); }",
        "void f() { V t; const auto* p{&t}; keep(«t»); use(p); }",
        "void f() { V t; V& r(t); keep(«t»); use(r); }",
        "void f() { V t; VRef r = t; keep(«t»); use(r); }",
        "void f() { V t; auto& r = c ? u : t; keep(«t»); use(r); }",
        "void f() { V t; auto& r = t; auto* p = &r; keep(«t»); use(p); }",
        "void f() { V t; auto& r = t.front(); keep(«t»); use(r); }",
        "void f() { V t; auto& r = t.GetOutputs(); keep(«t»); use(r); }",
        "void f() { V t; auto& [a, b] = t; keep(«t»); use(a); }",
        "void f() { V t; auto p = std::addressof(t); keep(«t»); use(p); }",
        "void f() { V t; auto i = t.begin(); keep(«t»); use(i); }",
        "void f() { V t; this->p = std::addressof(t); keep(«t»); flush(); }",
        "void f() { V t; pointers.push_back(&t); keep(«t»); use(pointers); }",
        "void f() { V t; attach(holder, &t); keep(«t»); use(holder); }",
        "void f() { V t; Guard guard{t}; keep(«t»); }",
        "void f() { V t; auto g = [&r = t] { use(r); }; keep(«t»); g(); }",
        "void f() { V t; auto g = [p = &t] { use(p); }; keep(«t»); g(); }",
        "void f() { for (V t = make(); more();) { keep(«t»); } }",
        "void f() { V t; FOREACH(x, xs) { keep(«t»); } }",
        "void f() { V t; foreach(x, xs) keep(«t»); }",
        "void f(V t) try { keep(«t»); } catch (...) { use(t); }",
        "void A::f() { in >> t; keep(«t»); }",
        "#define DUMP() use(t)\nvoid f() { V t; keep(«t»); DUMP(); }",
        "void f() { auto t = make(); again: keep(«t»); goto again; }",
        "void f() { auto t = data(); keep(«t[0]»); }",
        "void f() { auto t = make(); keep(«t»); ",
    ],
)
def test_move_is_not_added_if_source_may_be_live(text):
    assert apply_move_fix(text) is None


def test_move_is_added_for_element_of_owning_container():
    assert apply_move_fix("V f() { auto t = run(); return «t.front()»; }", {"t"}).endswith(
        "return std::move(t.front()); }"
    )


@pytest.mark.parametrize(
    ("text", "context"),
    [
        ("void f() { S t; go([«t»] {}); }", "capture"),
        ("void f() { V t; for (auto v : «t») {} }", "loop"),
        ("void f() { V t; std::vector<V> all{«t»}; }", "list"),
    ],
)
def test_move_is_not_added_in_unsupported_context(text, context):
    code = MarkedSource(text)
    assert classify_copy_context(code.locs[0], code.get_source) == context
    assert apply_move_fix(text) is None


def apply_temporary_fix(text):
    code = MarkedSource(text)
    creation, use = code.locs
    steps = (Step("temporary-end", creation), Step("use", use))
    hazard = Hazard("use-after-end", "view", use, "f", Party("", "tensor", creation), Party("p", "pointer"), steps)
    return code.apply_fix(name_temporary(hazard, code.get_source, "owner"))


def test_temporary_fix_preserves_indent_and_line_endings():
    text = "void f() {\r\n\tint p_owner;\r\n\tconst float* p = «run(a, b)»[0].data();\r\n\t«use(p)»;\r\n}\r\n"
    assert "\r\n\tauto p_owner2 = run(a, b);\r\n\tconst float* p = p_owner2[0].data();\r\n" in apply_temporary_fix(text)


def test_temporary_is_hoisted_from_initializer_list():
    assert apply_temporary_fix("void f() { std::array<const char*, 1> p = {«name(0)».get()}; «use(p)»; }") == (
        "void f() { auto p_owner = name(0); std::array<const char*, 1> p = {p_owner.get()}; use(p); }"
    )


@pytest.mark.parametrize(
    "text",
    [
        "void f() { p = a ? «run()».data() : q; «use(p)»; }",
        "void f() { if (a) p = «run()».data(); «use(p)»; }",
        "void f() { if (a) {} else p = «run()».data(); «use(p)»; }",
        "void f() { for (;;) { v.push_back(«name()».get()); } «use(v)»; }",
        "void f() { switch (a) { case 1: p = «run()».data(); «use(p)»; } }",
        "void f() { auto *a = g(), *p = «run(a)».data(); «use(p)»; }",
        "void f() { switch (a) { case 1: g(); p = «run()».data(); «use(p)»; default: break; } }",
        "void f() { goto end; p = «run()».data(); «use(p)»; end: return; }",
        "void f() {\n#pragma omp critical\np = «run()».data(); «use(p)»; }",
        "void f() {\n#if A\n#pragma omp single\n#else\ng();\n#endif\np = «run()».data(); «use(p)»; }",
        "void f() {\n#if A\nif (a)\n#endif\np = «run()».data(); «use(p)»; }",
        "void f() { if (a)\n#if A\ng();\n#else\np = «run()».data(); «use(p)»;\n#endif\n}",
        "void f() { use(\n#if A\n«run()».data()\n#endif\n); «use(p)»; }",
        "void f() { foreach(x, xs) p = «run()».data(); «use(p)»; }",
        "void f() { OMP_CRITICAL\np = «run()».data(); «use(p)»; }",
        "void f() { a and (p = «run()».data()); «use(p)»; }",
        "void f() { Names p{next(), «name()».get()}; «use(p)»; }",
        "void f() { p.reset().add(«name()».get()); «use(p)»; }",
        "A::A() : p(«run()».data()) { «use(p)»; }",
        'void f() { p = first(«"text"»); «use(p)»; }',
    ],
)
def test_unhoistable_temporary_has_no_fix(text):
    assert apply_temporary_fix(text) is None


@pytest.mark.parametrize(
    "text",
    [
        "void f() { switch (a) { case 1: { p = «run()».data(); «use(p)»; } case 2: break; } }",
        "void f() { p = «run()».data(); «use(p)»; switch (a) { case 1: break; } }",
        "void f() {\n#if A\ng();\n#endif\np = «run()».data(); «use(p)»; }",
        "void f() {\n#pragma region input\np = «run()».data(); «use(p)»; }",
        "void f() { p = create(cpu(), «run()».data()); «use(p)»; }",
        "void f() { Names p{first.get(), «run()».get()}; «use(p)»; }",
    ],
)
def test_inserts_a_declaration_at_a_statement_boundary(text):
    assert "auto p_owner = run();" in apply_temporary_fix(text)


def apply_reorder_fix(text, others=None, file="a.h", borrows=()):
    code = MarkedSource(text, others)
    dependent, dependency = (Party(name, "", loc) for name, loc in zip(code.names, code.locs, strict=True))
    order = MemberOrder("ns::M", dependent, dependency, "destruction")
    hazard = Hazard("destroy-after-end", "env", code.locs[1], "ns::M", dependency, dependent, (), order)
    member_dependencies = [MemberDependency(Party(a, ""), Party(b, ""), "dependency") for a, b in borrows]
    return code.apply_fix(reorder_members(hazard, order, member_dependencies, Ownership(), code.get_source), file)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_reorder_moves_member_with_comments(newline):
    before = """\
class M {
  int n;  // count

  // The model.
  Session «s»{nullptr};
  // about what follows

  /// The runtime,
  /* one only. */
  Env «e»{1, "x"};  // é
};
"""
    after = """\
class M {
  int n;  // count

  /// The runtime,
  /* one only. */
  Env e{1, "x"};  // é
  // The model.
  Session s{nullptr};
  // about what follows

};
"""
    assert apply_reorder_fix(before.replace("\n", newline)) == after.replace("\n", newline)


def test_reorder_moves_member_within_line():
    assert apply_reorder_fix("struct M { S «s»; std::map<A, B> «e»; };") == "struct M { std::map<A, B> e; S s; };"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "class M {\n public:\n  S «s»;\n private:\n  E «e»;\n  int n;\n};",
            "class M {\n private:\n  E e;\n public:\n  S s;\n private:\n  int n;\n};",
        ),
        (
            "struct M {\n  int n;\n  S «s»;\nprivate:\n  E «e»;\n};",
            "struct M {\n  int n;\nprivate:\n  E e;\npublic:\n  S s;\nprivate:\n};",
        ),
        (
            "class M {\n  S «s»;\n  int n;\npublic:\n  E «e»{n};\n  void f();\n};",
            "class M {\n  int n;\npublic:\n  E e{n};\nprivate:\n  S s;\npublic:\n  void f();\n};",
        ),
    ],
)
def test_reorder_preserves_access_specifiers(before, after):
    assert apply_reorder_fix(before) == after


def test_reorder_updates_initialiser_lists_in_source_file():
    header = "class M : B {\n  M();\n  S «s»;\n  int n;\n  E «e»;\n};\n"
    source = "M::M() noexcept\n    : B(1),\n      s(e, {2, 3}),  // model\n      n{0},\n      e(4) {  // runtime\n}\n"
    assert apply_reorder_fix(header, {"a.cc": source}, "a.cc") == (
        "M::M() noexcept\n    : B(1),\n      e(4),  // runtime\n      s(e, {2, 3}),  // model\n      n{0} {\n}\n"
    )


@pytest.mark.parametrize(
    ("declarations", "initialiser", "borrows"),
    [
        ("", "{n}", ()),
        ("M() : e(n) {}", "", ()),
        ("int level();", " = level()", ()),
        ("", "", [("e", "n")]),
    ],
)
def test_reorder_moves_dependent_if_dependency_uses_intervening_member(declarations, initialiser, borrows):
    assert apply_reorder_fix(f"struct M {{ {declarations} S «s»; N n; E «e»{initialiser}; }};", borrows=borrows) == (
        f"struct M {{ {declarations} N n; E e{initialiser}; S s; }};"
    )


@pytest.mark.parametrize(
    "text",
    [
        "struct M { S «s»; N n{s}; E «e»{n}; };",
        "struct M { S «s»; E d, «e»; };",
        "struct M { S «s»;\n#if A\nE «e»;\n#endif\n};",
        "struct M {\nS «s»;\nDECLARE(M)\nE «e»;\n};",
        "struct M { S «s»; E «e»; auto operator<=>(const M&) const = default; };",
        "struct M : «S», «E» {};",
    ],
)
def test_unsafe_reorder_has_no_fix(text):
    assert apply_reorder_fix(text) is None
