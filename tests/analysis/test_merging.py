"""A merged body executes, in each configuration, the statements of that configuration's own body."""

import random

import pytest
from msgspec.structs import replace

from ortlint.analysis.program.body_merging import merge_functions, merge_sequences
from ortlint.analysis.program.linker import Program
from ortlint.ir import code
from ortlint.ir.location import Loc
from ortlint.ir.unit import Function, Variable
from ortlint.ir.walk import list_statements

CANDIDATES = ((), (("A", "A=1"),), (("B", "B=1"),))


def make_loc(line):
    return Loc("a.cpp", line, 1, line, 2)


def generate_function(seed, index):
    """Return the variant at `index` of a random function, each statement of which only some variants have."""
    generator, variables, lines = random.Random(seed), [], iter(range(1, 10**6))

    def generate_body(depth, is_enabled):
        body = []
        for _ in range(generator.randint(1, 4)):
            loc, is_present = make_loc(next(lines)), is_enabled & (generator.choice([7, 7, 7, 1, 2, 5, 6]) >> index & 1)
            local = code.Local(len(variables))
            variables.extend([Variable(f"v{loc.line}", "int", loc)] * is_present)
            store = code.Store(loc, local, code.Const(generator.choice([0, 0, index])))
            nested = generate_body(depth - 1, is_present) if depth else ()
            inner = generator.choice([code.If(loc, code.Load(local, False), nested, ()), code.Label(loc, "end"), store])
            body += [code.Block(loc, (local.index,), (store, inner))] * is_present
        return tuple(body)

    body = code.Block(make_loc(0), (), generate_body(2, 1))
    return Function("f@a.cpp", "f", "function", make_loc(0), None, 0, tuple(variables), "void", body)


def describe_statements(function, statements, index):
    """Return the `statements` that the configuration at `index` executes, with the names of their variables."""
    found = []
    for it in statements:
        if type(it) is code.If and type(it.condition) is code.Configuration:
            found += describe_statements(function, it.then if index in it.condition.indices else it.otherwise, index)
        elif type(it) is code.If:
            found.append((function.locals[it.condition.lvalue.index], describe_statements(function, it.then, index)))
        elif type(it) is code.Block:
            found.append(([function.locals[each] for each in it.locals], describe_statements(function, it.body, index)))
        else:
            found.append((function.locals[it.lvalue.index], it.value) if type(it) is code.Store else it)
    return found


@pytest.mark.parametrize("seed", range(40))
def test_merged_body_projects_to_each_variant(seed):
    variants = {index: generate_function(seed, index) for index in range(3)}
    merged = merge_functions(variants, CANDIDATES)
    for index, variant in variants.items():
        assert describe_statements(merged, [merged.body], index) == describe_statements(variant, [variant.body], index)


def test_shared_statements_appear_once():
    function = generate_function(0, 0)
    extra = code.Jump(make_loc(999), "return")
    other = replace(function, body=replace(function.body, body=(*function.body.body, extra)))
    merged = merge_functions({0: function, 1: other}, CANDIDATES)
    assert len(list_statements(merged)) == len(list_statements(other)) + 1


def test_merged_sequence_keeps_each_order():
    assert merge_sequences(["ad", "abd", "xacd"]) == tuple("xacbd")


def test_configuration_selects_nearest_candidate():
    configurations = [(), (("A", "A=1"),), (("B", "B=2"), ("C", "C=1")), (("D", "D=1"),)]
    program = Program([], configurations)
    masks = [program.select_configurations(code.Configuration((index,), CANDIDATES)) for index in range(3)]
    assert masks == [0b1001, 0b0010, 0b0100]
