"""A git checkout for end-to-end tests, and sample source files."""

import os
import subprocess
import sysconfig
from pathlib import Path

REPOSITORY = Path(__file__).parents[1]

DANGLING_SOURCE = (REPOSITORY / "fixtures/example/detector.cpp").read_text()
CLEAN_SOURCE = DANGLING_SOURCE.replace("std::vector<float> pixels", "static std::vector<float> pixels")
LEAKING_SOURCE = """\
#include <onnxruntime_c_api.h>

void configure(const OrtApi* api) {
  OrtSessionOptions* options;
  OrtStatus* status = api->CreateSessionOptions(&options);
  if (status) {
    api->ReleaseStatus(status);
    return;
  }
}
"""
RELEASING_SOURCE = LEAKING_SOURCE.replace("  }\n}", "  }\n  api->ReleaseSessionOptions(options);\n}")


def build_user_environment(**overrides):
    """Return an environment with the `ortlint` under test on PATH and no inherited git or colour settings."""
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith("GIT_") and "COLOR" not in name
    }
    git = {
        f"GIT_{role}_{key}": value
        for role in ("AUTHOR", "COMMITTER")
        for key, value in (("NAME", "Test"), ("EMAIL", "test@example.invalid"))
    }
    path = os.pathsep.join((sysconfig.get_path("scripts"), os.environ["PATH"]))
    return inherited | git | {"PATH": path, "GIT_CONFIG_GLOBAL": os.devnull, "TERM": "xterm"} | overrides


class Checkout:
    def __init__(self, root):
        self.root = root
        self.environment = build_user_environment()
        root.mkdir(parents=True, exist_ok=True)
        self.run_git("init", "--initial-branch=main")

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    def run(self, *command, **options):
        defaults = {"cwd": self.root, "env": self.environment, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.run(command, encoding="utf-8", stdin=subprocess.DEVNULL, check=False, **defaults | options)

    def run_git(self, *arguments):
        process = self.run("git", *arguments)
        assert process.returncode == 0, process.stdout + process.stderr
        return process.stdout.strip()

    def commit(self):
        self.run_git("add", ".")
        self.run_git("commit", "--message=Change")
