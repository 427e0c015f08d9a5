"""Conversion of hazards to findings, without parsing."""

from itertools import product
from typing import get_args

import pytest

from ortlint.ir.location import Macro
from ortlint.ownership import HazardKind, StepKind
from ortlint.plugin import Hazard, Loc, MemberOrder, Ownership, Party, Source, Step, load_rules

RULES = load_rules()
EMPTY_PARTY = Party("", "")


def make_loc(line, macro=None):
    return Loc("a.cpp", line, 1, line, 2, macro)


def make_finding(kind, role, subject=EMPTY_PARTY, holder=None, steps=(), loc=None, **fields):
    ownership = Ownership(
        hazards=(Hazard(kind, role, loc or make_loc(1), "f", subject, holder, tuple(steps), **fields),)
    )
    [found] = [found for rule in RULES for found in rule.check(ownership, lambda file: Source(""))]
    return found


@pytest.mark.parametrize("kind", get_args(HazardKind.__value__))
def test_minimal_hazard_yields_one_well_formed_finding(kind):
    roles = ["buffer", "view", "name", "env", "allocator", "dependency", "handle", "unowned", "mismatch", ""]
    orders = [None, MemberOrder("", EMPTY_PARTY, EMPTY_PARTY, "destruction")]
    traces = [(), *([Step(step, make_loc(1))] for step in get_args(StepKind.__value__))]
    for role, order, holder, steps in product(roles, orders, [None, EMPTY_PARTY], traces):
        found = make_finding(kind, role, holder=holder, steps=steps, order=order)
        assert found.loc in [note.loc for note in found.trace]
        for text in (found.message, found.help, *(note.message for note in found.trace)):
            assert text == " ".join(text.split()) != ""
            assert "``" not in text
            assert "None" not in text


@pytest.mark.parametrize(
    ("kind", "role", "rule"),
    [
        ("escape", "buffer", "dangling-buffer"),
        ("use-after-end", "view", "dangling-view"),
        ("use-after-end", "name", "dangling-name"),
        ("use-before-construction", "env", "dangling-env"),
        ("destroy-after-end", "allocator", "dangling-allocator"),
        ("use-after-end", "a user's own role", "dangling-dependency"),
        ("copy", "", "move-only-copy"),
        ("use-after-move", "", "use-after-move"),
        ("double-release", "handle", "double-release"),
        ("bad-free", "unowned", "bad-free"),
        ("leak", "handle", "handle-leak"),
        ("leak", "buffer", "buffer-leak"),
    ],
)
def test_hazard_kind_and_role_select_rule(kind, role, rule):
    assert make_finding(kind, role).rule == rule


def test_returned_tensor_finding_has_buffer_name_and_full_trace():
    steps = [
        Step("allocate", make_loc(2), "pixels"),
        Step("borrow", make_loc(3), "pixels", "CreateTensor"),
        Step("escape", make_loc(4), "tensor", "return"),
        Step("scope-end", make_loc(5), "pixels", function="preprocess"),
    ]
    found = make_finding("escape", "buffer", Party("pixels", "vector"), Party("tensor", "tensor"), steps, make_loc(4))
    assert found.message == "returned tensor points into `pixels`, which is destroyed when `preprocess` returns"
    assert [note.loc.line for note in found.trace] == [2, 3, 4, 5]
    assert found.help.startswith("let the caller own the buffer")


def test_member_order_help_includes_crash_condition_and_lines():
    order = MemberOrder(
        "Model", Party("net_", "session", make_loc(7)), Party("env_", "Env", make_loc(9)), "destruction"
    )
    found = make_finding("destroy-after-end", "env", order=order, latent=True)
    assert (found.rule, found.severity) == ("member-order", "warning")
    assert "move `env_` (line 9) above `net_` (line 7)" in found.help
    assert "profiling" in found.help
    assert make_finding("destroy-after-end", "env", order=order).severity == "error"


def test_discarded_release_has_specific_help():
    steps = [Step("disown", make_loc(1), "session", "release"), Step("lose", make_loc(1), "", "discarded")]
    assert make_finding("leak", "handle", Party("session", "session"), steps=steps).help.startswith(
        "`release()` frees nothing"
    )


def test_repeated_macro_expansions_become_notes():
    found = make_finding(
        "leak", "handle", loc=make_loc(5, Macro("CHECK", make_loc(1))), repeats=(make_loc(6), make_loc(7))
    )
    assert [note.loc.line for note in found.notes] == [6, 7]
    assert "`CHECK`" in found.notes[0].message
