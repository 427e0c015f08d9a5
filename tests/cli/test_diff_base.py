"""`--diff-base` with files that `git diff` in the top-level checkout does not list."""

import pytest
from checkout import CLEAN_SOURCE, DANGLING_SOURCE, Checkout

OLD_BUG = DANGLING_SOURCE.replace("preprocess", "prepare")


@pytest.fixture
def list_new_files(check):
    def list_files(*arguments, env=None):
        result = check("-j1", "--output-format=concise", "--diff-base=main", *arguments, env=env)
        assert result.exit_code < 2, result.stderr
        return [line.partition(":")[0] for line in result.stdout.splitlines()]

    return list_files


def add_submodule(checkout):
    library = Checkout(checkout.root.parent / "library")
    library.write("a.cpp", CLEAN_SOURCE)
    library.write("old.cpp", OLD_BUG)
    library.commit()
    checkout.run_git("-c", "protocol.file.allow=always", "submodule", "add", "../library", "library")
    checkout.commit()


def test_reports_only_new_findings_of_submodule(checkout, list_new_files):
    add_submodule(checkout)
    checkout.run_git("switch", "--create", "topic")
    assert list_new_files() == []
    checkout.write("library/a.cpp", DANGLING_SOURCE)
    assert list_new_files() == ["library/a.cpp"]
    checkout.run_git("-C", "library", "commit", "--all", "--message=Change")
    checkout.commit()
    hook_environment = {"GIT_INDEX_FILE": str(checkout.root / ".git/index")}
    assert list_new_files() == list_new_files(env=hook_environment) == ["library/a.cpp"]


def test_reports_findings_of_added_submodule(checkout, list_new_files):
    checkout.run_git("commit", "--allow-empty", "--message=Start")
    checkout.run_git("switch", "--create", "topic")
    add_submodule(checkout)
    assert list_new_files() == ["library/old.cpp"]


def test_baseline_keeps_entry_of_uninitialized_submodule(checkout, check):
    add_submodule(checkout)
    assert "now has 1 finding" in check("-j1", "--update-baseline").stderr
    checkout.run_git("submodule", "deinit", "library")
    assert "now has 1 finding" in check("-j1", "--update-baseline").stderr


def test_reports_findings_of_ignored_file_and_nested_checkout(checkout, list_new_files):
    checkout.write(".gitignore", "generated/\n")
    checkout.commit()
    checkout.write("generated/a.cpp", DANGLING_SOURCE)
    Checkout(checkout.root / "nested").write("b.cpp", OLD_BUG)
    assert list_new_files("generated/a.cpp", "nested") == ["generated/a.cpp", "nested/b.cpp"]


@pytest.mark.parametrize("option", ["--assume-unchanged", "--skip-worktree"])
def test_reports_findings_of_file_that_git_does_not_compare(checkout, list_new_files, option):
    checkout.write("a.cpp", CLEAN_SOURCE)
    checkout.commit()
    checkout.run_git("update-index", option, "a.cpp")
    checkout.write("a.cpp", DANGLING_SOURCE)
    assert list_new_files() == ["a.cpp"]
