import os

from checkout import CLEAN_SOURCE, DANGLING_SOURCE

PROJECT = """\
cmake_minimum_required(VERSION 3.16)
project(detector CXX)
add_library(detector OBJECT detector.cpp)
target_compile_features(detector PRIVATE cxx_std_17)
target_include_directories(detector SYSTEM PRIVATE "{sdk}")
target_compile_definitions(detector PRIVATE STORAGE=)
"""


def test_finding_fails_build(checkout, read_snippet, find_executable, sdk):
    def run_build():
        return checkout.run(find_executable("sh"), "-e", "-c", read_snippet("CMake"))

    find_executable("cmake")
    checkout.write("CMakeLists.txt", PROJECT.format(sdk=sdk.as_posix()))
    checkout.write(
        "detector.cpp", DANGLING_SOURCE.replace("std::vector<float> pixels", "STORAGE std::vector<float> pixels")
    )
    run = run_build()
    assert run.returncode != 0
    assert f"{os.sep}detector.cpp:11:" in run.stdout + run.stderr

    checkout.write("detector.cpp", CLEAN_SOURCE)
    run = run_build()
    assert (run.returncode, run.stderr) == (0, "")
