"""Convert analysis results to findings: run the selected rules, and apply the filters and NOLINT comments."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import cache

from msgspec.structs import replace

from ortlint.engine.run_cache import RunResult
from ortlint.errors import OrtlintError
from ortlint.findings import Finding, Report
from ortlint.plugin import load_rules
from ortlint.project.ignores import compile_patterns
from ortlint.project.project import Project
from ortlint.project.settings import Settings, format_unknown_name
from ortlint.report import suppress
from ortlint.report.member_order import add_member_order_edges
from ortlint.report.merge import merge_findings
from ortlint.source.decoding import Source, read_source


class Policy:
    """Raises OrtlintError if the settings name a rule that is not installed."""

    def __init__(self, settings: Settings) -> None:
        rules = load_rules()
        infos = [*(rule.info for rule in rules), suppress.UNUSED_SUPPRESSION]
        self._codes_by_name = {name: info.code for info in infos for name in (info.name, info.code)}
        chosen = self._resolve_codes(settings.select, "select") or set(self._codes_by_name.values())
        self._enabled = chosen - self._resolve_codes(settings.ignore, "ignore")
        self._rules = [rule for rule in rules if rule.info.code in self._enabled]
        self._severity = {
            code: level for name, level in settings.severity.items() for code in self._resolve_codes([name], "severity")
        }
        self._per_file = {
            pattern: self._resolve_codes(names, "per-file-ignores")
            for pattern, names in settings.per_file_ignores.items()
        }
        self.infos = tuple(
            replace(info, severity=self._severity.get(info.code, info.severity))
            for info in infos
            if info.code in self._enabled
        )

    def build_report(self, run_result: RunResult, project: Project) -> Report:
        @cache
        def get_source(file: str) -> Source:
            return _load_source(project, file)

        files = sorted(map(project.get_name, project.target_files))
        target_names = set(files)
        found = [
            finding
            for rule in self._rules
            for finding in rule.check(run_result.ownership, get_source)
            if finding.loc.file in target_names
            or finding.scope in run_result.affected_scopes
            or any(step.loc.file in target_names for step in finding.trace)
        ]
        # A suppression is unused only if all the code that it may apply to was analysed.
        incomplete_files = {failure.file for failure in run_result.failures} | {gap.loc.file for gap in run_result.gaps}
        incomplete_files.update(scope.loc.file for scope in run_result.ownership.scopes if scope.gaps)
        nolint_files = sorted(
            project.get_name(path) for path in project.target_files if project.files.scan_file(path).has_nolint
        )
        unsuppressed = suppress.apply_suppressions(
            found, (file for file in nolint_files if file not in incomplete_files), self.infos, get_source
        )
        findings = merge_findings(
            self._apply_severity(finding) for finding in unsuppressed if self._is_reportable(finding, project)
        )
        scopes = add_member_order_edges(run_result.ownership.scopes, run_result.ownership.hazards)
        return Report(
            root=project.root,
            findings=tuple(sorted(findings, key=lambda each: (each.loc.start, each.code, each.message, repr(each)))),
            rules=self.infos,
            files=tuple(files),
            scopes=tuple(scope for scope in scopes if scope.loc.file in target_names),
            gaps=run_result.gaps,
            failures=run_result.failures,
            sites=run_result.sites,
            masked_gaps=run_result.masked_gaps,
        )

    def _resolve_codes(self, names: Iterable[str], setting: str) -> set[str]:
        codes = set()
        for name in names:
            matching = {
                code for known, code in self._codes_by_name.items() if fnmatchcase(known.lower(), name.strip().lower())
            }
            if not matching:
                raise OrtlintError(f"in `{setting}`: {format_unknown_name('rule', name, self._codes_by_name)}")
            codes |= matching
        return codes

    def _is_reportable(self, finding: Finding, project: Project) -> bool:
        path = project.get_path(finding.loc.file)
        if finding.code not in self._enabled or project.is_excluded(path) or project.sdks.is_sdk_file(path):
            return False
        ignoring = (pattern for pattern, codes in self._per_file.items() if finding.code in codes)
        return not any(compile_patterns((pattern,)).match_file(finding.loc.file) for pattern in ignoring)

    def _apply_severity(self, finding: Finding) -> Finding:
        return replace(finding, severity=self._severity.get(finding.code, finding.severity))


def _load_source(project: Project, file: str) -> Source:
    path = project.get_path(file)
    if path in project.files.overlays:
        return Source(project.files.overlays[path].decode())
    try:
        return read_source(path)
    except OSError as error:
        raise OrtlintError(f"cannot read {file}: {error.strerror}") from error
