"""Each site is a finding, checked, or unchecked with a cause and a remedy."""

import json

import pytest

INCLUDES = "#include <onnxruntime_cxx_api.h>\n#include <vector>\n"
CHECKED = "float first(Ort::Value& v) { return v.GetTensorData<float>()[0]; }\n"
WRAP = "Ort::Value::CreateTensor<float>(cpu, %s, 4, dims, 1)"
PARAMETERS = "(const Ort::MemoryInfo& cpu, const int64_t* dims)"
DANGLING = f"Ort::Value wrap{PARAMETERS} {{\n std::vector<float> p(4);\n return {WRAP % 'p.data()'};\n}}\n"


def write_database(checkout, *files):
    entries = [{"directory": str(checkout.root), "file": file, "command": f"c++ -c {file}"} for file in files]
    checkout.write("build/compile_commands.json", json.dumps(entries))


def read_report(check, *arguments):
    return json.loads(check("--output-format", "json", *arguments).stdout)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (f"float* load();\nvoid f{PARAMETERS} {{ {WRAP % 'load()'}; }}", "the owner of the borrowed memory is unknown"),
        (
            f"void keep(Ort::Value&&);\nvoid f{PARAMETERS} {{ float p[4]; keep({WRAP % 'p'}); }}",
            "tracking stops at line 5: it is passed to `keep`",
        ),
        (f"void draft( {{ }}\n{DANGLING}", "compile error on line"),
        (DANGLING.replace("return", "auto t =").replace("1);", "1)\uff1b\n return t;"), "expected ';'"),
        (f"/* draft\n{DANGLING}", "unterminated /* comment"),
        (f"void f{PARAMETERS} {{ float p[4]; return; {WRAP % 'p'}; }}", "no analysed path reaches it"),
        (
            "#include <vendor/ptr.h>\nvoid f() { vendor::load().GetTensorData<float>(); }",
            "add the directory of vendor/ptr.h",
        ),
    ],
)
def test_unchecked_site_names_its_cause(checkout, check, code, expected):
    checkout.write("a.cpp", INCLUDES + CHECKED + code)
    report = read_report(check)
    assert report["sites"] == {"total": 2, "checked": 1}
    [gap] = report["gaps"]
    assert expected in gap["reason"]


def test_total_is_equal_with_and_without_finding(checkout, check):
    for source in (DANGLING, DANGLING.replace(" std::vector", " static std::vector")):
        checkout.write("a.cpp", INCLUDES + CHECKED + source)
        assert "(2 of 2 borrows and handles checked)" in check().stderr


def test_lost_statement_that_affects_no_site_is_no_gap(checkout, check):
    checkout.write("a.cpp", INCLUDES + CHECKED.replace("{", "{ int n = 0; n = 1 +* ;"))
    assert check("--strict").exit_code == 0


def test_disabled_code_is_listed_and_fails_only_if_nothing_is_analysed(checkout, check):
    checkout.write("a.cpp", f"#ifdef USE_ORT\n{INCLUDES}{DANGLING}#endif\n")
    checkout.write("b.cpp", INCLUDES + CHECKED)
    write_database(checkout, "a.cpp", "b.cpp")
    assert "(1 of 2 borrows and handles checked; --show-gaps lists the other 1)" in check().stderr
    hook, alone = check("--quiet"), check("a.cpp")
    assert (hook.exit_code, alone.exit_code, check("--strict").exit_code) == (0, 2, 2)
    assert "a.cpp:6:21: note: not analysed: `CreateTensor`: the build disables `#ifdef USE_ORT`" in hook.stderr
    assert "none of its ONNX Runtime code was analysed" in alone.stderr
    assert read_report(check, "--", "-UUSE_ORT")["sites"] == {"total": 1, "checked": 1}
    assert read_report(check, "a.cpp")["gaps"] == read_report(check)["gaps"]


def test_refused_file_fails_only_if_it_has_a_site(checkout, check):
    checkout.write("nn.h", f"{INCLUDES}namespace nn = Ort;\n")
    for code, expected_status in (("int unrelated;\n", 0), (DANGLING.replace("Ort::", "nn::"), 2)):
        (checkout.root / "a.cpp").write_bytes(f'#include "nn.h"\n{code}'.encode() + bytes(4096))
        assert check().exit_code == expected_status


def test_header_edit_updates_cached_sites(checkout, check):
    checkout.write("a.cpp", '#include "a.h"\nvoid A::f(OrtCustomOpDomain* domain) { options.Add(domain); }\n')
    for member_type, expected_total in (("Ort::SessionOptions", 1), ("List", 0)):
        declarations = f"struct List {{ void Add(void*); }};\nstruct A {{ {member_type} options; "
        checkout.write("a.h", f"{INCLUDES}{declarations}void f(OrtCustomOpDomain*); }};\n")
        assert read_report(check)["sites"] == {"total": expected_total, "checked": expected_total}
