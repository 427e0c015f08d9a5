"""`ortlint debug states` and `ortlint debug suppressions`."""

from cli.test_debug import run_debug

SOURCE = """#include <onnxruntime_cxx_api.h>
void log_frame();
void grow(std::vector<float>& pixels) { pixels.push_back(0); }
float read(const OrtMemoryInfo* cpu, const int64_t* shape, bool pad) {
  std::vector<float> pixels(4);
  Ort::Value tensor = Ort::Value::CreateTensor<float>(cpu, pixels.data(), 4, shape, 1);
  if (pad) grow(pixels);
  log_frame();
  return *tensor.GetTensorData<float>();
}
void leak(Ort::Value& value) { value.IsTensor(); int* count = new int; }
"""


def test_states_show_each_path(checkout):
    checkout.write("a.cpp", SOURCE)
    lines = run_debug("states", "a.cpp", "--line", "9")
    assert lines[:3] == ["# a.cpp:9", "entry point read, in read", "  state 1 of 2"]
    dangling, valid = "\n".join(lines).split("state 2 of 2")
    assert "role=buffer need=use, dangling after reallocate at line 3" in dangling
    assert "pixels.<size> = 5" in dangling and "assume pad" in dangling
    assert "dangling" not in valid and "assume not pad" in valid


def test_states_name_unreached_line(checkout):
    checkout.write("a.cpp", SOURCE)
    assert run_debug("states", "a.cpp", "--line", "2")[1].startswith("no path executes")


def test_suppressions_list_calls_and_reasons(checkout):
    checkout.write("a.cpp", SOURCE)
    text = "\n".join(run_debug("suppressions", "a.cpp"))
    assert "a.cpp:7:12: [read] call grow: inlined: " in text
    assert "a.cpp:8:3: [read] call log_frame: unknown: no body" in text
    assert "[read] call Ort::Value::CreateTensor: modelled" in text
    assert "[leak] suppression is_untracked_allocation: The leaked block" in text
