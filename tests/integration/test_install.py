"""Installs into new environments outside the checkout, so these need a package index."""

import json
import os
import shutil
import sys
import venv
import zipfile
from pathlib import Path

import pytest
import yaml
from checkout import DANGLING_SOURCE, REPOSITORY

pytestmark = pytest.mark.installs


@pytest.fixture
def scripts_directory(checkout, tmp_path):
    """The scripts directory of a new, empty virtual environment, which is prepended to the checkout's PATH."""
    builder = venv.EnvBuilder(with_pip=True)
    builder.create(tmp_path / "venv")
    directory = builder.ensure_directories(tmp_path / "venv").bin_path
    checkout.environment["PATH"] = os.pathsep.join((directory, os.environ["PATH"]))
    return directory


def test_wheel_contains_all_files_and_checks_example(checkout, published_repository, scripts_directory, tmp_path):
    build = checkout.run(sys.executable, "-m", "build", "--outdir", tmp_path / "dist", published_repository.root)
    assert build.returncode == 0, build.stderr
    (wheel,) = (tmp_path / "dist").glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        packaged_files = {
            name.replace("ortlint_rules/", "rules/") for name in archive.namelist() if ".dist-info/" not in name
        }
    assert packaged_files == set(published_repository.run_git("ls-files", "ortlint", "rules").splitlines())

    install = checkout.run("pip", "install", "--no-compile", f"{wheel}[server]")
    assert install.returncode == 0, install.stderr
    assert "does not provide the extra" not in install.stderr
    shutil.copytree(REPOSITORY / "fixtures/example", checkout.root / "example")
    run = checkout.run(
        shutil.which("ortlint", path=scripts_directory), "check", "example", "--report", "html=report.html"
    )
    assert run.returncode == 1, run.stderr
    assert "[dangling-buffer]" in run.stdout
    assert "<svg" in (checkout.root / "report.html").read_text()


@pytest.mark.parametrize("format_location", [Path.as_uri, str], ids=["url", "path"])
def test_gitlab_job_installs_from_git_and_writes_report(
    checkout, published_repository, scripts_directory, read_snippet, find_executable, format_location, tmp_path
):
    text = read_snippet("GitLab CI").replace("ORTLINT_URL", format_location(published_repository.root))
    text = text.replace("ORTLINT_REV", "main")
    checkout.environment["TMPDIR"] = str(tmp_path)
    job = yaml.safe_load(text)["ortlint"]
    checkout.write("src/detector.cpp", DANGLING_SOURCE)
    run = checkout.run(find_executable("sh"), "-e", "-c", "\n".join(job["script"]))
    assert (run.returncode, "[dangling-buffer]" in run.stdout) == (1, True), run.stderr
    assert shutil.which("ortlint", path=scripts_directory)
    (issue,) = json.loads((checkout.root / job["artifacts"]["reports"]["codequality"]).read_text())
    assert issue["location"] == {"path": "src/detector.cpp", "lines": {"begin": 11}}
