"""The IR of each form of initialization."""

import pytest
from frontend.lowering import format_ir, split_dedented

DECLARATIONS = """
struct Derived : Box {};
struct Aggregate { Box box; int count = 7; };
struct View { Box& box; };
struct ConstView { const Box& box; };
struct Point { int x, y; };
struct Vertex : Point {};
struct Factory { operator Box(); };
"""
FORMS = {
    "direct value": (
        "void f(Box& x) { Box a(x); Box b(1); auto c(x); }",
        """
        let a: Box, b: Box, c: Box
        a = copy *x
        b = Box::Box(1, 3)
        c = copy *x
        """,
    ),
    "copy value": (
        "void f(Box& x) { Box a = x; Box b = 1; auto c = std::move(x); }",
        """
        let a: Box, b: Box, c: Box
        a = copy *x
        b = Box::Box(1, 3)
        c = move *x
        """,
    ),
    "list value": (
        "void f(Box& x) { Box a{x}; Box b = {1, 2}; Box c{}; auto d{x}; Box e{make()}; }",
        """
        let a: Box, b: Box, c: Box, d: Box, e: Box
        a = copy *x
        b = Box::Box(1, 2)
        c = Box::Box()
        d = copy *x
        e = make()
        """,
    ),
    "list scalar": (
        "void f(int n) { int a{n}; int b{}; auto c{n}; int* d = {&n}; const int& e = int{n}; }",
        """
        let a: int, b: int, c: int, d: int*, e: const int&, %6: int
        a = n
        b = 0
        c = n
        d = &n
        %6 = n
        e = &%6
        """,
    ),
    "auto initializer_list": (
        "void f(int n) { auto a = {n, 2}; }",
        """
        let a: std::initializer_list<int>, %2: int[2]
        init %2 parts
        %2[0] = n
        %2[1] = 2
        a = std::initializer_list::initializer_list(&%2)
        """,
    ),
    "direct and copy reference": (
        "void f(Box& x) { Box& a(x); Box& b = x; auto& c(x); auto&& d = x; }",
        """
        let a: Box&, b: Box&, c: Box&, d: Box&
        a = x
        b = x
        c = x
        d = x
        """,
    ),
    "list reference": (
        "void f(Box& x) { Box& a{x}; const Box& b = {x}; auto& c{x}; Box&& d{std::move(x)}; decltype(auto) e{x}; }",
        """
        let a: Box&, b: const Box&, c: Box&, d: Box&&, e: Box&
        a = x
        b = x
        c = x
        d = x
        e = x
        """,
    ),
    "list reference to base": (
        "void f(Derived& x) { Box& a{x}; }",
        """
        let a: Box&
        a = x
        """,
    ),
    "list reference to array": (
        "void f(int (&x)[2]) { int (&a)[2]{x}; const int (&b)[2]{1, 2}; }",
        """
        let a: int[2]&, b: const int[2]&, %3: int[2]
        a = x
        init %3 parts
        %3[0] = 1
        %3[1] = 2
        b = &%3
        """,
    ),
    "list reference to temporary": (
        "void f(Box& x) { const Box& a{make()}; const Box& b{1, 2}; auto&& c{make()}; }",
        """
        let a: const Box&, %2: Box, b: const Box&, %4: Box, c: Box&&, %6: Box
        %2 = make()
        a = &%2
        %4 = Box::Box(1, 2)
        b = &%4
        %6 = make()
        c = &%6
        """,
    ),
    "list reference to converted scalar": (
        "void f(int n) { const int& a{n}; const long& b{n}; }",
        """
        let a: const int&, b: const long&, %3: long
        a = &n
        %3 = n
        b = &%3
        """,
    ),
    "list cast to reference": (
        "void f(Box& x) { using Reference = Box&; look(Reference{x}); }",
        """
        look(x)
        """,
    ),
    "static reference": (
        "void f(Box& x) { static Box& a{x}; static const Box& b{make()}; }",
        """
        once ::a
          ::a = x
        once ::b
          ::%temporary = make()
          ::b = &::%temporary
        """,
    ),
    "conversion function": (
        "void f(Factory& x) { Box a = x; Box b{x}; Aggregate c{x}; }",
        """
        let a: Box, b: Box, c: Aggregate
        a = Factory::operator cast[x]()
        b = Factory::operator cast[x]()
        init c parts
        c.box = Factory::operator cast[x]()
        c.count = 7
        """,
    ),
    "aggregate value": (
        "void f(Box& x) { Aggregate a{x}; Aggregate b = {std::move(x), 1}; Aggregate c{a}; Aggregate d{{1, 2}}; }",
        """
        let a: Aggregate, b: Aggregate, c: Aggregate, d: Aggregate
        init a parts
        a.box = copy *x
        a.count = 7
        init b parts
        b.box = move *x
        b.count = 1
        c = copy a
        init d parts
        d.box = Box::Box(1, 2)
        d.count = 7
        """,
    ),
    "aggregate reference member": (
        "void f(Box& x) { View a{x}; View b{{x}}; }",
        """
        let a: View, b: View
        init a parts
        a.box = x
        init b parts
        b.box = x
        """,
    ),
    "aggregate base": (
        "void f(Point& point) { Vertex a{{1, 2}}; Vertex b{point}; }",
        """
        let a: Vertex, b: Vertex
        init a parts
        init a parts
        a.x = 1
        a.y = 2
        init b parts
        b = copy *point
        """,
    ),
    "aggregate extends temporary": (
        "void f() { ConstView a{make()}; const auto& b = ConstView{make()}; }",
        """
        let a: ConstView, %1: Box, b: const ConstView&, %3: ConstView, %4: Box
        init a parts
        %1 = make()
        a.box = &%1
        init %3 parts
        %4 = make()
        %3.box = &%4
        b = &%3
        """,
    ),
    "parenthesized aggregate": (
        "void f(Box& x) { Aggregate a(x, 2); View b(x); }",
        """
        let a: Aggregate, b: View
        init a parts
        a.box = copy *x
        a.count = 2
        init b parts
        b.box = x
        """,
    ),
    "parenthesized aggregate does not extend temporary": (
        "void f() { ConstView a(make()); }",
        """
        let a: ConstView
        block %1: Box
          init a parts
          %1 = make()
          a.box = &%1
        """,
    ),
    "designated": (
        "void f(Box& x) { Aggregate a{.box = x}; Aggregate b{.box{x}, .count{3}}; View c{.box{x}}; }",
        """
        let a: Aggregate, b: Aggregate, c: View
        init a parts
        a.box = copy *x
        a.count = 7
        init b parts
        b.box = copy *x
        b.count = 3
        init c parts
        c.box = x
        """,
    ),
    "default member": (
        """
        struct Owner { Box a{1}; Box& b{a}; const Box& c = a; View d{a}; int* e{}; };
        void f(Box& x) { Owner owner{x}; }
        """,
        """
        let owner: Owner
        init owner parts
        owner.a = copy *x
        owner.b = &(&owner)->a
        owner.c = &(&owner)->a
        init owner.d parts
        owner.d.box = &(&owner)->a
        owner.e = null
        """,
    ),
    "return reference": (
        "Box& f(Box& x) { return {x}; }",
        """
        result = x
        return
        """,
    ),
    "return aggregate": (
        "View f(Box& x) { return {x}; }",
        """
        init result parts
        result.box = x
        return
        """,
    ),
    "return constructor arguments": (
        "Box f() { return {1, 2}; }",
        """
        result = Box::Box(1, 2)
        return
        """,
    ),
    "return braced local is not elidable": (
        "Box f() { Box local; return {local}; }",
        """
        let local: Box
        local = Box::Box()
        result = copy local
        return
        """,
    ),
    "argument": (
        "void f(Box& x) { look({x}); take({x}); look({1, 2}); take({}); }",
        """
        look(x)
        block %1: Box
          %1 = copy *x
          take(rvalue &%1)
        block %2: Box
          %2 = Box::Box(1, 2)
          look(&%2)
        block %3: Box
          %3 = Box::Box()
          take(rvalue &%3)
        """,
    ),
    "default argument": (
        """
        void g(const Box& = {1});
        void f() { g(); }
        """,
        """
        block %0: Box
          %0 = Box::Box(1, 3)
          g(&%0)
        """,
    ),
    "new value": (
        "void f(Box& x) { auto a = new Box{x}; auto b = new auto(x); auto c = new int{}; }",
        """
        let a: Box*, b: Box*, c: int*
        block %2: Box*
          %2 = new Box
          *%2 = copy *x
          a = %2
        block %4: Box*
          %4 = new Box
          *%4 = copy *x
          b = %4
        block %6: int*
          %6 = new int
          *%6 = 0
          c = %6
        """,
    ),
    "new aggregate": (
        "void f(Box& x) { auto a = new View{x}; auto b = new View(x); auto c = new Box[1]{x}; }",
        """
        let a: View*, b: View*, c: Box*
        block %2: View*
          %2 = new View
          init *%2 parts
          %2->box = x
          a = %2
        block %4: View*
          %4 = new View
          init *%4 parts
          %4->box = x
          b = %4
        block %6: Box*
          %6 = new Box[]
          init *%6 parts
          (*%6)[0] = copy *x
          c = %6
        """,
    ),
    "init-capture": (
        "void f(Box& x) { auto closure = [a{x}, &b{x}, c(make()), &d = x, e = std::move(x)] {}; }",
        """
        let closure: (lambda)
        init closure parts
        closure.a = copy *x
        closure.b = x
        closure.c = make()
        closure.d = x
        closure.e = move *x
        """,
    ),
    "structured binding": (
        "void f(Aggregate& x) { auto [a, b]{x}; auto& [c, d]{x}; }",
        """
        let [a, b]: Aggregate, a: Box&, b: int&, [c, d]: Aggregate&, c: Box&, d: int&
        [a, b] = copy *x
        a = &[a, b].box
        b = &[a, b].count
        [c, d] = x
        c = &[c, d]->box
        d = &[c, d]->count
        """,
    ),
    "structured binding to array": (
        "void f(Box (&x)[1]) { auto [a] = x; auto& [b]{x}; }",
        """
        let [a]: Box[1], a: Box&, [b]: Box[1]&, b: Box&
        [a] = copy *x
        a = offset(decay([a]), 0)
        [b] = x
        b = offset(decay(*[b]), 0)
        """,
    ),
    "structured binding to base": (
        "void f(Vertex& x) { auto& [a, b] = x; }",
        """
        let [a, b]: Vertex&, a: int&, b: int&
        [a, b] = x
        a = &[a, b]->x
        b = &[a, b]->y
        """,
    ),
}


@pytest.mark.parametrize(("source", "expected"), FORMS.values(), ids=FORMS)
def test_initialization(source, expected):
    assert format_ir(DECLARATIONS + source) == split_dedented(expected)


def test_constructor_initializers():
    source = """
        struct Owner : Point {
          Box& a; Box& b; Box c; View d; int* e;
          Owner(Derived& x) : Point{1, 2}, a{x}, b(x), c{x}, d{x}, e{} {}
        };
        """
    expected = """
        initialize Point
          init *this parts
          this->x = 1
          this->y = 2
        initialize a
          this->a = x
        initialize b
          this->b = x
        initialize c
          this->c = copy *x
        initialize d
          init this->d parts
          this->d.box = x
        initialize e
          this->e = null
        """
    assert format_ir(DECLARATIONS + source, "Owner::Owner") == split_dedented(expected)
