"""`move-only-copy` is reported on exactly the statements that the compiler rejects."""

import shutil
import subprocess

import pytest

from benchmarks.cases import Case, check_cases, get_case_findings

PRELUDE = """\
#include <onnxruntime_cxx_api.h>
#include <map>
#include <memory>
#include <optional>
#include <vector>
using Values = std::vector<Ort::Value>;
struct Owner { Ort::Value value; };
struct Batch { Values values; };
struct View { Ort::Value& value; };
struct Forwarding { Ort::Value value{nullptr}; template <class T> Forwarding(T&&) {} };
struct Input : Ort::Value { Input(Input&&); };
void look(const Ort::Value&);
void run(Ort::Value& value, Values& values, Batch& batch, Forwarding& forwarding, Input& input) {
"""
ACCEPTED = [
    "Ort::Value& alias{value}; const Ort::Value& other = {value}; auto& deduced{values};",
    "Ort::Value& base{input}; look({value}); View view{value}; View nested{{value}};",
    "auto closure = [&alias = value] {}; auto& [elements]{batch};",
    "values.emplace_back(std::move(value)); Batch moved{std::move(values)};",
    # The analysis infers a copy here. Only overload resolution in the library body shows that there is none.
    "auto pointer = std::make_unique<Forwarding>(forwarding);",
    "std::vector<Forwarding> all; all.emplace_back(forwarding);",
]
REJECTED = [
    "Ort::Value copy{value};",
    "Owner owner{value};",
    "Owner owner{\n    value};",
    "values.push_back(value);",
    "values.emplace_back(value);",
    "values.emplace_back(\n    value);",
    "Values copy = values;",
    "Batch copy{values};",
    "Batch copy = batch;",
    "batch.values = values;",
    "auto pointer = std::make_shared<Ort::Value>(value);",
    "auto closure = [values] {};",
    "Values listed{std::move(value)};",
]
REPEATED = "values.emplace_back(value);\nbatch.values.emplace_back(value);"
CASES = {
    statement: Case(f"case{index}", {"main.cpp": f"{PRELUDE}{statement}\n}}\n"})
    for index, statement in enumerate([*ACCEPTED, *REJECTED, REPEATED])
}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    report = check_cases(list(CASES.values()), tmp_path_factory.mktemp("copies"))
    assert not report.failures
    return report


def count_copy_findings(statement, report):
    return sum(finding.rule == "move-only-copy" for finding in get_case_findings(CASES[statement], report))


@pytest.mark.parametrize("statement", [*ACCEPTED, *REJECTED])
def test_only_rejected_statements_are_reported(statement, report):
    assert count_copy_findings(statement, report) == (statement in REJECTED)


def test_each_use_of_a_failed_instantiation_is_reported(report):
    assert count_copy_findings(REPEATED, report) == 2


@pytest.mark.skipif(not shutil.which("g++"), reason="requires g++")
@pytest.mark.parametrize("statement", [*ACCEPTED, *REJECTED])
def test_findings_agree_with_gcc(statement, report, sdk):
    command = ["g++", "-std=c++17", "-fsyntax-only", "-isystem", sdk, "-x", "c++", "-"]
    result = subprocess.run(command, input=CASES[statement].files["main.cpp"], capture_output=True, text=True)
    assert (result.returncode != 0) == bool(count_copy_findings(statement, report)), result.stderr
