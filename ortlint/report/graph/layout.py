"""Layered graph layout. Edge labels have their own columns, so that no edge crosses a box."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import fmean
from unicodedata import east_asian_width

import networkx

from ortlint.ownership import Edge, Party
from ortlint.report.graph.labels import assign_node_ids, format_edge_label, format_node_label

_CHARACTER_WIDTH = 7.3
_LINE_HEIGHT = 15
_MARGIN = 12
_PADDING = 7
_COLUMN_GAP = 30
_ROW_GAP = 10
_SWEEP_COUNT = 4


@dataclass(eq=False)
class Box:
    """A node, an edge label or, if `lines` is empty, a dummy node on an edge. `x` and `y` are its centre."""

    lines: tuple[str, ...]
    column: int
    x: float = 0
    y: float = 0
    neighbours: list[Box] = field(default_factory=list)

    @property
    def width(self) -> float:
        cells = (sum(1 + (east_asian_width(letter) in "WF") for letter in line) for line in self.lines)
        return max(cells, default=0) * _CHARACTER_WIDTH + 2 * _PADDING

    @property
    def height(self) -> float:
        return len(self.lines) * _LINE_HEIGHT + 2 * _PADDING if self.lines else 0

    def compute_baselines(self) -> list[tuple[str, float]]:
        first = self.y - (len(self.lines) - 1) * _LINE_HEIGHT / 2 + _LINE_HEIGHT / 4
        return [(line, first + number * _LINE_HEIGHT) for number, line in enumerate(self.lines)]


@dataclass(frozen=True)
class Route:
    """`boxes` run from the edge's source to its target, and include its label."""

    edge: Edge
    boxes: list[Box]
    label: Box


@dataclass(frozen=True)
class GraphLayout:
    parties: dict[Party, Box]
    routes: list[Route]
    column_widths: list[float]
    width: float
    height: float


def compute_layout(edges: list[Edge]) -> GraphLayout:
    """Return the layout of `edges`, which must not be empty."""
    ranks = _compute_ranks(edges)
    parties = {party: Box(format_node_label(party), 2 * ranks[party]) for party in assign_node_ids(edges)}
    routes = [_route_edge(edge, parties[edge.source], parties[edge.target]) for edge in edges]
    order = {box: number for number, box in enumerate(box for route in routes for box in route.boxes)}
    links: networkx.Graph[Box] = networkx.Graph(pair for route in routes for pair in pairwise(route.boxes))
    bottom: float = _MARGIN - 2 * _ROW_GAP
    for component in networkx.connected_components(links):
        bottom = _assign_rows(sorted(component, key=order.__getitem__), bottom + 2 * _ROW_GAP)
    columns = _group_by_column(order)
    widths = [max(box.width for box in column) for column in columns]
    left: float = _MARGIN
    for column, width in zip(columns, widths, strict=True):
        for box in column:
            box.x = left + width / 2
        left += width + _COLUMN_GAP
    return GraphLayout(parties, routes, widths, left - _COLUMN_GAP + _MARGIN, bottom + _MARGIN)


def _compute_ranks(edges: list[Edge]) -> dict[Party, int]:
    """Return the layer of each node. An edge that would close a cycle is ignored, and is drawn backwards."""
    graph: networkx.DiGraph[Party] = networkx.DiGraph()
    graph.add_nodes_from(assign_node_ids(edges))
    for edge in edges:
        if not networkx.has_path(graph, edge.target, edge.source):
            graph.add_edge(edge.source, edge.target)
    ranks = {party: rank for rank, layer in enumerate(networkx.topological_generations(graph)) for party in layer}
    for party, count in graph.in_degree:
        if count == 0:  # keep a source node next to its targets
            ranks[party] = min((ranks[target] for target in graph[party]), default=1) - 1
    return ranks


def _route_edge(edge: Edge, source: Box, target: Box) -> Route:
    step = -1 if target.column < source.column else 1
    label = Box(format_edge_label(edge), source.column + step)
    dummy_nodes = (Box((), column) for column in range(label.column + step, target.column, step))
    boxes = [source, label, *dummy_nodes, target]
    for one, other in pairwise(boxes):
        one.neighbours.append(other)
        other.neighbours.append(one)
    return Route(edge, boxes, label)


def _group_by_column(boxes: Iterable[Box]) -> list[list[Box]]:
    columns = defaultdict(list)
    for box in boxes:
        columns[box.column].append(box)
    return [columns[number] for number in sorted(columns)]


def _assign_rows(boxes: list[Box], top: float) -> float:
    """Move each of `boxes` towards its neighbours in alternating sweeps, and return the bottom coordinate."""
    columns = _group_by_column(boxes)
    for column in columns:
        _resolve_overlaps(column, dict.fromkeys(column, 0))
    for _ in range(_SWEEP_COUNT):
        for side, sweep in ((1, columns[::-1]), (-1, columns)):
            for column in sweep:
                target_y = {
                    box: fmean(
                        [neighbour.y for neighbour in box.neighbours if neighbour.column == box.column + side]
                        or [box.y]
                    )
                    for box in column
                }
                _resolve_overlaps(column, target_y)
    shift = top - min(box.y - box.height / 2 for box in boxes)
    for box in boxes:
        box.y += shift
    return max(box.y + box.height / 2 for box in boxes)


def _resolve_overlaps(column: list[Box], target_y: dict[Box, float]) -> None:
    column.sort(key=target_y.__getitem__)
    column[0].y = target_y[column[0]]
    for above, box in pairwise(column):
        box.y = max(target_y[box], above.y + (above.height + box.height) / 2 + _ROW_GAP)
    drift = fmean(box.y - target_y[box] for box in column)
    for box in column:
        box.y -= drift
