"""Messages use the names of the function that made the mistake, and traces show each call."""

from copy import replace
from pathlib import Path

import pytest

import ortlint
from ortlint.report.duplicates import distinguish_messages
from ortlint.report.identity import compute_identity, hash_statement
from ortlint.report.workspace import Workspace

PROJECT = Path(__file__).parent / "misleading_names"
MESSAGES = {
    "read_after_reshape": "`input` points into `image.pixels`, which is freed in `reshape` before this use",
    "read_after_release": "`input` points into `samples`, which is freed in `release_block` before this use",
    "sum_after_clear": "`scores` points into `outputs`, which is replaced before this use",
    "initialize_past": "tensor in `past` points into `zeros`, which is destroyed when `initialize_past` returns",
    "read_from_temporary": "`scores` points into a temporary `Result`, which is destroyed at the end of its statement",
    "read_after_scope": "`scores` points into `result.outputs_`, which goes out of scope before this use",
    "count_after_move": "an element of `present` is used after it was moved from",
    "count_after_pointee_move": "tensor `state` is used after it was moved from",
    "count_after_helper": "an element of `outputs` is used after it was moved from",
    "leak_buffer": "buffer `blob` leaks: the tensor over it does not free it",
    "leak_unnamed_buffer": "heap buffer leaks: the tensor over it does not free it",
    "release_twice": "session options object `options` is released twice",
}


@pytest.fixture(scope="module")
def findings():
    report = ortlint.check([PROJECT], settings=ortlint.Settings(root=PROJECT), jobs=1)
    return {finding.scope: finding for finding in report.findings}


def get_labels(finding):
    return [(note.loc.line, note.message) for note in finding.trace]


@pytest.mark.parametrize("scope", MESSAGES)
def test_message_uses_names_of_reported_function(findings, scope):
    assert findings[scope].message == MESSAGES[scope]


def test_temporaries_under_one_use_have_distinct_messages(tmp_path):
    (tmp_path / "a.cpp").write_text("""#include <onnxruntime_cxx_api.h>
    std::vector<float> convert_to_normalized_planar_pixels(int width, int height);
    Ort::Value wrap(std::vector<float>&& data, const int64_t* shape, const OrtMemoryInfo* cpu) {
      return Ort::Value::CreateTensor<float>(cpu, data.data(), data.size(), shape, 1);
    }
    void run(Ort::Session& session, const int64_t* shape, const OrtMemoryInfo* cpu) {
      Ort::IoBinding binding(session);
      binding.BindInput("a", wrap(std::vector<float>(4), shape, cpu));
      binding.BindInput("b", wrap(convert_to_normalized_planar_pixels(1920,
                                                                      1080000), shape, cpu));
      binding.BindInput("c", wrap(std::vector<float>(4), shape, cpu));
      session.Run(Ort::RunOptions{}, binding);
    }""")
    report = ortlint.check(tmp_path, settings=ortlint.Settings(root=tmp_path), jobs=1)
    messages = [finding.message for finding in distinguish_messages(report).findings]
    template = "`binding` points into a temporary vector from `{}`, which is destroyed at the end of its statement{}"
    assert sorted(messages) == [
        template.format("convert_to_normalized_planar_pixels(...)", ""),
        template.format("std::vector<float>(4)", " (see line 11)"),
        template.format("std::vector<float>(4)", " (see line 8)"),
    ]


def test_lambda_has_no_internal_name(findings):
    [finding] = [it for it in findings.values() if it.loc.file == "lambda.cpp"]
    assert finding.message == "returned tensor points into `pixels`, which is destroyed when the lambda returns"


def test_leak_by_free_does_not_mention_destructor(findings):
    finding = findings["leak_field"]
    assert finding.message.endswith("leaks when the block that holds it is freed")
    assert "destructor" not in finding.help


def test_trace_has_each_call_in_execution_order(findings):
    assert get_labels(findings["read_after_reshape"])[-6:] == [
        (17, "`reshape` is called here"),
        (10, "`allocate` is called here"),
        (9, "`FreeDeleter::operator()` is called here"),
        (4, "`pointer` is freed by `free` here"),
        (18, "pointer taken by `GetTensorData` here"),
        (18, "used here"),
    ]


@pytest.mark.parametrize(
    ("scope", "label"),
    [
        ("initialize_past", (4, "reaches the caller through `tensors` here")),
        ("read_after_release", (3, "`block` is freed by `free` here")),
        ("count_after_helper", (13, "`value` is moved from here")),
    ],
)
def test_step_in_helper_uses_its_parameter_name(findings, scope, label):
    assert label in get_labels(findings[scope])


def test_move_help_refers_to_element(findings):
    assert findings["count_after_move"].help.startswith("the move leaves that element null")


def test_added_call_does_not_change_identity_at_closing_brace(findings):
    finding, workspace = findings["read_after_reshape"], Workspace(PROJECT)
    closing_brace = replace(finding.loc, line=19, column=1, end_line=19, end_column=2)
    assert finding.trace[0].loc != finding.origin_loc
    expected = hash_statement(finding.code, finding.scope, workspace.get_statement(finding.origin_loc))
    assert compute_identity(replace(finding, loc=closing_brace), workspace) == expected


def check_source(directory, source):
    (directory / "a.cpp").write_text("#include <onnxruntime_cxx_api.h>\n" + source)
    return ortlint.check(directory, settings=ortlint.Settings(root=directory), jobs=1).findings


def test_member_path_is_not_doubled_when_inner_class_reuses_a_name(tmp_path):
    source = """
    struct Registry {
      std::vector<int> inputs_;
      std::vector<std::string> names_;
      void add(std::vector<const char*>& list) { names_.push_back("x"); list.push_back(names_.back().c_str()); }
    };
    struct Inputs {
      Registry registry_;
      void add(std::vector<const char*>& list) { registry_.add(list); registry_.add(list); }
    };
    class State {
      Inputs inputs_;
      std::vector<const char*> list_;
     public:
      void run(Ort::Session& session, Ort::Value* values) {
        inputs_.add(list_);
        session.Run(Ort::RunOptions{}, list_.data(), values, 2, nullptr, 0);
      }
    };"""
    [finding] = check_source(tmp_path, source)
    assert " into `inputs_.registry_.names_`, " in finding.message
    assert "`push_back` can move the contents of `names_`" in [note.message for note in finding.trace]


def test_released_handle_is_named_once(tmp_path):
    source = """
    void count_inputs(const OrtApi* api, OrtSession* session, size_t* count) {
      api->ReleaseSession(session);
      Ort::ThrowOnError(api->SessionGetInputCount(session, count));
    }"""
    [finding] = check_source(tmp_path, source)
    assert finding.message == "`session` is freed by `ReleaseSession` before `SessionGetInputCount` uses it"
    assert finding.help == "free `session` after its last use"
