import json
import shutil
import subprocess

import pytest
from projects import ORT, USES_ORT, load_project, write_files

from ortlint import OrtlintError
from ortlint.project.flags import sanitize_flags, split_command


@pytest.mark.parametrize(
    ("command", "flags"),
    [
        (
            "ccache g++ -Iinc -I /a -isystem sys -DA=1 -D B -UC -std=gnu++17 -O2 -Werror -fipa-pta -MD -MF x.d -c a.cc",
            "-I{0}/inc -I/a -isystem {0}/sys -DA=1 -DB -UC -std=gnu++17",
        ),
        ("clang++ -fplugin=x.so -Xclang -load -Xclang x.so -fpass-plugin=x.so --config=x -B. -specs=x -Wp,-MD,x", ""),
        ("clang++ -Xclang -include-pch -Xclang a.pch -Xclang -include -Xclang here.h", "-include {0}/here.h"),
        ("g++ -include built.h -include /absent.h", "-Xclang -include -Xclang {0}/built.h"),
        (
            "cl.exe /nologo /Iinc /DA /D B=2 /external:I sys /std:c++latest /FIhere.h /Yux.h /Fpx.pch /Fox.obj /TP",
            "-fms-extensions -D_WIN32=1 -I{0}/inc -DA -DB=2 -isystem {0}/sys -std=c++23 -include {0}/here.h -xc++",
        ),
        ("sccache clang-cl -imsvc sys -DA", "-fms-extensions -D_WIN32=1 -isystem {0}/sys -DA"),
        (
            "nvcc -forward-unknown-to-host-compiler --options-file outer.rsp -isystem=sys -ccbin g++ -x cu -rdc=true",
            "-I{0}/inc -DNESTED -isystem {0}/sys -xcuda",
        ),
        (
            "clang++ --target=aarch64-none-linux-android24 --sysroot=. --gcc-toolchain=/absent -DANDROID",
            "--target=aarch64-none-linux-android24 --sysroot={0} -DANDROID",
        ),
        ("-std=c++99x -D -I", ""),
    ],
)
def test_only_allowed_flags_are_retained(tmp_path, command, flags):
    files = {"outer.rsp": '-I"inc" @inner.rsp', "inner.rsp": "-DNESTED @outer.rsp @absent.rsp"}
    write_files(tmp_path, files | dict.fromkeys(["here.h", "built.h", "built.h.gch"], ""))
    sanitized = sanitize_flags(command.split(), tmp_path)
    assert sanitized == tuple(flags.format(tmp_path).split())
    assert sanitize_flags(sanitized, "/elsewhere") == sanitized


def test_command_splitting_uses_platform_quoting():
    assert split_command(r"""cc '-DA="x y"' -DB=\"z\" $(id)""") == ["cc", '-DA="x y"', '-DB="z"', "$(id)"]
    windows = r'"C:\Program Files\cl.exe" /I"C:\a b\\" /DA=\"x\" C:\a.c'
    assert split_command(windows, windows=True) == [r"C:\Program Files\cl.exe", "/IC:\\a b\\", '/DA="x"', r"C:\a.c"]


def format_database(root, *entries):
    return json.dumps([{"directory": str(root), "file": file, "command": command} for file, command in entries])


def get_job_flags(project, file):
    return [(job.flags, job.from_build) for job in project.get_jobs(project.get_path(file))]


def test_duplicates_merge_and_unlisted_file_inherits_nearest_flags(tmp_path):
    entries = [("a/a.cc", "c++ -DA -o 1"), ("a/a.cc", "c++ -DA -DZ"), ("a/a.cc", "c++ -DB"), ("b/gone.cc", "c++ -DG")]
    files = {".gitignore": "out", "out/debug/compile_commands.json": format_database(tmp_path, *entries)}
    project = load_project(tmp_path, files | dict.fromkeys(["a/a.cc", "b/new.cc"], f"{USES_ORT}int n = A + B;"))
    assert get_job_flags(project, "a/a.cc") == [(("-DA",), True), (("-DB",), True)]
    assert get_job_flags(project, "b/new.cc") == [(("-DA",), False)]


def test_compile_flags_apply_to_directory_before_settings(tmp_path):
    files = {"a/compile_flags.txt": "-I\r\nmy inc\r\n-std=c++20\r\n", "a/a.cc": "", "a/c.c": "", "b/b.cc": ""}
    project = load_project(tmp_path, files, flags=("-DS", "-fplugin=x.so"))
    assert get_job_flags(project, "a/a.cc") == [((f"-I{tmp_path}/a/my inc", "-std=c++20", "-DS"), False)]
    assert get_job_flags(project, "a/c.c") == [((f"-I{tmp_path}/a/my inc", "-DS"), False)]
    assert get_job_flags(project, "b/b.cc") == [(("-DS",), False)]


@pytest.mark.parametrize(
    ("directory", "command", "file"),
    [
        ("/src/build", "c++ -DA -I/src/inc -isystem ../lib -I/usr/src/x -c /src/app/a.cc", "/src/app/a.cc"),
        ("/src/build", "c++ -DA -I../inc -isystem /src/lib -I/usr/src/x -c ../app/a.cc", "../app/a.cc"),
        ("C:/p/build", r"cl.exe /DA /IC:\p\inc /external:I c:\p\lib -I/usr/src/x /c a.cc", r"C:\p\app\a.cc"),
    ],
)
def test_database_paths_are_rebased(tmp_path, directory, command, file):
    entries = json.dumps([{"directory": directory, "command": command, "file": file}])
    project = load_project(tmp_path, {"compile_commands.json": entries, "app/a.cc": "", "a.cc": ""})
    ((flags, from_build),) = get_job_flags(project, "app/a.cc")
    assert flags[-5:] == ("-DA", f"-I{tmp_path}/inc", "-isystem", f"{tmp_path}/lib", "-I/usr/src/x")
    assert from_build


def test_stale_entry_does_not_match_same_named_file(tmp_path):
    project = load_project(
        tmp_path, {"compile_commands.json": format_database(tmp_path, ("old/a.cc", "c++ -DA")), "a.cc": ""}
    )
    assert get_job_flags(project, "a.cc") == [((), False)]


def test_invalid_database_is_fatal_only_if_explicit(tmp_path):
    files = {"build/compile_commands.json": "[{", "a.cc": ""}
    assert get_job_flags(load_project(tmp_path, files), "a.cc") == [((), False)]
    with pytest.raises(OrtlintError, match="not a compilation database"):
        get_job_flags(load_project(tmp_path, build_dir="build"), "a.cc")
    with pytest.raises(OrtlintError, match=r"contains no compile_commands\.json"):
        load_project(tmp_path, build_dir=".")


@pytest.mark.skipif(not (shutil.which("cmake") and shutil.which("c++")), reason="needs CMake and a C++ compiler")
def test_cmake_generated_database(tmp_path):
    cmake_lists = """cmake_minimum_required(VERSION 3.16)
        project(p CXX)
        set(CMAKE_CXX_STANDARD 20)
        set(CMAKE_CXX_USE_RESPONSE_FILE_FOR_INCLUDES ON)
        add_library(p a.cpp)
        target_include_directories(p PRIVATE "my include")
        target_compile_definitions(p PRIVATE USE_A NAME="x y")
        target_precompile_headers(p PRIVATE <vector>)
    """
    source = ORT + "#ifdef USE_A\nOrt::Env a;\n#else\nOrt::Env b;\n#endif\n"
    write_files(tmp_path, {"CMakeLists.txt": cmake_lists, "a.cpp": source, "my include/a.h": ""})
    configure = ["cmake", "-S", tmp_path, "-B", tmp_path / "build", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
    subprocess.run(configure, check=True, capture_output=True)
    project = load_project(tmp_path)
    pch = str(tmp_path / "build/CMakeFiles/p.dir/cmake_pch.hxx")
    flags = ('-DNAME="x y"', "-DUSE_A", f"-I{tmp_path}/my include", "-std=gnu++20", "-include", pch)
    assert get_job_flags(project, "a.cpp") == [(flags, True)]
    assert len(project.target_files) == 2
