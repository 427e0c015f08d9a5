"""Runs ortlint on a copy of a repository, before and after its edits."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import ortlint
from benchmarks.cases import get_finding_lines
from benchmarks.fault_injection.edit import FaultEdit, Lines
from benchmarks.fault_injection.repository import Repository
from benchmarks.syntax import BYTE_ENCODING


class InjectionResult(NamedTuple):
    """`diagnostics` is ortlint's other output for the edited lines and files, to explain a false negative."""

    edit: FaultEdit
    is_found: bool
    diagnostics: list[str]


def evaluate_edits(repository: Repository, edits: list[FaultEdit], jobs: int | None) -> Iterator[InjectionResult]:
    sources = repository.sources
    with tempfile.TemporaryDirectory() as temporary_directory:
        root = Path(temporary_directory).resolve() / repository.root.name
        shutil.copytree(repository.root, root, symlinks=True, ignore=shutil.ignore_patterns(".git"))

        def check_edited_files(group: list[FaultEdit]) -> ortlint.Report:
            paths = sorted({root / file for edit in group for file in edit.files})
            return ortlint.check(paths, settings=ortlint.Settings(root=root), jobs=jobs)

        def write_files(files: Mapping[str, str]) -> None:
            for file, source in files.items():
                (root / file).unlink()  # may be a symbolic link to the original
                (root / file).write_bytes(source.encode(BYTE_ENCODING))

        original_report = check_edited_files(edits)
        for group in _group_independent_edits(edits, sources):
            changed = {file: source for edit in group for file, source in edit.apply(sources).items()}
            write_files(changed)
            report = check_edited_files(group)
            write_files({file: sources[file] for file in changed})
            yield from (_evaluate_edit(edit, original_report, report, sources) for edit in group)


def _group_independent_edits(edits: Iterable[FaultEdit], sources: Mapping[str, str]) -> list[list[FaultEdit]]:
    """Group `edits` so that no edit changes or includes a file with the same stem as a file of another in its group."""

    def depends_on(edit: FaultEdit, other: FaultEdit) -> bool:
        names = {PurePosixPath(file).stem for file in other.files}
        return any(
            PurePosixPath(file).stem == name or f"{name}.h" in sources[file] for file in edit.files for name in names
        )

    groups: list[list[FaultEdit]] = []
    for edit in edits:
        compatible = (
            group for group in groups if not any(depends_on(edit, each) or depends_on(each, edit) for each in group)
        )
        if (group := next(compatible, None)) is None:
            groups.append(group := [])
        group.append(edit)
    return groups


def _evaluate_edit(
    edit: FaultEdit, original_report: ortlint.Report, report: ortlint.Report, sources: Mapping[str, str]
) -> InjectionResult:
    def filter_matching_findings(findings: Iterable[ortlint.Finding], lines: Lines) -> list[ortlint.Finding]:
        return [finding for finding in findings if finding.rule == edit.rule and lines & get_finding_lines(finding)]

    old = filter_matching_findings(original_report.findings, edit.get_original_lines(sources))
    new = filter_matching_findings(report.findings, edit.get_edited_lines(sources))
    original_messages = {finding.message for finding in original_report.findings}
    diagnostics = [f"before the edit: {finding.message}" for finding in old]
    diagnostics += [
        f"{finding.loc.file}:{finding.loc.line}: {finding.message} [{finding.rule}]"
        for finding in report.findings
        if finding.loc.file in edit.files and finding.message not in original_messages
    ]
    diagnostics += [f"{gap.loc.file}:{gap.loc.line}: {gap.reason}" for gap in report.gaps if gap.loc.file in edit.files]
    diagnostics += [f"{failure.file}: {failure.reason}" for failure in report.failures]
    return InjectionResult(edit, len(new) > len(old), diagnostics)
