"""The rows of the result table."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from benchmarks.speed.measurement import Measurement

TABLE_HEADER = "| Row | Workload | Time | CPU time | Peak memory | Speed |\n|---|---|---|---|---|---|"


class Comparison(NamedTuple):
    """`measure` receives ortlint's measurement and returns that of `tool`. `clock` selects the times to compare."""

    tool: str
    measure: Callable[[Measurement], Measurement]
    clock: Literal["wall", "CPU"] = "wall"


class Row(NamedTuple):
    name: str
    title: str
    measure: Callable[[], Measurement]
    comparisons: Sequence[Comparison] = ()


def measure_row(row: Row, *, compare: bool) -> str:
    """Run the workloads of `row`, and return its line of the Markdown table."""
    measurement = row.measure()
    usage = f"{measurement.cpu_seconds:.2f} s | {measurement.megabytes:.0f} MB" if measurement.megabytes else " | "
    speeds = ", ".join(_format_speed(comparison, measurement) for comparison in row.comparisons if compare)
    return (
        f"| {row.name} | {row.title}{_format_failure(measurement)} | {measurement.seconds:.2f} s | {usage} | {speeds} |"
    )


def _format_speed(comparison: Comparison, measurement: Measurement) -> str:
    peer = comparison.measure(measurement)
    seconds, peer_seconds = (
        each.seconds if comparison.clock == "wall" else each.cpu_seconds for each in (measurement, peer)
    )
    return (
        f"{'at least ' * peer.was_stopped}{peer_seconds / seconds:.1f}x {comparison.tool} "
        f"({peer_seconds:.1f} s {comparison.clock}){_format_failure(peer)}"
    )


def _format_failure(measurement: Measurement) -> str:
    return f" **exit status {measurement.exit_status}**" if measurement.failed else ""
