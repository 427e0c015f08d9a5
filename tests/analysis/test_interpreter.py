"""Tests of the abstract interpreter on IR alone."""

import pytest
from analysis.programs import (
    FunctionBuilder,
    analyze_ownership,
    find_hazards,
    make_if,
    make_int_argument,
    make_loc,
    make_loop,
)

from ortlint.ir import code

DANGLING_HAZARDS = [("use-after-end", "buffer", "pixels")]
FLAG = code.Load(code.Local(0), False)


@pytest.fixture
def builder():
    body = FunctionBuilder("f", flag="int")
    body.pixels, body.tensor = body.declare_local("pixels", "vector"), body.declare_local("tensor", "Value")
    return body


def build_borrowing_function(builder, *body):
    return builder.build_function(
        [builder.pixels, builder.tensor],
        builder.construct_vector(builder.pixels),
        builder.create_tensor(builder.pixels, builder.tensor),
        *body,
    )


def grow_vector(builder):
    return builder.make_call("push_back", make_int_argument(0), on=builder.pixels)


def test_use_after_owner_scope_has_ordered_trace(builder):
    inner = builder.make_block(
        [builder.pixels],
        builder.construct_vector(builder.pixels),
        builder.create_tensor(builder.pixels, builder.tensor),
    )
    (hazard,) = analyze_ownership(
        builder.build_function([builder.tensor], inner, builder.read_tensor(builder.tensor))
    ).hazards
    assert (hazard.kind, hazard.role, hazard.subject.name) == DANGLING_HAZARDS[0]
    step_kinds = [step.kind for step in hazard.steps if step.kind != "point"]
    assert step_kinds == ["allocate", "borrow", "scope-end", "use"]


def test_destroying_dangling_tensor_is_not_reported(builder):
    assert (
        find_hazards(
            builder.build_function(
                [builder.tensor],
                builder.make_block(
                    [builder.pixels],
                    builder.construct_vector(builder.pixels),
                    builder.create_tensor(builder.pixels, builder.tensor),
                ),
            )
        )
        == []
    )


def test_reallocation_invalidates_borrow(builder):
    assert (
        find_hazards(build_borrowing_function(builder, grow_vector(builder), builder.read_tensor(builder.tensor)))
        == DANGLING_HAZARDS
    )


def test_growth_within_capacity_preserves_borrow(builder):
    body = (
        builder.construct_vector(builder.pixels),
        builder.make_call("reserve", make_int_argument(8), on=builder.pixels),
        builder.create_tensor(builder.pixels, builder.tensor),
        grow_vector(builder),
    )
    assert (
        find_hazards(
            builder.build_function([builder.pixels, builder.tensor], body, builder.read_tensor(builder.tensor))
        )
        == []
    )


def test_vector_move_preserves_borrow(builder):
    new_owner = builder.declare_local("keeper", "vector")
    inner = builder.make_block(
        [builder.pixels],
        builder.construct_vector(builder.pixels),
        builder.create_tensor(builder.pixels, builder.tensor),
        builder.make_move(builder.pixels, new_owner),
    )
    assert (
        find_hazards(builder.build_function([new_owner, builder.tensor], inner, builder.read_tensor(builder.tensor)))
        == []
    )


@pytest.mark.parametrize(("condition", "expected"), [(FLAG, DANGLING_HAZARDS), (code.Operation("!", (FLAG,)), [])])
def test_branches_on_same_flag_are_correlated(builder, condition, expected):
    assert (
        find_hazards(
            build_borrowing_function(
                builder, make_if(FLAG, grow_vector(builder)), make_if(condition, builder.read_tensor(builder.tensor))
            )
        )
        == expected
    )


def test_second_iteration_uses_invalidated_buffer(builder):
    assert (
        find_hazards(
            build_borrowing_function(
                builder, make_loop(code.Unknown(), builder.read_tensor(builder.tensor), grow_vector(builder))
            )
        )
        == DANGLING_HAZARDS
    )


def test_exit_terminates_path(builder):
    assert (
        find_hazards(
            build_borrowing_function(
                builder,
                make_if(FLAG, grow_vector(builder), builder.make_call("exit")),
                builder.read_tensor(builder.tensor),
            )
        )
        == []
    )


def test_opaque_statement_havocs_mentioned_lvalues(builder):
    assert (
        find_hazards(
            build_borrowing_function(
                builder,
                grow_vector(builder),
                code.Opaque(make_loc(), (builder.tensor,), "unknown"),
                builder.read_tensor(builder.tensor),
            )
        )
        == []
    )


def test_returned_borrow_of_local_escapes_without_caller():
    builder = FunctionBuilder("f", "Value")
    pixels = builder.declare_local("pixels", "vector")
    assert find_hazards(
        builder.build_function([pixels], builder.construct_vector(pixels), builder.create_tensor(pixels, code.Result()))
    ) == [("escape", "buffer", "pixels")]


def test_callee_propagates_parameter_borrow_to_caller(builder):
    helper = FunctionBuilder("helper", "Value", items="vector&")
    helper_function = helper.build_function(
        [], helper.create_tensor(code.Deref(code.Load(code.Local(0), True)), code.Result())
    )
    assert find_hazards(helper_function) == []
    inner = builder.make_block(
        [builder.pixels],
        builder.construct_vector(builder.pixels),
        builder.make_call("helper", builder.make_argument(builder.pixels), into=builder.tensor),
    )
    assert (
        find_hazards(
            helper_function, builder.build_function([builder.tensor], inner, builder.read_tensor(builder.tensor))
        )
        == DANGLING_HAZARDS
    )


def test_moved_from_wrapper_use_is_reported(builder):
    other = builder.declare_local("other", "Value")
    function = build_borrowing_function(
        builder,
        builder.make_block([other], builder.make_move(builder.tensor, other)),
        builder.read_tensor(builder.tensor),
    )
    assert find_hazards(function) == [("use-after-move", "", "tensor")]


@pytest.mark.parametrize(
    ("calls", "expected"),
    [
        ([], ["leak"]),
        (["ReleaseValue"], []),
        (["unknown_callee"], []),
        (["ReleaseValue", "ReleaseValue"], ["double-release"]),
    ],
)
def test_raw_handle_requires_one_release_or_escape(builder, calls, expected):
    raw = builder.declare_local("raw", "OrtValue*")
    scope = builder.make_block(
        [raw],
        builder.make_call("release", on=builder.tensor, into=raw),
        [builder.make_call(callee, builder.make_argument(raw)) for callee in calls],
    )
    assert [kind for kind, _, _ in find_hazards(build_borrowing_function(builder, scope))] == expected


def test_graph_marks_broken_edge(builder):
    (scope,) = analyze_ownership(
        build_borrowing_function(builder, grow_vector(builder), builder.read_tensor(builder.tensor))
    ).scopes
    edges = [data["edge"] for _, _, data in scope.graph().edges(data=True)]
    assert [(edge.kind, edge.target.name) for edge in edges if edge.broken] == [("borrows", "pixels")]


def test_recursion_terminates(builder):
    assert (
        find_hazards(
            build_borrowing_function(
                builder,
                builder.make_call("f", make_int_argument(1)),
                grow_vector(builder),
                builder.read_tensor(builder.tensor),
            )
        )
        == DANGLING_HAZARDS
    )
