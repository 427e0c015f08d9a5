import json
import re
import sys

import click
from checkout import DANGLING_SOURCE, REPOSITORY

from ortlint.cli.check import check
from ortlint.project.paths import EXTENSIONS
from ortlint.project.sdk import ENVIRONMENT_VARIABLES
from ortlint.project.settings import Settings
from ortlint.report.formats import FORMATS


def test_every_option_and_format_is_documented():
    page = (REPOSITORY / "docs/usage.md").read_text()
    options = [option for option in check.params if isinstance(option, click.Option) and not option.hidden]
    names = [*FORMATS, *(name for option in options for name in option.opts)]
    assert [name for name in names if not re.search(f"`{name}[` ]", page)] == []


def test_documented_commands_run(checkout, read_snippet, find_executable):
    def run_snippet(heading):
        return checkout.run(find_executable("sh"), "-e", "-c", read_snippet(heading, page="usage.md")).returncode

    checkout.write("src/detector.cpp", DANGLING_SOURCE)
    checkout.commit()
    assert run_snippet("Formats") == 1
    assert checkout.run_git("ls-files", "--others").split() == ["ortlint.html", "ortlint.sarif"]
    assert run_snippet("New findings only") == 0
    assert run_snippet("Baseline") == 0
    written = json.loads((checkout.root / "ortlint-baseline.json").read_text())
    assert written == json.loads(read_snippet("Baseline", 1, page="usage.md"))


def test_every_setting_variable_and_extension_is_documented():
    text = "".join((REPOSITORY / "docs" / page).read_text() for page in ("configuration.md", "projects.md"))
    tokens = {token for code in re.findall(r"`([^`\n]+)`", text) for token in code.split()}
    assert {*Settings.__struct_encode_fields__, *ENVIRONMENT_VARIABLES, *EXTENSIONS} - tokens == {"root"}


def test_documented_settings_and_python_example_run(checkout, read_snippet):
    checkout.write("ortlint.toml", read_snippet("Settings", page="configuration.md"))
    checkout.write("third_party/a.cpp", DANGLING_SOURCE)
    assert checkout.run("ortlint", "check").returncode == 0
    run = checkout.run(sys.executable, "-c", read_snippet("From Python", page="configuration.md"))
    assert run.stdout.startswith("third_party/a.cpp 11 returned tensor")
