"""When the bug in a generated program is missed, one of the program's sites is unchecked."""

import re
from pathlib import Path

import pytest

import ortlint
from benchmarks.generated.compare import write_program
from benchmarks.generated.generate import generate_program

SEEDS = range(50)
MAX_PROGRAM_COUNT = 8


@pytest.fixture(scope="module")
def faulty_programs():
    programs = {seed: generate_program(seed) for seed in SEEDS}
    return {seed: program.render_files() for seed, program in programs.items() if program.predict_bug()}


# Few bugs are missed in the programs as generated, so a standard name becomes its alias in a header that is absent.
@pytest.mark.parametrize("hidden_name", ["vector", "unique_ptr", "string", "move"])
def test_missed_bug_leaves_unchecked_site(faulty_programs, tmp_path, hidden_name):
    spelling = f"std::{hidden_name}"
    seeds = [seed for seed, files in faulty_programs.items() if spelling in "".join(files.values())][:MAX_PROGRAM_COUNT]
    for seed in seeds:
        # A map keeps its key type: the analysis assumes that unknown keys differ, which is a documented limit.
        files = {
            name: "#include <vendor/aliases.h>\n" + re.sub(f"(?<!map<){spelling}", f"vendor::{hidden_name}", text)
            for name, text in faulty_programs[seed].items()
        }
        write_program(tmp_path / str(seed), files)
    report = ortlint.check(tmp_path, jobs=1)
    found = {int(Path(finding.loc.file).parts[0]) for finding in report.findings}
    unchecked_files = [*(gap.loc.file for gap in report.gaps), *(failure.file for failure in report.failures)]
    assert seeds
    assert set(seeds) - found <= {int(Path(file).parts[0]) for file in unchecked_files}
