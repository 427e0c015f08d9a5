"""Select few macro configurations that together compile a file's ORT code and what that code depends on."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property

from ortlint.project.compile_options import parse_compile_options
from ortlint.project.files import FileCache
from ortlint.project.includes import IncludeGraph
from ortlint.project.index.macro_space import Definitions, MacroSpace
from ortlint.project.index.presence_conditions import UNQUALIFIED_ORT_NAMES, Region
from ortlint.project.index.symbol_index import ANONYMOUS
from ortlint.project.libraries import VENDORED_PATH
from ortlint.project.paths import detect_language, get_stem
from ortlint.project.sdk import C_HEADER
from ortlint.source.conditions import VERSION_MACRO, PresenceCondition

_BUILT_IN_API_VERSION = 24
_CPLUSPLUS_VALUES = {20: 202002, 23: 202302, 26: 202400}
_DEFAULT_CPLUSPLUS_VALUE = 201703
_ORT = ""
"""The key of the ORT headers in a map of include chains."""


class Configurations:
    """The configurations of one parsed file. Each is given as the flags to add to `flags`."""

    def __init__(
        self,
        path: str,
        flags: Sequence[str],
        sdk: str | None,
        files: FileCache,
        graph: IncludeGraph,
        may_reach_ort: Callable[[str], bool],
    ) -> None:
        self._path, self._sdk, self._files, self._graph = path, sdk, files, graph
        self._may_reach_ort = may_reach_ort
        self._options = parse_compile_options(tuple(flags))
        self._get_chains = cache(self._find_chains)
        self._list_conditions = cache(self._compute_conditions)

    def get_file_flags(self) -> list[tuple[str, ...]]:
        return self._file_flags

    def get_header_flags(self, header: str) -> list[tuple[str, ...]]:
        """Return the file's configurations, plus those that the code in the included `header` requires."""
        if self._find_chain(header) is None:
            return []
        # The file's conditions come first, so its configurations recur unless the header adds to them.
        conditions = self._list_conditions(header)
        merged = self._cover_conditions([*self._list_conditions(self._path), *conditions])
        return (
            merged
            if set(merged) <= set(self._file_flags)
            else list(dict.fromkeys(self._file_flags + self._cover_conditions(conditions)))
        )

    def cover_branches(self, file: str, included: str) -> list[tuple[str, ...]]:
        """Return configurations that together compile each `#if` branch of `file`, with `included` if possible."""
        chain = self._find_chain(file) or ()
        preferred = (*(self._find_chain(_ORT) or ()), *(self._find_chain(included) or ()))
        regions = [Region(()), *self._files.get_conditions(file).regions]
        return self._cover_conditions(self._build_condition(region, chain, preferred) for region in regions)

    @cached_property
    def _file_flags(self) -> list[tuple[str, ...]]:
        return self._cover_conditions(self._list_conditions(self._path)) or [()]

    def _cover_conditions(self, conditions: Iterable[PresenceCondition]) -> list[tuple[str, ...]]:
        conditions = list(conditions)
        return self._space.cover_conditions(conditions) if any(conditions) else [()]

    def _compute_conditions(self, file: str) -> list[PresenceCondition]:
        """Return the conditions under which the relevant code of `file` is compiled as part of the parsed file."""
        own = self._files.get_conditions(file)
        dependencies = self._find_dependencies(file) if own.regions else set()
        regions = [
            region
            for region in own.regions
            if region.names_ort
            or region.affects_caller
            or (region.has_jump and own.ort_dependencies)
            or (own.ort_dependencies and not dependencies.isdisjoint(region.jump_context))
            or not dependencies.isdisjoint(region.identifiers)
        ]
        has_default_code = own.has_unconditional_code or any(self._is_default(it.condition) for it in own.regions)
        if own.has_unconditional_ort or (not own.ort_dependencies and (has_default_code or not regions)):
            regions.append(Region(()))
        ort_chain = self._find_chain(_ORT) or ()
        chain = (*self._class_condition, *(self._find_chain(file) or ()))
        # Code that is not near ORT code can only matter when some of that is compiled too.
        enclosing = [()] if own.has_unconditional_ort else [it.condition for it in own.regions if it.names_ort] or [()]
        near = (*ort_chain, *enclosing[0]) if len(enclosing) == 1 or not enclosing[0] else ort_chain
        return [
            *(self._build_condition(region, chain, ort_chain if region.names_ort else near) for region in regions),
            *(
                self._build_condition(region, (*chain, *(self._find_chain(header) or ())), near)
                for header, region in self._iter_required_regions(file)
            ),
        ]

    @cached_property
    def _class_condition(self) -> PresenceCondition:
        """The condition around the whole of the parsed file's own header, if the file cannot compile without it."""
        own, qualifiers = self._files.get_conditions(self._path), self._files.get_symbol_index(self._path).qualifiers
        if not own.has_unconditional_code:
            return ()
        for header in self._graph.get_direct_includes(self._path):
            if get_stem(header) != get_stem(self._path):
                continue
            conditions = self._files.get_conditions(header)
            outermost = {region.condition[:1] for region in conditions.regions}
            is_enclosed = len(outermost) == 1 and not conditions.has_unconditional_code
            if is_enclosed and not qualifiers.isdisjoint(self._files.get_symbol_index(header).classes):
                # Code under the opposite condition, such as a fallback class, must still be compiled.
                condition = outermost.pop()
                if all(self._is_satisfiable(condition + it.condition) for it in (Region(()), *own.regions)):
                    return condition
        return ()

    def _find_dependencies(self, file: str) -> set[str]:
        """Return the identifiers that make a region of `file` relevant."""
        own, conditions = self._files.get_symbol_index(file), self._files.get_conditions(file)
        found = set(conditions.ort_dependencies)
        if not conditions.ort_dependencies:
            found |= own.defines & {name for region in conditions.regions for name in region.declared}
        for header in self._graph.get_closure(self._path):
            if header != file and self._files.scan_file(header).mentions_ort:
                index = self._files.get_symbol_index(header)
                found.update(index.ort_names, UNQUALIFIED_ORT_NAMES if index.imports_ort_namespace else ())
                found.update(*(index.uses[name].split() for name in index.ort_names & own.uses.keys() if name))
        # An optional backend may hide ORT behind its header.
        for header in (it.header for it in self._graph.get_inclusions(file) if it.condition and it.header):
            if not self._files.scan_file(header).mentions_ort and self._may_reach_ort(header):
                found |= self._files.get_symbol_index(header).uses.keys() - {ANONYMOUS}
        return found

    def _iter_required_regions(self, file: str) -> Iterator[tuple[str, Region]]:
        """Yield the regions of included headers that declare a name in the ORT code of `file`, or write through one."""
        names = self._files.get_conditions(file).ort_dependencies
        for header in self._graph.get_closure(file)[1:] if names else ():
            if VENDORED_PATH.search(header.removeprefix(os.path.commonpath((header, file))).replace(os.sep, "/")):
                continue
            index = self._files.get_symbol_index(header)
            used = [set(index.uses[name].split()) for name in names & index.uses.keys()]
            if used and self._find_chain(header):
                yield header, Region(())
            regions = self._files.get_conditions(header).regions
            declaring = [region for region in regions if not names.isdisjoint(region.declared)]
            # One variant of a prototype or a logging macro is enough. A body that matters names ORT or a parameter.
            available = {name for it in declaring if self._is_default(it.condition) for name in it.callables}
            for region in regions:
                is_callee_body = (region.is_local and any(map(region.identifiers.issubset, used))) or (
                    not names.isdisjoint(region.callables & index.defines)
                )
                if (names & region.declared) - available or (region.affects_caller and is_callee_body):
                    yield header, region

    def _build_condition(
        self, region: Region, chain: PresenceCondition, preferred: PresenceCondition
    ) -> PresenceCondition:
        """Return the condition of `region` after `chain`. If possible, add `preferred` and exclude its rivals."""
        required = (*chain, *region.condition)
        exclusions = tuple(f"!({' && '.join(f'({text})' for text in rival)})" for rival in region.rivals)
        for optional in filter(None, ((*preferred, *exclusions), preferred, exclusions)):
            if self._space.solve(condition := tuple(dict.fromkeys((*optional, *required)))) is not None:
                return condition
        return (*preferred, *required) if preferred and self._space.solve(preferred) is None else required

    def _find_chain(self, header: str) -> PresenceCondition | None:
        """Return the condition of an include chain to `header`. Prefer one that holds by default."""
        tests = self._is_unconditional, self._is_default, self._is_satisfiable, self._is_any
        if header not in self._get_chains(self._is_any):
            return None
        return next(chains[header] for test in tests if header in (chains := self._get_chains(test)))

    def _is_unconditional(self, condition: PresenceCondition) -> bool:
        return not condition

    def _is_default(self, condition: PresenceCondition) -> bool:
        return self._space.is_default(condition)

    def _is_satisfiable(self, condition: PresenceCondition) -> bool:
        return self._space.solve(condition) is not None

    def _is_any(self, _: PresenceCondition) -> bool:
        return True

    def _find_chains(self, is_traversable: Callable[[PresenceCondition], bool]) -> dict[str, PresenceCondition]:
        """Map each file that a traversable include chain reaches to the condition of the shortest such chain."""
        chains: dict[str, PresenceCondition] = {self._path: ()}
        pending = [self._path]
        for path in pending:
            for edge in self._graph.get_inclusions(path):
                condition = chains[path] + edge.condition
                for target in (*[_ORT] * edge.is_ort, *filter(None, [edge.header])):
                    if (target not in chains or len(condition) < len(chains[target])) and is_traversable(condition):
                        chains[target] = condition
                        pending += [target] if target != _ORT else []
        return chains

    @cached_property
    def _space(self) -> MacroSpace:
        fixed = {
            name: argument and (argument.partition("=")[2] if "=" in argument else "1")
            for name, argument in self._options.macros.items()
        }
        defaults = {VERSION_MACRO: self._find_api_version()}
        if detect_language(self._path) != "c":
            defaults["__cplusplus"] = _CPLUSPLUS_VALUES.get(self._options.standard or 0, _DEFAULT_CPLUSPLUS_VALUE)
        return MacroSpace(self._collect_definitions(), fixed, defaults)

    def _collect_definitions(self) -> Definitions:
        definitions: dict[str, list[tuple[str | None, PresenceCondition]]] = {}
        chains = self._get_chains(self._is_any)
        for path in reversed(self._graph.get_closure(self._path)):
            for name, body, condition in self._files.get_conditions(path).macros:
                definitions.setdefault(name, []).append((body, (*chains.get(path, ()), *condition)))
        return definitions

    def _find_api_version(self) -> int:
        macros = self._files.get_conditions(os.path.join(self._sdk, C_HEADER)).macros if self._sdk else []
        versions = (int(body) for name, body, _ in macros if name == VERSION_MACRO and body and body.isdecimal())
        return next(versions, _BUILT_IN_API_VERSION)
