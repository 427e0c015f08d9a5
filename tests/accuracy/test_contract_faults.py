"""The injected and generated mistakes in counts, sizes, types, devices and handles."""

import shutil

import pytest

from benchmarks.fault_injection.repository import Repository
from benchmarks.fault_injection.sampling import find_sites
from benchmarks.fault_injection.trial import evaluate_edits
from benchmarks.generated.contracts import RULES_BY_MISTAKE, find_disagreements, generate_program
from benchmarks.generated.oracle import Oracle

CORRECT_SOURCE = """\
#include <onnxruntime_cxx_api.h>

void infer(const OrtApi* api, OrtSession* session, const char* const* names, const OrtValue* const* inputs) {
  OrtValue* output = NULL;
  Ort::ThrowOnError(api->Run(session, NULL, names, inputs, 1, names, 1, &output));
  api->ReleaseValue(output);
}

int main() {
  Ort::Env env;
  Ort::SessionOptions options;
  Ort::Session session(env, "add.onnx", options);
  auto cpu = Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault);
  std::vector<float> samples = {1, 2, 3, 4};
  const int64_t shape[] = {4};
  auto input = Ort::Value::CreateTensor<float>(cpu, samples.data(), samples.size(), shape, 1);
  const char* names[] = {"x", "y"};
  session.Run(Ort::RunOptions{}, names, &input, 1, names + 1, 1);
}
"""


def test_each_fault_kind_is_injected_and_detected(tmp_path):
    (tmp_path / "main.cpp").write_text(CORRECT_SOURCE)
    repository = Repository(tmp_path)
    edits = [site.edit for site in find_sites(repository, "contracts")]
    assert len({edit.kind for edit in edits}) == len(edits) == 9
    assert [edit.kind for edit, is_found, _ in evaluate_edits(repository, edits, jobs=1) if not is_found] == []


def test_generator_makes_each_mistake():
    assert {generate_program(seed).mistake for seed in range(100)} == {None, *RULES_BY_MISTAKE}


@pytest.mark.skipif(not (shutil.which("g++") and shutil.which("valgrind")), reason="needs g++ and valgrind")
def test_generated_programs_agree_with_library(sdk, tmp_path):
    prefix = next(it for it in (sdk, *sdk.parents) if (it / "include").is_dir())
    assert list(find_disagreements(range(12), Oracle(prefix, tmp_path, tmp_path / "results"))) == []
