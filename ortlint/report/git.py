"""A project's code as it was at an earlier git revision."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ortlint.errors import OrtlintError
from ortlint.project.git import SUBMODULE_MODE, list_index, read_fields, run_git
from ortlint.project.paths import detect_language
from ortlint.source.decoding import decode_source


def find_merge_base(directory: Path, revision: str) -> str:
    """Return the merge base of `revision` and HEAD."""
    try:
        return run_git(directory, "merge-base", "--end-of-options", revision, "HEAD").decode().strip()
    except OrtlintError as error:
        raise OrtlintError(f"cannot compare with `{revision}` (a shallow clone may lack it): {error}") from None


def build_revision_overlays(repository_root: Path, commit: str, checked_paths: Iterable[Path]) -> dict[str, str]:
    """The overlays that revert the checkout at `top` and its submodules to `commit`.

    A file that has been added since is empty. So is each of `checked_paths` that `commit` lacks, even if it is ignored.
    """
    base_texts = _read_base_texts(repository_root, commit)
    texts = dict.fromkeys(checked_paths, "") | base_texts
    return {str(path): text for path, text in texts.items() if text is not None and not path.is_symlink()}


def _read_base_texts(repository_root: Path, commit: str) -> dict[Path, str | None]:
    """The text at `commit` of each source file under `top`: None if it is unchanged, and empty if it is new."""
    index = list_index(repository_root)
    untracked = read_fields(repository_root, "ls-files", "-z", "--others", "--exclude-standard")
    current_paths = (*untracked, *(entry.path for entry in index))
    texts: dict[Path, str | None] = {repository_root / path: "" for path in current_paths if detect_language(path)}
    changed = set(
        read_fields(repository_root, "diff", "-z", "--name-only", "--no-renames", "--ignore-submodules", commit, "--")
    )
    # `git diff` does not read a file that is marked skip-worktree or assume-unchanged.
    changed.update(entry.path for entry in index if entry.tag != "H" and (repository_root / entry.path).exists())
    for row in read_fields(repository_root, "ls-tree", "-z", "-r", commit):
        status, _, path = row.partition("\t")
        mode, _, object_id = status.split()
        if mode == SUBMODULE_MODE:
            if (repository_root / path / ".git").exists():
                # A shallow submodule may lack the commit. All its files then count as new.
                with suppress(OrtlintError):
                    texts |= _read_base_texts(repository_root / path, object_id)
        elif detect_language(path):
            is_changed = path in changed
            texts[repository_root / path] = (
                decode_source(run_git(repository_root, "cat-file", "blob", object_id), path).text
                if is_changed
                else None
            )
    return texts
