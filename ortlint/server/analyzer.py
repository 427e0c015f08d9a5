"""Analyzes one document at a time and caches a `Checker` for each project. Independent of the protocol."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from ortlint.engine import Checker
from ortlint.findings import Edit, Finding, Fix, Report
from ortlint.fix import FixValidation, Recheck, plan_fixes, validate_fixes
from ortlint.fix.edits import collect_edits
from ortlint.fix.files import OriginalFile
from ortlint.ir.diagnostic import CompileDiagnostic
from ortlint.ir.location import Loc
from ortlint.project.paths import get_relative_name
from ortlint.project.settings import Settings, load_settings
from ortlint.report.baseline_filter import BaselineFilter
from ortlint.report.workspace import Workspace
from ortlint.server.tensors import TensorIndex
from ortlint.source.decoding import Source


class DocumentAnalysis:
    """The analysis of `path` with the editor's `buffers`, which are keyed by absolute path.

    `report` is `full_report` without the findings that the baseline hides.
    """

    def __init__(self, checker: Checker, path: Path, buffers: Mapping[str, str]) -> None:
        self.path, self.buffers, self._checker = path, buffers, checker
        self._baseline = BaselineFilter(checker.settings, [str(path)], use_baseline=True, updating=False, revision=None)
        self.full_report = checker.check([str(path)], overlays=buffers)
        self.workspace = Workspace(self.full_report.root, buffers)
        self.file = get_relative_name(str(path), self.full_report.root)
        self.report = self._baseline.filter_report(self.full_report, self.workspace)[0]

    @cached_property
    def tensors(self) -> TensorIndex:
        return TensorIndex(self.full_report, self.file)

    def get_editable_source(self, file: str) -> Source | None:
        is_editable = file == self.file or (self.workspace.root / file).is_relative_to(self.workspace.root)
        return self.workspace.get_source(file) if is_editable else None

    def find_valid_fix(self, finding: Finding) -> Fix | None:
        """Return the fix of `finding`, or else its first fallback, that passes the validation that `--fix` applies."""
        if finding.fix is None:
            return None
        report, recheck = self._prepare_recheck([finding])
        if isinstance(
            validate_fixes([finding], report, self.workspace.get_source, recheck, self._find_compile_errors),
            FixValidation,
        ):
            return finding.fix
        return self.find_valid_fix(replace(finding, fix=finding.fix.fallback))

    def compute_fix_all_edits(self) -> list[Edit]:
        """Return the changes that `--fix` would make for the findings of this document."""

        def read_buffer(path: Path) -> OriginalFile:
            text = self.workspace.get_source(str(path)).text
            return OriginalFile(path, text.encode(), text, "utf_8", "")

        plan = plan_fixes(*self._prepare_recheck(self.report.findings), self._find_compile_errors, read_buffer)
        return [edit for original, text in plan.texts.items() for edit in _iter_line_edits(original, text)]

    def _find_compile_errors(self, edited: Mapping[str, str], accepted: Mapping[str, str]) -> list[CompileDiagnostic]:
        return self._checker.find_new_compile_errors(edited, {**self.buffers, **accepted})

    def _prepare_recheck(self, findings: Iterable[Finding]) -> tuple[Report, Recheck]:
        """Return a report on every file that the fixes of `findings` edit, and the function that recomputes it."""
        root = self.workspace.root
        paths = sorted({str(self.path), *(str(root / edit.loc.file) for edit in collect_edits(findings))})

        def recheck_with_overlays(edited_files: Mapping[str, str]) -> Report:
            overlays = {**self.buffers, **edited_files}
            full_report = self._checker.check(paths, overlays=overlays)
            return self._drop_other_fixes(self._baseline.filter_report(full_report, Workspace(root, overlays))[0])

        report = self._drop_other_fixes(self.report) if len(paths) == 1 else recheck_with_overlays({})
        return report, recheck_with_overlays

    def _drop_other_fixes(self, report: Report) -> Report:
        """Remove the fixes of the findings that have no location in this document."""
        findings = (
            it
            if self.file in (it.loc.file, *(note.loc.file for note in (*it.trace, *it.notes)))
            else replace(it, fix=None)
            for it in report.findings
        )
        return replace(report, findings=tuple(findings))


def _iter_line_edits(original: OriginalFile, text: str) -> Iterator[Edit]:
    """Replace only the changed lines, so that the editor keeps its cursor and markers."""
    old_lines, new_lines = Source(original.text).lines, Source(text).lines
    for tag, start, end, new_start, new_end in SequenceMatcher(None, old_lines, new_lines).get_opcodes():
        if tag != "equal":
            loc = Loc(str(original.path), start + 1, 1, end + 1, 1)
            yield Edit(loc, b"".join(new_lines[new_start:new_end]).decode())


@dataclass(frozen=True)
class _CachedChecker:
    inputs: object
    checker: Checker
    cleanup: ExitStack


class Analyzer:
    """Not thread-safe."""

    def __init__(self) -> None:
        self._checkers: dict[Path, _CachedChecker] = {}

    def analyze_document(self, path: Path, buffers: Mapping[str, str], default_root: Path) -> DocumentAnalysis:
        """Analyze `path`. `default_root` is the project root if no settings file or git repository defines one."""
        settings = load_settings(path.parent)
        if settings == Settings(root=path.parent) and not (settings.root / ".git").exists():
            settings = Settings(root=default_root)
        return DocumentAnalysis(self._get_checker(settings), path, buffers)

    def close(self) -> None:
        while self._checkers:
            self._checkers.popitem()[1].cleanup.close()

    def _get_checker(self, settings: Settings) -> Checker:
        inputs = settings, [model.read_bytes() if model.is_file() else None for model in settings.models]
        cached = self._checkers.get(settings.root)
        if cached is None or cached.inputs != inputs:
            cleanup = ExitStack()
            replacement = _CachedChecker(inputs, cleanup.enter_context(Checker(settings)), cleanup)
            if cached:
                cached.cleanup.close()
            cached = self._checkers[settings.root] = replacement
        return cached.checker
