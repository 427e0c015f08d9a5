"""Relocate a compilation database that was generated with another project root, as in a container."""

import os
import posixpath
import re
from collections import Counter
from collections.abc import Collection, Sequence

from ortlint.project.paths import is_inside


def infer_original_root(sources: Sequence[str], root: str, files: Collection[str]) -> str | None:
    """Return the directory that most `sources` have instead of `root`, or None if any is inside `root`."""
    if any(is_inside(source, root) for source in sources):
        return None
    votes = Counter[str]()
    for source in sources:
        parts = posixpath.normpath(source.replace("\\", "/")).split("/")
        split_indices = (
            split_index for split_index in range(1, len(parts)) if os.path.join(root, *parts[split_index:]) in files
        )
        if (split_index := next(split_indices, None)) is not None:
            votes["/".join(parts[:split_index])] += 1
    return max(sorted(votes), key=votes.__getitem__, default=None) or None


def relocate_argument(argument: str, original_root: str, root: str) -> str:
    """Replace `original_root` with `root` in `argument`, a path or a flag that ends in one. Either slash matches."""
    prefix = r"[\\/]".join(map(re.escape, original_root.split("/")))
    match = re.fullmatch(rf"(@|-[\w:=-]*?|/[\w:]*?(?=[A-Z]:)|){prefix}([\\/].*|)", argument, re.IGNORECASE)
    return match[1] + root + match[2].replace("\\", "/") if match else argument
