"""Dependencies between files, from their symbol indexes. Each query over-approximates, and reads few files."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache, cached_property, lru_cache
from itertools import filterfalse, islice
from typing import NamedTuple

from ortlint.project.files import FileCache
from ortlint.project.includes import IncludeGraph
from ortlint.project.index.calls import CallShape, may_call
from ortlint.project.index.ort_detection import ORT_NAME
from ortlint.project.index.presence_conditions import UNQUALIFIED_ORT_NAMES
from ortlint.project.index.symbol_index import ANONYMOUS
from ortlint.project.libraries import is_amalgamation
from ortlint.project.paths import compute_distance, get_stem, is_source
from ortlint.source.directives import INCLUDE

EVERY_NAME = "*"

MAX_OVERRIDERS = 4
"""If a method has more overriders than this, the analysis gets only two, which shows that the call is ambiguous."""


class Declaration(NamedTuple):
    """The name `identifier` in the file `path`. `owner` is the class of a member.

    A user must also name `companion`, and have a call that fits `call_shape`, if they are set. Each includer of
    `path` that can see `owner` uses `EVERY_NAME`, and also `operator`, since no name shows a call to one.
    """

    identifier: str
    path: str
    owner: str = ""
    companion: str = ""
    call_shape: CallShape | None = None


class DependencyIndex:
    """Dependency queries over `project_files`, which are the files of the tree without copies of the SDK."""

    def __init__(self, project_files: Collection[str], files: FileCache, graph: IncludeGraph) -> None:
        self._project_files, self._files, self._graph = project_files, files, graph
        self._reaches_ort: dict[str, bool] = {}
        self._declarers: dict[str, set[str]] = {}
        self._indexed: set[str] = set()
        self._visible: dict[str, set[str]] = {}
        self.is_ort_file = cache(self._is_ort_file)
        self.find_transitive_includers = cache(self._find_transitive_includers)
        self.find_including_source = cache(self._find_including_source)
        self.find_defining_files = cache(self._find_defining_files)
        self.find_users = cache(self._find_users)
        self._find_fragments = cache(self._compute_fragments)
        self._find_prototype_files = cache(self._compute_prototype_files)
        self._find_reachable_names = cache(self._compute_reachable_names)
        self._read_code = lru_cache(maxsize=256)(files.read_code)
        self._find_subclasses = cache(self._compute_subclasses)
        self._count_ort_files = cache(self._compute_ort_file_count)

    def _is_ort_file(self, path: str) -> bool:
        """Return True if `path` names ORT or includes one of its headers, or a wrapper from outside the tree."""
        names_ort = self._files.may_mention_ort(path) and self._files.scan_file(path).mentions_ort
        return names_ort or bool(self._graph.list_wrappers(path))

    def may_reach_ort(self, path: str) -> bool:
        """Return True if `path` is an ORT file, or uses a name that one declares or defines, directly or not."""
        if path in self._reaches_ort:
            return self._reaches_ort[path]
        pending, visited = [path], {path}
        for file in pending:
            for used in self._iter_used_files(file):
                if self._reaches_ort.get(used) or self.is_ort_file(used):
                    self._reaches_ort[path] = self._reaches_ort[file] = True
                    return True
                if used not in visited and used not in self._reaches_ort:
                    visited.add(used)
                    pending.append(used)
        self._reaches_ort.update(dict.fromkeys(visited, False))
        return False

    def has_unhosted_code(self, header: str) -> bool:
        """Return True if `header` has code but includes no ORT file, so that no includer lowers all of it."""
        return self._files.get_symbol_index(header).has_code and not self._count_ort_files(header)

    def list_ort_aliases(self, path: str) -> list[Declaration]:
        """Return the aliases, macros and using-directives in `path` through which other files can name ORT."""
        symbol_index = self._files.get_symbol_index(path)
        names = [name for key, aliases in symbol_index.aliases.items() if ORT_NAME.match(key) for name in aliases]
        if symbol_index.imports_ort_namespace or self._graph.list_wrappers(path):
            names += (EVERY_NAME, *UNQUALIFIED_ORT_NAMES)
        return [Declaration(name, path) for name in dict.fromkeys(names)]

    def list_declarations(self, path: str, names: Collection[str]) -> Iterator[Declaration]:
        """Yield the declarations through which other files use `names`, which are keys of the `uses` of `path`."""
        symbol_index = self._files.get_symbol_index(path)
        members = [(owner, name) for owner, _, name in (it.partition("::") for it in symbol_index.defines) if name]
        for owner, name in members:
            if name in names:
                is_implicit = name in (owner, f"~{owner}", "operator")
                for file in self._find_declaring_files(owner, path):
                    yield Declaration(owner, file) if is_implicit else Declaration(name, file, owner)
                    yield from self._iter_overridden_methods(file, owner, {name}.__contains__)
        member_names = {part for member in members for part in member}
        for name in names:
            if name in symbol_index.qualifiers and not self._is_class(name, path):
                continue
            if name == "operator":  # its users name the operands' classes
                operands = (it for it in symbol_index.uses[name].split() if self._find_declaring_files(it, path))
                yield from (Declaration(it, file) for it in operands for file in self._find_exporting_files(path, name))
            elif name != ANONYMOUS and (name not in member_names or name in symbol_index.defines):
                yield from (Declaration(name, file) for file in self._find_exporting_files(path, name))
                is_named = set(symbol_index.uses[name].split()).__contains__
                yield from self._iter_overridden_methods(path, name, is_named)

    def iter_dependents(self, declarations: Iterable[Declaration], is_followed: Callable[[str], bool]) -> Iterator[str]:
        """Yield a file for each use of one of `declarations`, direct or by way of files that satisfy `is_followed`.

        The calls of an ambiguous method are omitted.
        """
        pending = list(dict.fromkeys(declarations))
        seen = set(pending)
        for declaration in filterfalse(self.is_ambiguous, pending):
            for file, names in self.find_users(declaration).items():
                yield file
                if is_followed(file):
                    new = set(self.list_declarations(file, names)) - seen
                    seen |= new
                    pending += new

    def is_ambiguous(self, declaration: Declaration) -> bool:
        """Return True if `declaration` is a virtual method whose calls resolve only where the class is known."""
        identifier, path, owner, *_ = declaration
        if not owner or identifier not in self._files.get_symbol_index(path).virtuals:
            return False
        return next(islice(self.iter_overriders(owner, identifier, path), MAX_OVERRIDERS, None), None) is not None

    def iter_template_users(self, header: str) -> Iterator[str]:
        """Yield the files that may instantiate a template of `header` such that it handles ORT objects."""
        symbol_index = self._files.get_symbol_index(header)
        for name, enclosing_name in symbol_index.templates:
            for file in self.find_users(Declaration(name, header)):
                if file != header and (enclosing_name in symbol_index.ort_names or self.is_ort_file(file)):
                    yield file

    def find_template_headers(self, path: str) -> list[str]:
        """Return the headers that `path` includes directly and whose templates it names."""
        identifiers = self._files.get_symbol_index(path).get_identifiers()
        return [
            header
            for header in self._graph.get_direct_includes(path)
            if any(name in identifiers for name, _ in self._files.get_symbol_index(header).templates)
            and not self._is_library(header)
        ]

    def find_class_headers(self, path: str) -> list[str]:
        """Return the header with the stem of the ORT source `path`, if `path` defines a member of its class."""
        if not (is_source(path) and self.is_ort_file(path)):
            return []
        owners = self._files.get_symbol_index(path).qualifiers
        headers = (it for it in self._graph.get_direct_includes(path) if get_stem(it) == get_stem(path))
        return [
            it
            for it in headers
            if it in self._project_files and not owners.isdisjoint(self._files.get_symbol_index(it).classes)
        ]

    def iter_overriders(self, base: str, method: str, declared_in: str) -> Iterator[tuple[str, str]]:
        """Yield the file and name of each class derived from `base` that names `method`, nearest first."""
        classes = [(declared_in, base)]
        seen = set(classes)
        for declaring_file, parent in classes:
            for file, name in self._find_subclasses(declaring_file, parent):
                if (file, name) not in seen:
                    seen.add((file, name))
                    classes.append((file, name))
                    if name in self._files.get_symbol_index(file).find_users(method):
                        yield file, name

    def _find_transitive_includers(self, header: str) -> list[str]:
        """Return `header` and the project files that include it, directly or not."""
        return sorted(filter(self._project_files.__contains__, self._graph.find_transitive_includers([header])))

    def _find_including_source(self, header: str) -> str:
        """Return the best file through which to parse `header`, which may depend on its includer's earlier includes.

        The ranking prefers a file that is parsed anyway, or that serves many ORT headers with one parse.
        """
        others = [file for file in self.find_transitive_includers(header) if file != header]
        candidates = list(filter(is_source, others)) or [
            it for it in others if not self._graph.get_direct_includers(it)
        ]
        direct, directory, stem = self._graph.get_direct_includers(header), os.path.dirname(header), get_stem(header)
        candidates = [file for file in candidates if stem in file and get_stem(file) == stem] or candidates
        candidates.sort(key=lambda file: (file not in direct, compute_distance(directory, file), file))
        return next(filter(self.is_ort_file, candidates), None) or max(
            candidates, key=self._count_ort_files, default=header
        )

    def _compute_ort_file_count(self, path: str) -> int:
        return sum(map(self.is_ort_file, self._graph.get_closure(path)))

    def _find_defining_files(self, name: str, declared_in: str) -> list[str]:
        """Return the files that may define `name`. One that does not include `declared_in` must be in its directory."""

        def select_defining_files(files: Iterable[str]) -> list[str]:
            for part in name.split("::"):
                files = self._files.select_containing(files, part.removeprefix("~"))
            return [file for file in files if name in self._files.get_symbol_index(file).defines]

        found = select_defining_files(self.find_transitive_includers(declared_in))
        return found if found or "::" in name else select_defining_files(self._get_sibling_files(declared_in))

    def _find_users(self, declaration: Declaration) -> dict[str, set[str]]:
        """Map each file that may use `declaration`, also through an alias or a macro, to the names that do."""
        identifier, path, owner, companion, call_shape = declaration
        includers = self.find_transitive_includers(path)
        if identifier in (EVERY_NAME, "operator"):
            includers = [file for file in includers if not owner or owner in self._find_reachable_names(file)]
            return {file: set(self._files.get_symbol_index(file).uses) for file in includers}
        # A client may repeat the prototype of a function that no header declares.
        directory = path.rpartition(os.sep)[0] if is_source(path) and not owner else ""
        fragments = self._find_fragments(path)
        users: dict[str, set[str]] = {}
        spellings = [identifier]
        for spelling in spellings:
            siblings = self._find_prototype_files(directory, spelling)
            for file in self._files.select_containing([*includers, *siblings, *fragments], spelling):
                symbol_index = self._files.get_symbol_index(file)
                spellings += (name for name in symbol_index.aliases.get(spelling, ()) if name not in spellings)
                names = set(symbol_index.find_users(spelling))
                # A template may call a method of its argument, whose class it does not name.
                is_generic = owner and spelling == identifier and not is_source(file)
                templates = (name for name, outer in symbol_index.templates if is_generic and outer in names)
                spellings += sorted(set(templates).difference(spellings))
                if not names or (file in fragments and not self._is_undeclared(owner or spelling, file)):
                    continue
                if owner and not symbol_index.find_users(owner) and owner not in self._find_reachable_names(file):
                    continue
                if companion not in names and self._is_closed_class(companion, path):
                    continue
                if call_shape and spelling == identifier and not may_call(self._read_code(file), spelling, call_shape):
                    continue
                if names := names.intersection(symbol_index.find_users(companion)) if companion else names:
                    users.setdefault(file, set()).update(names)
        return users

    def _is_class(self, name: str, path: str) -> bool:
        return any(name in self._files.get_symbol_index(it).classes for it in self._find_declaring_files(name, path))

    def _is_closed_class(self, name: str, path: str) -> bool:
        """Return True if `name` is a class that `path` can see, whose non-public members only its own code can use."""
        indexes = (
            [self._files.get_symbol_index(file) for file in self._find_declaring_files(name, path)] if name else []
        )
        # A subclass can use a protected member.
        return any(name in it.classes for it in indexes) and not any(
            " friend " in it.uses[name] or " protected " in it.uses[name] for it in indexes
        )

    def _compute_fragments(self, path: str) -> set[str]:
        """Return the headers that may rely on `path` without including it, since they share an includer."""
        includers = self.find_transitive_includers(path)
        headers = {header for file in includers for header in self._graph.get_direct_includes(file)}
        return {header for header in headers.difference(includers) if header in self._project_files}

    def _is_undeclared(self, name: str, header: str) -> bool:
        symbol_index = self._files.get_symbol_index(header)
        return bool(symbol_index.has_code and symbol_index.find_users(name)) and not self._find_declaring_files(
            name, header
        )

    def _iter_used_files(self, path: str) -> Iterator[str]:
        """Yield `path`, the headers whose names it uses, then the files that define or override those names."""
        yield path
        if self._is_library(path):
            return
        closure = self._graph.get_closure(path)
        yield from (file for file in closure if self._files.get_symbol_index(file).imports_ort_namespace)
        symbol_index = self._files.get_symbol_index(path)
        identifiers = symbol_index.get_identifiers()
        used = [(name, file) for name in sorted(identifiers) for file in self._find_declaring_files(name, path)]
        yield from (file for _, file in used)
        for name, file in used:
            yield from self._find_implementing_files(name, file)
        for name, file in self._iter_completed_classes(path, used):
            yield from (file, *self._find_implementing_files(name, file))
        if not is_source(path) and symbol_index.has_code and (includer := self.find_including_source(path)) != path:
            undeclared = identifiers.difference(name for name, _ in used)
            for name in undeclared:
                files = self._find_declaring_files(name, includer)
                yield from (file for file in files if self._may_declare_before(name, file, path))
            if not undeclared.isdisjoint(UNQUALIFIED_ORT_NAMES):
                closure = self._graph.get_closure(includer)
                yield from (file for file in closure if self._files.get_symbol_index(file).imports_ort_namespace)

    def _iter_completed_classes(self, path: str, used: Iterable[tuple[str, str]]) -> Iterator[tuple[str, str]]:
        """Yield each class that a declaration in `used` names, but whose defining file only `path` includes."""
        for name, file in used:
            hidden = self._get_visible_files(path) - self._get_visible_files(file)
            for inner in self._files.get_symbol_index(file).uses[name].split() if hidden else ():
                files = sorted(hidden.intersection(self._declarers.get(inner, ())))
                yield from ((inner, it) for it in files if inner in self._files.get_symbol_index(it).classes)

    def _is_library(self, path: str) -> bool:
        """Return True if `path` is a single-header library, whose code the front end does not lower."""
        includes = self._files.get_conditions(path).includes
        has_parts = any(spelling[0] == '"' and not condition for spelling, condition in includes)
        is_large = is_amalgamation(self._files.scan_file(path).statement_count, has_parts=has_parts)
        return is_large and not is_source(path) and not self.is_ort_file(path)

    def _may_declare_before(self, name: str, file: str, header: str) -> bool:
        """Return False if `file` includes `header`, directly or not, and spells `name` only after its last include."""
        if header not in self._graph.get_closure(file):
            return True
        code = self._read_code(file)
        last_include = max((it.start() for it in INCLUDE.finditer(code)), default=len(code))
        return name in INCLUDE.sub("", code[:last_include])

    def _find_implementing_files(self, name: str, declared_in: str) -> list[str]:
        """Return the files that define the function or variable `name`, or members or subclasses of the class."""
        symbol_index = self._files.get_symbol_index(declared_in)
        if name not in symbol_index.classes:
            return self.find_defining_files(name, declared_in) if symbol_index.has_prototype(name) else []
        includers = self.find_transitive_includers(declared_in)
        found = list(self._files.select_containing(filter(is_source, includers), name))
        found = [file for file in found if name in self._files.get_symbol_index(file).uses]
        return (
            found + [file for file, _ in self._find_subclasses(declared_in, name)] if symbol_index.virtuals else found
        )

    def _compute_reachable_names(self, path: str) -> set[str]:
        """Return the identifiers in `path` and, transitively, in the declarations that they name."""
        seen = self._files.get_symbol_index(path).get_identifiers()
        visible, pending = self._get_visible_files(path), list(seen)
        for identifier in filter(self._declarers.__contains__, pending):
            for file in visible & self._declarers[identifier]:
                new = set(self._files.get_symbol_index(file).uses[identifier].split()) - seen
                seen |= new
                pending += new
        return seen

    def _find_declaring_files(self, name: str, path: str) -> set[str]:
        """Return the files that declare `name`, among `path` and the files that it includes."""
        return self._get_visible_files(path).intersection(self._declarers.get(name, ()))

    def _get_visible_files(self, path: str) -> set[str]:
        """Return `path` and the files that it includes, after adding their names to `_declarers`."""
        if (visible := self._visible.get(path)) is None:
            visible = self._visible[path] = set(self._graph.get_closure(path))
            for file in visible - self._indexed:
                for declared in self._files.get_symbol_index(file).uses:
                    self._declarers.setdefault(declared, set()).add(file)
            self._indexed |= visible
        return visible

    def _find_exporting_files(self, path: str, name: str) -> list[str]:
        """Return the files through which other files can use `name`, which `path` declares."""
        declaring_files = self._find_declaring_files(name, path)
        if len(declaring_files) == 1 and name in self._files.get_symbol_index(path).defines:
            declaring_files.update(self._find_prototype_files(path.rpartition(os.sep)[0], name))
        return sorted(declaring_files)

    def _compute_prototype_files(self, directory: str, name: str) -> list[str]:
        files = self._files.select_containing(self._by_directory.get(directory, ()), name)
        return [file for file in files if self._files.get_symbol_index(file).has_prototype(name)]

    def _iter_overridden_methods(self, path: str, name: str, is_method: Callable[[str], bool]) -> Iterator[Declaration]:
        """Yield the virtual methods that satisfy `is_method` in the bases of the class `name`, defined in `path`."""
        classes = [(path, name)]
        for file, derived in classes:
            for base in self._files.get_symbol_index(file).bases.get(derived, ()):
                for declaring_file in self._find_declaring_files(base, file):
                    if (declaring_file, base) not in classes:
                        classes.append((declaring_file, base))
                        methods = filter(is_method, self._files.get_symbol_index(declaring_file).virtuals)
                        yield from (Declaration(method, declaring_file, base) for method in methods)

    def _compute_subclasses(self, declaring_file: str, base: str) -> list[tuple[str, str]]:
        return [
            (file, name)
            for file in self._files.select_containing(self.find_transitive_includers(declaring_file), base)
            for name, bases in self._files.get_symbol_index(file).bases.items()
            if base in bases
        ]

    def _get_sibling_files(self, path: str) -> list[str]:
        return self._by_directory.get(os.path.dirname(path), [])

    @cached_property
    def _by_directory(self) -> dict[str, list[str]]:
        directories: dict[str, list[str]] = {}
        for file in sorted(self._project_files):
            directories.setdefault(file.rpartition(os.sep)[0], []).append(file)
        return directories
