"""Renders the graph as SVG with no ids, styles or scripts, so that one HTML page can embed any number of graphs."""

from collections.abc import Iterator
from html import escape
from itertools import pairwise

from ortlint.ownership import Scope
from ortlint.report.graph.labels import BROKEN_COLOUR, deduplicate_edges
from ortlint.report.text import escape_unprintable
lazy from ortlint.report.graph.layout import Box, GraphLayout, Route, compute_layout  # networkx is slow to load

_TEXT_COLOUR, _MUTED_COLOUR, _BACKGROUND_COLOUR = "#1f2328", "#59636e", "#ffffff"
_BORROW_COLOUR = "#0969da"
_ARROW_LENGTH = 9


def render_svg(scope: Scope) -> str:
    if edges := deduplicate_edges(scope):
        layout = compute_layout(edges)
        width, height, shapes = layout.width, layout.height, list(_render_shapes(layout))
    else:
        width, height, shapes = (
            260,
            40,
            [f'<text x="130" y="24" fill="{_MUTED_COLOUR}">nothing is owned or borrowed</text>'],
        )
    lines = (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width:.0f}" height="{height:.0f}" '
        f'viewBox="0 0 {width:.0f} {height:.0f}" font-family="ui-monospace, Menlo, Consolas, monospace" '
        'font-size="12" text-anchor="middle">',
        f"<title>Ownership in {escape(escape_unprintable(scope.name))}</title>",
        f'<rect width="100%" height="100%" rx="6" fill="{_BACKGROUND_COLOUR}"/>',
        *shapes,
        "</svg>\n",
    )
    return "\n".join(lines)


def _render_shapes(layout: GraphLayout) -> Iterator[str]:
    for route in sorted(layout.routes, key=lambda route: route.edge.broken):
        yield from _render_edge(route, layout)
    invalidated = {route.edge.target for route in layout.routes if route.edge.broken}
    for party, box in layout.parties.items():
        fill, stroke = ("#ffebe9", BROKEN_COLOUR) if party in invalidated else ("#f6f8fa", "#818b98")
        yield _render_rectangle(box, f'rx="6" fill="{fill}" stroke="{stroke}"')
        yield from _render_text(box, f'fill="{_TEXT_COLOUR}" font-weight="bold"', f'fill="{_MUTED_COLOUR}"')


def _render_edge(route: Route, layout: GraphLayout) -> Iterator[str]:
    edge = route.edge
    colour = BROKEN_COLOUR if edge.broken else _BORROW_COLOUR if edge.kind == "borrows" else _MUTED_COLOUR
    path, tip, direction = "", 0.0, 1
    for one, other in pairwise(route.boxes):
        direction = 1 if other.x > one.x else -1
        # Lines bend only between columns, where there are no boxes.
        start = one.x + direction * layout.column_widths[one.column] / 2
        end = other.x - direction * layout.column_widths[other.column] / 2
        middle, tip = (start + end) / 2, other.x - direction * other.width / 2
        path += f"{'L' if path else 'M'}{one.x:.0f} {one.y:.0f}H{start:.0f}"
        path += (
            f"C{middle:.0f} {one.y:.0f} {middle:.0f} {other.y:.0f} {end - direction * _ARROW_LENGTH:.0f} {other.y:.0f}"
        )
    dashes = ' stroke-dasharray="6 4"' if edge.kind == "borrows" else ""
    base, y = tip - direction * _ARROW_LENGTH, route.boxes[-1].y
    yield f'<path d="{path}H{base:.0f}" fill="none" stroke="{colour}" stroke-width="{1.3 + edge.broken}"{dashes}/>'
    yield f'<path d="M{tip:.0f} {y:.0f}L{base:.0f} {y - 4.5:.1f}v9z" fill="{colour}"/>'
    yield _render_rectangle(route.label, f'fill="{_BACKGROUND_COLOUR}"')
    yield from _render_text(route.label, f'fill="{colour}"', f'fill="{colour}"' + ' font-weight="bold"' * edge.broken)


def _render_rectangle(box: Box, style: str) -> str:
    left, top = box.x - box.width / 2, box.y - box.height / 2
    return f'<rect x="{left:.0f}" y="{top:.0f}" width="{box.width:.0f}" height="{box.height:.0f}" {style}/>'


def _render_text(box: Box, *styles: str) -> Iterator[str]:
    for (line, baseline), style in zip(box.compute_baselines(), styles, strict=False):
        yield f'<text x="{box.x:.0f}" y="{baseline:.0f}" {style}>{escape(line)}</text>'
