"""A cached result is invalidated when a header appears or disappears that no literal `#include` names."""

import pytest
from checkout import DANGLING_SOURCE
from projects import write_files

import ortlint

SOURCE = DANGLING_SOURCE.replace("std::vector<float> pixels", "STORAGE std::vector<float> pixels")
DEFAULT_STORAGE = "#ifndef STORAGE\n#define STORAGE static\n#endif\n"
PROBE = "#if __has_include({})\n#define STORAGE\n#endif\n"
DIRECTIVES = {
    "quoted": PROBE.format('"config.h"'),
    "angled": PROBE.format(" <config.h> "),
    "macro operand": '#define HEADER "config.h"\n' + PROBE.format("HEADER"),
    "flag operand": PROBE.format("FLAG_HEADER"),
    "computed include": "#define HEADER <config.h>\n#include HEADER\n",
}


def assert_header_toggles_findings(root, header, expected_count):
    settings = ortlint.Settings(root=root, flags=("-Igenerated", '-DFLAG_HEADER="config.h"'))
    write_files(root, {".gitignore": "generated/\n", "generated/empty.txt": ""})
    with ortlint.Checker(settings, jobs=1) as checker:
        assert checker.check(root).findings == ()
        write_files(root, {header: "#define STORAGE\n"})
        assert len(checker.check(root).findings) == expected_count
        (root / header).unlink()
        assert checker.check(root).findings == ()


def write_exact_project(root, files):
    """The compilation database disables the enumeration of `#if` configurations."""
    commands = [f'{{"directory": "{root.as_posix()}", "file": "{name}", "command": "c++ -c {name}"}}' for name in files]
    database = ",".join(command for command in commands if ".cpp" in command)
    return write_files(root, files | {"compile_commands.json": f"[{database}]"})


@pytest.mark.parametrize("directives", DIRECTIVES.values(), ids=DIRECTIVES)
def test_ignored_header_invalidates_unit(tmp_path, directives):
    write_exact_project(tmp_path, {"a.cpp": directives + DEFAULT_STORAGE + SOURCE})
    assert_header_toggles_findings(tmp_path, "generated/config.h", 1)


def test_stringified_header_invalidates_unit(tmp_path):
    directives = "#define QUOTE(name) #name\n#include QUOTE(config.h)\n"
    write_exact_project(tmp_path, {"a.cpp": directives + DEFAULT_STORAGE + SOURCE})
    assert_header_toggles_findings(tmp_path, "config.h", 1)


@pytest.mark.parametrize("kind", ["quoted", "computed include"])
def test_header_invalidates_precompiled_prefix_header(tmp_path, kind):
    sources = {f"{name}.cpp": '#include "prefix.h"\n' + SOURCE.replace("preprocess", f"run_{name}") for name in "abcd"}
    write_exact_project(tmp_path, sources | {"prefix.h": "#pragma once\n" + DIRECTIVES[kind] + DEFAULT_STORAGE})
    assert_header_toggles_findings(tmp_path, "generated/config.h", len(sources))
