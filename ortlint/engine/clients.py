"""Select the files to analyse: those that name ORT, their clients, and the dependents of the target files."""

import re
from collections.abc import Collection, Container, Iterable, Iterator
from functools import cache, partial
from itertools import filterfalse, islice
from typing import NamedTuple

from ortlint.analysis.results import Export
from ortlint.engine.plan import Planner
from ortlint.project.index.calls import CallShape
from ortlint.project.index.dependencies import Declaration
from ortlint.project.paths import is_source
from ortlint.project.project import Project

# Past these counts, common names have made most files dependents, and a further search of the text only costs time.
_MAX_TEXT_USE_COUNT = 2_000  # beyond those of the targets' own declarations
_MAX_INDUCED_CHANGE_COUNT = 1_000
_USES_PER_DECLARATION = 4
_CHANGES_PER_FILE = 50  # as many can be searched for as one file takes to analyse


class _Change(NamedTuple):
    """A `declaration` whose behavior depends on a target file.

    `affects_clients` means that it can also cause a finding in a file that does not name ORT. `is_declaration` means
    that its type may have changed, and not only its body.
    """

    declaration: Declaration
    affects_clients: bool
    is_declaration: bool = False


class ClientSelector:
    def __init__(self, project: Project, planner: Planner) -> None:
        self._project, self._planner, self._dependencies = project, planner, project.dependencies
        self._roots: set[str] = set()
        self._followed: set[Declaration] = set()
        self._using_names: dict[str, set[str]] = {}
        """For each client, its declarations that use a crossing name."""
        self._affected_names: dict[str, set[str]] = {}
        self._changed_files: set[str] = set()
        """The names of the target files, if the search for their dependents was abandoned."""

    def analyze_files(self, paths: Iterable[str]) -> None:
        """Analyse `paths` and the classes of their methods."""
        paths = set(paths).difference(self._planner.results)
        # The text shows most of those classes, whose analysis then need not wait for that of their methods.
        self._planner.analyze_files(paths.union(*map(self._dependencies.find_class_headers, paths)))
        results = filter(None, map(self._planner.results.get, paths))
        self._planner.analyze_files(self._project.get_path(file) for result in results for file in result.class_files)

    def analyze_project(self, paths: Collection[str]) -> None:
        """Analyse `paths`, the templates that they may instantiate with ORT types, and the clients of both.

        A partial run sees those templates only inlined, since their header needs a parse of each file that names them.
        """
        ort_files = filter(self._dependencies.is_ort_file, paths)
        headers = {header for path in ort_files for header in self._dependencies.find_template_headers(path)}
        self.analyze_with_clients(paths)
        results = self._planner.analyze_instantiations(headers & self._project.project_files)
        exports = (export for result in results.values() for export in result.exports if export.crosses)
        declarations = [*map(self._get_declaration, exports)]
        declarations += (alias for header in results for alias in self._dependencies.list_ort_aliases(header))
        # A header that uses only its own names is no client, and needs no analysis as a whole.
        files = {file for it in declarations for file in self._dependencies.find_users(it) if file != it.path}
        class_files = {self._project.get_path(file) for result in results.values() for file in result.class_files}
        self.analyze_with_clients(files | (class_files - results.keys()))
        self._planner.results = results | self._planner.results

    def analyze_with_clients(self, paths: Iterable[str]) -> None:
        """Analyse `paths` and, transitively, each file that uses a name whose interface something crosses."""
        self._roots.update(frontier := set(paths))
        while frontier:
            analysed_before = set(self._planner.results)
            self.analyze_files(frontier)
            frontier |= self._planner.results.keys() - analysed_before
            crossings = {it for path in frontier for it in self._iter_crossings(path)} - self._followed
            self._followed |= crossings
            # A call to a method with many overriders is followed only in code that names the overrider's class.
            followed = filterfalse(self._dependencies.is_ambiguous, crossings)
            uses = [(it, *user) for it in followed for user in self._dependencies.find_users(it).items()]
            false_uses = self._find_false_uses((it, file) for it, file, _ in uses)
            frontier = set()
            for declaration, file, names in uses:
                if (declaration, file) not in false_uses:
                    self._using_names.setdefault(file, set()).update(names)
                    frontier.add(file)

    def _find_false_uses(self, uses: Iterable[tuple[Declaration, str]]) -> set[tuple[Declaration, str]]:
        """Return the `uses` of a method whose file turns out to call only another class's method of that name."""
        calls = [(it, file) for it, file in uses if it.owner and it.call_shape]
        methods = self._planner.find_referenced_methods(file for _, file in calls)
        return {
            (it, file) for it, file in calls if file in methods and f"{it.owner}::{it.identifier}" not in methods[file]
        }

    def analyze_dependents(self, paths: Collection[str], *, is_planned: bool) -> bool:
        """Analyse `paths` and each file in which a change to them can cause a finding, however distant.

        If `is_planned`, those files have been analysed, and only the data for `is_affected` is missing. Otherwise stop
        and return False as soon as `analyze_project` is cheaper.
        """
        if not is_planned:
            self.analyze_files(filter(self._dependencies.may_reach_ort, paths))
        frontier = {change for path in paths for change in self._iter_own_changes(path)}
        seen, own_declarations = set(frontier), self._list_own_declarations(paths, frontier)
        get_dependents = cache(partial(self._find_text_dependents, paths, own_declarations))

        def find_users(declaration: Declaration) -> Iterable[tuple[str, set[str]]]:
            users = self._dependencies.find_users(declaration).items()
            # With many overriders, a call runs a changed one only in code that also depends on its class.
            is_override = declaration.path not in paths and self._dependencies.is_ambiguous(declaration)
            return [(file, names) for file, names in users if not is_override or file in get_dependents()]

        dependents, own_count = set[str](), len(seen)
        while frontier:
            if is_planned and len(seen) - own_count > _MAX_INDUCED_CHANGE_COUNT:
                self._changed_files = set(map(self._project.get_name, paths))
                break
            if not is_planned and self.is_full_plan_cheaper(dependents.union(paths), len(seen) - own_count):
                return False
            uses = [(it, *user) for it in frontier for user in find_users(it.declaration)]
            if not is_planned:
                selected = [(it.declaration, file) for it, file, _ in uses if self._may_have_finding(file, it)]
                dependents.update(file for _, file in selected)
                if self.is_full_plan_cheaper(dependents.union(paths)):
                    return False
                false_uses = self._find_false_uses(selected)
                uses = [(it, file, names) for it, file, names in uses if (it.declaration, file) not in false_uses]
                self.analyze_files(file for _, file in set(selected) - false_uses)
            frontier = set()
            for change, file, names in uses:
                self._affected_names.setdefault(file, set()).update(names)
                if file not in paths:
                    frontier.update(self._iter_induced_changes(change, file, names))
            frontier -= seen
            seen |= frontier
        return True

    def _find_text_dependents(self, paths: Iterable[str], declarations: Collection[Declaration]) -> Container[str]:
        """Return a superset of the files that depend on `declarations`, which are those of `paths`."""
        may_reach_ort = self._dependencies.may_reach_ort
        # Whatever depends on code that reaches ORT reaches it too.
        is_followed = may_reach_ort if all(map(may_reach_ort, paths)) else self._project.project_files.__contains__
        limit = _MAX_TEXT_USE_COUNT + _USES_PER_DECLARATION * len(declarations)
        found = list(islice(self._dependencies.iter_dependents(declarations, is_followed), limit))
        return set(found) if len(found) < limit else self._project.project_files

    def is_full_plan_cheaper(self, paths: Collection[str], change_count: int = 0) -> bool:
        """A partial plan parses those `paths` that may be clients, and searches for the users of each change.

        A full one parses the other ORT files instead.
        """
        may_mention_ort = self._project.files.may_mention_ort
        client_count = sum(not may_mention_ort(path) for path in paths) + change_count // _CHANGES_PER_FILE
        others = self._project.project_files.difference(paths, self._planner.results)
        return next(islice(filter(may_mention_ort, others), client_count, None), None) is None

    def is_affected(self, path: str, qualified_name: str) -> bool:
        """Return True if `analyze_dependents` reached the function or class `qualified_name` in `path`."""
        if self._changed_files:
            return not self._changed_files.isdisjoint(self._planner.list_linked_files(path))
        if not (names := self._affected_names.get(path)):
            return False
        declared = self._project.files.get_symbol_index(path).uses
        parts = [part for part in re.findall(r"~?\w+", qualified_name) if part in declared]
        return not parts or parts[-1] in names

    def _list_own_declarations(self, paths: Collection[str], changes: Iterable[_Change]) -> list[Declaration]:
        """Return the declarations of `changes`, and the classes whose methods `paths` define."""
        declarations = [change.declaration for change in changes]
        classes = {Declaration(it.owner, it.path) for it in declarations if it.owner and self._is_own_class(it, paths)}
        return [*declarations, *classes]

    def _is_own_class(self, member: Declaration, paths: Iterable[str]) -> bool:
        return any(
            f"{member.owner}::{member.identifier}" in self._project.files.get_symbol_index(it).defines for it in paths
        )

    def _may_have_finding(self, path: str, change: _Change) -> bool:
        dependencies, symbol_index = self._dependencies, self._project.files.get_symbol_index(path)
        if not (is_source(path) or symbol_index.has_code or symbol_index.defines or symbol_index.classes):
            return False
        is_affected_client = change.affects_clients and dependencies.may_reach_ort(path)
        return is_affected_client or self._planner.sites.manages_ownership(path)

    def _iter_crossings(self, path: str) -> Iterator[Declaration]:
        yield from self._dependencies.list_ort_aliases(path)
        yield from (
            self._get_declaration(export)
            for export in self._get_exports(path)
            if export.crosses and self._may_forward(path, export)
        )

    def _may_forward(self, path: str, export: Export) -> bool:
        """Return False for a client's `export` that uses no crossing name, and so has nothing of ORT's to pass on."""
        if path in self._roots or self._dependencies.is_ort_file(path):
            return True
        # The text index does not separate the methods that are defined in their class.
        is_declared = export.identifier in self._project.files.get_symbol_index(path).uses
        names = self._using_names.get(path, set())
        return export.identifier in names if is_declared else bool(names)

    def _iter_own_changes(self, path: str) -> Iterator[_Change]:
        is_analysed, names = path in self._planner.results, self._project.files.get_symbol_index(path).uses
        for declaration in self._dependencies.list_declarations(path, names):
            # An override does not change the declaration of the base's method, which has an `owner`.
            yield _Change(declaration, not is_analysed, is_declaration=not (is_source(path) or declaration.owner))
        yield from (_Change(declaration, True) for declaration in self._dependencies.list_ort_aliases(path))
        yield from map(self._make_change, self._get_exports(path))

    def _iter_induced_changes(self, change: _Change, path: str, names: set[str]) -> Iterator[_Change]:
        """Yield what `change` may alter for the users of `names`, the declarations in `path` that use it."""
        if path not in self._planner.results or (change.is_declaration and not is_source(path)):
            is_declaration = change.is_declaration and not is_source(path)
            affects_clients = change.affects_clients and path not in self._planner.results
            for declaration in self._dependencies.list_declarations(path, names):
                yield _Change(declaration, affects_clients, is_declaration and not declaration.owner)
        declared = self._project.files.get_symbol_index(path).uses
        for export in self._get_exports(path):
            # The text index does not separate the methods that are defined in their class.
            name = export.identifier if export.identifier in declared else None
            if (export.crosses or export.passes_pointers) and (name is None or name in names):
                yield self._make_change(export)

    def _make_change(self, export: Export) -> _Change:
        return _Change(self._get_declaration(export), export.crosses or (export.is_plain and export.passes_pointers))

    def _get_exports(self, path: str) -> tuple[Export, ...]:
        result = self._planner.results.get(path)
        return result.exports if result else ()

    def _get_declaration(self, export: Export) -> Declaration:
        path, shape = self._project.get_path(export.declared_in), export.call_shape
        return Declaration(
            export.identifier, path, export.owner, export.companion, CallShape(*shape) if shape else None
        )
