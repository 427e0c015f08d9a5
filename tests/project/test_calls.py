"""The text rules out a call only where no reading of it is one."""

import pytest

from ortlint.project.index.calls import CallShape, may_call
from ortlint.project.index.ort_detection import extract_code


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("x.run(a, b);", True),
        ("x->run(f(a, b, c), {1, 2, 3});", True),
        ("x.run(make<int, int>(), b);", True),
        ("x.run(ARGUMENTS);", True),
        ("x.run(arguments...);", True),
        ("std::thread(&Net::run, net, a, b);", True),
        ("return run(a, b);", True),
        ("x.run(a", True),
        ("x.run();", False),
        ('x.run("a, b");', False),
        ("x.run(a, b, c); x.rerun(a, b);", False),
        ("void Other::run(int a, int b) {}", False),
    ],
)
def test_function_is_matched_by_argument_count(code, expected):
    assert may_call(extract_code(code.encode()), "run", CallShape(2, 2)) == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("Net net(&bytes[0], 4);", True),
        ("auto p = load(); Net net{p, 4};", True),
        ("std::string p; { const char* p = load(); Net net(p, 4); }", True),
        ("auto net = std::make_unique<lib::Net>(p, 4);", True),
        ("std::vector<Net> nets;", True),
        ("struct Holder { Net net; };", True),
        ("struct Derived : Net { using Net::Net; };", True),
        ("Net make() { return {p, 4}; }", True),
        ('Net a("", 4), b(p, 4);', True),
        ("Net net(p);", False),
        ('Net net("model", 4);', False),
        ("const std::string path = argv[1]; std::cout << path; Net net(path, 4);", False),
        ('std::unique_ptr<Net> net = std::make_unique<Net>("model", 4);', False),
        ("void use(const Net& net, Net* other) { Net::reset(); }", False),
    ],
)
def test_constructor_is_matched_by_pointer_argument(code, expected):
    assert may_call(extract_code(code.encode()), "Net", CallShape(2, 2, 0)) == expected
