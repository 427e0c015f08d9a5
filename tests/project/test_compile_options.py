import pytest
from frontend.translating import COUNT_INPUTS, ORT, find_ort_calls, get_problem_reasons, translate_project

from ortlint.project.compile_options import parse_compile_options
from ortlint.project.flags import sanitize_flags


def check_condition(root, cache_dir, flags, condition, includes="", name="main.cpp"):
    """Assert that ORT code compiles under `flags`, and that the preprocessor `condition` holds."""
    source = f"{includes}{ORT}#if {condition}\n{COUNT_INPUTS}\n#endif\n"
    result = translate_project(root, cache_dir, {name: source}, flags=sanitize_flags(flags, root))
    assert get_problem_reasons(result) == []
    assert find_ort_calls(result, "GetInputCount")


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("gcc -Wp,-DA,-UB,-MD,x.d -Xpreprocessor -DC", "-DA -UB -DC"),
        ("nvcc -Xcompiler=-DA,-DB -Xcompiler -fPIC,-DC=f(1,2)", "-DA -DB -DC=f(1,2)"),
        ("ccache nvcc -I/a,/b", "-I/a -I/b"),
        ("gcc -I/a,b", "-I/a,b"),
        ("gcc -std=c2y -stdlib=libc++", "-std=c2y"),
        ("-I/opt/cl -DA", "-I/opt/cl -DA"),
    ],
)
def test_command_is_sanitized(command, expected):
    assert sanitize_flags(command.split(), "/") == tuple(expected.split())


def test_last_switch_takes_precedence():
    options = parse_compile_options(("-fno-rtti", "-funsigned-char", "-frtti", "-fsigned-char", "-std=c2y"))
    assert (options.features, options.is_c23) == ({"rtti": True, "signed-char": True}, True)


def test_forced_include_is_parsed_through_xclang():
    assert parse_compile_options(("-Xclang", "-include", "-Xclang", "/all.h")).forced_includes == ["/all.h"]


@pytest.mark.parametrize(
    ("flags", "condition", "name"),
    [
        (
            "-fno-exceptions -fno-rtti -fshort-wchar -funsigned-char -pthread",
            "!__has_feature(cxx_exceptions) && !__has_feature(cxx_rtti) && __SIZEOF_WCHAR_T__ == 2"
            " && __CHAR_UNSIGNED__ && _REENTRANT",
            "main.cpp",
        ),
        (
            "-fno-ms-extensions -fno-declspec -fno-blocks",
            "__is_identifier(__int64) && __is_identifier(__declspec) && !__has_extension(blocks)",
            "main.cpp",
        ),
        ("-fobjc-arc", "__has_feature(objc_arc)", "main.mm"),
    ],
)
def test_language_switches_reach_clang(tmp_path, cache_dir, flags, condition, name):
    check_condition(tmp_path, cache_dir, flags.split(), condition, name=name)


@pytest.mark.parametrize("flag", ["--sysroot=", "-isysroot"])
def test_sysroot_supplies_headers_but_not_c_library(tmp_path, cache_dir, flag):
    include = tmp_path / "sysroot/usr/include"
    (include / "aarch64-linux-gnu").mkdir(parents=True)
    (include / "board.h").write_text("#include <board_id.h>\n")
    (include / "aarch64-linux-gnu/board_id.h").write_text("#define BOARD_ID() 7\n")
    (include / "stdio.h").write_text("#error\n")
    (root := tmp_path / "project").mkdir()
    check_condition(
        root, cache_dir, (f"{flag}{tmp_path}/sysroot",), "BOARD_ID() == 7", "#include <stdio.h>\n#include <board.h>\n"
    )
