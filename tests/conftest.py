"""Fixtures that every test may use."""

import os
from pathlib import Path

import pytest

# Recent releases of ONNX Runtime upload telemetry by default. The programs that the tests run inherit this.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

SDKS = [Path(prefix) for prefix in os.environ.get("ORTLINT_TEST_SDKS", "").split(os.pathsep) if prefix]
NO_SDK = pytest.mark.skip(reason="needs real ONNX Runtime headers: set ORTLINT_TEST_SDKS to their install prefixes")


@pytest.fixture(scope="session", autouse=True)
def cache_dir(tmp_path_factory):
    """A temporary cache directory that isolates the tests from the user's cache."""
    directory = tmp_path_factory.mktemp("ortlint-cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ORTLINT_CACHE_DIR", str(directory))
        yield directory


@pytest.fixture(
    scope="session",
    params=[pytest.param(prefix, id=prefix.name) for prefix in SDKS] or [pytest.param(None, id="none", marks=NO_SDK)],
)
def sdk(request):
    """The directory of `onnxruntime_cxx_api.h`, parametrized by the directories in ORTLINT_TEST_SDKS."""
    headers = sorted(request.param.rglob("onnxruntime_cxx_api.h"))
    assert headers, f"ORTLINT_TEST_SDKS names {request.param}, which has no ONNX Runtime headers"
    return headers[0].parent
