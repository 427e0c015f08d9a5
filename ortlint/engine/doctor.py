"""The data for `ortlint doctor`: how each file was parsed, and the recommended next step."""

from collections import Counter

from msgspec import Struct

from ortlint.engine.analysis import AnalysisScheduler
from ortlint.engine.model_advice import find_unmatched_entries, suggest_model
from ortlint.engine.run_cache import RunResult
from ortlint.engine.tasks import ParseDiagnostics
from ortlint.project.discovery import BUILD_FILES
from ortlint.project.job import Job
from ortlint.project.project import Project


class ParseReport(Struct, frozen=True):
    """`flags_from` is the build file that supplied the flags of `job` or a nearby file.

    A failed job has no `diagnostics`.
    """

    job: Job
    flags_from: str | None
    diagnostics: ParseDiagnostics | None


class DoctorReport(Struct, frozen=True):
    """`parses` maps each file that can reach ORT to the parses that contain its code.

    `suggested_model` has the lines of a model file.
    """

    root: str
    files: tuple[str, ...]
    parses: dict[str, list[ParseReport]]
    run_result: RunResult
    unmatched_entries: list[str]
    suggested_model: list[str]

    def get_distinct_parses(self) -> list[ParseReport]:
        return list({parse.job: parse for parses in self.parses.values() for parse in parses}.values())

    def count_missing_headers(self, files: set[str] | None = None) -> Counter[str]:
        """Count the affected files for each include that was not found."""
        return Counter(
            spelling
            for file, parses in self.parses.items()
            if files is None or file in files
            for spelling in sorted(
                {each for parse in parses if parse.diagnostics for each in parse.diagnostics.missing}
            )
        )

    def suggest_next_step(self) -> str:
        run_result = self.run_result
        incomplete_files = {failure.file for failure in run_result.failures} | {gap.loc.file for gap in run_result.gaps}
        parses = [parse for file in sorted(incomplete_files) for parse in self.parses.get(file, ())]
        if not self.files:
            return "Name a directory or file with C or C++ code; what .gitignore or `exclude` matches is left out."
        if not self.parses and not incomplete_files:
            return "Nothing to do: none of these files can reach ONNX Runtime."
        if invalid_build_files := [file for file in incomplete_files if file.endswith(BUILD_FILES)]:
            return f"Write {min(invalid_build_files)} again, or delete it."
        if not incomplete_files:
            return "Nothing to do: all the ONNX Runtime code was understood."
        if parse_failures := [failure for failure in run_result.failures if not self._has_compile_errors(failure.file)]:
            return (
                f"Deal with {parse_failures[0].file}, which {parse_failures[0].reason}; "
                "to leave it out, add it to `exclude`."
            )
        if self.suggested_model:
            return "Review the suggested model, save it as a TOML file, and add that to `models` in the settings."
        if missing := self.count_missing_headers(incomplete_files).most_common(1):
            return f"Add the directory of {missing[0][0]} to the include path, with -I or `flags` in the settings."
        if problems := [gap for parse in parses if parse.diagnostics for gap in parse.diagnostics.problems]:
            if not any(parse.job.from_build for parse in parses):
                return "Give ortlint the build's flags: configure with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, and pass -p."
            return f"Fix the compile error at {problems[0].loc.file}:{problems[0].loc.line}: {problems[0].reason}"
        return "The set-up is complete. What is left is beyond the analysis: review those lines, or simplify them."

    def _has_compile_errors(self, file: str) -> bool:
        return any(parse.diagnostics and parse.diagnostics.problems for parse in self.parses.get(file, ()))


def diagnose_setup(project: Project, analysis: AnalysisScheduler) -> DoctorReport:
    run_result = analysis.run()

    def describe_job(job: Job) -> ParseReport:
        origin, entry = project.commands.get_command(job.path).origin, analysis.units[job]
        return ParseReport(job, origin and project.get_name(origin), entry.diagnostics if entry else None)

    defining_jobs = analysis.planner.defining_jobs
    parses = {
        project.get_name(path): list(map(describe_job, defining_jobs[path]))
        for path in sorted(project.target_files & defining_jobs.keys())
    }
    return DoctorReport(
        project.root,
        tuple(sorted(map(project.get_name, project.target_files))),
        parses,
        run_result,
        find_unmatched_entries(project, analysis.planner),
        suggest_model(project, analysis.planner),
    )
