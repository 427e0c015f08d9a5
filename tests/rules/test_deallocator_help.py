"""The help of a leak names the deallocator that matches the allocation."""

import pytest

from benchmarks.cases import Case, check_cases, get_case_findings

SOURCE = """
#include <onnxruntime_cxx_api.h>
#include <memory>
void create_tensor(const Ort::MemoryInfo& cpu) {
  const int64_t shape[] = {1};
  float* pixels = ALLOCATION;
  auto tensor = Ort::Value::CreateTensor<float>(cpu, pixels, 1, shape, 1);
}
"""
DEALLOCATORS = {
    "new float": "delete",
    "new float[1]": "delete[]",
    "new float[1]{}": "delete[]",
    "std::make_unique<float>().release()": "delete",
    "std::make_unique<float[]>(1).release()": "delete[]",
    "static_cast<float*>(malloc(4))": "free",
}
CASES = {
    allocation: Case(f"help/{index}", {"main.cpp": SOURCE.replace("ALLOCATION", allocation)})
    for index, allocation in enumerate(DEALLOCATORS)
}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return check_cases(list(CASES.values()), tmp_path_factory.mktemp("help"))


@pytest.mark.parametrize(("allocation", "expected"), DEALLOCATORS.items())
def test_help_names_matching_deallocator(allocation, expected, report):
    [finding] = get_case_findings(CASES[allocation], report)
    assert finding.help.startswith(f"free it with `{expected}` ")
