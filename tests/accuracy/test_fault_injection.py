"""Fault injection edits only code where the result is a bug, and counts only findings that the edit caused."""

import pytest

from benchmarks.fault_injection.repository import Repository
from benchmarks.fault_injection.sampling import find_sites, sample_sites
from benchmarks.fault_injection.trial import evaluate_edits
from benchmarks.syntax import Splice

CORRECT_SOURCE = """\
#include <onnxruntime_cxx_api.h>
#include <opencv2/core.hpp>

class Segmenter {
 public:
  explicit Segmenter(const char* path) : env_(ORT_LOGGING_LEVEL_ERROR, "segmenter") {
    session_ = std::make_unique<Ort::Session>(env_, path, Ort::SessionOptions{});
    Ort::AllocatorWithDefaultOptions allocator;
    for (size_t i = 0; i < 2; ++i) {
      auto name = session_->GetInputNameAllocated(i, allocator);
      kept_.push_back(std::move(name));
      names_.push_back(kept_.back().get());
    }
  }

  cv::Mat mask() {
    Ort::Value input = wrap();
    auto outputs = session_->Run(Ort::RunOptions{}, names_.data(), &input, 1, names_.data(), 1);
    cv::Mat view(2, 2, CV_32F, outputs[0].GetTensorMutableData<float>());
    return view.clone();
  }

  float score() {
    std::vector<float> samples(4, 1.0f);
    auto input = Ort::Value::CreateTensor<float>(cpu_, samples.data(), 4, dims_, 1);
    auto outputs = session_->Run(Ort::RunOptions{}, names_.data(), &input, 1, names_.data(), 1);
    const float* scores = outputs[0].GetTensorData<float>();
    return scores[0];
  }

 private:
  Ort::Value wrap() {
    pixels_.assign(4, 0.0f);
    return Ort::Value::CreateTensor<float>(cpu_, pixels_.data(), 4, dims_, 1);
  }

  Ort::Env env_;
  std::unique_ptr<Ort::Session> session_;
  Ort::MemoryInfo cpu_ = Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault);
  std::vector<Ort::AllocatedStringPtr> kept_;
  std::vector<const char*> names_;
  std::vector<float> pixels_;
  int64_t dims_[1] = {4};
};

void probe(const OrtApi* api) {
  OrtSessionOptions* options = nullptr;
  Ort::ThrowOnError(api->CreateSessionOptions(&options));
  api->ReleaseSessionOptions(options);
}
"""
SOURCE_WITHOUT_SITES = """\
#include <onnxruntime_cxx_api.h>

class TwoEnvs {
  TwoEnvs() { session_ = Ort::Session(second_, "add.onnx", Ort::SessionOptions{}); }
  Ort::Env first_;
  Ort::Env second_;
  Ort::Session session_{nullptr};
};

void never_run(const Ort::MemoryInfo& cpu, const int64_t* dims) {
  std::vector<float> samples(4);
  auto input = Ort::Value::CreateTensor<float>(cpu, samples.data(), 4, dims, 1);
}

void copied(Ort::Session& session, OrtAllocator* allocator, std::vector<std::string>& names) {
  auto name = session.GetInputNameAllocated(0, allocator);
  names.push_back(name.get());
}

Ort::Value moved_anyway(Ort::Value value) { return std::move(value); }

void gives_up(const OrtApi* api, OrtSessionOptions* options) {
  OrtStatus* status = api->DisableMemPattern(options);
  if (status) {
    api->ReleaseStatus(status);
    exit(1);
  }
}
"""


@pytest.fixture
def make_repository(tmp_path):
    def create_repository(source):
        (tmp_path / "main.cpp").write_text(source)
        return Repository(tmp_path)

    return create_repository


def test_each_fault_kind_is_injected_and_detected(make_repository):
    repository = make_repository(CORRECT_SOURCE)
    edits = [site.edit for site in find_sites(repository)]

    assert sorted((edit.kind, is_found) for edit, is_found, _ in evaluate_edits(repository, edits, jobs=1)) == [
        ("Env member made local", True),
        ("buffer member made local", True),
        ("buffer moved into an inner scope", True),
        ("clone() dropped", True),
        ("holder of a name dropped", True),
        ("holder of a view dropped", True),
        ("members swapped", True),
        ("name member made local", True),
        ("release dropped", True),
        ("std::move dropped", True),
    ]
    assert (repository.root / "main.cpp").read_text() == CORRECT_SOURCE


def test_harmless_edits_are_not_injection_sites(make_repository):
    assert find_sites(make_repository(SOURCE_WITHOUT_SITES)) == []


def test_preexisting_finding_is_not_counted(make_repository):
    repository = make_repository(CORRECT_SOURCE.replace("  api->ReleaseSessionOptions(options);\n", ""))
    (probe,) = repository.functions_by_name["probe"]
    shift = ("main.cpp", Splice(0, 0, "\n\n"))
    edit = find_sites(repository)[0].edit._replace(
        rule="handle-leak", changes=[shift], related_nodes=[("main.cpp", probe.node)]
    )

    ((_, is_found, notes),) = evaluate_edits(repository, [edit], jobs=1)

    assert not is_found
    assert notes[0].startswith("before the edit")


def test_seed_determines_sample(make_repository):
    sites = find_sites(make_repository(CORRECT_SOURCE))
    assert sample_sites(sites, 5, seed=1) == sample_sites(sites, 5, seed=1) != sample_sites(sites, 5, seed=2)
