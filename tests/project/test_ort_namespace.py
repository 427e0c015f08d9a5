import pytest

from ortlint.project.index.ort_detection import opens_ort_namespace


@pytest.mark.parametrize(
    "code", ["using namespace Ort;", "using namespace ::Ort;", "using Ort::Value;", "namespace o = Ort;"]
)
def test_using_or_alias_opens_namespace(code):
    assert opens_ort_namespace(code)


def test_definition_counts_only_on_request():
    assert not opens_ort_namespace("namespace Ort {}")
    assert opens_ort_namespace("namespace Ort {}", include_definitions=True)


def test_longer_name_does_not_open_namespace():
    assert not opens_ort_namespace("using namespace Ortho; namespace Ortho {}", include_definitions=True)
