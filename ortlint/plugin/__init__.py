"""Everything that a rule needs. The built-in rules use nothing else; see docs/plugins.md."""

from ortlint.errors import OrtlintError
from ortlint.findings import Edit, Finding, Fix, Note, RuleInfo, Severity
from ortlint.ir.location import Loc
from ortlint.ownership import (
    ELEMENT_SUFFIX,
    Description,
    Edge,
    Hazard,
    MemberOrder,
    Mismatch,
    Ownership,
    Party,
    Scope,
    Step,
)
from ortlint.plugin.definition import API_VERSION, Explanation, PluginError, Problem, Rule, Sources, define_rule
from ortlint.plugin.loader import ENTRY_POINT_GROUP, load_rules
from ortlint.source.decoding import Source
from ortlint.source.lexer import COMMENT, DIRECTIVE_TOKEN, iter_tokens

__all__ = [
    "API_VERSION",
    "COMMENT",
    "DIRECTIVE_TOKEN",
    "ELEMENT_SUFFIX",
    "ENTRY_POINT_GROUP",
    "Description",
    "Edge",
    "Edit",
    "Explanation",
    "Finding",
    "Fix",
    "Hazard",
    "Loc",
    "MemberOrder",
    "Mismatch",
    "Note",
    "OrtlintError",
    "Ownership",
    "Party",
    "PluginError",
    "Problem",
    "Rule",
    "RuleInfo",
    "Scope",
    "Severity",
    "Source",
    "Sources",
    "Step",
    "define_rule",
    "iter_tokens",
    "load_rules",
]
