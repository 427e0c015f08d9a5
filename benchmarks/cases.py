"""Loads the programs in `fixtures/` and matches ortlint's findings against their markers."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import ortlint
from benchmarks.syntax import BYTE_ENCODING

FIXTURES = Path(__file__).parent.parent / "fixtures"
MARKER = re.compile(r"//\s*expect:\s*([\w-]+)")


class Case(NamedTuple):
    """One program. `name` is its path under `fixtures/`, and `files` maps file names to text."""

    name: str
    files: dict[str, str]

    @property
    def markers(self) -> dict[tuple[str, int], str]:
        """The expected rule for each marked line."""
        return {
            (file, number): match[1]
            for file, source in self.files.items()
            for number, line in enumerate(source.split("\n"), 1)
            if (match := MARKER.search(line))
        }

    def write(self, root: Path) -> None:
        for file, source in self.files.items():
            path = root / self.name / file
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(source.encode(BYTE_ENCODING))


def load_cases() -> Iterator[Case]:
    for path in sorted(FIXTURES.glob("*/*")):
        if not {".bad", ".good"}.intersection(path.suffixes):
            continue
        if path.is_dir():
            name = path.name
            files = {file.relative_to(path).as_posix(): file for file in sorted(path.rglob("*")) if file.is_file()}
        else:
            name, files = path.stem, {f"main{path.suffix}": path}
        yield Case(
            f"{path.parent.name}/{name}", {key: file.read_bytes().decode(BYTE_ENCODING) for key, file in files.items()}
        )


def check_cases(cases: Iterable[Case], root: Path, sdk: Path | None = None) -> ortlint.Report:
    """Write each of `cases` to its own directory under `root`, and check them all in one run."""
    for case in cases:
        case.write(root)
    return ortlint.check([root], settings=ortlint.Settings(root=root, sdk=sdk), jobs=1)


def get_case_findings(case: Case, report: ortlint.Report) -> list[ortlint.Finding]:
    return [finding for finding in report.findings if finding.loc.file.startswith(f"{case.name}/")]


def get_finding_lines(finding: ortlint.Finding) -> set[tuple[str, int]]:
    """Return every line that `finding`, its trace or its notes point to."""
    locations = [finding.loc, *(note.loc for note in (*finding.trace, *finding.notes))]
    return {(loc.file, line) for loc in locations for line in range(loc.line, loc.end_line + 1)}


def is_expected(finding: ortlint.Finding, case: Case) -> bool:
    lines = get_finding_lines(finding)
    return any(
        rule == finding.rule and (f"{case.name}/{file}", line) in lines for (file, line), rule in case.markers.items()
    )
