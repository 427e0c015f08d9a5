import pytest

from ortlint.source.directives import iter_directives, mask_directives, remove_directives
from ortlint.source.lexer import DIRECTIVE_TOKEN, iter_tokens, mask_for_directives, mask_non_code, strip_non_code


@pytest.mark.parametrize(
    "tokens",
    [
        ["a", "::", "größe", "-", ">", "0xFF'FF", "1.5f"],
        ['u8R"x(a)" // \n)x"', '"a\\"/*"', "'\"'", '"a\\\r\nb"'],
        ["// a \\\r\n b", "/* ' \n */", "x", "/* unterminated"],
        ["'unterminated ;", '"unterminated ;', "x"],
    ],
)
@pytest.mark.parametrize("separator", ["\n", "\r\n", "\r"])
def test_token_boundaries(tokens, separator):
    assert [match[0] for match in iter_tokens(separator.join(tokens))] == tokens


def test_operators_and_whole_directives():
    directive = '#define A "/*" \\\n 1\'0 /* \n */ 2'
    matches = iter_tokens(f"{directive}\n<<= // c", ("<<", "<<="), DIRECTIVE_TOKEN)
    expected = [("directive", directive), ("code", "<<="), ("comment", "// c")]
    assert [(match.lastgroup, match[0]) for match in matches] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('a/* " */b// c \\\nd\ne', "a b \ne"),
        ('f(R"(")", "//", x)', 'f("", "", x)'),
        ("0xA'B + x + 1'0", "0xA'B + x + 1'0"),
        ("u8'\"' + x + L'\"'", 'u8"" + x + L""'),
        ('#include <a//b.h>\n#include "c.h"', '#include <a//b.h>\n#include "c.h"'),
        ("don't\nx", "don't\nx"),
    ],
)
def test_strip_non_code(text, expected):
    assert strip_non_code(text) == expected


def test_mask_non_code_keeps_offsets():
    assert mask_non_code('a"é"\\\nb/**/c'.encode()) == b"a      b    c"


def test_directives_exclude_comments_and_raw_strings():
    text = '/*\n#if A\n*/ # if B \\\r\n&& C // d\r\nR"(\n#else\n)";\n#endif'
    directives = list(iter_directives(mask_for_directives(text)))
    assert [(item.keyword, item.argument.split()) for item in directives] == [("if", ["B", "&&", "C"]), ("endif", [])]
    assert [text[item.start : item.end] for item in directives] == ["# if B \\\r\n&& C // d", "#endif"]


def test_remove_and_mask_directives():
    assert remove_directives("a\n #if \\\nb\nc # d") == "a\n\nc # d"
    assert mask_directives("a\n#if b\nc") == "a\n     \nc"
