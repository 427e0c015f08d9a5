import pytest
from checkout import Checkout
from click.testing import CliRunner

from ortlint.cli import main


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """An empty git checkout, which is also the working directory."""
    checkout = Checkout(tmp_path / "project")
    monkeypatch.chdir(checkout.root)
    return checkout


@pytest.fixture
def check(checkout):
    """Runs `ortlint check` in this process."""
    quiet = {"FORCE_COLOR": None, "ORTLINT_DEBUG": None}
    return lambda *arguments, env=None: CliRunner().invoke(main, ["check", *arguments], env=quiet | (env or {}))
