"""Differential tests of file discovery against `git ls-files`."""

import random
import shutil

import pytest
from checkout import Checkout
from projects import get_sorted_names, load_project, write_files

DIRECTORIES = ["", "a/", "b/", "a/a/", "a/b/", "b/a.c.d/", "a/b/a/", "b/.c/"]
FILE_NAMES = ["a.c", "b.c", "ab.h", "[a].c", "a b.c", "#a.c", "!a.c", "é.h"]
SEGMENTS = ["*", "*", "**", "**", "a", "a", "b", "*.c", "*.*", "a*", "?", "?.c", "[ab].c", "[!a]*", "[^b]", "[a-b]"]
SEGMENTS += [r"\[a].c", r"\#a.c", r"\!a.c", "#a.c", r"a\ b.c", "a b.c", "é.h", ".*", ".", "[[:lower:]]*"]
SEGMENTS += ["a[!b]a*"]
# Not generated: a character class that contains a slash, which is unsupported, and `a**`, which git 2.39 matches across
# directories, contrary to its documentation.
LAST_SEGMENTS = [*SEGMENTS, "["]


def generate_ignore_file(rng):
    lines = [
        rng.choice(["", "", "!"])
        + rng.choice(["", "", "/"])
        + "/".join([*rng.choices(SEGMENTS, k=rng.choice([0, 0, 0, 1, 1, 2])), rng.choice(LAST_SEGMENTS)])
        + rng.choice(["", "", "", "/", "/", " "])
        for _ in range(rng.randint(1, 5))
    ]
    return rng.choice(["\n", "\r\n"]).join(lines)


def populate_checkout(checkout, directory, rng, *, tracked_count):
    """Writes sources and ignore files under `directory`, and returns the sources that git does not ignore."""
    root = checkout.root / directory
    sources = [parent + name for parent in DIRECTORIES for name in FILE_NAMES]
    write_files(root, dict.fromkeys(sources, ""))
    write_files(
        root, {f"{parent}.gitignore": generate_ignore_file(rng) for parent in ("", *rng.sample(DIRECTORIES, 2))}
    )
    if tracked_count:
        write_files(
            root, {checkout.run_git("-C", root, "rev-parse", "--git-path", "info/exclude"): generate_ignore_file(rng)}
        )
        checkout.run_git("-C", root, "--literal-pathspecs", "add", "--force", *rng.sample(sources, tracked_count))
    listed = checkout.run_git("-C", root, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")
    return sorted(set(listed).intersection(sources))


def discover_files(root, paths=(".",)):
    project = load_project(root, paths=paths)
    return get_sorted_names(project, project.target_files)


@pytest.mark.parametrize("seed", range(25))
@pytest.mark.parametrize("kind", ["checkout", "worktree", "submodule", "no repository"])
def test_discovers_files_that_git_lists(tmp_path, kind, seed):
    rng = random.Random(f"{kind} {seed}")
    checkout = Checkout(tmp_path / "project")
    root = checkout.root
    if kind == "worktree":
        checkout.run_git("commit", "--allow-empty", "--message=Start")
        checkout.run_git("worktree", "add", root := tmp_path / "worktree")
    if kind == "submodule":
        Checkout(tmp_path / "library").run_git("commit", "--allow-empty", "--message=Start")
        checkout.run_git("-c", "protocol.file.allow=always", "submodule", "add", "../library", "vendor/library")
        checkout.write(".gitignore", rng.choice(["vendor/", "library", "*.c"]))
        expected = populate_checkout(checkout, "vendor/library", rng, tracked_count=4)
        expected = [f"vendor/library/{name}" for name in expected]
    else:
        expected = populate_checkout(checkout, root, rng, tracked_count=0 if kind == "no repository" else 4)
    if kind == "no repository":
        shutil.rmtree(root / ".git")
    assert discover_files(root) == expected


@pytest.mark.parametrize("patterns", ["*\n!*/\n!*.*\n", "src/**\n!**/*.cpp\n"])
def test_negation_reincludes_file(tmp_path, patterns):
    assert discover_files(write_files(tmp_path, {".gitignore": patterns, "src/a.cpp": ""})) == ["src/a.cpp"]


@pytest.fixture
def checkout(tmp_path):
    """A checkout whose ignored directory has one tracked and one untracked source."""
    checkout = Checkout(tmp_path)
    write_files(tmp_path, {".gitignore": "out/\n", "out/tracked.c": "", "out/untracked.c": ""})
    checkout.run_git("add", "--force", "out/tracked.c")
    return checkout


def test_named_ignored_directory_includes_untracked_files(checkout):
    assert discover_files(checkout.root) == ["out/tracked.c"]
    assert discover_files(checkout.root, ["out"]) == ["out/tracked.c", "out/untracked.c"]


def test_tracked_file_is_discovered_without_git(checkout, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "out/tracked.c" in discover_files(checkout.root)


def test_configured_fsmonitor_hook_is_not_run(checkout):
    checkout.run_git("config", "core.fsmonitor", "touch hook-ran; false")
    assert discover_files(checkout.root) == ["out/tracked.c"]
    assert not (checkout.root / "hook-ran").exists()
