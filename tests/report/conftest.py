import pytest
from reporting import ReportBuilder


@pytest.fixture
def files(tmp_path, monkeypatch):
    """An empty project, which is also the working directory."""
    monkeypatch.chdir(tmp_path)
    return ReportBuilder(tmp_path)
