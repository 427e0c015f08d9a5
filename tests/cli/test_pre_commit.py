import json
import re

import yaml
from checkout import DANGLING_SOURCE, LEAKING_SOURCE, REPOSITORY

from ortlint.project.paths import EXTENSIONS


def test_hook_receives_every_supported_extension():
    (hook,) = yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_text())
    extensions = [*EXTENSIONS, "C", "md", "cmake", "h.in"]
    assert [it for it in extensions if not re.search(hook["files"], f"src/a.{it}")] == ["md", "cmake", "h.in"]


def test_files_in_other_languages_are_skipped(check, checkout):
    checkout.write("a.c", LEAKING_SOURCE)
    checkout.write("notes.md", "text")
    assert check("--pre-commit", "notes.md").exit_code == 0
    assert check("--pre-commit", "notes.md", "a.c").exit_code == 1


def test_report_covers_earlier_batches(check, checkout):
    def run_batch(name):
        result = check("--pre-commit", "--output-format=concise", "--report=json=report.json", name)
        assert [line.partition(":")[0] for line in result.stdout.splitlines()] == [name]
        return [it["location"]["file"] for it in json.loads(report_path.read_text())["findings"]]

    report_path = checkout.root / "report.json"
    for name, text in {"a.cpp": DANGLING_SOURCE, "b.c": LEAKING_SOURCE, "c.c": LEAKING_SOURCE}.items():
        checkout.write(name, text)
    assert run_batch("a.cpp") == ["a.cpp"]
    assert run_batch("b.c") == ["a.cpp", "b.c"]
    assert run_batch("c.c") == ["a.cpp", "b.c", "c.c"]
    report_path.unlink()
    assert run_batch("b.c") == ["b.c"]
