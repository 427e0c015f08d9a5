"""Memory-lifetime analysis for C and C++ that uses ONNX Runtime.

`check()` analyses files and returns a `Report`. Each name is imported on first use, to keep start-up short.
"""

lazy from ortlint.engine import Checker, check
lazy from ortlint.errors import OrtlintError
lazy from ortlint.findings import Edit, Failure, Finding, Fix, Note, Report, RuleInfo, Severity, SiteCounts
lazy from ortlint.ir.location import Loc
lazy from ortlint.ir.unit import Gap
lazy from ortlint.ownership import Scope
lazy from ortlint.project.settings import Settings, load_settings

__all__ = [
    "Checker",
    "Edit",
    "Failure",
    "Finding",
    "Fix",
    "Gap",
    "Loc",
    "Note",
    "OrtlintError",
    "Report",
    "RuleInfo",
    "Scope",
    "Settings",
    "Severity",
    "SiteCounts",
    "check",
    "load_settings",
]
