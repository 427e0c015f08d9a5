import sys
from itertools import count

import pytest

from ortlint.plugin import Ownership, PluginError, Source, load_rules

TEMPLATE = """
from ortlint.plugin import *

LOC = Loc("a.cpp", 1, 1, 1, 2)

@define_rule(api={api}, code={code!r}, name={name!r}, severity={severity!r}, summary={summary!r},
             explanation=Explanation(why="", bad="", good="", remedy=""))
def rule(ownership, sources):
    {body}
"""
FIELDS = {"api": 1, "code": "X1", "name": "extra", "severity": "warning", "summary": "Extra", "body": "return []"}


@pytest.fixture
def install_plugin(tmp_path, monkeypatch):
    numbers = count()

    def install_plugin(source=TEMPLATE, **fields):
        module = f"acme_{next(numbers)}"
        (tmp_path / f"{module}.py").write_text(source.format(**FIELDS | fields))
        metadata = tmp_path / f"{module}-1.dist-info"
        metadata.mkdir()
        (metadata / "METADATA").write_text(f"Name: {module}\nVersion: 1\n")
        (metadata / "entry_points.txt").write_text(f"[ortlint.rules]\nextra = {module}:rule\n")
        monkeypatch.syspath_prepend(tmp_path)

    yield install_plugin
    for module in [name for name in sys.modules if name.startswith("acme_")]:
        del sys.modules[module]


def run_extra_rule():
    [rule] = (rule for rule in load_rules() if rule.info.name == "extra")
    return rule.check(Ownership(), lambda file: Source(""))


def test_built_in_rules_load_from_entry_points():
    rules = load_rules()
    assert len(rules) == 19
    assert all(rule.origin.startswith("ortlint_rules.") for rule in rules)


def test_problem_is_converted_to_finding(install_plugin):
    install_plugin(body='yield Problem(message="m", loc=LOC, scope="f")')
    [finding] = run_extra_rule()
    assert (finding.code, finding.rule, finding.severity, finding.message) == ("X1", "extra", "warning", "m")


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"source": "import no_such_module"}, "ModuleNotFoundError"),
        ({"source": "def ("}, "SyntaxError"),
        ({"source": "raise SystemExit(0)"}, "SystemExit"),
        ({"source": ""}, "no attribute 'rule'"),
        ({"source": "def rule(): ..."}, "it is a function, not a rule"),
        ({"api": 2}, "written for plugin API 2, and this ortlint has API 1"),
        ({"code": "x-1"}, "its code 'x-1'"),
        ({"name": "Two words"}, "its name 'Two words'"),
        ({"severity": "fatal"}, "its severity 'fatal'"),
        ({"summary": ""}, "its summary"),
    ],
)
def test_load_error_identifies_plugin(install_plugin, fields, reason):
    install_plugin(**fields)
    with pytest.raises(PluginError, match=f"cannot load plugin acme_0:rule of package acme_0: .*{reason}"):
        load_rules()


@pytest.mark.parametrize("fields", [{"code": "ORT101"}, {"name": "bad-free"}, {"name": "ort101"}])
def test_codes_and_names_are_unique(install_plugin, fields):
    install_plugin(**fields)
    with pytest.raises(PluginError, match="both define") as caught:
        load_rules()
    assert "acme_0:rule" in str(caught.value)
    assert "ortlint_rules." in str(caught.value)


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("yield 1 / 0", "ZeroDivisionError"),
        ("return None", "not iterable"),
        ("yield 'text'", "must yield Problem objects, not str"),
        ("yield Problem(message='m', loc=None, scope='f')", r"\$\.loc"),
        ("yield Problem(message='m', loc=LOC, scope='f', severity='fatal')", "'fatal'"),
    ],
)
def test_check_error_identifies_plugin(install_plugin, body, reason):
    install_plugin(body=body)
    with pytest.raises(PluginError, match=rf"rule extra \(plugin acme_0:rule\) failed: .*{reason}"):
        run_extra_rule()


def test_empty_rule_set_raises_error(monkeypatch):
    monkeypatch.setattr("ortlint.plugin.loader.ENTRY_POINT_GROUP", "ortlint.nothing")
    with pytest.raises(PluginError, match="no rules are installed"):
        load_rules()
