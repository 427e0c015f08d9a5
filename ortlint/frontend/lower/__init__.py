"""Lower libclang's syntax tree to the IR."""

import gc
import sys
from collections.abc import Callable, Sequence
from typing import Protocol

from clang.cindex import TranslationUnit

from ortlint.frontend.clang.cursors import Cursor, get_root_cursor
from ortlint.frontend.clang.libclang import DetachedError
from ortlint.frontend.lower.builder import EXPRESSION_DEPTH_LIMIT
from ortlint.frontend.lower.definitions import lower_definitions
from ortlint.frontend.lower.sources import SourceManager
from ortlint.frontend.lower.templates import Instantiation
from ortlint.ir.unit import Unit

_FRAMES_PER_LEVEL = 12


class ProjectFiles(Protocol):
    def get_name(self, path: str) -> str | None:
        """Return the `Loc.file` for `path` as libclang spells it, or None if it is not a project file."""

    def can_use_ort(self, name: str) -> bool:
        """Return True if the project file `name` can use ONNX Runtime."""

    def get_content(self, name: str) -> bytes | None:
        """Return the content of the project file `name` as clang reads it, or None if it is not loaded."""


def lower_unit(
    tu: TranslationUnit,
    file: str,
    project: ProjectFiles,
    precompiled: Sequence[Cursor] = (),
    errors: Sequence[DetachedError] = (),
    is_complete: Callable[[str], bool] = lambda _: True,
    on_unused_template: Callable[[Instantiation], None] = lambda _: None,
) -> Unit:
    """Lowers what `file` and the project's ORT headers define, and the project code that those refer to.

    A header whose name does not satisfy `is_complete` contributes only its globals and what is referenced.
    `precompiled` are the project's declarations that come before those of `tu`, and `errors` are theirs.
    `on_unused_template` gets the code that would instantiate each template of ORT code that nothing does.
    """
    root = get_root_cursor(tu)
    limit, was_gc_enabled = sys.getrecursionlimit(), gc.isenabled()
    # Lowering allocates many small objects that all stay live until it ends.
    gc.disable()
    sys.setrecursionlimit(limit + EXPRESSION_DEPTH_LIMIT * _FRAMES_PER_LEVEL)
    try:
        return lower_definitions(
            SourceManager(root, file, project, errors, is_complete),
            [*precompiled, *root.children],
            file,
            on_unused_template,
        )
    finally:
        sys.setrecursionlimit(limit)
        if was_gc_enabled:
            gc.enable()
