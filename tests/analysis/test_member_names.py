"""Two bases of one class each have a handle of the same name, and methods in files that do not see that class."""

import pytest
from projects import ORT, write_files

import ortlint

HEADER = """struct NAME {
  explicit NAME(Ort::Value value);
  ~NAME();
  void release();
  OrtValue* handle;
};
void release_handle(NAME* slots, int index);
void release_erased_NAME(void* slot);
"""
SOURCE = """#include "NAME.h"
NAME::NAME(Ort::Value value) : handle(value.release()) {}
NAME::~NAME() { release(); }
void NAME::release() { release_handle(this, 0); handle = nullptr; }
void release_handle(NAME* slots, int index) { Ort::GetApi().ReleaseValue(slots[index].handle); }
void release_erased_NAME(void* slot) { Ort::GetApi().ReleaseValue(static_cast<NAME*>(slot)->handle); }
"""
REQUEST = """#include "Input.h"
#include "Output.h"
struct Request : Input, Output {
  Request(Ort::Value input, Ort::Value output) : Input(std::move(input)), Output(std::move(output)) {}
};
void serve(Ort::Value input, Ort::Value output) {
  Request request(std::move(input), std::move(output));
  %s
}
"""


@pytest.mark.parametrize(
    ("statements", "expected_rules"),
    [
        ("", []),
        ("request.Input::release();", []),
        ("release_erased_Output(static_cast<Output*>(&request)); request.Output::handle = nullptr;", []),
        ("release_handle(static_cast<Output*>(&request), 0); request.Output::handle = nullptr;", []),
        ("release_handle(static_cast<Output*>(&request), 0); request.Input::release();", ["double-release"]),
        ("request.Output::handle = nullptr;", ["handle-leak"]),
    ],
)
def test_handles_of_two_bases_are_distinct(statements, expected_rules, tmp_path):
    files = {"request.cpp": REQUEST % statements}
    for name in ("Input", "Output"):
        files |= {f"{name}.h": ORT + HEADER.replace("NAME", name), f"{name}.cpp": SOURCE.replace("NAME", name)}
    report = ortlint.check(write_files(tmp_path, files), settings=ortlint.Settings(root=tmp_path), jobs=1)
    assert [it.rule for it in report.findings] == expected_rules
    assert not report.failures
