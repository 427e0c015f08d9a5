"""Invariants of the analysis package that the import contracts cannot express."""

import ast
from pathlib import Path

import ortlint.analysis
from ortlint.analysis.effects.verbs import VERBS
from ortlint.models.effects import ACTIONS, CREATIONS, RELATIONS

PACKAGE = Path(ortlint.analysis.__file__).parent


def find_packages_with_attribute(*names):
    return {
        path.parent.name
        for path in PACKAGE.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Attribute) and node.attr in names
    }


def test_each_parsed_verb_has_a_handler():
    assert VERBS.keys() == ACTIONS | CREATIONS | RELATIONS


def test_verb_names_are_only_table_keys():
    for path in PACKAGE.rglob("*.py"):
        for parent in ast.walk(ast.parse(path.read_text())):
            if any(isinstance(it, ast.Attribute) and it.attr == "verb" for it in ast.iter_child_nodes(parent)):
                assert isinstance(parent, ast.Subscript), f"{path}:{parent.lineno}"


def test_only_the_domain_accesses_cells_and_scalars():
    assert find_packages_with_attribute("cells", "scalars", "lazy_cells") == {"domain"}
