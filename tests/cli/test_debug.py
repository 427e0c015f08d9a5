"""`ortlint debug`."""

from click.testing import CliRunner

from ortlint.cli import main

HEADER = "#include <onnxruntime_cxx_api.h>\nOrt::Value make_tensor();\n"


def run_debug(*arguments):
    result = CliRunner().invoke(main, ["debug", *arguments], env={"FORCE_COLOR": None})
    assert result.exit_code == 0, result.output
    return result.stdout.splitlines()


def test_plan_lists_parses_and_skipped_files(checkout):
    checkout.write("a.h", HEADER)
    checkout.write("a.cpp", '#include "a.h"\nOrt::Value make_tensor() { return Ort::Value{nullptr}; }\n')
    checkout.write("b.cpp", '#include "a.h"\nbool probe() { Ort::Value v = make_tensor(); return v.IsTensor(); }\n')
    checkout.write("c.cpp", "int unrelated() { return 1; }\n")
    lines = run_debug("plan")
    index = lines.index("b.cpp: target")
    assert lines[index + 1 : index + 3] == ["  parse b.cpp", "  parse a.cpp"]
    assert lines[-1] == "c.cpp: not analysed: it cannot reach ONNX Runtime"


def test_ir_is_filtered_by_name_and_needs_no_cache(checkout):
    checkout.write("a.cpp", HEADER + "void first() { make_tensor(); }\nvoid second() { make_tensor(); }\n")
    text = "\n".join(run_debug("ir", "a.cpp", "--name", "second", "--no-cache", "-DANSWER=42"))
    assert text.startswith("# a.cpp in a.cpp -DANSWER=42\n")
    assert "second" in text and "make_tensor()" in text
    assert "first" not in text


def test_call_on_unrelated_local_object_is_skipped(checkout):
    checkout.write(
        "a.cpp",
        HEADER + "struct Node { Node* next; float* values; Node* append(); };\n"
        "Node* Node::append() { while (next) next = next->next; next = new Node; return next; }\n"
        "void configure() { Node node; node.append(); make_tensor(); }\n"
        "void lend(const OrtMemoryInfo* cpu) {\n"
        "  Node node;\n  Ort::Value::CreateTensor<float>(cpu, node.append()->values, 4, nullptr, 0);\n}\n",
    )
    log = "\n".join(run_debug("suppressions", "a.cpp"))
    assert "[configure] call Node::append: skipped" in log
    assert "[lend] call Node::append: inlined" in log


def test_dangling_pointer_in_expired_temporary_adds_no_path(checkout):
    checkout.write(
        "a.cpp",
        HEADER + "OrtStatus*&& append_provider();\nvoid configure(bool is_enabled) {\n"
        "  if (is_enabled) { OrtStatus* status = append_provider(); Ort::GetApi().ReleaseStatus(status); }\n"
        "  make_tensor();\n}\n",
    )
    assert "  state 1 of 1" in run_debug("states", "a.cpp", "--line", "6")
