import codecs

import pytest
from checkout import LEAKING_SOURCE

from ortlint import fix
from ortlint.source.lexer import iter_tokens

TEMPLATE = """\
#include <onnxruntime_cxx_api.h>
// コメントを表示する
Ort::Value wrap(const Ort::MemoryInfo& cpu, const int64_t* dims) {
  std::vector<float> pixels(4);
  auto tensor = Ort::Value::CreateTensor<float>(cpu, pixels.data(), 4, dims, 1);
  %s
}
"""
LINE_COMMENT, BLOCK_COMMENT = "// NOLINT(dangling-buffer)", "/* NOLINT(dangling-buffer) */"


def list_code_tokens(text):
    return [token[0] for token in iter_tokens(text) if not token["comment"]]


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("return tensor; ", f"return tensor;  {LINE_COMMENT} "),
        ("return tensor;  // why", f"return tensor;  // why  {LINE_COMMENT}"),
        ("return tensor;  // NOLINT(bugprone-x): why", "return tensor;  // NOLINT(bugprone-x, dangling-buffer): why"),
        ("// NOLINTNEXTLINE(cert-x)\nreturn tensor;", f"// NOLINTNEXTLINE(cert-x)\nreturn tensor;  {LINE_COMMENT}"),
        ("return tensor; \\\n;", f"return {BLOCK_COMMENT} tensor; \\\n;"),
        ("return tensor; // a \\\nb", f"return {BLOCK_COMMENT} tensor; // a \\\nb"),
        ("/* é */ return tensor; /* a\nb */", f"/* é */ return {BLOCK_COMMENT} tensor; /* a\nb */"),
        ('return tensor; R"(a\n)";', f'return {BLOCK_COMMENT} tensor; R"(a\n)";'),
        ('R"(a\n// NOLINT(x) )"; return tensor;', f'R"(a\n// NOLINT(x) )"; return tensor;  {LINE_COMMENT}'),
        ("#define END \\\nreturn tensor;\nEND", f"#define END \\\nreturn tensor;\nEND  {LINE_COMMENT}"),
    ],
)
def test_comment_suppresses_finding_and_changes_no_token(check, checkout, statement, expected):
    path = checkout.write("a.cpp", TEMPLATE % statement)
    result = check("--add-suppressions")
    assert result.exit_code == 0, result.output
    assert "Suppressed 1 finding" in result.stderr
    assert path.read_text() == TEMPLATE % expected
    assert list_code_tokens(path.read_text()) == list_code_tokens(TEMPLATE % statement)


@pytest.mark.parametrize(
    ("bom", "codec", "line_end"),
    [(codecs.BOM_UTF8, "utf_8", "\r\n"), (codecs.BOM_UTF16_BE, "utf_16_be", "\r\n"), (b"", "cp932", "\n")],
)
def test_encoding_and_line_ends_are_preserved(check, checkout, bom, codec, line_end):
    def encode_source(statement):
        return bom + (TEMPLATE % statement).rstrip().replace("\n", line_end).encode(codec)

    path = checkout.root / "a.cpp"
    path.write_bytes(encode_source("return tensor;"))
    for _ in range(2):
        assert check("--add-suppressions").exit_code == 0
        assert path.read_bytes() == encode_source(f"return tensor;  {LINE_COMMENT}")


def test_every_site_of_merged_finding_is_suppressed(check, checkout):
    macro = "#define LOAD(api) api->CreateSessionOptions(&options)\n"
    functions = (f"void load{n}(const OrtApi* api) {{\n  OrtSessionOptions* options;\n  LOAD(api);\n}}\n" for n in "12")
    checkout.write("a.c", f"#include <onnxruntime_c_api.h>\n{macro}{''.join(functions)}")
    assert check().exit_code == 1
    assert check("--add-suppressions").exit_code == 0
    assert check().exit_code == 0


def test_baselined_finding_and_unused_comment_get_no_comment(check, checkout):
    path = checkout.write("a.c", LEAKING_SOURCE)
    check("--update-baseline")
    checkout.write("a.c", text := f"{LEAKING_SOURCE}int count;  // NOLINT(bad-free)\n")
    result = check("--add-suppressions")
    assert (result.exit_code, path.read_text()) == (1, text)
    assert "[unused-suppression]" in result.stdout


def test_diff_writes_nothing(check, checkout):
    path = checkout.write("a.c", LEAKING_SOURCE)
    assert "// NOLINT(handle-leak)\n" in check("--add-suppressions", "--diff").stdout
    assert path.read_text() == LEAKING_SOURCE


def test_concurrent_edit_is_not_overwritten(check, checkout, monkeypatch):
    def plan_then_edit(*arguments):
        plan = fix.plan_suppressions(*arguments)
        checkout.write("a.c", "// edited\n")
        return plan

    path = checkout.write("a.c", LEAKING_SOURCE)
    monkeypatch.setattr("ortlint.cli.check.plan_suppressions", plan_then_edit)
    assert check("--add-suppressions").exit_code == 2
    assert path.read_text() == "// edited\n"
