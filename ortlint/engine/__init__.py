"""Run a check: plan the tasks, distribute them over processes, cache the results and apply the rules."""

from ortlint.engine.checker import Checker, check

__all__ = ["Checker", "check"]
