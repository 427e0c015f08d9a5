"""`ortlint doctor`."""

import pytest
from checkout import DANGLING_SOURCE
from click.testing import CliRunner

from ortlint.cli import main


def run_doctor(*arguments):
    result = CliRunner().invoke(main, ["doctor", *arguments], env={"FORCE_COLOR": None})
    assert result.exit_code == 0, result.output
    return {title: lines for title, *lines in map(str.splitlines, result.stdout.split("\n\n"))}


def test_header_parse_options_are_printed(checkout):
    checkout.write("include/a.h", DANGLING_SOURCE)
    checkout.write("src/a.cpp", '#include "a.h"\n')
    checkout.write("compile_flags.txt", "-DANSWER=42\n")
    section_text = "\n".join(run_doctor("include/a.h")["include/a.h"])
    assert "Parsed as part of: src/a.cpp" in section_text
    assert "from compile_flags.txt" in section_text
    assert "-DANSWER=42" in section_text
    assert f"Inferred include directory: {checkout.root / 'include'}" in section_text


@pytest.mark.parametrize(
    ("files", "expected_suggestion"),
    [
        ({}, "Name a directory or file"),
        ({"a.cpp": "int main() {}"}, "none of these files can reach ONNX Runtime"),
        ({"a.cpp": DANGLING_SOURCE}, "all the ONNX Runtime code was understood"),
        ({"a.cpp": DANGLING_SOURCE, "compile_commands.json": "["}, "Write compile_commands.json again"),
        ({"a.cpp": DANGLING_SOURCE + " " * 2**23}, "Deal with a.cpp, which is over the limit"),
        (
            {"a.cpp": '#include "loops.h"\n' + DANGLING_SOURCE.replace("return", "LOOP(] return")},
            "directory of loops.h",
        ),
    ],
)
def test_next_step_suggestion(checkout, files, expected_suggestion):
    for name, text in files.items():
        checkout.write(name, text)
    assert expected_suggestion in run_doctor()["Next step"][0]
