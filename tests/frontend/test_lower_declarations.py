"""Selection of the definitions to lower, and the tables of a unit."""

from frontend.lowering import find_function, format_ir, iter_nodes, lower_source, split_dedented

from ortlint.ir.code import Call
from ortlint.ir.printer import format_unit


def get_function_names(unit):
    return sorted(function.name for function in unit.functions)


def test_class_lowering():
    unit = lower_source(
        """
        struct Base { virtual void run() = 0; };
        class Model : Base {
          std::array<int, 2> shape;
          int* data = nullptr;
         public:
          Model(int n) : Base(), shape{n} {}
          Model(const Model&) = delete;
          ~Model() = default;
          static int version();
        };
        """
    )
    assert format_unit(unit).splitlines() == split_dedented(
        """
        class Base
          method Base::run pure
        class Model: Base
          shape: std::array<int, 2> private
          data: int* private initialised
          constructor Model::Model
          copy Model::Model deleted
          destructor Model::~Model default
          static Model::version
        initializer Model::data(this: Model*) -> void
          this->data = null
        constructor Model::Model(this: Model*, n: int) -> void
          initialize Base
            init *this zero
          initialize shape
            init this->shape zero parts
            this->shape[0] = n
        """
    )


def test_out_of_line_defaulted_move_has_body():
    source = "struct A { Box b; int* p; A(A&&); }; A::A(A&& other) = default;"
    expected = ["initialize b", "  this->b = move other->b", "initialize p", "  this->p = other->p"]
    assert format_ir(source, "A::A") == expected


def test_global_has_initializer_only_at_definition():
    unit = lower_source("extern int far; Box near(far);")
    assert {each.variable.name: bool(each.initializer) for each in unit.globals} == {"far": False, "near": True}
    assert format_ir("extern int far; Box near(far);", "near") == ["::near = Box::Box(::far, 3)"]


def test_overrides_are_transitive():
    unit = lower_source("struct A { virtual void m(); }; struct B : A { void m(); }; struct C : B { void m() {} };")
    assert [unit.callees[symbol].name for symbol in find_function(unit, "C::m").overrides] == ["B::m", "A::m"]


def test_non_ort_headers_lower_only_reachable_functions():
    headers = {
        "ort.h": "inline void OrtHelper() {}",
        "util.h": """
            inline void inner(int*) {}
            inline void outer(int* p) { inner(p); }
            inline void unused(int*) {}
            inline int arithmetic(int n) { return n; }
            struct Held { ~Held() {} void unused() {} };
        """,
    }
    source = '#include "ort.h"\n#include "util.h"\nvoid f(std::vector<Held>* all) { outer(0); arithmetic(1); }'
    assert get_function_names(lower_source(source, headers=headers)) == [
        "Held::~Held",
        "OrtHelper",
        "f",
        "inner",
        "outer",
    ]


def test_vendored_call_chain_depth_is_bounded():
    chain = "".join(f"inline void step{n}(int* p) {{ step{n - 1}(p); }}\n" for n in range(1, 50))
    unit = lower_source('#include "big.h"\nvoid f() { step49(0); }', headers={"big.h": "void step0(int*);\n" + chain})
    assert 2 < len(unit.functions) < 10


def test_templates_are_lowered_as_instantiated():
    unit = lower_source(
        "template <class T> struct W { T t; T get() { return t; } }; void f(W<int*> a, W<Box> b) { a.get(); b.get(); }"
    )
    assert sorted(each.result_type for each in unit.functions if each.name == "W::get") == ["Box", "int*"]
    assert sorted(each.members[0].type for each in unit.classes) == ["Box", "int*"]


def test_uninstantiated_template_is_lowered_if_it_uses_ort():
    source = "void OrtRun(); template <class T> void f(T t) { t.go(); OrtRun(); } template <class T> void g(T) {}"
    assert format_ir(source) == ["opaque t", "OrtRun()"]
    assert get_function_names(lower_source(source)) == ["f"]


def test_lambdas_in_one_macro_expansion_are_distinct():
    unit = lower_source("#define BOTH [] { count(); }(); [] { use(0); }();\nvoid f() { BOTH }")
    assert len({call.callee for call in iter_nodes(find_function(unit, "f"), Call)}) == 2
    assert [[method.role for method in each.methods] for each in unit.classes] == [["call"], ["call"]]


def test_library_type_names_are_canonical():
    type_info = lower_source("using Items = const std::vector<int>; void f(Items items) {}").types["std::vector<int>"]
    assert (type_info.name, type_info.arguments, type_info.symbol) == ("std::vector", ("int",), None)


def test_callees():
    unit = lower_source(
        """
        [[noreturn]] void die();
        template <int N> int* pick(int* a, int* b [[clang::lifetimebound]]);
        void f(Box b) { die(); exit(1); pick<2>(0, 0); b.ok(); }
        """
    )
    callees = {callee.name: callee for callee in unit.callees.values()}
    assert {name for name, callee in callees.items() if callee.noreturn} == {"die", "exit"}
    assert {name for name, callee in callees.items() if callee.library} == {"exit", "Box::ok"}
    assert (callees["pick"].constants, callees["pick"].lifetimebound, callees["Box::ok"].const) == ((2,), (1,), True)


def test_symbol_includes_file_of_first_declaration():
    unit = lower_source('#include "api.h"\nvoid f() {}', headers={"api.h": "void f();"})
    assert find_function(unit, "f").symbol.endswith("@api.h")
