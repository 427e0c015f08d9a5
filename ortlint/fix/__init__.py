"""Applies the rules' fixes, keeping only those that re-analysis validates."""

from ortlint.fix.plan import FixPlan, plan_fixes
from ortlint.fix.suppressions import plan_suppressions
from ortlint.fix.validation import FixValidation, Recheck, validate_fixes

__all__ = ["FixPlan", "FixValidation", "Recheck", "plan_fixes", "plan_suppressions", "validate_fixes"]
