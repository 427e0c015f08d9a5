import pytest

from ortlint.errors import OrtlintError
from ortlint.project.libraries import load_manifests


def test_first_matching_fallback_is_selected(tmp_path):
    (tmp_path / "torch.toml").write_text("[fallbacks]\n'script' = 'torch/script.h'\n'' = 'torch/torch.h'\n")
    library = load_manifests(str(tmp_path))["torch"]
    assert library.select_fallback("torch/script/api.h") == "torch/script.h"
    assert library.select_fallback("torch/nn.h") == "torch/torch.h"


def test_unknown_key_is_error(tmp_path):
    (tmp_path / "torch.toml").write_text("header = 'torch/'\n")
    with pytest.raises(OrtlintError, match=r"torch\.toml.*`header`"):
        load_manifests(str(tmp_path))
