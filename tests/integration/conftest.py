import re
import shutil

import pytest
from checkout import REPOSITORY, Checkout, build_user_environment


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path / "my project")


@pytest.fixture(scope="session")
def read_snippet():
    """A function that returns code block `index` under `heading` in a page of the docs."""

    def find_code_block(heading, index=0, page="integrations.md"):
        text = (REPOSITORY / "docs" / page).read_text()
        section = re.split(r"\n##+ ", text.partition(f"# {heading}\n")[2])[0]
        return re.findall(r"```\w*\n(.*?)```", section, re.DOTALL)[index]

    return find_code_block


@pytest.fixture(scope="session")
def find_executable():
    """A function that returns the path of the executable `name`, or skips the test if it is not on PATH."""
    return lambda name: (
        shutil.which(name, path=build_user_environment()["PATH"]) or pytest.skip(f"needs {name} on PATH")
    )


@pytest.fixture(scope="session")
def published_repository(tmp_path_factory):
    """A git repository with a copy of this working tree, from which the tests install."""
    copy = Checkout(tmp_path_factory.mktemp("published"))
    for path in REPOSITORY.iterdir():
        if path.name in ("ortlint", "rules"):
            shutil.copytree(path, copy.root / path.name, ignore=shutil.ignore_patterns("__pycache__"))
        elif path.is_file() and path.name != ".git":
            shutil.copy(path, copy.root)
    copy.commit()
    return copy
