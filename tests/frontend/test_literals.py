"""Large array literals are shortened without changing sizes or positions."""

import pytest
from frontend.translating import COUNT_INPUTS, ORT, find_ort_calls, get_problem_reasons, translate_project

from ortlint.frontend.literals import shorten_array_literals

COUNT = 6000
BYTES = "0x1f, 0xff, 12,\n" * (COUNT // 3)
ROWS = "{1.5f, -2e-3f}, // a, b\r\n" * COUNT
SHORTENED = {
    "unknown bound": (f"const unsigned char w[] = {{{BYTES}}};", COUNT),
    "no trailing comma": (f"const unsigned char w[] = {{{BYTES} 1 }};", COUNT + 1),
    "comments": (f"const unsigned char w[] = {{ /* 1, 2 */ {BYTES} // 3,\n}};", COUNT),
    "explicit bound": (f"const unsigned char w[{COUNT + 5}] = {{{BYTES}}};", COUNT + 5),
    "attribute": (f"const unsigned char w[] __attribute__((aligned(16))) =\n{{{BYTES}}};", COUNT),
    "one line": (f"const unsigned char w[] {{{BYTES.replace('\n', ' ')}}};", COUNT),
    "rows": (f"const float w[][2] = {{{ROWS}}};", COUNT * 8),
    "std::array": (f"const std::array<unsigned char, {COUNT}> w = {{{{{BYTES}}}}};", COUNT),
    "std::vector": (f"const std::vector<unsigned char> w = {{{BYTES}}};", 24),
}
UNCHANGED = {
    "short": "int w[] = {1, 2, 3};",
    "names": f"int w[] = {{{BYTES} value }};",
    "two lists": f"int w[] = {{{BYTES}}}, {{1}};",
    "rows without braces": f"int w[][3] = {{{BYTES}}};",
    "vector of rows": f"std::vector<Row> w = {{{ROWS}}};",
    "array of structs without braces": f"struct Pair w[] = {{{BYTES}}};",
}


@pytest.mark.parametrize(("definition", "size"), SHORTENED.values(), ids=SHORTENED)
def test_size_and_following_positions_are_preserved(tmp_path, cache_dir, definition, size):
    code = f"{ORT}{definition} static_assert(sizeof(w) == {size}); {COUNT_INPUTS}"
    assert shorten_array_literals(code.encode()).count(b",") < 40
    result = translate_project(tmp_path, cache_dir, code)
    [call] = find_ort_calls(result, "GetInputCount")
    assert get_problem_reasons(result) == []
    assert code.split("\n")[call.loc.line - 1][call.loc.column - 1 :].startswith("session.GetInputCount")


@pytest.mark.parametrize("definition", UNCHANGED.values(), ids=UNCHANGED)
def test_literal_of_uncertain_size_is_unchanged(definition):
    assert shorten_array_literals(definition.encode()) == definition.encode()
