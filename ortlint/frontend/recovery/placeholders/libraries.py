"""Replace the placeholders of a missing library's modelled names with its header in `include/placeholders`."""

from ortlint.frontend.inputs import Inputs
from ortlint.frontend.recovery.placeholders.unknowns import NameKind, UnknownName, Unknowns
from ortlint.project.libraries import LIBRARIES, Library, PlaceholderHeader


def add_library_headers(unknowns: Unknowns, inputs: Inputs) -> None:
    """Add to `unknowns` the header of each library that the code uses and that is not installed."""
    for library in LIBRARIES:
        if not (placeholders := library.placeholders):
            continue
        if placeholders.header in unknowns.headers or (
            _is_used(unknowns, placeholders) and not _is_installed(library, inputs)
        ):
            unknowns.headers[placeholders.header] = placeholders.names
            for qualified_name in placeholders.names:
                _mark_declared(unknowns, qualified_name)


def _is_used(unknowns: Unknowns, placeholders: PlaceholderHeader) -> bool:
    """Return True if a global name of `placeholders`, or one of its namespaces, is undeclared."""
    names = unknowns.scopes.get("", {})
    roots = (name.partition("::") for name in placeholders.names)
    return any(root in names and (not rest or names[root].kind == NameKind.NAMESPACE) for root, _, rest in roots)


def _is_installed(library: Library, inputs: Inputs) -> bool:
    spellings = (spelling for targets in inputs.include_targets.values() for spelling in targets)
    return any(library.header_pattern.search(it) and it not in inputs.missing for it in spellings)


def _mark_declared(unknowns: Unknowns, qualified_name: str) -> None:
    """Keep an entry for `qualified_name`, to collect the static members that the header lacks."""
    namespace, _, spelling = qualified_name.rpartition("::")
    declared = unknowns.scopes.setdefault(namespace, {}).setdefault(spelling, UnknownName())
    declared.is_declared = True
    if (root := unknowns.scopes[""].get(namespace)) and (inferred := root.children.pop(spelling, None)):
        declared.children |= inferred.children
