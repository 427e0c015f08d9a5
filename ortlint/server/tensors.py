"""Describes whose memory each tensor in a file uses, from the ownership graphs of a report."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from ortlint.engine.sites.ledger import LOSS_REASON_PREFIX
from ortlint.findings import Report
from ortlint.ir.location import Loc
from ortlint.ownership import Edge, Party, Scope
from ortlint.report.merge import get_sites

_TENSOR_NOUN = "tensor"


@dataclass(frozen=True)
class TensorDescription:
    """`loc` is the expression that yields the tensor or a pointer into it, and `holders` are the variables that get it.

    `label` is a short form of the Markdown `details`.
    """

    loc: Loc
    scope: Scope
    holders: tuple[Party, ...]
    label: str
    details: str


class TensorIndex:
    """The tensors in `file`. `report` must include the findings that the baseline hides."""

    def __init__(self, report: Report, file: str) -> None:
        self._report, self._file = report, file
        functions = (scope for scope in report.scopes if scope.loc.file == file and scope.kind == "function")
        self._functions = sorted(functions, key=lambda scope: scope.loc.start)
        self.descriptions = [it for scope in self._functions for it in self._describe_scope(scope)]

    def find_by_position(self, line: int, column: int) -> list[TensorDescription]:
        return [it for it in self.descriptions if _contains(it.loc, line, column)]

    def find_by_variable(self, name: str, line: int, column: int) -> list[TensorDescription]:
        """Return the tensors of the last variable called `name` that is declared before the position."""
        position = Loc(self._file, line, column, line, column)
        by_declaration = defaultdict(list)
        for description in self.descriptions:
            for holder in description.holders if self._is_inside(position, description.scope) else ():
                is_local = holder.loc and self._is_inside(holder.loc, description.scope)
                start = holder.loc.start if holder.loc and is_local else description.scope.loc.start
                if holder.name == name and start <= position.start:
                    by_declaration[start].append(description)
        return by_declaration[max(by_declaration)] if by_declaration else []

    def _is_inside(self, loc: Loc, scope: Scope) -> bool:
        """A scope has no end location, so it is assumed to extend to the next function that is not a lambda."""
        following = (it.loc.start for it in self._functions if it.loc.start > scope.loc.start and not _is_lambda(it))
        return loc.file == self._file and scope.loc.start <= loc.start < next(following, (self._file, 2**31, 0))

    def _describe_scope(self, scope: Scope) -> Iterator[TensorDescription]:
        data_edges, holder_edges, view_edges = defaultdict(list), defaultdict(list), defaultdict(list)
        for edge in scope.edges:
            if edge.source.noun == _TENSOR_NOUN and edge.role in ("buffer", "allocator") and not edge.source.name:
                data_edges[edge.source].append(edge)
            elif edge.target.noun == _TENSOR_NOUN and edge.source.name:
                if edge.kind != "borrows" or edge.source.noun == _TENSOR_NOUN:
                    holder_edges[edge.target].append(edge)
                elif self._is_inside(edge.loc, scope):
                    view_edges[edge.loc, edge.source].append(edge)

        def get_holders(tensor: Party) -> tuple[Party, ...]:
            return tuple(dict.fromkeys(edge.source for edge in holder_edges[tensor]))

        for tensor, edges in data_edges.items():
            # For a tensor that a helper creates, use the statement in which this function receives it.
            locations = (tensor.loc, *(edge.loc for edge in holder_edges[tensor]))
            if loc := next((it for it in locations if it and self._is_inside(it, scope)), None):
                if buffers := [edge.target for edge in edges if edge.role == "buffer"]:
                    label = f"borrows {_format_names(buffers)}"
                    summary = f"The tensor **borrows** its data from {self._format_sources(buffers)}, without a copy."
                else:
                    label = "owns its data"
                    allocators = self._format_sources(edge.target for edge in edges)
                    summary = f"The tensor **owns** its data, which comes from {allocators}."
                yield self._make_description(loc, scope, get_holders(tensor), edges, label, summary)
        for (loc, view), edges in view_edges.items():
            tensors = [it for edge in edges for it in get_holders(edge.target)[-1:] or (edge.target,)]
            summary = f"`{view.name}` **borrows** from {self._format_sources(tensors)}, without a copy."
            yield self._make_description(loc, scope, (view,), edges, f"borrows {_format_names(tensors)}", summary)

    def _make_description(
        self, loc: Loc, scope: Scope, holders: tuple[Party, ...], edges: Sequence[Edge], label: str, summary: str
    ) -> TensorDescription:
        call_locs = {edge.loc for edge in edges}
        rules = {
            site.rule
            for finding in self._report.findings
            for site in get_sites(finding)
            if (loc in call_locs or site.scope == scope.name) and any(step.loc in call_locs for step in site.trace)
        }
        if rules:
            status = f"Checked: it is part of a finding of {', '.join(f'`{rule}`' for rule in sorted(rules))}."
        elif reason := self._find_unchecked_reason(scope, call_locs):
            label, status = f"{label} (unchecked)", f"**Not checked**: {reason}."
        else:
            status = "Checked."
        return TensorDescription(loc, scope, holders, label, f"{summary}\n\n{status}")

    def _find_unchecked_reason(self, scope: Scope, call_locs: Iterable[Loc]) -> str | None:
        report = self._report
        for loc in call_locs:
            for gap in report.gaps:
                # A call in another file or in a macro is not a site, so its gap is where this function loses it.
                is_loss = gap.reason.startswith(LOSS_REASON_PREFIX) and (loc.file != self._file or loc.macro)
                if (gap.loc.file == loc.file and _contains(loc, gap.loc.line, gap.loc.column)) or (
                    (is_loss or gap.fatal) and self._is_inside(gap.loc, scope)
                ):
                    return gap.reason
        return next((failure.reason for failure in report.failures if failure.file == self._file), None)

    def _format_sources(self, parties: Iterable[Party]) -> str:
        return " or ".join(dict.fromkeys(map(self._format_source, parties)))

    def _format_source(self, party: Party) -> str:
        name = f"`{party.name}`" if party.name else f"the {party.noun or 'object'}"
        if party.loc is None:
            return name
        prefix = "line " if party.loc.file == self._file else f"{party.loc.file}:"
        return f"{name} ({prefix}{party.loc.line})"


def _format_names(parties: Iterable[Party]) -> str:
    return " or ".join(dict.fromkeys(party.name or f"an unnamed {party.noun or 'object'}" for party in parties))


def _is_lambda(scope: Scope) -> bool:
    return "(lambda)" in scope.name


def _contains(loc: Loc, line: int, column: int) -> bool:
    return (loc.line, loc.column) <= (line, column) < (loc.end_line, loc.end_column)
