"""Read-only git commands. They never start a program that the configuration of a checkout names."""

import os
from typing import NamedTuple
lazy import subprocess

from ortlint.errors import OrtlintError

SUBMODULE_MODE = "160000"
SYMLINK_MODE = "120000"

# A hook inherits these, and they would redirect a command that is meant for a submodule.
_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")


class IndexEntry(NamedTuple):
    """`tag` is the status of `git ls-files -v`: `S` for skip-worktree, and lower case for assume-unchanged."""

    tag: str
    mode: str
    path: str


def list_index(directory: str | os.PathLike[str]) -> list[IndexEntry]:
    """The tracked paths under `directory`, relative to it."""
    rows = (row.partition("\t") for row in read_fields(directory, "ls-files", "-z", "-v", "--stage"))
    return [IndexEntry(status[0], status[2:8], path) for status, _, path in rows]


def read_fields(directory: str | os.PathLike[str], *arguments: str) -> list[str]:
    """The NUL-terminated fields that git prints for `arguments`."""
    return os.fsdecode(run_git(directory, *arguments)).split("\0")[:-1]


def run_git(directory: str | os.PathLike[str], *arguments: str) -> bytes:
    """Returns the standard output. Raises OrtlintError if git cannot start or fails."""
    command = ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", *arguments]
    environment = {name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES}
    if arguments[0] == "ls-files":
        environment["GIT_ALLOW_PROTOCOL"] = ""  # expanding the sparse index of a partial clone could start a fetch
    try:
        run = subprocess.run(
            command, cwd=directory, env=environment, stdin=subprocess.DEVNULL, capture_output=True, check=False
        )
    except OSError as error:
        raise OrtlintError(f"cannot run git: {error.strerror}") from error
    if run.returncode:
        raise OrtlintError(os.fsdecode(run.stderr).strip().partition("\n")[0] or f"git {arguments[0]} found nothing")
    return run.stdout
