"""The IR of function bodies that compile."""

import pytest
from frontend.lowering import find_function, format_ir, iter_nodes, lower_source, split_dedented

from ortlint.ir.code import Block, Call, Jump, Opaque, Transfer

CPP_CASES = {
    "a temporary is destroyed after its full expression": (
        "void f() { int* p = make().data(); }",
        """
        let p: int*
        block %1: Box
          %1 = make()
          p = Box::data[rvalue &%1]()
        """,
    ),
    "a reference extends a temporary, also through a member": (
        "void f() { const Box& b = make(); const int& n = make().size; }",
        """
        let b: const Box&, %1: Box, n: const int&, %3: Box
        %1 = make()
        b = &%1
        %3 = make()
        n = &%3.size
        """,
    ),
    "std::move extends nothing": (
        "void f() { Box&& b = std::move(make()); }",
        """
        let b: Box&&
        block %1: Box
          %1 = make()
          b = &%1
        """,
    ),
    "copies and moves are transfers": (
        "void f(Box a) { Box b = a; Box c = std::move(a); b = c; c = static_cast<Box&&>(b); }",
        """
        let b: Box, c: Box
        b = copy a
        c = move a
        b = copy-assign c
        c = move-assign b
        """,
    ),
    "only a plain return of a local is elidable": (
        "Box f(int k) { Box b; if (k) return std::move(b); return b; }",
        """
        let b: Box
        b = Box::Box()
        if k
          result = move b
          return
        result = move b elidable
        return
        """,
    ),
    "arguments by value, by reference and by default": (
        "void f(Box a) { take(a); look(std::move(a)); use(nullptr); }",
        """
        block %1: Box
          %1 = copy a
          take(rvalue &%1)
        look(&a)
        use(null, 0)
        """,
    ),
    "a converted number binds through a temporary": (
        "void f(std::vector<long>& v, long a, int b) { v.push_back(a); v.push_back(b); }",
        """
        std::vector::push_back[v](&a)
        block %3: long
          %3 = b
          std::vector::push_back[v](rvalue &%3)
        """,
    ),
    "library operators are calls": (
        "void f(std::unique_ptr<Box> p, std::vector<int> v) { v[0] = p->size; }",
        """
        block %2: Box*, %3: int&
          %2 = std::unique_ptr::operator->[&p]()
          %3 = std::vector::operator[][&v](0)
          *%3 = %2->size
        """,
    ),
    "pointer arithmetic, floats and constants": (
        "enum { K = 4 }; void f(float* p, int i) { p[K] = p[i] * 2; *p++ = 0; i += sizeof(char); p = 0; bool b = p; }",
        """
        let b: bool
        p[4] = ?(p[i])
        block %2: float*
          %2 = p
          p = offset(p, 1)
          *%2 = ?
        i = (i + 1)
        p = null
        b = (p != null)
        """,
    ),
    "temporaries of a condition are destroyed before its branches": (
        "void f() { if (make().ok()) count(); }",
        """
        block %2: bool
          block %0: Box, %1: bool
            %0 = make()
            %1 = Box::ok[rvalue &%0]()
            %2 = %1
          if %2
            count()
        """,
    ),
    "operators that short-circuit a call": (
        "bool f(Box* b) { return b && b->ok(); }",
        """
        block %1: bool, %2: bool
          if b
            %1 = Box::ok[b]()
            %2 = %1
          else
            %2 = 0
          result = %2
        return
        """,
    ),
    "a conditional is constructed in its destination": (
        "void f(Box a, int k) { Box b = k ? make() : a; }",
        """
        let b: Box
        if k
          b = make()
        else
          b = copy a
        """,
    ),
    "a for loop with omitted clauses": (
        "void f(int i) { for (; i;) break; for (i = 0;;) break; for (;; i++) continue; }",
        """
        while i
          break
        i = 0
        while 1
          break
        while 1
          continue
        step
          i = (i + 1)
        """,
    ),
    "a range-for over part of a temporary": (
        "void f() { for (int n : make().items()) use(&n); }",
        """
        block %2: std::vector<int>&, %3: int*
          block %0: Box, %1: std::vector<int>&
            %0 = make()
            %1 = Box::items[rvalue &%0]()
            %2 = %1
          for %3 in *%2
            block n: int
              n = *%3
              use(&n, 0)
        """,
    ),
    "structured bindings in a range-for": (
        "void f(std::vector<std::pair<int, int>> v) { for (auto [a, b] : v) {} }",
        """
        block %1: std::pair<int, int>*
          for %1 in v
            block [a, b]: std::pair<int, int>, a: int&, b: int&
              [a, b] = copy *%1
              a = &[a, b].first
              b = &[a, b].second
        """,
    ),
    "a switch with an init-statement": (
        "void f() { switch (int k = count(); k) { case 1: while (k) break; break; default: return; } }",
        """
        block k: int
          k = count()
          if (k == 1)
            goto case.2
          goto case.3
          case.2:
          while k
            break
          goto break.1
          case.3:
          return
          break.1:
        """,
    ),
    "try and catch": (
        "void f() { try { count(); } catch (const Box& e) { throw; } }",
        """
        try
          count()
        catch
          let e: const Box&
          e = ?
          throw
        """,
    ),
    "an initializer list copies, converts and applies defaults": (
        """
        struct Wrapper { operator int*() const; };
        struct Port { Box box; std::string name; int* data; int rank = 4; int* rest; };
        void f(Box b, Wrapper w) { Port p{b, "x", w}; }
        """,
        """
        let p: Port
        init p parts
        p.box = copy b
        p.name = std::string::string("x")
        p.data = Wrapper::operator cast[&w]()
        p.rank = 4
        p.rest = null
        """,
    ),
    "std::array and std::initializer_list": (
        "void f(int* p) { std::array<int*, 1> a{{p}}; std::vector<int*> v{p}; }",
        """
        let a: std::array<int*, 1>, v: std::vector<int*>
        init a parts
        a[0] = p
        block %3: int*[1]
          init %3 parts
          %3[0] = p
          v = std::vector::vector(&%3)
        """,
    ),
    "the forms of new and delete": (
        """
        #define DROP(p) delete[] p
        void f(size_t n) { auto* a = new size_t[n]; auto* b = new size_t(n); DROP(a); delete b; }
        """,
        """
        let a: unsigned long*, b: unsigned long*
        a = new unsigned long[]
        block %3: unsigned long*
          %3 = new unsigned long
          *%3 = n
          b = %3
        delete[] a
        delete b
        """,
    ),
    "every kind of capture": (
        "void f(Box a, int k, int* p) { auto l = [&, a, b = make(), p] { return k; }; }",
        """
        let l: (lambda)
        init l parts
        l.a = copy a
        l.b = make()
        l.p = p
        l.k = &k
        """,
    ),
    "a static local": (
        "void f() { static Box b(1); }",
        """
        once ::b
          ::b = Box::Box(1, 3)
        """,
    ),
    "virtual calls": (
        "struct A { virtual void m(); }; void f(A* a) { a->m(); a->A::m(); }",
        """
        virtual A::m[a]()
        A::m[a]()
        """,
    ),
    "function pointers": (
        """
        struct Api { void (*Free)(int*); };
        void keep(void (*const&)(int*));
        int (*pick())(int);
        void f(const Api* api) { api->Free(0); keep(api->Free); pick()(1); }
        """,
        """
        Api::Free(null)
        block %1: function*
          dereference api
          %1 = &Api::Free
          keep(&%1)
        block %2: function*
          %2 = pick()
          (%2)(1)
        """,
    ),
}


@pytest.mark.parametrize(("source", "expected"), CPP_CASES.values(), ids=CPP_CASES)
def test_cpp(source, expected):
    assert format_ir(source) == split_dedented(expected)


@pytest.mark.parametrize("standard", ["c++11", "c++14", "c++17"])
def test_prvalues_are_constructed_in_place(standard):
    source = "Box f() { Box a = make(); Box b = Box(1); return make(); }"
    expected = ["let a: Box, b: Box", "a = make()", "b = Box::Box(1, 3)", "result = make()", "return"]
    assert format_ir(source, standard=standard) == expected


def test_c():
    source = """
        typedef struct { int* p; int n; } Pair;
        Pair f(Pair in) {
          Pair out = {.n = ({ int t = in.n; t; })};
          if (!in.p) goto end;
          out = in;
        end:
          return (Pair){out.p};
        }
    """
    assert format_ir(source, name="main.c", standard="c11") == split_dedented(
        """
        let out: Pair
        init out parts
        block t: int
          t = in.n
          out.n = t
        out.p = null
        if !in.p
          goto end
        out = copy-assign in
        end:
        init result parts
        result.p = out.p
        result.n = 0
        return
        """
    )


def test_lambda_accesses_this_through_capture():
    source = "struct A { int* m; void f(int k) { [&] { use(m, k); }(); } };"
    assert format_ir(source, "(lambda)::operator()") == ["use(this->this->m, *this->k)"]


def test_objective_c_method_retains_cpp_statements():
    source = "@interface A @end\n@implementation A - (void)go:(int*)p { [self go:p]; use(p); } @end"
    assert format_ir(source, "go:", name="main.mm") == ["opaque p", "use(p, 0)"]


def test_transfer_location_spans_source_expression():
    (transfer,) = iter_nodes(lower_source("void f(Box* a) { Box b = a[0]; }").functions, Transfer)
    assert (transfer.loc.column, transfer.loc.end_column) == (26, 30)


def test_macro_location_applies_only_to_macro_body():
    unit = lower_source(
        """
        #define CHECK(e) do { int status = (e); \\
          if (status) { use(0); return; } } while (0)
        void f() { CHECK(count()); }
        """
    )
    function = find_function(unit, "f")
    written, expanded = iter_nodes(function, Call)
    assert (written.loc.macro, written.loc.column) == (None, 18)
    assert (expanded.loc.line, expanded.loc.macro.name, expanded.loc.macro.spelled.start) == (
        3,
        "CHECK",
        ("main.cpp", 2, 17),
    )
    _, scope = iter_nodes(function, Block)
    assert all(each.loc.macro.name == "CHECK" for each in (scope, *function.locals, *iter_nodes(function, Jump)))


LONG_CHAINS = {
    "operators": ("struct O { O& operator<<(int); }; void f(O& o) { o" + " << 1" * 1000 + "; }", 1000),
    "else if": ("void f(int k) { " + " else ".join(f"if (k == {n}) count();" for n in range(500)) + " }", 500),
    "sum": ("int f() { return count()" + " + count()" * 999 + "; }", 1000),
    "pointers": ("struct N { N* n; }; void f(N* p) { use(p" + "->n" * 500 + "); }", 1),
}


@pytest.mark.parametrize(("source", "call_count"), LONG_CHAINS.values(), ids=LONG_CHAINS)
def test_long_chains_are_fully_lowered(source, call_count):
    functions = lower_source(source).functions
    assert (len(list(iter_nodes(functions, Call))), list(iter_nodes(functions, Opaque))) == (call_count, [])


def test_excessive_nesting_becomes_opaque():
    (opaque,) = iter_nodes(lower_source("void f(int* p) " + "{" * 200 + "use(p);" + "}" * 200).functions, Opaque)
    assert (len(opaque.lvalues), opaque.reason) == (1, "the code is nested too deeply")


def test_literal_array_elements_are_omitted():
    assert format_ir("void f() { float t[][2] = {" + "{-1.5f, 2}," * 5000 + "}; }") == [
        "let t: float[2][5000]",
        "init t",
    ]


def test_pointer_with_cleanup_attribute_is_untracked():
    source = "void drop(int** p); void f(int* q) { int* p __attribute__((cleanup(drop))) = q; }"
    assert format_ir(source) == ["let p: int*&", "p = ?", "*p = q"]
