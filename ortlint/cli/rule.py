"""`ortlint rule`."""

import click

from ortlint.errors import OrtlintError
from ortlint.project.settings import format_unknown_name
lazy from ortlint.findings import RuleInfo
lazy from ortlint.plugin import load_rules


def complete_rule_names(ctx: click.Context, parameter: click.Parameter, incomplete: str) -> list[str]:
    """Complete the last name in the comma-separated list `incomplete`."""
    head, comma, prefix = incomplete.rpartition(",")
    return [head + comma + loaded.info.name for loaded in load_rules() if loaded.info.name.startswith(prefix)]


@click.command()
@click.argument("name", required=False, shell_complete=complete_rule_names)
def rule(name: str | None) -> None:
    """List the rules, or explain the rule whose name or code is NAME."""
    rules = [loaded.info for loaded in load_rules()]
    if name is None:
        click.echo(_format_rule_list(rules), nl=False)
        return
    rules_by_key = {key: info for info in rules for key in (info.name, info.code)}
    info = rules_by_key.get(name.lower()) or rules_by_key.get(name.upper())
    if info is None:
        raise OrtlintError(format_unknown_name("rule", name, rules_by_key))
    click.echo(_format_rule_page(info), nl=False)


def _format_rule_list(rules: list[RuleInfo]) -> str:
    code_width, name_width = max(len(info.code) for info in rules), max(len(info.name) for info in rules)
    return "".join(
        f"{info.code:{code_width}}  {info.name:{name_width}}  {info.severity:7}  {info.summary}\n" for info in rules
    )


def _format_rule_page(info: RuleInfo) -> str:
    return f"# {info.name} ({info.code})\n\n{info.summary}. Default severity: {info.severity}.\n\n{info.explanation}"
