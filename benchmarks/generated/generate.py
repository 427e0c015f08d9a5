"""Generates the program for a seed: a correct program, plus one bug-injecting edit for half of the seeds."""

import random
from collections.abc import Callable
from dataclasses import replace

from . import kinds as k
from .edits import Editor
from .machine import InvalidProgram
from .program import COPY, LEAK, Program, Snapshot
from .sites import InsertionSite
from .steps import Block
from .writer import Dialect

EditWeights = dict[Callable[[Editor], None], float]

_GROWTH_EDITS: EditWeights = {
    Editor.add_variable: 5,
    Editor.add_member: 4,
    Editor.add_assignment: 5,
    Editor.add_use: 2,
    Editor.add_clear: 1.5,
    Editor.add_transfer: 1.5,
    Editor.add_resize: 1,
    Editor.add_swap: 0.7,
    Editor.add_closure_call: 0.7,
    Editor.add_emptiness_check: 0.7,
    Editor.add_task: 6,
    Editor.add_exit: 2.5,
    Editor.add_structure: 0.7,
    Editor.reorder_steps: 1,
}
_FAULT_EDITS: EditWeights = {
    **_GROWTH_EDITS,
    Editor.delete_step: 2,
    Editor.reorder_steps: 3,
    Editor.add_free: 1,
    Editor.add_api_misuse: 1,
    Editor.add_copy: 0.5,
}

# Without weights, the bugs that any single edit can cause would dominate those that need several steps.
_BUG_WEIGHTS = {
    COPY: 0.15,
    "use after move": 0.15,
    LEAK: 0.3,
    "bad free": 0.4,
    "double release": 0.4,
    "dead buffer": 2,
    "dead capture": 4,
    "dead env": 2,
    "dead string": 2,
}

_CPP_KIND_GROUPS = (
    (k.VALUE, k.VECTOR),
    (k.VALUE, k.DATA),
    (k.OUTPUTS, k.DATA),
    (k.VALUE, k.SEQUENCE),
    (k.VALUE, k.VALUE_VIEW),
    (k.VALUE, k.ALLOCATOR),
    (k.VALUE, k.BINDING),
    (k.SESSION, k.BINDING),
    (k.ENV, k.SESSION),
    (k.NAME_HOLDER, k.NAME),
    (k.NAME_HOLDER, k.ALLOCATOR),
    (k.STRING, k.NAME),
    (k.TYPE, k.SHAPE),
    (k.NEW_SESSION, k.NEW_VALUE),
    (k.VALUE, k.C_VALUE, k.GUARD),
)
_C_KIND_GROUPS = (
    (k.C_VALUE, k.MALLOCED),
    (k.C_VALUE, k.DATA),
    (k.C_VALUE, k.C_ALLOCATOR),
    (k.C_VALUE, k.C_BINDING),
    (k.C_ENV, k.C_SESSION),
    (k.C_NAME, k.NAME),
    (k.C_TYPE, k.C_SHAPE),
    (k.C_STATUS, k.MESSAGE),
)


def generate_program(seed: int) -> Program:
    rng = random.Random(seed)
    editor = _create_editor(rng)
    program = editor.program
    for _ in range(rng.randint(2, 4)):
        _try_edit(editor, {Editor.add_structure: 1})
    if not program.dialect.in_c and rng.random() < 0.2:
        _try_edit(editor, {lambda editor: editor.add_class(editor.choose_site()): 1})
    if not program.dialect.in_c and rng.random() < 0.3:
        _try_edit(editor, {Editor.add_task_scope: 1})
        _try_correct_edit(editor, {Editor.add_task: 1})
    remaining_edits = rng.randint(4, 10)
    for _ in range(80):
        remaining_edits -= _try_correct_edit(editor, _GROWTH_EDITS)
        if not remaining_edits:
            break
    if rng.random() < 0.5:
        _inject_bug(editor)
    if program.predict_bug() == "dead env":
        # A session on its own threads reads its freed Env only if it logs, so the oracle would see no error.
        program.dialect = replace(program.dialect, global_pools=True)
    program.prune_empty_structures()
    return program


def _create_editor(rng: random.Random) -> Editor:
    """Choose the language and the object kinds, and emit the initial declarations, such as the Env and session."""
    in_c = rng.random() < 0.25
    mixed = not in_c and rng.random() < 0.15
    focus_kinds = [
        kind for group in rng.sample(_C_KIND_GROUPS if in_c else _CPP_KIND_GROUPS, 1 if mixed else 2) for kind in group
    ]
    focus_kinds += rng.choice(_C_KIND_GROUPS) if mixed else ()
    buffers = rng.sample([kind for kind in k.BUFFERS if kind.in_c or not in_c], 2)
    base = [k.C_ENV, k.C_SESSION, k.C_MEMORY, k.C_VALUE] if in_c else [k.ENV, k.SESSION, k.MEMORY, k.VALUE]
    if k.VALUE in focus_kinds or k.C_VALUE in focus_kinds:
        focus_kinds.append(buffers[0])
    kinds = list(dict.fromkeys([*base, *buffers, *focus_kinds, *([k.C_VALUE] if mixed else [])]))
    program = Program(Dialect(in_c, global_pools=any(kind in k.ENVS for kind in focus_kinds)), Block())
    editor = Editor(program, rng, kinds, focus_kinds)
    site = InsertionSite(program.body, depth=4)  # No helper function is generated at this depth.
    for kind in base[: rng.choice([1, 3, 3])]:
        site.variables = (*site.variables, editor.declare_variable(site, kind, k.PLAIN).var)
    return editor


def _try_edit(editor: Editor, edits: EditWeights) -> tuple[bool, str | None]:
    """Apply one of `edits`, and undo it if the program becomes invalid. Return the validity and the predicted bug."""
    snapshot = editor.program.take_snapshot()
    try:
        editor.rng.choices(list(edits), list(edits.values()))[0](editor)
        return True, editor.program.predict_bug()
    except InvalidProgram:
        editor.program.restore_snapshot(snapshot)
        return False, None


def _try_correct_edit(editor: Editor, edits: EditWeights) -> bool:
    """Apply one of `edits`, and keep it only if the program stays correct. Return True if it was kept."""
    snapshot = editor.program.take_snapshot()
    is_valid, bug = _try_edit(editor, edits)
    if bug:
        editor.program.restore_snapshot(snapshot)
    return is_valid and not bug


def _inject_bug(editor: Editor) -> None:
    program = editor.program
    clean_snapshot = program.take_snapshot()
    buggy_snapshots: dict[str, Snapshot] = {}
    for _ in range(60):
        _, bug = _try_edit(editor, _FAULT_EDITS)
        if bug:
            buggy_snapshots.setdefault(bug, program.take_snapshot())
        program.restore_snapshot(clean_snapshot)
    if buggy_snapshots:
        program.restore_snapshot(
            editor.rng.choices(list(buggy_snapshots.values()), [_BUG_WEIGHTS.get(bug, 1) for bug in buggy_snapshots])[0]
        )
