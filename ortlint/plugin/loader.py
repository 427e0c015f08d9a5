"""Loads and validates the installed rules."""

import re
from typing import get_args
lazy from importlib.metadata import EntryPoint, entry_points

from msgspec.structs import replace

from ortlint.findings import Severity
from ortlint.plugin.definition import API_VERSION, PluginError, Rule, describe_error

ENTRY_POINT_GROUP = "ortlint.rules"


def load_rules() -> tuple[Rule, ...]:
    """Return every installed rule, sorted by code. Raise `PluginError` if a rule is invalid."""
    rules = sorted(map(_load_entry_point, entry_points(group=ENTRY_POINT_GROUP)), key=lambda rule: rule.info.code)
    if not rules:
        raise PluginError("no rules are installed, not even the built-in ones; install ortlint again with pip")
    rules_by_key: dict[str, Rule] = {}
    for rule in rules:
        for key in (rule.info.code, rule.info.name):
            if (first := rules_by_key.setdefault(key.casefold(), rule)) is not rule:
                raise PluginError(f"plugins {first.origin} and {rule.origin} both define a rule called {key}")
    return tuple(rules)


def _load_entry_point(entry: EntryPoint) -> Rule:
    try:
        return replace(_validate_rule(entry.load()), origin=entry.value)
    except (Exception, SystemExit) as error:
        package = f" of package {entry.dist.name}" if entry.dist else ""
        raise PluginError(f"cannot load plugin {entry.value}{package}: {describe_error(error)}") from error


def _validate_rule(rule: object) -> Rule:
    if not isinstance(rule, Rule):
        raise PluginError(f"it is a {type(rule).__name__}, not a rule made by ortlint.plugin.define_rule")
    if rule.api != API_VERSION:
        raise PluginError(f"it is written for plugin API {rule.api!r}, and this ortlint has API {API_VERSION}")
    info = rule.info
    if not re.fullmatch(r"[A-Z]+[0-9]+", info.code):
        raise PluginError(f"its code {info.code!r} is not capital letters followed by digits")
    if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", info.name):
        raise PluginError(f"its name {info.name!r} is not lower-case words joined by hyphens")
    if info.severity not in get_args(Severity.__value__):
        raise PluginError(f"its severity {info.severity!r} is not one of {', '.join(get_args(Severity.__value__))}")
    if len(info.summary.splitlines()) != 1:
        raise PluginError("its summary is not one line")
    return rule
