from itertools import combinations
from xml.etree import ElementTree

from hypothesis import given, settings
from hypothesis import strategies as st

from ortlint.plugin import Edge, Loc, Party, Scope
from ortlint.report.graph import render_dot, render_mermaid, render_svg
from ortlint.report.graph.layout import compute_layout

LOC = Loc("a.cpp", 3, 1, 3, 2)
FEEDS, TENSOR, PIXELS = Party("feeds", "vector"), Party("", "tensor", LOC), Party("pixels", "buffer")
BORROW = Edge(TENSOR, PIXELS, "borrows", LOC, "buffer")
EDGES = (Edge(FEEDS, TENSOR, "owns", LOC), BORROW, Edge(TENSOR, PIXELS, "borrows", LOC, "buffer", broken=True), BORROW)
SCOPE = Scope("f", "function", LOC, EDGES)
SPECIAL_CHARACTERS = '<b>"a"</b> &lt; %%{x}%% `y` \\N |]\x1b[0m\n'
SPECIAL_CHARACTER_SCOPE = Scope(
    SPECIAL_CHARACTERS,
    "class",
    LOC,
    (Edge(Party(SPECIAL_CHARACTERS, SPECIAL_CHARACTERS), PIXELS, "borrows", LOC, SPECIAL_CHARACTERS),),
)


def extract_svg_texts(drawing):
    return [element.text for element in ElementTree.fromstring(drawing).iter() if element.tag.endswith("}text")]


def test_mermaid():
    assert render_mermaid(SCOPE).splitlines() == [
        "flowchart LR",
        '  n0["feeds<br>vector"]',
        '  n1["tensor<br>from line 3"]',
        '  n2["pixels<br>buffer"]',
        '  n0 -->|"owns"| n1',
        '  n1 -.->|"borrows buffer<br>BROKEN, line 3"| n2',
        "  linkStyle 1 stroke:#cf222e,stroke-width:3px,color:#cf222e",
    ]


def test_dot_marks_only_broken_edge():
    owns, borrows = (line for line in render_dot(SCOPE).splitlines() if "->" in line)
    assert owns == '  n0 -> n1 [label="owns"];'
    assert borrows.startswith('  n1 -> n2 [label="borrows buffer\\nBROKEN, line 3", style=dashed, color=')


def test_svg_shows_each_node_and_edge_once():
    assert sorted(extract_svg_texts(render_svg(SCOPE))) == sorted(
        ["feeds", "vector", "tensor", "from line 3", "pixels", "buffer", "owns", "borrows buffer", "BROKEN, line 3"]
    )


def test_svg_without_edges_shows_placeholder():
    assert extract_svg_texts(render_svg(Scope("f", "function", LOC, ()))) == ["nothing is owned or borrowed"]


def test_special_characters_are_escaped():
    assert SPECIAL_CHARACTERS.replace("\x1b", "\\x1b").replace("\n", "\\n") in extract_svg_texts(
        render_svg(SPECIAL_CHARACTER_SCOPE)
    )
    assert '<b>\\"a\\"</b> &amp;lt; %%{x}%% `y` \\\\N |]\\\\x1b[0m\\\\n' in render_dot(SPECIAL_CHARACTER_SCOPE)
    label = (
        render_mermaid(SPECIAL_CHARACTER_SCOPE)
        .splitlines()[1]
        .removeprefix('  n0["')
        .removesuffix('"]')
        .replace("<br>", "")
    )
    assert not set(label) & set('<>"&%`\\|]\x1b')


@settings(derandomize=True, max_examples=50, deadline=None, database=None)
@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), min_size=1, max_size=14))
def test_layout_boxes_do_not_overlap(pairs):
    layout = compute_layout([Edge(Party("x" * a, "n"), Party("x" * b, "n"), "borrows", LOC) for a, b in pairs])
    boxes = {box for route in layout.routes for box in route.boxes}
    for box in boxes:
        assert box.width / 2 < box.x < layout.width - box.width / 2
        assert box.height / 2 < box.y < layout.height - box.height / 2
    for a, b in combinations(boxes, 2):
        assert abs(a.x - b.x) >= (a.width + b.width) / 2 or abs(a.y - b.y) >= (a.height + b.height) / 2
