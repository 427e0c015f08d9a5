import pytest

from ortlint.project.index.ort_detection import has_ort_reference


@pytest.mark.parametrize(
    "code",
    [
        "Ort::Env env;",
        "using namespace Ort;",
        "namespace ort = Ort;",
        "const OrtApi* api;",
        "onnxruntime::Tensor* tensor;",
        '#  include "onnxruntime_c_api.h"',
        "#include <onnxruntime/core/session/onnxruntime_cxx_api.h>",
        "#include <cuda_provider_factory.h>",
        "int n = 1'000; Ort::Env env; char c = 'x';",
        "char quote = '\"'; Ort::Env env; char other = '\"';",
        "// comment\rOrt::Env env;",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_ort_reference_is_detected(code, encoding):
    assert has_ort_reference(code.encode(encoding))


@pytest.mark.parametrize(
    "code",
    [
        "// Ort::Env",
        "/* a\nOrt::Env */",
        'puts("Ort::Env");',
        'auto text = R"x(" Ort::Env )x";',
        "Orthogonal QuickSortA;",
        "mine::onnxruntime::Detector detector;",
        '#include "onnxruntime_server.hpp"',
        "// #include <onnxruntime_c_api.h>",
    ],
)
def test_non_ort_code_is_not_detected(code):
    assert not has_ort_reference(code.encode())
