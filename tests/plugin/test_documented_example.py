"""Builds and installs the package in docs/plugins.md, and runs it."""

import os
import re
import subprocess
import sys
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "plugins.md"


def test_example_plugin_installs_and_reports_bad_example(tmp_path):
    package, site = tmp_path / "package", tmp_path / "site"
    package.mkdir()
    for name, text in re.findall(r"^`(\S+)`:\n\n```\w+\n(.*?)^```", PAGE.read_text(), re.DOTALL | re.MULTILINE):
        (package / name).write_text(text)
    pip = [sys.executable, "-m", "pip", "install", "--no-index", "--no-build-isolation", "--no-cache-dir"]
    subprocess.run([*pip, "--target", site, package], check=True)

    def run_ortlint(*arguments):
        command = [sys.executable, "-m", "ortlint", *arguments]
        environment = os.environ | {"PYTHONPATH": str(site)}
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)

    bad, good = re.findall(r"```cpp\n(.*?)```", run_ortlint("rule", "aliased-buffer").stdout, re.DOTALL)
    (tmp_path / "bad.cpp").write_text(bad)
    (tmp_path / "good.cpp").write_text(good)
    result = run_ortlint("check", "--output-format", "concise", "bad.cpp", "good.cpp")
    assert result.returncode == 1, result.stderr
    assert re.fullmatch(
        r"bad.cpp:7:\d+: warning: more than one tensor wraps `samples` \[aliased-buffer\]\n", result.stdout
    )
