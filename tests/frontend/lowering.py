"""Lowers source text and checks the invariants of the resulting unit."""

import textwrap

import msgspec
from clang import cindex

from ortlint.frontend.lower import lower_unit
from ortlint.ir import code
from ortlint.ir.printer import format_function
from ortlint.ir.unit import Unit

DIRECTORY = "/unsaved/"
# A minimal standard library, so that the tests do not depend on an installed one.
LIBRARY = """
typedef decltype(sizeof 0) size_t;
void* operator new(size_t, void*);
extern "C" void exit(int) __attribute__((noreturn));
namespace std {
inline namespace v1 {
template <class T> struct plain { using type = T; };
template <class T> struct plain<T&> { using type = T; };
template <class T> typename plain<T>::type&& move(T&&);
template <class T> T* addressof(T&);
template <class T> struct allocator {};
template <class T> class initializer_list { const T* first; size_t count;
  public: const T* begin() const; const T* end() const; };
template <class T, size_t N> struct array { T elements[N]; };
template <class A, class B> struct pair { pair(); template <class X, class Y> pair(X&&, Y&&); A first; B second; };
struct string { string(const char*); ~string(); const char* c_str() const; };
template <class T> struct iterator { T& operator*() const; void operator++(); bool operator!=(iterator) const; };
template <class T, class = allocator<T>> struct vector {
  vector(); vector(initializer_list<T>); ~vector();
  T& operator[](size_t); T* data(); iterator<T> begin(); iterator<T> end();
  void push_back(const T&); void push_back(T&&);
};
template <class T> struct unique_ptr { T* operator->() const; explicit operator bool() const; ~unique_ptr(); };
}}
struct Box { Box(); Box(int, int = 3); Box(const Box&); Box(Box&&); ~Box();
             Box& operator=(const Box&); Box& operator=(Box&&);
             int size; int* data(); bool ok() const; std::vector<int>& items(); };
struct Handle { Handle(); Handle(const Handle&) = delete; Handle(Handle&&); Handle& operator=(Handle&&); ~Handle(); };
Box make();
int count();
void take(Box);
void look(const Box&);
void use(const void*, int = 0);
"""


class Project:
    def __init__(self, files):
        self.files = files

    def get_name(self, path):
        name = path.removeprefix(DIRECTORY)
        return name if name in self.files else None

    def can_use_ort(self, name):
        return "Ort" in self.files[name]

    def get_content(self, name):
        return self.files[name].encode()


def lower_source(source, *, name="main.cpp", standard="c++20", headers=None, flags=(), is_complete=lambda _: True):
    files = {name: textwrap.dedent(source).lstrip("\n"), **(headers or {})}
    arguments = [f"-std={standard}", "-ferror-limit=0", "-nostdinc", *flags]
    if not name.endswith(".c"):
        arguments += ["-include", DIRECTORY + "library.h"]
    unsaved = [(DIRECTORY + path, text) for path, text in {**files, "library.h": LIBRARY}.items()]
    unit = lower_unit(
        cindex.Index.create().parse(DIRECTORY + name, arguments, unsaved), name, Project(files), is_complete=is_complete
    )
    check_well_formed(unit)
    return unit


def find_function(unit, name):
    (function,) = (function for function in unit.functions if function.name == name)
    return function


def format_ir(source, function="f", **options):
    """Return the printed IR lines of `function`, without the header line."""
    unit = lower_source(source, **options)
    return textwrap.dedent(format_function(unit, find_function(unit, function)).partition("\n")[2]).splitlines()


def split_dedented(text):
    return textwrap.dedent(text).strip("\n").splitlines()


def iter_nodes(root, kind=msgspec.Struct):
    pending = [root]
    while pending:
        node = pending.pop()
        if isinstance(node, kind):
            yield node
        if isinstance(node, msgspec.Struct):
            pending.extend(reversed(msgspec.structs.astuple(node)))
        elif isinstance(node, tuple):
            pending.extend(reversed(node))


def check_well_formed(unit):
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(unit), type=Unit) == unit
    assert not unit.gaps
    variables = {variable.symbol for variable in unit.globals}
    functions = {function.symbol for function in unit.functions}
    for node in iter_nodes((unit.functions, unit.classes, unit.globals)):
        for field in ("type", "result_type", "range_type", "owner"):
            assert getattr(node, field, None) in unit.types or getattr(node, field, None) is None
        assert getattr(node, "callee", None) in unit.callees or getattr(node, "callee", None) is None
        assert getattr(node, "initializer", None) in functions or getattr(node, "initializer", None) is None
        assert not isinstance(node, code.Global | code.StaticInit) or node.symbol in variables
    assert all(part in unit.types for type_info in unit.types.values() for part in type_info.arguments)
    assert all(part in unit.types for callee in unit.callees.values() for part in callee.parameters)
    assert all(method.symbol in unit.callees for record in unit.classes for method in record.methods)
    for function in unit.functions:
        parameters = set(range(function.parameter_count + (function.owner is not None)))
        blocks = (*(initializer.body for initializer in function.initializers), function.body)
        owned = [index for block in iter_nodes(blocks, code.Block) for index in block.locals]
        assert sorted([*parameters, *owned]) == list(range(len(function.locals))), function.name
        _check_scopes(function, blocks, parameters, set())


def _check_scopes(function, node, live, labels):
    if isinstance(node, code.Local):
        assert node.index in live, f"{function.name} uses local {node.index} outside its block"
    elif isinstance(node, code.Goto):
        assert node.label in labels, f"{function.name} cannot reach {node.label}"
    elif isinstance(node, tuple):
        labels = labels | {child.name for child in node if isinstance(child, code.Label)}
        for child in node:
            _check_scopes(function, child, live, labels)
    elif isinstance(node, msgspec.Struct):
        live = live | set(node.locals) if isinstance(node, code.Block) else live
        for child in msgspec.structs.astuple(node):
            _check_scopes(function, child, live, labels)
