import json
import re
import shlex
from xml.etree import ElementTree

import pytest
from checkout import DANGLING_SOURCE, LEAKING_SOURCE

# The diagnostic format that MSBuild recognizes in tool output: origin(line,column): category code: text
MSBUILD = re.compile(r"(?P<file>.+)\((?P<line>\d+),\d+\): (?P<severity>error|warning) (?P<code>[A-Za-z]+\d+): .+")


@pytest.fixture(autouse=True)
def sources(checkout):
    checkout.write("src/a b.cpp", DANGLING_SOURCE)
    checkout.write("src/b.c", LEAKING_SOURCE)


def test_vs_code_task(checkout, read_snippet):
    (task,) = json.loads(read_snippet("VS Code"))["tasks"]
    pattern = task["problemMatcher"]["pattern"]
    lines = checkout.run(task["command"], *task["args"]).stdout.splitlines()
    error, warning = (re.search(pattern["regexp"], line) for line in lines)
    fields = [error[pattern[key]] for key in ("file", "line", "severity", "code")]
    assert fields == ["src/a b.cpp", "11", "error", "dangling-buffer"]
    assert warning[pattern["severity"]] == "warning"


def test_vim_populates_quickfix_list(checkout, read_snippet, find_executable):
    checkout.write("vimrc", read_snippet("Vim"))
    entries = "map(getqflist(), {_, e -> [bufname(e.bufnr), e.lnum, e.type, e.valid]})"
    commands = ["-c", "silent make", "-c", f"call writefile([json_encode({entries})], 'list.json')", "-c", "qall!"]
    checkout.run(find_executable("vim"), "-N", "-n", "-i", "NONE", "-u", "vimrc", "-es", *commands)
    error, warning = json.loads((checkout.root / "list.json").read_text())
    assert error == ["src/a b.cpp", 11, "e", 1]
    assert (warning[0], warning[2]) == ("src/b.c", "w")


def test_visual_studio_target(checkout, read_snippet):
    command = ElementTree.fromstring(read_snippet("Visual Studio")).find("Target/Exec").get("Command")
    run = checkout.run(*shlex.split(command))
    error, warning = map(MSBUILD.fullmatch, run.stdout.splitlines())
    assert error.groups() == (str(checkout.root / "src/a b.cpp"), "11", "error", "ORT101")
    assert (warning["severity"], warning["code"], run.returncode) == ("warning", "ORT501", 1)
